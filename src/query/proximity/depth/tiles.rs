//! Pieces of surface, flat or turned about an axis, that split into sixteen tiles.

use std::f32::consts::{FRAC_PI_2, TAU};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use crate::geometry::convex::{Core, Profile};
use crate::geometry::simd::{Affine, LANES, Points, StoredPoints};
use crate::geometry::{Framed, Similarity, Vec2f, Vec3, Vec3f};

/// Single precision cannot split a sheet more often than this.
const MOST_SPLITS: u8 = 12;
/// Where those of a tile lie, in half steps along a row and a column.
const CORNERS_AND_CENTRE: [(usize, usize); 5] = [(0, 0), (2, 0), (2, 2), (0, 2), (1, 1)];

/// A piece of surface, and how many splits made it.
#[derive(Clone, Copy)]
pub struct Sheet(Kind, u8);

#[derive(Clone, Copy)]
enum Kind {
    /// Four coplanar corners in order.
    Flat([Vec3f; 4]),
    /// Some parameters of an outline that is turned about z: where they start, and their ranges.
    Turned(Outline, Vec2f, Vec2f),
}

/// A curve in radius and height.
#[derive(Clone, Copy)]
enum Outline {
    Line([Vec2f; 2]),
    /// From a pole down to the equator, with a radius that is negative for the lower half.
    Arc {
        height: f32,
        radius: f32,
    },
}

/// The map from a surface into a solid, and its factor on lengths.
pub struct Placing(Affine, f32);

/// Sixteen tiles. Each lies within `sag` of the hull of its corners.
pub struct Tiles<S: Simd> {
    pub corners: [Points<S>; 4],
    pub centres: Points<S>,
    pub sag: f32,
}

impl<S: Simd> Tiles<S> {
    #[inline(always)]
    pub fn flat(corners @ [a, b, c, d]: [Points<S>; 4]) -> Self {
        Self { corners, centres: (a + b + c + d) * 0.25, sag: 0.0 }
    }
}

impl Placing {
    #[inline(always)]
    pub fn new(map: &Similarity) -> Self {
        Self(map.rounded(), map.scale as f32)
    }

    /// The same for a core that `map` places.
    pub fn of(core: &Core, map: &Similarity) -> Self {
        let (rotation, shift) = (map.rotation * core.axes, map.apply(core.centre));
        Self::new(&Similarity { rotation, shift, ..*map })
    }

    #[inline(always)]
    pub fn map(&self) -> &Affine {
        &self.0
    }

    #[inline(always)]
    pub fn place(&self, point: Vec3f) -> Vec3f {
        self.0.direction(point) + self.0.shift()
    }

    /// The corners of one of a box's six faces.
    #[inline(always)]
    pub fn face(&self, half: Vec3, face: usize) -> [Vec3f; 4] {
        let (axis, side) = (face / 2, [-1.0, 1.0][face % 2]);
        let mut corners = [Vec3f::zeros(); 4];
        for (corner, (u, v)) in
            corners.iter_mut().zip([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])
        {
            (corner[axis], corner[(axis + 1) % 3], corner[(axis + 2) % 3]) = (side, u, v);
            *corner = self.place(corner.component_mul(&half.cast()));
        }
        corners
    }

    /// A triangle, swept from its shortest edge, so that its tiles are no thinner than it is.
    #[inline(always)]
    pub fn triangle(&self, framed: &Framed) -> [Vec3f; 4] {
        let [start, end, apex] = framed.corners();
        let (tip, foot) =
            if framed.apex[0] < framed.base / 2.0 { (end, start) } else { (start, end) };
        let tip = self.place(tip);
        [self.place(foot), self.place(apex), tip, tip]
    }
}

impl Sheet {
    #[inline(always)]
    pub fn flat(corners: [Vec3f; 4]) -> Self {
        Self(Kind::Flat(corners), 0)
    }

