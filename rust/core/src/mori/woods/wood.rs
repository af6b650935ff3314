//! Boughs as meshes, fine or coarse.

use std::f32::consts::PI;

use glam::{Vec3, vec2};

use super::boughs::{Bough, Knot};
use super::light::Light;
use crate::mesh::Ring;
use crate::mori::tree_levels::TreeMesh;

/// How closely a mesh follows its boughs.
#[derive(Clone, Copy)]
pub enum Fineness {
    Full,
    /// It may be this many metres out, and has at most this many sides.
    Coarse(f32, usize),
}

impl Bough {
    /// The knots that a mesh needs, and its number of sides.
    fn thinned(&self, fineness: Fineness) -> (Vec<Knot>, usize) {
        let radius = self.knots[0].ring.radius.max(self.knots[1].ring.radius);
        let sides = (radius.sqrt() * 16.0).clamp(3.0, 14.0) as usize;
        let (error, sides) = match (fineness, self.flutes) {
            (Fineness::Full, Some(flutes)) => return (self.knots.clone(), flutes.sides),
            (Fineness::Full, None) if radius > 0.07 => return (self.refined(), sides),
            (Fineness::Full, None) => (0.04, sides),
            (Fineness::Coarse(error, most), _) => (error, (sides * 2 / 3).clamp(3, most)),
        };
        let plain = |knot: &Knot| Knot { ring: self.plain(&knot.ring), ..*knot };
        let knots: Vec<Knot> = self.knots.iter().map(plain).collect();
        let mut kept = vec![knots[0]];
        simplify(&knots, error, &mut kept);
        if let Fineness::Coarse(..) = fineness {
            // A polygon looks as thick as a circle that is as long round.
            let widening = PI / (sides as f32 * (PI / sides as f32).sin());
            for knot in kept.iter_mut() {
                knot.ring.radius *= widening;
            }
        }
        (kept, sides)
    }

    /// With more rings where it leaves its stock.
    fn refined(&self) -> Vec<Knot> {
        let mut knots = vec![self.knots[0]];
        for pair in self.knots.windows(2) {
            let [from, to] = [pair[0].ring, pair[1].ring];
            let is_near = |ring: Ring| {
                nearest_bark(&self.stock, ring.center)
                    .is_some_and(|(gap, _)| gap.abs() < 1.5 * ring.radius)
            };
            if from.center.distance(to.center) > from.radius && (is_near(from) || is_near(to)) {
                let (center, radius) =
                    (from.center.midpoint(to.center), from.radius.midpoint(to.radius));
                knots.push(Knot {
                    ring: from.advance(center, from.direction + to.direction, radius),
                    along: pair[0].along.midpoint(pair[1].along),
                    sway: pair[0].sway.midpoint(pair[1].sway),
                });
            }
            knots.push(pair[1]);
        }
        knots
    }

    pub fn triangle_count(&self, fineness: Fineness) -> usize {
        let (knots, sides) = self.thinned(fineness);
        (2 * (knots.len() - 1) - usize::from(self.end().ring.radius == 0.0)) * sides
    }

