//! Trunks and limbs: tubes along Béziers between joints.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use serde::Serialize;

use super::layout::{Fault, Joint, Marker, OUT_OF_RANGE, is_in_range};
use super::outline::Outline;
use super::piece::{Part, Piece};
use crate::mesh::{Mesh, Ring};

const MOST_STEPS: u32 = 64;

/// What is the same all the way up a tree.
#[derive(Clone, Copy, Serialize)]
pub struct Flutes {
    pub sides: usize,
    /// A whole number, so that the bark meets itself.
    u_span: f32,
    root_radius: f32,
    gnarl: f32,
}

/// The tube from a joint's parent to the joint.
#[derive(Serialize)]
pub struct Limb {
    #[serde(skip)]
    pub joint: usize,
    pub rings: Vec<Ring>,
    pub flutes: Flutes,
    pub is_root: bool,
    pub is_tip: bool,
}

/// A trunk where it passes through a level.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Trunk {
    pub center: Vec2,
    pub radius: f32,
    /// To its outermost bark.
    pub girth: f32,
}

pub fn limbs(joints: &[Joint], gnarl: f32, faults: &mut Vec<Fault>) -> Vec<Limb> {
    let is_sound = |joint: &Joint| {
        is_in_range(joint.position)
            && joint.handle.is_none_or(is_in_range)
            && (1e-3..=1e3).contains(&joint.radius)
    };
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

    let mut ends: Vec<(Ring, Flutes)> = Vec::with_capacity(joints.len());
    let mut limbs = Vec::new();
    for (index, joint) in joints.iter().enumerate() {
        let Some(parent) = parent_of(index).filter(|_| is_sound(joint)) else {
            let ring = Ring::new(
                joint.position,
                joint.handle.unwrap_or(onward[index]).normalize_or(Vec3::Y),
                joint.radius,
            );
            let sides = (joint.radius.sqrt() * 18.0).clamp(8.0, 32.0) as usize;
            ends.push((
                ring,
                Flutes {
                    sides,
                    u_span: (TAU * joint.radius * 0.7).round().max(1.0),
                    root_radius: joint.radius,
                    gnarl,
                },
            ));
            continue;
        };
        let (start, flutes) = ends[parent];
        let chord = joint.position - start.center;
        let automatic = chord.normalize_or_zero() + onward[index].normalize_or_zero();
        let direction = joint.handle.unwrap_or(automatic).normalize_or(start.direction);
        let handles = [&joints[parent], joint]
            .map(|end| end.handle.map_or(chord.length() / 3.0, Vec3::length));
        let is_root = parent_of(parent).is_none();
        let rings = bezier(start, joint, direction, handles, is_root);
        ends.push((rings[rings.len() - 1], flutes));
        if chord.length() > 1e-3 {
            limbs.push(Limb {
                joint: index,
                rings,
                flutes,
                is_root,
                is_tip: onward[index] == Vec3::ZERO,
            });
        }
    }
    limbs
}

fn bezier(
    start: Ring,
    end: &Joint,
    direction: Vec3,
    handles: [f32; 2],
    is_root: bool,
) -> Vec<Ring> {
    let controls = [
        start.center,
        start.center + start.direction * handles[0],
        end.position - direction * handles[1],
        end.position,
    ];
    let (mut rings, steps) = (vec![start], end.steps.clamp(1, MOST_STEPS) as usize);
    for step in 1..=steps {
        // Buttresses need their rings close together.
        let t = (step as f32 / steps as f32).powf(if is_root { 1.6 } else { 1.0 });
        let [a, b, c] = [0, 1, 2].map(|index| controls[index].lerp(controls[index + 1], t));
        let (from, to) = (a.lerp(b, t), b.lerp(c, t));
        // Most of the narrowing comes early, as at a tree's foot and where a branch leaves it.
        let radius = start.radius + (end.radius - start.radius) * (1.0 - (1.0 - t).powi(2));
        rings.push(rings[step - 1].advance(from.lerp(to, t), to - from, radius));
    }
    rings
}

impl Flutes {
    pub fn row(&self, ring: &Ring) -> Vec<Vec3> {
        (0..self.sides).map(|side| self.point(ring, side)).collect()
    }

    pub fn mean_radius(&self, ring: &Ring) -> f32 {
        ring.radius * (1.0 + self.gnarl * 0.7 * (-ring.distance / self.root_radius * 1.1).exp())
    }

    /// Flutes wander up the trunk, and swell into buttresses at its foot.
    fn point(&self, ring: &Ring, side: usize) -> Vec3 {
        let turns = (side % self.sides) as f32 / self.sides as f32;
        let (angle, height) = (turns * TAU, ring.distance / self.root_radius);
        let phase = self.root_radius * 17.0;
        let flute = (angle * 6.0 + 1.1 * (angle * 2.0 + phase).sin() + (height * 0.8).sin()).sin();
        let swell = (angle * 2.0 + height * 1.3 + phase).sin() * (height * 0.9 + phase).cos();
        let buttress = (-height * 1.1).exp() * (0.7 + 0.65 * flute);
        ring.center
            + ring.spoke(turns)
                * ring.radius
                * (1.0 + self.gnarl * (0.09 * flute + 0.08 * swell + buttress))
    }
}

