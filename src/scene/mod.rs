//! Many bodies at once: scenes, the guests that visit them, and robots.
//!
//! Pairs pass through three sieves: a ball against the boxes of a tree, sixteen balls against the
//! other shape's distances, and the shapes' own test.

mod bodies;
mod geometry;
mod guests;
mod inquiry;
mod motion;
mod outline;
mod placed;
mod rigid;
mod robot;
mod tree;

use crate::{Pose, QueryOptions, Result};
pub use bodies::BodyId;
use bodies::{Bodies, Body, set_member};
pub use geometry::Geometry;
pub use guests::{Guest, Guests};
use inquiry::Inquiry;
pub use inquiry::{Closest, Party};
use placed::Stance;
pub use robot::{Joint, Robot, RobotOptions};
use tree::Tree;

/// Bodies that share shapes. Any number of threads may query it, and clones are cheap.
///
/// Two bodies collide within the sum of their margins and the query's.
#[derive(Clone, Default)]
pub struct Scene {
    bodies: Bodies,
    tree: Tree,
}

impl Scene {
    /// How many bodies it holds.
    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every body, with neighbours mostly together.
    fn residents(&self) -> impl Iterator<Item = &Body> {
        self.tree.slots().map(|slot| self.bodies.at(slot))
    }

    /// Adds a body. The first use of a shape in any scene builds its query structures.
    pub fn add(&mut self, geometry: &Geometry, pose: &Pose, margin: f64) -> Result<BodyId> {
        let (stance, geometry) = (Stance::new(geometry, pose, margin)?, geometry.clone());
        let body = self.bodies.add(|id| Body {
            id,
            geometry,
            stance,
            pose: *pose,
            allowed: Vec::new(),
        })?;
        self.tree.insert(body.entry());
        Ok(body.id)
    }

    /// Removes a body. Its id is an error from then on.
    pub fn remove(&mut self, id: BodyId) -> Result<()> {
        for other in self.bodies.remove(id)?.allowed {
            set_member(&mut self.bodies.get_mut(other)?.allowed, id, false);
        }
        self.tree.remove(id.slot());
        Ok(())
    }

    /// Moves a body.
    pub fn set_pose(&mut self, id: BodyId, pose: &Pose) -> Result<()> {
        self.change(id, None, Some(pose), None)
    }

    /// Changes a body's margin.
    pub fn set_margin(&mut self, id: BodyId, margin: f64) -> Result<()> {
        self.change(id, None, None, Some(margin))
    }

    /// Gives a body another shape, such as a sensor's latest frame.
    pub fn set_geometry(&mut self, id: BodyId, geometry: &Geometry) -> Result<()> {
        self.change(id, Some(geometry), None, None)
    }

    fn change(
        &mut self,
        id: BodyId,
        geometry: Option<&Geometry>,
        pose: Option<&Pose>,
        margin: Option<f64>,
    ) -> Result<()> {
        let body = self.bodies.get_mut(id)?;
        let (pose, margin) = (*pose.unwrap_or(&body.pose), margin.unwrap_or(body.stance.margin));
        body.stance = Stance::new(geometry.unwrap_or(&body.geometry), &pose, margin)?;
        body.pose = pose;
        if let Some(geometry) = geometry {
            body.geometry = geometry.clone();
        }
        self.tree.update(body.entry());
        Ok(())
    }

    /// Says whether two bodies may touch. At first none may.
    pub fn allow(&mut self, a: BodyId, b: BodyId, allowed: bool) -> Result<()> {
        self.bodies.get(b)?;
        set_member(&mut self.bodies.get_mut(a)?.allowed, b, allowed && a != b);
        set_member(&mut self.bodies.get_mut(b)?.allowed, a, allowed && a != b);
        Ok(())
    }

    /// Whether any two bodies collide that may not.
    pub fn collides(&self, options: &QueryOptions) -> Result<bool> {
        Inquiry::within(self).collides(options)
    }

    /// Up to `most` of those pairs, each with the earlier body first.
    pub fn pairs(&self, most: usize, options: &QueryOptions) -> Result<Vec<[BodyId; 2]>> {
        let pairs = Inquiry::within(self).pairs(most, options)?;
        Ok(pairs.into_iter().map(|pair| pair.map(|party| BodyId(party.number()))).collect())
    }

    /// The least distance between two bodies that may not touch, each grown by its margin.
    pub fn closest(&self, cutoff: f64, options: &QueryOptions) -> Result<Closest> {
        Inquiry::within(self).closest(cutoff, options)
    }
}
