use proptest::prelude::*;

use super::*;
use crate::mori::woods::forest::{self, Detail, Quotas};
use crate::mori::woods::paint::{self, Foliage};
use crate::mori::woods::{Form, Habit, Species, Tree};

fn one_tree(species: Species) -> Design {
    let mut design = Design::default();
    design.layout.joints = trunk(Vec3::ZERO, Vec3::Y * 8.0);
    design.layout.joints[1].radius = 0.6;
    let transform =
        Affine3A::from_translation(Vec3::Y * 11.2) * Affine3A::from_scale(vec3(7.0, 4.0, 7.0));
    design.layout.crowns.push(Crown { joint: Some(1), transform, ..Crown::default() });
    (design.woods.species, design.woods.default) = (vec![species], Some(0));
    design
}

fn shipped() -> impl Iterator<Item = Species> {
    Species::NAMES.into_iter().map(|name| Species::named(name).unwrap())
}

fn tree_of(design: &Design) -> Tree {
    Tree::clone(&built(design).0.trees[0])
}

#[test]
fn levels_have_a_tenth_and_a_hundredth_of_the_triangles() {
    for species in shipped() {
        let name = species.name.clone();
        let [near, middle, far] = tree_of(&one_tree(species)).levels.map(|it| it.triangle_count());
        assert!(middle * 10 <= near && far * 100 <= near, "{name}: {near}, {middle}, {far}");
    }
}

#[test]
fn every_spray_is_on_wood_and_the_inside_is_darker() {
    let [near, ..] = tree_of(&one_tree(Species::named("camphor").unwrap())).levels;
    let leaves = &near.leaves.mesh;
    for stem in leaves.positions.iter().step_by(4 * 37) {
        let is_near = |[a, b, c]: [Vec3; 3]| {
            a.min(b).min(c).cmple(stem + 0.15).all() && a.max(b).max(c).cmpge(stem - 0.15).all()
        };
        assert!(near.wood.mesh.faces().any(is_near), "{stem} floats");
    }
    let middle = leaves.positions.iter().sum::<Vec3>() / leaves.positions.len() as f32;
    let shade_within = |range: std::ops::Range<f32>| {
        let all = leaves.positions.iter().zip(&leaves.shades);
        let shades: Vec<f32> =
            all.filter(|it| range.contains(&it.0.distance(middle))).map(|it| *it.1).collect();
        shades.iter().sum::<f32>() / shades.len() as f32
    };
    assert!(shade_within(0.0..4.5) < 0.75 * shade_within(6.5..20.0));
}

#[test]
fn bark_is_not_stretched() {
    let [near, ..] = tree_of(&one_tree(Species::default())).levels;
    let wood = &near.wood.mesh;
    let (mut even, mut all) = (0.0, 0.0);
    for (corners, [a, b, c]) in wood.triangles.iter().zip(wood.faces()) {
        let [uv_a, uv_b, uv_c] = corners.map(|it| wood.uvs[it as usize]);
        let (first, second) = (uv_b - uv_a, uv_c - uv_a);
        let along_u = (b - a) * second.y - (c - a) * first.y;
        let along_v = (c - a) * first.x - (b - a) * second.x;
        let area = (b - a).cross(c - a).length();
        all += area;
        even += area * f32::from((0.6..1.6).contains(&(along_u.length() / along_v.length())));
    }
    assert!(even / all > 0.85, "{}", even / all);
}

#[test]
fn leaves_keep_clear_of_a_deck_and_a_blocked_crown_says_why() {
    for species in shipped() {
        let mut design = one_tree(species);
        design.layout.floors.push(square(vec3(5.0, 9.0, 0.0), 6.0));
        let leaves = &tree_of(&design).levels[0].leaves.mesh;
        let is_in_room =
            |at: &&Vec3| (**at - vec3(5.0, 10.5, 0.0)).abs().cmplt(vec3(2.9, 1.4, 2.9)).all();
        assert!(leaves.positions.len() > 2_000);
        assert_eq!(leaves.positions.iter().find(is_in_room), None);
    }
    let mut design = one_tree(Species::default());
    design.layout.floors.push(square(Vec3::Y * 6.0, 60.0));
    design.layout.settings.headroom = 30.0;
    let (piece, report) = built(&design);
    assert_eq!(report.faults[0].marker, Marker::Crown(0));
    assert!(!piece.trees[0].levels[0].wood.mesh.is_empty(), "the trunk still stands");
}

#[test]
fn limbs_that_can_be_stood_on_are_solid_and_still() {
    let mut design = one_tree(Species::default());
    let above_fork = |design: &Design| {
        built(design).0.collision.positions.iter().filter(|it| it.y > 9.0).count()
    };
    let thickest_swaying = |design: &Design| {
        let [near, ..] = tree_of(design).levels;
        let swaying = near.wood.radii.iter().zip(&near.wood.sways).filter(|it| *it.1 > 0.004);
        swaying.map(|it| *it.0).fold(0.0, f32::max)
    };
    assert!(above_fork(&design) == 0 && thickest_swaying(&design) > 0.2);
    design.woods.limb_collision = true;
    assert!(above_fork(&design) > 100 && thickest_swaying(&design) < 0.15);
    design.woods.default = None;
    assert!(above_fork(&design) > 100);
}

