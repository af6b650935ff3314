//! The ranges of a layout's values.

use glam::{Affine3A, Vec2};

use super::{Document, nodes};
use crate::mori::design::Design;
use crate::mori::layout::{Layout, MAX_DEPTH, Shape, is_in_range};
use crate::text;

/// Refuses what the markers' own properties would.
pub fn check(document: &Document) -> Result<(), String> {
    check_values(&document.design.layout)?;
    check_additions(&document.design)?;
    match document.ground_level {
        Some(level) if level.abs() > 10_000.0 => Err("ground_level is beyond 10 km".into()),
        _ => nodes::check(&document.nodes),
    }
}

pub fn check_texts(Document { design, nodes, .. }: &Document) -> Result<(), String> {
    let layout = &design.layout;
    let mut texts = (layout.floors.iter().map(|floor| &floor.name))
        .chain(layout.bridges.iter().map(|bridge| &bridge.name))
        .chain(layout.joints.iter().map(|joint| &joint.name))
        .chain(layout.crowns.iter().map(|crown| &crown.name))
        .chain(design.stairs.iter().map(|stair| &stair.name))
        .chain(design.houses.iter().map(|house| &house.name))
        .chain(nodes.iter().map(|node| &node.name))
        .map(String::as_str)
        .chain(nodes.iter().flat_map(|node| node.properties.values()).map(|value| value.get()));
    let garbled = texts.find(|text| text::is_garbled(text));
    garbled.map_or(Ok(()), |text| Err(format!("\"{text:.40}\" {}", text::GARBLED)))
}

/// Names a value, when that is needed.
type Name<'a> = &'a dyn Fn() -> String;

fn within(what: Name, value: f32, low: f32, high: f32) -> Result<(), String> {
    let fault = || format!("{} has to be from {low} to {high}, and is {value}", what());
    (low..=high).contains(&value).then_some(()).ok_or_else(fault)
}

fn require(what: Name, is_sound: bool, rule: &str) -> Result<(), String> {
    is_sound.then_some(()).ok_or_else(|| format!("{} {rule}", what()))
}

fn check_shape(marker: Name, transform: &Affine3A, shape: &Shape) -> Result<(), String> {
    let field = |name: &'static str| move || format!("{}.{name}", marker());
    require(&field("transform"), transform.is_finite(), "is not finite")?;
    match *shape {
        Shape::Circle { radius } => within(&field("radius"), radius, 0.0, 1000.0),
        Shape::Sector { radius, angle } => {
            within(&field("radius"), radius, 0.0, 1000.0)?;
            within(&field("angle"), angle, 0.0, std::f32::consts::TAU)
        }
        Shape::Rectangle { size } => size
            .to_array()
            .into_iter()
            .try_for_each(|side| within(&field("size"), side, 0.0, 2000.0)),
        Shape::Polygon(ref corners) => {
            require(&field("polygon"), corners.iter().all(|it| it.is_finite()), "is not finite")
        }
    }
}

fn check_way(
    marker: Name,
    layout: &Layout,
    floors: [Option<usize>; 2],
    ends: [Option<Vec2>; 2],
    width: f32,
) -> Result<(), String> {
    let field = |name: &'static str| move || format!("{}.{name}", marker());
    let are_known = floors.iter().flatten().all(|&floor| floor < layout.floors.len());
    require(&field("floors"), are_known, "names a floor that is not there")?;
    let are_in_range = ends.iter().flatten().all(|end| is_in_range(end.extend(0.0)));
    require(&field("ends"), are_in_range, "is beyond 10 km")?;
    within(&field("width"), width, 0.1, 100.0)
}

fn check_additions(design: &Design) -> Result<(), String> {
    for (index, stair) in design.stairs.iter().enumerate() {
        check_way(
            &|| format!("stairs[{index}]"),
            &design.layout,
            stair.floors,
            stair.ends,
            stair.width,
        )?;
    }
    for (index, house) in design.houses.iter().enumerate() {
        let field = |name: &'static str| move || format!("houses[{index}].{name}");
        check_shape(&|| format!("houses[{index}]"), &house.transform, &house.shape)?;
        within(&field("wall_height"), house.wall_height, 2.3, 10.0)?;
        within(&field("roof_pitch"), house.roof_pitch, 0.1, 1.25)?;
        within(&field("eaves"), house.eaves, 0.1, 2.0)?;
        require(
            &field("door"),
            house.door.is_none_or(|at| is_in_range(at.extend(0.0))),
            "is beyond 10 km",
        )?;
    }
    within(&|| "look.prop_density".into(), design.look.prop_density, 0.0, 1.0)
}

fn check_values(layout: &Layout) -> Result<(), String> {
    let settings = &layout.settings;
    for (name, value, low, high) in [
        ("floor_thickness", settings.floor_thickness, 0.02, 10.0),
        ("merge_height", settings.merge_height, 0.0, 100.0),
        ("lamp_spacing", settings.lamp_spacing, 0.0, 1000.0),
        ("headroom", settings.headroom, 0.0, 100.0),
        ("gnarl", settings.gnarl, 0.0, 1.0),
    ] {
        within(&|| format!("settings.{name}"), value, low, high)?;
    }
    for (index, floor) in layout.floors.iter().enumerate() {
        check_shape(&|| format!("floors[{index}]"), &floor.transform, &floor.shape)?;
    }
    for (index, bridge) in layout.bridges.iter().enumerate() {
        check_way(
            &|| format!("bridges[{index}]"),
            layout,
            bridge.floors,
            bridge.ends,
            bridge.width,
        )?;
        within(&|| format!("bridges[{index}].sag"), bridge.sag, 0.0, 1.0)?;
    }
    let mut depths: Vec<usize> = Vec::new();
    for (index, joint) in layout.joints.iter().enumerate() {
        let field = |name: &'static str| move || format!("joints[{index}].{name}");
        require(
            &field("parent"),
            joint.parent.is_none_or(|parent| parent < index),
            "has to be an earlier joint",
        )?;
        depths.push(joint.parent.map_or(0, |parent| depths[parent] + 1));
        require(&field("parent"), depths[index] <= MAX_DEPTH, "is over 256 joints from its root")?;
        require(&field("position"), is_in_range(joint.position), "is beyond 10 km")?;
        within(&field("radius"), joint.radius, 1e-3, 1e3)?;
        within(
            &field("handle's length"),
            joint.handle.map_or(0.0, |handle| handle.length()),
            0.0,
            1e3,
        )?;
        within(&field("steps"), joint.steps as f32, 1.0, 64.0)?;
        within(&field("foliage"), joint.foliage, 0.0, 100.0)?;
    }
    for (index, crown) in layout.crowns.iter().enumerate() {
        let field = |name: &'static str| move || format!("crowns[{index}].{name}");
        require(
            &field("joint"),
            crown.joint.is_none_or(|joint| joint < layout.joints.len()),
            "names a joint that is not there",
        )?;
        require(&field("transform"), crown.transform.is_finite(), "is not finite")?;
        let axes = crown.transform.matrix3;
        [axes.x_axis, axes.y_axis, axes.z_axis].into_iter().try_for_each(|axis| {
            within(&field("transform's scale"), axis.length(), 0.2499, 250.01)
        })?;
        within(&field("attractors"), crown.attractors as f32, 20.0, 100_000.0)?;
        within(&field("leaves"), crown.leaves, 0.0, 8.0)?;
    }
    Ok(())
}
