use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles, vec3};
use proptest::prelude::*;

use super::*;
use crate::conveyor::belt::{Belt, Style};
use crate::conveyor::course::{Course, End};
use crate::curve::{Curve, CurvePoints};
use crate::mesh::Mesh;

fn course(points: &[Vec3]) -> Course {
    let curve = Curve::new(&CurvePoints::from_positions(points.into()), false).unwrap();
    Course { curve: Arc::new(curve), width: 1.2, place: Affine3A::IDENTITY }
}

fn meetings(courses: &[Course]) -> Vec<(usize, usize, Meeting)> {
    contacts(courses).iter().map(|it| (it.belt, it.other, it.meeting)).collect()
}

#[test]
fn ends_meet_sides_and_ends_but_not_belts_above_or_beside() {
    let main = course(&[Vec3::X * -9.0, Vec3::X * 9.0]);
    let with = |from: Vec3, to: Vec3| meetings(&[main.clone(), course(&[from, to])]);
    assert_eq!(with(Vec3::Z * 5.0, Vec3::Z * 0.7), [(1, 0, Meeting::Side)]);
    assert_eq!(with(vec3(0.0, 0.5, 5.0), Vec3::Y * 0.5), []);
    assert_eq!(with(vec3(-3.0, 0.0, 0.8), vec3(3.0, 0.0, 0.8)), []);
    assert_eq!(with(Vec3::Z * 5.0, Vec3::Z * -5.0), []);
    let onward = [(0, 1, Meeting::EndToEnd(End::Start)), (1, 0, Meeting::EndToEnd(End::Finish))];
    assert_eq!(with(Vec3::X * 9.0, vec3(14.0, 2.0, 0.0)), onward);
    assert_eq!(with(Vec3::X * 9.0, vec3(9.0, 0.0, 5.0)), [(0, 1, Meeting::Side)]);
    let fork = [4.0, -4.0].map(|z| course(&[Vec3::X * 9.0, vec3(14.0, 0.0, z)]));
    assert_eq!(
        meetings(&[main, fork[0].clone(), fork[1].clone()]),
        [(1, 0, Meeting::Side), (2, 0, Meeting::Side)]
    );
}

/// The heights of the faces that look up, above a point of the plan.
fn heights(mesh: &Mesh, at: Vec3) -> impl Iterator<Item = f32> {
    mesh.faces().filter_map(move |[a, b, c]| {
        let normal = (b - a).cross(c - a).normalize();
        let is_within = [[a, b], [b, c], [c, a]]
            .iter()
            .all(|[from, to]| (to - from).xz().perp_dot((at - from).xz()) < 0.0);
        (normal.y > 0.5 && is_within).then(|| at.y + (a - at).dot(normal) / normal.y)
    })
}

proptest! {
    #![proptest_config(crate::seeded(48))]

    #[test]
    fn cargo_crosses_one_unbroken_surface(
        degrees in 20f32..90.0,
        is_left: bool,
        is_merge: bool,
        slope in -0.2f32..0.2,
        bend in -0.06f32..0.06,
        short in 0f32..0.5,
    ) {
        let on_main = |x: f32| vec3(x, x * slope, bend * x * x / 2.0);
        let main = course(&Vec::from_iter((-60..=60).map(|step| on_main(step as f32 * 0.2))));
        let side = if is_left { 1.0 } else { -1.0 };
        let away = Quat::from_rotation_y(degrees.to_radians() * side) * Vec3::X;
        // So that it does get clear of a main belt that bends towards it.
        prop_assume!(degrees > 35.0 || away.z * bend <= 0.0);
        let away = away.with_x(if is_merge { -away.x } else { away.x });
        let branch = course(&[away * 12.0, (away * short).with_y(away.x * short * slope)]);
        prop_assert_eq!(meetings(&[main.clone(), branch.clone()]), [(1, 0, Meeting::Side)]);

        let branches = vec![Branch { course: branch.clone(), end: End::Finish, main: main.clone() }];
        let ends = [Partner::None, Partner::Side(main.clone())];
        let fitted = [
            fit(&main.curve, 1.2, &Surroundings { branches, ..Default::default() }),
            fit(&branch.curve, 1.2, &Surroundings { ends, ..Default::default() }),
        ];
        let mut whole = Mesh::default();
        for Fitted { track, shaping, .. } in &fitted {
            let belt = Belt::shaped(track, Style { rail_height: 0.12, ground: None }, shaping);
            whole.append(&belt.surface);
            whole.append(&belt.frame);
        }
        let [main, branch] = fitted.map(|it| Course::of(&it.track));
        let way = Transfer::new(&branch, End::Finish, &main, 1.0, is_merge).unwrap().track;
        let mut flaws = 0;
        for step in 0..200 {
            let station = way.at(way.curve.length() * (f64::from(step) + 0.37) / 200.0);
            for across in [-0.33, 0.01, 0.33] {
                let at = Vec3::from(station.position + station.right() * across);
                let found: Vec<f32> = heights(&whole, at).collect();
                prop_assert!(found.iter().all(|&y| approx::abs_diff_eq!(y, at.y, epsilon = 0.03)), "{found:?} at {at}");
                flaws += usize::from(found.len() != 1);
            }
        }
        // A point may fall on the hairline between two belts.
        prop_assert!(flaws <= 2, "{flaws} points have no surface, or two");
    }
}
