//! With several axes in a level, a thing belongs to the one among whose rooms it is.

use glam::{Vec3, Vec3Swizzles};

use super::item::{Item, Lead};
use super::{Key, World};
use crate::turn_space::Bounds;

/// Where one axis and its rooms are, in world space.
#[derive(Clone, Copy, Debug)]
pub struct Territory {
    /// A point on the axis.
    pub axis: Vec3,
    /// Round the floors and walls of its rooms. Its height is ignored.
    pub footprint: Option<Bounds>,
}

impl Territory {
    fn contains(&self, point: Vec3) -> bool {
        self.footprint
            .is_some_and(|it| (point - it.center).xz().abs().cmple(it.half_size.xz()).all())
    }
}

/// Something from a room that can leave it.
#[derive(Clone, Copy, Debug)]
pub struct Roamer {
    /// Its item.
    pub key: Key,
    /// In world space.
    pub position: Vec3,
    /// Whether it goes with the viewer, as something held does.
    pub follows_viewer: bool,
}

impl Roamer {
    /// Which territory it belongs to, given the one that it has belonged to so far.
    pub fn choose(&self, territories: &[Territory], own: usize) -> usize {
        // Rooms of two axes may overlap, and what merely lies in both must stay where it was put.
        if !self.follows_viewer && territories[own].contains(self.position) {
            return own;
        }
        let distance = |index: &usize| territories[*index].axis.distance(self.position);
        let nearer = |one: &usize, other: &usize| distance(one).total_cmp(&distance(other));
        let all = 0..territories.len();
        let around = all.clone().filter(|&index| territories[index].contains(self.position));
        let nearest = all.min_by(nearer).filter(|_| self.follows_viewer);
        around.min_by(nearer).or(nearest).unwrap_or(own)
    }
}

impl World {
    /// The things that are on the move, without their parts.
    pub fn roamers(&self) -> impl Iterator<Item = Roamer> {
        let roams = |item: &Item| {
            let is_from_room = item.ties.home.room.is_some() && !item.entry.is_rig;
            let is_loose = item.entry.is_mover || item.ties.holder.is_some();
            item.entry.is_carried || (is_from_room && is_loose && item.entry.tracker.is_none())
        };
        self.awake.iter().filter_map(move |&key| {
            let item = self.member(key).filter(|item| roams(item))?;
            let is_part = self.ancestors(key).any(|ancestor| roams(&self.items[ancestor]));
            (!is_part && !matches!(item.lead, Lead::Item(_))).then(|| Roamer {
                key,
                position: item.transform.translation.into(),
                follows_viewer: item.lead == Lead::Viewer,
            })
        })
    }
}
