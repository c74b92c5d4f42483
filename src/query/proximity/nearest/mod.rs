//! The nearest pair of convex pieces from two shapes, by branch and bound over both trees.

mod head_start;

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16};

use super::bounds::{Boxes, Frustum, Pieces, gaps, gaps_along};
use super::{Couple, Form};
use crate::geometry::convex::{Convex, Core, Gap, Goal, Profile};
use crate::geometry::simd::{Affine, Points, dispatch, least, outlined, without};
use crate::geometry::triangle_tree::Node;
use crate::geometry::{Ball, Pose, Triangles, Vec3, Vec3f};

/// A search between two cores. Lengths are in the source's units.
pub struct Nearest<'a> {
    couple: &'a Couple<'a>,
    /// Only pieces within this are of interest.
    limit: f64,
    /// Pieces this close end the search.
    enough: f64,
    /// A later pair must be nearer by this much, or within `enough`.
    slack: f64,
    /// No pair is nearer than this.
    floor: f64,
    /// The unit direction from each side to the other across the last gap, in its own coordinates.
    /// It rules out that pair's neighbours, which are often just as near.
    ways: Option<[Vec3f; 2]>,
    /// Only the pieces that touch these are of interest, in each side's local coordinates.
    haunts: Option<[Ball; 2]>,
    /// The best pair so far, with its points in the first shape's local coordinates.
    pub found: Option<Gap>,
    /// The block and the lane of that pair's piece from the tree that was opened last.
    piece: (usize, usize),
    /// The couple's maps in single precision: a scaling, and then a rigid motion.
    maps: [(f32, Affine); 2],
}

/// What a probe is, on the side that it comes from.
#[derive(Clone, Copy)]
enum Part {
    /// The box around a node or a block, and its squared radius where it probes.
    Around(i32, f32),
    /// A block and a lane, or a whole convex core.
    Piece(usize, usize),
}

impl<'a> Nearest<'a> {
    /// A search for any pair within `reach`.
    #[inline(always)]
    pub fn any(couple: &'a Couple, reach: f64) -> Self {
        let reach = reach + couple.touching();
        Self { enough: reach, ..Self::best(couple, reach, 0.0) }
    }

    /// A search for the nearest pair within `limit`, or one at most `slack` farther.
    #[inline(always)]
    pub fn best(couple: &'a Couple, limit: f64, slack: f64) -> Self {
        let (enough, [there, back]) = (couple.touching(), &couple.maps);
        let maps = [
            (there.scale as f32, Affine::new(there.rotation.cast(), there.shift.cast())),
            (back.scale as f32, Affine::new(back.rotation.cast(), back.shift.cast())),
        ];
        let limit = limit.max(enough);
        Self {
            couple,
            limit,
            enough,
            slack,
            floor: 0.0,
            ways: None,
            haunts: None,
            found: None,
            piece: (0, 0),
            maps,
        }
    }

    /// The cube of a set of cells that is nearest to a point.
    pub fn cube_to(cells: Form, point: Vec3) -> Core {
        let core = Core::point(point);
        let couple = Couple::new([cells, Form::Convex(&core, 0.0)], &Pose::IDENTITY);
        let mut search = Nearest::best(&couple, f64::INFINITY, 0.0);
        dispatch!(Level::new(), simd => search.run(simd));
        let (block, lane) = search.piece;
        let Convex::Core(cube) = piece(cells, block, lane) else { unreachable!("a set has cubes") };
        cube
    }

