//! Shapes that are placed for one query only, against each other or against a scene.

use smallvec::SmallVec;

use super::inquiry::{Closest, Inquiry, Lineup, Party};
use super::motion::{Motion, Outcome, sweep};
use super::placed::{Stance, rectified};
use super::{Geometry, Scene};
use crate::geometry::Glide;
use crate::{Error, Pose, QueryOptions, Result};

/// The most guests that can be tested against each other. Every pair is looked at.
pub const MOST_AMONG: usize = 4096;

/// A shape, placed in the scene's frame.
#[derive(Clone, Copy)]
pub struct Guest<'a> {
    /// The shape.
    pub geometry: &'a Geometry,
    /// Where it is, or where its motion starts.
    pub pose: Pose,
    /// A clearance that it keeps.
    pub margin: f64,
}

/// Guests, and the pairs to ask about. Nothing is changed, so many threads may share the scene.
#[derive(Clone, Copy)]
pub struct Guests<'a> {
    /// The first party of each pair is one of these.
    pub guests: &'a [Guest<'a>],
    /// The second is one of its bodies or, if there is no scene, a later guest.
    pub scene: Option<&'a Scene>,
    /// So many guests, from the first, are not tested against each other.
    pub unpaired: usize,
    /// Whether a pair counts. Only close pairs are asked about, perhaps more than once.
    pub filter: &'a dyn Fn([Party; 2]) -> bool,
}

impl Guests<'_> {
    fn inquire<T>(&self, ask: impl FnOnce(Inquiry) -> Result<T>) -> Result<T> {
        let count = if self.scene.is_some() { 0 } else { self.guests.len() };
        if count > MOST_AMONG {
            let cause = format!("{count} guests are more than {MOST_AMONG}: put them in a scene");
            return Err(Error::InvalidArgument(cause));
        }
        let mut lineup = Lineup::new();
        for (index, &Guest { geometry, ref pose, margin }) in self.guests.iter().enumerate() {
            lineup.push((
                geometry,
                Stance::new(geometry, pose, margin).map_err(named("guests", index))?,
            ));
        }
        let mut among = SmallVec::<[_; 128]>::new();
        for b in self.unpaired.min(count) as u32..count as u32 {
            among.extend((0..b).map(|a| [a, b]));
        }
        let Self { scene, filter, .. } = *self;
        ask(Inquiry { scene, guests: Some(&lineup), among: &among, margins_among: true, filter })
    }

    /// Whether any pair collides.
    pub fn collide(&self, options: &QueryOptions) -> Result<bool> {
        self.inquire(|inquiry| inquiry.collides(options))
    }

    /// Up to `most` pairs that collide.
    pub fn pairs(&self, most: usize, options: &QueryOptions) -> Result<Vec<[Party; 2]>> {
        self.inquire(|inquiry| inquiry.pairs(most, options))
    }

    /// The least distance of any pair, with each shape grown by its margin.
    pub fn closest(&self, cutoff: f64, options: &QueryOptions) -> Result<Closest> {
        self.inquire(|inquiry| inquiry.closest(cutoff, options))
    }

    /// Moves each guest to its pose in `ends`, as [`crate::Collider::sweep`] does. With a
    /// collision comes its pair. The time is 0 then, unless the `earliest` is asked for.
    pub fn sweep(&self, ends: &[Pose], earliest: bool, options: &QueryOptions) -> Result<Outcome> {
        if ends.len() != self.guests.len() {
            let cause = format!("{} guests have {} ends", self.guests.len(), ends.len());
            return Err(Error::InvalidArgument(cause));
        }
        self.inquire(|inquiry| {
            let each = (self.guests.iter().zip(ends).enumerate())
                .map(|(index, (guest, end))| Path::new(guest, end).map_err(named("ends", index)));
            let mut paths =
                Paths { paths: each.collect::<Result<_>>()?, among: inquiry.among, span: 0.0 };
            sweep(&inquiry, &mut paths, earliest, options)
        })
    }
}

fn named(array: &str, index: usize) -> impl FnOnce(Error) -> Error {
    move |cause| Error::InvalidArgument(format!("{array}[{index}]: {cause}"))
}

struct Path<'a> {
    guest: Guest<'a>,
    glide: Glide,
    /// No point moves faster than this because of the turn.
    swing: f64,
}

impl<'a> Path<'a> {
    fn new(guest: &Guest<'a>, end: &Pose) -> Result<Self> {
        let (start, end, outline) =
            (rectified(&guest.pose)?, rectified(end)?, guest.geometry.outline());
        let glide @ Glide { turn, .. } = Glide::new(&start, &end);
        let swing =
            turn.cross(&(start.matrix() * outline.centre)).norm() + turn.norm() * outline.radius;
        Ok(Self { guest: *guest, glide, swing })
    }
}

struct Paths<'a> {
    paths: SmallVec<[Path<'a>; 4]>,
    among: &'a [[u32; 2]],
    span: f64,
}

impl<'a> Motion<'a> for Paths<'a> {
    fn go_to(&mut self, time: f64, span: f64, lineup: &mut Lineup<'a>) {
        self.span = span;
        lineup.clear();
        for Path { guest: Guest { geometry, margin, .. }, glide, .. } in &self.paths {
            let pose = glide.at(time);
            let centred =
                Pose { translation: pose.apply(geometry.outline().centre).into(), ..pose };
            lineup.push((geometry, Stance { frame: (&centred).into(), margin: *margin }));
        }
    }

    fn travel(&self, guest: usize) -> f64 {
        (self.paths[guest].glide.shift.norm() + self.paths[guest].swing) * self.span
    }

    fn travel_between(&self, pair: usize) -> f64 {
        let [a, b] = self.among[pair].map(|guest| &self.paths[guest as usize]);
        ((a.glide.shift - b.glide.shift).norm() + a.swing + b.swing) * self.span
    }
}
