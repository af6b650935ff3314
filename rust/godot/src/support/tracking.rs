//! Reading the XR server's trackers.

use godot::classes::{XrNode3D, XrPose, XrPositionalTracker, XrServer};
use godot::prelude::*;
use shikake_core::throwing::hand::Side;

pub fn tracker(name: &StringName) -> Option<Gd<XrPositionalTracker>> {
    XrServer::singleton().get_tracker(name)?.try_cast().ok()
}

/// One of a tracker's poses, while it is tracked.
pub fn pose(tracker_name: &StringName, name: &str) -> Option<Gd<XrPose>> {
    tracker(tracker_name)?.get_pose(name).filter(|pose| pose.get_has_tracking_data())
}

/// The interaction profile of a node's controller. It is empty without a runtime.
pub fn profile_of(node: &Gd<XrNode3D>) -> String {
    tracker(&node.get_tracker()).map(|it| it.get_tracker_profile().to_string()).unwrap_or_default()
}

/// It goes by the tracker's name, since the tracker itself comes and goes.
pub fn side_of(node: &Gd<XrNode3D>) -> Option<Side> {
    match node.get_tracker().to_string().as_str() {
        "left_hand" | "/user/hand_tracker/left" => Some(Side::Left),
        "right_hand" | "/user/hand_tracker/right" => Some(Side::Right),
        _ => None,
    }
}

/// Whether a node's tracker is there but has no pose: it is hidden, or the system menu is open. Its
/// inputs may then all read 0.
pub fn is_lost(node: &XrNode3D) -> bool {
    node.get_is_active() && !node.get_has_tracking_data()
}
