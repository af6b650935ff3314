//! Tells the surface what to draw in this frame.

use glam::Vec3Swizzles;
use godot::prelude::*;

use super::CloudSea;
use crate::cloud_sea::dent_textures::DentTextures;
use crate::cloud_sea::surface::{Placement, Quality};
use crate::support::convert::ToEngine;
use crate::support::scene;

/// The fog is drawn once the camera is this near the cloud, which leaves room for both eyes.
const FOG_MARGIN: f32 = 0.5;

impl CloudSea {
    pub(super) fn draw(&mut self) {
        let field = self.field();
        let camera = scene::camera_of(&self.base()).filter(|camera| camera.is_inside_tree());
        let margin = camera.as_ref().map_or(0.0, |camera| FOG_MARGIN + 2.0 * camera.get_near());
        let eye = camera.map(|camera| camera.get_global_position()).filter(|eye| eye.is_finite());
        let local_eye = eye.map(|eye| field.to_sea(eye)).unwrap_or_default();
        // From outside a bounded sea, the detail stays at its nearest edge.
        let focus = local_eye.xz().clamp(-field.half_size, field.half_size);
        let is_seen_from_below = eye.is_some_and(|eye| {
            local_eye.y < if field.covers(eye) { margin - self.depth() } else { 0.0 }
        });
        let has_dents = self.dents.tiles().len() > 0;
        let placement = Placement {
            to_world: field.to_world.engine(),
            focus: focus.engine(),
            half_size: field.half_size.engine(),
            relief: self.relief(),
            has_fog: eye.is_some_and(|eye| self.is_within(eye, margin)),
            casts_shadow: self.cast_shadow,
            layers: self.layers,
        };
        let uniforms = [
            ("world_to_sea", field.to_world.inverse().engine().to_variant()),
            ("focus", placement.focus.to_variant()),
            ("half_size", placement.half_size.to_variant()),
            ("thickness", self.depth().to_variant()),
            ("is_seen_from_below", is_seen_from_below.to_variant()),
            ("wave_height", self.wave_height.to_variant()),
            ("noise_scale", self.noise_scale.to_variant()),
            ("drift", field.waves.drift.engine().to_variant()),
            ("dent_depth", if has_dents { self.dent_depth } else { 0.0 }.to_variant()),
            ("color", self.color.to_variant()),
            ("density", self.density.to_variant()),
            ("max_distance", self.max_distance.to_variant()),
            ("puffiness", self.puffiness.to_variant()),
            ("rim", self.rim.to_variant()),
        ];
        let Some(surface) = &mut self.surface else { return };
        surface.set_quality(Quality { depth_fade: self.depth_fade, puff_steps: self.puff_steps });
        surface.set_uniforms(uniforms);
        surface.place(placement);
        if has_dents {
            let textures = self.dent_textures.get_or_insert_with(DentTextures::new);
            surface.set_uniforms(textures.update(&self.dents, focus));
        }
    }
}
