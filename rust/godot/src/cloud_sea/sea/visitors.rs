//! Finds the banks, holes and movers that act on a sea.

use glam::Vec3;
use godot::prelude::*;
use shikake_core::cloud_sea::hole::Hole;
use shikake_core::cloud_sea::shape::Bank;

use super::CloudSea;
use crate::cloud_sea::bank::CloudBank;
use crate::cloud_sea::dent::{CloudDent, Visit};
use crate::cloud_sea::hole::CloudHole;
use crate::support::roster::Roster;

impl CloudSea {
    pub(super) fn gather_shapes(&mut self, eye: Vec3) {
        let (field, base) = (self.field(), self.base());
        let banks = Roster::<CloudBank>::in_world_of(&base, Node3D::is_visible_in_tree);
        let holes = Roster::<CloudHole>::in_world_of(&base, Node3D::is_visible_in_tree);
        let rivals = if banks.is_empty() { Vec::new() } else { self.rivals() };
        let world_to_sea = field.to_world.inverse();

        let banks =
            banks.iter().filter(|bank| self.is_nearest(bank.get_global_position(), &rivals));
        let mut banks: Vec<_> = banks.filter_map(|bank| bank.bind().in_sea(world_to_sea)).collect();
        let holes = holes.iter().map(Gd::bind);
        let mut holes: Vec<_> =
            holes.filter_map(|it| Some((it.in_sea(world_to_sea)?, it.owner))).collect();
        // Those that look largest come first, since only so many are drawn.
        let bank_gap = |bank: &Bank| bank.to_unit.transform_point2([eye.x, eye.z].into()).length();
        let hole_gap = |hole: &Hole| hole.to_unit.transform_point3(eye).length();
        banks.sort_by(|a, b| bank_gap(a).total_cmp(&bank_gap(b)));
        holes.sort_by(|a, b| hole_gap(&a.0).total_cmp(&hole_gap(&b.0)));
        drop(base);
        self.banks = banks;
        (self.holes, self.hole_owners) = holes.into_iter().unzip();
    }

    pub(super) fn press_dents(&mut self, eye: Vec3) {
        let movers = Roster::<CloudDent>::all();
        if movers.is_empty() {
            return;
        }
        let (sea, rivals) = (self.base().instance_id(), self.rivals());
        let world = self.base().get_world_3d().map(|world| world.instance_id());
        let mut wake = std::mem::take(&mut self.wake);
        let (field, mut strokes) = (self.field(), Vec::with_capacity(movers.len()));
        for mut mover in movers {
            let (world_position, is_active) = (mover.get_global_position(), mover.can_process());
            let mut mover = mover.bind_mut();
            let is_ours = match mover.get_sea() {
                Some(chosen) => chosen.instance_id() == sea,
                None => mover.world == world && self.is_nearest(world_position, &rivals),
            };
            let position = field.to_sea(world_position);
            match (is_ours && is_active).then(|| field.column_under(position)).flatten() {
                Some(column) => {
                    let visit = Visit { sea, position, height: position.y - column.top, eye };
                    strokes.push((mover.visit(&visit, &mut wake), mover.strength));
                }
                None => mover.leave(sea),
            }
        }
        self.wake = wake;
        for (stroke, strength) in strokes {
            self.dents.stamp_to(stroke, strength);
        }
    }

    /// The other seas in its world.
    fn rivals(&self) -> Vec<Gd<CloudSea>> {
        let own = self.to_gd();
        let mut seas = Roster::<CloudSea>::in_world_of(&own, |sea| sea.can_process());
        seas.retain(|sea| *sea != own);
        seas
    }

    /// Whether a point is over no other sea whose level is nearer to it.
    fn is_nearest(&self, world_position: Vector3, rivals: &[Gd<CloudSea>]) -> bool {
        let gap = |sea: &Node3D| (sea.get_global_position().y - world_position.y).abs();
        !rivals.iter().any(|rival| {
            let is_nearer =
                gap(rival) < gap(&self.base()) || self.field_at(world_position).is_none();
            is_nearer && rival.bind().field_at(world_position).is_some()
        })
    }
}
