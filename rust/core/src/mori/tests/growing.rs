use super::*;
use crate::mori::{growing, navigation};

fn grown(size: Vec2, seed: i64, ground: fn(Vec2) -> f32) -> Design {
    let look = Look::default().lived_in();
    let mut design =
        growing::village(size, seed, Settings::default(), look, &mut { ground }).unwrap();
    design.find_ground(&mut |from| Some(ground(vec2(from.x, from.z))));
    design.layout.crowns.clear();
    design
}

#[test]
fn a_grown_village_is_whole_and_can_be_walked_all_over() {
    for seed in 0..12 {
        let hills = |at: Vec2| 7.0 * (at.x / 25.0).sin() + at.y / 8.0;
        let design = grown(Vec2::splat(100.0), seed, if seed % 2 == 0 { |_| -14.0 } else { hills });
        let heights = || design.layout.floors.iter().map(|floor| floor.transform.translation.y);
        assert!(heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min) > 5.0);
        assert!(design.layout.floors.len() >= 12 && design.houses.len() >= 4, "seed {seed}");
        let (piece, report) = built(&design);
        assert!(report.faults.is_empty() && report.houses.iter().all(Option::is_none));
        assert!(report.spans.iter().all(|span| span.unwrap().hindrance().is_none()), "seed {seed}");
        assert!(
            report.stairs.iter().all(|laid| laid.as_ref().unwrap().way.hindrance().is_none()),
            "seed {seed}"
        );
        assert_eq!(navigation::parts(&piece.walkable).len(), 1, "seed {seed}");
        let triangles =
            Surface::ALL.iter().map(|&it| piece.mesh(it).triangles.len()).sum::<usize>();
        assert!(design.woods.species.len() > 1 && piece.trees.len() >= 12);
        let share = design.estimate_cost(MAX_TRIANGLES).unwrap() as f32
            / (triangles + piece.collision.triangles.len()) as f32;
        assert!((1.0..5.0).contains(&share), "the estimate is {share} times the cost");
    }
}

#[test]
fn a_seed_grows_the_same_village_at_any_size_that_is_allowed() {
    for size in [vec2(23.0, 23.0), vec2(23.0, 120.0), vec2(70.0, 45.0)] {
        assert_eq!(grown(size, 3, |_| -9.0), grown(size, 3, |_| -9.0));
        assert_ne!(grown(size, 3, |_| -9.0), grown(size, 4, |_| -9.0));
    }
    for side in [5.0, 1e4, f32::NAN] {
        let grown = growing::village(
            vec2(50.0, side),
            0,
            Settings::default(),
            Look::default(),
            &mut |_| 0.0,
        );
        assert!(grown.unwrap_err().contains("from 23 to 320 m"));
    }
}

#[test]
fn an_edit_gives_what_a_fresh_build_does() {
    let mut design = grown(Vec2::splat(50.0), 1, |_| -14.0);
    let (mut builder, mut shown) = (Builder::default(), std::collections::BTreeMap::new());
    let edits: [fn(&mut Design); 6] = [
        |_| {},
        |it| it.houses[0].transform.translation.x += 1.5,
        |it| it.stairs[0].ends[1] = Some(Vec2::NEG_X * 2.0),
        |it| it.layout.floors[0].transform.translation.y += 0.4,
        |it| it.look.railing_style = Railing::Crosses,
        |it| it.layout.joints[1].position.x += 0.5,
    ];
    for edit in edits {
        edit(&mut design);
        let keys = Vec::from_iter(shown.keys().copied());
        let keep = |batch: Batch| _ = shown.insert(batch.key, batch.piece);
        let report =
            builder.build_design(&design, &keys, &Progress::default(), |it| it, keep).unwrap();
        assert!(Piece::merged(report.keys.iter().map(|key| &shown[key])) == built(&design).0);
    }
}
