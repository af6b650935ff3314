//! Proves that the runner fails when it should, by running tests that go wrong on purpose.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::{Mode, Tally, suite};
use crate::engine::Engine;
use crate::screen::Screen;
use crate::workspace::{self, Profile};
use crate::{files, process};

/// Each test in `tests/faults`, and what the verdict on it has to say.
const FAULTS: [(&str, &str); 16] = [
    ("false_check", "1 is not 2"),
    ("no_check", "checked nothing"),
    ("engine_error", "p_child"),
    ("engine_warning", "look out"),
    ("script_error", "null"),
    ("failed_assert", "Assertion failed"),
    ("missing_error", "never came"),
    ("rust_panic", "the probe panicked"),
    ("leaked_node", "leaked 1 node"),
    ("leaked_object", "leaked at exit"),
    ("endless_await", "did not finish in"),
    ("endless_loop", "hung"),
    ("early_quit", "did not finish"),
    ("crash", "Godot ended with"),
    ("unparsable", "does not compile"),
    ("empty_run", "no test ran"),
];

pub fn run(engine: &Engine, project: &Path, screen: &Screen, filter: &str) -> Tally {
    let mut tally = Tally::default();
    for (fault, reason) in FAULTS {
        let name = format!("runner/fails_on_{fault}");
        if name.contains(filter) {
            tally += Tally::of(&name, || provoke(engine, project, screen, fault, reason));
        }
    }
    tally
}

fn provoke(
    engine: &Engine,
    project: &Path,
    screen: &Screen,
    fault: &str,
    reason: &str,
) -> Result<()> {
    if fault == "rust_panic" {
        let probe = workspace::build_library("panic-probe", Profile::Dev)?;
        files::copy_library(&probe, &project.join("panic_probe/bin"))?;
    }
    // The linters would reject this one if it were in the tree.
    let elsewhere = tempfile::tempdir()?;
    std::fs::write(elsewhere.path().join("test_unparsable.gd"), "extends TestCase\nfunc (")?;
    let tests = match fault {
        "unparsable" => elsewhere.path().display().to_string(),
        _ => "res://faults".to_owned(),
    };

    let mode = Mode::Physics("godot_physics");
    let mut command = mode.command(engine, project, screen)?;
    suite::add_runner(&mut command, mode, &tests);
    command.args([&format!("--filter={fault}"), "--seconds=1"]);
    let limit = Duration::from_secs(if fault == "endless_loop" { 4 } else { 60 });
    let transcript = process::watch(command, limit, |_| ())?;
    let (_, verdict) = suite::judge(&transcript, false);
    ensure!(
        verdict.as_ref().is_some_and(|verdict| verdict.contains(reason)),
        "{}\nthe verdict was {verdict:?}, and should mention `{reason}`",
        transcript.lines.join("\n")
    );
    Ok(())
}
