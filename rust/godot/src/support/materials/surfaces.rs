//! Where each class of geometry keeps its materials, and how others are put in their place.

use godot::classes::{
    CpuParticles3D, CsgShape3D, GeometryInstance3D, GpuParticles3D, Label3D, Material, Mesh,
    MeshInstance3D, MultiMesh, MultiMeshInstance3D, RenderingServer, SpriteBase3D,
};
use godot::prelude::*;

use super::lettering;
use crate::support::precompile::Layout;

enum Kind {
    Mesh(Gd<MeshInstance3D>),
    Csg(Gd<CsgShape3D>),
    Multi(Gd<MultiMeshInstance3D>),
    GpuParticles(Gd<GpuParticles3D>),
    CpuParticles(Gd<CpuParticles3D>),
    Lettering(Vec<Gd<Material>>),
}

/// Where a material goes on an instance.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    /// Only particles have more than one mesh.
    Surface {
        mesh: usize,
        index: i32,
    },
    Override,
    Overlay,
}

/// Instances have no materials for single surfaces, so those with several are drawn as copies.
struct StandIn {
    meshes: Vec<Option<Gd<Mesh>>>,
    _multimesh: Option<Gd<MultiMesh>>,
}

pub struct Surfaces {
    pub node: Gd<GeometryInstance3D>,
    kind: Kind,
    stand_in: Option<StandIn>,
}

fn rid_of<T: Inherits<Resource>>(resource: Option<&Gd<T>>) -> Rid {
    resource.map_or(Rid::Invalid, |resource| resource.upcast_ref::<Resource>().get_rid())
}

