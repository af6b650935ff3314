//! What a village would cost to build, estimated from its markers alone.
//!
//! The unit is a triangle. Work that leaves none, such as uniting a heap of floors, is counted as
//! the triangles that would take as long. The weights are fitted to `cargo xtask bench limits`.

mod additions;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::clearance::Bounds;
use super::deck::{self, Index, lift};
use super::layout::{Kind, Layout, MAX_CORNERS, is_in_range};
use super::tree;
use crate::random::Random;

/// As many as can be built in 4 GB.
pub const MAX_TRIANGLES: u64 = 12_000_000;

const PER_ATTRACTOR: f32 = 3.0;
const PER_ATTRACTOR_AND_LEAF: f32 = 1.6;
const PER_CORNER: f32 = 24.0;
const PER_METRE_OF_RAILING: f32 = 32.0;
const PER_POST: f32 = 52.0;
const PER_LAMP: f32 = 270.0;
const PER_METRE_OF_BRIDGE: f32 = 105.0;
const PER_METRE_OF_LADDER: f32 = 42.0;
const PER_SPAN: f32 = 400.0;
const PER_TUFT: f32 = 80.0;
const PER_CROSSING: f32 = 40.0;
/// A polygon that crosses itself falls into as many pieces, each with a rim.
const PER_OWN_CROSSING: f32 = 400.0;
/// Each pair of edges that is tried stands for this many.
const PAIRS_PER_SAMPLE: f32 = 5_000.0;

/// A village was refused, because it would take too long or too much memory to build.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("it would cost over {limit} triangles to build, and most of that is for {cause}")]
pub struct TooCostly {
    /// The most triangles that were allowed.
    pub limit: u64,
    /// What costs the most, for the user to read.
    pub cause: &'static str,
}

struct Bill {
    limit: u64,
    total: f64,
    largest: (f64, &'static str),
}

impl Bill {
    /// Stops at the limit, so that the estimate itself is cheap.
    fn add(
        &mut self,
        cause: &'static str,
        costs: impl Iterator<Item = f32>,
    ) -> Result<(), TooCostly> {
        let mut sum = 0.0;
        for cost in costs.filter(|cost| !cost.is_nan()).map(f64::from) {
            (sum, self.total) = (sum + cost, self.total + cost);
            if sum > self.largest.0 {
                self.largest = (sum, cause);
            }
            if self.total > self.limit as f64 {
                return Err(TooCostly { limit: self.limit, cause: self.largest.1 });
            }
        }
        Ok(())
    }
}

/// A floor's corners in the village. One that cannot be built has none.
struct Plot {
    corners: Vec<Vec2>,
    height: f32,
}

impl Plot {
    /// Between two corners that face each other, which no bridge of the two is longer than.
    fn gap_to(&self, other: &Self) -> Option<f32> {
        let nearest = |plot: &Self, target: Vec2| {
            let some = plot.corners.iter().copied().step_by(plot.corners.len() / 32 + 1);
            some.min_by(|a, b| a.distance_squared(target).total_cmp(&b.distance_squared(target)))
        };
        let start = nearest(self, *other.corners.first()?)?;
        let end = nearest(other, start)?;
        Some(lift(nearest(self, end)?, self.height).distance(lift(end, other.height)))
    }

    fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let next = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(next).map(|(&from, &to)| [from, to])
    }

    fn bounds(&self, slack: f32) -> Bounds {
        let corners = || self.corners.iter().copied();
        let [low, high] = [corners().reduce(Vec2::min), corners().reduce(Vec2::max)]
            .map(|corner| corner.unwrap_or(Vec2::splat(1e6)));
        (lift(low, self.height - slack), lift(high, self.height + slack))
    }
}

impl Layout {
    /// About how many triangles it has, collision included, unless that is over `limit`.
    pub fn estimate_cost(&self, limit: u64) -> Result<u64, TooCostly> {
        let mut bill = Bill { limit, total: 0.0, largest: (0.0, "") };
        self.add_to(&mut bill).map(|_| bill.total as u64)
    }

