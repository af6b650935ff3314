//! Builds a village, on a thread of its own if it is wanted. That thread never calls the engine.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use glam::Vec4;
use shikake_core::mori::woods::MAX_SPECIES;
use shikake_core::mori::{Batch, Builder, Design, Layer, Piece, Progress, Report, Surface};

/// What to build. It has no engine objects, so that it can go to another thread.
pub struct Order {
    pub design: Design,
    pub max_triangles: u64,
    /// The keys of the chunks that are already shown.
    pub shown: Vec<u64>,
}

/// A chunk that is ready to be sent to the engine.
pub struct Prepared {
    pub key: u64,
    pub name: String,
    pub layer: Layer,
    pub piece: Piece,
    pub solids: Vec<(u64, usize)>,
    pub tangents: [Vec<Vec4>; Surface::COUNT],
}

impl Prepared {
    /// It takes the place of the chunk that has the same. A tree's name changes with the joints before it.
    pub fn slot(&self) -> String {
        if self.layer == Layer::Trees { self.key.to_string() } else { self.name.clone() }
    }
}

pub type Outcome = Result<Report, String>;

/// What the thread hands back.
struct Finished {
    builder: Builder,
    outcome: Outcome,
    prepared: Vec<Prepared>,
}

#[derive(Default)]
pub struct Worker {
    /// It is with the thread while there is one.
    builder: Builder,
    running: Option<(JoinHandle<Finished>, Arc<Progress>)>,
}

fn prepare(Batch { cell, layer, key, piece, solids }: Batch) -> Prepared {
    let name = match layer {
        Layer::Navigation => "Navigation".into(),
        Layer::Trees => format!("Tree_{}", cell.x),
        Layer::Decks => format!("Chunk_{}_{}", cell.x, cell.y),
        _ => format!("{layer:?}_{}_{}", cell.x, cell.y),
    };
    Prepared {
        key,
        name,
        layer,
        tangents: Surface::ALL.map(|it| piece.mesh(it).tangents()),
        piece,
        solids,
    }
}

/// Refuses what would cost too much, before it builds any of it.
pub fn check(design: &Design, max_triangles: u64) -> Result<(), String> {
    design.check_size().map_err(|error| error.to_string())?;
    if design.woods.species.len() > MAX_SPECIES {
        return Err(format!(
            "it is over the limit of {MAX_SPECIES} species. Let its trees share them"
        ));
    }
    let advice = "Make it smaller, or raise max_triangles if there is memory for it";
    design.estimate_cost(max_triangles).map(|_| ()).map_err(|error| format!("{error}. {advice}"))
}

fn fulfil(
    builder: &mut Builder,
    order: &Order,
    progress: &Progress,
    deliver: impl FnMut(Prepared),
) -> Outcome {
    check(&order.design, order.max_triangles)?;
    builder
        .build_design(&order.design, &order.shown, progress, prepare, deliver)
        .map_err(|error| error.to_string())
}

impl Worker {
    /// Waits for any work in hand, and drops its result.
    pub fn builder(&mut self) -> &mut Builder {
        self.finish();
        &mut self.builder
    }

    /// Builds it before it returns, and hands over each chunk as that is ready.
    pub fn run(&mut self, order: &Order, deliver: impl FnMut(Prepared)) -> Outcome {
        fulfil(self.builder(), order, &Progress::default(), deliver)
    }

    /// Builds it in the background, for `poll` to collect.
    pub fn start(&mut self, order: Order) {
        let (mut builder, progress) = (std::mem::take(self.builder()), Arc::<Progress>::default());
        let shared = progress.clone();
        let thread = thread::spawn(move || {
            let mut prepared = Vec::new();
            let outcome = fulfil(&mut builder, &order, &shared, |chunk| prepared.push(chunk));
            Finished { builder, outcome, prepared }
        });
        self.running = Some((thread, progress));
    }

    /// From 0 to 1, while it is at work.
    pub fn progress(&self) -> Option<f32> {
        self.running.as_ref().map(|(_, progress)| progress.share())
    }

    /// The result, once there is one. It does not wait.
    pub fn poll(&mut self) -> Option<(Outcome, Vec<Prepared>)> {
        let (thread, _) = self.running.as_ref()?;
        if thread.is_finished() { self.finish() } else { None }
    }

    fn finish(&mut self) -> Option<(Outcome, Vec<Prepared>)> {
        let Finished { builder, outcome, prepared } = self.running.take()?.0.join().ok()?;
        self.builder = builder;
        Some((outcome, prepared))
    }
}

/// The library may be unloaded next.
impl Drop for Worker {
    fn drop(&mut self) {
        self.finish();
    }
}
