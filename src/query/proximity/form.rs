//! Any kind of shape, as the searches see it.

use fearless_simd::Simd;

use super::{Couple, Nearest};
use crate::geometry::convex::{Core, Foot};
use crate::geometry::simd::dispatch;
use crate::geometry::{Bounds, Frame, Pose, Vec3};
use crate::query::cells::Cells;
use crate::query::index::Index;

/// A *core*, in local coordinates, that is grown by a radius.
#[derive(Clone, Copy)]
pub enum Form<'a> {
    Encoded(&'a Index),
    Convex(&'a Core, f64),
    /// It is not empty.
    Cells(&'a Cells),
}

impl<'a> Form<'a> {
    #[inline(always)]
    pub fn frame(self) -> &'a Frame {
        if let Self::Encoded(index) = self { &index.frame } else { &Frame::PLAIN }
    }

    /// What the core is grown by.
    #[inline(always)]
    pub fn growth(self) -> f64 {
        match self {
            Self::Encoded(_) => 0.0,
            Self::Convex(_, radius) => radius,
            Self::Cells(cells) => cells.radius,
        }
    }

    #[inline(always)]
    pub fn tolerance(self) -> f64 {
        if let Self::Encoded(index) = self { index.tolerance } else { 0.0 }
    }

    /// A box around the core, in local coordinates.
    #[inline(always)]
    pub fn core_bounds(self) -> Bounds {
        match self {
            Self::Encoded(index) => index.bounds,
            Self::Convex(core, _) => {
                let half = core.axes.abs() * core.half_size();
                Bounds { min: core.centre - half, max: core.centre + half }
            }
            Self::Cells(cells) => cells.core_bounds(),
        }
    }

    /// The centre and the radius of a ball around the core, in the source's coordinates.
    #[inline(always)]
    pub fn ball(self) -> (Vec3, f64) {
        match self {
            Self::Encoded(index) => (index.frame.origin, index.radius),
            Self::Convex(core, _) => (core.centre, core.radius()),
            Self::Cells(cells) => {
                (cells.core_bounds().centre(), cells.core_bounds().diagonal() / 2.0)
            }
        }
    }

    /// Whether a point, in the source's coordinates, is in the shape or within `reach` of it.
    #[inline(always)]
    pub fn is_near<S: Simd>(self, simd: S, point: Vec3, reach: f64) -> bool {
        let core = Core::point(point);
        Couple::new([self, Form::Convex(&core, 0.0)], &Pose::IDENTITY).are_within(simd, reach)
    }

    /// The signed distance of a point, and its gradient, in the source's coordinates.
    pub fn foot(self, point: Vec3) -> Foot {
        let Foot { distance, outwards } = match self {
            Self::Convex(core, _) => core.foot(point),
            _ if (point - self.ball().0).amax() > super::REMOTE * self.ball().1 => {
                let offset = point - self.ball().0;
                let outwards = (offset / offset.amax()).normalize();
                Foot { distance: offset.dot(&outwards) - self.ball().1, outwards }
            }
            Self::Encoded(index) => {
                let local = index.frame.to_local(point);
                let foot = dispatch!(index.level, simd => index.foot(simd, local, None));
                Foot {
                    distance: foot.distance * index.frame.scale,
                    outwards: index.frame.axes * foot.outwards,
                }
            }
            Self::Cells(_) => Nearest::cube_to(self, point).foot(point),
        };
        Foot { distance: distance - self.growth(), outwards }
    }
}
