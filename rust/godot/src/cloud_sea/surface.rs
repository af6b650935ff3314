//! Draws a sea as nested grids that follow the camera.

use std::collections::HashMap;

use glam::{Affine3A, IVec2, Vec2, Vec3};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{ArrayMesh, MeshInstance3D, ShaderMaterial};
use godot::prelude::*;
use shikake_core::cloud_sea::grid::{self, LEVELS, Level};

use crate::support::convert::ToEngine;
use crate::support::{meshes, scene, shaders};

/// Coarser levels, from 64 m out, would cast jagged shadows.
const SHADOW_LEVELS: usize = 4;

pub struct Surface {
    materials: [Gd<ShaderMaterial>; 2],
    /// Each with its level. A blended surface casts no shadow, so the near ones have a twin that does.
    instances: Vec<(usize, Gd<MeshInstance3D>)>,
    grids: HashMap<Option<IVec2>, Gd<ArrayMesh>>,
}

impl Surface {
    pub fn new(sea: &mut Node) -> Self {
        let materials = ["cloud_sea.gdshader", "cloud_shadow.gdshader"].map(shaders::material);
        let layers = [
            (LEVELS, ShadowCastingSetting::OFF),
            (SHADOW_LEVELS, ShadowCastingSetting::SHADOWS_ONLY),
        ];
        let mut instances = Vec::new();
        for (material, (levels, shadows)) in materials.iter().zip(layers) {
            for level in 0..levels {
                let mut instance = MeshInstance3D::new_alloc();
                instance.set_as_top_level(true);
                instance.set_physics_interpolation_mode(
                    godot::classes::node::PhysicsInterpolationMode::OFF,
                );
                instance.set_material_override(material);
                instance.set_cast_shadows_setting(shadows);
                // Coarse levels are further away, and so are blended first.
                instance.set_sorting_offset(-1e4 * (level + 1) as f32);
                scene::add_internal(sea, &instance);
                instances.push((level, instance));
            }
        }
        Self { materials, instances, grids: HashMap::new() }
    }

    pub fn set_uniforms(&mut self, uniforms: &[(&str, Variant)]) {
        self.materials.iter_mut().for_each(|material| shaders::set_uniforms(material, uniforms));
    }

    /// `camera` is in the sea's space, and the surface stays within `relief` of its level.
    pub fn follow(&mut self, to_world: Affine3A, camera: Vec2, relief: f32) {
        let reach = grid::REACH as f32 + 1.0;
        let half = Vector3::new(reach, relief + 1.0, reach);
        for (index, instance) in &mut self.instances {
            let level = Level::around(camera, *index);
            let mesh = self.grids.entry(level.hole).or_insert_with(|| {
                let mut mesh = ArrayMesh::new_gd();
                meshes::add_surface(&mut mesh, &grid::mesh(level.hole), None);
                mesh
            });
            instance.set_mesh(&*mesh);
            instance.set_custom_aabb(Aabb::new(-half, half * 2.0));
            let place = Affine3A::from_translation(Vec3::new(level.center.x, 0.0, level.center.y));
            instance.set_transform(
                (to_world * place * Affine3A::from_scale(Vec3::new(level.cell, 1.0, level.cell)))
                    .engine(),
            );
        }
    }
}
