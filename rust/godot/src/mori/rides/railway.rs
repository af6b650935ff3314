use glam::Vec3;
use godot::classes::animation::{LoopMode, TrackType};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Animation, CharacterBody3D, MeshInstance3D, QuadMesh, ShaderMaterial};
use godot::prelude::*;
use shikake_core::mesh::{Mesh, Ring};
use shikake_core::mori::Part;
use shikake_core::mori::rides::{Ride, Route};

use super::station::{MoriStation, Post};
use crate::grab::ThrowGrabbable;
use crate::mori::materials;
use crate::support::convert::{ToCore, ToEngine};
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::{meshes, scene, shaders};

/// How far below the rope the ball hangs, in metres.
const HANG: f32 = 1.05;

/// A rope through its MoriStation children, which players ride along.
///
/// Grabbing an arrow at a station brings a ball. Holding the ball carries the player, the trigger slows
/// the ride, and letting go keeps its momentum. The rider's head is never turned.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriRailway {
    /// Whether the rope runs on from the last station to the first.
    #[export]
    #[var(rename = loop)]
    is_loop: bool,
    /// The ride's steady speed.
    #[export(range = (0.1, 20.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 5.0)]
    speed: f32,
    /// How much the edge of a headset's view darkens at full speed.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.6)]
    comfort_vignette: f32,

    /// What was last built from: whether it loops, and each station's place and height.
    plan: Option<(bool, Vec<(Vec3, f32)>)>,
    #[init(val = Err(""))]
    route: Result<Route, &'static str>,
    fittings: Option<Gd<Node3D>>,
    /// Each with its station and its way.
    buttons: Vec<(Gd<ThrowGrabbable>, i64, f32)>,
    ball: Option<(Gd<ThrowGrabbable>, Gd<MeshInstance3D>, Gd<ShaderMaterial>)>,
    ride: Option<Ride>,
    rider: Option<InstanceId>,
    base: Base<Node3D>,
}

accessors! {
    MoriRailway,
    set {
        set_speed(speed: f32) in 0.1..=100.0;
        set_comfort_vignette(comfort_vignette: f32) in 0.0..=1.0;
    }
    with {
        /// The rope has been built again.
        #[signal]
        fn rebuilt();
        /// A player has taken the ball.
        #[signal]
        fn ride_started(rider: Gd<Node3D>);
        /// The player has let go, or has reached the end of the line.
        #[signal]
        fn ride_ended();
    }
}

#[godot_api]
impl INode3D for MoriRailway {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let cause = self.route.as_ref().err().filter(|cause| !cause.is_empty());
        cause
            .map(|cause| GString::from(&format!("There is no rope: {cause}.")))
            .into_iter()
            .collect()
    }
}

impl Lifecycle for MoriRailway {
    const FRAMES: bool = true;

    fn on_frame(&mut self, delta: f64) {
        self.refresh();
        let is_pressed =
            |(button, ..): &&(Gd<ThrowGrabbable>, i64, f32)| button.bind().get_hand().is_some();
        if let Some(&(_, station, way)) = self.buttons.iter().find(is_pressed) {
            self.call_ball(station, way < 0.0);
        }
        self.carry(delta as f32);
    }
}

#[godot_api(secondary)]
impl MoriRailway {
    /// The rope's length in metres, or 0 if there is none.
    #[func]
    fn get_length(&mut self) -> f32 {
        self.route().map_or(0.0, Route::length)
    }

    /// The place `distance` metres along the rope, in this node's space, with -Z forward.
    #[func]
    fn sample(&mut self, distance: f32) -> Transform3D {
        let Some((position, ahead)) = self.route().map(|route| route.sample(distance)) else {
            return Transform3D::IDENTITY;
        };
        let right = ahead.cross(Vec3::Y).normalize_or(Vec3::X);
        Transform3D::from_cols(
            right.engine(),
            right.cross(ahead).engine(),
            -ahead.engine(),
            position.engine(),
        )
    }

    /// How far along the rope a station is, counting them from 0.
    #[func]
    fn get_station_distance(&mut self, station: i64) -> f32 {
        self.route().map_or(0.0, |route| route.station_distance(station.max(0) as usize))
    }

