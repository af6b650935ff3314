use std::sync::Arc;

use glam::{Affine3A, Vec3, vec3};
use proptest::prelude::*;

use super::*;
use crate::conveyor::junction::fit;
use crate::conveyor::traffic::Piece;
use crate::curve::{Curve, CurvePoints};

const STEP: f32 = 1.0 / 60.0;

/// Straight belts, each from one point to another at a speed. Their ids count from 0.
fn line_of(belts: &[(Vec3, Vec3, f32)]) -> Line {
    let mut line = Line::default();
    for (id, &(from, to, _)) in (0..).zip(belts) {
        let curve =
            Arc::new(Curve::new(&CurvePoints::from_positions(vec![from, to]), false).unwrap());
        let course = Course { curve, width: 1.2, place: Affine3A::IDENTITY };
        line.put(id, Site { course, world: 0, joins: true, is_moving: false });
    }
    for (id, &(_, _, speed)) in (0..).zip(belts) {
        let curve = line.runs[&id].site.course.curve.clone();
        let fitted = fit(&curve, 1.2, &line.surroundings(id));
        line.lay(id, fitted);
        line.run_mut(id).unwrap().speed = speed;
    }
    line.lay_outlets();
    line
}

/// Moves every piece as it is told to, for one tick.
fn advance(line: &mut Line, travellers: &mut [Traveller]) {
    line.pace(travellers, STEP);
    for Traveller { belt, piece, order } in travellers {
        piece.speed =
            order.held.unwrap_or(line.surface_speed(*belt, piece.at, order.turn.as_deref()));
        piece.at += f64::from(piece.speed * STEP);
        if let Some(turn) = order.turn.take_if(|it| piece.at >= it.leaves + it.length()) {
            (*belt, piece.at) = (turn.to, piece.at - turn.leaves - turn.length() + turn.arrives);
        }
    }
}

fn position(line: &Line, traveller: &Traveller) -> Vec3 {
    match &traveller.order.turn {
        Some(it) => it.turn.as_ref().unwrap().curve.extended(traveller.piece.at - it.leaves),
        None => line.runs[&traveller.belt].track.curve.extended(traveller.piece.at),
    }
}

fn row(belt: Id, count: i64) -> impl Iterator<Item = Traveller> {
    (0..count).map(move |index| Traveller {
        belt,
        piece: Piece {
            id: belt * 100 + index,
            at: 0.5 + index as f64 * 0.9,
            reach: 0.3,
            speed: 0.0,
        },
        order: Order::default(),
    })
}

#[test]
fn belts_that_move_together_are_not_surveyed_again() {
    let mut line =
        line_of(&[(Vec3::ZERO, Vec3::X * 9.0, 1.0), (Vec3::X * 4.0, vec3(4.0, 0.0, 5.0), 1.0)]);
    let (before, place) = (line.revision(), Affine3A::from_rotation_y(0.3));
    let turn = |line: &mut Line, id| {
        let site = line.runs[&id].site.clone();
        line.put(id, Site { course: Course { place, ..site.course }, ..site });
    };
    for id in [0, 1] {
        turn(&mut line, id);
    }
    assert_eq!(line.revision(), before);
    line.remove(1);
    assert!(line.lay_outlets() && line.runs[&0].outlets.is_empty());
}

#[test]
fn a_dead_end_sends_on_what_is_not_diverted() {
    let fork = |z| (Vec3::X * 9.0, vec3(29.0, 0.0, z), 1.0);
    let mut line = line_of(&[(Vec3::ZERO, Vec3::X * 9.0, 1.0), fork(20.0), fork(-20.0)]);
    line.run_mut(0).unwrap().diverters.insert(7, 1);
    line.set_diverted(1, 1, true);
    let mut travellers: Vec<_> = row(0, 3).collect();
    for _ in 0..900 {
        advance(&mut line, &mut travellers);
    }
    assert_eq!(travellers.iter().map(|it| it.belt).collect::<Vec<_>>(), [2, 1, 2]);
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    #[test]
    fn four_full_streams_merge_into_a_queue_with_no_touch_and_no_deadlock(
        feeders in prop::array::uniform3((0.0..9.0f32, 20.0..90.0f32, 0.5..3.0f32)),
        speed in 0.5..3.0f32,
    ) {
        let mut belts = vec![(Vec3::X * -16.0, Vec3::X * 400.0, speed)];
        for (index, (x, degrees, speed)) in feeders.into_iter().enumerate() {
            // The first and the last are on the same side, and fan apart.
            let (x, degrees) = if index == 2 { (feeders[0].0 + 5.0, 90.0) } else { (x, degrees) };
            let side = if index == 1 { -1.0 } else { 1.0 };
            let away = Vec3::NEG_X.rotate_y(degrees.to_radians() * side);
            belts.push((Vec3::X * x + away * 14.0, Vec3::X * x, speed));
        }
        let mut line = line_of(&belts);
        let mut travellers: Vec<_> = (0..4).flat_map(|belt| row(belt, 6)).collect();
        for tick in 0..7200 {
            line.gate(0, 99, 34.0).unwrap().is_open = tick > 2400;
            advance(&mut line, &mut travellers);
            if tick % 10 == 0 {
                let places: Vec<_> = travellers.iter().map(|it| position(&line, it)).collect();
                for (index, a) in places.iter().enumerate() {
                    prop_assert!(places[..index].iter().all(|b| a.distance(*b) > 0.55), "{a} at {tick}");
                }
            }
        }
        prop_assert!(travellers.iter().all(|it| it.belt == 0 && it.piece.at > 34.0));
    }
}
