//! Anything that can be queried: an encoded shape, a primitive or a set of cells.

use fearless_simd::Level;

use super::Shape;
use super::primitive::{Kind, Primitive, stand_in};
use crate::geometry::convex::Core;
use crate::geometry::simd::dispatch;
use crate::geometry::{Bounds, Pose, Vec3, Vec3f};
use crate::query::cells::Cells;
use crate::query::collide::{Pair, refusal};
use crate::query::proximity::{Couple, Distance, Form};
use crate::query::threads::run_batch;
use crate::{Mode, QueryOptions, Result};

/// How many queries are worth handing to another thread.
pub(super) const GRAIN: usize = 128;

/// Any kind of shape. It never changes, and any number of threads may query it.
pub enum Collider {
    /// A descriptor, perhaps with its source.
    Shape(Box<Shape>),
    /// A sphere, a box or the like.
    Primitive(Primitive),
    /// Points or voxels.
    Cells(Cells),
}

impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        Self::Shape(Box::new(shape))
    }
}

impl From<Primitive> for Collider {
    fn from(primitive: Primitive) -> Self {
        Self::Primitive(primitive)
    }
}

impl From<Cells> for Collider {
    fn from(cells: Cells) -> Self {
        Self::Cells(cells)
    }
}

impl Collider {
    /// The tolerance that answers carry. It is zero for all but a descriptor with no source.
    pub fn tolerance(&self) -> f64 {
        match self {
            Self::Shape(shape) if shape.source().is_none() => shape.tolerance(),
            _ => 0.0,
        }
    }

    /// A box around the source. It is infinite for a plane, and inverted for an empty set.
    pub fn bounds(&self) -> Bounds {
        let grown = |Bounds { min, max }, by: f64| Bounds {
            min: min.add_scalar(-by),
            max: max.add_scalar(by),
        };
        match self {
            Self::Shape(shape) => shape.aligned_box(),
            Self::Cells(cells) => grown(cells.core_bounds(), cells.radius),
            Self::Primitive(Primitive(Kind::Bounded(core, growth))) => {
                grown(Form::Convex(core, *growth).core_bounds(), *growth)
            }
            Self::Primitive(_) => grown(Bounds::of([Vec3::zeros()]), f64::INFINITY),
        }
    }

    /// Builds what queries need now, and not during the first of them.
    pub fn prepare(&self) {
        if let Self::Shape(shape) = self {
            shape.prepare();
        }
    }

    /// The heap memory that it holds now.
    pub fn memory_bytes(&self) -> usize {
        match self {
            Self::Shape(shape) => shape.memory_bytes(),
            Self::Primitive(_) => 0,
            Self::Cells(cells) => cells.memory_bytes(),
        }
    }

