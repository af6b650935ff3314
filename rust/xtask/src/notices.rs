//! The licences of all that is built into the library.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::setup::standard_library;
use crate::{process, workspace};

/// Writes those that every platform's library shares.
pub fn write(addon: &Path) -> Result<()> {
    fs::write(addon.join("THIRD_PARTY_NOTICES.txt"), of_crates()?)?;
    let rust = standard_library::sysroot()?.join("share/doc/rust/COPYRIGHT-library.html");
    Ok(fs::write(addon.join("RUST_NOTICES.html"), read_or_warn(&rust))?)
}

/// Joins the licences that come with a linker.
pub fn of_runtime(files: &[PathBuf]) -> String {
    let title = "The linker adds parts of its own runtime to this library, under these terms.\n";
    let texts = [title.to_owned()].into_iter().chain(files.iter().map(|file| read_or_warn(file)));
    texts.collect::<Vec<_>>().join(&format!("\n{}\n\n", "=".repeat(80)))
}

/// Some systems install their tools without the documents.
fn read_or_warn(file: &Path) -> String {
    fs::read_to_string(file).unwrap_or_else(|error| {
        eprintln!("warning: the notices lack {}: {error}", file.display());
        String::new()
    })
}

fn of_crates() -> Result<String> {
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
        "Shikake's library contains Rust's standard library (see RUST_NOTICES.html), parts of its \
         linker's runtime (see RUNTIME_NOTICES.txt beside it), and these crates.\n\n",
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
