//! Lower bounds on the distances from sixteen convex pieces to one.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use crate::geometry::convex::Core;
use crate::geometry::simd::{Affine, Points};
use crate::geometry::triangle_tree::Node;
use crate::geometry::{Triangles, Vec3};
use crate::query::cells::Cells;

/// Misses wider than this, in local units, are all as unlikely to be overlaps.
const UNLIKELY: f32 = 64.0;

/// Sixteen convex pieces in registers.
pub trait Pieces<S: Simd> {
    /// Whether they are parts of a shape, and not just bounds on it.
    const ARE_SURFACE: bool = false;
    /// A point of each.
    fn middle(&self) -> Points<S>;
    /// The point of each that is nearest to its lane's point, or close to that.
    fn nearest(&self, points: Points<S>) -> Points<S>;
    /// How far each reaches along a direction, from an origin.
    fn reach(&self, origin: Points<S>, direction: Points<S>) -> f32x16<S>;
}

/// The bounds. Where there is none, a negative number that is least for the likeliest overlap.
///
/// Projecting to and fro finds a good direction, and the gap along any direction is a bound.
#[inline(always)]
pub fn gaps<S: Simd, P: Pieces<S>>(pieces: &P, probe: &impl Pieces<S>) -> f32x16<S> {
    let first = probe.nearest(pieces.middle());
    let on_piece = pieces.nearest(first);
    let on_probe = probe.nearest(on_piece);
    let direction = on_probe - on_piece;
    let length = direction.norm_squared().sqrt();
    let gap = gaps_along(pieces, probe, on_probe, direction) / length.max(1e-15);
    let miss =
        if P::ARE_SURFACE { length } else { (first - pieces.middle()).norm_squared().sqrt() };
    gap.simd_gt(0.0).select(gap, miss.min(UNLIKELY) - UNLIKELY)
}

/// How far the probe lies beyond each piece, along a direction and in multiples of its length.
#[inline(always)]
pub fn gaps_along<S: Simd>(
    pieces: &impl Pieces<S>,
    probe: &impl Pieces<S>,
    origin: Points<S>,
    direction: Points<S>,
) -> f32x16<S> {
    -(pieces.reach(origin, direction) + probe.reach(origin, direction * -1.0))
}

/// Sixteen oriented boxes.
pub struct Boxes<S: Simd> {
    pub centre: Points<S>,
    pub axes: [Points<S>; 3],
    pub half: [f32x16<S>; 3],
}

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    pub fn of(simd: S, node: &Node) -> Self {
        let ([x, y, z], half) = (&node.axes, node.half_size.load(simd));
        let axes = [x.load(simd), y.load(simd), z.load(simd)];
        Self { centre: node.centre.load(simd), axes, half: [half.x, half.y, half.z] }
    }

    /// The cubes in a block of cells.
    #[inline(always)]
    pub fn of_cells(simd: S, cells: &Cells, block: usize) -> Self {
        Self { centre: cells.blocks[block].load(simd), ..Self::splat(simd, &cells.cube(0, 0)) }
    }

    /// One of a node's boxes, in every lane.
    #[inline(always)]
    pub fn one_of(simd: S, node: &Node, lane: usize) -> Self {
        let ([x, y, z], half) = (&node.axes, Points::splat(simd, node.half_size.get(lane)));
        let axes = [
            Points::splat(simd, x.get(lane)),
            Points::splat(simd, y.get(lane)),
            Points::splat(simd, z.get(lane)),
        ];
        Self {
            centre: Points::splat(simd, node.centre.get(lane)),
            axes,
            half: [half.x, half.y, half.z],
        }
    }

    /// The boxes, scaled about the origin and then moved rigidly.
    #[inline(always)]
    pub fn placed(&self, scale: f32, motion: &Affine) -> Self {
        let ([x, y, z], [a, b, c]) = (self.axes, self.half);
        Self {
            centre: motion.apply(self.centre * scale),
            axes: [motion.turn(x), motion.turn(y), motion.turn(z)],
            half: [a * scale, b * scale, c * scale],
        }
    }

    /// The box around a core, in every lane.
    #[inline(always)]
    pub fn splat(simd: S, core: &Core) -> Self {
        let [x, y, z] = core.axes.data.0;
        let half = splat(simd, core.half_size());
        let axes = [splat(simd, x.into()), splat(simd, y.into()), splat(simd, z.into())];
        Self { centre: splat(simd, core.centre), axes, half: [half.x, half.y, half.z] }
    }
}

