//! Draws a sea: its surface, a twin that casts its shadow, and the fog inside it.

use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::classes::image::Format;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{
    ArrayMesh, Image, ImageTexture, Mesh, MeshInstance3D, PlaneMesh, ShaderMaterial,
};
use godot::prelude::*;
use shikake_core::cloud_sea::grid::{self, LEVELS};
use shikake_core::cloud_sea::puffs;

use crate::support::{meshes, scene, shaders, shared};

/// Coarser levels, from 64 m out, would cast jagged shadows.
const SHADOW_LEVELS: usize = 4;
const FOG_SUBDIVISIONS: i32 = 23;

/// What the shaders are compiled for.
#[derive(Clone, Copy, PartialEq)]
pub struct Quality {
    pub depth_fade: bool,
    pub puff_steps: i64,
}

/// Where the sea is drawn in this frame.
#[derive(Clone, Copy, PartialEq)]
pub struct Placement {
    pub to_world: Transform3D,
    /// The middle of the finest level, in the sea's space.
    pub focus: Vector2,
    pub half_size: Vector2,
    /// The surface stays within this of the sea's level.
    pub relief: f32,
    pub has_fog: bool,
    pub casts_shadow: bool,
    pub layers: u32,
}

struct Layer {
    instance: Gd<MeshInstance3D>,
    material: Gd<ShaderMaterial>,
}

impl Layer {
    fn new(sea: &mut Node, name: &str, mesh: Gd<Mesh>, shadows: ShadowCastingSetting) -> Self {
        let (mut instance, material) = (MeshInstance3D::new_alloc(), ShaderMaterial::new_gd());
        instance.set_name(name);
        instance.set_mesh(&mesh);
        instance.set_as_top_level(true);
        instance.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        instance.set_gi_mode(GiMode::DISABLED);
        instance.set_material_override(&material);
        instance.set_cast_shadows_setting(shadows);
        scene::add_internal(sea, &instance);
        Self { instance, material }
    }
}

pub struct Surface {
    /// A blended surface casts no shadow, hence the twin.
    layers: [Layer; 3],
    quality: Option<Quality>,
    placement: Option<Placement>,
    /// What has not changed is not sent again, which lets the editor rest.
    sent: Vec<(&'static str, Variant)>,
}

impl Surface {
    pub fn new(sea: &mut Node) -> Self {
        let [whole, near] = [LEVELS, SHADOW_LEVELS]
            .map(|levels| shared::resource(&format!("cloud grids {levels}"), || grids_of(levels)));
        let mut screen = PlaneMesh::new_gd();
        screen.set_subdivide_width(FOG_SUBDIVISIONS);
        screen.set_subdivide_depth(FOG_SUBDIVISIONS);
        let mut layers = [
            Layer::new(sea, "Surface", whole, ShadowCastingSetting::OFF),
            Layer::new(sea, "Shadow", near, ShadowCastingSetting::SHADOWS_ONLY),
            Layer::new(sea, "Fog", screen.upcast(), ShadowCastingSetting::OFF),
        ];
        // Other blended things lie over the surface, and under the fog.
        layers[0].material.set_render_priority(-1);
        layers[2].material.set_render_priority(100);
        let picture = shared::resource("cloud puffs", puff_texture);
        Self { layers, quality: None, placement: None, sent: vec![("puffs", picture.to_variant())] }
    }

    pub fn set_quality(&mut self, quality: Quality) {
        if self.quality.replace(quality) == Some(quality) {
            return;
        }
        let fade = if quality.depth_fade { "#define DEPTH_FADE\n" } else { "" };
        let steps = format!("{fade}#define PUFF_STEPS {}\n", quality.puff_steps);
        let shaders = [
            (&*steps, "cloud_sea.gdshader"),
            ("", "cloud_shadow.gdshader"),
            (fade, "cloud_fog.gdshader"),
        ];
        for (layer, (preamble, name)) in self.layers.iter_mut().zip(shaders) {
            layer.material.set_shader(&shaders::compile(preamble, name));
            shaders::set_uniforms(&mut layer.material, &self.sent);
        }
    }

    pub fn set_uniforms(&mut self, uniforms: impl IntoIterator<Item = (&'static str, Variant)>) {
        for (name, value) in uniforms {
            if !self.sent.iter().any(|sent| sent.0 == name && sent.1 == value) {
                for layer in &mut self.layers {
                    layer.material.set_shader_parameter(name, &value);
                }
                self.sent.retain(|sent| sent.0 != name);
                self.sent.push((name, value));
            }
        }
    }

    pub fn place(&mut self, placement: Placement) {
        if self.placement.replace(placement) == Some(placement) {
            return;
        }
        let Placement { focus, half_size, relief, .. } = placement;
        let reach = Vector2::splat(grid::extent(LEVELS));
        let (low, high) =
            ((focus - reach).coord_max(-half_size), (focus + reach).coord_min(half_size));
        let bounds = |height: f32| {
            let size = Vector3::new(high.x - low.x, 2.0 * height, high.y - low.y);
            Aabb::new(Vector3::new(low.x, -height, low.y), size)
        };
        let states = [
            (bounds(relief), true),
            (bounds(relief + 2.0), placement.casts_shadow),
            (bounds(1e4).grow(1.0), placement.has_fog),
        ];
        for (Layer { instance, .. }, (bounds, is_shown)) in self.layers.iter_mut().zip(states) {
            instance.set_transform(placement.to_world);
            instance.set_custom_aabb(bounds);
            instance.set_layer_mask(placement.layers);
            instance.set_visible(is_shown);
        }
    }
}

fn grids_of(levels: usize) -> Gd<Mesh> {
    let mut mesh = ArrayMesh::new_gd();
    meshes::add_surface(&mut mesh, &grid::mesh(levels), None);
    mesh.upcast()
}

fn puff_texture() -> Gd<ImageTexture> {
    let (side, bytes) = (puffs::SIDE as i32, PackedByteArray::from(puffs::picture()));
    let mut image = Image::create_from_data(side, side, false, Format::RGBA8, &bytes)
        .expect("the bytes fill the image");
    image.generate_mipmaps();
    let mut texture = ImageTexture::new_gd();
    texture.set_image(&image);
    texture
}
