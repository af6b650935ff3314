//! Zig's linker, which needs no system's SDK to link for Linux and macOS.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::python;
use crate::process;

const PACKAGES: [&str; 2] = ["ziglang==0.15.2", "cargo-zigbuild==0.24.1"];

/// Gives `cargo` the subcommand `zigbuild`. Returns the licences of what Zig links in.
pub fn offer(cargo: &mut Command) -> Result<Vec<PathBuf>> {
    let programs = python::environment("zig", &PACKAGES)?;
    let python = programs.join("python");
    let system = env::var_os("PATH").unwrap_or_default();
    cargo.env("PATH", env::join_paths([programs].into_iter().chain(env::split_paths(&system)))?);
    cargo.env("CARGO_ZIGBUILD_PYTHON_PATH", &python);
    let find = "import ziglang; print(ziglang.__path__[0])";
    let folder = PathBuf::from(process::read(Command::new(python).args(["-c", find]))?.trim());
    Ok(vec![folder.join("LICENSE"), folder.join("lib/libunwind/LICENSE.TXT")])
}
