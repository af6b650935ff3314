//! The nodes of some classes that are in the tree, and then all that are added to it.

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
    pub fn of(owner: &Gd<Node>, classes: Vec<&str>) -> Self {
        let (mut tree, id) = (owner.get_tree(), owner.instance_id());
        let classes: Vec<GString> = classes.into_iter().map(GString::from).collect();
        let is_wanted = move |node: &Gd<Node>| classes.iter().any(|class| node.is_class(class));
        let below = |root: Gd<Window>| root.find_children_ex("*").owned(false).done();
        let present = tree.get_root().map(below).unwrap_or_default();
        let present: Vec<_> =
            present.iter_shared().filter(&is_wanted).map(|it| it.instance_id()).collect();
        let waiting = Rc::new(RefCell::new(present));
        let list = waiting.clone();
        let handler = Callable::from_fn("note_arrival", move |arguments| {
            if let Some(node) =
                arguments.first().and_then(|node| node.try_to().ok()).filter(&is_wanted)
            {
                list.borrow_mut().push(node.instance_id());
                if let Some(it) = &mut scene::in_tree::<Node>(id) {
                    it.set_process_internal(true);
                }
            }
        });
        tree.connect("node_added", &handler);
        Self { waiting, tree, handler }
    }

    pub fn of_geometry(owner: &Gd<Node>) -> Self {
        Self::of(owner, vec!["GeometryInstance3D"])
    }

    /// Those that have come since the last call, and are still there.
    pub fn take(&self) -> Vec<Gd<Node>> {
        self.waiting.take().into_iter().filter_map(scene::in_tree).collect()
    }

    pub fn take_geometry(&self, world: &Gd<World3D>) -> Vec<Surfaces> {
        let all = self.take().into_iter().filter_map(|node| Surfaces::of(&node));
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
