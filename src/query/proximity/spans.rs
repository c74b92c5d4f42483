//! How far the patches of a tree's top two levels reach in any direction.
//!
//! That is convex in the direction, so a blend of its values at a cell's corners is a bound.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use crate::geometry::simd::{LANES, Lanes, Points, StoredPoints, dispatch};
use crate::query::cube_map::{Place, corner};
use crate::query::index::Index;

/// How many cells and corners lie along a face's side.
pub const ACROSS: usize = 6;
const SIDE: usize = ACROSS + 1;
const CORNERS: usize = 6 * SIDE * SIDE;

/// For each corner, and then for each branch in those levels. It is empty for a tree of one level.
pub struct Spans(Vec<[Lanes; 1 + LANES]>);

impl Spans {
    pub fn new(Index { patches, level, .. }: &Index) -> Self {
        if patches.branches.len() == 1 {
            return Self(Vec::new());
        }
        let mut table = vec![[Lanes([f32::MIN; LANES]); 1 + LANES]; CORNERS];
        let directions: Vec<_> = (0..CORNERS)
            .map(|at| corner(at / SIDE / SIDE, at % SIDE, at / SIDE % SIDE, ACROSS))
            .collect();
        for (patch, samples) in
            patches.samples.chunks(patches.samples.len() / LANES / LANES).enumerate()
        {
            dispatch!(*level, simd => for (spans, &direction) in table.iter_mut().zip(&directions) {
                let span = support(simd, samples, Points::splat(simd, direction));
                spans[1 + patch / LANES].0[patch % LANES] = span;
                spans[0].0[patch / LANES] = span.max(spans[0].0[patch / LANES]);
            });
        }
        Self(table)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    /// Upper bounds for the patches in one of those branches.
    #[inline(always)]
    pub fn under<S: Simd>(&self, simd: S, branch: usize, way: &Place) -> f32x16<S> {
        let corners = &self.0[(way.face * SIDE + way.row) * SIDE + way.column..][..SIDE + 2];
        let (a, b) = (corners[0][branch].load(simd), corners[1][branch].load(simd));
        let (c, d) = (corners[SIDE][branch].load(simd), corners[SIDE + 1][branch].load(simd));
        let (near, far) = ((b - a) * way.shares[0] + a, (d - c) * way.shares[0] + c);
        ((far - near) * way.shares[1] + near) * way.length
    }
}

/// How far the samples reach in a direction.
#[inline(always)]
pub fn support<S: Simd>(simd: S, samples: &[StoredPoints], direction: Points<S>) -> f32 {
    let mut top = f32x16::splat(simd, f32::NEG_INFINITY);
    for block in samples {
        top = top.max(block.load(simd).dot(direction));
    }
    top.reduce_max()
}
