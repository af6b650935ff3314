//! The trees of one species in a forest: a MultiMesh for each level of detail, and one for their shadows.

use glam::{Affine3A, Quat, Vec3};
use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{ArrayMesh, MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;
use shikake_core::mori::woods::forest::{Detail, Planted};

use crate::support::convert::ToEngine;

/// A transform, a colour and custom data.
const FLOATS: usize = 20;

pub struct Stand {
    /// Each tree's index in the forest, and its transform as a MultiMesh has it.
    trees: Vec<(usize, [f32; 12])>,
    /// In the order of `Detail::shares`, each with what it was last sent.
    sets: [(Gd<MultiMeshInstance3D>, Vec<f32>); 4],
}

impl Stand {
    pub fn new<'a>(
        parent: &mut Node,
        [near, middle, far, shadow]: &[Gd<ArrayMesh>; 4],
        trees: impl Iterator<Item = (usize, &'a Planted)>,
    ) -> Self {
        let mut bounds: Option<Aabb> = None;
        let row = |(index, tree): (usize, &Planted)| {
            let (scale, turn) = (Vec3::splat(tree.scale), Quat::from_rotation_y(tree.turn));
            let place = Affine3A::from_scale_rotation_translation(scale, turn, tree.foot);
            let own = (place.engine() * near.get_aabb()).grow(3.0);
            bounds = Some(bounds.map_or(own, |bounds| bounds.merge(own)));
            let columns = place.to_cols_array_2d();
            (index, std::array::from_fn(|at| columns[at % 4][at / 4]))
        };
        let trees = trees.map(row).collect();
        let set = |(name, mesh): (&str, &Gd<ArrayMesh>)| {
            let (mut instance, mut many) = (MultiMeshInstance3D::new_alloc(), MultiMesh::new_gd());
            many.set_transform_format(TransformFormat::TRANSFORM_3D);
            // Without colours, Compatibility blackens the vertices of instances that have custom data.
            many.set_use_colors(true);
            many.set_use_custom_data(true);
            many.set_mesh(mesh);
            many.set_custom_aabb(bounds.unwrap_or_default());
            instance.set_multimesh(&many);
            instance.set_name(name);
            instance.set_gi_mode(GiMode::DYNAMIC);
            instance.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
            instance.set_cast_shadows_setting(match name {
                "Shadows" => ShadowCastingSetting::SHADOWS_ONLY,
                _ => ShadowCastingSetting::OFF,
            });
            parent.add_child(&instance);
            (instance, Vec::new())
        };
        Self {
            trees,
            sets: [("Near", near), ("Middle", middle), ("Far", far), ("Shadows", shadow)].map(set),
        }
    }

    pub fn show(&mut self, detail: &Detail) {
        for (set, (instance, sent)) in self.sets.iter_mut().enumerate() {
            let mut rows = Vec::with_capacity(sent.len());
            for (tree, place) in &self.trees {
                let share = detail.shares(*tree)[set];
                if share > 0.0 {
                    rows.extend(place);
                    rows.extend([1.0, 1.0, 1.0, 1.0, 1.0 - share, 0.0, 0.0, 0.0]);
                }
            }
            let Some(mut many) = instance.get_multimesh().filter(|_| rows != *sent) else {
                continue;
            };
            sent.clone_from(&rows);
            let count = rows.len() / FLOATS;
            // A new size is a new buffer on the GPU.
            if count > many.get_instance_count() as usize {
                many.set_instance_count(count.next_power_of_two().min(self.trees.len()) as i32);
            }
            rows.resize(many.get_instance_count() as usize * FLOATS, 0.0);
            many.set_buffer(&rows.into());
            many.set_visible_instance_count(count as i32);
        }
    }
}
