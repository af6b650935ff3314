use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use shikake_core::cloud_sea::dents::{self, Dents, Stroke};
use shikake_core::cloud_sea::waves::{self, Waves};

use super::dent_textures::DentTextures;
use super::surface::Surface;
use crate::support::convert::{ToCore, ToEngine};
use crate::support::lifecycle::Lifecycle;
use crate::support::properties::accessors;
use crate::support::scene;

pub const GROUP: &str = "_shikake_cloud_seas";

/// A soft, rolling sea of cloud. A CloudDent leaves dents in it, and what sinks into it fades away.
///
/// The sea is always level: it can be moved and turned about Y, but not tilted or scaled.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct CloudSea {
    /// Reaches to the horizon, whatever `size` is.
    #[export]
    endless: bool,
    /// The extent along X and Z, centred on this node.
    #[export]
    #[var(set)]
    #[init(val = Vector2::new(200.0, 200.0))]
    size: Vector2,

    /// The range of the waves, which lie within half of this above and below the node.
    #[export_group(name = "Waves")]
    #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 6.0)]
    wave_height: f32,
    /// How many of the largest waves there are to a metre.
    #[export(range = (0.001, 0.5, 0.001, or_greater))]
    #[var(set)]
    #[init(val = 0.08)]
    noise_scale: f32,
    /// In waves per second: X and Z make them travel, and Y makes them change shape.
    #[export]
    #[var(set)]
    #[init(val = Vector3::new(0.03, 0.04, 0.02))]
    noise_speed: Vector3,
    /// How fast `time` runs.
    #[export(range = (0.0, 4.0, 0.01, or_greater, or_less))]
    #[var(set)]
    #[init(val = 1.0)]
    time_scale: f64,
    /// The waves' clock, in seconds. Players who are given the same time see the same waves. It
    /// does not run in the editor.
    #[export]
    #[var(set)]
    time: f64,

    /// How far a dent lowers the surface.
    #[export_group(name = "Dents")]
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.5)]
    dent_depth: f32,
    /// How long a dent takes to fill in halfway.
    #[export(range = (0.01, 20.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 2.0)]
    dent_half_life: f32,

    /// The cloud's colour in white light.
    #[export_group(name = "Look")]
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = Color::from_rgb(0.94, 0.95, 0.98))]
    color: Color,
    /// The opacity of cloud that is `max_distance` deep.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    density: f32,
    /// The depth of cloud, along the line of sight, beyond which it grows no more opaque.
    #[export(range = (0.01, 20.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 2.5)]
    max_distance: f32,

    dents: Dents,
    strokes: Vec<Stroke>,
    surface: Option<Surface>,
    dent_textures: Option<DentTextures>,
    base: Base<Node3D>,
}

accessors! {
    CloudSea,
    set {
        set_size(size: Vector2) in 0.1..=100_000.0;
        set_wave_height(wave_height: f32) in 0.0..=1000.0;
        set_noise_scale(noise_scale: f32) in 0.0..=10.0;
        set_noise_speed(noise_speed: Vector3) in -100.0..=100.0;
        set_time_scale(time_scale: f64) in -1000.0..=1000.0;
        set_time(time: f64) in -1e12..=1e12;
        set_dent_depth(dent_depth: f32) in 0.0..=1000.0;
        set_dent_half_life(dent_half_life: f32) in 0.01..=1e6;
        set_color(color: Color) in 0.0..=100.0;
        set_density(density: f32) in 0.0..=100.0;
        set_max_distance(max_distance: f32) in 0.01..=1000.0;
    }
}

#[godot_api]
impl INode3D for CloudSea {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let base = self.base();
        let is_tilted = base.is_inside_tree()
            && base.get_global_basis().col_b().normalized_or_zero().y < 0.9999;
        scene::warnings([
            (is_tilted, "A sea is always level, so its tilt is ignored."),
            (
                scene::is_scaled(&base),
                "A sea's scale is ignored. Change size and the waves instead.",
            ),
        ])
    }
}

impl Lifecycle for CloudSea {
    const FRAMES: bool = true;

    fn on_ready(&mut self) {
        self.base_mut().add_to_group(GROUP);
        // After the movers and the camera have moved.
        self.base_mut().set_process_priority(1000);
        if self.surface.is_none() {
            let surface = Surface::new(&mut self.base_mut());
            self.surface = Some(surface);
        }
        self.draw();
    }

