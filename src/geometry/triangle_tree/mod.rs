//! A sixteen-wide tree of oriented boxes over triangles, for exact distance queries.

mod node;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::Vec3f;
use super::partition::partition;
use super::simd::{LANES, Lanes, Points, least, outlined, without};
pub use super::triangles::TriangleBlock;
use super::triangles::{Ball, Framed, Triangle, Triangles};
use node::NOWHERE;
pub use node::Node;

/// Enough levels for 16⁸ triangles.
pub const MAX_DEPTH: usize = 8;

/// The triangle nearest to a point.
#[derive(Clone, Copy)]
pub struct Nearest {
    pub distance: f32,
    pub block: usize,
    pub lane: usize,
}

/// A search for the nearest triangle, so far.
struct Best {
    point: Vec3f,
    slack: f32,
    /// A triangle this near ends the search.
    enough: f32,
    found: Option<Nearest>,
    squared: f32,
    /// The squared distance within which another triangle would be worth finding.
    beat: f32,
}

impl Best {
    #[inline(always)]
    fn new(point: Vec3f, reach: f32, enough: f32, slack: f32) -> Self {
        Self { point, slack, enough, found: None, squared: reach * reach, beat: reach * reach }
    }

    #[inline(always)]
    fn consider<S: Simd>(&mut self, simd: S, tree: &TriangleTree, block: usize) -> f32 {
        let distances =
            tree.blocks[block].load(simd).distance_squared(Points::splat(simd, self.point));
        if distances.simd_le(self.squared).any_true() {
            let (squared, lane) = least(distances);
            let distance = squared.sqrt();
            (self.squared, self.found) = (squared, Some(Nearest { distance, block, lane }));
            let beat = if distance <= self.enough { -1.0 } else { distance - self.slack };
            self.beat = beat * beat.abs();
        }
        self.beat
    }
}

/// Triangles with coordinates of order one, arranged for searching.
pub struct TriangleTree {
    /// The root comes first.
    pub nodes: Vec<Node>,
    pub blocks: Vec<TriangleBlock>,
}

impl TriangleTree {
    /// A tree over at least one triangle.
    pub fn new(triangles: &[Triangle]) -> Self {
        Self::with_order(triangles).0
    }

    /// The same, and the index of the triangle in each lane of each block in turn.
    pub fn with_order(triangles: &[Triangle]) -> (Self, Vec<u32>) {
        let mut items: Vec<_> = triangles
            .iter()
            .zip(0..)
            .map(|([a, b, c], index)| ((a + b + c) / 3.0, index))
            .collect();
        let blocks = Vec::with_capacity(triangles.len().div_ceil(LANES));
        let mut tree = Self { nodes: Vec::new(), blocks };
        tree.add_node(&mut items, triangles);
        tree.nodes.shrink_to_fit();
        // Blocks follow the items, and only the last has spare lanes.
        let item = |slot: usize| items[slot.min(items.len() - 1)].1;
        let order = (0..tree.blocks.len() * LANES).map(item).collect();
        (tree, order)
    }

