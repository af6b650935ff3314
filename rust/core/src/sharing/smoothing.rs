//! The two ends of a shared body. Its owner has to tell when it has come to rest, and the others have
//! to bring their own copies to where the owner says, without a jump.

use glam::{Quat, Vec3};

use super::Pose;

/// A body that stays within this many metres for `SETTLING` seconds is at rest.
const STILL: f32 = 0.001;
const SETTLING: f32 = 0.3;
/// A resting body may be nudged this far before anyone minds, in metres.
pub const SLACK: f32 = 0.003;
/// An error shrinks to about a third in this many seconds.
const EASING: f32 = 0.06;
/// An error of more than this many metres is a teleport, and is not smoothed.
pub const TELEPORT: f32 = 3.0;
/// A state is carried forward by at most this many seconds, since it may have hit something.
const FURTHEST_GUESS: f32 = 0.2;

/// What an owner has to say of a body in one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum News {
    /// It moves.
    Moving,
    /// It has just come to rest.
    Stopped,
    /// It rests where it did.
    Nothing,
}

/// Tells from its poses whether a body is at rest. Sleep would not do, since a body may be kept awake.
#[derive(Default)]
pub struct RestWatch {
    since: Option<Pose>,
    still_for: f32,
}

impl RestWatch {
    /// For each tick.
    pub fn observe(&mut self, pose: Pose, step: f32) -> News {
        let was_resting = self.is_resting();
        if self.since.is_none_or(|old| old.gap(pose) > if was_resting { SLACK } else { STILL }) {
            *self = Self { since: Some(pose), still_for: 0.0 };
        }
        self.still_for += step;
        match (was_resting, self.is_resting()) {
            (_, false) => News::Moving,
            (false, true) => {
                self.since = Some(pose);
                News::Stopped
            }
            (true, true) => News::Nothing,
        }
    }

    /// As of the last tick.
    pub fn is_resting(&self) -> bool {
        self.still_for >= SETTLING
    }
}

/// How far a copy still has to be moved, beyond what its own physics does.
#[derive(Clone, Copy, Default)]
pub struct Correction(Pose);

impl Correction {
    /// From where the copy is to where it should be.
    pub fn between(actual: Pose, wanted: Pose) -> Self {
        let rotation = (wanted.rotation * actual.rotation.inverse()).normalize();
        Self(Pose { position: wanted.position - actual.position, rotation })
    }

    /// Whether too little is left to be seen.
    pub fn is_done(&self) -> bool {
        self.0.gap(Pose::default()) < STILL / 2.0
    }

    /// Uses up one step's share, and returns `actual` moved by that.
    pub fn apply(&mut self, actual: Pose, step: f32) -> Pose {
        let part = Pose::default().towards(self.0, 1.0 - (-step / EASING).exp());
        *self = Self::between(part, self.0);
        let rotation = (part.rotation * actual.rotation).normalize();
        Pose { position: actual.position + part.position, rotation }
    }

    /// Where the copy is, if it should be at `wanted` and this much is left.
    pub fn short_of(&self, wanted: Pose) -> Pose {
        let rotation = (self.0.rotation.inverse() * wanted.rotation).normalize();
        Pose { position: wanted.position - self.0.position, rotation }
    }
}

/// A body's pose and velocity, `late` seconds after it had these.
pub fn carry_forward(
    pose: Pose,
    [velocity, spin]: [Vec3; 2],
    gravity: Vec3,
    late: f32,
) -> (Pose, Vec3) {
    let late = late.min(FURTHEST_GUESS);
    let position = pose.position + (velocity + gravity * late / 2.0) * late;
    let rotation = (Quat::from_scaled_axis(spin * late) * pose.rotation).normalize();
    (Pose { position, rotation }, velocity + gravity * late)
}
