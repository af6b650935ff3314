//! Crowns: the volume that branches grow into, and the branches that have grown.

mod foliage;
mod grid;
pub mod growth;

pub(super) use foliage::tuft;
use glam::{Vec3, vec3};
use growth::{Grid, Habit, Node, Search};

use super::layout::{Crown, Joint, MAX_ATTRACTORS, OUT_OF_RANGE, Preset, is_in_range};
use super::memo::key_of;
use super::piece::{Part, Piece};
use crate::mesh::Ring;
use crate::random::Random;

/// By the pipe model, a branch's radius to this power is the sum of its children's.
const PIPE: f32 = 2.2;
/// A crown is heaped from this many lobes, which gives it bays and a broken outline.
const LOBES: usize = 15;

/// The radius of a branch that is thick enough to stand on.
pub(super) const STANDABLE: f32 = 0.12;
pub(super) const OUT_OF_REACH: &str =
    "no branch can reach it, for the headroom above decks and bridges";

/// Whether a point is within some margin of where no branch may be.
pub type Obstacles<'a> = &'a dyn Fn(Vec3, f32) -> bool;

/// The branches of one crown, as a tree of points.
pub struct Skeleton {
    /// The first is the root, and each comes after its parent.
    pub nodes: Vec<Node>,
    /// How many tips each node carries.
    pub(super) tips: Vec<u32>,
    /// The child that carries most of them.
    leaders: Vec<Option<usize>>,
    foot: Ring,
    pub(super) twig: f32,
}

pub(super) fn in_ball(random: &mut Random) -> Vec3 {
    loop {
        let point = Vec3::from([(); 3].map(|()| random.within(-1.0..1.0)));
        if point.length_squared() <= 1.0 {
            return point;
        }
    }
}

/// Within the ball of radius 1. Most are in lobes, and the rest lead branches out to those.
fn scatter(preset: Preset, count: u32, random: &mut Random) -> Vec<Vec3> {
    let lobes: Vec<(Vec3, f32)> = (0..LOBES)
        .map(|index| {
            let rise = (index as f32 + 0.5) / LOBES as f32;
            let around = glam::Vec2::from_angle(index as f32 * 2.4 + random.within(-0.5..0.5));
            let (y, spread, size) = match preset {
                Preset::Oak => (rise * 1.05 - 0.4, (1.0 - rise.powf(2.5)).sqrt() * 0.7, 0.35),
                Preset::Parasol => (0.25 + rise * 0.4, (1.0 - rise).sqrt() * 0.75, 0.3),
                Preset::Spire => (rise * 1.5 - 0.7, (1.0 - rise) * 0.55, 0.42 - 0.24 * rise),
                Preset::Willow => (rise * 1.2 - 0.55, (1.0 - rise.powi(4)).sqrt() * 0.72, 0.3),
            };
            let center = vec3(around.x * spread, y, around.y * spread) * random.within(0.85..1.05);
            (center, size * random.within(0.8..1.15))
        })
        .collect();
    let stretch = match preset {
        Preset::Oak | Preset::Spire => 0.85,
        Preset::Parasol => 0.6,
        Preset::Willow => 1.6,
    };
    let point = |index: u32| {
        let (center, size) = lobes[random.index(LOBES)];
        let offset = in_ball(random) * vec3(1.0, stretch, 1.0) * size;
        match index % 8 {
            0 => (Vec3::NEG_Y * 0.8).lerp(center, random.within(0.15..1.0)) + offset * 0.3,
            _ => center + offset,
        }
    };
    (0..count).map(point).collect()
}

/// Its number of attractors, and the length of twig that fills it with that many.
pub(super) fn fineness(crown: &Crown) -> Result<(u32, f32), &'static str> {
    let place = crown.transform;
    if !Vec3::AXES.into_iter().all(|axis| is_in_range(place.transform_point3(axis))) {
        return Err(OUT_OF_RANGE);
    }
    let count = crown.attractors.clamp(20, MAX_ATTRACTORS);
    let twig = (place.matrix3.determinant().abs() / count as f32).cbrt() * 0.8;
    if twig < 0.01 { Err("it is too small or too flat to grow into") } else { Ok((count, twig)) }
}

/// Alike crowns differ by where they stand, yet a nudge does not reshuffle one.
pub(super) fn random_for(crown: &Crown, foot: &Ring, seed: i64) -> Random {
    Random::new(key_of((seed, crown.seed, (foot.center / 4.0 + 0.37).floor().as_ivec3())))
}

