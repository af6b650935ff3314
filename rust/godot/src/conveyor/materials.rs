//! A belt's default materials. They are standard ones, so that turn space can cut them.

use godot::classes::base_material_3d::{TextureFilter, TextureParam};
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, Material, StandardMaterial3D};
use godot::prelude::*;

/// Dark crescent slats, as on a baggage belt, which bulge the way that the curve runs.
pub fn rubber() -> Gd<Material> {
    const SIZE: i32 = 128;
    let shade = |texel: i32| {
        let (across, along) =
            ((texel % SIZE) as f32 / SIZE as f32 - 0.5, (texel / SIZE) as f32 / SIZE as f32);
        let within_slat = ((along + across * across * 0.6) * 3.0).fract();
        let edge = (within_slat.min(1.0 - within_slat) / 0.05).min(1.0);
        (22.0 + edge * (30.0 + 22.0 * within_slat)) as u8
    };
    let texels: PackedByteArray = (0..SIZE * SIZE).map(shade).collect();
    let mut material = StandardMaterial3D::new_gd();
    if let Some(mut image) = Image::create_from_data(SIZE, SIZE, false, Format::L8, &texels) {
        image.convert(Format::RGBA8);
        image.generate_mipmaps();
        material
            .set_texture(TextureParam::ALBEDO, ImageTexture::create_from_image(&image).as_ref());
    }
    material.set_texture_filter(TextureFilter::LINEAR_WITH_MIPMAPS_ANISOTROPIC);
    material.set_roughness(0.8);
    material.set_specular(0.25);
    material.upcast()
}

pub fn steel() -> Gd<Material> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_albedo(Color::from_rgb(0.72, 0.74, 0.77));
    material.set_metallic(0.6);
    material.set_roughness(0.35);
    material.upcast()
}
