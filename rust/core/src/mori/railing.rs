//! A railing along a row of posts, level or up a stair, in each of its styles.

use glam::{Vec3, vec3};

use super::design::{Look, Railing};
use super::memo::key_of;
use super::piece::{Part, Piece};
use crate::mesh::{Mesh, Ring};
use crate::random::Random;

pub const HEIGHT: f32 = 1.0;
const ROPE_HEIGHTS: [f32; 2] = [0.33, 0.64];
const PICKET_SPACING: f32 = 0.24;

fn up(share: f32) -> Vec3 {
    Vec3::Y * HEIGHT * share
}

/// `feet` are those of the posts. Where the last is the first, the railing is a ring.
pub fn add(piece: &mut Piece, feet: &[Vec3], look: &Look) {
    let mut random = Random::new(key_of(feet[0]));
    let mut vary = |most: f32| if look.details { random.within(-most..most) } else { 0.0 };
    for &foot in &feet[usize::from(feet.first() == feet.last())..] {
        let top = foot + up(1.08) + vec3(vary(0.012), vary(0.035), vary(0.012));
        let side = 0.09 + vary(0.012);
        match look.railing_style {
            Railing::Branches => add_branch(piece, &[foot, top], side * 0.6),
            _ => piece.mesh_mut(Part::Trim).add_beam(foot, top, side, side),
        }
        let tied: &[f32] = match look.railing_style {
            Railing::Rope if look.details => &ROPE_HEIGHTS,
            Railing::Branches if look.details => &[0.95],
            _ => &[],
        };
        for &share in tied {
            add_lashing(piece.mesh_mut(Part::Rope), foot + up(share), side * 0.74);
        }
    }
    for pair in feet.windows(2) {
        add_bay(piece, [pair[0], pair[1]], look.railing_style, &mut vary);
        piece.collision.add_sheet([pair[0], pair[1], pair[1] + up(1.0), pair[0] + up(1.0)]);
    }
}

fn add_bay(
    piece: &mut Piece,
    [from, to]: [Vec3; 2],
    style: Railing,
    vary: &mut impl FnMut(f32) -> f32,
) {
    let at = |along: f32, share: f32| from.lerp(to, along) + up(share);
    let wood = piece.mesh_mut(Part::Trim);
    if style != Railing::Branches {
        wood.add_beam(at(0.0, 0.97), at(1.0, 0.97), 0.07, 0.06);
    }
    if matches!(style, Railing::Pickets | Railing::Crosses) {
        wood.add_beam(at(0.0, 0.16), at(1.0, 0.16), 0.05, 0.06);
    }
    let length = from.distance(to);
    match style {
        Railing::Rope => {
            for share in ROPE_HEIGHTS {
                let sag = (0.05 + vary(0.025)) * length.min(1.0);
                let rope = [at(0.0, share), at(0.5, share - sag), at(1.0, share)];
                piece.mesh_mut(Part::Rope).add_tube(&Ring::along(&rope, 0.015), 3, 1.0);
            }
        }
        Railing::Pickets => {
            let gaps = (length / PICKET_SPACING).round();
            for along in (1..gaps as u32).map(|picket| (picket as f32 + vary(0.06)) / gaps) {
                wood.add_log(&Ring::along(&[at(along, 0.16), at(along, 0.97)], 0.022), 4);
            }
        }
        Railing::Crosses if length > 0.5 => {
            wood.add_beam(at(0.0, 0.18), at(1.0, 0.94), 0.035, 0.05);
            wood.add_beam(at(0.0, 0.94), at(1.0, 0.18), 0.045, 0.05);
        }
        Railing::Crosses => {}
        Railing::Branches => {
            for (share, radius) in [(0.95, 0.04), (0.5, 0.028)] {
                let bend = |along: f32, by: f32| at(along, share + by * length.min(1.0));
                let points =
                    [at(0.0, share), bend(0.35, vary(0.05)), bend(0.7, vary(0.05)), at(1.0, share)];
                add_branch(piece, &points, radius + vary(0.006));
            }
        }
    }
}

fn add_branch(piece: &mut Piece, points: &[Vec3], radius: f32) {
    let (rings, bark) = (Ring::along(points, radius), piece.mesh_mut(Part::Bark));
    let last = rings[rings.len() - 1];
    let tip = last.advance(last.center + last.direction * 0.01, last.direction, 0.0);
    bark.add_tube(&rings, 6, 0.5);
    bark.add_tube(&[last, tip], 6, 0.5);
}

/// A few turns of rope round an upright post.
pub fn add_lashing(ropes: &mut Mesh, center: Vec3, radius: f32) {
    let ring = |(rise, share): (f32, f32)| Ring {
        distance: rise,
        ..Ring::new(center + Vec3::Y * rise, Vec3::Y, radius * share)
    };
    ropes.add_tube(&[(-0.045, 0.7), (-0.025, 1.05), (0.025, 1.05), (0.045, 0.7)].map(ring), 6, 0.5);
}
