//! The collision exceptions that turn space has added, kept apart from the user's own.

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyState;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use shikake_core::turn_space::world::Key;
use shikake_core::turn_space::world::contacts::Exception;
use slotmap::SecondaryMap;

use super::collidable::Collidable;

/// An exception in the physics server, which ends when this is dropped.
struct Added {
    mover: InstanceId,
    mover_rid: Rid,
    other_rid: Rid,
}

impl Drop for Added {
    fn drop(&mut self) {
        if self.mover.lookup_validity() {
            PhysicsServer3D::singleton()
                .body_remove_collision_exception(self.mover_rid, self.other_rid);
        }
    }
}

#[derive(Default)]
pub struct Exceptions(FxHashMap<Exception, Added>);

impl Exceptions {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// For how many parts of `other` the mover has been given one.
    pub fn count(&self, mover: Key, other: Key) -> usize {
        (0..3).filter(|&part| self.0.contains_key(&Exception { mover, other, part })).count()
    }

    pub fn remove(&mut self, exception: Exception) {
        self.0.remove(&exception);
    }

    pub fn add(&mut self, exception: Exception, collidables: &SecondaryMap<Key, Collidable>) {
        let (mover, other) = (&collidables[exception.mover], &collidables[exception.other]);
        let (Some(mover), Some(other_rid)) = (mover.body(), other.rid_of(exception.part)) else {
            return;
        };
        // Godot Physics keeps one exception per pair, so removing ours would remove the user's.
        if let Some(other) = other.body().filter(|body| body.get_rid() == other_rid) {
            // Exceptions are listed by node, so ours for its halves look the same as the user's.
            let ours = self.count(exception.mover, exception.other);
            if mover.clone().get_collision_exceptions().count(other) > ours {
                return;
            }
        }
        let (mut server, mover_rid) = (PhysicsServer3D::singleton(), mover.get_rid());
        server.body_add_collision_exception(mover_rid, other_rid);
        // It may have been resting on the other.
        server.body_set_state(mover_rid, BodyState::SLEEPING, &false.to_variant());
        self.0.insert(exception, Added { mover: mover.instance_id(), mover_rid, other_rid });
    }
}
