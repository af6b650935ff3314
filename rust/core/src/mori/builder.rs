//! From a layout to chunks of meshes, building only what has changed since the last time.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use glam::{Vec3, Vec3Swizzles};

use super::crown::{self, Skeleton};
use super::deck::{self, Deck, Floor, Index};
use super::layout::{Fault, Joint, Kind, Layout, Marker, TooLarge};
use super::memo::{Memo, key_of};
use super::outline::Outline;
use super::piece::{Chunk, Piece};
use super::plan::{Built, Job, Plan};
use super::span::Span;
use super::tree::{self, Limb};
use super::ways::{Ground, Ways};
use super::{bridge, fittings, ladder, slab};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Village {
    pub chunks: Vec<Chunk>,
    /// For each of the layout's bridges.
    pub spans: Vec<Option<Span>>,
    /// The markers that were left out.
    pub faults: Vec<Fault>,
}

/// Shared with the thread that builds.
#[derive(Default)]
pub struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
}

impl Progress {
    /// From 0 to 1.
    pub fn share(&self) -> f32 {
        self.done.load(Relaxed) as f32 / self.total.load(Relaxed).max(1) as f32
    }
}

#[derive(Default)]
pub struct Builder {
    outlines: Memo<Built<Arc<Outline>>>,
    contacts: [Memo<bool>; 2],
    decks: Memo<Deck>,
    ways: Ways,
    pieces: Memo<Built<Arc<Piece>>>,
}

impl Village {
    pub fn grow(layout: &Layout) -> Result<Self, TooLarge> {
        Builder::default().build(layout, true, &Progress::default())
    }

    pub fn merged(&self) -> Piece {
        Piece::merged(self.chunks.iter().flat_map(|chunk| &chunk.pieces).map(Arc::as_ref))
    }
}

impl Builder {
    /// Without `has_lamp_posts`, lamps are placed but not built.
    pub fn build(
        &mut self,
        layout: &Layout,
        has_lamp_posts: bool,
        progress: &Progress,
    ) -> Result<Village, TooLarge> {
        layout.check_size()?;
        let (plan, settings) = (self.plan(layout), &layout.settings);
        let mut faults = plan.faults.clone();
        let (places, jobs): (Vec<Vec3>, Vec<(u64, Job)>) =
            plan.jobs(has_lamp_posts, &mut faults).into_iter().unzip();
        progress.total.store(jobs.len(), Relaxed);
        let pieces = self.pieces.resolve(&jobs, |job| {
            let piece = match job {
                Job::Deck(deck, arrivals) => {
                    let mut piece = slab::build(deck, settings.floor_thickness);
                    fittings::add(&mut piece, deck, arrivals, settings, has_lamp_posts);
                    piece
                }
                Job::Span(span) if span.kind == Kind::Ladder => ladder::build(span),
                Job::Span(span) => bridge::build(span),
                Job::Limb(limb) => limb.build(),
                Job::Tuft(center, radius) => crown::tuft(*center, *radius),
                Job::Crown(index, site) => {
                    let (crown, obstacles) =
                        (&layout.crowns[*index], site.obstacles(settings.headroom));
                    Skeleton::grow(crown, &site.foot, settings.seed, &obstacles)?
                        .build(crown, &obstacles)
                }
            };
            progress.done.fetch_add(1, Relaxed);
            Ok(Arc::new(piece))
        });

        let mut chunks: BTreeMap<_, Chunk> = BTreeMap::new();
        for ((place, (key, job)), piece) in places.into_iter().zip(&jobs).zip(pieces) {
            let (cell, is_crowns) =
                ((place.xz() / Chunk::SIDE).round().as_ivec2(), matches!(job, Job::Crown(..)));
            match (&*piece, job) {
                (Ok(piece), _) => {
                    let empty = Chunk { cell, is_crowns, key: 0, pieces: Vec::new() };
                    let chunk = chunks.entry((is_crowns, cell.to_array())).or_insert(empty);
                    chunk.key = key_of((chunk.key, key));
                    chunk.pieces.push(piece.clone());
                }
                (Err(cause), Job::Crown(index, _)) => {
                    faults.push(Fault { marker: Marker::Crown(*index), cause })
                }
                (Err(_), _) => {}
            }
        }
        let spans = plan.spans.iter().map(|span| span.map(|(span, _)| span)).collect();
        Ok(Village { chunks: chunks.into_values().collect(), spans, faults })
    }

    /// The main branches that a crown grows, as joints.
    pub fn joints_of_crown(&mut self, layout: &Layout, index: usize) -> Built<Vec<Joint>> {
        let (plan, crown) = (self.plan(layout), &layout.crowns[index]);
        let site = plan.site(crown, &plan.obstacle_index())?;
        let skeleton = Skeleton::grow(
            crown,
            &site.foot,
            layout.settings.seed,
            &site.obstacles(layout.settings.headroom),
        );
        Ok(skeleton?.joints())
    }

