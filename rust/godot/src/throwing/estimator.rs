use glam::{Affine3A, Vec3};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, XrOrigin3D};
use godot::global::Error;
use godot::prelude::*;
use shikake_core::throwing::recording::{self, Recording};
use shikake_core::throwing::{self, Carrier, Clock, Method, Sample, Swing};

use super::controller::Controller;
use super::session;
use crate::support::convert::{self, ToCore, ToEngine};
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::{files, scene, signals};

/// Works out how fast, and which way, a hand means to throw.
///
/// Put it under a controller. When the hand lets go of a rigid body, give the body
/// `get_linear_velocity()` and `get_angular_velocity()`.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct ThrowEstimator {
    /// Samples this node's pose, and the `grip` of the XRController3D above it, every frame.
    #[export]
    #[var(set)]
    #[init(val = true)]
    auto_sample: bool,
    /// How the velocity is estimated.
    #[export(enum = (Adaptive = 0, PlaneFit = 1))]
    #[var(set)]
    method: i64,
    /// Where the controller's weight is, from this node. That is the point the hand feels itself
    /// throwing, so it is the one that is sampled.
    #[export]
    #[var(set)]
    center_of_mass: Vector3,
    /// Multiplies throws. It eases in between 1 and 4 m/s, so that a gentle drop stays gentle.
    #[export(range = (0.0, 5.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    power: f32,
    /// How much later a pose is than the grip that comes with it. A headset predicts its poses for
    /// when the frame will be shown, which is some tens of milliseconds ahead. Left at 0, it is
    /// measured while this node samples a controller in an OpenXR session, and reads as that.
    #[export(range = (0.0, 0.2, 0.001, suffix = "s"))]
    #[var(get, set)]
    pose_lead: f64,
    /// Whether the grip is a button, which tells of a release only when the fingers are half open.
    /// A controller's is noticed without this.
    #[export]
    grip_is_click: bool,

    /// Whether a ThrowHand does the sampling.
    pub is_driven: bool,
    controller: Option<Controller>,
    /// Of the last sample, if that came from an OpenXR session.
    measured_lead: f64,
    play_space: Option<Gd<XrOrigin3D>>,
    /// In the play space, if this node samples itself in one.
    swing: Swing,
    carrier: Carrier,
    clock: Clock,
    /// The play space moves in game time.
    game_time: f64,
    has_complained: bool,
    base: Base<Node3D>,
}

accessors! {
    ThrowEstimator,
    set {
        set_auto_sample(auto_sample: bool) => wake;
        set_method(method: i64) in 0.0..=1.0;
        set_center_of_mass(center_of_mass: Vector3) in -10.0..=10.0;
        set_power(power: f32) in 0.0..=100.0;
        set_pose_lead(pose_lead: f64) in 0.0..=throwing::MAX_POSE_LEAD => update_lead;
    }
    with {
        /// Fits the hand's path, smoothing as much as the tracking's noise calls for, and takes the velocity
        /// at the moment when the grip began to open.
        #[constant]
        const METHOD_ADAPTIVE: i64 = 0;
        /// The classic method: the fastest of the last ten velocities, smoothed and fitted to a plane.
        #[constant]
        const METHOD_PLANE_FIT: i64 = 1;

        #[func]
        fn get_pose_lead(&self) -> f64 {
            if self.pose_lead > 0.0 { self.pose_lead } else { self.measured_lead }
        }

        /// The grip has begun to open.
        #[signal]
        fn released();
    }
}

#[godot_api]
impl INode3D for ThrowEstimator {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }
}

impl Lifecycle for ThrowEstimator {
    const FRAMES: bool = true;

    fn on_enter(&mut self) {
        self.controller = Controller::above(&self.base());
        self.play_space = scene::ancestor_of_type(&self.base());
    }

    fn on_frame(&mut self, delta: f64) {
        if !self.auto_sample || self.is_driven || scene::is_editor() {
            return self.rest(&[]);
        }
        if self.controller.as_ref().is_some_and(Controller::is_lost) {
            self.reset();
        } else {
            let grip = self.controller.as_ref().and_then(|controller| controller.input("grip"));
            self.sample_self(delta, grip.unwrap_or(1.0), false);
        }
    }

