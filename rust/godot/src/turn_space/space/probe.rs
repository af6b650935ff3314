//! Lets a node that stands still cost nothing: Godot tells only a node itself that it has moved.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

/// The items that have moved, been shown or hidden, or left the tree.
pub type Stirred = Rc<RefCell<Vec<InstanceId>>>;

/// An internal child through which an AngleAxis learns what happens to a node.
#[derive(GodotClass)]
#[class(tool, init, internal, base = Node3D)]
pub struct AngleProbe {
    /// Set from when it is armed until it goes off.
    alarm: Option<(Stirred, InstanceId)>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AngleProbe {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as Notice;
        if matches!(
            what,
            Notice::TRANSFORM_CHANGED | Notice::VISIBILITY_CHANGED | Notice::EXIT_TREE
        ) && let Some((stirred, item)) = self.alarm.take()
        {
            stirred.borrow_mut().push(item);
            self.base_mut().set_notify_transform(false);
        }
    }
}

impl AngleProbe {
    /// For a node that keeps moving, polling is cheaper than `watches_moves`.
    pub fn arm(&mut self, stirred: &Stirred, item: InstanceId, watches_moves: bool) {
        self.alarm = Some((stirred.clone(), item));
        self.base_mut().set_notify_transform(watches_moves);
        // Godot sends no notice to a node that has not read its transform since the last.
        self.base().get_global_transform();
    }
}