    /// The sheets that make up a grown core, unless it is a plain box.
    ///
    /// Only a point or a segment along z may be grown.
    pub fn of_core(core: &Core, growth: f64) -> Option<[Self; 3]> {
        let line = |from: [f64; 2], to: [f64; 2]| {
            Outline::Line([from, to].map(|[r, z]| Vec2f::new(r as f32, z as f32)))
        };
        let outlines = match core.profile {
            Profile::Frustum { radii: [low, high], half_height: half } => {
                let outline = [[0.0, -half], [low, -half], [high, half], [0.0, half]];
                [0, 1, 2].map(|side| line(outline[side], outline[side + 1]))
            }
            Profile::Box(half) if growth > 0.0 => {
                let [bottom, top] = [-1.0, 1.0].map(|side| Outline::Arc {
                    height: (side * half.z) as f32,
                    radius: (side * growth) as f32,
                });
                [bottom, line([growth, -half.z], [growth, half.z]), top]
            }
            Profile::Box(_) => return None,
        };
        Some(
            outlines
                .map(|outline| Self(Kind::Turned(outline, Vec2f::zeros(), Vec2f::repeat(1.0)), 0)),
        )
    }

    pub fn splits(&self) -> bool {
        self.1 < MOST_SPLITS
    }

    /// Its four corners and its centre, and how far it strays from the hull of the corners.
    #[inline(always)]
    pub fn points(&self, placing: &Placing) -> ([Vec3f; 5], f32) {
        match self.0 {
            Kind::Flat([a, b, c, d]) => ([a, b, c, d, (a + b + c + d) * 0.25], 0.0),
            Kind::Turned(outline, start, side) => {
                let grid = outline.grid::<3>(start, side / 2.0, [3, 3]);
                let points =
                    CORNERS_AND_CENTRE.map(|(column, row)| placing.place(grid(column, row)));
                (points, outline.sag(side, outline.extent(start.y, side.y).0) * placing.1)
            }
        }
    }

    #[inline(always)]
    pub fn split<S: Simd>(&self, simd: S, placing: &Placing) -> Tiles<S> {
        let (bits, [width, height]) = self.layout();
        match self.0 {
            Kind::Flat([a, b, c, d]) => {
                let lanes = i32x16::from_fn(simd, |lane| lane as i32);
                let u = (lanes & ((1 << bits) - 1)).to_float::<f32x16<S>>() * width;
                let v = (lanes >> bits).to_float::<f32x16<S>>() * height;
                let [a, along, up, twist] = [
                    Points::splat(simd, a),
                    Points::splat(simd, b - a),
                    Points::splat(simd, d - a),
                    Points::splat(simd, a - b + c - d),
                ];
                let (left, right) = (a.moved(along, u), a.moved(along, u + width));
                let (left_up, right_up) = (up.moved(twist, u), up.moved(twist, u + width));
                Tiles::flat([
                    left.moved(left_up, v),
                    right.moved(right_up, v),
                    right.moved(right_up, v + height),
                    left.moved(left_up, v + height),
                ])
            }
            Kind::Turned(outline, start, side) => {
                let radius = outline.extent(start.y, side.y).0;
                let side = Vec2f::new(side.x * width, side.y * height);
                let [a, b, c, d, centres] = &outline.tiles(start, side, bits);
                let corners = [
                    placing.0.apply(a.load(simd)),
                    placing.0.apply(b.load(simd)),
                    placing.0.apply(c.load(simd)),
                    placing.0.apply(d.load(simd)),
                ];
                let (centres, sag) =
                    (placing.0.apply(centres.load(simd)), outline.sag(side, radius));
                Tiles { corners, centres, sag: sag * placing.1 }
            }
        }
    }

    /// One of the tiles that it splits into.
    #[inline(always)]
    pub fn tile(&self, lane: usize) -> Self {
        let (bits, [width, height]) = self.layout();
        let (u, v) = ((lane % (1 << bits)) as f32 * width, (lane >> bits) as f32 * height);
        let kind = match self.0 {
            Kind::Flat([a, b, c, d]) => {
                let at = |u: f32, v: f32| (b - a) * u + a + ((a - b + c - d) * u + (d - a)) * v;
                Kind::Flat([
                    at(u, v),
                    at(u + width, v),
                    at(u + width, v + height),
                    at(u, v + height),
                ])
            }
            Kind::Turned(outline, start, side) => {
                let start = start + Vec2f::new(side.x * u, side.y * v);
                Kind::Turned(outline, start, Vec2f::new(side.x * width, side.y * height))
            }
        };
        Self(kind, self.1 + 1)
    }

