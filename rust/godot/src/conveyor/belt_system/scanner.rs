//! Finds the bodies that come near a belt, so that cargo needs no setting of its own. An area would
//! pay for every body on every tick; these queries skip the bodies that are already known.

use glam::Affine3A;
use godot::classes::{BoxShape3D, PhysicsDirectSpaceState3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;
use rustc_hash::FxHashSet;
use shikake_core::conveyor::belt;
use shikake_core::conveyor::track::Track;

use crate::support::convert::ToEngine;
use crate::support::physics;

/// A belt is searched all over in this many ticks, unless that takes more queries per tick than the next.
const TICKS_PER_SWEEP: usize = 3;
const MOST_QUERIES: usize = 16;
const BATCH: i32 = 64;

pub struct Scanner {
    boxes: Vec<(Affine3A, Gd<BoxShape3D>)>,
    /// `None` before the first sweep, which is made all at once.
    next: Option<usize>,
    query: Gd<PhysicsShapeQueryParameters3D>,
    known: FxHashSet<Rid>,
    is_query_stale: bool,
}

impl Scanner {
    pub fn new(track: &Track) -> Self {
        let shape = |(place, size): (Affine3A, glam::Vec3)| {
            let mut shape = BoxShape3D::new_gd();
            shape.set_size(size.engine());
            (place, shape)
        };
        let boxes = belt::reach(track).into_iter().map(shape).collect();
        Self {
            boxes,
            next: None,
            query: PhysicsShapeQueryParameters3D::new_gd(),
            known: FxHashSet::default(),
            is_query_stale: false,
        }
    }

    pub fn knows(&self, body: Rid) -> bool {
        self.known.contains(&body)
    }

    /// Has the body reported again when it is next near.
    pub fn forget(&mut self, body: Rid) {
        self.is_query_stale |= self.known.remove(&body);
    }

    /// Returns the bodies that have not been reported before.
    pub fn search(
        &mut self,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        to_world: Affine3A,
    ) -> Vec<Gd<Node3D>> {
        let total = self.boxes.len();
        let count = self.next.map_or(total, |_| total.div_ceil(TICKS_PER_SWEEP).min(MOST_QUERIES));
        let first = self.next.unwrap_or(0);
        self.next = Some((first + count) % total);
        let mut found = Vec::new();
        for index in first..first + count {
            let (place, shape) = &self.boxes[index % total];
            self.query.set_shape(shape);
            self.query.set_transform((to_world * *place).engine());
            let mut is_full = index == first;
            loop {
                if is_full && std::mem::take(&mut self.is_query_stale) {
                    self.query.set_exclude(&self.known.iter().copied().collect::<Array<Rid>>());
                }
                let hits = space.intersect_shape_ex(&self.query).max_results(BATCH).done();
                for hit in hits.iter_shared() {
                    if physics::field(&hit, "rid").is_some_and(|rid| self.known.insert(rid)) {
                        self.is_query_stale = true;
                        found.extend(physics::field::<Gd<Node3D>>(&hit, "collider"));
                    }
                }
                is_full = hits.len() == BATCH as usize && self.is_query_stale;
                if !is_full {
                    break;
                }
            }
        }
        found
    }
}
