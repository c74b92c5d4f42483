//! Quicker searches that settle most of one among the pieces, before it starts.

use fearless_simd::prelude::*;

use super::Nearest;
use crate::geometry::Vec3f;
use crate::geometry::convex::{Gap, Goal};
use crate::geometry::simd::{Points, outlined};
use crate::query::proximity::samples::{Haunts, Outcome, Samples};
use crate::query::proximity::{Couple, Form};

/// Sources with fewer pairs of blocks than this have far more samples than triangles.
const FEW_BLOCK_PAIRS: usize = 30_000;

impl Nearest<'_> {
    /// Starts the search from the gap between the hulls, and tells whether they are apart.
    #[inline(always)]
    pub fn part_hulls<S: Simd>(&mut self, simd: S) -> bool {
        let Couple { forms, rounding, .. } = *self.couple;
        let side = usize::from(!matches!(forms[0], Form::Encoded(_)));
        let scale = forms[side].frame().scale;
        let goal = Goal {
            beyond: (self.limit + rounding) / scale,
            within: (self.enough - rounding).max(rounding) / scale,
            slack: (0.75 * self.slack).max(rounding / 4.0) / scale,
        };
        let Some(gap) = self.couple.hull_gap(simd, side, goal) else { return false };
        self.floor = (gap.lower * scale - rounding).max(0.0);
        if !self.is_settled() && gap.upper * scale > rounding {
            outlined!(simd, _ => self.start_at(simd, side, &gap));
        }
        self.floor > 0.0
    }

    /// Measures the pieces at the ends of the hulls' gap, unless one of them spans a hollow.
    #[inline(always)]
    fn start_at<S: Simd>(&mut self, simd: S, side: usize, gap: &Gap) {
        let (forms, [near, far]) = (self.couple.forms, gap.points);
        let (mut pieces, mut feet) = ([(0, 0); 2], [None; 2]);
        for (end, point) in [(side, near), (1 - side, self.couple.maps[side].apply(far))] {
            if let Form::Encoded(index) = forms[end] {
                let close = (self.slack.max(self.couple.rounding) / 4.0 / index.frame.scale) as f32;
                let Some(found) = index.surface.nearest(simd, point.cast(), 4.0 * close, close)
                else {
                    return self.face(side, gap);
                };
                let triangles = index.surface.blocks[found.block].load(simd);
                feet[end] =
                    Some(triangles.nearest(Points::splat(simd, point.cast())).get(found.lane));
                pieces[end] = (found.block, found.lane);
            }
        }
        if let [Some(on_a), Some(on_b)] = feet
            && self.settles_for([on_a, on_b])
        {
            return;
        }
        self.measure(side, pieces[side], pieces[1 - side]);
        if !self.is_settled() {
            self.face(side, gap);
        }
    }

    /// Takes a point of each surface for the nearest pair, if the slack allows that.
    #[inline(always)]
    fn settles_for(&mut self, [on_a, on_b]: [Vec3f; 2]) -> bool {
        let Couple { forms, ref maps, rounding, .. } = *self.couple;
        let points = [on_a.cast(), maps[1].apply(on_b.cast())];
        let upper = (points[1] - points[0]).norm() * forms[0].frame().scale + rounding;
        // Across a narrow gap, only the triangles tell its direction.
        let will_do = self.couple.tolerance() > 0.0
            && self.floor > 4.0 * self.slack
            && upper < self.limit.min(self.floor + self.slack);
        if will_do {
            self.found = Some(Gap { lower: self.floor, upper, points });
            self.limit = upper - self.slack;
        }
        will_do
    }

    /// Lets the samples of two encoded shapes show where to look, if anywhere.
    #[inline(always)]
    pub fn narrow<S: Simd>(&mut self, simd: S) {
        let Couple { forms: [Form::Encoded(a), Form::Encoded(b)], ref maps, rounding, .. } =
            *self.couple
        else {
            return;
        };
        let is_coarse = self.couple.tolerance() == 0.0
            && a.surface.blocks.len() * b.surface.blocks.len() < FEW_BLOCK_PAIRS;
        if self.is_settled() || is_coarse || a.spans().is_empty() || b.spans().is_empty() {
            return;
        }
        // Patches are measured on both sides of a rotation that may be a little off.
        let doubt = 40.0 * rounding;
        let lengths = [self.limit, self.slack - rounding, doubt];
        let Outcome { nearest, haunts } =
            outlined!(simd, _ => Samples::new([a, b], maps, lengths).run(simd));
        if let Some((distance, [on_a, on_b])) = nearest {
            if distance <= doubt {
                return;
            }
            let gap = Gap { lower: distance, upper: distance, points: [on_a, maps[1].apply(on_b)] };
            let limit = (distance - self.slack + rounding).max(self.enough);
            if self.couple.tolerance() == 0.0 {
                self.limit = self.limit.min(distance + doubt);
            } else if limit <= self.limit && self.found.is_none_or(|best| distance < best.upper) {
                (self.found, self.limit) = (Some(gap), limit);
            }
            self.face(0, &gap);
        }
        match haunts {
            Haunts::Nowhere => self.floor = self.limit.next_up(),
            Haunts::Within(balls) => self.haunts = Some(balls),
            Haunts::Anywhere => {}
        }
    }
}
