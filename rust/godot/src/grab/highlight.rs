//! Lays a material over what a hand could grab. It goes through the server, so the nodes stay as they are.

use godot::classes::{GeometryInstance3D, Material, RenderingServer};
use godot::prelude::*;

pub struct Highlight {
    meshes: Vec<Gd<GeometryInstance3D>>,
    _material: Gd<Material>,
}

impl Highlight {
    pub fn new(root: &Node, material: Gd<Material>) -> Self {
        let found = root.find_children_ex("*").type_("GeometryInstance3D").owned(false).done();
        let meshes: Vec<Gd<GeometryInstance3D>> = found.iter_shared().map(Gd::cast).collect();
        for mesh in meshes.iter() {
            overlay(mesh, material.get_rid());
        }
        Self { meshes, _material: material }
    }
}

impl Drop for Highlight {
    fn drop(&mut self) {
        for mesh in self.meshes.iter().filter(|mesh| mesh.is_instance_valid()) {
            overlay(mesh, mesh.get_material_overlay().map_or(Rid::Invalid, |own| own.get_rid()));
        }
    }
}

fn overlay(mesh: &GeometryInstance3D, material: Rid) {
    RenderingServer::singleton()
        .instance_geometry_set_material_overlay(mesh.get_instance(), material);
}
