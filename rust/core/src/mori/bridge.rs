//! Rope bridges.

use glam::{Mat3, Quat, Vec2, Vec3, vec2, vec3};

use super::piece::{Part, Piece};
use super::span::{Span, spread};
use crate::mesh::{Mesh, Ring};

const PLANK_LENGTH: f32 = 0.5;
const LEAST_GAP: f32 = 0.2;
const PLANK_THICKNESS: f32 = 0.06;
pub const HANDRAIL_HEIGHT: f32 = 1.0;
/// The posts stand this far in from the edge, on the rim.
const POST_SETBACK: f32 = 0.25;

/// The distance along the span of each plank's middle.
pub fn plank_centers(span: f32) -> impl Iterator<Item = f32> {
    spread(span, PLANK_LENGTH, LEAST_GAP)
}

pub fn build(span: &Span) -> Piece {
    let mut piece = Piece::default();
    add_planks(span, span.width, piece.mesh_mut(Part::Trim));
    for side in [-0.5, 0.5] {
        add_side(span, span.right * side * span.width, &mut piece);
    }
    add_walkway(span, span.width, &mut piece.collision);
    piece
}

fn add_planks(span: &Span, width: f32, mesh: &mut Mesh) {
    for center in plank_centers(span.length()) {
        let back = (span.point(center - 0.1) - span.point(center + 0.1)).normalize();
        let up = back.cross(span.right);
        let rotation = Quat::from_mat3(&Mat3::from_cols(span.right, up, back));
        let size = vec3(width + 0.16, PLANK_THICKNESS, PLANK_LENGTH);
        // Each plank shows another piece of the grain.
        let uv_origin = vec2(center * 3.1, center * 1.7);
        mesh.add_box(span.point(center) - up * PLANK_THICKNESS / 2.0, rotation, size, uv_origin);
    }
}

/// The posts, handrail, bearing rope and hangers of one side.
fn add_side(span: &Span, aside: Vec3, piece: &mut Piece) {
    let setback = Vec3::Y.cross(span.right) * POST_SETBACK;
    let feet = [span.ends[0] - setback, span.ends[1] + setback];
    for foot in feet {
        let post =
            Ring::along(&[-0.4, HANDRAIL_HEIGHT + 0.12].map(|y| foot + aside + Vec3::Y * y), 0.08);
        let mesh = piece.mesh_mut(Part::Trim);
        mesh.add_tube(&post, 10, 0.5);
        mesh.add_cap(&post[0], 10, 0.5, -0.3);
        mesh.add_cap(&post[1], 10, 0.5, 0.8);
    }
    let ropes = piece.mesh_mut(Part::Rope);
    let (low, high) =
        (aside - Vec3::Y * (PLANK_THICKNESS + 0.02), aside + Vec3::Y * HANDRAIL_HEIGHT);
    for shift in [low, high] {
        let path = [feet[0]].into_iter().chain(span.points()).chain([feet[1]]);
        ropes.add_tube(
            &Ring::along(&path.map(|point| point + shift).collect::<Vec<_>>(), 0.03),
            5,
            1.0,
        );
    }
    for center in plank_centers(span.length()) {
        ropes.add_tube(
            &Ring::along(&[low, high].map(|shift| span.point(center) + shift), 0.012),
            3,
            1.0,
        );
    }
}

/// A floor with no gaps between two walls, which runs a little way onto each rim.
fn add_walkway(span: &Span, width: f32, collision: &mut Mesh) {
    let overlap = Vec3::Y.cross(span.right) * POST_SETBACK;
    let path: Vec<Vec3> = [span.ends[0] - overlap]
        .into_iter()
        .chain(span.points())
        .chain([span.ends[1] + overlap])
        .collect();
    let (aside, rail) = (span.right * width / 2.0, Vec3::Y * HANDRAIL_HEIGHT);
    for step in path.windows(2) {
        for [left, right] in [[rail - aside, -aside], [-aside, aside], [aside, aside + rail]] {
            collision.add_face(
                [step[0] + left, step[0] + right, step[1] + right, step[1] + left],
                Vec2::ZERO,
            );
        }
    }
}
