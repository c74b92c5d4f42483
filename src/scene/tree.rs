//! The broad phase: a sixteen-wide R-tree (Guttman, 1984) whose leaves hold oriented boxes.
//!
//! A change touches one path from a leaf to the root. Clones share every branch until one changes.

use std::ops::ControlFlow;
use std::sync::Arc;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use nalgebra::Matrix3;
use smallvec::SmallVec;

use super::placed::ROUNDING;
use crate::geometry::simd::{LANES, lanes_of};
use crate::geometry::triangle_tree::Node;
use crate::geometry::{Vec3, Vec3f, extremes};

/// A branch with fewer entries is dissolved.
const FEWEST: usize = 4;
/// A search for a home compares the children of so many branches at most. Bodies may all coincide.
const MOST_LOOKS: usize = 12;
/// How much a home's size counts beside its growth. Without it a floor's branch would take all.
const SIZE_COST: f32 = 0.02;

/// A box, with the body's slot or the branch that it holds.
#[derive(Clone, Copy)]
pub struct Entry {
    centre: Vec3f,
    axes: Matrix3<f32>,
    half: Vec3f,
    child: usize,
}

impl Entry {
    pub fn new(centre: Vec3, axes: Matrix3<f64>, half: Vec3, child: usize) -> Self {
        let half = half.add_scalar(ROUNDING * (centre.amax() + half.amax()));
        Self { centre: centre.cast(), axes: axes.cast(), half: half.cast(), child }
    }

    fn corners(&self) -> [Vec3f; 2] {
        let half = self.axes.abs() * self.half;
        [self.centre - half, self.centre + half]
    }
}

#[derive(Clone, Default)]
pub struct Branch {
    boxes: Node,
    count: usize,
    /// Zero for a leaf.
    pub height: usize,
}

impl Branch {
    #[inline(always)]
    pub fn child(&self, lane: usize) -> usize {
        self.boxes.children[lane] as usize
    }

    /// The longest half-side of a box.
    #[inline(always)]
    pub fn size(&self, lane: usize) -> f64 {
        self.boxes.half_size.get(lane).max().into()
    }

    /// The boxes within `reach` of a point, as bits, and the squared distances of all.
    #[inline(always)]
    pub fn within<S: Simd>(&self, simd: S, point: Vec3, reach: f64) -> (u64, f32x16<S>) {
        let [x, y, z] = point.data.0[0];
        let reach = (reach + ROUNDING * (reach + x.abs() + y.abs() + z.abs())) as f32;
        let gaps = self.boxes.gap_squared(simd, &[Vec3f::new(x as f32, y as f32, z as f32)]);
        (gaps.simd_le(reach * reach).to_bitmask() & ((1 << self.count) - 1), gaps)
    }

    fn entry(&self, lane: usize) -> Entry {
        let Node { centre, axes, half_size, .. } = &self.boxes;
        Entry {
            centre: centre.get(lane),
            axes: Matrix3::from_columns(&axes.each_ref().map(|axis| axis.get(lane))),
            half: half_size.get(lane),
            child: self.child(lane),
        }
    }

    fn entries(&self) -> impl Iterator<Item = Entry> + '_ {
        (0..self.count).map(|lane| self.entry(lane))
    }

    fn set(&mut self, lane: usize, entry: &Entry) {
        self.boxes.centre.set(lane, entry.centre);
        self.boxes.half_size.set(lane, entry.half);
        (0..3).for_each(|axis| self.boxes.axes[axis].set(lane, entry.axes.column(axis).into()));
        self.boxes.children[lane] = entry.child as i32;
    }

    fn lane_of(&self, child: usize) -> usize {
        (0..self.count)
            .position(|lane| self.child(lane) == child)
            .expect("a child is in its parent")
    }

    /// How much each child's box grows by taking the entry, and its area then.
    fn growths(&self, entry: &Entry) -> [[f32; LANES]; 2] {
        let half = entry.axes.abs() * entry.half;
        let [mut growths, mut areas] = [[0.0; LANES]; 2];
        for lane in 0..LANES {
            let own = self.boxes.half_size.get(lane);
            let apart = (self.boxes.centre.get(lane) - entry.centre).abs();
            areas[lane] = area(((apart + half + own) / 2.0).sup(&own).sup(&half));
            growths[lane] = areas[lane] - area(own);
        }
        [growths, areas]
    }
}

