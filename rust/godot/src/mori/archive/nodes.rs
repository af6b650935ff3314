//! Markers as plain data: every stored property, and the nodes that group them.
//!
//! A layout may come from anyone, so it holds no script, resource or other object.

use godot::classes::{ClassDb, Json};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use rustc_hash::{FxHashMap, FxHashSet};
use shikake_core::mori::file::SavedNode;

use crate::mori::markers::{self, MoriJoint, MoriTreeAnchor};
use crate::mori::survey::place_in;
use crate::support::convert::ToEngine;
use crate::support::names::Names;
use crate::support::scene;

/// The markers, then what any other node is saved as.
const CLASSES: [&str; MARKERS + 2] = {
    let [floor, bridge, house, joint, crown, anchor] = markers::CLASSES;
    [floor, bridge, house, joint, crown, anchor, "Node3D", "Node"]
};
const MARKERS: usize = markers::CLASSES.len();
/// Properties that name another node: the class that has one, the property, and the class of its
/// target. They are saved as indices.
const LINKS: [(&str, &str, &str); 3] = [
    ("MoriBridge", "from_floor", "MoriFloor"),
    ("MoriBridge", "to_floor", "MoriFloor"),
    ("MoriTreeAnchor", "tree", "Node3D"),
];
const METADATA: &str = "metadata/";

/// An index into `CLASSES`.
fn class_of(node: &Gd<Node>) -> usize {
    CLASSES.iter().position(|class| node.is_class(*class)).unwrap_or(CLASSES.len() - 1)
}

/// The stored properties of a class that hold plain values, with their defaults.
fn defaults_of(class: &str) -> Vec<(String, Variant)> {
    let classes = ClassDb::singleton();
    let default = |property: VarDictionary| {
        let (name, usage) =
            (property.at("name").to_string(), property.at("usage").to::<i64>() as u64);
        let is_stored = usage & PropertyUsageFlags::STORAGE.ord() != 0;
        let default = is_stored.then(|| classes.class_get_property_default_value(class, &name))?;
        (!matches!(default.get_type(), VariantType::NIL | VariantType::OBJECT))
            .then_some((name, default))
    };
    classes.class_get_property_list(class).iter_shared().filter_map(default).collect()
}

/// Whether there is no object anywhere in it. The limit on depth stops at an array that holds
/// itself.
fn is_plain(value: &Variant, depth: usize) -> bool {
    let all = |values: AnyArray| values.iter_shared().all(|item| is_plain(&item, depth + 1));
    match value.get_type() {
        _ if depth > 16 => false,
        VariantType::OBJECT => false,
        VariantType::ARRAY => all(value.to()),
        VariantType::DICTIONARY => {
            all(value.call("keys", &[]).to()) && all(value.call("values", &[]).to())
        }
        _ => true,
    }
}

/// A node, and the index of the one that it is saved below.
type Entry = (Gd<Node>, Option<usize>);

/// The markers and whatever is above them. A tree that is anchored from outside goes below its anchor.
fn gather(generator: &Gd<Node>) -> Vec<Entry> {
    let (mut found, mut seen): (Vec<Entry>, _) = (Vec::new(), FxHashSet::default());
    let below = |node: &Gd<Node>, index| -> Vec<Entry> {
        let children: Vec<_> = node.get_children().iter_shared().collect();
        children.into_iter().rev().map(|child| (child, index)).collect()
    };
    let mut waiting = below(generator, None);
    while let Some((node, parent)) = waiting.pop() {
        if node.is_class("MoriGenerator") || !seen.insert(node.instance_id()) {
            continue;
        }
        waiting.extend(below(&node, Some(found.len())));
        let anchor = node.clone().try_cast::<MoriTreeAnchor>().ok();
        let tree = anchor.and_then(|anchor| anchor.bind().get_tree_node());
        let outside = tree.filter(|tree| !generator.is_ancestor_of(tree));
        waiting.extend(outside.map(|tree| (tree.upcast(), Some(found.len()))));
        found.push((node, parent));
    }
    // Children come after their parents, so a pass from the end keeps all that is above a marker.
    let mut is_kept: Vec<bool> = found.iter().map(|(node, _)| class_of(node) < MARKERS).collect();
    for (index, (_, parent)) in found.iter().enumerate().rev() {
        if let Some(parent) = *parent {
            is_kept[parent] |= is_kept[index];
        }
    }
    let (mut kept, mut new_index) = (Vec::new(), Vec::new());
    for ((node, parent), is_kept) in found.into_iter().zip(is_kept) {
        new_index.push(kept.len());
        kept.extend(is_kept.then(|| (node, parent.map(|parent| new_index[parent]))));
    }
    kept
}

