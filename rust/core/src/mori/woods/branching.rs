//! Grows a crown of a species: a leader, a bough to each clump, and twigs that fill the clumps.

use std::f32::consts::PI;

use glam::Vec3;

use super::habit::Clump;
use crate::mesh::Ring;
use crate::mori::crown::growth::{self, Grid, Node};
use crate::mori::crown::{self, Obstacles, Skeleton, in_ball};
use crate::mori::layout::Crown;
use crate::mori::species::Form;
use crate::random::Random;

/// The length of twig at which leaves have their true size. A crown is never grown finer, unless it is tiny.
pub const TWIG: f32 = 0.38;
const MOST_STEPS: f32 = 64.0;
/// A bough is tried from this many places before its clump is given up.
const TRIES: usize = 12;

pub struct Branching {
    pub skeleton: Skeleton,
    pub clumps: Vec<Clump>,
    pub height: f32,
    pub random: Random,
}

/// The leader and the boughs.
struct Frame<'a> {
    form: &'a Form,
    obstacles: Obstacles<'a>,
    twig: f32,
    nodes: Vec<Node>,
    /// What it costs sap to reach each node.
    costs: Vec<f32>,
}

impl Form {
    /// `crown` has been fitted.
    pub(in crate::mori) fn branch(
        &self,
        crown: &Crown,
        foot: &Ring,
        seed: i64,
        obstacles: Obstacles,
    ) -> Result<Branching, &'static str> {
        let (place, (_, finest)) = (crown.transform, crown::fineness(crown)?);
        let radius = place.matrix3.determinant().abs().cbrt();
        // The attractors have only the clumps to fill.
        let twig = (finest * 0.78).max(TWIG.min(radius / 4.0));
        let mut random = crown::random_for(crown, foot, seed);
        let mut clumps = self.clumps(place, &mut random);
        let mut frame = Frame::new(self, foot, twig, obstacles);
        frame.add_leader(foot, clumps[clumps.len() - 1].center, &mut random);
        // The far ones come first, so that the near ones fork from their boughs.
        let distance = |clump: &Clump| clump.center.distance(foot.center);
        clumps.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        clumps.retain_mut(|clump| frame.reach(clump, &mut random));
        if clumps.is_empty() {
            return Err(crown::OUT_OF_REACH);
        }
        let mut points = Vec::new();
        let most = 3.0 * crown.attractors as f32 / clumps.len() as f32;
        for clump in &mut clumps {
            clump.radii = clump.radii.max(Vec3::splat(twig * 0.8));
            let count = (1.5 * (clump.radii / twig).element_product() + 8.0).min(most);
            points.extend(
                (0..count as u32).map(|_| clump.center + in_ball(&mut random) * clump.radii),
            );
        }
        points.retain(|&point| !obstacles(point, twig));
        let is_blocked = &|point| obstacles(point, twig * 0.5);
        let habit =
            growth::Habit { twig, tropism: Vec3::Y * -0.2 * self.droop, lattice: None, is_blocked };
        let nodes = growth::grow_on::<Grid>(frame.nodes, &points, &habit);
        let height = 2.0 * place.matrix3.y_axis.length();
        Ok(Branching { skeleton: Skeleton::new(nodes, foot, twig), clumps, height, random })
    }
}

impl<'a> Frame<'a> {
    fn new(form: &'a Form, foot: &Ring, twig: f32, obstacles: Obstacles<'a>) -> Self {
        let nodes = vec![Node { parent: 0, position: foot.center, direction: foot.direction }];
        Self { form, obstacles, twig, nodes, costs: vec![0.0] }
    }

    fn add_leader(&mut self, foot: &Ring, top: Vec3, random: &mut Random) {
        let neck = foot.center + foot.direction * (foot.radius * 1.5).max(self.twig);
        let end = neck.lerp(top, self.form.leader);
        let path = self.path(0, end, foot.direction, random);
        // It may begin in the room above a deck.
        let is_blocked = |point: &Vec3| (self.obstacles)(*point, 0.0);
        let start = path.iter().position(|point| !is_blocked(point)).unwrap_or(0);
        let count = path[start..].iter().position(is_blocked).map_or(path.len(), |at| start + at);
        self.add(0, &path[..count.max(1)], 0.45);
    }

