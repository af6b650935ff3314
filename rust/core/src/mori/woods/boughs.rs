//! A tree's wood as lines of rings: its trunk, its roots and the branches of its crowns.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use crate::mesh::Ring;
use crate::mori::crown::{Obstacles, Skeleton};
use crate::mori::species::Form;
use crate::mori::tree::{Flutes, Limb};
use crate::random::Random;

const TIP_RADIUS: f32 = 0.014;
/// A branch sways fully once it has had this many metres to bend in.
const FULL_SWAY: f32 = 4.5;

#[derive(Clone, Copy)]
pub struct Knot {
    pub ring: Ring,
    /// V, in repeats of the bark.
    pub along: f32,
    pub sway: f32,
}

#[derive(Clone)]
pub struct Bough {
    pub knots: Vec<Knot>,
    /// Repeats of the bark round it.
    pub around: f32,
    /// Those of the trunk, for a part of it.
    pub flutes: Option<Flutes>,
    /// Some rings of what it forks from.
    pub stock: Vec<Ring>,
    /// Whether its start and its end are closed.
    pub lids: [bool; 2],
}

/// Where a branch is, for leaves to hang on.
#[derive(Clone, Copy)]
pub struct Perch {
    pub position: Vec3,
    pub sway: f32,
}

impl Bough {
    /// The bark narrows with the bough, and shortens as much, so that it is never stretched.
    fn new(rings: &[Ring], around: f32, mut along: f32, flutes: Option<Flutes>) -> Self {
        let girth = |ring: &Ring| flutes.map_or(ring.radius, |it| it.mean_radius(ring));
        let knot = |(before, ring): (&Ring, &Ring)| {
            let [from, to] = [before, ring].map(girth);
            let length = before.center.distance(ring.center).hypot(to - from);
            along += length * around / (TAU * from.midpoint(to).max(TIP_RADIUS));
            Knot { ring: *ring, along, sway: 0.0 }
        };
        let knots = rings[..1].iter().chain(rings).zip(rings).map(knot).collect();
        Self { knots, around, flutes, stock: Vec::new(), lids: [false; 2] }
    }

    fn fork(points: &[Vec3], radii: &[f32], stock: Vec<Ring>) -> Self {
        let mut rings = Ring::along(points, 0.0);
        for (ring, &radius) in rings.iter_mut().zip(radii) {
            ring.radius = radius;
        }
        let around = repeats_round(radii[1]);
        Self { stock, ..Self::new(&rings, around, points[0].element_sum().fract(), None) }
    }

    /// `below` is the limb that it grows from.
    pub fn of_limb(limb: &Limb, below: Option<&Self>) -> Self {
        let start = below.map(|below| (below.around, below.end().along));
        let (around, along) = start.unwrap_or((repeats_round(limb.rings[0].radius * 0.8), 0.0));
        let bough = Self::new(&limb.rings, around, along, Some(limb.flutes));
        Self { lids: [limb.is_root, limb.is_tip], ..bough }
    }

    pub fn end(&self) -> &Knot {
        &self.knots[self.knots.len() - 1]
    }

    /// How much of a view it takes up.
    pub fn area(&self) -> f32 {
        let area = |pair: &[Knot]| {
            (pair[0].ring.radius + pair[1].ring.radius)
                * pair[0].ring.center.distance(pair[1].ring.center)
        };
        self.knots.windows(2).map(area).sum()
    }

    /// The roots that spread from its start.
    pub fn roots(&self, form: &Form, obstacles: Obstacles) -> Vec<Self> {
        let Ring { center, direction, radius, .. } = self.knots[0].ring;
        if direction.y < 0.7 || form.root_spread < 1.5 {
            return Vec::new();
        }
        let mut random = Random::new(radius.to_bits().into());
        let stock: Vec<Ring> = self.knots.iter().map(|knot| self.plain(&knot.ring)).collect();
        let root = |index: u8| {
            let turn = (f32::from(index) + random.within(-0.3..0.3)) * TAU / 6.0;
            let (reach, curl) =
                (form.root_spread * random.within(0.75..1.1), random.within(-0.5..0.5));
            let girth = radius * random.within(0.36..0.5);
            let shares = [0.0, 0.1, 0.2, 0.3, 0.42, 0.56, 0.7, 0.85, 1.0];
            let points = shares.map(|share: f32| {
                let out =
                    Quat::from_rotation_y(turn + curl * (share * 4.0).sin() * share) * Vec3::X;
                let height = 1.5 * (-share * 6.5).exp() + 0.62 - 1.2 * share.powi(4);
                center + (out * (0.4 + share * (reach - 0.4)) + Vec3::Y * height) * radius
            });
            let radii = shares.map(|share| girth * (1.0 - 0.85 * share));
            let is_free =
                points.iter().zip(radii).skip(3).all(|(&at, radius)| !obstacles(at, radius));
            is_free
                .then(|| Self { lids: [false, true], ..Self::fork(&points, &radii, stock.clone()) })
        };
        (0..6).filter_map(root).collect()
    }

