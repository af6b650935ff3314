use godot::classes::RigidBody3D;
use godot::prelude::*;

use crate::support::{authority, scene, threads};

/// Shares its parent, a RigidBody3D, with all the players of a ShikakeSession.
///
/// Whoever grabs or hits the body simulates it, and the others follow. It has to have the same path on every
/// peer. With no session, this node does nothing.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct ShikakeShared {
    /// Whether one player may take it out of another's hand. It is read as a session finds the body.
    #[export]
    #[init(val = true)]
    pub can_be_snatched: bool,
    base: Base<Node>,
}

#[godot_api]
impl ShikakeShared {
    /// Another peer has begun to simulate the body, or this one has.
    #[signal]
    fn owner_changed(peer_id: i64);

    /// Whether this peer simulates the body, as it does with no session. Only then does moving it count.
    #[func]
    fn is_mine(&self) -> bool {
        self.body().is_none_or(|body| authority::owner_of(body.instance_id()).is_none())
    }

    /// The id of the peer that simulates the body.
    #[func]
    fn get_owner_id(&self) -> i64 {
        let own = || self.base().get_multiplayer().map_or(1, |network| network.get_unique_id());
        self.body()
            .and_then(|body| authority::owner_of(body.instance_id()))
            .unwrap_or_else(own)
            .into()
    }

    /// Makes the body this peer's from the next tick on, unless someone holds it. Call it as a script pushes
    /// or moves the body.
    #[func]
    fn take(&self) {
        if threads::may_call(&self.to_gd(), "take")
            && let Some(body) = self.body()
        {
            authority::note_hit(body.instance_id());
        }
    }
}

#[godot_api]
impl INode for ShikakeShared {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        scene::warnings([(self.body().is_none(), "Make this node a child of a RigidBody3D.")])
    }
}

impl ShikakeShared {
    pub fn body(&self) -> Option<Gd<RigidBody3D>> {
        self.base().get_parent()?.try_cast().ok()
    }
}
