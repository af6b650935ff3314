use std::f32::consts::PI;

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::*;

fn floor(position: Vec3, shape: Shape) -> Floor {
    Floor { transform: Affine3A::from_translation(position), shape, ..Floor::default() }
}

fn square(position: Vec3, side: f32) -> Floor {
    floor(position, Shape::Rectangle { size: Vec2::splat(side) })
}

fn with_floors(floors: Vec<Floor>) -> Layout {
    let settings =
        Settings { railings: false, lamp_spacing: 0.0, gnarl: 0.0, ..Settings::default() };
    Layout { settings, floors, ..Layout::default() }
}

fn trunk(from: Vec3, to: Vec3) -> Vec<Joint> {
    vec![
        Joint { parent: None, position: from, ..Joint::default() },
        Joint { parent: Some(0), position: to, ..Joint::default() },
    ]
}

/// All its batches as one, and what became of its markers.
fn built(design: &Design) -> (Piece, Report) {
    let mut pieces = Vec::new();
    let report = Builder::default().build_design(
        design,
        &[],
        &Progress::default(),
        |batch| batch.piece,
        |piece| pieces.push(piece),
    );
    (Piece::merged(&pieces), report.unwrap())
}

/// The heights at which a mesh crosses the upright line through a point.
fn heights_at(mesh: &crate::mesh::Mesh, at: Vec2) -> Vec<f32> {
    let height = |corners: [Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| vec2(corner.x, corner.z) - at);
        let weights = vec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let weights = weights / weights.element_sum();
        (weights.is_finite() && weights.min_element() >= 0.0)
            .then(|| weights.dot(corners.map(|it| it.y).into()))
    };
    mesh.faces().filter_map(height).collect()
}

/// The area of the decks and their rims, seen from above.
fn top_area(village: &Village) -> f32 {
    let village = village.merged();
    let faces = village.mesh(Part::Deck).faces().chain(village.mesh(Part::Trim).faces());
    faces.map(|[a, b, c]| (b - a).cross(c - a).y.max(0.0) / 2.0).sum()
}

#[test]
fn a_floor_has_the_volume_of_its_three_bands() {
    let village = Village::grow(&with_floors(vec![square(Vec3::ONE, 10.0)])).unwrap();
    let volume: f32 = Part::ALL.iter().map(|&part| village.merged().mesh(part).volume()).sum();
    let (whole, within_rim, within_beam) = (100.0, 9.3 * 9.3, 49.0);
    let expected =
        (whole - within_rim) * 1.3 + (within_rim - within_beam) * 1.49 + within_beam * 0.29;
    assert!(approx::abs_diff_eq!(volume, expected * 0.3, epsilon = 0.01), "{volume}");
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
    approx::assert_abs_diff_eq!(top_area(&near), 44.0, epsilon = 0.01);
    assert!(
        near.merged().mesh(Part::Deck).positions.iter().all(|position| position.y.abs() < 0.01)
    );
    approx::assert_abs_diff_eq!(top_area(&far), 52.0, epsilon = 0.01);
}

#[test]
fn a_limb_cuts_its_section_unless_it_ends_below() {
    let hole = |from, to| {
        let layout =
            Layout { joints: trunk(from, to), ..with_floors(vec![square(Vec3::ZERO, 12.0)]) };
        144.0 - top_area(&Village::grow(&layout).unwrap())
    };
    approx::assert_abs_diff_eq!(hole(Vec3::NEG_Y * 5.0, Vec3::Y * 5.0) / PI, 1.0, epsilon = 0.03);
    assert!(approx::abs_diff_eq!(
        hole(vec3(-5.0, -5.0, 0.0), vec3(5.0, 5.0, 0.0)) / (PI * 2f32.sqrt()),
        1.0,
        epsilon = 0.03
    ));
    assert!(hole(Vec3::NEG_Y * 5.0, Vec3::NEG_Y * 0.1).abs() < 0.01);
}

#[test]
fn planks_share_the_span_evenly() {
    assert_eq!(bridge::plank_centers(0.6).count(), 0);
    let centers: Vec<f32> = bridge::plank_centers(10.0).collect();
    assert_eq!(centers.len(), 14);
    assert!(
        approx::abs_diff_eq!(centers[0], 0.45, epsilon = 1e-4)
            && approx::abs_diff_eq!(centers[13], 9.55, epsilon = 1e-4)
    );
}

