//! The state of the nodes below a generator, as far as its tools change it. One before a tool and one
//! after are all that undo needs.

use godot::prelude::*;

/// The generator's own properties that its tools change.
const SETTINGS: [&str; 17] = [
    "enabled",
    "seed",
    "max_triangles",
    "floor_thickness",
    "merge_height",
    "railings",
    "lamp_spacing",
    "headroom",
    "gnarl",
    "species",
    "limb_collision",
    "ground_level",
    "details",
    "railing_style",
    "prop_density",
    "stand_on_terrain",
    "use_navigation",
];

/// The user's nodes below `root`, each after its parent.
pub fn descendants(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let mut nodes: Vec<Gd<Node>> = root.get_children().iter_shared().collect();
    let mut next = 0;
    while let Some(node) = nodes.get(next).cloned() {
        nodes.extend(node.get_children().iter_shared());
        next += 1;
    }
    nodes
}

pub fn take(generator: &Gd<Node>) -> VarArray {
    let entry = |node: &Gd<Node>, names: &[&str]| {
        let values: VarDictionary =
            names.iter().map(|&name| (name.to_variant(), node.get(name))).collect();
        varray![node, &node.get_parent().to_variant(), &node.get_owner().to_variant(), &values]
            .to_variant()
    };
    let below = descendants(generator).into_iter().map(|node| {
        match node.get_class().to_string().as_str() {
            "MoriCrown" => entry(&node, &["name", "transform", "enabled"]),
            _ if node.is_class("Node3D") => entry(&node, &["name", "transform"]),
            _ => entry(&node, &["name"]),
        }
    });
    [entry(generator, &SETTINGS)].into_iter().chain(below).collect()
}

/// One node of a snapshot. The undo history holds only variants, so there it is an array.
struct Entry {
    node: Gd<Node>,
    parent: Option<Gd<Node>>,
    owner: Option<Gd<Node>>,
    values: VarDictionary,
}

impl Entry {
    /// `None` if its node has been freed since.
    fn read(entry: Variant) -> Option<Self> {
        let entry: VarArray = entry.try_to().ok()?;
        Some(Self {
            node: entry.at(0).try_to().ok()?,
            parent: entry.at(1).try_to().ok(),
            owner: entry.at(2).try_to().ok(),
            values: entry.at(3).try_to().ok()?,
        })
    }
}

/// Nodes that are not in the snapshot leave the tree, and stay alive in the undo history.
pub fn restore(generator: &Gd<Node>, snapshot: &VarArray) {
    let entries: Vec<Entry> = snapshot.iter_shared().filter_map(Entry::read).collect();
    let parents: rustc_hash::FxHashMap<InstanceId, Option<Gd<Node>>> =
        entries.iter().map(|entry| (entry.node.instance_id(), entry.parent.clone())).collect();
    // First take out all that are new or have another parent, and then put each entry back.
    for node in descendants(generator).into_iter().rev() {
        if let Some(mut parent) = node.get_parent()
            && parents.get(&node.instance_id()) != Some(&node.get_parent())
        {
            parent.remove_child(&node);
        }
    }
    for Entry { mut node, parent, owner, values } in entries {
        if let Some(mut parent) = parent.filter(|_| node != *generator) {
            if node.get_parent().is_none() {
                parent.add_child(&node);
            }
            // The entries are in order, so putting each last restores the order of siblings.
            parent.move_child(&node, -1);
            node.set_owner(owner.as_ref());
        }
        for (name, value) in values.iter_shared() {
            if node.get(&name.to_string()) != value {
                node.set(&name.to_string(), &value);
            }
        }
    }
}
