//! Crowns, grown by space colonization (Runions, Lane and Prusinkiewicz, 2007).

use glam::{Quat, Vec2, Vec3, vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::layout::{Crown, Fault, Layout, Marker, OUT_OF_RANGE, is_in_range};
use super::tree::Limb;
use super::{Part, Village};
use crate::mesh::{Mesh, Ring};

const ATTRACTORS: usize = 900;
/// A twig's length, as a share of the crown's mean radius. Other distances are in twigs.
const TWIG: f32 = 0.085;
const INFLUENCE: f32 = 7.0;
const KILL: f32 = 1.5;
const MAX_ROUNDS: usize = 200;

struct Node {
    parent: usize,
    position: Vec3,
    /// How many tips it carries. By the pipe model, its cross-section grows with that.
    tips: u32,
    /// The child that carries most of them.
    leader: Option<usize>,
}

pub fn build_all(layout: &Layout, limbs: &[Limb], village: &mut Village) {
    for (index, crown) in layout.crowns.iter().enumerate() {
        let mut random = Pcg32::seed_from_u64(layout.seed.wrapping_add((index as u64) << 32));
        if let Err(cause) = build(crown, limbs, &mut random, village) {
            village.faults.push(Fault { marker: Marker::Crown(index), cause });
        }
    }
}

fn build(
    crown: &Crown,
    limbs: &[Limb],
    random: &mut Pcg32,
    village: &mut Village,
) -> Result<(), &'static str> {
    let limb = limbs.iter().find(|limb| Some(limb.joint) == crown.joint);
    let foot = limb
        .and_then(|limb| limb.rings.last())
        .ok_or("its parent has to be a joint at the end of a limb")?;
    if !Vec3::AXES.into_iter().all(|axis| is_in_range(crown.transform.transform_point3(axis))) {
        return Err(OUT_OF_RANGE);
    }
    let twig = crown.transform.matrix3.determinant().abs().cbrt() * TWIG;
    if twig < 0.01 {
        return Err("it is too small or too flat to grow into");
    }
    let attractors =
        (0..ATTRACTORS).map(|_| crown.transform.transform_point3(in_ball(random))).collect();
    let nodes = grow(foot.center, attractors, twig);
    add_branches(&nodes, foot, village.mesh_mut(Part::Bark));
    for node in nodes[1..].iter().filter(|node| node.tips <= 2) {
        let outward = (node.position - Vec3::from(crown.transform.translation)).normalize_or_zero();
        for _ in 0..3 {
            add_spray(node.position, outward, twig * 1.5, random, village.mesh_mut(Part::Leaves));
        }
    }
    Ok(())
}

fn in_ball(random: &mut Pcg32) -> Vec3 {
    loop {
        let point = Vec3::from([(); 3].map(|()| random.random_range(-1.0..1.0)));
        if point.length_squared() <= 1.0 {
            return point;
        }
    }
}

fn grow(root: Vec3, mut attractors: Vec<Vec3>, twig: f32) -> Vec<Node> {
    let mut nodes = vec![Node { parent: 0, position: root, tips: 0, leader: None }];
    let mut grown = RTree::bulk_load(vec![GeomWithData::new(root.to_array(), 0)]);
    let nearest = |grown: &RTree<GeomWithData<[f32; 3], usize>>, point: Vec3| {
        grown
            .nearest_neighbor(point.to_array())
            .map_or((0, f32::MAX), |node| (node.data, point.distance((*node.geom()).into())))
    };
    for _ in 0..MAX_ROUNDS {
        let mut pulls = vec![Vec3::ZERO; nodes.len()];
        // Until the crown is within reach, all of it pulls.
        let is_reached =
            attractors.iter().any(|&point| nearest(&grown, point).1 < INFLUENCE * twig);
        attractors.retain(|&point| {
            let (node, distance) = nearest(&grown, point);
            if distance > KILL * twig && (distance < INFLUENCE * twig || !is_reached) {
                pulls[node] += (point - nodes[node].position) / distance;
            }
            distance > KILL * twig
        });
        let before = nodes.len();
        for (parent, pull) in pulls.into_iter().enumerate() {
            let Some(direction) = pull.try_normalize() else { continue };
            let position = nodes[parent].position + direction * twig;
            // A node between balanced pulls would sprout the same twig for ever.
            if nearest(&grown, position).1 > 0.4 * twig {
                grown.insert(GeomWithData::new(position.to_array(), nodes.len()));
                nodes.push(Node { parent, position, tips: 0, leader: None });
            }
        }
        if nodes.len() == before {
            break;
        }
    }
    for index in (1..nodes.len()).rev() {
        nodes[index].tips = nodes[index].tips.max(1);
        let Node { parent, tips, .. } = nodes[index];
        nodes[parent].tips += tips;
        if nodes[parent].leader.is_none_or(|leader| nodes[leader].tips < tips) {
            nodes[parent].leader = Some(index);
        }
    }
    nodes
}

/// One tube for each run of leaders.
fn add_branches(nodes: &[Node], foot: &Ring, mesh: &mut Mesh) {
    let radius = |node: &Node| foot.radius * 0.9 * (node.tips as f32 / nodes[0].tips as f32).sqrt();
    for (first, node) in nodes.iter().enumerate().skip(1) {
        if node.parent != 0 && nodes[node.parent].leader == Some(first) {
            continue;
        }
        let run: Vec<&Node> =
            std::iter::successors(Some(node), |node| Some(&nodes[node.leader?])).collect();
        let points: Vec<Vec3> =
            [&nodes[node.parent]].iter().chain(&run).map(|node| node.position).collect();
        let mut rings = Ring::along(&points, radius(node));
        for (ring, node) in rings[1..].iter_mut().zip(&run) {
            ring.radius = if node.leader.is_some() { radius(node) } else { 0.0 };
        }
        mesh.add_tube(&rings, if node.tips > 8 { 8 } else { 4 }, (radius(node) * 4.0).ceil());
    }
}

/// A card of leaves. Its normals lean out of the crown, which then shades as one soft mass.
fn add_spray(at: Vec3, outward: Vec3, reach: f32, random: &mut Pcg32, mesh: &mut Mesh) {
    let facing = (outward * 0.6 + Vec3::Y * 0.4 + in_ball(random) * 1.3).normalize_or(Vec3::Y);
    let rotation = Quat::from_rotation_arc(Vec3::Z, facing)
        * Quat::from_rotation_z(random.random_range(0.0..6.3));
    let center = at + in_ball(random) * reach * 0.7;
    let normal = (facing + outward * 0.95).normalize();
    let corners = [vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0), Vec2::ZERO].map(|uv| {
        let corner = vec2(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0) * reach;
        mesh.add_vertex(center + rotation * corner.extend(0.0), normal, uv)
    });
    mesh.add_quad(corners);
}
