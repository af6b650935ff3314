//! Lets a node that stands still cost nothing: Godot tells only a node itself that it has moved.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use shikake_core::turn_space::world::{Event, Key};

use super::Inbox;
use crate::support::scene;

/// An internal child through which an AngleAxis learns what happens to a node.
#[derive(GodotClass)]
#[class(tool, init, internal, base = Node3D)]
pub struct AngleProbe {
    reports_to: Option<(Inbox, Key)>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AngleProbe {
    fn on_notification(&mut self, what: Node3DNotification) {
        let Some((inbox, key)) = &self.reports_to else { return };
        match what {
            // The node shows itself again whenever its visibility changes.
            Node3DNotification::VISIBILITY_CHANGED => inbox.send(Event::Reshow(*key)),
            Node3DNotification::TRANSFORM_CHANGED => {
                inbox.send(Event::Move(*key));
                // For a node that keeps moving, polling is cheaper.
                self.base_mut().set_notify_transform(false);
            }
            _ => {}
        }
    }
}

/// Keeps a probe on a node for as long as it lives.
pub struct Probe(Gd<AngleProbe>);

impl Probe {
    pub fn new(node: &mut Gd<Node>, inbox: &Inbox, key: Key) -> Self {
        let reports_to = Some((inbox.clone(), key));
        let probe = Gd::from_init_fn(|base| AngleProbe { reports_to, base });
        scene::add_internal(node, &probe);
        Self(probe)
    }

    /// Has it tell of the node's next move.
    pub fn arm(&mut self) {
        if self.0.is_instance_valid() && self.0.is_inside_tree() {
            self.0.set_notify_transform(true);
            // Godot sends no notice to a node that has not read its transform since the last.
            self.0.get_global_transform();
        }
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        if self.0.is_instance_valid() {
            self.0.queue_free();
        }
    }
}
