//! Batches of states on a GPU. What its kernel leaves undecided is settled on the CPU.

use rustc_hash::FxHashMap;

use super::Robot;
use crate::cuda::rig::{Figure, Piece, Rig, Step};
use crate::cuda::{UNDECIDED, screen_states};
use crate::geometry::Vec3;
use crate::scene::placed::Stance;
use crate::scene::rigid::Rigid;
use crate::scene::{Geometry, Scene};
use crate::{Collider, Device, Pose, QueryOptions, Result};

impl Robot {
    #[inline(never)]
    pub(super) fn cuda_collide(
        &self,
        scene: Option<&Scene>,
        states: &[f64],
        options: &QueryOptions,
        out: &mut [u8],
    ) -> Result<()> {
        let options = QueryOptions { device: Device::Cpu, ..*options };
        options.check(0, 0)?;
        self.check_states("states", states, out.len())?;
        screen_states(&self.rig(scene, options.margin), states, out)?;

        let width = self.selected.len();
        let open: Vec<_> = (0..out.len()).filter(|&index| out[index] == UNDECIDED).collect();
        let states: Vec<_> =
            open.iter().flat_map(|index| &states[index * width..][..width]).copied().collect();
        let mut verdicts = vec![0; open.len()];
        self.collide(scene, &states, &options, &mut verdicts)?;
        open.into_iter().zip(verdicts).for_each(|(index, verdict)| out[index] = verdict);
        Ok(())
    }

    fn rig<'a>(&'a self, scene: Option<&'a Scene>, margin: f64) -> Rig<'a> {
        let (parts, bodies) =
            (&self.chain.parts, scene.into_iter().flat_map(|scene| scene.residents()));
        let (mut figures, mut known) = (Vec::new(), FxHashMap::default());
        let mut piece = |geometry: &'a Geometry, frame: usize, stance: &Stance| {
            let (figure, centre) = figure_of(geometry)?;
            let figure =
                *known.entry(std::ptr::from_ref::<Collider>(geometry)).or_insert_with(|| {
                    figures.push(figure);
                    figures.len() - 1
                });
            let translation = (centre - geometry.outline().centre).into();
            let place = stance.frame.pose().after(&Pose { translation, ..Pose::IDENTITY });
            Some(Piece { figure, frame, place: Rigid::from(&place).0 })
        };

        // An empty set is near nothing, and is left out.
        let (mut pieces, mut numbers) = (Vec::new(), Vec::new());
        for part in parts {
            let found = piece(&part.geometry, part.frame, &part.stance);
            numbers.push(found.is_some().then_some(pieces.len()));
            pieces.extend(found);
        }
        let part_count = pieces.len();
        let mut margins = vec![None; part_count * part_count];
        for pair in &self.chain.among {
            if let [Some(a), Some(b)] = pair.map(|part| numbers[part as usize]) {
                margins[a * part_count + b] = Some(margin);
            }
        }
        for body in bodies {
            let Some(found) = piece(&body.geometry, 0, &body.stance) else { continue };
            pieces.push(found);
            for (part, _) in parts.iter().zip(&numbers).filter(|(_, number)| number.is_some()) {
                let may_touch =
                    self.links[part.link].allowed_bodies.binary_search(&body.id).is_ok();
                margins
                    .push((!may_touch).then_some(part.stance.margin + body.stance.margin + margin));
            }
        }
        let steps = self.chain.steps.iter().map(|step| Step {
            terms: step.terms.map(|term| term.0),
            parent: step.parent as i32,
            joint: step.drive.joint as i32,
            multiplier: step.drive.multiplier,
            offset: step.drive.offset,
            is_prismatic: step.drive.is_prismatic,
        });
        Rig { steps: steps.collect(), figures, pieces, part_count, margins }
    }
}

/// A shape as the GPU takes it, and the point that it is centred on.
fn figure_of(collider: &Collider) -> Option<(Figure<'_>, Vec3)> {
    match (collider.form(), collider) {
        (Some(form), Collider::Shape(shape)) => {
            Some((Figure::Bounded(form, Some(shape.uploads())), form.ball().0))
        }
        (Some(form), _) => Some((Figure::Bounded(form, None), form.ball().0)),
        (None, Collider::Primitive(flat)) => {
            let foot = collider.foot(Vec3::zeros());
            Some((
                Figure::Flat { normal: foot.outwards, solid: flat.volume() > 0.0 },
                foot.outwards * -foot.distance,
            ))
        }
        (None, _) => None,
    }
}
