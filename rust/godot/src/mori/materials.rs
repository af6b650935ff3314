//! The village's default materials, which need no texture files.

use godot::classes::Material;
use godot::prelude::*;
use shikake_core::mori::Part;

use crate::support::shaders;

pub fn default_for(part: Part) -> Gd<Material> {
    // The colour, the width of a board or 0, the size of the grain along U and V, and its relief.
    let (color, board_width, grain, relief) = match part {
        Part::Deck => (Color::from_rgb(0.68, 0.50, 0.33), 0.24, Vector2::new(1.0, 0.04), 0.15),
        Part::Trim => (Color::from_rgb(0.50, 0.33, 0.21), 0.0, Vector2::new(1.0, 0.04), 0.2),
        Part::Underside => (Color::from_rgb(0.50, 0.37, 0.26), 0.48, Vector2::new(1.0, 0.06), 0.15),
        Part::Rope => (Color::from_rgb(0.78, 0.67, 0.47), 0.0, Vector2::new(0.25, 0.02), 0.3),
        Part::Bark => (Color::from_rgb(0.42, 0.32, 0.25), 0.0, Vector2::new(0.2, 1.6), 1.0),
        Part::Leaves => return shaders::material("mori_leaves.gdshader").upcast(),
    };
    let mut material = shaders::material("mori_wood.gdshader");
    let uniforms = [
        ("color", color.to_variant()),
        ("board_width", board_width.to_variant()),
        ("grain_size", grain.to_variant()),
        ("relief", relief.to_variant()),
    ];
    shaders::set_uniforms(&mut material, &uniforms);
    material.upcast()
}
