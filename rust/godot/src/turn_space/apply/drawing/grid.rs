//! A GridMap keeps its instances and bodies to itself. So while the game runs it is lent a copy of
//! its library, with meshes that cut at the seam and no shapes: `physics` builds its bodies.

use std::rc::Rc;

use godot::classes::{GridMap, MeshLibrary, World3D};
use godot::prelude::*;

use super::twins::{Seat, Twin, Twins};
use crate::support::convert::ToCore;
use crate::support::precompile::Layout;
use crate::turn_space::lent::{self, OWN_LIBRARY, own_library};

pub struct Grid {
    node: Gd<GridMap>,
    lent: Option<Gd<MeshLibrary>>,
    anchor: Option<u32>,
    worn: Vec<Rc<Twin>>,
}

impl Grid {
    pub fn new(node: Gd<GridMap>) -> Self {
        Self { node, lent: None, anchor: None, worn: Vec::new() }
    }

    /// It always wears twins, but not those of the other kind of air.
    pub fn precompile(&self, world: &Gd<World3D>, twins: &mut Twins, has_air: bool) -> Option<()> {
        let own = own_library(&self.node)?;
        for mesh in own.get_item_list().as_slice().iter().filter_map(|&it| own.get_item_mesh(it)) {
            for surface in 0..mesh.get_surface_count() {
                let Some(mut layout) = Layout::of(&mesh, surface) else { continue };
                layout.has_instances = true;
                let material =
                    mesh.surface_get_material(surface).unwrap_or_else(|| twins.fallback());
                twins.precompile(world, (&material, layout), has_air, self.node.instance_id());
            }
        }
        Some(())
    }

    pub fn show(&mut self, anchor: u32, twins: &mut Twins) {
        if self.anchor.replace(anchor) != Some(anchor) {
            self.recheck(twins);
        }
    }

    /// Notices a new library, and twins that have been replaced.
    pub fn recheck(&mut self, twins: &mut Twins) {
        let (Some(own), Some(anchor)) = (own_library(&self.node), self.anchor) else { return };
        let mut wanted = Vec::new();
        for &item in own.get_item_list().as_slice() {
            let Some(mesh) = own.get_item_mesh(item) else { continue };
            let seat = Seat { anchor, instance_center: Some(mesh.get_aabb().center().core()) };
            for surface in 0..mesh.get_surface_count() {
                let material =
                    mesh.surface_get_material(surface).unwrap_or_else(|| twins.fallback());
                wanted.extend(
                    twins
                        .twin(&material, seat, self.node.instance_id())
                        .map(|twin| (item, surface, twin)),
                );
            }
        }
        let is_same =
            self.worn.iter().map(Rc::as_ptr).eq(wanted.iter().map(|(_, _, twin)| Rc::as_ptr(twin)));
        if is_same && self.node.get_mesh_library() == self.lent {
            return;
        }

        let mut copy = own.duplicate_resource();
        copy.set_meta(OWN_LIBRARY, &own.to_variant());
        for &item in own.get_item_list().as_slice() {
            copy.set_item_shapes(item, &VarArray::new());
            copy.set_item_mesh(
                item,
                own.get_item_mesh(item).map(|mesh| mesh.duplicate_resource()).as_ref(),
            );
        }
        for (item, surface, twin) in &wanted {
            copy.get_item_mesh(*item)
                .inspect(|mesh| mesh.clone().surface_set_material(*surface, &twin.material));
        }
        self.node.set_mesh_library(&copy);
        (self.lent, self.worn) =
            (Some(copy), wanted.into_iter().map(|(_, _, twin)| twin).collect());
    }

    /// It is lent the copy again when it is next shown.
    pub fn give_back(&mut self) {
        self.anchor = None;
        if self.node.is_instance_valid() && self.lent.take().is_some() {
            lent::give_back_library(&mut self.node);
        }
    }
}

impl Drop for Grid {
    fn drop(&mut self) {
        self.give_back();
    }
}
