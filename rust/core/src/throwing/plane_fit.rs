//! The classic method: the fastest recent velocities, smoothed and flattened into their plane.

use glam::{DMat3, DVec3, Vec3};

const HISTORY: usize = 10;
/// How much of each new velocity the low-pass filter lets through.
const FILTER_GAIN: f32 = 0.5;

/// `velocities` are oldest first.
pub fn estimate(velocities: impl ExactSizeIterator<Item = Vec3>) -> Vec3 {
    let too_old = velocities.len().saturating_sub(HISTORY);
    let mut kept: Vec<Vec3> = velocities.skip(too_old).collect();
    let last = kept.last().copied().unwrap_or_default();
    kept.retain(|velocity| velocity.dot(last) > 0.0);
    keep_fastest(&mut kept);
    for index in 1..kept.len() {
        kept[index] = kept[index - 1].lerp(kept[index], FILTER_GAIN);
    }
    let newest = kept.last().copied().unwrap_or_default();
    plane_normal(&kept).map_or(newest, |normal| newest.reject_from_normalized(normal))
}

/// Keeps speeds with a standard score of 60 or more. If none stands out so, all those above the
/// mean stay, and at a steady speed all stay.
fn keep_fastest(velocities: &mut Vec<Vec3>) {
    let count = velocities.len().max(1) as f32;
    let speeds = || velocities.iter().map(|velocity| velocity.length());
    let mean = speeds().sum::<f32>() / count;
    let deviation = (speeds().map(|speed| (speed - mean).powi(2)).sum::<f32>() / count).sqrt();
    if deviation > mean * 1e-3 {
        let bar =
            if speeds().any(|speed| speed >= mean + deviation) { mean + deviation } else { mean };
        velocities.retain(|velocity| velocity.length() >= bar);
    }
}

/// The plane through the origin with the least squared perpendicular distance, if the vectors
/// define one. Its normal is their scatter matrix's least eigenvector, and so the greatest of the
/// adjugate's, which repeated squaring brings out.
fn plane_normal(vectors: &[Vec3]) -> Option<Vec3> {
    let outer = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
    let trace = |matrix: DMat3| matrix.diagonal().element_sum();
    let scatter: DMat3 = vectors.iter().map(|vector| outer(vector.as_dvec3())).sum();
    let DMat3 { x_axis, y_axis, z_axis } = scatter;
    let mut adjugate =
        DMat3::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
    if trace(adjugate) <= 1e-9 * trace(scatter).powi(2) {
        return None;
    }
    for _ in 0..12 {
        adjugate /= trace(adjugate);
        adjugate *= adjugate;
    }
    adjugate.col(adjugate.diagonal().max_position()).as_vec3().try_normalize()
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn the_wind_up_and_the_slow_samples_are_left_out() {
        let speeds = [-9.0, -9.0, 1.0, 1.0, 1.0, 1.0, 1.0, 6.0, 8.0, 2.0];
        assert_eq!(estimate(speeds.map(|speed| Vec3::X * speed).into_iter()), Vec3::X * 7.0);
    }

    #[test]
    fn a_vertical_plane_is_found() {
        let fan = [
            vec3(0.01, 0.0, 5.0),
            vec3(-0.02, 3.0, 4.0),
            vec3(0.01, 4.0, 3.0),
            vec3(0.0, 5.0, 0.0),
        ];
        assert!(plane_normal(&fan).unwrap().x.abs() > 0.9999);
        assert_eq!(plane_normal(&[Vec3::ONE, Vec3::ONE * 2.0]), None);
    }

    #[test]
    fn a_last_flick_out_of_the_plane_is_flattened() {
        let arc = (0..9).map(|i| glam::Quat::from_rotation_x(i as f32 * 0.15) * Vec3::Z * 5.0);
        let mut velocities: Vec<_> = arc.collect();
        velocities.push((velocities[8] + Vec3::X).normalize() * 5.0);
        assert!(estimate(velocities.into_iter()).x < 0.3, "the filter alone leaves 0.49");
    }
}
