//! The nodes that draw a glove.

use godot::classes::base_material_3d::Flags;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{ArrayMesh, MeshInstance3D, Skeleton3D, StandardMaterial3D};
use godot::prelude::*;
use shikake_core::throwing::hand::{self, JOINT_COUNT, Joints, Side};

use crate::support::convert::ToEngine;
use crate::support::{meshes, scene, shared};

const CLOTH: Color = Color::from_rgb(0.93, 0.89, 0.8);

pub struct Glove {
    side: Side,
    skeleton: Gd<Skeleton3D>,
    skin: Gd<MeshInstance3D>,
    shown: Option<Joints>,
}

impl Glove {
    pub fn for_side(old: Option<Self>, side: Side, model: &mut Node) -> Self {
        let mut glove = old.unwrap_or_else(|| Self::new(side, model));
        if glove.side != side {
            (glove.side, glove.shown) = (side, None);
            glove.skin.set_mesh(&mesh(side));
        }
        glove
    }

    fn new(side: Side, model: &mut Node) -> Self {
        // Below a plain node it is not hidden along with a controller that has been put down.
        let (mut root, mut skeleton, mut skin) =
            (Node::new_alloc(), Skeleton3D::new_alloc(), MeshInstance3D::new_alloc());
        root.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        for joint in 0..JOINT_COUNT {
            skeleton.add_bone(&format!("Joint{joint}"));
        }
        skin.set_mesh(&mesh(side));
        skin.set_skeleton_path("..");
        skeleton.add_child(&skin);
        root.add_child(&skeleton);
        scene::add_internal(model, &root);
        Self { side, skeleton, skin, shown: None }
    }

    pub fn hide(&mut self) {
        self.skeleton.set_visible(false);
    }

    /// It is drawn as `model` would be.
    pub fn show(&mut self, pose: Transform3D, joints: &Joints, model: &MeshInstance3D) {
        self.skeleton.set_visible(true);
        self.skeleton.set_transform(pose);
        if self.shown.replace(*joints) != Some(*joints) {
            for (index, bone) in (0..).zip(joints.bones_from(&Joints::relaxed(self.side))) {
                self.skeleton.set_bone_pose(index, bone.engine());
            }
        }
        let look = |it: &MeshInstance3D| {
            (it.get_material_override(), it.get_layer_mask(), it.get_cast_shadows_setting())
        };
        if look(&self.skin) != look(model) {
            let (material, layers, shadows) = look(model);
            self.skin.set_material_override(material.as_ref());
            self.skin.set_layer_mask(layers);
            self.skin.set_cast_shadows_setting(shadows);
        }
    }
}

fn mesh(side: Side) -> Gd<ArrayMesh> {
    shared::resource(&format!("{side:?} glove"), || {
        let hand::Glove { mesh, weights } = hand::Glove::new(side);
        let bones: PackedInt32Array = weights.iter().flatten().map(|it| it.0 as i32).collect();
        let shares: PackedFloat32Array = weights.iter().flatten().map(|it| it.1).collect();
        let mut arrays = meshes::arrays(&mesh, &mesh.tangents(), &[]);
        arrays.set(ArrayType::BONES.ord() as usize, &bones.to_variant());
        arrays.set(ArrayType::WEIGHTS.ord() as usize, &shares.to_variant());

        let (mut glove, mut cloth) = (ArrayMesh::new_gd(), StandardMaterial3D::new_gd());
        cloth.set_albedo(CLOTH);
        cloth.set_roughness(0.75);
        cloth.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        cloth.set_flag(Flags::SRGB_VERTEX_COLOR, true);
        glove.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
        glove.surface_set_material(0, &cloth);
        glove
    })
}
