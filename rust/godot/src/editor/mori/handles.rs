//! The handles by which markers are sized, and what dragging each one sets.

use std::f32::consts::TAU;

use glam::Affine3A;
use godot::classes::Camera3D;
use godot::prelude::*;
use shikake_core::mori::Shape;

use crate::mori::MoriGenerator;
use crate::mori::markers::{MoriBridge, MoriCrown, MoriFloor, MoriHouse};
use crate::support::convert::ToEngine;
use crate::support::scene;

/// A polygon's handles from this id on are in the middles of its edges, and add a corner.
const EDGE: i32 = 100_000;
/// A house's handles, after those of its shape.
const DOOR: i32 = 2 * EDGE;
const WALL_TOP: i32 = DOOR + 1;
/// Dragged lengths are rounded to this, in metres.
const GRAIN: f32 = 0.05;

fn level(point: Vector2) -> Vector3 {
    Vector3::new(point.x, 0.0, point.y)
}

/// All that dragging any of a node's handles can change.
pub fn properties(node: &Gd<Node3D>) -> &'static [&'static str] {
    match node.get_class().to_string().as_str() {
        "MoriFloor" => &["radius", "size", "angle", "polygon"],
        "MoriHouse" => &["radius", "size", "angle", "polygon", "wall_height", "use_door", "door"],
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
    let points = generator.bind().points_of(bridge.instance_id());
    points.into_iter().map(|point| bridge.to_local(generator.to_global(point.engine()))).collect()
}

/// Each handle's id and local place.
pub fn list(node: Gd<Node3D>) -> Vec<(i32, Vector3)> {
    let places = match_class! { node,
        floor @ MoriFloor => return shape_handles(floor.bind().outline()),
        house @ MoriHouse => {
            let house = house.bind().describe(Affine3A::IDENTITY);
            let beside = house.shape.wall_corners().iter().map(|corner| corner.y).fold(0.0, f32::min) - 0.6;
            let door = level(house.door.map_or(Vector2::new(0.0, beside), ToEngine::engine));
            return [shape_handles(house.shape), vec![(DOOR, door), (WALL_TOP, Vector3::UP * house.wall_height)]].concat();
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

fn shape_handles(shape: Shape) -> Vec<(i32, Vector3)> {
    let places = match shape {
        Shape::Circle { radius } => vec![Vector3::RIGHT * radius],
        Shape::Sector { radius, angle } => {
            vec![Vector3::RIGHT * radius, Vector3::RIGHT.rotated(Vector3::UP, angle) * radius * 0.8]
        }
        Shape::Rectangle { size } => {
            vec![Vector3::RIGHT * size.x / 2.0, Vector3::BACK * size.y / 2.0]
        }
        Shape::Polygon(corners) => {
            let middles = corners
                .iter()
                .zip(corners.iter().cycle().skip(1))
                .map(|(from, to)| from.midpoint(*to));
            let all = (0..).zip(corners.iter().copied()).chain((EDGE..).zip(middles));
            return all.map(|(id, point)| (id, level(point.engine()))).collect();
        }
    };
    (0..).zip(places).collect()
}

fn rounded(length: f32) -> f32 {
    ((length / GRAIN).round() * GRAIN).max(GRAIN)
}

/// The property that a shape's handle sets, and its value with the handle at `point`.
fn resized(
    shape: Shape,
    id: i32,
    point: Vector2,
    before: &VarDictionary,
) -> Option<(&'static str, Variant)> {
    Some(match (shape, id) {
        (Shape::Circle { .. } | Shape::Sector { .. }, 0) => {
            ("radius", rounded(point.length()).min(1000.0).to_variant())
        }
        (Shape::Sector { .. }, _) => ("angle", (-point.angle()).rem_euclid(TAU).to_variant()),
        (Shape::Rectangle { size }, 0) => {
            ("size", Vector2::new(rounded(point.x.abs() * 2.0), size.y).to_variant())
        }
        (Shape::Rectangle { size }, _) => {
            ("size", Vector2::new(size.x, rounded(point.y.abs() * 2.0)).to_variant())
        }
        _ => {
            let corners = before.get("polygon")?.try_to::<PackedVector2Array>().ok()?.to_vec();
            ("polygon", PackedVector2Array::from(moved_corner(corners, id, point)?).to_variant())
        }
    })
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
    let on_level = |floor: &Node3D, height: f32| {
        let (from, direction) = ray_in(floor);
        let hit = Plane::new(Vector3::UP, height)
            .intersect_ray(from, direction)?
            .limit_length(Some(1000.0));
        Some(Vector2::new(hit.x, hit.z))
    };
    let on_floor = |floor: &Node3D| on_level(floor, 0.0);
    // The point of an axis that is nearest to the ray.
    let along = |space: &Node3D, axis: Vector3| {
        let (from, direction) = ray_in(space);
        let across = axis - direction * axis.dot(direction);
        from.dot(across) / across.length_squared().max(1e-4)
    };
    let changes = match_class! { node.clone(),
        floor @ MoriFloor => vec![resized(floor.bind().outline(), id, on_floor(&floor)?, before)?],
        house @ MoriHouse => match id {
            DOOR => vec![("door", on_floor(&house)?.to_variant()), ("use_door", true.to_variant())],
            WALL_TOP => vec![("wall_height", rounded(along(&house, Vector3::UP)).clamp(2.3, 10.0).to_variant())],
            _ => vec![resized(house.bind().outline(), id, on_floor(&house)?, before)?],
        },
        crown @ MoriCrown => {
            let (mut size, axis) = (crown.bind().size.to_array(), *Basis::IDENTITY.to_cols().get(id as usize)?);
            size[id as usize] = rounded(2.0 * along(&crown, axis) / crown_scale(&crown)).clamp(0.5, 500.0);
            vec![("size", Vector3::from_array(size).to_variant())]
        },
        bridge @ MoriBridge => {
            let is_on_ground = id != 0 && bridge.bind().is_to_ground();
            let floor = if id == 0 || is_on_ground { bridge.bind().get_from_floor() } else { bridge.bind().get_to_floor() }?;
            let foot = bridge_line(&bridge).last().filter(|_| is_on_ground).map(|&foot| floor.to_local(bridge.to_global(foot)));
            let point = on_level(&floor, foot.map_or(0.0, |foot| foot.y))?;
            let names = if id == 0 { ["from_end", "use_from_end"] } else { ["to_end", "use_to_end"] };
            vec![(names[0], point.to_variant()), (names[1], true.to_variant())]
        },
        _ => Vec::new(),
    };
    for (property, value) in changes {
        node.clone().set(property, &value);
    }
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
