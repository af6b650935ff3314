//! Layouts as JSON.

mod check;
mod nodes;

pub use nodes::{MAX_NODES, SavedNode};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::design::{Design, Look};
use super::layout::{Layout, MAX_CROWNS, MAX_MARKERS, TooLarge};
use super::whole;
use super::woods::{MAX_SPECIES, Woods};
use crate::text;

const FORMAT: &str = "shikake-mori-layout";
/// A file is of this version unless it needs the next, so that older releases read it.
pub const VERSION: u64 = 1;
/// Version 2 adds stairs, houses and the look, and version 3 the woods.
pub const NEWEST_VERSION: u64 = 3;
/// A longer file is refused before it is read.
pub const MAX_BYTES: usize = 64 << 20;

/// Why a layout file cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// It is not JSON, or not of the right shape.
    #[error("{0}")]
    Json(#[from] serde_json::Error),
    /// It is JSON, but no layout of Shikake's.
    #[error("it is not a Mori layout: its \"format\" has to be \"{FORMAT}\"")]
    Foreign,
    /// It is of this version, which is later than any that can be read.
    #[error(
        "it is of version {0}, and this Shikake reads up to version {NEWEST_VERSION}. Update the addon"
    )]
    Newer(u64),
    /// It has too many markers.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// A value in it is out of range. The text says which.
    #[error("{0}")]
    Value(String),
}

/// All that a file holds. The design alone says what is built, and the rest serves further editing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Document {
    /// What is built.
    pub design: Design,
    /// The height of the ground, if the file states it.
    pub ground_level: Option<f32>,
    /// The markers as they were arranged in the scene.
    pub nodes: Vec<SavedNode>,
}

#[derive(Serialize, Deserialize)]
struct File<L, S, H, W, N> {
    #[serde(default)]
    format: String,
    #[serde(default, deserialize_with = "whole::number")]
    version: u64,
    layout: Option<L>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stairs: Option<S>,
    #[serde(skip_serializing_if = "Option::is_none")]
    houses: Option<H>,
    #[serde(skip_serializing_if = "Option::is_none")]
    look: Option<Look>,
    #[serde(skip_serializing_if = "Option::is_none")]
    woods: Option<W>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ground_level: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes: Option<N>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Heading {
    format: String,
    #[serde(deserialize_with = "whole::number")]
    version: u64,
}

/// Its lists take no memory, so a file of too many markers is refused before it takes any.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Counts {
    floors: Vec<IgnoredAny>,
    bridges: Vec<IgnoredAny>,
    joints: Vec<IgnoredAny>,
    crowns: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WoodCounts {
    species: Vec<IgnoredAny>,
}

/// The text of a file that holds only a layout.
pub fn write(layout: &Layout) -> String {
    let design = Design { layout: layout.clone(), ..Design::default() };
    write_document(&Document { design, ..Document::default() })
}

/// The text of a file, which [`read_document`] reads back.
pub fn write_document(Document { design, ground_level, nodes }: &Document) -> String {
    let stairs = Some(&design.stairs).filter(|stairs| !stairs.is_empty());
    let houses = Some(&design.houses).filter(|houses| !houses.is_empty());
    let look = Some(design.look).filter(|look| *look != Look::default());
    let is_plain = stairs.is_none() && houses.is_none() && look.is_none();
    let woods = Some(&design.woods).filter(|woods| **woods != Woods::default());
    let file = File {
        format: FORMAT.to_owned(),
        version: if woods.is_some() {
            3
        } else if is_plain {
            VERSION
        } else {
            2
        },
        layout: Some(&design.layout),
        stairs,
        houses,
        look,
        woods,
        ground_level: *ground_level,
        nodes: Some(nodes).filter(|nodes| !nodes.is_empty()),
    };
    serde_json::to_string_pretty(&file).expect("a layout is plain data") + "\n"
}

/// Leaves out a file's stairs, houses, look and woods, which `read_document` gives.
pub fn read(bytes: &[u8]) -> Result<Layout, FileError> {
    read_document(bytes).map(|document| document.design.layout)
}

/// Reads a file of any version up to the present one.
pub fn read_document(bytes: &[u8]) -> Result<Document, FileError> {
    if bytes.len() > MAX_BYTES {
        return Err(FileError::Value(format!("it is over the limit of {} MiB", MAX_BYTES >> 20)));
    }
    let (text, has_bad_bytes) = text::decode_checked(bytes);
    if text::is_wide(&text) {
        return Err(FileError::Value(text::WIDE.into()));
    }
    let text = text.trim_start_matches('\u{feff}');
    // The version is read first, since a newer layout may be of any shape.
    match serde_json::from_str::<Heading>(text)? {
        heading if heading.format != FORMAT => return Err(FileError::Foreign),
        heading if heading.version > NEWEST_VERSION => {
            return Err(FileError::Newer(heading.version));
        }
        _ => check_counts(text)?,
    }
    let File { layout, stairs, houses, look, woods, ground_level, nodes, .. } =
        serde_json::from_str(text)?;
    let design = Design {
        layout: layout.ok_or(FileError::Value("it has no \"layout\"".into()))?,
        stairs: stairs.unwrap_or_default(),
        houses: houses.unwrap_or_default(),
        look: look.unwrap_or_default(),
        woods: woods.unwrap_or_default(),
        ..Design::default()
    };
    design.check_size()?;
    let document = Document { design, ground_level, nodes: nodes.unwrap_or_default() };
    if has_bad_bytes {
        check::check_texts(&document).map_err(FileError::Value)?;
    }
    check::check(&document).map_err(FileError::Value)?;
    Ok(document)
}

fn check_counts(text: &str) -> Result<(), FileError> {
    type List = Vec<IgnoredAny>;
    let File { layout, stairs, houses, woods, nodes, .. } =
        serde_json::from_str::<File<Counts, List, List, WoodCounts, List>>(text)?;
    let Counts { floors, bridges, joints, crowns } = layout.unwrap_or_default();
    let lists = [floors, bridges, joints, stairs.unwrap_or_default(), houses.unwrap_or_default()];
    if lists.iter().any(|list| list.len() > MAX_MARKERS) || crowns.len() > MAX_CROWNS {
        return Err(TooLarge.into());
    }
    if woods.unwrap_or_default().species.len() > MAX_SPECIES {
        return Err(FileError::Value(format!("it is over the limit of {MAX_SPECIES} species")));
    }
    match nodes {
        Some(nodes) if nodes.len() > MAX_NODES => {
            Err(FileError::Value(format!("it is over the limit of {MAX_NODES} nodes")))
        }
        _ => Ok(()),
    }
}

/// Whether two layouts, or parts of them, differ by no more than rounding.
pub fn is_alike<T: Serialize + PartialEq>(a: &T, b: &T) -> bool {
    let value = |part| serde_json::to_value(part).expect("a layout is plain data");
    a == b || are_alike(&value(a), &value(b))
}

fn are_alike(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() => (a.as_f64().zip(b.as_f64()))
            .is_some_and(|(a, b)| (a - b).abs() <= 1e-4 + 1e-6 * a.abs()),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_alike(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| are_alike(a, b))
        }
        _ => a == b,
    }
}
