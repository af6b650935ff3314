//! The shaders, compiled into the library: an export leaves out files that only Rust refers to.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::classes::{Shader, ShaderMaterial};
use godot::prelude::*;

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../../shaders/", $name)))),*]
    };
}

const SOURCES: &[(&str, &str)] = embed![
    "angle_cull.gdshaderinc",
    "angle_standard.gdshaderinc",
    "cloud_sea.gdshader",
    "cloud_shadow.gdshader",
    "cloud_surface.gdshaderinc",
    "mori_leaves.gdshader",
    "mori_wood.gdshader",
    "value_noise.gdshaderinc",
];

thread_local! {
    /// An id keeps no shader alive.
    static COMPILED: RefCell<HashMap<String, InstanceId>> = RefCell::default();
}

/// The file `name`, with its includes written out.
fn source(name: &str) -> String {
    let (_, text) =
        SOURCES.iter().find(|(known, _)| *known == name).expect("the shader is embedded");
    let expand = |line: &str| match line.strip_prefix("#include ") {
        Some(quoted) => source(quoted.trim_matches('"')),
        None => format!("{line}\n"),
    };
    text.lines().map(expand).collect()
}

/// The file `name` with `preamble` in front of it.
pub fn compile(preamble: &str, name: &str) -> Gd<Shader> {
    let key = format!("{preamble}{name}");
    let known = COMPILED.with_borrow(|compiled| compiled.get(&key).copied());
    known.and_then(|id| Gd::try_from_instance_id(id).ok()).unwrap_or_else(|| {
        let mut shader = Shader::new_gd();
        shader.set_code(&format!("{preamble}{}", source(name)));
        COMPILED.with_borrow_mut(|compiled| compiled.insert(key, shader.instance_id()));
        shader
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
