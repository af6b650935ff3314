//! The handles by which markers are sized, and what dragging each one sets.

use std::f32::consts::TAU;

use godot::classes::Camera3D;
use godot::prelude::*;
use shikake_core::mori::Shape;

use crate::mori::MoriGenerator;
use crate::mori::markers::{MoriBridge, MoriCrown, MoriFloor};
use crate::support::convert::ToEngine;
use crate::support::scene;

/// A polygon's handles from this id on are in the middles of its edges, and add a corner.
const EDGE: i32 = 100_000;
/// Dragged lengths are rounded to this, in metres.
const GRAIN: f32 = 0.05;

fn level(point: Vector2) -> Vector3 {
    Vector3::new(point.x, 0.0, point.y)
}

/// All that dragging any of a node's handles can change.
pub fn properties(node: &Gd<Node3D>) -> &'static [&'static str] {
    match node.get_class().to_string().as_str() {
        "MoriFloor" => &["radius", "size", "angle", "polygon"],
        "MoriBridge" => &["use_from_end", "from_end", "use_to_end", "to_end"],
        "MoriCrown" => &["size"],
        _ => &[],
    }
}

/// From a crown's own metres to its node's space, which has its joint's scale.
pub fn crown_scale(crown: &Gd<MoriCrown>) -> f32 {
    let outer = scene::ancestor_of_type::<MoriGenerator>(crown)
        .map_or(1.0, |generator| generator.get_global_basis().get_scale().x);
    outer / crown.get_global_basis().get_scale().x
}

/// The middle line of a bridge as it was built, in its own space.
pub fn bridge_line(bridge: &Gd<MoriBridge>) -> Vec<Vector3> {
    let Some(generator) = scene::ancestor_of_type::<MoriGenerator>(bridge) else {
        return Vec::new();
    };
    let points = generator.bind().span_of(bridge.instance_id()).map(|span| span.points());
    points
        .into_iter()
        .flatten()
        .map(|point| bridge.to_local(generator.to_global(point.engine())))
        .collect()
}

/// Each handle's id and local place.
pub fn list(node: Gd<Node3D>) -> Vec<(i32, Vector3)> {
    let places = match_class! { node,
        floor @ MoriFloor => match floor.bind().outline() {
            Shape::Circle { radius } => vec![Vector3::RIGHT * radius],
            Shape::Sector { radius, angle } => vec![Vector3::RIGHT * radius, Vector3::RIGHT.rotated(Vector3::UP, angle) * radius * 0.8],
            Shape::Rectangle { size } => vec![Vector3::RIGHT * size.x / 2.0, Vector3::BACK * size.y / 2.0],
            Shape::Polygon(corners) => {
                let middles = corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| from.midpoint(*to));
                let all = (0..).zip(corners.iter().copied()).chain((EDGE..).zip(middles));
                return all.map(|(id, point)| (id, level(point.engine()))).collect();
            }
        },
        crown @ MoriCrown => Basis::from_scale(crown.bind().size / 2.0 * crown_scale(&crown)).to_cols().into(),
        bridge @ MoriBridge => {
            let line = bridge_line(&bridge);
            line.first().into_iter().chain(line.last()).copied().collect()
        },
        _ => Vec::new(),
    };
    (0..).zip(places).collect()
}

/// `before` has the node's `properties` as they were when the drag began.
pub fn drag(
    node: Gd<Node3D>,
    id: i32,
    before: &VarDictionary,
    camera: &Camera3D,
    pixel: Vector2,
) -> Option<()> {
    let ray_in = |space: &Node3D| {
        let inward = space.get_global_transform().affine_inverse();
        (
            inward * camera.project_ray_origin(pixel),
            (inward.basis * camera.project_ray_normal(pixel)).normalized_or_zero(),
        )
    };
    let on_floor = |floor: &Node3D| {
        let (from, direction) = ray_in(floor);
        let hit =
            Plane::new(Vector3::UP, 0.0).intersect_ray(from, direction)?.limit_length(Some(1000.0));
        Some(Vector2::new(hit.x, hit.z))
    };
    let rounded = |length: f32| ((length / GRAIN).round() * GRAIN).max(GRAIN);
    let changes = match_class! { node.clone(),
        floor @ MoriFloor => {
            let point = on_floor(&floor)?;
            match (floor.bind().outline(), id) {
                (Shape::Circle { .. } | Shape::Sector { .. }, 0) => vec![("radius", rounded(point.length()).min(1000.0).to_variant())],
                (Shape::Sector { .. }, _) => vec![("angle", (-point.angle()).rem_euclid(TAU).to_variant())],
                (Shape::Rectangle { size }, 0) => vec![("size", Vector2::new(rounded(point.x.abs() * 2.0), size.y).to_variant())],
                (Shape::Rectangle { size }, _) => vec![("size", Vector2::new(size.x, rounded(point.y.abs() * 2.0)).to_variant())],
                _ => {
                    let corners = before.get("polygon")?.try_to::<PackedVector2Array>().ok()?.to_vec();
                    vec![("polygon", PackedVector2Array::from(moved_corner(corners, id, point)?).to_variant())]
                }
            }
        },
        crown @ MoriCrown => {
            let ((from, direction), mut size) = (ray_in(&crown), crown.bind().size.to_array());
            let axis = *Basis::IDENTITY.to_cols().get(id as usize)?;
            // The point of the axis that is nearest to the ray.
            let across = axis - direction * axis.dot(direction);
            let reach = from.dot(across) / across.length_squared().max(1e-4);
            size[id as usize] = rounded(2.0 * reach / crown_scale(&crown)).clamp(0.5, 500.0);
            vec![("size", Vector3::from_array(size).to_variant())]
        },
        bridge @ MoriBridge => {
            let floor = if id == 0 { bridge.bind().get_from_floor() } else { bridge.bind().get_to_floor() };
            let names = if id == 0 { ["from_end", "use_from_end"] } else { ["to_end", "use_to_end"] };
            vec![(names[0], on_floor(floor.as_ref()?)?.to_variant()), (names[1], true.to_variant())]
        },
        _ => Vec::new(),
    };
    changes.into_iter().for_each(|(property, value)| node.clone().set(property, &value));
    Some(())
}

/// A corner that is dragged onto its neighbour goes away.
fn moved_corner(mut corners: Vec<Vector2>, id: i32, point: Vector2) -> Option<Vec<Vector2>> {
    let (index, count) = ((id % EDGE) as usize, corners.len());
    corners.get(index)?;
    let is_on_neighbour =
        [1, count - 1].iter().any(|step| corners[(index + step) % count].distance_to(point) < 0.3);
    if id >= EDGE {
        corners.insert(index + 1, point);
    } else if is_on_neighbour && count > 3 {
        corners.remove(index);
    } else {
        corners[index] = point;
    }
    Some(corners)
}
