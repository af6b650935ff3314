use std::cell::Cell;
use std::rc::Rc;

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use shikake_core::turn_space::Turns;

use shikake_core::turn_space::world::ranges;

use super::axis::AngleAxis;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::{self, accessors};
use crate::support::threads;
use crate::turn_space::survey::Inbox;
use crate::turn_space::survey::marks::{self, Mark, TrackerMark};

/// Counts the laps that one object makes round an AngleAxis.
///
/// It is for things outside any AngleGroup, such as other players, and for hearing of turns through
/// signals. Its target's bodies meet only their own turn. Add an AngleCullMaterial beside it to
/// hide the target too.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct AngleTracker {
    /// When unset, it is the nearest axis above this node, or else the scene's only one.
    #[export]
    #[var(get, set)]
    axis: Option<Gd<AngleAxis>>,
    /// The object to track, with all below it. When unset, it is the parent.
    #[export]
    #[var(get, set)]
    target: Option<Gd<Node3D>>,
    /// The point whose angle is the target's. When unset, it is the centre of the target's bounds.
    #[export]
    #[var(get, set)]
    anchor: Option<Gd<Node3D>>,
    /// The turn that the target starts on. In a group, it is added to the group's.
    #[export(range = (-16.0, 16.0, 1.0, or_greater, or_less))]
    #[var(set)]
    initial_turn: i64,
    /// The target's net angle: five and a half laps are 5.5. Set it to teleport between turns, or
    /// replicate it with a MultiplayerSynchronizer. Only the laps are taken from it, since the
    /// fraction follows from where the target is.
    #[var(get, set, usage_flags = [EDITOR])]
    net_turns: PhantomVar<f64>,

    /// A `net_turns` that the axis has yet to apply.
    request: Rc<Cell<Option<Turns>>>,
    /// The AngleCullMaterials that use this tracker.
    culls: Vec<InstanceId>,
    /// Kept up each frame for a script in a sub-thread group, which cannot ask the axis.
    last_reading: Option<Reading>,
    base: Base<Node3D>,
}

/// What a tracker knows of its target at one moment.
#[derive(Clone, Copy)]
struct Reading {
    net: f64,
    wrapped: f64,
    is_present: bool,
}

accessors! {
    AngleTracker,
    set {
        set_axis(axis: Option<Gd<AngleAxis>>) => publish;
        set_target(target: Option<Gd<Node3D>>) => publish;
        set_anchor(anchor: Option<Gd<Node3D>>) => publish;
        set_initial_turn(initial_turn: i64) in ranges::INITIAL_TURN => publish;
    }
    get {
        get_axis(axis: AngleAxis);
        get_target(target: Node3D);
        get_anchor(anchor: Node3D);
    }
    with {
        /// The target has passed the doorway, into `turn`, which is `net_turns` rounded down.
        #[signal]
        fn turn_changed(turn: i64);
        /// The target has come within half a turn of the viewer, or has gone.
        #[signal]
        fn presence_changed(present: bool);

        #[func]
        fn get_net_turns(&self) -> f64 {
            if threads::is_main_thread() { self.turns().net() } else { self.reading().net }
        }

        #[func]
        fn set_net_turns(&self, turns: f64) {
            if threads::is_off_main(&self.base()) {
                self.to_gd().set_deferred("net_turns", &turns.to_variant());
            } else if properties::accepts(&self.to_gd().upcast(), "net_turns", turns, ranges::NET_TURNS) {
                self.request.set(Some(Turns::new(turns)));
                for inbox in Inbox::all() {
                    inbox.note_request(self.base().instance_id());
                }
            }
        }
    }
}

#[godot_api]
impl INode3D for AngleTracker {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        super::as_warnings(self.problem())
    }
}

impl Lifecycle for AngleTracker {
    const FRAMES: bool = true;

    fn on_enter(&mut self) {
        self.base_mut().add_to_group(marks::TRACKERS);
        self.publish();
    }

    fn on_frame(&mut self, _delta: f64) {
        if self.last_reading.is_none() {
            super::complain_of(&self.to_gd().upcast(), self.problem());
        }
        let is_threaded = threads::is_in_sub_thread_group(&self.base());
        self.last_reading = is_threaded.then(|| self.reading());
        self.base_mut().set_process_internal(is_threaded);
    }

    fn on_exit(&mut self) {
        marks::publish(self.base().instance_id(), None);
        // They look for another tracker, or find this one again.
        for mut cull in
            self.culls.iter().filter_map(|&id| Gd::<Node>::try_from_instance_id(id).ok())
        {
            cull.set_process_internal(true);
        }
    }
}

#[godot_api(secondary)]
impl AngleTracker {
    /// `net_turns` modulo the axis's period.
    #[func]
    fn get_wrapped_turns(&self) -> f64 {
        self.reading().wrapped
    }

    /// Whether the target is within half a turn of the viewer.
    #[func]
    fn is_present(&self) -> bool {
        self.reading().is_present
    }
}

impl AngleTracker {
    pub fn find_axis(&self) -> Option<Gd<AngleAxis>> {
        self.get_axis().or_else(|| super::axis_of(&self.base()))
    }

    pub fn find_target(&self) -> Option<Gd<Node3D>> {
        self.get_target().or_else(|| self.base().get_parent_node_3d())
    }

    pub fn turns(&self) -> Turns {
        let tracked =
            || AngleAxis::space(&self.find_axis()?).turns_of(&self.find_target()?.upcast());
        self.request.get().or_else(tracked).unwrap_or(Turns::start(self.initial_turn, 0.0))
    }

    fn reading(&self) -> Reading {
        let unseen =
            |turns: Turns| Reading { net: turns.net(), wrapped: turns.net(), is_present: true };
        if threads::is_off_main(&self.base()) {
            if !threads::is_in_sub_thread_group(&self.base()) {
                threads::may_call(&self.to_gd(), "reading a tracker outside any sub-thread group");
            }
            return self.last_reading.unwrap_or(unseen(Turns::start(self.initial_turn, 0.0)));
        }
        let turns = self.turns();
        let Some(axis) = self.find_axis() else { return unseen(turns) };
        let view = AngleAxis::space(&axis).view();
        Reading {
            net: turns.net(),
            wrapped: turns.wrapped(view.period),
            is_present: view.is_present(turns),
        }
    }

    pub fn set_culled_by(&mut self, cull: InstanceId, is_culled: bool) {
        self.culls.retain(|&other| other != cull);
        self.culls.extend(is_culled.then_some(cull));
        self.publish();
    }

    fn publish(&self) {
        if !self.base().is_inside_tree() {
            return;
        }
        let mark = TrackerMark {
            axis: self.get_axis().map(|axis| axis.instance_id()),
            target: self.find_target().map(|target| target.instance_id()),
            anchor: self.get_anchor().map(|anchor| anchor.instance_id()),
            initial_turn: self.initial_turn,
            is_culled: !self.culls.is_empty(),
            request: self.request.clone(),
        };
        marks::publish(self.base().instance_id(), Some(Mark::Tracker(mark)));
    }

    fn problem(&self) -> Option<&'static str> {
        let no_target = "There is nothing to track. Put this node below a Node3D, or set target";
        self.find_axis()
            .is_none()
            .then_some(super::NO_AXIS)
            .or(self.find_target().is_none().then_some(no_target))
    }
}
