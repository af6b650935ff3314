//! Lets a body and its holder pass through each other.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::{PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

thread_local! {
    static TRUCES: RefCell<Vec<Weak<Truce>>> = RefCell::default();
}

/// It lasts as long as either of the holder's hands keeps it.
pub struct Truce([(InstanceId, Rid); 2]);

impl Truce {
    pub fn between(body: &Gd<RigidBody3D>, holder: &Gd<PhysicsBody3D>) -> Rc<Self> {
        let pair = [(body.instance_id(), body.get_rid()), (holder.instance_id(), holder.get_rid())];
        TRUCES.with_borrow_mut(|truces| {
            truces.retain(|truce| truce.strong_count() > 0);
            let standing = truces.iter().filter_map(Weak::upgrade).find(|truce| truce.0 == pair);
            standing.unwrap_or_else(|| {
                let truce = Rc::new(Self(pair));
                truce.for_each_living(PhysicsServer3D::body_add_collision_exception);
                truces.push(Rc::downgrade(&truce));
                truce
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

impl Drop for Truce {
    fn drop(&mut self) {
        self.for_each_living(PhysicsServer3D::body_remove_collision_exception);
    }
}
