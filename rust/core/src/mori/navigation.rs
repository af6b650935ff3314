//! Where characters can walk, as triangles, with links for what they climb or ride.
//!
//! A deck's triangles and a way's meet in the way's end, whose corners both have exactly.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::deck::{self, Deck, Index, lift};
use super::design::Transport;
use super::layout::Kind;
use super::outline::Outline;
use super::piece::{Link, LinkKind, Piece};
use super::plan::Plan;
use super::slab::RIM_WIDTH;
use super::span::Span;
use super::stair::Stairway;

/// The middle of a character keeps this far from whatever is solid.
pub const AGENT_RADIUS: f32 = 0.3;
/// Paths hug corners, and a CharacterBody3D that grazes a wall on a slope stops.
const SLACK: f32 = 0.06;
/// Godot takes corners in one cell of 0.25 m for the same, so no two are closer than its diagonal.
const WELD: f32 = 0.36;

/// In square metres.
const LEAST_PART: f32 = 0.3;

/// The left and right edges of a way's walkable strip, from one end to the other.
#[derive(Clone, Serialize)]
pub struct Strip(Vec<[Vec3; 2]>);

/// The end of a strip, and how far it reaches onto its deck.
#[derive(Clone, Copy, Serialize)]
pub struct Tongue {
    corners: [Vec3; 2],
    reach: Vec2,
}

fn narrowed(width: f32) -> f32 {
    (width / 2.0 - AGENT_RADIUS - 2.0 * SLACK).max(WELD * 0.55)
}

impl Strip {
    /// Along a bridge.
    pub fn of_span(span: &Span) -> Self {
        let aside = span.right * narrowed(span.width);
        let mut points: Vec<Vec3> = span.points().into_iter().step_by(2).collect();
        points.truncate(points.len().max(2) - 1);
        points[0] = span.ends[0];
        points.push(span.ends[1]);
        Self(points.into_iter().map(|point| [point - aside, point + aside]).collect())
    }

    /// Along a stair.
    pub fn of_stair(way: &Stairway) -> Self {
        let side = narrowed(way.width) / (way.width / 2.0);
        Self(way.knots().iter().map(|knot| [knot.point(-side), knot.point(side)]).collect())
    }

    /// `end` is 0 or 1, and the deck begins within `setback` of it.
    pub fn tongue(&self, end: usize, inward: Vec2, setback: f32) -> Tongue {
        Tongue { corners: self.0[end * (self.0.len() - 1)], reach: inward * (setback + 0.95) }
    }

    /// A piece that holds only the strip's walkable triangles.
    pub fn build(&self) -> Piece {
        let rows = self.0.windows(2);
        let triangles = rows
            .flat_map(|row| [[row[0][0], row[0][1], row[1][1]], [row[0][0], row[1][1], row[1][0]]]);
        let mut piece = Piece::default();
        piece.walkable = weld([self.0[0], self.0[self.0.len() - 1]].concat(), triangles, 0.26);
        piece
    }
}

/// A wall or a prop: all that is within `radius` of a line.
#[derive(Clone, Copy, Serialize)]
pub struct Obstacle {
    /// In X and Z.
    pub ends: [Vec2; 2],
    /// In metres.
    pub radius: f32,
}

impl Obstacle {
    fn outline(&self) -> Outline {
        let ([from, to], reach) = (self.ends, self.radius + AGENT_RADIUS + SLACK);
        let along = (to - from).normalize_or(Vec2::X) * reach;
        let aside = along.perp();
        let cap = |end: Vec2, way: f32| {
            [(0.4, -1.0), (1.0, -0.4), (1.0, 0.4), (0.4, 1.0)]
                .map(|(x, y)| end + (along * x + aside * y) * way)
        };
        Outline::of_polygon([cap(to, 1.0), cap(from, -1.0)].concat())
    }
}

/// `deck` has its openings cut, and `stairs` are those that end on it.
pub fn of_deck(
    deck: &Deck,
    stairs: &[&Stairway],
    tongues: &[Tongue],
    obstacles: &[Obstacle],
) -> Piece {
    let below: Vec<Outline> =
        stairs.iter().map(|way| way.footprint(deck.height, AGENT_RADIUS + SLACK)).collect();
    let open = deck
        .whole
        .inset(RIM_WIDTH / 2.0 + AGENT_RADIUS + 2.0 * SLACK)
        .without(&Outline::union(&below));
    let tongue = |&Tongue { corners, reach }: &Tongue| {
        let [left, right] = corners.map(|corner| corner.xz());
        Outline::of_polygon([left, right, right + reach, left + reach])
    };
    let open = Outline::union(&[vec![open], tongues.iter().map(tongue).collect()].concat());
    let trunks = deck.whole.without(&deck.outline).inset(-AGENT_RADIUS - 2.0 * SLACK);
    let solid = [vec![trunks], obstacles.iter().map(Obstacle::outline).collect()].concat();
    let (corners, indices) = open.without(&Outline::union(&solid)).triangulate_evenly();
    let height = deck.height + 0.05;
    let triangles = indices
        .as_chunks()
        .0
        .iter()
        .map(|it: &[u32; 3]| it.map(|index| lift(corners[index as usize], height)));
    let mut piece = Piece::default();
    let pinned = tongues.iter().flat_map(|tongue| tongue.corners);
    let triangles = weld(pinned.collect(), triangles, f32::INFINITY);
    // A character that was put on a scrap in a corner could never leave it.
    piece.walkable =
        parts(&triangles).into_iter().filter(|part| area(part) > LEAST_PART).flatten().collect();
    piece
}

