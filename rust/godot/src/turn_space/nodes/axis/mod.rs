mod methods;

use std::rc::Rc;

use godot::classes::RenderingServer;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use shikake_core::turn_space::Turns;
use shikake_core::turn_space::world::contacts::Reserved;
use shikake_core::turn_space::world::{Event, Settings, ranges};

use crate::support::convert::ToCore;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::{self, accessors};
use crate::support::{scene, signals, threads};
use crate::turn_space::space::{Properties, Space, space_of};
use crate::turn_space::survey::marks;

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

    /// Whose laps count. When unset, it is the moving body that the active camera is below, or else
    /// the camera itself, as it always is in a headset. The body that it rides on is on its turn.
    #[export_group(name = "Viewer")]
    #[export]
    #[var(get, set)]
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
    #[init(val = Settings::default().fade)]
    fade_turns: f32,
    /// The physics layer that absent bodies are moved to, out of reach of rays and areas. Use it
    /// for nothing else.
    #[export(range = (1.0, 32.0, 1.0))]
    #[var(set)]
    #[init(val = Reserved::ABSENT_LAYER)]
    absent_layer: i64,
    /// The physics layers that are lent to areas, so that each senses only its own turn. Rooms
    /// with areas in one place need one each. Any that the game's own bodies are on is left alone.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = Reserved::POOL)]
    area_layers: u32,

    /// In the editor, shows this turn alone. With -1, the editor's camera walks round the pillar
    /// as a player would.
    #[export_group(name = "Debug")]
    #[export(range = (-1.0, 16.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = -1)]
    preview_turn: i64,
    /// Draws, and plays, all turns at once. Physics is unchanged.
    #[export]
    #[var(set)]
    show_all: bool,

    /// Shared, so that the axis need not be borrowed while the space runs other people's code.
    space: Rc<Space>,
    is_connected: bool,
    gizmo_seam: f64,
    base: Base<Node3D>,
}

accessors! {
    AngleAxis,
    set {
        set_period(period: i64) in ranges::PERIOD => publish;
        set_viewer(viewer: Option<Gd<Node3D>>) => publish;
        set_viewer_initial_turn(viewer_initial_turn: i64) in ranges::INITIAL_TURN => restart_viewer;
        set_fade_turns(fade_turns: f32) in ranges::FADE => publish;
        set_absent_layer(absent_layer: i64) in 1.0..=32.0 => publish;
        set_area_layers(area_layers: u32) => publish;
        set_preview_turn(preview_turn: i64) in -1.0..=1024.0 => publish;
        set_show_all(show_all: bool) => publish;
    }
    get {
        get_viewer(viewer: Node3D);
    }
    with {
        #[func]
        fn get_viewer_turns(&self) -> f64 {
            let may_read = threads::may_call(&self.to_gd(), "reading viewer_turns");
            if may_read { self.space.view().viewer.net() } else { f64::NAN }
        }

        #[func]
        fn set_viewer_turns(&self, turns: f64) {
            if threads::is_off_main(&self.base()) {
                self.to_gd().set_deferred("viewer_turns", &turns.to_variant());
            } else if properties::accepts(&self.to_gd().upcast(), "viewer_turns", turns, ranges::NET_TURNS) {
                self.space.set_viewer_turns(Some(Turns::new(turns)));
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
        self.base_mut().add_to_group(marks::AXES);
        // After everything that moves things.
        scene::set_priority(&mut self.base_mut(), 1_000_000);
        self.publish();
        self.space.join_others();
        let (this, mut tree) = (self.to_gd(), self.base().get_tree());
        if !std::mem::replace(&mut self.is_connected, true) {
            tree.connect("node_added", &this.callable("_on_node_added"));
            tree.connect("node_removed", &this.callable("_on_node_removed"));
            tree.connect("physics_frame", &this.callable("_before_physics"));
            RenderingServer::singleton()
                .connect("frame_pre_draw", &this.callable("_before_drawing"));
        }
        let trackers = tree.get_nodes_in_group(marks::TRACKERS);
        let viewport = self.base().get_viewport().map(Gd::upcast::<Node>);
        for node in trackers.iter_shared().chain(viewport) {
            self.space.inbox.note_change(node.instance_id());
        }
    }

    fn on_exit(&mut self) {
        // Not at once, so that an axis that is only being reparented keeps count.
        self.base_mut().call_deferred("_let_go_unless_in_tree", &[]);
    }

    fn on_frame(&mut self, _delta: f64) {
        let space = self.space.clone();
        {
            let _reentrant = self.base_mut();
            space.process();
        }
        if scene::is_editor() {
            let seam = space.view().viewer.fraction;
            if std::mem::replace(&mut self.gizmo_seam, seam) != seam {
                self.base_mut().update_gizmos();
            }
        }
    }

    fn on_tick(&mut self, _delta: f64) {
        let space = self.space.clone();
        let _reentrant = self.base_mut();
        space.end_tick();
    }
}

#[godot_api(secondary)]
impl AngleAxis {
    #[func]
    fn _on_node_added(&self, node: Gd<Node>) {
        if !scene::is_editor() || node.is_part_of_edited_scene() {
            self.space.inbox.note_entry(node.instance_id());
        }
    }

    #[func]
    fn _on_node_removed(&self, node: Gd<Node>) {
        self.space.inbox.note_exit(node.instance_id());
    }

    #[func(gd_self)]
    fn _before_physics(this: Gd<Self>) {
        if let Some(space) = space_of(this.instance_id()) {
            signals::during_call(|| space.begin_tick());
        }
    }

    #[func(gd_self)]
    fn _before_drawing(this: Gd<Self>) {
        if let Some(space) = space_of(this.instance_id()) {
            signals::during_call(|| space.prepare_to_draw());
        }
    }

    #[func(gd_self)]
    fn _let_go_unless_in_tree(mut this: Gd<Self>) {
        if this.is_inside_tree() || !std::mem::take(&mut this.bind_mut().is_connected) {
            return;
        }
        for connection in this.get_incoming_connections().iter_shared() {
            let (signal, handler): (Signal, Callable) =
                (connection.at("signal").to(), connection.at("callable").to());
            let is_ours = |name: StringName| HANDLERS.contains(&name.to_string().as_str());
            if handler.method_name().is_some_and(is_ours) {
                signal.disconnect(&handler);
            }
        }
        let old = std::mem::take(&mut this.bind_mut().space);
        this.bind().publish();
        // It gives everything back as it goes, which may run scripts.
        drop(old);
    }
}

/// The methods that `on_enter` connects.
const HANDLERS: [&str; 4] =
    ["_on_node_added", "_on_node_removed", "_before_physics", "_before_drawing"];

impl AngleAxis {
    pub fn space(this: &Gd<Self>) -> Rc<Space> {
        this.bind().space.clone()
    }

    fn restart_viewer(&self) {
        self.publish();
        self.space.inbox.send(Event::SetViewer(None));
    }

    fn publish(&self) {
        self.space.properties.set(Properties {
            axis: Some(self.base().instance_id()),
            period: self.period,
            viewer: self.get_viewer().map(|viewer| viewer.instance_id()),
            viewer_initial_turn: self.viewer_initial_turn,
            preview_turn: Some(self.preview_turn).filter(|&turn| turn >= 0),
            shows_all: self.show_all,
            fade: self.fade_turns,
            reserved: Reserved { absent: 1 << (self.absent_layer - 1), pool: self.area_layers },
        });
    }
}
