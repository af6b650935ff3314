//! Which photos are sharp, within the budget of memory.

use godot::prelude::*;

use super::wall::THUMBNAIL;
use super::{MoriGallery, Photo};
use crate::support::convert::ToCore;
use crate::support::{precompile, scene, shaders};

impl MoriGallery {
    fn room(&self) -> usize {
        // The largest atlas that this many photos need, since it is taken out while one is received.
        let atlas = ((self.photos.len().isqrt() + 1) * THUMBNAIL as usize).pow(2) * 16 / 3;
        ((self.memory_budget as usize) << 20).saturating_sub(atlas)
    }

    fn side_limit(&self) -> u32 {
        match self.longest_side {
            0 if precompile::is_wanted() && shaders::is_compatibility() => 2048,
            0 => 8192,
            chosen => chosen as u32,
        }
    }

    /// How far the camera can go before other photos are wanted.
    pub(super) fn slack(&self) -> f32 {
        let eye = scene::camera_of(&self.base())
            .map(|eye| self.base().to_local(eye.get_global_position()).core());
        let gaps =
            self.photos.iter().filter_map(|it| Some(eye?.distance(it.place.translation.into())));
        let scale = self.base().get_global_basis().get_scale().core().abs().min_element();
        ((gaps.fold(1e6, f32::min) - self.load_distance) * scale).max(0.05)
    }

    /// Its size, and its bytes with mipmaps.
    pub(super) fn sharp_size(&self, photo: &Photo) -> ([u32; 2], usize) {
        let sizes = (0..15).map(|halvings| photo.size.map(|side| (side >> halvings).max(1)));
        let mut costs = sizes.map(|size| {
            (size, size[0] as usize * size[1] as usize * 16 / 3 + 4 * (size[0] + size[1]) as usize)
        });
        costs
            .find(|(size, bytes)| {
                *bytes <= self.room() && size[0].max(size[1]) <= self.side_limit()
            })
            .unwrap_or(([1; 2], usize::MAX))
    }

    /// The nearest photos that fit the budget. One that is already sharp counts as a little nearer.
    pub(super) fn wanted(&self) -> Vec<usize> {
        let Some(eye) = scene::camera_of(&self.base())
            .map(|eye| self.base().to_local(eye.get_global_position()).core())
        else {
            return Vec::new();
        };
        let gap = |photo: &Photo| {
            eye.distance(photo.place.translation.into())
                - if photo.sharp.is_some() { 0.3 } else { 0.0 }
        };
        let mut near: Vec<(usize, &Photo)> = self
            .photos
            .iter()
            .enumerate()
            .filter(|(_, photo)| !photo.is_broken && gap(photo) < self.load_distance)
            .collect();
        near.sort_by(|a, b| gap(a.1).total_cmp(&gap(b.1)));
        let mut room = Some(self.room());
        let fits = |(_, photo): &(usize, &Photo)| {
            room = room.and_then(|room| {
                room.checked_sub(
                    photo.sharp.as_ref().map_or(self.sharp_size(photo).1, |sharp| sharp.bytes),
                )
            });
            room.is_some()
        };
        near.into_iter().take_while(fits).map(|(index, _)| index).collect()
    }
}
