//! Keeps a rigid body at a hand. While its way is clear it is put there every frame, so that it never
//! lags. Otherwise it is steered by its velocity, so that walls stop it and it can push things.

use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{KinematicCollision3D, RigidBody3D};
use godot::prelude::*;
use shikake_core::throwing::wielding::{self, Contact};
use shikake_core::throwing::{MAX_SPEED, turn_between};

use super::grasp::{self, Grasp};
use super::touch::{past_fixed, touches};
use crate::support::convert::{self, ToCore, ToEngine};
use crate::support::{authority, holding, physics, scene};

/// How fast a held body may be driven at another by a slower hand, in metres and radians per second.
const FASTEST_PUSH: f32 = 12.0;
const FASTEST_TURN: f32 = 20.0;
/// A turn is checked for obstacles in stages of this many radians, so that a bat's tip skips nothing.
const STAGE: f32 = 0.05;
const MOST_STAGES: f32 = 16.0;
/// With only the deepest contact, the table below a box would hide the box that stands on it.
const MOST_CONTACTS: i32 = 16;
/// For how many seconds a body counts as bearing a load after it last did, since a load may bounce.
const LADEN_FOR: f32 = 0.2;
/// Two hands that let go within this many seconds of each other throw together.
const TOGETHER: f32 = 0.12;

pub struct Carry {
    body: Gd<RigidBody3D>,
    /// One or two, in the order in which they took hold.
    grasps: Vec<Grasp>,
    /// The throw of a hand that has just let go, and its age in seconds.
    parting: Option<(Vector3, f32)>,
    interpolation: PhysicsInterpolationMode,
    /// Where the hand last wanted it, unless the hand has jumped since.
    last_goal: Option<Transform3D>,
    /// How fast the hand is moving it.
    speed: f32,
    /// Physics on a thread of its own answers only in a tick, so frames go by what that found.
    is_threaded: bool,
    was_blocked: bool,
    /// Seconds for which it is still only steered. Being put in place would slip it from under its load.
    laden_for: f32,
}

impl Carry {
    pub fn new(mut body: Gd<RigidBody3D>) -> Self {
        let interpolation = body.get_physics_interpolation_mode();
        body.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        body.set_freeze_enabled(false);
        Self {
            body,
            grasps: Vec::new(),
            parting: None,
            interpolation,
            last_goal: None,
            speed: 0.0,
            is_threaded: physics::has_own_thread(),
            was_blocked: false,
            laden_for: 0.0,
        }
    }

    pub fn join(&mut self, grasp: Grasp) {
        self.grasps.push(grasp);
        self.note_hands();
        self.follow(0.0);
    }

    /// The last hand to leave gives the body this motion.
    pub fn leave(&mut self, hand: InstanceId, velocity: Vector3, spin: Vector3) {
        self.grasps.retain(|grasp| grasp.hand_id() != hand);
        self.note_hands();
        if scene::in_tree::<Node>(self.body.instance_id_unchecked()).is_none() {
            return;
        }
        match self.grasps.first_mut() {
            Some(other) => other.go_on_alone(self.body.get_global_transform()),
            None if velocity.is_finite() && spin.is_finite() => self.set_motion(velocity, spin),
            None => self.set_motion(Vector3::ZERO, Vector3::ZERO),
        }
    }

    fn note_hands(&mut self) {
        self.last_goal = None;
        let first = self.grasps.first().map(Grasp::hand_id);
        holding::set_holder(self.body.instance_id_unchecked(), first);
    }

    /// What a hand that is about to leave with this throw should give the body.
    pub fn share_throw(&mut self, own: Vector3) -> Vector3 {
        let other = self.parting.replace((own, 0.0)).filter(|(_, age)| *age <= TOGETHER);
        other.map_or(own, |(other, _)| (own + other) / 2.0)
    }

    /// The first hand calls `follow` and `steer` for both.
    pub fn is_led_by(&self, hand: InstanceId) -> bool {
        self.grasps.first().is_some_and(|first| first.hand_id() == hand)
    }

    pub fn is_torn(&self) -> bool {
        grasp::are_torn(&self.grasps)
    }

