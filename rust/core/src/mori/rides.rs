//! The rope railway's route, and how it and the lift move.

use glam::Vec3;

/// Lengths are tabulated at this many steps along each stretch.
const STEPS: usize = 32;
/// How fast a ride speeds up and slows down, in metres per second squared.
const EASE: f32 = 2.5;
/// The share of its speed that a ride keeps with the trigger pulled.
const CRAWL: f32 = 0.1;

/// A chordal Catmull-Rom spline, measured along its length.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// As Béziers.
    stretches: Vec<[Vec3; 4]>,
    distances: Vec<f32>,
    pub is_loop: bool,
}

fn velocity([a, b, c, d]: [Vec3; 4], t: f32) -> Vec3 {
    (b - a).lerp(c - b, t).lerp((c - b).lerp(d - c, t), t) * 3.0
}

fn length_between(stretch: [Vec3; 4], from: f32, to: f32) -> f32 {
    let speed = |t: f32| velocity(stretch, t).length();
    (speed(from) + 4.0 * speed(from.midpoint(to)) + speed(to)) * (to - from) / 6.0
}

impl Route {
    pub fn new(stations: &[Vec3], is_loop: bool) -> Result<Self, &'static str> {
        let count = stations.len();
        if count < 2 + usize::from(is_loop) {
            return Err("a railway needs two MoriStation children, and a loop three");
        }
        if count > 1000 || !stations.iter().all(|station| station.length() < 1e4) {
            return Err("a railway may have 1,000 stations, within 10 km");
        }
        let chords: Vec<Vec3> = (0..count - usize::from(!is_loop))
            .map(|at| stations[(at + 1) % count] - stations[at])
            .collect();
        if chords.iter().any(|chord| chord.length() < 0.01) {
            return Err("two of its stations are in one place");
        }
        let tangent = |at: usize| {
            let before = if is_loop { (at + count - 1) % count } else { at.max(1) - 1 };
            let (before, after) =
                (chords[before], chords[if is_loop { at % count } else { at.min(count - 2) }]);
            before
                .normalize()
                .lerp(after.normalize(), before.length() / (before.length() + after.length()))
        };
        let stretch = |(at, chord): (usize, &Vec3)| {
            let (start, end, handle) =
                (stations[at], stations[(at + 1) % count], chord.length() / 3.0);
            [start, start + tangent(at) * handle, end - tangent(at + 1) * handle, end]
        };
        let stretches: Vec<[Vec3; 4]> = chords.iter().enumerate().map(stretch).collect();
        let mut distances = vec![0.0];
        for (&stretch, step) in
            stretches.iter().flat_map(|stretch| (0..STEPS).map(move |step| (stretch, step as f32)))
        {
            distances.push(
                distances[distances.len() - 1]
                    + length_between(stretch, step / STEPS as f32, (step + 1.0) / STEPS as f32),
            );
        }
        Ok(Self { stretches, distances, is_loop })
    }

    pub fn length(&self) -> f32 {
        self.distances[self.distances.len() - 1]
    }

    pub fn station_distance(&self, station: usize) -> f32 {
        self.distances[station.min(self.stretches.len()) * STEPS]
    }

    /// The position and the direction. The distance wraps on a loop, and is otherwise clamped.
    pub fn sample(&self, distance: f32) -> (Vec3, Vec3) {
        let distance = if self.is_loop { distance.rem_euclid(self.length()) } else { distance };
        let distance = distance.max(0.0).min(self.length());
        let step = self
            .distances
            .partition_point(|&start| start <= distance)
            .clamp(1, self.distances.len() - 1)
            - 1;
        let (stretch, start) = (self.stretches[step / STEPS], (step % STEPS) as f32 / STEPS as f32);
        let mut t = start + 0.5 / STEPS as f32;
        for _ in 0..4 {
            let excess = self.distances[step] + length_between(stretch, start, t) - distance;
            t = (t - excess / velocity(stretch, t).length().max(1e-4))
                .clamp(start, start + 1.0 / STEPS as f32);
        }
        let [a, b, c] = [0, 1, 2].map(|index| stretch[index].lerp(stretch[index + 1], t));
        (
            a.lerp(b, t).lerp(b.lerp(c, t), t),
            velocity(stretch, t).normalize_or((stretch[3] - stretch[0]).normalize()),
        )
    }

    /// Distances from end to end that are close together where it bends.
    pub fn knots(&self, every: usize) -> impl Iterator<Item = f32> {
        self.distances.iter().copied().step_by(every)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ride {
    pub distance: f32,
    /// 1 or -1.
    pub way: f32,
    pub speed: f32,
}

impl Ride {
    /// Returns false once it has come to rest at the end of the line.
    pub fn advance(&mut self, route: &Route, cruise: f32, trigger: f32, step: f32) -> bool {
        let left = match (route.is_loop, self.way > 0.0) {
            (true, _) => f32::INFINITY,
            (false, true) => route.length() - self.distance,
            (false, false) => self.distance,
        };
        let wanted =
            (cruise * (1.0 - (1.0 - CRAWL) * trigger)).min((1.6 * EASE * left.max(0.0)).sqrt());
        let before = self.speed;
        self.speed = wanted.clamp(before - EASE * step, before + EASE * step);
        self.distance += self.way * (before.midpoint(self.speed) * step).min(left);
        left > 0.005
    }
}

/// A lift's speed for a hand that is `offset` above where it took hold. The first centimetres do nothing.
pub fn lift_speed(offset: f32, sensitivity: f32, top_speed: f32) -> f32 {
    ((offset - offset.clamp(-0.02, 0.02)) * sensitivity).clamp(-top_speed, top_speed)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(48))]

        #[test]
        fn speed_is_steady_and_direction_continuous_for_any_gaps(
            steps in prop::collection::vec((prop_oneof![Just(2f32), Just(60f32), 2f32..60.0], -1.2f32..1.2, -0.4f32..0.4), 2..6),
        ) {
            let (mut stations, mut heading) = (vec![Vec3::ZERO], 0.0);
            for (gap, turn, climb) in steps {
                heading += turn;
                stations.push(stations[stations.len() - 1] + Vec3::new(heading.cos(), climb, heading.sin()).normalize() * gap);
            }
            let route = Route::new(&stations, false).unwrap();
            for distance in (0..(route.length() * 10.0) as u32 - 1).map(|step| step as f32 / 10.0) {
                let moved = route.sample(distance).0.distance(route.sample(distance + 0.1).0);
                prop_assert!(approx::abs_diff_eq!(moved / 0.1, 1.0, epsilon = 0.01), "{moved} at {distance}");
            }
            for (index, station) in stations.iter().enumerate() {
                let at = route.station_distance(index);
                prop_assert!(route.sample(at).0.distance(*station) < 1e-3);
                prop_assert!(route.sample(at - 0.003).1.dot(route.sample(at + 0.003).1) > 0.9995);
            }
        }
    }
}
