use godot::classes::{IShaderMaterial, ShaderMaterial, Texture2D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use super::weather::MoriWeather;
use crate::support::properties::accessors;
use crate::support::shaders;

/// A standard lit material that shows a MoriWeather's snow and fog.
#[derive(GodotClass)]
#[class(tool, init, base = ShaderMaterial)]
pub struct MoriMaterial {
    /// The weather that it is out in.
    #[export]
    #[var(set = wear)]
    weather: Option<Gd<MoriWeather>>,
    /// No snow falls on an interior.
    #[export]
    #[var(set)]
    interior: bool,
    /// Which faces are not drawn.
    #[export(enum = (Back = 0, Front = 1, Disabled = 2))]
    #[var(set)]
    cull_mode: i64,
    /// Multiplies the texture.
    #[export_group(name = "Surface")]
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = Color::WHITE)]
    albedo_color: Color,
    /// The surface's colours.
    #[export]
    #[var(set)]
    albedo_texture: Option<Gd<Texture2D>>,
    /// A normal map.
    #[export]
    #[var(set)]
    normal_texture: Option<Gd<Texture2D>>,
    /// Repeats of the textures to a unit of UV, which on a village's wood is a metre.
    #[export]
    #[var(set)]
    #[init(val = Vector2::ONE)]
    uv_scale: Vector2,
    /// From 0 for a mirror to 1 for chalk.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    roughness: f32,
    /// 1 for metal.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    metallic: f32,
    /// The light that it gives off.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = Color::BLACK)]
    emission: Color,
    base: Base<ShaderMaterial>,
}

accessors! {
    MoriMaterial,
    set {
        set_interior(interior: bool) => send;
        set_cull_mode(cull_mode: i64) in 0.0..=2.0 => send;
        set_albedo_color(albedo_color: Color) in 0.0..=100.0 => send;
        set_albedo_texture(albedo_texture: Option<Gd<Texture2D>>) => send;
        set_normal_texture(normal_texture: Option<Gd<Texture2D>>) => send;
        set_uv_scale(uv_scale: Vector2) in -1e4..=1e4 => send;
        set_roughness(roughness: f32) in 0.0..=1.0 => send;
        set_metallic(metallic: f32) in 0.0..=1.0 => send;
        set_emission(emission: Color) in 0.0..=100.0 => send;
    }
    with {
        #[func]
        fn wear(&mut self, weather: Option<Gd<MoriWeather>>) {
            let material = self.to_gd().upcast();
            if let Some(mut old) = std::mem::replace(&mut self.weather, weather) {
                let _reentrant = self.base_mut();
                old.bind_mut().remove_material(material);
            }
            self.send();
        }
    }
}

#[godot_api]
impl IShaderMaterial for MoriMaterial {
    fn get_shader_rid(&self) -> Rid {
        self.base().get_shader().map_or(Rid::Invalid, |shader| shader.get_rid())
    }

    fn get_shader_mode(&self) -> godot::classes::shader::Mode {
        godot::classes::shader::Mode::SPATIAL
    }

    /// The shader and its parameters follow from the properties, so they are neither shown nor saved.
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let name = property.property_name.to_string();
        if name == "shader" || name.starts_with("shader_parameter/") {
            property.usage = PropertyUsageFlags::NONE;
        }
    }
}

impl MoriMaterial {
    fn send(&mut self) {
        let culling = ["cull_back", "cull_front", "cull_disabled"][self.cull_mode as usize];
        let shader =
            shaders::compile(&format!("#define CULLING {culling}\n"), "mori_material.gdshader");
        let uniforms = [
            ("albedo_color", self.albedo_color.to_variant()),
            ("albedo_texture", self.albedo_texture.to_variant()),
            ("normal_texture", self.normal_texture.to_variant()),
            ("uv_scale", self.uv_scale.to_variant()),
            ("roughness", self.roughness.to_variant()),
            ("metallic", self.metallic.to_variant()),
            ("emission", self.emission.to_variant()),
        ];
        let (weather, takes_snow) = (self.weather.clone(), !self.interior);
        let mut material = self.base_mut();
        if material.get_shader().as_ref() != Some(&shader) {
            material.set_shader(&shader);
        }
        shaders::set_uniforms(&mut material, &uniforms);
        if let Some(mut weather) = weather {
            weather.bind_mut().add_material(material.clone(), takes_snow);
        }
    }
}
