//! Reads a gallery's files on another thread, one job at a time.

use godot::classes::image::Format;
use godot::classes::{DirAccess, Image, ImageTexture, RenderingServer};
use godot::prelude::*;
use shikake_core::mori::photo;

use super::thumbnails;
use super::wall::THUMBNAIL;
use crate::support::files;
use crate::support::tasks::Task;

pub const MAX_PHOTOS: usize = 1024;

/// A picture that one thread made, and no longer refers to.
pub struct Decoded {
    pub image: Gd<Image>,
    texture: Option<Gd<ImageTexture>>,
}

// SAFETY: Godot's reference counts are atomic, and both have this one owner.
unsafe impl Send for Decoded {}

impl Decoded {
    fn new([width, height]: [u32; 2], pixels: &PackedByteArray) -> Option<Self> {
        let image =
            Image::create_from_data(width as i32, height as i32, false, Format::RGBA8, pixels)?;
        Some(Self { image, texture: None })
    }

    pub fn texture(&self) -> Option<Gd<ImageTexture>> {
        self.texture.clone().or_else(|| ImageTexture::create_from_image(&self.image))
    }
}

/// What a first look at a file finds.
pub struct Measure {
    pub size: [u32; 2],
    /// If it was in the cache.
    pub thumbnail: Option<Decoded>,
}

/// The result of one job.
pub enum Done {
    /// Each file's path, and what was found or what is wrong with it.
    Measured(Vec<(String, Result<Measure, String>)>),
    Decoded {
        index: usize,
        is_thumbnail: bool,
        image: Result<Decoded, String>,
    },
}

/// The paths of a folder's photos, in the order of their names.
pub fn photos_in(folder: &GString) -> Option<Vec<String>> {
    let is_photo = |name: &GString| {
        ["jpg", "jpeg", "png", "webp"]
            .contains(&name.get_extension().to_lower().to_string().as_str())
            && !name.begins_with(".")
    };
    let mut names: Vec<GString> =
        DirAccess::open(folder)?.get_files().to_vec().into_iter().filter(is_photo).collect();
    names.sort_by(|a, b| a.naturalnocasecmp_to(b));
    Some(names.iter().map(|name| folder.path_join(name).to_string()).collect())
}

fn read<T>(path: &str, parse: impl FnOnce(&[u8]) -> Result<T, String>) -> Result<T, String> {
    parse(files::read(&path.into(), photo::MAX_BYTES).map_err(|(_, cause)| cause)?.as_slice())
}

#[derive(Default)]
pub struct Loader(Option<Task<Done>>);

impl Loader {
    pub fn is_idle(&self) -> bool {
        self.0.is_none()
    }

    pub fn measure(&mut self, paths: Vec<String>, is_cached: bool) {
        let inspect = move |bytes: &[u8]| {
            let size = photo::measure(bytes)?;
            let pixels = is_cached.then(|| thumbnails::find(bytes)).flatten();
            Ok(Measure { size, thumbnail: pixels.and_then(|it| Decoded::new([THUMBNAIL; 2], &it)) })
        };
        let measure = move |path: String| (path.clone(), read(&path, inspect));
        self.0 = Some(Task::start("measure_photos", move || {
            Done::Measured(paths.into_iter().map(measure).collect())
        }));
    }

    pub fn decode(
        &mut self,
        index: usize,
        path: String,
        size: [u32; 2],
        is_thumbnail: bool,
        is_cached: bool,
    ) {
        // Uploading a photo takes several frames, but only Forward+ and Mobile let a thread do it.
        let uploads =
            !is_thumbnail && RenderingServer::singleton().get_rendering_device().is_some();
        self.0 = Some(Task::start("decode_photo", move || {
            let image = read(&path, |bytes| {
                let pixels = photo::decode(bytes, size)?;
                if is_thumbnail && is_cached {
                    thumbnails::store(bytes, &pixels);
                }
                let decoded = Decoded::new(size, &pixels.into());
                let Decoded { mut image, .. } = decoded.ok_or("it changed while it was read")?;
                if !is_thumbnail {
                    image.generate_mipmaps();
                }
                let texture = uploads.then(|| ImageTexture::create_from_image(&image)).flatten();
                Ok(Decoded { image, texture })
            });
            Done::Decoded { index, is_thumbnail, image }
        }));
    }

    pub fn poll(&mut self) -> Option<Done> {
        self.0.take_if(|task| task.is_finished())?.into_result()
    }
}
