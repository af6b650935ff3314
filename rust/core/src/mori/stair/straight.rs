//! Finds a place for stairs or a ramp: from a deck's edge, or down through it.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3Swizzles};

use super::Stairway;
use super::path::{Path, Pitch, WELL};
use super::site::{Bottom, Site};
use crate::mori::deck::lift;
use crate::mori::outline::Outline;

/// An end lies this far on its deck.
const LAP: f32 = 0.25;
/// One side may meet a deck's edge this much before the other.
const MOST_SLANT: f32 = 1.0;
/// Level boards bridge a gap of up to this much more than the steps need.
const MOST_STRETCH: f32 = 40.0;

#[derive(Clone, Copy, PartialEq)]
enum Course {
    Straight,
    /// Down through an opening in the deck.
    Through,
    /// Out from the edge, and then along it. 1 is to the right and -1 to the left.
    Along(f32),
    /// Half way out, and back beside itself.
    Back(f32),
    /// Out for a share of its steps, and then towards a point. It fits more of them into a short gap.
    Bent(f32, Vec2),
}

#[derive(Clone, Copy)]
struct Start {
    head: Vec2,
    ahead: Vec2,
    course: Course,
}

pub fn find(site: &Site) -> Option<Stairway> {
    let mut starts: Vec<(f32, Start)> = from_edges(site);
    starts.extend(through_deck(site));
    starts.sort_by(|a, b| a.0.total_cmp(&b.0));
    site.first_sound(starts.into_iter().filter_map(|(_, start)| lay(site, start)))
}

/// Where a start would lead if no deck's edge made it longer.
fn foot_of(site: &Site, start: Start, pitch: Pitch) -> Vec2 {
    let (run, turn) = (pitch.run(pitch.steps), site.width + WELL);
    start.head
        + match start.course {
            Course::Straight | Course::Through => start.ahead * run,
            Course::Along(hand) => {
                start.ahead * (0.3 + turn / 2.0) + start.ahead.perp() * hand * (turn / 2.0 + run)
            }
            Course::Back(hand) => start.ahead.perp() * hand * turn,
            Course::Bent(share, target) => {
                let bend = start.ahead * (share * run + turn / 2.0);
                bend + (target - start.head - bend).normalize_or_zero() * (1.0 - share) * run
            }
        }
}

/// The ground may be higher or lower where the stair ends, which moves its end.
fn pitch_of(site: &Site, start: Start) -> Pitch {
    let down_to = |at: Vec2| {
        Pitch::new(site.kind, (site.head_height() - site.foot_height(at)).clamp(0.05, 100.0))
    };
    let rounds = if matches!(site.bottom, Bottom::Ground(..)) { 6 } else { 0 };
    (0..rounds).fold(down_to(start.head), |pitch, _| down_to(foot_of(site, start, pitch)))
}

/// With a cost, of which the lowest is tried first.
fn rated(site: &Site, start: Start, slant: f32) -> (f32, Start) {
    let foot = foot_of(site, start, pitch_of(site, start));
    let gap = match site.bottom {
        Bottom::Deck(landing) => (-landing.floor.depth(foot)).max(-1.5),
        Bottom::Ground(height, _) => -0.5 * height(foot),
    };
    let plainness = match start.course {
        Course::Straight => 0.0,
        Course::Through => 2.0,
        Course::Along(_) => 3.0,
        Course::Back(_) => 4.0,
        Course::Bent(share, _) => 5.0 + 3.0 * share,
    };
    (plainness + 0.3 * gap + 2.0 * slant + 4.0 * site.miss(start.head, foot), start)
}

fn from_edges(site: &Site) -> Vec<(f32, Start)> {
    let (floor, deck) = (site.top.floor, &site.top.deck.whole);
    let target = site.chosen_foot().or(match site.bottom {
        Bottom::Deck(landing) => Some(landing.floor.middle()),
        Bottom::Ground(..) => None,
    });
    // A floor in the middle of a deck has no edge of its own.
    let is_own = |&(at, _): &(Vec2, Vec2)| floor.depth(at) > -0.05;
    let mut heads: Vec<(Vec2, Vec2)> =
        floor.spots(0.5, 160).filter(|&(at, _)| deck.depth(at) < 0.05).collect();
    if heads.is_empty() {
        heads = deck.spots(0.5, 160).filter(|it| !is_own(it)).collect();
    }
    heads.extend(site.top.chosen.and_then(|chosen| deck.nearest_spot(chosen)));
    let mut starts = Vec::new();
    for (head, inward) in heads {
        let turns = [-1.0, 1.0].map(|hand| [Course::Along(hand), Course::Back(hand)]);
        for course in [Course::Straight].into_iter().chain(turns.into_iter().flatten()) {
            starts.push(rated(site, Start { head, ahead: -inward, course }, 0.0));
        }
        for course in
            target.into_iter().flat_map(|it| [0.15, 0.3, 0.45].map(|share| Course::Bent(share, it)))
        {
            starts.push(rated(site, Start { head, ahead: -inward, course }, 0.0));
        }
        if let Some(ahead) = target.and_then(|target| (target - head).try_normalize()) {
            let slant = ahead.angle_to(-inward).abs();
            let start = Start { head, ahead, course: Course::Straight };
            if slant < 0.6 {
                starts.push(rated(site, start, slant));
            }
        }
    }
    starts
}

