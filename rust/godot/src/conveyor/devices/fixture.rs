//! What every device does: it stays snapped to its belt, and shows a mesh that fits there.

use godot::prelude::*;
use shikake_core::conveyor::line::Id;

use super::mount::{Footing, Seek};
use crate::conveyor::belt_system;
use crate::conveyor::body::ConveyorBody;
use crate::support::convert::{ToCore, ToEngine};
use crate::support::idle::{Topic, Until};
use crate::support::lifecycle::Lifecycle;
use crate::support::scene;

/// A device that has found no belt in this many ticks says so.
const PATIENCE: u32 = 30;

/// The moving parts of one kind of device.
pub trait Look {
    const SEEK: Seek;
    /// Why it has no place, as a sentence with no full stop.
    const HOMELESS: &str =
        "It is on no belt. Add it below a ConveyorBody, put it on one, or set belt";

    fn build(root: &mut Node3D, footing: &Footing) -> Self;

    fn is_moving(&self) -> bool;
}

/// The part of a sensor, a gate or a diverter that is the same for all three.
pub struct Fixture<L> {
    footing: Option<Footing>,
    /// With the node that holds its meshes.
    look: Option<(Gd<Node3D>, L)>,
    /// The belt that was asked for, and the device's transform, when it was last snapped.
    settled: Option<(Option<Id>, Transform3D)>,
    ticks_alone: u32,
}

impl<L> Default for Fixture<L> {
    fn default() -> Self {
        Self { footing: None, look: None, settled: None, ticks_alone: 0 }
    }
}

/// A node with a fixture.
pub trait Device: Lifecycle + Inherits<Node3D> {
    type Look: Look;

    fn fixture(&mut self) -> &mut Fixture<Self::Look>;

    fn id(&self) -> Id {
        self.to_gd().instance_id().to_i64()
    }

    /// To be called in each tick. Returns where it is.
    fn stay_on(&mut self, belt: Option<Gd<ConveyorBody>>, has_mesh: bool) -> Option<Footing> {
        let (mut fixture, mut node) = (std::mem::take(self.fixture()), self.to_gd().upcast());
        // Adding a child runs other nodes' code, which may call back.
        let reentrant = self.base_mut();
        fixture.update(&mut node, belt, has_mesh);
        drop(reentrant);
        *self.fixture() = fixture;
        self.fixture().footing.clone()
    }

    /// For the end of a tick in which it has nothing of its own under way.
    fn rest_without_cargo(&mut self) {
        let fixture = self.fixture();
        let is_settled =
            fixture.ticks_alone > PATIENCE && fixture.look().is_none_or(|look| !look.is_moving());
        if is_settled && !belt_system::with(|belt_system| belt_system.has_cargo()) {
            self.rest(&[Until::Change(Topic::Belts)]);
        }
    }

    /// For when it leaves the tree.
    fn get_off(&mut self) {
        let id = self.id();
        self.fixture().leave(id);
    }
}

impl<L: Look> Fixture<L> {
    fn update(&mut self, node: &mut Gd<Node3D>, belt: Option<Gd<ConveyorBody>>, has_mesh: bool) {
        let belt = belt.or_else(|| scene::ancestor_of_type(node));
        let chosen = belt.map(|belt| belt.instance_id().to_i64());
        let is_settled = self.settled == Some((chosen, node.get_transform()));
        let holds = belt_system::with(|belt_system| {
            belt_system.line.lay_outlets();
            self.footing.as_ref().is_some_and(|footing| footing.holds(&belt_system.line))
        });
        if !is_settled || !holds {
            self.settle(node, chosen);
        }
        self.snap(node);
        self.settled = Some((chosen, node.get_transform()));
        self.show(node, has_mesh);
    }

    fn leave(&mut self, id: Id) {
        if let Some(Footing { belt, .. }) = self.footing.take() {
            belt_system::with(|belt_system| {
                belt_system.line.unmount(belt, id);
                belt_system.set_halt(belt, id, false);
            });
        }
    }

    pub fn look(&mut self) -> Option<&mut L> {
        self.look.as_mut().map(|(_, look)| look)
    }

    pub fn belt(&self) -> Option<Gd<ConveyorBody>> {
        scene::in_tree(InstanceId::from_i64(self.footing.as_ref()?.belt))
    }

    pub fn warnings(&self) -> PackedStringArray {
        scene::warnings([(
            self.settled.is_some() && self.footing.is_none(),
            &format!("{}.", L::HOMELESS),
        )])
    }

    fn settle(&mut self, node: &mut Gd<Node3D>, chosen: Option<Id>) {
        let found = belt_system::with(|belt_system| {
            Footing::find(&belt_system.line, node, chosen, L::SEEK)
        });
        let belt = |footing: &Option<Footing>| footing.as_ref().map(|footing| footing.belt);
        let has_changed = belt(&found) != belt(&self.footing) || self.settled.is_none();
        if has_changed {
            self.leave(node.instance_id().to_i64());
        }
        self.ticks_alone =
            if found.is_some() { PATIENCE + 1 } else { self.ticks_alone.saturating_add(1) };
        if self.ticks_alone == PATIENCE && !scene::is_editor() {
            scene::warn(&node.clone().upcast(), L::HOMELESS);
        }
        self.footing = found;
        self.show(node, false);
        if has_changed {
            node.update_configuration_warnings();
        }
    }

    fn snap(&self, node: &mut Node3D) -> Option<()> {
        let (footing, belt) = (self.footing.as_ref()?, self.belt()?);
        let place = belt.get_global_transform().core() * footing.track.at(footing.offset).frame();
        let is_there = place.abs_diff_eq(node.get_global_transform().core(), 1e-3);
        (!is_there).then(|| node.set_global_transform(place.engine()))
    }

    fn show(&mut self, node: &mut Node3D, has_mesh: bool) {
        match self.footing.as_ref().filter(|_| has_mesh) {
            None => {
                if let Some((root, _)) = self.look.take() {
                    root.free();
                }
            }
            Some(footing) if self.look.is_none() => {
                let mut root = Node3D::new_alloc();
                let look = L::build(&mut root, footing);
                scene::add_internal(node, &root);
                self.look = Some((root, look));
            }
            Some(_) => {}
        }
    }
}
