//! How firmly a bare hand holds.

use glam::Vec3;

use super::{FINGERS, Joints};

/// The gap between the middles of the thumb's tip and the index finger's, in metres.
const PINCH_OPEN: f32 = 0.04;
const PINCH_CLOSED: f32 = 0.015;
/// The sum of a finger's bends, in degrees. A resting finger has about 60, and a fist 230.
const GRASP_OPEN: f32 = 90.0;
const GRASP_CLOSED: f32 = 170.0;

impl Joints {
    /// From 0 to 1, as a controller's is: a pinch or a grasp, whichever is firmer.
    pub fn grip(&self) -> f32 {
        self.pinch().max(self.grasp())
    }

    /// Where the hand is about to take hold, in grip space: at its fingertips, or inside its fist.
    pub fn focus(&self) -> Vec3 {
        let [thumb, index] = self.pinching_tips();
        if self.pinch() > self.grasp() { thumb.midpoint(index) } else { Vec3::ZERO }
    }

    fn pinching_tips(&self) -> [Vec3; 2] {
        [0, 1].map(|finger| self.finger_end(finger)[1])
    }

    fn pinch(&self) -> f32 {
        let [thumb, index] = self.pinching_tips();
        ((PINCH_OPEN - thumb.distance(index)) / (PINCH_OPEN - PINCH_CLOSED)).clamp(0.0, 1.0)
    }

    /// The index finger is left out, so that it may point.
    fn grasp(&self) -> f32 {
        let joints = FINGERS[2..].iter().flat_map(|finger| finger.start..finger.end - 2);
        let bends = joints.map(|joint| self.bone(joint).angle_between(self.bone(joint + 1)));
        let bend = bends.filter(|bend| bend.is_finite()).sum::<f32>().to_degrees() / 3.0;
        ((bend - GRASP_OPEN) / (GRASP_CLOSED - GRASP_OPEN)).clamp(0.0, 1.0)
    }
}
