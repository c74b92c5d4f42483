//! Rigid placements.

use nalgebra::{Matrix3, Rotation3, UnitQuaternion};

use super::Vec3;

/// Places shape b in a's frame: `x_a = rotation * x_b + translation`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// A proper rotation, row-major.
    pub rotation: [f64; 9],
    /// In the shapes' units.
    pub translation: [f64; 3],
}

impl Pose {
    /// The pose that moves nothing.
    pub const IDENTITY: Self =
        Self { rotation: [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0], translation: [0.0; 3] };

    /// How far a rotation's entries may be from orthonormal: ample for single precision.
    pub const ROUND_OFF: f64 = 1e-5;

    /// A pose from a rotation matrix and a translation.
    #[inline(always)]
    pub fn new(rotation: Matrix3<f64>, translation: Vec3) -> Self {
        Self {
            rotation: std::array::from_fn(|i| rotation[(i / 3, i % 3)]),
            translation: translation.into(),
        }
    }

    /// The rotation as a matrix.
    #[inline(always)]
    pub fn matrix(&self) -> Matrix3<f64> {
        let [a, b, c, d, e, f, g, h, i] = self.rotation;
        Matrix3::new(a, b, c, d, e, f, g, h, i)
    }

    /// Whether the pose is finite, with a proper rotation to within [`Self::ROUND_OFF`].
    #[inline(always)]
    pub fn is_rigid(&self) -> bool {
        self.is_rigid_within(Self::ROUND_OFF)
    }

    #[inline(always)]
    pub(crate) fn is_rigid_within(&self, round_off: f64) -> bool {
        let [a, b, c, d, e, f, g, h, i] = self.rotation;
        let [x, y, z] = self.translation;
        // Two orthonormal rows and their cross product. A number times zero is zero if it is finite.
        let errors = [
            a * a + b * b + c * c - 1.0,
            d * d + e * e + f * f - 1.0,
            a * d + b * e + c * f,
            b * f - c * e - g,
            c * d - a * f - h,
            a * e - b * d - i,
            x * 0.0 + y * 0.0 + z * 0.0,
        ];
        errors.iter().fold(true, |rigid, error| rigid & (error.abs() <= round_off))
    }

    /// Where a point of b lies in a's frame.
    #[inline(always)]
    pub fn apply(&self, point: Vec3) -> Vec3 {
        self.matrix() * point + Vec3::from(self.translation)
    }

    /// The pose that applies `inner`, and then this one.
    #[inline(always)]
    pub fn after(&self, inner: &Self) -> Self {
        Self::new(self.matrix() * inner.matrix(), self.apply(inner.translation.into()))
    }

    /// The pose that places a in b's frame.
    #[inline(always)]
    pub fn inverse(&self) -> Self {
        let back = self.matrix().transpose();
        Self::new(back, -(back * Vec3::from(self.translation)))
    }
}

/// A motion in which the origin follows a line, while the axes turn the short way at a steady rate.
pub(crate) struct Glide {
    start: Pose,
    pub shift: Vec3,
    /// Along the axis, and as long as the angle.
    pub turn: Vec3,
}

impl Glide {
    pub fn new(start: &Pose, end: &Pose) -> Self {
        let turn = Rotation3::from_matrix_unchecked(end.matrix() * start.matrix().transpose());
        let turn = UnitQuaternion::new_normalize(*UnitQuaternion::from_rotation_matrix(&turn));
        let shift = Vec3::from(end.translation) - Vec3::from(start.translation);
        Self { start: *start, shift, turn: turn.scaled_axis() }
    }

    /// The pose at a time from 0 to 1.
    #[inline]
    pub fn at(&self, time: f64) -> Pose {
        let rotation = *Rotation3::new(self.turn * time).matrix() * self.start.matrix();
        Pose::new(rotation, Vec3::from(self.start.translation) + self.shift * time)
    }
}