/// Moves each corner to the nearest that is kept, if one is near, and no more than `rise` above or below.
fn weld(
    mut kept: Vec<Vec3>,
    triangles: impl Iterator<Item = [Vec3; 3]>,
    rise: f32,
) -> Vec<[Vec3; 3]> {
    let mut index = Index::new(kept.iter().map(|&corner| (corner, corner)));
    let (mut moved, mut uses) = (FxHashMap::default(), FxHashMap::default());
    let reach = Vec3::new(WELD, rise.min(1e3), WELD);
    let mut place = |corner: Vec3| {
        *moved.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
            let gap = |other: &usize| kept[*other].xz().distance(corner.xz());
            let near = index.near((corner - reach, corner + reach)).into_iter();
            let nearest =
                near.filter(|other| gap(other) < WELD).min_by(|a, b| gap(a).total_cmp(&gap(b)));
            nearest.unwrap_or_else(|| {
                index.add((corner, corner), kept.len());
                kept.push(corner);
                kept.len() - 1
            })
        })
    };
    // No edge may have a third triangle.
    let is_sound = |&[a, b, c]: &[usize; 3]| {
        let edges = [[a, b], [b, c], [c, a]].map(|[a, b]| [a.min(b), a.max(b)]);
        let is_sound = edges.iter().all(|edge| edge[0] != edge[1] && uses.get(edge) != Some(&2));
        for &edge in edges.iter().filter(|_| is_sound) {
            *uses.entry(edge).or_insert(0u8) += 1;
        }
        is_sound
    };
    let triangles: Vec<[usize; 3]> =
        triangles.map(|corners| corners.map(&mut place)).filter(is_sound).collect();
    triangles.into_iter().map(|corners| corners.map(|corner| kept[corner])).collect()
}

/// The ladders, rides and feet of stairs, which characters cross without a mesh.
pub fn links(plan: &Plan) -> Vec<Link> {
    let mut links = Vec::new();
    for (span, _) in plan.spans.iter().flatten().filter(|(span, _)| span.kind == Kind::Ladder) {
        let ends = [0, 1].map(|end| lift(span.arrival(end).ahead(0.6), span.ends[end].y));
        links.push(Link { kind: LinkKind::Ladder, ends });
    }
    for laid in plan.stairs.iter().flatten().filter(|laid| laid.way.is_on_ground) {
        let foot = laid.way.arrivals()[1];
        links.push(Link {
            kind: LinkKind::Ground,
            ends: [0.0, 1.6].map(|it| lift(foot.ahead(it), foot.at.y)),
        });
    }
    for transport in &plan.design.scene.transports {
        let (kind, mut stops) = match transport {
            Transport::Railway(stations) => {
                let stop = |&at: &Vec3| {
                    let stops =
                        stops_near(plan, at - Vec3::Y * 1.5, at + Vec3::Y * 1.5, 2.0).into_iter();
                    // Off the decks, it may be on ground of the user's own.
                    stops.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at))).unwrap_or(at)
                };
                (LinkKind::Railway, stations.iter().map(stop).collect())
            }
            &Transport::Lift { bottom, top, radius } => {
                let mut stops =
                    stops_near(plan, bottom - Vec3::Y * 0.5, top + Vec3::Y * 0.5, radius + 1.0);
                stops.extend(stops.iter().all(|stop| stop.y > bottom.y + 1.0).then_some(bottom));
                (LinkKind::Lift, stops)
            }
        };
        if kind == LinkKind::Lift {
            stops.sort_by(|a, b| a.y.total_cmp(&b.y));
        }
        links.extend(stops.windows(2).map(|pair| Link { kind, ends: [pair[0], pair[1]] }));
    }
    links
}

/// A place to stand on each deck that comes within `reach` of an upright line.
fn stops_near(plan: &Plan, low: Vec3, high: Vec3, reach: f32) -> Vec<Vec3> {
    let (at, slack) = (low.xz(), Vec3::new(reach, 0.0, reach));
    let stop = |index: usize| {
        let deck = &plan.decks[index];
        let inner = deck.outline.inset(RIM_WIDTH + AGENT_RADIUS);
        let place = if inner.contains(at) { at } else { inner.closest(at)? };
        let is_served = (low.y..=high.y).contains(&deck.height) && deck.whole.depth(at) > -reach;
        is_served.then_some(lift(place, deck.height))
    };
    plan.decks_near((low - slack, high + slack)).into_iter().filter_map(stop).collect()
}

/// The corners of triangles, each once, and the triangles by their indices.
pub fn indexed(triangles: &[[Vec3; 3]]) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let (mut corners, mut known) = (Vec::new(), FxHashMap::default());
    let mut index = |corner: Vec3| {
        *known.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
            corners.push(corner);
            corners.len() as u32 - 1
        })
    };
    let triangles = triangles.iter().map(|triangle| triangle.map(&mut index)).collect();
    (corners, triangles)
}

/// The triangles, in groups that hang together by their edges.
pub fn parts(triangles: &[[Vec3; 3]]) -> Vec<Vec<[Vec3; 3]>> {
    let (mut first_at, mut joints) = (FxHashMap::default(), Vec::new());
    for (index, &[a, b, c]) in indexed(triangles).1.iter().enumerate() {
        for [a, b] in [[a, b], [b, c], [c, a]] {
            joints.push([*first_at.entry([a.min(b), a.max(b)]).or_insert(index), index]);
        }
    }
    let groups = deck::groups(triangles.len(), joints.into_iter()).into_iter();
    groups.map(|group| group.into_iter().map(|index| triangles[index]).collect()).collect()
}

fn area(triangles: &[[Vec3; 3]]) -> f32 {
    triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}
