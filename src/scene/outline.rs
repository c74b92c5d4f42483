//! What settles most pairs at a glance: sixteen balls around one shape, against distances to the other.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use nalgebra::Matrix3;

use crate::Collider;
use crate::geometry::convex::{Foot, Profile};
use crate::geometry::simd::{Affine, LANES, Lanes, Points, StoredPoints};
use crate::geometry::{Vec3, Vec3f};
use crate::query::proximity::Form;
use crate::solid::Sphere;

/// The radius that stands for a plane's, far beyond any position in a scene.
const BOUNDLESS: f64 = 1e12;
/// A distance that stands for none.
const NEVER: f32 = 1e30;
/// The finest cell of the balls' proof, as a share of the diagonal.
const FINEST: f64 = 0.012;
/// How many cells a field's rough bounds typically fall short by.
const FIELD_SHORTFALL: f64 = 2.0;

/// Points are offsets from `centre`, along the source's axes.
pub struct Outline {
    /// The middle of a ball and of a box around the source.
    pub centre: Vec3,
    pub radius: f64,
    pub axes: Matrix3<f64>,
    pub half_size: Vec3,
    /// How early a verdict on the shape can come.
    pub band: f64,
    /// The size that rounding errors are in proportion to.
    pub size: f64,
    /// How far the balls stand out of the source, and how far the distances fall short.
    pub overshoot: f64,
    pub shortfall: f64,
    balls: StoredPoints,
    radii: Lanes,
    /// How deep in the source each ball's centre is.
    depths: Lanes,
    gauge: Gauge,
}

/// How distances to a shape are bounded.
enum Gauge {
    Field,
    /// A grown box or cylinder, which is the shape itself if it is `filled` and else lies around it.
    Block {
        half: Vec3f,
        round: bool,
        growth: f32,
        filled: bool,
    },
    Flat {
        normal: Vec3f,
        solid: bool,
    },
    Empty,
}

impl Outline {
    /// It also builds all that the shape's own tests need, so that no query pauses for that.
    pub fn new(collider: &Collider) -> Self {
        collider.prepare();
        let Some(form) = collider.form() else { return Self::formless(collider) };
        let ((centre, radius), growth, tolerance) = (form.ball(), form.growth(), form.tolerance());
        let (frame, bounds, radius) =
            (form.frame(), form.core_bounds(), radius + growth + tolerance);
        let middle = frame.to_local(centre);
        let half = (bounds.max - middle).sup(&(middle - bounds.min)) * frame.scale;
        let block = |round, filled| Gauge::Block {
            half: half.cast(),
            round,
            growth: growth as f32,
            filled,
        };
        let (gauge, shortfall) = match form {
            Form::Encoded(index) => (Gauge::Field, FIELD_SHORTFALL / index.cells_per_unit),
            Form::Convex(core, _) => match core.profile {
                Profile::Box(_) => (block(false, true), 0.0),
                Profile::Frustum { radii: [a, b], .. } => (block(true, a == b), (a - b).abs()),
            },
            Form::Cells(_) => (block(false, false), radius),
        };
        let spheres = match form {
            Form::Encoded(_) => collider.cover(LANES, FINEST).spheres,
            _ => vec![Sphere { centre, radius }],
        };
        let mut outline = Self {
            radius,
            axes: frame.axes,
            half_size: half.add_scalar(growth + tolerance),
            band: 3.0 * tolerance,
            size: radius,
            overshoot: 0.0,
            shortfall,
            ..Self::bare(centre, gauge)
        };
        let depth = |sphere: &Sphere| match form {
            // A set may last for one query, which a search for its nearest member would dwarf.
            Form::Cells(_) => -sphere.radius,
            _ => -collider.foot(sphere.centre).distance - tolerance,
        };
        let depths: Vec<_> = spheres.iter().map(depth).collect();
        for (lane, (sphere, &depth)) in (0..LANES).zip(spheres.iter().zip(&depths).cycle()) {
            outline.balls.set(lane, (sphere.centre - centre).cast());
            (outline.radii.0[lane], outline.depths.0[lane]) = (sphere.radius as f32, depth as f32);
            outline.overshoot = outline.overshoot.max(sphere.radius - depth);
        }
        outline
    }

    /// A plane, a half-space or an empty set.
    fn formless(collider: &Collider) -> Self {
        let Collider::Primitive(flat) = collider else {
            return Self::bare(Vec3::zeros(), Gauge::Empty);
        };
        let Foot { distance, outwards } = collider.foot(Vec3::zeros());
        let gauge = Gauge::Flat { normal: outwards.cast(), solid: flat.volume() > 0.0 };
        Self {
            radius: BOUNDLESS,
            half_size: Vec3::repeat(BOUNDLESS),
            radii: Lanes([BOUNDLESS as f32; LANES]),
            ..Self::bare(outwards * -distance, gauge)
        }
    }

    fn bare(centre: Vec3, gauge: Gauge) -> Self {
        Self {
            centre,
            radius: 0.0,
            axes: Matrix3::identity(),
            half_size: Vec3::zeros(),
            band: 0.0,
            size: 0.0,
            overshoot: BOUNDLESS,
            shortfall: 0.0,
            balls: StoredPoints::default(),
            radii: Lanes::default(),
            depths: Lanes([-NEVER; LANES]),
            gauge,
        }
    }

    /// Bounds on the distance from this shape, `collider`, to the one that `map` places by it.
    ///
    /// They hold up to rounding, and say nothing of depth in overlap.
    #[inline(always)]
    pub fn bounds_to<S: Simd>(
        &self,
        simd: S,
        collider: &Collider,
        other: &Self,
        map: &Affine,
    ) -> [f32; 2] {
        let [lower, upper] = self.distances(simd, collider, map.apply(other.balls.load(simd)));
        [
            (lower - other.radii.load(simd)).reduce_min(),
            (upper - other.depths.load(simd)).reduce_min(),
        ]
    }

    #[inline(always)]
    fn distances<S: Simd>(
        &self,
        simd: S,
        collider: &Collider,
        points: Points<S>,
    ) -> [f32x16<S>; 2] {
        let never = f32x16::splat(simd, NEVER);
        match self.gauge {
            Gauge::Field => {
                let Some(Form::Encoded(index)) = collider.form() else {
                    unreachable!("it has a field")
                };
                let rough = index.field.rough(simd, index.to_grid.apply(points));
                let (lower, cell) =
                    (rough.lower_squared.sqrt(), index.cells_per_unit.recip() as f32);
                let tolerance = index.tolerance as f32;
                [lower * cell - tolerance, (lower + rough.doubt()).max(0.0) * cell + tolerance]
            }
            Gauge::Block { half, round, growth, filled } => {
                let Points { mut x, mut y, z } = points;
                if round {
                    (x, y) = ((x * x + y * y).sqrt(), y * 0.0);
                }
                let beyond = Points {
                    x: (x.abs() - half.x).max(0.0),
                    y: (y.abs() - half.y).max(0.0),
                    z: (z.abs() - half.z).max(0.0),
                };
                let distances = beyond.norm_squared().sqrt() - growth;
                [distances, if filled { distances } else { never }]
            }
            Gauge::Flat { normal, solid } => {
                let heights = points.dot(Points::splat(simd, normal));
                [if solid { heights } else { heights.abs() }; 2]
            }
            Gauge::Empty => [never; 2],
        }
    }
}
