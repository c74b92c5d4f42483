//! The deepest point of either surface in the other solid, by branch and bound.

mod agenda;
mod ceilings;
mod landmarks;
mod promises;
mod sounded;
mod sounding;
mod tiles;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::bounds::Boxes;
use super::{Contact, Couple, Distance, Form};
use crate::geometry::convex::Core;
use crate::geometry::simd::{least, outlined, without};
use crate::geometry::{Similarity, Vec3};
use crate::query::cells::Cells;
pub use landmarks::Landmarks;
use promises::Promises;
use sounded::Sounded;
use sounding::Sounding;

/// Exact shapes are sounded to this share of the smaller one's radius.
const PRECISION: f64 = 2e-5;
/// Where a whole region is equally deep, that would take too long. The slack then doubles after
/// every so many tiles, up to this share.
const PATIENCE: usize = 1000;
const LEAST_PRECISION: f64 = 4e-3;

/// A search for the greatest depth. Lengths are in the source's units.
pub struct Depth<'a> {
    couple: &'a Couple<'a>,
    /// The depth to beat, and by how much a point must promise to.
    best: f64,
    slack: f64,
    /// How many tiles have been looked at.
    tiles: usize,
    /// The side that the best point is on, until it is `found`.
    leader: Option<usize>,
    /// Points within `spacing` of these do not count.
    avoided: &'a [Contact],
    spacing: f64,
    pub found: Option<Distance>,
}

impl<'a> Depth<'a> {
    /// A search for points deeper than `least`.
    pub fn new(couple: &'a Couple, least: f64, slack: f64) -> Self {
        let slack = slack.max(PRECISION * couple.smaller_radius()).max(couple.rounding);
        Self {
            couple,
            best: least,
            slack,
            tiles: 0,
            leader: None,
            avoided: &[],
            spacing: 0.0,
            found: None,
        }
    }

    pub fn avoiding(self, avoided: &'a [Contact], spacing: f64) -> Self {
        Self { avoided, spacing, ..self }
    }

    /// No point is deeper than this.
    pub fn upper(&self) -> f64 {
        self.best + self.slack
    }

    /// Counts a tile.
    #[inline(always)]
    fn tire(&mut self) {
        self.tiles += 1;
        if self.tiles.is_multiple_of(PATIENCE) {
            self.slack = (2.0 * self.slack).min(self.widest_slack()).max(self.slack);
        }
    }

    fn widest_slack(&self) -> f64 {
        if self.couple.tolerance() == 0.0 {
            LEAST_PRECISION * self.couple.smaller_radius()
        } else {
            0.0
        }
    }

    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S) {
        self.between(simd, self.couple.forms);
    }

    /// The same, unless it shows that no point is deeper than `wanted`. Then it returns false.
    #[inline(always)]
    pub fn run_past<S: Simd>(&mut self, simd: S, wanted: f64) -> bool {
        let least = self.best;
        // The slack may grow, and must then still fall short of what is wanted.
        let start = wanted - 1.01 * self.slack.max(self.widest_slack());
        self.best = least.max(start);
        self.run(simd);
        self.found.is_some() || start <= least
    }

    /// `forms` are the couple's own, or single cells of them.
    fn between<S: Simd>(&mut self, simd: S, forms: [Form; 2]) {
        match forms {
            [Form::Cells(cells), _] => self.among(simd, forms, 0, cells, cells.root()),
            [_, Form::Cells(cells)] => self.among(simd, forms, 1, cells, cells.root()),
            _ => outlined!(simd, _ => self.sound(simd, forms)),
        }
    }

    /// Sounds both surfaces, always where the most is promised.
    #[inline(always)]
    fn sound<S: Simd>(&mut self, simd: S, forms: [Form; 2]) {
        let mut first = Sounding::new(self, forms, 0);
        let mut second = Sounding::new(self, forms, 1);
        let sides = [&mut first, &mut second];
        let mut promises = [0.0; 2];
        for side in 0..2 {
            sides[side].start(simd, self);
            promises[side] = sides[side].promise(simd);
        }
        loop {
            let side = usize::from(promises[1] > promises[0]);
            if promises[side] <= self.upper() {
                break;
            }
            sides[side].advance(simd, self);
            promises[side] = sides[side].promise(simd);
        }
        if let Some(side) = self.leader.take() {
            self.found = Some(sides[side].deepest(simd, self.couple));
        }
    }

    /// Tries each cell under `child` that could be deep enough, the deepest first.
    fn among<S: Simd>(
        &mut self,
        simd: S,
        forms: [Form; 2],
        side: usize,
        cells: &Cells,
        child: i32,
    ) {
        let node = (child >= 0).then(|| &cells.nodes[child as usize]);
        let (mut rest, unit) = outlined!(simd, _ => {
            let boxes = match node {
                Some(node) => Boxes::of(simd, node),
                None => Boxes::of_cells(simd, cells, !child as usize),
            };
            let (promises, unit) = self.promises_of_cells(simd, &boxes, cells, side, forms[1 - side]);
            match node {
                Some(node) => (node.used(simd).select(-promises, f32x16::splat(simd, f32::INFINITY)), unit),
                None => (-promises, unit),
            }
        });
        let centre = |lane| cells.blocks[!child as usize].get(lane);
        while let (promise, lane) = least(rest)
            && cells.radius - f64::from(promise) * unit > self.upper()
        {
            rest = without(rest, lane);
            match node {
                Some(node) => self.among(simd, forms, side, cells, node.children[lane]),
                // Spare lanes repeat the last cell.
                None if lane > 0 && centre(lane) == centre(lane - 1) => {}
                None => {
                    let cube = cells.cube(!child as usize, lane);
                    let mut forms = forms;
                    forms[side] = Form::Convex(&cube, cells.radius);
                    self.between(simd, forms);
                }
            }
        }
    }

    /// Upper bounds on the depth between the `other` shape and the cells in some boxes, before the
    /// cells are grown, and the unit that they are in.
    #[inline(always)]
    fn promises_of_cells<S: Simd>(
        &self,
        simd: S,
        boxes: &Boxes<S>,
        cells: &Cells,
        side: usize,
        other: Form,
    ) -> (f32x16<S>, f64) {
        let (mut map, mut solid) = (self.couple.maps[side], other);
        let point = Core::point(Vec3::zeros());
        if self.is_hidden(other) {
            (map.scale, map.shift) = (1.0, map.shift * other.frame().scale);
            solid = Form::Convex(&point, other.ball().1);
        }
        let boxes = boxes.placed(map.scale as f32, &Similarity { scale: 1.0, ..map }.rounded());
        let unit = solid.frame().scale;
        let threshold = ((self.upper() - cells.radius) / unit) as f32;
        let Promises { anywhere, at_centre } = Promises::of(simd, &boxes, solid, threshold);
        // The other surface may also be deep in a cell, but no deeper than half its side.
        let within = anywhere.min(0.0) + (cells.half_size().x / unit) as f32;
        (anywhere.max(within.min(at_centre + boxes.ball().1)), unit)
    }

    /// Whether rounding hides a whole solid, whose local coordinates could then overflow.
    #[inline(always)]
    fn is_hidden(&self, solid: Form) -> bool {
        matches!(solid, Form::Encoded(solid) if solid.radius <= self.couple.rounding)
    }
}
