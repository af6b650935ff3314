//! Describes a `BaseMaterial3D` to `angle_standard.gdshaderinc`, since its own shader cannot be read.

use godot::classes::base_material_3d::{DiffuseMode, TextureParam};
use godot::classes::{BaseMaterial3D, Material, OrmMaterial3D, StandardMaterial3D, Texture2D};
use godot::prelude::*;

use crate::support::{shaders, shared};

/// Properties whose value picks a render mode. An empty one is the default.
const MODES: [(&str, &[&str]); 17] = [
    ("use_particle_trails", &["", "particle_trails"]),
    ("subsurf_scatter_skin_mode", &["", "sss_mode_skin"]),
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
const FEATURES: &[(&str, &[&str])] = &[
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
    ("bent_normal_enabled", &["bent_normal_texture"]),
    ("anisotropy_enabled", &["anisotropy_flowmap", "anisotropy"]),
    ("subsurf_scatter_enabled", &["subsurf_scatter_texture", "subsurf_scatter_strength"]),
    (
        "subsurf_scatter_transmittance_enabled",
        &[
            "subsurf_scatter_transmittance_texture",
            "subsurf_scatter_transmittance_color",
            "subsurf_scatter_transmittance_depth",
            "subsurf_scatter_transmittance_boost",
        ],
    ),
    ("detail_enabled", &["detail_albedo", "detail_normal", "detail_mask", "detail_blend_mode"]),
    (
        "refraction_enabled",
        &["refraction_texture", "refraction_scale", "refraction_texture_channel"],
    ),
    ("proximity_fade_enabled", &["proximity_fade_distance"]),
    ("heightmap_deep_parallax", &[]),
    ("uv2_triplanar", &["uv2_triplanar_sharpness", "uv2_scale", "uv2_offset"]),
    ("uv2_world_triplanar", &[]),
    ("fixed_size", &[]),
    ("use_point_size", &["point_size"]),
    ("use_z_clip_scale", &["z_clip_scale"]),
    ("use_fov_override", &["fov_override"]),
];

const HEIGHTMAP: &[&str] = &[
    "heightmap_texture",
    "heightmap_scale",
    "heightmap_min_layers",
    "heightmap_max_layers",
    "heightmap_flip_tangent",
    "heightmap_flip_binormal",
    "heightmap_flip_texture",
];

const SEPARATE_MAPS: &[&str] = &[
    "metallic_specular",
    "metallic_texture",
    "metallic_texture_channel",
    "roughness_texture",
    "roughness_texture_channel",
];

/// By the bits of `stencil_flags`, and by the value of `stencil_compare`.
const STENCIL_FLAGS: [&str; 3] = ["read", "write", "write_depth_fail"];
const STENCIL_COMPARISONS: [&str; 7] =
    ["always", "less", "equal", "less_or_equal", "greater", "not_equal", "greater_or_equal"];

/// The properties that users animate. They are looked at in every frame, and the rest now and then.
#[derive(PartialEq)]
pub struct Animated {
    colors: [Color; 2],
    texture: Option<Gd<Texture2D>>,
    numbers: [f32; 3],
    uv: [Vector3; 2],
}

impl Animated {
    /// The getters are several times as fast as reading properties by name.
    pub fn of(material: &BaseMaterial3D) -> Self {
        Self {
            colors: [material.get_albedo(), material.get_emission()],
            texture: material.get_texture(TextureParam::ALBEDO),
            numbers: [
                material.get_emission_energy_multiplier(),
                material.get_metallic(),
                material.get_roughness(),
            ],
            uv: [material.get_uv1_offset(), material.get_uv1_scale()],
        }
    }
}

/// The lines that go before the include, and the values of its uniforms.
pub struct Description {
    /// Goes in front of the include.
    pub preamble: String,
    /// The properties that are uniforms of the same name.
    pub uniforms: Vec<&'static str>,
}

/// Reads a material's switches and choices as numbers.
struct Choices<'a>(&'a Gd<BaseMaterial3D>);

