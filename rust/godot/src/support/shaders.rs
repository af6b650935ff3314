//! The shaders, compiled into the library: an export leaves out files that only Rust refers to.

use godot::classes::{RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;

use super::shared;

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../../shaders/", $name)))),*]
    };
}

const SOURCES: &[(&str, &str)] = embed![
    "angle_air.gdshaderinc",
    "angle_backdrop.gdshader",
    "angle_cull.gdshaderinc",
    "angle_standard.gdshaderinc",
    "angle_standard_depth.gdshaderinc",
    "cloud_fade.gdshaderinc",
    "cloud_fog.gdshader",
    "cloud_grid.gdshaderinc",
    "cloud_light.gdshaderinc",
    "cloud_sea.gdshader",
    "cloud_shading.gdshaderinc",
    "cloud_shadow.gdshader",
    "cloud_shape.gdshaderinc",
    "cloud_surface.gdshaderinc",
    "cloud_walls.gdshader",
    "cloud_wisps.gdshader",
    "mori_bark.gdshader",
    "mori_bulb.gdshader",
    "mori_counter_ring.gdshader",
    "mori_detail.gdshaderinc",
    "mori_drawing.gdshader",
    "mori_foliage.gdshader",
    "mori_material.gdshader",
    "mori_moving_photo.gdshader",
    "mori_photo.gdshader",
    "mori_season.gdshaderinc",
    "mori_tree_shadow.gdshader",
    "mori_vignette.gdshader",
    "mori_weather.gdshaderinc",
    "mori_wind.gdshaderinc",
    "mori_wood.gdshader",
    "throw_highlight.gdshader",
    "value_noise.gdshaderinc",
];

/// The file `name`, with its includes written out.
pub fn source(name: &str) -> String {
    let (_, text) =
        SOURCES.iter().find(|(known, _)| *known == name).expect("the shader is embedded");
    let expand = |line: &str| match line.strip_prefix("#include ") {
        Some(quoted) => source(quoted.trim_matches('"')),
        None => format!("{line}\n"),
    };
    text.lines().map(expand).collect()
}

/// The one shader that has this code.
pub fn with_code(code: &str) -> Gd<Shader> {
    shared::resource(code, || of_code(code))
}

fn of_code(code: &str) -> Gd<Shader> {
    let mut shader = Shader::new_gd();
    shader.set_code(code);
    shader
}

/// The file `name` with `preamble` in front of it.
pub fn compile(preamble: &str, name: &str) -> Gd<Shader> {
    shared::resource(&format!("{preamble}{name}"), || {
        of_code(&format!("{preamble}{}", source(name)))
    })
}

pub fn material(name: &str) -> Gd<ShaderMaterial> {
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(&compile("", name));
    material
}

pub fn set_uniforms(material: &mut Gd<ShaderMaterial>, uniforms: &[(&str, Variant)]) {
    for (name, value) in uniforms {
        material.set_shader_parameter(*name, value);
    }
}

pub fn is_compatibility() -> bool {
    RenderingServer::singleton().get_rendering_device().is_none()
}