#[inline(always)]
fn splat<S: Simd>(simd: S, vector: Vec3) -> Points<S> {
    Points::splat(simd, [vector.x as f32, vector.y as f32, vector.z as f32].into())
}

impl<S: Simd> Pieces<S> for Boxes<S> {
    #[inline(always)]
    fn middle(&self) -> Points<S> {
        self.centre
    }

    #[inline(always)]
    fn nearest(&self, points: Points<S>) -> Points<S> {
        let (offset, mut nearest) = (points - self.centre, self.centre);
        for (&axis, &half) in self.axes.iter().zip(&self.half) {
            nearest = nearest.moved(axis, offset.dot(axis).max(-half).min(half));
        }
        nearest
    }

    #[inline(always)]
    fn reach(&self, origin: Points<S>, direction: Points<S>) -> f32x16<S> {
        let mut reach = (self.centre - origin).dot(direction);
        for (&axis, &half) in self.axes.iter().zip(&self.half) {
            reach += axis.dot(direction).abs() * half;
        }
        reach
    }
}

impl<S: Simd> Pieces<S> for Triangles<S> {
    const ARE_SURFACE: bool = true;

    #[inline(always)]
    fn middle(&self) -> Points<S> {
        let [a, b, c] = self.corners();
        (a + b + c) * (1.0 / 3.0)
    }

    #[inline(always)]
    fn nearest(&self, points: Points<S>) -> Points<S> {
        Triangles::nearest(self, points)
    }

    #[inline(always)]
    fn reach(&self, origin: Points<S>, direction: Points<S>) -> f32x16<S> {
        let [a, b, c] = self.corners();
        (a - origin)
            .dot(direction)
            .max((b - origin).dot(direction))
            .max((c - origin).dot(direction))
    }
}

/// The same frustum in every lane, with the radii of its two ends and half its height.
pub struct Frustum<S: Simd> {
    pub frame: Boxes<S>,
    pub low: f32,
    pub high: f32,
    pub half: f32,
}

impl<S: Simd> Pieces<S> for Frustum<S> {
    #[inline(always)]
    fn middle(&self) -> Points<S> {
        self.frame.centre
    }

    #[inline(always)]
    fn nearest(&self, points: Points<S>) -> Points<S> {
        let (&Self { low, high, half, .. }, axis) = (self, self.frame.axes[2]);
        let offset = points - self.frame.centre;
        let z = offset.dot(axis);
        let radial = offset.moved(axis, -z);
        let radius = radial.norm_squared().sqrt();
        // Nearest is the point itself or one on an end, unless it lies wider than the side.
        let (flare, level) = ((high - low) / (2.0 * half), z.clamp(-half, half));
        let beside = radius.simd_gt(level * flare + low.midpoint(high));
        let on_side = ((radius - low.midpoint(high)) * flare + z) * (1.0 + flare * flare).recip();
        let z = beside.select(on_side.clamp(-half, half), level);
        let share =
            beside.select((z * flare + low.midpoint(high)) / radius.max(1e-15), z * 0.0 + 1.0);
        self.frame.centre.moved(axis, z).moved(radial, share)
    }

    #[inline(always)]
    fn reach(&self, origin: Points<S>, direction: Points<S>) -> f32x16<S> {
        let [x, y, z] = self.frame.axes;
        let (x, y, rise) = (x.dot(direction), y.dot(direction), z.dot(direction) * self.half);
        let sideways = (x * x + y * y).sqrt();
        (self.frame.centre - origin).dot(direction)
            + (sideways * self.high + rise).max(sideways * self.low - rise)
    }
}
