//! What there is to draw of a sea in one frame.

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::Camera3D;
use godot::prelude::*;
use shikake_core::cloud_sea::shape::UNDERSIDE_RELIEF;
use shikake_core::cloud_sea::wisps::Wake;

use crate::cloud_sea::field::Field;
use crate::support::convert::ToEngine;
use crate::support::scene;

/// The shaders have room for this many.
pub const BANKS: usize = 16;
pub const HOLES: usize = 8;
/// The fog is drawn once the camera is this near to it, which leaves room for both eyes.
const FOG_MARGIN: f32 = 0.15;

/// What the shaders are compiled for.
#[derive(Clone, Copy, PartialEq)]
pub struct Quality {
    pub depth_fade: bool,
    pub puff_steps: i64,
}

impl Quality {
    pub fn fade_define(self) -> &'static str {
        if self.depth_fade { "#define DEPTH_FADE\n" } else { "" }
    }
}

/// The camera that detail follows.
pub struct Viewer {
    pub camera: Option<Gd<Camera3D>>,
    /// In the sea's space.
    pub eye: Vec3,
}

pub struct Frame<'a> {
    pub sea: &'a Gd<Node3D>,
    pub field: &'a Field<'a>,
    pub viewer: &'a Viewer,
    pub wake: &'a Wake,
    pub quality: Quality,
    pub color: Color,
    /// The fog thickens from this far above the surface.
    pub mist: f32,
    pub has_wisps: bool,
    pub casts_shadow: bool,
    pub layers: u32,
    pub fade_layers: u32,
}

impl Frame<'_> {
    pub fn half_size(&self) -> Vec2 {
        self.field.shape.mound.map_or(Vec2::splat(1e9), |mound| mound.half_size)
    }

    /// The middle of the finest grid. From outside a mound, the detail stays at its nearest edge.
    pub fn focus(&self) -> Vec2 {
        self.viewer.eye.xz().clamp(-self.half_size(), self.half_size())
    }

    /// The lowest and the highest that the top can be.
    pub fn top_range(&self) -> Vec2 {
        let shape = &self.field.shape;
        let banks: f32 = shape.banks.iter().take(BANKS).map(|bank| bank.height).sum();
        let waves = shape.waves.height / 2.0;
        self.with_equator(Vec2::new(-waves - self.field.dent_depth, waves + banks))
    }

    pub fn underside_range(&self) -> Vec2 {
        let shape = &self.field.shape;
        self.with_equator(Vec2::new(-shape.waves.height * UNDERSIDE_RELIEF, 0.0) - shape.depth)
    }

    /// From the underside to the top.
    pub fn whole_range(&self) -> Vec2 {
        Vec2::new(self.underside_range().x, self.top_range().y)
    }

    fn with_equator(&self, range: Vec2) -> Vec2 {
        let Some(mound) = self.field.shape.mound else { return range };
        Vec2::new(range.x.min(mound.equator), range.y.max(mound.equator))
    }

    /// The part of the sea between two heights that is within `reach` of the focus.
    pub fn bounds(&self, heights: Vec2, reach: f32) -> Aabb {
        let low = (self.focus() - reach).max(-self.half_size());
        let high = (self.focus() + reach).min(self.half_size());
        let [low, high] =
            [Vec3::new(low.x, heights.x, low.y), Vec3::new(high.x, heights.y, high.y)];
        Aabb::new(low.engine(), (high - low).engine())
    }

    /// From the eye to the part of the sea between two heights.
    pub fn distance_to(&self, heights: Vec2) -> f32 {
        let (eye, focus) = (self.viewer.eye, self.focus());
        eye.distance(Vec3::new(focus.x, eye.y.clamp(heights.x, heights.y), focus.y))
    }

    /// Godot sorts by the distance to the origin. Seas lie in layers, so this has it draw first the
    /// one that is further above or below the eye.
    pub fn sorting_offset(&self) -> f32 {
        let eye = self.viewer.eye;
        eye.length() - 10.0 * eye.y.abs() - eye.xz().distance(self.focus())
    }

    pub fn has_fog(&self) -> bool {
        let Some(camera) = &self.viewer.camera else { return false };
        let margin = self.mist + FOG_MARGIN + 2.0 * camera.get_near();
        // A mound's side, or a hole's wall, may be nearer than the top.
        let ways = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::Y, Vec3::NEG_Y, Vec3::ZERO];
        let is_in_cloud = |way: &Vec3| self.field.immersion(self.viewer.eye + way * margin) > 0.0;
        self.distance_to(self.whole_range()) < margin && ways.iter().any(is_in_cloud)
    }

    /// Whether a node may be on the sea's turn, if the sea is in a room of turn space.
    pub fn shares_room_with(&self, node: &Node) -> bool {
        let room = |node: &Node| scene::ancestors(node).find(|it| it.is_class("AngleGroup"));
        room(self.sea).is_none_or(|own| room(node).is_none_or(|theirs| theirs == own))
    }
}