    fn on_frame(&mut self, delta: f64) {
        if !scene::is_editor() {
            self.time += delta * self.time_scale;
        }
        self.dents.advance(delta as f32 / self.dent_half_life);
        self.strokes.drain(..).for_each(|stroke| self.dents.stamp(stroke));
        self.draw();
    }
}

#[godot_api(secondary)]
impl CloudSea {
    /// The world Y of the surface above or below a point, dents included. It needs no camera or GPU.
    #[func]
    fn get_height(&self, world_position: Vector3) -> f32 {
        self.to_world().translation.y + self.relief_at(self.to_sea(world_position).xz())
    }

    /// The surface's upward normal above or below a point, in world space.
    #[func]
    fn get_normal(&self, world_position: Vector3) -> Vector3 {
        let at = self.to_sea(world_position).xz();
        let rise = |step: Vec2| {
            self.relief_at(at + step * dents::CELL) - self.relief_at(at - step * dents::CELL)
        };
        let normal = Vec3::new(-rise(Vec2::X), 2.0 * dents::CELL, -rise(Vec2::Y));
        self.to_world().transform_vector3(normal.normalize_or(Vec3::Y)).engine()
    }
}

impl CloudSea {
    pub fn covers(&self, world_position: Vector3) -> bool {
        self.to_sea(world_position).xz().abs().cmple(self.half_size()).all()
    }

    /// Dents the way from a mover's last place to its present one, which is returned.
    pub fn press(
        &mut self,
        from: Option<Vec2>,
        world_position: Vector3,
        radius: f32,
        height_base: f32,
    ) -> Vec2 {
        let position = self.to_sea(world_position);
        let to = position.xz();
        let radius = dents::radius_at(radius, height_base, position.y - self.waves().height_at(to));
        self.strokes.push(Stroke { from: from.unwrap_or(to), to, radius });
        to
    }

    fn half_size(&self) -> Vec2 {
        if self.endless { Vec2::splat(1e9) } else { self.size.core() / 2.0 }
    }

    fn waves(&self) -> Waves {
        Waves {
            height: self.wave_height,
            scale: self.noise_scale,
            drift: waves::drift(self.noise_speed.core(), self.time),
        }
    }

    fn relief_at(&self, position: Vec2) -> f32 {
        self.waves().height_at(position) - self.dents.at(position) * self.dent_depth
    }

    /// The node's place and heading, without its tilt and scale.
    fn to_world(&self) -> Affine3A {
        let base = self.base();
        let transform =
            if base.is_inside_tree() { base.get_global_transform() } else { base.get_transform() };
        let x_axis = transform.basis.col_a();
        let heading = Quat::from_rotation_y((-x_axis.z).atan2(x_axis.x));
        Affine3A::from_rotation_translation(heading, transform.origin.core())
    }

    fn to_sea(&self, world_position: Vector3) -> Vec3 {
        self.to_world().inverse().transform_point3(world_position.core())
    }

    fn draw(&mut self) {
        let camera = scene::camera_of(&self.base())
            .map(|camera| self.to_sea(camera.get_global_position()).xz());
        // From outside a bounded sea, the detail stays at its nearest edge.
        let focus = camera
            .filter(|at| at.is_finite())
            .unwrap_or_default()
            .clamp(-self.half_size(), self.half_size());
        let has_dents = self.dents.tiles().len() > 0;
        let to_world = self.to_world();
        let uniforms = [
            ("world_to_sea", to_world.inverse().engine().to_variant()),
            ("focus", focus.engine().to_variant()),
            ("half_size", self.half_size().engine().to_variant()),
            ("wave_height", self.wave_height.to_variant()),
            ("noise_scale", self.noise_scale.to_variant()),
            ("drift", self.waves().drift.engine().to_variant()),
            ("dent_depth", if has_dents { self.dent_depth } else { 0.0 }.to_variant()),
            ("color", self.color.to_variant()),
            ("density", self.density.to_variant()),
            ("max_distance", self.max_distance.to_variant()),
        ];
        let Some(surface) = &mut self.surface else { return };
        surface.set_uniforms(&uniforms);
        surface.follow(to_world, focus, self.wave_height / 2.0 + self.dent_depth);
        if has_dents {
            surface.set_uniforms(
                &self
                    .dent_textures
                    .get_or_insert_with(DentTextures::new)
                    .update(&self.dents, focus),
            );
        }
    }
}
