//! The village's default materials, which need no texture files.

use godot::classes::base_material_3d::{CullMode, Feature, Flags, TextureParam, Transparency};
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, Material, ShaderMaterial, StandardMaterial3D};
use godot::prelude::*;
use shikake_core::mori::Surface;

use super::woods;
use crate::support::shaders;

const GLOW: Color = Color::from_rgb(1.5, 1.05, 0.55);
/// So that rooms are not black at night, with no real light.
const LAMPLIGHT: Color = Color::from_rgb(0.24, 0.16, 0.09);

/// How `mori_wood.gdshader` draws a surface.
struct Wood {
    color: Color,
    /// 0 if it is not made of boards.
    board_width: f32,
    /// The grain's size along U and V.
    grain: Vector2,
    relief: f32,
}

fn wood(part: Surface) -> Wood {
    let wood = |[red, green, blue]: [f32; 3], board_width, grain, relief| Wood {
        color: Color::from_rgb(red, green, blue),
        board_width,
        grain: Vector2::from_array(grain),
        relief,
    };
    match part {
        Surface::Deck => wood([0.66, 0.50, 0.35], 0.24, [1.0, 0.04], 0.15),
        Surface::Trim => wood([0.48, 0.33, 0.22], 0.0, [1.0, 0.04], 0.2),
        Surface::Underside => wood([0.50, 0.37, 0.26], 0.48, [1.0, 0.06], 0.15),
        Surface::Rope => wood([0.78, 0.67, 0.47], 0.0, [0.25, 0.02], 0.3),
        Surface::Bark => wood([0.40, 0.32, 0.26], 0.0, [0.17, 1.3], 1.0),
        Surface::Leaves => wood([0.38, 0.56, 0.2], 0.0, [1.0, 1.0], 0.0),
        Surface::Wall => wood([0.86, 0.79, 0.64], 0.0, [0.025, 0.025], 0.12),
        Surface::Roof => wood([0.58, 0.29, 0.2], 0.2, [0.6, 0.03], 0.25),
        Surface::Interior => wood([0.72, 0.55, 0.37], 0.24, [1.0, 0.04], 0.15),
        Surface::Paint => wood([0.72, 0.3, 0.2], 0.0, [0.1, 0.1], 0.05),
        Surface::Lamp => wood([0.5, 0.35, 0.2], 0.0, [1.0, 1.0], 0.0),
    }
}

/// For `Tint::Straw` and `Tint::Slate`.
fn other_tints(part: Surface) -> Option<[Color; 2]> {
    match part {
        Surface::Roof => Some([Color::from_rgb(0.7, 0.56, 0.3), Color::from_rgb(0.29, 0.4, 0.45)]),
        // The caps of lanterns.
        Surface::Lamp => Some([wood(Surface::Trim).color; 2]),
        Surface::Paint => {
            Some([Color::from_rgb(0.93, 0.76, 0.34), Color::from_rgb(0.18, 0.42, 0.6)])
        }
        _ => None,
    }
}

pub fn default_for(part: impl Into<Surface>) -> Gd<ShaderMaterial> {
    let part = part.into();
    if part == Surface::Leaves {
        return woods::plain_leaves();
    }
    let Wood { color, board_width, grain, relief } = wood(part);
    // A shader that moves its vertices is dearer in shadows, so only what hangs has one.
    let preamble =
        if matches!(part, Surface::Lamp | Surface::Paint) { "#define HANGS\n" } else { "" };
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(&shaders::compile(preamble, "mori_wood.gdshader"));
    let [straw, slate] = other_tints(part).unwrap_or([color; 2]);
    let glow = match part {
        Surface::Lamp => GLOW,
        Surface::Interior => LAMPLIGHT,
        _ => Color::BLACK,
    };
    let uniforms = [
        ("color", color.to_variant()),
        ("board_width", board_width.to_variant()),
        ("grain_size", grain.to_variant()),
        ("grain_map", woods::grain_map().to_variant()),
        ("relief", relief.to_variant()),
        ("moss", if part == Surface::Bark { 0.45 } else { 0.0 }.to_variant()),
        ("ribs", if part == Surface::Lamp { 22.0 } else { 0.0 }.to_variant()),
        ("glow", glow.to_variant()),
        ("straw_color", straw.to_variant()),
        ("slate_color", slate.to_variant()),
    ];
    shaders::set_uniforms(&mut material, &uniforms);
    material
}

