//! A script that defines `_ready` or `_process` replaces an extension's. So classes work from
//! notifications instead, as the engine's own do, and users may attach any script to them.

use godot::classes::notify::{Node3DNotification, NodeNotification};
use godot::obj::WithBaseField;
use godot::prelude::*;

use super::idle::{self, Step, Until};
use super::{scene, signals, threads};

/// Added to a notification that another thread passes on to the main one.
const PASSED_ON: i32 = 720_000;

/// Implement the `on_` methods that a class needs, and call `dispatch` from its `on_notification`.
pub trait Lifecycle: WithBaseField + Inherits<Node> {
    /// Whether `on_frame` and `on_tick` are called.
    const FRAMES: bool = false;
    const TICKS: bool = false;
    /// The one that `rest` stops.
    const STEP: Step = if Self::FRAMES { Step::Frames } else { Step::Ticks };

    fn on_enter(&mut self) {}
    fn on_ready(&mut self) {}
    fn on_frame(&mut self, _delta: f64) {}
    fn on_tick(&mut self, _delta: f64) {}
    fn on_exit(&mut self) {}

    /// Stops its frames, or else its ticks, until `wake` is called or one of `until` happens. In the
    /// editor much changes without notice, so nothing rests there.
    fn rest(&self, until: &[Until]) {
        let mut node = self.to_gd().upcast::<Node>();
        if !scene::is_editor()
            && until.iter().all(|&it| idle::wait(&node, Self::STEP, it).is_some())
        {
            Self::STEP.set(&mut node, false);
        }
    }

    fn wake(&self) {
        Self::STEP.set(&mut self.to_gd().upcast::<Node>(), true);
    }

    /// In place of `dispatch`, for a class that has to wake when it is moved.
    fn dispatch_or_wake(&mut self, what: Node3DNotification)
    where
        Self: Inherits<Node3D>,
    {
        match what {
            Node3DNotification::TRANSFORM_CHANGED => self.wake(),
            Node3DNotification::ENTER_TREE => {
                self.to_gd().upcast::<Node3D>().set_notify_transform(true)
            }
            _ => {}
        }
        self.dispatch(what);
    }

    /// For `on_notification` to call.
    fn dispatch(&mut self, what: impl Into<i32>) {
        use NodeNotification::*;
        let code = what.into();
        let is_passed_on = code >= PASSED_ON;
        let what = NodeNotification::from(if is_passed_on { code - PASSED_ON } else { code });
        let act: fn(&mut Self, &mut Node) = match what {
            ENTER_TREE => |this, node| {
                node.set_process_internal(Self::FRAMES);
                node.set_physics_process_internal(Self::TICKS);
                this.on_enter();
            },
            READY => |this, _| this.on_ready(),
            INTERNAL_PROCESS => |this, node| this.on_frame(node.get_process_delta_time()),
            INTERNAL_PHYSICS_PROCESS => {
                |this, node| this.on_tick(node.get_physics_process_delta_time())
            }
            EXIT_TREE => |this, _| this.on_exit(),
            _ => return,
        };
        let node = self.to_gd().upcast::<Node>();
        if !threads::is_main_thread() {
            node.clone().call_deferred("notification", &[(code + PASSED_ON).to_variant()]);
        } else if !is_passed_on || node.is_inside_tree() {
            let next = || match what {
                ENTER_TREE => Some(Signal::from_object_signal(&node, "tree_entered")),
                READY => Some(Signal::from_object_signal(&node, "ready")),
                EXIT_TREE => Some(Signal::from_object_signal(&node.get_tree(), "node_removed")),
                _ => None,
            };
            signals::during_notification(|| act(self, &mut node.clone()), next);
        }
    }
}
