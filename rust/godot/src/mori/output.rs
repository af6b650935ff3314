//! A village's chunks as nodes.

use std::time::{Duration, Instant};

use godot::classes::Shape3D;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::chunk::{self, Style};
use super::worker::Prepared;
use crate::support::{meshes, scene};

/// One square of the village that is being shown. It is replaced only when its key changes.
struct Chunk {
    key: u64,
    node: Gd<Node3D>,
    /// By their keys. Physics takes long over a new shape, so an edit keeps those that it can.
    shapes: Vec<(u64, Gd<Shape3D>)>,
}

#[derive(Default)]
pub struct Output {
    style: Option<Style>,
    /// By their slots.
    chunks: FxHashMap<String, Chunk>,
    waiting: Vec<Prepared>,
    /// Those that are nodes already, and have only to be added.
    staged: Vec<(String, Chunk)>,
    wanted: FxHashSet<u64>,
}

impl Output {
    /// The keys of the chunks that need not be built again in this style.
    pub fn shown(&mut self, style: Style) -> Vec<u64> {
        self.waiting.clear();
        if self.style.replace(style.clone()) != Some(style) {
            for chunk in self.chunks.values_mut() {
                chunk.key = 0;
            }
        }
        self.chunks
            .values()
            .filter(|chunk| chunk.node.is_instance_valid())
            .map(|chunk| chunk.key)
            .collect()
    }

    pub fn queue(&mut self, prepared: Vec<Prepared>) {
        self.waiting = prepared;
    }

    /// Sends a chunk to the engine at once, so that its buffers can be freed. `show` has to follow.
    pub fn stage(&mut self, prepared: Prepared) {
        let Some(style) = &self.style else { return };
        let shapes = if style.has_collision { self.shapes_of(&prepared) } else { Vec::new() };
        let node = chunk::node(&prepared, style, shapes.iter().map(|it| it.1.clone()).collect());
        self.staged.push((prepared.slot(), Chunk { key: prepared.key, node, shapes }));
    }

    fn shapes_of(&self, prepared: &Prepared) -> Vec<(u64, Gd<Shape3D>)> {
        let old = self.chunks.get(&prepared.slot()).into_iter().flat_map(|chunk| &chunk.shapes);
        let old: FxHashMap<u64, Gd<Shape3D>> = old.cloned().collect();
        let mesh = &prepared.piece.collision;
        let mut rest = &mesh.triangles[..];
        let shape = |&(key, count): &(u64, usize)| {
            let triangles;
            (triangles, rest) = rest.split_at(count);
            let new = || meshes::collision_part(mesh, triangles).upcast();
            (key, old.get(&key).cloned().unwrap_or_else(new))
        };
        prepared.solids.iter().map(shape).collect()
    }

    pub fn keep_only(&mut self, keys: &[u64]) {
        self.wanted = keys.iter().copied().collect();
    }

    pub fn is_busy(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Shows waiting chunks until `budget` is spent. The outdated ones go once all are shown.
    pub fn show(&mut self, generator: &mut Node, budget: Duration) {
        let started = Instant::now();
        while started.elapsed() <= budget
            && let Some(prepared) = self.waiting.pop()
        {
            self.stage(prepared);
            self.add_staged(generator);
        }
        self.add_staged(generator);
        if self.waiting.is_empty() {
            for (_, chunk) in self.chunks.extract_if(|_, chunk| !self.wanted.contains(&chunk.key)) {
                scene::discard(chunk.node);
            }
        }
    }

    fn add_staged(&mut self, generator: &mut Node) {
        for (slot, chunk) in self.staged.drain(..) {
            let node = chunk.node.clone();
            if let Some(old) = self.chunks.insert(slot, chunk) {
                scene::discard(old.node);
            }
            scene::add_internal(generator, &node);
        }
    }
}
