//! One world for several players. Like `player`, it is built on the systems, and none of them imports it.
//!
//! `session` is the node. It has a `connection`, which carries bytes, and a `world`, which keeps the
//! scene and the core's `Replica` in step.

mod admission;
mod avatar;
mod bodies;
mod connection;
mod rig;
mod session;
mod settings;
mod shared;
mod spawners;
mod turns;
mod world;

use godot::prelude::*;
use shikake_core::sharing::Key;

/// A node is known to the other peers by its path from the root of its `multiplayer`.
fn key_of(root: &Node, node: &Gd<Node>) -> Key {
    Key::of(&root.get_path_to(node).to_string())
}
