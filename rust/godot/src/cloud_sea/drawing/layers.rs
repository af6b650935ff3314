//! The meshes that a sea is drawn with.

use glam::Vec2;
use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{ArrayMesh, Mesh, MeshInstance3D, PlaneMesh, Shader, ShaderMaterial};
use godot::prelude::*;
use shikake_core::cloud_sea::grid::{self, LEVELS};
use shikake_core::cloud_sea::{dents, hole, wisps};

use super::frame::{BANKS, Frame, HOLES, Quality};
use super::uniforms::Uniforms;
use crate::support::convert::ToEngine;
use crate::support::precompile::{self, Layout};
use crate::support::{meshes, scene, shaders, shared};

/// The metadata by which any sea knows the layers of another.
pub const LAYER_MARK: &str = "_shikake_cloud";
/// Other blended things lie over the sea, and under its fog.
pub const FOG_PRIORITY: i32 = 100;
pub const SUNKEN_PRIORITY: i32 = -2;
const SEA_PRIORITY: i32 = SUNKEN_PRIORITY - 1;
/// Coarser grids, from this far out, would cast jagged shadows.
const SHADOW_REACH: f32 = 60.0;
/// Only the fleece on a mound or a bank is further than this from the eye.
const WISP_REACH: f32 = 45.0;
/// The finest grid is left out once its cells are this many times further off than they are wide.
const FINEST_DISTANCE: f32 = 48.0;
const FOG_SUBDIVISIONS: i32 = 23;
const SURFACE_SHADER: &str = "cloud_sea.gdshader";

/// Where a layer is drawn in this frame.
#[derive(Clone, Copy, PartialEq)]
struct Placement {
    to_world: Transform3D,
    bounds: Aabb,
    layers: u32,
    sorting_offset: f32,
}

/// Which of the nested grids a layer uses, and the heights that they can have.
#[derive(Clone, Copy, PartialEq)]
struct Grids {
    finest: usize,
    count: usize,
    heights: Vec2,
}

/// One mesh of the sea, as an instance in the rendering server. No node stands for it.
struct Layer {
    instance: Gd<MeshInstance3D>,
    material: Gd<ShaderMaterial>,
    shader: &'static str,
    /// Among the layers of its sea that have the same priority.
    order: f32,
    /// `None` while it is hidden.
    placement: Option<Placement>,
    grids: Option<Grids>,
    /// Those that it has used, since it may well come back to them.
    meshes: Vec<Gd<Mesh>>,
}

impl Layer {
    fn new(sea: &mut Node, name: &str, shader: &'static str, priority: i32, order: f32) -> Self {
        let (mut instance, mut material) = (MeshInstance3D::new_alloc(), ShaderMaterial::new_gd());
        material.set_render_priority(priority);
        instance.set_name(name);
        instance.set_meta(LAYER_MARK, &true.to_variant());
        instance.set_visible(false);
        instance.set_as_top_level(true);
        instance.set_sorting_use_aabb_center(false);
        instance.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        instance.set_gi_mode(GiMode::DISABLED);
        instance.set_material_override(&material);
        instance.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        scene::add_internal(sea, &instance);
        Self { instance, material, shader, order, placement: None, grids: None, meshes: Vec::new() }
    }

    /// Hides it if there are no `bounds`.
    fn place(&mut self, frame: &Frame, bounds: Option<Aabb>) {
        let (to_world, layers) = (frame.field.to_world.engine(), frame.layers);
        let sorting_offset = frame.sorting_offset() + self.order;
        let placement = bounds.map(|bounds| Placement { to_world, bounds, layers, sorting_offset });
        if std::mem::replace(&mut self.placement, placement) == placement {
            return;
        }
        self.instance.set_visible(placement.is_some());
        if let Some(bounds) = bounds {
            self.instance.set_transform(to_world);
            self.instance.set_custom_aabb(bounds);
            self.instance.set_layer_mask(layers);
            self.instance.set_sorting_offset(sorting_offset);
        }
    }

