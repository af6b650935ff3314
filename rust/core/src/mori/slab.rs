//! A deck's solid: boards with a raised rim round them and a beam below.

use glam::{Vec2, vec2};

use super::deck::{Deck, lift};
use super::outline::Outline;
use super::piece::{Part, Piece};
use crate::mesh::Mesh;

pub const RIM_WIDTH: f32 = 0.35;
pub const BEAM_REACH: f32 = 1.5;
/// Heights from the marker, in floor thicknesses.
pub const RIM_TOP: f32 = 0.3;
pub const DECK_TOP: f32 = -0.01;
const RIM_BOTTOM: f32 = -1.0;
pub const BEAM_BOTTOM: f32 = -1.5;
const DECK_BOTTOM: f32 = -0.3;
const JOIST_SPACING: f32 = 0.9;
/// A wall is shaded smoothly round a corner whose cosine is above this.
const SMOOTH: f32 = 0.9;

pub fn build(deck: &Deck, thickness: f32) -> Piece {
    let level = |thicknesses: f32| deck.height + thicknesses * thickness;
    let mut piece = Piece::default();
    for outer in deck.outline.parts() {
        let within_rim = outer.inset(RIM_WIDTH);
        let mut flat = |triangles: (Vec<Vec2>, Vec<u32>), faces: &[(Part, f32)]| {
            for &(part, height) in faces {
                piece.mesh_mut(part).add_level(&triangles, level(height), height >= DECK_TOP);
                // Nothing meets the steps underneath, so the collision has a plain bottom.
                if height >= DECK_TOP {
                    piece.collision.add_level(&triangles, level(height), true);
                    piece.collision.add_level(&triangles, level(RIM_BOTTOM), false);
                }
            }
        };
        let (top, within_beam) = if within_rim.is_empty() {
            flat(outer.triangulate(), &[(Part::Deck, DECK_TOP), (Part::Underside, RIM_BOTTOM)]);
            (DECK_TOP, Outline::default())
        } else {
            let within_beam = recess(&outer);
            flat(
                outer.band_to(&within_rim),
                &[(Part::Trim, RIM_TOP), (Part::Underside, RIM_BOTTOM)],
            );
            flat(within_rim.triangulate(), &[(Part::Deck, DECK_TOP)]);
            flat(within_rim.band_to(&within_beam), &[(Part::Trim, BEAM_BOTTOM)]);
            flat(within_beam.triangulate(), &[(Part::Underside, DECK_BOTTOM)]);
            (RIM_TOP, within_beam)
        };
        for (region, start, end) in [
            (&outer, RIM_BOTTOM, top),
            (&within_rim, RIM_TOP, DECK_TOP),
            (&within_rim, BEAM_BOTTOM, RIM_BOTTOM),
            (&within_beam, DECK_BOTTOM, BEAM_BOTTOM),
        ] {
            add_walls(piece.mesh_mut(Part::Trim), region, level(start), level(end));
        }
        add_walls(&mut piece.collision, &outer, level(RIM_BOTTOM), level(top));
        add_ramps(&mut piece.collision, &within_rim, level(RIM_TOP), level(DECK_TOP));
    }
    piece
}

/// The part of the underside that the beam leaves open. Hairlines round a trunk are left out.
fn recess(outer: &Outline) -> Outline {
    if outer.is_ring_within(BEAM_REACH + 0.15) {
        Outline::default()
    } else {
        outer.inset(BEAM_REACH)
    }
}

/// Across the boards, below the part of a deck that its beam leaves open.
pub fn add_joists(piece: &mut Piece, deck: &Deck, thickness: f32) {
    let [top, bottom] = [DECK_BOTTOM, BEAM_BOTTOM + 0.4].map(|it| deck.height + it * thickness);
    for [from, to] in deck.outline.inset(BEAM_REACH - 0.1).chords(JOIST_SPACING) {
        let [from, to] = [from, to].map(|end| lift(end, top.midpoint(bottom)));
        piece.mesh_mut(Part::Trim).add_beam(from, to, 0.12, top - bottom);
    }
}

/// Walls that rise from `start` to `end` face out of the region. Those that fall face into it.
fn add_walls(mesh: &mut Mesh, region: &Outline, start: f32, end: f32) {
    for contour in region.contours() {
        let corner = |index: usize| contour[index % contour.len()];
        let facing = |edge: usize| {
            (corner(edge) - corner(edge + 1)).perp().normalize_or(Vec2::X) * (end - start).signum()
        };
        let add_column = |mesh: &mut Mesh, at: usize, edge: usize, other: usize, run: f32| {
            let is_smooth = facing(edge).dot(facing(other)) > SMOOTH;
            let normal = lift(
                if is_smooth { (facing(edge) + facing(other)).normalize() } else { facing(edge) },
                0.0,
            );
            let column = [start, end].map(|height| {
                mesh.add_vertex(lift(corner(at), height), normal, vec2(run, -height))
            });
            (column, is_smooth)
        };
        let (mut run, mut shared) = (0.0, None);
        for edge in contour.len()..2 * contour.len() {
            let near = shared.unwrap_or_else(|| add_column(mesh, edge, edge, edge - 1, run).0);
            run -= corner(edge).distance(corner(edge + 1));
            let (far, is_smooth) = add_column(mesh, edge + 1, edge, edge + 1, run);
            mesh.add_quad([far[0], near[0], near[1], far[1]]);
            shared = is_smooth.then_some(far);
        }
    }
}

/// Slopes from the rim down onto the deck, since a plain step stops a capsule.
fn add_ramps(mesh: &mut Mesh, within_rim: &Outline, top: f32, bottom: f32) {
    for [from, to] in within_rim.edges() {
        let inward = (to - from).perp().normalize_or_zero() * RIM_WIDTH.max(3.0 * (top - bottom));
        let corners = [
            lift(to, top),
            lift(from, top),
            lift(from + inward, bottom),
            lift(to + inward, bottom),
        ];
        mesh.add_face(corners, Vec2::ZERO);
    }
}