fn through_deck(site: &Site) -> Vec<(f32, Start)> {
    let floor = site.top.floor;
    let is_over = match site.bottom {
        Bottom::Deck(landing) => floor.within(landing.floor).area() > 0.5,
        Bottom::Ground(..) => site.top.chosen.is_some_and(|chosen| floor.depth(chosen) > 1.0),
    };
    if !is_over {
        return Vec::new();
    }
    // Square with the floor's longest side.
    let sides = floor.edges().map(|[from, to]| to - from);
    let longest = sides.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(Vec2::X);
    let heads = floor.grid(0.75, 12).chain(site.top.chosen).filter(|&at| floor.depth(at) > 1.0);
    let from = |head: Vec2| {
        let square = (0..8u8).map(move |eighth| {
            let turn = Vec2::from_angle(f32::from(eighth) * TAU / 8.0);
            (turn.rotate(longest.normalize()), f32::from(eighth % 2) * 0.3)
        });
        let aimed = site.chosen_foot().and_then(|foot| (foot - head).try_normalize());
        let headings = square.chain(aimed.map(|ahead| (ahead, 0.3)));
        headings.map(move |(ahead, slant)| {
            rated(site, Start { head, ahead, course: Course::Through }, slant)
        })
    };
    heads.flat_map(from).collect()
}

/// How far ahead of `at` the two sides and the middle of the way first cross an outline: the least
/// and the most.
fn meets(outline: &Outline, at: Vec2, ahead: Vec2, width: f32, reach: f32) -> Option<[f32; 2]> {
    let [left, middle, right] = [-0.5, 0.0, 0.5].map(|side| {
        let from = at + ahead.perp() * side * (width + 0.2);
        let share = outline.crossings(from, from + ahead * reach).min_by(f32::total_cmp);
        share.map(|share| share * reach)
    });
    let (least, most) = (left?.min(middle?).min(right?), left?.max(middle?).max(right?));
    (most - least <= MOST_SLANT).then_some([least, most])
}

fn lay(site: &Site, start: Start) -> Option<Stairway> {
    let (Start { head, ahead, course }, width) = (start, site.width);
    let pitch = pitch_of(site, start);
    let [first, last] = match course {
        Course::Through => [0.0; 2],
        _ => {
            meets(&site.top.deck.whole, head - ahead * MOST_SLANT, ahead, width, 2.0 * MOST_SLANT)?
                .map(|distance| distance - MOST_SLANT)
        }
    };
    let mut path = Path::new(lift(head + ahead * (first - LAP), site.head_height()), ahead, width);
    let mut steps = pitch.steps;
    path.level(last - first + LAP + 0.03);
    match course {
        Course::Straight | Course::Through => {}
        Course::Along(hand) => {
            path.level(0.3);
            path.turn(hand * FRAC_PI_2);
        }
        Course::Back(hand) => {
            path.descend(pitch, steps.div_ceil(2));
            steps /= 2;
            path.level(0.3);
            path.turn(hand * PI);
        }
        Course::Bent(share, target) => {
            let first = (share * steps as f32).ceil() as usize;
            path.descend(pitch, first);
            steps -= first;
            path.level(0.3);
            path.turn(path.turn_towards(target).filter(|angle| (0.3..PI).contains(&angle.abs()))?);
        }
    }
    let run = pitch.run(steps);
    let [before, after] = match site.bottom {
        Bottom::Deck(landing) if !landing.deck.whole.contains(path.at.xz()) => {
            let [first, last] =
                meets(&landing.deck.whole, path.at.xz(), path.ahead, width, run + MOST_STRETCH)?;
            let spare = ((first - run) / 2.0).max(0.0);
            [spare, (last - run - spare).max(0.0) + LAP]
        }
        _ => [0.0, LAP],
    };
    let before = if before > 0.15 { before } else { 0.0 };
    if before > 0.0 {
        path.level(before);
    }
    path.descend(pitch, steps);
    path.level(after + if before > 0.0 { 0.0 } else { 0.15 });
    let way = Stairway::new(site.kind, width, path.stations);
    // It is either well clear of the upper deck, or has a strip of that all round its opening.
    let deck = &site.top.deck.outline;
    let mut sides =
        site.covered(&way).iter().skip(1).flat_map(|it| [it.point(-1.0), it.point(1.0)]);
    let fits = match course {
        Course::Through => sides.all(|side| deck.depth(side.xz()) > 0.5),
        _ => sides.all(|side| !site.top.deck.whole.contains(side.xz())),
    };
    fits.then_some(way)
}