    fn add_node(&mut self, items: &mut [(Vec3f, u32)], triangles: &[Triangle]) -> i32 {
        let index = self.nodes.len();
        self.nodes.push(Node::empty());
        let mut node = Node::empty();
        let blocks = items.len().div_ceil(LANES);
        let ways = if blocks <= LANES { blocks } else { blocks.div_ceil(LANES).min(LANES) };
        for (lane, run) in partition(items, ways, LANES, &|item| item.0).into_iter().enumerate() {
            let members = run.iter().map(|item| triangles[item.1 as usize]);
            node.enclose(lane, members.clone().flatten(), run.len());
            node.children[lane] = if run.len() <= LANES {
                self.blocks.push(TriangleBlock::new(members));
                !(self.blocks.len() as i32 - 1)
            } else {
                self.add_node(run, triangles)
            };
        }
        self.nodes[index] = node;
        index as i32
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.blocks[..])
    }

    /// Visits, nearer ones first, the blocks that may lie within `reach` of the point.
    ///
    /// `visit` returns the squared reach to go on with; a negative one ends the search.
    #[inline(always)]
    pub fn search<S: Simd>(
        &self,
        simd: S,
        point: Vec3f,
        reach: f32,
        visit: impl FnMut(usize) -> f32,
    ) {
        let limit = (reach * reach).min(NOWHERE);
        self.descend(
            simd,
            #[inline(always)]
            |node| node.gap_squared(simd, &[point]),
            limit,
            visit,
        );
    }

    /// Visits the blocks that a ray from the point along x may meet.
    #[inline(always)]
    pub fn along_x<S: Simd>(&self, simd: S, point: Vec3f, mut visit: impl FnMut(usize)) {
        self.descend(
            simd,
            #[inline(always)]
            |node| node.miss_along_x(simd, point),
            0.0,
            #[inline(always)]
            |block| {
                visit(block);
                0.0
            },
        );
    }

    /// Visits the blocks whose boxes cost at most `limit`, cheapest first. `visit` may lower it.
    #[inline(always)]
    fn descend<S: Simd>(
        &self,
        simd: S,
        cost: impl Fn(&Node) -> f32x16<S>,
        mut limit: f32,
        mut visit: impl FnMut(usize) -> f32,
    ) {
        let mut stack = [(0, Lanes::default()); MAX_DEPTH];
        let (mut depth, mut node) = (0, 0);
        let mut costs = cost(&self.nodes[0]);
        loop {
            if costs.simd_le(limit).all_false() {
                if depth == 0 {
                    return;
                }
                depth -= 1;
                (node, costs) = (stack[depth].0, stack[depth].1.load(simd));
                continue;
            }
            let lane = least(costs).1;
            costs = without(costs, lane);
            let child = self.nodes[node].children[lane];
            if child < 0 {
                limit = limit.min(visit(!child as usize));
            } else {
                stack[depth] = (node, Lanes(costs.to_array()));
                (depth, node) = (depth + 1, child as usize);
                costs = cost(&self.nodes[node]);
            }
        }
    }

    /// An upper bound on how far along a unit `direction`, from its centre, the triangles' parts in
    /// a ball lie. It may be `slack` higher than it could be.
    #[inline(always)]
    pub fn support<S: Simd>(&self, simd: S, ball: &Ball, direction: Vec3f, slack: f32) -> f32 {
        let (centre, along) = (Points::splat(simd, ball.centre), Points::splat(simd, direction));
        let nothing = f32x16::splat(simd, f32::INFINITY);
        let mut top = -ball.radius;
        self.descend(
            simd,
            #[inline(always)]
            |node| {
                let touching =
                    node.gap_squared(simd, &[ball.centre]).simd_le(ball.radius * ball.radius);
                touching.select(-node.support(simd, centre, along), nothing)
            },
            ball.radius,
            #[inline(always)]
            |block| {
                let triangles = self.blocks[block].load(simd);
                let touching =
                    triangles.distance_squared(centre).simd_le(ball.radius * ball.radius);
                top = top.max(
                    touching.select(triangles.extent(ball, direction)[1], -nothing).reduce_max(),
                );
                -(top + slack)
            },
        );
        top + slack
    }

    /// The nearest triangle, if one is within `reach`. It may be `slack` farther than the best.
    #[inline(always)]
    pub fn nearest<S: Simd>(
        &self,
        simd: S,
        point: Vec3f,
        reach: f32,
        slack: f32,
    ) -> Option<Nearest> {
        self.nearest_from(simd, None, point, reach, slack)
    }

    /// The same, and quicker if the block `hint` is close to the best.
    #[inline(always)]
    pub fn nearest_from<S: Simd>(
        &self,
        simd: S,
        hint: Option<usize>,
        point: Vec3f,
        reach: f32,
        slack: f32,
    ) -> Option<Nearest> {
        self.improve(simd, hint, Best::new(point, reach, -1.0, slack))
    }

    /// The same at any distance, unless one within `enough` turns up first.
    #[inline(always)]
    pub fn nearest_unless<S: Simd>(
        &self,
        simd: S,
        hint: Option<usize>,
        point: Vec3f,
        enough: f32,
        slack: f32,
    ) -> Nearest {
        let best = Best::new(point, f32::INFINITY, enough, slack);
        self.improve(simd, hint, best).expect("a tree holds a triangle")
    }

    #[inline(always)]
    fn improve<S: Simd>(&self, simd: S, hint: Option<usize>, best: Best) -> Option<Nearest> {
        outlined!(simd, _ => {
            let (point, mut best) = (best.point, best);
            if let Some(block) = hint {
                best.consider(simd, self, block);
            }
            if best.beat >= 0.0 {
                self.search(simd, point, best.beat.sqrt(), #[inline(always)] |block| best.consider(simd, self, block));
            }
            best.found
        })
    }

    /// Whether any triangle is within `reach` of the point.
    #[inline(always)]
    pub fn is_near<S: Simd>(&self, simd: S, point: Vec3f, reach: f32) -> bool {
        self.improve(simd, None, Best::new(point, reach, f32::INFINITY, 0.0)).is_some()
    }

    /// Whether any triangle crosses `triangle` or comes within `reach` of it.
    #[inline(always)]
    pub fn meets<S: Simd>(&self, simd: S, triangle: &Triangle, reach: f32) -> bool {
        outlined!(simd, _ => {
            let framed = Framed::new(triangle);
            let probe = Triangles::splat(simd, &framed);
            let origin = Points::splat(simd, framed.origin);
            let normal = Points::splat(simd, framed.along.cross(&framed.across));
            let mut met = false;
            self.descend(
                simd,
                #[inline(always)]
                |node| {
                    // Surfaces that graze are told apart by the triangle's own plane.
                    let off_plane = (-node.support(simd, origin, normal)).max(-node.support(simd, origin, normal * -1.0)).max(0.0);
                    node.gap_squared(simd, triangle).max(off_plane * off_plane)
                },
                (reach * reach).min(NOWHERE),
                #[inline(always)]
                |block| {
                    met = self.blocks[block].load(simd).meet(&probe, reach).any_true();
                    if met { -1.0 } else { f32::INFINITY }
                },
            );
            met
        })
    }
}
