//! Builds a village, on a thread of its own if it is wanted.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use glam::Vec4;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use shikake_core::mori::{Builder, Chunk, Layout, Part, Piece, Progress, TooLarge, Village};

pub struct Order {
    pub layout: Layout,
    pub has_lamp_posts: bool,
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

pub type Outcome = Result<(Village, Vec<Prepared>), TooLarge>;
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

fn fulfil(builder: &mut Builder, order: &Order, progress: &Progress) -> Outcome {
    let village = builder.build(&order.layout, order.has_lamp_posts, progress)?;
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
