//! A village as ordinary nodes and resources, which need no extension.

use godot::classes::geometry_instance_3d::GiMode;
use godot::classes::mesh::PrimitiveType;
use godot::classes::{ArrayMesh, ImporterMesh, MeshInstance3D, Os};
use godot::prelude::*;
use shikake_core::mori::Layer;

use super::chunk::{self, Style};
use super::planting;
use super::worker::Prepared;
use crate::support::meshes;

/// The metadata by which a bake's root is known.
pub const MARK: &str = "_mori_bake";
/// Metres to a texel of the lightmap.
const TEXEL: f32 = 0.2;

pub fn root() -> Gd<Node3D> {
    let mut root = Node3D::new_alloc();
    root.set_name("BakedVillage");
    root.set_meta(MARK, &true.to_variant());
    root
}

pub fn add(root: &mut Gd<Node3D>, prepared: Prepared, style: &Style) {
    let solid = Some(&prepared.piece.collision).filter(|it| style.has_collision && !it.is_empty());
    let shapes = Vec::from_iter(solid.map(|mesh| meshes::collision_shape(mesh).upcast()));
    let node = chunk::node(&prepared, style, shapes);
    // The user's scenes are left as they are, and a species' trees have their levels of detail already.
    let own = node
        .get_children()
        .iter_shared()
        .filter(|it| it.get_scene_file_path().is_empty() && prepared.layer != Layer::Trees)
        .collect::<Vec<_>>();
    for mut instance in own.into_iter().filter_map(|child| child.try_cast().ok()) {
        finish(&mut instance, prepared.layer == Layer::Crowns);
    }
    root.add_child(&node);
    planting::give_to(&root.clone().upcast(), &node.upcast());
}

fn finish(instance: &mut Gd<MeshInstance3D>, is_crown: bool) -> Option<()> {
    let mut mesh = instance.get_mesh()?.try_cast::<ArrayMesh>().ok()?;
    let name = instance.get_name();
    // Twigs, leaves and ropes would be a chart to each triangle, so probes light them.
    if is_crown || ["Leaves", "Rope", "Lamp"].iter().any(|part| name == *part) {
        instance.set_gi_mode(GiMode::DYNAMIC);
    } else if Os::singleton().has_feature("editor") {
        // Only the editor's build has the unwrapper.
        mesh.lightmap_unwrap(Transform3D::IDENTITY, TEXEL);
    }
    if name == "Leaves" {
        return None;
    }
    let mut importer = ImporterMesh::new_gd();
    let (arrays, material) = (mesh.surface_get_arrays(0), mesh.surface_get_material(0));
    importer.add_surface_ex(PrimitiveType::TRIANGLES, &arrays).material(material.as_ref()).done();
    importer.set_lightmap_size_hint(mesh.get_lightmap_size_hint());
    importer.generate_lods(25.0, 60.0, &VarArray::new());
    instance.set_mesh(&importer.get_mesh()?);
    Some(())
}