    /// Brings the ball to a station, as its arrows do, unless someone is riding.
    #[func]
    fn call_ball(&mut self, station: i64, #[opt(default = false)] backwards: bool) {
        if self.rider.is_none() {
            self.ride = Some(Ride {
                distance: self.get_station_distance(station),
                way: if backwards { -1.0 } else { 1.0 },
                speed: 0.0,
            });
        }
    }

    /// Bézier tracks that move `target` along the rope at `speed`, in this node's space: from a station
    /// to the end of the line, or once round a loop. Save it with ResourceSaver. Null if there is no rope.
    #[func]
    fn make_animation(
        &mut self,
        target: NodePath,
        #[opt(default = 0)] from_station: i64,
    ) -> Option<Gd<Animation>> {
        let (start, speed) = (self.get_station_distance(from_station), self.speed);
        let route = self.route()?;
        let end = route.length() + if route.is_loop { start } else { 0.0 };
        let twice = route.knots(2).chain(route.knots(2).skip(1).map(|knot| knot + route.length()));
        let knots: Vec<f32> = twice.filter(|knot| (start..=end).contains(knot)).collect();
        let mut animation = Animation::new_gd();
        animation.set_length((end - start) / speed);
        animation.set_loop_mode(if route.is_loop { LoopMode::LINEAR } else { LoopMode::NONE });
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            let track = animation.add_track(TrackType::BEZIER);
            animation.track_set_path(track, &format!("{target}:position:{name}"));
            for (index, &knot) in knots.iter().enumerate() {
                let (position, ahead) = route.sample(knot);
                let handle = |other: usize| {
                    Vector2::new(1.0 / speed, ahead[axis]) * (knots[other] - knot) / 3.0
                };
                let key = animation.bezier_track_insert_key_ex(
                    track,
                    f64::from((knot - start) / speed),
                    position[axis],
                );
                key.in_handle(handle(index.max(1) - 1))
                    .out_handle(handle((index + 1).min(knots.len() - 1)))
                    .done();
            }
        }
        Some(animation)
    }
}

impl MoriRailway {
    /// As it was last built.
    pub fn rope(&self) -> Vec<Vec3> {
        self.route
            .iter()
            .flat_map(|route| route.knots(1).map(|knot| route.sample(knot).0))
            .collect()
    }

    fn route(&mut self) -> Option<&Route> {
        self.refresh();
        self.route.as_ref().ok()
    }

    fn refresh(&mut self) {
        let children = self.base().get_children();
        let stations =
            children.iter_shared().filter_map(|child| child.try_cast::<MoriStation>().ok());
        let stations: Vec<_> = stations
            .map(|station| {
                (station.get_position().core().min(Vec3::MAX), station.bind().post_height)
            })
            .collect();
        let plan = Some((self.is_loop, stations.clone()));
        if std::mem::replace(&mut self.plan, plan.clone()) == plan {
            return;
        }
        let route =
            Route::new(&stations.iter().map(|(place, _)| *place).collect::<Vec<_>>(), self.is_loop);
        if let Some(cause) = route.as_ref().err().filter(|&cause| {
            self.route.as_ref().err() != Some(cause) && !scene::is_editor() && !stations.is_empty()
        }) {
            scene::warn(&self.to_gd().upcast(), cause);
        }
        let (mut fittings, mut buttons) = (Node3D::new_alloc(), Vec::new());
        if let Ok(route) = &route {
            buttons = build(&mut fittings, route, &stations);
        }
        (self.route, self.buttons) = (route, buttons);
        self.fittings.replace(fittings.clone()).into_iter().for_each(|mut old| old.queue_free());
        scene::add_internal(&mut self.base_mut(), &fittings);
        self.base_mut().update_configuration_warnings();
        self.signals().rebuilt().emit();
    }

