//! Finding the pairs that collide, or the closest, among some set of pairs.

use std::ops::ControlFlow;

use fearless_simd::Level;
use fearless_simd::prelude::*;
use smallvec::SmallVec;

use super::placed::{Glance, Placed, Stance};
use super::{BodyId, Geometry, Scene};
use crate::geometry::simd::dispatch;
use crate::{Distance, QueryOptions, Result};

/// One side of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Party {
    /// The index of a guest, or of a robot's link.
    Guest(usize),
    /// A body of the scene.
    Body(BodyId),
}

impl Party {
    /// The index or the id.
    pub fn number(self) -> u64 {
        match self {
            Self::Guest(index) => index as u64,
            Self::Body(id) => id.0,
        }
    }
}

/// The least distance among some pairs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Closest {
    /// Its vectors are in the scene's frame.
    pub distance: Distance,
    /// The pair that the vectors belong to, unless none is within the cut-off.
    pub pair: Option<[Party; 2]>,
}

/// Whether a pair counts. Only pairs that are close are asked about.
pub type Filter<'a> = &'a dyn Fn([Party; 2]) -> bool;
/// Shapes that are placed for one query.
pub type Lineup<'a> = SmallVec<[(&'a Geometry, Stance); 16]>;

/// Which pairs are in question.
#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    /// The guests are tested against it or, if there are none, its bodies against each other.
    pub scene: Option<&'a Scene>,
    pub guests: Option<&'a [(&'a Geometry, Stance)]>,
    /// The pairs of guests to test, and whether their margins count.
    pub among: &'a [[u32; 2]],
    pub margins_among: bool,
    pub filter: Filter<'a>,
}

/// A pair that the broad phase could not clear.
#[derive(Clone, Copy)]
pub struct Suspects<'a> {
    pub placed: [Placed<'a>; 2],
    pub parties: [Party; 2],
    pub margins: [f64; 2],
}

impl<'a> Suspects<'a> {
    /// Two shapes, each with its own margin.
    #[inline(always)]
    pub fn of(a: Placed<'a>, first: Party, b: Placed<'a>, second: Party) -> Self {
        Self {
            placed: [a, b],
            parties: [first, second],
            margins: [a.stance.margin, b.stance.margin],
        }
    }

    #[inline(always)]
    pub fn margin(&self) -> f64 {
        self.margins[0] + self.margins[1]
    }

    #[inline(always)]
    pub fn glance<S: Simd>(&self, simd: S) -> Glance {
        self.placed[0].glance(simd, &self.placed[1])
    }

    /// Whether they come within their own margins and `reach`.
    #[inline(never)]
    pub fn touch(&self, options: &QueryOptions, reach: f64) -> bool {
        self.placed[0].touches(&self.placed[1], options.mode, self.margin() + reach)
    }
}

impl<'a> Inquiry<'a> {
    pub fn within(scene: &'a Scene) -> Self {
        Self {
            scene: Some(scene),
            guests: None,
            among: &[],
            margins_among: false,
            filter: &|_| true,
        }
    }

