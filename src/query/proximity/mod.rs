//! Any two shapes at a pose: do they touch, how far apart are they, and how deep do they overlap?
//!
//! Single precision only ever rules pieces out. What is left is measured in double precision.

mod bounds;
mod caps;
mod contacts;
mod depth;
mod distance;
mod form;
mod hulls;
mod nearest;
mod samples;
mod spans;

use fearless_simd::prelude::*;

use super::index::Index;
use crate::geometry::convex::Core;
use crate::geometry::simd::outlined;
use crate::geometry::{Pose, Similarity, Vec3};
pub use contacts::Contact;
pub use depth::Landmarks;
pub use distance::Distance;
pub use form::Form;
pub use nearest::Nearest;
pub use spans::Spans;

/// Shapes this many times their size apart are taken for their bounding balls.
const REMOTE: f64 = 1e7;

/// Two placed shapes.
pub struct Couple<'a> {
    pub forms: [Form<'a>; 2],
    /// From each one's local coordinates to the other's.
    pub maps: [Similarity; 2],
    /// How wrong single precision can be about a distance between them.
    rounding: f64,
    /// The distance between the centres of the balls around their cores, and the sum of the radii.
    apart: f64,
    radii: f64,
    /// What to add to points that are reported, if the first form was moved to be centred.
    pub origin: Vec3,
}

impl<'a> Couple<'a> {
    #[inline(always)]
    pub fn new(forms @ [a, b]: [Form<'a>; 2], pose: &Pose) -> Self {
        let into_a = Similarity::between(a.frame(), b.frame(), pose);
        let ((centre_a, radius_a), (centre_b, radius_b)) = (a.ball(), b.ball());
        let (offset, radii) = (pose.apply(centre_b) - centre_a, radius_a + radius_b);
        let far = offset.amax();
        let apart = if far < 1e100 { offset.norm() } else { (offset / far).norm() * far };
        let off_centre =
            (centre_a - a.frame().origin).amax() + (centre_b - b.frame().origin).amax();
        let rounding = super::ROUNDING * (radii + apart + off_centre);
        Self {
            forms,
            maps: [into_a.inverse(), into_a],
            rounding,
            apart,
            radii,
            origin: Vec3::zeros(),
        }
    }

    /// Whether a form with a tree is so small that double precision cannot tell it from a point.
    /// Single precision would overflow in its coordinates.
    #[inline(always)]
    fn is_speck(&self, form: Form) -> bool {
        !matches!(form, Form::Convex(..)) && form.ball().1 <= self.touching() && !self.is_remote()
    }

    #[inline(always)]
    pub fn has_speck(&self) -> bool {
        self.is_speck(self.forms[0]) || self.is_speck(self.forms[1])
    }

    /// The same couple with a ball in place of each speck, about its point among `centres`.
    #[cold]
    pub fn without_specks(&self, centres: &'a [Core; 2], pose: &Pose) -> Self {
        let forms = [0, 1].map(|side| match self.forms[side] {
            form if self.is_speck(form) => {
                Form::Convex(&centres[side], form.ball().1 + form.growth() + form.tolerance())
            }
            form => form,
        });
        Self::new(forms, pose)
    }

    /// A gap that double precision cannot tell from none.
    #[inline(always)]
    fn touching(&self) -> f64 {
        1e-7 * self.rounding
    }

    #[inline(always)]
    fn growth(&self) -> f64 {
        self.forms[0].growth() + self.forms[1].growth()
    }

    #[inline(always)]
    pub fn tolerance(&self) -> f64 {
        self.forms[0].tolerance() + self.forms[1].tolerance()
    }

    #[inline(always)]
    fn is_remote(&self) -> bool {
        self.apart >= REMOTE * self.radii
    }

    /// Whether the shapes, as their descriptors have them, overlap or come within `reach`.
    #[inline(always)]
    pub fn are_within<S: Simd>(&self, simd: S, reach: f64) -> bool {
        let reach = reach + self.growth();
        let balls_are_within =
            self.apart - self.radii * (1.0 + 3.0 * Pose::ROUND_OFF) <= reach + self.touching();
        if !balls_are_within || self.is_remote() {
            return balls_are_within;
        }
        outlined!(simd, _ => {
            let mut search = Nearest::any(self, reach);
            // A convex probe is as quick to test against the tree as against the hull.
            let parted = matches!(self.forms, [Form::Encoded(_), Form::Encoded(_)]) && search.part_hulls(simd);
            !parted && self.one_holds_other(simd) || {
                search.run(simd);
                search.is_done()
            }
        })
    }

    /// Whether a piece of one core has a point in the other. If their surfaces are apart, that is
    /// the only way for them to overlap.
    #[inline(always)]
    pub fn one_holds_other<S: Simd>(&self, simd: S) -> bool {
        for side in 0..2 {
            if let Form::Encoded(solid) = self.forms[side]
                && holds_piece(simd, solid, self.forms[1 - side], &self.maps[1 - side])
            {
                return true;
            }
        }
        false
    }
}

#[inline(always)]
fn holds_piece<S: Simd>(simd: S, solid: &Index, other: Form, map: &Similarity) -> bool {
    let holds = |point| {
        let point = map.apply(point);
        solid.bounds.min <= point
            && point <= solid.bounds.max
            && outlined!(simd, _ => solid.holds(simd, point))
    };
    match other {
        Form::Encoded(other) => other.local_anchors.iter().copied().any(holds),
        Form::Convex(core, _) => holds(core.centre),
        Form::Cells(cells) => outlined!(simd, _ => {
            let into_field = solid.field.entrance().after(simd, &map.rounded());
            cells.any_inside(simd, solid, &into_field, map.scale as f32 / solid.field.cell)
        }),
    }
}
