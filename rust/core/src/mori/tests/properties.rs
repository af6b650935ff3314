//! What holds for any layout.

use glam::Vec3Swizzles;
use proptest::prelude::*;

use super::*;
use crate::mesh::{Mesh, Ring};
use crate::mori::crown::Skeleton;

fn any_floor() -> impl Strategy<Value = Floor> {
    // Whole numbers make floors that are identical, tangent or edge to edge.
    let length =
        || prop_oneof![4 => (0..6).prop_map(|n| n as f32), 4 => 0.0f32..6.0, 1 => Just(0.004)];
    let shape = prop_oneof![
        length().prop_map(|radius| Shape::Circle { radius }),
        (length(), length()).prop_map(|(x, z)| Shape::Rectangle { size: vec2(x, z) }),
        (length(), 0.0f32..7.0).prop_map(|(radius, angle)| Shape::Sector { radius, angle }),
        prop::collection::vec((length(), length()).prop_map(Vec2::from), 0..7)
            .prop_map(Shape::Polygon),
    ];
    (length(), length(), shape).prop_map(|(x, z, shape)| floor(vec3(x, 0.0, z) * 2.0, shape))
}

fn any_joints() -> impl Strategy<Value = Vec<Joint>> {
    let joint = (prop::array::uniform3(-1f32..1.0), 0.2f32..2.5, 0..9usize);
    prop::collection::vec(joint, 2..6).prop_map(|joints| {
        let joint = |(index, (offset, radius, pick)): (usize, ([f32; 3], f32, usize))| {
            let position =
                vec3(5.0, index as f32 * 2.0 - 4.0, 5.0) + Vec3::from(offset) * vec3(7.0, 2.0, 7.0);
            Joint { parent: pick.checked_rem(index), position, radius, ..Joint::default() }
        };
        joints.into_iter().enumerate().map(joint).collect()
    })
}

fn any_layout() -> impl Strategy<Value = Layout> {
    let bridges = prop::collection::vec((0..6usize, 0..6usize, any::<bool>()), 0..5);
    (prop::collection::vec((any_floor(), 0..3), 1..6), any_joints(), bridges).prop_map(
        |(floors, joints, bridges)| {
            let raise = |(mut floor, storey): (Floor, i32)| {
                floor.transform.translation.y = storey as f32 * 2.0;
                floor
            };
            let bridge = |(from, to, is_ladder): (usize, usize, bool)| {
                let kind = if is_ladder { Kind::Ladder } else { Kind::Bridge };
                Bridge { kind, floors: [Some(from), Some(to)], ..Bridge::default() }
            };
            let (floors, bridges) = (
                floors.into_iter().map(raise).collect(),
                bridges.into_iter().map(bridge).collect(),
            );
            Layout {
                floors,
                joints,
                bridges,
                crowns: vec![Crown { attractors: 60, ..ball_crown() }],
                ..Layout::default()
            }
        },
    )
}

fn assert_closed(layout: &Layout) -> Mesh {
    let (whole, mut solid) = (Village::grow(layout).unwrap().merged(), Mesh::default());
    for part in [Part::Deck, Part::Trim, Part::Underside] {
        solid.append(whole.mesh(part));
    }
    solid.assert_sound();
    // The faces of a closed surface cancel out.
    let opening: Vec3 = solid.faces().map(|[a, b, c]| (b - a).cross(c - a)).sum();
    assert!(opening.length() < 0.01, "{opening}");
    assert!(solid.volume() >= 0.0);
    solid
}

#[test]
fn awkward_floors_are_closed_solids() {
    let disc = |x: f32, radius: f32| floor(Vec3::X * x, Shape::Circle { radius });
    let sliver = floor(Vec3::ZERO, Shape::Rectangle { size: vec2(9.0, 0.002) });
    for floors in [
        vec![disc(0.0, 2.0), disc(4.0, 2.0)],
        vec![disc(0.0, 3.0); 3],
        vec![sliver, disc(0.0, 1.0)],
    ] {
        assert!(!assert_closed(&with_floors(floors)).is_empty());
    }
    let swallowed =
        Layout { joints: trunk(Vec3::NEG_Y, Vec3::Y), ..with_floors(vec![disc(0.0, 0.5)]) };
    assert!(assert_closed(&swallowed).is_empty());
}

