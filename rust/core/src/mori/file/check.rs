//! The ranges of a layout's values.

use super::{Document, nodes};
use crate::mori::layout::{Layout, MAX_DEPTH, Shape, is_in_range};
use crate::text;

/// Refuses what the markers' own properties would.
pub fn check(document: &Document) -> Result<(), String> {
    check_values(&document.layout)?;
    match document.ground_level {
        Some(level) if level.abs() > 10_000.0 => Err("ground_level is beyond 10 km".into()),
        _ => nodes::check(&document.nodes),
    }
}

pub fn check_texts(Document { layout, nodes, .. }: &Document) -> Result<(), String> {
    let mut texts = (layout.floors.iter().map(|floor| &floor.name))
        .chain(layout.bridges.iter().map(|bridge| &bridge.name))
        .chain(layout.joints.iter().map(|joint| &joint.name))
        .chain(layout.crowns.iter().map(|crown| &crown.name))
        .chain(nodes.iter().map(|node| &node.name))
        .map(String::as_str)
        .chain(nodes.iter().flat_map(|node| node.properties.values()).map(|value| value.get()));
    let garbled = texts.find(|text| text::is_garbled(text));
    garbled.map_or(Ok(()), |text| Err(format!("\"{text:.40}\" {}", text::GARBLED)))
}

fn check_values(layout: &Layout) -> Result<(), String> {
    let within = |what: &dyn Fn() -> String, value: f32, low: f32, high: f32| {
        (low..=high)
            .contains(&value)
            .then_some(())
            .ok_or_else(|| format!("{} has to be from {low} to {high}, and is {value}", what()))
    };
    let require = |what: &dyn Fn() -> String, is_sound: bool, rule: &str| {
        is_sound.then_some(()).ok_or_else(|| format!("{} {rule}", what()))
    };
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
        let field = |name: &'static str| move || format!("floors[{index}].{name}");
        require(&field("transform"), floor.transform.is_finite(), "is not finite")?;
        match floor.shape {
            Shape::Circle { radius } => within(&field("radius"), radius, 0.0, 1000.0)?,
            Shape::Sector { radius, angle } => {
                within(&field("radius"), radius, 0.0, 1000.0)?;
                within(&field("angle"), angle, 0.0, std::f32::consts::TAU)?;
            }
            Shape::Rectangle { size } => size
                .to_array()
                .into_iter()
                .try_for_each(|side| within(&field("size"), side, 0.0, 2000.0))?,
            Shape::Polygon(ref corners) => {
                require(
                    &field("polygon"),
                    corners.iter().all(|it| it.is_finite()),
                    "is not finite",
                )?;
            }
        }
    }
    for (index, bridge) in layout.bridges.iter().enumerate() {
        let field = |name: &'static str| move || format!("bridges[{index}].{name}");
        require(
            &field("floors"),
            bridge.floors.iter().flatten().all(|&floor| floor < layout.floors.len()),
            "names a floor that is not there",
        )?;
        require(
            &field("ends"),
            bridge.ends.iter().flatten().all(|end| is_in_range(end.extend(0.0))),
            "is beyond 10 km",
        )?;
        within(&field("sag"), bridge.sag, 0.0, 1.0)?;
        within(&field("width"), bridge.width, 0.1, 100.0)?;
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
