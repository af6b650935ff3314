//! Where a bridge or a ladder runs.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Serialize;

use super::abutment::{Abutment, Gap, Mouth};
use super::clearance::Arrival;
use super::deck::{Deck, lift};
use super::layout::{Bridge, Kind};
use super::outline::Outline;
use super::slab::{DECK_TOP, RIM_TOP};

const LADDER_WIDTH: f32 = 0.7;
/// How far out a ladder's foot stands, for each metre of its height.
const LADDER_LEAN: f32 = 0.22;
const LONGEST: f32 = 500.0;
const NO_ROOM: &str = "there is no room for one of its ends. Make it narrower, or the floor larger";

/// A bridge or a ladder, once it has been fitted to its decks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Span {
    /// Which of the two it is.
    pub kind: Kind,
    /// On the bridge's `from` floor, then on its `to` floor.
    pub ends: [Vec3; 2],
    /// Level, and of unit length.
    pub right: Vec3,
    /// In metres.
    pub width: f32,
    /// How far the middle hangs.
    drop: f32,
    pub(super) abutments: [Abutment; 2],
    /// It changes no mesh, so it is no part of a key.
    #[serde(skip)]
    pub(super) hindrance: Option<&'static str>,
}

/// One end's floor, the deck that it is part of, and the point that the user chose on it.
#[derive(Clone, Copy)]
pub struct Landing<'a> {
    pub floor: &'a Outline,
    pub deck: &'a Deck,
    pub chosen: Option<Vec2>,
}

/// The middles of as many things of `length` as fit in `span` with at least `least_gap` around each.
pub fn spread(span: f32, length: f32, least_gap: f32) -> impl Iterator<Item = f32> {
    let count = ((span - least_gap) / (length + least_gap)).floor().max(0.0);
    let gap = (span - length * count) / (count + 1.0);
    (0..count as u32).map(move |index| gap + length / 2.0 + index as f32 * (length + gap))
}

