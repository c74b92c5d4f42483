//! The deepest point of one surface in one solid.

mod probes;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};

use super::Depth;
use super::agenda::{Agenda, Whole};
use super::ceilings::Ceilings;
use super::promises::Promises;
use super::sounded::{Sounded, Values};
use super::tiles::{Placing, Sheet, Tiles};
use crate::geometry::convex::{Core, Profile};
use crate::geometry::simd::{Points, StoredPoints, least, outlined, without};
use crate::geometry::{Similarity, Vec3f};
use crate::query::patch_tree::PatchTree;
use crate::query::proximity::Form;
use crate::query::proximity::bounds::Boxes;
use crate::query::proximity::caps::Caps;

/// Lengths are in the solid's local units, unless they go through a [`Depth`].
pub struct Sounding<'a> {
    /// Which of the couple the surface is.
    side: usize,
    surface: Form<'a>,
    solid: Form<'a>,
    map: &'a Similarity,
    placing: Placing,
    /// That of the samples, if they stand in for the triangles.
    spread: Option<f32>,
    unit: f64,
    agenda: Agenda,
    ceilings: Ceilings,
    /// The two ceilings that bounded the last tile best.
    recent: Option<[usize; 2]>,
    /// The last point that proved to be outside, and its depth. Triangles say nothing of such.
    outside: Option<(Vec3f, f32)>,
    /// The best point that was found here, and the block of the solid that is nearest to it.
    deepest: (Vec3f, Option<usize>),
}

