//! A tree's levels of detail as meshes and nodes. The engine picks among them by distance.

use glam::{Vec2, Vec3};
use godot::classes::geometry_instance_3d::GiMode;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Material, MeshInstance3D};
use godot::prelude::*;
use shikake_core::mori::woods::{Tree, TreeMesh};

use super::coat::{Coat, RANGES};
use crate::support::convert::ToEngine;
use crate::support::meshes;

/// A change takes this share of its distance, as in `mori_detail.gdshaderinc`.
const FADE: f32 = 0.25;
/// The near level is whole for this many metres round a tree's bounds.
const NEAR: f32 = 22.0;
/// How far the wind may carry a leaf beyond them.
const SLACK: f32 = 3.0;

/// Its vertices are measured from `origin`. `reach` is 0 where the distance does not choose the level.
pub fn mesh(tree: &Tree, level: usize, coat: &Coat, origin: Vec3, reach: f32) -> Gd<ArrayMesh> {
    let (wood, mut leaves) = (&tree.levels[level].wood, tree.levels[level].leaves.clone());
    let mut mesh = ArrayMesh::new_gd();
    let mut add = |part: &TreeMesh, material: &Gd<Material>, is_own: bool, has_relief: bool| {
        if part.mesh.is_empty() {
            return;
        }
        let tangents = if has_relief { part.mesh.tangents() } else { Vec::new() };
        let mut arrays =
            meshes::arrays(&part.mesh, &tangents, if is_own { &part.sways } else { &[] });
        let positions = meshes::packed(part.mesh.positions.iter().map(|at| (at - origin).engine()));
        arrays.set(ArrayType::VERTEX.ord() as usize, &positions.to_variant());
        let details = meshes::packed(part.radii.iter().map(|&radius| Vector2::new(reach, radius)));
        arrays.set(ArrayType::TEX_UV2.ord() as usize, &details.to_variant());
        let surface = mesh.get_surface_count();
        mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
        mesh.surface_set_material(surface, material);
    };
    if level == 2 && coat.has_own_leaves && coat.has_own_bark {
        // From so far the bark is only a colour, which saves a draw call.
        let first = leaves.mesh.uvs.len();
        leaves.append(wood);
        leaves.mesh.uvs[first..].fill(Vec2::NEG_ONE);
    } else {
        add(wood, &coat.bark[level], coat.has_own_bark, true);
    }
    if level == 0 && coat.has_own_leaves {
        leaves.append(&tree.falling);
    }
    add(&leaves, &coat.leaves[level], coat.has_own_leaves, !coat.has_own_leaves);
    mesh
}

/// Each with its name.
pub fn instances(tree: &Tree, coat: &Coat) -> Vec<(&'static str, Gd<MeshInstance3D>)> {
    let (low, high) = tree.bounds();
    let (middle, half) = (low.midpoint(high), (high - low) / 2.0);
    let reach = half.length() + NEAR;
    let instance = |(level, name): (usize, &'static str)| {
        let (mut instance, mut mesh) =
            (MeshInstance3D::new_alloc(), mesh(tree, level, coat, middle, reach));
        // The engine measures from the middle of this, and the shaders from the node.
        mesh.set_custom_aabb(Aabb::new(-half.engine(), half.engine() * 2.0).grow(SLACK));
        instance.set_mesh(&mesh);
        instance.set_position(middle.engine());
        instance.set_gi_mode(GiMode::DYNAMIC);
        if !coat.is_near_only {
            instance.set_visibility_range_begin(RANGES[level].x * reach);
            instance.set_visibility_range_end(RANGES[level].y * reach * (1.0 + FADE));
        }
        (name, instance)
    };
    let names = ["Near", "Middle", "Far"].into_iter().take(if coat.is_near_only { 1 } else { 3 });
    names.enumerate().map(instance).collect()
}
