//! Labels and sprites have no material of their own to copy, so this writes one for each surface.

use godot::classes::base_material_3d::{CullMode, ShadingMode, Transparency};
use godot::classes::label_3d::AlphaCutMode;
use godot::classes::{GeometryInstance3D, Material, RenderingServer, StandardMaterial3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::support::globals;

/// A font's texture is only an id in the renderer, which a material's property cannot hold.
const TEXTURE: &str = "_shikake_texture";

/// Whether a material is one that `describe` has written.
pub fn is_described(material: &Gd<Material>) -> bool {
    material.has_meta(TEXTURE)
}

/// A material's property, as its twin's uniform needs it.
pub fn property(material: &Gd<Material>, name: &StringName) -> Variant {
    let value = material.get(name);
    if value.is_nil() && *name == "albedo_texture" && is_described(material) {
        return material.get_meta(TEXTURE);
    }
    value
}

/// Makes `materials` describe the surfaces of a `Label3D` or a `SpriteBase3D`.
pub fn describe(node: &Gd<GeometryInstance3D>, materials: &mut Vec<Gd<Material>>) {
    let (server, mesh) = (RenderingServer::singleton(), node.get_base());
    let count = if mesh.is_valid() { server.mesh_get_surface_count(mesh) } else { 0 };
    materials.resize_with(count as usize, || StandardMaterial3D::new_gd().upcast());

    let has_outline = node.get("outline_size").booleanize()
        && node.get("outline_modulate").try_to::<Color>().is_ok_and(|color| color.a != 0.0);
    for (surface, material) in (0..).zip(materials) {
        let own = server.mesh_surface_get_material(mesh, surface);
        let parameter = |name: &str| {
            if own.is_valid() { server.material_get_param(own, name) } else { Variant::nil() }
        };
        // A label lays out all its outlines before its letters.
        let is_outline = has_outline && surface < count / 2;
        let priority = if is_outline { "outline_render_priority" } else { "render_priority" };
        let mut settings = features(node);
        settings.extend([
            ("render_priority", node.get(priority)),
            ("albedo_texture_msdf", parameter("msdf_pixel_range").booleanize().to_variant()),
        ]);
        settings
            .extend(["msdf_pixel_range", "msdf_outline_size"].map(|name| (name, parameter(name))));
        let same_names = ["alpha_scissor_threshold", "alpha_hash_scale", "alpha_antialiasing_edge"];
        settings.extend(same_names.map(|name| (name, node.get(name))));
        apply(material, settings);
        material.set_meta(TEXTURE, &parameter("texture_albedo"));
    }
}

/// One material for each set of features. Its shader, and all that is compiled for that, would go with it.
#[derive(Default)]
struct Blanks(FxHashMap<String, Gd<Material>>);

/// What a label that has no text yet will be drawn with.
pub fn blank(node: &Gd<GeometryInstance3D>) -> Gd<Material> {
    let settings = features(node);
    globals::with(|Blanks(made)| {
        let material = made.entry(format!("{settings:?}")).or_insert_with(|| {
            let mut material = StandardMaterial3D::new_gd().upcast();
            apply(&mut material, settings);
            material.set_meta(TEXTURE, &Rid::Invalid.to_variant());
            material
        });
        material.clone()
    })
}

/// The settings that choose a shader. They are exactly those of Godot's own material for the node, so
/// that the two share a shader, and compiling one ahead serves the other.
fn features(node: &Gd<GeometryInstance3D>) -> Vec<(&'static str, Variant)> {
    let is_on = |name: &str| node.get(name).booleanize();
    let transparency = match node.get("alpha_cut").try_to() {
        _ if node.get("transparent") == false.to_variant() => Transparency::DISABLED,
        Ok(AlphaCutMode::DISCARD) => Transparency::ALPHA_SCISSOR,
        Ok(AlphaCutMode::OPAQUE_PREPASS) => Transparency::ALPHA_DEPTH_PRE_PASS,
        Ok(AlphaCutMode::HASH) => Transparency::ALPHA_HASH,
        _ => Transparency::ALPHA,
    };
    let shading = if is_on("shaded") { ShadingMode::PER_PIXEL } else { ShadingMode::UNSHADED };
    let culling = if is_on("double_sided") { CullMode::DISABLED } else { CullMode::BACK };
    let mut settings = vec![
        ("transparency", transparency.to_variant()),
        ("shading_mode", shading.to_variant()),
        ("cull_mode", culling.to_variant()),
        ("billboard_mode", node.get("billboard")),
        ("billboard_keep_scale", is_on("billboard").to_variant()),
        ("texture_repeat", false.to_variant()),
        ("vertex_color_use_as_albedo", true.to_variant()),
        ("vertex_color_is_srgb", true.to_variant()),
    ];
    let same_names = ["no_depth_test", "fixed_size", "texture_filter", "alpha_antialiasing_mode"];
    settings.extend(same_names.map(|name| (name, node.get(name))));
    settings
}

/// A nil stands for a setting that the node does not have.
fn apply(material: &mut Gd<Material>, settings: Vec<(&str, Variant)>) {
    for (name, value) in settings {
        if !value.is_nil() && material.get(name) != value {
            material.set(name, &value);
        }
    }
}
