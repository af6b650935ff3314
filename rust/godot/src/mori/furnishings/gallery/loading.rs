//! Gives the loader its jobs, and takes in what it has read.

use glam::{Affine3A, Vec3};
use godot::prelude::*;

use super::loader::{MAX_PHOTOS, Measure};
use super::wall::{Atlas, THUMBNAIL};
use super::{MoriGallery, Photo, SHADER, Sharp, loader, photos_in};
use crate::mori::furnishings::Panel;
use crate::support::convert::ToEngine;
use crate::support::scene;

impl MoriGallery {
    /// Starts the loader's next job. `wanted` are the photos that should be sharp.
    pub(super) fn start_next(&mut self, wanted: &[usize]) {
        if self.listed != self.folder {
            return self.list_folder();
        }
        // What the player is near comes before the thumbnails of the rest.
        let blurred = wanted.iter().copied().find(|&index| self.photos[index].sharp.is_none());
        let blank = self.photos.iter().position(|photo| !photo.has_thumbnail && !photo.is_broken);
        if let Some(index) = blurred.or(blank) {
            let photo = &self.photos[index];
            let size = if photo.has_thumbnail { self.sharp_size(photo).0 } else { [THUMBNAIL; 2] };
            self.loader.decode(
                index,
                photo.path.clone(),
                size,
                !photo.has_thumbnail,
                self.cache_thumbnails,
            );
        }
    }

    /// All photos are measured before any is decoded, so that the wall is laid out only once.
    fn list_folder(&mut self) {
        self.listed = self.folder.clone();
        let paths = if self.folder.is_empty() { Some(Vec::new()) } else { photos_in(&self.folder) };
        let fault = match paths {
            Some(paths) if paths.len() <= MAX_PHOTOS => {
                return self.loader.measure(paths, self.cache_thumbnails);
            }
            Some(_) => format!("{} has over {MAX_PHOTOS} photos", self.folder),
            None => format!("{} cannot be opened as a folder", self.folder),
        };
        scene::error(&self.to_gd().upcast(), fault);
    }

    /// Has the wall laid out again in the next frame.
    fn forget_hanging(&mut self) {
        if let Some((_, hanging)) = &mut self.wall {
            *hanging = None;
        }
    }

    fn skip(&self, path: &str, cause: &str) {
        scene::warn(
            &self.to_gd().upcast(),
            format!("{path} is skipped: {}", cause.trim().trim_end_matches('.')),
        );
    }

    /// Takes in the folder's measured files. Those with a cached thumbnail are shown at once.
    pub(super) fn admit(&mut self, files: Vec<(String, Result<Measure, String>)>) {
        let (mut photos, mut thumbnails) = (Vec::new(), Vec::new());
        for (path, measure) in files {
            match measure {
                Ok(Measure { size, thumbnail }) => {
                    let has_thumbnail = thumbnail.is_some();
                    if let Some(thumbnail) = thumbnail {
                        thumbnails.push((photos.len(), thumbnail));
                    }
                    let place = Affine3A::IDENTITY;
                    photos.push(Photo {
                        path,
                        size,
                        place,
                        is_broken: false,
                        has_thumbnail,
                        sharp: None,
                    });
                }
                Err(cause) => self.skip(&path, &cause),
            }
        }
        self.photos = photos;
        self.atlas = Atlas::new(self.photos.len());
        if let Some(atlas) = &mut self.atlas
            && !thumbnails.is_empty()
        {
            for (index, thumbnail) in &thumbnails {
                atlas.put(*index, &thumbnail.image);
            }
            atlas.upload();
        }
        self.forget_hanging();
        self.base_mut().update_configuration_warnings();
    }

    /// Takes in one decoded picture.
    pub(super) fn receive(
        &mut self,
        index: usize,
        is_thumbnail: bool,
        image: Result<loader::Decoded, String>,
    ) {
        let Some(mut atlas) = self.atlas.take() else { return };
        match image {
            // A file can have a sound header and broken pixels.
            Err(cause) => {
                self.skip(&self.photos[index].path, &cause);
                self.photos[index].is_broken = true;
                self.forget_hanging();
            }
            Ok(decoded) if is_thumbnail => {
                atlas.put(index, &decoded.image);
                self.photos[index].has_thumbnail = true;
            }
            Ok(decoded) if self.wanted().contains(&index) => self.sharpen(index, &decoded, &atlas),
            // The player walked away while it was being decoded.
            Ok(_) => {}
        }
        // An upload sends the whole atlas, so it is done for every eighth thumbnail, and the last.
        let left =
            self.photos.iter().filter(|photo| !photo.has_thumbnail && !photo.is_broken).count();
        if is_thumbnail && left % 8 == 0 {
            atlas.upload();
        }
        self.atlas = Some(atlas);
    }

    /// Puts the full picture just in front of its thumbnail, from which it fades in.
    fn sharpen(&mut self, index: usize, decoded: &loader::Decoded, atlas: &Atlas) {
        let mut panel = Panel::add(&mut self.base_mut(), SHADER);
        let place = self.photos[index].place * Affine3A::from_translation(Vec3::Z * 0.002);
        panel.instance.set_transform(place.engine());
        let [corner, size] = atlas.cell(index);
        panel.set(&[
            ("photo", decoded.texture().to_variant()),
            ("atlas", atlas.texture.to_variant()),
            ("cell", Vector4::new(corner.x, corner.y, size.x, size.y).to_variant()),
        ]);
        let bytes = decoded.image.get_data_size() as usize;
        self.photos[index].sharp = Some(Sharp { panel, sharpness: 0.0, bytes });
    }
}
