use std::cell::RefCell;

use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, PhysicsRayQueryParameters3D, RenderingServer};
use godot::prelude::*;
use shikake_core::turn_space::{Turns, View};

use crate::support::convert::ToCore;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::{self, accessors};
use crate::support::{physics, scene};
use crate::turn_space::space::{Settings, Space};

pub const GROUP: &str = "_shikake_angle_axes";
/// Of turns, either way. Beyond it a float has no room for the fraction.
pub const MAX_TURNS: f64 = 1e12;

/// The pillar that turn space winds round: a lap about this node's Y leads into another room.
///
/// Put each room under an AngleGroup below it. Angles are in turns from this node's +X, which is
/// the doorway between rooms. Rooms change straight behind the axis, so give it a pillar that runs
/// from floor to ceiling and is wider than the eyes are apart.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct AngleAxis {
    /// The number of turns after which the rooms repeat. With 0 it is the highest group's turn plus
    /// one, and at least 2.
    #[export(range = (0.0, 16.0, 1.0, or_greater))]
    #[var(set)]
    period: i64,

    /// Whose laps count. When unset, it is the active camera. The body that it rides on is on its turn.
    #[export_group(name = "Viewer")]
    #[export]
    #[var(get)]
    viewer: Option<Gd<Node3D>>,
    /// The turn that the viewer starts on.
    #[export(range = (-16.0, 16.0, 1.0, or_greater, or_less))]
    #[var(set)]
    viewer_initial_turn: i64,
    /// The viewer's net angle: five and a half laps are 5.5. Set it to teleport between turns. Only
    /// the laps are taken from it, since the fraction follows from where the viewer is.
    #[var(get, set)]
    viewer_turns: PhantomVar<f64>,

    /// Lights and sounds cannot be cut, so they fade out over this angle before the seam.
    #[export_group(name = "Absence")]
    #[export(range = (0.0, 0.5, 0.001, suffix = "turns"))]
    #[var(set)]
    #[init(val = 0.1)]
    fade_turns: f32,
    /// The physics layer that absent bodies are moved to, out of reach of rays and areas. Use it
    /// for nothing else.
    #[export(range = (1.0, 32.0, 1.0))]
    #[var(set)]
    #[init(val = 32)]
    absent_layer: i64,

    /// In the editor, shows this turn alone. With -1, the editor's camera walks round the pillar
    /// as a player would.
    #[export_group(name = "Debug")]
    #[export(range = (-1.0, 16.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = -1)]
    preview_turn: i64,
    /// Draws, and plays, all turns at once. Physics is unchanged.
    #[export]
    show_all: bool,

    /// Queries and notices come through shared references, also while a property is being read.
    space: RefCell<Space>,
    is_connected: bool,
    gizmo_seam: f64,
    base: Base<Node3D>,
}

accessors! {
    AngleAxis,
    set {
        set_period(period: i64) in 0.0..=1024.0;
        set_viewer_initial_turn(viewer_initial_turn: i64) in -1e6..=1e6 => restart_viewer;
        set_fade_turns(fade_turns: f32) in 0.0..=0.5;
        set_absent_layer(absent_layer: i64) in 1.0..=32.0;
        set_preview_turn(preview_turn: i64) in -1.0..=1024.0;
    }
    get {
        get_viewer(viewer: Node3D);
    }
    with {
        #[func]
        fn get_viewer_turns(&self) -> f64 {
            self.view().viewer.net()
        }

        #[func]
        fn set_viewer_turns(&self, turns: f64) {
            if properties::accepts(&self.to_gd().upcast(), "viewer_turns", turns, -MAX_TURNS..=MAX_TURNS) {
                self.space.borrow_mut().set_viewer_turns(Some(Turns::new(turns)));
            }
        }
    }
}

#[godot_api]
impl INode3D for AngleAxis {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_flat = self.base().is_inside_tree()
            && !self.base().get_global_transform().core().inverse().is_finite();
        scene::warnings([(is_flat, "An axis cannot be scaled to zero.")])
    }
}

impl Lifecycle for AngleAxis {
    const FRAMES: bool = true;
    const TICKS: bool = true;

    fn on_enter(&mut self) {
        self.base_mut().add_to_group(GROUP);
        // After everything that moves things.
        scene::set_priority(&mut self.base_mut(), 1_000_000);
        if !std::mem::replace(&mut self.is_connected, true) {
            let (this, mut tree) = (self.to_gd(), self.base().get_tree());
            tree.connect("node_added", &this.callable("_on_node_added"));
            tree.connect("physics_frame", &this.callable("_before_physics"));
            RenderingServer::singleton()
                .connect("frame_pre_draw", &this.callable("_before_drawing"));
        }
        let trackers = self.base().get_tree().get_nodes_in_group(super::tracker::GROUP);
        let viewport = self.base().get_viewport().map(Gd::upcast::<Node>);
        trackers
            .iter_shared()
            .chain(viewport)
            .for_each(|node| self.note_change(node.instance_id(), false));
    }

    fn on_exit(&mut self) {
        // Not at once, so that an axis that is only being reparented keeps count.
        self.base_mut().call_deferred("_let_go_unless_in_tree", &[]);
    }

    fn on_frame(&mut self, _delta: f64) {
        let mut this = self.to_gd();
        let _reentrant = self.base_mut();
        Self::update(&this, Space::process);
        if scene::is_editor() {
            let seam = this.bind().view().viewer.fraction;
            if std::mem::replace(&mut this.bind_mut().gizmo_seam, seam) != seam {
                this.update_gizmos();
            }
        }
    }

