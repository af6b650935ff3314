//! Lays out a whole village from a size and a seed.

mod plots;

use glam::{UVec2, Vec2, Vec3Swizzles, uvec2};
use rayon::prelude::*;

use self::plots::{Plot, Use};
use super::deck::{self, lift};
use super::design::{Design, Look};
use super::fitout::Fitter;
use super::jobs;
use super::layout::Joint;
use super::layout::Settings;
use super::navigation;
use super::planner::Planner;
use super::woods::{Species, Woods};
use crate::random::Random;

/// Each tree with its decks has a square of at least this side.
const PLOT: f32 = 23.0;
/// The sizes that a village may be asked for in, in metres.
pub const SIZES: std::ops::RangeInclusive<f32> = PLOT..=320.0;
/// Neighbours differ in height by no more than this, so that stairs can join them.
const MOST_RISE: f32 = 3.6;
/// Decks are at least this far above the ground.
const CLEARANCE: f32 = 6.0;
const MOST_ROUNDS: usize = 24;

/// A village about the origin, from height 0 up. `ground` gives the ground's height at a place.
pub fn village(
    size: Vec2,
    seed: i64,
    settings: Settings,
    look: Look,
    ground: &mut dyn FnMut(Vec2) -> f32,
) -> Result<Design, String> {
    if !size.to_array().iter().all(|side| SIZES.contains(side)) {
        return Err(format!(
            "a village's sides have to be from {} to {} m, and are {size}",
            SIZES.start(),
            SIZES.end()
        ));
    }
    let mut random = Random::new(seed as u64);
    let counts = (size / PLOT).floor().as_uvec2();
    let mut plots = scatter(size, counts, &mut random, ground);
    let links = links(&plots, counts, &mut random);
    let (mut planner, mut fitter, mut design) =
        (Planner::default(), Fitter::default(), Design::default());
    // A plot where something cannot be walked is laid out anew, and more plainly each time.
    for _ in 0..MOST_ROUNDS {
        design = Design { look, ..Design::default() };
        design.layout.settings = settings;
        let mut owners: Vec<usize> = Vec::new();
        let mut floors = Vec::new();
        for (index, plot) in plots.iter().enumerate() {
            floors.push(design.layout.floors.len());
            let neighbours = links.iter().filter(|link| link.contains(&index));
            let ways = neighbours.map(|link| (plots[link[0] + link[1] - index].at - plot.at).xz());
            plot.add_to(&mut design, index, &Vec::from_iter(ways));
            owners.resize(design.layout.floors.len(), index);
        }
        for link in &links {
            let ends = link.map(|plot| floors[plot]);
            design.join(design.joins(ends)[0], ends, 1.5);
        }
        design.find_ground(&mut |from| Some(ground(from.xz())));
        let mut faulty: Vec<usize> = faulty_floors(&design, &mut planner, &mut fitter)
            .into_iter()
            .map(|floor| owners[floor])
            .collect();
        faulty.sort_unstable();
        faulty.dedup();
        if faulty.is_empty() {
            break;
        }
        for plot in faulty {
            plots[plot].attempt += 1;
        }
    }
    design.scene = Default::default();
    design.woods = woods_of(&design.layout.joints, &mut Random::new(seed as u64));
    Ok(design)
}

/// Most of a village's trees are of one broad species, and the others of two more.
fn woods_of(joints: &[Joint], random: &mut Random) -> Woods {
    let choices: [&[&str]; 3] =
        [&["oak", "camphor"], &["cherry", "maple", "willow"], &["pine", "cedar", "maple"]];
    let mut names = choices.map(|names| names[random.index(names.len())]).to_vec();
    names.dedup();
    let roots = (0..joints.len()).filter(|&joint| joints[joint].parent.is_none());
    let joints =
        roots.map(|root| (root, [0, 0, 0, 1, 1, 2][random.index(6)] % names.len())).collect();
    Woods {
        species: names.into_iter().filter_map(Species::named).collect(),
        joints,
        ..Woods::default()
    }
}

