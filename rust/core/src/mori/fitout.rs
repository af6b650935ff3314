//! What each deck gets once the ways and houses are placed: openings, supports, railings, doors and props.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::clearance::Arrival;
use super::deck::{Deck, Floor, Index};
use super::fittings::{self, Fittings, Neighbours};
use super::house::{Door, doors};
use super::memo::{Memo, key_of};
use super::near::{self, Near};
use super::plan::Plan;
use super::scatter::{Placed, Yard};
use super::stair::Stairway;
use super::supports::Supports;

/// A deck has many neighbours if it is made of many floors.
const MOST_NEAR: usize = 256;

/// All that belongs to one deck.
#[derive(Default)]
pub struct Fitout<'a> {
    /// With holes for stairs to come up through.
    pub deck: Arc<Deck>,
    pub fittings: Arc<Fittings>,
    pub neighbours: Neighbours<'a>,
    /// The stairs that go down from it, and those that go up.
    pub down: Vec<&'a Stairway>,
    pub up: Vec<&'a Stairway>,
    /// Each of `neighbours.spans` with its end that is here.
    pub span_ends: Vec<usize>,
    pub supports: Arc<Supports>,
    /// The feet of other decks' posts that stand on it.
    pub posts: Vec<Vec3>,
    pub furniture: Arc<Furniture>,
}

#[derive(Default)]
pub struct Furniture {
    /// For each of its houses.
    pub doors: Vec<Vec<Door>>,
    pub props: Vec<Placed>,
}

impl Fitout<'_> {
    /// Where people step on to this deck.
    fn arrivals(&self) -> Vec<Arrival> {
        let spans =
            self.neighbours.spans.iter().zip(&self.span_ends).map(|(span, &end)| span.arrival(end));
        let heads = self.down.iter().map(|way| way.arrivals()[0]);
        spans.chain(heads).chain(self.up.iter().map(|way| way.arrivals()[1])).collect()
    }
}

/// Remembers the results of each stage under a hash of their inputs, as the `Planner` does.
#[derive(Default)]
pub struct Fitter {
    opened: Memo<Deck>,
    fittings: Memo<Fittings>,
    supports: Memo<Supports>,
    furniture: Memo<Furniture>,
}

