//! Cards of leaves. Their normals and shades are those of the clump that they are in, which then
//! looks like one soft mass.

use glam::{Quat, Vec2, Vec3, vec2};

use super::{Obstacles, Skeleton, in_ball};
use crate::mesh::Mesh;
use crate::mori::layout::Crown;
use crate::mori::piece::{Part, Piece};
use crate::random::Random;

/// A clump is what grows from a branch with at most this share of the crown's tips.
const CLUMP: u32 = 14;
const CARDS_PER_TWIG: f32 = 1.7;

pub fn add(skeleton: &Skeleton, crown: &Crown, obstacles: Obstacles, mesh: &mut Mesh) {
    let Skeleton { nodes, tips, twig, .. } = skeleton;
    let is_leafy = |node: &usize| tips[*node] <= 2;
    let mut clump_of: Vec<usize> = (0..nodes.len()).collect();
    let mut sums = vec![(Vec3::ZERO, 0.0); nodes.len()];
    for (index, node) in nodes.iter().enumerate().skip(1) {
        if tips[node.parent] <= tips[0] / CLUMP {
            clump_of[index] = clump_of[node.parent];
        }
        if is_leafy(&index) {
            let sum = &mut sums[clump_of[index]];
            *sum = (sum.0 + node.position, sum.1 + 1.0);
        }
    }
    let mut random = Random::new(nodes.len() as u64);
    let (to_ball, reach) = (crown.transform.inverse(), twig * 1.35);
    for index in (1..nodes.len()).filter(is_leafy) {
        let (sum, count) = sums[clump_of[index]];
        for _ in 0..(crown.leaves.min(8.0) * CARDS_PER_TWIG + random.share()) as u32 {
            let center = nodes[index].position + in_ball(&mut random) * reach * 0.8;
            let in_crown = to_ball.transform_point3(center) + Vec3::Y * 0.3;
            // The bare inner limbs show from below.
            if in_crown.length() > 0.4 && !obstacles(center, reach * 1.42) {
                let in_clump = ((center - sum / count) / (twig * 3.0)).clamp_length_max(1.0);
                let openness = 0.35 * in_crown.length() + 0.2 * in_crown.y + 0.3 * in_clump.y + 0.3;
                add_card(mesh, center, in_clump + in_crown * 0.5, openness, reach, &mut random);
            }
        }
    }
}

/// A ball of leaves round a joint.
pub fn tuft(center: Vec3, radius: f32) -> Piece {
    let (mut piece, mut random) = (Piece::default(), Random::new(radius.to_bits().into()));
    for _ in 0..40 {
        let offset = in_ball(&mut random) * Vec3::new(1.0, 0.7, 1.0);
        let openness = 0.5 + 0.2 * offset.length() + 0.4 * offset.y;
        add_card(
            piece.mesh_mut(Part::Leaves),
            center + offset * radius,
            offset,
            openness,
            radius * 0.45,
            &mut random,
        );
    }
    piece
}

fn add_card(
    mesh: &mut Mesh,
    center: Vec3,
    outward: Vec3,
    openness: f32,
    reach: f32,
    random: &mut Random,
) {
    let outward = outward.normalize_or(Vec3::Y);
    let facing = (outward * 0.6 + Vec3::Y * 0.4 + in_ball(random) * 1.3).normalize_or(Vec3::Y);
    let facing = facing * facing.dot(outward).signum();
    let rotation =
        Quat::from_rotation_arc(Vec3::Z, facing) * Quat::from_rotation_z(random.within(0.0..6.3));
    let corners = [vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0), Vec2::ZERO].map(|uv| {
        let corner = vec2(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0) * reach;
        mesh.shades.push(openness.clamp(0.15, 1.0));
        mesh.add_vertex(
            center + rotation * corner.extend(0.0),
            (facing * 0.4 + outward).normalize(),
            uv,
        )
    });
    mesh.add_quad(corners);
}
