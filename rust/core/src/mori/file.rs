//! Layouts as JSON.

use serde::{Deserialize, Serialize};

use super::layout::{Layout, MAX_DEPTH, Shape, TooLarge, is_in_range};
use crate::table;

const FORMAT: &str = "shikake-mori-layout";
pub const VERSION: u64 = 1;
pub const MAX_BYTES: usize = 64 << 20;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{0}")]
    Json(#[from] serde_json::Error),
    #[error("it is not a Mori layout: its \"format\" has to be \"{FORMAT}\"")]
    Foreign,
    #[error(
        "it is of version {0}, and this Shikake reads up to version {VERSION}. Update the addon"
    )]
    Newer(u64),
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    #[error("{0}")]
    Value(String),
}

#[derive(Serialize, Deserialize)]
struct File<T> {
    #[serde(default)]
    format: String,
    #[serde(default)]
    version: u64,
    layout: Option<T>,
}

pub fn write(layout: &Layout) -> String {
    let file = File { format: FORMAT.to_owned(), version: VERSION, layout: Some(layout) };
    serde_json::to_string_pretty(&file).expect("a layout is plain data") + "\n"
}

pub fn read(bytes: &[u8]) -> Result<Layout, FileError> {
    let text = table::decode(bytes);
    let text = text.trim_start_matches('\u{feff}');
    // The version is read first, since a newer layout may be of any shape.
    match serde_json::from_str::<File<serde::de::IgnoredAny>>(text)? {
        file if file.format != FORMAT => return Err(FileError::Foreign),
        file if file.version > VERSION => return Err(FileError::Newer(file.version)),
        _ => {}
    }
    let layout: Layout = serde_json::from_str::<File<_>>(text)?
        .layout
        .ok_or(FileError::Value("it has no \"layout\"".into()))?;
    layout.check_size()?;
    check(&layout).map_err(FileError::Value)?;
    Ok(layout)
}

/// Refuses what the markers' own properties would.
fn check(layout: &Layout) -> Result<(), String> {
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
            Shape::Polygon(_) => {}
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
