//! Shapes at poses, and the questions about two of them.

use fearless_simd::prelude::*;

use super::Geometry;
use super::outline::Outline;
use super::rigid::Rigid;
use crate::geometry::Vec3;
use crate::query::cells::{LARGEST, checked_length};
use crate::{Distance, Error, Mode, Pose, Result};

/// The relative error of the tests in single precision.
pub const ROUNDING: f64 = 4e-6;

/// A rotation this close to orthonormal is as good as double precision can make it.
const EXACT: f64 = 1e-14;

/// Where a shape is, and the clearance that it keeps.
#[derive(Clone, Copy)]
pub struct Stance {
    /// The source's axes, at the centre of its outline.
    pub frame: Rigid,
    pub margin: f64,
}

impl Stance {
    #[inline(always)]
    pub fn new(geometry: &Geometry, pose: &Pose, margin: f64) -> Result<Self> {
        let mut frame = if pose.is_rigid_within(EXACT) {
            Rigid::from(pose)
        } else {
            Rigid::from(&rectified(pose)?)
        };
        let (outline, mut fits) = (geometry.outline(), (0.0..=LARGEST).contains(&margin));
        let [x, y, z] = outline.centre.data.0[0];
        for row in &mut frame.0 {
            fits &= row[3].abs() <= LARGEST;
            row[3] += row[0] * x + row[1] * y + row[2] * z;
            fits &= row[3].abs() + outline.size <= 3.0 * LARGEST;
        }
        if fits {
            Ok(Self { frame, margin })
        } else {
            Err(checked_length("margin", margin).err().unwrap_or_else(too_far))
        }
    }
}

/// The nearest exact rotation, so that round-off is not multiplied by distances across a scene.
pub fn rectified(pose: &Pose) -> Result<Pose> {
    if !pose.is_rigid() {
        return Err(Error::InvalidArgument("pose is not a finite, proper rigid pose".into()));
    }
    if pose.translation.iter().any(|x| x.abs() > LARGEST) {
        return Err(too_far());
    }
    let mut rotation = pose.matrix();
    for _ in 0..2 {
        let excess = rotation.tr_mul(&rotation) - nalgebra::Matrix3::identity();
        if excess.amax() < EXACT / 8.0 {
            break;
        }
        rotation -= rotation * excess / 2.0;
    }
    Ok(Pose::new(rotation, pose.translation.into()))
}

#[cold]
fn too_far() -> Error {
    Error::InvalidArgument(format!("a body must lie within {LARGEST:e} of the scene's origin"))
}

#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub geometry: &'a Geometry,
    pub outline: &'a Outline,
    pub stance: &'a Stance,
}

/// Bounds on the distance between two sources, wide enough that every verdict agrees with them.
#[derive(Clone, Copy)]
pub struct Glance {
    pub lower: f64,
    pub upper: f64,
    /// About how far the lower bound can fall short.
    pub looseness: f64,
}

impl<'a> Placed<'a> {
    #[inline(always)]
    pub fn new(geometry: &'a Geometry, stance: &'a Stance) -> Self {
        Self { geometry, outline: geometry.outline(), stance }
    }

    #[inline(always)]
    pub fn centre(&self) -> Vec3 {
        self.stance.frame.origin()
    }

    /// No verdict on the shape alone reaches beyond this from its centre.
    #[inline(always)]
    pub fn radius(&self) -> f64 {
        self.outline.radius + self.outline.band
    }

    /// Whether the balls around the two come within `reach`.
    #[inline(always)]
    pub fn is_near(&self, other: &Self, reach: f64) -> bool {
        let reach = (self.radius() + other.radius() + reach) * (1.0 + ROUNDING);
        (self.centre() - other.centre()).norm_squared() <= reach * reach
    }

    #[inline(always)]
    pub fn glance<S: Simd>(&self, simd: S, other: &Self) -> Glance {
        let looseness =
            |gauge: &Self, balls: &Self| gauge.outline.shortfall + balls.outline.overshoot;
        let (gauge, balls) = if looseness(self, other) <= looseness(other, self) {
            (self, other)
        } else {
            (other, self)
        };
        let view = gauge.stance.frame.view_of(simd, &balls.stance.frame);
        let [lower, upper] =
            gauge.outline.bounds_to(simd, gauge.geometry, balls.outline, &view.rounded());
        let [x, y, z] = view.origin().data.0[0];
        let extent = x.abs() + y.abs() + z.abs() + self.outline.size + other.outline.size;
        // The last term keeps squares from underflowing.
        let doubt = self.outline.band + other.outline.band + ROUNDING * extent + 1e-15;
        Glance {
            lower: f64::from(lower) - doubt,
            upper: f64::from(upper) + doubt,
            looseness: looseness(gauge, balls),
        }
    }

    /// The pose of the other's source in this one's.
    #[inline(always)]
    fn pose_of(&self, other: &Self) -> Pose {
        let (own, theirs) = (self.stance.frame.pose().matrix(), other.stance.frame.pose().matrix());
        let rotation = own.tr_mul(&theirs);
        let offset = own.tr_mul(&(other.centre() - self.centre()));
        Pose::new(rotation, offset + self.outline.centre - rotation * other.outline.centre)
    }

    /// The shapes' own verdict.
    #[inline(always)]
    pub fn touches(&self, other: &Self, mode: Mode, margin: f64) -> bool {
        let offsets =
            self.centre().amax() + self.outline.centre.amax() + other.outline.centre.amax();
        let margin = margin + 8.0 * f64::EPSILON * offsets;
        self.geometry.touches(other.geometry, &self.pose_of(other), mode, margin)
    }

    /// The distance between the shapes once each is grown by its `margins`, in the scene's frame.
    pub fn separation(&self, other: &Self, margins: [f64; 2], cutoff: f64) -> Distance {
        let margin = margins[0] + margins[1];
        let found = self.geometry.separation(other.geometry, &self.pose_of(other), cutoff + margin);
        if found.upper == f64::INFINITY {
            return Distance::beyond(found.lower - margin);
        }
        let frame = self.stance.frame.pose();
        let normal = frame.matrix() * Vec3::from(found.normal);
        let place = |point: [f64; 3], by: f64| {
            (frame.apply(Vec3::from(point) - self.outline.centre) + normal * by).into()
        };
        Distance {
            lower: found.lower - margin,
            upper: found.upper - margin,
            point_a: place(found.point_a, margins[0]),
            point_b: place(found.point_b, -margins[1]),
            normal: normal.into(),
        }
    }
}