/// Only values that differ from their class's defaults are saved.
pub fn describe(generator: &Gd<Node>) -> Vec<SavedNode> {
    let (entries, defaults) = (gather(generator), CLASSES.map(defaults_of));
    let indices: FxHashMap<_, _> =
        entries.iter().map(|(node, _)| node.instance_id()).zip(0..).collect();
    let describe_one = |(node, parent): &Entry| {
        let class = class_of(node);
        let (name, parent) = (node.get_name().to_string(), *parent);
        let mut saved =
            SavedNode { class: CLASSES[class].into(), name, parent, ..Default::default() };
        let above = parent.map_or(generator, |parent| &entries[parent].0);
        let value_of = |name: &str| match name {
            // An anchored tree is saved below a node that is not its parent.
            "transform" if node.get_parent().as_ref() != Some(above) => {
                (place_in(generator, above).inverse() * place_in(generator, node))
                    .engine()
                    .to_variant()
            }
            _ => node.get(name),
        };
        let own = defaults[class].iter().filter_map(|(name, default)| {
            Some((name.clone(), value_of(name))).filter(|(_, value)| value != default)
        });
        let notes: Vec<_> = node.get_meta_list().iter_shared().collect();
        let notes = notes.iter().map(|name| (format!("{METADATA}{name}"), node.get_meta(name)));
        for (name, value) in own.chain(notes).filter(|(_, value)| is_plain(value, 0)) {
            let json = Json::stringify_ex(&Json::from_native(&value)).full_precision(true).done();
            if let Err(error) = saved.set_property(name.clone(), json.to_string()) {
                scene::warn(node, format!("{name} is left out of the layout: {error}"));
            }
        }
        for (_, link, _) in LINKS.iter().filter(|(owner, ..)| *owner == CLASSES[class]) {
            let target = node.get(*link).object_id().and_then(|id| indices.get(&id));
            saved.links.extend(target.map(|&index| (link.to_string(), index)));
        }
        saved
    };
    entries.iter().map(describe_one).collect()
}

/// Makes the nodes below `holder`.
pub fn create(holder: &Gd<Node>, saved: &[SavedNode]) -> Result<(), String> {
    let (defaults, mut names) = (CLASSES.map(defaults_of), Names::default());
    let (mut nodes, mut json): (Vec<Gd<Node>>, _) = (Vec::new(), Json::new_gd());
    for (index, entry) in saved.iter().enumerate() {
        let class = CLASSES.iter().position(|class| *class == entry.class);
        let class = class.ok_or_else(|| format!("nodes[{index}] is not a marker or a Node3D"))?;
        let mut node: Gd<Node> = ClassDb::singleton().instantiate(CLASSES[class]).to();
        node.set_name(if entry.name.is_empty() { CLASSES[class] } else { &entry.name });
        let parent = entry.parent.map_or(holder, |parent| &nodes[parent]);
        names.add_child(parent, &node);
        let is_root = scene::is::<MoriJoint>(&node) && !scene::is::<MoriJoint>(parent);
        node.set_display_folded(is_root);
        for (name, text) in &entry.properties {
            json.parse(text.get());
            let value = Json::to_native(&json.get_data());
            let default = defaults[class].iter().find(|(known, _)| known == name);
            match default {
                Some((_, default)) if default.get_type() != value.get_type() => {
                    return Err(format!("nodes[{index}].properties.{name} is of the wrong type"));
                }
                // One that is not known is from a later release.
                None if !name.starts_with(METADATA) => {}
                _ => node.set(name, &value),
            }
        }
        nodes.push(node);
    }
    // Links come last, since one may name a later node.
    for (node, entry) in nodes.iter().zip(saved) {
        for (_, link, class) in LINKS.iter().filter(|(owner, ..)| *owner == entry.class) {
            let target = entry.links.get(*link).map(|&index| &nodes[index]);
            if let Some(target) = target.filter(|target| target.is_class(*class)) {
                node.clone().set(*link, &target.to_variant());
            }
        }
    }
    Ok(())
}