    fn on_exit(&mut self) {
        (self.is_driven, self.controller, self.play_space) = (false, None, None);
        self.measured_lead = 0.0;
        self.reset();
    }
}

#[godot_api(secondary)]
impl ThrowEstimator {
    /// Feeds the estimator by hand, with a time in seconds, a pose in world space, and a grip from
    /// 0 (open) to 1. Turn `auto_sample` off first.
    #[func(gd_self)]
    fn add_sample(
        mut this: Gd<Self>,
        time: f64,
        pose: Transform3D,
        #[opt(default = 1.0)] grip: f32,
    ) {
        signals::during_call(|| this.bind_mut().add_by_hand(time, pose, grip));
    }

    /// Forgets the swing so far.
    #[func]
    pub fn reset(&mut self) {
        self.swing.clear();
        self.carrier.clear();
    }

    /// The throw's velocity, were it released now, in world space. For a tenth of a second after
    /// `released`, the adaptive method gives that of the moment when the grip began to open.
    #[func]
    pub fn get_linear_velocity(&self) -> Vector3 {
        self.get_linear_velocity_by(self.method)
    }

    /// `get_linear_velocity` by either method, to compare them.
    #[func]
    fn get_linear_velocity_by(&self, method: i64) -> Vector3 {
        let method =
            if method == Self::METHOD_PLANE_FIT { Method::PlaneFit } else { Method::Adaptive };
        let throw = throwing::amplify(self.swing.linear_velocity(method), self.power);
        (self.carrier.to_world().transform_vector3(throw)
            + self.carrier.velocity_at(self.position()))
        .engine()
    }

    /// The throw's spin in radians per second, in world space.
    #[func]
    pub fn get_angular_velocity(&self) -> Vector3 {
        (convert::rotation_of(&self.carrier.to_world()) * self.swing.angular_velocity()).engine()
    }

    /// What the spin adds to the velocity of a point that is held away from the centre of mass.
    #[func]
    pub fn get_lever_velocity(&self, world_position: Vector3) -> Vector3 {
        let center = self.carrier.to_world().transform_point3(self.position()).engine();
        self.get_angular_velocity().cross(world_position - center)
    }

    /// About the last second, oldest first: `times` in seconds from the release, `positions` in world
    /// space, and `grips`.
    #[func]
    fn get_swing(&self) -> VarDictionary {
        let (samples, release) =
            (self.swing.samples(), self.swing.release_time().unwrap_or_default());
        let times: PackedFloat32Array =
            samples.iter().map(|at| (at.time - release) as f32).collect();
        let positions: PackedVector3Array =
            self.in_world().map(|at| at.position.engine()).collect();
        let grips: PackedFloat32Array = samples.iter().map(|at| at.grip).collect();
        vdict! { "times" => &times, "positions" => &positions, "grips" => &grips }
    }

    /// Writes about the last second of the centre of mass as CSV: t, px, py, pz, qx, qy, qz, qw and grip.
    /// If there are any, it adds the lead, the click, and the runtime's velocity as vx, vy and vz.
    #[func]
    fn save_swing(&self, path: GString) -> Error {
        let (velocities, to_world) = (self.swing.velocities(), self.carrier.to_world());
        let text = recording::write_whole(&Recording {
            samples: self.in_world().collect(),
            velocities: velocities
                .iter()
                .flatten()
                .map(|it| to_world.transform_vector3(*it))
                .collect(),
            pose_lead: self.swing.pose_lead,
            grip_is_click: self.swing.grip_is_click,
        });
        let saved = files::write(&path, text.as_bytes());
        files::report(&self.to_gd().upcast(), &path, saved)
    }

