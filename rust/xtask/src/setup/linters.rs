//! rustfmt, clippy and gdtoolkit.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::python;
use crate::{process, workspace};

const GDTOOLKIT: &str = "gdtoolkit==4.5.0";

pub fn require_rust_components() -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if process::read(workspace::cargo().args([subcommand, "--version"])).is_err() {
            process::run(Command::new("rustup").args(["component", "add", component]))
                .with_context(|| format!("install {component} for this Rust, then try again"))?;
        }
    }
    Ok(())
}

/// Returns the folder that holds `gdlint` and `gdformat`.
pub fn gdtoolkit() -> Result<PathBuf> {
    python::environment("gdtoolkit", &[GDTOOLKIT])
}
