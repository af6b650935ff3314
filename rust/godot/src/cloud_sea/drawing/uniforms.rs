//! Uniforms that several materials share. What has not changed is not sent again, which lets the
//! editor rest.

use godot::classes::ShaderMaterial;
use godot::prelude::*;

struct Entry {
    name: &'static str,
    value: Variant,
    has_changed: bool,
}

#[derive(Default)]
pub struct Uniforms(Vec<Entry>);

impl Uniforms {
    pub fn set(&mut self, uniforms: impl IntoIterator<Item = (&'static str, Variant)>) {
        for (name, value) in uniforms {
            match self.0.iter_mut().find(|entry| entry.name == name) {
                Some(entry) if entry.value == value => {}
                Some(entry) => (entry.value, entry.has_changed) = (value, true),
                None => self.0.push(Entry { name, value, has_changed: true }),
            }
        }
    }

    /// For a material that is new, or has a new shader.
    pub fn give_all(&self, material: &mut Gd<ShaderMaterial>, prefix: &str) {
        for Entry { name, value, .. } in &self.0 {
            material.set_shader_parameter(&format!("{prefix}{name}"), value);
        }
    }

    /// What has changed since `settle`.
    pub fn changes(&self, prefix: &str) -> Vec<(StringName, &Variant)> {
        let changed = self.0.iter().filter(|entry| entry.has_changed);
        changed.map(|it| (StringName::from(&format!("{prefix}{}", it.name)), &it.value)).collect()
    }

    pub fn settle(&mut self) {
        for entry in &mut self.0 {
            entry.has_changed = false;
        }
    }
}
