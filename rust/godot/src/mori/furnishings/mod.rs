//! What a village is furnished with. Each piece also works alone.

mod building;
mod counter_ring;
mod gallery;
mod lights;
mod map;
mod moving_photo;
mod scenery;
mod sign_board;
mod sketch;

pub use building::MoriBuilding;
pub use gallery::photos_in;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{MeshInstance3D, QuadMesh, ShaderMaterial};
use godot::prelude::*;
pub use lights::MoriLights;

use crate::support::{scene, shaders};

/// A square metre of a shader, facing +Z.
#[derive(Clone)]
struct Panel {
    instance: Gd<MeshInstance3D>,
    material: Gd<ShaderMaterial>,
}

impl Panel {
    fn add(parent: &mut Node, shader: &str) -> Self {
        let (mut instance, material) = (MeshInstance3D::new_alloc(), shaders::material(shader));
        instance.set_mesh(&QuadMesh::new_gd());
        instance.set_material_override(&material);
        instance.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        scene::add_internal(parent, &instance);
        Self { instance, material }
    }

    fn set(&mut self, uniforms: &[(&str, Variant)]) {
        shaders::set_uniforms(&mut self.material, uniforms);
    }
}
