mod budget;
mod loader;
mod loading;
mod thumbnails;
mod wall;

use glam::Affine3A;
use godot::classes::notify::Node3DNotification;
use godot::classes::{MeshInstance3D, Path3D, Shader};
use godot::prelude::*;
pub use loader::photos_in;
use loader::{Done, Loader};
use wall::{Atlas, Hanging, WallPath};

use super::Panel;
use crate::support::convert::{ToCore, ToEngine};
use crate::support::idle::Until;
use crate::support::lifecycle::Lifecycle;
use crate::support::precompile::{self, Layout};
use crate::support::properties::accessors;
use crate::support::{meshes, scene, shaders};

const FADE_SECONDS: f32 = 0.4;
const SHADER: &str = "mori_photo.gdshader";

/// Hangs a folder of JPEG, PNG and WebP photos in a row along X, facing +Z, or along a path.
///
/// From afar they are one mesh and one small atlas. Those near the camera are loaded at full size in the
/// background. The files of a folder in the project are exported with the scene, as they are.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MoriGallery {
    /// Up to 1,024 photos, hung in the order of their names. A broken file is named and skipped.
    #[export(dir)]
    #[var(set)]
    folder: GString,
    /// They hang along this, facing to its right.
    #[export]
    #[var(get = get_path_node, set = set_path)]
    path: Option<Gd<Path3D>>,
    /// The height of each photo.
    #[export(range = (0.1, 3.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.7)]
    photo_height: f32,
    /// The space between them.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.2)]
    gap: f32,
    /// How many hang above one another.
    #[export(range = (1.0, 8.0))]
    #[var(set)]
    #[init(val = 1)]
    rows: i64,
    /// Photos within this of the camera are loaded at full size, the nearest first.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 5.0)]
    load_distance: f32,
    /// For the atlas and the full-size photos together. One of 12 megapixels takes 61 MiB, and one that
    /// would not fit alone is halved until it does.
    #[export(range = (16.0, 2048.0, 1.0, or_greater, suffix = "MiB"))]
    #[var(set)]
    #[init(val = 256)]
    memory_budget: i64,
    /// A larger photo is halved until it fits. At 0 this is 8,192, but 2,048 in the Compatibility renderer,
    /// which holds up a frame for as long as a photo takes to upload.
    #[export(range = (0.0, 8192.0, 1.0, suffix = "px"))]
    #[var(set)]
    longest_side: i64,
    /// Keeps thumbnails between runs, in up to 64 MiB of `user://shikake/thumbnails`.
    #[export]
    #[init(val = true)]
    cache_thumbnails: bool,

    /// Kept from the start, so that it is compiled before the first photo is sharp.
    shader: Option<Gd<Shader>>,
    loader: Loader,
    listed: GString,
    photos: Vec<Photo>,
    atlas: Option<Atlas>,
    /// The far mesh, and what it was built for.
    wall: Option<(Gd<MeshInstance3D>, Option<Hanging>)>,
    base: Base<Node3D>,
}

/// One file, and how much of it has been loaded.
struct Photo {
    path: String,
    size: [u32; 2],
    place: Affine3A,
    is_broken: bool,
    has_thumbnail: bool,
    sharp: Option<Sharp>,
}

/// A photo at full size, over its thumbnail.
struct Sharp {
    panel: Panel,
    sharpness: f32,
    bytes: usize,
}

impl Drop for Sharp {
    fn drop(&mut self) {
        self.panel.set(&[("photo", Variant::nil())]);
        if self.panel.instance.is_instance_valid() {
            self.panel.instance.queue_free();
        }
    }
}

accessors! {
    MoriGallery,
    set {
        set_path(path: Option<Gd<Path3D>>) => wake;
        set_longest_side(longest_side: i64) in 0.0..=8192.0 => wake;
        set_folder(folder: GString) => wake;
        set_photo_height(photo_height: f32) in 0.01..=100.0 => wake;
        set_gap(gap: f32) in 0.0..=100.0 => wake;
        set_rows(rows: i64) in 1.0..=64.0 => wake;
        set_load_distance(load_distance: f32) in 0.0..=10_000.0 => wake;
        set_memory_budget(memory_budget: i64) in 1.0..=1e6 => wake;
    }
    get {
        get_path_node(path: Path3D);
    }
}

#[godot_api]
impl INode3D for MoriGallery {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.dispatch_or_wake(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        scene::warnings([(
            self.photos.is_empty(),
            "Set folder to one that has JPEG, PNG or WebP files in it.",
        )])
    }
}