    /// Grows a bough into a clump, which may move aside for it. Returns whether one could.
    fn reach(&mut self, clump: &mut Clump, random: &mut Random) -> bool {
        let shifts = [Vec3::ZERO].into_iter().chain((0..8).map(|_| in_ball(random) * clump.radii));
        let mut goals = shifts.map(|shift| clump.center + shift);
        let Some(goal) = goals.find(|&goal| !(self.obstacles)(goal, self.twig)) else {
            return false;
        };
        clump.center = goal;
        let slope = 0.35 - 0.4 * self.form.droop.clamp(-1.0, 0.6);
        let cost = |index: usize| {
            let Node { position, direction, .. } = self.nodes[index];
            let (way, distance) = (goal - position).normalize_and_length();
            let awkwardness = 0.15 * (1.0 - way.dot(direction)) + 1.2 * (slope - way.y).max(0.0);
            (distance * (1.0 + awkwardness) + 0.75 * self.costs[index], index)
        };
        let mut starts: Vec<(f32, usize)> = (1..self.nodes.len()).map(cost).collect();
        starts.sort_by(|a, b| a.0.total_cmp(&b.0));
        for attempt in 0..TRIES {
            let (_, start) = starts[attempt.pow(2) * starts.len() / TRIES.pow(2)];
            let way = (goal - self.nodes[start].position).normalize_or(Vec3::Y);
            let arrival = (way - Vec3::Y * self.form.droop).normalize_or(way);
            let path = self.path(start, goal, arrival, random);
            let is_blocked = |point: &&Vec3| (self.obstacles)(**point, self.twig * 0.5);
            let is_stuck = (self.obstacles)(self.nodes[start].position, self.twig * 0.5);
            if !path.iter().skip_while(|it| is_stuck && is_blocked(it)).any(|it| is_blocked(&it)) {
                self.add(start, &path, 1.0);
                return true;
            }
        }
        false
    }

    /// A wandering curve from a node, which is left out, to `end`.
    fn path(&self, start: usize, end: Vec3, arrival: Vec3, random: &mut Random) -> Vec<Vec3> {
        let Node { position, direction, .. } = self.nodes[start];
        let (way, length) = (end - position).normalize_and_length();
        let departure = if start == 0 { direction } else { direction.lerp(way, 0.7) };
        let controls =
            [position, position + departure * length / 3.0, end - arrival * length / 3.0, end];
        let bends = [2.0, 3.0, 5.0].map(|waves: f32| {
            let aside = in_ball(random).reject_from_normalized(way);
            (waves, aside * length * self.form.crookedness * 0.3 / waves)
        });
        let steps = (length / self.twig).round().clamp(1.0, MOST_STEPS);
        let point = |step: u32| {
            let share = step as f32 / steps;
            let [a, b, c] = [0, 1, 2].map(|it| controls[it].lerp(controls[it + 1], share));
            let wander: Vec3 =
                bends.iter().map(|(waves, aside)| aside * (share * PI * waves).sin()).sum();
            a.lerp(b, share).lerp(b.lerp(c, share), share) + wander * (share * 4.0).min(1.0)
        };
        (1..=steps as u32).map(point).collect()
    }

    fn add(&mut self, mut parent: usize, path: &[Vec3], cost_per_metre: f32) {
        for &position in path {
            let from = self.nodes[parent];
            let direction = (position - from.position).normalize_or(from.direction);
            self.costs.push(self.costs[parent] + position.distance(from.position) * cost_per_metre);
            self.nodes.push(Node { parent, position, direction });
            parent = self.nodes.len() - 1;
        }
    }
}
