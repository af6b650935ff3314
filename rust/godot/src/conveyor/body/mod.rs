mod building;

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::notify::Node3DNotification;
use godot::classes::physics_server_3d::BodyParameter;
use godot::classes::{IStaticBody3D, Material, Path3D, PhysicsServer3D, StaticBody3D};
use godot::prelude::*;
use shikake_core::conveyor::track::Track;

use super::curve::ConveyorCurve;
use super::lookout::Lookout;
use super::parts::Parts;
use super::riders::{Drive, Riders, Tick};
use super::route::Route;
use crate::support::convert::{ToCore, ToEngine};
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::{physics, scene, signals};

/// How fast the belt changes speed, in m/s². Less than friction allows, so that cargo keeps up.
const MOTOR_ACCELERATION: f32 = 4.0;
const BAD_PATH: &str = "The path needs a curve with at least two different points";

/// A belt along any curve, which carries the bodies that rest on it.
///
/// It builds its own mesh and collision. Rigid bodies and characters need no setting to ride it.
#[derive(GodotClass)]
#[class(tool, init, base = StaticBody3D)]
pub struct ConveyorBody {
    /// The middle of the belt's top surface, in this node's space. Drop a curve file here. With
    /// neither this nor a path, the belt runs straight for 4 m.
    #[export]
    #[var(set)]
    curve: Option<Gd<ConveyorCurve>>,
    /// A path to follow instead of `curve`, with its tilt, and as it is edited or moved.
    #[export]
    #[var(get = get_path_node, set = set_path_node)]
    path: Option<Gd<Path3D>>,
    /// The belt's speed. A negative one runs it backwards.
    #[export(range = (-10.0, 10.0, 0.01, or_greater, or_less, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 3.0)]
    speed: f32,
    /// Starts and stops the belt, which takes a moment to change speed.
    #[export]
    #[init(val = true)]
    running: bool,

    /// The width of the moving surface.
    #[export_group(name = "Shape")]
    #[export(range = (0.05, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.2)]
    width: f32,
    /// The height of the rails on both sides, or 0 for none.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.12)]
    rail_height: f32,
    /// Stands the belt on legs, which reach down to `ground_level`.
    #[export]
    #[var(set)]
    legs: bool,
    /// The height of the legs' feet, in this node's space.
    #[export(range = (-10.0, 10.0, 0.01, or_greater, or_less, suffix = "m"))]
    #[var(set)]
    ground_level: f32,
    /// Turn this off to collide with shapes of your own, as children of this node. Their top should
    /// follow the curve.
    #[export]
    #[var(set)]
    #[init(val = true)]
    build_collision: bool,

    /// Turn this off to show a mesh of your own. Give it `belt_material`, and that is scrolled.
    #[export_group(name = "Look")]
    #[export]
    #[var(set)]
    #[init(val = true)]
    build_mesh: bool,
    /// For the moving surface, on which U runs across from 0 to 1, and V along in metres. A standard
    /// material is scrolled through `uv1_offset`. A shader is given the uniform `travel`, in metres.
    #[export]
    #[var(set)]
    belt_material: Option<Gd<Material>>,
    /// For the frame, the rails and the legs.
    #[export]
    #[var(set)]
    frame_material: Option<Gd<Material>>,

    /// How the belt moves rigid bodies.
    #[export_group(name = "Drive")]
    #[export(enum = (Grip = 0, Push = 1))]
    #[var(set)]
    drive: i64,
    /// For the grip drive: the coefficient of friction between belt and cargo.
    #[export(range = (0.0, 3.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.2)]
    grip: f32,
    /// For the push drive: how hard slow cargo is pushed.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m/s²"))]
    #[var(set)]
    #[init(val = 50.0)]
    acceleration: f32,

    current_speed: f32,
    /// What the belt was last built from.
    route: Option<Route>,
    is_outdated: Cell<bool>,
    is_route_bad: bool,
    built: Option<(Rc<Track>, Lookout)>,
    parts: Option<Parts>,
    riders: Riders,
    base: Base<StaticBody3D>,
}

accessors! {
    ConveyorBody,
    set {
        set_curve(curve: Option<Gd<ConveyorCurve>>) => _outdate;
        set_path_node(path: Option<Gd<Path3D>>);
        set_speed(speed: f32) in -100.0..=100.0 => redraw_arrows;
        set_width(width: f32) in 0.05..=100.0 => _outdate;
        set_rail_height(rail_height: f32) in 0.0..=100.0 => _outdate;
        set_legs(legs: bool) => _outdate;
        set_ground_level(ground_level: f32) in -10_000.0..=10_000.0 => _outdate;
        set_build_collision(build_collision: bool) => _outdate;
        set_build_mesh(build_mesh: bool) => _outdate;
        set_belt_material(belt_material: Option<Gd<Material>>) => _outdate;
        set_frame_material(frame_material: Option<Gd<Material>>) => _outdate;
        set_drive(drive: i64) in 0.0..=1.0;
        set_grip(grip: f32) in 0.0..=100.0;
        set_acceleration(acceleration: f32) in 0.0..=1000.0;
    }
    get {
        get_path_node(path: Path3D);
    }
    with {
        /// Acts like a real belt: cargo takes on its velocity as far as friction allows, turns with
        /// the bends and keeps its lane.
        #[constant]
        const DRIVE_GRIP: i64 = 0;
        /// The classic method: cargo slower than the belt is pushed along it. It drifts outward in bends.
        #[constant]
        const DRIVE_PUSH: i64 = 1;

        /// A body has come to rest on the belt itself.
        #[signal]
        fn cargo_entered(body: Gd<Node3D>);
        /// A body has left the belt. It is not emitted for one that was freed.
        #[signal]
        fn cargo_exited(body: Gd<Node3D>);
    }
}

