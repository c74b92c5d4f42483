//! Copying a shape's query structures to a GPU, byte for byte.

use super::layout::{
    DeviceCrossings, DeviceField, DeviceGrid, DeviceIndex, DevicePatches, DeviceSource, DeviceTree,
};
use crate::Result;
use crate::cuda::runtime::Allocations;
use crate::query::Index;
use crate::query::horizons::Grid;
use crate::query::interior::Interior;

pub fn upload(index: &Index, memory: &mut Allocations) -> Result<DeviceIndex> {
    let Index { field, horizons, interior, surface, patches, anchors, .. } = index;
    let (mut solid, mut source) = Default::default();
    match interior {
        Interior::Rings(crossings) => {
            solid = DeviceCrossings {
                origin: crossings.origin.into(),
                bins_per_unit: crossings.bins_per_unit.into(),
                sides: crossings.sides.map(|side| side as u32),
                starts: memory.copy_of(&crossings.starts)?,
                quads: memory.copy_of(&crossings.quads)?,
                vertices: memory.copy_of(&crossings.table.vertices)?,
            }
        }
        Interior::Source(exact) => {
            source = DeviceSource {
                vertices: memory.copy_of(&exact.vertices)?,
                faces: memory.copy_of(&exact.faces)?,
                weights: memory.copy_of(&exact.weights)?,
            }
        }
    }
    let grids = horizons.grids.iter().map(|grid| {
        let &Grid { room: _, pitch, inverse_pitch, shift, last, strides, ref planes } = grid;
        Ok(DeviceGrid {
            pitch,
            inverse_pitch,
            shift,
            last,
            strides,
            planes: memory.copy_of(planes)?,
        })
    });
    let grids = grids.collect::<Result<Vec<_>>>()?;
    Ok(DeviceIndex {
        field: DeviceField {
            origin: field.origin,
            cell: field.cell,
            last: field.last,
            strides: field.strides,
            codes: memory.copy_of(&field.codes)?.cast(),
            brick_numbers: memory.copy_of(&field.brick_numbers)?,
            bricks: memory.copy_of(&field.bricks)?,
        },
        grids: memory.copy_of(&grids)?,
        solid,
        source,
        surface: DeviceTree {
            nodes: memory.copy_of(&surface.nodes)?,
            blocks: memory.copy_of(&surface.blocks)?,
        },
        patches: DevicePatches {
            branches: memory.copy_of(&patches.branches)?,
            widest: memory.copy_of(&patches.widest)?,
            samples: memory.copy_of(&patches.samples)?,
            branch_count: patches.branches.len() as i32,
            blocks_per_leaf: patches.blocks_per_leaf as i32,
        },
        anchors: memory.copy_of(anchors)?,
        grid_count: grids.len() as u32,
        anchor_blocks: anchors.len() as i32,
        to_grid: index.to_grid,
        scale: index.frame.scale as f32,
    })
}
