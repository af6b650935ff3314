//! One axis's turn space, and the order in which it is brought up to date.
//!
//! Nearly any call into the engine can run a user's script, and that may ask the axis something.
//! So each part is borrowed on its own, the world never while the engine is called, and a question
//! that finds a part busy is answered from the world as it stands.

mod agents;
mod axes;
mod phases;
mod polling;
mod queries;
mod saving;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

pub use axes::{all_spaces, space_of};
use godot::classes::Engine;
use godot::prelude::*;
use polling::Polling;
use shikake_core::turn_space::world::contacts::Reserved;
use shikake_core::turn_space::world::{Announcement, Effects, Key, Look, Phase, Settings, World};

use super::apply::navigation::Navigation;
use super::apply::physics::{Conditions, Physics};
use super::apply::{Environments, Looks};
use super::survey::{Change, Directory, Inbox, Report, Survey};
use crate::support::convert::ToCore;
use crate::support::scene;

/// The properties of an AngleAxis.
#[derive(Clone, Copy, Default)]
pub struct Properties {
    pub axis: Option<InstanceId>,
    /// 0 to follow the rooms.
    pub period: i64,
    pub viewer: Option<InstanceId>,
    pub viewer_initial_turn: i64,
    pub preview_turn: Option<i64>,
    pub shows_all: bool,
    pub fade: f32,
    pub reserved: Reserved,
}

/// Work that may run scripts, and so waits for the next tick or frame.
#[derive(Default)]
struct Backlog {
    changes: Vec<Change>,
    noticed: Vec<Gd<Node>>,
    shown: Vec<(Key, Look)>,
    to_measure: Vec<Key>,
    announced: VecDeque<(Key, Announcement)>,
}

pub struct Space {
    pub properties: Cell<Properties>,
    pub inbox: Inbox,
    directory: Rc<RefCell<Directory>>,
    survey: RefCell<Survey>,
    world: RefCell<World>,
    physics: RefCell<Physics>,
    looks: RefCell<Looks>,
    environments: RefCell<Environments>,
    navigation: RefCell<Navigation>,
    polling: RefCell<Polling>,
    backlog: RefCell<Backlog>,
    was_drawn: Cell<bool>,
    has_environments: Cell<bool>,
    /// Whether properties are borrowed for a tick that has not ended yet.
    is_in_tick: Cell<bool>,
}

impl Default for Space {
    fn default() -> Self {
        let (inbox, directory) = (Inbox::default(), Rc::<RefCell<Directory>>::default());
        Self {
            properties: Cell::default(),
            survey: RefCell::new(Survey::new(inbox.clone(), directory.clone())),
            inbox,
            directory,
            world: RefCell::default(),
            physics: RefCell::default(),
            looks: RefCell::default(),
            environments: RefCell::default(),
            navigation: RefCell::default(),
            polling: RefCell::default(),
            backlog: RefCell::default(),
            was_drawn: Cell::default(),
            has_environments: Cell::default(),
            is_in_tick: Cell::default(),
        }
    }
}

impl Space {
    /// The axis, while it is in the tree.
    fn axis(&self) -> Option<Gd<Node3D>> {
        scene::in_tree(self.properties.get().axis?)
    }

    /// Takes in all that has happened, and tells physics. Returns false if that has to wait,
    /// because this is a call from a script that an update has run.
    fn step(&self, phase: Phase) -> bool {
        let (Ok(mut survey), Ok(mut physics)) =
            (self.survey.try_borrow_mut(), self.physics.try_borrow_mut())
        else {
            return false;
        };
        let properties = self.properties.get();
        let placed = self.axis().map(|axis| (axis.get_global_transform().core().inverse(), axis));
        let mut settings = self.settings(&properties);
        let report = match placed.filter(|(world_to_axis, _)| world_to_axis.is_finite()) {
            Some((world_to_axis, axis)) => {
                settings.world_to_axis = world_to_axis;
                self.look(phase, &axis, &mut survey, &mut settings)
            }
            // Flat, or out of the tree. Nothing can be placed, but the viewer's laps can be set.
            None if phase == Phase::Query => survey.take_events(),
            None => return false,
        };
        if settings.is_period_automatic {
            settings.period = survey.automatic_period();
        }
        if phase == Phase::Frame {
            survey.plant_probes();
        }

        let Report { events, changes, mut noticed } = report;
        self.notice_navigation(&mut noticed);
        let effects = {
            let directory = self.directory.borrow();
            self.world.borrow_mut().step(phase, settings, events, &*directory)
        };
        survey.watch_sleepers(&effects.asleep);
        physics.conditions = Conditions {
            world_to_axis: settings.world_to_axis,
            reserved: properties.reserved,
            step: 1.0 / Engine::singleton().get_physics_ticks_per_second() as f32,
        };
        for change in &changes {
            match change {
                Change::Entered { key, node, physical: Some(_), .. } => physics.admit(*key, node),
                Change::Entered { key, .. } | Change::Left(key) => physics.release(*key),
            }
        }
        for &placement in &effects.placed {
            physics.place(placement);
        }
        self.postpone(changes, noticed, effects);
        true
    }

    /// The settings that come from the properties, with the rest as they last were.
    fn settings(&self, properties: &Properties) -> Settings {
        Settings {
            period: properties.period,
            is_period_automatic: properties.period == 0,
            viewer_initial_turn: properties.viewer_initial_turn,
            single_turn: properties.preview_turn.filter(|_| scene::is_editor()),
            shows_all: properties.shows_all,
            fade: properties.fade,
            has_environments: self.has_environments.get(),
            is_editing: scene::is_editor(),
            viewer: None,
            eye: None,
            ..*self.world.borrow().settings()
        }
    }

    /// Surveys the tree, and notes in `settings` where the viewer and the eye are.
    fn look(
        &self,
        phase: Phase,
        axis: &Gd<Node3D>,
        survey: &mut Survey,
        settings: &mut Settings,
    ) -> Report {
        let camera = scene::camera_of(axis).map(Gd::upcast::<Node3D>);
        let chosen = self.properties.get().viewer.filter(|_| !scene::is_editor());
        let source = match chosen.and_then(scene::in_tree) {
            Some(viewer) => Some((viewer, true)),
            None => camera.clone().map(|camera| (camera, false)),
        };
        let report = survey.look(phase, axis, source, &self.world);

        let is_interpolated =
            !scene::is_editor() && axis.get_tree().is_physics_interpolation_enabled();
        let drawn = |mut node: Gd<Node3D>| match is_interpolated {
            true => node.get_global_transform_interpolated().core(),
            false => node.get_global_transform().core(),
        };
        settings.viewer = survey.viewer().map(|viewer| viewer.get_global_position().core());
        settings.eye = camera.map(|camera| drawn(camera).translation.into());
        settings.drawn_world_to_axis = is_interpolated.then(|| drawn(axis.clone()).inverse());
        report
    }

    fn postpone(&self, changes: Vec<Change>, noticed: Vec<Gd<Node>>, effects: Effects) {
        let directory = self.directory.borrow();
        for id in effects.to_restart.iter().filter_map(|&key| directory.id_of(key)) {
            self.inbox.note_change(id);
        }
        let mut backlog = self.backlog.borrow_mut();
        backlog.changes.extend(changes);
        backlog.noticed.extend(noticed);
        backlog.shown.extend(effects.shown);
        backlog.to_measure.extend(effects.to_measure);
        backlog.announced.extend(effects.announced);
    }
}
