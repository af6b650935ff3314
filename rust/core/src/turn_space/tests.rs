use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3, vec3};
use proptest::prelude::*;

use super::sectors::{Sector, Solid};
use super::*;

fn at(angle: f64, radius: f32) -> Vec3 {
    Quat::from_rotation_y(angle as f32 * TAU) * Vec3::X * radius
}

fn view(viewer: f64, period: i64) -> View {
    View { viewer: Turns::new(viewer), period }
}

#[test]
fn angles_run_from_x_about_y() {
    let angles = [Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::Z].map(angle_of);
    assert_eq!(angles, [0.0, 0.25, 0.5, 0.75].map(Some));
    assert_eq!([Vec3::Y, Vec3::NAN, Vec3::INFINITY].map(angle_of), [None; 3]);
    assert!(angle_of(vec3(1.0, 0.0, 1e-30)) < Some(1.0));
}

#[test]
fn what_stands_in_the_doorway_starts_at_the_beginning_of_its_turn() {
    assert_eq!(Turns::start(2, 0.99995).towards(0.99995).net().round(), 2.0);
    assert_eq!(Turns::start(2, 0.999).net(), 2.999);
}

#[test]
fn a_million_laps_do_not_drift() {
    let lap = [0.3, 0.61, 0.95, 0.125].map(|angle| angle_of(at(angle, 2.0)).unwrap());
    let mut turns = Turns::new(lap[3]);
    for _ in 0..1_000_000 {
        turns = lap.iter().fold(turns, |turns, &angle| turns.towards(angle));
    }
    assert_eq!(turns, Turns { whole: 1_000_000, fraction: lap[3] });
    assert_eq!(turns.wrapped(3), 1.0 + lap[3]);
}

#[test]
fn a_range_wraps_when_its_min_exceeds_its_max() {
    let is_on = |viewer, min, max| view(viewer, 3).is_between(Turns::new(1.0), min, max);
    assert_eq!(
        [0.4, 0.6, 1.4, 1.6, 4.0].map(|viewer| is_on(viewer, 2.5, 0.5)),
        [false, true, true, false, true]
    );
    assert_eq!([1.1, 1.3, 2.1].map(|viewer| is_on(viewer, 0.2, 1.0)), [false, true, false]);
    assert!(is_on(0.6, -0.5, 0.5) && is_on(2.0, 0.0, 3.0));
}

#[test]
fn a_light_is_out_at_the_seam_and_ceiling_lamps_hand_over_evenly() {
    let strength = |viewer| view(viewer, 3).fade(Turns::new(1.0), 0.1, false);
    assert_eq!(
        [0.4, 0.5, 0.55, 0.7].map(|viewer| (strength(viewer) * 100.0).round()),
        [0.0, 0.0, 50.0, 100.0]
    );
    for viewer in [0.9, 0.98, 1.0, 1.03, 1.2] {
        let total: f32 =
            (0..3).map(|turn| view(viewer, 3).fade(Turns::middle(turn), 0.1, true)).sum();
        approx::assert_abs_diff_eq!(total, 1.0, epsilon = 1e-6);
    }
}

#[test]
fn a_clipped_solid_keeps_its_side() {
    let cube = Bounds { center: Vec3::ZERO, half_size: Vec3::ONE };
    let half = Solid::Convex(cube.corners().into()).clip(|point| point.x - 0.5);
    let expected = Bounds { center: Vec3::X * 0.75, half_size: vec3(0.25, 1.0, 1.0) };
    assert_eq!(Bounds::around(half.points().iter().copied()), Some(expected));
    let triangle = Solid::Triangles(vec![Vec3::ZERO, Vec3::X * 2.0, Vec3::Y * 2.0]);
    let area = |solid: Solid| {
        solid.points().chunks(3).map(|t| (t[1] - t[0]).cross(t[2] - t[0]).z / 2.0).sum::<f32>()
    };
    assert_eq!(area(triangle.clip(|point| point.x - 1.0)), 0.5);
    assert_eq!(area(triangle.clip(|point| 1.0 - point.x)), 1.5);
}

#[test]
fn neighbours_follow_their_bodies() {
    let mut neighbours = pairs::Neighbours::default();
    let cube = |x| Bounds { center: Vec3::X * x, half_size: Vec3::ONE };
    for (key, x) in [0.0, 1.0, 9.0, f32::NAN].into_iter().enumerate() {
        neighbours.place(key, cube(x));
    }
    assert_eq!(neighbours.near(0).collect::<Vec<_>>(), [1]);
    neighbours.place(0, cube(8.0));
    assert_eq!(neighbours.near(0).collect::<Vec<_>>(), [2]);
}

