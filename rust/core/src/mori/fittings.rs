//! Railings and lamps, along the rim of a deck.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use serde::Serialize;

use super::deck::{Deck, Index, lift};
use super::design::Design;
use super::house::Building;
use super::lamp::{LAMP_HEIGHT, add_lamp};
use super::layout::Settings;
use super::piece::Piece;
use super::railing;
use super::slab::{RIM_TOP, RIM_WIDTH};
use super::span::Span;
use super::stair::Stairway;

/// The rim is followed in steps of at most this many metres.
const STEP: f32 = 0.12;
const POST_SPACING: f32 = 1.7;
/// How far a lamp keeps from a gate.
const LAMP_MARGIN: f32 = 0.5;
/// A corner whose cosine is below this gets a post.
const SHARP: f32 = 0.9;

/// A place on the rim.
#[derive(Clone, Copy)]
struct Spot {
    at: Vec2,
    inward: Vec2,
    is_corner: bool,
}

/// What railings and lamps make room for.
#[derive(Default)]
pub struct Neighbours<'a> {
    /// Those that end on the deck.
    pub spans: Vec<Span>,
    pub stairs: Vec<&'a Stairway>,
    pub houses: Vec<&'a Building>,
}

/// Where a deck's lamps and posts stand.
#[derive(Default, Serialize)]
pub struct Fittings {
    lamps: Vec<Affine3A>,
    /// The feet of the posts, for each unbroken length.
    railings: Vec<Vec<Vec3>>,
}

impl Fittings {
    pub fn is_empty(&self) -> bool {
        self.lamps.is_empty() && self.railings.is_empty()
    }

    pub fn build(&self, design: &Design) -> Piece {
        let mut piece = Piece::default();
        for &place in &self.lamps {
            add_lamp(&mut piece, place, !design.scene.has_own_lamps);
        }
        for posts in &self.railings {
            railing::add(&mut piece, posts, &design.look);
        }
        piece
    }
}

pub fn place(deck: &Deck, neighbours: &Neighbours, settings: &Settings) -> Fittings {
    let mut fittings = Fittings::default();
    if !settings.railings && settings.lamp_spacing <= 0.0 {
        return fittings;
    }
    let height = deck.height + RIM_TOP * settings.floor_thickness;
    // A gate is the end of a bridge or a ladder. The other end is on this deck too only if it is
    // at the same height.
    let gates: Vec<(&Span, usize)> =
        (neighbours.spans.iter().flat_map(|span| [(span, 0), (span, 1)]))
            .filter(|(span, end)| (span.ends[*end].y - height).abs() < settings.floor_thickness)
            .collect();
    let gate_index = Index::new(gates.iter().map(|&(span, end)| {
        let (gate, reach) = (span.ends[end].xz(), span.width * 1.5 + 1.5 + LAMP_MARGIN);
        (lift(gate - reach, 0.0), lift(gate + reach, 0.0))
    }));
    // A railing asks with a margin of 0, and a lamp with more.
    let is_free = |spot: &Spot, margin: f32| {
        let is_in_gate = |gate: usize| gates[gate].0.is_in_gate(gates[gate].1, spot.at, margin);
        let (foot, is_lamp) = (lift(spot.at, height), margin > 0.0);
        let tall = if is_lamp { LAMP_HEIGHT } else { railing::HEIGHT };
        !gate_index.any_at(lift(spot.at, 0.0), is_in_gate)
            && deck.outline.contains(spot.at)
            && !neighbours.stairs.iter().any(|way| way.crosses(foot, tall, margin))
            && !neighbours
                .houses
                .iter()
                .any(|house| house.blocks(foot + Vec3::Y * (tall - 0.5), 1.5 * margin))
    };
    for contour in deck.whole.inset_in_general(RIM_WIDTH / 2.0).contours() {
        let mut spots = spots_along(&contour);
        let length = spots.len() as f32 * STEP;
        let lamps = if settings.lamp_spacing > 0.0 {
            (length / settings.lamp_spacing.max(1.0)).round() as usize
        } else {
            0
        };
        // Each lamp has a stretch of the rim, and takes the first free spot after a third of it.
        for stretch in spots.chunks(spots.len().div_ceil(lamps.max(1))).take(lamps) {
            if let Some(spot) =
                stretch[stretch.len() / 3..].iter().find(|spot| is_free(spot, LAMP_MARGIN))
            {
                let turn = Quat::from_rotation_y((-spot.inward.x).atan2(-spot.inward.y));
                fittings
                    .lamps
                    .push(Affine3A::from_rotation_translation(turn, lift(spot.at, height)));
            }
        }
        if settings.railings {
            let is_gap = |spot: &Spot| !is_free(spot, 0.0) || deck.open.contains(spot.at);
            // Starting in a gap keeps a length of railing from being split where the contour
            // happens to begin.
            let first = spots.iter().position(is_gap).unwrap_or(0);
            spots.rotate_left(first);
            spots.push(spots[0]);
            let runs = spots.split(is_gap).filter(|run| run.len() > 2);
            fittings.railings.extend(runs.map(|run| posts_of(run, height)));
        }
    }
    fittings
}

fn spots_along(contour: &[Vec2]) -> Vec<Spot> {
    let corner = |index: usize| contour[index % contour.len()];
    let way = |edge: usize| (corner(edge + 1) - corner(edge)).normalize_or(Vec2::X);
    let on_edge = |edge: usize| {
        let count = (corner(edge).distance(corner(edge + 1)) / STEP).round().max(1.0);
        (0..count as u32).map(move |step| Spot {
            at: corner(edge).lerp(corner(edge + 1), step as f32 / count),
            inward: way(edge).perp(),
            is_corner: step == 0 && way(edge - 1).dot(way(edge)) < SHARP,
        })
    };
    // The indices wrap, and starting a lap later lets the first edge ask for the one before it.
    (contour.len()..2 * contour.len()).flat_map(on_edge).collect()
}

/// A post at each end and corner, and evenly spaced ones between those.
fn posts_of(run: &[Spot], height: f32) -> Vec<Vec3> {
    let is_stop = |&index: &usize| index == 0 || index == run.len() - 1 || run[index].is_corner;
    let stops: Vec<usize> = (0..run.len()).filter(is_stop).collect();
    let mut posts = vec![lift(run[0].at, height)];
    for stretch in stops.windows(2) {
        let steps = stretch[1] - stretch[0];
        let count = (steps as f32 * STEP / POST_SPACING).ceil() as usize;
        posts.extend(
            (1..=count).map(|post| lift(run[stretch[0] + steps * post / count].at, height)),
        );
    }
    posts
}
