use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::tracker::AngleTracker;
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;

/// Hides an AngleTracker's target, and all below it, outside its own turn.
///
/// Geometry is cut pixel by pixel at the seam, and lights and sounds fade. The target's materials
/// are not changed. Nodes in an AngleGroup have no need of this.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct AngleCullMaterial {
    /// When unset, it is the first tracker beside this node.
    #[export]
    #[var(get, set)]
    tracker: Option<Gd<AngleTracker>>,

    /// The tracker that has been told of this node.
    claimed: Option<InstanceId>,
    has_complained: bool,
    base: Base<Node>,
}

accessors! {
    AngleCullMaterial,
    set {
        set_tracker(tracker: Option<Gd<AngleTracker>>) => claim;
    }
    get {
        get_tracker(tracker: AngleTracker);
    }
}

#[godot_api]
impl INode for AngleCullMaterial {
    fn on_notification(&mut self, what: NodeNotification) {
        self.dispatch(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        super::as_warnings(self.find_tracker().is_none().then_some(super::NO_TRACKER))
    }
}

impl Lifecycle for AngleCullMaterial {
    const FRAMES: bool = true;

    fn on_enter(&mut self) {
        self.claim();
    }

    /// Runs only while there is no tracker.
    fn on_frame(&mut self, _delta: f64) {
        self.claim();
        if self.claimed.is_none() && !std::mem::replace(&mut self.has_complained, true) {
            super::complain_of(&self.to_gd().upcast(), Some(super::NO_TRACKER));
        }
    }

    fn on_exit(&mut self) {
        self.move_claim(None);
    }
}

impl AngleCullMaterial {
    fn find_tracker(&self) -> Option<Gd<AngleTracker>> {
        self.get_tracker().or_else(|| super::sibling_tracker(&self.base()))
    }

    fn claim(&mut self) {
        let tracker = self.find_tracker().filter(|_| self.base().is_inside_tree());
        self.move_claim(tracker.as_ref().map(Gd::instance_id));
        self.base_mut().set_process_internal(tracker.is_none());
    }

    fn move_claim(&mut self, tracker: Option<InstanceId>) {
        let (own, old) = (self.base().instance_id(), std::mem::replace(&mut self.claimed, tracker));
        if old == tracker {
            return;
        }
        for (id, is_culled) in [(old, false), (tracker, true)] {
            if let Some(mut tracker) =
                id.and_then(|id| Gd::<AngleTracker>::try_from_instance_id(id).ok())
            {
                tracker.bind_mut().set_culled_by(own, is_culled);
            }
        }
        self.base_mut().update_configuration_warnings();
    }
}
