//! Point, pose and hull queries.

use std::mem::{MaybeUninit, offset_of};

use libc::size_t;
use safer_ffi::prelude::{derive_ReprC, repr_c};

use super::arguments::{array, buffer, deliver};
use super::guard::guard;
use super::mesh::fcp_mesh;
use super::options::{SizePrefixed, read_options};
use super::shape::{borrow, fcp_shape, geometry};
use super::solid::mode_of;
use super::status::{Outcome, fcp_status, invalid};
use crate::{Device, Mode, Pose, QueryOptions};

/// 0 always means that the sources are more than `margin` apart. 1 means that they overlap or are
/// within `margin` + 3T.
pub const FCP_MODE_SAFE: u32 = 0;
/// The best guess. It is wrong, either way, only within T for points and 3T for poses.
pub const FCP_MODE_ESTIMATE: u32 = 1;

/// Run on the processor.
pub const FCP_DEVICE_CPU: u32 = 0;
/// Run fcp_contains or fcp_collide on an NVIDIA GPU, with the same verdicts: that of the thread's
/// current CUDA context, or else the first. Where there is none, and for any other query, the status
/// is FCP_ERROR_DEVICE_UNAVAILABLE.
pub const FCP_DEVICE_CUDA: u32 = 1;

/// How to query. NULL, or zero in a field, means the default. Fields are only ever added at the end.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct fcp_query_options {
    /// sizeof this struct, as the caller compiled it. 0 stands for the fields up to `margin`.
    pub size: u32,
    /// FCP_MODE_SAFE or FCP_MODE_ESTIMATE.
    pub mode: u32,
    /// The most threads to use. 0: all cores once the batch is worth it. 1: the calling thread only.
    pub threads: u32,
    /// FCP_DEVICE_CPU or FCP_DEVICE_CUDA.
    pub device: u32,
    /// A clearance that counts as contact. Finite, and not negative.
    pub margin: f64,
}

impl SizePrefixed for fcp_query_options {
    const FIRST_SIZE: usize = 24;
    const FIELD_OFFSETS: &[usize] = &[
        offset_of!(Self, mode),
        offset_of!(Self, threads),
        offset_of!(Self, device),
        offset_of!(Self, margin),
    ];
}

impl fcp_query_options {
    #[inline(always)]
    pub(super) fn checked(self) -> Outcome<QueryOptions> {
        let mode = match self.mode {
            FCP_MODE_SAFE => Mode::Safe,
            FCP_MODE_ESTIMATE => Mode::Estimate,
            unknown => return Err(invalid!("options->mode {unknown} is unknown")),
        };
        let device = match self.device {
            FCP_DEVICE_CPU => Device::Cpu,
            FCP_DEVICE_CUDA => Device::Cuda,
            unknown => return Err(invalid!("options->device {unknown} is unknown")),
        };
        Ok(QueryOptions { mode, threads: self.threads as usize, margin: self.margin, device })
    }
}

/// # Safety
/// The header's pointer rules.
#[inline(always)]
pub(super) unsafe fn query_options(options: *const fcp_query_options) -> Outcome<QueryOptions> {
    // SAFETY: promised by the caller.
    unsafe { read_options(options) }?.checked()
}

/// Tests `count` points, given as x, y, z triples, and writes `count` bytes: 1 for inside or within
/// the margin, else 0.
///
/// A point that is not finite is outside.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fcp_contains(
    shape: Option<&fcp_shape>,
    xyz: *const f32,
    count: size_t,
    options: *const fcp_query_options,
    out: *mut u8,
) -> fcp_status {
    guard(|| {
        let shape = geometry(shape, "shape")?;
        // SAFETY: the header's pointer rules.
        let (points, options, out) = unsafe {
            (array(xyz.cast(), count, "xyz")?, query_options(options)?, buffer(out, count, "out")?)
        };
        Ok(shape.contains(points, &options, out)?)
    })
}

/// Tests `count` poses of `b` in `a`'s frame, and writes `count` bytes: 1 for colliding or within
/// the margin, else 0.
///
/// Touching collides, and so does one shape wholly inside the other. A pose must be finite and its
/// rotation proper, to within single-precision round-off; the message names the first that is not.
/// On prepared shapes, a CPU call with one pose allocates nothing, takes no lock and wakes no thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fcp_collide(
    a: Option<&fcp_shape>,
    b: Option<&fcp_shape>,
    poses: *const Pose,
    count: size_t,
    options: *const fcp_query_options,
    out: *mut u8,
) -> fcp_status {
    guard(|| {
        let (a, b) = (geometry(a, "a")?, geometry(b, "b")?);
        // SAFETY: the header's pointer rules.
        let (poses, options, out) = unsafe {
            (array(poses, count, "poses")?, query_options(options)?, buffer(out, count, "out")?)
        };
        Ok(a.collide(b, poses, &options, out)?)
    })
}

/// The convex hull, as a closed mesh wound outwards. The shape need not be prepared.
///
/// In safe mode it encloses the source and stays within 3T of the source's hull. In estimate mode
/// it is not grown. The margin does not change it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fcp_hull(
    shape: Option<&fcp_shape>,
    options: *const fcp_query_options,
    out: Option<&mut MaybeUninit<repr_c::Box<fcp_mesh>>>,
) -> fcp_status {
    guard(|| {
        let shape = borrow(shape, "shape")?;
        // SAFETY: the header's pointer rules.
        let mode = unsafe { mode_of(options) }?;
        deliver(out, || Ok(fcp_mesh::new(shape.hull(mode))))
    })
}
