//! The jobs that build a plan. Each has a key, which stays the same for as long as its piece does.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use serde::Serialize;

use super::crown::{self, Skeleton};
use super::deck::{Deck, lift};
use super::design::Prop;
use super::fitout::Fitout;
use super::fittings;
use super::house;
use super::layout::{Crown, Kind};
use super::memo::key_of;
use super::navigation::{self, Obstacle, Strip, Tongue};
use super::near::Near;
use super::piece::{Chunk, Piece};
use super::plan::{Built, Plan};
use super::span::Span;
use super::tree::Trunk;
use super::{bridge, ladder, props, slab, stair};
use crate::mesh::Ring;

/// Layers are drawn apart, so that an edit in one does not send the others' triangles again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub enum Layer {
    /// With their ways and trunks.
    Decks,
    /// With props.
    Houses,
    Crowns,
    /// It is not divided into squares.
    Navigation,
}

pub struct Job<'a> {
    pub layer: Layer,
    place: Vec3,
    pub key: u64,
    /// Only a crown can fail. This is its index.
    pub crown: Option<usize>,
    pub build: Box<dyn Fn() -> Built<Piece> + Send + Sync + 'a>,
}

impl<'a> Job<'a> {
    /// `inputs` are all that `build` depends on.
    fn new(
        layer: Layer,
        place: Vec3,
        inputs: impl Serialize,
        build: impl Fn() -> Piece + Send + Sync + 'a,
    ) -> Self {
        Self {
            layer,
            place,
            key: key_of((layer, inputs)),
            crown: None,
            build: Box::new(move || Ok(build())),
        }
    }

    pub fn cell(&self) -> IVec2 {
        (self.place.xz() / Chunk::SIDE).round().as_ivec2()
    }
}

pub fn of<'a>(plan: &'a Plan, fitouts: &'a [Fitout]) -> Vec<Job<'a>> {
    let (look, thickness, mut jobs) =
        (&plan.design.look, plan.layout.settings.floor_thickness, Vec::new());
    for (span, _) in plan.spans.iter().flatten() {
        let place = span.ends[0].midpoint(span.ends[1]);
        jobs.push(Job::new(Layer::Decks, place, (span, look.details), || match span.kind {
            Kind::Ladder => ladder::build(span),
            Kind::Bridge => bridge::build(span, look.details),
        }));
    }
    for laid in plan.stairs.iter().flatten() {
        let inputs = (laid.way.key, look.details, look.railing_style, thickness);
        let place = middle_of(&plan.decks[laid.upper]);
        jobs.push(Job::new(Layer::Decks, place, inputs, move || {
            stair::build(&laid.way, look, thickness)
        }));
    }
    for (deck, fitout) in plan.decks.iter().zip(fitouts) {
        add_deck(&mut jobs, plan, deck, fitout);
        add_furniture(&mut jobs, plan, deck, fitout);
    }
    for (key, limb) in &plan.limbs {
        let (center, foliage) = (limb.end().center, plan.layout.joints[limb.joint].foliage);
        jobs.push(Job::new(Layer::Decks, center, key, || limb.build()));
        if foliage > 0.0 {
            jobs.push(Job::new(Layer::Decks, center, (center, foliage), move || {
                crown::tuft(center, foliage)
            }));
        }
    }
    jobs.extend((0..plan.layout.crowns.len()).map(|index| crown_job(plan, index)));
    if look.use_navigation {
        jobs.extend(navigation_jobs(plan, fitouts));
    }
    jobs
}

fn middle_of(deck: &Deck) -> Vec3 {
    lift(deck.bounds.0.midpoint(deck.bounds.1), deck.height)
}

