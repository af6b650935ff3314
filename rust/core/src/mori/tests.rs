use std::f32::consts::PI;

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use proptest::prelude::*;

use super::*;

fn floor(position: Vec3, shape: Shape) -> Floor {
    Floor { transform: Affine3A::from_translation(position), shape }
}

fn square(position: Vec3, side: f32) -> Floor {
    floor(position, Shape::Rectangle { size: Vec2::splat(side) })
}

fn with_floors(floors: Vec<Floor>) -> Layout {
    Layout { floor_thickness: 0.3, merge_height: 0.5, floors, ..Layout::default() }
}

fn trunk(from: Vec3, to: Vec3) -> Vec<Joint> {
    vec![
        Joint { parent: None, position: from, radius: 1.0 },
        Joint { parent: Some(0), position: to, radius: 1.0 },
    ]
}

/// The area of the decks and their rims, seen from above.
fn top_area(village: &Village) -> f32 {
    let faces = village.mesh(Part::Deck).faces().chain(village.mesh(Part::Trim).faces());
    faces.map(|[a, b, c]| (b - a).cross(c - a).y.max(0.0) / 2.0).sum()
}

#[test]
fn a_floor_has_the_volume_of_its_three_bands() {
    let village = Village::grow(&with_floors(vec![square(Vec3::ONE, 10.0)])).unwrap();
    let volume: f32 = Part::ALL.iter().map(|&part| village.mesh(part).volume()).sum();
    let (whole, within_rim, within_beam) = (100.0, 9.3 * 9.3, 49.0);
    let expected =
        (whole - within_rim) * 1.3 + (within_rim - within_beam) * 1.49 + within_beam * 0.29;
    assert!((volume - expected * 0.3).abs() < 0.01, "{volume}");
}

#[test]
fn floors_unite_at_the_height_of_the_largest_only_when_they_are_close() {
    let grow = |height| {
        Village::grow(&with_floors(vec![
            square(vec3(3.0, height, 0.0), 4.0),
            square(Vec3::ZERO, 6.0),
        ]))
    };
    let (near, far) = (grow(0.4).unwrap(), grow(0.6).unwrap());
    assert!((top_area(&near) - 44.0).abs() < 0.01);
    assert!(near.mesh(Part::Deck).positions.iter().all(|position| position.y.abs() < 0.01));
    assert!((top_area(&far) - 52.0).abs() < 0.01);
}

#[test]
fn a_limb_cuts_its_section_unless_it_ends_below() {
    let hole = |from, to| {
        let layout =
            Layout { joints: trunk(from, to), ..with_floors(vec![square(Vec3::ZERO, 12.0)]) };
        144.0 - top_area(&Village::grow(&layout).unwrap())
    };
    assert!((hole(Vec3::NEG_Y * 5.0, Vec3::Y * 5.0) / PI - 1.0).abs() < 0.03);
    assert!(
        (hole(vec3(-5.0, -5.0, 0.0), vec3(5.0, 5.0, 0.0)) / (PI * 2f32.sqrt()) - 1.0).abs() < 0.03
    );
    assert!(hole(Vec3::NEG_Y * 5.0, Vec3::NEG_Y * 0.1).abs() < 0.01);
}

#[test]
fn planks_share_the_span_evenly() {
    assert_eq!(bridge::plank_centers(0.6).count(), 0);
    let centers: Vec<f32> = bridge::plank_centers(10.0).collect();
    assert_eq!(centers.len(), 14);
    assert!((centers[0] - 0.45).abs() < 1e-4 && (centers[13] - 9.55).abs() < 1e-4);
}

#[test]
fn a_bridge_joins_the_middles_of_facing_edges() {
    let mut layout = with_floors(vec![square(Vec3::ZERO, 4.0), square(Vec3::X * 10.0, 4.0)]);
    layout.bridges.push(Bridge { floors: [Some(0), Some(1)], sag: 0.05, width: 1.2 });
    let village = Village::grow(&layout).unwrap();
    Part::ALL.iter().for_each(|&part| village.mesh(part).assert_sound());
    let ropes = &village.mesh(Part::Rope).positions;
    assert!(
        !ropes.is_empty()
            && ropes.iter().all(|point| point.z.abs() < 0.7 && (1.6..8.4).contains(&point.x))
    );
}

#[test]
fn a_faulty_marker_is_named_and_the_rest_is_built() {
    let mut layout =
        with_floors(vec![square(Vec3::NAN, 4.0), square(Vec3::ZERO, 4.0), square(Vec3::ZERO, 0.0)]);
    layout.bridges.push(Bridge { floors: [Some(1), Some(1)], sag: 0.0, width: 1.0 });
    let village = Village::grow(&layout).unwrap();
    let markers: Vec<_> = village.faults.iter().map(|fault| fault.marker).collect();
    assert_eq!(markers, [Marker::Floor(0), Marker::Floor(2), Marker::Bridge(0)]);
    assert!((top_area(&village) - 16.0).abs() < 0.01);
}

#[test]
fn a_crown_fills_its_volume_and_follows_the_seed() {
    let transform =
        Affine3A::from_translation(Vec3::Y * 15.0) * Affine3A::from_scale(Vec3::splat(5.0));
    let crowns = vec![Crown { joint: Some(1), transform }];
    let layout = Layout { joints: trunk(Vec3::ZERO, Vec3::Y * 5.0), crowns, ..Layout::default() };
    let village = Village::grow(&layout).unwrap();
    let leaves = &village.mesh(Part::Leaves).positions;
    for side in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let reach =
            leaves.iter().map(|leaf| (*leaf - Vec3::Y * 15.0).dot(side)).fold(0.0, f32::max);
        assert!((4.0..7.0).contains(&reach), "{reach} towards {side}");
    }
    assert!(Village::grow(&layout).unwrap() == village);
    assert!(Village::grow(&Layout { seed: 1, ..layout }).unwrap() != village);
}

fn any_floor() -> impl Strategy<Value = Floor> {
    // Whole numbers make floors that are identical, tangent or edge to edge.
    let length = || prop_oneof![(0..6).prop_map(|n| n as f32), 0.0f32..6.0];
    let shape = prop_oneof![
        length().prop_map(|radius| Shape::Circle { radius }),
        (length(), length()).prop_map(|(x, z)| Shape::Rectangle { size: vec2(x, z) }),
        (length(), 0.0f32..7.0).prop_map(|(radius, angle)| Shape::Sector { radius, angle }),
        prop::collection::vec((length(), length()).prop_map(Vec2::from), 0..7)
            .prop_map(Shape::Polygon),
    ];
    (length(), length(), shape).prop_map(|(x, z, shape)| floor(vec3(x, 0.0, z) * 2.0, shape))
}

proptest! {
    #![proptest_config(crate::seeded(96))]

    #[test]
    fn floors_are_closed_solids(floors in prop::collection::vec(any_floor(), 1..6), lean in -9f32..9.0) {
        let joints = trunk(vec3(4.0 - lean, -3.0, 4.0), vec3(4.0 + lean, 3.0, 4.0));
        let village = Village::grow(&Layout { joints, ..with_floors(floors) }).unwrap();
        let mut solid = Mesh::default();
        [Part::Deck, Part::Trim, Part::Underside].iter().for_each(|&part| solid.append(village.mesh(part)));
        solid.assert_sound();
        // The faces of a closed surface cancel out.
        let opening: Vec3 = solid.faces().map(|[a, b, c]| (b - a).cross(c - a)).sum();
        prop_assert!(opening.length() < 0.01, "{opening}");
        prop_assert!(solid.volume() >= 0.0);
    }
}