#[test]
fn a_bridge_joins_the_middles_of_facing_edges() {
    let mut layout = with_floors(vec![square(Vec3::ZERO, 4.0), square(Vec3::X * 10.0, 4.0)]);
    layout.bridges.push(Bridge { floors: [Some(0), Some(1)], width: 1.2, ..Bridge::default() });
    let village = Village::grow(&layout).unwrap();
    for part in Part::ALL {
        village.merged().mesh(part).assert_sound();
    }
    let ropes = village.merged().mesh(Part::Rope).positions.clone();
    assert!(
        !ropes.is_empty()
            && ropes.iter().all(|point| point.z.abs() < 0.7 && (1.6..8.4).contains(&point.x))
    );
}

#[test]
fn a_faulty_marker_is_named_and_the_rest_is_built() {
    let mut layout =
        with_floors(vec![square(Vec3::NAN, 4.0), square(Vec3::ZERO, 4.0), square(Vec3::ZERO, 0.0)]);
    layout.bridges.push(Bridge { floors: [Some(1), Some(1)], ..Bridge::default() });
    let village = Village::grow(&layout).unwrap();
    let markers: Vec<_> = village.faults.iter().map(|fault| fault.marker).collect();
    assert_eq!(markers, [Marker::Floor(0), Marker::Floor(2), Marker::Bridge(0)]);
    approx::assert_abs_diff_eq!(top_area(&village), 16.0, epsilon = 0.01);
}

#[test]
fn a_level_limb_just_under_the_deck_cuts_it() {
    let joints = trunk(vec3(-9.0, -0.5, 0.0), vec3(9.0, -0.5, 0.0));
    let village =
        Village::grow(&Layout { joints, ..with_floors(vec![square(Vec3::ZERO, 12.0)]) }).unwrap();
    approx::assert_abs_diff_eq!(
        (144.0 - top_area(&village)) / (12.0 * 3f32.sqrt()),
        1.0,
        epsilon = 0.03
    );
}

#[test]
fn a_bridge_stops_at_the_edge_of_a_united_deck_or_where_it_is_put() {
    let mut layout = with_floors(vec![
        square(Vec3::ZERO, 4.0),
        square(Vec3::X * 12.0, 4.0),
        square(Vec3::X * 3.0, 3.0),
    ]);
    let between = Bridge { floors: [Some(0), Some(1)], ..Bridge::default() };
    layout.bridges =
        vec![between.clone(), Bridge { ends: [None, Some(vec2(-3.0, 1.5))], ..between }];
    let spans = Village::grow(&layout).unwrap().spans;
    assert!(spans[0].unwrap().ends[0].abs_diff_eq(vec3(4.5, 0.09, 0.0), 1e-3));
    assert!(spans[1].unwrap().ends[1].abs_diff_eq(vec3(10.0, 0.09, 1.5), 1e-3));
}

#[test]
fn a_ladder_stands_on_the_lower_floor_and_meets_the_upper_exactly() {
    let mut layout = with_floors(vec![square(vec3(4.0, 3.0, 0.0), 4.0), square(Vec3::ZERO, 10.0)]);
    layout.bridges.push(Bridge {
        kind: Kind::Ladder,
        floors: [Some(0), Some(1)],
        ..Bridge::default()
    });
    let span = Village::grow(&layout).unwrap().spans[0].unwrap();
    assert!(span.ends[0].abs_diff_eq(vec3(2.0, 3.09, 0.0), 1e-3), "{:?}", span.ends);
    assert!(span.ends[1].abs_diff_eq(vec3(1.34, -0.003, 0.0), 1e-3));
    let rungs: Vec<f32> = ladder::rung_centers(span.length()).collect();
    assert!(rungs.windows(2).all(|pair| (0.29..0.34).contains(&(pair[1] - pair[0]))));
}

