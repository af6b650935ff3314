//! Lets a body and its holder pass through each other.

use std::rc::{Rc, Weak};

use godot::classes::{PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use crate::support::globals;

#[derive(Default)]
struct CollisionExceptions(Vec<Weak<CollisionException>>);

/// It lasts as long as either of the holder's hands keeps it.
pub struct CollisionException([(InstanceId, Rid); 2]);

impl CollisionException {
    pub fn between(body: &Gd<RigidBody3D>, holder: &Gd<PhysicsBody3D>) -> Rc<Self> {
        let pair = [(body.instance_id(), body.get_rid()), (holder.instance_id(), holder.get_rid())];
        globals::with(|CollisionExceptions(collision_exceptions)| {
            collision_exceptions
                .retain(|collision_exception| collision_exception.strong_count() > 0);
            let standing = collision_exceptions
                .iter()
                .filter_map(Weak::upgrade)
                .find(|collision_exception| collision_exception.0 == pair);
            standing.unwrap_or_else(|| {
                let collision_exception = Rc::new(Self(pair));
                collision_exception.for_each_living(PhysicsServer3D::body_add_collision_exception);
                collision_exceptions.push(Rc::downgrade(&collision_exception));
                collision_exception
            })
        })
    }

    pub fn is_with(&self, body: InstanceId) -> bool {
        self.0[0].0 == body
    }

    fn for_each_living(&self, change: fn(&mut PhysicsServer3D, Rid, Rid)) {
        for [(id, own), (_, other)] in [self.0, [self.0[1], self.0[0]]] {
            if id.lookup_validity() {
                change(&mut PhysicsServer3D::singleton(), own, other);
            }
        }
    }
}

impl Drop for CollisionException {
    fn drop(&mut self) {
        self.for_each_living(PhysicsServer3D::body_remove_collision_exception);
    }
}
