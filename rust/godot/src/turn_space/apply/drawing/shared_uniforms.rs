//! The uniforms that all of an axis's twins share: where the eye is, and the air of the rooms in view.

use glam::{Affine3A, Vec3};
use godot::classes::{Cubemap, ShaderMaterial};
use godot::prelude::*;
use shikake_core::turn_space::View;
use shikake_core::turn_space::world::Settings;

use crate::support::convert::ToEngine;
use crate::support::shaders;

/// The shader refines the eye's angle from the camera, so it need be told only this often.
const VIEW_STEP: f64 = 1.0 / 64.0;

/// The uniforms of `angle_air.gdshaderinc`.
#[derive(Clone, PartialEq)]
pub struct AirUniforms {
    pub rows: PackedVector4Array,
    pub turn: i64,
    pub sky: Option<Gd<Cubemap>>,
    pub to_sky: Basis,
}

#[derive(Clone, Default, PartialEq)]
pub struct SharedUniforms {
    world_to_axis: Affine3A,
    view: Vec3,
    air: Option<AirUniforms>,
}

impl SharedUniforms {
    pub fn new(settings: &Settings, view: &View, air: Option<AirUniforms>) -> Self {
        let eye = (view.viewer.wrapped(view.period) / VIEW_STEP).round() * VIEW_STEP;
        let follows_camera = settings.single_turn.is_none();
        let view = Vec3::new(eye as f32, view.period as f32, follows_camera.into());
        Self { world_to_axis: settings.drawn_world_to_axis(), view, air }
    }

    pub fn tell(&self, material: &mut Gd<ShaderMaterial>) {
        self.tell_changes(material, None);
    }

    /// Sets only what differs from the shared uniforms that the material knows.
    pub fn tell_changes(&self, material: &mut Gd<ShaderMaterial>, known: Option<&Self>) {
        if known.is_none_or(|known| known.world_to_axis != self.world_to_axis) {
            let world_to_axis = self.world_to_axis.engine().to_variant();
            material.set_shader_parameter("angle_cull_world_to_axis", &world_to_axis);
        }
        if known.is_none_or(|known| known.view != self.view) {
            material.set_shader_parameter("angle_cull_view", &self.view.engine().to_variant());
        }
        if let Some(air) = &self.air
            && known.is_none_or(|known| known.air != self.air)
        {
            let uniforms = [
                ("angle_cull_air", air.rows.to_variant()),
                ("angle_cull_air_turn", (air.turn as f32).to_variant()),
                ("angle_cull_air_sky", air.sky.to_variant()),
                ("angle_cull_air_to_sky", air.to_sky.to_variant()),
            ];
            shaders::set_uniforms(material, &uniforms);
        }
    }
}
