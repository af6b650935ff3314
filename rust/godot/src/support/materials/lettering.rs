//! Labels and sprites have no material of their own to copy, so this writes one for each surface.

use godot::classes::{GeometryInstance3D, Material, RenderingServer, StandardMaterial3D};
use godot::prelude::*;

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
    let transparency = match node.get("alpha_cut").try_to::<i64>() {
        _ if node.get("transparent") == false.to_variant() => 0,
        Ok(1) => 2,
        Ok(2) => 4,
        Ok(3) => 3,
        _ => 1,
    };
    for (surface, material) in (0..).zip(materials) {
        let own = server.mesh_surface_get_material(mesh, surface);
        let parameter = |name: &str| {
            if own.is_valid() { server.material_get_param(own, name) } else { Variant::nil() }
        };
        // A label lays out all its outlines before its letters.
        let is_outline = has_outline && surface < count / 2;
        let mut settings = vec![
            ("transparency", transparency.to_variant()),
            ("shading_mode", i64::from(node.get("shaded").booleanize()).to_variant()),
            ("cull_mode", (2 * i64::from(node.get("double_sided").booleanize())).to_variant()),
            ("billboard_mode", node.get("billboard")),
            (
                "render_priority",
                node.get(if is_outline { "outline_render_priority" } else { "render_priority" }),
            ),
            ("albedo_texture_msdf", parameter("msdf_pixel_range").booleanize().to_variant()),
            ("texture_repeat", false.to_variant()),
        ];
        settings
            .extend(["msdf_pixel_range", "msdf_outline_size"].map(|name| (name, parameter(name))));
        settings.extend(
            ["vertex_color_use_as_albedo", "vertex_color_is_srgb", "billboard_keep_scale"]
                .map(|name| (name, true.to_variant())),
        );
        let same_names = [
            "no_depth_test",
            "fixed_size",
            "texture_filter",
            "alpha_scissor_threshold",
            "alpha_hash_scale",
            "alpha_antialiasing_mode",
            "alpha_antialiasing_edge",
        ];
        settings.extend(same_names.map(|name| (name, node.get(name))));
        for (name, value) in settings {
            if !value.is_nil() && material.get(name) != value {
                material.set(name, &value);
            }
        }
        material.set_meta(TEXTURE, &parameter("texture_albedo"));
    }
}