fn any_placed_box() -> impl Strategy<Value = (Bounds, Affine3A)> {
    let vector = |range: std::ops::Range<f32>| prop::array::uniform3(range).prop_map(Vec3::from);
    (vector(0.0..1.0), vector(-3.0..3.0), vector(-6.0..6.0), 0.05f32..4.0).prop_map(
        |(size, turn, place, scale)| {
            let bounds = Bounds { center: size - 0.5, half_size: size * scale };
            (bounds, Affine3A::from_rotation_translation(Quat::from_scaled_axis(turn), place))
        },
    )
}

proptest! {
    #![proptest_config(crate::seeded(512))]

    #[test]
    fn tracking_adds_up_the_steps(start in -9.0f64..9.0, steps in prop::collection::vec(-0.49f64..0.49, 1..200)) {
        let (mut turns, mut truth) = (Turns::new(start), start);
        for step in steps {
            truth += step;
            turns = turns.towards(angle_of(at(truth.rem_euclid(1.0), 3.0)).unwrap());
        }
        prop_assert!(approx::abs_diff_eq!(turns.net(), truth, epsilon = 1e-6));
    }

    #[test]
    fn meeting_is_being_within_half_a_turn(a in -20.0f64..20.0, b in -20.0f64..20.0, period in 1i64..8) {
        let expected = (a - b + 0.5).rem_euclid(period as f64) < 1.0;
        prop_assert_eq!(Turns::new(a).meets(Turns::new(b), period), expected);
        prop_assert_eq!(Turns::new(b).meets(Turns::new(a), period), expected);
    }

    #[test]
    fn exactly_one_floor_is_under_each_point(viewer in -9.0f64..9.0, angle in 0.0f64..1.0, period in 1i64..8) {
        let floors = (0..period).filter(|&turn| view(viewer, period).shows(Turns::middle(turn), at(angle, 2.0)));
        prop_assert_eq!(floors.count(), 1);
    }

    #[test]
    fn a_body_touches_exactly_the_floor_that_it_sees(
        body in -9.0f64..9.0, offset in -0.24f64..0.24, period in 1i64..8, turn in 0i64..8,
    ) {
        let (floor, point) = (Turns::middle(turn), at(body + offset, 2.0));
        let covers = |sector: Sector| !sector.is_half() || sector.direction(floor).dot(point) > 0.0;
        let sectors = [Sector::Whole, Sector::First, Sector::Second].into_iter();
        let touched = sectors.filter(|&sector| covers(sector) && sector.meets(floor, Turns::new(body), period));
        prop_assert_eq!(touched.count(), usize::from(view(body, period).shows(floor, point)));
    }

    #[test]
    fn sorting_and_shared_anchors_agree_with_the_rule(
        (bounds, transform) in any_placed_box(), turn in -9i64..9, viewer in -9.0f64..9.0, period in 1i64..5,
    ) {
        let (extent, view) = (Extent::of(bounds, &transform), view(viewer, period));
        let anchor = extent.start(turn);
        let shared = Turns::new(f64::from(extent.shared_anchor(anchor, period)) / 4096.0);
        for point in bounds.corners().map(|corner| transform.transform_point3(corner)) {
            let is_shown = view.shows(anchor, point);
            prop_assert_eq!(view.shows(shared, point), is_shown);
            let wrong = if is_shown { Visibility::Hidden } else { Visibility::Whole };
            prop_assert_ne!(Span::new(anchor, extent.reach()).visibility(&view), wrong);
        }
    }

    #[test]
    fn the_index_finds_every_change(
        anchors in prop::collection::vec((-3.0f64..3.0, 0.0f32..0.5), 50), from in -3.0f64..3.0,
        step in prop_oneof![-0.02f64..0.02, -2.0f64..2.0],
    ) {
        let spans: Vec<_> = anchors.iter().map(|&(anchor, reach)| Span::new(Turns::new(anchor), [-reach, reach])).collect();
        let mut index = SeamIndex::default();
        for (key, &span) in spans.iter().enumerate() { index.insert(key, span); }
        let (from, to) = (view(from, 3), view(from + step, 3));
        let swept: Vec<usize> = index.swept(&from, &to).collect();
        for (key, span) in spans.iter().enumerate() {
            prop_assert!(span.visibility(&from) == span.visibility(&to) || swept.contains(&key));
        }
    }
}
