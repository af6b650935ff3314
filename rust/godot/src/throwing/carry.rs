//! Keeps a rigid body at a hand. While its way is clear it is put there every frame, so that it never
//! lags. Otherwise it is steered by its velocity, so that walls stop it and it can push things.

use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{KinematicCollision3D, PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use shikake_core::throwing::turn_between;

use crate::support::convert::{self, ToCore, ToEngine};
use crate::support::holding;

/// How fast a held body may be driven at another, in metres and radians per second.
const FASTEST_PUSH: f32 = 12.0;
const FASTEST_TURN: f32 = 20.0;

pub struct Carry {
    pub body: Gd<RigidBody3D>,
    /// The body's pose in the hand's space.
    offset: Transform3D,
    interpolation: PhysicsInterpolationMode,
}

impl Carry {
    pub fn new(mut body: Gd<RigidBody3D>, hand: InstanceId, offset: Transform3D) -> Self {
        holding::set_holder(body.instance_id(), Some(hand));
        let interpolation = body.get_physics_interpolation_mode();
        body.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        body.set_freeze_enabled(false);
        Self { body, offset, interpolation }
    }

    /// Returns how far the body stays behind.
    pub fn follow(&mut self, hand: Transform3D) -> f32 {
        let (goal, from) = (hand * self.offset, self.body.get_global_position());
        if self.obstacle(Transform3D::new(goal.basis, from), goal.origin - from).is_some() {
            return from.distance_to(goal.origin);
        }
        self.body.set_global_transform(goal);
        0.0
    }

    /// After a teleport: brings the body out from its holder, as far as there is room.
    pub fn fetch(&mut self, hand: Transform3D, holder: Vector3) {
        let goal = hand * self.offset;
        let (start, way) = (Transform3D::new(goal.basis, holder), goal.origin - holder);
        let travel = self.obstacle(start, way).map_or(way, |hit| hit.get_travel());
        self.body.set_global_transform(start.translated(travel));
    }

    pub fn steer(&mut self, hand: Transform3D, step: f32) {
        let (goal, place) = (hand * self.offset, self.body.get_global_transform());
        let mut way = goal.origin - place.origin;
        if let Some(hit) = self.obstacle(place, way) {
            let is_loose =
                hit.get_collider().and_then(|other| other.try_cast::<RigidBody3D>().ok());
            way = match is_loose.filter(|other| !other.is_freeze_enabled()) {
                Some(_) => way.limit_length(Some(FASTEST_PUSH * step)),
                None => {
                    let slide = hit.get_remainder().slide(hit.get_normal());
                    let corner = self.obstacle(place.translated(hit.get_travel()), slide);
                    hit.get_travel() + corner.map_or(slide, |corner| corner.get_travel())
                }
            };
        }
        let [from, to] = [place, goal].map(|pose| convert::rotation_of(&pose.core()));
        let spin = turn_between(from, to) / step;
        let state = PhysicsServer3D::singleton().body_get_direct_state(self.body.get_rid());
        let gravity = state.map_or(Vector3::ZERO, |state| state.get_total_gravity());
        self.set_motion(way / step - gravity * step, spin.clamp_length_max(FASTEST_TURN).engine());
    }

    pub fn set_motion(&mut self, velocity: Vector3, spin: Vector3) {
        self.body.set_sleeping(false);
        self.body.set_linear_velocity(velocity);
        self.body.set_angular_velocity(spin);
    }

    fn obstacle(&mut self, from: Transform3D, way: Vector3) -> Option<Gd<KinematicCollision3D>> {
        let hit = KinematicCollision3D::new_gd();
        let test = self.body.test_move_ex(from, way).collision(&hit).recovery_as_collision(true);
        test.done().then_some(hit)
    }
}

impl Drop for Carry {
    fn drop(&mut self) {
        holding::set_holder(self.body.instance_id_unchecked(), None);
        if self.body.is_instance_valid() {
            self.body.set_physics_interpolation_mode(self.interpolation);
        }
    }
}

/// Lets a body and its holder pass through each other for as long as this lives.
pub struct Truce([(InstanceId, Rid); 2]);

impl Truce {
    pub fn new(body: &Gd<RigidBody3D>, holder: &Gd<PhysicsBody3D>) -> Self {
        let truce =
            Self([(body.instance_id(), body.get_rid()), (holder.instance_id(), holder.get_rid())]);
        truce.for_each_living(PhysicsServer3D::body_add_collision_exception);
        truce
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
