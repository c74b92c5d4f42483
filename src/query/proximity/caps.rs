//! Bounds on the distances between patches of two surfaces.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use crate::geometry::simd::{Affine, Points};
use crate::query::patch_tree::{PatchTree, Patches};

/// Sixteen patches, or the same one in every lane. The fields are those of [`Patches`].
pub struct Caps<S: Simd> {
    pub centre: Points<S>,
    normal: Points<S>,
    pub radius: f32x16<S>,
    middle: f32x16<S>,
    half_width: f32x16<S>,
    dome_offset: f32x16<S>,
    dome_radius: f32x16<S>,
}

impl<S: Simd> Caps<S> {
    #[inline(always)]
    pub fn of(simd: S, patches: &Patches) -> Self {
        Self {
            centre: patches.centres.load(simd),
            normal: patches.normals.load(simd),
            radius: patches.radii.load(simd),
            middle: patches.middles.load(simd),
            half_width: patches.half_widths.load(simd),
            dome_offset: patches.dome_offsets.load(simd),
            dome_radius: patches.dome_radii.load(simd),
        }
    }

    /// The patch over a node that is not the root, placed in the other side's coordinates.
    #[inline(always)]
    pub fn over(simd: S, tree: &PatchTree, node: usize, (scale, motion): &(f32, Affine)) -> Self {
        let (patches, lane) = tree.patch_over(node);
        let caps = Self {
            centre: Points::splat(simd, patches.centres.get(lane)),
            normal: Points::splat(simd, patches.normals.get(lane)),
            radius: f32x16::splat(simd, patches.radii.0[lane]),
            middle: f32x16::splat(simd, patches.middles.0[lane]),
            half_width: f32x16::splat(simd, patches.half_widths.0[lane]),
            dome_offset: f32x16::splat(simd, patches.dome_offsets.0[lane]),
            dome_radius: f32x16::splat(simd, patches.dome_radii.0[lane]),
        };
        caps.placed(*scale, motion)
    }

    /// The patches, scaled about the origin and then moved rigidly.
    #[inline(always)]
    pub fn placed(&self, scale: f32, motion: &Affine) -> Self {
        Self {
            centre: motion.apply(self.centre * scale),
            normal: motion.turn(self.normal),
            radius: self.radius * scale,
            middle: self.middle * scale,
            half_width: self.half_width * scale,
            dome_offset: self.dome_offset * scale,
            dome_radius: self.dome_radius * scale,
        }
    }

    /// How far each reaches from its centre in a unit direction.
    #[inline(always)]
    pub fn reach_along(&self, direction: Points<S>) -> f32x16<S> {
        self.reach(self.normal.dot(direction))
    }

    /// The distances between the centres, and lower bounds on those between the patches.
    #[inline(always)]
    pub fn gaps(&self, other: &Self) -> [f32x16<S>; 2] {
        let offset = other.centre - self.centre;
        let apart = offset.norm_squared().sqrt();
        let per_length = f32x16::splat(apart.simd, 1.0) / apart.max(1e-15);
        let along = apart
            - self.reach(self.normal.dot(offset) * per_length)
            - other.reach(-other.normal.dot(offset) * per_length);
        let domes = (self.dome_centre() - other.dome_centre()).norm_squared().sqrt();
        [apart, along.max(domes - self.dome_radius - other.dome_radius)]
    }

    /// How far each reaches from its centre, in a direction with this cosine to its normal.
    #[inline(always)]
    fn reach(&self, cosine: f32x16<S>) -> f32x16<S> {
        // The constant covers a rotation's round-off, which this difference magnifies.
        let sine = (-(cosine * cosine) + 1.0002).sqrt();
        let disc = cosine * self.middle + cosine.abs() * self.half_width + sine * self.radius;
        disc.min(cosine * self.dome_offset + self.dome_radius).min(self.radius)
    }

    #[inline(always)]
    fn dome_centre(&self) -> Points<S> {
        self.centre.moved(self.normal, self.dome_offset)
    }
}
