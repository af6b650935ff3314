//! Copies of users' materials that fade in the cloud, and follow their originals.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::{BaseMaterial3D, Material, RenderingServer, Shader, ShaderMaterial, World3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use shikake_core::cloud_sea::fade_text::{self, Faded, PREFIX};

use super::frame::Quality;
use super::layers::{FOG_PRIORITY, SUNKEN_PRIORITY};
use super::uniforms::Uniforms;
use crate::support::materials::mirror::{self, Mirror, Uniform};
use crate::support::materials::{lettering, standard};
use crate::support::precompile::{self, Layout};
use crate::support::shaders;

/// A copy of one material, with the fade added.
pub struct Twin {
    mirror: Mirror,
    faded: Gd<ShaderMaterial>,
    /// An opaque material is drawn as it is, by this copy, and `faded` is then its next pass.
    unfaded: Option<Gd<Material>>,
    /// What it was made from.
    shader: Gd<Shader>,
    next_pass: Option<Gd<Material>>,
}

impl Twin {
    pub fn material(&self) -> Gd<Material> {
        self.unfaded.clone().unwrap_or_else(|| self.faded.clone().upcast())
    }

    fn copy_changes(&mut self) {
        let custom = self.unfaded.clone().and_then(|it| it.try_cast::<ShaderMaterial>().ok());
        self.mirror.copy_changes(|name, value| {
            self.faded.set_shader_parameter(name, value);
            match (custom.clone(), &mut self.unfaded) {
                (Some(mut custom), _) => custom.set_shader_parameter(name, value),
                (_, Some(standard)) => standard.set(name, value),
                _ => {}
            }
        });
    }

    /// It comes after the sea. It works out its own fog, so it comes after that too.
    fn set_priority(&mut self, has_fog: bool) {
        let lowest = if has_fog { FOG_PRIORITY + 1 } else { SUNKEN_PRIORITY };
        let own = self.mirror.material.get_render_priority()
            + if has_fog { FOG_PRIORITY + 10 } else { 0 };
        let priority = if self.unfaded.is_some() { lowest } else { own.clamp(lowest, 127) };
        if self.faded.get_render_priority() != priority {
            self.faded.set_render_priority(priority);
        }
    }
}

/// What has been made of one shader.
struct Derived {
    original: Gd<Shader>,
    /// The original's, when this was made.
    code: GString,
    /// Those of standard materials are few, and are kept so that what dips in again compiles nothing.
    is_standard: bool,
    faded: Option<Faded>,
    /// Compiled when it is first needed, with the names of the original's uniforms.
    compiled: Option<(Gd<Shader>, Vec<String>)>,
}

/// What a material's twin is made from.
struct Recipe {
    shader: Gd<Shader>,
    is_see_through: bool,
    /// Those to copy from the original.
    uniforms: Vec<Uniform>,
}

/// All of one sea's twins. Nodes that share a material share its twin.
pub struct Twins {
    pub quality: Quality,
    twins: FxHashMap<InstanceId, Rc<RefCell<Twin>>>,
    derived: FxHashMap<InstanceId, Derived>,
}

impl Twins {
    pub fn new(quality: Quality) -> Self {
        Self { quality, twins: FxHashMap::default(), derived: FxHashMap::default() }
    }

    /// Has its twin compiled, so that nothing stalls as it dips into the cloud.
    pub fn precompile(&mut self, world: &Gd<World3D>, material: &Gd<Material>, layout: Layout) {
        if let Some(Recipe { shader, .. }) = &self.recipe(material) {
            precompile::of_shader(world, shader, layout);
        }
    }

