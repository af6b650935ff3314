//! A stair's boards, stringers, handrails and collision.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use super::{Stairway, Station};
use crate::mesh::{Mesh, Ring};
use crate::mori::deck::lift;
use crate::mori::design::{Look, StairKind};
use crate::mori::piece::{Part, Piece};
use crate::mori::railing;
use crate::mori::slab::{DECK_TOP, RIM_TOP};
use crate::random::Random;

const BOARD_THICKNESS: f32 = 0.055;
const STRINGER_DEPTH: f32 = 0.3;
/// Boards are this far above a rim that they lie on, so that the two do not flicker.
const LIFT: f32 = 0.008;

pub fn build(way: &Stairway, look: &Look, floor_thickness: f32) -> Piece {
    let (mut piece, mut random) = (Piece::default(), Random::new(way.key));
    for pair in way.stations.windows(2) {
        add_board(piece.mesh_mut(Part::Trim), way.kind, [pair[0], pair[1]], &mut random);
        add_slope(&mut piece.collision, [pair[0], pair[1]]);
    }
    let knots = way.knots();
    for side in [-1.0, 1.0] {
        let edge: Vec<Vec3> = knots.iter().map(|knot| knot.point(side)).collect();
        for pair in edge.windows(2) {
            let [from, to] =
                [pair[0], pair[1]].map(|end| end - Vec3::Y * (STRINGER_DEPTH / 2.0 - 0.02));
            piece.mesh_mut(Part::Trim).add_beam(from, to, 0.07, STRINGER_DEPTH);
        }
        // The post at an end serves for a knot that is just beside it.
        let ends = [edge[0], edge[edge.len() - 1]];
        let is_apart =
            |post: &Vec3| ends.contains(post) || ends.iter().all(|end| end.distance(*post) > 0.45);
        railing::add(&mut piece, &Vec::from_iter(edge.iter().copied().filter(is_apart)), look);
    }
    for (index, end) in way.arrivals().into_iter().enumerate() {
        let is_on_ground = index == 1 && way.is_on_ground;
        // The ground is known only roughly, so the way goes on down into it.
        let drop = if is_on_ground { 0.45 } else { (RIM_TOP - DECK_TOP) * floor_thickness };
        let (aside, down) = (
            lift(end.inward.perp() * end.half_width, 0.0),
            lift(end.inward * (3.0 * drop).max(0.35), -drop),
        );
        let corners =
            [end.at - aside, end.at + aside, end.at + aside + down, end.at - aside + down];
        piece.collision.add_face(corners, Vec2::ZERO);
        let (wood, sill) = (piece.mesh_mut(Part::Trim), end.at - Vec3::Y * (drop / 2.0 + 0.01));
        wood.add_beam(sill - aside, sill + aside, 0.08, drop);
        if is_on_ground {
            wood.add_beam(end.at - Vec3::Y * 0.03, end.at + down - Vec3::Y * 0.03, way.width, 0.06);
        }
    }
    for &[top, foot] in &way.legs {
        piece.mesh_mut(Part::Trim).add_beam(foot, top - Vec3::Y * 0.1, 0.14, 0.14);
        piece.collision.add_beam(foot, top - Vec3::Y * 0.1, 0.14, 0.14);
    }
    if let Some(axis) = way.axis {
        add_core(&mut piece, way, axis, &knots);
    }
    piece
}

/// It runs over the noses of the steps, so nothing stumbles.
fn add_slope(mesh: &mut Mesh, [above, below]: [Station; 2]) {
    // A spiral is steepest at its inside, and one triangle would carry that slope right across.
    let is_twisted = above.at.y != below.at.y && above.aside != below.aside;
    let lanes: u8 = if is_twisted { 5 } else { 1 };
    for lane in 0..lanes {
        let [left, right] = [lane, lane + 1].map(|it| 2.0 * f32::from(it) / f32::from(lanes) - 1.0);
        mesh.add_sheet([
            above.point(left),
            above.point(right),
            below.point(right),
            below.point(left),
        ]);
    }
}

/// A step is level with the lower of its stations, and a ramp's board runs from one to the other.
fn add_board(mesh: &mut Mesh, kind: StairKind, [above, below]: [Station; 2], random: &mut Random) {
    let is_step = kind != StairKind::Ramp && above.at.y > below.at.y;
    let back = if is_step { Station { at: above.at.with_y(below.at.y), ..above } } else { above };
    // Steps overlap a little, and the boards of a landing have a joint between them.
    let start = if is_step { -0.1 } else { 0.04 };
    let corner =
        |along: f32, side: f32| back.point(side).lerp(below.point(side), along) + Vec3::Y * LIFT;
    let top = [corner(start, -1.0), corner(start, 1.0), corner(1.0, 1.0), corner(1.0, -1.0)];
    mesh.add_slab(top, BOARD_THICKNESS, vec2(random.share(), random.share()) * 9.0);
    if kind == StairKind::Ramp && above.at.y > below.at.y {
        mesh.add_beam(corner(1.0, -0.8), corner(1.0, 0.8), 0.04, 0.035);
    }
}

/// Bearers from a spiral to what it winds round, and the post if that is no trunk.
fn add_core(piece: &mut Piece, way: &Stairway, [head, foot]: [Vec3; 2], knots: &[Station]) {
    let axis_at = |height: f32| head.lerp(foot, (head.y - height) / (head.y - foot.y));
    for knot in knots.iter().filter(|knot| knot.at.y > foot.y + 0.5) {
        let axis = axis_at(knot.at.y);
        let side = (knot.at - axis).xz().dot(knot.aside).signum();
        let down = Vec3::Y * (STRINGER_DEPTH + 0.02);
        piece.mesh_mut(Part::Trim).add_beam(axis - down, knot.point(side * 1.1) - down, 0.1, 0.12);
    }
    if way.newel > 0.0 {
        let post = Ring::along(&[foot - Vec3::Y * 0.2, head + Vec3::Y * 1.2], way.newel);
        let bark = piece.mesh_mut(Part::Bark);
        bark.add_tube(&post, 12, 2.0);
        bark.add_cap(&post[1], 12, 2.0, 0.4);
        piece.collision.add_tube(&post, 12, 1.0);
    }
}
