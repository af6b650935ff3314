//! Collision shapes as plain geometry, and back.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::hash::{Hash, Hasher};

use glam::{Affine3A, Vec3, vec3};
use godot::classes::{
    BoxShape3D, CapsuleShape3D, CollisionObject3D, ConcavePolygonShape3D, ConvexPolygonShape3D,
    CylinderShape3D, GridMap, HeightMapShape3D, SeparationRayShape3D, Shape3D, SphereShape3D,
};
use godot::prelude::*;
use rustc_hash::FxHasher;
use shikake_core::turn_space::Bounds;
use shikake_core::turn_space::sectors::Solid;

use crate::support::convert::{ToCore, ToEngine};
use crate::turn_space::lent;

/// Of what has no place or no end, and so fills its turn.
pub const EVERYWHERE: Bounds = Bounds { center: Vec3::ZERO, half_size: Vec3::splat(1e5) };
/// A sliver thinner than this is not worth cutting off, in metres.
const SLIVER: f32 = 0.01;

/// A shape, with its place in its body.
#[derive(Clone)]
pub struct Placed {
    pub shape: Gd<Shape3D>,
    pub transform: Affine3A,
    pub is_disabled: bool,
}

/// In the order of the physics server's indices.
pub fn of_object(object: &Gd<CollisionObject3D>) -> Vec<Placed> {
    let mut shapes = Vec::new();
    for owner in object.clone().get_shape_owners().as_slice().iter().map(|&owner| owner as u32) {
        let (transform, is_disabled) =
            (object.shape_owner_get_transform(owner).core(), object.is_shape_owner_disabled(owner));
        for index in 0..object.shape_owner_get_shape_count(owner) {
            let placed = object.shape_owner_get_shape(owner, index).map(|shape| Placed {
                shape,
                transform,
                is_disabled,
            });
            shapes.extend(
                placed.map(|placed| (object.shape_owner_get_shape_index(owner, index), placed)),
            );
        }
    }
    shapes.sort_by_key(|(index, _)| *index);
    shapes.into_iter().map(|(_, placed)| placed).collect()
}

/// Read from the user's own library, since the map may be wearing a copy.
pub fn of_grid(node: &Gd<GridMap>) -> Vec<Placed> {
    let Some(library) = lent::own_library(node) else { return Vec::new() };
    let (items, mut shapes) = (library.get_item_list(), Vec::new());
    for cell in
        node.get_used_cells().iter_shared().filter(|&cell| items.contains(node.get_cell_item(cell)))
    {
        let basis = node.get_cell_item_basis(cell).scaled(Vector3::splat(node.get_cell_scale()));
        let place = Transform3D::new(basis, node.map_to_local(cell));
        let listed: Vec<Variant> =
            library.get_item_shapes(node.get_cell_item(cell)).iter_shared().collect();
        // The library lists shapes and their transforms by turns.
        for [shape, transform] in listed.as_chunks().0 {
            let transform = (place * transform.try_to::<Transform3D>().unwrap_or_default()).core();
            shapes.extend(shape.try_to().ok().map(|shape| Placed {
                shape,
                transform,
                is_disabled: false,
            }));
        }
    }
    shapes
}

/// Changes when the shapes do, short of an edit to the points of one.
pub fn signature(shapes: &[Placed]) -> u64 {
    let mut hasher = FxHasher::default();
    for placed in shapes {
        let size = primitive_half_size(&placed.shape).unwrap_or_default();
        (placed.shape.instance_id(), placed.is_disabled).hash(&mut hasher);
        placed
            .transform
            .to_cols_array()
            .iter()
            .chain(size.as_ref())
            .for_each(|number| number.to_bits().hash(&mut hasher));
    }
    hasher.finish()
}

pub fn bounds(shapes: &[Placed]) -> Option<Bounds> {
    Bounds::union(shapes.iter().filter_map(Placed::bounds))
}

fn primitive_half_size(shape: &Gd<Shape3D>) -> Option<Vec3> {
    let round = |radius: f32, height: f32| Some(vec3(radius, height / 2.0, radius));
    match_class! { shape.clone(),
        shape @ BoxShape3D => Some(shape.get_size().core() / 2.0),
        shape @ SphereShape3D => Some(Vec3::splat(shape.get_radius())),
        shape @ CapsuleShape3D => round(shape.get_radius(), shape.get_height()),
        shape @ CylinderShape3D => round(shape.get_radius(), shape.get_height()),
        shape @ SeparationRayShape3D => Some(Vec3::Z * shape.get_length()),
        _ => None,
    }
}

