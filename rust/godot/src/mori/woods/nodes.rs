//! A tree's levels of detail as meshes and nodes. The engine picks among them by distance.

use glam::{Vec2, Vec3};
use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Material, MeshInstance3D};
use godot::prelude::*;
use shikake_core::mori::woods::{Tree, TreeMesh};

use super::tree_look::{RANGES, TreeLook};
use crate::support::convert::ToEngine;
use crate::support::meshes;

/// A change takes this share of its distance, as in `mori_detail.gdshaderinc`.
const FADE: f32 = 0.25;
/// The near level is whole for this many metres round a tree's bounds.
const NEAR: f32 = 22.0;
/// How far the wind may carry a leaf beyond them.
const SLACK: f32 = 3.0;

/// How a tree's vertices are measured.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    origin: Vec3,
    /// Where its near level begins to go, or 0 if the distance does not choose the level.
    reach: f32,
}

impl Frame {
    fn add(
        self,
        mesh: &mut ArrayMesh,
        part: &TreeMesh,
        material: &Gd<Material>,
        is_own: bool,
        has_relief: bool,
    ) {
        if part.mesh.is_empty() {
            return;
        }
        let tangents = if has_relief { part.mesh.tangents() } else { Vec::new() };
        let mut arrays =
            meshes::arrays(&part.mesh, &tangents, if is_own { &part.sways } else { &[] });
        let positions =
            meshes::packed(part.mesh.positions.iter().map(|at| (at - self.origin).engine()));
        arrays.set(ArrayType::VERTEX.ord() as usize, &positions.to_variant());
        let details =
            meshes::packed(part.radii.iter().map(|&radius| Vector2::new(self.reach, radius)));
        arrays.set(ArrayType::TEX_UV2.ord() as usize, &details.to_variant());
        let surface = mesh.get_surface_count();
        mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
        mesh.surface_set_material(surface, material);
    }
}

/// For one draw call. The shaders know the wood by its UVs.
fn with_wood(mut leaves: TreeMesh, wood: &TreeMesh) -> TreeMesh {
    let first = leaves.mesh.uvs.len();
    leaves.append(wood);
    leaves.mesh.uvs[first..].fill(Vec2::NEG_ONE);
    leaves
}

pub fn mesh(tree: &Tree, level: usize, tree_look: &TreeLook, frame: Frame) -> Gd<ArrayMesh> {
    let (wood, mut leaves) = (&tree.levels[level].wood, tree.levels[level].leaves.clone());
    let mut mesh = ArrayMesh::new_gd();
    if level == 2 && tree_look.has_own_leaves && tree_look.has_own_bark {
        // From so far the bark is only a colour.
        leaves = with_wood(leaves, wood);
    } else {
        frame.add(&mut mesh, wood, &tree_look.bark[level], tree_look.has_own_bark, true);
    }
    if level == 0 && tree_look.has_own_leaves {
        leaves.append(&tree.falling);
    }
    frame.add(
        &mut mesh,
        &leaves,
        &tree_look.leaves[level],
        tree_look.has_own_leaves,
        !tree_look.has_own_leaves,
    );
    mesh
}

/// `level` is 0 for the fine shadow, and 1 for the coarse one. The leaves themselves would fill each
/// shadow map several times over.
pub fn shadow(tree: &Tree, level: usize, tree_look: &TreeLook, frame: Frame) -> Gd<ArrayMesh> {
    let mut mesh = ArrayMesh::new_gd();
    if let Some(materials) = &tree_look.shadows {
        let caster = with_wood(tree.shadows[level].clone(), &tree.levels[level + 1].wood);
        frame.add(&mut mesh, &caster, &materials[level], true, false);
    }
    mesh
}

/// Each with its name.
pub fn instances(tree: &Tree, tree_look: &TreeLook) -> Vec<(&'static str, Gd<MeshInstance3D>)> {
    let (low, high) = tree.bounds();
    let half = (high - low) / 2.0;
    let frame = Frame { origin: low.midpoint(high), reach: half.length() + NEAR };
    let instance = |mut mesh: Gd<ArrayMesh>| {
        let mut instance = MeshInstance3D::new_alloc();
        // The engine measures from the middle of this, and the shaders from the node.
        mesh.set_custom_aabb(Aabb::new(-half.engine(), half.engine() * 2.0).grow(SLACK));
        instance.set_mesh(&mesh);
        instance.set_position(frame.origin.engine());
        instance
    };
    let level = |(level, name): (usize, &'static str)| {
        let mut instance = instance(mesh(tree, level, tree_look, frame));
        instance.set_gi_mode(GiMode::DYNAMIC);
        if tree_look.shadows.is_some() {
            instance.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        }
        if !tree_look.is_near_only {
            instance.set_visibility_range_begin(RANGES[level].x * frame.reach);
            instance.set_visibility_range_end(RANGES[level].y * frame.reach * (1.0 + FADE));
        }
        (name, instance)
    };
    let names =
        ["Near", "Middle", "Far"].into_iter().take(if tree_look.is_near_only { 1 } else { 3 });
    let mut instances: Vec<_> = names.enumerate().map(level).collect();
    if tree_look.shadows.is_some() {
        let mut caster = instance(shadow(tree, 0, tree_look, frame));
        caster.set_gi_mode(GiMode::DISABLED);
        caster.set_cast_shadows_setting(ShadowCastingSetting::SHADOWS_ONLY);
        instances.push(("Shadow", caster));
    }
    instances
}
