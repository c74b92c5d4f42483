//! Convex pieces in double precision.

mod facets;
mod gjk;

use nalgebra::{Matrix3, Vector2};

use super::{Bounds, Similarity, Vec3};
pub use gjk::{Gap, Goal, Support, gap};

/// A convex solid about its own origin.
#[derive(Clone, Copy, Debug)]
pub enum Profile {
    /// Half of each side, any of which may be zero.
    Box(Vec3),
    /// About the z axis, with the radii of its bottom and its top.
    Frustum { radii: [f64; 2], half_height: f64 },
}

/// A profile, placed.
#[derive(Clone, Copy, Debug)]
pub struct Core {
    pub profile: Profile,
    pub centre: Vec3,
    pub axes: Matrix3<f64>,
}

/// The nearest point of a surface.
#[derive(Clone, Copy)]
pub struct Foot {
    /// Negative inside.
    pub distance: f64,
    /// The unit direction in which that rises fastest.
    pub outwards: Vec3,
}

impl Core {
    #[inline(always)]
    pub fn upright(profile: Profile, centre: Vec3) -> Self {
        Self { profile, centre, axes: Matrix3::identity() }
    }

    #[inline(always)]
    pub fn point(point: Vec3) -> Self {
        Self::upright(Profile::Box(Vec3::zeros()), point)
    }

    pub fn around(bounds: Bounds) -> Self {
        Self::upright(Profile::Box(bounds.size() / 2.0), bounds.centre())
    }

    /// Half the sides of the box around it.
    #[inline(always)]
    pub fn half_size(&self) -> Vec3 {
        match self.profile {
            Profile::Box(half) => half,
            Profile::Frustum { radii: [a, b], half_height } => {
                Vec3::new(a.max(b), a.max(b), half_height)
            }
        }
    }

    /// How far it reaches from its centre.
    #[inline(always)]
    pub fn radius(&self) -> f64 {
        match self.profile {
            Profile::Box(half) => half.norm(),
            Profile::Frustum { .. } => self.half_size().yz().norm(),
        }
    }

    pub fn foot(&self, point: Vec3) -> Foot {
        let local = self.axes.tr_mul(&(point - self.centre));
        let (distance, outwards) = match self.profile {
            Profile::Box(half) => {
                let beyond = local.abs() - half;
                let (outside, sides) = (beyond.sup(&Vec3::zeros()), local.map(f64::signum));
                match outside.try_normalize(0.0) {
                    Some(away) => (outside.norm(), away.component_mul(&sides)),
                    None => (beyond.max(), Vec3::ith(beyond.imax(), sides[beyond.imax()])),
                }
            }
            Profile::Frustum { radii, half_height } => {
                let radial = local.xy().try_normalize(0.0).unwrap_or(Vector2::x());
                let section = Vector2::new(local.xy().norm(), local.z);
                let (distance, away) = from_trapezium(section, radii, half_height);
                (distance, (radial * away.x).push(away.y))
            }
        };
        Foot { distance, outwards: self.axes * outwards }
    }
}

/// The signed distance and its gradient, in a half-plane through a frustum's axis.
fn from_trapezium(point: Vector2<f64>, radii: [f64; 2], half: f64) -> (f64, Vector2<f64>) {
    let (low, high) = (Vector2::new(radii[0], -half), Vector2::new(radii[1], half));
    let side = high - low;
    let normal = Vector2::new(side.y, -side.x).normalize();
    let (past_side, past_end) = ((point - low).dot(&normal), point.y.abs() - half);
    let end = Vector2::new(0.0, point.y.signum());
    if past_side <= 0.0 && past_end <= 0.0 {
        return if past_side > past_end { (past_side, normal) } else { (past_end, end) };
    }
    if past_end > 0.0 && point.x <= radii[usize::from(point.y > 0.0)] {
        return (past_end, end);
    }
    let offset =
        point - low - side * ((point - low).dot(&side) / side.norm_squared()).clamp(0.0, 1.0);
    (offset.norm(), offset.try_normalize(0.0).unwrap_or(normal))
}

/// One convex piece of a shape.
#[derive(Clone, Copy, Debug)]
pub enum Convex {
    Triangle([Vec3; 3]),
    Core(Core),
}

impl Convex {
    #[inline(always)]
    pub fn point(point: Vec3) -> Self {
        Self::Core(Core::point(point))
    }

    #[inline(always)]
    pub fn mapped(&self, map: &Similarity) -> Self {
        match *self {
            Self::Triangle([a, b, c]) => Self::Triangle([map.apply(a), map.apply(b), map.apply(c)]),
            Self::Core(Core { profile, centre, axes }) => {
                let profile = match profile {
                    Profile::Box(half) => Profile::Box(half * map.scale),
                    Profile::Frustum { radii: [a, b], half_height } => Profile::Frustum {
                        radii: [a * map.scale, b * map.scale],
                        half_height: half_height * map.scale,
                    },
                };
                Self::Core(Core { profile, centre: map.apply(centre), axes: map.rotation * axes })
            }
        }
    }

    #[inline(never)]
    pub fn gap(&self, other: &Self, goal: Goal) -> Gap {
        if let (Self::Core(core), Self::Core(Core { profile: Profile::Box(half), centre, .. })) =
            (self, other)
            && *half == Vec3::zeros()
            && core.axes == Matrix3::identity()
        {
            let Foot { distance, outwards } = core.foot(*centre);
            let gap = distance.max(0.0);
            return Gap { lower: gap, upper: gap, points: [centre - outwards * gap, *centre] };
        }
        let found = gap(self, other, goal);
        if goal.is_met(found.lower, found.upper) {
            found
        } else {
            facets::gap(self, other).unwrap_or(found)
        }
    }
}

impl Support for Convex {
    #[inline(always)]
    fn centre(&self) -> Vec3 {
        match self {
            Self::Triangle([a, b, c]) => (a + b + c) / 3.0,
            Self::Core(core) => core.centre,
        }
    }

    #[inline(always)]
    fn support(&self, direction: Vec3) -> Vec3 {
        match self {
            Self::Triangle([a, b, c]) => {
                let better = if (b - a).dot(&direction) > 0.0 { b } else { a };
                *if (c - better).dot(&direction) > 0.0 { c } else { better }
            }
            Self::Core(Core { profile, centre, axes }) => {
                let along = axes.tr_mul(&direction);
                let local = match *profile {
                    Profile::Box(half) => half.zip_map(&along, f64::copysign),
                    Profile::Frustum { radii: [low, high], half_height } => {
                        let sideways = along.xy().norm();
                        let top = (high - low) * sideways + 2.0 * half_height * along.z > 0.0;
                        let (radius, z) =
                            if top { (high, half_height) } else { (low, -half_height) };
                        (along.xy() * (radius / sideways.max(1e-150))).push(z)
                    }
                };
                centre + axes * local
            }
        }
    }
}
