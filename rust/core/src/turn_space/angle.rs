//! Angles that keep counting, and the rule for what a viewer sees.

use std::f64::consts::TAU;

use glam::Vec3;

/// The angle of a point, from 0 up to 1. A point on the axis has none.
pub fn angle_of(point: Vec3) -> Option<f64> {
    let (x, z) = (f64::from(point.x), f64::from(point.z));
    (1e-12..f64::INFINITY)
        .contains(&(x * x + z * z))
        .then(|| Turns::new((-z).atan2(x) / TAU).fraction)
}

/// A net angle. The laps are counted apart from the fraction, which so never loses precision.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Turns {
    /// The number of whole laps, rounded down.
    pub whole: i64,
    /// From 0 up to 1.
    pub fraction: f64,
}

impl Turns {
    /// From a number of turns, which may be negative.
    pub fn new(turns: f64) -> Self {
        let whole = turns.floor();
        Self { whole: whole as i64, fraction: (turns - whole).min(1.0 - f64::EPSILON) }
    }

    /// Where something at `angle` starts on `turn`. Placed in the doorway, it may be a rounding
    /// error short of it, and must not land at the far end of its room for that.
    pub fn start(turn: i64, angle: f64) -> Self {
        let start = Self { whole: turn, fraction: 0.0 };
        if angle > 1.0 - 1e-4 { start } else { Self { fraction: angle, ..start } }
    }

    /// The anchor of something that covers exactly `turn`.
    pub fn middle(turn: i64) -> Self {
        Self { whole: turn, fraction: 0.5 }
    }

    /// As one number.
    pub fn net(self) -> f64 {
        self.whole as f64 + self.fraction
    }

    /// From 0 up to `period`, after which the rooms repeat.
    pub fn wrapped(self, period: i64) -> f64 {
        self.whole.rem_euclid(period) as f64 + self.fraction
    }

    /// The angle that is `turns` further round.
    pub fn plus(self, turns: f64) -> Self {
        let sum = Self::new(self.fraction + turns);
        Self { whole: self.whole + sum.whole, ..sum }
    }

    /// The nearest net angle whose fraction is `angle`.
    pub fn towards(self, angle: f64) -> Self {
        let step = angle - self.fraction;
        Self {
            whole: self.whole + i64::from(step < -0.5) - i64::from(step >= 0.5),
            fraction: angle,
        }
    }

    /// How far this is past `other`, modulo the period: from 0 up to the period.
    pub fn past(self, other: Self, period: i64) -> f64 {
        Self { whole: self.whole - other.whole, fraction: 0.0 }
            .plus(self.fraction - other.fraction)
            .wrapped(period)
    }

    /// The shorter way round to `other`, modulo the period.
    pub fn distance(self, other: Self, period: i64) -> f64 {
        let past = self.past(other, period);
        past.min(period as f64 - past)
    }

    /// Whether `other` is within half a turn, modulo the period.
    pub fn meets(self, other: Self, period: i64) -> bool {
        let laps = self.towards(other.fraction).whole - other.whole;
        // Division is slow, and this is asked for every pair of neighbours in every tick.
        laps == 0 || (laps.abs() >= period && laps % period == 0)
    }
}

/// Turn space as one viewer has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// How far round the axis the viewer has walked in all.
    pub viewer: Turns,
    /// The number of laps after which the rooms repeat. It is at least 1.
    pub period: i64,
}

impl View {
    /// Whether a thing at `anchor` is within half a turn of the viewer, and so can be seen and touched.
    pub fn is_present(&self, anchor: Turns) -> bool {
        self.viewer.meets(anchor, self.period)
    }

    /// Whether a point of an object is drawn. `shaders/angle_cull.gdshaderinc` does the same.
    pub fn shows(&self, anchor: Turns, point: Vec3) -> bool {
        self.is_present(angle_of(point).map_or(anchor, |angle| anchor.towards(angle)))
    }

    /// Whether `(viewer − anchor) mod period` is from `min` to `max`, round the end if need be.
    pub fn is_between(&self, anchor: Turns, min: f64, max: f64) -> bool {
        let period = self.period as f64;
        let past_min = (self.viewer.past(anchor, self.period) - min).rem_euclid(period);
        max - min >= period || past_min <= (max - min).rem_euclid(period)
    }

    /// The strength of a light or a sound, which fades over `width` turns and is gone at the seam.
    /// One that fills its turn fades across the doorway instead, as the next room's comes up.
    pub fn fade(&self, anchor: Turns, width: f64, fills_turn: bool) -> f32 {
        if self.period == 1 {
            return 1.0;
        }
        let inside = 0.5 - self.viewer.distance(anchor, self.period);
        let share = (inside / width.max(1e-9) + if fills_turn { 0.5 } else { 0.0 }).clamp(0.0, 1.0);
        (share * share * (3.0 - 2.0 * share)) as f32
    }
}
