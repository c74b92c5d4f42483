//! Grids of supporting planes, from fine to coarse, that clear whole patches of another surface.
//!
//! A cell's *horizon* is a plane such that all the solid within the grid's *room* of the cell lies
//! beneath it. A flat patch above a horizon is clear even when it is far wider than the gap, which
//! no sphere could show. Lengths are in the field's cells.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16, i32x16};

use super::field::Field;
use crate::geometry::simd::{Points, dispatch, gather, signed_bits};
use crate::geometry::{Ball, Vec3f};
use crate::query::interior::Solid;

/// The finest grid's room and the side of its cells. Each further grid doubles the room.
pub const FINEST_ROOM: f32 = 4.0;
const FINEST_PITCH: f32 = 3.0;
/// Cells grow more slowly than that: coarse grids are small, and can afford better directions.
const PITCH_GROWTH: f32 = 1.74;
/// How far a cell's corners are from its centre, in pitches.
const CELL_RADIUS: f32 = 0.87;
/// A stored normal is three 7-bit integers, at most this long. Heights are multiplied by it.
pub const NORMAL_LENGTH: f32 = 64.0;
/// The other 11 bits are the plane's offset from the cell's least corner, in these steps.
pub const OFFSET_STEP: f32 = 0.25;
/// With no normal, these put every point of the cell above the horizon, or below it.
const EMPTY: i32 = -1024 << 21;
const BLOCKED: i32 = 1023 << 21;

pub struct Horizons {
    /// Finest first.
    pub grids: Vec<Grid>,
}

pub struct Grid {
    pub room: f32,
    pub pitch: f32,
    pub inverse_pitch: f32,
    /// A point's coordinates in this grid are `point × inverse_pitch + shift`.
    pub shift: f32,
    pub last: Vec3f,
    pub strides: [i32; 2],
    pub planes: Vec<i32>,
}

/// The horizons of sixteen points.
pub struct Horizon<S: Simd> {
    pub normal: Points<S>,
    /// How far above it the point is, along the normal as stored.
    pub height: f32x16<S>,
}

impl Horizons {
    pub fn new(level: Level, field: &Field, solid: Solid) -> Self {
        let next = |&(room, pitch): &(f32, f32)| {
            (room < field.last.norm() / 2.0).then_some((2.0 * room, PITCH_GROWTH * pitch))
        };
        let sizes = std::iter::successors(Some((FINEST_ROOM, FINEST_PITCH)), next);
        let grid =
            |(room, pitch)| dispatch!(level, simd => Grid::new(simd, room, pitch, field, solid));
        Self { grids: sizes.map(grid).collect() }
    }

    pub fn memory_bytes(&self) -> usize {
        self.grids.iter().map(|grid| size_of::<Grid>() + size_of_val(&grid.planes[..])).sum()
    }

    /// The finest grid with at least this much room, if there is one.
    #[inline(always)]
    pub fn with_room(&self, room: f32) -> Option<&Grid> {
        // The exponent counts the doublings.
        let exponent = (room / FINEST_ROOM).to_bits() >> 23;
        self.grids.get(exponent.saturating_sub(126) as usize)
    }
}

impl Grid {
    #[inline(always)]
    fn new<S: Simd>(simd: S, room: f32, pitch: f32, field: &Field, solid: Solid) -> Self {
        // The outermost cells are beyond the room of the solid, and stand for all that is farther.
        let [low, high] = field.solid_box();
        let shift = 1.01 + (room - low.x) / pitch;
        let counts = high.map(|side| ((side + room) / pitch + shift + 0.01) as usize + 2);
        let mut planes = vec![EMPTY; counts.product()];
        for z in 1..counts.z - 1 {
            for y in 1..counts.y - 1 {
                for x in 1..counts.x - 1 {
                    let centre =
                        Vec3f::new(x as f32, y as f32, z as f32).add_scalar(0.5 - shift) * pitch;
                    let (centre, side) = (field.to_local(centre), pitch * field.cell);
                    planes[x + counts.x * (y + counts.y * z)] =
                        horizon(simd, centre, side, room * field.cell, solid);
                }
            }
        }
        Self {
            room,
            pitch,
            inverse_pitch: 1.0 / pitch,
            shift,
            last: counts.map(|count| count as f32 - 0.5),
            strides: [counts.x as i32, (counts.x * counts.y) as i32],
            planes,
        }
    }

    #[inline(always)]
    pub fn horizons<S: Simd>(&self, simd: S, points: Points<S>) -> Horizon<S> {
        let points = (points * self.inverse_pitch + Points::splat(simd, Vec3f::repeat(self.shift)))
            .clamped(self.last);
        let [x, y, z] = points.whole();
        let planes = i32x16::load_array(
            simd,
            gather(&self.planes, x + y * self.strides[0] + z * self.strides[1]),
        );
        let normal = Points {
            x: signed_bits(planes, 0, 7),
            y: signed_bits(planes, 7, 7),
            z: signed_bits(planes, 14, 7),
        };
        let within = points - Points { x: x.to_float(), y: y.to_float(), z: z.to_float() };
        let height = (within.dot(normal) - signed_bits(planes, 21, 11) * OFFSET_STEP) * self.pitch;
        Horizon { normal, height }
    }
}

/// The packed horizon of the cell with this centre and side, in local coordinates.
#[inline(always)]
fn horizon<S: Simd>(simd: S, centre: Vec3f, side: f32, room: f32, solid: Solid) -> i32 {
    let (ball, inside) =
        (Ball { centre, radius: room + CELL_RADIUS * side }, solid.contains(centre));
    // Any direction gives a true horizon; that from the nearest point gives a close one.
    let reach = if inside { side / 2.0 } else { ball.radius };
    let Some(nearest) = solid.surface.nearest(simd, centre, reach, side / 64.0) else {
        return if inside { BLOCKED } else { EMPTY };
    };
    let away = solid.surface.blocks[nearest.block].load(simd).direction_to(centre, nearest.lane);
    let normal =
        (away * if inside { -63.0 } else { 63.0 }).map(|x| (x + 0.5_f32.copysign(x)) as i32);
    let (direction, length) = (normal.cast::<f32>().normalize(), normal.cast::<f32>().norm());
    let top = solid.surface.support(simd, &ball, direction, side / 128.0);
    if top > side || solid.contains(centre + direction * top.midpoint(ball.radius)) {
        return BLOCKED;
    }
    let offset = (top / side + 1e-3) * length + normal.sum() as f32 / 2.0;
    let steps = (offset / OFFSET_STEP).ceil().max(-1024.0) as i32;
    normal.x & 127 | (normal.y & 127) << 7 | (normal.z & 127) << 14 | steps << 21
}
