//! Distances to sixteen triangles at once.
//!
//! Each triangle is held in its own orthonormal frame, so that slivers and degenerate triangles
//! lose no precision.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};

use super::Vec3f;
use super::simd::{Affine, LANES, Lanes, Points, StoredPoints};

/// Three corners.
pub type Triangle = [Vec3f; 3];

/// A triangle's area.
pub fn area([a, b, c]: &Triangle) -> f32 {
    (b - a).cross(&(c - a)).norm() / 2.0
}

/// The points within `radius` of `centre`.
pub struct Ball {
    pub centre: Vec3f,
    pub radius: f32,
}

/// Keeps a division by a squared length finite.
pub const TINY: f32 = 1e-30;

/// A triangle with its longest edge along the first axis and its third corner above that edge.
#[derive(Clone, Copy)]
pub struct Framed {
    pub origin: Vec3f,
    pub along: Vec3f,
    pub across: Vec3f,
    pub base: f32,
    pub apex: [f32; 2],
}

impl Framed {
    pub fn new(triangle: &Triangle) -> Self {
        let corner = |i: usize| triangle[i % 3].cast::<f64>();
        let lengths = [0, 1, 2].map(|i| (corner(i + 1) - corner(i)).norm_squared());
        let first = (0..3).fold(0, |best, i| if lengths[i] > lengths[best] { i } else { best });
        let (base, side) = (corner(first + 1) - corner(first), corner(first + 2) - corner(first));
        let along = base.try_normalize(0.0).unwrap_or(super::Vec3::x());
        let foot = side.dot(&along);
        let rise = side - along * foot;
        let across = rise.try_normalize(1e-10).unwrap_or_else(|| super::perpendicular(along));
        Self {
            origin: triangle[first],
            along: along.cast(),
            across: across.cast(),
            base: lengths[first].sqrt() as f32,
            apex: [foot as f32, rise.norm() as f32],
        }
    }

    #[inline]
    pub fn corners(&self) -> Triangle {
        let apex = self.along * self.apex[0] + self.across * self.apex[1];
        [self.origin, self.origin + self.along * self.base, self.origin + apex]
    }
}

/// Sixteen stored triangles.
#[derive(Clone, Default)]
#[repr(C)]
pub struct TriangleBlock {
    origin: StoredPoints,
    along: StoredPoints,
    across: StoredPoints,
    base: Lanes,
    apex: [Lanes; 2],
}

