//! What a material's twins are made of: a shader that cuts at the seam, and the uniforms to copy.

use godot::classes::{BaseMaterial3D, Material, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use shikake_core::turn_space::shader_text::{self, Includes};

use crate::support::materials::mirror::{self, Uniform};
use crate::support::materials::standard;
use crate::support::shaders;

/// The prefix of the uniforms that the axis sets.
const OURS: &str = "angle_cull_";

#[derive(Clone, Default)]
pub struct Recipe {
    /// `None` if the material cannot be cut.
    pub shader: Option<Gd<Shader>>,
    pub uniforms: Vec<Uniform>,
    /// Why not, for the user.
    pub complaint: Option<String>,
}

/// A recipe, with the code that it was made from, to tell when the user has edited that.
struct Derived {
    original: Gd<Shader>,
    /// The original's, when this was made.
    code: GString,
    recipe: Recipe,
}

#[derive(Default)]
pub struct Recipes {
    /// By the original, and whether it gives each pixel the air of its room.
    derived: FxHashMap<(InstanceId, bool), Derived>,
    has_air: bool,
}

impl Recipes {
    /// Returns whether that is a change.
    pub fn set_has_air(&mut self, has_air: bool) -> bool {
        std::mem::replace(&mut self.has_air, has_air) != has_air
    }

    pub fn tidy(&mut self) {
        let mut own_references = FxHashMap::<InstanceId, i32>::default();
        for (id, _) in self.derived.keys() {
            *own_references.entry(*id).or_default() += 1;
        }
        self.derived.retain(|(id, _), derived| {
            derived.original.get_reference_count() > own_references[id]
                || derived.recipe.shader.as_ref().is_some_and(|it| it.get_reference_count() > 1)
        });
    }

    pub fn of(&mut self, material: &Gd<Material>) -> Recipe {
        self.variant_of(material, self.has_air)
    }

    pub fn variant_of(&mut self, material: &Gd<Material>, has_air: bool) -> Recipe {
        match_class! { material.clone(),
            standard @ BaseMaterial3D => self.of_standard(&standard, has_air),
            custom @ ShaderMaterial => match custom.get_shader() {
                Some(shader) => self.of_shader(&shader, has_air),
                None => refusal("its ShaderMaterial has no shader"),
            },
            other => refusal(&format!("a {} is no material for a mesh", other.get_class())),
        }
    }

    fn of_standard(&mut self, material: &Gd<BaseMaterial3D>, has_air: bool) -> Recipe {
        let description = standard::describe(material);
        let shader = shaders::compile(&description.preamble, "angle_standard.gdshaderinc");
        Recipe {
            shader: if has_air { self.of_shader(&shader, has_air).shader } else { Some(shader) },
            uniforms: description.uniforms.into_iter().map(Uniform::named).collect(),
            complaint: None,
        }
    }

    fn of_shader(&mut self, shader: &Gd<Shader>, has_air: bool) -> Recipe {
        // The renderer has the code with its macros and includes written out.
        let code = RenderingServer::singleton().shader_get_code(shader.get_rid());
        let id = (shader.instance_id(), has_air);
        if self.derived.get(&id).is_none_or(|derived| derived.code != code) {
            let recipe = derive(&code.to_string(), has_air);
            self.derived.insert(id, Derived { original: shader.clone(), code, recipe });
        }
        let mut recipe = self.derived[&id].recipe.clone();
        for uniform in &mut recipe.uniforms {
            uniform.default = shader.get_default_texture_parameter(&uniform.name).to_variant();
        }
        recipe
    }
}

fn refusal(complaint: &str) -> Recipe {
    Recipe { complaint: Some(complaint.to_owned()), ..Recipe::default() }
}

fn derive(code: &str, has_air: bool) -> Recipe {
    // Without a renderer there is no code, and nothing to draw either.
    if code.is_empty() {
        return Recipe::default();
    }
    let [cull, air] = ["angle_cull.gdshaderinc", "angle_air.gdshaderinc"].map(shaders::source);
    let includes = Includes { cull: &cull, air: has_air.then_some(&air) };
    let shader = match shader_text::derive(code, includes) {
        Ok(code) => shaders::with_code(&code),
        Err(cause) => return refusal(&cause.to_string()),
    };
    let (ours, theirs): (Vec<_>, Vec<_>) =
        mirror::uniform_names(&shader).into_iter().partition(|name| name.starts_with(OURS));
    if ours.is_empty() {
        return refusal("its shader has an error, or no room for two more varyings");
    }
    let uniform = |name: &String| Uniform::named(name);
    Recipe { shader: Some(shader), uniforms: theirs.iter().map(uniform).collect(), complaint: None }
}