    fn carry(&mut self, step: f32) -> Option<()> {
        let (mut ball, mut vignette, mut shade) =
            self.ball.clone().or_else(|| self.ride.map(|_| self.add_ball()))?;
        let (to_world, mut rider) = (self.base().get_global_transform(), ball.bind().get_rider());
        let (mut is_running, mut velocity) = (false, Vector3::ZERO);
        if let (Some(ride), Ok(route)) = (&mut self.ride, &self.route) {
            let before = route.sample(ride.distance).0;
            is_running =
                rider.is_none() || ride.advance(route, self.speed, ball.bind().get_trigger(), step);
            let (position, ahead) = route.sample(ride.distance);
            ball.set_position((position - Vec3::Y * HANG).engine());
            rider.iter_mut().for_each(|rider| {
                rider.global_translate(to_world.basis * (position - before).engine())
            });
            velocity = to_world.basis * ahead.engine() * ride.speed * ride.way;
        }
        let last_rider = self.rider.take();
        is_running &= rider.is_some() || last_rider.is_none();
        ball.set_visible(is_running);
        ball.bind_mut().enabled = is_running;
        let is_in_headset =
            self.base().get_viewport().is_some_and(|viewport| viewport.is_using_xr());
        vignette.set_visible(is_in_headset && velocity != Vector3::ZERO);
        shade.set_shader_parameter(
            "strength",
            &(self.comfort_vignette * (velocity.length() / self.speed).min(1.0)).to_variant(),
        );
        if is_running {
            self.rider = rider.as_ref().map(Gd::instance_id);
            rider
                .filter(|_| last_rider.is_none())
                .into_iter()
                .for_each(|rider| self.signals().ride_started().emit(&rider));
        } else {
            self.ride = None;
            scene::in_tree::<CharacterBody3D>(last_rider?)
                .into_iter()
                .for_each(|mut body| body.set_velocity(velocity));
            self.signals().ride_ended().emit();
        }
        Some(())
    }

    fn add_ball(&mut self) -> (Gd<ThrowGrabbable>, Gd<MeshInstance3D>, Gd<ShaderMaterial>) {
        let mut mesh = super::ball(Vec3::ZERO, 0.09);
        mesh.add_tube(&Ring::along(&[Vec3::ZERO, Vec3::Y * HANG], 0.008), 4, 1.0);
        let mut ball = super::add_handle(
            &mut self.base_mut(),
            "Ball",
            &mesh,
            Color::from_rgb(1.0, 0.45, 0.2),
            true,
        );
        let (mut vignette, mut shade) =
            (MeshInstance3D::new_alloc(), shaders::material("mori_vignette.gdshader"));
        shade.set_render_priority(120);
        vignette.set_name("Vignette");
        vignette.set_mesh(&QuadMesh::new_gd());
        vignette.set_material_override(&shade);
        scene::add_internal(&mut self.base_mut(), &vignette);
        vignette.set_extra_cull_margin(16_000.0);
        ball.bind_mut().radius = 0.12;
        self.ball.insert((ball, vignette, shade)).clone()
    }
}

/// Returns the buttons.
fn build(
    fittings: &mut Node,
    route: &Route,
    stations: &[(Vec3, f32)],
) -> Vec<(Gd<ThrowGrabbable>, i64, f32)> {
    let (mut rope, mut wood, mut lamps, mut buttons) =
        (Mesh::default(), Mesh::default(), Mesh::default(), Vec::new());
    rope.add_tube(
        &Ring::along(&route.knots(1).map(|knot| route.sample(knot).0).collect::<Vec<_>>(), 0.03),
        5,
        1.0,
    );
    for (index, &(rope, height)) in
        stations.iter().enumerate().filter(|(_, (_, height))| *height > 0.0)
    {
        let post = Post {
            rope,
            height,
            ahead: route.sample(route.station_distance(index)).1.with_y(0.0).normalize_or(Vec3::X),
        };
        post.build(&mut wood, &mut lamps);
        for (way, name, is_open) in
            [(1.0, "Forward", index + 1 < stations.len()), (-1.0, "Back", index > 0)]
        {
            if is_open || route.is_loop {
                let (place, arrow) = post.button(way);
                let mut button = super::add_handle(
                    fittings,
                    &format!("{name}{index}"),
                    &arrow,
                    Color::from_rgb(0.3, 0.8, 0.7),
                    false,
                );
                button.set_position(place.engine());
                buttons.push((button, index as i64, way));
            }
        }
    }
    for (part, mesh) in [(Part::Rope, rope), (Part::Trim, wood), (Part::Lamp, lamps)] {
        meshes::add_instance(
            fittings,
            &format!("{part:?}"),
            &mesh,
            &materials::default_for(part).upcast(),
        );
    }
    buttons
}
