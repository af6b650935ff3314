//! One mesh, CSG shape, MultiMesh, label or sprite.

use std::rc::Rc;

use godot::classes::{
    CsgShape3D, GeometryInstance3D, Label3D, Material, Mesh, MeshInstance3D, MultiMesh,
    MultiMeshInstance3D, RenderingServer, SpriteBase3D,
};
use godot::prelude::*;
use shikake_core::turn_space::Visibility;
use shikake_core::turn_space::world::Look;

use super::twins::{Seat, Twin, Twins};
use super::{Hider, lettering};
use crate::support::convert::ToCore;

enum Kind {
    Mesh(Gd<MeshInstance3D>),
    Csg(Gd<CsgShape3D>),
    Multi(Gd<MultiMeshInstance3D>),
    Lettering(Vec<Gd<Material>>),
}

/// Where a material goes on an instance.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Surface(i32),
    Override,
    Overlay,
}

pub struct Geometry {
    node: Gd<GeometryInstance3D>,
    kind: Kind,
    hider: Hider,
    worn: Vec<(Slot, Rc<Twin>)>,
    /// The anchor and the mesh that the twins were put on for.
    worn_for: Option<(u32, Rid)>,
    /// Whether every material has a twin. If not, the object appears and disappears whole.
    can_be_cut: bool,
    /// A MultiMesh has no materials for single surfaces, so one with several is drawn as a copy.
    stand_in: Option<Gd<MultiMesh>>,
}

impl Geometry {
    pub fn of(node: &Gd<Node>, twins: &mut Twins) -> Option<Self> {
        let kind = match_class! { node.clone(),
            mesh @ MeshInstance3D => Kind::Mesh(mesh),
            csg @ CsgShape3D => Kind::Csg(csg),
            multi @ MultiMeshInstance3D => Kind::Multi(multi),
            _ @ Label3D => Kind::Lettering(Vec::new()),
            _ @ SpriteBase3D => Kind::Lettering(Vec::new()),
            _ => return None,
        };
        let node: Gd<GeometryInstance3D> = node.clone().cast();
        let hider = Hider::new(node.clone().upcast());
        let mut geometry = Self {
            node,
            kind,
            hider,
            worn: Vec::new(),
            worn_for: None,
            can_be_cut: true,
            stand_in: None,
        };
        for (_, material) in geometry.materials(twins) {
            twins.prepare(&material, geometry.node.instance_id());
        }
        Some(geometry)
    }

    pub fn has_instances(&self) -> bool {
        matches!(self.kind, Kind::Multi(_))
    }

    pub fn can_be_cut(&self) -> bool {
        self.can_be_cut
    }

    pub fn show(&mut self, look: Look, twins: &mut Twins) {
        if look.visibility != Visibility::Cut {
            self.undress();
        } else if self.worn_for.is_none_or(|(worn, _)| worn != look.anchor) {
            self.dress(look.anchor, twins, false);
        }
        self.hider.set_hidden(match look.visibility {
            Visibility::Cut => !self.can_be_cut && !look.is_seen,
            visibility => visibility == Visibility::Hidden,
        });
    }

    /// Notices new materials. `insists` also undoes a setting of the same ones, which cannot be noticed.
    pub fn recheck(&mut self, twins: &mut Twins, insists: bool) {
        if let Some((anchor, _)) = self.worn_for {
            self.dress(anchor, twins, insists);
        }
    }

    fn mesh(&self) -> Option<Gd<Mesh>> {
        match &self.kind {
            Kind::Mesh(node) => node.get_mesh(),
            Kind::Csg(node) => node.get_meshes().get(1)?.try_to().ok(),
            Kind::Multi(node) => node.get_multimesh()?.get_mesh(),
            Kind::Lettering(_) => None,
        }
    }

    /// The materials that the node is drawn with.
    fn materials(&mut self, twins: &mut Twins) -> Vec<(Slot, Gd<Material>)> {
        let mut materials = Vec::new();
        if let Some(material) = self.node.get_material_override() {
            materials.push((Slot::Override, material));
        } else if let Kind::Lettering(written) = &mut self.kind {
            lettering::describe(&self.node, written);
            materials.extend((0..).map(Slot::Surface).zip(written.iter().cloned()));
        } else if let Some(mesh) = self.mesh() {
            let count = mesh.get_surface_count();
            for surface in 0..count {
                let material =
                    self.own(Slot::Surface(surface)).or_else(|| mesh.surface_get_material(surface));
                let slot = if count == 1 && self.has_instances() {
                    Slot::Override
                } else {
                    Slot::Surface(surface)
                };
                materials.push((slot, material.unwrap_or_else(|| twins.fallback())));
            }
        }
        materials.extend(self.own(Slot::Overlay).map(|material| (Slot::Overlay, material)));
        materials
    }