#[test]
fn a_file_keeps_its_species_and_refuses_bad_ones() {
    let design = one_tree(Species::named("willow").unwrap());
    let mut document = file::Document { design, ..file::Document::default() };
    document.design.woods.joints.insert(1, 0);
    let text = file::write_document(&document);
    assert!(text.contains("\"version\": 3"));
    assert_eq!(file::read_document(text.as_bytes()).unwrap().design, document.design);
    let rewritten = text.replace("\"1\": 0", "\"1\": 0.0");
    assert_eq!(file::read_document(rewritten.as_bytes()).unwrap().design, document.design);
    for (good, bad, cause) in [
        ("\"clumps\": 30", "\"clumps\": 0", "woods.species[0].form.clumps has to be"),
        ("\"1\": 0", "\"9\": 0", "names a joint"),
        ("\"default\": 0", "\"default\": 1", "names a species"),
        ("\"species\": [", &format!("\"species\": [{}", "{},".repeat(40)), "32 species"),
    ] {
        let error = file::read_document(text.replace(good, bad).as_bytes()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn leaves_cover_as_much_of_every_mipmap() {
    let leaf = Species::default().leaf;
    let foliage = Foliage {
        leaf: paint::leaf(leaf.shape, leaf.color),
        size: leaf.size,
        twig_color: Vec3::ZERO,
        hang: 0.0,
    };
    for (side, bytes) in foliage.textures() {
        for threshold in [51, 130] {
            let (mut rest, mut shares) = (bytes.as_chunks::<4>().0, Vec::new());
            for side in (3..=side.ilog2()).rev().map(|power| 1usize << power) {
                let texels;
                (texels, rest) = rest.split_at(side * side);
                shares.push(
                    texels.iter().filter(|it| it[3] > threshold).count() as f32
                        / texels.len() as f32,
                );
            }
            assert!(
                shares[0] > 0.1
                    && shares.iter().all(|&it| approx::abs_diff_eq!(it, shares[0], epsilon = 0.03)),
                "{shares:?}"
            );
        }
    }
}

#[test]
fn a_forest_keeps_its_clearing_and_its_levels_change_gradually() {
    let trees = forest::plant(1_000, [60.0, 150.0], 3, 5);
    assert!(trees.iter().all(|tree| (59.99..150.01).contains(&tree.foot.length())));
    assert!((0..3).all(|species| trees.iter().filter(|it| it.species == species).count() > 200));
    let (mut detail, quotas) = (Detail::default(), Quotas { near: 4, middle: 50, shadows: 80 });
    let all = |detail: &Detail| Vec::from_iter((0..trees.len()).map(|tree| detail.shares(tree)));
    detail.advance(&trees, quotas, Vec3::X * 40.0, 0.0);
    for frame in 0..400 {
        let before = all(&detail);
        detail.advance(&trees, quotas, Vec3::X * (40.0 + frame.min(300) as f32 * 0.2), 1.0 / 72.0);
        for (now, before) in all(&detail).iter().zip(before) {
            approx::assert_abs_diff_eq!(now[..3].iter().sum::<f32>(), 1.0, epsilon = 1e-4);
            assert!(now.iter().zip(before).all(|(&now, before)| approx::abs_diff_eq!(
                now,
                before,
                epsilon = 0.02
            )));
        }
    }
    while detail.advance(&trees, quotas, Vec3::X * 100.0, 0.1) {}
    let count = |set: usize| all(&detail).iter().filter(|shares| shares[set] > 0.0).count();
    assert_eq!([0, 1, 2, 3].map(count), [4, 46, 950, 80]);
}

prop_compose! {
    fn any_form()(
        habit in 0..8usize,
        shares in prop::array::uniform12(0f32..=1.0),
        clumps in prop_oneof![1..4u32, 1..=200u32],
    ) -> Form {
        // The ends of the ranges are where faults are.
        let within = |index: usize, low: f32, high: f32| low + (high - low) * (shares[index] * 1.6 - 0.3).clamp(0.0, 1.0);
        Form {
            habit: Habit::ALL[habit],
            stretch: vec2(within(0, 0.2, 4.0), within(1, 0.2, 4.0)),
            clumps,
            clump_size: within(2, 0.05, 0.6),
            clump_height: within(3, 0.1, 2.0),
            leader: within(4, 0.0, 1.0),
            crookedness: within(5, 0.0, 1.0),
            droop: within(6, -1.0, 1.0),
            strands: within(7, 0.0, 1.0),
            leaf_density: within(8, 0.0, 3.0),
            root_spread: within(9, 0.0, 6.0),
            trunk: vec2(within(10, 0.05, 3.0), within(11, 0.5, 40.0)),
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(48))]

    #[test]
    fn any_form_grows_a_finite_tree_within_its_estimate(form in any_form(), scale in 0.04f32..3.0) {
        let mut design = one_tree(Species { form, ..Species::default() });
        design.layout.crowns[0].transform.matrix3 *= scale;
        design.layout.crowns[0].attractors = 300;
        design.layout.joints[1].foliage = scale;
        let tree = tree_of(&design);
        let triangles: usize = tree.levels.iter().map(|it| it.triangle_count()).sum();
        prop_assert!(design.estimate_cost(u64::MAX).unwrap() as usize * 3 > triangles * 2, "{triangles}");
        for level in tree.levels.iter().chain(&form.forest_tree(1).levels) {
            for mesh in [&level.wood.mesh, &level.leaves.mesh] {
                prop_assert!(mesh.positions.iter().all(|it| it.is_finite()));
                prop_assert!(mesh.normals.iter().all(|it| it.is_normalized()));
                prop_assert!(mesh.uvs.iter().all(|it| it.is_finite()));
            }
        }
    }
}
