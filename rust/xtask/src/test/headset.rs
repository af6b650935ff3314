//! The tests in `tests/headset`, in a real OpenXR session with Monado's simulated headset.

use std::path::Path;
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::{Mode, Tally, suite};
use crate::engine::Engine;
use crate::process::Owned;
use crate::screen::Screen;

/// Godot 4.6 logs these as any OpenXR session ends.
const ENGINE_FAULTS: [&str; 2] = ["InteractionProfile", "spatial_discovery_recommended"];
const SIMULATION: [(&str, &str); 6] = [
    ("SIMULATED_ENABLE", "1"),
    ("SIMULATED_LEFT", "simple"),
    ("SIMULATED_RIGHT", "simple"),
    ("XRT_NO_STDIN", "1"),
    ("XRT_COMPOSITOR_FORCE_XCB", "1"),
    ("XRT_COMPOSITOR_SCALE_PERCENTAGE", "50"),
];

pub fn run(engine: &Engine, project: &Path, filter: &str) -> Result<Tally> {
    if !"headset".contains(filter) {
        return Ok(Tally::default());
    }
    let Some((mut service, runtime)) = engine.monado() else {
        println!("skip headset: it needs the Monado that comes with the fetched Godot");
        return Ok(Tally::default());
    };
    let (screen, scratch) = (Screen::start()?, tempfile::tempdir()?);
    screen.lend_to(&mut service);
    service
        .envs(SIMULATION)
        .env("XDG_RUNTIME_DIR", scratch.path())
        .env("XDG_CONFIG_HOME", scratch.path());
    service.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut service = Owned(service.spawn().context("cannot start Monado")?);
    let started = Instant::now();
    while !scratch.path().join("monado_comp_ipc").exists() {
        let is_starting = service.0.try_wait()?.is_none() && started.elapsed().as_secs() < 60;
        ensure!(is_starting, "Monado did not start");
        thread::sleep(Duration::from_millis(100));
    }

    let mode = Mode::Renderer("mobile");
    let mut command = mode.command(engine, project, &screen)?;
    command.env("XR_RUNTIME_JSON", runtime).env("XDG_RUNTIME_DIR", scratch.path());
    // Clear of Monado's window, which is in the corner.
    command.args(["--xr-mode", "on", "--position", "1000,600"]);
    suite::add_runner(&mut command, mode, "res://headset");
    suite::run_one("headset", command, false, &ENGINE_FAULTS)
}
