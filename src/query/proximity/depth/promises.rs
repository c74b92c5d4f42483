//! Upper bounds on the depth of sixteen pieces in a solid, from what the solid knows beforehand.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::sounded::{Sounded, Values};
use crate::geometry::convex::{Core, Profile};
use crate::geometry::simd::{LANES, Points};
use crate::query::index::Index;
use crate::query::proximity::Form;
use crate::query::proximity::bounds::{Boxes, Frustum, Pieces};

/// The bounds, in the solid's local units.
#[derive(Clone, Copy)]
pub struct Promises<S: Simd> {
    pub anywhere: f32x16<S>,
    pub at_centre: f32x16<S>,
}

impl<S: Simd> Promises<S> {
    /// They may be loose where they are under `threshold`.
    #[inline(always)]
    pub fn of(simd: S, pieces: &impl Sounded<S>, solid: Form, threshold: f32) -> Self {
        match solid {
            Form::Encoded(index) => Self::in_encoded(simd, pieces, index, threshold),
            Form::Convex(core, growth) => {
                let Self { anywhere, at_centre } = Self::in_convex(simd, pieces, core);
                Self { anywhere: anywhere + growth as f32, at_centre: at_centre + growth as f32 }
            }
            Form::Cells(_) => {
                let (centres, radii) = pieces.ball();
                let at_centre = f32x16::load_array(simd, depths_in(solid, centres));
                Self { anywhere: at_centre + radii, at_centre }
            }
        }
    }

    #[inline(always)]
    fn in_encoded(simd: S, pieces: &impl Sounded<S>, solid: &Index, threshold: f32) -> Self {
        let ((centres, radii), field) = (pieces.ball(), &solid.field);
        let (in_field, unknown) = (field.entrance().apply(centres), f32x16::splat(simd, 1e30));
        let outside = field.rough(simd, in_field).lower_squared;
        let mut at_centre = outside.simd_gt(0.0).select(outside.sqrt() * -field.cell, unknown);
        let mut anywhere = at_centre + radii;

        let ([a, b], error) = (solid.landmarks().about(simd, centres), solid.landmarks().error);
        anywhere = anywhere.min(pieces.from(a, error).highest_with(pieces.from(b, error)));
        let nearer = (centres - a).norm_squared().min((centres - b).norm_squared());
        at_centre = at_centre.min(nearer.sqrt() + error);

        let open = anywhere.simd_gt(threshold);
        let widest = open.select(radii, radii * 0.0).reduce_max() + threshold.abs();
        if open.any_true()
            && let Some(grid) = solid.horizons.with_room(widest / field.cell + 1.0)
        {
            let horizon = grid.horizons(simd, in_field);
            let length = horizon.normal.norm_squared().sqrt().max(1.0);
            let per_length = f32x16::splat(simd, 1.0) / length;
            let depth = horizon.height * per_length * -field.cell;
            let under = pieces.under(horizon.normal.scaled(per_length), depth).highest();
            // A horizon speaks only of what lies within its room.
            let room = -radii + grid.room * field.cell;
            anywhere = under.simd_le(room).select(anywhere.min(under.max(-room)), anywhere);
            at_centre = depth.simd_le(room).select(at_centre.min(depth.max(-room)), at_centre);
        }
        Self { anywhere, at_centre }
    }

    /// Each of a convex solid's sides that faces a piece's centre is a ceiling.
    #[inline(always)]
    fn in_convex(simd: S, pieces: &impl Sounded<S>, core: &Core) -> Self {
        let frame = Boxes::splat(simd, core);
        let (offset, [x, y, z]) = (pieces.ball().0 - frame.centre, frame.axes);
        match core.profile {
            Profile::Box(_) => {
                let sides = [facing(x, offset), facing(y, offset), facing(z, offset)];
                Self::under_sides(pieces, &frame, sides)
            }
            Profile::Frustum { radii: [low, high], half_height } => {
                let [low, high, half] = [low as f32, high as f32, half_height as f32];
                let radial = unit_or(offset.moved(z, -offset.dot(z)), x);
                let side = unit_or(radial * (2.0 * half) + z * (low - high), z);
                Self::under_sides(pieces, &Frustum { frame, low, high, half }, [side, z, z * -1.0])
            }
        }
    }

    #[inline(always)]
    fn under_sides(
        pieces: &impl Sounded<S>,
        solid: &impl Pieces<S>,
        [a, b, c]: [Points<S>; 3],
    ) -> Self {
        let centres = pieces.ball().0;
        let away = unit_or(centres - solid.nearest(centres), a);
        let depths = [
            solid.reach(centres, a),
            solid.reach(centres, b),
            solid.reach(centres, c),
            solid.reach(centres, away),
        ];
        let [a, b, c] =
            [pieces.under(a, depths[0]), pieces.under(b, depths[1]), pieces.under(c, depths[2])];
        Self {
            anywhere: pieces
                .under(away, depths[3])
                .highest()
                .min(a.highest_with(b))
                .min(b.highest_with(c))
                .min(c.highest_with(a)),
            at_centre: depths[0].min(depths[1]).min(depths[2].min(depths[3])),
        }
    }
}

#[cold]
fn depths_in<S: Simd>(solid: Form, points: Points<S>) -> [f32; LANES] {
    std::array::from_fn(|lane| -solid.foot(points.get(lane).cast()).distance as f32)
}

/// The axis or its opposite, whichever points the way of the offset.
#[inline(always)]
fn facing<S: Simd>(axis: Points<S>, offset: Points<S>) -> Points<S> {
    axis.scaled(f32x16::splat(axis.x.simd, 1.0).copysign(offset.dot(axis)))
}

#[inline(always)]
fn unit_or<S: Simd>(vectors: Points<S>, spare: Points<S>) -> Points<S> {
    let squared = vectors.norm_squared();
    let unit = vectors.scaled(f32x16::splat(squared.simd, 1.0) / squared.sqrt());
    let is_long = squared.simd_gt(1e-30);
    Points {
        x: is_long.select(unit.x, spare.x),
        y: is_long.select(unit.y, spare.y),
        z: is_long.select(unit.z, spare.z),
    }
}
