//! The licences of the crates that are built into the library.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{process, workspace};

pub fn gather() -> Result<String> {
    let tree = [
        "tree",
        "--package",
        "shikake",
        "--edges",
        "normal,no-proc-macro",
        "--target",
        "all",
        "--prefix",
        "none",
    ];
    let linked = process::read(workspace::cargo().args(tree))?;
    let metadata: Value = serde_json::from_str(&process::read(workspace::cargo().args([
        "metadata",
        "--format-version",
        "1",
    ]))?)?;

    let mut notices = String::from(
        "Shikake's library contains Rust's standard library (MIT OR Apache-2.0) and these crates.\n\n",
    );
    let mut texts: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in metadata["packages"].as_array().context("cargo listed no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let title = format!("{} v{}", field("name"), field("version"));
        if field("source").is_empty()
            || !linked.lines().any(|line| line.trim_end_matches(" (*)") == title)
        {
            continue;
        }
        writeln!(notices, "{title}: {}. Source: {}", field("license"), field("repository"))?;
        for entry in fs::read_dir(Path::new(field("manifest_path")).with_file_name(""))? {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
            if path.is_file()
                && ["LICENSE", "LICENCE", "COPYING", "NOTICE"]
                    .iter()
                    .any(|start| name.starts_with(start))
            {
                texts
                    .entry(String::from_utf8_lossy(&fs::read(path)?).into())
                    .or_default()
                    .push(title.clone());
            }
        }
    }
    for (text, crates) in texts {
        writeln!(notices, "\n{}\n{}\n\n{text}", "=".repeat(80), crates.join(", "))?;
    }
    Ok(notices)
}
