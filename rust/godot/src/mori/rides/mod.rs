//! The rope railway and the lift.

mod any;
mod lift;
mod railway;
mod station;

pub use any::AnyRide;
use glam::Vec3;
use godot::classes::Material;
use godot::prelude::*;
pub use lift::MoriLift;
pub use railway::MoriRailway;
use shikake_core::mesh::{Mesh, Ring};

use crate::grab::ThrowGrabbable;
use crate::support::{meshes, scene, shaders};

fn ball(center: Vec3, radius: f32) -> Mesh {
    let (mut mesh, equator) = (Mesh::default(), Ring::new(center, Vec3::Y, radius));
    for bulge in [1.0, -1.0] {
        mesh.add_cap(&equator, 14, 1.0, bulge);
    }
    mesh
}

fn glowing(color: Color) -> Gd<Material> {
    let mut material = shaders::material("mori_wood.gdshader");
    shaders::set_uniforms(
        &mut material,
        &[("color", (color * 0.6).to_variant()), ("glow", color.to_variant())],
    );
    material.upcast()
}

fn add_handle(
    parent: &mut Node,
    name: &str,
    mesh: &Mesh,
    color: Color,
    carries: bool,
) -> Gd<ThrowGrabbable> {
    let mut handle = ThrowGrabbable::new_alloc();
    handle.set_name(name);
    handle.bind_mut().carries_holder = carries;
    meshes::add_instance(&mut handle, "Mesh", mesh, &glowing(color));
    scene::add_internal(parent, &handle);
    handle
}
