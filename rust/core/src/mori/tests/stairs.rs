use glam::Vec3Swizzles;
use proptest::prelude::*;

use super::*;

fn joined(kind: StairKind, lower: Floor, upper: Floor) -> Design {
    let mut design = Design::from(with_floors(vec![lower, upper]));
    design.stairs.push(Stair { kind, floors: [Some(0), Some(1)], ..Stair::default() });
    design
}

fn disc(position: Vec3, radius: f32) -> Floor {
    floor(position, Shape::Circle { radius })
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    #[test]
    fn steps_are_even_and_have_landings_and_headroom(
        kind in prop::sample::select(&[StairKind::Stairs, StairKind::Ramp, StairKind::Spiral][..]),
        height in 0.6f32..9.0,
        offset in 0f32..20.0,
        heading in 0f32..6.3,
        has_trunk: bool,
    ) {
        let offset = Vec2::from_angle(heading) * if kind == StairKind::Spiral { offset / 10.0 } else { offset };
        prop_assume!(height > 2.8 || offset.length() > 8.0);
        let mut design = joined(kind, square(Vec3::ZERO, 12.0), disc(vec3(offset.x, height, offset.y), 5.0));
        if has_trunk {
            design.layout.joints = trunk(vec3(offset.x, -9.0, offset.y), vec3(offset.x, 15.0, offset.y));
        }
        let (piece, report) = built(&design);
        let laid = report.stairs[0].clone().unwrap();
        prop_assert_eq!(laid.way.hindrance(), None);
        let points = laid.points();
        prop_assert!(approx::abs_diff_eq!(points[points.len() - 1].y - points[0].y, height, epsilon = 1e-3));
        let rises: Vec<f32> = points.windows(2).map(|pair| pair[1].y - pair[0].y).collect();
        let rise = rises.iter().copied().fold(0.0, f32::max);
        prop_assert!(rise <= 0.181 && rises.iter().all(|&it| it == 0.0 || approx::abs_diff_eq!(it, rise, epsilon = 1e-4)));
        prop_assert!(rises.split(|&it| it == 0.0).all(|flight| flight.len() as f32 * rise < 2.9));
        for point in points.windows(2).map(|pair| pair[0].midpoint(pair[1])) {
            let heights = heights_at(&piece.collision, point.xz());
            prop_assert!(heights.iter().any(|&it| approx::abs_diff_eq!(it, point.y, epsilon = 0.03)), "no floor at {point}");
            for mesh in [&piece.collision, piece.mesh(Part::Trim), piece.mesh(Part::Underside)] {
                let is_low = |it: &f32| (0.1..2.0).contains(&(it - point.y));
                prop_assert!(!heights_at(mesh, point.xz()).iter().any(is_low), "no headroom at {point}");
            }
        }
    }
}

#[test]
fn a_spiral_winds_round_the_trunk_and_cuts_its_opening() {
    let mut design = joined(StairKind::Spiral, disc(Vec3::ZERO, 6.0), disc(Vec3::Y * 6.0, 5.0));
    design.layout.joints = trunk(vec3(1.0, -9.0, 0.0), vec3(1.0, 15.0, 0.0));
    let (piece, report) = built(&design);
    let points = report.stairs[0].clone().unwrap().points();
    assert!(points.iter().all(|point| approx::abs_diff_eq!(
        point.xz().distance(Vec2::X),
        1.81,
        epsilon = 0.02
    )));
    let has_boards =
        |point: Vec3| heights_at(piece.mesh(Part::Deck), point.xz()).iter().any(|&it| it > 5.0);
    assert!(!has_boards(points[points.len() - 8]) && has_boards(vec3(-3.0, 0.0, 0.0)));
}

#[test]
fn stairs_begin_where_they_are_told_to() {
    for end in [vec2(5.0, 0.0), vec2(0.0, -5.0), vec2(1.0, 1.0)] {
        let mut design =
            joined(StairKind::Stairs, disc(Vec3::ZERO, 14.0), disc(Vec3::Y * 3.0, 5.0));
        design.stairs[0].ends[1] = Some(end);
        let points = built(&design).1.stairs[0].clone().unwrap().points();
        assert!(points[points.len() - 1].xz().distance(end) < 0.5, "{end}: {points:?}");
    }
}

#[test]
fn two_stairs_between_the_same_floors_keep_clear_of_each_other() {
    let mut design =
        joined(StairKind::Stairs, disc(Vec3::ZERO, 6.0), disc(vec3(15.0, 3.0, 0.0), 6.0));
    design.stairs.push(design.stairs[0].clone());
    let [first, second] = [0, 1].map(|index| built(&design).1.stairs[index].clone().unwrap());
    assert_eq!(second.way.hindrance(), None);
    assert!(first.points().iter().all(|a| second.points().iter().all(|b| a.distance(*b) > 1.5)));
}

#[test]
fn the_join_suits_the_heights() {
    use StairKind::*;
    for (upper, join) in [
        (vec3(20.0, 1.0, 0.0), Join::Span(Kind::Bridge)),
        (vec3(13.0, 0.8, 0.0), Join::Stair(Ramp)),
        (vec3(16.0, 4.0, 0.0), Join::Stair(Stairs)),
        (vec3(0.0, 7.0, 0.0), Join::Stair(Spiral)),
    ] {
        let design = with_floors(vec![disc(Vec3::ZERO, 5.0), disc(upper, 5.0)]).into();
        assert_eq!(Builder::default().best_join(&design, [0, 1]), join);
    }
    let perches = with_floors(vec![disc(Vec3::ZERO, 2.0), disc(Vec3::Y * 4.0, 0.7)]).into();
    assert_eq!(Builder::default().best_join(&perches, [0, 1]), Join::Span(Kind::Ladder));
}
