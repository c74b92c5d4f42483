//! Motions that cannot tunnel.
//!
//! If no point moves farther than r during a span of time, shapes that are more than r apart at its
//! middle are apart throughout. Spans double while that holds, and halve where it fails.

use super::Collider;
use crate::geometry::{Glide, Pose, Vec3};
use crate::{Error, QueryOptions, Result};

/// How much of a motion is free.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    /// Whether the motion may collide.
    pub collides: bool,
    /// It is free at all earlier times, from 0 at its start to 1 at its end.
    pub free_until: f64,
}

impl Sweep {
    /// A span this short, each side of its middle, that cannot be cleared counts as a collision.
    pub(crate) const FINEST: f64 = 1e-5;

    /// Advances from 0 to 1. `is_clear(time, span)` proves all times within `span` of `time` free.
    fn advance(mut is_clear: impl FnMut(f64, f64) -> bool) -> Self {
        let (mut time, mut span) = (0.0, 0.5_f64);
        let mut cleared_last = false;
        while time < 1.0 {
            span = span.min((1.0 - time) / 2.0);
            let clear = is_clear(time + span, span);
            if clear {
                time += 2.0 * span;
                span *= if cleared_last { 2.0 } else { 1.0 };
            } else if span <= Self::FINEST {
                return Self { collides: true, free_until: time };
            } else {
                span /= 2.0;
            }
            cleared_last = clear;
        }
        Self { collides: false, free_until: 1.0 }
    }
}

impl Collider {
    /// Moves `other` from one pose to another: its origin along a line, while it turns the short
    /// way at a steady rate.
    pub fn sweep(
        &self,
        other: &Self,
        from: &Pose,
        to: &Pose,
        options: &QueryOptions,
    ) -> Result<Sweep> {
        options.check(0, 0)?;
        for (name, pose) in [("from", from), ("to", to)] {
            if !pose.is_rigid() {
                return Err(Error::InvalidArgument(format!(
                    "{name} is not a finite, proper rigid pose"
                )));
            }
        }
        [self, other].iter().for_each(|collider| collider.ready(options));
        let glide @ Glide { shift, turn, .. } = &Glide::new(from, to);
        let [start, end] = [from, to].map(|pose| Vec3::from(pose.translation));
        // Either shape may be thought of as the one that swings about the other's origin.
        let lever = other.lever().min(self.lever() + start.norm().max(end.norm()));
        let speed = shift.norm() + if *turn == Vec3::zeros() { 0.0 } else { turn.norm() * lever };
        if !speed.is_finite() {
            return Ok(Sweep { collides: true, free_until: 0.0 });
        }
        Ok(Sweep::advance(|time, span| {
            !self.touches(other, &glide.at(time), options.mode, options.margin + speed * span)
        }))
    }

    /// How far the source reaches from its origin.
    pub(crate) fn lever(&self) -> f64 {
        let bounds = self.bounds();
        if bounds.min <= bounds.max { bounds.min.abs().sup(&bounds.max.abs()).norm() } else { 0.0 }
    }
}