    /// Feeds it a recorded swing all at once, which emits `released` where the grip opens. It has
    /// the timing that it was recorded with. After an error the present swing is kept.
    #[func(gd_self)]
    fn replay_swing(mut this: Gd<Self>, path: GString) -> Error {
        let bytes = files::read(&path, recording::MAX_BYTES);
        let read = bytes
            .and_then(|bytes| recording::read_whole(bytes.as_slice()).map_err(files::unreadable));
        let Recording { samples, velocities, pose_lead, grip_is_click } = match read {
            Ok(recording) => recording,
            Err(failure) => return files::report(&this.upcast(), &path, Err(failure)),
        };
        {
            let mut own = this.bind_mut();
            own.reset();
            (own.swing.pose_lead, own.swing.grip_is_click) = (pose_lead, grip_is_click);
        }
        // A handler sees the swing as it was at the release, and may free this node.
        for (index, sample) in samples.into_iter().enumerate() {
            if this.is_instance_valid() {
                signals::during_call(|| {
                    this.bind_mut().add(sample, velocities.get(index).copied())
                });
            }
        }
        Error::OK
    }
}

impl ThrowEstimator {
    fn add_by_hand(&mut self, time: f64, pose: Transform3D, grip: f32) {
        self.carrier.clear();
        (self.measured_lead, self.swing.grip_is_click) = (0.0, self.grip_is_click);
        self.add_pose(time, pose.core(), grip, None);
    }

    /// Returns whether the player has just been teleported or snap-turned. A bare hand does not
    /// move with the controller.
    pub fn sample_self(&mut self, delta: f64, grip: f32, is_bare: bool) -> bool {
        self.game_time += delta;
        let own_time = self.clock.advance(delta, Engine::singleton().get_time_scale());
        // After a missed frame, `delta` belongs to the wrong pair of a headset's poses.
        let frame = self.controller.as_ref().and_then(|_| session::frame());
        let time = frame.map_or(own_time, |frame| frame.display_time);
        self.measured_lead = frame.map_or(0.0, |frame| frame.pose_lead);
        let space = self
            .play_space
            .as_ref()
            .map_or(Affine3A::IDENTITY, |origin| origin.get_global_transform().core());
        let pose = space.inverse() * self.base().get_global_transform().core();
        let has_jumped =
            pose.is_finite() && self.carrier.add(self.game_time, space, pose.translation.into());
        let mut controller = self.controller.as_mut().filter(|_| !is_bare);
        let is_click = controller.as_mut().is_some_and(|controller| controller.is_click(grip));
        let center = pose.transform_point3(self.center_of_mass.core());
        let velocity = controller.and_then(|controller| controller.velocity_at(center));
        self.swing.grip_is_click = self.grip_is_click || is_click;
        self.add_pose(time, pose, grip, velocity);
        has_jumped
    }

    pub fn is_gripping(&self) -> bool {
        self.swing.is_gripping()
    }

    fn update_lead(&mut self) {
        self.swing.pose_lead = self.get_pose_lead();
    }

    fn add_pose(&mut self, time: f64, pose: Affine3A, grip: f32, velocity: Option<Vec3>) {
        self.update_lead();
        let position = pose.transform_point3(self.center_of_mass.core());
        let sample = Sample { time, position, rotation: convert::rotation_of(&pose), grip };
        let is_sound = self.add(sample, velocity);
        if !std::mem::replace(&mut self.has_complained, !is_sound) && !is_sound {
            scene::error(&self.to_gd().upcast(), "a sample that is not finite was ignored");
        }
    }

    fn add(&mut self, sample: Sample, velocity: Option<Vec3>) -> bool {
        if self.swing.add_with_velocity(sample, velocity) {
            signals::send(self.base().instance_id(), "released");
        }
        sample.is_finite()
    }

    fn position(&self) -> Vec3 {
        self.swing.samples().back().map_or(Vec3::ZERO, |sample| sample.position)
    }

    /// The swing where the play space is now.
    fn in_world(&self) -> impl Iterator<Item = Sample> {
        let to_world = self.carrier.to_world();
        self.swing.samples().iter().map(move |sample| Sample {
            position: to_world.transform_point3(sample.position),
            rotation: convert::rotation_of(&to_world) * sample.rotation,
            ..*sample
        })
    }
}