fn add_deck<'a>(jobs: &mut Vec<Job<'a>>, plan: &'a Plan, deck: &'a Deck, fitout: &'a Fitout) {
    let (design, settings) = (plan.design, &plan.layout.settings);
    let neighbours = &fitout.neighbours;
    // Most moves of a house move no lamp or post, and so leave its deck as it is.
    let placed = (!neighbours.houses.is_empty())
        .then(|| fittings::place(&fitout.opened(deck), neighbours, settings));
    let keys = neighbours.stairs.iter().map(|it| it.key);
    let style = (
        settings.floor_thickness,
        settings.railings,
        settings.lamp_spacing,
        design.scene.has_own_lamps,
    );
    let key = key_of((deck.key, &neighbours.spans, Vec::from_iter(keys), &placed, style));
    let inputs = (key, design.look.details, design.look.railing_style);
    jobs.push(Job::new(Layer::Decks, middle_of(deck), inputs, move || {
        let deck = fitout.opened(deck);
        let mut piece = slab::build(&deck, settings.floor_thickness);
        if design.look.details {
            slab::add_joists(&mut piece, &deck, settings.floor_thickness);
        }
        fittings::place(&deck, neighbours, settings).add_to(&mut piece, design);
        piece
    }));
    let supports = &*fitout.supports;
    if !supports.is_empty() {
        jobs.push(Job::new(Layer::Decks, middle_of(deck), supports, || supports.build()));
    }
}

fn add_furniture<'a>(jobs: &mut Vec<Job<'a>>, plan: &'a Plan, deck: &Deck, fitout: &'a Fitout) {
    for (house, doors) in fitout.neighbours.houses.iter().zip(&fitout.furniture.doors) {
        let is_inside = |trunk: &Trunk| house.outline.depth(trunk.center) > -trunk.radius - 1.0;
        let trunks: Vec<Trunk> =
            plan.near(house.bounds).trunks(house.roof_height()).filter(is_inside).collect();
        let (place, key) =
            (house.bounds.0.midpoint(house.bounds.1), key_of((house.key, doors, &trunks)));
        jobs.push(Job::new(Layer::Houses, place, key, move || house.build(doors, &trunks)));
    }
    let (placed, is_own) = (&fitout.furniture.props, plan.design.scene.has_own_props);
    if !placed.is_empty() {
        jobs.push(Job::new(Layer::Houses, middle_of(deck), (placed, is_own), move || {
            props::build(placed, is_own)
        }));
    }
}

/// What a crown grows from, and what it has to keep clear of.
pub struct CrownSite<'a> {
    plan: &'a Plan<'a>,
    crown: &'a Crown,
    foot: Ring,
    near: Near<'a>,
}

impl<'a> CrownSite<'a> {
    pub fn new(plan: &'a Plan, index: usize) -> Built<Self> {
        let crown = &plan.layout.crowns[index];
        let limb = crown
            .joint
            .and_then(|joint| plan.limbs.binary_search_by_key(&joint, |(_, limb)| limb.joint).ok());
        let foot =
            *plan.limbs[limb.ok_or("its parent has to be a joint at the end of a limb")?].1.end();
        let mut near = Near::default();
        if crown.transform.is_finite() {
            let (low, high) = crown::bounds(crown, foot.center);
            near =
                plan.some_near((low - Vec3::Y * plan.layout.settings.headroom, high), usize::MAX);
            near.houses.retain(|house| house.bounds.1.y > low.y);
            near.stairs.retain(|way| way.bounds.1.y > low.y);
        }
        Ok(Self { plan, crown, foot, near })
    }

    fn key(&self) -> u64 {
        let (near, settings) = (&self.near, &self.plan.layout.settings);
        let keys = near.decks.iter().map(|it| it.key).chain(near.stairs.iter().map(|it| it.key));
        let keys: Vec<u64> = keys.chain(near.houses.iter().map(|it| it.key)).collect();
        let own = Crown { name: String::new(), joint: None, ..*self.crown };
        key_of((own, self.foot, keys, &near.spans, settings.seed, settings.headroom))
    }

    fn obstacles(&self) -> impl Fn(Vec3, f32) -> bool {
        let (near, headroom) = (&self.near, self.plan.layout.settings.headroom);
        move |point, margin| {
            near.decks.iter().any(|deck| deck.blocks(point, headroom, margin))
                || near.spans.iter().any(|span| span.blocks(point, headroom, margin))
                || near.stairs.iter().any(|way| way.blocks(point, headroom + margin, margin))
                || near.is_in_house(point, margin)
        }
    }

