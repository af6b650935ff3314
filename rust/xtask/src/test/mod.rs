//! `cargo xtask test`.

mod arm64;
mod demo;
mod faults;
mod headset;
mod lightmaps;
mod lint;
mod mode;
mod package;
mod scripts;
mod suite;
mod tally;
mod xr_tools;

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::engine::Engine;
use crate::screen::Screen;
use crate::{process, workspace};
pub use mode::Mode;
use tally::Tally;

/// `archive` is a package to try in new projects, in place of one with a debug library.
/// `xr_tools` is a checkout of Godot XR Tools, without which its tests are left out.
pub fn run(filter: &str, archive: Option<&Path>, xr_tools: Option<&Path>) -> Result<()> {
    let xr_tools = xr_tools.map(xr_tools::find).transpose()?;
    let mut tally = lint::run(filter);
    tally += rust_tests(filter)?;
    let engine = Engine::find()?;
    let project = suite::prepare(&engine)?;
    let screen = Screen::start()?;
    tally += suite::run_all(&engine, &project, &screen, filter)?;
    tally += lightmaps::run(&engine, &project, &screen, filter)?;
    tally += headset::run(&engine, &project, filter)?;
    if let Some(addon) = xr_tools {
        tally += xr_tools::run(&engine, &screen, filter, &addon)?;
    }
    tally += faults::run(&engine, &project, &screen, filter);
    tally += package::run(&engine, filter, archive)?;
    tally += demo::run(&engine, filter);
    conclude(tally, filter)
}

pub fn run_on_arm64(filter: &str) -> Result<()> {
    conclude(arm64::run(filter)?, filter)
}

fn conclude(tally: Tally, filter: &str) -> Result<()> {
    tally.print_slowest();
    println!("\n{tally}");
    ensure!(tally.failed == 0, "some tests failed");
    ensure!(tally.passed > 0, "no test has `{filter}` in its name");
    Ok(())
}

fn rust_tests(filter: &str) -> Result<Tally> {
    let mut command = workspace::cargo();
    command.args(["test", "--quiet", "--no-fail-fast", "-p", "shikake-core", "-p", "xtask"]);
    command.args(["-p", "shikake-fuzz", "--"]);
    command.arg(if filter == "rust" { "" } else { filter });
    let started = Instant::now();
    let transcript = process::watch(command, Duration::from_secs(1800), |_| ())?;
    let mut tally = Tally::default();
    tally.note_time("rust, with its build", started.elapsed().as_secs_f32());
    for line in transcript.lines.iter().filter(|line| line.starts_with("test result:")) {
        tally += Tally::parse(line).unwrap_or_default();
    }
    if !transcript.status.is_some_and(|status| status.success()) {
        println!("{}", transcript.lines.join("\n"));
        tally.failed = tally.failed.max(1);
    }
    println!("rust: {tally}");
    Ok(tally)
}
