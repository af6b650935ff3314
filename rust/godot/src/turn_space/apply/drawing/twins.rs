//! Copies of users' materials that cut at the seam, and follow their originals.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::{Material, Shader, ShaderMaterial, World3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::recipes::{Recipe, Recipes};
use super::shared_uniforms::SharedUniforms;
use crate::support::materials::mirror::Mirror;
use crate::support::materials::standard;
use crate::support::precompile::{self, Layout, MAX_PASSES};
use crate::support::scene;

/// One of the materials in use is read in full this often.
const FRAMES_PER_READ: u32 = 4;

/// Where the objects that share a twin are.
#[derive(Clone, Copy, PartialEq)]
pub struct Seat {
    /// From `Extent::shared_anchor`.
    pub anchor: u32,
    /// For a MultiMesh whose instances are anchored singly: the centre of its mesh.
    pub instance_center: Option<Vec3>,
}

/// One copy of a material, for the objects that are anchored within a quarter turn of each other.
pub struct Twin {
    pub material: Gd<ShaderMaterial>,
    seat: Seat,
    next_pass: Option<Rc<Twin>>,
    /// What it was last told.
    shared_uniforms: RefCell<Rc<SharedUniforms>>,
}

impl Twin {
    fn tell(&self, shared_uniforms: &Rc<SharedUniforms>) {
        let known = self.shared_uniforms.replace(shared_uniforms.clone());
        if !Rc::ptr_eq(&known, shared_uniforms) {
            shared_uniforms.tell_changes(&mut self.material.clone(), Some(&known));
        }
        if let Some(next) = &self.next_pass {
            next.tell(shared_uniforms);
        }
    }
}

/// One of the user's materials, with all its twins.
struct Original {
    mirror: Mirror,
    /// `None` if the material cannot be cut.
    shader: Option<Gd<Shader>>,
    /// Those that have been precompiled, with air and without.
    precompiled: [Option<Gd<Shader>>; 2],
    next_pass: Option<Gd<Material>>,
    twins: Vec<Rc<Twin>>,
    complaint: Option<String>,
    /// A node that uses it, to name in a warning.
    user: InstanceId,
}

#[derive(Default)]
pub struct Twins {
    originals: FxHashMap<InstanceId, Original>,
    /// The originals with a twin that is worn, in the order in which they are next read in full.
    in_use: VecDeque<InstanceId>,
    recipes: Recipes,
    shared_uniforms: Rc<SharedUniforms>,
    fallback: Option<Gd<Material>>,
    frame: u32,
}

impl Twins {
    pub fn fallback(&mut self) -> Gd<Material> {
        self.fallback.get_or_insert_with(standard::fallback).clone()
    }

    /// Makes the material's twin shader ahead of need, and warns if it can have none.
    pub fn prepare(&mut self, material: &Gd<Material>, user: InstanceId) {
        self.originals.entry(material.instance_id()).or_insert_with(|| {
            let mut original = Original {
                mirror: Mirror::of(material),
                shader: None,
                precompiled: [None, None],
                next_pass: None,
                twins: Vec::new(),
                complaint: None,
                user,
            };
            original.read(&mut self.recipes);
            original
        });
    }

    /// Has its twins compiled, so that nothing stalls as it reaches the seam.
    pub fn precompile(
        &mut self,
        world: &Gd<World3D>,
        (material, layout): (&Gd<Material>, Layout),
        has_air: bool,
        user: InstanceId,
    ) {
        for pass in precompile::passes(material) {
            self.prepare(&pass, user);
            let Some(original) = self.originals.get_mut(&pass.instance_id()) else { continue };
            let shader = &mut original.precompiled[usize::from(has_air)];
            *shader = shader.take().or_else(|| self.recipes.variant_of(&pass, has_air).shader);
            if let Some(shader) = &shader {
                precompile::of_shader(world, shader, layout);
            }
        }
    }

    /// `None` if the material cannot be cut.
    pub fn twin(
        &mut self,
        material: &Gd<Material>,
        seat: Seat,
        user: InstanceId,
    ) -> Option<Rc<Twin>> {
        self.twin_of_pass(material, seat, user, 0)
    }

