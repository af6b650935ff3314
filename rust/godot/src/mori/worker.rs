//! Builds a village, on a thread of its own if it is wanted.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use glam::Vec4;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use shikake_core::mori::{Builder, Chunk, Layout, Part, Piece, Progress, Village};

pub struct Order {
    pub layout: Layout,
    pub has_lamp_posts: bool,
    pub max_triangles: u64,
    /// The keys of the chunks that are already shown.
    pub shown: FxHashSet<u64>,
}

/// A chunk that is ready to be sent to the engine.
pub struct Prepared {
    pub key: u64,
    pub name: String,
    pub piece: Piece,
    pub tangents: [Vec<Vec4>; Part::ALL.len()],
}

pub type Outcome = Result<(Village, Vec<Prepared>), String>;
type Job = JoinHandle<(Builder, Outcome)>;

#[derive(Default)]
pub struct Worker {
    /// It is with the thread while there is one.
    builder: Builder,
    running: Option<(Job, Arc<Progress>)>,
}

pub fn prepare(chunk: &Chunk) -> Prepared {
    let piece = chunk.merged();
    let name = format!(
        "{}_{}_{}",
        if chunk.is_crowns { "Crowns" } else { "Chunk" },
        chunk.cell.x,
        chunk.cell.y
    );
    Prepared {
        key: chunk.key,
        name,
        tangents: Part::ALL.map(|part| piece.mesh(part).tangents()),
        piece,
    }
}

/// Refuses what would cost too much, before it builds any of it.
pub fn build(
    builder: &mut Builder,
    layout: &Layout,
    has_lamp_posts: bool,
    max_triangles: u64,
    progress: &Progress,
) -> Result<Village, String> {
    layout.check_size().map_err(|error| error.to_string())?;
    let advice = "Make it smaller, or raise max_triangles if there is memory for it";
    layout.estimate_cost(max_triangles).map_err(|error| format!("{error}. {advice}"))?;
    builder.build(layout, has_lamp_posts, progress).map_err(|error| error.to_string())
}

fn fulfil(builder: &mut Builder, order: &Order, progress: &Progress) -> Outcome {
    let village =
        build(builder, &order.layout, order.has_lamp_posts, order.max_triangles, progress)?;
    let new = village.chunks.par_iter().filter(|chunk| !order.shown.contains(&chunk.key));
    let prepared = new.map(prepare).collect();
    Ok((village, prepared))
}

impl Worker {
    /// Waits for any work in hand, and drops its result.
    pub fn builder(&mut self) -> &mut Builder {
        self.finish();
        &mut self.builder
    }

    pub fn run(&mut self, order: &Order) -> Outcome {
        fulfil(self.builder(), order, &Progress::default())
    }

    pub fn start(&mut self, order: Order) {
        let (mut builder, progress) = (std::mem::take(self.builder()), Arc::<Progress>::default());
        let shared = progress.clone();
        let thread = thread::spawn(move || {
            let outcome = fulfil(&mut builder, &order, &shared);
            (builder, outcome)
        });
        self.running = Some((thread, progress));
    }

    /// From 0 to 1, while it is at work.
    pub fn progress(&self) -> Option<f32> {
        self.running.as_ref().map(|(_, progress)| progress.share())
    }

    pub fn poll(&mut self) -> Option<Outcome> {
        self.running
            .as_ref()
            .is_some_and(|(thread, _)| thread.is_finished())
            .then(|| self.finish())?
    }

    fn finish(&mut self) -> Option<Outcome> {
        let (builder, outcome) = self.running.take()?.0.join().ok()?;
        self.builder = builder;
        Some(outcome)
    }
}

/// The library may be unloaded next.
impl Drop for Worker {
    fn drop(&mut self) {
        self.finish();
    }
}