impl Limb {
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let reach = |ring: &Ring| ring.radius * (1.0 + 1.6 * self.flutes.gnarl);
        let join = |(low, high): (Vec3, Vec3), ring: &Ring| {
            (low.min(ring.center - reach(ring)), high.max(ring.center + reach(ring)))
        };
        self.rings.iter().fold((Vec3::MAX, Vec3::MIN), join)
    }

    /// Where it passes up through a level, unless it leans too far to be called a trunk.
    pub fn trunk_at(&self, height: f32) -> Option<Trunk> {
        let is_across = |pair: &&[Ring]| (pair[0].center.y..pair[1].center.y).contains(&height);
        let [below, above] = self.rings.windows(2).find(is_across)? else { return None };
        let share = (height - below.center.y) / (above.center.y - below.center.y);
        let between = |below: f32, above: f32| below + (above - below) * share;
        let (radius, upright) =
            (between(below.radius, above.radius), between(below.direction.y, above.direction.y));
        // The most that `Flutes::point` swells to.
        let buttress =
            1.35 * (-between(below.distance, above.distance) / self.flutes.root_radius * 1.1).exp();
        let girth = radius * (1.0 + self.flutes.gnarl * (0.17 + buttress)) / upright;
        let center = below.center.lerp(above.center, share).xz();
        (upright > 0.5).then_some(Trunk { center, radius, girth })
    }

    pub fn corner_count(&self) -> usize {
        self.rings.len() * self.flutes.sides
    }

    pub fn end(&self) -> &Ring {
        &self.rings[self.rings.len() - 1]
    }

    pub fn build(&self) -> Piece {
        let (mut mesh, sides) = (Mesh::default(), self.flutes.sides);
        let rows: Vec<Vec<Vec3>> = self.rings.iter().map(|ring| self.flutes.row(ring)).collect();
        for (index, ring) in self.rings.iter().enumerate() {
            let (below, above) = (&rows[index.max(1) - 1], &rows[(index + 1).min(rows.len() - 1)]);
            for side in 0..=sides {
                let [before, this, after] =
                    [side + sides - 1, side, side + 1].map(|side| side % sides);
                // At a joint it is the ring's own direction, which the next limb shares.
                let is_joint = index + 1 == rows.len() || (index == 0 && !self.is_root);
                let along = if is_joint { ring.direction } else { above[this] - below[this] };
                let turns = side as f32 / sides as f32;
                let normal = (rows[index][after] - rows[index][before])
                    .cross(along)
                    .normalize_or(ring.spoke(turns));
                mesh.add_vertex(
                    rows[index][this],
                    normal,
                    vec2(turns * self.flutes.u_span, ring.distance),
                );
            }
        }
        mesh.stitch_rows(0, sides + 1);
        if self.is_root {
            add_lid(&mut mesh, &self.rings[0], &rows[0], -1.0);
        }
        if self.is_tip {
            add_lid(&mut mesh, self.end(), &rows[rows.len() - 1], 1.0);
        }
        let mut piece = Piece::default();
        piece.collision = mesh.clone();
        *piece.mesh_mut(Part::Bark) = mesh;
        piece
    }

    /// Where the limb passes through the level `height`. Each length between two rings is cut alone,
    /// which also serves where the limb runs nearly level.
    pub fn sections(&self, height: f32) -> Vec<Outline> {
        let is_support = self.is_tip && self.end().direction.y > 0.5;
        if is_support && self.rings.iter().all(|ring| ring.center.y <= height) {
            return Vec::new();
        }
        let is_near = |pair: &&[Ring]| {
            let reach = |ring: &Ring| {
                ring.radius * 2.6 * (1.0 - ring.direction.y.powi(2)).max(0.0).sqrt() + 1e-3
            };
            pair.iter().any(|ring| ring.center.y - reach(ring) <= height)
                && pair.iter().any(|ring| ring.center.y + reach(ring) >= height)
        };
        let cut =
            |pair: &[Ring]| section(&self.flutes.row(&pair[0]), &self.flutes.row(&pair[1]), height);
        self.rings.windows(2).filter(is_near).map(cut).collect()
    }
}

/// Closes the tube with a low cone, ahead of the ring or behind it.
fn add_lid(mesh: &mut Mesh, ring: &Ring, row: &[Vec3], way: f32) {
    let normal = ring.direction * way;
    let uv = |point: Vec3| vec2(point.dot(ring.start), point.dot(ring.direction.cross(ring.start)));
    let apex = mesh.add_vertex(
        ring.center + normal * (ring.radius * 0.1).min(0.1),
        normal,
        uv(ring.center),
    );
    let rim: Vec<u32> =
        row.iter().map(|&point| mesh.add_vertex(point, normal, uv(point))).collect();
    for (&this, &next) in rim.iter().zip(rim.iter().cycle().skip(1)) {
        mesh.add_triangle(if way > 0.0 { [apex, this, next] } else { [apex, next, this] });
    }
}

fn section(lower: &[Vec3], upper: &[Vec3], height: f32) -> Outline {
    let mut corners: Vec<Vec2> = Vec::new();
    for this in 0..lower.len() {
        let next = (this + 1) % lower.len();
        for (from, to) in
            [(lower[this], upper[this]), (lower[this], lower[next]), (upper[this], upper[next])]
        {
            if (from.y > height) != (to.y > height) {
                corners.push(from.lerp(to, (height - from.y) / (to.y - from.y)).xz());
            }
        }
    }
    let center = corners.iter().sum::<Vec2>() / corners.len().max(1) as f32;
    corners.sort_by(|a, b| (*a - center).to_angle().total_cmp(&(*b - center).to_angle()));
    // The growth closes the hairline between one length's section and the next.
    Outline::of_polygon(
        corners.into_iter().map(|corner| corner + (corner - center).normalize_or_zero() * 3e-3),
    )
}
