//! What several axes do together: answer physics queries, and hand things over to each other.

use std::rc::{Rc, Weak};

use godot::classes::{
    PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsShapeQueryParameters3D,
};
use godot::prelude::*;
use shikake_core::turn_space::world::{Key, Phase, Roamer, Territory};

use super::Space;
use crate::support::convert::ToCore;
use crate::support::globals;
use crate::support::scene;
use crate::support::sight::{self, Sight};
use crate::turn_space::apply::physics::queries::{self, AxisView};
use crate::turn_space::survey::marks;

#[derive(Default)]
struct Spaces(Vec<Weak<Space>>);

/// The spaces of all axes that have entered the tree.
pub fn all_spaces() -> Vec<Rc<Space>> {
    globals::read(|Spaces(spaces)| spaces.iter().filter_map(Weak::upgrade).collect())
}

/// The space of an axis that is in the tree. Unlike binding the axis, this makes no system call.
pub fn space_of(axis: InstanceId) -> Option<Rc<Space>> {
    let is_it = |space: &Rc<Space>| space.properties.get().axis == Some(axis);
    all_spaces().into_iter().find(is_it).filter(|space| space.axis().is_some())
}

fn spaces_round(node: &Node3D) -> Vec<Rc<Space>> {
    let (mut spaces, world) = (all_spaces(), node.get_world_3d());
    spaces.retain(|space| space.axis().is_some_and(|axis| axis.get_world_3d() == world));
    spaces
}

/// All the spaces in one world.
struct Neighbours {
    spaces: Vec<Rc<Space>>,
    /// One for each.
    territories: Vec<Territory>,
    /// The index of the space that asked.
    own: usize,
}

impl Space {
    /// For its axis to call as it enters the tree.
    pub fn join_others(self: &Rc<Self>) {
        self.inbox.subscribe();
        let own = Rc::downgrade(self);
        globals::with(|Spaces(spaces)| {
            spaces.retain(|other| other.strong_count() > 0 && !other.ptr_eq(&own));
            spaces.push(own);
        });
        sight::answer_with(&AllAxes);
    }

    /// A handle that does not keep it alive.
    pub(super) fn downgrade(&self) -> Weak<Self> {
        let is_own = |space: &&Weak<Self>| std::ptr::eq(space.as_ptr(), self);
        globals::read(|Spaces(spaces)| spaces.iter().find(is_own).cloned()).unwrap_or_default()
    }

    /// `None` if it is alone in its world.
    fn neighbours(&self) -> Option<Neighbours> {
        if globals::read(|Spaces(spaces)| spaces.len()) < 2 {
            return None;
        }
        let spaces = spaces_round(&*self.axis()?);
        let own = spaces.iter().position(|space| std::ptr::eq(&**space, self))?;
        let territories = spaces.iter().map(|space| space.territory()).collect::<Option<_>>()?;
        Some(Neighbours { spaces, territories, own })
    }

    /// Whether the viewer is among this axis's rooms, rather than another's.
    pub fn has_viewer(&self) -> bool {
        let position = self.world.borrow().settings().viewer;
        self.neighbours().zip(position).is_none_or(
            |(Neighbours { territories, own, .. }, position)| {
                let viewer = Roamer { key: Key::default(), position, follows_viewer: true };
                viewer.choose(&territories, own) == own
            },
        )
    }

    /// Gives whatever has gone among another axis's rooms to that axis.
    pub(super) fn hand_over(&self) -> Option<()> {
        let Neighbours { spaces, territories, own } =
            self.neighbours().filter(|_| !scene::is_editor())?;
        let roamers: Vec<Roamer> = self.world.borrow().roamers().collect();
        for roamer in roamers {
            let chosen = roamer.choose(&territories, own);
            if chosen != own
                && let Some(node) = self.directory.borrow().node(roamer.key)
            {
                marks::adopt(&node, spaces[chosen].properties.get().axis?);
            }
        }
        Some(())
    }

    fn territory(&self) -> Option<Territory> {
        let axis = self.axis()?.get_global_position().core();
        Some(Territory { axis, footprint: self.physics.try_borrow_mut().ok()?.footprint() })
    }
}

/// Answers other systems' queries from all axes at once.
struct AllAxes;

impl AllAxes {
    fn ask<R>(from: &Node3D, question: impl FnOnce(&[AxisView]) -> R) -> R {
        let spaces = spaces_round(from);
        let mut borrowed = Vec::new();
        for space in &spaces {
            space.step(Phase::Query);
            if let Ok(physics) = space.physics.try_borrow() {
                borrowed.push((physics, space.world.borrow().eye_view()));
            }
        }
        let axis_views: Vec<AxisView> =
            borrowed.iter().map(|(physics, view)| AxisView { physics, view: *view }).collect();
        question(&axis_views)
    }
}

impl Sight for AllAxes {
    fn intersect_ray(
        &self,
        from: &Node3D,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        query: &Gd<PhysicsRayQueryParameters3D>,
    ) -> VarDictionary {
        Self::ask(from, |axis_views| queries::intersect_ray(space, query, axis_views))
    }

    fn intersect_shape(
        &self,
        from: &Node3D,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        query: &Gd<PhysicsShapeQueryParameters3D>,
    ) -> Array<VarDictionary> {
        Self::ask(from, |axis_views| queries::intersect_shape(space, query, axis_views))
    }

    fn is_kept_apart(&self, mover: InstanceId, other: InstanceId) -> bool {
        let has_added = |space: &Rc<Space>| {
            space.physics.try_borrow().is_ok_and(|physics| physics.is_kept_apart(mover, other))
        };
        all_spaces().iter().any(has_added)
    }

    fn note_teleport(&self, from: &Node3D) {
        for space in spaces_round(from) {
            space.sort_bodies();
        }
    }
}