/// `None` for a shape with no end, or no volume.
fn solid(shape: &Gd<Shape3D>) -> Option<Solid> {
    let unpack =
        |points: PackedVector3Array| points.as_slice().iter().map(|point| point.core()).collect();
    let half_size = primitive_half_size(shape).unwrap_or_default();
    // Rings at `steps` latitudes round each end.
    let lathe = |rounding: f32, steps: u8| {
        let latitudes = (0..steps).map(|step| (f32::from(step) / 3.0 * FRAC_PI_2).sin_cos());
        let rings = latitudes.flat_map(|(sin, cos)| {
            [-1.0, 1.0].map(|end| (half_size.x * cos, end * (half_size.y - rounding * (1.0 - sin))))
        });
        let sides = if steps == 1 { 48u8 } else { 16 };
        let spokes = move || {
            (0..sides).map(move |side| (f32::from(side) / f32::from(sides) * TAU).sin_cos())
        };
        Solid::Convex(
            rings
                .flat_map(|(radius, y)| {
                    spokes().map(move |(sin, cos)| vec3(cos * radius, y, sin * radius))
                })
                .collect(),
        )
    };
    Some(match_class! { shape.clone(),
        _ @ BoxShape3D => Solid::Convex(Bounds { center: Vec3::ZERO, half_size }.corners().into()),
        _ @ CylinderShape3D => lathe(0.0, 1),
        _ @ SphereShape3D => lathe(half_size.x, 4),
        _ @ CapsuleShape3D => lathe(half_size.x, 4),
        shape @ ConvexPolygonShape3D => Solid::Convex(unpack(shape.get_points())),
        shape @ ConcavePolygonShape3D => Solid::Triangles(unpack(shape.get_faces())),
        shape @ HeightMapShape3D => Solid::Triangles(terrain(&shape)),
        _ => return None,
    })
}

/// Two triangles for each cell. A height map is centred on its node, with cells of a metre.
fn terrain(shape: &Gd<HeightMapShape3D>) -> Vec<Vec3> {
    let (width, depth, heights) =
        (shape.get_map_width(), shape.get_map_depth(), shape.get_map_data());
    let point = |x: i32, z: i32| {
        let height = heights.get((z * width + x) as usize).unwrap_or(0.0);
        vec3(x as f32 - (width - 1) as f32 / 2.0, height, z as f32 - (depth - 1) as f32 / 2.0)
    };
    let cells = (1..depth).flat_map(|z| (1..width).map(move |x| (x, z)));
    let triangles = cells.flat_map(|(x, z)| {
        [[(x - 1, z - 1), (x, z - 1), (x - 1, z)], [(x, z - 1), (x, z), (x - 1, z)]]
    });
    // A height that is not a number is a hole.
    triangles
        .map(|corners| corners.map(|(x, z)| point(x, z)))
        .filter(|corners| corners.iter().all(|corner| corner.is_finite()))
        .flatten()
        .collect()
}

impl Placed {
    pub fn bounds(&self) -> Option<Bounds> {
        let own = match primitive_half_size(&self.shape) {
            Some(half_size) => Bounds { center: Vec3::ZERO, half_size },
            None => solid(&self.shape)
                .map_or(Some(EVERYWHERE), |solid| Bounds::around(solid.points().iter().copied()))?,
        };
        Some(own.transformed(&self.transform))
    }

    /// The part where `height`, of a point in the body's space, is positive. Where there is none
    /// the shape is disabled, not left out, so that a half numbers its shapes as its body does.
    pub fn clip(&self, height: impl Fn(Vec3) -> f32) -> Self {
        let Some(solid) = solid(&self.shape) else { return self.clone() };
        let height = |point| height(self.transform.transform_point3(point));
        if solid.points().iter().all(|&point| height(point) < SLIVER) {
            return Self { is_disabled: true, ..self.clone() };
        }
        if solid.points().iter().all(|&point| height(point) > -SLIVER) {
            return self.clone();
        }
        let part = solid.clip(height);
        let points: PackedVector3Array = part.points().iter().map(|point| point.engine()).collect();
        let shape = if let Solid::Convex(_) = part {
            let mut shape = ConvexPolygonShape3D::new_gd();
            shape.set_points(&points);
            shape.upcast()
        } else {
            let mut shape = ConcavePolygonShape3D::new_gd();
            shape.set_faces(&points);
            shape.set_backface_collision_enabled(self.shape.get("backface_collision").booleanize());
            shape.upcast()
        };
        Self { shape, ..self.clone() }
    }
}