    /// What the user has put in a slot.
    fn own(&self, slot: Slot) -> Option<Gd<Material>> {
        match (slot, &self.kind) {
            (Slot::Override, _) => self.node.get_material_override(),
            (Slot::Overlay, _) => self.node.get_material_overlay(),
            (Slot::Surface(surface), Kind::Mesh(node))
                if surface < node.get_surface_override_material_count() =>
            {
                node.get_surface_override_material(surface)
            }
            (Slot::Surface(_), _) => None,
        }
    }

    fn dress(&mut self, anchor: u32, twins: &mut Twins, insists: bool) {
        let center = |mesh: Gd<Mesh>| mesh.get_aabb().center().core();
        let seat = Seat {
            anchor,
            instance_center: self.has_instances().then(|| self.mesh().map(center)).flatten(),
        };
        let (materials, user) = (self.materials(twins), self.node.instance_id());
        let twin = |(slot, material): &(Slot, Gd<Material>)| {
            Some((*slot, twins.twin(material, seat, user)?))
        };
        let wanted: Option<Vec<_>> = materials.iter().map(twin).collect();
        self.can_be_cut = wanted.is_some();
        let (wanted, worn_for) = (wanted.unwrap_or_default(), Some((anchor, self.node.get_base())));

        let identify = |(slot, twin): &(Slot, Rc<Twin>)| (*slot, Rc::as_ptr(twin));
        if insists
            || self.worn_for != worn_for
            || !self.worn.iter().map(identify).eq(wanted.iter().map(identify))
        {
            self.undress();
            wanted
                .iter()
                .for_each(|(slot, twin)| self.put(*slot, Some(twin.material.clone().upcast())));
            (self.worn, self.worn_for) = (wanted, worn_for);
        }
    }

    fn undress(&mut self) {
        if self.worn_for.take().is_none() {
            return;
        }
        for (slot, _) in std::mem::take(&mut self.worn) {
            self.put(slot, self.own(slot));
        }
        if let Some(_stand_in) = self.stand_in.take() {
            RenderingServer::singleton()
                .instance_set_base(self.node.get_instance(), self.node.get_base());
        }
    }

    fn put(&mut self, slot: Slot, material: Option<Gd<Material>>) {
        let (mut server, instance) = (RenderingServer::singleton(), self.node.get_instance());
        let rid = material.as_ref().map_or(Rid::Invalid, |material| material.get_rid());
        match slot {
            Slot::Override => server.instance_geometry_set_material_override(instance, rid),
            Slot::Overlay => server.instance_geometry_set_material_overlay(instance, rid),
            Slot::Surface(surface) if self.has_instances() => {
                if let Some(mut mesh) = material.as_ref().and_then(|_| self.stand_in()?.get_mesh())
                {
                    mesh.surface_set_material(surface, material.as_ref());
                }
            }
            // The mesh may have lost the surface since it was dressed.
            Slot::Surface(surface)
                if self.node.get_base().is_valid() && surface < self.surface_count() =>
            {
                server.instance_set_surface_override_material(instance, surface, rid);
            }
            Slot::Surface(_) => {}
        }
    }

    fn surface_count(&self) -> i32 {
        match &self.kind {
            Kind::Lettering(written) => written.len() as i32,
            _ => self.mesh().map_or(0, |mesh| mesh.get_surface_count()),
        }
    }

    fn stand_in(&mut self) -> Option<&Gd<MultiMesh>> {
        if let (None, Kind::Multi(node)) = (&self.stand_in, &self.kind) {
            let mut copy = node.get_multimesh()?.duplicate_resource();
            copy.set_mesh(&self.mesh()?.duplicate_resource());
            RenderingServer::singleton().instance_set_base(node.get_instance(), copy.get_rid());
            self.stand_in = Some(copy);
        }
        self.stand_in.as_ref()
    }
}

impl Drop for Geometry {
    fn drop(&mut self) {
        if self.node.is_instance_valid() {
            self.undress();
        }
    }
}
