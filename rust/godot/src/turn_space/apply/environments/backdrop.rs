//! One triangle over the whole view, behind everything, that shows the next room's sky.

use godot::classes::mesh::PrimitiveType;
use godot::classes::rendering_server::{InstanceFlags, ShadowCastingSetting};
use godot::classes::{
    ArrayMesh, Material, RenderingServer, Shader, ShaderMaterial, SurfaceTool, World3D,
};
use godot::prelude::*;

use crate::support::precompile::{self, Layout};
use crate::support::shaders;
use crate::turn_space::apply::drawing::SharedUniforms;

const SHADER: &str = "angle_backdrop.gdshader";

pub struct Backdrop {
    pub scenario: Rid,
    instance: Rid,
    material: Gd<ShaderMaterial>,
    _mesh: Option<Gd<ArrayMesh>>,
    is_visible: bool,
    shared_uniforms: SharedUniforms,
}

impl Backdrop {
    pub fn precompile(world: &Gd<World3D>) -> Gd<Shader> {
        precompile::of_own(world, SHADER, &[Layout::primitive()])
    }

    pub fn new(scenario: Rid) -> Self {
        let mut material = shaders::material(SHADER);
        material.set_render_priority(Material::RENDER_PRIORITY_MIN);
        let mut surface = SurfaceTool::new_gd();
        surface.begin(PrimitiveType::TRIANGLES);
        surface.set_material(&material);
        for (x, y) in [(-1.0, -1.0), (3.0, -1.0), (-1.0, 3.0)] {
            surface.add_vertex(Vector3::new(x, y, 0.0));
        }
        let mesh = surface.commit();

        let mut server = RenderingServer::singleton();
        let base = mesh.as_ref().map_or(Rid::Invalid, |mesh| mesh.get_rid());
        let instance = server.instance_create2(base, scenario);
        let everywhere = Aabb::new(Vector3::splat(-1e6), Vector3::splat(2e6));
        server.instance_set_custom_aabb(instance, everywhere);
        server.instance_geometry_set_cast_shadows_setting(instance, ShadowCastingSetting::OFF);
        server.instance_geometry_set_flag(instance, InstanceFlags::IGNORE_OCCLUSION_CULLING, true);
        server.instance_geometry_set_flag(instance, InstanceFlags::USE_BAKED_LIGHT, false);
        Self {
            scenario,
            instance,
            material,
            _mesh: mesh,
            is_visible: true,
            shared_uniforms: SharedUniforms::default(),
        }
    }

    pub fn set_visible(&mut self, is_visible: bool) {
        if std::mem::replace(&mut self.is_visible, is_visible) != is_visible {
            RenderingServer::singleton().instance_set_visible(self.instance, is_visible);
        }
    }

    pub fn tell(&mut self, shared_uniforms: &SharedUniforms) {
        if self.shared_uniforms != *shared_uniforms {
            self.shared_uniforms = shared_uniforms.clone();
            shared_uniforms.tell(&mut self.material);
        }
    }
}

impl Drop for Backdrop {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
    }
}
