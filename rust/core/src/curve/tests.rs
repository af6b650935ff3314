use glam::vec3;
use proptest::prelude::*;

use super::*;

fn through(positions: impl IntoIterator<Item = Vec3>, closed: bool) -> Curve {
    Curve::new(&CurvePoints::from_positions(positions.into_iter().collect()), closed).unwrap()
}

const SQUARE: [Vec3; 4] = [Vec3::ZERO, Vec3::X, vec3(1.0, 0.0, 1.0), Vec3::Z];

#[test]
fn an_open_curve_clamps_and_a_closed_one_wraps() {
    let (open, closed) = (through(SQUARE, false), through(SQUARE, true));
    assert_eq!((open.length(), closed.length()), (3.0, 4.0));
    assert_eq!(open.sample(-1.0).position, Vec3::ZERO);
    assert_eq!(open.sample(9.0).position, Vec3::Z);
    assert!(open.sample(3.0).forward().abs_diff_eq(Vec3::NEG_X, 1e-5));
    assert_eq!(closed.sample(-0.5).position, Vec3::Z * 0.5);
    assert_eq!(closed.sample(f64::NAN).position, Vec3::ZERO);
}

#[test]
fn repeated_points_count_once() {
    let curve = through([SQUARE[0], SQUARE[1], SQUARE[1], SQUARE[2], SQUARE[3], SQUARE[0]], true);
    assert_eq!((curve.point_count(), curve.length()), (4, 4.0));
}

#[test]
fn a_spiral_stays_level_and_a_loop_does_not_flip() {
    let angles = || (0..=200).map(|i| i as f32 * 0.06);
    let spiral = through(angles().map(|a| vec3(a.cos() * 3.0, a, a.sin() * 3.0)), false);
    assert!(spiral.frames.iter().all(|frame| frame.right().y.abs() < 1e-3 && frame.up().y > 0.0));
    let looping = through(angles().map(|a| vec3(0.0, -a.cos(), -a.sin())), false);
    assert!(looping.frames.iter().all(|frame| frame.right().x > 0.999));
}

#[test]
fn given_directions_are_made_perpendicular() {
    let points = CurvePoints {
        positions: vec![Vec3::ZERO, Vec3::X],
        forwards: vec![Vec3::X * 5.0; 2],
        ups: vec![vec3(1.0, 0.0, 1.0); 2],
        distances: vec![10.0, 12.0],
    };
    let curve = Curve::new(&points, false).unwrap();
    assert_eq!(curve.length(), 2.0);
    assert!(curve.sample(1.0).up().abs_diff_eq(Vec3::Z, 1e-5));
}

#[test]
fn a_local_search_keeps_to_its_own_stretch() {
    let hairpin = through([Vec3::ZERO, Vec3::X * 9.0, vec3(9.0, 0.0, 1.0), Vec3::Z], false);
    let position = vec3(2.0, 0.0, 0.6);
    approx::assert_abs_diff_eq!(hairpin.closest_offset(position), 17.0, epsilon = 1e-4);
    approx::assert_abs_diff_eq!(hairpin.closest_offset_near(position, 1.0), 2.0, epsilon = 1e-4);
}

fn any_point() -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-50.0f32..50.0).prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(crate::seeded(128))]

    #[test]
    fn no_point_is_closer_than_the_one_found(
        positions in prop::collection::vec(any_point(), 2..80),
        closed: bool,
        target in any_point(),
    ) {
        let curve = through(positions, closed);
        let distance_at = |offset| curve.sample(offset).position.distance(target);
        let found = distance_at(curve.closest_offset(target));
        for step in 0..=2000 {
            prop_assert!(found <= distance_at(curve.length() * f64::from(step) / 2000.0) + 1e-3);
        }
        prop_assert!(curve.frames.iter().all(|frame| frame.rotation.is_normalized()));
    }
}
