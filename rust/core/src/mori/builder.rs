//! From a layout to chunks of meshes, building only what has changed since the last time.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use glam::IVec2;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::crown_site::CrownSite;
use super::design::Design;
use super::fitout::Fitter;
use super::jobs::{self, Job, Layer};
use super::layout::{Fault, Joint, Layout, Marker, TooLarge};
use super::memo::key_of;
use super::piece::{Chunk, Part, Piece};
use super::plan::{Built, Plan};
use super::planner::Planner;
use super::span::Span;
use super::stair::Laid;

/// A build of no more batches than this is taken for an edit.
const MOST_EDITED: usize = 8;

/// All that was built from a layout.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Village {
    /// Its meshes, by squares of the map.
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

/// The pieces of one layer in one square of the map, as one.
pub struct Batch {
    /// The square, counted in [`Chunk::SIDE`]s along X and Z.
    pub cell: IVec2,
    /// Which of the square's things it holds.
    pub layer: Layer,
    /// The same for the same contents.
    pub key: u64,
    /// Their meshes, joined.
    pub piece: Piece,
    /// Its collision in parts, in order: the key of each, and how many triangles it has.
    pub solids: Vec<(u64, usize)>,
}

/// What became of a design's markers.
#[non_exhaustive]
pub struct Report {
    /// For each of the layout's bridges.
    pub spans: Vec<Option<Span>>,
    /// For each of the design's stairs: how it was laid, or why it was left out.
    pub stairs: Vec<Result<Laid, &'static str>>,
    /// For each of its houses, why it was left out.
    pub houses: Vec<Option<&'static str>>,
    /// The layout's markers that were left out.
    pub faults: Vec<Fault>,
    /// Those of all its batches.
    pub keys: Vec<u64>,
}

/// Builds a village again and again as it is edited, and remembers what need not be rebuilt.
#[derive(Default)]
pub struct Builder {
    pub(super) planner: Planner,
    fitter: Fitter,
    /// By their jobs' keys.
    pieces: FxHashMap<u64, Built<Arc<Piece>>>,
}

/// Each with its job's key.
type Pieces = Vec<(u64, Built<Arc<Piece>>)>;

/// The jobs of one batch.
struct Lot<'a> {
    cell: IVec2,
    layer: Layer,
    key: u64,
    jobs: Vec<Job<'a>>,
}

fn lots_of(jobs: Vec<Job>) -> Vec<Lot> {
    let mut lots: BTreeMap<_, Lot> = BTreeMap::new();
    for job in jobs {
        let (cell, layer) = (job.cell, job.layer);
        let lot = lots.entry((layer, cell.to_array())).or_insert(Lot {
            cell,
            layer,
            key: 0,
            jobs: Vec::new(),
        });
        lot.key = key_of((lot.key, job.key));
        lot.jobs.push(job);
    }
    lots.into_values().collect()
}

/// Which of a job's crowns could not grow, and why.
fn faults_of(piece: &Built<Arc<Piece>>) -> Vec<(usize, &'static str)> {
    piece.as_ref().map_or_else(|&cause| vec![(0, cause)], |piece| piece.crown_faults.clone())
}

impl Village {
    /// Builds a layout once. Keep a [`Builder`] instead if the layout will change.
    pub fn grow(layout: &Layout) -> Result<Self, TooLarge> {
        Builder::default().build(layout, true, &Progress::default())
    }

