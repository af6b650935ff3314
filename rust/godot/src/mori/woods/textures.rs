//! A species' textures. Those that are alike are painted once, for as long as any is in use.

use std::cell::LazyCell;

use glam::Vec3;
use godot::classes::image::{Format, Interpolation};
use godot::classes::{Image, ImageTexture, Texture2D};
use godot::prelude::*;
use shikake_core::mori::woods::paint::{self, Foliage, Picture};

use super::species::Specimen;
use crate::support::shared;

/// A user's picture is read at this size.
const SIDE: i32 = 256;

fn image(side: usize, has_mipmaps: bool, bytes: &[u8]) -> Gd<Image> {
    Image::create_from_data(side as i32, side as i32, has_mipmaps, Format::RGBA8, &bytes.into())
        .expect("the bytes fill the image")
}

fn texture(image: &Gd<Image>) -> Gd<Texture2D> {
    ImageTexture::create_from_image(image).expect("the image is not empty").upcast()
}

fn with_mipmaps(picture: &Picture) -> Gd<Texture2D> {
    let mut image = image(picture.side, false, &picture.to_rgba8());
    image.generate_mipmaps();
    texture(&image)
}

pub fn grain_map() -> Gd<Texture2D> {
    shared::resource("grain", || with_mipmaps(&paint::grain()))
}

/// As a square, with the texture at the middle of its bottom edge.
fn read(texture: &Gd<Texture2D>) -> Option<Picture> {
    let mut own = Image::new_gd();
    own.copy_from(&texture.get_image().filter(|image| !image.is_empty())?);
    own.decompress();
    own.clear_mipmaps();
    own.convert(Format::RGBA8);
    let size = own.get_size() * SIDE / own.get_width().max(own.get_height());
    own.resize_ex(size.x.max(1), size.y.max(1)).interpolation(Interpolation::LANCZOS).done();
    let mut square = Image::create_empty(SIDE, SIDE, false, Format::RGBA8)?;
    let corner = Vector2i::new((SIDE - size.x) / 2, SIDE - size.y);
    square.blit_rect(&own, Rect2i::new(Vector2i::ZERO, own.get_size()), corner);
    square.fix_alpha_edges();
    Some(Picture::from_rgba8(SIDE as usize, square.get_data().as_slice()))
}

impl Specimen {
    /// The mean colour of its bark.
    pub(super) fn bark_color(&self) -> Vec3 {
        let own = self.bark.as_ref().and_then(read);
        own.map_or(self.species.bark.color * 0.9, |picture| picture.mean_color())
    }

    pub(super) fn foliage(&self) -> Foliage {
        let (leaf, own) = (&self.species.leaf, self.leaf.as_ref().and_then(read));
        Foliage {
            leaf: own.unwrap_or_else(|| paint::leaf(leaf.shape, leaf.color)),
            size: leaf.size,
            twig_color: self.bark_color().min(Vec3::new(0.42, 0.34, 0.28)),
            hang: (self.species.form.strands * 1.5).min(1.0),
        }
    }

    /// For its near, middle and far cards.
    pub(super) fn leaf_textures(&self, foliage: &Foliage) -> [Gd<Texture2D>; 3] {
        let (painted, leaf) = (LazyCell::new(|| foliage.textures()), &self.species.leaf);
        let own = self.leaf.as_ref().map(Gd::instance_id);
        let key = (leaf.shape, leaf.color, own, foliage.size, foliage.twig_color, foliage.hang);
        [0, 1, 2].map(|level| {
            let make = || texture(&image(painted[level].0, true, &painted[level].1));
            shared::resource(&format!("leaves {level} {key:?}"), make)
        })
    }

    /// Its colours, and its normal map.
    pub(super) fn bark_textures(&self) -> [Option<Gd<Texture2D>>; 2] {
        if self.bark.is_some() {
            return [self.bark.clone(), self.bark_normals.clone()];
        }
        let (pattern, color) = (self.species.bark.pattern, self.species.bark.color);
        let painted = LazyCell::new(|| paint::bark(pattern, color));
        let [colors, normals] = [0, 1].map(|index| {
            shared::resource(&format!("bark {index} {pattern:?} {color}"), || {
                with_mipmaps(&painted[index])
            })
        });
        [Some(colors), self.bark_normals.clone().or(Some(normals))]
    }

    /// One small texture for its near cards alone.
    pub(super) fn small_spray(&self) -> Gd<Texture2D> {
        shared::resource(&format!("spray {:?}", self.species), || {
            texture(&image(512, true, &self.foliage().spray_bytes(512)))
        })
    }
}