    /// One of its rings, as a circle of the same girth.
    pub fn plain(&self, ring: &Ring) -> Ring {
        Ring { radius: self.flutes.map_or(ring.radius, |it| it.mean_radius(ring)), ..*ring }
    }

    /// The branches of a crown that grows from its end, and the nearest wood to each of its nodes.
    /// What is `still_radius` thick does not sway.
    pub fn branches(&self, skeleton: &Skeleton, still_radius: f32) -> (Vec<Self>, Vec<Perch>) {
        let (nodes, foot) = (&skeleton.nodes, self.end());
        let all = skeleton.tips[0] as f32;
        // By the pipe model, with the power that makes the tips as thin as twigs.
        let power = ((foot.ring.radius / TIP_RADIUS).ln() / all.ln().max(1.0)).clamp(0.4, 0.62);
        let radius =
            |node: usize| foot.ring.radius * (skeleton.tips[node] as f32 / all).powf(power);
        let mut perches = vec![Perch { position: foot.ring.center, sway: 0.0 }; nodes.len()];
        // For each node that has wood, its bough and its knot there.
        let (mut boughs, mut homes) = (Vec::<Self>::new(), vec![None; nodes.len()]);
        // Single twigs are drawn by the leaves' cards.
        for run in skeleton.runs(2.min(skeleton.tips[0])) {
            let mut points: Vec<Vec3> = run.iter().map(|&node| nodes[node].position).collect();
            let mut radii: Vec<f32> = run.iter().map(|&node| radius(node)).collect();
            let home =
                homes[run[0]].map(|(bough, knot): (usize, usize)| (&boughs[bough].knots, knot));
            let mut bough = match home {
                None => {
                    ease(&mut points, &mut radii, skeleton.twig);
                    self.continued(&points, &radii)
                }
                Some((stock, knot)) => {
                    // It sets out from within the stock and along it, so the two part gradually.
                    let back = (radii[1] / skeleton.twig * 2.5).round() as usize;
                    let start = stock[knot.saturating_sub(back)].ring;
                    (points[0], radii[0]) = (start.center, radii[1].min(start.radius * 0.75));
                    ease(&mut points, &mut radii, skeleton.twig);
                    let near =
                        &stock[knot.saturating_sub(back + 1)..stock.len().min(knot + back + 5)];
                    Self::fork(&points, &radii, near.iter().map(|knot| knot.ring).collect())
                }
            };
            bough.loosen(perches[run[0]].sway, still_radius);
            for (index, (&node, knot)) in run.iter().zip(&bough.knots).enumerate().skip(1) {
                perches[node] = Perch { position: knot.ring.center, sway: knot.sway };
                homes[node] = Some((boughs.len(), index));
            }
            boughs.push(bough);
        }
        for node in (1..nodes.len()).filter(|&node| homes[node].is_none()) {
            perches[node] = perches[nodes[node].parent];
        }
        (boughs, perches)
    }

    /// The same trunk, going on through `points`.
    fn continued(&self, points: &[Vec3], radii: &[f32]) -> Self {
        let mut rings = vec![self.end().ring];
        for index in 1..points.len() {
            let direction = points[(index + 1).min(points.len() - 1)] - points[index - 1];
            rings.push(rings[index - 1].advance(points[index], direction, radii[index]));
        }
        Self::new(&rings, self.around, self.end().along, self.flutes)
    }

    fn loosen(&mut self, mut sway: f32, still_radius: f32) {
        let mut before = self.knots[0].ring;
        for knot in &mut self.knots {
            let give = (1.0 - before.radius.max(knot.ring.radius) / still_radius).max(0.0);
            sway += knot.ring.center.distance(before.center) * give * give / FULL_SWAY;
            (knot.sway, before) = (sway.min(0.8), knot.ring);
        }
    }
}

/// An old trunk has coarser bark. At a radius of half a metre, one repeat covers a metre.
fn repeats_round(radius: f32) -> f32 {
    (4.2 * radius.sqrt() - 0.3).round().max(1.0)
}

/// Smooths a line, and ends it in a point. A thick one takes more easing, or its rings would cross.
fn ease(points: &mut [Vec3], radii: &mut [f32], twig: f32) {
    let passes = 1 + (radii[1] / twig * 4.0).min(6.0) as usize;
    for index in (0..passes).flat_map(|_| 1..radii.len() - 1).collect::<Vec<_>>() {
        points[index] = points[index].midpoint(points[index - 1].midpoint(points[index + 1]));
        radii[index] = radii[index].midpoint(radii[index + 1].midpoint(radii[index - 1]));
    }
    radii[radii.len() - 1] = 0.0;
}
