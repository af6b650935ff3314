//! Follows the values of a user's material, for its twins.

use godot::classes::{BaseMaterial3D, Material, Shader, ShaderMaterial};
use godot::prelude::*;

use super::lettering;
use super::standard::Animated;

#[derive(Clone, PartialEq)]
pub struct Uniform {
    pub name: StringName,
    /// A texture that the shader itself holds, as a VisualShader's do.
    pub default: Variant,
}

impl Uniform {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), default: Variant::nil() }
    }
}

/// A shader that does not compile has none.
pub fn uniform_names(shader: &Gd<Shader>) -> Vec<String> {
    let listed = shader.get_shader_uniform_list();
    let names =
        listed.iter_shared().filter_map(|it| it.try_to::<VarDictionary>().ok()?.get("name"));
    names.map(|name| name.to_string()).collect()
}

pub struct Mirror {
    pub material: Gd<Material>,
    /// Unless it is a ShaderMaterial or lettering, all of whose values are copied in every frame.
    standard: Option<(Gd<BaseMaterial3D>, Animated)>,
    /// Each with the value that the twins were last given.
    uniforms: Vec<(Uniform, Variant)>,
}

impl Mirror {
    pub fn of(material: &Gd<Material>) -> Self {
        let standard = material.clone().try_cast::<BaseMaterial3D>().ok();
        let standard = standard.filter(|_| !lettering::is_described(material));
        Self {
            material: material.clone(),
            standard: standard.map(|standard| (standard.clone(), Animated::of(&standard))),
            uniforms: Vec::new(),
        }
    }

    pub fn follows(&self, uniforms: &[Uniform]) -> bool {
        self.uniforms.iter().map(|(uniform, _)| uniform).eq(uniforms)
    }

    pub fn follow(&mut self, uniforms: Vec<Uniform>) {
        self.uniforms = uniforms.into_iter().map(|uniform| (uniform, Variant::nil())).collect();
    }

    pub fn values(&self) -> impl Iterator<Item = (&StringName, &Variant)> {
        self.uniforms.iter().map(|(uniform, value)| (&uniform.name, value))
    }

    /// Since this was last asked.
    pub fn may_have_changed(&mut self) -> bool {
        let Some((material, last)) = &mut self.standard else { return true };
        std::mem::replace(last, Animated::of(material)) != *last
    }

    /// Reads every value, and hands on those that have changed.
    pub fn copy_changes(&mut self, mut give: impl FnMut(&StringName, &Variant)) {
        let custom = self.material.clone().try_cast::<ShaderMaterial>().ok();
        for (uniform, given) in &mut self.uniforms {
            let mut value = match &custom {
                Some(custom) => custom.get_shader_parameter(&uniform.name),
                None => lettering::property(&self.material, &uniform.name),
            };
            if value.is_nil() {
                value = uniform.default.clone();
            }
            if value != *given {
                give(&uniform.name, &value);
                // An array is shared with the material, and an edit to it would go unnoticed.
                *given = value
                    .try_to::<AnyArray>()
                    .map_or(value, |it| it.duplicate_shallow().to_variant());
            }
        }
    }
}
