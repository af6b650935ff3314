//! The jobs that build a plan. Each has a key, which stays the same for as long as its piece does.

use glam::{IVec2, Vec3, Vec3Swizzles};
use serde::Serialize;

use super::crown_site::CrownSite;
use super::deck::{Deck, lift};
use super::fitout::Fitout;
use super::layout::Kind;
use super::memo::key_of;
use super::navigation::{self, Strip};
use super::piece::{Chunk, Piece};
use super::plan::{Built, Plan};
use super::tree::Trunk;
use super::tree_site::TreeSite;
use super::walkways::{is_walked, obstacles, tongues};
use super::{bridge, crown, ladder, props, slab, stair};

/// Layers are drawn apart, so that an edit in one does not send the others' triangles again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub enum Layer {
    /// With their ways and trunks.
    Decks,
    /// With props.
    Houses,
    /// Of trees that have no species.
    Crowns,
    /// It is not divided into squares.
    Navigation,
    /// Each tree that has a species is a batch of its own.
    Trees,
}

pub struct Job<'a> {
    pub layer: Layer,
    /// Its square of the map. A tree has its root's index here instead.
    pub cell: IVec2,
    pub key: u64,
    /// Only crowns can fail. These are their indices.
    pub crowns: Vec<usize>,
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
            cell: cell_of(place),
            key: key_of((layer, inputs)),
            crowns: Vec::new(),
            build: Box::new(move || Ok(build())),
        }
    }
}

fn cell_of(place: Vec3) -> IVec2 {
    (place.xz() / Chunk::SIDE).round().as_ivec2()
}

/// A job is only a description. The builder runs those whose keys it has not seen.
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
    for fitout in fitouts {
        add_deck(&mut jobs, plan, fitout);
        add_furniture(&mut jobs, plan, fitout);
    }
    // A tree that has a species is one job, so its limbs and crowns are left out here.
    for (key, limb) in plan.limbs.iter().filter(|(_, limb)| plan.trees[limb.joint].is_none()) {
        let (center, foliage) = (limb.end().center, plan.layout.joints[limb.joint].foliage);
        jobs.push(Job::new(Layer::Decks, center, key, || limb.build()));
        if foliage > 0.0 {
            jobs.push(Job::new(Layer::Decks, center, (center, foliage), move || {
                crown::tuft(center, foliage)
            }));
        }
    }
    let trees = TreeSite::all(plan);
    let is_plain = |&index: &usize| {
        plan.tree_of_crown(index).is_none_or(|(root, _)| !trees.contains_key(&root))
    };
    jobs.extend((0..plan.layout.crowns.len()).filter(is_plain).map(|index| crown_job(plan, index)));
    jobs.extend(trees.into_iter().map(tree_job));
    if look.use_navigation {
        jobs.extend(navigation_jobs(plan, fitouts));
    }
    jobs
}

fn middle_of(deck: &Deck) -> Vec3 {
    lift(deck.bounds.0.midpoint(deck.bounds.1), deck.height)
}

/// Its slab, railings and supports are apart, so that moving a bridge does not build the slab
/// again.
fn add_deck<'a>(jobs: &mut Vec<Job<'a>>, plan: &'a Plan, fitout: &'a Fitout) {
    let (design, deck, thickness) =
        (plan.design, &fitout.deck, plan.layout.settings.floor_thickness);
    let inputs = (deck.key, thickness, design.look.details);
    jobs.push(Job::new(Layer::Decks, middle_of(deck), inputs, move || {
        let mut piece = slab::build(deck, thickness);
        if design.look.details {
            slab::add_joists(&mut piece, deck, thickness);
        }
        piece
    }));
    let fittings = &*fitout.fittings;
    if !fittings.is_empty() {
        let style = (design.look.details, design.look.railing_style, design.scene.has_own_lamps);
        jobs.push(Job::new(Layer::Decks, middle_of(deck), (fittings, style), || {
            fittings.build(design)
        }));
    }
    let supports = &*fitout.supports;
    if !supports.is_empty() {
        jobs.push(Job::new(Layer::Decks, middle_of(deck), supports, || supports.build()));
    }
}

fn add_furniture<'a>(jobs: &mut Vec<Job<'a>>, plan: &'a Plan, fitout: &'a Fitout) {
    for (house, doors) in fitout.neighbours.houses.iter().zip(&fitout.furniture.doors) {
        let is_inside = |trunk: &Trunk| house.outline.depth(trunk.center) > -trunk.radius - 1.0;
        // Only those that pass through its roof, so that no other changes its key.
        let trunks: Vec<Trunk> =
            plan.near(house.bounds).trunks(house.roof_height()).filter(is_inside).collect();
        let (place, key) =
            (house.bounds.0.midpoint(house.bounds.1), key_of((house.key, doors, &trunks)));
        jobs.push(Job::new(Layer::Houses, place, key, move || house.build(doors, &trunks)));
    }
    let (placed, is_own) = (&fitout.furniture.props, plan.design.scene.has_own_props);
    if !placed.is_empty() {
        jobs.push(Job::new(Layer::Houses, middle_of(&fitout.deck), (placed, is_own), move || {
            props::build(placed, is_own)
        }));
    }
}

fn crown_job<'a>(plan: &'a Plan, index: usize) -> Job<'a> {
    let site = CrownSite::new(plan, index);
    let (place, key) = site.as_ref().map_or((Vec3::ZERO, 0), |site| (site.foot.center, site.key()));
    let build = move || site.as_ref().map_err(|cause| *cause)?.build();
    Job {
        layer: Layer::Crowns,
        cell: cell_of(place),
        key,
        crowns: vec![index],
        build: Box::new(build),
    }
}

fn tree_job((root, site): (usize, TreeSite)) -> Job {
    let (key, crowns) = (site.key(), site.crowns.iter().map(|(index, _)| *index).collect());
    let build = Box::new(move || Ok(site.build()));
    Job { layer: Layer::Trees, cell: IVec2::new(root as i32, 0), key, crowns, build }
}

/// Ways that cannot be walked are left out, so that no agent gets stuck on one.
fn navigation_jobs<'a>(plan: &'a Plan, fitouts: &'a [Fitout]) -> Vec<Job<'a>> {
    let bridges = plan.spans.iter().flatten().map(|(span, _)| span).filter(|span| is_walked(span));
    let stairs =
        plan.stairs.iter().flatten().map(|laid| &laid.way).filter(|way| way.hindrance().is_none());
    let strips = bridges.map(Strip::of_span).chain(stairs.map(|way| Strip::of_stair(way)));
    let strip_job = |strip: Strip| {
        Job::new(Layer::Navigation, Vec3::ZERO, key_of(&strip), move || strip.build())
    };
    let mut jobs: Vec<Job> = strips.map(strip_job).collect();
    jobs.extend(fitouts.iter().map(deck_navigation));
    let links = navigation::links(plan);
    jobs.push(Job::new(Layer::Navigation, Vec3::ZERO, key_of(&links), move || {
        let mut piece = Piece::default();
        piece.links.clone_from(&links);
        piece
    }));
    jobs
}

pub fn deck_navigation<'a>(fitout: &'a Fitout) -> Job<'a> {
    let (tongues, obstacles) = (tongues(fitout), obstacles(fitout));
    let stairs: Vec<u64> = fitout.neighbours.stairs.iter().map(|way| way.key).collect();
    let key = key_of((fitout.deck.key, stairs, &tongues, &obstacles));
    let build =
        move || navigation::of_deck(&fitout.deck, &fitout.neighbours.stairs, &tongues, &obstacles);
    Job::new(Layer::Navigation, Vec3::ZERO, key, build)
}
