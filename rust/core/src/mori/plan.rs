//! Where everything in a village goes.

use std::sync::Arc;

use super::clearance::Bounds;
use super::deck::{Deck, Floor, Index, lift};
use super::design::Design;
use super::house::Building;
use super::layout::{Fault, Layout};
use super::memo::key_of;
use super::near::Near;
use super::span::Span;
use super::stair::{Laid, Stairway};
use super::tree::Limb;

/// A place is checked against no more than this many of each kind of thing, so that a heap stays quick.
pub const MOST_NEAR: usize = 64;

pub type Built<T> = Result<T, &'static str>;

/// A sound floor, and the index of the deck that it is part of.
#[derive(Clone)]
pub struct Home {
    pub floor: Floor,
    pub deck: usize,
}

pub struct Plan<'a> {
    pub design: &'a Design,
    pub layout: &'a Layout,
    pub limbs: Vec<(u64, Limb)>,
    /// For each joint of a tree that has a species: the tree's root, and the species.
    pub trees: Vec<Option<(usize, usize)>>,
    pub decks: Vec<Arc<Deck>>,
    /// For each of the layout's floors.
    pub homes: Vec<Option<Home>>,
    /// For each of the layout's bridges, with the decks that it joins.
    pub spans: Vec<Option<(Span, [usize; 2])>>,
    /// For each of the design's stairs.
    pub stairs: Vec<Built<Laid>>,
    /// Each with its deck.
    pub houses: Vec<(Arc<Building>, usize)>,
    /// For each of the design's houses.
    pub house_faults: Vec<Option<&'static str>>,
    pub faults: Vec<Fault>,
    limb_index: Index,
    deck_index: Index,
    span_index: Index,
    stair_index: Index,
    house_index: Index,
}

impl<'a> Plan<'a> {
    pub fn new(
        design: &'a Design,
        limbs: Vec<(u64, Limb)>,
        limb_index: Index,
        decks: Vec<Arc<Deck>>,
        homes: Vec<Option<Home>>,
        faults: Vec<Fault>,
    ) -> Self {
        let below = 2.5 * design.layout.settings.floor_thickness;
        let deck_index = Index::new(decks.iter().map(|deck| {
            (lift(deck.bounds.0, deck.height - below), lift(deck.bounds.1, deck.height + 1.0))
        }));
        let (spans, stairs, houses, house_faults, span_index, stair_index, house_index) =
            Default::default();
        let layout = &design.layout;
        Self {
            design,
            layout,
            limbs,
            trees: design.woods.trees(&layout.joints),
            decks,
            homes,
            spans,
            stairs,
            houses,
            house_faults,
            faults,
            limb_index,
            deck_index,
            span_index,
            stair_index,
            house_index,
        }
    }

    pub fn set_spans(&mut self, spans: Vec<Option<(Span, [usize; 2])>>) {
        let laid = spans
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((index, it.as_ref()?.0.bounds())));
        (self.span_index, self.spans) = (Index::numbered(laid), spans);
    }

    pub fn set_houses(&mut self, houses: Vec<(Arc<Building>, usize)>) {
        (self.house_index, self.houses) =
            (Index::new(houses.iter().map(|(house, _)| house.bounds)), houses);
    }

    pub fn add_stair(&mut self, laid: Built<Laid>) {
        for laid in laid.iter() {
            self.stair_index.add(laid.way.bounds, self.stairs.len());
        }
        self.stairs.push(laid);
    }

    /// Its tree's root and species, if it has one.
    pub fn tree_of_crown(&self, index: usize) -> Option<(usize, usize)> {
        *self.trees.get(self.layout.crowns[index].joint?)?
    }

    pub fn home(&self, floor: Option<usize>) -> Built<&Home> {
        let home = floor.and_then(|floor| self.homes.get(floor));
        let home = home.ok_or("it needs a from_floor and a to_floor under the same generator")?;
        home.as_ref().ok_or("one of its floors is faulty")
    }

    /// Of a sound floor.
    pub fn deck_of(&self, floor: usize) -> &Deck {
        &self.decks[self.home(Some(floor)).expect("the floor is sound").deck]
    }

    pub fn decks_near(&self, bounds: Bounds) -> Vec<usize> {
        self.deck_index.some_near(bounds, MOST_NEAR)
    }

    pub fn stairs_near(&self, bounds: Bounds) -> Vec<&Stairway> {
        let near = self.stair_index.some_near(bounds, MOST_NEAR).into_iter();
        near.flat_map(|index| &self.stairs[index]).map(|laid| &*laid.way).collect()
    }

    pub fn near(&self, bounds: Bounds) -> Near<'_> {
        self.some_near(bounds, MOST_NEAR)
    }

    /// With no more than `most` of each kind.
    pub fn some_near(&self, bounds: Bounds, most: usize) -> Near<'_> {
        let [limbs, decks, spans, stairs, houses] = [
            &self.limb_index,
            &self.deck_index,
            &self.span_index,
            &self.stair_index,
            &self.house_index,
        ]
        .map(|index| index.some_near(bounds, most));
        let mut near = Near {
            key: 0,
            limbs: limbs.iter().map(|&limb| &self.limbs[limb].1).collect(),
            decks: decks.iter().map(|&deck| &*self.decks[deck]).collect(),
            spans: spans.iter().filter_map(|&span| Some(self.spans[span]?.0)).collect(),
            stairs: stairs
                .iter()
                .flat_map(|&stair| &self.stairs[stair])
                .map(|it| &*it.way)
                .collect(),
            houses: houses.iter().map(|&house| &*self.houses[house].0).collect(),
            floor_thickness: self.layout.settings.floor_thickness,
        };
        let keys = (limbs.iter().map(|&limb| self.limbs[limb].0))
            .chain(near.decks.iter().map(|deck| deck.key))
            .chain(near.stairs.iter().map(|way| way.key))
            .chain(near.houses.iter().map(|house| house.key));
        near.key = key_of((Vec::from_iter(keys), &near.spans, near.floor_thickness));
        near
    }
}
