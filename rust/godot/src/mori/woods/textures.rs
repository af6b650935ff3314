//! A species' textures. Those that are alike are painted once, for as long as any is in use.

use glam::Vec3;
use godot::classes::image::{Format, Interpolation};
use godot::classes::{Image, ImageTexture, Texture2D};
use godot::prelude::*;
use shikake_core::mori::woods::MAX_SPECIES;
use shikake_core::mori::woods::paint::{self, Foliage, Picture};

use super::species::SpeciesSnapshot;
use crate::support::shared;
use crate::support::tasks::Task;

/// A user's picture is read at this size.
const SIDE: i32 = 256;

/// A square picture in RGBA8, followed by its mipmaps.
type Sheet = (usize, Vec<u8>);

fn image(side: usize, has_mipmaps: bool, bytes: &[u8]) -> Gd<Image> {
    Image::create_from_data(side as i32, side as i32, has_mipmaps, Format::RGBA8, &bytes.into())
        .expect("the bytes fill the image")
}

fn texture((side, bytes): &Sheet) -> Gd<Texture2D> {
    ImageTexture::create_from_image(&image(*side, true, bytes))
        .expect("the image is not empty")
        .upcast()
}

fn with_mipmaps(picture: &Picture) -> Sheet {
    let mut image = image(picture.side, false, &picture.to_rgba8());
    image.generate_mipmaps();
    (picture.side, image.get_data().to_vec())
}

pub fn grain_map() -> Gd<Texture2D> {
    shared::resource("grain", || texture(&with_mipmaps(&paint::grain())))
}

/// Some textures that are painted together, on any thread.
struct Painting {
    keys: Vec<String>,
    paint: Box<dyn FnOnce() -> Vec<Sheet> + Send + Sync>,
}

impl Painting {
    fn new<const N: usize>(
        key: String,
        paint: impl FnOnce() -> [Sheet; N] + Send + Sync + 'static,
    ) -> Self {
        Self {
            keys: (0..N).map(|index| format!("{key} {index}")).collect(),
            paint: Box::new(|| paint().into()),
        }
    }

    fn finished(&self) -> Option<Vec<Gd<Texture2D>>> {
        self.keys.iter().map(|key| shared::find(key)).collect()
    }

    fn textures<const N: usize>(self) -> [Gd<Texture2D>; N] {
        let all = self.finished().unwrap_or_else(|| publish(&self.keys, &(self.paint)()));
        std::array::from_fn(|index| all[index].clone())
    }
}

fn publish(keys: &[String], sheets: &[Sheet]) -> Vec<Gd<Texture2D>> {
    keys.iter().zip(sheets).map(|(key, sheet)| shared::resource(key, || texture(sheet))).collect()
}

/// Paints species' textures in the background, and keeps them until materials have them.
#[derive(Default)]
pub struct Painter {
    waiting: Vec<Painting>,
    current: Option<(Vec<String>, Task<Vec<Sheet>>)>,
    kept: Vec<Gd<Texture2D>>,
    /// Those that it has been asked for.
    species_snapshots: Vec<SpeciesSnapshot>,
}

impl Painter {
    /// Returns whether there is anything to paint.
    pub fn begin(&mut self, species_snapshots: &[SpeciesSnapshot]) -> bool {
        for species_snapshot in species_snapshots
            .iter()
            .take(MAX_SPECIES)
            .filter(|it| !self.species_snapshots.contains(it))
        {
            let all = species_snapshot
                .bark_painting()
                .into_iter()
                .chain([species_snapshot.leaf_painting()]);
            self.waiting.extend(all.filter(|painting| painting.finished().is_none()));
        }
        self.species_snapshots = species_snapshots.to_vec();
        self.is_busy()
    }

    pub fn is_busy(&self) -> bool {
        self.current.is_some() || !self.waiting.is_empty()
    }

    pub fn let_go(&mut self) {
        self.kept.clear();
    }

    /// For each frame.
    pub fn advance(&mut self) {
        if let Some((keys, task)) = self.current.take_if(|(_, task)| task.is_finished()) {
            self.kept.extend(publish(&keys, &task.into_result().unwrap_or_default()));
        }
        if self.current.is_none() {
            let next = self.waiting.pop().filter(|painting| painting.finished().is_none());
            self.current = next.map(|it| (it.keys, Task::start("paint_species", it.paint)));
        }
    }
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

impl SpeciesSnapshot {
    /// The mean colour of its bark.
    pub(super) fn bark_color(&self) -> Vec3 {
        let own = self.bark.as_ref().and_then(read);
        own.map_or(self.species.bark.color * 0.9, |picture| picture.mean_color())
    }

    /// What its `Foliage` is made from, which can be sent to another thread.
    fn foliage_maker(&self) -> impl FnOnce() -> Foliage + use<> {
        let (leaf, own) = (self.species.leaf.clone(), self.leaf.as_ref().and_then(read));
        let twig_color = self.bark_color().min(Vec3::new(0.42, 0.34, 0.28));
        let hang = (self.species.form.strands * 1.5).min(1.0);
        move || Foliage {
            leaf: own.unwrap_or_else(|| paint::leaf(leaf.shape, leaf.color)),
            size: leaf.size,
            twig_color,
            hang,
        }
    }

    pub(super) fn foliage(&self) -> Foliage {
        self.foliage_maker()()
    }

    fn leaf_painting(&self) -> Painting {
        let (leaf, make) = (&self.species.leaf, self.foliage_maker());
        let own = self.leaf.as_ref().map(Gd::instance_id);
        let key =
            (leaf.shape, leaf.color, own, leaf.size, self.bark_color(), self.species.form.strands);
        Painting::new(format!("leaves {key:?}"), || make().textures())
    }

    /// `None` if the user has given a picture.
    fn bark_painting(&self) -> Option<Painting> {
        let (pattern, color) = (self.species.bark.pattern, self.species.bark.color);
        let paint = move || paint::bark(pattern, color).map(|picture| with_mipmaps(&picture));
        self.bark.is_none().then(|| Painting::new(format!("bark {pattern:?} {color}"), paint))
    }

    /// For its near, middle and far cards.
    pub(super) fn leaf_textures(&self) -> [Gd<Texture2D>; 3] {
        self.leaf_painting().textures()
    }

    /// Its colours, and its normal map.
    pub(super) fn bark_textures(&self) -> [Option<Gd<Texture2D>>; 2] {
        match self.bark_painting().map(Painting::textures) {
            Some([colors, normals]) => [Some(colors), self.bark_normals.clone().or(Some(normals))],
            None => [self.bark.clone(), self.bark_normals.clone()],
        }
    }

    /// One small texture for its near cards alone.
    pub(super) fn small_spray(&self) -> Gd<Texture2D> {
        shared::resource(&format!("spray {:?}", self.species), || {
            texture(&(512, self.foliage().spray_bytes(512)))
        })
    }
}
