//! The signed distance between two shapes.

use fearless_simd::prelude::*;

use super::depth::Depth;
use super::{Couple, Form, Nearest};
use crate::descriptor::SURFACE_SHARE;
use crate::geometry::Vec3;
use crate::query::collide::is_plainly_overlapping;

/// A bracket around the distance between two shapes. Vectors are in the first one's frame.
///
/// In overlap the distance is minus the depth of the deepest point of either surface in the other.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Distance {
    /// The true distance is at least this.
    pub lower: f64,
    /// The true distance is at most this. It is infinite for shapes beyond a cut-off.
    pub upper: f64,
    /// The nearest or the deepest point on the first shape.
    pub point_a: [f64; 3],
    /// The same on the second.
    pub point_b: [f64; 3],
    /// The unit direction in which to move the second shape to gain distance.
    pub normal: [f64; 3],
}

impl Distance {
    pub(crate) fn check_cutoff(cutoff: f64) -> crate::Result<()> {
        if cutoff >= 0.0 {
            return Ok(());
        }
        Err(crate::Error::InvalidArgument(format!("cutoff is {cutoff}, and must not be negative")))
    }

    /// For shapes that are more than `lower` apart.
    pub(crate) fn beyond(lower: f64) -> Self {
        Self { lower, upper: f64::INFINITY, ..Self::default() }
    }

    /// With the second point `upper` from the first, along the normal.
    pub(crate) fn along(lower: f64, upper: f64, point_a: Vec3, normal: Vec3) -> Self {
        let point_b = (point_a + normal * upper).into();
        Self { lower, upper, point_a: point_a.into(), point_b, normal: normal.into() }
    }
}

impl Couple<'_> {
    /// The distance between the sources, unless it is shown to exceed `cutoff`, which may be negative.
    #[inline(always)]
    pub fn distance<S: Simd>(&self, simd: S, cutoff: f64) -> Distance {
        let tolerance = self.tolerance();
        let found = self.between_descriptors(simd, cutoff + tolerance, 0.0);
        // A descriptor's surface keeps closer to the source than the source need to it.
        let share = if found.upper > 0.0 { f64::from(SURFACE_SHARE) } else { 1.0 };
        let lower = found.lower - tolerance;
        if lower > cutoff || found.upper == f64::INFINITY {
            return Distance::beyond(lower.max(cutoff));
        }
        let moved = |point: [f64; 3]| (Vec3::from(point) + self.origin).into();
        let (point_a, point_b) = (moved(found.point_a), moved(found.point_b));
        Distance { lower, upper: found.upper + share * tolerance, point_a, point_b, ..found }
    }

    /// A depth may fall short by `leeway`, if that is more than it could anyway.
    #[inline(always)]
    pub(super) fn between_descriptors<S: Simd>(
        &self,
        simd: S,
        limit: f64,
        leeway: f64,
    ) -> Distance {
        let ([a, b], growth) = (self.forms, self.growth());
        if self.apart - 1.001 * self.radii - growth > limit {
            return Distance::beyond(limit);
        }
        // Until each core is in the other shape, the deepest point lies on the line between them.
        let least_gap = a.growth().min(b.growth());
        if self.is_remote() && self.apart >= least_gap {
            let centre = a.frame().to_source(self.maps[1].apply(b.frame().to_local(b.ball().0)));
            let normal = ((centre - a.ball().0) / self.apart)
                .try_normalize(0.0)
                .filter(|_| self.apart > 0.0);
            let (normal, gap) = (normal.unwrap_or(Vec3::x()), self.apart - growth);
            return Distance::along(
                gap - self.radii,
                gap + self.radii,
                a.ball().0 + normal * a.growth(),
                normal,
            );
        }
        // The bracket has less room for slack in overlap, which growth may bring about.
        let slack =
            (if growth > 0.0 { 0.98 } else { 1.2 } * self.tolerance()).max(3.0 * self.rounding);
        let mut search = Nearest::best(self, limit + growth, slack);
        let overlaps = !search.part_hulls(simd)
            && (matches!(self.forms, [Form::Encoded(a), Form::Encoded(b)] if is_plainly_overlapping(simd, [a, b], &self.maps))
                || self.one_holds_other(simd));
        let mut meeting = None;
        if !overlaps {
            search.narrow(simd);
            search.run(simd);
            let Some(gap) = search.found else { return Distance::beyond(limit) };
            let [on_a, on_b] = gap.points;
            let point = a.frame().to_source(on_a);
            if !search.is_done() && gap.upper >= least_gap {
                let normal = a.frame().axes * (on_b - on_a).normalize();
                let surface = point + normal * a.growth();
                return Distance::along(
                    search.lower() - growth,
                    gap.upper - growth,
                    surface,
                    normal,
                );
            }
            meeting = Some(point);
        }
        self.overlap(simd, meeting, limit, leeway)
    }

    /// The distance, given that the cores overlap, perhaps only at a `meeting` point.
    #[inline(always)]
    fn overlap<S: Simd>(
        &self,
        simd: S,
        meeting: Option<Vec3>,
        limit: f64,
        leeway: f64,
    ) -> Distance {
        let mut depth = Depth::new(self, 0.0, leeway.max(0.98 * self.tolerance()));
        if !depth.run_past(simd, -limit) {
            return Distance::beyond(limit);
        }
        let lower = -depth.upper();
        if let Some(deepest) = depth.found {
            // Points of a surface are placed in single precision.
            return Distance { lower, upper: (deepest.upper + self.rounding).min(0.0), ..deepest };
        }
        let [a, b] = self.forms;
        let other = a.frame().to_source(self.maps[1].apply(b.frame().to_local(b.ball().0)));
        if meeting.is_none() {
            // The overlap is shallower than the slack, so any point that close to it will do.
            let mut depth = Depth::new(self, 1.01 * lower, -lower);
            depth.run(simd);
            if let Some(Distance { upper, point_a, normal, .. }) = depth.found {
                return Distance::along(
                    lower,
                    (upper + self.rounding).min(0.0),
                    point_a.into(),
                    normal.into(),
                );
            }
        }
        let point = meeting.unwrap_or(other);
        Distance::along(lower, 0.0, point, a.foot(point.lerp(&other, 1e-4)).outwards)
    }
}
