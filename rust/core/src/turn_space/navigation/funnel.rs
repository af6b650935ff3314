//! Pulls a way taut, as a string through a row of gates.

use glam::{Vec3, Vec3Swizzles};

use super::Waypoint;

/// A stretch of edge that a way has to pass. The ends of the way, and of links, are single points.
#[derive(Clone, Copy)]
pub struct Gate {
    /// The left end, and the right.
    pub ends: [Vec3; 2],
    pub region: usize,
}

impl Gate {
    pub fn at(point: Vec3, region: usize) -> Self {
        Self { ends: [point; 2], region }
    }
}

/// The corners of the shortest way from the first gate to the last, with both of those.
pub fn pull_taut(gates: &[Gate]) -> Vec<Waypoint> {
    let waypoint = |index: usize, side: usize| Waypoint {
        point: gates[index].ends[side],
        region: gates[index].region,
    };
    let mut way = vec![waypoint(0, 0)];
    // From the last corner one can see through a funnel, whose sides these two gates bound.
    let (mut apex, mut bounds, mut next) = (gates[0].ends[0], [0, 0], 1);
    while next < gates.len() {
        for (side, inwards) in [(0, -1.0), (1, 1.0)] {
            let [own, other] = [side, 1 - side].map(|it| (gates[bounds[it]].ends[it] - apex).xz());
            let new = (gates[next].ends[side] - apex).xz();
            let is_at_apex = |ray: glam::Vec2| ray.length_squared() < 1e-8;
            let narrows = is_at_apex(own) || own.perp_dot(new) * inwards >= -1e-6;
            let crosses = !is_at_apex(other) && other.perp_dot(new) * inwards > 1e-6;
            if narrows && crosses {
                // The funnel has closed, so the way bends round its other side.
                next = bounds[1 - side];
                way.push(waypoint(next, 1 - side));
                (apex, bounds) = (gates[next].ends[1 - side], [next; 2]);
                break;
            }
            if narrows {
                bounds[side] = next;
            }
        }
        next += 1;
    }
    way.push(waypoint(gates.len() - 1, 0));
    way.dedup_by(|one, other| one.point.distance(other.point) < 1e-4);
    way
}
