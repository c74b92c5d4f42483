//! Sixteen points at once.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};

use super::{LANES, Lanes};
use crate::geometry::Vec3f;

/// Sixteen stored points or directions.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct StoredPoints([Lanes; 3]);

impl StoredPoints {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Points<S> {
        Points { x: self.0[0].load(simd), y: self.0[1].load(simd), z: self.0[2].load(simd) }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3f {
        Vec3f::new(self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, point: Vec3f) {
        (0..3).for_each(|axis| self.0[axis].0[lane] = point[axis]);
    }
}

/// Sixteen points or directions in registers.
#[derive(Clone, Copy)]
pub struct Points<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
    pub z: f32x16<S>,
}

impl<S: Simd> Points<S> {
    #[inline(always)]
    pub fn splat(simd: S, point: Vec3f) -> Self {
        Self {
            x: f32x16::splat(simd, point.x),
            y: f32x16::splat(simd, point.y),
            z: f32x16::splat(simd, point.z),
        }
    }

    #[inline(always)]
    pub fn from_triples(simd: S, triples: &[[f32; 3]; LANES]) -> Self {
        let [a, b, c]: &[[f32; LANES]; 3] = bytemuck::cast_ref(triples);
        let [a, b, c] = [
            f32x16::load_array_ref(simd, a),
            f32x16::load_array_ref(simd, b),
            f32x16::load_array_ref(simd, c),
        ];
        Self {
            x: every_third::<S, 0>(a, b, c),
            y: every_third::<S, 1>(a, b, c),
            z: every_third::<S, 2>(a, b, c),
        }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3f {
        Vec3f::new(self.x[lane], self.y[lane], self.z[lane])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x16<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn norm_squared(self) -> f32x16<S> {
        self.dot(self)
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    /// The nearest points of the box from the origin to `last`.
    #[inline(always)]
    pub fn clamped(self, last: Vec3f) -> Self {
        Self {
            x: self.x.max(0.0).min(last.x),
            y: self.y.max(0.0).min(last.y),
            z: self.z.max(0.0).min(last.z),
        }
    }

    /// The coordinates, rounded towards zero.
    #[inline(always)]
    pub fn whole(self) -> [i32x16<S>; 3] {
        [self.x.to_int(), self.y.to_int(), self.z.to_int()]
    }

    /// Each vector times its lane's factor.
    #[inline(always)]
    pub fn scaled(self, factors: f32x16<S>) -> Self {
        Self { x: self.x * factors, y: self.y * factors, z: self.z * factors }
    }

    /// `self + direction * length`.
    #[inline(always)]
    pub fn moved(self, direction: Self, length: f32x16<S>) -> Self {
        Self {
            x: direction.x * length + self.x,
            y: direction.y * length + self.y,
            z: direction.z * length + self.z,
        }
    }
}

/// Every third number of the three vectors, from number `FIRST` on.
#[inline(always)]
fn every_third<S: Simd, const FIRST: usize>(a: f32x16<S>, b: f32x16<S>, c: f32x16<S>) -> f32x16<S> {
    // The numbers wanted sit in different lanes of the three, so two blends collect them.
    let from = |vector: usize| {
        mask32x16::from_bitmask(
            a.simd,
            (0x2492_4924_9249_u64 << FIRST) >> (LANES * vector) & 0xFFFF,
        )
    };
    let blended = from(0).select(a, from(1).select(b, c));
    f32x16::from_fn(a.simd, |lane| blended[(3 * lane + FIRST) % LANES])
}

impl<S: Simd> Add for Points<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Points<S> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Mul<f32> for Points<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}
