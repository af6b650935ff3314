//! The core's buffers as Godot's resources.

use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, ConcavePolygonShape3D, Material};
use godot::prelude::*;
use shikake_core::mesh::Mesh;

use super::convert::ToEngine;

/// Godot's front faces wind the other way.
fn clockwise<T>([a, b, c]: [T; 3]) -> [T; 3] {
    [a, c, b]
}

/// Adds nothing for an empty mesh.
pub fn add_surface(target: &mut Gd<ArrayMesh>, mesh: &Mesh, material: Option<&Gd<Material>>) {
    if mesh.is_empty() {
        return;
    }
    let positions: PackedVector3Array = mesh.positions.iter().map(|v| v.engine()).collect();
    let normals: PackedVector3Array = mesh.normals.iter().map(|v| v.engine()).collect();
    let tangents: PackedFloat32Array = mesh.tangents().iter().flat_map(|v| v.to_array()).collect();
    let uvs: PackedVector2Array = mesh.uvs.iter().map(|v| v.engine()).collect();
    let indices: PackedInt32Array =
        mesh.triangles.iter().flat_map(|&t| clockwise(t)).map(|i| i as i32).collect();

    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    for (slot, values) in [
        (ArrayType::VERTEX, positions.to_variant()),
        (ArrayType::NORMAL, normals.to_variant()),
        (ArrayType::TANGENT, tangents.to_variant()),
        (ArrayType::TEX_UV, uvs.to_variant()),
        (ArrayType::INDEX, indices.to_variant()),
    ] {
        arrays.set(slot.ord() as usize, &values);
    }
    let surface = target.get_surface_count();
    target.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    target.surface_set_material(surface, material);
}

pub fn collision_shape(mesh: &Mesh) -> Gd<ConcavePolygonShape3D> {
    let mut shape = ConcavePolygonShape3D::new_gd();
    shape.set_faces(&mesh.faces().flat_map(clockwise).map(ToEngine::engine).collect());
    shape
}
