//! A line drawing of what is in a box. It can be made at once, or a little in each frame.

use std::task::Poll;

use glam::{Mat4, Vec3};
use godot::classes::{Image, ImageTexture, Mesh};
use godot::prelude::*;
use shikake_core::mori::raster::{Raster, Triangle};

use super::scenery::{self, Soup};
use crate::support::convert::ToCore;
use crate::support::tasks::Task;

const SIDE: usize = 384;

struct PlacedSurface {
    mesh: Gd<Mesh>,
    surface: i32,
    /// In the box.
    place: Transform3D,
}

#[derive(Default)]
pub struct Sketch {
    half: Vec3,
    /// Meshes are read one surface to a frame, since each read waits for the graphics card.
    unread: Vec<PlacedSurface>,
    read: Vec<Soup>,
    task: Option<Task<Option<Vec<u8>>>>,
}

impl Sketch {
    /// The box is centred on `node`.
    pub fn of(node: &Node3D, size: Vector3) -> Self {
        let mut sketch = Self { half: size.core() / 2.0, ..Self::default() };
        if node.is_inside_tree() {
            let inward = node.get_global_transform().affine_inverse();
            for (instance, mesh) in scenery::solids(node) {
                let place = inward * instance.get_global_transform();
                if (place * instance.get_aabb()).intersects(Aabb::new(-size / 2.0, size)) {
                    for surface in 0..mesh.get_surface_count() {
                        sketch.unread.push(PlacedSurface { mesh: mesh.clone(), surface, place });
                    }
                }
            }
        }
        sketch
    }

    pub fn blank() -> Option<Gd<ImageTexture>> {
        ImageTexture::create_from_image(&image(vec![0; SIDE * SIDE * 3]))
    }

    /// `None` if the box is empty.
    pub fn finish(mut self) -> Option<Gd<Image>> {
        while self.read_next() {}
        contours(&self.read, self.half).map(image)
    }

    /// Does one frame's share, and ends as `finish` does.
    pub fn advance(&mut self) -> Poll<Option<Gd<Image>>> {
        if let Some(task) = self.task.take_if(|task| task.is_finished()) {
            return Poll::Ready(task.into_result().flatten().map(image));
        }
        if !self.read_next() && self.task.is_none() {
            let (soups, half) = (std::mem::take(&mut self.read), self.half);
            self.task = Some(Task::start("draw_building", move || contours(&soups, half)));
        }
        Poll::Pending
    }

    fn read_next(&mut self) -> bool {
        let Some(PlacedSurface { mesh, surface, place }) = self.unread.pop() else { return false };
        // The mesh may have changed in the meantime.
        if surface < mesh.get_surface_count() {
            self.read.push(Soup::read(&mesh, surface, place, false));
        }
        true
    }
}

fn image(bytes: Vec<u8>) -> Gd<Image> {
    scenery::rgb_image([SIDE; 2], bytes)
}

fn contours(soups: &[Soup], half: Vec3) -> Option<Vec<u8>> {
    let is_inside = |it: &Triangle| it.corners.iter().all(|at| at.abs().cmple(half + 0.01).all());
    let triangles: Vec<_> = soups.iter().flat_map(Soup::triangles).filter(is_inside).collect();
    // From above and to one side, with no perspective, and scaled to leave a small margin.
    let view = Mat4::look_to_rh(Vec3::ZERO, Vec3::new(-0.6, -0.3, -1.0).normalize(), Vec3::Y);
    let seen =
        || triangles.iter().flat_map(|it| it.corners).map(|corner| view.transform_point3(corner));
    let (low, high) = (seen().reduce(Vec3::min)?, seen().reduce(Vec3::max)?);
    let side = (high - low).truncate().max_element().max(0.01) * 0.54;
    let fit = Mat4::from_scale(Vec3::new(1.0 / side, 1.0 / side, -0.9 / half.length()))
        * Mat4::from_translation(-low.midpoint(high));
    Some(Raster::of(&triangles, fit * view, [SIDE; 2]).contours())
}