impl Surfaces {
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        let kind = match_class! { node.clone(),
            mesh @ MeshInstance3D => Kind::Mesh(mesh),
            csg @ CsgShape3D => Kind::Csg(csg),
            multi @ MultiMeshInstance3D => Kind::Multi(multi),
            particles @ GpuParticles3D => Kind::GpuParticles(particles),
            particles @ CpuParticles3D => Kind::CpuParticles(particles),
            _ @ Label3D => Kind::Lettering(Vec::new()),
            _ @ SpriteBase3D => Kind::Lettering(Vec::new()),
            _ => return None,
        };
        Some(Self { node: node.clone().cast(), kind, stand_in: None })
    }

    fn has_instances(&self) -> bool {
        matches!(self.kind, Kind::Multi(_) | Kind::GpuParticles(_) | Kind::CpuParticles(_))
    }

    /// The point of its mesh at which each instance is anchored, if it has instances.
    pub fn instance_center(&self) -> Option<Vector3> {
        let mesh = self.has_instances().then(|| self.meshes().into_iter().flatten().next())??;
        Some(mesh.get_aabb().center())
    }

    fn meshes(&self) -> Vec<Option<Gd<Mesh>>> {
        vec![match &self.kind {
            Kind::Mesh(node) => node.get_mesh(),
            Kind::Csg(node) => node.get_meshes().get(1).and_then(|mesh| mesh.try_to().ok()),
            Kind::Multi(node) => node.get_multimesh().and_then(|many| many.get_mesh()),
            Kind::CpuParticles(node) => node.get_mesh(),
            Kind::GpuParticles(node) => {
                return (0..node.get_draw_passes()).map(|it| node.get_draw_pass_mesh(it)).collect();
            }
            Kind::Lettering(_) => None,
        }]
    }

    /// The materials that the node is drawn with. `None` is the engine's default one.
    pub fn materials(&mut self) -> Vec<(Slot, Option<Gd<Material>>)> {
        let mut materials = Vec::new();
        if let Some(material) = self.node.get_material_override() {
            materials.push((Slot::Override, Some(material)));
        } else if let Kind::Lettering(written) = &mut self.kind {
            lettering::describe(&self.node, written);
            let slots = (0..).map(|index| Slot::Surface { mesh: 0, index });
            materials.extend(slots.zip(written.iter().cloned().map(Some)));
        } else {
            for (place, mesh) in self.meshes().iter().enumerate() {
                let Some(mesh) = mesh else { continue };
                for index in 0..mesh.get_surface_count() {
                    let slot = Slot::Surface { mesh: place, index };
                    materials
                        .push((slot, self.own(slot).or_else(|| mesh.surface_get_material(index))));
                }
            }
            if let [(slot, _)] = materials.as_mut_slice()
                && self.has_instances()
            {
                *slot = Slot::Override;
            }
        }
        materials.extend(self.own(Slot::Overlay).map(|material| (Slot::Overlay, Some(material))));
        materials
    }

    /// Each of its materials, with each layout of vertices that that is drawn on.
    pub fn layouts(&mut self) -> Vec<(Option<Gd<Material>>, Layout)> {
        let (meshes, has_instances) = (self.meshes(), self.has_instances());
        let is_lettering = matches!(self.kind, Kind::Lettering(_));
        let mut found = Vec::new();
        for (slot, material) in self.materials() {
            for (place, mesh) in meshes.iter().enumerate() {
                let Some(mesh) = mesh else { continue };
                let covers = |&index: &i32| {
                    !matches!(slot, Slot::Surface { .. })
                        || slot == Slot::Surface { mesh: place, index }
                };
                let surfaces = (0..mesh.get_surface_count()).filter(covers);
                for mut layout in surfaces.filter_map(|index| Layout::of(mesh, index)) {
                    layout.has_instances = has_instances;
                    found.push((material.clone(), layout));
                }
            }
            found.extend(is_lettering.then(|| (material, Layout::lettering())));
        }
        if is_lettering && found.is_empty() {
            found.push((Some(lettering::blank(&self.node)), Layout::lettering()));
        }
        found
    }

    /// What the user has put in a slot.
    fn own(&self, slot: Slot) -> Option<Gd<Material>> {
        match (slot, &self.kind) {
            (Slot::Override, _) => self.node.get_material_override(),
            (Slot::Overlay, _) => self.node.get_material_overlay(),
            (Slot::Surface { index, .. }, Kind::Mesh(node))
                if index < node.get_surface_override_material_count() =>
            {
                node.get_surface_override_material(index)
            }
            (Slot::Surface { .. }, _) => None,
        }
    }

    /// Has the renderer draw a slot with another material.
    pub fn put(&mut self, slot: Slot, material: Option<&Gd<Material>>) {
        let (mut server, instance) = (RenderingServer::singleton(), self.node.get_instance());
        let rid = rid_of(material);
        match slot {
            Slot::Override => server.instance_geometry_set_material_override(instance, rid),
            Slot::Overlay => server.instance_geometry_set_material_overlay(instance, rid),
            Slot::Surface { mesh, index } if self.has_instances() => {
                if let Some(Some(mesh)) = self.stand_in().meshes.get_mut(mesh) {
                    mesh.surface_set_material(index, material);
                }
            }
            // The mesh may have lost the surface since it was dressed.
            Slot::Surface { index, .. }
                if self.node.get_base().is_valid() && index < self.surface_count() =>
            {
                server.instance_set_surface_override_material(instance, index, rid);
            }
            Slot::Surface { .. } => {}
        }
    }

    /// Gives a slot back the user's own material.
    pub fn restore(&mut self, slot: Slot) {
        if !(self.has_instances() && matches!(slot, Slot::Surface { .. })) {
            self.put(slot, self.own(slot).as_ref());
        } else if let Some(_stand_in) = self.stand_in.take() {
            self.draw_with(&self.meshes(), self.node.get_base());
        }
    }

    fn surface_count(&self) -> i32 {
        match &self.kind {
            Kind::Lettering(written) => written.len() as i32,
            _ => self.meshes().iter().flatten().map(|mesh| mesh.get_surface_count()).sum(),
        }
    }

    fn stand_in(&mut self) -> &mut StandIn {
        let stand_in = self.stand_in.take().unwrap_or_else(|| {
            let copy = |mesh: Option<Gd<Mesh>>| mesh.map(|mesh| mesh.duplicate_resource());
            let meshes: Vec<_> = self.meshes().into_iter().map(copy).collect();
            let mut multimesh = None;
            // Other nodes may draw the same MultiMesh, so that is copied too.
            if let Kind::Multi(node) = &self.kind
                && let Some(own) = node.get_multimesh()
            {
                multimesh.insert(own.duplicate_resource()).set_mesh(meshes[0].as_ref());
            }
            self.draw_with(&meshes, rid_of(multimesh.as_ref()));
            StandIn { meshes, _multimesh: multimesh }
        });
        self.stand_in.insert(stand_in)
    }

    fn draw_with(&self, meshes: &[Option<Gd<Mesh>>], multimesh: Rid) {
        let (mut server, base) = (RenderingServer::singleton(), self.node.get_base());
        for (pass, mesh) in (0..).zip(meshes) {
            let mesh = rid_of(mesh.as_ref());
            match self.kind {
                Kind::GpuParticles(_) => server.particles_set_draw_pass_mesh(base, pass, mesh),
                Kind::CpuParticles(_) => server.multimesh_set_mesh(base, mesh),
                _ => server.instance_set_base(self.node.get_instance(), multimesh),
            }
        }
        // The renderer does not notice a new draw pass by itself, but does as any material is set.
        let own = rid_of(self.own(Slot::Override).as_ref());
        server.instance_geometry_set_material_override(self.node.get_instance(), own);
    }
}
