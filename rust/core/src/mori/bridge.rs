//! Rope bridges.

use glam::{Mat3, Quat, Vec2, Vec3, vec2, vec3};

use super::abutment::BOARDS;
use super::memo::key_of;
use super::piece::{Part, Piece};
use super::railing::add_lashing;
use super::span::{Span, spread};
use crate::mesh::{Mesh, Ring};
use crate::random::Random;

const PLANK_LENGTH: f32 = 0.5;
const LEAST_GAP: f32 = 0.2;
const PLANK_THICKNESS: f32 = 0.06;
/// Above a bridge's planks, in metres.
pub const HANDRAIL_HEIGHT: f32 = 1.0;
/// The posts stand this far in from the edge, on the rim.
const POST_SETBACK: f32 = 0.25;
/// A gap at an end that is narrower than this gets no board.
const LEAST_APRON: f32 = 0.08;

/// The distance along the span of each plank's middle.
pub fn plank_centers(span: f32) -> impl Iterator<Item = f32> {
    spread(span, PLANK_LENGTH, LEAST_GAP)
}

pub fn build(span: &Span, has_details: bool) -> Piece {
    let mut piece = Piece::default();
    add_planks(span, has_details, piece.mesh_mut(Part::Trim));
    for end in 0..2 {
        add_apron(span, end, &mut piece);
    }
    for side in [-0.5, 0.5] {
        add_side(span, side, has_details, &mut piece);
    }
    let (points, aside) = (span.points(), span.right * span.width / 2.0);
    for step in points.windows(2) {
        let corners = [step[0] - aside, step[0] + aside, step[1] + aside, step[1] - aside];
        piece.collision.add_face(corners, Vec2::ZERO);
    }
    piece
}

fn add_planks(span: &Span, has_details: bool, mesh: &mut Mesh) {
    let mut random = Random::new(key_of(span));
    let mut vary = |most: f32| if has_details { random.within(-most..most) } else { 0.0 };
    for center in plank_centers(span.length()) {
        let back = (span.point(center - 0.1) - span.point(center + 0.1)).normalize();
        let up = back.cross(span.right);
        let rotation = Quat::from_mat3(&Mat3::from_cols(span.right, up, back))
            * Quat::from_rotation_y(vary(0.06) / span.width.max(1.0));
        let size =
            vec3(span.width + 0.16 + vary(0.14).abs(), PLANK_THICKNESS, PLANK_LENGTH + vary(0.05));
        // Each plank shows another piece of the grain.
        let uv_origin = vec2(center * 3.1, center * 1.7);
        mesh.add_box(span.point(center) - up * PLANK_THICKNESS / 2.0, rotation, size, uv_origin);
    }
}

/// From an end towards its deck.
fn inward(span: &Span, end: usize) -> Vec3 {
    Vec3::Y.cross(span.right) * if end == 0 { -1.0 } else { 1.0 }
}

/// Level boards from an end back to the deck, where its edge is at a slant. Their floor runs onto the rim.
fn add_apron(span: &Span, end: usize, piece: &mut Piece) {
    let (inward, width) = (inward(span, end), span.width / BOARDS as f32);
    for (index, setbacks) in span.abutments[end].setbacks.windows(2).enumerate() {
        let left = span.ends[end] + span.right * (index as f32 * width - span.width / 2.0);
        let right = left + span.right * width;
        let [back_left, back_right] = [0, 1].map(|side| inward * (setbacks[side] + POST_SETBACK));
        let mut floor = [left + back_left, right + back_right, right, left];
        if end == 1 {
            floor.reverse();
        }
        piece.collision.add_face(floor, Vec2::ZERO);
        let length = setbacks[0].max(setbacks[1]);
        if length > LEAST_APRON {
            // Just below the rim's top, so that the two do not flicker.
            let start = left.midpoint(right) - Vec3::Y * (PLANK_THICKNESS / 2.0 + 0.005);
            let to = start + inward * (length + 0.03);
            piece.mesh_mut(Part::Trim).add_beam(start, to, width - 0.012, PLANK_THICKNESS);
        }
    }
}

/// The posts, handrail, bearing rope and hangers of one side, and a wall to collide with.
fn add_side(span: &Span, side: f32, has_details: bool, piece: &mut Piece) {
    let aside = span.right * side * span.width;
    let setbacks = span.abutments.map(|abutment| abutment.setback_at(side + 0.5));
    let feet =
        [0, 1].map(|end| span.ends[end] + inward(span, end) * (setbacks[end] + POST_SETBACK));
    let path: Vec<Vec3> = [feet[0]].into_iter().chain(span.points()).chain([feet[1]]).collect();
    for step in path.windows(2) {
        let ([a, b], rail) = ([step[0] + aside, step[1] + aside], Vec3::Y * HANDRAIL_HEIGHT);
        piece.collision.add_sheet([a, b, b + rail, a + rail]);
    }
    let on_aprons = (0..2).filter(|&end| setbacks[end] > 0.45).map(|end| span.ends[end]);
    for foot in feet.into_iter().chain(on_aprons) {
        let post =
            Ring::along(&[-0.4, HANDRAIL_HEIGHT + 0.12].map(|y| foot + aside + Vec3::Y * y), 0.08);
        let mesh = piece.mesh_mut(Part::Trim);
        mesh.add_log(&post, 10);
        mesh.add_cap(&post[0], 10, 0.5, -0.3);
        mesh.add_cap(&post[1], 10, 0.5, 0.8);
        for rise in [0.06, HANDRAIL_HEIGHT].into_iter().filter(|_| has_details) {
            add_lashing(piece.mesh_mut(Part::Rope), foot + aside + Vec3::Y * rise, 0.11);
        }
    }
    let ropes = piece.mesh_mut(Part::Rope);
    let (low, high) =
        (aside - Vec3::Y * (PLANK_THICKNESS + 0.02), aside + Vec3::Y * HANDRAIL_HEIGHT);
    for shift in [low, high] {
        let points: Vec<Vec3> = path.iter().map(|&point| point + shift).collect();
        ropes.add_tube(&Ring::along(&points, 0.03), 5, 1.0);
    }
    for center in plank_centers(span.length()) {
        ropes.add_tube(
            &Ring::along(&[low, high].map(|shift| span.point(center) + shift), 0.012),
            3,
            1.0,
        );
    }
}
