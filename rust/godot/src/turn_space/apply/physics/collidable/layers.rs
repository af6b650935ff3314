//! Writes layers and masks to the physics server, past the node, whose own stay the user's.

use godot::classes::PhysicsServer3D;
use godot::prelude::*;
use shikake_core::turn_space::world::contacts::Filing;

use super::{Collidable, Source};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Layers {
    pub layer: u32,
    pub mask: u32,
}

/// Replaces our last change to some bits with a new one, and leaves those of other axes alone.
fn amend(in_server: u32, own: u32, last: u32, wanted: u32) -> u32 {
    // The bits in which we have differed from the user's, or are about to.
    let ours = (last ^ own) | (wanted ^ own);
    (in_server & !ours) | (wanted & ours)
}

impl Collidable {
    pub(super) fn read_own_layers(&self) -> Layers {
        let (layer, mask) = match &self.source {
            Source::Body(body) => (body.get_collision_layer(), body.get_collision_mask()),
            Source::Area(area) => (area.get_collision_layer(), area.get_collision_mask()),
            Source::Csg(csg) => (csg.get_collision_layer(), csg.get_collision_mask()),
            Source::Grid(grid) => (grid.get_collision_layer(), grid.get_collision_mask()),
            Source::Sound(sound) => (0, sound.get_area_mask()),
        };
        Layers { layer, mask }
    }

    /// Setting a node's layer or mask overwrites ours, even if the value is the same as before.
    pub fn notice_layers(&mut self) {
        if self.parts.first().is_some_and(|part| self.read(part.rid) == self.in_server) {
            return;
        }
        self.own = self.read_own_layers();
        if let Some(filing) = self.filing {
            self.write(filing);
        }
    }

    /// A proxy is ours alone, so its layers are simply set. The node's own body may be shared with
    /// another axis.
    pub fn write(&mut self, filing: Filing) {
        let of_part = |filing: Filing, index: usize| Layers {
            layer: filing.layers[index] | filing.lent[index],
            mask: filing.mask,
        };
        let last = self.filing.replace(filing).map_or(self.own, |last| of_part(last, 0));
        for index in 0..self.parts.len() {
            let (part, wanted) = (&self.parts[index], of_part(filing, index));
            let rid = part.rid;
            if part.proxy.is_some() {
                self.put(rid, self.read(rid), wanted);
            // A CSG shape frees its body whenever it stops using collision.
            } else if !matches!(self.source, Source::Csg(_)) || self.own_rid() == Some(rid) {
                self.amend_own(rid, last, wanted);
            }
        }
    }

    /// Gives the node's own body back its own layers.
    pub(super) fn restore_layers(&mut self) {
        let Some(last) = self.filing.take() else { return };
        if let Some(rid) = self.own_rid() {
            self.own = self.read_own_layers();
            let last = Layers { layer: last.layers[0] | last.lent[0], mask: last.mask };
            self.amend_own(rid, last, self.own);
        }
    }

    fn amend_own(&mut self, rid: Rid, last: Layers, wanted: Layers) {
        let (now, own) = (self.read(rid), self.own);
        self.in_server = Layers {
            layer: amend(now.layer, own.layer, last.layer, wanted.layer),
            mask: amend(now.mask, own.mask, last.mask, wanted.mask),
        };
        self.put(rid, now, self.in_server);
    }

    fn read(&self, rid: Rid) -> Layers {
        let server = PhysicsServer3D::singleton();
        let (layer, mask) = match self.source {
            Source::Area(_) => {
                (server.area_get_collision_layer(rid), server.area_get_collision_mask(rid))
            }
            _ => (server.body_get_collision_layer(rid), server.body_get_collision_mask(rid)),
        };
        Layers { layer, mask }
    }

    /// Setting a layer or a mask wakes a body, even to the value that it has.
    fn put(&self, rid: Rid, now: Layers, wanted: Layers) {
        let (mut server, is_area) =
            (PhysicsServer3D::singleton(), matches!(self.source, Source::Area(_)));
        match (now.layer == wanted.layer, is_area) {
            (true, _) => {}
            (false, true) => server.area_set_collision_layer(rid, wanted.layer),
            (false, false) => server.body_set_collision_layer(rid, wanted.layer),
        }
        match (now.mask == wanted.mask, is_area) {
            (true, _) => {}
            (false, true) => server.area_set_collision_mask(rid, wanted.mask),
            (false, false) => server.body_set_collision_mask(rid, wanted.mask),
        }
    }
}

impl Drop for Collidable {
    fn drop(&mut self) {
        if self.node.is_instance_valid() {
            self.restore_layers();
        }
    }
}