    /// Covers the sea as far as `reach` from the focus, with cells no smaller than those of `finest`.
    fn spread(&mut self, frame: &Frame, heights: Vec2, finest: usize, reach: f32) {
        // A mound's sides need a few cells, from however far they are seen.
        let largest_cell = frame.field.shape.mound.map_or(2.0, |mound| mound.shore / 6.0);
        let finest = finest.min(level_of(largest_cell.min(2.0)));
        let count = grid::levels_to_reach(reach.min(2.0 * frame.half_size().max_element()), finest);
        let grids = Grids { finest, count, heights };
        if self.grids.replace(grids) != Some(grids) {
            let mesh = shared_mesh(&format!("cloud grids {count}"), || grid::mesh(count));
            self.instance.set_mesh(&mesh);
            if !self.meshes.contains(&mesh) {
                self.meshes.push(mesh);
            }
            let uniforms = [
                ("finest_cell", (dents::CELL * (1 << finest) as f32).to_variant()),
                ("height_range", heights.engine().to_variant()),
            ];
            shaders::set_uniforms(&mut self.material, &uniforms);
        }
        self.place(frame, Some(frame.bounds(heights, reach)));
    }
}

pub struct Layers {
    /// A blended surface casts no shadow, so that has a layer of its own.
    all: [Layer; 8],
    has_had_holes: bool,
    compiled_for: Option<(Quality, bool)>,
    /// The surface's shader for when a hole comes.
    with_holes: Option<Gd<Shader>>,
}

impl Layers {
    pub fn new(sea: &mut Node) -> Self {
        let mut all = [
            Layer::new(sea, "Surface", SURFACE_SHADER, SEA_PRIORITY, 0.0),
            Layer::new(sea, "Underside", SURFACE_SHADER, SEA_PRIORITY, -0.1),
            Layer::new(sea, "Shadow", "cloud_shadow.gdshader", 0, 0.0),
            Layer::new(sea, "Walls", "cloud_walls.gdshader", SEA_PRIORITY, -0.2),
            Layer::new(sea, "Billows", "cloud_wisps.gdshader", SEA_PRIORITY, -0.3),
            Layer::new(sea, "Fleece", "cloud_wisps.gdshader", SEA_PRIORITY, 0.1),
            Layer::new(sea, "Wisps", "cloud_wisps.gdshader", SUNKEN_PRIORITY + 1, 0.0),
            Layer::new(sea, "Fog", "cloud_fog.gdshader", FOG_PRIORITY, 0.0),
        ];
        let [_, underside, shadow, walls, billows, fleece, wisps, fog] = &mut all;
        underside.material.set_shader_parameter("is_underside", &true.to_variant());
        billows.material.set_shader_parameter("is_behind", &true.to_variant());
        shadow.instance.set_cast_shadows_setting(ShadowCastingSetting::SHADOWS_ONLY);
        walls.instance.set_mesh(&shared_mesh("cloud walls", || hole::wall_mesh(HOLES)));
        billows.instance.set_mesh(&shared_mesh("cloud billows", wisps::billow_mesh));
        fleece.instance.set_mesh(&shared_mesh("cloud fleece", || wisps::fleece_mesh(BANKS)));
        wisps.instance.set_mesh(&shared_mesh("cloud wisps", wisps::mesh));
        let mut screen = PlaneMesh::new_gd();
        screen.set_subdivide_width(FOG_SUBDIVISIONS);
        screen.set_subdivide_depth(FOG_SUBDIVISIONS);
        fog.instance.set_mesh(&screen);
        Self { all, has_had_holes: false, compiled_for: None, with_holes: None }
    }

