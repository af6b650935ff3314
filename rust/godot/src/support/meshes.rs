//! The core's buffers as Godot's resources.

use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, ConcavePolygonShape3D, Material, MeshInstance3D};
use godot::prelude::*;
use shikake_core::mesh::Mesh;

use super::convert::ToEngine;
use super::scene;

/// Godot's front faces wind the other way.
fn clockwise<T>([a, b, c]: [T; 3]) -> [T; 3] {
    [a, c, b]
}

/// Collects on the Rust side, so that the packed array is sized and filled once.
pub fn packed<T: godot::meta::PackedElement>(values: impl Iterator<Item = T>) -> PackedArray<T> {
    values.collect::<Vec<T>>().into()
}

/// Adds nothing for an empty mesh.
pub fn add_surface(target: &mut Gd<ArrayMesh>, mesh: &Mesh, material: Option<&Gd<Material>>) {
    if mesh.is_empty() {
        return;
    }
    let surface = target.get_surface_count();
    target.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays(mesh, &mesh.tangents(), &[]));
    target.surface_set_material(surface, material);
}

/// A surface as `ArrayMesh` takes it. `tangents` may be empty. Vertices that have one of `sways` lose that
/// much of their alpha.
pub fn arrays(mesh: &Mesh, tangents: &[glam::Vec4], sways: &[f32]) -> VarArray {
    let positions = packed(mesh.positions.iter().map(|v| v.engine()));
    let normals = packed(mesh.normals.iter().map(|v| v.engine()));
    let tangents = packed(tangents.iter().flat_map(|v| v.to_array()));
    let uvs = packed(mesh.uvs.iter().map(|v| v.engine()));
    let indices = packed(mesh.triangles.iter().flat_map(|&t| clockwise(t)).map(|i| i as i32));

    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    for (slot, values) in [
        (ArrayType::VERTEX, positions.to_variant()),
        (ArrayType::NORMAL, normals.to_variant()),
        (
            ArrayType::TANGENT,
            if tangents.is_empty() { Variant::nil() } else { tangents.to_variant() },
        ),
        (ArrayType::TEX_UV, uvs.to_variant()),
        (ArrayType::INDEX, indices.to_variant()),
    ] {
        arrays.set(slot.ord() as usize, &values);
    }
    if !mesh.shades.is_empty() {
        let shades = mesh.shades.iter().zip(sways.iter().chain(std::iter::repeat(&0.0)));
        let colors = packed(shades.map(|(&it, sway)| Color::from_rgba(it, it, it, 1.0 - sway)));
        arrays.set(ArrayType::COLOR.ord() as usize, &colors.to_variant());
    }
    arrays
}

pub fn collision_shape(mesh: &Mesh) -> Gd<ConcavePolygonShape3D> {
    collision_part(mesh, &mesh.triangles)
}

/// The same for some of its triangles.
pub fn collision_part(mesh: &Mesh, triangles: &[[u32; 3]]) -> Gd<ConcavePolygonShape3D> {
    let corners = triangles.iter().flat_map(|&triangle| clockwise(triangle));
    let mut shape = ConcavePolygonShape3D::new_gd();
    shape.set_faces(&packed(corners.map(|index| mesh.positions[index as usize].engine())));
    shape
}

/// Shows a mesh as an internal child.
pub fn add_instance(
    parent: &mut Node,
    name: &str,
    mesh: &Mesh,
    material: &Gd<Material>,
) -> Gd<MeshInstance3D> {
    let (mut instance, mut surfaces) = (MeshInstance3D::new_alloc(), ArrayMesh::new_gd());
    add_surface(&mut surfaces, mesh, Some(material));
    instance.set_name(name);
    instance.set_mesh(&surfaces);
    scene::add_internal(parent, &instance);
    instance
}
