//! An axis's settings, with their defaults and their ranges.

use glam::{Affine3A, Vec3};

use crate::turn_space::angle_of;

/// What each setting may be.
pub mod ranges {
    use std::ops::RangeInclusive;

    /// 0 follows the rooms.
    pub const PERIOD: RangeInclusive<f64> = 0.0..=1024.0;
    /// The turns that a room may be on.
    pub const ROOM_TURN: RangeInclusive<f64> = -1023.0..=1023.0;
    /// The turns that a viewer or a tracker may start on.
    pub const INITIAL_TURN: RangeInclusive<f64> = -1e6..=1e6;
    /// Beyond it a float has no room for the fraction.
    pub const NET_TURNS: RangeInclusive<f64> = -1e12..=1e12;
    /// The values that `fade` may have.
    pub const FADE: RangeInclusive<f64> = 0.0..=0.5;
}

/// The axis's properties, and where it and its viewer are, at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The period in use, which is at least 1.
    pub period: i64,
    /// The period follows the rooms. As it changes, things stay in the room that they were in.
    pub is_period_automatic: bool,
    /// The turn on which the viewer starts.
    pub viewer_initial_turn: i64,
    /// Shows exactly this turn, wherever the viewer is.
    pub single_turn: Option<i64>,
    /// Shows all rooms at once, for editing.
    pub shows_all: bool,
    /// The angle over which lights and sounds fade, in turns.
    pub fade: f32,
    /// Rooms differ in their air and light, so whatever reaches out of the eye's room is drawn as
    /// if it were cut.
    pub has_environments: bool,
    /// Things are where they stand, and not where they were walked to, since that is what is saved.
    pub is_editing: bool,

    /// From world space to the axis's own.
    pub world_to_axis: Affine3A,
    /// As the axis is drawn, under physics interpolation.
    pub drawn_world_to_axis: Option<Affine3A>,
    /// In world space, the point whose laps count.
    pub viewer: Option<Vec3>,
    /// In world space, the camera as it is drawn.
    pub eye: Option<Vec3>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            period: Self::automatic_period([]),
            is_period_automatic: false,
            viewer_initial_turn: 0,
            single_turn: None,
            shows_all: false,
            fade: 0.1,
            has_environments: false,
            is_editing: false,
            world_to_axis: Affine3A::IDENTITY,
            drawn_world_to_axis: None,
            viewer: None,
            eye: None,
        }
    }
}

impl Settings {
    /// The period that has room for all these turns.
    pub fn automatic_period(turns: impl IntoIterator<Item = i64>) -> i64 {
        turns.into_iter().fold(2, |period, turn| period.max(turn + 1))
    }

    /// The transform to draw with: the interpolated one if there is one.
    pub fn drawn_world_to_axis(&self) -> Affine3A {
        self.drawn_world_to_axis.unwrap_or(self.world_to_axis)
    }

    pub(super) fn angle_of(&self, world_point: Vec3) -> Option<f64> {
        angle_of(self.world_to_axis.transform_point3(world_point))
    }

    pub(super) fn eye_angle(&self) -> Option<f64> {
        let eye = self.eye.filter(|_| self.single_turn.is_none())?;
        angle_of(self.drawn_world_to_axis().transform_point3(eye))
    }

    /// Whether even the sleepers have to be placed and shown again.
    pub(super) fn moves_everything(&self, old: &Self) -> bool {
        self.world_to_axis != old.world_to_axis
            || self.drawn_world_to_axis != old.drawn_world_to_axis
            || self.fade != old.fade
            || self.period != old.period
            || self.shows_all != old.shows_all
            || self.has_environments != old.has_environments
    }
}
