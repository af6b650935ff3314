//! Keeps a rigid body at a hand. While its way is clear it is put there every frame, so that it never
//! lags. Otherwise it is steered by its velocity, so that walls stop it and it can push things.

use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{KinematicCollision3D, PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use shikake_core::throwing::{MAX_SPEED, turn_between};

use super::strike;
use crate::support::convert::{self, ToCore, ToEngine};
use crate::support::{holding, physics};

/// How fast a held body may be driven at another by a slower hand, in metres and radians per second.
const FASTEST_PUSH: f32 = 12.0;
const FASTEST_TURN: f32 = 20.0;
/// A turn is checked for obstacles in stages of this many radians, so that a bat's tip skips nothing.
const STAGE: f32 = 0.05;
const MOST_STAGES: f32 = 16.0;

pub struct Carry {
    pub body: Gd<RigidBody3D>,
    /// The body's pose in the hand's space.
    offset: Transform3D,
    interpolation: PhysicsInterpolationMode,
    /// Where the hand last wanted it, unless the hand has jumped since.
    last_goal: Option<Transform3D>,
    /// How fast the hand is moving it.
    speed: f32,
    /// Whether its way was clear in the last tick. `None` if that can be asked in any frame.
    was_clear: Option<bool>,
}

impl Carry {
    pub fn new(mut body: Gd<RigidBody3D>, hand: InstanceId, offset: Transform3D) -> Self {
        holding::set_holder(body.instance_id(), Some(hand));
        let interpolation = body.get_physics_interpolation_mode();
        body.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        body.set_freeze_enabled(false);
        let was_clear = physics::has_own_thread().then_some(true);
        Self { body, offset, interpolation, last_goal: None, speed: 0.0, was_clear }
    }

    /// Returns how far the body stays behind. `step` is the time since the last frame.
    pub fn follow(&mut self, hand: Transform3D, step: f32) -> f32 {
        let (goal, place) = (hand * self.offset, self.body.get_global_transform());
        let last = self.last_goal.replace(goal).filter(|_| step > 0.0);
        let velocity_at = |point: Vector3| {
            let stride = |last: Transform3D| goal * (last.affine_inverse() * point) - point;
            last.map_or(Vector3::ZERO, |last| stride(last) / step)
        };
        self.speed = velocity_at(place.origin).length();
        let hit = if self.was_clear.is_some() { None } else { self.sweep(place, goal) };
        if let Some(hit) = &hit {
            strike::strike(&self.body, hit, velocity_at(hit.get_position()));
        }
        if hit.is_some() || self.was_clear == Some(false) {
            // Steering takes two frames to show, which in a fast swing is not being stuck.
            return place.origin.distance_to(goal.origin) - 2.0 * self.speed * step;
        }
        self.body.set_global_transform(goal);
        0.0
    }

    /// The first thing in the way from one pose to another.
    fn sweep(&mut self, from: Transform3D, to: Transform3D) -> Option<Gd<KinematicCollision3D>> {
        let [start, end] = [from, to].map(|pose| convert::rotation_of(&pose.core()));
        let stages = (start.angle_between(end) / STAGE).ceil().clamp(1.0, MOST_STAGES);
        let stride = (to.origin - from.origin) / stages;
        (0..stages as u8).map(f32::from).find_map(|stage| {
            let basis = from.interpolate_with(&to, (stage + 1.0) / stages).basis;
            self.obstacle(Transform3D::new(basis, from.origin + stride * stage), stride)
        })
    }

    /// After a teleport: brings the body out from its holder, as far as there is room.
    pub fn fetch(&mut self, hand: Transform3D, holder: Vector3) {
        let goal = hand * self.offset;
        let (start, way) = (Transform3D::new(goal.basis, holder), goal.origin - holder);
        let hit = if self.was_clear.is_some() { None } else { self.obstacle(start, way) };
        let travel = hit.map_or(way, |hit| hit.get_travel());
        self.last_goal = None;
        self.body.set_global_transform(start.translated(travel));
    }

    pub fn steer(&mut self, hand: Transform3D, step: f32) {
        let (goal, place) = (hand * self.offset, self.body.get_global_transform());
        let mut way = goal.origin - place.origin;
        let hit = self.obstacle(place, way);
        self.was_clear = self.was_clear.map(|_| hit.is_none());
        if let Some(hit) = hit {
            way = match strike::loose_body(&hit) {
                Some(_) => way.limit_length(Some(self.speed.clamp(FASTEST_PUSH, MAX_SPEED) * step)),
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