    #[inline(always)]
    pub fn guest(&self, index: usize) -> Placed<'a> {
        let (geometry, stance) = &self.guests.unwrap_or_default()[index];
        Placed::new(geometry, stance)
    }

    /// Two guests, if the balls around them come within `reach`.
    #[inline(always)]
    pub fn two_guests(&self, [a, b]: [u32; 2], reach: f64) -> Option<Suspects<'a>> {
        let placed @ [first, second] = [self.guest(a as usize), self.guest(b as usize)];
        let margins =
            if self.margins_among { [first.stance.margin, second.stance.margin] } else { [0.0; 2] };
        let parties = [Party::Guest(a as usize), Party::Guest(b as usize)];
        first.is_near(&second, margins[0] + margins[1] + reach).then_some(Suspects {
            placed,
            parties,
            margins,
        })
    }

    /// Visits the pairs that may be within `reach`, beyond their margins. `visit` may lower it.
    #[inline(always)]
    fn each_near<S: Simd>(
        &self,
        simd: S,
        mut reach: f64,
        mut visit: impl FnMut(&Suspects<'a>) -> ControlFlow<(), f64>,
    ) -> ControlFlow<()> {
        if let Some(scene) = self.scene {
            // A robot's last links are the likeliest to collide.
            let mut guests = (0..self.guests.map_or(0, <[_]>::len)).rev();
            // In the tree's order, each search finds most of what it needs still in the cache.
            let mut residents = self.guests.is_none().then(|| scene.residents());
            loop {
                let (own, party, resident) = match guests.next() {
                    Some(index) => (self.guest(index), Party::Guest(index), None),
                    None => match residents.as_mut().and_then(Iterator::next) {
                        Some(body) => (body.placed(), Party::Body(body.id), Some(body)),
                        None => break,
                    },
                };
                let radius = own.radius() + own.stance.margin;
                scene.tree.search(
                    simd,
                    own.centre(),
                    radius + reach,
                    #[inline(always)]
                    |slot| {
                        let body = scene.bodies.at(slot);
                        let mut suspects =
                            Suspects::of(own, party, body.placed(), Party::Body(body.id));
                        if let Some(resident) = resident {
                            // The smaller of two bodies looks for the larger, whose box is tighter than its ball.
                            if (own.radius(), resident.id) >= (body.placed().radius(), body.id)
                                || resident.allowed.binary_search(&body.id).is_ok()
                            {
                                return ControlFlow::Continue(radius + reach);
                            } else if body.id < resident.id {
                                suspects =
                                    Suspects::of(body.placed(), Party::Body(body.id), own, party);
                            }
                        }
                        reach = visit(&suspects)?;
                        ControlFlow::Continue(radius + reach)
                    },
                )?;
            }
        }
        for &pair in self.among {
            if let Some(suspects) = self.two_guests(pair, reach) {
                reach = visit(&suspects)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Reports each pair that collides, the plain ones first, until `report` breaks.
    fn collisions(
        &self,
        options: &QueryOptions,
        report: &mut dyn FnMut([Party; 2]) -> ControlFlow<()>,
    ) -> Result<()> {
        options.check(0, 0)?;
        let mut doubtful = SmallVec::<[Suspects; 16]>::new();
        let settle = |doubtful: &mut SmallVec<_>, report: &mut dyn FnMut(_) -> ControlFlow<()>| {
            while let Some(suspects @ Suspects { parties, .. }) = doubtful.pop() {
                if (self.filter)(parties) && suspects.touch(options, options.margin) {
                    report(parties)?;
                }
            }
            ControlFlow::Continue(())
        };
        let flow = dispatch!(Level::new(), simd => {
            self.each_near(simd, options.margin, #[inline(always)] |suspects| {
                let (glance, margin) = (suspects.glance(simd), suspects.margin() + options.margin);
                if glance.upper <= margin {
                    if (self.filter)(suspects.parties) {
                        report(suspects.parties)?;
                    }
                } else if glance.lower <= margin {
                    doubtful.push(*suspects);
                    if doubtful.len() == doubtful.inline_size() {
                        settle(&mut doubtful, report)?;
                    }
                }
                ControlFlow::Continue(options.margin)
            })
        });
        if flow.is_continue() {
            let _ = settle(&mut doubtful, report);
        }
        Ok(())
    }

    pub fn collides(&self, options: &QueryOptions) -> Result<bool> {
        let mut collides = false;
        self.collisions(options, &mut |_| {
            collides = true;
            ControlFlow::Break(())
        })?;
        Ok(collides)
    }

    /// Up to `most` pairs that collide.
    pub fn pairs(&self, most: usize, options: &QueryOptions) -> Result<Vec<[Party; 2]>> {
        let mut pairs = Vec::new();
        self.collisions(options, &mut |pair| {
            pairs.extend((most > 0).then_some(pair));
            if pairs.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(pairs)
    }

    pub fn closest(&self, cutoff: f64, options: &QueryOptions) -> Result<Closest> {
        options.check(0, 0)?;
        Distance::check_cutoff(cutoff)?;
        // A glance says nothing of depth, so any pair that may overlap stays in question.
        let is_beyond = |lower: f64, suspects: &Suspects, best: f64| {
            lower > (best + suspects.margin()).max(0.0)
        };
        let (mut best, mut shortlist) = (cutoff, SmallVec::<[(Glance, Suspects); 32]>::new());
        let _ = dispatch!(Level::new(), simd => {
            self.each_near(simd, best, #[inline(always)] |suspects| {
                let glance = suspects.glance(simd);
                if !is_beyond(glance.lower, suspects, best) && (self.filter)(suspects.parties) {
                    best = best.min(glance.upper.max(0.0) - suspects.margin());
                    shortlist.push((glance, *suspects));
                }
                ControlFlow::Continue(best.max(0.0))
            })
        });
        // The pair that is likeliest to be the closest gives the others a tight cut-off.
        let gap = |(glance, suspects): &(Glance, Suspects)| {
            glance.upper.min(glance.lower + 2.0 * glance.looseness) - suspects.margin()
        };
        shortlist.sort_unstable_by(|a, b| gap(a).total_cmp(&gap(b)));
        let (mut closest, mut lower) =
            (Closest { distance: Distance::beyond(cutoff), pair: None }, cutoff);
        for (glance, suspects @ Suspects { placed: [a, b], parties, margins }) in &shortlist {
            if is_beyond(glance.lower, suspects, best) {
                continue;
            }
            let distance = a.separation(b, *margins, best);
            if distance.upper < closest.distance.upper {
                (closest, best) =
                    (Closest { distance, pair: Some(*parties) }, best.min(distance.upper));
            }
            lower = lower.min(distance.lower);
        }
        closest.distance.lower = lower;
        Ok(closest)
    }
}