impl Lifecycle for MoriGallery {
    const FRAMES: bool = true;

    fn on_enter(&mut self) {
        let world = self.base().get_world_3d();
        self.shader = world.map(|it| precompile::of_own(&it, SHADER, &[Layout::primitive()]));
    }

    fn on_frame(&mut self, delta: f64) {
        match self.loader.poll() {
            Some(Done::Measured(files)) => self.admit(files),
            Some(Done::Decoded { index, is_thumbnail, image }) => {
                self.receive(index, is_thumbnail, image)
            }
            None => {}
        }
        self.hang();
        let wanted = self.wanted();
        for (index, photo) in self.photos.iter_mut().enumerate() {
            photo.sharp.take_if(|_| !wanted.contains(&index));
            if let Some(sharp) = photo.sharp.as_mut().filter(|sharp| sharp.sharpness < 1.0) {
                sharp.sharpness = (sharp.sharpness + delta as f32 / FADE_SECONDS).min(1.0);
                sharp.panel.set(&[("sharpness", sharp.sharpness.to_variant())]);
            }
        }
        if self.loader.is_idle() {
            self.start_next(&wanted);
        }
        let is_fading = self.photos.iter().flat_map(|it| &it.sharp).any(|it| it.sharpness < 1.0);
        // A path gives no notice of being moved.
        if self.loader.is_idle() && !is_fading && self.get_path_node().is_none() {
            self.rest(&[Until::CameraMoves(self.slack())]);
        }
    }
}

#[godot_api(secondary)]
impl MoriGallery {
    /// For each photo that hangs: its `path`, the local `transform` of a unit square that covers it, and
    /// whether it `is_sharp`.
    #[func]
    fn get_photos(&self) -> Array<VarDictionary> {
        let describe = |photo: &Photo| vdict! { "path" => photo.path.as_str(), "transform" => photo.place.engine(), "is_sharp" => photo.sharp.is_some() };
        self.photos.iter().filter(|photo| !photo.is_broken).map(describe).collect()
    }

    /// Whether anything is still being read.
    #[func]
    fn is_loading(&self) -> bool {
        !self.loader.is_idle() || self.listed != self.folder
    }

    /// The bytes that its textures take.
    #[func]
    fn get_memory(&self) -> i64 {
        let sharp: usize =
            self.photos.iter().filter_map(|photo| Some(photo.sharp.as_ref()?.bytes)).sum();
        (sharp + self.atlas.as_ref().map_or(0, Atlas::bytes)) as i64
    }
}

impl MoriGallery {
    fn hang(&mut self) -> Option<()> {
        let path = self.get_path_node().filter(|path| path.is_inside_tree()).and_then(|path| {
            let curve = path.get_curve().filter(|curve| curve.get_baked_length() > 0.0)?;
            let inward = self.base().get_global_transform().core().inverse()
                * path.get_global_transform().core();
            let rounded = Affine3A::from_cols_array(
                &inward.to_cols_array().map(|value| (value * 1e3).round() / 1e3),
            );
            let length = curve.get_baked_length();
            rounded.is_finite().then(|| WallPath {
                curve: curve.clone(),
                length,
                to_gallery: rounded,
            })
        });
        let hanging =
            Hanging { height: self.photo_height, gap: self.gap, rows: self.rows as usize, path };
        let atlas = self.atlas.as_ref().filter(|_| {
            self.wall.as_ref().is_none_or(|(_, built)| built.as_ref() != Some(&hanging))
        })?;
        let mut hung: Vec<(usize, &mut Photo)> =
            self.photos.iter_mut().enumerate().filter(|(_, photo)| !photo.is_broken).collect();
        let places = hanging
            .places(hung.iter().map(|(_, photo)| photo.size[0] as f32 / photo.size[1] as f32));
        for ((_, photo), place) in hung.iter_mut().zip(places) {
            (photo.place, photo.sharp) = (place, None);
        }
        let (mesh, mut material) = (
            atlas.mesh(hung.iter().map(|(index, photo)| (*index, photo.place))),
            shaders::material(SHADER),
        );
        material.set_shader_parameter("atlas", &atlas.texture.to_variant());
        let instance =
            meshes::add_instance(&mut self.base_mut(), "Wall", &mesh, &material.upcast());
        self.wall.replace((instance, Some(hanging))).map(|(mut old, _)| old.queue_free())
    }
}