    pub fn grow(&self) -> Built<Skeleton> {
        Skeleton::grow(self.crown, &self.foot, self.plan.layout.settings.seed, &self.obstacles())
    }
}

fn crown_job<'a>(plan: &'a Plan, index: usize) -> Job<'a> {
    let site = CrownSite::new(plan, index);
    let (place, key) = site.as_ref().map_or((Vec3::ZERO, 0), |site| (site.foot.center, site.key()));
    let build = move || {
        let site = site.as_ref().map_err(|cause| *cause)?;
        Ok(site.grow()?.build(site.crown, &site.obstacles()))
    };
    Job { layer: Layer::Crowns, place, key, crown: Some(index), build: Box::new(build) }
}

pub fn navigation_jobs<'a>(plan: &'a Plan, fitouts: &'a [Fitout]) -> Vec<Job<'a>> {
    let bridges = plan.spans.iter().flatten().map(|(span, _)| span).filter(|span| is_walked(span));
    let stairs =
        plan.stairs.iter().flatten().map(|laid| &laid.way).filter(|way| way.hindrance().is_none());
    let strips = bridges.map(Strip::of_span).chain(stairs.map(|way| Strip::of_stair(way)));
    let strip_job = |strip: Strip| {
        Job::new(Layer::Navigation, Vec3::ZERO, key_of(&strip), move || strip.build())
    };
    let mut jobs: Vec<Job> = strips.map(strip_job).collect();
    jobs.extend(plan.decks.iter().zip(fitouts).map(|(deck, fitout)| deck_navigation(deck, fitout)));
    let links = navigation::links(plan);
    jobs.push(Job::new(Layer::Navigation, Vec3::ZERO, key_of(&links), move || {
        let mut piece = Piece::default();
        piece.links.clone_from(&links);
        piece
    }));
    jobs
}

pub fn deck_navigation<'a>(deck: &'a Deck, fitout: &'a Fitout) -> Job<'a> {
    let (tongues, obstacles) = (tongues(fitout), obstacles(fitout));
    let stairs: Vec<u64> = fitout.neighbours.stairs.iter().map(|way| way.key).collect();
    let key = key_of((deck.key, stairs, &tongues, &obstacles));
    let build = move || {
        navigation::of_deck(&fitout.opened(deck), &fitout.neighbours.stairs, &tongues, &obstacles)
    };
    Job::new(Layer::Navigation, Vec3::ZERO, key, build)
}

fn is_walked(span: &Span) -> bool {
    span.kind == Kind::Bridge && span.hindrance().is_none()
}

fn tongues(fitout: &Fitout) -> Vec<Tongue> {
    let spans =
        fitout.neighbours.spans.iter().zip(&fitout.span_ends).filter(|(span, _)| is_walked(span));
    let spans = spans.map(|(span, &end)| {
        let arrival = span.arrival(end);
        Strip::of_span(span).tongue(end, arrival.inward, arrival.at.distance(span.ends[end]))
    });
    let stairs = fitout.down.iter().map(|way| (way, 0)).chain(fitout.up.iter().map(|way| (way, 1)));
    let stairs = stairs.filter(|(way, _)| way.hindrance().is_none());
    spans
        .chain(
            stairs.map(|(way, end)| {
                Strip::of_stair(way).tongue(end, way.arrivals()[end].inward, 0.0)
            }),
        )
        .collect()
}

fn obstacles(fitout: &Fitout) -> Vec<Obstacle> {
    let houses = fitout.neighbours.houses.iter().zip(&fitout.furniture.doors);
    let walls = houses.flat_map(|(house, doors)| house::solid_lengths(house, doors));
    let props = fitout.furniture.props.iter().filter(|it| it.prop != Prop::Banner).map(|it| {
        let Vec2 { x, y: radius } = it.prop.extent();
        let ends =
            [-1.0, 1.0].map(|side| it.place.transform_point3(Vec3::X * side * (x - radius)).xz());
        Obstacle { ends, radius }
    });
    let posts = fitout.posts.iter().map(|post| Obstacle { ends: [post.xz(); 2], radius: 0.15 });
    walls.map(|ends| Obstacle { ends, radius: 0.04 }).chain(props).chain(posts).collect()
}