    /// The form that the searches take, unless it is flat or empty.
    #[inline(always)]
    pub(crate) fn form(&self) -> Option<Form<'_>> {
        match self {
            Self::Shape(shape) => Some(Form::Encoded(shape.index(0))),
            Self::Primitive(Primitive(Kind::Bounded(core, growth))) => {
                Some(Form::Convex(core, *growth))
            }
            Self::Cells(cells) if !cells.is_empty() => Some(Form::Cells(cells)),
            _ => None,
        }
    }

    /// Builds an encoded shape's index with no more threads than a query may use.
    pub(super) fn ready(&self, options: &QueryOptions) {
        if let Self::Shape(shape) = self {
            shape.index(options.threads);
        }
    }

    /// Asks about the two as a couple. If they make none, their distance is the error.
    #[inline(always)]
    pub(super) fn as_couple<T>(
        &self,
        other: &Self,
        pose: &Pose,
        ask: impl FnOnce(&Couple) -> T,
    ) -> std::result::Result<T, Distance> {
        let ball =
            |form: Form, pose: &Pose| (pose.apply(form.ball().0), form.ball().1 + form.growth());
        // A stand-in is centred, so that single precision serves however far along the plane it is.
        let (core, centre);
        let (mut pose, mut origin) = (*pose, Vec3::zeros());
        let forms = match ((self, self.form()), (other, other.form())) {
            ((_, Some(a)), (_, Some(b))) => [a, b],
            (
                (&Self::Primitive(Primitive(Kind::Flat { normal, offset, solid })), _),
                (_, Some(b)),
            ) => {
                (core, centre) = stand_in(normal, offset, solid, ball(b, &pose));
                (pose.translation, origin) =
                    ((Vec3::from(pose.translation) - centre).into(), centre);
                [Form::Convex(&core, 0.0), b]
            }
            (
                (_, Some(a)),
                (&Self::Primitive(Primitive(Kind::Flat { normal, offset, solid })), _),
            ) => {
                (core, centre) = stand_in(normal, offset, solid, ball(a, &pose.inverse()));
                pose.translation = pose.apply(centre).into();
                [a, Form::Convex(&core, 0.0)]
            }
            ((Self::Primitive(a), _), (Self::Primitive(b), _)) => {
                return Err(a.flat_distance(b, &pose));
            }
            _ => return Err(Distance::beyond(f64::INFINITY)),
        };
        let (mut couple, points);
        couple = Couple::new(forms, &pose);
        if couple.has_speck() {
            points = forms.map(|form| Core::point(form.ball().0));
            couple = couple.without_specks(&points, &pose);
        }
        couple.origin = origin;
        Ok(ask(&couple))
    }

    /// [`Self::collide`] for one pose, which must be rigid, and a valid margin.
    #[inline]
    pub(crate) fn touches(&self, other: &Self, pose: &Pose, mode: Mode, margin: f64) -> bool {
        if let (Self::Shape(a), Self::Shape(b)) = (self, other) {
            let (a, b, options) =
                (a.index(0), b.index(0), QueryOptions { mode, margin, ..Default::default() });
            return dispatch!(a.level, simd => Pair::new(a, b, &options).verdict(simd, pose));
        }
        let ask = |couple: &Couple| {
            let reach = margin + if mode == Mode::Safe { couple.tolerance() } else { 0.0 };
            dispatch!(Level::new(), simd => couple.are_within(simd, reach))
        };
        self.as_couple(other, pose, ask).unwrap_or_else(|distance| distance.lower <= margin)
    }

    /// Writes 1 for each pose of `other` that collides with this shape or comes within the margin.
    #[inline]
    pub fn collide(
        &self,
        other: &Self,
        poses: &[Pose],
        options: &QueryOptions,
        out: &mut [u8],
    ) -> Result<()> {
        if let (Self::Shape(a), Self::Shape(b)) = (self, other) {
            return a.collide(b, poses, options, out);
        }
        self.for_poses(other, poses, options, out, |pose| {
            self.touches(other, pose, options.mode, options.margin).into()
        })
    }

    /// Checks a batch, and answers each pose.
    #[inline(never)]
    pub(super) fn for_poses<T: Send>(
        &self,
        other: &Self,
        poses: &[Pose],
        options: &QueryOptions,
        out: &mut [T],
        answer: impl Fn(&Pose) -> T + Sync,
    ) -> Result<()> {
        options.check(poses.len(), out.len())?;
        if !poses.iter().all(Pose::is_rigid) {
            return Err(refusal(poses));
        }
        [self, other].iter().for_each(|collider| collider.ready(options));
        for_each(poses, out, options, answer);
        Ok(())
    }

    /// Writes 1 for each point in the solid or within the margin of it, and 0 for the rest.
    ///
    /// A point that is not finite is outside.
    #[inline]
    pub fn contains(
        &self,
        points: &[[f32; 3]],
        options: &QueryOptions,
        out: &mut [u8],
    ) -> Result<()> {
        if let Self::Shape(shape) = self {
            return shape.contains(points, options, out);
        }
        options.check(points.len(), out.len())?;
        for_each(points, out, options, |&point| {
            let point: Vec3 = Vec3f::from(point).cast();
            u8::from(
                point.iter().all(|x| x.is_finite())
                    && match self.form() {
                        Some(cells @ Form::Cells(_)) => {
                            dispatch!(Level::new(), simd => cells.is_near(simd, point, options.margin))
                        }
                        _ => self.foot(point).distance <= options.margin,
                    },
            )
        });
        Ok(())
    }
}

/// Answers each query, on the threads that the options allow.
pub(super) fn for_each<Q: Sync, T: Send>(
    queries: &[Q],
    out: &mut [T],
    options: &QueryOptions,
    answer: impl Fn(&Q) -> T + Sync,
) {
    run_batch(queries, out, options.threads, GRAIN, |queries, out| {
        queries.iter().zip(out).for_each(|(query, out)| *out = answer(query));
        true
    });
}
