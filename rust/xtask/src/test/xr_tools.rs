//! The tests in `tests/xr_tools`, in a project of their own beside a checkout of Godot XR Tools.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Mode, Tally, suite};
use crate::engine::Engine;
use crate::screen::Screen;
use crate::workspace::{self, Profile};
use crate::{files, install, process};

const ADDON: &str = "addons/godot-xr-tools";
/// The autoloads are those that XR Tools' editor plugin would add.
const SETTINGS: &str = r#"config_version=5
[application]
run/flush_stdout_on_print=true
[autoload]
XRToolsUserSettings="*res://addons/godot-xr-tools/user_settings/user_settings.gd"
XRToolsRumbleManager="*res://addons/godot-xr-tools/rumble/rumble_manager.gd"
[physics]
3d/physics_engine="GodotPhysics3D"
3d/physics_engine.jolt="Jolt Physics"
"#;

/// The addon's own folder, in a checkout or a project.
pub fn find(checkout: &Path) -> Result<PathBuf> {
    let folders = [checkout.join(ADDON), checkout.to_owned()];
    let is_it = |folder: &PathBuf| folder.join("functions/function_pickup.gd").is_file();
    folders.into_iter().find(is_it).with_context(|| {
        format!("{} has no {ADDON}: name a checkout of Godot XR Tools", checkout.display())
    })
}

pub fn run(engine: &Engine, screen: &Screen, filter: &str, addon: &Path) -> Result<Tally> {
    let scratch = tempfile::tempdir()?;
    let project = scratch.path();
    fs::write(project.join("project.godot"), SETTINGS)?;
    files::copy_folder(addon, &project.join(ADDON))?;
    for folder in ["runner", "xr_tools"] {
        files::copy_folder(&workspace::path("tests").join(folder), &project.join(folder))?;
    }
    install::into_project(project, Profile::Dev)?;
    // XR Tools complains during a first import, of files that are not imported yet.
    let mut import = engine.headless(project);
    import.arg("--import");
    process::watch(import, Duration::from_secs(600), |_| ())?;

    let mut total = Tally::default();
    for mode in ["godot_physics", "jolt"].map(Mode::Physics) {
        let (name, mut command) = (mode.name("xr_tools"), mode.command(engine, project, screen)?);
        let within = if name.contains(filter) { "" } else { filter };
        suite::add_runner(&mut command, mode, "res://xr_tools");
        command.arg(format!("--filter={within}"));
        total += suite::run_one(&name, command, !within.is_empty(), &[])?;
    }
    Ok(total)
}
