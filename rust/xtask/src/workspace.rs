//! The checkout, and building its crates.

use std::env::{self, consts};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Dev,
    Release,
}

pub fn path(relative: &str) -> PathBuf {
    // `cargo run` sets the variable, which stays right when a built checkout is moved.
    let manifest = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    let root = Path::new(&manifest).ancestors().nth(2).expect("xtask is two folders deep");
    root.join(relative)
}

pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(path(""));
    // Build scripts watch these, so what `cargo run` set for xtask would cause rebuilds.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(&name);
        }
    }
    command
}

/// Builds a `cdylib` package and returns the library, wherever cargo is configured to put it.
pub fn build_library(package: &str, profile: Profile) -> Result<PathBuf> {
    let name = format!("{}{}{}", consts::DLL_PREFIX, package.replace('-', "_"), consts::DLL_SUFFIX);
    let mut command = cargo();
    command.arg("build");
    build_file(command, package, profile, &name)
}

/// `command` is `cargo build` or the like, and `name` is that of the file that it is to make.
pub fn build_file(
    mut command: Command,
    package: &str,
    profile: Profile,
    name: &str,
) -> Result<PathBuf> {
    command.args(["--message-format=json-render-diagnostics", "--package", package]);
    if profile == Profile::Release {
        command.arg("--release");
    }
    let output = command.stderr(Stdio::inherit()).output().context("cannot start cargo")?;
    ensure!(output.status.success(), "{package} did not build");

    String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok())
        .flat_map(|message| message["filenames"].as_array().cloned().unwrap_or_default())
        .filter_map(|file| file.as_str().map(PathBuf::from))
        .find(|file| file.ends_with(name))
        .with_context(|| format!("cargo built no {name}"))
}