    /// All of it as one piece, such as for writing to a file.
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
        let mut design = Design::from(layout.clone());
        design.scene.has_own_lamps = !has_lamp_posts;
        let plan = self.planner.plan(&design);
        let fitouts = self.fitter.fit_out(&plan);
        let lots = lots_of(jobs::of(&plan, &fitouts));
        progress.total.store(lots.iter().map(|lot| lot.jobs.len()).sum(), Relaxed);
        let built: Vec<_> = lots.par_iter().map(|lot| self.pieces_of(lot, progress)).collect();
        let chunk = |(lot, pieces): (&Lot, &Pieces)| Chunk {
            cell: lot.cell,
            is_crowns: lot.layer == Layer::Crowns,
            key: lot.key,
            pieces: pieces.iter().filter_map(|(_, piece)| piece.clone().ok()).collect(),
        };
        let chunks =
            lots.iter().zip(&built).map(chunk).filter(|it| !it.pieces.is_empty()).collect();
        self.pieces = built.into_iter().flatten().collect();
        let Report { spans, faults, .. } = self.report(&plan, &lots);
        Ok(Village { chunks, spans, faults })
    }

    /// Builds the batches whose keys are not `shown`, a few at a time so that they take little memory.
    /// `prepare` runs on any thread, and `deliver` on this one while the next are built.
    pub fn build_design<T: Send>(
        &mut self,
        design: &Design,
        shown: &[u64],
        progress: &Progress,
        prepare: impl Fn(Batch) -> T + Sync,
        mut deliver: impl FnMut(T),
    ) -> Result<Report, TooLarge> {
        design.check_size()?;
        let plan = self.planner.plan(design);
        let fitouts = self.fitter.fit_out(&plan);
        let lots = lots_of(jobs::of(&plan, &fitouts));
        let shown: FxHashSet<u64> = shown.iter().copied().collect();
        let new: Vec<&Lot> = lots.iter().filter(|lot| !shown.contains(&lot.key)).collect();
        progress.total.store(new.iter().map(|lot| lot.jobs.len()).sum(), Relaxed);

        // What an edit touches is likely to be touched again, so only those pieces are kept.
        let is_edit = new.len() <= MOST_EDITED && !shown.is_empty();
        let build = |lot: &&Lot| {
            let mut pieces = self.pieces_of(lot, progress);
            let sound = || pieces.iter().filter_map(|(key, it)| Some((*key, it.as_deref().ok()?)));
            let mut piece = Piece::merged(sound().map(|(_, piece)| piece));
            piece.mesh_mut(Part::Leaves).put_brightest_first();
            let solids = sound().map(|(key, piece)| (key, piece.collision.triangles.len()));
            let solids = solids.filter(|&(_, count)| count > 0).collect();
            pieces.retain(|(_, piece)| {
                (is_edit && lot.layer != Layer::Trees)
                    || !faults_of(piece).is_empty()
                    || lot.layer == Layer::Navigation
            });
            (
                prepare(Batch { cell: lot.cell, layer: lot.layer, key: lot.key, piece, solids }),
                pieces,
            )
        };
        let (mut kept, mut ready) = (Vec::new(), Vec::new());
        for some in new.chunks(rayon::current_num_threads()).chain([&[][..]]) {
            let earlier = std::mem::take(&mut ready);
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| ready = some.par_iter().map(build).collect());
                for (prepared, pieces) in earlier {
                    deliver(prepared);
                    kept.extend(pieces);
                }
            });
        }
        let unchanged =
            lots.iter().filter(|lot| shown.contains(&lot.key)).flat_map(|lot| &lot.jobs);
        let still_wanted = |job: &Job| {
            let piece = self.pieces.remove(&job.key)?;
            (!faults_of(&piece).is_empty() || job.layer == Layer::Navigation || new.is_empty())
                .then_some((job.key, piece))
        };
        kept.extend(unchanged.filter_map(still_wanted));
        self.pieces = kept.into_iter().collect();
        Ok(self.report(&plan, &lots))
    }

    /// The main branches that a crown grows, as joints.
    pub fn joints_of_crown(&mut self, layout: &Layout, index: usize) -> Built<Vec<Joint>> {
        self.joints_of_crown_in(&layout.clone().into(), index)
    }

    /// The same for a crown that also keeps clear of stairs and houses.
    pub fn joints_of_crown_in(&mut self, design: &Design, index: usize) -> Built<Vec<Joint>> {
        let plan = self.planner.plan(design);
        Ok(CrownSite::new(&plan, index)?.grow()?.joints())
    }

    fn pieces_of(&self, lot: &Lot, progress: &Progress) -> Pieces {
        let piece = |job: &Job| {
            let piece =
                self.pieces.get(&job.key).cloned().unwrap_or_else(|| (job.build)().map(Arc::new));
            progress.done.fetch_add(1, Relaxed);
            (job.key, piece)
        };
        lot.jobs.par_iter().map(piece).collect()
    }

    fn report(&self, plan: &Plan, lots: &[Lot]) -> Report {
        let faults = |job: &Job| {
            let faults = self.pieces.get(&job.key).map(faults_of).unwrap_or_default();
            let fault = |(number, cause): (usize, _)| Fault {
                marker: Marker::Crown(job.crowns[number]),
                cause,
            };
            faults.into_iter().map(fault).collect::<Vec<_>>()
        };
        let crowns = lots.iter().flat_map(|lot| &lot.jobs).flat_map(faults);
        Report {
            spans: plan.spans.iter().map(|span| span.map(|(span, _)| span)).collect(),
            stairs: plan.stairs.clone(),
            houses: plan.house_faults.clone(),
            faults: plan.faults.iter().copied().chain(crowns).collect(),
            keys: lots.iter().map(|lot| lot.key).collect(),
        }
    }
}
