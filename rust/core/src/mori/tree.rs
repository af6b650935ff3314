//! Trunks and limbs: tubes along Béziers between joints.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::layout::{Fault, Joint, Marker, OUT_OF_RANGE, is_in_range};
use super::outline::Outline;
use super::{Part, Village};
use crate::mesh::{Mesh, Ring};

const STEPS: usize = 8;
const SIDES: usize = 20;

/// The tube from a joint's parent to the joint.
pub struct Limb {
    pub joint: usize,
    pub rings: Vec<Ring>,
    /// A whole number, so that the bark meets itself, and the same all the way up a tree.
    u_span: f32,
    is_root: bool,
    is_tip: bool,
}

pub fn limbs(joints: &[Joint], faults: &mut Vec<Fault>) -> Vec<Limb> {
    let is_sound =
        |joint: &Joint| is_in_range(joint.position) && (1e-3..=1e3).contains(&joint.radius);
    let parent_of = |index: usize| {
        joints[index].parent.filter(|&parent| parent < index && is_sound(&joints[parent]))
    };
    // Where each joint's branches lead. The thick ones count for most, so a trunk runs straight on.
    let mut onward = vec![Vec3::ZERO; joints.len()];
    for (index, joint) in joints.iter().enumerate() {
        if !is_sound(joint) {
            let cause = if is_in_range(joint.position) {
                "its scale is not a usable radius"
            } else {
                OUT_OF_RANGE
            };
            faults.push(Fault { marker: Marker::Joint(index), cause });
        } else if let Some(parent) = parent_of(index) {
            onward[parent] += (joint.position - joints[parent].position).normalize_or_zero()
                * joint.radius.powi(2);
        }
    }

    let mut ends: Vec<(Ring, f32)> = Vec::with_capacity(joints.len());
    let mut limbs = Vec::new();
    for (index, joint) in joints.iter().enumerate() {
        let Some(parent) = parent_of(index).filter(|_| is_sound(joint)) else {
            let ring = Ring::new(joint.position, onward[index].normalize_or(Vec3::Y), joint.radius);
            ends.push((ring, (TAU * joint.radius * 0.7).round().max(1.0)));
            continue;
        };
        let (start, u_span) = ends[parent];
        let chord = joint.position - start.center;
        let direction = (chord.normalize_or_zero() + onward[index].normalize_or_zero())
            .normalize_or(start.direction);
        let rings = bezier(start, joint, direction);
        ends.push((rings[STEPS], u_span));
        if chord.length() > 1e-3 {
            let (is_root, is_tip) = (parent_of(parent).is_none(), onward[index] == Vec3::ZERO);
            limbs.push(Limb { joint: index, rings, u_span, is_root, is_tip });
        }
    }
    limbs
}

fn bezier(start: Ring, end: &Joint, direction: Vec3) -> Vec<Ring> {
    let handle = start.center.distance(end.position) / 3.0;
    let controls = [
        start.center,
        start.center + start.direction * handle,
        end.position - direction * handle,
        end.position,
    ];
    let mut rings = vec![start];
    for step in 1..=STEPS {
        let t = step as f32 / STEPS as f32;
        let [a, b, c] = [0, 1, 2].map(|index| controls[index].lerp(controls[index + 1], t));
        let (from, to) = (a.lerp(b, t), b.lerp(c, t));
        // Most of the narrowing comes early, as at a tree's foot and where a branch leaves it.
        let radius = start.radius + (end.radius - start.radius) * (1.0 - (1.0 - t).powi(2));
        rings.push(rings[step - 1].advance(from.lerp(to, t), to - from, radius));
    }
    rings
}

impl Limb {
    pub fn build(&self, village: &mut Village) {
        let mut mesh = Mesh::default();
        mesh.add_tube(&self.rings, SIDES, self.u_span);
        if self.is_root {
            mesh.add_cap(&self.rings[0], SIDES, self.u_span, -0.2);
        }
        if self.is_tip {
            mesh.add_cap(&self.rings[STEPS], SIDES, self.u_span, 0.5);
        }
        village.mesh_mut(Part::Bark).append(&mesh);
        village.collision.append(&mesh);
    }

    /// Where the limb passes through the level `height`, within `bounds`. Each length between two
    /// rings is cut alone, which also serves where the limb runs nearly level.
    pub fn sections(&self, height: f32, (low, high): (Vec2, Vec2)) -> Vec<Outline> {
        if self.rings.iter().all(|ring| ring.center.y <= height) {
            return Vec::new();
        }
        let is_near = |pair: &&[Ring]| {
            let reach = pair[0].radius.max(pair[1].radius);
            let (least, most) = (
                pair[0].center.min(pair[1].center) - reach,
                pair[0].center.max(pair[1].center) + reach,
            );
            (least.y..=most.y).contains(&height)
                && least.xz().cmple(high).all()
                && most.xz().cmpge(low).all()
        };
        self.rings
            .windows(2)
            .filter(is_near)
            .map(|pair| section(&pair[0], &pair[1], height))
            .collect()
    }
}

fn section(lower: &Ring, upper: &Ring, height: f32) -> Outline {
    let mut corners: Vec<Vec2> = Vec::new();
    for side in 0..SIDES {
        let [this, next] = [side, side + 1].map(|side| side as f32 / SIDES as f32);
        let edges =
            [(lower, this, upper, this), (lower, this, lower, next), (upper, this, upper, next)];
        for (from, to) in edges.map(|(a, at_a, b, at_b)| (a.point(at_a), b.point(at_b))) {
            if (from.y > height) != (to.y > height) {
                corners.push(from.lerp(to, (height - from.y) / (to.y - from.y)).xz());
            }
        }
    }
    let center = corners.iter().sum::<Vec2>() / corners.len().max(1) as f32;
    corners.sort_by(|a, b| (*a - center).to_angle().total_cmp(&(*b - center).to_angle()));
    // The growth closes the hairline between one length's section and the next.
    Outline::of_polygon(corners).inset(-1e-3)
}
