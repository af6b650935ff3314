//! The markers as the scene had them: with their groups, their anchors, and settings not in use.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::mori::layout::MAX_DEPTH;
use crate::mori::whole;

/// A file with more is refused.
pub const MAX_NODES: usize = 100_000;

/// One node of the scene that a file was saved from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedNode {
    /// Its class in Godot.
    pub class: String,
    /// Its name in the scene.
    pub name: String,
    /// An earlier node, or `None` for the generator.
    #[serde(deserialize_with = "whole::index", skip_serializing_if = "Option::is_none")]
    pub parent: Option<usize>,
    /// Those that are not at their defaults, as the engine writes them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub properties: BTreeMap<String, Box<RawValue>>,
    /// Properties that hold other nodes.
    #[serde(deserialize_with = "whole::named_indices", skip_serializing_if = "BTreeMap::is_empty")]
    pub links: BTreeMap<String, usize>,
}

impl SavedNode {
    /// Stores a property, whose value is given as JSON.
    pub fn set_property(&mut self, name: String, json: String) -> Result<(), serde_json::Error> {
        self.properties.insert(name, RawValue::from_string(json)?);
        Ok(())
    }
}

pub fn check(nodes: &[SavedNode]) -> Result<(), String> {
    let mut depths: Vec<usize> = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let above = node.parent.map_or(Some(0), |parent| depths.get(parent).copied());
        let fault = match above {
            None => "has to come after its parent",
            Some(depth) if depth > 2 * MAX_DEPTH => "is over 512 nodes deep",
            _ if node.links.values().any(|&link| link >= nodes.len()) => {
                "links to a node that is not there"
            }
            Some(depth) => {
                depths.push(depth + 1);
                continue;
            }
        };
        return Err(format!("nodes[{index}] {fault}"));
    }
    Ok(())
}
