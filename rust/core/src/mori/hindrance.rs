//! Why a bridge or a ladder that has been built cannot be walked.

use glam::{Vec3, Vec3Swizzles};

use super::deck::Deck;
use super::layout::Kind;
use super::near::Near;
use super::span::Span;
use super::tree::Limb;

/// Of a walker, in metres.
const RADIUS: f32 = 0.3;
const HEIGHT: f32 = 1.8;
/// A walker is tried this often along the way, in metres.
const STRIDE: f32 = 0.25;
/// How high railings and handrails reach.
const RAILING: f32 = 1.0;

pub const NARROW: &str = "it is narrower than 0.65 m";
pub const IN_LIMB: &str = "a trunk or a limb is in its way";
pub const IN_DECK: &str = "a floor is in its way, or leaves no headroom";
pub const IN_HOUSE: &str = "a house is in its way";
pub const IN_WAY: &str = "another bridge, a ladder or a stair is in its way";

/// `own` has the keys of the decks that it joins.
pub fn find(span: &Span, own: [u64; 2], near: &Near) -> Option<&'static str> {
    if span.kind == Kind::Bridge && span.width < 2.0 * RADIUS + 0.05 {
        return Some(NARROW);
    }
    if span.kind == Kind::Bridge && span.steepest() > 1.0 {
        return Some("it is steeper than 45°. Give it less sag, or make it stairs");
    }
    walk(span).find_map(|(feet, is_at_end)| {
        let mut decks = near.decks.iter().filter(|deck| !(is_at_end && own.contains(&deck.key)));
        // At an end, a house makes a door.
        let is_clear_of_ends = span.ends.iter().all(|end| end.distance(feet) > 1.2);
        let is_in_house = |rise: f32| near.is_in_house(feet + Vec3::Y * rise, RADIUS);
        if near.limbs.iter().any(|limb| is_in_limb(feet, limb)) {
            Some(IN_LIMB)
        } else if decks.any(|deck| is_in_deck(feet, deck, near.floor_thickness)) {
            Some(IN_DECK)
        } else if is_clear_of_ends && [0.1, HEIGHT - RADIUS].into_iter().any(is_in_house) {
            Some(IN_HOUSE)
        } else {
            near.spans.iter().any(|other| is_in_span(feet, other)).then_some(IN_WAY)
        }
    })
}

/// Where a walker's feet go, and whether the span's own decks may be near there.
fn walk(span: &Span) -> impl Iterator<Item = (Vec3, bool)> {
    let (length, onward) = (span.length(), Vec3::Y.cross(span.right));
    let [before, after] = match span.kind {
        Kind::Bridge => span.abutments.map(|abutment| abutment.setback_at(0.5) + 0.4),
        Kind::Ladder => [0.0; 2],
    };
    let count = ((before + length + after) / STRIDE).ceil().max(1.0);
    (0..=count as u32).map(move |step| {
        let distance = (before + length + after) * step as f32 / count - before;
        let within = distance.clamp(0.0, length);
        let beside = match span.kind {
            Kind::Bridge => distance - within,
            // A climber is on the side that its foot stands out to.
            Kind::Ladder => (span.ends[0].y - span.ends[1].y).signum() * RADIUS,
        };
        let is_at_end = span.kind == Kind::Ladder || within.min(length - within) < 1.0;
        (span.point(within) + onward * beside, is_at_end)
    })
}

pub fn is_in_limb(feet: Vec3, limb: &Limb) -> bool {
    let body = [RADIUS, HEIGHT / 2.0, HEIGHT - RADIUS].map(|height| feet + Vec3::Y * height);
    limb.rings.windows(2).any(|pair| {
        let (from, way) = (pair[0].center, pair[1].center - pair[0].center);
        body.iter().any(|&point| {
            let share = (point - from).dot(way) / way.length_squared().max(1e-9);
            let radius = pair[0].radius + (pair[1].radius - pair[0].radius) * share.clamp(0.0, 1.0);
            let beyond = (share - share.clamp(0.0, 1.0)).abs() * way.length();
            beyond < RADIUS && point.distance(from + way * share) < radius + RADIUS
        })
    })
}

pub fn is_in_deck(feet: Vec3, deck: &Deck, thickness: f32) -> bool {
    let at = feet.xz();
    let is_at_edge = || deck.whole.closest(at).is_some_and(|edge| edge.distance(at) < RADIUS);
    let is_in_slab = deck.height > feet.y + 0.05;
    deck.height - thickness < feet.y + HEIGHT
        && deck.height + RAILING > feet.y
        && ((is_in_slab && deck.whole.contains(at)) || is_at_edge())
}

fn is_in_span(feet: Vec3, other: &Span) -> bool {
    let (onward, from) = (Vec3::Y.cross(other.right), feet - other.ends[0]);
    let run = (other.ends[1] - other.ends[0]).dot(onward).max(1e-3);
    let along = from.dot(onward);
    let share = from.dot(other.right) / other.width + 0.5;
    let [before, after] = other.abutments.map(|abutment| abutment.setback_at(share) + RADIUS);
    let height_at = |along: f32| other.point((along / run).clamp(0.0, 1.0) * other.length()).y;
    let [a, b] = [along - RADIUS, along + RADIUS].map(height_at);
    from.dot(other.right).abs() < other.width / 2.0 + RADIUS
        && (-before..run + after).contains(&along)
        && a.min(b) < feet.y + HEIGHT
        && a.max(b) + RAILING > feet.y
}
