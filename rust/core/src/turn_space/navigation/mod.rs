//! Finds ways through rooms that share one place, round the pillar as often as it takes.
//!
//! Each room's navigation mesh is cut along the doorway, and the end of one room is joined to the
//! start of the next. A way is then found as on any other mesh. Positions are in the axis's space.
//!
//! ```
//! use shikake_core::glam::{Vec3, vec3};
//! use shikake_core::turn_space::Turns;
//! use shikake_core::turn_space::navigation::{Map, Place, Region};
//!
//! // One floor for all turns, and a pillar that people keep a metre from.
//! let corners = [(-5.0, -5.0), (5.0, -5.0), (5.0, 5.0), (-5.0, 5.0)];
//! let polygons = vec![corners.map(|(x, z)| vec3(x, 0.0, z)).to_vec()];
//! let map = Map::new(vec![Region { polygons, ..Region::default() }], 1.0);
//!
//! // To reach the same spot a turn on, one has to go once round.
//! let place = |turns| Place { point: Vec3::NEG_X * 2.0, turns: Turns::new(turns) };
//! let way = map.find_way(place(0.5), place(1.5), 3, |_| true);
//! assert!(way.iter().any(|waypoint| waypoint.point.x > 0.9));
//! ```

mod funnel;
mod polygon;
mod search;

use glam::{Vec2, Vec3, Vec3Swizzles};
use polygon::Polygon;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::{Turns, angle_of};

/// Edges of two regions are joined over a gap this wide, in metres, as Godot joins them.
const REGION_GAP: f32 = 0.25;
/// Within a region they meet, but for rounding.
const ROUNDING: f32 = 0.002;
/// Edges are joined up or down a step of this height.
const STEP: f32 = 0.5;

/// A navigation mesh, or a link.
#[derive(Clone, Debug)]
pub struct Region {
    /// `None` for one that is on all turns.
    pub turn: Option<i64>,
    /// Convex, and wound either way.
    pub polygons: Vec<Vec<Vec3>>,
    /// Set for a link, which has no polygons.
    pub link: Option<Link>,
    /// What a metre in it costs.
    pub travel_cost: f32,
    /// What it costs to come into it.
    pub enter_cost: f32,
}

impl Default for Region {
    fn default() -> Self {
        Self { turn: None, polygons: Vec::new(), link: None, travel_cost: 1.0, enter_cost: 0.0 }
    }
}

/// A jump or a ladder between two points.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// Where it starts, and where it leads.
    pub ends: [Vec3; 2],
    /// Whether it can be taken backwards too.
    pub is_two_way: bool,
}

/// A point in one of the rooms.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// In the axis's space.
    pub point: Vec3,
    /// Its net angle, which says which room it is in.
    pub turns: Turns,
}

/// A corner of a way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    /// In the axis's space.
    pub point: Vec3,
    /// The index of the region or the link that it is on.
    pub region: usize,
}

/// The stretch of edge over which one can step from a polygon into another.
#[derive(Clone, Copy)]
struct Portal {
    to: usize,
    /// As seen from inside the polygon that is left.
    left: Vec3,
    right: Vec3,
    /// 1 or -1 through the doorway, and otherwise 0.
    turns: i64,
}

/// All the regions of one axis, joined up.
#[derive(Default)]
pub struct Map {
    regions: Vec<Region>,
    polygons: Vec<Polygon>,
    /// For each polygon.
    portals: Vec<Vec<Portal>>,
}

impl Map {
    /// `clearance` is how far ways keep from the axis. A room's mesh is baked without the pillar,
    /// which is in no room. A mesh for all turns that has a hole there is left as it is.
    pub fn new(mut regions: Vec<Region>, clearance: f32) -> Self {
        let mut polygons = Vec::new();
        for (index, region) in regions.iter_mut().enumerate() {
            let corners = std::mem::take(&mut region.polygons).into_iter();
            let mut own: Vec<_> = corners.filter_map(|it| Polygon::new(it, index)).collect();
            if region.turn.is_some() || own.iter().any(|polygon| polygon.covers(Vec2::ZERO)) {
                own = own.into_iter().flat_map(|it| it.without_pillar(clearance)).collect();
            }
            polygons.extend(own.iter().flat_map(Polygon::cut_along_doorway));
        }
        let portals = find_portals(&polygons);
        Self { regions, polygons, portals }
    }

