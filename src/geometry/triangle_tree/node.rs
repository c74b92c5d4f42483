//! Sixteen oriented boxes.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};
use nalgebra::Matrix3;

use crate::geometry::simd::{LANES, Points, StoredPoints};
use crate::geometry::{Vec3f, extremes};

/// Where unused lanes put their boxes: far away, yet finite when squared.
pub const NOWHERE: f32 = 1e15;
/// Boxes grow by this much to cover the rounding of coordinates of order one.
const ROUNDING: f32 = 3e-7;
/// A ray meets the boxes that it passes within this of.
pub const RAY_WIDTH: f32 = 1.2e-6;

/// The boxes of up to sixteen children.
#[derive(Clone, Default)]
#[repr(C)]
pub struct Node {
    pub centre: StoredPoints,
    pub axes: [StoredPoints; 3],
    pub half_size: StoredPoints,
    /// A node's index, or the complement of a block's.
    pub children: [i32; LANES],
}

impl Node {
    /// A node whose boxes are near nothing.
    pub fn empty() -> Self {
        let mut node = Self::default();
        for lane in 0..LANES {
            node.centre.set(lane, Vec3f::repeat(NOWHERE));
            node.axes[0].set(lane, Vec3f::x());
        }
        node
    }

    /// The lanes that hold a box. Beside a vast shape, the others are not far enough away.
    #[inline(always)]
    pub fn used<S: Simd>(&self, simd: S) -> mask32x16<S> {
        self.centre.load(simd).x.simd_lt(NOWHERE)
    }

    /// A lower bound on the squared distance from each box to the hull of `corners`.
    #[inline(always)]
    pub fn gap_squared<S: Simd, const N: usize>(&self, simd: S, corners: &[Vec3f; N]) -> f32x16<S> {
        let (centre, half) = (self.centre.load(simd), self.half_size.load(simd));
        let mut total = f32x16::splat(simd, 0.0);
        for (axis, half) in self.axes.iter().zip([half.x, half.y, half.z]) {
            let axis = axis.load(simd);
            let first = (Points::splat(simd, corners[0]) - centre).dot(axis);
            let (mut low, mut high) = (first, first);
            for &corner in &corners[1..] {
                let along = (Points::splat(simd, corner) - centre).dot(axis);
                (low, high) = (low.min(along), high.max(along));
            }
            let gap = (low.max(-high) - half).max(0.0);
            total = gap * gap + total;
        }
        total
    }

    /// A number that is positive only for the boxes that a ray along x misses.
    #[inline(always)]
    pub fn miss_along_x<S: Simd>(&self, simd: S, point: Vec3f) -> f32x16<S> {
        let (offset, half) =
            (self.centre.load(simd) - Points::splat(simd, point), self.half_size.load(simd));
        let (mut enters, mut leaves) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 8.0));
        for (axis, half) in self.axes.iter().zip([half.x, half.y, half.z]) {
            let axis = axis.load(simd);
            let pace = axis.x.abs().max(1e-9);
            let middle = offset.dot(axis) / pace.copysign(axis.x);
            let spread = (half + RAY_WIDTH) / pace;
            (enters, leaves) = (enters.max(middle - spread), leaves.min(middle + spread));
        }
        enters - leaves
    }

    /// How far each box reaches along `direction`, from `origin`.
    #[inline(always)]
    pub fn support<S: Simd>(&self, simd: S, origin: Points<S>, direction: Points<S>) -> f32x16<S> {
        let half = self.half_size.load(simd);
        let mut reach = (self.centre.load(simd) - origin).dot(direction);
        for (axis, half) in self.axes.iter().zip([half.x, half.y, half.z]) {
            reach += axis.load(simd).dot(direction).abs() * half;
        }
        reach
    }

    /// Sets a lane's box to hold the corners of `count` triangles.
    pub fn enclose(
        &mut self,
        lane: usize,
        points: impl Iterator<Item = Vec3f> + Clone,
        count: usize,
    ) {
        let axes = principal_axes(points.clone().step_by(count / 96 * 3 + 1));
        let [low, high] = extremes(points.map(|point| axes.tr_mul(&point)));
        self.centre.set(lane, axes * (low + high) / 2.0);
        self.half_size.set(lane, ((high - low) / 2.0).add_scalar(ROUNDING));
        (0..3).for_each(|axis| self.axes[axis].set(lane, axes.column(axis).into()));
    }
}

fn principal_axes(points: impl Iterator<Item = Vec3f>) -> Matrix3<f32> {
    crate::geometry::principal_axes(points.map(|point| (point.cast(), 1.0))).cast()
}