#[test]
fn an_edit_rebuilds_only_what_it_touches_and_gives_what_a_fresh_build_would() {
    let (mut builder, mut layout) = (Builder::default(), starter::village(14.0));
    let pieces = |village: &Village| {
        village.chunks.iter().flat_map(|chunk| chunk.pieces.clone()).collect::<Vec<_>>()
    };
    let before = pieces(&builder.build(&layout, true, &Progress::default()).unwrap());
    layout.floors[4].transform.translation.x -= 0.5;
    let after = builder.build(&layout, true, &Progress::default()).unwrap();
    let is_new = |piece: &&_| !before.iter().any(|old| std::sync::Arc::ptr_eq(old, piece));
    assert!((3..before.len() / 3).contains(&pieces(&after).iter().filter(is_new).count()));
    assert!(after == Village::grow(&layout).unwrap() && after.faults.is_empty());
}

#[test]
fn a_layout_round_trips_and_bad_files_name_the_cause() {
    let layout = starter::village(14.0);
    let text = file::write(&layout);
    assert_eq!(
        file::read(format!("\u{feff}{}", text.replace('\n', "\r\n")).as_bytes()).unwrap(),
        layout
    );
    for (from, to, cause) in [
        ("\"version\": 1", "\"version\": 4", "version 3"),
        ("shikake-mori", "other", "not a Mori layout"),
        ("\"sag\": 0.05", "\"sag\": 7", "bridges[0].sag has to be from 0 to 1"),
        ("\"sag\"", "\"sagg\"", "unknown field `sagg`"),
        ("\"parent\": 0", "\"parent\": 99", "joints[1].parent has to be an earlier joint"),
        ("\"radius\": 7.5", "\"radius\": wide", "at line"),
    ] {
        let message = file::read(text.replace(from, to).as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let crowded = Layout { floors: vec![Floor::default(); MAX_MARKERS + 1], ..Layout::default() };
    assert_eq!(Village::grow(&crowded), Err(TooLarge));
}

fn ball_crown() -> Crown {
    let transform =
        Affine3A::from_translation(Vec3::Y * 15.0) * Affine3A::from_scale(Vec3::splat(5.0));
    Crown { joint: Some(1), transform, ..Crown::default() }
}

#[test]
fn a_crown_fills_its_volume_follows_the_seed_and_leaves_headroom() {
    let mut layout = Layout {
        joints: trunk(Vec3::ZERO, Vec3::Y * 5.0),
        crowns: vec![ball_crown()],
        ..with_floors(vec![])
    };
    let leaves = |layout: &Layout| {
        Village::grow(layout).unwrap().merged().mesh(Part::Leaves).positions.clone()
    };
    let first = leaves(&layout);
    for side in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let reach = first.iter().map(|leaf| (*leaf - Vec3::Y * 15.0).dot(side)).fold(0.0, f32::max);
        assert!((3.0..6.5).contains(&reach), "{reach} towards {side}");
    }
    layout.settings.seed = 1;
    assert!(leaves(&layout) != first);

    let is_above_deck = |point: &Vec3| {
        (1.0..7.0).contains(&point.x) && point.z.abs() < 3.0 && (13.0..16.0).contains(&point.y)
    };
    assert!(first.iter().any(is_above_deck));
    layout.floors.push(square(vec3(4.0, 13.0, 0.0), 6.0));
    let whole = Village::grow(&layout).unwrap().merged();
    assert!(
        ![Part::Leaves, Part::Bark]
            .iter()
            .flat_map(|&part| &whole.mesh(part).positions)
            .any(is_above_deck)
    );
}

mod growing;
mod houses;
mod properties;
mod released;
mod stairs;
mod woods;

#[test]
fn a_village_of_two_thousand_bridged_floors_is_within_the_default_limit() {
    let place = |index: usize| vec3((index % 45) as f32, 0.0, (index / 45) as f32) * 22.0;
    let circle = |index| floor(place(index), Floor::default().shape);
    let mut layout = Layout { floors: (0..2000).map(circle).collect(), ..Layout::default() };
    for index in 1..2000 {
        let other = if index % 45 == 0 { index - 45 } else { index - 1 };
        layout.bridges.push(Bridge { floors: [Some(index), Some(other)], ..Bridge::default() });
    }
    assert!(layout.estimate_cost(MAX_TRIANGLES * 11 / 12).is_ok());
}