impl<'a> Sounding<'a> {
    #[inline(always)]
    pub fn new<'b: 'a>(depth: &Depth<'b>, forms: [Form<'a>; 2], side: usize) -> Self {
        let (surface, solid, map) = (forms[side], forms[1 - side], &depth.couple.maps[side]);
        // Patches follow a surface better than boxes do, but its samples leave gaps.
        let (placing, spread) = match surface {
            Form::Encoded(index) if 2.0 * index.spread < depth.slack => {
                let rotation = map.rotation * index.frame.axes.transpose();
                let spread = (index.spread / solid.frame().scale) as f32;
                (Placing::new(&Similarity { rotation, ..*map }), Some(spread))
            }
            Form::Convex(core, _) => (Placing::of(core, map), None),
            _ => (Placing::new(map), None),
        };
        Self {
            side,
            surface,
            solid,
            map,
            placing,
            spread,
            unit: solid.frame().scale,
            agenda: Agenda::new(),
            ceilings: Ceilings::default(),
            recent: None,
            outside: None,
            deepest: (Vec3f::zeros(), None),
        }
    }

    /// Puts the whole surface on the agenda.
    #[inline(always)]
    pub fn start<S: Simd>(&mut self, simd: S, depth: &mut Depth) {
        if depth.is_hidden(self.solid) {
            return;
        }
        match self.surface {
            Form::Encoded(_) if self.spread.is_some() => self.open(simd, depth, &Whole::Patches(0)),
            Form::Encoded(_) => self.open(simd, depth, &Whole::Tree(0)),
            Form::Convex(core, growth) => match Sheet::of_core(core, growth) {
                Some(sheets) => sheets
                    .into_iter()
                    .for_each(|sheet| self.open(simd, depth, &Whole::Sheet(sheet))),
                None => self.open(simd, depth, &Whole::Box),
            },
            Form::Cells(_) => unreachable!("cells are sounded one at a time"),
        }
    }

    /// No point that is still on the agenda is deeper than this, in the source's units.
    #[inline(always)]
    pub fn promise<S: Simd>(&self, simd: S) -> f64 {
        f64::from(self.agenda.best(simd)) * self.unit
    }

    /// Looks into the part that makes that promise.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, depth: &mut Depth) {
        let (whole, lane) = self.agenda.take(simd, self.agenda.best(simd));
        self.visit(simd, depth, &whole, lane);
    }

    /// Only what may be deeper than this is worth a look.
    #[inline(always)]
    fn threshold(&self, depth: &Depth) -> f32 {
        (depth.upper() / self.unit) as f32
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, depth: &mut Depth, whole: &Whole, lane: usize) {
        let sheet = match (*whole, self.surface) {
            (Whole::Tree(node @ 0..), Form::Encoded(index)) => {
                let child = index.surface.nodes[node as usize].children[lane];
                return self.open(simd, depth, &Whole::Tree(child));
            }
            (Whole::Tree(block), Form::Encoded(index)) => {
                Sheet::flat(self.placing.triangle(&index.surface.blocks[!block as usize].get(lane)))
            }
            (Whole::Patches(branch), Form::Encoded(index)) => {
                let (tree, node) = (&index.patches, PatchTree::first_child(branch) + lane);
                let Some(leaf) = node.checked_sub(tree.branches.len()) else {
                    return self.open(simd, depth, &Whole::Patches(node));
                };
                for block in leaf * tree.blocks_per_leaf..(leaf + 1) * tree.blocks_per_leaf {
                    self.open(simd, depth, &Whole::Samples(block));
                }
                return;
            }
            (Whole::Samples(block), Form::Encoded(index)) => {
                return self.try_point(
                    simd,
                    depth,
                    self.placing.place(index.patches.samples[block].get(lane)),
                );
            }
            (Whole::Sheet(sheet), _) => sheet.tile(lane),
            _ => Sheet::flat(self.face(lane)),
        };
        if outlined!(simd, _ => self.stays_open(simd, depth, &sheet)) && sheet.splits() {
            self.open(simd, depth, &Whole::Sheet(sheet));
        }
    }

    #[inline(always)]
    fn face(&self, face: usize) -> [Vec3f; 4] {
        let Form::Convex(&Core { profile: Profile::Box(half), .. }, _) = self.surface else {
            unreachable!("only a box has faces")
        };
        self.placing.face(half, face)
    }

    /// Puts the parts of a whole on the agenda or, if that is full, sounds them now.
    fn open<S: Simd>(&mut self, simd: S, depth: &mut Depth, whole: &Whole) {
        outlined!(simd, _ => {
            let promises = self.promises_in(simd, depth, whole);
            let threshold = self.threshold(depth);
            if promises.simd_gt(threshold).all_false() || self.agenda.keep(whole, promises, threshold) {
                return;
            }
            let mut rest = -promises;
            while let (promise, lane) = least(rest) && -promise > self.threshold(depth) {
                rest = without(rest, lane);
                self.visit(simd, depth, whole, lane);
            }
        })
    }

    /// Upper bounds on the depth of each part of a whole.
    #[inline(always)]
    fn promises_in<S: Simd>(&mut self, simd: S, depth: &mut Depth, whole: &Whole) -> f32x16<S> {
        let (map, scale, spread) =
            (*self.placing.map(), self.map.scale as f32, self.spread.unwrap_or(0.0));
        let (motion, nothing) =
            (map.after_scaling(scale.recip()), f32x16::splat(simd, f32::NEG_INFINITY));
        let tiles = match (*whole, self.surface) {
            (Whole::Tree(node @ 0..), Form::Encoded(index)) => {
                let node = &index.surface.nodes[node as usize];
                let boxes = Boxes::of(simd, node);
                let promises = self.over(simd, depth, &boxes.placed(scale, &motion), 0.0);
                return node.used(simd).select(promises.anywhere, nothing);
            }
            (Whole::Patches(branch), Form::Encoded(index)) => {
                let caps = Caps::of(simd, &index.patches.branches[branch]).placed(scale, &motion);
                let promises = self.over(simd, depth, &caps, spread);
                self.try_best_centre(simd, depth, caps.centre, promises);
                return promises.anywhere;
            }
            (Whole::Samples(block), Form::Encoded(index)) => {
                let samples = map.apply(index.patches.samples[block].load(simd));
                return self.over(simd, depth, &samples, spread).anywhere;
            }
            (Whole::Tree(block), Form::Encoded(index)) => {
                let [a, b, c] = index.surface.blocks[!block as usize].load(simd).corners();
                let [a, b, c] = [map.apply(a), map.apply(b), map.apply(c)];
                Tiles { corners: [a, b, c, c], centres: (a + b + c) * (1.0 / 3.0), sag: 0.0 }
            }
            (Whole::Sheet(sheet), _) => sheet.split(simd, &self.placing),
            _ => {
                let mut stored = [StoredPoints::default(); 4];
                for face in 0..6 {
                    stored
                        .iter_mut()
                        .zip(self.face(face))
                        .for_each(|(all, own)| all.set(face, own));
                }
                let [a, b, c, d] = &stored;
                Tiles::flat([a.load(simd), b.load(simd), c.load(simd), d.load(simd)])
            }
        };
        let promises = self.over(simd, depth, &tiles, tiles.sag);
        if let Whole::Box = whole {
            let faces = mask32x16::from_bitmask(simd, 0b11_1111);
            return faces.select(promises.anywhere, nothing);
        }
        self.try_best_centre(simd, depth, tiles.centres, promises);
        promises.anywhere
    }

    /// The promises of any surface within `sag` of some pieces.
    #[inline(always)]
    fn over<S: Simd>(
        &self,
        simd: S,
        depth: &Depth,
        pieces: &impl Sounded<S>,
        sag: f32,
    ) -> Promises<S> {
        let Promises { mut anywhere, mut at_centre } =
            Promises::of(simd, pieces, self.solid, self.threshold(depth) - sag);
        if let Some([a, b]) = self.recent
            && anywhere.simd_gt(self.threshold(depth) - sag).any_true()
        {
            let (first, centre) = pieces.beneath(&self.ceilings.get(a));
            let (second, other) =
                if a == b { (first, centre) } else { pieces.beneath(&self.ceilings.get(b)) };
            anywhere = anywhere.min(first.highest_with(second));
            at_centre = at_centre.min(centre.min(other));
        }
        if let Some((point, depth)) = self.outside {
            let point = Points::splat(simd, point);
            anywhere = anywhere.min(pieces.from(point, depth).highest());
        }
        for contact in depth.avoided {
            let end = Points::splat(simd, self.on_surface(depth, contact).cast());
            let near = pieces.from(end, sag).highest().simd_le(self.avoided_reach(depth));
            anywhere = near.select(f32x16::splat(simd, f32::NEG_INFINITY), anywhere);
        }
        Promises { anywhere: anywhere + sag, at_centre }
    }
}
