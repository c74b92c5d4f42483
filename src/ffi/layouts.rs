//! Poses and points in the layouts that array libraries keep them in.

use libc::size_t;
use nalgebra::{Quaternion, UnitQuaternion};

use super::arguments::{array, buffer};
use super::guard::guard;
use super::query::{fcp_query_options, query_options};
use super::shape::{fcp_shape, geometry};
use super::status::{Outcome, fcp_status, invalid};
use crate::geometry::Vec3;
use crate::query::threads::run_batch;
use crate::{Device, Mode, Pose, QueryOptions};

/// A quaternion's scalar part comes last, as in ROS, SciPy and Eigen's memory.
pub const FCP_QUATERNION_XYZW: u32 = 0;
/// A quaternion's scalar part comes first.
pub const FCP_QUATERNION_WXYZ: u32 = 1;

/// How far from 1 a quaternion's length may be. It admits those rounded to three decimals.
const LENGTH_ERROR: f64 = 2e-3;
/// How many are converted at a time, so that they are still in the cache when they are used.
const POSE_RUN: usize = 256;
const POINT_RUN: usize = 4096;

/// Makes `count` poses from as many x, y, z triples and unit quaternions.
///
/// `order` is FCP_QUATERNION_XYZW or FCP_QUATERNION_WXYZ. A length within 0.002 of 1 is corrected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fcp_poses_from_quaternions(
    positions: *const f64,
    quaternions: *const f64,
    order: u32,
    count: size_t,
    out: *mut Pose,
) -> fcp_status {
    // SAFETY: the header's pointer rules.
    guard(|| unsafe {
        if order > FCP_QUATERNION_WXYZ {
            return Err(invalid!("order {order} is unknown"));
        }
        let positions: &[[f64; 3]] = array(positions.cast(), count, "positions")?;
        let quaternions = array(quaternions.cast(), count, "quaternions")?;
        for (i, pose) in buffer(out, count, "out")?.iter_mut().enumerate() {
            let [a, b, c, d]: [f64; 4] = quaternions[i];
            let xyzw = if order == FCP_QUATERNION_XYZW { [a, b, c, d] } else { [b, c, d, a] };
            let (turn, length) = UnitQuaternion::new_and_get(Quaternion::from(xyzw));
            if !(1.0 - LENGTH_ERROR..=1.0 + LENGTH_ERROR).contains(&length) {
                return Err(invalid!("quaternions[{i}] has length {length:.4}, not 1"));
            }
            *pose = Pose::new(turn.to_rotation_matrix().into(), positions[i].into());
        }
        Ok(())
    })
}

/// Makes `count` poses from row-major 4 x 4 matrices, each of which must end in 0, 0, 0, 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fcp_poses_from_matrices(
    matrices: *const f64,
    count: size_t,
    out: *mut Pose,
) -> fcp_status {
    // SAFETY: the header's pointer rules.
    guard(|| unsafe {
        convert(array(matrices.cast(), count, "matrices")?, buffer(out, count, "out")?)
    })
}

/// As fcp_collide, for poses held as fcp_poses_from_matrices takes them. On the CPU it makes no
/// copy of the batch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fcp_collide_matrices(
    a: Option<&fcp_shape>,
    b: Option<&fcp_shape>,
    matrices: *const f64,
    count: size_t,
    options: *const fcp_query_options,
    out: *mut u8,
) -> fcp_status {
    // SAFETY: the header's pointer rules.
    guard(|| unsafe {
        let (a, b) = (geometry(a, "a")?, geometry(b, "b")?);
        let matrices: &[[f64; 16]] = array(matrices.cast(), count, "matrices")?;
        let (options, out) = (query_options(options)?, buffer(out, count, "out")?);
        let answer = |poses: &[Pose], options: &QueryOptions, out: &mut [u8]| {
            Ok(a.collide(b, poses, options, out)?)
        };
        in_runs(matrices, out, &options, POSE_RUN, Pose::IDENTITY, convert, answer)
    })
}

