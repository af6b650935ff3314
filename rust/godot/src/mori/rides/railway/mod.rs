mod animation;
mod building;
mod riding;

use glam::Vec3;
use godot::classes::Shader;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use shikake_core::mori::rides::{Ride, Route};

use crate::mori::surroundings;
use crate::support::convert::ToEngine;
use crate::support::idle::{Topic, Until};
use crate::support::lifecycle::Lifecycle;
use crate::support::precompile::{self, Layout};
use crate::support::properties::accessors;
use crate::support::{signals, threads};

/// A rope through its MoriStation children, which players ride along.
///
/// Grabbing an arrow at a station brings a ball. Holding the ball carries the player, the trigger slows
/// the ride, and letting go keeps its momentum. The rider's head is never turned.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriRailway {
    /// Whether the rope runs on from the last station to the first.
    #[export]
    #[var(rename = loop, set = set_loop)]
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

    /// Whether it looped, and the stations' count of edits, when they were last read.
    seen: (bool, u64),
    /// What was last built from: whether it loops, and its stations.
    plan: Option<(bool, Vec<building::Stop>)>,
    #[init(val = Err(""))]
    route: Result<Route, &'static str>,
    fittings: Option<Gd<Node3D>>,
    arrows: Vec<building::Arrow>,
    /// It is made for the first ride.
    ball: Option<riding::Ball>,
    /// Kept from the start, so that it is compiled before the first ride.
    vignette_shader: Option<Gd<Shader>>,
    ride: Option<Ride>,
    rider: Option<InstanceId>,
    base: Base<Node3D>,
}

accessors! {
    MoriRailway,
    set {
        set_loop(is_loop: bool) => wake;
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
        if what == Node3DNotification::CHILD_ORDER_CHANGED {
            Topic::Stations.note_change();
        }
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

    fn on_enter(&mut self) {
        surroundings::set_ride(self.to_gd().upcast(), true);
        let world = self.base().get_world_3d();
        self.vignette_shader =
            world.map(|it| precompile::of_own(&it, riding::VIGNETTE, &[Layout::primitive()]));
    }

    fn on_exit(&mut self) {
        surroundings::set_ride(self.to_gd().upcast(), false);
    }

    fn on_frame(&mut self, delta: f64) {
        self.refresh();
        let pressed =
            self.arrows.iter().find(|arrow| arrow.handle.bind().get_hand().is_some()).cloned();
        if let Some(arrow) = &pressed {
            self.bring_ball(arrow.station, arrow.is_backwards);
        }
        self.carry(delta as f32);
        let is_held =
            self.ball.as_ref().is_some_and(|ball| ball.handle.bind().get_hand().is_some());
        if pressed.is_none() && !is_held && self.rider.is_none() {
            self.rest(&[Until::Change(Topic::Stations)]);
        }
    }
}

#[godot_api(secondary)]
impl MoriRailway {
    /// The rope's length in metres, or 0 if there is none.
    #[func(gd_self)]
    fn get_length(mut this: Gd<Self>) -> f32 {
        signals::during_call(|| this.bind_mut().length())
    }

    /// The place `distance` metres along the rope, in this node's space, with -Z forward.
    #[func(gd_self)]
    fn sample(mut this: Gd<Self>, distance: f32) -> Transform3D {
        signals::during_call(|| this.bind_mut().place_at(distance))
    }

    /// How far along the rope a station is, counting them from 0.
    #[func(gd_self)]
    fn get_station_distance(mut this: Gd<Self>, station: i64) -> f32 {
        signals::during_call(|| this.bind_mut().distance_of(station))
    }

    /// Brings the ball to a station, as its arrows do, unless someone is riding.
    #[func(gd_self)]
    fn call_ball(mut this: Gd<Self>, station: i64, #[opt(default = false)] backwards: bool) {
        if threads::may_call(&this, "call_ball") {
            signals::during_call(|| this.bind_mut().bring_ball(station, backwards));
        }
    }
}

impl MoriRailway {
    fn bring_ball(&mut self, station: i64, backwards: bool) {
        self.wake();
        if self.rider.is_none() {
            self.ride = Some(Ride {
                distance: self.distance_of(station),
                way: if backwards { -1.0 } else { 1.0 },
                speed: 0.0,
            });
        }
    }

    fn place_at(&mut self, distance: f32) -> Transform3D {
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

    fn length(&mut self) -> f32 {
        self.route().map_or(0.0, Route::length)
    }

    fn distance_of(&mut self, station: i64) -> f32 {
        self.route().map_or(0.0, |route| route.station_distance(station.max(0) as usize))
    }

    /// As it was last built.
    pub fn rope(&self) -> Vec<Vec3> {
        self.route.as_ref().map(points_along).unwrap_or_default()
    }

    fn route(&mut self) -> Option<&Route> {
        self.refresh();
        self.route.as_ref().ok()
    }
}

/// The line that the rope is drawn along.
fn points_along(route: &Route) -> Vec<Vec3> {
    route.knots(1).map(|knot| route.sample(knot).0).collect()
}