    fn plan<'a>(&mut self, layout: &'a Layout) -> Plan<'a> {
        let mut faults = Vec::new();
        let limbs = tree::limbs(&layout.joints, layout.settings.gnarl, &mut faults);
        let limbs: Vec<(u64, Limb)> = limbs.into_iter().map(|limb| (key_of(&limb), limb)).collect();
        let floors = self.floors(layout, &mut faults);
        let groups = self.groups(&floors, layout.settings.merge_height);

        let limb_index = Index::new(limbs.iter().map(|(_, limb)| limb.bounds()));
        let job = |group: &Vec<usize>| {
            let members: Vec<&Floor> = group.iter().map(|&slot| &floors[slot]).collect();
            let mut near: Vec<usize> = members
                .iter()
                .flat_map(|floor| limb_index.near(floor.reach(layout.settings.merge_height)))
                .collect();
            near.sort_unstable();
            near.dedup();
            let keys: Vec<u64> = members
                .iter()
                .map(|floor| floor.key)
                .chain(near.iter().map(|&limb| limbs[limb].0))
                .collect();
            (key_of(keys), (members, near.iter().map(|&limb| &limbs[limb].1).collect::<Vec<_>>()))
        };
        let jobs: Vec<_> = groups.iter().map(job).collect();
        let decks = self.decks.resolve(&jobs, |(floors, limbs)| Deck::new(floors, limbs));
        let decks: Vec<(u64, Arc<Deck>)> = jobs.iter().map(|(key, _)| *key).zip(decks).collect();

        let mut homes = vec![None; layout.floors.len()];
        for (deck, group) in groups.iter().enumerate() {
            group.iter().for_each(|&slot| homes[floors[slot].index] = Some((&floors[slot], deck)));
        }
        let spans = self.ways.lay(&Ground { layout, homes: &homes, decks: &decks }, &mut faults);
        let mut plan = Plan { layout, limbs, decks, spans, faults };
        self.ways.check(&mut plan, &limb_index);
        plan
    }

    /// The largest come first, and so set the height of their decks.
    fn floors(&mut self, layout: &Layout, faults: &mut Vec<Fault>) -> Vec<Floor> {
        let jobs: Vec<_> = layout
            .floors
            .iter()
            .map(|floor| (key_of((floor.transform, &floor.shape, floor.railing)), floor))
            .collect();
        let outlines = self.outlines.resolve(&jobs, |floor| Outline::of_floor(floor).map(Arc::new));
        let mut floors = Vec::new();
        for (index, ((key, floor), outline)) in jobs.into_iter().zip(outlines).enumerate() {
            let (height, has_railing) = (floor.transform.translation.y, floor.railing);
            match Built::clone(&outline) {
                Ok(outline) => floors.push(Floor { index, key, height, has_railing, outline }),
                Err(cause) => faults.push(Fault { marker: Marker::Floor(index), cause }),
            }
        }
        floors.sort_by_cached_key(|floor| {
            std::cmp::Reverse((floor.outline.area() * 100.0).round() as u64)
        });
        floors
    }

    fn groups(&mut self, floors: &[Floor], merge_height: f32) -> Vec<Vec<usize>> {
        let reaches: Vec<_> =
            floors.iter().map(|floor| floor.reach(merge_height / 2.0 + 1e-4)).collect();
        let index = Index::new(reaches.iter().copied());
        // A few neighbours each are enough to hold a heap of floors together.
        let earlier = |later: usize| {
            let near = index.near(reaches[later]).into_iter();
            near.take_while(|&earlier| earlier < later).take(64).collect()
        };
        let neighbours: Vec<Vec<usize>> = (0..floors.len()).map(earlier).collect();
        let (mut links, mut group_of) = (Vec::new(), Vec::from_iter(0..floors.len()));
        let mut groups = Vec::new();
        // The first neighbour mostly joins a floor to the others, which then need no test.
        for (contacts, tried) in self.contacts.iter_mut().zip([0..1, 1..64]) {
            let pairs = neighbours.iter().enumerate().flat_map(|(later, near)| {
                near.iter().take(tried.end).skip(tried.start).map(move |&earlier| [earlier, later])
            });
            let jobs: Vec<_> = pairs
                .filter(|&[a, b]| group_of[a] != group_of[b])
                .map(|pair| (key_of(pair.map(|slot| floors[slot].key)), pair))
                .collect();
            let touches =
                contacts.resolve(&jobs, |&[a, b]| floors[a].outline.touches(&floors[b].outline));
            links.extend(jobs.iter().zip(touches).filter(|(_, it)| **it).map(|(job, _)| job.1));
            groups = deck::groups(floors.len(), links.iter().copied());
            for group in &groups {
                group.iter().for_each(|&slot| group_of[slot] = group[0]);
            }
        }
        groups
    }
}
