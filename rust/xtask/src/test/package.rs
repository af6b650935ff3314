//! The addon in new projects, as a user who has downloaded or installed it has it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use zip::ZipArchive;

use super::Tally;
use super::scripts::{run_script, run_to_end, script_command};
use crate::engine::Engine;
use crate::process::{self, Transcript};
use crate::workspace::{self, Profile};
use crate::{files, install, package};

/// It is given a new project with the package in it.
type Check = fn(&Engine, &Path) -> Result<()>;

const CHECKS: [(&str, Check); 3] = [
    ("install/first_import", first_import),
    ("install/baked_village", baked_village),
    ("install/exported_game", exported_game),
];
const INSTALLED: &str = "install/first_headless_run";

pub fn run(engine: &Engine, filter: &str, archive: Option<&Path>) -> Result<Tally> {
    let mut tally = Tally::default();
    if INSTALLED.contains(filter) {
        tally += Tally::of(INSTALLED, || installed(engine));
    }
    let checks: Vec<_> = CHECKS.into_iter().filter(|(name, _)| name.contains(filter)).collect();
    if checks.is_empty() {
        return Ok(tally);
    }
    let scratch = tempfile::tempdir()?;
    let archive = archive.map_or_else(|| debug_package(scratch.path()), |own| Ok(own.into()))?;
    for (name, check) in checks {
        if name == "install/exported_game" && engine.release_template().is_none() {
            println!("skip {name}: it needs the export template that comes with the fetched Godot");
            continue;
        }
        let project = unzipped(&archive)?;
        tally += Tally::of(name, || check(engine, project.path()));
    }
    Ok(tally)
}

fn debug_package(scratch: &Path) -> Result<PathBuf> {
    let (libraries, archive) = (scratch.join("bin"), scratch.join("addon.zip"));
    let library = workspace::build_library("shikake", Profile::Dev)?;
    files::copy_library(&library, &libraries.join(install::host_platform()))?;
    package::write(&libraries, &archive)?;
    Ok(archive)
}

fn new_project() -> Result<TempDir> {
    let project = tempfile::Builder::new().prefix("new project ").tempdir()?;
    fs::write(project.path().join("project.godot"), "config_version=5\n")?;
    Ok(project)
}

fn unzipped(archive: &Path) -> Result<TempDir> {
    let file = File::open(archive).with_context(|| format!("cannot read {}", archive.display()))?;
    let project = new_project()?;
    // The Asset Library leaves out the top folder too.
    ZipArchive::new(file)?.extract_unwrapped_root_dir(project.path(), |_| true)?;
    Ok(project)
}

fn installed(engine: &Engine) -> Result<()> {
    let project = new_project()?;
    install::into_project(project.path(), Profile::Dev)?;
    run_script(engine, project.path(), "first_run.gd")
}

fn first_import(engine: &Engine, project: &Path) -> Result<()> {
    let notices = fs::read_to_string(project.join("addons/shikake/THIRD_PARTY_NOTICES.txt"))?;
    ensure!(
        notices.contains("godot-core v") && notices.contains("Permission is hereby"),
        "the notices are incomplete"
    );
    engine.import(project)?;
    run_script(engine, project, "first_run.gd")
}

fn baked_village(engine: &Engine, project: &Path) -> Result<()> {
    let bare = new_project()?;
    engine.import(project)?;
    let mut bake = script_command(engine, project, "bake.gd");
    bake.arg("--").arg(bare.path());
    run_to_end(bake, "baking")?;
    run_script(engine, bare.path(), "open_baked.gd")
}

/// A belt from a curve file, a gallery, a village and a shader with includes, in a release export of
/// one selected scene.
fn exported_game(engine: &Engine, project: &Path) -> Result<()> {
    files::copy_folder(&workspace::path("tests/projects/game"), project)?;
    let settings = "config_version=5\n[application]\nrun/main_scene=\"res://game.tscn\"\n";
    fs::write(project.join("project.godot"), settings)?;
    let template = engine.release_template().unwrap_or_default();
    let presets = fs::read_to_string(project.join("export_presets.cfg"))?
        .replace("TEMPLATE", &template.to_string_lossy());
    run_script(engine, project, "add_photos.gd")?;
    engine.import(project)?;

    let output = tempfile::tempdir()?;
    let game = output.path().join("game.x86_64");
    let export = |presets: &str| -> Result<Transcript> {
        fs::write(project.join("export_presets.cfg"), presets)?;
        let mut command = engine.headless(project);
        command.args(["--export-release", "Linux"]).arg(&game);
        process::watch(command, Duration::from_secs(300), |_| ())
    };
    let complaint = export(&presets.replace("*.gdextension", ""))?.trouble().unwrap_or_default();
    ensure!(complaint.contains("leaves out"), "leaving out the extension gave `{complaint}`");
    export(&presets)?.ensure_clean("exporting")?;
    let mut command = Command::new(&game);
    command.args(["--headless", "--fixed-fps", "60"]).env("GODOT_SILENCE_ROOT_WARNING", "1");
    run_to_end(command, "the exported game")
}
