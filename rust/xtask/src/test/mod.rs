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
mod xr_tools;

use std::fmt;
use std::ops::AddAssign;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::engine::Engine;
use crate::screen::Screen;
use crate::{process, workspace};
pub use mode::Mode;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    passed: usize,
    failed: usize,
}

impl Tally {
    /// Counts and reports a check that xtask makes itself.
    fn of(name: &str, outcome: Result<()>) -> Self {
        match outcome {
            Ok(()) => {
                println!("ok   {name}");
                Self { passed: 1, failed: 0 }
            }
            Err(error) => {
                println!("FAIL {name}\n{error:#}");
                Self { passed: 0, failed: 1 }
            }
        }
    }

    /// Reads `N passed, N failed`, which cargo writes with a semicolon.
    fn parse(line: &str) -> Option<Self> {
        let (passed, rest) = line.split_once(" passed")?;
        let (failed, _) = rest.get(2..)?.split_once(" failed")?;
        Some(Self {
            passed: passed.rsplit(' ').next()?.parse().ok()?,
            failed: failed.parse().ok()?,
        })
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.passed += other.passed;
        self.failed += other.failed;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} passed, {} failed", self.passed, self.failed)
    }
}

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
    let transcript = process::watch(command, Duration::from_secs(1800), |_| ())?;
    let mut tally = Tally::default();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closing_lines_are_read() {
        let tally = Some(Tally { passed: 12, failed: 3 });
        assert_eq!(Tally::parse("12 passed, 3 failed"), tally);
        assert_eq!(Tally::parse("test result: FAILED. 12 passed; 3 failed; 0 ignored"), tally);
        assert_eq!(Tally::parse("the box passed, then failed"), None);
    }
}
