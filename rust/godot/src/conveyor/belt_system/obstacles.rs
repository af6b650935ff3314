//! The places on a belt where something stands in the cargo's way.

use glam::Affine3A;
use godot::classes::{BoxShape3D, PhysicsDirectSpaceState3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;
use rustc_hash::FxHashSet;
use shikake_core::conveyor::coast::Watch;
use shikake_core::conveyor::line::Id;
use shikake_core::conveyor::track::Track;

use crate::support::convert::ToEngine;
use crate::support::physics;

const QUERIES_PER_TICK: usize = 16;

pub struct Obstacles {
    /// Each with its offset.
    boxes: Vec<(f64, Affine3A)>,
    blocked: FxHashSet<usize>,
    /// `None` before the first sweep, which is made all at once.
    next: Option<usize>,
    query: Gd<PhysicsShapeQueryParameters3D>,
}

impl Obstacles {
    pub fn new(watch: &Watch, track: &Track) -> Self {
        let (size, boxes) = watch.corridor(track);
        let (mut shape, mut query) =
            (BoxShape3D::new_gd(), PhysicsShapeQueryParameters3D::new_gd());
        shape.set_size(size.engine());
        query.set_shape(&shape);
        Self { boxes, blocked: FxHashSet::default(), next: None, query }
    }

    /// Looks at the next few places. `is_known` tells belts and cargo from obstacles.
    pub fn search(
        &mut self,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        to_world: Affine3A,
        is_known: impl Fn(Id) -> bool,
    ) {
        let total = self.boxes.len();
        let (first, count) =
            self.next.map_or((0, total), |next| (next, QUERIES_PER_TICK.min(total)));
        self.next = Some((first + count) % total);
        for index in (first..first + count).map(|index| index % total) {
            self.query.set_transform((to_world * self.boxes[index].1).engine());
            let hits = space.intersect_shape(&self.query);
            let mut colliders =
                hits.iter_shared().filter_map(|hit| physics::field(&hit, "collider_id"));
            match colliders.all(&is_known) {
                true => self.blocked.remove(&index),
                false => self.blocked.insert(index),
            };
        }
    }

    pub fn offsets(&self) -> impl Iterator<Item = f64> {
        self.blocked.iter().map(|&index| self.boxes[index].0)
    }
}
