mod building;
mod motion;
mod running;

use std::cell::Cell;
use std::sync::Arc;

use godot::classes::notify::Node3DNotification;
use godot::classes::{AudioStream, IStaticBody3D, Material, Path3D, StaticBody3D};
use godot::prelude::*;
use shikake_core::conveyor::line::Id;
use shikake_core::conveyor::track::Track;

use super::belt_system;
use super::curve::ConveyorCurve;
use super::hum::Hum;
use super::parts::Parts;
use crate::support::convert::ToEngine;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::{scene, threads};
use building::Plan;
use motion::Motion;
pub use running::MOTOR_ACCELERATION;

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
    /// Whether it makes junctions with the belts that its curve meets.
    #[export]
    #[var(set)]
    #[init(val = true)]
    join_belts: bool,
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
    /// What the moving surface is made of. It changes only the look.
    #[export(enum = (Slats = 0, Rubber = 1, Rollers = 2))]
    #[var(set)]
    surface: i64,
    /// For the moving surface, on which U runs across from 0 to 1, and V along in metres. A standard
    /// material is scrolled through `uv1_offset`. A shader is given the uniform `travel`, in metres.
    #[export]
    #[var(set)]
    belt_material: Option<Gd<Material>>,
    /// For the frame, the rails and the legs.
    #[export]
    #[var(set)]
    frame_material: Option<Gd<Material>>,

    /// How loud its hum is, or 0 for none. The hum follows the speed.
    #[export_group(name = "Sound", prefix = "hum_")]
    #[export(range = (0.0, 4.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    hum_volume: f32,
    /// The audio bus that it plays on.
    #[export]
    #[init(val = "Master".into())]
    hum_bus: StringName,
    /// A looping sound of your own, as at 1 m/s.
    #[export]
    hum_stream: Option<Gd<AudioStream>>,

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

    /// Undisturbed cargo further than this from the camera and from every player leaves the
    /// simulation, and rides the curve. At 0, none does.
    #[export_group(name = "Far Cargo")]
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    simulation_distance: f32,
    /// The nodes in this group count as players.
    #[export]
    #[init(val = "players".into())]
    player_group: StringName,

    current_speed: f32,
    plan: Plan,
    is_outdated: Cell<bool>,
    drawn_layout: u64,
    motion: Motion,
    parts: Option<Parts>,
    hum: Option<Hum>,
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
        set_join_belts(join_belts: bool) => _outdate;
        set_build_collision(build_collision: bool) => _outdate;
        set_build_mesh(build_mesh: bool) => _outdate;
        set_surface(surface: i64) in 0.0..=2.0 => _outdate;
        set_belt_material(belt_material: Option<Gd<Material>>) => _outdate;
        set_frame_material(frame_material: Option<Gd<Material>>) => _outdate;
        set_hum_volume(hum_volume: f32) in 0.0..=100.0;
        set_simulation_distance(simulation_distance: f32) in 0.0..=100_000.0;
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

        /// Crescents that overlap, as on a baggage carousel.
        #[constant]
        const SURFACE_SLATS: i64 = 0;
        /// A ribbed rubber band.
        #[constant]
        const SURFACE_RUBBER: i64 = 1;
        /// Steel rollers.
        #[constant]
        const SURFACE_ROLLERS: i64 = 2;

        #[func]
        fn _outdate(&self) {
            self.is_outdated.set(true);
        }

        /// A body has come to rest on the belt itself.
        #[signal]
        fn cargo_entered(body: Gd<Node3D>);
        /// A body has left the belt. It is not emitted for one that was freed.
        #[signal]
        fn cargo_exited(body: Gd<Node3D>);
    }
}

// Its methods have to come after the block above.
mod methods;

#[godot_api]
impl IStaticBody3D for ConveyorBody {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::TRANSFORM_CHANGED {
            threads::on_main(self, Self::on_moved);
        }
        self.dispatch(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_empty = self.curve.as_ref().is_some_and(|curve| curve.bind().curve().is_none());
        scene::warnings([
            (self.plan.is_route_bad, &format!("{BAD_PATH}.")),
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

    fn on_enter(&mut self) {
        self.motion = Motion::at(self.base().get_global_transform());
        motion::set_part_of_carrier(&self.base(), self.base().get_rid(), true);
        // So that belts that are loaded together know of each other before any is built.
        if self.find_route().is_some() {
            self.follow_route();
        }
        self.report_site();
    }

    fn on_ready(&mut self) {
        self.current_speed = self.wanted_speed();
        self.refresh();
    }

    fn on_frame(&mut self, delta: f64) {
        self.refresh();
        // A scrolling belt would keep the editor redrawing.
        if scene::is_editor() {
            return self.show_joints();
        }
        if let Some(parts) = self.parts.as_mut().filter(|_| self.current_speed != 0.0) {
            parts.scroll(f64::from(self.current_speed) * delta);
        }
        self.hum();
    }

    fn on_tick(&mut self, delta: f64) {
        if !scene::is_editor() {
            self.tick(delta as f32);
        }
    }

    fn on_exit(&mut self) {
        let body = self.base().get_rid();
        self.motion.set_moving(body, false);
        motion::set_part_of_carrier(&self.base(), body, false);
        belt_system::with(|belt_system| belt_system.remove(self.id()));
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
    pub fn course(&self) -> Option<(Arc<Track>, bool)> {
        let track = belt_system::with(|belt_system| {
            belt_system.line.run(self.id()).map(|run| run.track.clone())
        });
        track.map(|track| (track, self.speed < 0.0))
    }

    /// The lines along which cargo leaves for other belts, in this one's space.
    pub fn ways_out(&self) -> Vec<Vec<Vector3>> {
        let points = |way: Vec<glam::Vec3>| way.into_iter().map(ToEngine::engine).collect();
        belt_system::with(|belt_system| {
            belt_system.line.lay_outlets();
            let run = belt_system.line.run(self.id());
            run.into_iter().flat_map(|run| run.ways_out()).map(points).collect()
        })
    }

    fn id(&self) -> Id {
        self.base().instance_id().to_i64()
    }

    fn on_moved(&mut self) {
        let place = self.base().is_inside_tree().then(|| self.base().get_global_transform());
        if let Some(place) = place.filter(|&place| place != self.motion.place) {
            self.motion.move_to(self.base().get_rid(), place);
            self.report_site();
        }
    }

    /// Another belt's direction can turn a merge into a split.
    fn show_joints(&mut self) {
        self.report_motor();
        let layout = belt_system::with(|belt_system| belt_system.line.layout());
        if std::mem::replace(&mut self.drawn_layout, layout) != layout {
            self.redraw_arrows();
        }
    }

    fn redraw_arrows(&mut self) {
        self.base_mut().update_gizmos();
    }
}
