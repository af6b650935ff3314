//! Ladders.

use glam::{Affine3A, Vec3};

use super::piece::{Part, Piece};
use super::span::{Span, spread};
use crate::mesh::Ring;

const RUNG_RADIUS: f32 = 0.025;
const LEAST_GAP: f32 = 0.25;
/// The stiles go on above the upper floor, to hold on to.
const HANDHOLD: f32 = 1.0;

pub fn rung_centers(length: f32) -> impl Iterator<Item = f32> {
    spread(length, 2.0 * RUNG_RADIUS, LEAST_GAP)
}

pub fn build(span: &Span) -> Piece {
    let [first, second] = span.ends;
    let [foot, top] = if first.y < second.y { [first, second] } else { [second, first] };
    let (up, aside) = ((top - foot).normalize(), span.right * span.width / 2.0);
    let mut piece = Piece::default();
    let wood = piece.mesh_mut(Part::Trim);
    for side in [aside, -aside] {
        wood.add_beam(foot + side - up * 0.05, top + side, 0.06, 0.1);
        wood.add_beam(top + side - Vec3::Y * 0.1, top + side + Vec3::Y * HANDHOLD, 0.08, 0.08);
    }
    for center in rung_centers(span.length()).map(|distance| foot + up * distance) {
        wood.add_tube(&Ring::along(&[center - aside, center + aside], RUNG_RADIUS), 6, 0.15);
    }
    piece.collision.add_sheet([foot - aside, foot + aside, top + aside, top - aside]);
    let (length, depth) = (top - foot + up * 0.3, span.right.cross(up) * 0.3);
    let center = foot + length / 2.0;
    piece.ladders.push(Affine3A::from_cols(
        (aside * 2.0).into(),
        length.into(),
        depth.into(),
        center.into(),
    ));
    piece
}
