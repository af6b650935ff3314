//! The geometry that is in a node's world, and then all that is added to it.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::{Window, World3D};
use godot::prelude::*;

use super::materials::surfaces::Surfaces;
use super::scene;

pub struct Arrivals {
    waiting: Rc<RefCell<Vec<InstanceId>>>,
    tree: Gd<SceneTree>,
    handler: Callable,
}

impl Arrivals {
    /// `owner` is woken for each. It is not for the editor, which warns of connected closures.
    pub fn new(owner: &Gd<Node>) -> Self {
        let (mut tree, id) = (owner.get_tree(), owner.instance_id());
        let below = |root: Gd<Window>| {
            root.find_children_ex("*").type_("GeometryInstance3D").owned(false).done()
        };
        let present = tree.get_root().map(below).unwrap_or_default();
        let waiting: Rc<RefCell<Vec<_>>> =
            Rc::new(present.iter_shared().map(|it| it.instance_id()).collect::<Vec<_>>().into());
        let list = waiting.clone();
        let handler = Callable::from_fn("note_arrival", move |arguments| {
            let node = arguments.first().and_then(|node| node.try_to::<Gd<Node>>().ok());
            if let Some(node) = node.filter(|node| node.is_class("GeometryInstance3D")) {
                list.borrow_mut().push(node.instance_id());
                scene::in_tree::<Node>(id).iter_mut().for_each(|it| it.set_process_internal(true));
            }
        });
        tree.connect("node_added", &handler);
        Self { waiting, tree, handler }
    }

    /// Those that have come since the last call, and are in `world`.
    pub fn take(&self, world: &Gd<World3D>) -> Vec<Surfaces> {
        let nodes = self.waiting.take().into_iter().filter_map(scene::in_tree::<Node>);
        let all = nodes.filter_map(|node| Surfaces::of(&node));
        all.filter(|surfaces| surfaces.node.get_world_3d().as_ref() == Some(world)).collect()
    }
}

impl Drop for Arrivals {
    fn drop(&mut self) {
        if self.tree.is_instance_valid() {
            self.tree.disconnect("node_added", &self.handler);
        }
    }
}