/// As fcp_contains, for x, y, z triples of doubles. On the CPU it makes no copy of the batch.
///
/// Points are rounded to single precision. Safe mode widens the margin by the most that this can
/// move one that is near the shape, which is 6e-8 of its distance from the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fcp_contains_doubles(
    shape: Option<&fcp_shape>,
    xyz: *const f64,
    count: size_t,
    options: *const fcp_query_options,
    out: *mut u8,
) -> fcp_status {
    // SAFETY: the header's pointer rules.
    guard(|| unsafe {
        let shape = geometry(shape, "shape")?;
        let points: &[[f64; 3]] = array(xyz.cast(), count, "xyz")?;
        let (options, out) = (query_options(options)?, buffer(out, count, "out")?);
        // The margin is checked before it is widened.
        QueryOptions { device: Device::Cpu, ..options }.check(0, 0)?;
        let answer =
            |reach: f64, points: &[[f32; 3]], mut options: QueryOptions, out: &mut [u8]| {
                if options.mode == Mode::Safe && reach.is_finite() {
                    options.margin += (reach + options.margin) * f64::from(f32::EPSILON) / 2.0;
                }
                Ok(shape.contains(points, &options, out)?)
            };
        let bounds = shape.bounds();
        let reach = bounds.min.abs().sup(&bounds.max.abs()).norm();
        in_runs(points, out, &options, POINT_RUN, [0.0; 3], round, |points, &options, out| {
            if reach.is_finite() {
                return answer(reach, points, options, out);
            }
            // Any point may be near a plane, so each has a reach of its own.
            points.iter().zip(out.chunks_mut(1)).try_for_each(|(&point, out)| {
                answer(Vec3::from(point.map(f64::from)).norm(), &[point], options, out)
            })
        })
    })
}

#[inline(always)]
fn convert(matrices: &[[f64; 16]], poses: &mut [Pose]) -> Outcome {
    for (index, (matrix, pose)) in matrices.iter().zip(poses).enumerate() {
        let [a, b, c, x, d, e, f, y, g, h, i, z, last @ ..] = *matrix;
        let error = last[0].abs() + last[1].abs() + last[2].abs() + (last[3] - 1.0).abs();
        if !(0.0..=Pose::ROUND_OFF).contains(&error) {
            return Err(invalid!("poses[{index}] must end in 0 0 0 1: is the matrix transposed?"));
        }
        *pose = Pose { rotation: [a, b, c, d, e, f, g, h, i], translation: [x, y, z] };
    }
    Ok(())
}

fn round(doubles: &[[f64; 3]], singles: &mut [[f32; 3]]) -> Outcome {
    let pairs = doubles.as_flattened().iter().zip(singles.as_flattened_mut());
    pairs.for_each(|(&double, single)| *single = double as f32);
    Ok(())
}

/// Converts and answers a batch a `run` at a time.
#[inline(always)]
fn in_runs<Given: Sync, Query: Copy + Sync>(
    batch: &[Given],
    out: &mut [u8],
    options: &QueryOptions,
    run: usize,
    blank: Query,
    convert: impl Fn(&[Given], &mut [Query]) -> Outcome + Sync,
    answer: impl Fn(&[Query], &QueryOptions, &mut [u8]) -> Outcome + Sync,
) -> Outcome {
    if batch.len() == 1 {
        let mut query = [blank];
        return convert(batch, &mut query).and_then(|()| answer(&query, options, out));
    }
    let answer_all = |batch: &[Given], options: &QueryOptions, out: &mut [u8], run: usize| {
        let mut room = vec![blank; run.min(batch.len())];
        batch.chunks(run).zip(out.chunks_mut(run)).try_for_each(|(given, out)| {
            let queries = &mut room[..given.len()];
            convert(given, queries).and_then(|()| answer(queries, options, out))
        })
    };
    // This checks the options and builds the shapes' indices, before any thread needs them.
    answer(&[], options, &mut [])?;
    let alone = QueryOptions { threads: 1, ..*options };
    let part = |batch: &[Given], out: &mut [u8]| answer_all(batch, &alone, out, run).is_ok();
    if options.device == Device::Cpu && run_batch(batch, out, options.threads, run, part) {
        return Ok(());
    }
    // A GPU takes the batch whole, and so does a refusal, which names an index into it.
    answer_all(batch, options, out, batch.len().max(1))
}
