//! `cargo xtask bench`: the scripts of `tests/bench`, against a release library.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::engine::Engine;
use crate::screen::Screen;
use crate::test::Mode;
use crate::workspace::{self, Profile};
use crate::{demo, install, process, released};

const BENCHMARKS: &[(&str, Mode)] = &[
    ("cloud_sea", Mode::Renderer("forward_plus")),
    ("cloud_sea", Mode::Renderer("mobile")),
    ("cloud_sea", Mode::Renderer("gl_compatibility")),
    ("furnishings", Mode::Renderer("mobile")),
    ("mori", Mode::Physics("jolt")),
    ("village_frame", Mode::Renderer("mobile")),
    ("village_in_play", Mode::Physics("jolt")),
    ("sharing", Mode::Physics("jolt")),
    ("idle", Mode::Physics("jolt")),
    ("trees", Mode::Renderer("mobile")),
    ("limits", Mode::Physics("jolt")),
    ("conveyor", Mode::Physics("jolt")),
    ("conveyor", Mode::Physics("godot_physics")),
    ("turn_space", Mode::Renderer("forward_plus")),
    ("turn_space", Mode::Renderer("mobile")),
    ("turn_space", Mode::Renderer("gl_compatibility")),
    ("turn_space_bodies", Mode::Physics("jolt")),
    ("turn_space_bodies", Mode::Physics("godot_physics")),
    ("world", Mode::Physics("jolt")),
    ("soak", Mode::Physics("jolt")),
    ("endurance", Mode::Physics("jolt")),
    ("endurance", Mode::Physics("godot_physics")),
];

/// These run in the demo's project, and the rest in that of the tests.
const IN_DEMO: &[&str] = &["world", "soak"];
/// These are first run on the released library, whose figures they are then given.
const AGAINST_RELEASE: &[&str] = &["cloud_sea", "conveyor", "mori", "trees"];
/// These are in `rust/bench`.
const WITHOUT_ENGINE: &[&str] = &["throwing", "mori"];

pub fn run(filter: &str, data: Option<&Path>) -> Result<()> {
    let data = data.map(std::path::absolute).transpose()?;
    let without_engine: Vec<_> =
        WITHOUT_ENGINE.iter().filter(|name| name.contains(filter)).collect();
    for name in &without_engine {
        println!("\n{name}");
        let mut command = workspace::cargo();
        command.args(["run", "--quiet", "--release", "--package", "shikake-bench", "--", name]);
        process::run(command.args(&data))?;
    }
    let name = |(system, mode): &(&str, Mode)| mode.name(system);
    let chosen: Vec<_> =
        BENCHMARKS.iter().filter(|benchmark| name(benchmark).contains(filter)).collect();
    if chosen.is_empty() {
        ensure!(!without_engine.is_empty(), "no benchmark has `{filter}` in its name");
        return Ok(());
    }

    let (engine, project) = (Engine::find()?, workspace::path("tests"));
    install::into_project(&project, Profile::Release)?;
    engine.import(&project)?;
    let screen = Screen::start()?;
    for benchmark @ (system, mode) in chosen {
        println!("\n{}", name(benchmark));
        let home = if IN_DEMO.contains(system) {
            demo::prepare_as(&engine, Profile::Release)?
        } else {
            project.clone()
        };
        let script = project.join(format!("bench/{system}/main.gd"));
        let start = |home: &Path| -> Result<Command> {
            let mut command = mode.command(&engine, home, &screen)?;
            command.args(["--fixed-fps", "60", "--script"]).arg(&script).arg("--");
            Ok(command)
        };
        let mut command = start(&home)?;
        if AGAINST_RELEASE.contains(system) {
            let released = released::project()?;
            engine.import(&released)?;
            command.args(release_figures(start(&released)?)?);
        }
        let show_results = |line: &str| {
            line.strip_prefix("result:").into_iter().for_each(|result| println!(" {result}"))
        };
        let mut transcript = process::watch(command, Duration::from_secs(1800), show_results)?;
        // A benchmark that provokes refusals judges its messages itself, until it ends.
        if let Some(end) = transcript.lines.iter().position(|line| line == "judged") {
            transcript.lines.drain(..end);
        }
        transcript.ensure_clean(&name(benchmark))?;
    }
    Ok(())
}

/// Each is a line of output, and an argument for the next run.
fn release_figures(mut command: Command) -> Result<Vec<String>> {
    command.arg("--on-release");
    let transcript = process::watch(command, Duration::from_secs(1800), |_| ())?;
    transcript.ensure_clean("the benchmark of the release")?;
    Ok(transcript.lines.into_iter().filter(|line| line.starts_with("--release:")).collect())
}
