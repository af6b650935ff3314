//! Where everything in a village goes, and the jobs that build it.

use std::sync::Arc;

use glam::Vec3;

use super::crown;
use super::deck::{Deck, Index, lift};
use super::layout::{Crown, Fault, Layout, Marker};
use super::memo::key_of;
use super::span::Span;
use super::tree::Limb;
use crate::mesh::Ring;

pub type Built<T> = Result<T, &'static str>;

pub struct Plan<'a> {
    pub layout: &'a Layout,
    pub limbs: Vec<(u64, Limb)>,
    pub decks: Vec<(u64, Arc<Deck>)>,
    /// For each of the layout's bridges, with the decks that it joins.
    pub spans: Vec<Option<(Span, [usize; 2])>>,
    pub faults: Vec<Fault>,
}

pub enum Job<'a> {
    Deck(&'a Deck, Vec<Span>),
    Span(Span),
    Limb(&'a Limb),
    Tuft(Vec3, f32),
    Crown(usize, Site<'a>),
}

/// What a crown grows from, and what it has to keep clear of.
pub struct Site<'a> {
    pub foot: Ring,
    pub decks: Vec<&'a (u64, Arc<Deck>)>,
    pub spans: Vec<Span>,
}

impl Plan<'_> {
    /// Each with its place and its key.
    pub fn jobs(
        &self,
        has_lamp_posts: bool,
        faults: &mut Vec<Fault>,
    ) -> Vec<(Vec3, (u64, Job<'_>))> {
        let (settings, mut jobs) = (&self.layout.settings, Vec::new());
        let mut arrivals = vec![Vec::new(); self.decks.len()];
        for &(span, decks) in self.spans.iter().flatten() {
            decks.iter().for_each(|&deck| arrivals[deck].push(span));
            jobs.push((span.ends[0].midpoint(span.ends[1]), (key_of(span), Job::Span(span))));
        }
        let style =
            (settings.floor_thickness, settings.railings, settings.lamp_spacing, has_lamp_posts);
        for ((key, deck), arrivals) in self.decks.iter().zip(arrivals) {
            let center = lift(deck.bounds.0.midpoint(deck.bounds.1), deck.height);
            jobs.push((center, (key_of((key, &arrivals, style)), Job::Deck(deck, arrivals))));
        }
        for (key, limb) in &self.limbs {
            let (center, foliage) = (limb.end().center, self.layout.joints[limb.joint].foliage);
            jobs.push((center, (*key, Job::Limb(limb))));
            jobs.extend(
                (foliage > 0.0)
                    .then(|| (center, (key_of((center, foliage)), Job::Tuft(center, foliage)))),
            );
        }
        let obstacles = self.obstacle_index();
        for (index, crown) in self.layout.crowns.iter().enumerate() {
            match self.site(crown, &obstacles) {
                Ok(site) => {
                    let decks: Vec<u64> = site.decks.iter().map(|(key, _)| *key).collect();
                    let own = Crown { name: String::new(), joint: None, ..*crown };
                    let key = key_of((
                        own,
                        site.foot,
                        decks,
                        &site.spans,
                        settings.seed,
                        settings.headroom,
                    ));
                    jobs.push((site.foot.center, (key, Job::Crown(index, site))));
                }
                Err(cause) => faults.push(Fault { marker: Marker::Crown(index), cause }),
            }
        }
        jobs
    }

    /// The decks, and after them the spans.
    pub fn obstacle_index(&self) -> Index {
        let room = self.layout.settings.headroom;
        let decks = self.decks.iter().map(|(_, deck)| {
            (lift(deck.bounds.0, deck.height), lift(deck.bounds.1, deck.height + room))
        });
        let spans = self.spans.iter().map(|span| {
            span.map_or((Vec3::splat(-1e6), Vec3::splat(-1e6)), |(span, _)| {
                let ([a, b], middle) = (span.ends, span.point(span.length() / 2.0));
                (a.min(b).min(middle) - span.width, a.max(b) + span.width + Vec3::Y * room)
            })
        });
        Index::new(decks.chain(spans))
    }

    pub fn site(&self, crown: &Crown, obstacles: &Index) -> Built<Site<'_>> {
        let limb = crown
            .joint
            .and_then(|joint| self.limbs.binary_search_by_key(&joint, |(_, limb)| limb.joint).ok());
        let foot =
            *self.limbs[limb.ok_or("its parent has to be a joint at the end of a limb")?].1.end();
        let near = Some(crown::bounds(crown, foot.center)).filter(|_| crown.transform.is_finite());
        let near = near.map_or_else(Vec::new, |bounds| obstacles.near(bounds));
        let spans = near
            .iter()
            .filter_map(|index| Some(self.spans[index.checked_sub(self.decks.len())?]?.0))
            .collect();
        Ok(Site {
            foot,
            decks: near.iter().filter_map(|&index| self.decks.get(index)).collect(),
            spans,
        })
    }
}

impl Site<'_> {
    pub fn obstacles(&self, headroom: f32) -> impl Fn(Vec3, f32) -> bool {
        move |point, margin| {
            self.decks.iter().any(|(_, deck)| deck.blocks(point, headroom, margin))
                || self.spans.iter().any(|span| span.blocks(point, headroom, margin))
        }
    }
}