    /// Returns the floors, as it has measured them.
    fn add_to(&self, bill: &mut Bill) -> Result<Vec<Plot>, TooCostly> {
        let crowns = self.crowns.iter().map(|crown| {
            crown.attractors as f32 * (PER_ATTRACTOR + PER_ATTRACTOR_AND_LEAF * crown.leaves)
        });
        bill.add("the crowns' attractors and leaves", crowns)?;

        let mut plots = Vec::new();
        let floors = (0..self.floors.len()).map(|index| {
            plots.push(self.plot(index));
            self.floor_cost(&plots[index])
        });
        bill.add("the floors, with their railings and lamps", floors)?;

        let limbs = tree::limbs(&self.joints, self.settings.gnarl, &mut Vec::new());
        let tuft = |joint: usize| if self.joints[joint].foliage > 0.0 { PER_TUFT } else { 0.0 };
        let trunks = limbs.iter().map(|limb| 4.0 * limb.corner_count() as f32 + tuft(limb.joint));
        bill.add("the trunks' joints and steps", trunks)?;

        let slack = self.settings.merge_height;
        let bounds: Vec<Bounds> = plots.iter().map(|plot| plot.bounds(slack / 2.0)).collect();
        let index = Index::new(bounds.iter().copied());
        let mut links = Vec::new();
        let heaps = (0..plots.len()).map(|floor| {
            let near = index.near(bounds[floor]);
            let earlier = near.iter().take_while(|&&other| other < floor).take(64);
            links.extend(earlier.clone().map(|&other| [other, floor]));
            let corners =
                earlier.map(|&other| plots[other].corners.len().max(plots[floor].corners.len()));
            near.len() as f32 + corners.sum::<usize>() as f32
        });
        bill.add("floors that overlap", heaps)?;
        bill.add("floors' edges that cross", crossings(&plots, slack))?;

        let mut deck_corners = vec![0; plots.len()];
        for group in deck::groups(plots.len(), links.into_iter()) {
            let corners = group.iter().map(|&floor| plots[floor].corners.len()).sum();
            for &floor in group.iter() {
                deck_corners[floor] = corners;
            }
        }
        let spans = self.span_costs(&plots, &bounds, &deck_corners);
        bill.add("the bridges and ladders", spans.iter().map(|(cost, _)| *cost))?;

        let mut piercing = Vec::new();
        let holes = limbs.iter().map(|limb| {
            let floors = index.near(limb.bounds()).len();
            if floors > 0 {
                piercing.push(limb.bounds());
            }
            (floors * limb.corner_count()) as f32 * 2.0
        });
        bill.add("trunks that pass through floors", holes)?;
        let trunk_index = Index::new(piercing.iter().copied());
        let tangles =
            piercing.iter().map(|&limb| trunk_index.near(limb).len() as f32 * PER_CROSSING);
        bill.add("trunks that overlap in a floor", tangles)?;

        let obstacles = Index::new(bounds.into_iter().chain(spans.iter().map(|(_, room)| *room)));
        let dodging = self.crowns.iter().filter(|crown| crown.transform.is_finite()).map(|crown| {
            let center = Vec3::from(crown.transform.translation);
            let foot = crown.joint.and_then(|joint| self.joints.get(joint));
            let foot = foot.map(|joint| joint.position).filter(|&foot| is_in_range(foot));
            let (low, high) = super::crown::bounds(crown, foot.unwrap_or(center));
            let near = obstacles.near((low - Vec3::Y * self.settings.headroom, high)).len();
            near as f32 * (2.0 + crown.attractors as f32 * (2.0 + crown.leaves) * 0.01)
        });
        bill.add("crowns that grow round many floors and bridges", dodging)?;
        Ok(plots)
    }

