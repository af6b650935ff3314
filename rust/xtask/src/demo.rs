//! The demo project: playing it, touring it and editing it.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::engine::Engine;
use crate::install;
use crate::process::{self, Transcript};
use crate::screen::{self, Screen};
use crate::workspace::{self, Profile};

pub fn prepare(engine: &Engine) -> Result<PathBuf> {
    prepare_as(engine, Profile::Dev)
}

pub fn prepare_as(engine: &Engine, profile: Profile) -> Result<PathBuf> {
    let project = workspace::path("godot_project");
    install::into_project(&project, profile)?;
    engine.import(&project)?;
    Ok(project)
}

pub fn play(wants_tour: bool) -> Result<()> {
    let engine = Engine::find()?;
    let project = prepare(&engine)?;
    if screen::has_display() && !wants_tour {
        let mut game = engine.on_desktop(&project);
        if !may_have_headset() {
            game.args(["--xr-mode", "off"]);
        }
        return process::run(&mut game);
    }
    let pictures = workspace::path("target/tour");
    println!("Playing the tour without a window");
    let screen = Screen::start()?;
    let viewing = Viewing { renderer: "mobile", resolution: "1280x720", features: "" };
    tour(&engine, &project, &screen, viewing, &pictures, |line| println!("{line}"))?
        .ensure_clean("the tour")?;
    println!("The pictures are in {}", pictures.display());
    Ok(())
}

/// Without an OpenXR runtime Godot starts all the same, but only after a page of errors.
fn may_have_headset() -> bool {
    let system = env::var_os("XDG_CONFIG_DIRS").unwrap_or("/etc/xdg".into());
    let mut folders = env::split_paths(&system).chain(dirs::config_dir()).chain(["/etc".into()]);
    !cfg!(target_os = "linux")
        || env::var_os("XR_RUNTIME_JSON").is_some()
        || folders.any(|folder| folder.join("openxr/1").is_dir())
}

/// How a tour is drawn.
pub struct Viewing {
    pub renderer: &'static str,
    pub resolution: &'static str,
    /// Godot's feature tags. With `mobile`, the demo takes the settings that it has on a Quest.
    pub features: &'static str,
}

pub fn tour(
    engine: &Engine,
    project: &Path,
    screen: &Screen,
    Viewing { renderer, resolution, features }: Viewing,
    pictures: &Path,
    on_line: impl FnMut(&str),
) -> Result<Transcript> {
    fs::create_dir_all(pictures)?;
    let mut command = engine.on_screen(project, screen)?;
    command.args([
        "--rendering-method",
        renderer,
        "--xr-mode",
        "off",
        "--fixed-fps",
        "60",
        "--resolution",
        resolution,
        "--",
    ]);
    command.env("GODOT_EDITOR_CUSTOM_FEATURES", features);
    command.arg(format!("--tour={}", pictures.display()));
    process::watch(command, Duration::from_secs(600), on_line)
}

pub fn edit() -> Result<()> {
    ensure!(
        screen::has_display(),
        "the editor needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set"
    );
    let engine = Engine::find()?;
    let project = prepare(&engine)?;
    process::run(engine.on_desktop(&project).arg("--editor"))
}
