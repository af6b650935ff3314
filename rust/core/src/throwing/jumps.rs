//! Takes tracking jumps, teleports and snap turns out of a hand's path.

use glam::{Quat, Vec3};

use super::{MAX_SPEED, Sample};

/// A jump that also turns the hand about Y by this many radians is a snap turn.
const LEAST_SNAP: f32 = 0.2;

/// Whether a hand can go from one velocity to the other in `step` seconds. The three terms are for
/// the tracking's noise, an arm's strength, and the swerve of a fast swing.
fn can_follow(from: Vec3, to: Vec3, step: f32) -> bool {
    from.distance(to) < 3.5 + step * (150.0 + 70.0 * from.length()) && to.length() < MAX_SPEED
}

pub fn remove(path: &mut Vec<Sample>) {
    drop_glitches(path);
    close_gaps(path);
}

/// A glitch is a single pose that is out of line with those on both sides.
fn drop_glitches(path: &mut Vec<Sample>) {
    let mut index = 2;
    while let Some([before, from, doubtful, to]) = path.get(index - 2..index + 2) {
        let (expected, step) = (before.velocity_to(from), (doubtful.time - from.time) as f32);
        let swerve = |next: &Sample| from.velocity_to(next).distance(expected);
        if !can_follow(expected, from.velocity_to(doubtful), step)
            && swerve(to) < swerve(doubtful) / 3.0
        {
            path.remove(index);
        } else {
            index += 1;
        }
    }
}

/// Moves all that came before a jump along with it, as if the hand had gone on as it was.
fn close_gaps(path: &mut [Sample]) {
    let velocities: Vec<Vec3> = path.windows(2).map(|ends| ends[0].velocity_to(&ends[1])).collect();
    for (index, &velocity) in velocities.iter().enumerate() {
        let (from, to) = (path[index], path[index + 1]);
        let step = (to.time - from.time) as f32;
        let before = index.checked_sub(1).map(|index| path[index]);
        let expected = before.map_or(Vec3::ZERO, |before| before.velocity_to(&from));
        // A hand that really has changed its pace keeps to it for a second step.
        let is_confirmed = [index.wrapping_sub(1), index + 1]
            .into_iter()
            .filter_map(|other| velocities.get(other))
            .any(|other| other.distance(velocity) < 0.3 * velocity.length());
        let is_plausible = velocity.length() < MAX_SPEED && (is_confirmed || before.is_none());
        if is_plausible || can_follow(expected, velocity, step) {
            continue;
        }
        let spin = before.map_or(Vec3::ZERO, |before| before.spin_to(&from));
        let foreseen = Quat::from_scaled_axis(spin * step) * from.rotation;
        let turn = snap_turn(to.rotation * foreseen.inverse());
        let after = velocities.get(index + 1).map(|&after| turn.inverse() * after);
        let after = after.filter(|&after| can_follow(expected, after, step)).unwrap_or(expected);
        let arrival = from.position + (expected + after) / 2.0 * step;
        for earlier in &mut path[..=index] {
            earlier.position = to.position + turn * (earlier.position - arrival);
            earlier.rotation = turn * earlier.rotation;
        }
    }
}

fn snap_turn(surprise: Quat) -> Quat {
    let yaw = Quat::from_xyzw(0.0, surprise.y, 0.0, surprise.w).normalize();
    let is_snap =
        yaw.angle_between(Quat::IDENTITY) > LEAST_SNAP.max(yaw.angle_between(surprise) * 2.0);
    if is_snap && yaw.is_finite() { yaw } else { Quat::IDENTITY }
}
