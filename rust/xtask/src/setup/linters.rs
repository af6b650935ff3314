//! rustfmt, clippy and gdtoolkit.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::host;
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
    let programs = if cfg!(windows) { "Scripts" } else { "bin" };
    let recipe = format!("{GDTOOLKIT} in {}", super::cache()?.display());
    let folder = super::cached("gdtoolkit", &recipe, |folder| {
        let python = if cfg!(windows) { "python" } else { "python3" };
        // Debian ships Python without the part that makes environments.
        if process::read(Command::new(python).args(["-c", "import ensurepip, venv"])).is_err() {
            host::install(&["python3-venv", "ca-certificates"])
                .context("the GDScript linter needs Python 3 with venv and pip")?;
        }
        eprintln!("Fetching {GDTOOLKIT} with pip into {}", folder.display());
        process::run(Command::new(python).args(["-m", "venv"]).arg(folder))?;
        let pip = ["-m", "pip", "install", "--quiet", GDTOOLKIT];
        process::run(Command::new(folder.join(programs).join("python")).args(pip))
    })?;
    Ok(folder.join(programs))
}
