//! The default materials of belts and devices. They are standard ones, so that turn space can cut them.

use godot::classes::base_material_3d::{
    DiffuseMode, Feature, ShadingMode, TextureFilter, TextureParam,
};
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, Material, StandardMaterial3D};
use godot::prelude::*;
use shikake_core::conveyor::grain::{self, Texel};

use crate::support::shared;

const SIZE: i32 = 256;

/// The look of a belt's surface.
#[derive(Clone, Copy, PartialEq)]
pub enum Finish {
    Slats,
    Rubber,
    Rollers,
}

/// Each belt scrolls a material of its own.
pub fn surface(kind: Finish) -> Gd<Material> {
    let mut material = lit();
    let (name, grain, repeats): (_, fn(f32, f32) -> Texel, _) = match kind {
        Finish::Rubber => ("rubber", grain::rubber, 2.0),
        Finish::Rollers => ("rollers", grain::roller, 5.0),
        Finish::Slats => ("slats", grain::slats, 1.0),
    };
    let shade = shared::resource(&format!("belt {name} shade"), || texture(grain, false));
    material.set_texture(TextureParam::ALBEDO, &shade);
    material.set_texture_filter(TextureFilter::LINEAR_WITH_MIPMAPS_ANISOTROPIC);
    material.set_uv1_scale(Vector3::new(1.0, repeats, 1.0));
    if kind == Finish::Rollers {
        material.set_metallic(0.7);
        material.set_roughness(0.35);
    } else {
        let relief = shared::resource(&format!("belt {name} relief"), || texture(grain, true));
        material.set_feature(Feature::NORMAL_MAPPING, true);
        material.set_texture(TextureParam::NORMAL, &relief);
        material.set_roughness(0.7);
        material.set_specular(0.3);
    }
    material.upcast()
}

fn texture(grain: fn(f32, f32) -> Texel, is_relief: bool) -> Gd<ImageTexture> {
    let level = |index: i32| {
        let texel = grain((index % SIZE) as f32 / SIZE as f32, (index / SIZE) as f32 / SIZE as f32);
        if is_relief { texel.height } else { texel.shade }
    };
    let levels: PackedFloat32Array = (0..SIZE * SIZE).flat_map(|index| [level(index); 3]).collect();
    let image = Image::create_from_data(SIZE, SIZE, false, Format::RGBF, &levels.to_byte_array());
    let texture = image.and_then(|mut image| {
        match is_relief {
            true => image.bump_map_to_normal_map_ex().bump_scale(3.0).done(),
            false => image.convert(Format::RGBA8),
        }
        image.generate_mipmaps();
        ImageTexture::create_from_image(&image)
    });
    texture.unwrap_or_else(ImageTexture::new_gd)
}

pub fn steel() -> Gd<Material> {
    plain(Color::from_rgb(0.72, 0.74, 0.77), 0.6, 0.35)
}

pub fn paint(color: Color) -> Gd<Material> {
    plain(color, 0.0, 0.5)
}

pub fn glow(color: Color) -> Gd<Material> {
    let make = || {
        let mut material = StandardMaterial3D::new_gd();
        material.set_albedo(color);
        material.set_shading_mode(ShadingMode::UNSHADED);
        material
    };
    shared::resource(&format!("belt glow {color}"), make).upcast()
}

fn plain(color: Color, metallic: f32, roughness: f32) -> Gd<Material> {
    let make = || {
        let mut material = lit();
        material.set_albedo(color);
        material.set_metallic(metallic);
        material.set_roughness(roughness);
        material
    };
    shared::resource(&format!("belt {color} {metallic} {roughness}"), make).upcast()
}

fn lit() -> Gd<StandardMaterial3D> {
    let mut material = StandardMaterial3D::new_gd();
    // It looks much like the default, and is cheaper on a headset.
    material.set_diffuse_mode(DiffuseMode::LAMBERT);
    material
}
