//! Readable names for many new nodes. Godot's own search for a free name starts from 2 every time,
//! so its cost grows with the square of the count.

use godot::prelude::*;
use rustc_hash::FxHashMap;

/// The last number that was given, by parent and by the rest of the name.
#[derive(Default)]
pub struct Names(FxHashMap<(InstanceId, String), u64>);

impl Names {
    /// A child whose name is taken gets a number, as in the scene dock.
    pub fn add_child<P: Inherits<Node>, C: Inherits<Node>>(
        &mut self,
        parent: &Gd<P>,
        child: &Gd<C>,
    ) {
        let (mut parent, mut child) =
            (parent.clone().upcast::<Node>(), child.clone().upcast::<Node>());
        let mut name = child.get_name().to_string();
        if parent.has_node(&name) {
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
            let number = self.0.entry((parent.instance_id(), stem.clone())).or_insert(1);
            while parent.has_node(&name) {
                *number += 1;
                name = format!("{stem}{number}");
            }
            child.set_name(&name);
        }
        parent.add_child(&child);
    }
}
