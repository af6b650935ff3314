use godot::classes::CollisionObject3D;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::axis::AngleAxis;
use super::tracker::AngleTracker;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::scene;
use crate::turn_space::survey::Inbox;
use crate::turn_space::survey::marks::{self, Mark};

/// Switches its parent's collision shapes on only while the viewer is on the right turn.
///
/// It is for things that only the player touches, such as stairs, and that have to be solid over
/// some other range than half a turn either way. Other bodies in turn space have no need of it.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct AngleCollider {
    /// When unset, it is the first tracker beside this node, or else the group that the parent is in.
    #[export]
    #[var(get)]
    tracker: Option<Gd<AngleTracker>>,
    /// The shapes are on while the viewer's angle less the object's, modulo the period, is from
    /// this to `appear_max`. If this is the greater, the range wraps round.
    #[export(range = (-2.0, 2.0, 0.01, or_greater, or_less, suffix = "turns"))]
    #[var(set)]
    #[init(val = -0.5)]
    appear_min: f64,
    /// The end of the range that `appear_min` begins.
    #[export(range = (-2.0, 2.0, 0.01, or_greater, or_less, suffix = "turns"))]
    #[var(set)]
    #[init(val = 0.5)]
    appear_max: f64,

    has_complained: bool,
    base: Base<Node>,
}

accessors! {
    AngleCollider,
    set {
        set_appear_min(appear_min: f64) in -1024.0..=1024.0;
        set_appear_max(appear_max: f64) in -1024.0..=1024.0;
    }
    get {
        get_tracker(tracker: AngleTracker);
    }
}

#[godot_api]
impl INode for AngleCollider {
    fn on_notification(&mut self, what: NodeNotification) {
        self.dispatch(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        super::as_warnings(self.is_solid().err())
    }
}

impl Lifecycle for AngleCollider {
    const TICKS: bool = true;

    fn on_enter(&mut self) {
        // Before the player moves.
        scene::set_priority(&mut self.base_mut(), -1000);
        self.publish(Some(Mark::Collider));
    }

    fn on_tick(&mut self, _delta: f64) {
        if scene::is_editor() {
            return;
        }
        let outcome = self.is_solid();
        if !std::mem::replace(&mut self.has_complained, outcome.is_err()) {
            super::complain_of(&self.to_gd().upcast(), outcome.err());
        }
        self.switch_shapes(outcome.unwrap_or(true));
    }

    fn on_exit(&mut self) {
        self.switch_shapes(true);
        self.publish(None);
    }
}

impl AngleCollider {
    fn body(&self) -> Option<Gd<CollisionObject3D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    fn is_solid(&self) -> Result<bool, &'static str> {
        let body = self.body().ok_or(
            "There are no shapes to switch. Put this node directly below a body or an area",
        )?;
        let (axis, turns) =
            match self.get_tracker().or_else(|| super::sibling_tracker(&self.base())) {
                Some(tracker) => {
                    (tracker.bind().find_axis().ok_or(super::NO_AXIS)?, tracker.bind().turns())
                }
                None => {
                    let axis = super::axis_of(&self.base()).ok_or(super::NO_AXIS)?;
                    let turns = AngleAxis::space(&axis)
                        .turns_of(&body.upcast())
                        .ok_or(super::NO_TRACKER)?;
                    (axis, turns)
                }
            };
        Ok(AngleAxis::space(&axis).view().is_between(turns, self.appear_min, self.appear_max))
    }

    /// Goes past the shapes' nodes, whose `disabled` stays the user's.
    fn switch_shapes(&self, is_on: bool) {
        let Some(mut body) = self.body() else { return };
        for owner in body.get_shape_owners().as_slice().iter().map(|&owner| owner as u32) {
            let is_disabled = !is_on
                || body
                    .shape_owner_get_owner(owner)
                    .is_some_and(|node| node.get("disabled").booleanize());
            body.shape_owner_set_disabled(owner, is_disabled);
        }
    }

    fn publish(&self, mark: Option<Mark>) {
        marks::publish(self.base().instance_id(), mark);
        if let Some(parent) = self.base().get_parent() {
            Inbox::tell_all(parent.instance_id());
        }
    }
}
