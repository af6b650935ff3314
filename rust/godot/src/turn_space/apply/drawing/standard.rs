//! Describes a `BaseMaterial3D` to `angle_standard.gdshaderinc`, since its own shader cannot be read.

use godot::classes::{BaseMaterial3D, OrmMaterial3D};
use godot::prelude::*;

/// Properties whose value picks a render mode. An empty one is the default.
const MODES: [(&str, &[&str]); 15] = [
    ("blend_mode", &["", "blend_add", "blend_sub", "blend_mul", "blend_premul_alpha"]),
    ("cull_mode", &["", "cull_front", "cull_disabled"]),
    ("depth_draw_mode", &["", "depth_draw_always", "depth_draw_never"]),
    (
        "diffuse_mode",
        &["diffuse_burley", "diffuse_lambert", "diffuse_lambert_wrap", "diffuse_toon"],
    ),
    ("specular_mode", &["specular_schlick_ggx", "specular_toon", "specular_disabled"]),
    ("shading_mode", &["unshaded", "", "vertex_lighting"]),
    ("transparency", &["", "", "", "", "depth_prepass_alpha"]),
    ("no_depth_test", &["", "depth_test_disabled"]),
    ("depth_test", &["", "depth_test_inverted"]),
    ("disable_receive_shadows", &["", "shadows_disabled"]),
    ("disable_ambient_light", &["", "ambient_light_disabled"]),
    ("disable_fog", &["", "fog_disabled"]),
    ("disable_specular_occlusion", &["", "specular_occlusion_disabled"]),
    ("shadow_to_opacity", &["", "shadow_to_opacity"]),
    ("alpha_antialiasing_mode", &["", "alpha_to_coverage", "alpha_to_coverage_and_one"]),
];

const FILTERS: [&str; 6] = [
    "filter_nearest",
    "filter_linear",
    "filter_nearest_mipmap",
    "filter_linear_mipmap",
    "filter_nearest_mipmap_anisotropic",
    "filter_linear_mipmap_anisotropic",
];

/// Switches that become defines, with the properties that each brings in.
const FEATURES: [(&str, &[&str]); 16] = [
    ("normal_enabled", &["normal_texture", "normal_scale"]),
    (
        "emission_enabled",
        &["emission_texture", "emission", "emission_energy_multiplier", "emission_operator"],
    ),
    ("ao_enabled", &["ao_texture", "ao_texture_channel", "ao_light_affect"]),
    ("rim_enabled", &["rim_texture", "rim", "rim_tint"]),
    ("clearcoat_enabled", &["clearcoat_texture", "clearcoat", "clearcoat_roughness"]),
    ("backlight_enabled", &["backlight_texture", "backlight"]),
    ("albedo_texture_msdf", &["msdf_pixel_range", "msdf_outline_size"]),
    ("uv1_triplanar", &["uv1_triplanar_sharpness"]),
    ("grow", &["grow_amount"]),
    ("uv1_world_triplanar", &[]),
    ("albedo_texture_force_srgb", &[]),
    ("vertex_color_use_as_albedo", &[]),
    ("vertex_color_is_srgb", &[]),
    ("emission_on_uv2", &[]),
    ("ao_on_uv2", &[]),
    ("billboard_keep_scale", &[]),
];

const UNSUPPORTED: [&str; 15] = [
    "anisotropy_enabled",
    "bent_normal_enabled",
    "detail_enabled",
    "distance_fade_mode",
    "fixed_size",
    "heightmap_enabled",
    "proximity_fade_enabled",
    "refraction_enabled",
    "stencil_mode",
    "subsurf_scatter_enabled",
    "subsurf_scatter_transmittance_enabled",
    "use_fov_override",
    "use_point_size",
    "use_z_clip_scale",
    "uv2_triplanar",
];

/// The properties that users animate. They are copied every frame, and the rest now and then.
pub const LIVELY: [&str; 8] = [
    "albedo_color",
    "albedo_texture",
    "emission",
    "emission_energy_multiplier",
    "metallic",
    "roughness",
    "uv1_offset",
    "uv1_scale",
];

pub struct Description {
    /// Goes in front of the include.
    pub preamble: String,
    /// The properties that are uniforms of the same name.
    pub uniforms: Vec<&'static str>,
    pub unsupported: Vec<&'static str>,
}

pub fn describe(material: &Gd<BaseMaterial3D>) -> Description {
    let number = |property: &str| {
        let value = material.get(property);
        value
            .try_to::<u32>()
            .map_or_else(|_| usize::from(value.booleanize()), |number| number as usize)
    };
    let (transparency, billboard) = (number("transparency"), number("billboard_mode"));
    let is_cut_out = matches!(transparency, 2 | 3);
    let is_orm = material.clone().try_cast::<OrmMaterial3D>().is_ok();

    let applies = |property: &str| match property {
        "alpha_antialiasing_mode" => is_cut_out,
        "depth_test" => number("no_depth_test") == 0,
        _ => true,
    };
    let modes = MODES.iter().filter(|(property, _)| applies(property));
    let modes: Vec<_> = modes
        .filter_map(|(property, modes)| modes.get(number(property)).copied())
        .filter(|mode| !mode.is_empty())
        .collect();
    let mut preamble = format!(
        "shader_type spatial;\nrender_mode {};\n#define SAMPLING {}, {}\n",
        modes.join(", "),
        FILTERS[number("texture_filter").min(FILTERS.len() - 1)],
        if number("texture_repeat") == 0 { "repeat_disable" } else { "repeat_enable" },
    );

    let derived: [(&str, bool, &[&str]); 8] = [
        ("orm", is_orm, &["orm_texture"]),
        (
            "separate_maps",
            !is_orm,
            &[
                "metallic_specular",
                "metallic_texture",
                "metallic_texture_channel",
                "roughness_texture",
                "roughness_texture_channel",
            ],
        ),
        ("transparent", transparency != 0 || number("shadow_to_opacity") != 0, &[]),
        ("scissored", transparency == 2, &["alpha_scissor_threshold"]),
        ("hashed", transparency == 3, &["alpha_hash_scale"]),
        (
            "smooth_cutout",
            is_cut_out && number("alpha_antialiasing_mode") != 0,
            &["alpha_antialiasing_edge"],
        ),
        ("billboard", billboard != 0, &[]),
        ("billboard_upright", billboard == 2, &[]),
    ];
    let mut uniforms =
        vec!["albedo_color", "albedo_texture", "metallic", "roughness", "uv1_offset", "uv1_scale"];
    let switched =
        FEATURES.into_iter().map(|(switch, properties)| (switch, number(switch) != 0, properties));
    for (name, _, properties) in switched.chain(derived).filter(|(_, is_on, _)| *is_on) {
        preamble += &format!("#define {}\n", name.to_uppercase());
        uniforms.extend(properties);
    }
    let mut unsupported: Vec<_> =
        UNSUPPORTED.into_iter().filter(|property| number(property) != 0).collect();
    unsupported.extend((billboard == 3).then_some("particle billboard"));
    Description { preamble, uniforms, unsupported }
}