impl TriangleBlock {
    /// A block of one to sixteen triangles. Spare lanes repeat the last.
    pub fn new(triangles: impl Iterator<Item = Triangle>) -> Self {
        let mut block = Self::default();
        let mut framed = triangles.map(|triangle| Framed::new(&triangle));
        let mut triangle = framed.next().expect("a block holds a triangle");
        for lane in 0..LANES {
            block.set(lane, &triangle);
            triangle = framed.next().unwrap_or(triangle);
        }
        block
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, triangle: &Framed) {
        self.origin.set(lane, triangle.origin);
        self.along.set(lane, triangle.along);
        self.across.set(lane, triangle.across);
        self.base.0[lane] = triangle.base;
        [self.apex[0].0[lane], self.apex[1].0[lane]] = triangle.apex;
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Framed {
        Framed {
            origin: self.origin.get(lane),
            along: self.along.get(lane),
            across: self.across.get(lane),
            base: self.base.0[lane],
            apex: [self.apex[0].0[lane], self.apex[1].0[lane]],
        }
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Triangles<S> {
        let (along, across) = (self.along.load(simd), self.across.load(simd));
        Triangles {
            origin: self.origin.load(simd),
            along,
            across,
            normal: along.cross(across),
            base: self.base.load(simd),
            apex: [self.apex[0].load(simd), self.apex[1].load(simd)],
        }
    }
}

/// Sixteen triangles in registers; the fields are those of [`Framed`].
#[derive(Clone, Copy)]
pub struct Triangles<S: Simd> {
    origin: Points<S>,
    along: Points<S>,
    across: Points<S>,
    normal: Points<S>,
    base: f32x16<S>,
    apex: [f32x16<S>; 2],
}

impl<S: Simd> Triangles<S> {
    #[inline(always)]
    pub fn splat(simd: S, triangle: &Framed) -> Self {
        let along = Points::splat(simd, triangle.along);
        let across = Points::splat(simd, triangle.across);
        Self {
            origin: Points::splat(simd, triangle.origin),
            along,
            across,
            normal: along.cross(across),
            base: f32x16::splat(simd, triangle.base),
            apex: [f32x16::splat(simd, triangle.apex[0]), f32x16::splat(simd, triangle.apex[1])],
        }
    }

    /// The triangles, scaled about the origin and then moved rigidly.
    #[inline(always)]
    pub fn placed(&self, scale: f32, motion: &Affine) -> Self {
        let (along, across) = (motion.turn(self.along), motion.turn(self.across));
        Self {
            origin: motion.apply(self.origin * scale),
            along,
            across,
            normal: along.cross(across),
            base: self.base * scale,
            apex: [self.apex[0] * scale, self.apex[1] * scale],
        }
    }

    #[inline(always)]
    pub fn corners(&self) -> [Points<S>; 3] {
        let apex = self.origin.moved(self.along, self.apex[0]).moved(self.across, self.apex[1]);
        [self.origin, self.origin.moved(self.along, self.base), apex]
    }

    /// The squared distance from each point to its lane's triangle.
    #[inline(always)]
    pub fn distance_squared(&self, points: Points<S>) -> f32x16<S> {
        let local = self.local(points);
        let [x, y] = self.beyond_edge(local);
        x * x + y * y + local.z * local.z
    }

    /// The point of each lane's triangle that is nearest to its point.
    #[inline(always)]
    pub fn nearest(&self, points: Points<S>) -> Points<S> {
        let local = self.local(points);
        let [x, y] = self.beyond_edge(local);
        self.origin.moved(self.along, local.x - x).moved(self.across, local.y - y)
    }

    /// The unit vector to a point from one lane's triangle, or its normal if the point is on it.
    #[inline(always)]
    pub fn direction_to(&self, point: Vec3f, lane: usize) -> Vec3f {
        let local = self.local(Points::splat(self.base.simd, point));
        let [x, y] = self.beyond_edge(local);
        let offset = (self.normal * 0.0)
            .moved(self.along, x)
            .moved(self.across, y)
            .moved(self.normal, local.z);
        offset.get(lane).try_normalize(2e-6).unwrap_or(self.normal.get(lane))
    }

    /// Bounds on how far along `direction`, from its centre, each triangle's part in a ball lies.
    #[inline(always)]
    pub fn extent(&self, ball: &Ball, direction: Vec3f) -> [f32x16<S>; 2] {
        let simd = self.base.simd;
        let (centre, direction) =
            (Points::splat(simd, ball.centre), Points::splat(simd, direction));
        let (along, across) = (self.along.dot(direction), self.across.dot(direction));
        let a = (self.origin - centre).dot(direction);
        let (b, c) = (a + along * self.base, a + along * self.apex[0] + across * self.apex[1]);

        // A large triangle is bounded better by the disc that its plane cuts from the ball.
        let plane = (self.origin - centre).dot(self.normal);
        let disc_squared = (-(plane * plane) + ball.radius * ball.radius).max(0.0);
        let spread = (disc_squared * (along * along + across * across)).sqrt();
        let middle = plane * self.normal.dot(direction);
        [a.min(b).min(c).max(middle - spread), a.max(b).max(c).min(middle + spread)]
    }

    /// The lanes in which the two triangles cross, or come within `reach` of each other.
    #[inline(always)]
    pub fn meet(&self, other: &Self, reach: f32) -> mask32x16<S> {
        let (mine, theirs) = (self.corners(), other.corners());
        let crossing = self.pierced_by(&theirs) | other.pierced_by(&mine);
        if reach == 0.0 {
            return crossing;
        }
        let mut nearest = f32x16::splat(self.base.simd, f32::INFINITY);
        for i in 0..3 {
            nearest = nearest.min(self.distance_squared(theirs[i]));
            nearest = nearest.min(other.distance_squared(mine[i]));
            for j in 0..3 {
                let edges = ([mine[i], mine[(i + 1) % 3]], [theirs[j], theirs[(j + 1) % 3]]);
                nearest = nearest.min(segment_distance_squared(edges.0, edges.1));
            }
        }
        crossing | nearest.simd_le(reach * reach)
    }

    #[inline(always)]
    fn local(&self, points: Points<S>) -> Points<S> {
        let offset = points - self.origin;
        Points { x: offset.dot(self.along), y: offset.dot(self.across), z: offset.dot(self.normal) }
    }

    /// The in-plane vector to a local point from the nearest point of the triangle.
    #[inline(always)]
    fn beyond_edge(&self, local: Points<S>) -> [f32x16<S>; 2] {
        // The base is the longest edge, so above it the nearer side is the one under the point,
        // or else the apex that both share; the perpendicular at the apex tells which.
        let [apex_x, apex_y] = self.apex;
        let zero = f32x16::splat(apex_x.simd, 0.0);
        let along_left = local.x * apex_x + local.y * apex_y;
        let left = along_left.simd_lt(apex_x * apex_x + apex_y * apex_y) & local.x.simd_lt(apex_x);
        let below = local.y.simd_le(0.0);
        let from_origin = left | below;
        let x = from_origin.select(local.x, local.x - self.base);
        let edge_x = below.select(self.base, left.select(apex_x, apex_x - self.base));
        let edge_y = below.select(zero, apex_y);
        let length_squared = (edge_x * edge_x + edge_y * edge_y).max(TINY);
        let along = ((x * edge_x + local.y * edge_y) / length_squared).clamp(0.0, 1.0);
        let inside = self.covers(local.x, local.y);
        [inside.select(zero, x - along * edge_x), inside.select(zero, local.y - along * edge_y)]
    }

    #[inline(always)]
    fn covers(&self, x: f32x16<S>, y: f32x16<S>) -> mask32x16<S> {
        let [apex_x, apex_y] = self.apex;
        y.simd_gt(0.0)
            & (x * apex_y).simd_gt(y * apex_x)
            & ((self.base - x) * apex_y).simd_gt(y * (self.base - apex_x))
    }

    #[inline(always)]
    fn pierced_by(&self, corners: &[Points<S>; 3]) -> mask32x16<S> {
        let local = [self.local(corners[0]), self.local(corners[1]), self.local(corners[2])];
        let mut pierced = mask32x16::splat(self.base.simd, false);
        for i in 0..3 {
            let (from, to) = (local[i], local[(i + 1) % 3]);
            let at = from.moved(to - from, from.z / (from.z - to.z));
            pierced |= (from.z.simd_lt(0.0) ^ to.z.simd_lt(0.0)) & self.covers(at.x, at.y);
        }
        pierced
    }
}

/// Clamps the lines' nearest pair onto one segment, then projects back and forth.
#[inline(always)]
fn segment_distance_squared<S: Simd>(a: [Points<S>; 2], b: [Points<S>; 2]) -> f32x16<S> {
    let (u, v, between) = (a[1] - a[0], b[1] - b[0], b[0] - a[0]);
    let normal = u.cross(v);
    let on_a = (between.cross(v).dot(normal) / normal.norm_squared().max(TINY)).clamp(0.0, 1.0);
    let on_b = (between.moved(u, -on_a).dot(v) / -v.norm_squared().max(TINY)).clamp(0.0, 1.0);
    let to_b = between.moved(v, on_b);
    let on_a = (to_b.dot(u) / u.norm_squared().max(TINY)).clamp(0.0, 1.0);
    to_b.moved(u, -on_a).norm_squared()
}
