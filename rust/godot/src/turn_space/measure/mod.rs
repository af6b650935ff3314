//! The bounds of nodes, in their own space.

pub mod shapes;

use glam::{Affine3A, Vec3};
use godot::classes::{
    AudioStreamPlayer, CollisionObject3D, CpuParticles3D, CsgShape3D, DirectionalLight3D,
    GeometryInstance3D, GpuParticles3D, GridMap, Light3D, LightmapGi, MeshInstance3D, Skeleton3D,
    VisualInstance3D,
};
use godot::prelude::*;
use shapes::EVERYWHERE;
use shikake_core::turn_space::Bounds;

use crate::support::convert::ToCore;
use crate::support::scene;

/// Of a light or a sound, which counts as on the axis if it is this near.
const POINT: Bounds = Bounds { center: Vec3::ZERO, half_size: Vec3::splat(0.05) };

pub fn bounds_of_aabb(aabb: Aabb) -> Bounds {
    Bounds { center: aabb.center().core(), half_size: aabb.size.core().abs() / 2.0 }
}

/// The node alone.
pub fn own(node: &Gd<Node>) -> Bounds {
    solid(node).unwrap_or_else(|| {
        match_class! { node.clone(),
            _ @ DirectionalLight3D => EVERYWHERE,
            _ @ AudioStreamPlayer => EVERYWHERE,
            _ @ Light3D => POINT,
            particles @ CpuParticles3D => emitter(&particles.upcast()),
            particles @ GpuParticles3D => particles.get_process_material().map_or(POINT, |it| emitter(&it.upcast())),
            _ @ LightmapGi => EVERYWHERE,
            _ @ GeometryInstance3D => POINT,
            volume @ VisualInstance3D => bounds_of_aabb(volume.get_aabb()),
            _ => POINT,
        }
    })
}

/// Where particles are born. A CPUParticles3D and a ParticleProcessMaterial say so in the same way.
fn emitter(source: &Gd<Object>) -> Bounds {
    let length = |name: &str| source.get(name).try_to::<f32>().unwrap_or(0.0);
    let half_size = match source.get("emission_shape").try_to::<i64>() {
        Ok(1 | 2) => Vec3::splat(length("emission_sphere_radius")),
        Ok(3) => source.get("emission_box_extents").try_to::<Vector3>().unwrap_or_default().core(),
        Ok(6) => Vec3::splat(length("emission_ring_radius")),
        _ => Vec3::ZERO,
    };
    Bounds { half_size: half_size.abs().max(POINT.half_size), ..POINT }
}

/// The meshes and shapes of the node and of all below it, and how many nodes those are.
pub fn with_descendants(node: &Gd<Node>) -> (Bounds, usize) {
    let (mut found, mut count) = (Vec::new(), 0);
    let mut waiting = vec![(node.clone(), Affine3A::IDENTITY)];
    while let Some((next, transform)) = waiting.pop() {
        count += 1;
        found.extend(solid(&next).map(|bounds| bounds.transformed(&transform)));
        let children =
            scene::all_children(&next).filter_map(|child| child.try_cast::<Node3D>().ok());
        for child in children.filter(|child| !child.is_set_as_top_level()) {
            waiting.push((child.clone().upcast(), transform * child.get_transform().core()));
        }
    }
    let alone = || if own(node) == POINT { Bounds::default() } else { own(node) };
    (Bounds::union(found).unwrap_or_else(alone), count)
}

/// What the node draws or collides with, if anything.
fn solid(node: &Gd<Node>) -> Option<Bounds> {
    let bounds = match_class! { node.clone(),
        mesh @ MeshInstance3D => mesh.get_mesh().map(|_| of_mesh(&mesh)),
        mut csg @ CsgShape3D => csg.is_root_shape().then(|| {
            // A new shape has no bounds until the end of the frame.
            if csg.get_aabb().size == Vector3::ZERO && csg.get_meshes().is_empty() && csg.has_method("_update_shape") {
                csg.call("_update_shape", &[]);
            }
            bounds_of_aabb(csg.get_aabb())
        }),
        // Their bounds are guesses, and by default so large that they would surround the axis.
        _ @ GpuParticles3D => None,
        _ @ CpuParticles3D => None,
        geometry @ GeometryInstance3D => Some(bounds_of_aabb(geometry.get_aabb())),
        _ @ GridMap => Some(EVERYWHERE),
        object @ CollisionObject3D => shapes::bounds(&shapes::of_object(&object)),
        _ => None,
    };
    bounds.filter(|bounds| (bounds.center + bounds.half_size).is_finite())
}

fn of_mesh(mesh: &Gd<MeshInstance3D>) -> Bounds {
    let (custom, rest) = (mesh.get_custom_aabb(), rest_transform(mesh));
    let bounds = match custom.size == Vector3::ZERO {
        true => bounds_of_aabb(rest.unwrap_or_default() * mesh.get_aabb()),
        false => bounds_of_aabb(custom),
    };
    // Limbs reach out of the rest pose.
    let slack = if rest.is_some() { bounds.half_size.max_element() / 2.0 } else { 0.0 };
    bounds.grown(slack + mesh.get_extra_cull_margin())
}

/// What a mesh's skin does to it at rest. Imported ones often scale or turn it as a whole.
fn rest_transform(mesh: &Gd<MeshInstance3D>) -> Option<Transform3D> {
    let skin = mesh.get_skin_reference()?.get_skin().filter(|skin| skin.get_bind_count() > 0)?;
    let skeleton = mesh.try_get_node_as::<Skeleton3D>(&mesh.get_skeleton_path())?;
    let name = skin.get_bind_name(0);
    let bone =
        if name.is_empty() { skin.get_bind_bone(0) } else { skeleton.find_bone(&name.to_string()) };
    let is_known = (0..skeleton.get_bone_count()).contains(&bone);
    is_known.then(|| skeleton.get_bone_global_rest(bone) * skin.get_bind_pose(0))
}
