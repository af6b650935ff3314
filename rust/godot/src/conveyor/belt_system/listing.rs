//! What is on each belt, in order. It is worked out at most once a tick, and only if it is asked for.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use shikake_core::conveyor::line::Id;

use super::BeltSystem;

/// One piece: how far along its belt it is, and half of its length.
#[derive(Clone, Copy)]
pub struct Listed {
    pub id: Id,
    /// Of its middle, on the belt's track.
    pub offset: f64,
    /// Half of its length.
    pub reach: f32,
}

#[derive(Default)]
pub struct Listing {
    by_belt: FxHashMap<Id, Vec<Listed>>,
    /// Each piece's belt and offset.
    by_piece: Option<FxHashMap<Id, (Id, f64)>>,
}

impl Listed {
    /// `None` if it has been freed since.
    pub fn node(&self) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(InstanceId::from_i64(self.id)).ok()
    }
}

impl BeltSystem {
    /// The foremost is first.
    pub fn cargo(&mut self, belt: Id) -> &[Listed] {
        self.listing().by_belt.get(&belt).map_or(&[], Vec::as_slice)
    }

    /// The belt that a piece is on, and its offset on that belt's track.
    pub fn whereabouts(&mut self, piece: Id) -> Option<(Id, f64)> {
        let Listing { by_belt, by_piece } = self.listing();
        let all = by_belt
            .iter()
            .flat_map(|(&belt, cargo)| cargo.iter().map(move |it| (it.id, (belt, it.offset))));
        by_piece.get_or_insert_with(|| all.collect()).get(&piece).copied()
    }

    /// The pieces that wait for a gate, on whichever belt. The foremost is first.
    pub fn queue(&self, gate: Id) -> Vec<Gd<Node3D>> {
        let waiting = self.riders.values().filter_map(|rider| {
            let (_, rank) = rider.placement.as_ref()?.order.waits_for.filter(|it| it.0 == gate)?;
            rider.node.is_instance_valid().then(|| (rank, rider.node.clone()))
        });
        let mut waiting: Vec<_> = waiting.collect();
        waiting.sort_by_key(|(rank, _)| *rank);
        waiting.into_iter().map(|(_, node)| node).collect()
    }

    fn listing(&mut self) -> &mut Listing {
        let listing = self.listing.take().unwrap_or_else(|| self.list());
        self.listing.insert(listing)
    }

    fn list(&self) -> Listing {
        let mut by_belt: FxHashMap<Id, Vec<Listed>> = FxHashMap::default();
        for (&id, rider) in &self.riders {
            let placement =
                rider.placement.as_ref().or_else(|| self.bottom_of(id)?.placement.as_ref());
            if let Some((belt, offset)) = placement.map(|placement| placement.whereabouts()) {
                by_belt.entry(belt).or_default().push(Listed { id, offset, reach: rider.reach });
            }
        }
        for (&belt, conveyor) in &self.conveyors {
            let cargo = by_belt.entry(belt).or_default();
            cargo.extend(self.coasting.get(&belt).into_iter().flat_map(|far| far.listed()));
            let way = if conveyor.motor.is_reversed { 1.0 } else { -1.0 };
            cargo.sort_by(|a, b| {
                (a.offset * way).total_cmp(&(b.offset * way)).then(a.id.cmp(&b.id))
            });
        }
        Listing { by_belt, by_piece: None }
    }
}
