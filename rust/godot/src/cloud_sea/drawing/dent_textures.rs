//! Keeps the dents near the camera on the GPU, uploading only the tiles that changed.

use glam::{IVec2, Vec2};
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, Texture2DArray};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use shikake_core::cloud_sea::dents::{self, Dents, SIDE};

/// The most that OpenGL ES guarantees.
const LAYERS: usize = 256;
/// Tiles along the side of the square that is drawn.
const WINDOW: i32 = 32;

/// A texture array with a layer for each tile that is drawn, and a table of which layer holds which tile.
pub struct DentTextures {
    tiles: Gd<Texture2DArray>,
    /// For each tile of the window: its layer, and its fade, which is 0 where there is no dent.
    pages: Gd<ImageTexture>,
    /// The layer and the revision of each uploaded tile.
    resident: FxHashMap<IVec2, (usize, u64)>,
    free_layers: Vec<usize>,
    /// By the last update.
    pub uploaded_bytes: usize,
}

fn image(side: i32, format: Format, values: &[f32]) -> Gd<Image> {
    let bytes = PackedFloat32Array::from(values).to_byte_array();
    Image::create_from_data(side, side, false, format, &bytes).expect("the values fill the image")
}

impl DentTextures {
    pub fn new() -> Self {
        let blank = image(SIDE as i32, Format::RF, &[0.0; SIDE * SIDE]);
        let mut tiles = Texture2DArray::new_gd();
        tiles.create_from_images(&std::iter::repeat_n(blank, LAYERS).collect::<Array<_>>());
        let mut pages = ImageTexture::new_gd();
        pages.set_image(&image(WINDOW, Format::RGF, &[0.0; (WINDOW * WINDOW * 2) as usize]));
        Self {
            tiles,
            pages,
            resident: FxHashMap::default(),
            free_layers: (0..LAYERS).collect(),
            uploaded_bytes: 0,
        }
    }

    /// Returns the uniforms that draw the dents.
    pub fn update(&mut self, dents: &Dents, camera: Vec2) -> [(&'static str, Variant); 3] {
        let center = dents::tile_at(camera.clamp_length_max(1e7));
        let corner = center - WINDOW / 2;
        let is_in_window =
            |key: IVec2| (key - corner).min_element() >= 0 && (key - corner).max_element() < WINDOW;
        let mut wanted: Vec<_> = dents.tiles().filter(|(key, _)| is_in_window(*key)).collect();
        wanted.sort_by_key(|(key, _)| (key.distance_squared(center), key.to_array()));
        wanted.truncate(LAYERS);

        let mut before = std::mem::take(&mut self.resident);
        self.resident.extend(wanted.iter().filter_map(|(key, _)| before.remove_entry(key)));
        self.free_layers.extend(before.into_values().map(|(layer, _)| layer));

        let mut pages = [[0.0; 2]; (WINDOW * WINDOW) as usize];
        self.uploaded_bytes = size_of_val(&pages);
        for (key, tile) in wanted {
            let unused =
                || (self.free_layers.pop().expect("there is a layer for each wanted tile"), 0);
            let (layer, revision) = self.resident.entry(key).or_insert_with(unused);
            if std::mem::replace(revision, tile.revision) != tile.revision {
                self.uploaded_bytes += size_of_val(&*tile.samples);
                self.tiles.update_layer(
                    &image(SIDE as i32, Format::RF, &tile.samples[..]),
                    *layer as i32,
                );
            }
            pages[((key - corner).y * WINDOW + (key - corner).x) as usize] =
                [*layer as f32, dents.fade(tile)];
        }
        self.pages.update(&image(WINDOW, Format::RGF, pages.as_flattened()));
        [
            ("dent_tiles", self.tiles.to_variant()),
            ("dent_pages", self.pages.to_variant()),
            ("dent_corner", Vector2i::new(corner.x, corner.y).to_variant()),
        ]
    }
}