/// A user's material made from `mori_wood.gdshader` need not bring a grain map of its own.
pub fn offer_grain(material: &Gd<Material>) {
    let own = material.clone().try_cast::<ShaderMaterial>().ok();
    let Some(mut shader) = own.and_then(|own| own.get_shader()) else { return };
    let is_wood = shader.get_path().ends_with("/mori_wood.gdshader");
    if is_wood && shader.get_default_texture_parameter("grain_map").is_none() {
        shader.set_default_texture_parameter("grain_map", &woods::grain_map());
    }
}

/// A plainer likeness that glTF can carry. Its texture covers a unit of UV.
pub fn standard_for(part: Surface) -> Gd<Material> {
    const SIDE: i32 = 128;
    // The same number from 0 to 1 for the same cell, every time.
    let scatter = |cell: f32| ((cell * 12.9898).sin() * 43758.547).rem_euclid(1.0);
    // A brightness and an alpha. The material's albedo gives the colour.
    let texel = |uv: Vector2| match part {
        Surface::Leaves => {
            let (cell, within) =
                ((uv * 5.0).floor(), uv * 5.0 - (uv * 5.0).floor() - Vector2::splat(0.5));
            let character = scatter(cell.x + cell.y * 7.0);
            let leaf = within.rotated(character * 6.3) * 1.8;
            let is_leaf = leaf.y.abs() < 0.7 * (1.0 - leaf.x * leaf.x)
                && cell.distance_to(Vector2::splat(2.0)) < 2.4;
            (0.8 + 0.2 * character, f32::from(is_leaf))
        }
        // The gaps between four boards.
        Surface::Deck | Surface::Underside | Surface::Interior | Surface::Roof
            if (uv.y * 4.0).fract() < 0.04 =>
        {
            (0.4, 1.0)
        }
        Surface::Deck | Surface::Underside | Surface::Interior | Surface::Roof => {
            (0.75 + 0.17 * scatter((uv.y * 4.0).floor()) + 0.08 * scatter(uv.y * 64.0), 1.0)
        }
        Surface::Wall | Surface::Paint => (1.0, 1.0),
        Surface::Bark => (
            0.6 + 0.4
                * scatter(
                    (uv.x * 16.0 + (uv.y * std::f32::consts::TAU).sin() * 0.4)
                        .rem_euclid(16.0)
                        .floor(),
                ),
            1.0,
        ),
        _ => (0.88 + 0.12 * scatter(uv.y * 64.0), 1.0),
    };
    let mut image =
        Image::create_empty(SIDE, SIDE, false, Format::RGBA8).expect("the size is sound");
    for (x, y) in (0..SIDE * SIDE).map(|index| (index % SIDE, index / SIDE)) {
        let (shade, alpha) = texel(Vector2::new(x as f32, y as f32) / SIDE as f32);
        image.set_pixel(x, y, Color::from_rgba(shade, shade, shade, alpha));
    }
    image.generate_mipmaps();
    let mut material = StandardMaterial3D::new_gd();
    material.set_name(&format!("{part:?}"));
    material.set_albedo(wood(part).color);
    material.set_texture(TextureParam::ALBEDO, ImageTexture::create_from_image(&image).as_ref());
    if part == Surface::Leaves {
        material.set_transparency(Transparency::ALPHA_SCISSOR);
        material.set_cull_mode(CullMode::DISABLED);
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    }
    material.set_feature(Feature::EMISSION, part == Surface::Lamp);
    material.set_emission(GLOW * (1.0 / GLOW.r));
    material.upcast()
}
