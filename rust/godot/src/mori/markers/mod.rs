//! The nodes that a village is laid out with. They hold settings, and the generator reads them.

mod anchor;
mod bridge;
mod crown;
mod floor;
mod house;
mod joint;
mod shape;

pub use anchor::MoriTreeAnchor;
pub use bridge::MoriBridge;
pub use crown::MoriCrown;
pub use floor::MoriFloor;
use godot::prelude::*;
pub use house::MoriHouse;
pub use joint::MoriJoint;

use crate::support::scene;

pub const CLASSES: [&str; 6] =
    ["MoriFloor", "MoriBridge", "MoriHouse", "MoriJoint", "MoriCrown", "MoriTreeAnchor"];

/// The generator, as its markers know it. It imports them, so they cannot import it.
pub trait FaultFinder {
    /// What kept a marker from being built as it was meant.
    fn faults_of(&self, marker: InstanceId) -> PackedStringArray;
}

fn warnings_for(marker: &Gd<Node3D>, may_be_anchored: bool) -> PackedStringArray {
    match scene::ancestors(marker).find_map(|node| node.try_dynify::<dyn FaultFinder>().ok()) {
        Some(generator) => generator.dyn_bind().faults_of(marker.instance_id()),
        None => {
            let is_anchored = may_be_anchored && anchor::is_anchored(marker);
            scene::warnings([(!is_anchored, "Put this marker below a MoriGenerator.")])
        }
    }
}

/// What every marker does: it warns of its faults, and tells when it has changed.
/// `follows` names what else it does then.
macro_rules! is_marker {
    ($class:ident, may_be_anchored: $anchored:literal $(, hides: $hides:ident)? $(, follows: $follows:ident)?) => {
        #[godot_api]
        impl INode3D for $class {
            fn get_configuration_warnings(&self) -> PackedStringArray {
                super::warnings_for(&self.base(), $anchored)
            }

            fn on_notification(&mut self, what: godot::classes::notify::Node3DNotification) {
                use godot::classes::notify::Node3DNotification::*;
                if what == ENTER_TREE {
                    self.base_mut().set_notify_transform(true);
                }
                $(if matches!(what, READY | PATH_RENAMED) {
                    self.$follows();
                })?
                if matches!(what, ENTER_TREE | EXIT_TREE | TRANSFORM_CHANGED) {
                    $crate::support::idle::Topic::Village.note_change();
                }
            }

            $(fn on_validate_property(&self, property: &mut godot::register::info::PropertyInfo) {
                if self.$hides(&property.property_name.to_string()) {
                    property.usage = godot::register::info::PropertyUsageFlags::STORAGE;
                }
            })?
        }

        impl $class {
            fn changed(&mut self) {
                $crate::support::idle::Topic::Village.note_change();
                self.base_mut().update_gizmos();
                $(self.$follows();)?
            }
        }
    };
}

use is_marker;
