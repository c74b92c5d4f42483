//! The nearest pair of samples from two encoded shapes.
//!
//! Patches follow a surface more closely than boxes do, and each centre is a point of it. So this
//! search is far quicker than that among triangles, and leaves it little or nothing to do.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use super::caps::Caps;
use super::spans::{ACROSS, support};
use crate::geometry::simd::{Affine, LANES, Lanes, Points, lanes_of, least, outlined, without};
use crate::geometry::{Ball, Similarity, Vec3, Vec3f};
use crate::query::cube_map::Place;
use crate::query::index::Index;
use crate::query::patch_tree::{MAX_LEVELS, PatchTree};

/// Pairs are taken oldest first, so that the processor overlaps their tests, until this many have
/// queued. From then on they are taken newest first, which needs little more room.
const BREADTH: usize = 128;
const ROOM: usize = BREADTH + LANES * LANES + 2 * LANES * (MAX_LEVELS + 1);
/// The most pairs of leaves to remember.
const MOST_CLOSE: usize = 48;

/// A search. Points are in each side's centred coordinates, and lengths in the first side's.
pub struct Samples<'a> {
    shapes: [&'a Index; 2],
    /// From each side to the other: a scaling, and then a rigid motion.
    maps: [(f32, Affine); 2],
    /// The sum of the squared spreads. Surfaces' squared distance is at least their samples' less this.
    blur: f32,
    slack: f32,
    rounding: f32,
    /// Pairs farther apart than this are of no interest.
    reach: f32,
    least: f32,
    nearest: Option<[Vec3f; 2]>,
    /// The unit direction from each of those to the other.
    ways: [Vec3f; 2],
    /// The pairs of leaves that have been within reach, and their distances.
    close: [([usize; 2], f32); MOST_CLOSE],
    close_count: usize,
}

/// What the samples show, in the source's units and in each side's local coordinates.
pub struct Outcome {
    /// The distance between the nearest two, if they are within the limit, and where they are.
    pub nearest: Option<(f64, [Vec3; 2])>,
    /// Unless the surfaces are farther apart than was asked, their nearest triangles touch these.
    pub haunts: Haunts,
}

pub enum Haunts {
    Nowhere,
    Within([Ball; 2]),
    Anywhere,
}

/// Pairs of nodes, and lower bounds between the patches over them.
struct Queue {
    nodes: [[i32; ROOM]; 2],
    bounds: [f32; ROOM],
    length: usize,
}

impl Queue {
    /// Adds the children of one side's node whose bounds are within `reach`.
    #[inline(always)]
    fn push<S: Simd>(&mut self, side: usize, pair: [usize; 2], bounds: f32x16<S>, reach: f32) {
        let (open, room) = (bounds.simd_le(reach), self.length..self.length + LANES);
        let children = i32x16::from_fn(bounds.simd, |lane| lane as i32)
            + PatchTree::first_child(pair[side]) as i32;
        children.compress(open).store_slice(&mut self.nodes[side][room.clone()]);
        self.nodes[1 - side][room.clone()].fill(pair[1 - side] as i32);
        bounds.compress(open).store_slice(&mut self.bounds[room]);
        self.length += open.to_bitmask().count_ones() as usize;
    }
}

