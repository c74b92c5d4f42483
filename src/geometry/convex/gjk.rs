//! The distance between two convex pieces (Gilbert, Johnson and Keerthi, 1988).

use crate::geometry::Vec3;

/// Flat pieces finish in a few steps, and round ones converge well within this.
const MOST_STEPS: usize = 100;
/// The search ends when its two bounds agree to this share.
const AGREEMENT: f64 = 1e-13;

/// Something convex.
pub trait Support {
    /// A point of it.
    fn centre(&self) -> Vec3;
    /// A point of it that lies farthest along `direction`.
    fn support(&self, direction: Vec3) -> Vec3;
}

/// When a search for a gap may stop early.
#[derive(Clone, Copy)]
pub struct Goal {
    /// Once the gap is shown to exceed this,
    pub beyond: f64,
    /// or to be no more than this,
    pub within: f64,
    /// or neither, with bounds this close.
    pub slack: f64,
}

impl Goal {
    /// For coordinates of order one.
    pub const PRECISE: Self = Self { beyond: f64::INFINITY, within: 1e-13, slack: 1e-13 };

    #[inline(always)]
    pub fn is_met(&self, lower: f64, upper: f64) -> bool {
        let slack = if lower > self.within { self.slack } else { 0.0 };
        lower > self.beyond || upper <= self.within || upper - lower <= slack.max(AGREEMENT * upper)
    }
}

/// The nearest points of two pieces.
#[derive(Clone, Copy)]
pub struct Gap {
    /// The width of a slab that is shown to lie between them, or zero.
    pub lower: f64,
    /// The distance between a pair of their points.
    pub upper: f64,
    pub points: [Vec3; 2],
}

/// A point of the first piece, and its offset from one of the second.
#[derive(Clone, Copy, Default)]
struct Corner {
    on_first: Vec3,
    offset: Vec3,
}

/// Up to three corners, and their weights at the offset nearest to zero.
#[derive(Clone, Copy, Default)]
struct Simplex {
    corners: [Corner; 3],
    weights: [f64; 3],
    count: usize,
    nearest: Vec3,
}

/// A part of a simplex that holds a new corner, and its offset nearest to zero.
#[derive(Clone, Copy)]
struct Face {
    /// How many of the old corners it holds, which they are, and their weights.
    count: usize,
    old: [usize; 2],
    weights: [f64; 2],
    nearest: Vec3,
}

/// The gap between two pieces.
#[inline(always)]
pub fn gap(first: &impl Support, second: &impl Support, goal: Goal) -> Gap {
    let on_first = first.centre();
    let start = Corner { on_first, offset: on_first - second.centre() };
    let mut simplex =
        Simplex { corners: [start; 3], weights: [1.0, 0.0, 0.0], count: 1, nearest: start.offset };
    let mut lower = 0.0_f64;
    for _ in 0..MOST_STEPS {
        let (nearest, upper) = (simplex.nearest, simplex.nearest.norm());
        if upper <= goal.within {
            break;
        }
        let on_first = first.support(-nearest);
        let corner = Corner { on_first, offset: on_first - second.support(nearest) };
        lower = lower.max(corner.offset.dot(&nearest) / upper);
        if goal.is_met(lower, upper) {
            break;
        }
        if lower == 0.0
            && let Some((point, upper)) = simplex.encloses_zero_with(corner)
        {
            return Gap { lower, upper, points: [point; 2] };
        }
        let next = simplex.nearest_face_with(corner.offset);
        if next.nearest.norm_squared() >= nearest.norm_squared() {
            break;
        }
        simplex.become_face(corner, next);
    }
    let Simplex { corners, weights, nearest, .. } = simplex;
    // A thin simplex can misplace its plane, and only its blended corners are sure to be a pair.
    let Corner { on_first, offset } = blend(&corners, &weights);
    let upper = offset.norm();
    Gap { lower: lower.min(upper), upper, points: [on_first, on_first - nearest] }
}

