//! The tests inside Godot, under each physics engine and renderer.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Mode, Tally};
use crate::engine::Engine;
use crate::install;
use crate::process::{self, Transcript};
use crate::screen::Screen;
use crate::workspace::{self, Profile};

/// How long a suite may go without finishing a test. The runner itself ends one that waits for ever,
/// so this is for a loop that never lets it run.
const PATIENCE: Duration = Duration::from_secs(1200);
/// The runner prints this before each error that a test announced.
const EXPECTED: &str = "expected: ";

const SUITES: [(&str, Mode); 10] = [
    ("headless", Mode::Physics("godot_physics")),
    ("headless", Mode::Physics("jolt")),
    ("threaded", Mode::Physics("godot_physics")),
    ("threaded", Mode::Physics("jolt")),
    ("network", Mode::Physics("godot_physics")),
    ("network", Mode::Physics("jolt")),
    ("editor", Mode::Editor),
    ("pixel", Mode::Renderer("forward_plus")),
    ("pixel", Mode::Renderer("mobile")),
    ("pixel", Mode::Renderer("gl_compatibility")),
];

pub fn prepare(engine: &Engine) -> Result<PathBuf> {
    let project = workspace::path("tests");
    install::into_project(&project, Profile::Dev)?;
    engine.import(&project)?;
    Ok(project)
}

pub fn run_all(engine: &Engine, project: &Path, screen: &Screen, filter: &str) -> Result<Tally> {
    let mut total = Tally::default();
    for (folder, mode) in SUITES {
        let (name, mut command) = (mode.name(folder), mode.command(engine, project, screen)?);
        if let ("threaded", Mode::Physics(physics)) = (folder, mode) {
            command.env("GODOT_EDITOR_CUSTOM_FEATURES", format!("{physics},threaded"));
        }
        let within = if name.contains(filter) { "" } else { filter };
        add_runner(&mut command, mode, &format!("res://{folder}"));
        command.arg(format!("--filter={within}"));

        total += run_one(&name, command, !within.is_empty(), &[])?;
    }
    Ok(total)
}

/// `engine_faults` are parts of messages that Godot itself is known to log.
pub fn run_one(
    name: &str,
    command: Command,
    may_be_empty: bool,
    engine_faults: &[&str],
) -> Result<Tally> {
    run_within(PATIENCE, name, command, may_be_empty, engine_faults)
}

pub fn run_within(
    patience: Duration,
    name: &str,
    command: Command,
    may_be_empty: bool,
    engine_faults: &[&str],
) -> Result<Tally> {
    let started = Instant::now();
    let mut transcript = process::watch(command, patience, |_| ())?;
    transcript.lines.retain(|line| !engine_faults.iter().any(|fault| line.contains(fault)));
    let (mut tally, trouble) = judge(&transcript, may_be_empty);
    if let Some(trouble) = trouble {
        let unusual = transcript.lines.iter().filter(|line| !line.starts_with("ok "));
        for line in unusual {
            println!("{line}");
        }
        println!("FAIL {name}: {trouble}");
        tally.failed = tally.failed.max(1);
    }
    tally.note_times(name, &transcript.lines);
    if !tally.is_empty() {
        println!("{name}: {tally} in {:.0} s", started.elapsed().as_secs_f32());
    }
    Ok(tally)
}

/// Ends `godot`'s own arguments. Those added afterwards go to the runner.
pub fn add_runner(godot: &mut Command, mode: Mode, tests: &str) {
    let script = ["--fixed-fps", "60", "--script", "res://runner/main.gd", "--"];
    match mode {
        Mode::Physics(physics) => godot.args(script).arg(format!("--physics={physics}")),
        Mode::Renderer(method) => {
            // With two worker threads, Forward+ can deadlock as it starts on its advanced shaders.
            godot.env("GODOT_EDITOR_CUSTOM_FEATURES", "many_threads");
            // Frames are slow here, so a test that waits for ever should not get many.
            godot.args(script).arg(format!("--renderer={method}")).arg("--seconds=120")
        }
        Mode::Editor => godot.arg("--"),
    };
    godot.arg(format!("--tests={tests}")).env("RUST_BACKTRACE", "0");
}

/// The runner's count, and why the run failed if it did. The runner's word is not enough: it
/// cannot see a crash, a hang, or what the engine reports before it starts and after it ends.
pub fn judge(transcript: &Transcript, may_be_empty: bool) -> (Tally, Option<String>) {
    let closing = transcript.lines.iter().rev().find_map(|line| Tally::parse(line));
    let (has_finished, tally) = (closing.is_some(), closing.unwrap_or_default());
    let mut lines = transcript.lines.clone();
    for announced in transcript.lines.iter().filter_map(|line| line.strip_prefix(EXPECTED)) {
        let is_it = |line: &String| process::is_complaint(line) && line.ends_with(announced);
        if let Some(index) = lines.iter().position(is_it) {
            lines.remove(index);
        }
    }
    let unannounced = Transcript { lines, status: transcript.status }.trouble();
    let is_empty = has_finished && tally.is_empty();
    let trouble = if tally.failed > 0 {
        transcript
            .lines
            .iter()
            .find(|line| line.starts_with("FAIL "))
            .cloned()
            .or(Some(tally.to_string()))
    } else if is_empty && !may_be_empty {
        Some("no test ran".to_owned())
    } else if !has_finished {
        Some(format!("the runner did not finish. {}", unannounced.unwrap_or_default()))
    } else {
        unannounced
    };
    (tally, trouble)
}