    /// Whether the room on this turn has a mesh of its own.
    pub fn has_room(&self, turn: i64, period: i64) -> bool {
        let is_there = |region: &Region| region.turn.is_some() && region.is_on(turn, period);
        self.regions.iter().any(|region| region.link.is_none() && is_there(region))
    }

    /// The polygon nearest to a place and within half a turn of it, its turn, and the point on it.
    fn nearest(
        &self,
        place: Place,
        period: i64,
        may_use: &impl Fn(usize) -> bool,
    ) -> Option<(usize, i64, Vec3)> {
        let usable = self.polygons.iter().enumerate().filter(|(_, it)| may_use(it.region));
        let candidates = usable.filter_map(|(index, polygon)| {
            let point = polygon.nearest_point(place.point);
            // A point in the doorway is on the side that its polygon is on.
            let angle = angle_of(point.lerp(polygon.center(), 1e-3))?;
            let turn = place.turns.towards(angle).whole.rem_euclid(period);
            self.regions[polygon.region].is_on(turn, period).then_some((index, turn, point))
        });
        candidates.min_by_key(|(_, _, point)| point.distance_squared(place.point).to_bits())
    }
}

impl Region {
    fn is_on(&self, turn: i64, period: i64) -> bool {
        self.turn.is_none_or(|own| (own - turn).rem_euclid(period) == 0)
    }
}

/// Joins polygons wherever two edges run along each other, whatever their turns.
fn find_portals(polygons: &[Polygon]) -> Vec<Vec<Portal>> {
    let mut edges = Vec::new();
    for (index, polygon) in polygons.iter().enumerate() {
        for (from, to) in polygon.edges() {
            let (low, high) = (from.min(to).xz() - REGION_GAP, from.max(to).xz() + REGION_GAP);
            let around = Rectangle::from_corners(low.to_array(), high.to_array());
            edges.push(GeomWithData::new(around, (index, from, to)));
        }
    }
    let tree = RTree::bulk_load(edges);
    let mut portals = vec![Vec::new(); polygons.len()];
    for (edge, other) in tree.intersection_candidates_with_other_tree(&tree) {
        let ((index, from, to), (other_index, other_from, other_to)) = (edge.data, other.data);
        let (polygon, neighbour) = (&polygons[index], &polygons[other_index]);
        let gap = if polygon.region == neighbour.region { ROUNDING } else { REGION_GAP };
        if index != other_index
            && let Some([right, left]) = shared_stretch([from, to], [other_to, other_from], gap)
        {
            // The second half of a turn is where Z is positive.
            let sides = [polygon, neighbour].map(|it| i64::from(it.center().z > 0.0));
            let turns = if left.x + right.x > 0.0 { sides[0] - sides[1] } else { 0 };
            portals[index].push(Portal { to: other_index, left, right, turns });
        }
    }
    portals
}

/// The part of one edge that another, which runs the same way, lies along.
fn shared_stretch(edge: [Vec3; 2], other: [Vec3; 2], gap: f32) -> Option<[Vec3; 2]> {
    let along = (edge[1] - edge[0]).xz();
    let [start, end] =
        other.map(|point| (point - edge[0]).xz().dot(along) / along.length_squared());
    let shares = [start.max(0.0), end.min(1.0)];
    let is_beside = |share: f32| {
        let apart =
            edge[0].lerp(edge[1], share) - other[0].lerp(other[1], (share - start) / (end - start));
        apart.xz().length() <= gap && apart.y.abs() <= STEP
    };
    // A stretch no longer than the gap may be a mere corner.
    let is_shared =
        (shares[1] - shares[0]) * along.length() > gap && shares.into_iter().all(is_beside);
    is_shared.then(|| shares.map(|share| edge[0].lerp(edge[1], share)))
}

#[cfg(test)]
mod tests;