/// The floors at ways that cannot be walked, and those that are cut in two.
fn faulty_floors(design: &Design, planner: &mut Planner, fitter: &mut Fitter) -> Vec<usize> {
    let plan = planner.plan(design);
    let bridges = design.layout.bridges.iter().zip(&plan.spans);
    let bridges =
        bridges.filter(|(_, span)| span.is_none_or(|(span, _)| span.hindrance().is_some()));
    let stairs = design.stairs.iter().zip(&plan.stairs);
    let stairs =
        stairs.filter(|(_, laid)| !laid.as_ref().is_ok_and(|laid| laid.way.hindrance().is_none()));
    let ends = bridges.map(|(it, _)| it.floors).chain(stairs.map(|(it, _)| it.floors));
    let fitouts = fitter.fit_out(&plan);
    let is_cut = |&floor: &usize| {
        let Ok(home) = plan.home(Some(floor)) else { return true };
        let job = jobs::deck_navigation(&fitouts[home.deck]);
        (job.build)().is_ok_and(|piece| navigation::parts(&piece.walkable).len() != 1)
    };
    let cut: Vec<usize> = (0..design.layout.floors.len()).into_par_iter().filter(is_cut).collect();
    ends.flatten().flatten().chain(cut).collect()
}

/// A plot in each square of a grid, on a hill that rises to one side.
fn scatter(
    size: Vec2,
    counts: UVec2,
    random: &mut Random,
    ground: &mut dyn FnMut(Vec2) -> f32,
) -> Vec<Plot> {
    let (cell, uphill) = (size / counts.as_vec2(), Vec2::from_angle(random.within(0.0..6.3)));
    let plaza = (counts - 1 + uvec2(random.index(2) as u32, random.index(2) as u32)) / 2;
    let (mut uses, mut plots) = (Vec::new(), Vec::new());
    for index in 0..counts.x * counts.y {
        let square = uvec2(index % counts.x, index / counts.x);
        if uses.is_empty() {
            uses = Use::MIX.to_vec();
        }
        let is_plaza = square % 6 == plaza % 6;
        let purpose =
            if is_plaza { Use::Plaza } else { uses.swap_remove(random.index(uses.len())) };
        let slack = if is_plaza { Vec2::ZERO } else { (cell - 17.6).min(Vec2::splat(9.0)) / 2.0 };
        let jitter = Vec2::new(random.within(-1.0..1.0), random.within(-1.0..1.0));
        let at = (square.as_vec2() + 0.5) * cell - size / 2.0 + jitter * slack;
        let height = 4.5 + 3.6 * (at.dot(uphill) / 24.0).sin() + random.within(-0.9..0.9);
        let ground = ground(at);
        let at = lift(at, height.max(ground + CLEARANCE));
        plots.push(Plot { at, ground, purpose, seed: random.index(1 << 30) as u64, attempt: 0 });
    }
    // Raising the lower of two keeps both above the ground.
    for _ in 0..counts.max_element() {
        for [a, b] in neighbours(counts).flat_map(|[a, b]| [[a, b], [b, a]]) {
            plots[a].at.y = plots[a].at.y.max(plots[b].at.y - MOST_RISE);
        }
    }
    let depth = |plot: &Plot| plot.at.y - plot.ground;
    let landings =
        plots.iter_mut().filter(|plot| plot.purpose == Use::Landing && depth(plot) < 30.0);
    if let Some(plot) = landings.min_by(|a, b| depth(a).total_cmp(&depth(b))) {
        plot.purpose = Use::Gate;
    }
    plots
}

fn neighbours(counts: UVec2) -> impl Iterator<Item = [usize; 2]> {
    let columns = counts.x as usize;
    (0..columns * counts.y as usize).flat_map(move |index| {
        let before = [(index % columns > 0).then(|| index - 1), index.checked_sub(columns)];
        before.into_iter().flatten().map(move |other| [other, index])
    })
}

/// The shortest links that join all plots, all of the plaza's, and some more that make round walks.
fn links(plots: &[Plot], counts: UVec2, random: &mut Random) -> Vec<[usize; 2]> {
    let length = |&[a, b]: &[usize; 2]| {
        let is_plaza = [a, b].iter().any(|&plot| plots[plot].purpose == Use::Plaza);
        if is_plaza { 0.0 } else { plots[a].at.distance(plots[b].at) }
    };
    let mut pairs: Vec<[usize; 2]> = neighbours(counts).collect();
    pairs.sort_by(|a, b| length(a).total_cmp(&length(b)));
    let (mut links, mut parts) = (Vec::new(), plots.len());
    for pair in pairs {
        let joined = deck::groups(plots.len(), links.iter().copied().chain([pair])).len();
        if joined < parts || random.share() < 0.35 {
            links.push(pair);
            parts = joined;
        }
    }
    links
}