impl<'a> Samples<'a> {
    /// A search within `limit`, which also settles for a pair that is `slack` farther than the
    /// surfaces. `maps` lead from each side's local coordinates to the other's.
    #[inline(always)]
    pub fn new(
        shapes: [&'a Index; 2],
        maps: &[Similarity; 2],
        [limit, slack, rounding]: [f64; 3],
    ) -> Self {
        let centred = |side: usize| {
            let (map, from, to) =
                (&maps[side], &shapes[side].frame.axes, &shapes[1 - side].frame.axes);
            let motion =
                Affine::new((to * map.rotation * from.transpose()).cast(), (to * map.shift).cast());
            (map.scale as f32, motion)
        };
        let maps = [centred(0), centred(1)];
        let per_unit = shapes[0].frame.scale.recip();
        let blur =
            ((shapes[0].spread.powi(2) + shapes[1].spread.powi(2)) * per_unit.powi(2)) as f32;
        let (limit, slack, rounding) =
            ((limit * per_unit) as f32, (slack * per_unit) as f32, (rounding * per_unit) as f32);
        Self {
            shapes,
            maps,
            blur,
            slack,
            rounding,
            reach: (limit * limit + blur).sqrt() + rounding,
            least: f32::INFINITY,
            nearest: None,
            ways: [Vec3f::x(), -maps[0].1.direction(Vec3f::x())],
            close: [([0; 2], 0.0); MOST_CLOSE],
            close_count: 0,
        }
    }

    /// Both trees have at least two levels.
    #[inline(always)]
    pub fn run<S: Simd>(mut self, simd: S) -> Outcome {
        self.dive(simd);
        let ([a, b], (scale, motion)) = (self.shapes, self.maps[1]);
        let tops = a.spans().under(simd, 0, &Place::of(self.ways[0], ACROSS));
        let bottoms = b.spans().under(simd, 0, &Place::of(self.ways[1], ACROSS)) * -scale
            + self.ways[0].dot(&motion.shift());
        // The bounds between the roots' patches, and the least in each row.
        let (mut bounds, mut leasts) = ([Lanes::default(); LANES], Lanes([f32::INFINITY; LANES]));
        for patch in lanes_of(tops.simd_ge(bottoms.reduce_min() - self.reach).to_bitmask()) {
            let row = self.test(simd, 1, [1 + patch, 0]).max(bottoms - tops[patch]);
            (bounds[patch].0, leasts.0[patch]) = (row.to_array(), row.reduce_min());
        }
        let mut queue = Queue { nodes: [[0; ROOM]; 2], bounds: [0.0; ROOM], length: 0 };
        let mut leasts = leasts.load(simd);
        while let (bound, patch) = least(leasts)
            && bound <= self.reach.min(f32::MAX)
        {
            leasts = without(leasts, patch);
            for partner in lanes_of(bounds[patch].load(simd).simd_le(self.reach).to_bitmask()) {
                self.open_both(simd, [patch, partner], &mut queue);
                if queue.length >= BREADTH {
                    self.drain(simd, &mut queue);
                }
            }
        }
        self.drain(simd, &mut queue);
        self.outcome()
    }

    /// Queues the pairs under two of the roots' patches that may be within reach.
    #[inline(always)]
    fn open_both<S: Simd>(&mut self, simd: S, [patch, partner]: [usize; 2], queue: &mut Queue) {
        let ([a, b], (scale, motion)) = (self.shapes, self.maps[1]);
        let (mut tops, mut bottoms) =
            ([f32x16::splat(simd, 0.0); 2], [f32x16::splat(simd, 0.0); 2]);
        let mut open = u64::MAX;
        // The gap along any direction is a bound: first the best pair's, then that of near centres.
        for attempt in 0..2 {
            let way = if attempt == 0 {
                self.ways[0]
            } else {
                let own = a.patches.branches[1 + patch].centres.load(simd);
                let theirs =
                    motion.apply(b.patches.branches[1 + partner].centres.load(simd) * scale);
                let start = Points::splat(simd, centre_over(&a.patches, 1 + patch));
                let far = theirs.get(least((theirs - start).norm_squared()).1);
                let near = own.get(least((own - Points::splat(simd, far)).norm_squared()).1);
                let far = theirs.get(least((theirs - Points::splat(simd, near)).norm_squared()).1);
                (far - near).try_normalize(0.0).unwrap_or(self.ways[0])
            };
            let back = -self.maps[0].1.direction(way);
            tops[attempt] = a.spans().under(simd, 1 + patch, &Place::of(way, ACROSS));
            bottoms[attempt] = b.spans().under(simd, 1 + partner, &Place::of(back, ACROSS))
                * -scale
                + way.dot(&motion.shift());
            open &= tops[attempt].simd_ge(bottoms[attempt].reduce_min() - self.reach).to_bitmask();
            if open == 0 {
                return;
            }
        }
        for lane in lanes_of(open) {
            let lower = (bottoms[0] - tops[0][lane]).max(bottoms[1] - tops[1][lane]);
            if lower.simd_le(self.reach).any_true() {
                let pair = [PatchTree::first_child(1 + patch) + lane, 1 + partner];
                let lower = lower.max(self.test(simd, 1, pair));
                queue.push(1, pair, lower, self.reach);
            }
        }
    }

    #[inline(always)]
    fn drain<S: Simd>(&mut self, simd: S, queue: &mut Queue) {
        outlined!(simd, _ => {
            let mut head = 0;
            while head < queue.length && self.close_count <= MOST_CLOSE {
                let place = if queue.length < BREADTH { head } else { queue.length - 1 };
                if queue.length < BREADTH { head += 1 } else { queue.length -= 1 }
                let pair = [queue.nodes[0][place] as usize, queue.nodes[1][place] as usize];
                match self.side_to_open(pair) {
                    _ if queue.bounds[place] > self.reach => {}
                    Some(side) => queue.push(side, pair, self.test(simd, side, pair), self.reach),
                    None => self.compare_leaves(simd, pair),
                }
            }
            queue.length = 0;
        })
    }

    /// Lower bounds between the patches in one side's node and the patch over the other's.
    #[inline(always)]
    fn test<S: Simd>(&mut self, simd: S, side: usize, pair: [usize; 2]) -> f32x16<S> {
        let (other, unit) = (&self.shapes[1 - side].patches, [1.0, self.maps[1].0][side]);
        let own = Caps::of(simd, &self.shapes[side].patches.branches[pair[side]]);
        let probe = Caps::over(simd, other, pair[1 - side], &self.maps[1 - side]);
        let [apart, lower] = own.gaps(&probe);
        if (apart * unit).simd_lt(self.least).any_true() {
            let (distance, lane) = least(apart);
            self.note(
                side,
                distance * unit,
                own.centre.get(lane),
                centre_over(other, pair[1 - side]),
            );
        }
        lower * unit
    }

    /// Finds a good pair to start from, by following the nearest centres down both trees.
    #[inline(always)]
    fn dive<S: Simd>(&mut self, simd: S) {
        let trees = [&self.shapes[0].patches, &self.shapes[1].patches];
        let centres = trees[1].branches[0].centres.load(simd);
        let centres = self.maps[1].1.apply(centres * self.maps[1].0);
        let (mut squared, mut owners) =
            (f32x16::splat(simd, f32::INFINITY), f32x16::splat(simd, 0.0));
        for lane in 0..LANES {
            let new = (centres - Points::splat(simd, trees[0].branches[0].centres.get(lane)))
                .norm_squared();
            (squared, owners) = (
                squared.min(new),
                new.simd_lt(squared).select(f32x16::splat(simd, lane as f32), owners),
            );
        }
        let lane = least(squared).1;
        let mut pair = [1 + owners[lane] as usize, 1 + lane];
        while let Some(side) = self.side_to_open(pair) {
            let other = centre_over(trees[1 - side], pair[1 - side]);
            pair[side] = self.child_nearest(simd, side, pair[side], other);
        }
        self.compare_leaves(simd, pair);
        // Each end in turn looks for a nearer leaf in the other's whole tree.
        for side in [0, 1, 0, 1] {
            let Some(ends) = self.nearest else { return };
            let mut node = 0;
            while node < trees[side].branches.len() {
                node = self.child_nearest(simd, side, node, ends[1 - side]);
            }
            if pair[side] != node {
                pair[side] = node;
                self.compare_leaves(simd, pair);
            }
        }
    }

    /// The child of one side's branch whose centre is nearest to a point of the other side.
    #[inline(always)]
    fn child_nearest<S: Simd>(&self, simd: S, side: usize, branch: usize, point: Vec3f) -> usize {
        let (scale, motion) = &self.maps[1 - side];
        let centres = self.shapes[side].patches.branches[branch].centres.load(simd);
        let offsets = centres - motion.apply(Points::splat(simd, point) * *scale);
        PatchTree::first_child(branch) + least(offsets.norm_squared()).1
    }

    /// The side whose patch is the larger branch, unless both are leaves.
    #[inline(always)]
    fn side_to_open(&self, pair: [usize; 2]) -> Option<usize> {
        let size =
            |side: usize| self.shapes[side].patches.widest.get(pair[side]).copied().unwrap_or(-1.0);
        let (first, second) = (size(0), size(1) * self.maps[1].0);
        (first >= 0.0 || second >= 0.0).then_some(usize::from(second > first))
    }

    #[inline(always)]
    fn compare_leaves<S: Simd>(&mut self, simd: S, pair: [usize; 2]) {
        let ([a, b], (scale, motion)) = (self.shapes, self.maps[1]);
        let (mine, theirs) = (a.patches.leaf(pair[0]), b.patches.leaf(pair[1]));
        let ways = [Points::splat(simd, self.ways[0]), Points::splat(simd, self.ways[1])];
        let reaches = support(simd, mine, ways[0]) + support(simd, theirs, ways[1]) * scale;
        if self.ways[0].dot(&motion.shift()) - reaches > self.reach {
            return;
        }
        let way = self.across(centre_over(&b.patches, pair[1])) - centre_over(&a.patches, pair[0]);
        let way = Points::splat(simd, way.try_normalize(0.0).unwrap_or(Vec3f::x()));
        let top = support(simd, mine, way) + self.reach;
        let mut closest = f32::INFINITY;
        for block in theirs {
            let points = motion.apply(block.load(simd) * scale);
            for lane in lanes_of(points.dot(way).simd_le(top).to_bitmask()) {
                let point = Points::splat(simd, points.get(lane));
                for own in mine {
                    let squared = (own.load(simd) - point).norm_squared();
                    if squared.simd_le(self.reach.max(self.least).powi(2)).any_true() {
                        let (squared, partner) = least(squared);
                        closest = closest.min(squared.sqrt());
                        if closest < self.least {
                            self.note(0, closest, own.get(partner), block.get(lane));
                        }
                    }
                }
            }
        }
        if closest <= self.reach {
            if self.close_count == MOST_CLOSE {
                self.forget_distant();
            }
            self.close[self.close_count.min(MOST_CLOSE - 1)] = (pair, closest);
            self.close_count += 1;
        }
    }

    /// Where a point of the second side lies in the first.
    #[inline(always)]
    fn across(&self, point: Vec3f) -> Vec3f {
        let (scale, motion) = &self.maps[1];
        motion.direction(point * *scale) + motion.shift()
    }

    fn forget_distant(&mut self) {
        for place in 0..std::mem::take(&mut self.close_count) {
            self.close[self.close_count] = self.close[place];
            self.close_count += usize::from(self.close[place].1 <= self.reach);
        }
    }

    /// Takes a nearer pair.
    #[inline(always)]
    fn note(&mut self, side: usize, distance: f32, own: Vec3f, other: Vec3f) {
        let limit = (distance - self.slack).max(0.0);
        self.reach = self.reach.min((limit * limit + self.blur).sqrt() + self.rounding);
        self.least = distance;
        let ends = if side == 0 { [own, other] } else { [other, own] };
        let there = (self.across(ends[1]) - ends[0]).try_normalize(0.0).unwrap_or(Vec3f::x());
        self.ways = [there, -self.maps[0].1.direction(there)];
        self.nearest = Some(ends);
    }

    fn outcome(mut self) -> Outcome {
        let [a, b] = self.shapes;
        let nearest = self.nearest.map(|[on_a, on_b]| {
            (
                f64::from(self.least) * a.frame.scale,
                [a.frame.axes.tr_mul(&on_a.cast()), b.frame.axes.tr_mul(&on_b.cast())],
            )
        });
        if self.close_count > MOST_CLOSE {
            return Outcome { nearest, haunts: Haunts::Anywhere };
        }
        self.forget_distant();
        let close = &self.close[..self.close_count];
        if close.is_empty() {
            return Outcome { nearest, haunts: Haunts::Nowhere };
        }
        let balls = [0, 1].map(|side| {
            let Index { patches, frame, .. } = self.shapes[side];
            let leaves = close.iter().map(|(pair, _)| patches.patch_over(pair[side]));
            let centre = leaves.clone().map(|(leaf, lane)| leaf.centres.get(lane)).sum::<Vec3f>()
                / close.len() as f32;
            let reaches = leaves
                .map(|(leaf, lane)| (leaf.centres.get(lane) - centre).norm() + leaf.radii.0[lane]);
            Ball {
                centre: frame.axes.tr_mul(&centre.cast()).cast(),
                radius: reaches.fold(0.0, f32::max) + 1e-5,
            }
        });
        Outcome { nearest, haunts: Haunts::Within(balls) }
    }
}

#[inline(always)]
fn centre_over(tree: &PatchTree, node: usize) -> Vec3f {
    let (patches, lane) = tree.patch_over(node);
    patches.centres.get(lane)
}