    /// Whether a pair was found that is close enough to end the search.
    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.limit < 0.0
    }

    /// Whether there is nothing left to look for.
    #[inline(always)]
    fn is_settled(&self) -> bool {
        self.limit < self.floor
    }

    /// No pair is nearer than this.
    pub fn lower(&self) -> f64 {
        self.found.map_or(self.limit, |gap| gap.lower.min(self.limit)).max(self.floor)
    }

    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S) {
        match self.couple.forms {
            _ if self.is_settled() => {}
            [Form::Convex(..), Form::Convex(..)] => self.measure(0, (0, 0), (0, 0)),
            [a, Form::Convex(..)] => self.open_against(simd, 0, root(a), 0, 0),
            [Form::Convex(..), b] => self.open_against(simd, 1, root(b), 0, 0),
            [a, b] => {
                // The larger tree is opened against the box around the other.
                let side = usize::from(a.ball().1 < b.ball().1);
                let (other, (scale, motion)) = (self.couple.forms[1 - side], &self.maps[1 - side]);
                let outer = Core::around(other.core_bounds());
                let probe = Boxes::splat(simd, &outer).placed(*scale, motion);
                let size = outer.half_size().norm_squared() as f32 * scale * scale;
                self.open(
                    simd,
                    side,
                    root(self.couple.forms[side]),
                    &probe,
                    Part::Around(root(other), size),
                );
            }
        }
    }

    /// Opens a node or a block against a piece of the other side.
    fn open_against<S: Simd>(
        &mut self,
        simd: S,
        side: usize,
        child: i32,
        block: usize,
        lane: usize,
    ) {
        outlined!(simd, _ => {
            let ((scale, motion), part) = (&self.maps[1 - side], Part::Piece(block, lane));
            let core = match self.couple.forms[1 - side] {
                Form::Encoded(index) => {
                    let triangle = Triangles::splat(simd, &index.surface.blocks[block].get(lane));
                    return self.open(simd, side, child, &triangle.placed(*scale, motion), part);
                }
                Form::Cells(cells) => cells.cube(block, lane),
                Form::Convex(core, _) => *core,
            };
            let frame = Boxes::splat(simd, &core).placed(*scale, motion);
            match core.profile {
                Profile::Box(_) => self.open(simd, side, child, &frame, part),
                Profile::Frustum { radii: [low, high], half_height } => {
                    let [low, high, half] = [low as f32 * scale, high as f32 * scale, half_height as f32 * scale];
                    self.open(simd, side, child, &Frustum { frame, low, high, half }, part);
                }
            }
        })
    }

    /// Opens a node or a block against `probe`, which is a `part` of the other side.
    fn open<S: Simd>(
        &mut self,
        simd: S,
        side: usize,
        child: i32,
        probe: &impl Pieces<S>,
        part: Part,
    ) {
        outlined!(simd, _ => {
            let form = self.couple.forms[side];
            let boxes = match form {
                _ if child >= 0 => Boxes::of(simd, &nodes(form)[child as usize]),
                Form::Encoded(index) => {
                    let triangles = index.surface.blocks[!child as usize].load(simd);
                    return self.visit(side, child, &triangles, probe, part);
                }
                Form::Cells(cells) => Boxes::of_cells(simd, cells, !child as usize),
                Form::Convex(..) => unreachable!("a convex shape has no tree"),
            };
            self.visit(side, child, &boxes, probe, part);
        })
    }

    /// Goes through the pieces of a node or a block that may be near enough, the nearest first.
    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        side: usize,
        child: i32,
        pieces: &impl Pieces<S>,
        probe: &impl Pieces<S>,
        part: Part,
    ) {
        let (form, origin) = (self.couple.forms[side], probe.middle());
        let (simd, per_unit) = (origin.x.simd, form.frame().scale.recip());
        let (mut bounds, mut ways) = (gaps(pieces, probe), None);
        let node = (child >= 0).then(|| &nodes(form)[child as usize]);
        if let Some(node) = node {
            bounds = node.used(simd).select(bounds, f32x16::splat(simd, f32::INFINITY));
        }
        if let Some(haunts) = &self.haunts {
            let centre = Points::splat(simd, haunts[side].centre);
            let away = (pieces.nearest(centre) - centre)
                .norm_squared()
                .simd_gt(haunts[side].radius.powi(2));
            bounds = away.select(f32x16::splat(simd, f32::INFINITY), bounds);
        }
        loop {
            if ways != self.ways
                && let Some(new) = self.ways
            {
                let along = gaps_along(pieces, probe, origin, Points::splat(simd, new[side]));
                (bounds, ways) = (raised(bounds, along), self.ways);
            }
            let (bound, lane) = least(bounds);
            let limit = (((self.limit + self.couple.rounding) * per_unit) as f32).min(f32::MAX);
            if bound > limit || self.is_settled() {
                return;
            }
            bounds = without(bounds, lane);
            match (node, part) {
                (Some(node), Part::Around(within, size))
                    if node.half_size.get(lane).norm_squared() <= size =>
                {
                    let (scale, motion) = &self.maps[side];
                    let own = Boxes::one_of(simd, node, lane).placed(*scale, motion);
                    let size = node.half_size.get(lane).norm_squared() * scale * scale;
                    self.open(
                        simd,
                        1 - side,
                        within,
                        &own,
                        Part::Around(node.children[lane], size),
                    );
                }
                (Some(node), _) => self.open(simd, side, node.children[lane], probe, part),
                (None, Part::Around(within, _)) => {
                    self.open_against(simd, 1 - side, within, !child as usize, lane)
                }
                (None, Part::Piece(block, other)) => {
                    self.measure(side, (!child as usize, lane), (block, other))
                }
            }
        }
    }

    /// Measures two pieces, in the coordinates of the side that `own` belongs to.
    #[inline(never)]
    fn measure(&mut self, side: usize, own: (usize, usize), other: (usize, usize)) {
        let Couple { forms, ref maps, .. } = *self.couple;
        let scale = forms[side].frame().scale;
        let other = piece(forms[1 - side], other.0, other.1).mapped(&maps[1 - side]);
        let goal = Goal {
            beyond: self.limit / scale,
            within: self.enough / scale,
            slack: (self.slack / 8.0).max(self.couple.touching()) / scale,
        };
        let gap = piece(forms[side], own.0, own.1).gap(&other, goal);
        let (lower, upper, [near, far]) = (gap.lower * scale, gap.upper * scale, gap.points);
        if lower > self.limit {
            if self.found.is_none() {
                self.face(side, &gap);
            }
            return;
        }
        if self.found.is_none_or(|best| upper < best.upper || lower <= self.enough) {
            let points =
                if side == 0 { [near, far] } else { [maps[1].apply(far), maps[1].apply(near)] };
            self.found = Some(Gap { lower, upper, points });
            self.piece = own;
        }
        self.limit = if lower <= self.enough {
            -1.0
        } else {
            (upper - self.slack).clamp(self.enough, self.limit)
        };
        if !self.is_settled() {
            self.face(side, &gap);
        }
    }

    /// Takes the direction across a gap, which is in one side's coordinates.
    #[inline(always)]
    fn face(&mut self, side: usize, Gap { points: [near, far], .. }: &Gap) {
        let there = (far - near).normalize();
        let (there, back) =
            (there.cast(), (self.couple.maps[side].rotation * -there).normalize().cast());
        self.ways = Some(if side == 0 { [there, back] } else { [back, there] });
    }
}

/// The bounds, or the other bounds where those are positive and higher.
#[inline(always)]
fn raised<S: Simd>(bounds: f32x16<S>, other: f32x16<S>) -> f32x16<S> {
    other.simd_gt(bounds.max(0.0)).select(other, bounds)
}

#[inline(always)]
fn root(form: Form) -> i32 {
    if let Form::Cells(cells) = form { cells.root() } else { 0 }
}

#[inline(always)]
fn nodes(form: Form<'_>) -> &[Node] {
    match form {
        Form::Encoded(index) => &index.surface.nodes,
        Form::Cells(cells) => &cells.nodes,
        Form::Convex(..) => &[],
    }
}

#[inline(always)]
fn piece(form: Form, block: usize, lane: usize) -> Convex {
    match form {
        Form::Encoded(index) => Convex::Triangle(index.triangle(block, lane)),
        Form::Cells(cells) => Convex::Core(cells.cube(block, lane)),
        Form::Convex(core, _) => Convex::Core(*core),
    }
}
