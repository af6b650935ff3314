//! Finds whose laps count, and what moves with them.

use godot::classes::{XrCamera3D, XrOrigin3D};
use godot::prelude::*;

use super::classes;
use crate::support::scene;

/// The player, as far as turn space is concerned.
#[derive(Clone, Copy, PartialEq)]
pub struct Rig {
    /// The node that it was found from: the chosen viewer, or else the camera.
    pub source: InstanceId,
    /// The node whose laps count.
    pub viewer: InstanceId,
    /// The root of what moves with it, and is on its turn though in no room.
    pub root: InstanceId,
}

impl Rig {
    pub fn find(source: &Gd<Node3D>, was_chosen: bool) -> Self {
        let (id, node) = (source.instance_id(), source.clone().upcast::<Node>());
        let chain = || std::iter::once(node.clone()).chain(scene::ancestors(&node));
        let body = chain().find(classes::is_mover).map(|body| body.instance_id());
        let origin = || chain().find(scene::is::<XrOrigin3D>).map(|origin| origin.instance_id());
        // A head in a headset is the player. Any other camera may swing round its body on a boom.
        let counts_itself = was_chosen || scene::is::<XrCamera3D>(&node);
        Self {
            source: id,
            viewer: body.filter(|_| !counts_itself).unwrap_or(id),
            root: body.or_else(origin).unwrap_or(id),
        }
    }
}
