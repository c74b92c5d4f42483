//! The table of a scene's bodies.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Geometry;
use super::placed::{Placed, Stance};
use super::tree::Entry;
use crate::{Error, Pose, Result};

const SLOT_BITS: u32 = 24;
/// Clones of a table share runs of this many slots until one changes.
const RUN: usize = 16;

/// Names a body in its scene and in the scene's clones. No two bodies ever get the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub u64);

impl BodyId {
    /// No id is less than this, and no index of a guest or a link is as great.
    pub const FIRST: Self = Self(1 << SLOT_BITS);

    pub(super) fn slot(self) -> usize {
        (self.0 % (1 << SLOT_BITS)) as usize
    }
}

#[derive(Clone)]
pub struct Body {
    pub id: BodyId,
    pub geometry: Geometry,
    pub stance: Stance,
    pub pose: Pose,
    /// The bodies that it may touch, sorted.
    pub allowed: Vec<BodyId>,
}

impl Body {
    #[inline(always)]
    pub fn placed(&self) -> Placed<'_> {
        Placed::new(&self.geometry, &self.stance)
    }

    /// Its box in the broad phase.
    pub fn entry(&self) -> Entry {
        let (outline, frame) = (self.geometry.outline(), self.stance.frame.pose());
        let half = outline.half_size.add_scalar(outline.band + self.stance.margin);
        Entry::new(frame.translation.into(), frame.matrix() * outline.axes, half, self.id.slot())
    }
}

/// Puts a value in a sorted list, or takes it out.
pub fn set_member<T: Ord>(sorted: &mut Vec<T>, value: T, is_member: bool) {
    match (sorted.binary_search(&value), is_member) {
        (Err(place), true) => sorted.insert(place, value),
        (Ok(place), false) => drop(sorted.remove(place)),
        _ => {}
    }
}

#[derive(Clone, Default)]
pub struct Bodies {
    runs: Vec<Arc<[Option<Body>; RUN]>>,
    spare: Vec<u32>,
}

impl Bodies {
    pub fn len(&self) -> usize {
        self.runs.len() * RUN - self.spare.len()
    }

    #[inline(always)]
    pub fn at(&self, slot: usize) -> &Body {
        self.runs[slot / RUN][slot % RUN].as_ref().expect("the tree holds only bodies")
    }

    pub fn get(&self, id: BodyId) -> Result<&Body> {
        let body = self.runs.get(id.slot() / RUN).and_then(|run| run[id.slot() % RUN].as_ref());
        body.filter(|body| body.id == id).ok_or_else(|| {
            Error::InvalidArgument(format!(
                "body {} is not in this scene: it was removed, or is another's",
                id.0
            ))
        })
    }

    pub fn get_mut(&mut self, id: BodyId) -> Result<&mut Body> {
        self.get(id)?;
        Ok(self.slot_mut(id.slot()).as_mut().expect("it was just found"))
    }

    fn slot_mut(&mut self, slot: usize) -> &mut Option<Body> {
        &mut Arc::make_mut(&mut self.runs[slot / RUN])[slot % RUN]
    }

    pub fn add(&mut self, make: impl FnOnce(BodyId) -> Body) -> Result<&Body> {
        static SERIAL: AtomicU64 = AtomicU64::new(1);
        let slots = self.runs.len() * RUN;
        if self.spare.is_empty() && slots < 1 << SLOT_BITS {
            self.spare.extend((slots..slots + RUN).rev().map(|slot| slot as u32));
            self.runs.push(Arc::default());
        }
        let full = || Error::InvalidArgument(format!("a scene holds at most {slots} bodies"));
        let slot = self.spare.pop().ok_or_else(full)?;
        let id = BodyId(SERIAL.fetch_add(1, Ordering::Relaxed) << SLOT_BITS | u64::from(slot));
        Ok(self.slot_mut(slot as usize).insert(make(id)))
    }

    pub fn remove(&mut self, id: BodyId) -> Result<Body> {
        self.get(id)?;
        self.spare.push(id.slot() as u32);
        Ok(self.slot_mut(id.slot()).take().expect("it was just found"))
    }
}
