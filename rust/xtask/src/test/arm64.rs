//! `cargo xtask test --arm64`: the headless tests on an emulated arm64, the processor of a Quest.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::scripts::{run_to_end, script_command};
use super::{Mode, Tally, suite};
use crate::engine::Engine;
use crate::platform::Platform;

const SAME_VILLAGE: &str = "arm64/same_village";
/// Emulated, a test takes many times as long.
const SECONDS_PER_TEST: u32 = 6000;
const PATIENCE: Duration = Duration::from_secs(3 * 3600);

pub fn run(filter: &str) -> Result<Tally> {
    let (native, emulated) = (Engine::find()?, Engine::emulated()?);
    let project = suite::prepare(&native)?;
    Platform::LinuxArm.toolchain()?.build_into(&project.join("addons/shikake/bin"))?;

    let mut tally = Tally::default();
    if SAME_VILLAGE.contains(filter) {
        tally += Tally::of(SAME_VILLAGE, || same_village([&native, &emulated], &project));
    }
    for physics in ["godot_physics", "jolt"] {
        let name = format!("arm64/{physics}");
        let within = if name.contains(filter) { "" } else { filter };
        let mut command = emulated.headless(&project);
        Mode::Physics(physics).choose(&mut command);
        suite::add_runner(&mut command, Mode::Physics(physics), "res://headless");
        command.arg(format!("--filter={within}")).arg(format!("--seconds={SECONDS_PER_TEST}"));
        tally += suite::run_within(PATIENCE, &name, command, !within.is_empty(), &[])?;
    }
    Ok(tally)
}

/// The first engine records its villages, and the second compares its own with them.
fn same_village(engines: [&Engine; 2], project: &Path) -> Result<()> {
    let records = tempfile::tempdir()?;
    for (engine, step) in engines.into_iter().zip(["record", "compare"]) {
        let mut command = script_command(engine, project, "same_village.gd");
        command.args(["--", step]).arg(records.path());
        run_to_end(command, step)?;
    }
    Ok(())
}
