//! Questions about one point, in local coordinates and double precision.

use fearless_simd::prelude::*;

use super::index::{Band, Index};
use super::interior::Interior;
use crate::geometry::convex::{Convex, Foot, Goal};
use crate::geometry::simd::Points;
use crate::geometry::{Vec3, Vec3f};

/// Any closer to the surface, and rounding would decide the direction to it.
const CLOSE: f64 = 1e-5;
/// From this far off, single precision finds the direction well enough.
const CLEAR: f32 = 2e-3;

impl Index {
    /// A triangle of the surface, as precisely as it is known.
    #[inline(always)]
    pub(super) fn triangle(&self, block: usize, lane: usize) -> [Vec3; 3] {
        match &self.interior {
            Interior::Source(exact) => exact.triangle(block, lane),
            Interior::Rings(_) => self.surface.blocks[block].get(lane).corners().map(Vec3f::cast),
        }
    }

    /// Whether the point is in the solid.
    #[inline(always)]
    pub(super) fn holds<S: Simd>(&self, simd: S, point: Vec3) -> bool {
        let in_field = self.field.entrance().apply(Points::splat(simd, point.cast()));
        match (self.screen(simd, in_field, Band::INSIDE), &self.interior) {
            ((hits, 0), _) => hits != 0,
            (_, Interior::Source(exact)) => exact.contains(&self.surface, point),
            (_, Interior::Rings(crossings)) => crossings.contains(point.cast()),
        }
    }

    /// The point's signed distance. Its nearest triangle may be in the block `hint`.
    #[inline(always)]
    pub(super) fn foot<S: Simd>(&self, simd: S, point: Vec3, hint: Option<usize>) -> Foot {
        let nearest = self.surface.nearest_unless(simd, hint, point.cast(), -1.0, 0.0);
        let sign = if self.holds(simd, point) { -1.0 } else { 1.0 };
        if nearest.distance > CLEAR {
            let triangles = self.surface.blocks[nearest.block].load(simd);
            let away = triangles.direction_to(point.cast(), nearest.lane).cast::<f64>().normalize();
            return Foot { distance: sign * f64::from(nearest.distance), outwards: away * sign };
        }
        let triangle @ [a, b, c] = self.triangle(nearest.block, nearest.lane);
        let found = Convex::Triangle(triangle).gap(&Convex::point(point), Goal::PRECISE);
        let outwards = if found.upper > 0.1 * CLOSE {
            (point - found.points[0]) * (sign / found.upper)
        } else {
            let normal = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or(Vec3::z());
            let beside = found.points[0].lerp(&((a + b + c) / 3.0), 0.01) + normal * CLOSE;
            if self.solid().contains(beside.cast()) { -normal } else { normal }
        };
        Foot { distance: sign * found.upper, outwards }
    }
}