    fn plot(&self, index: usize) -> Plot {
        let floor = &self.floors[index];
        let place = |corner: Vec2| floor.transform.transform_point3(lift(corner, 0.0));
        let corners: Vec<Vec3> = floor.shape.corners().into_iter().map(place).collect();
        if corners.len() > MAX_CORNERS || !corners.iter().copied().all(is_in_range) {
            return Plot { corners: Vec::new(), height: index as f32 * 1e3 };
        }
        let corners = corners.iter().map(|corner| corner.xz()).collect();
        Plot { corners, height: floor.transform.translation.y }
    }

    fn floor_cost(&self, plot: &Plot) -> f32 {
        let rim: f32 = plot.edges().map(|[from, to]| from.distance(to)).sum();
        let ways: Vec<Vec2> =
            plot.edges().map(|[from, to]| (to - from).normalize_or_zero()).collect();
        let posts = ways.windows(2).filter(|pair| pair[0].dot(pair[1]) < 0.9).count() + 2;
        let railing = rim * PER_METRE_OF_RAILING + posts as f32 * PER_POST;
        let lamps = (rim / self.settings.lamp_spacing.max(1.0)).round() * PER_LAMP;
        plot.corners.len() as f32 * PER_CORNER
            + if self.settings.railings { railing } else { rim }
            + if self.settings.lamp_spacing > 0.0 { lamps } else { 0.0 }
    }

    /// Each with the bounds that it lies in.
    fn span_costs(
        &self,
        plots: &[Plot],
        floors: &[Bounds],
        deck_corners: &[usize],
    ) -> Vec<(f32, Bounds)> {
        let cost = |bridge: &super::Bridge| {
            let [from, to] = bridge.floors.map(|floor| floor.filter(|&floor| floor < floors.len()));
            let (a, b) = (floors[from?], floors[to?]);
            let room = (a.0.min(b.0), a.1.max(b.1));
            let length = match bridge.ends {
                [None, None] if bridge.kind == Kind::Bridge => plots[from?].gap_to(&plots[to?])?,
                [None, None] => a.0.midpoint(a.1).distance(b.0.midpoint(b.1)),
                _ => room.0.distance(room.1),
            };
            let (per_metre, per_corner) = match bridge.kind {
                Kind::Bridge => (PER_METRE_OF_BRIDGE, 0.2),
                Kind::Ladder => (PER_METRE_OF_LADDER, 2.0),
            };
            let own = [from?, to?].map(|floor| plots[floor].corners.len());
            let search = (deck_corners[from?] + deck_corners[to?]) as f32 * per_corner
                + (own[0] + own[1]) as f32 * 4.0;
            Some((PER_SPAN + length.min(500.0) * per_metre + search, room))
        };
        self.bridges.iter().filter_map(cost).collect()
    }
}

/// Edges may cross as often as the square of their number, so only some pairs are tried.
fn crossings(plots: &[Plot], slack: f32) -> impl Iterator<Item = f32> {
    let edges_of = |floor: usize| plots[floor].edges().map(move |edge| (edge, floor));
    let edges: Vec<_> = (0..plots.len()).flat_map(edges_of).collect();
    let samples = (edges.len() as f32).powi(2) / 2.0 / PAIRS_PER_SAMPLE;
    let mut random = Random::new(0);
    (0..samples as u64).filter_map(move |_| {
        let [(a, one), (b, other)] = [(); 2].map(|()| edges[random.index(edges.len())]);
        let parts = |[from, to]: [Vec2; 2], other: [Vec2; 2]| {
            other.iter().map(|end| (to - from).perp_dot(*end - from)).product::<f32>() < 0.0
        };
        let is_level = (plots[one].height - plots[other].height).abs() <= slack;
        let cost = if one == other { PER_OWN_CROSSING } else { PER_CROSSING };
        (is_level && parts(a, b) && parts(b, a)).then_some(PAIRS_PER_SAMPLE * cost)
    })
}
