//! A room's LightmapGI. Static meshes name their own lightmap, but whatever moves takes its light
//! from every lightmap round it, and the rooms are all in one place.

use godot::classes::{LightmapGi, RenderingServer};
use godot::prelude::*;
use shikake_core::turn_space::Visibility;
use shikake_core::turn_space::world::Look;

use super::Hider;

pub struct Lightmap {
    node: Gd<LightmapGi>,
    hider: Hider,
    is_preferred: Option<bool>,
}

impl Lightmap {
    pub fn new(node: Gd<LightmapGi>) -> Self {
        Self { hider: Hider::new(node.clone().upcast()), node, is_preferred: None }
    }

    pub fn show(&mut self, look: Look) {
        if self.is_preferred.replace(look.is_seen) != Some(look.is_seen) {
            self.set_interior(look.is_seen);
            // What stands still looks for its lightmap again only when that comes or goes.
            self.hider.set_hidden(true);
        }
        self.hider.set_hidden(look.visibility == Visibility::Hidden);
    }

    /// The renderer prefers an interior lightmap to those that are not.
    fn set_interior(&self, is_interior: bool) {
        let lightmap = self.node.get_base();
        if lightmap.is_valid() {
            RenderingServer::singleton().lightmap_set_probe_interior(lightmap, is_interior);
        }
    }
}

impl Drop for Lightmap {
    fn drop(&mut self) {
        if self.node.is_instance_valid() {
            self.set_interior(self.node.is_interior());
        }
    }
}
