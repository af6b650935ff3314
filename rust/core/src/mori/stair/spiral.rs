//! Finds a place for a spiral: round a trunk if there is one, and else round a post of its own.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3Swizzles};

use super::path::Pitch;
use super::site::{Bottom, Site};
use super::{Stairway, Station};
use crate::mori::clearance::HEADROOM;
use crate::mori::deck::lift;
use crate::mori::tree::Trunk;

/// The middle of the way is at least this far from the axis, or one turn would leave no headroom
/// and no deck to step off onto.
const LEAST_RADIUS: f32 = 1.3;
const NEWEL: f32 = 0.42;
/// It widens round buttresses by no more than this for each metre down.
const MOST_FLARE: f32 = 0.3;
const HEADINGS: u8 = 24;

/// What it winds round.
struct Core {
    /// At the head's height, and at the foot's.
    axis: [Vec2; 2],
    /// The radius that is kept clear, at even heights from the head down.
    clearances: Vec<f32>,
    is_trunk: bool,
}

pub fn find(site: &Site) -> Option<Stairway> {
    let cores: Vec<Core> = trunks(site).chain(newels(site)).collect();
    let mut starts: Vec<(f32, &Core, f32, f32)> = Vec::new();
    for core in &cores {
        for (heading, hand) in (0..HEADINGS).flat_map(|heading| [(heading, 1.0), (heading, -1.0)]) {
            let angle = f32::from(heading) / f32::from(HEADINGS) * TAU;
            let head = core.axis[0] + Vec2::from_angle(angle) * radius(site, core, 0.0);
            let foot =
                site.chosen_foot().map(|_| wind(site, core, angle, hand).arrivals()[1].at.xz());
            let room = site.top.floor.depth(head).min(3.0);
            let cost = if core.is_trunk { 0.0 } else { 30.0 } - room
                + 4.0 * site.miss(head, foot.unwrap_or(head));
            if room > 0.0 {
                starts.push((cost, core, angle, hand));
            }
        }
    }
    starts.sort_by(|a, b| a.0.total_cmp(&b.0));
    site.first_sound(starts.into_iter().map(|(_, core, angle, hand)| wind(site, core, angle, hand)))
}

fn trunks<'a>(site: &'a Site) -> impl Iterator<Item = Core> + 'a {
    let top = site.top.deck.height - 0.6;
    let through = site.near.trunks(top).filter(|it| site.top.floor.depth(it.center) > -it.girth);
    through.take(4).filter_map(move |trunk| {
        let foot = site.foot_height(trunk.center) + 0.2;
        let levels = ((top - foot) / 0.5).ceil().clamp(1.0, 200.0);
        let step = (top - foot) / levels;
        let mut line: Vec<Trunk> = vec![trunk];
        for level in 1..=levels as usize {
            let (above, height) = (line[level - 1], top - step * level as f32);
            // On a slope, the tree's foot may be above the stair's.
            let is_at_foot = height < foot + 1.5;
            line.push(
                site.near.follow(above, height + step, height).or(is_at_foot.then_some(above))?,
            );
        }
        let axis = [trunk.center, line[line.len() - 1].center];
        let clearance = |(level, it): (usize, &Trunk)| {
            it.girth + it.center.distance(axis[0].lerp(axis[1], level as f32 / levels)) + 0.06
        };
        let needs: Vec<f32> = line.iter().enumerate().map(clearance).collect();
        let eased = |level: usize| {
            let need = |(other, need): (usize, &f32)| {
                let above = (level as f32 - other as f32) * step;
                need - MOST_FLARE * (above - HEADROOM).max(-above).max(0.0)
            };
            needs.iter().enumerate().map(need).fold(0.0, f32::max)
        };
        Some(Core { axis, clearances: (0..needs.len()).map(eased).collect(), is_trunk: true })
    })
}

fn newels<'a>(site: &'a Site) -> impl Iterator<Item = Core> + 'a {
    let floor = match site.bottom {
        Bottom::Deck(landing) => site.top.floor.inset(-1.0).within(&landing.floor.inset(-1.0)),
        Bottom::Ground(..) => site.top.floor.clone(),
    };
    let places: Vec<Vec2> = floor.grid(0.8, 6).filter(|&at| floor.contains(at)).collect();
    let beside = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter();
    let chosen = beside.filter_map(|way| Some(site.top.chosen? + way * LEAST_RADIUS));
    let is_free =
        |&at: &Vec2| !site.near.is_in_trunk(at, site.top.deck.height - 1.0, site.width + NEWEL);
    let core = |at| Core { axis: [at; 2], clearances: vec![NEWEL; 2], is_trunk: false };
    places.into_iter().chain(chosen).filter(is_free).map(core)
}

/// Of the middle of the way, at a share of the way down.
fn radius(site: &Site, core: &Core, share: f32) -> f32 {
    let place = share.clamp(0.0, 0.9999) * (core.clearances.len() - 1) as f32;
    let [above, below] = [0, 1].map(|next| core.clearances[place as usize + next]);
    (above + (below - above) * place.fract() + site.width / 2.0).max(LEAST_RADIUS)
}

fn wind(site: &Site, core: &Core, angle: f32, hand: f32) -> Stairway {
    let down_to = |foot: f32| {
        let (head, mut angle) = (site.head_height(), angle);
        let pitch = Pitch::new(site.kind, (head - foot).clamp(0.05, 100.0));
        let mut height = head;
        let station = |drop: f32| {
            height -= drop;
            let share = (head - height) / (pitch.rise * pitch.steps as f32);
            let (radius, outward) = (radius(site, core, share), Vec2::from_angle(angle));
            angle += hand * pitch.going / radius;
            let at = core.axis[0].lerp(core.axis[1], share) + outward * radius;
            Station { at: lift(at, height), aside: -outward * hand * site.width / 2.0 }
        };
        let drops = [0.0; 2].into_iter().chain(pitch.drops(pitch.steps)).chain([0.0]);
        drops.map(station).collect::<Vec<Station>>()
    };
    let rounds = if matches!(site.bottom, Bottom::Ground(..)) { 4 } else { 0 };
    let stations = (0..rounds).fold(down_to(site.foot_height(core.axis[1])), |stations, _| {
        down_to(site.foot_height(stations[stations.len() - 1].at.xz()))
    });
    let heights = [stations[0].at.y, stations[stations.len() - 1].at.y];
    let axis = Some([0, 1].map(|end| lift(core.axis[end], heights[end])));
    let newel = if core.is_trunk { 0.0 } else { NEWEL - 0.04 };
    Stairway { axis, newel, ..Stairway::new(site.kind, site.width, stations) }
}