    pub fn add_to(&self, target: &mut TreeMesh, fineness: Fineness, light: &Light) {
        let (mut knots, sides) = self.thinned(fineness);
        let is_full = matches!(fineness, Fineness::Full);
        let lid = |knot: Knot, way: f32| {
            let center =
                knot.ring.center + knot.ring.direction * way * (knot.ring.radius * 0.1).min(0.1);
            let along = knot.along + way * self.around / 6.0;
            Knot { ring: Ring { center, radius: 0.0, ..knot.ring }, along, ..knot }
        };
        if is_full && self.lids[0] {
            knots.insert(0, lid(knots[0], -1.0));
        }
        if is_full && self.lids[1] {
            knots.push(lid(knots[knots.len() - 1], 1.0));
        }
        let row = |knot: &Knot| match self.flutes.filter(|_| is_full) {
            Some(flutes) => flutes.row(&knot.ring),
            None => (0..sides).map(|side| knot.ring.point(side as f32 / sides as f32)).collect(),
        };
        let rows: Vec<Vec<Vec3>> = knots.iter().map(row).collect();
        let first = target.mesh.positions.len();
        for (index, knot) in knots.iter().enumerate() {
            let (below, above) = (&rows[index.max(1) - 1], &rows[(index + 1).min(rows.len() - 1)]);
            let shade = 0.45 + 0.55 * light.at(knot.ring.center).openness;
            for side in 0..=sides {
                let [before, this, after] = [side + sides - 1, side, side + 1].map(|it| it % sides);
                // At a joint it is the ring's own direction, which the next limb shares.
                let is_joint = index == 0 || index + 1 == rows.len();
                let along = if is_joint { knot.ring.direction } else { above[this] - below[this] };
                let turns = side as f32 / sides as f32;
                let normal = (rows[index][after] - rows[index][before]).cross(along);
                let mut corner = (rows[index][this], normal.normalize_or(knot.ring.spoke(turns)));
                if is_full && knot.ring.radius > 0.04 {
                    corner = self.blended(&knot.ring, corner);
                }
                target.mesh.add_vertex(corner.0, corner.1, vec2(turns * self.around, -knot.along));
                target.describe(shade, knot.sway, corner.0.distance(knot.ring.center));
            }
        }
        target.mesh.stitch_rows(first, sides + 1);
    }

    /// Near its stock a bough swells into a collar, and is lit as the stock is.
    fn blended(&self, ring: &Ring, (point, normal): (Vec3, Vec3)) -> (Vec3, Vec3) {
        let gaps = nearest_bark(&self.stock, point).zip(nearest_bark(&self.stock, ring.center));
        let Some(((gap, outward), (center_gap, _))) = gaps else { return (point, normal) };
        let nearness = (1.0 - gap / (1.3 * ring.radius)).clamp(0.0, 1.0).powi(2);
        // Deep inside, the swelling would come out at the stock's far side.
        let emergence = (1.0 + center_gap / (1.5 * ring.radius)).clamp(0.0, 1.0);
        let swelling = 0.45 * ring.radius * nearness * emergence;
        (point + normal * swelling, normal.lerp(outward, 0.75 * nearness).normalize_or(normal))
    }
}

/// How far outside a line of rings a point is, and the way out there.
fn nearest_bark(rings: &[Ring], point: Vec3) -> Option<(f32, Vec3)> {
    let gap = |pair: &[Ring]| {
        let (share, offset) = beside([pair[0], pair[1]], point);
        let radius = pair[0].radius + (pair[1].radius - pair[0].radius) * share;
        (offset.length() - radius, offset.normalize_or_zero())
    };
    rings.windows(2).map(gap).min_by(|a, b| a.0.total_cmp(&b.0))
}

/// How far along the line between two rings a point is, from 0 to 1, and its offset from there.
fn beside([from, to]: [Ring; 2], point: Vec3) -> (f32, Vec3) {
    let way = to.center - from.center;
    let share = ((point - from.center).dot(way) / way.length_squared().max(1e-9)).clamp(0.0, 1.0);
    (share, point - from.center - way * share)
}

/// Douglas and Peucker's way. The first knot is kept already.
fn simplify(knots: &[Knot], most_error: f32, kept: &mut Vec<Knot>) {
    let ends @ [from, to] = [knots[0].ring, knots[knots.len() - 1].ring];
    let error = |index: usize| {
        let (share, offset) = beside(ends, knots[index].ring.center);
        let radius = from.radius + (to.radius - from.radius) * share;
        (offset.length() + (radius - knots[index].ring.radius).abs(), index)
    };
    match (1..knots.len() - 1).map(error).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((error, worst)) if error > most_error => {
            simplify(&knots[..=worst], most_error, kept);
            simplify(&knots[worst..], most_error, kept);
        }
        _ => kept.push(knots[knots.len() - 1]),
    }
}