    pub fn draw(&mut self, frame: &Frame, has_fog: bool, uniforms: [&Uniforms; 2]) {
        let has_holes = !frame.field.shape.holes.is_empty();
        // Holes that come and go do not change the shader each time.
        self.has_had_holes |= has_holes;
        let variant = (frame.quality, self.has_had_holes);
        let is_new = self.compiled_for.replace(variant) != Some(variant);
        if is_new {
            let of_surface = surface_preamble(frame.quality, self.has_had_holes);
            for layer in &mut self.all {
                let preamble = if layer.shader == SURFACE_SHADER {
                    &of_surface
                } else {
                    frame.quality.fade_define()
                };
                layer.material.set_shader(&shaders::compile(preamble, layer.shader));
                for uniforms in uniforms {
                    uniforms.give_all(&mut layer.material, "");
                }
            }
        }
        for (name, value) in uniforms.iter().flat_map(|uniforms| uniforms.changes("")) {
            for layer in &mut self.all {
                layer.material.set_shader_parameter(&name, value);
            }
        }

        let [surface, underside, shadow, walls, billows, fleece, wisps, fog] = &mut self.all;
        let (top, bottom, whole) =
            (frame.top_range(), frame.underside_range(), frame.whole_range());
        let finest = |heights: Vec2| level_of(frame.distance_to(heights) / FINEST_DISTANCE);
        let horizon = grid::extent(LEVELS);
        surface.spread(frame, top, finest(top), horizon);
        let eye = frame.viewer.eye;
        let is_inland =
            frame.field.shape.mound.is_none_or(|it| it.fullness_at([eye.x, eye.z].into()) > 0.9);
        if is_inland && eye.y > 1.0 - frame.field.shape.depth {
            underside.place(frame, None);
        } else {
            underside.spread(frame, bottom, finest(bottom), horizon);
        }
        if frame.casts_shadow {
            shadow.spread(frame, top - Vec2::X * 2.0, level_of(1.0), SHADOW_REACH);
        } else {
            shadow.place(frame, None);
        }
        walls.place(frame, has_holes.then(|| frame.bounds(whole, horizon)));
        let is_near = frame.distance_to(top) < WISP_REACH;
        let is_shaped = frame.field.shape.mound.is_some() || !frame.field.shape.banks.is_empty();
        let has_fleece = frame.has_wisps && is_shaped;
        fleece.place(frame, has_fleece.then(|| frame.bounds(whole, horizon).grow(10.0)));
        let has_wisps = frame.has_wisps && is_near;
        billows.place(frame, has_wisps.then(|| frame.bounds(whole, horizon).grow(10.0)));
        wisps.place(frame, has_wisps.then(|| frame.bounds(top, WISP_REACH).grow(10.0)));
        fog.place(frame, has_fog.then(|| frame.bounds(whole, horizon).grow(10.0)));
        if is_new && precompile::is_wanted() {
            self.precompile(frame);
        }
    }

    /// Most layers are hidden until the viewer comes near, or goes under.
    fn precompile(&mut self, frame: &Frame) -> Option<()> {
        let (world, grids) = (frame.sea.get_world_3d()?, self.all[0].instance.get_mesh()?);
        for layer in &self.all {
            let layout = Layout::of(&layer.instance.get_mesh().unwrap_or(grids.clone()), 0)?;
            precompile::of_shader(&world, &layer.material.get_shader()?, layout);
        }
        let with_holes = shaders::compile(&surface_preamble(frame.quality, true), SURFACE_SHADER);
        precompile::of_shader(&world, self.with_holes.insert(with_holes), Layout::of(&grids, 0)?);
        Some(())
    }
}

fn surface_preamble(quality: Quality, has_holes: bool) -> String {
    let holes = if has_holes { "#define HOLES\n" } else { "" };
    format!("{}{holes}#define PUFF_STEPS {}\n", quality.fade_define(), quality.puff_steps)
}

/// The coarsest level whose cells are no wider than this.
fn level_of(cell: f32) -> usize {
    (cell / dents::CELL).log2() as usize
}

fn shared_mesh(key: &str, make: impl FnOnce() -> shikake_core::mesh::Mesh) -> Gd<Mesh> {
    shared::resource(key, || {
        let mut mesh = ArrayMesh::new_gd();
        meshes::add_surface(&mut mesh, &make(), None);
        mesh.upcast()
    })
}