impl Skeleton {
    /// Grows branches from `foot` to fill a crown.
    pub fn grow(
        crown: &Crown,
        foot: &Ring,
        seed: i64,
        obstacles: Obstacles,
    ) -> Result<Self, &'static str> {
        Self::grow_by::<Grid>(crown, foot, seed, obstacles)
    }

    /// Like [`grow`](Self::grow), with another way of finding neighbours, for comparing the two.
    pub fn grow_by<S: Search>(
        crown: &Crown,
        foot: &Ring,
        seed: i64,
        obstacles: Obstacles,
    ) -> Result<Self, &'static str> {
        let (place, (count, twig)) = (crown.transform, fineness(crown)?);
        let mut random = random_for(crown, foot, seed);
        let mut points = scatter(crown.preset, count, &mut random);
        for point in points.iter_mut() {
            *point = place.transform_point3(*point);
        }
        points.retain(|&point| !obstacles(point, twig));
        let habit = Habit {
            twig,
            tropism: Vec3::Y * if crown.preset == Preset::Willow { -0.2 } else { 0.08 },
            lattice: crown.angular.then(|| place.to_scale_rotation_translation().1.normalize()),
            is_blocked: &|point| obstacles(point, twig * 0.5),
        };
        let nodes = growth::grow::<S>(foot.center, foot.direction, &points, &habit);
        if nodes.len() < 2 {
            return Err(OUT_OF_REACH);
        }
        Ok(Self::new(nodes, foot, twig))
    }

    pub(super) fn new(nodes: Vec<Node>, foot: &Ring, twig: f32) -> Self {
        let (mut tips, mut leaders) = (vec![0; nodes.len()], vec![None; nodes.len()]);
        for (index, node) in nodes.iter().enumerate().skip(1).rev() {
            tips[index] = tips[index].max(1);
            tips[node.parent] += tips[index];
            if leaders[node.parent].is_none_or(|leader: usize| tips[leader] < tips[index]) {
                leaders[node.parent] = Some(index);
            }
        }
        Self { nodes, tips, leaders, foot: *foot, twig }
    }

    /// The thickness of the branch at a node, which grows with the number of tips that it carries.
    pub fn radius(&self, node: usize) -> f32 {
        self.foot.radius * (self.tips[node] as f32 / self.tips[0] as f32).powf(1.0 / PIPE)
    }

    /// The runs of leaders that carry at least `least_tips`, each after the node that it springs from.
    pub(super) fn runs(&self, least_tips: u32) -> impl Iterator<Item = Vec<usize>> {
        let starts_run = move |&node: &usize| {
            let parent = self.nodes[node].parent;
            self.tips[node] >= least_tips && (parent == 0 || self.leaders[parent] != Some(node))
        };
        (1..self.nodes.len()).filter(starts_run).map(|first| {
            let run = std::iter::successors(Some(first), |&node| self.leaders[node]);
            [self.nodes[first].parent].into_iter().chain(run).collect()
        })
    }

    pub(super) fn build(&self, crown: &Crown, obstacles: Obstacles, is_solid: bool) -> Piece {
        let mut piece = Piece::default();
        // Single twigs are lost among leaves.
        for run in self.runs(if crown.leaves > 0.5 { 2 } else { 1 }) {
            let (rings, thickest) = (self.rings(&run, crown.angular), self.radius(run[1]));
            let sides =
                if crown.angular { 4 } else { (thickest.sqrt() * 13.0).clamp(3.0, 12.0) as usize };
            piece.mesh_mut(Part::Bark).add_tube(&rings, sides, (thickest * 4.0).ceil());
            let thick =
                rings.iter().take_while(|ring| is_solid && ring.radius >= STANDABLE).count();
            if thick > 1 {
                piece.collision.add_tube(&rings[..thick], sides, 1.0);
            }
        }
        foliage::add(self, crown, obstacles, piece.mesh_mut(Part::Leaves));
        piece
    }

    fn rings(&self, run: &[usize], is_angular: bool) -> Vec<Ring> {
        let mut points: Vec<Vec3> = run.iter().map(|&node| self.nodes[node].position).collect();
        let mut radii: Vec<f32> = run.iter().map(|&node| self.radius(node)).collect();
        let thickest = self.radius(run[1]);
        // A thick limb takes more easing, or its rings would cross.
        let passes =
            if is_angular { 0 } else { 1 + (thickest / self.twig * 4.0).min(5.0) as usize };
        for index in (0..passes).flat_map(|_| 1..run.len() - 1) {
            points[index] = points[index].midpoint(points[index - 1].midpoint(points[index + 1]));
            radii[index] =
                radii[index].midpoint(radii[index + 1].midpoint(radii[(index - 1).max(1)]));
        }
        (radii[0], radii[run.len() - 1]) = (radii[0].min(thickest * 1.25), 0.0);
        if run[0] == 0 {
            points.insert(0, self.foot.center - self.foot.direction * self.foot.radius * 1.5);
            radii.insert(0, thickest * 0.8);
        }
        let mut rings = Ring::along(&points, 0.0);
        for (ring, radius) in rings.iter_mut().zip(radii) {
            ring.radius = radius;
        }
        rings
    }

    /// Its main branches as joints, with tufts for the rest. A parent of `None` is the crown's own joint.
    pub fn joints(&self) -> Vec<Joint> {
        let least_tips = (self.tips[0] / 40).max(2);
        let runs: Vec<Vec<usize>> = self.runs(least_tips).collect();
        let mut is_fork = vec![false; self.nodes.len()];
        for run in runs.iter() {
            is_fork[run[0]] = true;
        }
        let (mut joints, mut joint_of) = (Vec::new(), vec![None; self.nodes.len()]);
        for run in runs {
            let run: Vec<usize> =
                run.into_iter().take_while(|&node| self.tips[node] >= least_tips).collect();
            let mut parent = joint_of[run[0]];
            for (step, &node) in run.iter().enumerate().skip(1) {
                let is_last = step + 1 == run.len();
                if is_fork[node] || is_last || step % 4 == 0 {
                    let foliage = if is_last { self.twig * 3.0 } else { 0.0 };
                    let (position, radius) = (self.nodes[node].position, self.radius(node));
                    joints.push(Joint {
                        parent,
                        position,
                        radius,
                        steps: 2,
                        foliage,
                        ..Joint::default()
                    });
                    parent = Some(joints.len() - 1);
                    joint_of[node] = parent;
                }
            }
        }
        joints
    }
}

pub(super) fn bounds(crown: &Crown, foot: Vec3) -> (Vec3, Vec3) {
    let (center, axes) = (Vec3::from(crown.transform.translation), crown.transform.matrix3);
    let reach = Vec3::from(axes.x_axis.abs() + axes.y_axis.abs() + axes.z_axis.abs()) * 1.3;
    ((center - reach).min(foot), (center + reach).max(foot))
}