impl Choices<'_> {
    fn number(&self, property: &str) -> usize {
        let value = self.0.get(property);
        value.try_to::<u32>().map_or_else(|_| value.booleanize().into(), |number| number as usize)
    }

    fn is_on(&self, property: &str) -> bool {
        self.number(property) != 0
    }

    /// Alpha scissor, or alpha hash.
    fn is_cut_out(&self) -> bool {
        matches!(self.number("transparency"), 2 | 3)
    }

    fn render_modes(&self) -> String {
        // Some settings count only while another is on, as in the shader that Godot writes.
        let choice = |property: &str| match property {
            "alpha_antialiasing_mode" if !self.is_cut_out() => 0,
            "depth_test" if self.is_on("no_depth_test") => 0,
            "subsurf_scatter_skin_mode" if !self.is_on("subsurf_scatter_enabled") => 0,
            "depth_draw_mode" if self.is_on("refraction_enabled") => 1,
            _ => self.number(property),
        };
        let modes = MODES.iter().filter_map(|(property, modes)| modes.get(choice(property)));
        let modes: Vec<&str> = modes.copied().filter(|mode| !mode.is_empty()).collect();
        format!("render_mode {};\n", modes.join(", "))
    }

    fn stencil_mode(&self) -> Option<String> {
        let flags = self.is_on("stencil_mode").then(|| self.number("stencil_flags"))?;
        let uses = (0..STENCIL_FLAGS.len()).filter(|bit| flags >> bit & 1 != 0);
        let uses = uses.map(|bit| STENCIL_FLAGS[bit]).collect::<Vec<_>>().join(", ");
        let comparison = STENCIL_COMPARISONS.get(self.number("stencil_compare"))?;
        let reference = self.number("stencil_reference");
        (flags != 0).then(|| format!("stencil_mode {uses}, compare_{comparison}, {reference};\n"))
    }

    fn sampling(&self) -> String {
        let filter = self.number("texture_filter").min(FILTERS.len() - 1);
        let repeat = if self.is_on("texture_repeat") { "repeat_enable" } else { "repeat_disable" };
        // Each nearest filter is followed by its linear one, which a height map always has.
        let (own, smooth) = (FILTERS[filter], FILTERS[filter | 1]);
        format!("#define SAMPLING {own}, {repeat}\n#define SMOOTH_SAMPLING {smooth}, {repeat}\n")
    }

    /// As `FEATURES`, for the defines that follow from more than one switch.
    fn derived_features(&self) -> Vec<(&'static str, &'static [&'static str])> {
        let [transparency, billboard, fade] =
            ["transparency", "billboard_mode", "distance_fade_mode"].map(|it| self.number(it));
        let is_orm = self.0.clone().try_cast::<OrmMaterial3D>().is_ok();
        let is_blended =
            ["shadow_to_opacity", "proximity_fade_enabled"].iter().any(|it| self.is_on(it));
        let is_smoothed = self.is_cut_out() && self.is_on("alpha_antialiasing_mode");
        let has_relief = self.is_on("heightmap_enabled") && !self.is_on("uv1_triplanar");
        let has_second_layer = self.is_on("detail_uv_layer");
        let sheet = &["particles_anim_h_frames", "particles_anim_v_frames", "particles_anim_loop"];
        let distances = &["distance_fade_min_distance", "distance_fade_max_distance"];
        // Each has its define, whether that is wanted, and the properties that it brings in.
        let all: [(&str, bool, &[&str]); 15] = [
            ("orm", is_orm, &["orm_texture"]),
            ("separate_maps", !is_orm, SEPARATE_MAPS),
            ("transparent", transparency != 0 || fade == 1 || is_blended, &[]),
            ("scissored", transparency == 2, &["alpha_scissor_threshold"]),
            ("hashed", transparency == 3, &["alpha_hash_scale"]),
            ("smooth_cutout", is_smoothed, &["alpha_antialiasing_edge"]),
            ("billboard", billboard != 0, &[]),
            ("billboard_upright", billboard == 2, &[]),
            ("billboard_particles", billboard == 3, sheet),
            ("heightmap_enabled", has_relief, HEIGHTMAP),
            ("scaled_uv2", has_second_layer, &["uv2_scale", "uv2_offset"]),
            ("detail_on_uv2", has_second_layer && self.is_on("detail_enabled"), &[]),
            ("distance_fade", fade != 0, distances),
            ("distance_fade_alpha", fade == 1, &[]),
            ("distance_fade_whole", fade == 3, &[]),
        ];
        all.into_iter().filter(|(_, is_on, _)| *is_on).map(|(name, _, with)| (name, with)).collect()
    }
}

/// Materials with the same switches get the same preamble, and so share a shader.
pub fn describe(material: &Gd<BaseMaterial3D>) -> Description {
    let choices = Choices(material);
    let mut preamble = format!("shader_type spatial;\n{}", choices.render_modes());
    preamble += &choices.stencil_mode().unwrap_or_default();
    preamble += &choices.sampling();
    let mut uniforms =
        vec!["albedo_color", "albedo_texture", "metallic", "roughness", "uv1_offset", "uv1_scale"];
    let switched = FEATURES.iter().copied().filter(|(switch, _)| choices.is_on(switch));
    for (name, properties) in switched.chain(choices.derived_features()) {
        preamble += &format!("#define {}\n", name.to_uppercase());
        uniforms.extend(properties);
    }
    Description { preamble, uniforms }
}

/// Whether Godot draws it after the opaque scene.
pub fn is_see_through(material: &Gd<BaseMaterial3D>) -> bool {
    let choices = Choices(material);
    let switches =
        ["blend_mode", "refraction_enabled", "proximity_fade_enabled", "shadow_to_opacity"];
    matches!(choices.number("transparency"), 1 | 4)
        || choices.number("distance_fade_mode") == 1
        || switches.iter().any(|switch| choices.is_on(switch))
}

/// What Godot draws a surface with that has no material.
pub fn fallback() -> Gd<Material> {
    shared::resource("default material", || {
        let mut material = StandardMaterial3D::new_gd();
        // Its albedo is 0.6 as a shader has it, which is linear except in Compatibility.
        let grey = if shaders::is_compatibility() { 0.6 } else { 0.7977 };
        material.set_albedo(Color::from_rgb(grey, grey, grey));
        material.set_diffuse_mode(DiffuseMode::LAMBERT);
        material.set_roughness(0.8);
        material.set_metallic(0.2);
        material.upcast()
    })
}