impl Fitter {
    /// For each of the plan's decks.
    pub fn fit_out<'a>(&mut self, plan: &'a Plan) -> Vec<Fitout<'a>> {
        let mut fitouts: Vec<Fitout> = plan
            .decks
            .iter()
            .map(|deck| Fitout { deck: deck.clone(), ..Fitout::default() })
            .collect();
        for &(span, decks) in plan.spans.iter().flatten() {
            for (end, deck) in decks.into_iter().enumerate() {
                fitouts[deck].neighbours.spans.push(span);
                fitouts[deck].span_ends.push(end);
            }
        }
        for laid in plan.stairs.iter().flatten() {
            fitouts[laid.upper].down.push(&laid.way);
            if let Some(lower) = laid.lower {
                fitouts[lower].up.push(&laid.way);
            }
        }
        for fitout in &mut fitouts {
            fitout.neighbours.stairs = [&fitout.down[..], &fitout.up].concat();
        }
        for (house, deck) in &plan.houses {
            fitouts[*deck].neighbours.houses.push(house);
        }
        self.open_decks(&mut fitouts);
        self.add_fittings(plan, &mut fitouts);
        if plan.design.look.details || plan.design.look.stand_on_terrain {
            self.add_supports(plan, &mut fitouts);
        }
        self.add_furniture(plan, &mut fitouts);
        fitouts
    }

    /// Cuts the holes that stairs go down through.
    fn open_decks(&mut self, fitouts: &mut [Fitout]) {
        let job = |(index, fitout): (usize, &Fitout)| {
            let openings = fitout.down.iter().filter(|way| !way.opening.is_empty());
            let keys: Vec<u64> = openings.map(|way| way.key).collect();
            let key = key_of((fitout.deck.key, &keys));
            (!keys.is_empty()).then_some((key, (key, index)))
        };
        let jobs: Vec<_> = fitouts.iter().enumerate().filter_map(job).collect();
        let all = self.opened.resolve(&jobs, |&(key, index)| {
            let Fitout { deck, down, .. } = &fitouts[index];
            deck.opened(key, down.iter().map(|way| &way.opening))
        });
        for ((_, (_, index)), deck) in jobs.into_iter().zip(all) {
            fitouts[index].deck = deck;
        }
    }

    /// Railings and lamps, with gaps where ways arrive.
    fn add_fittings(&mut self, plan: &Plan, fitouts: &mut [Fitout]) {
        let settings = &plan.layout.settings;
        let style = (settings.floor_thickness, settings.railings, settings.lamp_spacing);
        let key = |Fitout { deck, neighbours, .. }: &Fitout| {
            let stairs = neighbours.stairs.iter().map(|way| way.key);
            let keys: Vec<u64> = stairs.chain(neighbours.houses.iter().map(|it| it.key)).collect();
            key_of((deck.key, &neighbours.spans, keys, style))
        };
        let jobs: Vec<_> = fitouts.iter().map(|fitout| (key(fitout), fitout)).collect();
        let all =
            self.fittings.resolve(&jobs, |it| fittings::place(&it.deck, &it.neighbours, settings));
        for (fitout, fittings) in fitouts.iter_mut().zip(all) {
            fitout.fittings = fittings;
        }
    }

    /// Struts to trunks, and posts down to the ground or to another deck.
    fn add_supports(&mut self, plan: &Plan, fitouts: &mut [Fitout]) {
        let (look, terrain) = (plan.design.look, &plan.design.scene.terrain);
        let mut floors = vec![Vec::new(); plan.decks.len()];
        for home in plan.homes.iter().flatten().filter(|_| look.stand_on_terrain) {
            floors[home.deck].push(&home.floor);
        }
        let job = |(index, deck): (usize, &Arc<Deck>)| {
            let depth = if look.stand_on_terrain { 100.0 } else { 8.0 };
            let near = plan.some_near(near::around(deck, depth, -0.4), MOST_NEAR);
            let ground: Vec<u64> =
                floors[index].iter().map(|floor| terrain.key(floor.index)).collect();
            (key_of((fitouts[index].deck.key, near.key, ground, look.details)), (index, near))
        };
        let jobs: Vec<_> = plan.decks.iter().enumerate().map(job).collect();
        let all = self.supports.resolve(&jobs, |(index, near)| {
            let floors = &floors[*index];
            let ground = |at: Vec2| {
                let floor = floors.iter().find(|floor| floor.outline.contains(at));
                terrain.height(floor.unwrap_or(&floors[0]).index, at)
            };
            Supports::find(
                &fitouts[*index].deck,
                near,
                look.details,
                look.stand_on_terrain.then_some(&ground),
            )
        });
        for (index, supports) in all.into_iter().enumerate() {
            for &[_, foot] in &supports.posts {
                let below = plan.decks_near((foot, foot)).into_iter();
                for deck in below {
                    fitouts[deck].posts.push(foot);
                }
            }
            fitouts[index].supports = supports;
        }
    }

    /// Doors, and then props. This comes last, since both keep clear of all the rest.
    fn add_furniture(&mut self, plan: &Plan, fitouts: &mut [Fitout]) {
        let (density, seed) = (plan.design.look.prop_density, plan.layout.settings.seed);
        let taken = &plan.design.scene.taken;
        let taken_index = Index::new(taken.iter().map(|&at| (at, at)));
        let mut bare: Vec<Vec<&Floor>> = vec![Vec::new(); fitouts.len()];
        for home in plan.design.scene.bare_floors.iter().flat_map(|&floor| plan.home(Some(floor))) {
            bare[home.deck].push(&home.floor);
        }
        let job = |index: usize| {
            let (deck, fitout) = (&plan.decks[index], &fitouts[index]);
            let bounds = near::around(deck, 1.0, 4.5);
            let near = plan.some_near(bounds, MOST_NEAR);
            let users =
                taken_index.some_near(bounds, 4 * MOST_NEAR).into_iter().map(|at| taken[at]);
            let taken: Vec<Vec3> = users.chain(fitout.posts.iter().copied()).collect();
            let houses: Vec<u64> = fitout.neighbours.houses.iter().map(|house| house.key).collect();
            let bare: Vec<u64> = bare[index].iter().map(|floor| floor.key).collect();
            (
                key_of((deck.key, near.key, houses, bare, &taken, density, seed)),
                (index, near, taken),
            )
        };
        let is_furnished =
            |&index: &usize| density > 0.0 || !fitouts[index].neighbours.houses.is_empty();
        let jobs: Vec<_> = (0..fitouts.len()).filter(is_furnished).map(job).collect();
        let all =
            self.furniture.resolve(&jobs, |(index, near, taken): &(usize, Near, Vec<Vec3>)| {
                let fitout = &fitouts[*index];
                let (deck, arrivals) = (&*fitout.deck, fitout.arrivals());
                let houses = &fitout.neighbours.houses;
                let posts: Vec<Vec2> = fitout.posts.iter().map(|post| post.xz()).collect();
                let doors: Vec<_> = houses
                    .iter()
                    .map(|it| doors::find(it, deck, &arrivals, &posts, near))
                    .collect();
                let houses: Vec<_> =
                    houses.iter().copied().zip(doors.iter().map(Vec::as_slice)).collect();
                let yard = Yard { deck, near, houses: &houses, taken };
                let mut props =
                    if density > 0.0 { yard.scatter(seed, density) } else { Vec::new() };
                props.retain(|it| {
                    bare[*index]
                        .iter()
                        .all(|floor| floor.outline.depth(it.place.translation.xz()) < -0.3)
                });
                Furniture { doors, props }
            });
        for ((_, (index, ..)), furniture) in jobs.iter().zip(all) {
            fitouts[*index].furniture = furniture;
        }
    }
}
