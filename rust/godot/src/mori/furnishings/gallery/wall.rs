//! Where photos hang, and their one mesh and atlas.

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use godot::classes::image::Format;
use godot::classes::{Curve3D, Image, ImageTexture};
use godot::prelude::*;
use shikake_core::mesh::Mesh;

use crate::support::convert::ToCore;

/// The side of a photo's square in the atlas, in pixels.
pub const THUMBNAIL: u32 = 96;
const BORDER: f32 = 0.025;

/// The gallery's settings that decide where photos go.
#[derive(Clone, PartialEq)]
pub struct Hanging {
    pub height: f32,
    pub gap: f32,
    pub rows: usize,
    /// Without one, the rows are straight, and centred on the gallery.
    pub path: Option<WallPath>,
}

#[derive(Clone, PartialEq)]
pub struct WallPath {
    pub curve: Gd<Curve3D>,
    pub length: f32,
    pub to_gallery: Affine3A,
}

impl Hanging {
    /// For each of the widths over heights, the place of a unit square that faces +Z.
    pub fn places(&self, aspects: impl Iterator<Item = f32>) -> Vec<Affine3A> {
        let mut ends = vec![0.0f32; self.rows];
        let slot = |aspect: f32| {
            // Each photo joins the row that is shortest so far.
            let row = (0..self.rows).min_by(|&a, &b| ends[a].total_cmp(&ends[b])).unwrap_or(0);
            // A panorama gets less height instead of the whole wall.
            let size = vec2(aspect, 1.0) * self.height * (3.0 / aspect).min(1.0);
            ends[row] += size.x + self.gap;
            (
                vec2(
                    ends[row] - (size.x + self.gap) / 2.0,
                    ((self.rows - 1) as f32 / 2.0 - row as f32) * (self.height + self.gap),
                ),
                size,
            )
        };
        let slots: Vec<(Vec2, Vec2)> = aspects.map(slot).collect();
        let length = ends.iter().copied().fold(0.0, f32::max);
        let place = |(center, size): (Vec2, Vec2)| {
            let (position, along) = match &self.path {
                None => (Vec3::X * (center.x - length / 2.0), Vec3::X),
                Some(WallPath { curve, length: end, to_gallery }) => {
                    let at = |distance: f32| {
                        to_gallery.transform_point3(
                            curve.sample_baked_ex().offset(distance.clamp(0.0, *end)).done().core(),
                        )
                    };
                    // Past the path's end they go straight on.
                    let on_path = center.x.min(*end);
                    let along = (at(on_path + size.x / 2.0) - at(on_path - size.x / 2.0))
                        .normalize_or(Vec3::X);
                    (at(on_path) + along * (center.x - on_path), along)
                }
            };
            Affine3A::from_scale_rotation_translation(
                size.extend(1.0),
                Quat::from_rotation_y((-along.z).atan2(along.x)),
                position + Vec3::Y * center.y,
            )
        };
        slots.into_iter().map(place).collect()
    }
}

/// All thumbnails in one texture, so that the whole wall is one draw call.
pub struct Atlas {
    image: Gd<Image>,
    pub texture: Gd<ImageTexture>,
    columns: u32,
}

impl Atlas {
    /// The square after the last photo's stays dark, for the frames.
    pub fn new(count: usize) -> Option<Self> {
        let columns = (count as u32).isqrt() + 1;
        let mut image = Image::create_empty(
            (columns * THUMBNAIL) as i32,
            (columns * THUMBNAIL) as i32,
            true,
            Format::RGBA8,
        )?;
        image.fill(Color::from_rgb(0.16, 0.11, 0.08));
        Some(Self { texture: ImageTexture::create_from_image(&image)?, image, columns })
    }

    fn corner(&self, index: usize) -> Vec2 {
        vec2((index as u32 % self.columns) as f32, (index as u32 / self.columns) as f32)
            * THUMBNAIL as f32
    }

    /// A square's corner and size in UV, a little inside it so that its neighbours do not bleed in.
    pub fn cell(&self, index: usize) -> [Vec2; 2] {
        [self.corner(index) + 1.0, Vec2::splat(THUMBNAIL as f32 - 2.0)]
            .map(|pixels| pixels / (self.columns * THUMBNAIL) as f32)
    }

    pub fn put(&mut self, index: usize, thumbnail: &Gd<Image>) {
        let corner = self.corner(index);
        self.image.blit_rect(
            thumbnail,
            Rect2i::new(Vector2i::ZERO, thumbnail.get_size()),
            Vector2i::new(corner.x as i32, corner.y as i32),
        );
    }

    pub fn upload(&mut self) {
        self.image.generate_mipmaps();
        self.texture.update(&self.image);
    }

    pub fn bytes(&self) -> usize {
        self.image.get_data_size() as usize
    }

    /// All photos and their frames. Each comes with its index in the atlas.
    pub fn mesh(&self, photos: impl Iterator<Item = (usize, Affine3A)>) -> Mesh {
        let (mut mesh, [corner, size]) =
            (Mesh::default(), self.cell((self.columns * self.columns) as usize - 1));
        let frame_uv = corner + size / 2.0;
        for (index, place) in photos {
            let ((scale, turn, center), first) =
                (place.to_scale_rotation_translation(), mesh.uvs.len());
            mesh.add_box(
                center - turn * Vec3::Z * 0.02,
                turn,
                (scale + 2.0 * BORDER).with_z(0.03),
                Vec2::ZERO,
            );
            mesh.uvs[first..].fill(frame_uv);
            let [corner, size] = self.cell(index);
            let quad = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].map(|uv| {
                mesh.add_vertex(
                    place.transform_point3(vec3(uv.x - 0.5, 0.5 - uv.y, 0.0)),
                    turn * Vec3::Z,
                    corner + uv * size,
                )
            });
            mesh.add_quad(quad);
        }
        mesh
    }
}