    fn on_tick(&mut self, _delta: f64) {
        let this = self.to_gd();
        let _reentrant = self.base_mut();
        Self::_before_physics(this);
    }
}

#[godot_api(secondary)]
impl AngleAxis {
    /// Whether the node's anchor is within half a turn of the viewer. What is in no group and has
    /// no tracker is always present.
    #[func]
    fn is_present(&self, node: Gd<Node>) -> bool {
        self.turns_of(&node).is_none_or(|turns| self.view().is_present(turns))
    }

    /// Whether the part of a node that is at `world_position` is drawn. Unlike `is_present`, it
    /// tells the two sides of the seam apart.
    #[func]
    fn is_point_present(&self, node: Gd<Node>, world_position: Vector3) -> bool {
        self.turns_of(&node).is_none_or(|turns| {
            self.view().shows(turns, self.base().to_local(world_position).core())
        })
    }

    /// The net angle of a node's anchor, or NAN if the node is on all turns.
    #[func]
    fn get_turns(&self, node: Gd<Node>) -> f64 {
        self.turns_of(&node).map_or(f64::NAN, Turns::net)
    }

    /// Moves a node, and all below it, by whole turns to the net angle nearest to `turns`.
    #[func]
    fn set_turns(&self, node: Gd<Node>, turns: f64) {
        let this = self.to_gd().upcast();
        if properties::accepts(&self.to_gd().upcast(), "turns", turns, -MAX_TURNS..=MAX_TURNS)
            && !self.with_space(|space| space.set_turns_of(&node, Turns::new(turns)))
        {
            scene::error(
                &this,
                format!(
                    "{} is in no group and has no tracker, so it has no turn",
                    scene::describe(&node)
                ),
            );
        }
    }

    /// The period in use, which differs from `period` when that is 0.
    #[func]
    fn get_effective_period(&self) -> i64 {
        self.view().period
    }

    /// As `PhysicsDirectSpaceState3D.intersect_ray`, but it hits exactly what the viewer sees, on
    /// both sides of the seam.
    #[func]
    fn intersect_ray(&self, query: Gd<PhysicsRayQueryParameters3D>) -> VarDictionary {
        let state = self.base().is_inside_tree().then(|| physics::space_of(&self.base()));
        let Some(mut state) = state.flatten() else {
            scene::error(
                &self.to_gd().upcast(),
                "intersect_ray needs the axis to be in the scene tree",
            );
            return VarDictionary::new();
        };
        self.with_space(|space| space.intersect_ray(&mut state, &query))
    }

    #[func]
    fn _on_node_added(&self, node: Gd<Node>) {
        if self.base().is_inside_tree() && (!scene::is_editor() || node.is_part_of_edited_scene()) {
            self.note_change(node.instance_id(), true);
        }
    }

    /// Runs before the scripts of a tick, for the characters that they move, and again after them,
    /// for the rigid bodies that the engine then moves.
    #[func(gd_self)]
    fn _before_physics(this: Gd<Self>) {
        if this.bind().with_space(|space| space.has_bodies()) {
            Self::update(&this, Space::physics_tick);
        }
    }

    #[func(gd_self)]
    fn _before_drawing(this: Gd<Self>) {
        Self::update(&this, Space::prepare_to_draw);
    }

    #[func]
    fn _let_go_unless_in_tree(&self) {
        if !self.base().is_inside_tree() {
            self.space.take();
        }
    }
}

impl AngleAxis {
    pub fn note_change(&self, node: InstanceId, has_entered: bool) {
        self.space.borrow_mut().note_change(node, has_entered);
    }

    pub fn note_request(&self, tracker: InstanceId) {
        self.space.borrow_mut().note_request(tracker);
    }

    pub fn view(&self) -> View {
        self.with_space(|space| space.view())
    }

    pub fn turns_of(&self, node: &Gd<Node>) -> Option<Turns> {
        self.with_space(|space| space.turns_of(node))
    }

    fn restart_viewer(&mut self) {
        self.space.get_mut().set_viewer_turns(None);
    }

    /// Does something to the space, once it has caught up with the scene.
    fn with_space<R>(&self, action: impl FnOnce(&mut Space) -> R) -> R {
        let mut space = self.space.borrow_mut();
        if let Some(settings) = self.settings() {
            space.catch_up(settings);
        }
        action(&mut space)
    }

    fn settings(&self) -> Option<Settings> {
        let base = self.base();
        let world_to_axis =
            base.is_inside_tree().then(|| base.get_global_transform().core().inverse())?;
        let chosen =
            self.get_viewer().filter(|viewer| viewer.is_inside_tree() && !scene::is_editor());
        world_to_axis.is_finite().then(|| Settings {
            axis: Some(base.instance_id()),
            world_to_axis,
            period: self.period,
            viewer: chosen.or_else(|| scene::camera_of(&base).map(Gd::upcast)),
            viewer_initial_turn: self.viewer_initial_turn,
            single_turn: (self.preview_turn >= 0 && scene::is_editor())
                .then_some(self.preview_turn),
            shows_all: self.show_all,
            is_editor: scene::is_editor(),
            fade: self.fade_turns,
            absent_layer: 1 << (self.absent_layer - 1),
            physics_step: 1.0 / Engine::singleton().get_physics_ticks_per_second() as f32,
        })
    }

    /// Runs a phase of the frame, and then whatever it has left for other people's code.
    fn update(this: &Gd<Self>, phase: fn(&mut Space)) {
        if !this.is_inside_tree() {
            return;
        }
        this.bind().with_space(phase);
        while let Some(errand) =
            this.is_instance_valid().then(|| this.bind().space.borrow_mut().next_errand()).flatten()
        {
            errand();
        }
    }
}