impl Span {
    /// `is_free` is that of a `Gap`.
    pub(super) fn new(
        bridge: &Bridge,
        landings: [Landing; 2],
        thickness: f32,
        is_free: &dyn Fn(usize, Mouth) -> bool,
    ) -> Result<Self, &'static str> {
        let heights = landings.map(|landing| landing.deck.height + RIM_TOP * thickness);
        let (mut abutments, mut hindrance) = Default::default();
        let (ends, width) = match bridge.kind {
            Kind::Bridge => {
                let anchors = across(landings)
                    .ok_or("its floors touch or overlap, so there is nothing to span")?;
                let gap = Gap { decks: landings.map(|it| it.deck), width: bridge.width, is_free };
                let fit = gap.fit(anchors);
                abutments = fit.map(|fit| fit.abutments).unwrap_or_default();
                hindrance = fit.is_none().then_some(NO_ROOM);
                let [start, end] = fit.map_or(anchors, |fit| fit.ends);
                ([lift(start, heights[0]), lift(end, heights[1])], bridge.width)
            }
            Kind::Ladder => {
                let upper = usize::from(heights[1] > heights[0]);
                let [high, low] = [landings[upper], landings[1 - upper]];
                if high.deck.height - low.deck.height < 0.3 {
                    return Err(
                        "its floors are at about the same height, so there is nothing to climb",
                    );
                }
                let [top, foot] = upward(high, low);
                let mut ends = [lift(foot, low.deck.height + DECK_TOP * thickness); 2];
                ends[upper] = lift(top, heights[upper]);
                (ends, LADDER_WIDTH)
            }
        };
        let length = ends[0].distance(ends[1]);
        if length > LONGEST {
            return Err("it would be over 500 m long");
        }
        let right = (ends[1] - ends[0]).cross(Vec3::Y).normalize_or(Vec3::X);
        let drop = if bridge.kind == Kind::Bridge { bridge.sag * length } else { 0.0 };
        Ok(Self { kind: bridge.kind, ends, right, width, drop, abutments, hindrance })
    }

    /// Why it cannot be walked or climbed, although it is built.
    pub fn hindrance(&self) -> Option<&'static str> {
        self.hindrance
    }

    pub(super) fn mouth(&self, end: usize) -> Mouth {
        let outward = (self.ends[1 - end] - self.ends[end]).xz().normalize_or_zero();
        let edges = self.abutments[end].setbacks.map(|setback| -setback);
        Mouth::new(self.ends[end].xz(), outward, self.right.xz() * self.width, edges)
    }

    pub(super) fn arrival(&self, end: usize) -> Arrival {
        let inward = self.right.xz().perp() * if end == 0 { 1.0 } else { -1.0 };
        let at = self.ends[end] + lift(inward * self.abutments[end].setback_at(0.5), 0.0);
        Arrival { at, inward, half_width: self.width / 2.0 }
    }

    /// Metres up for each metre along, at the steeper end.
    pub(super) fn steepest(&self) -> f32 {
        let way = self.ends[1] - self.ends[0];
        (way.y.abs() + 4.0 * self.drop) / way.xz().length().max(1e-6)
    }

    /// Of the way and of those who are on it.
    pub(super) fn bounds(&self) -> (Vec3, Vec3) {
        let ([a, b], reach) = (self.ends, Vec3::new(1.0, 0.0, 1.0) * (self.width * 1.5 + 0.7));
        (a.min(b) - reach - Vec3::Y * self.drop, a.max(b) + reach + Vec3::Y * 2.0)
    }

    /// Whether a point of a deck's rim is where an end arrives, or within `margin` of that.
    pub(super) fn is_in_gate(&self, end: usize, point: Vec2, margin: f32) -> bool {
        let (from_end, half_width) =
            (point - self.ends[end].xz(), (self.width / 2.0 + 0.05).max(0.55));
        if self.kind == Kind::Ladder {
            return from_end.length() <= half_width + margin;
        }
        let inward = self.arrival(end).inward;
        let across = from_end.dot(self.right.xz());
        let depth =
            from_end.dot(inward) - self.abutments[end].setback_at(across / self.width + 0.5);
        across.abs() <= half_width + margin && (-0.6 - margin..0.6 + margin).contains(&depth)
    }

    /// Straight from end to end, in metres.
    pub fn length(&self) -> f32 {
        self.ends[0].distance(self.ends[1])
    }

    /// The point of its sagging middle line that is `distance` metres from its first end.
    pub fn point(&self, distance: f32) -> Vec3 {
        let share = distance / self.length();
        self.ends[0].lerp(self.ends[1], share) - Vec3::Y * 4.0 * self.drop * share * (1.0 - share)
    }

    /// Along the middle of the walkway.
    pub fn points(&self) -> Vec<Vec3> {
        let steps = (self.length() / 0.7).ceil().max(2.0);
        (0..=steps as u32).map(|step| self.point(self.length() * step as f32 / steps)).collect()
    }

    /// Whether a point is within `margin` of the room that a walker needs.
    pub fn blocks(&self, point: Vec3, headroom: f32, margin: f32) -> bool {
        let [start, end] = self.ends.map(|end| end.xz());
        let share = ((point.xz() - start).dot(end - start) / start.distance_squared(end).max(1e-6))
            .clamp(0.0, 1.0);
        let [low, high] = match self.kind {
            Kind::Bridge => [self.point(share * self.length()).y; 2],
            Kind::Ladder => {
                [self.ends[0].y.min(self.ends[1].y), self.ends[0].y.max(self.ends[1].y)]
            }
        };
        point.xz().distance(start.lerp(end, share)) < self.width / 2.0 + margin
            && (low - margin..high + headroom + margin).contains(&point.y)
    }
}

