//! The ranges of a layout's values.

use glam::{Affine3A, Vec2};

use super::{Document, nodes};
use crate::mori::design::Design;
use crate::mori::layout::{Layout, MAX_DEPTH, Shape, is_in_range};
use crate::mori::woods::Species;
use crate::text;

/// Refuses what the markers' own properties would.
pub fn check(document: &Document) -> Result<(), String> {
    check_values(&document.design.layout)?;
    check_additions(&document.design)?;
    check_woods(&document.design)?;
    match document.ground_level {
        Some(level) if level.abs() > 10_000.0 => Err("ground_level is beyond 10 km".into()),
        _ => nodes::check(&document.nodes),
    }
}

/// Refuses a name or a path that was saved in another encoding, and so would be shown wrongly.
pub fn check_texts(Document { design, nodes, .. }: &Document) -> Result<(), String> {
    let layout = &design.layout;
    let mut texts =
        (layout.floors.iter().map(|floor| &floor.name))
            .chain(layout.bridges.iter().map(|bridge| &bridge.name))
            .chain(layout.joints.iter().map(|joint| &joint.name))
            .chain(layout.crowns.iter().map(|crown| &crown.name))
            .chain(design.stairs.iter().map(|stair| &stair.name))
            .chain(design.houses.iter().map(|house| &house.name))
            .chain(design.woods.species.iter().flat_map(|it| {
                [&it.name, &it.leaf.texture, &it.bark.texture, &it.bark.normal_texture]
            }))
            .chain(nodes.iter().map(|node| &node.name))
            .map(String::as_str)
            .chain(nodes.iter().flat_map(|node| node.properties.values()).map(|value| value.get()));
    let garbled = texts.find(|text| text::is_garbled(text));
    garbled.map_or(Ok(()), |text| Err(format!("\"{text:.40}\" {}", text::GARBLED)))
}

/// Names a value. It is a closure, so that no text is made for the many values that are sound.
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

/// What bridges and stairs have in common.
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

/// What a design has beyond its layout, other than species.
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

fn check_woods(Design { woods, layout, .. }: &Design) -> Result<(), String> {
    let is_known = |&species: &usize| species < woods.species.len();
    require(
        &|| "woods.default".into(),
        woods.default.iter().all(is_known),
        "names a species that is not there",
    )?;
    let are_known = woods
        .joints
        .iter()
        .all(|(&joint, species)| joint < layout.joints.len() && is_known(species));
    require(&|| "woods.joints".into(), are_known, "names a joint or a species that is not there")?;
    for (index, Species { form, leaf, bark, .. }) in woods.species.iter().enumerate() {
        let ranges: [(&str, &[f32], f32, f32); 17] = [
            ("form.stretch", form.stretch.as_ref(), 0.2, 4.0),
            ("form.clumps", &[form.clumps as f32], 1.0, 200.0),
            ("form.clump_size", &[form.clump_size], 0.05, 0.6),
            ("form.clump_height", &[form.clump_height], 0.1, 2.0),
            ("form.leader", &[form.leader], 0.0, 1.0),
            ("form.crookedness", &[form.crookedness], 0.0, 1.0),
            ("form.droop", &[form.droop], -1.0, 1.0),
            ("form.strands", &[form.strands], 0.0, 1.0),
            ("form.leaf_density", &[form.leaf_density], 0.0, 3.0),
            ("form.root_spread", &[form.root_spread], 0.0, 6.0),
            ("form.trunk's radius", &[form.trunk.x], 0.05, 3.0),
            ("form.trunk's height", &[form.trunk.y], 0.5, 40.0),
            ("leaf.size", &[leaf.size], 0.06, 0.5),
            ("leaf.color", leaf.color.as_ref(), 0.0, 1.0),
            ("leaf.autumn_color", leaf.autumn_color.as_ref(), 0.0, 1.0),
            ("bark.color", bark.color.as_ref(), 0.0, 1.0),
            ("bark.moss", &[bark.moss], 0.0, 1.0),
        ];
        for (name, values, low, high) in ranges {
            let name = || format!("woods.species[{index}].{name}");
            values.iter().try_for_each(|&value| within(&name, value, low, high))?;
        }
    }
    Ok(())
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
            // That also rules out loops.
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
        // The ends are a little wide, since the length of a turned axis is rounded.
        [axes.x_axis, axes.y_axis, axes.z_axis].into_iter().try_for_each(|axis| {
            within(&field("transform's scale"), axis.length(), 0.2499, 250.01)
        })?;
        within(&field("attractors"), crown.attractors as f32, 20.0, 100_000.0)?;
        within(&field("leaves"), crown.leaves, 0.0, 8.0)?;
    }
    Ok(())
}
