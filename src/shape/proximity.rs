//! Distances and contacts.

use fearless_simd::Level;

use super::collider::{Collider, for_each};
use super::primitive::{Kind, Primitive};
use crate::geometry::convex::Foot;
use crate::geometry::simd::dispatch;
use crate::geometry::{Pose, Vec3, Vec3f};
use crate::query::proximity::{Contact, Couple, Distance};
use crate::{Mode, QueryOptions, Result};

/// How far a point is from a shape's surface.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SignedDistance {
    /// Negative inside. It is infinite for a point that is not finite, and for an empty shape.
    pub distance: f32,
    /// The unit direction in which the distance rises fastest, or zero where it is infinite.
    pub gradient: [f32; 3],
}

impl Collider {
    /// Brackets the distance to each pose of `other`. The mode and the margin play no part.
    ///
    /// Shapes shown to be more than `cutoff` apart get only a lower bound. It may be infinite.
    pub fn distance(
        &self,
        other: &Self,
        poses: &[Pose],
        cutoff: f64,
        options: &QueryOptions,
        out: &mut [Distance],
    ) -> Result<()> {
        Distance::check_cutoff(cutoff)?;
        self.for_poses(other, poses, options, out, |pose| self.separation(other, pose, cutoff))
    }

    /// [`Self::distance`] for one pose, which must be rigid. The cut-off may be negative.
    pub(crate) fn separation(&self, other: &Self, pose: &Pose, cutoff: f64) -> Distance {
        let ask = |couple: &Couple| dispatch!(Level::new(), simd => couple.distance(simd, cutoff));
        self.as_couple(other, pose, ask).unwrap_or_else(|distance| distance)
    }

    /// Fills `out` with contacts, deepest first, and returns how many. There is one at least
    /// exactly when [`Self::collide`] answers 1.
    pub fn contacts(
        &self,
        other: &Self,
        pose: &Pose,
        options: &QueryOptions,
        out: &mut [Contact],
    ) -> Result<usize> {
        let mut hit = [0];
        options.check(0, 0)?;
        self.collide(other, &[*pose], options, &mut hit)?;
        if hit == [0] || out.is_empty() {
            return Ok(0);
        }
        let ask = |couple: &Couple| {
            let reach = options.margin + couple.tolerance();
            dispatch!(Level::new(), simd => couple.contacts(simd, options.mode, reach, out))
        };
        Ok(self.as_couple(other, pose, ask).unwrap_or_else(|distance| {
            out[0] = distance.into();
            1
        }))
    }

    /// Each point's signed distance and its gradient. The margin is subtracted.
    ///
    /// A descriptor's is within its tolerance of the source's. Safe mode subtracts that too.
    pub fn signed_distance(
        &self,
        points: &[[f32; 3]],
        options: &QueryOptions,
        out: &mut [SignedDistance],
    ) -> Result<()> {
        options.check(points.len(), out.len())?;
        self.ready(options);
        let less = options.margin + if options.mode == Mode::Safe { self.tolerance() } else { 0.0 };
        for_each(points, out, options, |&point| {
            let Foot { distance, outwards } = self.foot(Vec3f::from(point).cast());
            SignedDistance { distance: (distance - less) as f32, gradient: outwards.cast().into() }
        });
        Ok(())
    }

    pub(crate) fn foot(&self, point: Vec3) -> Foot {
        let nowhere = Foot { distance: f64::INFINITY, outwards: Vec3::zeros() };
        match self {
            _ if !point.iter().all(|x| x.is_finite()) => nowhere,
            &Self::Primitive(Primitive(Kind::Flat { normal, offset, solid })) => {
                let height = point.dot(&normal) - offset;
                let side = if solid { 1.0 } else { height.signum() };
                Foot { distance: height * side, outwards: normal * side }
            }
            _ => self.form().map_or(nowhere, |form| form.foot(point)),
        }
    }
}
