//! Convex functions that are nowhere below the depth in a solid.
//!
//! One is the distance to any triangle of its surface, and another the depth under any plane that has
//! the solid beneath it. Over a flat tile such a function is greatest at a corner. So is a blend of
//! two, which follows the ridge between two walls.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};

use crate::geometry::simd::{LANES, Lanes, Points, StoredPoints};
use crate::geometry::triangle_tree::TriangleBlock;
use crate::geometry::{Framed, Vec3f};

/// Sixteen functions' values at the four corners of their tiles, in order around each.
pub type Heights<S> = [f32x16<S>; 4];

#[derive(Clone, Copy)]
pub enum Ceiling {
    Triangle(Framed),
    /// The direction in which the depth falls, and the depth at the origin.
    Plane(Vec3f, f32),
}

#[inline(always)]
pub fn highest<S: Simd>([a, b, c, d]: Heights<S>) -> f32x16<S> {
    a.max(b).max(c.max(d))
}

/// The highest corner of the flattest blend of two functions.
#[inline(always)]
pub fn highest_blend<S: Simd>(a: Heights<S>, b: Heights<S>) -> f32x16<S> {
    let change = [a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]];
    let (one, other) = (change[0] - change[2], change[1] - change[3]);
    let tilt = (b[2] - b[0]) * one + (b[3] - b[1]) * other;
    let share = (tilt / (one * one + other * other).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    highest([
        change[0] * share + b[0],
        change[1] * share + b[1],
        change[2] * share + b[2],
        change[3] * share + b[3],
    ])
}

/// The last sixteen ceilings that a search has found.
#[derive(Default)]
pub struct Ceilings {
    count: usize,
    triangles: TriangleBlock,
    /// The lanes that hold planes, as bits.
    planes: u64,
    outwards: StoredPoints,
    depths: Lanes,
    /// The block of the solid's tree that each was found in.
    blocks: [usize; LANES],
}

impl Ceilings {
    /// Returns the lane that it takes.
    #[inline(always)]
    pub fn add(&mut self, ceiling: &Ceiling, block: usize) -> usize {
        let lane = self.count % LANES;
        self.count += 1;
        self.blocks[lane] = block;
        self.planes &= !(1 << lane);
        match *ceiling {
            Ceiling::Triangle(ref framed) => self.triangles.set(lane, framed),
            Ceiling::Plane(outwards, depth) => {
                self.planes |= 1 << lane;
                self.outwards.set(lane, outwards);
                self.depths.0[lane] = depth;
            }
        }
        lane
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Ceiling {
        if self.planes >> lane & 1 == 1 {
            Ceiling::Plane(self.outwards.get(lane), self.depths.0[lane])
        } else {
            Ceiling::Triangle(self.triangles.get(lane))
        }
    }

    #[inline(always)]
    pub fn block(&self, lane: usize) -> usize {
        self.blocks[lane]
    }

    /// The value of each at some points, unless there are none yet. Spare lanes repeat the first.
    #[inline(always)]
    pub fn at<S: Simd, const N: usize>(
        &self,
        simd: S,
        points: &[Vec3f; N],
    ) -> Option<[f32x16<S>; N]> {
        let used = (1 << self.count.min(LANES)) - 1;
        let mut heights = [self.depths.load(simd); N];
        for (height, &point) in heights.iter_mut().zip(points) {
            let point = Points::splat(simd, point);
            *height -= point.dot(self.outwards.load(simd));
            if self.planes != used {
                let distance = self.triangles.load(simd).distance_squared(point).sqrt();
                *height = mask32x16::from_bitmask(simd, self.planes).select(*height, distance);
            }
            if self.count < LANES {
                *height = mask32x16::from_bitmask(simd, used)
                    .select(*height, f32x16::splat(simd, height[0]));
            }
        }
        (self.count > 0).then_some(heights)
    }
}
