//! Runs the scripts of `tests/projects` in other projects.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::engine::Engine;
use crate::{process, workspace};

/// The program has to end by printing `done`.
pub fn run_to_end(command: Command, what: &str) -> Result<()> {
    let transcript = process::watch(command, Duration::from_secs(400), |_| ())?;
    transcript.ensure_clean(what)?;
    let is_done = transcript.lines.iter().any(|line| line == "done");
    ensure!(is_done, "{}\n{what} did not finish", transcript.lines.join("\n"));
    Ok(())
}

pub fn run_script(engine: &Engine, project: &Path, script: &str) -> Result<()> {
    run_to_end(script_command(engine, project, script), script)
}

pub fn script_command(engine: &Engine, project: &Path, script: &str) -> Command {
    let mut command = engine.headless(project);
    command
        .args(["--fixed-fps", "60", "--script"])
        .arg(workspace::path("tests/projects").join(script));
    command
}
