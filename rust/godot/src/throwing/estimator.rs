use godot::classes::XrController3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use shikake_core::throwing::{self, Grip, Method, Sample, Swing};

use crate::support::convert::{self, ToCore, ToEngine};
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::scene;

/// Works out how fast, and which way, a hand means to throw.
///
/// Put it under a controller. When the hand lets go of a rigid body, give the body
/// `get_linear_velocity()` and `get_angular_velocity()`.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct ThrowEstimator {
    /// Samples this node's pose, and the `grip` of the XRController3D above it, every frame.
    #[export]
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

    swing: Swing,
    grip: Grip,
    clock: f64,
    has_complained: bool,
    base: Base<Node3D>,
}

accessors! {
    ThrowEstimator,
    set {
        set_method(method: i64) in 0.0..=1.0;
        set_center_of_mass(center_of_mass: Vector3) in -10.0..=10.0;
        set_power(power: f32) in 0.0..=100.0;
    }
    with {
        /// The slope of a parabola through the last 50 ms, which does not lag behind the hand.
        #[constant]
        const METHOD_ADAPTIVE: i64 = 0;
        /// The classic method: the fastest of the last ten velocities, smoothed and fitted to a plane.
        #[constant]
        const METHOD_PLANE_FIT: i64 = 1;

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

    fn on_frame(&mut self, delta: f64) {
        if !self.auto_sample || scene::is_editor() {
            return;
        }
        self.clock += delta;
        let controller = scene::ancestor_of_type::<XrController3D>(&self.base());
        let grip = controller.map_or(1.0, |controller| controller.get_float("grip"));
        let pose = self.base().get_global_transform();
        self.add_sample(self.clock, pose, grip);
    }

    fn on_exit(&mut self) {
        self.reset();
    }
}

#[godot_api(secondary)]
impl ThrowEstimator {
    /// Feeds the estimator by hand, with a time in seconds, a pose in world space, and a grip from
    /// 0 (open) to 1. Turn `auto_sample` off first.
    #[func]
    fn add_sample(&mut self, time: f64, pose: Transform3D, #[opt(default = 1.0)] grip: f32) {
        let pose = pose.core();
        let position = pose.transform_point3(self.center_of_mass.core());
        let sample = Sample { time, position, rotation: convert::rotation_of(&pose) };
        let is_sound = grip.is_finite() && self.swing.add(sample);
        if !is_sound && !self.has_complained {
            scene::error(&self.to_gd().upcast(), "a sample that is not finite was ignored");
        }
        self.has_complained = !is_sound;
        if is_sound && self.grip.update(grip.clamp(0.0, 1.0)) {
            self.signals().released().emit();
        }
    }

    /// Forgets the swing so far.
    #[func]
    fn reset(&mut self) {
        self.swing.clear();
        self.grip = Grip::default();
    }

    /// The throw's velocity, were it released now, in world space.
    #[func]
    fn get_linear_velocity(&self) -> Vector3 {
        let method = match self.method {
            Self::METHOD_PLANE_FIT => Method::PlaneFit,
            _ => Method::Adaptive,
        };
        throwing::amplify(self.swing.linear_velocity(method), self.power).engine()
    }

    /// The throw's spin in radians per second, in world space.
    #[func]
    fn get_angular_velocity(&self) -> Vector3 {
        self.swing.angular_velocity().engine()
    }
}
