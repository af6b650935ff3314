//! Fills in the directions that a curve's source left out.

use glam::{Mat3, Quat, Vec3};

use super::{CurvePoints, Frame};

/// The frames of the points at the indices `kept`.
pub fn derive(points: &CurvePoints, kept: &[usize], closed: bool) -> Vec<Frame> {
    let positions: Vec<Vec3> = kept.iter().map(|&index| points.positions[index]).collect();
    let tangents: Vec<Vec3> = (0..kept.len()).map(|i| tangent(&positions, i, closed)).collect();
    let given =
        |list: &[Vec3], i: usize| list.get(kept[i]).and_then(|vector| vector.try_normalize());

    // Some tools' tangents point back along the curve. The order of the points decides.
    let agreement = |i| Some(given(&points.forwards, i)?.dot(tangents[i]));
    let sense = if (0..kept.len()).filter_map(agreement).sum::<f32>() < 0.0 { -1.0 } else { 1.0 };

    let mut frames: Vec<Frame> = Vec::with_capacity(kept.len());
    for (i, &position) in positions.iter().enumerate() {
        let forward = given(&points.forwards, i).map_or(tangents[i], |forward| forward * sense);
        let up = given(&points.ups, i).and_then(|up| perpendicular(up, forward));
        let up = up.unwrap_or_else(|| level_up(forward, frames.last()));
        let rotation = Quat::from_mat3(&Mat3::from_cols(forward.cross(up), up, -forward));
        frames.push(Frame { position, rotation: rotation.normalize() });
    }
    frames
}

fn perpendicular(vector: Vec3, forward: Vec3) -> Option<Vec3> {
    let across = vector.reject_from_normalized(forward);
    (across.length() > 1e-3).then(|| across.normalize())
}

fn tangent(positions: &[Vec3], index: usize, closed: bool) -> Vec3 {
    let count = positions.len();
    let chord = |from: usize| match positions.get(from + 1) {
        Some(&to) => to - positions[from],
        None if closed => positions[0] - positions[from],
        None => Vec3::ZERO,
    };
    let (before, after) = (chord((index + count - 1) % count), chord(index));
    let bisector = before.normalize_or_zero() + after.normalize_or_zero();
    bisector.normalize_or(after.normalize_or(before.normalize_or(Vec3::NEG_Z)))
}

/// Carries the last frame's up along without twist, then takes out the bank that this gathers on
/// a spiral. Where the curve is steep there is no level to return to, so a loop does not flip.
fn level_up(forward: Vec3, last: Option<&Frame>) -> Vec3 {
    let level = perpendicular(Vec3::Y, forward);
    let Some(last) = last else {
        return level.unwrap_or_else(|| forward.any_orthonormal_vector());
    };
    let carried = Quat::from_rotation_arc(last.forward().normalize(), forward) * last.up();
    let flatness = ((0.98 - forward.y.abs()) / 0.18).clamp(0.0, 1.0);
    let up =
        level.map_or(carried, |level| carried.lerp(level * level.dot(carried).signum(), flatness));
    perpendicular(up, forward).unwrap_or_else(|| forward.any_orthonormal_vector())
}
