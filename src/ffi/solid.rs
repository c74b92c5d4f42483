//! Boxes, spheres and inertia. None of them needs a prepared shape.

use std::mem::MaybeUninit;

use libc::{c_char, size_t};
use nalgebra::Matrix3;

use super::arguments::{buffer, deliver, required};
use super::guard::guard;
use super::query::{fcp_query_options, query_options};
use super::shape::{borrow, fcp_shape, geometry};
use super::status::{Outcome, fcp_status, invalid};
use crate::solid::{Inertia, Mass, OrientedBox, Sphere};
use crate::{Mode, Pose};

/// Room for any text from fcp_inertia_to_urdf.
pub const FCP_URDF_INERTIAL_CAPACITY: usize = 512;

/// An axis-aligned box.
#[repr(C)]
pub struct fcp_aabb {
    /// The least corner.
    pub min: [f64; 3],
    /// The greatest corner.
    pub max: [f64; 3],
}

/// An oriented box.
#[repr(C)]
pub struct fcp_obb {
    /// Places the box, centred and along the axes, in the shape's frame.
    pub pose: Pose,
    /// The full lengths of the sides, longest first.
    pub size: [f64; 3],
}

/// A ball.
#[repr(C)]
pub struct fcp_sphere {
    /// In the shape's frame.
    pub centre: [f64; 3],
    /// In the shape's units.
    pub radius: f64,
}

/// The mass properties of a uniform solid, as a URDF `<inertial>` has them.
#[repr(C)]
pub struct fcp_inertia {
    /// The mass of the whole.
    pub mass: f64,
    /// The centre of mass, in the shape's frame.
    pub centre: [f64; 3],
    /// Symmetric, about the centre and along the shape's axes. Entry 1 is URDF's ixy: minus the
    /// integral of xy dm.
    pub tensor: [f64; 9],
}

impl From<Inertia> for fcp_inertia {
    fn from(Inertia { mass, centre, tensor }: Inertia) -> Self {
        Self { mass, centre: centre.into(), tensor: std::array::from_fn(|entry| tensor[entry]) }
    }
}

/// The source's axis-aligned box. The descriptor stores it, so it is exact and has no modes.
#[unsafe(no_mangle)]
pub extern "C" fn fcp_aligned_box(
    shape: Option<&fcp_shape>,
    out: Option<&mut MaybeUninit<fcp_aabb>>,
) -> fcp_status {
    guard(|| {
        let bounds = geometry(shape, "shape")?.bounds();
        deliver(out, || Ok(fcp_aabb { min: bounds.min.into(), max: bounds.max.into() }))
    })
}

/// A box of nearly the least volume, with each face within 2T of touching the source.
///
/// In safe mode it encloses the source. In estimate mode it is not grown. The margin does not
/// change it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fcp_oriented_box(
    shape: Option<&fcp_shape>,
    options: *const fcp_query_options,
    out: Option<&mut MaybeUninit<fcp_obb>>,
) -> fcp_status {
    guard(|| {
        deliver(out, || {
            // SAFETY: the header's pointer rules.
            let mode = unsafe { mode_of(options) }?;
            let OrientedBox { pose, size } = borrow(shape, "shape")?.oriented_box(mode);
            Ok(fcp_obb { pose, size: size.into() })
        })
    })
}

/// The smallest sphere, with a radius within 2T of the source's.
///
/// In safe mode it encloses the source. In estimate mode it is not grown. The margin does not
/// change it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fcp_minimum_sphere(
    shape: Option<&fcp_shape>,
    options: *const fcp_query_options,
    out: Option<&mut MaybeUninit<fcp_sphere>>,
) -> fcp_status {
    guard(|| {
        deliver(out, || {
            // SAFETY: the header's pointer rules.
            let mode = unsafe { mode_of(options) }?;
            let Sphere { centre, radius } = borrow(shape, "shape")?.minimum_sphere(mode);
            Ok(fcp_sphere { centre: centre.into(), radius })
        })
    })
}

/// Writes up to `capacity` spheres, from 1 to 1024, that are proved to enclose the source.
///
/// `found` gets their number. No point of any is farther than `overshoot` from the source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fcp_enclosing_spheres(
    shape: Option<&fcp_shape>,
    capacity: size_t,
    out: *mut fcp_sphere,
    found: Option<&mut MaybeUninit<size_t>>,
    overshoot: Option<&mut MaybeUninit<f64>>,
) -> fcp_status {
    guard(|| {
        let (found, overshoot) = (required(found, "found")?, required(overshoot, "overshoot")?);
        // SAFETY: the header's pointer rules.
        let out = unsafe { buffer(out, capacity, "out") }?;
        let cover = geometry(shape, "shape")?.enclosing_spheres(capacity)?;
        for (out, sphere) in out.iter_mut().zip(&cover.spheres) {
            *out = fcp_sphere { centre: sphere.centre.into(), radius: sphere.radius };
        }
        found.write(cover.spheres.len());
        overshoot.write(cover.overshoot);
        Ok(())
    })
}

/// The mass properties of the descriptor's solid, with a positive `mass` spread evenly through it.
#[unsafe(no_mangle)]
pub extern "C" fn fcp_inertia_for_mass(
    shape: Option<&fcp_shape>,
    mass: f64,
    out: Option<&mut MaybeUninit<fcp_inertia>>,
) -> fcp_status {
    guard(|| deliver(out, || Ok(borrow(shape, "shape")?.inertia(Mass::Total(mass))?.into())))
}

/// The same for a positive `density`: the mass of one cubed unit of the shape's length.
#[unsafe(no_mangle)]
pub extern "C" fn fcp_inertia_for_density(
    shape: Option<&fcp_shape>,
    density: f64,
    out: Option<&mut MaybeUninit<fcp_inertia>>,
) -> fcp_status {
    guard(|| deliver(out, || Ok(borrow(shape, "shape")?.inertia(Mass::Density(density))?.into())))
}

/// Writes a URDF `<inertial>` element, ended by a NUL, to the `capacity` bytes at `out`.
///
/// FCP_URDF_INERTIAL_CAPACITY is always enough, and too little is an error. No locale affects it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fcp_inertia_to_urdf(
    inertia: Option<&fcp_inertia>,
    capacity: size_t,
    out: *mut c_char,
) -> fcp_status {
    guard(|| {
        let &fcp_inertia { mass, centre, tensor } = required(inertia, "inertia")?;
        let inertia =
            Inertia { mass, centre: centre.into(), tensor: Matrix3::from_row_slice(&tensor) };
        let text = inertia.to_urdf() + "\0";
        // SAFETY: the header's pointer rules.
        unsafe { buffer(out.cast(), capacity, "out") }?
            .get_mut(..text.len())
            .ok_or_else(|| invalid!("capacity is {capacity}; pass {FCP_URDF_INERTIAL_CAPACITY}"))?
            .copy_from_slice(text.as_bytes());
        Ok(())
    })
}

/// # Safety
/// The header's pointer rules.
pub(super) unsafe fn mode_of(options: *const fcp_query_options) -> Outcome<Mode> {
    // SAFETY: promised by the caller.
    let options = unsafe { query_options(options) }?;
    // These never see the margin, but a bad one is refused by every query alike.
    options.check(0, 0)?;
    Ok(options.mode)
}
