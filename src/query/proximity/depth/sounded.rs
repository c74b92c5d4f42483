//! The kinds of piece that a surface is bounded by, and how high a ceiling can be over each.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::ceilings::{Ceiling, Heights, highest, highest_blend};
use super::tiles::Tiles;
use crate::geometry::Triangles;
use crate::geometry::simd::Points;
use crate::query::proximity::bounds::{Boxes, Pieces};
use crate::query::proximity::caps::Caps;

/// Sixteen convex pieces.
pub trait Sounded<S: Simd> {
    type Values: Values<S>;
    /// A point of each, and how far the piece reaches from it.
    fn ball(&self) -> (Points<S>, f32x16<S>);
    /// The depth under a plane, which is `depth` at the ball's centre.
    fn under(&self, outwards: Points<S>, depth: f32x16<S>) -> Self::Values;
    /// The distance from a point, plus `more`.
    fn from(&self, point: Points<S>, more: f32) -> Self::Values;

    /// One ceiling over them all, and at the balls' centres.
    #[inline(always)]
    fn beneath(&self, ceiling: &Ceiling) -> (Self::Values, f32x16<S>) {
        let centres = self.ball().0;
        match *ceiling {
            Ceiling::Plane(outwards, top) => {
                let outwards = Points::splat(centres.x.simd, outwards);
                let depth = -centres.dot(outwards) + top;
                (self.under(outwards, depth), depth)
            }
            Ceiling::Triangle(ref framed) => {
                let triangle = Triangles::splat(centres.x.simd, framed);
                (self.off(&triangle), triangle.distance_squared(centres).sqrt())
            }
        }
    }

    /// The distance from a triangle.
    #[inline(always)]
    fn off(&self, triangle: &Triangles<S>) -> Self::Values {
        self.from(triangle.nearest(self.ball().0), 0.0)
    }
}

/// What is known of a ceiling over sixteen pieces.
pub trait Values<S: Simd>: Copy {
    fn highest(self) -> f32x16<S>;
    /// A bound on the lesser of two.
    fn highest_with(self, other: Self) -> f32x16<S>;
}

impl<S: Simd> Values<S> for f32x16<S> {
    #[inline(always)]
    fn highest(self) -> Self {
        self
    }

    #[inline(always)]
    fn highest_with(self, other: Self) -> Self {
        self.min(other)
    }
}

impl<S: Simd> Values<S> for Heights<S> {
    #[inline(always)]
    fn highest(self) -> f32x16<S> {
        highest(self)
    }

    #[inline(always)]
    fn highest_with(self, other: Self) -> f32x16<S> {
        highest(self).min(highest(other)).min(highest_blend(self, other))
    }
}

impl<S: Simd> Sounded<S> for Boxes<S> {
    type Values = f32x16<S>;

    #[inline(always)]
    fn ball(&self) -> (Points<S>, f32x16<S>) {
        let [x, y, z] = self.half;
        (self.centre, (x * x + y * y + z * z).sqrt())
    }

    #[inline(always)]
    fn under(&self, outwards: Points<S>, depth: f32x16<S>) -> f32x16<S> {
        self.reach(self.centre, outwards) + depth
    }

    #[inline(always)]
    fn from(&self, point: Points<S>, more: f32) -> f32x16<S> {
        let mut squared = f32x16::splat(point.x.simd, 0.0);
        for (&axis, &half) in self.axes.iter().zip(&self.half) {
            let along = (self.centre - point).dot(axis).abs() + half;
            squared += along * along;
        }
        squared.sqrt() + more
    }
}

impl<S: Simd> Sounded<S> for Caps<S> {
    type Values = f32x16<S>;

    #[inline(always)]
    fn ball(&self) -> (Points<S>, f32x16<S>) {
        (self.centre, self.radius)
    }

    #[inline(always)]
    fn under(&self, outwards: Points<S>, depth: f32x16<S>) -> f32x16<S> {
        self.reach_along(outwards * -1.0) + depth
    }

    #[inline(always)]
    fn from(&self, point: Points<S>, more: f32) -> f32x16<S> {
        let offset = self.centre - point;
        let apart = offset.norm_squared().sqrt();
        let away = offset.scaled(f32x16::splat(apart.simd, 1.0) / apart.max(1e-15));
        (apart * (apart + self.reach_along(away) * 2.0) + self.radius * self.radius).sqrt() + more
    }
}

impl<S: Simd> Sounded<S> for Points<S> {
    type Values = f32x16<S>;

    #[inline(always)]
    fn ball(&self) -> (Self, f32x16<S>) {
        (*self, f32x16::splat(self.x.simd, 0.0))
    }

    #[inline(always)]
    fn under(&self, _: Self, depth: f32x16<S>) -> f32x16<S> {
        depth
    }

    #[inline(always)]
    fn from(&self, point: Self, more: f32) -> f32x16<S> {
        (*self - point).norm_squared().sqrt() + more
    }
}

impl<S: Simd> Sounded<S> for Tiles<S> {
    type Values = Heights<S>;

    #[inline(always)]
    fn ball(&self) -> (Points<S>, f32x16<S>) {
        let mut squared = f32x16::splat(self.centres.x.simd, 0.0);
        for &corner in &self.corners {
            squared = squared.max((corner - self.centres).norm_squared());
        }
        (self.centres, squared.sqrt())
    }

    #[inline(always)]
    fn under(&self, outwards: Points<S>, depth: f32x16<S>) -> Heights<S> {
        let mut heights = [depth; 4];
        for (height, &corner) in heights.iter_mut().zip(&self.corners) {
            *height += (self.centres - corner).dot(outwards);
        }
        heights
    }

    #[inline(always)]
    fn from(&self, point: Points<S>, more: f32) -> Heights<S> {
        let mut heights = [point.x; 4];
        for (height, corner) in heights.iter_mut().zip(&self.corners) {
            *height = Sounded::from(corner, point, more);
        }
        heights
    }

    #[inline(always)]
    fn off(&self, triangle: &Triangles<S>) -> Heights<S> {
        let mut heights = [self.centres.x; 4];
        for (height, &corner) in heights.iter_mut().zip(&self.corners) {
            *height = triangle.distance_squared(corner).sqrt();
        }
        heights
    }
}
