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
    pub(super) fn start_next(&mut self, wanted: &[usize]) {
        if self.listed != self.folder {
            self.listed = self.folder.clone();
            let paths =
                if self.folder.is_empty() { Some(Vec::new()) } else { photos_in(&self.folder) };
            return match paths {
                Some(paths) if paths.len() <= MAX_PHOTOS => {
                    self.loader.measure(paths, self.cache_thumbnails)
                }
                Some(_) => scene::error(
                    &self.to_gd().upcast(),
                    format!("{} has over {MAX_PHOTOS} photos", self.folder),
                ),
                None => scene::error(
                    &self.to_gd().upcast(),
                    format!("{} cannot be opened as a folder", self.folder),
                ),
            };
        }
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

    fn skip(&self, path: &str, cause: &str) {
        scene::warn(
            &self.to_gd().upcast(),
            format!("{path} is skipped: {}", cause.trim().trim_end_matches('.')),
        );
    }

    pub(super) fn admit(&mut self, files: Vec<(String, Result<Measure, String>)>) {
        let mut thumbnails = Vec::new();
        let photo = |(path, measure): (String, Result<Measure, String>)| {
            let Measure { size, thumbnail } =
                measure.map_err(|cause| self.skip(&path, &cause)).ok()?;
            let has_thumbnail = thumbnail.is_some();
            thumbnails.push(thumbnail);
            Some(Photo {
                path,
                size,
                place: Affine3A::IDENTITY,
                is_broken: false,
                has_thumbnail,
                sharp: None,
            })
        };
        self.photos = files.into_iter().filter_map(photo).collect();
        self.atlas = Atlas::new(self.photos.len());
        if let Some(atlas) = self.atlas.as_mut().filter(|_| thumbnails.iter().any(Option::is_some))
        {
            for (index, thumbnail) in thumbnails.iter().enumerate() {
                if let Some(thumbnail) = &thumbnail {
                    atlas.put(index, &thumbnail.image);
                }
            }
            atlas.upload();
        }
        if let Some((_, hanging)) = &mut self.wall {
            *hanging = None;
        }
        self.base_mut().update_configuration_warnings();
    }

    pub(super) fn receive(
        &mut self,
        index: usize,
        is_thumbnail: bool,
        image: Result<loader::Decoded, String>,
    ) {
        let image = image.map_err(|cause| self.skip(&self.photos[index].path, &cause)).ok();
        let Some(mut atlas) = self.atlas.take() else { return };
        match image {
            None => {
                self.photos[index].is_broken = true;
                if let Some((_, hanging)) = &mut self.wall {
                    *hanging = None;
                }
            }
            Some(decoded) if is_thumbnail => {
                atlas.put(index, &decoded.image);
                self.photos[index].has_thumbnail = true;
            }
            Some(decoded) if self.wanted().contains(&index) => {
                let (mut panel, [corner, size]) =
                    (Panel::add(&mut self.base_mut(), SHADER), atlas.cell(index));
                panel.instance.set_transform(
                    (self.photos[index].place * Affine3A::from_translation(Vec3::Z * 0.002))
                        .engine(),
                );
                let (photo, cell) =
                    (decoded.texture(), Vector4::new(corner.x, corner.y, size.x, size.y));
                panel.set(&[
                    ("photo", photo.to_variant()),
                    ("atlas", atlas.texture.to_variant()),
                    ("cell", cell.to_variant()),
                ]);
                self.photos[index].sharp = Some(Sharp {
                    panel,
                    sharpness: 0.0,
                    bytes: decoded.image.get_data_size() as usize,
                });
            }
            Some(_) => {}
        }
        let left =
            self.photos.iter().filter(|photo| !photo.has_thumbnail && !photo.is_broken).count();
        if is_thumbnail && left % 8 == 0 {
            atlas.upload();
        }
        self.atlas = Some(atlas);
    }
}