#[godot_api]
impl IStaticBody3D for ConveyorBody {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_empty = self.curve.as_ref().is_some_and(|curve| curve.bind().curve().is_none());
        scene::warnings([
            (self.is_route_bad, &format!("{BAD_PATH}.")),
            (
                is_empty && self.get_path_node().is_none(),
                "The curve has no points. Drop a curve file on this node, or set path.",
            ),
            (
                scene::is_scaled(&self.base()),
                "A belt cannot be scaled. Change its width and its curve instead.",
            ),
        ])
    }
}

impl Lifecycle for ConveyorBody {
    const FRAMES: bool = true;
    const TICKS: bool = true;

    fn on_ready(&mut self) {
        self.current_speed = self.wanted_speed();
        self.refresh();
    }

    fn on_frame(&mut self, delta: f64) {
        self.refresh();
        // A scrolling belt would keep the editor redrawing.
        if let Some(parts) =
            self.parts.as_mut().filter(|_| !scene::is_editor() && self.current_speed != 0.0)
        {
            parts.scroll(f64::from(self.current_speed) * delta);
        }
    }

    fn on_tick(&mut self, delta: f64) {
        if scene::is_editor() {
            return;
        }
        if delta <= 0.0 {
            return self.riders.stop_time();
        }
        for (id, has_entered) in self.tick(delta as f32).unwrap_or_default() {
            match Gd::<Node3D>::try_from_instance_id(id) {
                Ok(body) if has_entered => {
                    signals::send_with(self.base().instance_id(), "cargo_entered", &body)
                }
                Ok(body) => signals::send_with(self.base().instance_id(), "cargo_exited", &body),
                Err(_) => {}
            }
        }
    }
}

#[godot_api(secondary)]
impl ConveyorBody {
    /// The speed at this moment, on its way to `speed` or to a stop.
    #[func]
    fn get_current_speed(&self) -> f32 {
        self.current_speed
    }

    #[func]
    fn _outdate(&self) {
        self.is_outdated.set(true);
    }
}

/// Puts a node that has just been added to a belt in the editor at one of its ends: `inset` metres in
/// from the start, or from the finish, and `height` above it.
pub fn put_at_end(node: &mut Node3D, is_start: bool, inset: f64, height: f32) -> Option<()> {
    let is_new = scene::is_being_added(node) && node.get_transform() == Transform3D::IDENTITY;
    let belt = node.get_parent().filter(|_| is_new)?.try_cast::<ConveyorBody>().ok()?;
    let (track, is_reversed) = belt.bind().course()?;
    let length = track.curve.length();
    let frame = track.curve.sample(if is_start == is_reversed { length - inset } else { inset });
    node.set_transform(frame.engine().translated_local(Vector3::UP * height));
    Some(())
}

impl ConveyorBody {
    /// The belt as it is built, and whether it runs backwards.
    pub fn course(&self) -> Option<(Rc<Track>, bool)> {
        self.built.as_ref().map(|(track, _)| (track.clone(), self.speed < 0.0))
    }

    fn redraw_arrows(&mut self) {
        self.base_mut().update_gizmos();
    }

    fn wanted_speed(&self) -> f32 {
        if self.running { self.speed } else { 0.0 }
    }

    fn tick(&mut self, step: f32) -> Option<Vec<(InstanceId, bool)>> {
        self.refresh();
        let most = MOTOR_ACCELERATION * step;
        self.current_speed =
            self.wanted_speed().clamp(self.current_speed - most, self.current_speed + most);

        let is_gripping = self.drive == Self::DRIVE_GRIP;
        // The engine takes the belt to stand still, so its friction would fight a moving grip.
        let own = self
            .base()
            .get_physics_material_override()
            .map_or(1.0, |material| material.get_friction());
        let friction = if is_gripping && self.current_speed != 0.0 { 0.0 } else { own };
        PhysicsServer3D::singleton().body_set_param(
            self.base().get_rid(),
            BodyParameter::FRICTION,
            &friction.to_variant(),
        );

        let (belt, to_world) =
            (self.base().instance_id(), self.base().get_global_transform().core());
        let mut space = physics::space_of(&self.base())?;
        let (track, lookout) = self.built.as_mut().filter(|_| to_world.inverse().is_finite())?;
        lookout.search(&mut space, to_world).into_iter().for_each(|body| self.riders.admit(body));
        let drive = if is_gripping {
            Drive::Grip { friction: self.grip }
        } else {
            Drive::Push { acceleration: self.acceleration }
        };
        let tick = Tick {
            belt,
            track,
            to_world,
            to_belt: to_world.inverse(),
            drive,
            speed: self.current_speed,
            step,
        };
        Some(self.riders.carry(lookout, &tick))
    }
}