impl Simplex {
    #[inline(always)]
    fn segment(&self, new: Vec3, old: usize) -> Face {
        let span = self.corners[old].offset - new;
        let along = -new.dot(&span) / span.norm_squared();
        let (count, weight, nearest) = if along > 0.0 && along < 1.0 {
            // This form stays square to the segment however short the result is.
            (1, along, span.cross(&new.cross(&span)) / span.norm_squared())
        } else if along >= 1.0 {
            (1, 1.0, self.corners[old].offset)
        } else {
            (0, 0.0, new)
        };
        Face { count, old: [old; 2], weights: [weight, 0.0], nearest }
    }

    /// Nothing, if the nearest point is on its edge.
    #[inline(always)]
    fn triangle(&self, new: Vec3, old: [usize; 2]) -> Option<Face> {
        let (u, v) = (self.corners[old[0]].offset - new, self.corners[old[1]].offset - new);
        let normal = u.cross(&v);
        let scale = normal.norm_squared().recip();
        let (s, t) = (v.cross(&new).dot(&normal) * scale, new.cross(&u).dot(&normal) * scale);
        let is_solid = normal.norm_squared() > 1e-24 * u.norm_squared() * v.norm_squared();
        ((s > 0.0) & (t > 0.0) & (s + t < 1.0) & is_solid).then_some(Face {
            count: 2,
            old,
            weights: [s, t],
            nearest: normal * (new.dot(&normal) * scale),
        })
    }

    #[inline(always)]
    fn nearest_face_with(&self, new: Vec3) -> Face {
        let mut best =
            Face { count: 0, old: [0; 2], weights: [0.0; 2], nearest: Vec3::repeat(f64::INFINITY) };
        let mut consider = |face: Face| {
            if face.nearest.norm_squared() < best.nearest.norm_squared() {
                best = face;
            }
        };
        // The old corners whose segments are in question, as bits.
        let mut ends = u32::from(self.count == 1);
        for old in [[0, 1], [1, 2], [2, 0]].into_iter().take([0, 0, 1, 3][self.count]) {
            match self.triangle(new, old) {
                Some(face) => consider(face),
                None => ends |= 1 << old[0] | 1 << old[1],
            }
        }
        for old in 0..3 {
            if ends >> old & 1 == 1 {
                consider(self.segment(new, old));
            }
        }
        best
    }

    #[inline(always)]
    fn become_face(&mut self, new: Corner, Face { count, old, weights: [s, t], nearest }: Face) {
        let corners = [new, self.corners[old[0]], self.corners[old[1]]];
        *self = Self { corners, weights: [1.0 - s - t, s, t], count: count + 1, nearest };
    }

    /// A point of the first piece and how far it can be from the second, if the four corners'
    /// offsets seem to surround zero.
    fn encloses_zero_with(&self, new: Corner) -> Option<(Vec3, f64)> {
        if self.count < 3 {
            return None;
        }
        let corners = [self.corners[0], self.corners[1], self.corners[2], new];
        let [a, b, c, d] = corners.map(|corner| corner.offset);
        let (ab, cd) = (a.cross(&b), c.cross(&d));
        let volumes = [b.dot(&cd), -a.dot(&cd), d.dot(&ab), -c.dot(&ab)];
        let total: f64 = volumes.iter().sum();
        volumes.iter().all(|volume| volume * total > 0.0).then(|| {
            let mean = blend(&corners, &volumes.map(|volume| volume / total));
            (mean.on_first, mean.offset.norm())
        })
    }
}

#[inline(always)]
fn blend(corners: &[Corner], weights: &[f64]) -> Corner {
    corners.iter().zip(weights).fold(Corner::default(), |sum, (corner, &weight)| Corner {
        on_first: sum.on_first + corner.on_first * weight,
        offset: sum.offset + corner.offset * weight,
    })
}
