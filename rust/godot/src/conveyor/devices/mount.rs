//! Finds the place on a belt that a device belongs at.

use std::sync::Arc;

use glam::Vec3A;
use godot::prelude::*;
use shikake_core::conveyor::line::{Id, Line, Outlet, Run};
use shikake_core::conveyor::track::Track;

use crate::support::convert::wide;
use crate::support::scene;

/// A device that names no belt and is below none takes one within this many metres.
const REACH: f32 = 2.0;

/// Where a device may stand: anywhere on a belt, or only where a branch leaves it.
#[derive(Clone, Copy, PartialEq)]
pub enum Seek {
    AnyPlace,
    /// The mouth of a branch that cargo can take.
    Split,
}

/// The belt that a device stands on, and where along it.
#[derive(Clone)]
pub struct Footing {
    pub belt: Id,
    pub track: Arc<Track>,
    pub offset: f64,
    pub split: Option<Arc<Outlet>>,
}

impl Footing {
    /// The nearest to a node. With a `chosen` belt it is on that one, or where that one branches off.
    pub fn find(line: &Line, node: &Node3D, chosen: Option<Id>, seek: Seek) -> Option<Self> {
        let (world, position) =
            (node.get_world_3d()?.get_space().to_u64(), node.get_global_position());
        let mut nearest: Option<(f32, Self)> = None;
        for (belt, run) in line.runs().filter(|(_, run)| run.site().world == world) {
            let is_allowed =
                |other: Id| chosen.is_none_or(|chosen| chosen == belt || chosen == other);
            let Some(point) = in_space_of(belt, position) else { continue };
            let footings = match seek {
                Seek::AnyPlace if is_allowed(belt) => {
                    vec![Self::on(belt, run, run.track.curve.closest_offset(point.into()), None)]
                }
                Seek::AnyPlace => Vec::new(),
                Seek::Split => (run.outlets().iter())
                    .filter(|outlet| outlet.is_split() && is_allowed(outlet.to))
                    .map(|it| Self::on(belt, run, run.flow().flip(it.mouth), Some(it.clone())))
                    .collect(),
            };
            for footing in footings {
                let distance = footing.track.at(footing.offset).position.distance(point);
                let is_in_reach = chosen.is_some() || distance < REACH + footing.track.half_frame();
                if is_in_reach && nearest.as_ref().is_none_or(|(least, _)| distance < *least) {
                    nearest = Some((distance, footing));
                }
            }
        }
        nearest.map(|(_, footing)| footing)
    }

    fn on(belt: Id, run: &Run, offset: f64, split: Option<Arc<Outlet>>) -> Self {
        Self { belt, track: run.track.clone(), offset: run.track.curve.confine(offset), split }
    }

    /// Whether its belt is still built as it was.
    pub fn holds(&self, line: &Line) -> bool {
        line.run(self.belt).is_some_and(|run| {
            let is_laid = |split| run.outlets().iter().any(|outlet| Arc::ptr_eq(outlet, split));
            Arc::ptr_eq(&run.track, &self.track) && self.split.as_ref().is_none_or(is_laid)
        })
    }
}

fn in_space_of(belt: Id, position: Vector3) -> Option<Vec3A> {
    let belt = scene::in_tree::<Node3D>(InstanceId::from_i64(belt))?;
    Some(wide(belt.to_local(position))).filter(|point| point.is_finite())
}