    fn twin_of_pass(
        &mut self,
        material: &Gd<Material>,
        seat: Seat,
        user: InstanceId,
        pass: usize,
    ) -> Option<Rc<Twin>> {
        self.prepare(material, user);
        let id = material.instance_id();
        let original = self.originals.get_mut(&id)?;
        if !self.in_use.contains(&id) {
            self.in_use.push_back(id);
            original.read(&mut self.recipes);
        }
        let shader = original.shader.clone()?;
        if let Some(twin) = original.twins.iter().find(|twin| twin.seat == seat) {
            twin.tell(&self.shared_uniforms);
            return Some(twin.clone());
        }
        let next_pass = original.next_pass.clone().filter(|_| pass < MAX_PASSES);
        let next_pass = next_pass.and_then(|next| self.twin_of_pass(&next, seat, user, pass + 1));

        let original = self.originals.get_mut(&id)?;
        let mut twin = ShaderMaterial::new_gd();
        twin.set_shader(&shader);
        twin.set_render_priority(material.get_render_priority());
        twin.set_next_pass(next_pass.as_ref().map(|next| &next.material));
        for (name, value) in original.mirror.values() {
            twin.set_shader_parameter(name, value);
        }
        let instance =
            seat.instance_center.map_or(Vector4::ZERO, |at| Vector4::new(at.x, at.y, at.z, 1.0));
        twin.set_shader_parameter("angle_cull_anchor", &(seat.anchor as f32 / 4096.0).to_variant());
        twin.set_shader_parameter("angle_cull_instance", &instance.to_variant());
        self.shared_uniforms.tell(&mut twin);
        let shared_uniforms = RefCell::new(self.shared_uniforms.clone());
        original.twins.push(Rc::new(Twin { material: twin, seat, next_pass, shared_uniforms }));
        original.twins.last().cloned()
    }

    /// Has twins give each pixel its room's air, or no longer. Returns whether that is a change,
    /// after which every wearer has to come back for new twins.
    pub fn set_has_air(&mut self, has_air: bool) -> bool {
        let has_changed = self.recipes.set_has_air(has_air);
        if has_changed {
            for original in self.originals.values_mut() {
                original.read(&mut self.recipes);
            }
        }
        has_changed
    }

    /// Brings the twins that are worn up to date with the viewer and with their originals.
    pub fn update(&mut self, shared_uniforms: SharedUniforms) {
        let has_moved = *self.shared_uniforms != shared_uniforms;
        if has_moved {
            self.shared_uniforms = Rc::new(shared_uniforms);
        }
        self.in_use
            .retain(|id| self.originals.get(id).is_some_and(|it| it.worn().next().is_some()));
        self.frame = self.frame.wrapping_add(1);
        let is_due = self.frame.is_multiple_of(FRAMES_PER_READ);
        for (place, id) in self.in_use.iter().enumerate() {
            let Some(original) = self.originals.get_mut(id) else { continue };
            if has_moved {
                for twin in original.worn() {
                    twin.tell(&self.shared_uniforms);
                }
            }
            if place == 0 && is_due {
                original.read(&mut self.recipes);
            } else if original.mirror.may_have_changed() {
                original.copy_uniforms();
            }
        }
        self.in_use.rotate_left(self.in_use.len().min(is_due.into()));
    }

    /// Lets go of the materials that nothing else uses, and of twins that are unlikely to be worn again.
    pub fn tidy(&mut self) {
        self.originals.retain(|_, original| {
            original
                .twins
                .retain(|twin| Rc::strong_count(twin) > 1 || twin.seat.anchor.is_multiple_of(1024));
            original.mirror.material.get_reference_count() > 1
        });
        self.recipes.tidy();
    }
}

impl Original {
    fn worn(&self) -> impl Iterator<Item = &Rc<Twin>> {
        self.twins.iter().filter(|twin| Rc::strong_count(twin) > 1)
    }

    /// Reads everything. If more than values have changed, the twins are dropped, and their
    /// wearers come back for new ones.
    fn read(&mut self, recipes: &mut Recipes) {
        let Recipe { shader, uniforms, complaint } = recipes.of(&self.mirror.material);
        let next_pass = self.mirror.material.get_next_pass();
        let priority = self.mirror.material.get_render_priority();
        let is_same = self.mirror.follows(&uniforms)
            && self
                .twins
                .first()
                .is_none_or(|twin| twin.material.get_render_priority() == priority);
        if !is_same || shader != self.shader || next_pass != self.next_pass {
            self.twins.clear();
            self.mirror.follow(uniforms);
            (self.shader, self.next_pass) = (shader, next_pass);
        }
        if let Some(new) = complaint.as_ref().filter(|_| complaint != self.complaint)
            && let Some(user) = scene::in_tree(self.user)
        {
            scene::warn(&user, format!("{new}, so it appears and disappears whole at the seam"));
        }
        self.complaint = complaint;
        self.mirror.may_have_changed();
        self.copy_uniforms();
    }

    fn copy_uniforms(&mut self) {
        self.mirror.copy_changes(|name, value| {
            for twin in &self.twins {
                twin.material.clone().set_shader_parameter(name, value);
            }
        });
    }
}
