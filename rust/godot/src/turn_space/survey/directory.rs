//! The nodes that a world has items for, and where they are.

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use shikake_core::turn_space::world::{Key, Poses};
use slotmap::{SecondaryMap, SlotMap};

use crate::support::convert::ToCore;
use crate::support::scene;

#[derive(Default)]
pub struct Directory {
    nodes: SlotMap<Key, Gd<Node>>,
    keys: FxHashMap<InstanceId, Key>,
    /// Those that are in the tree and have a place, apart from the rest since they are read so often.
    placed: SecondaryMap<Key, Gd<Node3D>>,
    anchors: FxHashMap<Key, InstanceId>,
}

impl Directory {
    pub fn key_of(&self, node: InstanceId) -> Option<Key> {
        self.keys.get(&node).copied()
    }

    /// The items that a node is, or is below, from the nearest outwards.
    pub fn keys_from(&self, node: &Gd<Node>) -> impl Iterator<Item = Key> {
        let chain = std::iter::once(node.clone()).chain(scene::ancestors(node));
        chain.filter_map(|node| self.key_of(node.instance_id()))
    }

    /// An item's node, unless that has been freed or is out of the tree.
    pub fn node(&self, key: Key) -> Option<Gd<Node>> {
        self.nodes
            .get(key)
            .filter(|node| node.is_instance_valid() && node.is_inside_tree())
            .cloned()
    }

    pub fn id_of(&self, key: Key) -> Option<InstanceId> {
        self.nodes.get(key).map(Gd::instance_id_unchecked)
    }

    pub(super) fn insert(&mut self, node: &Gd<Node>, anchor: Option<InstanceId>) -> Key {
        let key =
            *self.keys.entry(node.instance_id()).or_insert_with(|| self.nodes.insert(node.clone()));
        if let Ok(spatial) = node.clone().try_cast() {
            self.placed.insert(key, spatial);
        }
        match anchor {
            Some(anchor) => self.anchors.insert(key, anchor),
            None => self.anchors.remove(&key),
        };
        key
    }

    /// Stops asking where a node is, since it is out of the tree. It may yet come back.
    pub(super) fn suspend(&mut self, key: Key) {
        self.placed.remove(key);
    }

    pub(super) fn remove(&mut self, node: InstanceId) -> Option<Key> {
        let key = self.keys.remove(&node)?;
        self.nodes.remove(key);
        self.placed.remove(key);
        self.anchors.remove(&key);
        Some(key)
    }
}

impl Poses for Directory {
    fn transform(&self, key: Key) -> Option<Affine3A> {
        Some(self.placed.get(key)?.get_global_transform().core())
    }

    fn drawn_transform(&self, key: Key) -> Option<Affine3A> {
        Some(self.placed.get(key)?.clone().get_global_transform_interpolated().core())
    }

    fn anchor(&self, key: Key) -> Option<Vec3> {
        Some(scene::in_tree::<Node3D>(*self.anchors.get(&key)?)?.get_global_position().core())
    }
}