/// A search for the branch that can take an entry with the least growth of all the boxes over it.
struct Home {
    height: usize,
    best: usize,
    cost: f32,
    looks: usize,
}

fn area(half: Vec3f) -> f32 {
    half.x * half.y + half.y * half.z + half.z * half.x
}

#[derive(Clone)]
pub struct Tree {
    branches: Vec<Arc<Branch>>,
    /// The branch that holds each body's slot, and the one that holds each branch.
    holders: [Vec<u32>; 2],
    spare: Vec<usize>,
    pub root: usize,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            branches: vec![Arc::default()],
            holders: Default::default(),
            spare: Vec::new(),
            root: 0,
        }
    }
}

impl Tree {
    #[inline(always)]
    pub fn branch(&self, index: usize) -> &Branch {
        &self.branches[index]
    }

    /// Every slot, with neighbours mostly together.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        let mut waiting = SmallVec::<[_; 64]>::from_elem(self.branch(self.root), 1);
        let leaves = std::iter::from_fn(move || {
            loop {
                let branch = waiting.pop()?;
                if branch.height == 0 {
                    return Some(branch);
                }
                waiting.extend((0..branch.count).map(|lane| self.branch(branch.child(lane))));
            }
        });
        leaves.flat_map(|leaf| (0..leaf.count).map(|lane| leaf.child(lane)))
    }

    /// Visits the slots whose boxes are within `reach` of a point. `visit` may lower the reach.
    #[inline(always)]
    pub fn search<S: Simd>(
        &self,
        simd: S,
        point: Vec3,
        mut reach: f64,
        mut visit: impl FnMut(usize) -> ControlFlow<(), f64>,
    ) -> ControlFlow<()> {
        let (mut waiting, mut branch) =
            (SmallVec::<[(f32, u32); 64]>::new(), self.branch(self.root));
        loop {
            let (lanes, gaps) = branch.within(simd, point, reach);
            let first = waiting.len();
            for lane in lanes_of(lanes) {
                match branch.height {
                    0 => reach = visit(branch.child(lane))?,
                    _ => waiting.push((gaps[lane], branch.child(lane) as u32)),
                }
            }
            if waiting.len() > first + 1 {
                // The nearest comes off first.
                waiting[first..].sort_unstable_by_key(|&(gap, _)| !gap.to_bits());
            }
            let Some((_, next)) = waiting.pop() else { return ControlFlow::Continue(()) };
            branch = self.branch(next as usize);
        }
    }

    pub fn insert(&mut self, entry: Entry) {
        self.insert_at(0, entry);
    }

    /// Gives a slot a new box.
    pub fn update(&mut self, entry: Entry) {
        let leaf = self.holders[0][entry.child] as usize;
        let ([low, high], [least, most]) = (entry.corners(), self.summary(leaf).corners());
        let slack = (most - least) / 8.0;
        if leaf == self.root || least - slack <= low && high <= most + slack {
            let lane = self.branch(leaf).lane_of(entry.child);
            self.branch_mut(leaf).set(lane, &entry);
            self.refit(leaf);
        } else {
            self.remove(entry.child);
            self.insert(entry);
        }
    }

    pub fn remove(&mut self, slot: usize) {
        self.take_out(self.holders[0][slot] as usize, slot);
        while self.branch(self.root).height > 0 && self.branch(self.root).count == 1 {
            self.spare.push(self.root);
            self.root = self.branch(self.root).child(0);
        }
    }

    fn branch_mut(&mut self, index: usize) -> &mut Branch {
        Arc::make_mut(&mut self.branches[index])
    }

    fn parent(&self, index: usize) -> Option<usize> {
        (index != self.root).then(|| self.holders[1][index] as usize)
    }

    /// The entry that holds a whole branch.
    fn summary(&self, index: usize) -> Entry {
        let corners = self.branch(index).entries().flat_map(|entry| entry.corners());
        let [low, high] = extremes(corners).map(Vec3f::cast::<f64>);
        Entry::new((low + high) / 2.0, Matrix3::identity(), (high - low) / 2.0, index)
    }

    fn refit(&mut self, mut index: usize) {
        while let Some(parent) = self.parent(index) {
            let (entry, lane) = (self.summary(index), self.branch(parent).lane_of(index));
            if self.branch(parent).entry(lane).corners() == entry.corners() {
                return;
            }
            self.branch_mut(parent).set(lane, &entry);
            index = parent;
        }
    }

    fn insert_at(&mut self, height: usize, entry: Entry) {
        let mut home = Home { height, best: self.root, cost: f32::INFINITY, looks: 0 };
        if self.branch(self.root).height > height {
            self.find_home(self.root, &entry, 0.0, &mut home);
        }
        self.put_in(home.best, entry);
    }

    /// Boxes overlap, so the cheapest at each level need not lead to the best home.
    fn find_home(&self, index: usize, entry: &Entry, spent: f32, home: &mut Home) {
        let branch = self.branch(index);
        let ([growths, areas], mut lanes) = (branch.growths(entry), (1 << branch.count) - 1);
        if branch.height == home.height + 1 {
            home.looks += 1;
            for lane in lanes_of(lanes) {
                let cost = spent + growths[lane] + SIZE_COST * areas[lane];
                if cost < home.cost {
                    (home.best, home.cost) = (branch.child(lane), cost);
                }
            }
            return;
        }
        while let Some(lane) =
            lanes_of(lanes).min_by_key(|&lane| (growths[lane].to_bits(), areas[lane].to_bits()))
            && spent + growths[lane] < home.cost
            && home.looks < MOST_LOOKS
        {
            lanes &= !(1 << lane);
            self.find_home(branch.child(lane), entry, spent + growths[lane], home);
        }
    }

    fn append(&mut self, index: usize, entry: &Entry) {
        let branch = self.branch_mut(index);
        branch.set(branch.count, entry);
        branch.count += 1;
        let kind = branch.height.min(1);
        let holders = &mut self.holders[kind];
        holders.resize(holders.len().max(entry.child + 1), 0);
        holders[entry.child] = index as u32;
    }

    fn new_branch(&mut self, height: usize, entries: &[Entry]) -> usize {
        let index = self.spare.pop().unwrap_or(self.branches.len());
        let branch = Arc::new(Branch { height, ..Branch::default() });
        self.branches.splice(index..self.branches.len().min(index + 1), [branch]);
        entries.iter().for_each(|entry| self.append(index, entry));
        index
    }

    fn put_in(&mut self, index: usize, entry: Entry) {
        if self.branch(index).count < LANES {
            self.append(index, &entry);
            return self.refit(index);
        }
        let mut entries: Vec<_> = self.branch(index).entries().chain([entry]).collect();
        let [low, high] = extremes(entries.iter().map(|entry| entry.centre));
        let (axis, height) = ((high - low).imax(), self.branch(index).height);
        entries.sort_by(|a, b| a.centre[axis].total_cmp(&b.centre[axis]));
        let (kept, moved) = entries.split_at(LANES / 2);
        self.branch_mut(index).count = 0;
        kept.iter().for_each(|entry| self.append(index, entry));
        self.refit(index);
        let sibling = self.new_branch(height, moved);
        match self.parent(index) {
            Some(parent) => self.put_in(parent, self.summary(sibling)),
            None => {
                self.root =
                    self.new_branch(height + 1, &[self.summary(index), self.summary(sibling)])
            }
        }
    }

    fn take_out(&mut self, index: usize, child: usize) {
        let branch = self.branch_mut(index);
        branch.set(branch.lane_of(child), &branch.entry(branch.count - 1));
        branch.count -= 1;
        match self.parent(index) {
            Some(parent) if self.branch(index).count < FEWEST => {
                let orphans = self.branches[index].clone();
                self.take_out(parent, index);
                self.spare.push(index);
                orphans.entries().for_each(|entry| self.insert_at(orphans.height, entry));
            }
            _ => self.refit(index),
        }
    }
}
