//! Equal balls or cubes at many places, as sensors give them.

use fearless_simd::prelude::*;

use super::index::{Band, Index};
use crate::geometry::convex::{Core, Profile};
use crate::geometry::simd::{Affine, LANES, StoredPoints, lanes_of};
use crate::geometry::triangle_tree::{MAX_DEPTH, Node};
use crate::geometry::{Bounds, Vec3, Vec3f, extremes};
use crate::{Error, Result};

/// No size or coordinate of an exact shape may exceed this.
pub const LARGEST: f64 = 1e9;

/// A set of points, balls or voxels. It is quick enough to make that each frame can have a new one.
pub struct Cells {
    /// Half the side of each cube, which is then grown by `radius`.
    half_side: f64,
    pub(crate) radius: f64,
    /// Level by level from the bottom, so that the root is last. Boxes hold the cubes, not grown.
    pub(crate) nodes: Vec<Node>,
    pub(crate) blocks: Vec<StoredPoints>,
    bounds: Bounds,
}

impl Cells {
    /// Balls about points; the radius may be zero. Points that are not finite are left out.
    pub fn balls(centres: &[[f32; 3]], radius: f64) -> Result<Self> {
        Self::new(centres, 0.0, checked_length("radius", radius)?)
    }

    /// Cubes that are square to the axes. Centres that are not finite are left out.
    pub fn voxels(centres: &[[f32; 3]], side: f64) -> Result<Self> {
        Self::new(centres, checked_length("side", side)? / 2.0, 0.0)
    }

    fn new(centres: &[[f32; 3]], half_side: f64, radius: f64) -> Result<Self> {
        let finite = centres.iter().filter(|point| point.iter().all(|x| x.is_finite()));
        let points: Vec<Vec3f> = finite.map(|&point| point.into()).collect();
        let [low, high] = extremes(points.iter().copied());
        if points.len() > i32::MAX as usize
            || !points.is_empty() && f64::from(high.sup(&-low).max()) > LARGEST
        {
            let cause = format!("a set has at most 2³¹ points, with coordinates up to {LARGEST:e}");
            return Err(Error::InvalidArgument(cause));
        }
        let steps = ((1 << 21) - 1) as f32 / (high - low).max().max(1e-20);
        let key = |(point, index): (&Vec3f, u32)| {
            let [x, y, z] = ((point - low) * steps).data.0[0].map(|step| spread(step as u64));
            (x | y << 1 | z << 2, index)
        };
        let mut order: Vec<_> = points.iter().zip(0..).map(key).collect();
        order.sort_unstable_by_key(|entry| entry.0);

        let (mut blocks, mut level) = (Vec::with_capacity(order.len().div_ceil(LANES)), Vec::new());
        for run in order.chunks(LANES) {
            let members: [Vec3f; LANES] =
                std::array::from_fn(|lane| points[run[lane.min(run.len() - 1)].1 as usize]);
            let mut block = StoredPoints::default();
            members.iter().enumerate().for_each(|(lane, &point)| block.set(lane, point));
            level.push((extremes(members), !(blocks.len() as i32)));
            blocks.push(block);
        }
        let mut nodes = Vec::new();
        while level.len() > 1 || nodes.is_empty() && !level.is_empty() {
            level = level
                .chunks(LANES)
                .map(|run| add_node(&mut nodes, run, half_side as f32))
                .collect();
        }
        let [min, max] =
            [(low, -half_side), (high, half_side)].map(|(end, by)| end.cast().add_scalar(by));
        Ok(Self { half_side, radius, nodes, blocks, bounds: Bounds { min, max } })
    }

    /// Whether the set holds nothing, and so collides with nothing.
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// The box around the cubes, before they are grown.
    pub(crate) fn core_bounds(&self) -> Bounds {
        self.bounds
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.blocks[..])
    }

    pub(crate) fn root(&self) -> i32 {
        self.nodes.len() as i32 - 1
    }

    pub(crate) fn half_size(&self) -> Vec3 {
        Vec3::repeat(self.half_side)
    }

    #[inline(always)]
    pub(crate) fn cube(&self, block: usize, lane: usize) -> Core {
        Core::upright(Profile::Box(self.half_size()), self.blocks[block].get(lane).cast())
    }

    /// Whether any centre is in a solid. `map` leads into its field, and multiplies lengths by `scale`.
    #[inline(always)]
    pub(crate) fn any_inside<S: Simd>(
        &self,
        simd: S,
        solid: &Index,
        map: &Affine,
        scale: f32,
    ) -> bool {
        let mut stack = [self.root(); LANES * MAX_DEPTH];
        let mut height = 1;
        while height > 0 {
            height -= 1;
            let child = stack[height];
            if child < 0 {
                let centres = map.apply(self.blocks[!child as usize].load(simd));
                if solid.decide(simd, centres, Band::INSIDE) != 0 {
                    return true;
                }
                continue;
            }
            let node = &self.nodes[child as usize];
            let reach = node.half_size.load(simd).norm_squared() * (scale * scale);
            let rough = solid.field.rough(simd, map.apply(node.centre.load(simd)));
            for lane in
                lanes_of((rough.lower_squared.simd_le(reach) & node.used(simd)).to_bitmask())
            {
                stack[height] = node.children[lane];
                height += 1;
            }
        }
        false
    }
}

/// A length that is finite, not negative and not absurd.
pub fn checked_length(name: &str, length: f64) -> Result<f64> {
    if (0.0..=LARGEST).contains(&length) {
        return Ok(length);
    }
    Err(Error::InvalidArgument(format!("{name} is {length}, and must be from 0 to {LARGEST:e}")))
}

/// The corners of a box around centres, and the child that it belongs to.
type Child = ([Vec3f; 2], i32);

fn add_node(nodes: &mut Vec<Node>, children: &[Child], half_side: f32) -> Child {
    let mut node = Node::empty();
    for (lane, &([low, high], child)) in children.iter().enumerate() {
        let rounding = (low.amax().max(high.amax()) + half_side) * 2.0 * f32::EPSILON;
        node.centre.set(lane, (low + high) / 2.0);
        node.half_size.set(lane, ((high - low) / 2.0).add_scalar(half_side + rounding));
        (0..3).for_each(|axis| node.axes[axis].set(lane, Vec3f::ith(axis, 1.0)));
        node.children[lane] = child;
    }
    nodes.push(node);
    (extremes(children.iter().flat_map(|child| child.0)), nodes.len() as i32 - 1)
}

/// Puts two zeros between each of the low 21 bits, for a Morton code.
fn spread(bits: u64) -> u64 {
    let stages = [
        (32, 0x001F_0000_0000_FFFF),
        (16, 0x001F_0000_FF00_00FF),
        (8, 0x100F_00F0_0F00_F00F),
        (4, 0x10C3_0C30_C30C_30C3),
        (2, 0x1249_2492_4924_9249),
    ];
    stages.into_iter().fold(bits, |bits, (shift, mask)| (bits | bits << shift) & mask)
}
