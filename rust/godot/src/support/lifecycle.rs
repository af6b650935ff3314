//! A script that defines `_ready` or `_process` replaces an extension's. So classes work from
//! notifications instead, as the engine's own do, and users may attach any script to them.

use godot::classes::notify::NodeNotification;
use godot::obj::WithBaseField;
use godot::prelude::*;

pub trait Lifecycle: WithBaseField + Inherits<Node> {
    /// Whether `on_frame` and `on_tick` are called. `set_process_internal` pauses the former.
    const FRAMES: bool = false;
    const TICKS: bool = false;

    fn on_enter(&mut self) {}
    fn on_ready(&mut self) {}
    fn on_frame(&mut self, _delta: f64) {}
    fn on_tick(&mut self, _delta: f64) {}
    fn on_exit(&mut self) {}

    /// For `on_notification` to call.
    fn dispatch(&mut self, what: impl Into<i32>) {
        let node = |this: &Self| this.to_gd().upcast::<Node>();
        match NodeNotification::from(what.into()) {
            NodeNotification::ENTER_TREE => {
                node(self).set_process_internal(Self::FRAMES);
                node(self).set_physics_process_internal(Self::TICKS);
                self.on_enter();
            }
            NodeNotification::READY => self.on_ready(),
            NodeNotification::INTERNAL_PROCESS => {
                self.on_frame(node(self).get_process_delta_time())
            }
            NodeNotification::INTERNAL_PHYSICS_PROCESS => {
                self.on_tick(node(self).get_physics_process_delta_time())
            }
            NodeNotification::EXIT_TREE => self.on_exit(),
            _ => {}
        }
    }
}
