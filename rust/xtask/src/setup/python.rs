//! Tools that come from pip, each in an environment of its own.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::host;
use crate::process;

/// Returns the folder that holds the packages' programs, and a `python` that can import them.
pub fn environment(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let programs = if cfg!(windows) { "Scripts" } else { "bin" };
    let list = packages.join(" ");
    let recipe = format!("{list} in {}", super::cache()?.display());
    let folder = super::cached(name, &recipe, |folder| {
        let python = if cfg!(windows) { "python" } else { "python3" };
        // Debian ships Python without the part that makes environments.
        if process::read(Command::new(python).args(["-c", "import ensurepip, venv"])).is_err() {
            host::install(&["python3-venv", "ca-certificates"])
                .with_context(|| format!("{name} needs Python 3 with venv and pip"))?;
        }
        eprintln!("Fetching {list} with pip into {}", folder.display());
        process::run(Command::new(python).args(["-m", "venv"]).arg(folder))?;
        let mut pip = Command::new(folder.join(programs).join("python"));
        process::run(pip.args(["-m", "pip", "install", "--quiet"]).args(packages))
    })?;
    Ok(folder.join(programs))
}
