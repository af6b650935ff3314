//! The motion of the play space in which a hand is tracked: walking and riding, but not snap turns
//! or teleports.

use std::collections::VecDeque;

use glam::{Affine3A, Vec3};

/// Long enough to even out a space that moves on physics ticks, in seconds.
const WINDOW: f64 = 0.2;
const CAPACITY: usize = 64;
/// A step that turns by more than this many radians is a snap turn.
const LEAST_SNAP: f32 = 0.17;
/// A step that strays this many metres from twice the usual one is a teleport.
const LEAST_TELEPORT: f32 = 0.25;

/// The last places of a play space, from which a throw gets the player's own velocity.
#[derive(Clone, Debug)]
pub struct Carrier {
    places: VecDeque<(f64, Affine3A)>,
    /// The last step, if it was taken for a teleport. A second like it is speed.
    doubted: Option<Vec3>,
}

impl Default for Carrier {
    fn default() -> Self {
        Self { places: VecDeque::with_capacity(CAPACITY), doubted: None }
    }
}

impl Carrier {
    /// Forgets all places.
    pub fn clear(&mut self) {
        self.places.clear();
    }

    /// From the play space to the world, as last noted.
    pub fn to_world(&self) -> Affine3A {
        self.places.back().map_or(Affine3A::IDENTITY, |(_, place)| *place)
    }

    /// Returns whether the space has jumped. `anchor` is a point in it that is near the player.
    pub fn add(&mut self, time: f64, place: Affine3A, anchor: Vec3) -> bool {
        let mut has_jumped = false;
        if let Some(&(last_time, last)) = self.places.back() {
            let step = (time - last_time) as f32;
            let usual = self.velocity_at(anchor) * step;
            let moved = place.transform_point3(anchor) - last.transform_point3(anchor);
            let turn = place.matrix3 * last.matrix3.inverse();
            let angle = ((turn.diagonal().element_sum() - 1.0) / 2.0).clamp(-1.0, 1.0).acos();
            let is_far = moved.length() > LEAST_TELEPORT.max(step * 12.0) + 2.5 * usual.length();
            let is_repeated =
                self.doubted.take().is_some_and(|last| last.distance(moved) < 0.3 * moved.length());
            has_jumped = angle > LEAST_SNAP.max(step * 8.0) || (is_far && !is_repeated);
            if has_jumped {
                self.doubted = Some(moved);
                let jump = place * (Affine3A::from_translation(usual) * last).inverse();
                for (_, earlier) in &mut self.places {
                    *earlier = jump * *earlier;
                }
            } else if is_far {
                self.places.drain(..self.places.len() - 1);
            }
        }
        let is_old = |(oldest, _): &(f64, Affine3A)| time - oldest > WINDOW;
        while self.places.len() == CAPACITY || self.places.get(1).is_some_and(is_old) {
            self.places.pop_front();
        }
        self.places.push_back((time, place));
        has_jumped
    }

    /// How fast a point that is fixed in the space moves through the world: the slope of a line.
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        let count = self.places.len() as f64;
        let middle = self.places.iter().map(|(time, _)| time).sum::<f64>() / count;
        let now = self.to_world().transform_point3(point);
        let (mut moment, mut spread) = (Vec3::ZERO, 0.0);
        for (time, place) in &self.places {
            let offset = (time - middle) as f32;
            moment += (place.transform_point3(point) - now) * offset;
            spread += offset * offset;
        }
        Some(moment / spread).filter(|velocity| velocity.is_finite()).unwrap_or_default()
    }
}