    /// It splits into two to this power of columns, which leaves its tiles nearly square. With
    /// that come the shares of its width and its height that each takes.
    #[inline(always)]
    fn layout(&self) -> (u32, [f32; 2]) {
        let (wide, tall) = match self.0 {
            Kind::Flat([a, b, c, d]) => (
                (b - a).norm_squared().max((c - d).norm_squared()),
                (d - a).norm_squared().max((c - b).norm_squared()),
            ),
            Kind::Turned(outline, start, side) => {
                let (radius, length) = outline.extent(start.y, side.y);
                ((radius * TAU * side.x).powi(2), length.powi(2))
            }
        };
        let ratios = [1.0 / 64.0, 0.25, 4.0, 64.0].into_iter();
        let bits = ratios.map(|ratio| u32::from(wide > ratio * tall)).sum();
        let columns = (1 << bits) as f32;
        (bits, [columns.recip(), columns / LANES as f32])
    }
}

impl Outline {
    /// Bounds on the radius and the length of a stretch of it.
    #[inline(always)]
    fn extent(self, start: f32, side: f32) -> (f32, f32) {
        match self {
            Self::Line([from, to]) => {
                let radius = |share: f32| from.lerp(&to, share).x;
                (radius(start).max(radius(start + side)), (to - from).norm() * side)
            }
            Self::Arc { radius, .. } => {
                let share = (FRAC_PI_2 * (start + side)).min(1.0);
                (radius.abs() * share, radius.abs() * FRAC_PI_2 * side)
            }
        }
    }

    /// The points of a grid of parameters, by column and row. It has at most `N` of each.
    fn grid<const N: usize>(
        self,
        start: Vec2f,
        step: Vec2f,
        [columns, rows]: [usize; 2],
    ) -> impl Fn(usize, usize) -> Vec3f {
        let (mut turns, mut places) = ([(0.0, 0.0); N], [Vec2f::zeros(); N]);
        for (column, turn) in turns[..columns].iter_mut().enumerate() {
            *turn = ((start.x + column as f32 * step.x) * TAU).sin_cos();
        }
        for (row, place) in places[..rows].iter_mut().enumerate() {
            let share = start.y + row as f32 * step.y;
            *place = match self {
                Self::Line([from, to]) => from.lerp(&to, share),
                Self::Arc { height, radius } => {
                    let (sin, cos) = (share * FRAC_PI_2).sin_cos();
                    Vec2f::new(sin * radius.abs(), height + cos * radius)
                }
            };
        }
        move |column, row| {
            let ((sin, cos), place) = (turns[column], places[row]);
            Vec3f::new(cos * place.x, sin * place.x, place.y)
        }
    }

    /// The four corners and the centres of sixteen tiles, in two to the power `bits` of columns.
    fn tiles(self, start: Vec2f, side: Vec2f, bits: u32) -> [StoredPoints; 5] {
        let counts = [(2 << bits) + 1, 2 * (LANES >> bits) + 1];
        let grid = self.grid::<{ 2 * LANES + 1 }>(start, side / 2.0, counts);
        CORNERS_AND_CENTRE.map(|(column, row)| {
            let mut points = StoredPoints::default();
            for lane in 0..LANES {
                points.set(lane, grid(lane % (1 << bits) * 2 + column, (lane >> bits) * 2 + row));
            }
            points
        })
    }

    /// How far some tiles stray from the hulls of their corners, within a stretch of this `radius`.
    fn sag(self, side: Vec2f, radius: f32) -> f32 {
        // An arc of angle a stays within r a² / 8 of its chord.
        let bend = |radius: f32, angle: f32| radius.abs() * angle.powi(2) / 8.0;
        match self {
            Self::Line(_) => bend(radius, TAU * side.x),
            Self::Arc { radius: own, .. } => {
                bend(radius, TAU * side.x) + bend(own, FRAC_PI_2 * side.y)
            }
        }
    }
}
