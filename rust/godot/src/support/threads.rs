//! Our nodes work on one another and on the physics space, so they do that on the main thread,
//! whatever process group they are in.

use godot::classes::node::ProcessThreadGroup;
pub use godot::init::is_main_thread;
use godot::obj::WithBaseField;
use godot::prelude::*;

use super::scene;

/// A node that is out of the tree belongs to whichever thread has it, such as one that loads.
pub fn is_off_main(node: &Node) -> bool {
    !is_main_thread() && node.is_inside_tree()
}

pub fn is_in_sub_thread_group(node: &Node) -> bool {
    let above = scene::ancestors(node).map(|node| node.get_process_thread_group());
    let mut groups = [node.get_process_thread_group()].into_iter().chain(above);
    groups.find(|&group| group != ProcessThreadGroup::INHERIT)
        == Some(ProcessThreadGroup::SUB_THREAD)
}

/// Reports a call from another thread, as the engine's own nodes do.
pub fn may_call<T: Inherits<Node>>(node: &Gd<T>, member: &str) -> bool {
    let is_refused = is_off_main(node.upcast_ref());
    if is_refused {
        let cause = format!("{member} works only on the main thread. Use call_deferred");
        scene::error(&node.clone().upcast(), cause);
    }
    !is_refused
}

/// Acts now, or later in this frame if `this` is a node that another thread is processing.
pub fn on_main<T: WithBaseField + Inherits<Object>>(this: &mut T, act: fn(&mut T)) {
    let is_node_off_main = || {
        let node = this.to_gd().upcast::<Object>().try_cast::<Node>();
        node.is_ok_and(|node| node.is_inside_tree())
    };
    if is_main_thread() || !is_node_off_main() {
        return act(this);
    }
    let id = this.to_gd().instance_id();
    let later = move |_: &[&Variant]| {
        if let Ok(mut it) = Gd::<T>::try_from_instance_id(id) {
            act(&mut it.bind_mut());
        }
    };
    Callable::from_sync_fn("update_on_main_thread", later).call_deferred(&[]);
}