    /// Returns how far the body stays behind. `step` is the time since the last frame.
    pub fn follow(&mut self, step: f32) -> f32 {
        if let Some((_, age)) = &mut self.parting {
            *age += step;
        }
        for grasp in &mut self.grasps {
            grasp.advance(step);
        }
        let (goal, place) = (grasp::goal(&self.grasps), self.body.get_global_transform());
        let last = self.last_goal.replace(goal).filter(|_| step > 0.0);
        let velocity_at = |point: Vector3| {
            let stride = |last: Transform3D| goal * (last.affine_inverse() * point) - point;
            last.map_or(Vector3::ZERO, |last| stride(last) / step)
        };
        self.speed = velocity_at(place.origin).length();
        let hit = if self.is_threaded { None } else { self.sweep(place, goal) };
        if let Some(hit) = hit.as_ref().filter(|_| !self.grasps.iter().any(Grasp::is_gliding)) {
            self.strike(hit, velocity_at);
        }
        if hit.is_some() || self.was_blocked || self.laden_for > 0.0 {
            // Steering takes two frames to show, which in a fast swing is not being stuck.
            return place.origin.distance_to(goal.origin) - 2.0 * self.speed * step;
        }
        self.body.set_global_transform(goal);
        0.0
    }

    /// A swing goes further in a tick than a bat is thick, so the physics engine cannot be left to
    /// find this out.
    fn strike(
        &self,
        hit: &KinematicCollision3D,
        velocity_at: impl Fn(Vector3) -> Vector3,
    ) -> Option<()> {
        let touch = touches(hit).find(|touch| touch.loose_body.is_some())?;
        let (mut ball, velocity) = (touch.loose_body?, velocity_at(touch.point));
        let (bat, own) =
            (contact(&self.body, velocity), contact(&ball, ball.get_linear_velocity()));
        let struck = wielding::strike(bat, own, -touch.normal.core())?;
        authority::note_hit(ball.instance_id());
        ball.set_sleeping(false);
        ball.set_linear_velocity(struck.engine());
        Some(())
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
    pub fn fetch(&mut self, holder: Vector3) {
        let goal = grasp::goal(&self.grasps);
        let (start, way) = (Transform3D::new(goal.basis, holder), goal.origin - holder);
        let hit = if self.is_threaded { None } else { self.obstacle(start, way) };
        let travel = hit.map_or(way, |hit| hit.get_travel());
        self.last_goal = None;
        self.body.set_global_transform(start.translated(travel));
    }

    pub fn steer(&mut self, step: f32) {
        let (goal, place) = (grasp::goal(&self.grasps), self.body.get_global_transform());
        let mut way = goal.origin - place.origin;
        let hit = self.obstacle(place, way);
        self.was_blocked = self.is_threaded && hit.is_some();
        if let Some(hit) = hit {
            way = if touches(&hit).any(|touch| touch.loose_body.is_some()) {
                let most = self.speed.clamp(FASTEST_PUSH, MAX_SPEED) * step;
                past_fixed(way, &hit).limit_length(Some(most))
            } else {
                let slide = hit.get_remainder().slide(hit.get_normal());
                let corner = self.obstacle(place.translated(hit.get_travel()), slide);
                hit.get_travel() + corner.map_or(slide, |corner| corner.get_travel())
            };
        }
        self.bear_loads(place, step);
        let [from, to] = [place, goal].map(|pose| convert::rotation_of(&pose.core()));
        let spin = turn_between(from, to) / step;
        let gravity = physics::gravity_on(&self.body);
        self.set_motion(way / step - gravity * step, spin.clamp_length_max(FASTEST_TURN).engine());
    }

    /// Looks for loose bodies that rest on it, as a cup does on a tray.
    fn bear_loads(&mut self, place: Transform3D, step: f32) {
        self.laden_for -= step;
        let Some(hit) = self.obstacle(place, Vector3::UP * 0.01) else { return };
        let on_top = touches(&hit).filter(|touch| touch.normal.y < -0.5);
        for mut load in on_top.filter_map(|touch| touch.loose_body) {
            // Under Godot Physics, one that is lifted slowly would fall asleep, and be left behind.
            load.set_sleeping(false);
            self.laden_for = LADEN_FOR;
        }
    }

    fn set_motion(&mut self, velocity: Vector3, spin: Vector3) {
        self.body.set_sleeping(false);
        self.body.set_linear_velocity(velocity);
        self.body.set_angular_velocity(spin);
    }

    fn obstacle(&mut self, from: Transform3D, way: Vector3) -> Option<Gd<KinematicCollision3D>> {
        let hit = KinematicCollision3D::new_gd();
        let test = self.body.test_move_ex(from, way).collision(&hit).recovery_as_collision(true);
        test.max_collisions(MOST_CONTACTS).done().then_some(hit)
    }
}

impl Drop for Carry {
    fn drop(&mut self) {
        if self.body.is_instance_valid() {
            self.body.set_physics_interpolation_mode(self.interpolation);
        }
    }
}

fn contact(body: &RigidBody3D, velocity: Vector3) -> Contact {
    let bounce = body.get_physics_material_override().map_or(0.0, |material| {
        if material.is_absorbent() { -material.get_bounce() } else { material.get_bounce() }
    });
    Contact { velocity: velocity.core(), mass: body.get_mass(), bounce }
}
