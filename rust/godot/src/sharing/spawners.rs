//! Only the host's spawners drop cargo. A guest's make a copy of each piece, from their own scenes.

use std::collections::BTreeMap;

use godot::classes::RigidBody3D;
use godot::prelude::*;
use shikake_core::sharing::{Key, Origin, Replica};

use super::bodies::Bodies;
use crate::conveyor::ConveyorSpawner;
use crate::support::scene;

/// Each with how many of its pieces have been shared.
#[derive(Default)]
pub struct Spawners(BTreeMap<Key, (InstanceId, usize)>);

impl Spawners {
    pub fn add(&mut self, key: Key, spawner: Gd<ConveyorSpawner>, replica: &Replica) {
        let id = spawner.instance_id();
        let is_new = self.0.values().all(|(known, _)| *known != id);
        if is_new {
            self.0.insert(key, (id, 0));
        }
        if is_new && !replica.is_host() {
            // They are from when the guest played alone.
            let own = spawner.bind().pieces_from(0);
            for (_, piece) in own {
                scene::discard(piece);
            }
        }
    }

    pub fn share_new_pieces(&mut self, bodies: &mut Bodies, replica: &mut Replica) {
        self.0.retain(|_, (id, _)| id.lookup_validity());
        if !replica.is_host() {
            return;
        }
        for (&key, (id, shared)) in &mut self.0 {
            let Some(spawner) = scene::in_tree::<ConveyorSpawner>(*id) else { continue };
            let pieces = spawner.bind().pieces_from(*shared);
            for (piece, node) in pieces {
                *shared = piece.number + 1;
                if let Ok(body) = node.try_cast::<RigidBody3D>() {
                    let own = bodies.free_key(key.and(&piece.number.to_string()));
                    bodies.add(own, body, replica);
                    replica.set_origin(own, Origin { spawner: key, scene: piece.scene as u16 });
                }
            }
        }
    }

    pub fn copy_piece(&self, origin: Origin) -> Option<Gd<RigidBody3D>> {
        let mut spawner = scene::in_tree::<ConveyorSpawner>(self.0.get(&origin.spawner)?.0)?;
        let piece = spawner.bind_mut().drop_scene(origin.scene.into())?;
        piece.try_cast().ok()
    }
}
