//! The released commit, built, for benchmarks to compare with.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{process, workspace};

const COMMIT: &str = "fa6526b";

/// Its project of tests, with its own release library installed.
pub fn project() -> Result<PathBuf> {
    let checkout = workspace::path("target/released");
    let git = |arguments: &[&str]| {
        process::run(Command::new("git").current_dir(&checkout).args(arguments))
    };
    std::fs::create_dir_all(&checkout)?;
    git(&["init", "--quiet"])?;
    git(&["fetch", "--quiet", "../..", "HEAD"])?;
    git(&["checkout", "--quiet", "--force", "--detach", COMMIT])
        .context("this needs a clone with its whole history")?;
    process::run(workspace::cargo().current_dir(&checkout).args(["xtask", "install", "tests"]))?;
    Ok(checkout.join("tests"))
}
