//! The state of one axis's turn space, and the order in which it is brought up to date.

mod item;
mod membership;
mod probe;
mod showing;
mod tracking;

use std::collections::VecDeque;

use glam::Affine3A;
use godot::classes::{Light3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;
use item::{Item, Lead};
use membership::Members;
use rustc_hash::{FxHashMap, FxHashSet};
use shikake_core::turn_space::{SeamIndex, Turns, View};

use super::drawing::Twins;
use super::physics::Bodies;
use crate::support::scene;

/// Work that runs other people's code, and so has to wait until the axis is no longer borrowed.
pub type Errand = Box<dyn FnOnce()>;

/// The axis's properties, and where things are, at one moment.
#[derive(Clone, Default)]
pub struct Settings {
    pub axis: Option<InstanceId>,
    pub world_to_axis: Affine3A,
    /// 0 to follow the groups.
    pub period: i64,
    pub viewer: Option<Gd<Node3D>>,
    pub viewer_initial_turn: i64,
    /// Shows exactly this turn, wherever the viewer is.
    pub single_turn: Option<i64>,
    pub shows_all: bool,
    /// In turns.
    pub fade: f32,
    /// As a mask.
    pub absent_layer: u32,
    pub physics_step: f32,
    pub is_editor: bool,
}

#[derive(Default)]
pub struct Space {
    settings: Settings,
    /// `None` until there has been a viewer.
    viewer: Option<Turns>,
    viewer_position: Vector3,
    viewer_followers: Vec<InstanceId>,

    members: Members,
    /// By their nodes. Twins outlive the items that wear them, so these are dropped first.
    items: FxHashMap<InstanceId, Item>,
    twins: Twins,
    bodies: Bodies,
    /// All the world's omni and spot lights.
    lamps: FxHashMap<InstanceId, Gd<Light3D>>,

    awake: Vec<InstanceId>,
    may_list_twice: bool,
    stirred: probe::Stirred,
    /// The items that have to be shown again.
    touched: Vec<InstanceId>,
    seam: SeamIndex<InstanceId>,
    /// The items near the seam, and those of them that need watching.
    cut: FxHashSet<InstanceId>,
    watched: FxHashSet<InstanceId>,
    /// The view that the items were last shown for.
    shown: Option<View>,
    was_drawn: bool,
    rounds: showing::Rounds,
    errands: VecDeque<Errand>,
}

impl Space {
    pub fn period(&self) -> i64 {
        if self.settings.period > 0 { self.settings.period } else { self.members.natural_period }
    }

    pub fn view(&self) -> View {
        let viewer = self.settings.single_turn.map(Turns::middle).or(self.viewer);
        View {
            viewer: viewer.unwrap_or(Turns::middle(self.settings.viewer_initial_turn)),
            period: self.period(),
        }
    }

    /// `None` starts the viewer afresh.
    pub fn set_viewer_turns(&mut self, turns: Option<Turns>) {
        self.viewer = turns;
    }

    /// Takes in the axis's settings, the viewer's place, and changes to the tree.
    pub fn catch_up(&mut self, settings: Settings) {
        let old = std::mem::replace(&mut self.settings, settings);
        let new = &self.settings;
        let has_changed = (old.world_to_axis, old.fade, old.absent_layer, old.shows_all)
            != (new.world_to_axis, new.fade, new.absent_layer, new.shows_all);
        self.follow_viewer();
        self.admit_changes();
        if has_changed {
            self.items
                .keys()
                .copied()
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|id| self.place(id));
        }
    }

    /// The frame's work is best done just before drawing, when nothing will move any more. But a
    /// headless or a minimised game does not draw.
    pub fn process(&mut self) {
        if !std::mem::take(&mut self.was_drawn) {
            self.end_frame();
        }
    }

    pub fn prepare_to_draw(&mut self) {
        self.was_drawn = true;
        self.end_frame();
        self.update_materials();
    }

    fn end_frame(&mut self) {
        self.poll(true);
        self.make_rounds();
        self.show_touched();
    }

    pub fn has_bodies(&self) -> bool {
        !self.bodies.is_empty()
    }

    pub fn physics_tick(&mut self) {
        self.poll(false);
        self.show_touched();
        self.bodies.separate(&self.view(), self.settings.absent_layer, self.settings.physics_step);
    }

    pub fn next_errand(&mut self) -> Option<Errand> {
        self.errands.pop_front()
    }

    /// The item that a node is, or is part of, brought up to date.
    fn locate(&mut self, node: &Gd<Node>) -> Option<InstanceId> {
        let mut chain = std::iter::once(node.clone())
            .chain(scene::ancestors(node))
            .map(|node| node.instance_id());
        let id = chain.find(|id| self.items.contains_key(id))?;
        self.place(self.root_of(id));
        self.place(id);
        self.items.get(&id).filter(|item| item.lead != Lead::Nothing).map(|_| id)
    }

    /// `None` for a node that is on all turns.
    pub fn turns_of(&mut self, node: &Gd<Node>) -> Option<Turns> {
        self.locate(node).map(|id| self.items[&id].turns)
    }

    /// Returns false for a node that is on all turns.
    pub fn set_turns_of(&mut self, node: &Gd<Node>, turns: Turns) -> bool {
        self.locate(node).map(|id| self.shift(id, turns)).is_some()
    }

    pub fn intersect_ray(
        &mut self,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        query: &Gd<PhysicsRayQueryParameters3D>,
    ) -> VarDictionary {
        let Settings { world_to_axis, absent_layer, .. } = self.settings;
        self.bodies.intersect_ray(space, query, &world_to_axis, &self.view(), absent_layer)
    }
}