proptest! {
    #![proptest_config(crate::seeded(64))]

    #[test]
    fn floors_are_closed_solids(floors in prop::collection::vec(any_floor(), 1..6), joints in any_joints()) {
        assert_closed(&Layout { joints, ..with_floors(floors) });
    }

    #[test]
    fn no_deck_is_left_inside_a_limb(joints in any_joints()) {
        let layout = Layout { joints, ..with_floors(vec![square(vec3(5.0, 0.0, 5.0), 30.0)]) };
        let limbs = tree::limbs(&layout.joints, 0.0, &mut Vec::new());
        let is_support = |limb: &&tree::Limb| limb.rings.iter().all(|ring| ring.center.y <= 0.0) && limb.end().direction.y > 0.5;
        let whole = Village::grow(&layout).unwrap().merged();
        let tops: Vec<[Vec3; 3]> = [Part::Deck, Part::Trim].iter().flat_map(|&part| whole.mesh(part).faces()).collect();
        for ring in limbs.iter().filter(|limb| !is_support(limb)).flat_map(|limb| &limb.rings[1..limb.rings.len() - 1]) {
            // Where the ring's own disc meets the deck's level, if that is well within the bark.
            let downhill = Vec3::NEG_Y.reject_from_normalized(ring.direction);
            let inside = ring.center - downhill * ring.center.y / downhill.y;
            if inside.distance(ring.center) < 0.8 * ring.radius {
                let covers = |[a, b, c]: &[Vec3; 3]| [(a, b), (b, c), (c, a)].iter().all(|(from, to)| (*to - *from).xz().perp_dot((inside - *from).xz()) < -1e-6);
                prop_assert!(!tops.iter().any(covers), "there is deck at {inside}");
            }
        }
    }

    #[test]
    fn bark_does_not_twist(joints in any_joints()) {
        for pair in tree::limbs(&joints, 0.0, &mut Vec::new()).iter().flat_map(|limb| limb.rings.windows(2)) {
            // The start turns no further than the limb bends.
            prop_assert!(pair[0].start.angle_between(pair[1].start) <= pair[0].direction.angle_between(pair[1].direction) + 2e-3);
            prop_assert!(pair[1].distance >= pair[0].distance);
        }
    }

    #[test]
    fn the_estimate_is_not_far_below_what_is_built(layout in any_layout()) {
        let village = Village::grow(&layout).unwrap().merged();
        let drawn: usize = Part::ALL.iter().map(|&part| village.mesh(part).triangles.len()).sum();
        prop_assert!(layout.estimate_cost(MAX_TRIANGLES).unwrap() as f32 >= 0.7 * drawn as f32);
    }

    #[test]
    fn planks_are_counted_as_specified(span in 0f32..80.0) {
        let centers: Vec<f32> = bridge::plank_centers(span).collect();
        prop_assert_eq!(centers.len() as f32, ((span - 0.2) / 0.7).floor().max(0.0));
        let gap = (span - 0.5 * centers.len() as f32) / (centers.len() + 1) as f32;
        prop_assert!(centers.last().is_none_or(|last| approx::abs_diff_eq!(span - last - 0.25, gap, epsilon = 1e-3) && gap > 0.199));
    }

    #[test]
    fn any_layout_is_finite_and_the_same_on_one_thread_and_on_many(layout in any_layout()) {
        let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| Village::grow(&layout).unwrap());
        let village = on(1);
        prop_assert!(village == on(4));
        let whole = village.merged();
        for mesh in Part::ALL.iter().map(|&part| whole.mesh(part)).chain([&whole.collision]) {
            prop_assert!(mesh.positions.iter().all(|position| position.is_finite()));
            prop_assert!(mesh.normals.iter().all(|normal| normal.is_normalized()));
            prop_assert!(mesh.uvs.iter().all(|uv| uv.is_finite()) && mesh.tangents().iter().all(|tangent| tangent.is_finite()));
            prop_assert!(mesh.faces().all(|[a, b, c]| (b - a).cross(c - a) != Vec3::ZERO));
        }
    }

    #[test]
    fn growth_makes_no_duplicates_and_no_curls(seed: i64, preset in 0..4usize, angular: bool) {
        let preset = [Preset::Oak, Preset::Parasol, Preset::Spire, Preset::Willow][preset];
        let crown = Crown { attractors: 400, preset, angular, ..ball_crown() };
        let nodes = Skeleton::grow(&crown, &Ring::new(Vec3::Y * 5.0, Vec3::Y, 1.0), seed, &|_, _| false).unwrap().nodes;
        prop_assert!((100..2000).contains(&nodes.len()), "{} nodes", nodes.len());
        let mut ways = vec![0.0; nodes.len()];
        for (index, node) in nodes.iter().enumerate().skip(1) {
            let parent = nodes[node.parent];
            prop_assert!(nodes[1..index].iter().all(|other| other.position.distance(node.position) > 1e-3));
            ways[index] = ways[node.parent] + node.position.distance(parent.position);
            prop_assert!(ways[index] < 3.0 * node.position.distance(nodes[0].position));
            let eighths = node.direction.angle_between(parent.direction).to_degrees() / 45.0;
            prop_assert!(!angular || approx::abs_diff_eq!(eighths, eighths.round(), epsilon = 0.01));
        }
    }
}