    /// Reads the material afresh. `None` if it needs no twin, or can have none.
    pub fn of(&mut self, material: &Gd<Material>, sea: &Uniforms) -> Option<Rc<RefCell<Twin>>> {
        let Recipe { shader, is_see_through, uniforms } = self.recipe(material)?;
        let (id, next_pass) = (material.instance_id(), material.get_next_pass());
        let is_current = |twin: &Twin| twin.shader == shader && twin.next_pass == next_pass;
        if !self.twins.get(&id).is_some_and(|twin| is_current(&twin.borrow())) {
            let (mut mirror, mut faded) = (Mirror::of(material), ShaderMaterial::new_gd());
            mirror.follow(uniforms);
            faded.set_shader(&shader);
            faded.set_next_pass(next_pass.as_ref());
            sea.give_all(&mut faded, PREFIX);
            let mut unfaded = (!is_see_through).then(|| material.duplicate_resource());
            if let Some(unfaded) = &mut unfaded {
                unfaded.set_next_pass(&faded);
            }
            let twin = Twin { mirror, faded, unfaded, shader, next_pass };
            self.twins.insert(id, Rc::new(RefCell::new(twin)));
        }
        self.twins[&id].borrow_mut().copy_changes();
        Some(self.twins[&id].clone())
    }

    /// Brings the twins that are worn up to date, and lets go of the rest.
    pub fn update(&mut self, has_fog: bool, sea: &Uniforms) {
        self.twins.retain(|_, twin| Rc::strong_count(twin) > 1);
        self.derived.retain(|_, it| it.is_standard || it.original.get_reference_count() > 1);
        let changes = if self.twins.is_empty() { Vec::new() } else { sea.changes(PREFIX) };
        for mut twin in self.twins.values().map(|twin| twin.borrow_mut()) {
            for (name, value) in changes.iter() {
                twin.faded.set_shader_parameter(name, value);
            }
            twin.set_priority(has_fog);
            if twin.mirror.may_have_changed() {
                twin.copy_changes();
            }
        }
    }

    /// `None` for an opaque material while the sea fades those by their depth, as it then needs no twin.
    fn recipe(&mut self, material: &Gd<Material>) -> Option<Recipe> {
        let fades_opaque = !self.quality.depth_fade && !lettering::is_described(material);
        let (original, properties) = match material.clone().try_cast::<BaseMaterial3D>() {
            Ok(base) if fades_opaque || standard::is_see_through(&base) => {
                let description = standard::describe(&base);
                let shader = shaders::compile(&description.preamble, "angle_standard.gdshaderinc");
                (shader, Some(description.uniforms))
            }
            Ok(_) => return None,
            Err(other) => (other.try_cast::<ShaderMaterial>().ok()?.get_shader()?, None),
        };
        let derived = self.derive(&original, properties.is_some());
        let faded = derived.faded.as_ref().filter(|it| fades_opaque || it.is_see_through)?;
        let (shader, names) = derived.compiled.get_or_insert_with(|| {
            let shader = shaders::with_code(&faded.code);
            (shader, mirror::uniform_names(&original))
        });
        let (shader, is_see_through) = (shader.clone(), faded.is_see_through);
        let with_default = |name: &String| Uniform {
            name: name.into(),
            default: original.get_default_texture_parameter(name).to_variant(),
        };
        let uniforms: Vec<_> = match properties {
            Some(properties) => properties.into_iter().map(Uniform::named).collect(),
            None => names.iter().map(with_default).collect(),
        };
        Some(Recipe { shader, is_see_through, uniforms })
    }

    fn derive(&mut self, shader: &Gd<Shader>, is_standard: bool) -> &mut Derived {
        let (id, code) = (shader.instance_id(), shader.get_code());
        // The user may have edited the shader since.
        self.derived.retain(|known, derived| *known != id || derived.code == code);
        self.derived.entry(id).or_insert_with(|| {
            // The renderer has the code with its macros and includes written out.
            let whole = RenderingServer::singleton().shader_get_code(shader.get_rid()).to_string();
            let include = [self.quality.fade_define(), &shaders::source("cloud_fade.gdshaderinc")];
            let faded = fade_text::derive(&whole, &include.concat());
            Derived { original: shader.clone(), code, is_standard, faded, compiled: None }
        })
    }
}
