//! What scripts ask of a space, and tell it. None of this runs a script itself.

use godot::classes::{RayCast3D, ShapeCast3D};
use godot::prelude::*;
use shikake_core::turn_space::world::{Event, Key, Phase};
use shikake_core::turn_space::{Turns, View};

use super::Space;

impl Space {
    /// Turn space as the viewer has it.
    pub fn view(&self) -> View {
        self.step(Phase::Query);
        self.world.borrow().view()
    }

    pub fn has_item(&self, node: InstanceId) -> bool {
        self.directory.borrow().key_of(node).is_some()
    }

    /// `None` starts the viewer afresh.
    pub fn set_viewer_turns(&self, turns: Option<Turns>) {
        // What has just been let go stays behind.
        self.step(Phase::Query);
        self.inbox.send(Event::SetViewer(turns));
    }

    /// The item that a node is, or is part of, brought up to date. `None` if it is on all turns.
    pub(super) fn locate(&self, node: &Gd<Node>) -> Option<Key> {
        let find = || self.directory.borrow().keys_from(node).next();
        if self.inbox.has_changes() || find().is_none() {
            self.step(Phase::Query);
        }
        let key = find()?;
        self.inbox.send(Event::Locate(key));
        self.step(Phase::Query);
        self.world.borrow().turns(key).map(|_| key)
    }

    /// `None` for a node that is on all turns.
    pub fn turns_of(&self, node: &Gd<Node>) -> Option<Turns> {
        let key = self.locate(node)?;
        self.world.borrow().turns(key)
    }

    /// Whether the part of a node that is at a point in the axis's space is drawn.
    pub fn shows(&self, node: &Gd<Node>, point: glam::Vec3) -> bool {
        let Some(key) = self.locate(node) else { return true };
        let world = self.world.borrow();
        world.follows_viewer(key)
            || world.turns(key).is_none_or(|turns| world.eye_view().shows(turns, point))
    }

    /// Returns false for a node that is on all turns.
    pub fn set_turns_of(&self, node: &Gd<Node>, turns: Turns) -> bool {
        let Some(key) = self.locate(node) else { return false };
        self.inbox.send(Event::SetTurns(key, turns));
        self.step(Phase::Query);
        true
    }

    /// Has a RayCast3D or a ShapeCast3D cast now. Returns false for any other node.
    pub fn update_cast(&self, node: &Gd<Node>) -> bool {
        let key = self.locate(node);
        let view = self.world.borrow().view();
        if let (Some(key), Ok(mut physics)) = (key, self.physics.try_borrow_mut())
            && physics.cast_now(key, view)
        {
            return true;
        }
        match_class! { node.clone(),
            mut ray @ RayCast3D => ray.force_raycast_update(),
            mut shape @ ShapeCast3D => shape.force_shapecast_update(),
            _ => return false,
        }
        true
    }
}
