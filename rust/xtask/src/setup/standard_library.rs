//! Rust's standard library for another platform.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{process, workspace};

/// The folder of the Rust that builds the checkout.
pub fn sysroot() -> Result<PathBuf> {
    let mut rustc = Command::new("rustc");
    rustc.current_dir(workspace::path("")).args(["--print", "sysroot"]);
    Ok(process::read(&mut rustc)?.trim().into())
}

/// Installs it, or else has `build` compile it from source.
pub fn require(target: &str, build: &mut Command) -> Result<()> {
    let installed = sysroot()?.join("lib/rustlib");
    if installed.join(target).is_dir() {
        return Ok(());
    }
    eprintln!("Fetching Rust's standard library for {target} with rustup");
    if process::read(Command::new("rustup").args(["target", "add", target])).is_ok() {
        return Ok(());
    }
    ensure!(
        installed.join("src").is_dir(),
        "rustup cannot add {target}: install that target for your Rust, or its rust-src"
    );
    eprintln!("rustup cannot add {target}, so its standard library is built from source");
    build.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std");
    Ok(())
}
