//! The parts of a surface that are still to be sounded, the most promising first.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use smallvec::SmallVec;

use super::tiles::Sheet;
use crate::geometry::simd::{LANES, Lanes, least, without};

const ROWS: usize = 4;

/// What sixteen parts are parts of.
#[derive(Clone, Copy)]
pub enum Whole {
    /// A node or a block of the surface's tree.
    Tree(i32),
    /// A branch of the tree of patches, or a block of its samples.
    Patches(usize),
    Samples(usize),
    /// The faces of a box.
    Box,
    Sheet(Sheet),
}

/// Families of sixteen parts. All their promises are stored negated, so that the best is the least.
pub struct Agenda {
    families: SmallVec<[(Lanes, Whole); ROWS * LANES]>,
    /// The best of each family.
    bests: [Lanes; ROWS],
}

impl Agenda {
    #[inline(always)]
    pub fn new() -> Self {
        Self { families: SmallVec::new(), bests: [Lanes([f32::INFINITY; LANES]); ROWS] }
    }

    /// Keeps a family, and tells whether there was room. Promises up to `threshold` are spent.
    #[inline(always)]
    pub fn keep<S: Simd>(&mut self, whole: &Whole, promises: f32x16<S>, threshold: f32) -> bool {
        let mut spent = 0;
        for (row, bests) in self.bests.iter().enumerate() {
            spent |= bests.load(promises.simd).simd_ge(-threshold).to_bitmask() << (row * LANES);
        }
        let place = spent.trailing_zeros() as usize;
        if place >= ROWS * LANES {
            return false;
        }
        let family = (Lanes((-promises).to_array()), *whole);
        match self.families.get_mut(place) {
            Some(old) => *old = family,
            None => self.families.push(family),
        }
        self.bests[place / LANES].0[place % LANES] = -promises.reduce_max();
        true
    }

    /// The highest promise.
    #[inline(always)]
    pub fn best<S: Simd>(&self, simd: S) -> f32 {
        let mut best = self.bests[0].load(simd);
        for bests in &self.bests[1..] {
            best = best.min(bests.load(simd));
        }
        -best.reduce_min()
    }

    /// Takes out the part that makes the [`Self::best`] promise.
    #[inline(always)]
    pub fn take<S: Simd>(&mut self, simd: S, best: f32) -> (Whole, usize) {
        let mut holders = 0;
        for (row, bests) in self.bests.iter().enumerate() {
            holders |= bests.load(simd).simd_eq(-best).to_bitmask() << (row * LANES);
        }
        let place = holders.trailing_zeros() as usize;
        let (promises, whole) = &mut self.families[place];
        let lane = least(promises.load(simd)).1;
        let rest = without(promises.load(simd), lane);
        promises.0 = rest.to_array();
        self.bests[place / LANES].0[place % LANES] = rest.reduce_min();
        (*whole, lane)
    }
}
