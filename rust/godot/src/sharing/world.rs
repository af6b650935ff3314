//! Keeps a scene in step with its replica, in both directions.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;
use shikake_core::sharing::{Event, Key, Member, Replica, Seat};

use super::avatar::Avatar;
use super::bodies::Bodies;
use super::key_of;
use super::rig::Rig;
use super::settings::{self, Settings};
use super::shared::ShikakeShared;
use super::spawners::Spawners;
use super::turns::Axes;
use crate::conveyor::ConveyorSpawner;
use crate::mori::rides::AnyRide;
use crate::support::arrivals::Arrivals;
use crate::support::{scene, signals};

/// Those of a session's properties that may change while it runs.
pub struct Options {
    pub rig: Option<Gd<Node3D>>,
    pub avatar_scene: Option<Gd<PackedScene>>,
    pub guests_change_settings: bool,
}

/// What scripts may ask at any time, even in the middle of a tick.
#[derive(Default)]
pub struct Summary {
    pub time: f64,
    pub has_caught_up: bool,
    /// By the ids of their peers.
    pub players: BTreeMap<i32, Player>,
}

/// One of the other players.
#[derive(Default)]
pub struct Player {
    pub name: String,
    /// This peer's own player has none.
    pub avatar: Option<InstanceId>,
    pub delay: f64,
}

pub struct World {
    pub replica: Replica,
    session: Gd<Node>,
    /// All that is shared is below this.
    root: Gd<Node>,
    summary: Rc<RefCell<Summary>>,
    arrivals: Arrivals,
    bodies: Bodies,
    settings: Settings,
    spawners: Spawners,
    axes: Axes,
    rides: BTreeMap<Key, AnyRide>,
    avatars: BTreeMap<Seat, Avatar>,
}

impl World {
    pub fn new(
        session: Gd<Node>,
        root: Gd<Node>,
        replica: Replica,
        summary: Rc<RefCell<Summary>>,
    ) -> Self {
        let others = ["ShikakeShared", "AngleAxis", "MoriLift", "MoriRailway"];
        let classes = settings::classes().chain(others).collect();
        Self {
            arrivals: Arrivals::of(&session, classes),
            replica,
            session,
            root,
            summary,
            bodies: Bodies::default(),
            settings: Settings::default(),
            spawners: Spawners::default(),
            axes: Axes::default(),
            rides: BTreeMap::new(),
            avatars: BTreeMap::new(),
        }
    }

    /// Claims go before the states that have come, so that a body just grabbed is not put back.
    pub fn tick(&mut self, options: &Options, step: f32) {
        self.replica.guests_change_settings = options.guests_change_settings;
        self.summary.borrow_mut().time = self.replica.now();
        self.take_arrivals();
        // A dedicated host is no member, and has no rig.
        let is_playing = self.replica.members().contains_key(&self.replica.seat());
        let rig = is_playing.then(|| Rig::find(&self.session, options.rig.clone())).flatten();
        if let Some(rig) = &rig {
            self.replica.set_figure(rig.figure(&self.axes, &self.rides));
        }
        self.bodies.claim(&mut self.replica, rig.as_ref(), step);
        self.bodies.take_due(&mut self.replica, &self.axes);
        for event in self.replica.take_events() {
            self.act_on(event, options);
        }
        self.settings.compare(&mut self.replica);
        self.bodies.advance(&mut self.replica, rig.as_ref(), &self.axes, step);
        self.sum_up();
    }

    /// For each frame, so that avatars and what they hold are smooth at any frame rate.
    pub fn show(&mut self, delta: f32) {
        let engine = Engine::singleton();
        let ahead = engine.get_physics_interpolation_fraction()
            / f64::from(engine.get_physics_ticks_per_second());
        for (&seat, avatar) in &mut self.avatars {
            avatar.show(self.replica.figure_of(seat, ahead), &self.axes, &self.rides, delta);
        }
        self.bodies.show_held(&self.replica, ahead, delta);
    }

    /// Shares what has entered the tree. A game may have other multiplayers, whose nodes are left
    /// alone.
    fn take_arrivals(&mut self) {
        let network = self.session.get_multiplayer();
        let mut markers = Vec::new();
        for node in
            self.arrivals.take().into_iter().filter(|node| node.get_multiplayer() == network)
        {
            let key = key_of(&self.root, &node);
            self.settings.add(key, &node);
            self.rides.extend(AnyRide::of(&node).map(|ride| (key, ride)));
            self.axes.add(&node);
            match_class! { node,
                marker @ ShikakeShared => markers.push(marker),
                spawner @ ConveyorSpawner => self.spawners.add(key, spawner, &self.replica),
            }
        }
        // A spawned piece has its key from its spawner, even if it has a ShikakeShared.
        self.spawners.share_new_pieces(&mut self.bodies, &mut self.replica);
        for marker in markers.into_iter().filter(Gd::is_instance_valid) {
            let body = marker.bind().body();
            match body {
                Some(body) => self.bodies.add(
                    key_of(&self.root, &body.clone().upcast()),
                    body,
                    &mut self.replica,
                ),
                None => scene::warn(
                    &marker.upcast(),
                    "its parent is no RigidBody3D, so nothing is shared",
                ),
            }
        }
    }

    fn act_on(&mut self, event: Event, options: &Options) {
        let session = self.session.instance_id();
        match event {
            Event::Joined(seat) => {
                let Some(member) = self.replica.members().get(&seat) else { return };
                let avatar =
                    Avatar::add(&mut self.session, options.avatar_scene.as_ref(), seat, member);
                signals::send_with(session, "player_joined", &member.peer);
                self.avatars.insert(seat, avatar);
            }
            Event::Left(seat, peer) => {
                if self.avatars.remove(&seat).is_some() {
                    signals::send_with(session, "player_left", &peer);
                }
            }
            Event::Setting(key, value) => self.settings.apply(key, value, &mut self.replica),
            Event::Spawned(key, origin) => {
                if let Some(body) = self.spawners.copy_piece(origin) {
                    self.bodies.add(key, body, &mut self.replica);
                    self.bodies.take_due(&mut self.replica, &self.axes);
                }
            }
            Event::Gone(key) => self.bodies.free(key),
            Event::CaughtUp => self.summary.borrow_mut().has_caught_up = true,
        }
    }

    fn sum_up(&self) {
        let describe = |(&seat, member): (&Seat, &Member)| {
            let avatar = self.avatars.get(&seat).map(Avatar::id);
            (
                member.peer,
                Player { name: member.name.clone(), avatar, delay: self.replica.delay_of(seat) },
            )
        };
        self.summary.borrow_mut().players = self.replica.members().iter().map(describe).collect();
    }
}
