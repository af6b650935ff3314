//! The linters. GDScript's types are checked by Godot, in `demo`.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::Tally;
use crate::setup::linters;
use crate::{process, workspace};

type Linter = fn() -> Result<()>;

pub fn run(filter: &str) -> Tally {
    let linters: [(&str, Linter); 5] = [
        ("lint/rustfmt", || cargo(&["fmt", "--all", "--check"])),
        ("lint/clippy", || {
            cargo(&["clippy", "-q", "--workspace", "--all-targets", "--", "-Dwarnings"])
        }),
        ("lint/docs", docs),
        ("lint/gdformat", || gdtoolkit("gdformat", &["--check"])),
        ("lint/gdlint", || gdtoolkit("gdlint", &[])),
    ];
    let mut tally = Tally::default();
    for (name, linter) in linters {
        // `rust` names the Rust tests, and not rustfmt.
        if name.contains(filter) && filter != "rust" {
            tally += Tally::of(name, linter);
        }
    }
    tally
}

fn cargo(arguments: &[&str]) -> Result<()> {
    linters::require_rust_components()?;
    process::run(workspace::cargo().args(arguments))
}

/// A broken link in the core's docs is only a warning, which clippy does not see.
fn docs() -> Result<()> {
    let mut command = workspace::cargo();
    command.args(["doc", "-q", "--no-deps", "-p", "shikake-core"]);
    process::run(command.env("RUSTDOCFLAGS", "-Dwarnings"))
}

fn gdtoolkit(program: &str, arguments: &[&str]) -> Result<()> {
    let program: PathBuf = linters::gdtoolkit()?.join(program);
    let mut command = Command::new(program);
    command.current_dir(workspace::path("")).args(arguments);
    process::run(command.args(["addons", "godot_project", "tests"]))
}
