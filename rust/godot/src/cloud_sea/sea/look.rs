//! Tells the drawing how the sea looks in this frame.

use glam::{DVec2, Vec3Swizzles};
use godot::prelude::*;

use super::CloudSea;
use crate::cloud_sea::drawing::frame::{Frame, Quality, Viewer};
use crate::support::convert::{ToCore, ToEngine};
use crate::support::{scene, shaders};

/// The picture of puffs covers this many of the largest waves.
const PUFF_TILE: f32 = 16.0 / 3.0;
/// The drifting wisps repeat after this many metres, and each lasts this many seconds.
const WISP_PERIOD: f64 = 3276.8;
const WISP_LIFE: f64 = 7.0;

impl CloudSea {
    pub(super) fn viewer(&self) -> Viewer {
        let camera = scene::camera_of(&self.base())
            .filter(|camera| camera.is_inside_tree() && camera.get_global_position().is_finite());
        let eye = camera.as_ref().map(|camera| self.field().to_sea(camera.get_global_position()));
        Viewer { camera, eye: eye.unwrap_or_default() }
    }

    pub(super) fn draw(&mut self, viewer: &Viewer) {
        let Some(mut drawing) = self.drawing.take() else { return };
        let clock = self.clock();
        self.blown += self.wind.core().as_dvec2() * (clock - self.blown_until);
        self.blown_until = clock;

        let (field, sea) = (self.field(), self.to_gd().upcast::<Node3D>());
        // In stereo, Compatibility has no depth texture.
        let lacks_depth =
            shaders::is_compatibility() && sea.get_viewport().is_some_and(|it| it.is_using_xr());
        let puff_scale = self.noise_scale.max(1e-4) / PUFF_TILE / self.puff_size;
        let shift = |scale: f32| (-self.blown * f64::from(scale)).fract_gl().as_vec2();
        // The fine puffs outrun the large ones, so that the two do not read as one picture.
        let [large, fine] = [puff_scale, puff_scale * 5.0 * 1.3].map(shift);
        let to_sea = field.to_world.inverse().as_daffine3();
        let level = |world: DVec2| to_sea.transform_vector3([world.x, 0.0, world.y].into()).xz();
        let blown = level(self.blown).rem_euclid(DVec2::splat(WISP_PERIOD));
        // Where things vanish within a hand's breadth, there is no room for wisps.
        let wisps = self.wisps * self.density.min(1.0) * self.max_distance.min(1.0);
        drawing.look.set([
            ("color", self.color.to_variant()),
            ("shade_color", self.shade_color.to_variant()),
            ("puffiness", self.puffiness.to_variant()),
            ("softness", self.softness.to_variant()),
            ("rim", self.rim.to_variant()),
            ("puff_scale", puff_scale.to_variant()),
            ("puff_shift", Vector4::new(large.x, large.y, fine.x, fine.y).to_variant()),
            ("wisps", wisps.to_variant()),
            ("wind", level(self.wind.core().as_dvec2()).as_vec2().engine().to_variant()),
            ("blown", blown.as_vec2().engine().to_variant()),
            ("wisp_phase", (clock / WISP_LIFE).rem_euclid(1.0).to_variant()),
        ]);
        drawing.shape.set([
            ("density", self.density.to_variant()),
            ("max_distance", self.max_distance.to_variant()),
        ]);
        let quality =
            Quality { depth_fade: self.depth_fade && !lacks_depth, puff_steps: self.puff_steps };
        drawing.draw(&Frame {
            sea: &sea,
            field: &field,
            viewer,
            wake: &self.wake,
            quality,
            color: self.color,
            mist: (0.35 * self.softness).min(0.2 * self.max_distance).max(0.001),
            has_wisps: wisps > 0.0,
            casts_shadow: self.cast_shadow,
            layers: self.layers,
            fade_layers: self.fade_layers,
        });
        self.drawing = Some(drawing);
    }
}