/// The ends of a bridge, at the edges of the two decks.
fn across([from, to]: [Landing; 2]) -> Option<[Vec2; 2]> {
    let on_edge = |landing: Landing, point: Vec2| landing.deck.whole.closest(point);
    let [start, end] = match [from.chosen, to.chosen] {
        [None, None] if from.floor.touches(to.floor) => return None,
        [None, None] => nearest_points(from.floor, to.floor),
        [Some(start), None] => [on_edge(from, start)?, to.floor.closest(start)?],
        [None, Some(end)] => [from.floor.closest(end)?, on_edge(to, end)?],
        [Some(start), Some(end)] => [on_edge(from, start)?, on_edge(to, end)?],
    };
    // Other floors of the same deck may lie in the way.
    let clear = |landing: Landing, here: Vec2, there: Vec2| {
        let mut shares: Vec<f32> = landing.deck.whole.crossings(here, there).collect();
        shares.sort_by(f32::total_cmp);
        let is_open = |share: &f32| {
            !landing.deck.whole.contains(here.lerp(there, *share).move_towards(there, 0.02))
        };
        [0.0].into_iter().chain(shares).find(is_open).map(|share| here.lerp(there, share))
    };
    let ends = [clear(from, start, end)?, clear(to, end, start)?];
    ((ends[1] - ends[0]).dot((end - start).normalize_or_zero()) > 0.05).then_some(ends)
}

/// The top and the foot of a ladder. It leans on the upper deck where the lower has most room for it.
fn upward(high: Landing, low: Landing) -> [Vec2; 2] {
    let reach = (high.deck.height - low.deck.height) * LADDER_LEAN;
    let chosen_top = high.chosen.or(low.chosen).and_then(|point| high.deck.whole.closest(point));
    let stance = |[from, to]: [Vec2; 2]| {
        let along = |point: Vec2| {
            ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)
        };
        let (least, most) = low.floor.bounds();
        let top =
            from.lerp(to, chosen_top.map_or(along(least.midpoint(most)).clamp(0.2, 0.8), along));
        let foot = top - (to - from).perp().normalize_or_zero() * reach;
        let room = low.deck.outline.closest(foot)?.distance(foot);
        let is_wanted = chosen_top.is_none_or(|chosen| chosen.distance(top) < 0.01);
        let score = room.min(2.0) - 0.01 * foot.distance(least.midpoint(most));
        (is_wanted && low.deck.outline.contains(foot)).then_some((score, [top, foot]))
    };
    let best = high.deck.whole.edges().filter_map(stance).max_by(|a, b| a.0.total_cmp(&b.0));
    let [top, foot] = best.map_or_else(|| nearest_points(high.floor, low.floor), |(_, ends)| ends);
    let top = chosen_top.unwrap_or(top);
    let on_deck = |point: Vec2| {
        Some(point)
            .filter(|&point| low.deck.whole.contains(point))
            .or(low.deck.whole.closest(point))
    };
    let nearest = chosen_top.filter(|_| best.is_none());
    [top, low.chosen.or(nearest).and_then(on_deck).unwrap_or(foot)]
}

/// Where the outlines come closest. Between parallel edges, that is the middle of their overlap.
fn nearest_points(from: &Outline, to: &Outline) -> [Vec2; 2] {
    let outward = from.edges().filter_map(|[corner, _]| Some([corner, to.closest(corner)?]));
    let inward = to.edges().filter_map(|[corner, _]| Some([from.closest(corner)?, corner]));
    let mut pairs: Vec<[Vec2; 2]> = outward.chain(inward).collect();
    let gap = |[start, end]: &[Vec2; 2]| start.distance(*end);
    pairs.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
    let ties = pairs.partition_point(|pair| gap(pair) < gap(&pairs[0]) + 1e-3);
    let middle = pairs[..ties].iter().map(|pair| pair[0]).sum::<Vec2>() / ties as f32;
    let centered = from.closest(middle).and_then(|start| Some([start, to.closest(start)?]));
    centered.filter(|pair| gap(pair) < gap(&pairs[0]) + 0.02).unwrap_or(pairs[0])
}
