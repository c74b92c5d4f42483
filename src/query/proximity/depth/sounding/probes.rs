//! Measuring single points. Each may beat the best, and gives a ceiling over its neighbours.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::Sounding;
use crate::geometry::convex::Foot;
use crate::geometry::simd::{LANES, Points, least, outlined};
use crate::geometry::{Vec3, Vec3f};
use crate::query::proximity::depth::Depth;
use crate::query::proximity::depth::ceilings::{Ceiling, highest, highest_blend};
use crate::query::proximity::depth::promises::Promises;
use crate::query::proximity::depth::tiles::Sheet;
use crate::query::proximity::{Contact, Couple, Distance, Form};
use crate::query::tips::Tips;

/// The place of a sheet's centre among its points.
const CENTRE: usize = 4;

impl Sounding<'_> {
    /// A good point to beat, found early, spares the search many parts.
    #[inline(always)]
    pub(super) fn try_best_centre<S: Simd>(
        &mut self,
        simd: S,
        depth: &mut Depth,
        centres: Points<S>,
        promises: Promises<S>,
    ) {
        let (promise, lane) = least(-promises.at_centre.min(promises.anywhere));
        if -promise > self.worth(depth) {
            self.try_point(simd, depth, centres.get(lane));
        }
    }

    /// Measures a point of the surface, unless the ceilings show that it cannot be worth it.
    #[inline(always)]
    pub(super) fn try_point<S: Simd>(&mut self, simd: S, depth: &mut Depth, point: Vec3f) {
        outlined!(simd, _ => {
            let lowest = self.ceilings.at(simd, &[point]).map(#[inline(always)] |[heights]| least(heights));
            if lowest.is_none_or(|(top, _)| top > self.worth(depth)) && !self.is_avoided(depth, point) {
                self.probe(simd, depth, point, lowest.map(|(_, lane)| self.ceilings.block(lane)), 0.0);
            }
        })
    }

    /// A point that cannot be deeper than this need not be measured.
    #[inline(always)]
    fn worth(&self, depth: &Depth) -> f32 {
        ((depth.best + depth.slack / 2.0) / self.unit) as f32
    }

    /// Measures the points of a sheet that could beat the best, and tells whether others still might.
    #[inline(always)]
    pub(super) fn stays_open<S: Simd>(
        &mut self,
        simd: S,
        depth: &mut Depth,
        sheet: &Sheet,
    ) -> bool {
        depth.tire();
        let (points, sag) = sheet.points(&self.placing);
        // Upper bounds at the points, and over the whole sheet.
        let (mut tops, mut promise) = ([f32::INFINITY; 5], f32::INFINITY);
        for attempt in 0.. {
            let mut hint = self.deepest.1;
            if let Some(heights @ [a, b, c, d, centre]) = self.ceilings.at(simd, &points) {
                let nearest = least(centre).1;
                let own = [
                    splat_lane(a, nearest),
                    splat_lane(b, nearest),
                    splat_lane(c, nearest),
                    splat_lane(d, nearest),
                ];
                let (bound, partner) =
                    least(highest_blend(own, [a, b, c, d]).min(highest([a, b, c, d])));
                promise = promise.min(bound);
                self.recent = Some([nearest, partner]);
                hint = Some(self.ceilings.block(nearest));
                if promise + sag > self.threshold(depth) {
                    for (top, heights) in tops.iter_mut().zip(heights) {
                        *top = top.min(heights.reduce_min());
                    }
                }
            }
            if promise + sag <= self.threshold(depth) {
                return false;
            }
            let worth = self.worth(depth);
            let corner =
                (0..4).fold(0, |top, corner| if tops[corner] > tops[top] { corner } else { top });
            let chosen = if tops[CENTRE] > worth && attempt == 0 { CENTRE } else { corner };
            let point = points[chosen];
            if attempt == 2
                || tops[chosen] <= worth
                || tops[CENTRE] < 0.0 && worth > 0.0
                || self.is_avoided(depth, point)
            {
                break;
            }
            let reaches = [0, 1, 2, 3, 4].map(|other| (points[other] - point).norm());
            let reach = reaches.into_iter().fold(0.0, f32::max);
            let found = self.probe(simd, depth, point, hint, reach);
            tops.iter_mut().zip(reaches).for_each(|(top, reach)| *top = top.min(found + reach));
            promise = promise.min(found + reach);
            if promise + sag <= self.threshold(depth) {
                return false;
            }
        }
        true
    }

    /// Parts that lie wholly this close to an earlier contact are ruled out.
    #[inline(always)]
    pub(super) fn avoided_reach(&self, depth: &Depth) -> f32 {
        (1.5 * depth.spacing / self.unit) as f32
    }

    #[inline(always)]
    fn is_avoided(&self, depth: &Depth, point: Vec3f) -> bool {
        depth.avoided.iter().any(|contact| {
            (self.on_surface(depth, contact) - point.cast()).norm() * self.unit < depth.spacing
        })
    }

    /// A contact's end on the surface.
    #[inline(always)]
    pub(super) fn on_surface(&self, depth: &Depth, contact: &Contact) -> Vec3 {
        let towards = if self.side == 0 { 0.5 } else { -0.5 };
        let point =
            Vec3::from(contact.position) + Vec3::from(contact.normal) * (contact.depth * towards);
        let local = depth.couple.forms[0].frame().to_local(point);
        if self.side == 0 { self.map.apply(local) } else { local }
    }

    /// Measures a point of a sheet that extends `reach` from it, and returns a bound on its depth.
    #[inline(always)]
    fn probe<S: Simd>(
        &mut self,
        simd: S,
        depth: &mut Depth,
        point: Vec3f,
        hint: Option<usize>,
        reach: f32,
    ) -> f32 {
        let (best, slack) = ((depth.best / self.unit) as f32, (depth.slack / self.unit) as f32);
        let ([least, most], ceiling, block) = if let Form::Encoded(solid) = self.solid {
            let inside = solid.holds(simd, point.cast());
            // A triangle this near shows that the point is of no interest.
            let enough = if inside { best - reach } else { -1.0 };
            let nearest = solid.surface.nearest_unless(simd, hint, point, enough, slack / 4.0);
            let (triangles, distance) = (&solid.surface.blocks[nearest.block], nearest.distance);
            let away = triangles.load(simd).direction_to(point, nearest.lane);
            let (outwards, bracket) = match inside {
                true if distance <= enough => (-away, [0.0, distance]),
                true => (-away, [distance - slack / 4.0, distance]),
                false => (away, [-distance, slack / 4.0 - distance]),
            };
            // A plane that has the whole solid beneath it also bounds what lies past the triangle.
            let top = solid.tips().farthest(simd, outwards).dot(&outwards) + Tips::ERROR;
            let ceiling = match top - point.dot(&outwards) <= bracket[1] + slack / 2.0 {
                true => Ceiling::Plane(outwards, top),
                false => Ceiling::Triangle(triangles.get(nearest.lane)),
            };
            (bracket, ceiling, nearest.block)
        } else {
            let Foot { distance, outwards } = self.solid.foot(point.cast());
            let top = outwards.dot(&point.cast()) - distance;
            ([-distance as f32; 2], Ceiling::Plane(outwards.cast(), top as f32), 0)
        };
        let lane = self.ceilings.add(&ceiling, block);
        self.recent = Some([lane, self.recent.map_or(lane, |[first, _]| first)]);
        if most < 0.0 && best < 0.0 {
            self.outside = Some((point, most));
        }
        if f64::from(least) * self.unit > depth.best {
            (depth.best, depth.leader) = (f64::from(least) * self.unit, Some(self.side));
            self.deepest = (point, Some(block));
        }
        most
    }

    /// The best point that was found here, measured as precisely as it can be.
    #[inline(always)]
    pub fn deepest<S: Simd>(&self, simd: S, couple: &Couple) -> Distance {
        let (point, hint) = (self.deepest.0.cast(), self.deepest.1);
        let Foot { distance, outwards } = match self.solid {
            Form::Encoded(solid) => solid.foot(simd, point, hint),
            solid => solid.foot(point),
        };
        let (on_a, normal) = if self.side == 0 {
            (couple.maps[1].apply(point), couple.maps[1].rotation * -outwards)
        } else {
            (point - outwards * distance, outwards)
        };
        let (frame, distance) = (couple.forms[0].frame(), distance * self.unit);
        Distance::along(distance, distance, frame.to_source(on_a), frame.axes * normal)
    }
}

#[inline(always)]
fn splat_lane<S: Simd>(values: f32x16<S>, lane: usize) -> f32x16<S> {
    f32x16::splat(values.simd, values[lane % LANES])
}
