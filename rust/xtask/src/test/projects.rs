//! Checks on whole projects: a new one with the addon installed, and the demo.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::Tally;
use crate::engine::Engine;
use crate::screen::Screen;
use crate::workspace::{self, Profile};
use crate::{demo, install, package, process};

type Check = fn(&Engine) -> Result<()>;

pub fn run(engine: &Engine, filter: &str) -> Tally {
    let checks: [(&str, Check); 6] = [
        ("install/baked_village", baked_village),
        ("install/exported_game", exported_game),
        ("install/first_headless_run", first_run),
        ("lint/typed_gdscript", typed_gdscript),
        ("demo/world", world),
        ("demo/tour", tour),
    ];
    let mut tally = Tally::default();
    for (name, check) in checks.into_iter().filter(|(name, _)| name.contains(filter)) {
        if name == "install/exported_game" && engine.release_template().is_none() {
            println!("skip {name}: it needs the export template that comes with the fetched Godot");
            continue;
        }
        tally += Tally::of(name, check(engine));
    }
    tally
}

/// The program has to end by printing `done`.
fn run_to_end(command: Command, what: &str) -> Result<()> {
    let transcript = process::watch(command, Duration::from_secs(120), |_| ())?;
    transcript.ensure_clean(what)?;
    let is_done = transcript.lines.iter().any(|line| line == "done");
    ensure!(is_done, "{}\n{what} did not finish", transcript.lines.join("\n"));
    Ok(())
}

/// Runs a script of `tests/projects` in another project.
fn run_script(engine: &Engine, project: &Path, script: &str) -> Result<()> {
    run_to_end(script_command(engine, project, script), script)
}

fn script_command(engine: &Engine, project: &Path, script: &str) -> Command {
    let mut command = engine.headless(project);
    command
        .args(["--fixed-fps", "60", "--script"])
        .arg(workspace::path("tests/projects").join(script));
    command
}

fn new_project(settings: &str) -> Result<TempDir> {
    let project = tempfile::Builder::new().prefix("new project ").tempdir()?;
    fs::write(project.path().join("project.godot"), format!("config_version=5\n{settings}"))?;
    install::into_project(project.path(), Profile::Dev)?;
    Ok(project)
}

/// From the package, as a user who downloads it has it.
fn first_run(engine: &Engine) -> Result<()> {
    let scratch = tempfile::Builder::new().prefix("new project ").tempdir()?;
    let (libraries, archive) = (scratch.path().join("bin"), scratch.path().join("addon.zip"));
    let library = workspace::build_library("shikake", Profile::Dev)?;
    install::copy_library(&library, &libraries.join(install::host_platform()))?;
    package::write(&libraries, &archive)?;
    zip::ZipArchive::new(fs::File::open(archive)?)?.extract(scratch.path())?;

    let project = scratch.path().join(package::TOP);
    let notices = fs::read_to_string(project.join("addons/shikake/THIRD_PARTY_NOTICES.txt"))?;
    ensure!(
        notices.contains("godot-core v") && notices.contains("Permission is hereby"),
        "the notices are incomplete"
    );
    fs::write(project.join("project.godot"), "config_version=5\n")?;
    install::list_extension(&project)?;
    run_script(engine, &project, "first_run.gd")?;
    engine.import(&project)
}

fn world(engine: &Engine) -> Result<()> {
    run_script(engine, &demo::prepare(engine)?, "world.gd")
}

fn baked_village(engine: &Engine) -> Result<()> {
    let (project, bare) = (new_project("")?, tempfile::tempdir()?);
    fs::write(bare.path().join("project.godot"), "config_version=5\n")?;
    let mut bake = script_command(engine, project.path(), "bake.gd");
    bake.arg("--").arg(bare.path());
    run_to_end(bake, "baking")?;
    run_script(engine, bare.path(), "open_baked.gd")
}

/// A belt from a curve file, a gallery and a village, in a release export of selected resources.
fn exported_game(engine: &Engine) -> Result<()> {
    let project = new_project("[application]\nrun/main_scene=\"res://game.tscn\"\n")?;
    install::copy_folder(&workspace::path("tests/projects/game"), project.path())?;
    let presets = project.path().join("export_presets.cfg");
    let template = engine.release_template().unwrap_or_default();
    let text = fs::read_to_string(&presets)?.replace("TEMPLATE", &template.to_string_lossy());
    fs::write(presets, text)?;
    run_script(engine, project.path(), "add_photos.gd")?;
    engine.import(project.path())?;

    let output = tempfile::tempdir()?;
    let game = output.path().join("game.x86_64");
    let mut export = engine.headless(project.path());
    export.args(["--export-release", "Linux"]).arg(&game);
    process::watch(export, Duration::from_secs(300), |_| ())?.ensure_clean("exporting")?;
    let mut command = Command::new(game);
    command.args(["--headless", "--fixed-fps", "60"]).env("GODOT_SILENCE_ROOT_WARNING", "1");
    // One library serves the editor and exports, so it has the F1 help that gdext warns of.
    command.env("GDRUST_SUPPRESSED_WARNINGS", "RegisterDocsInExport");
    run_to_end(command, "the exported game")
}

fn typed_gdscript(engine: &Engine) -> Result<()> {
    run_script(engine, &demo::prepare(engine)?, "load_everything.gd")
}

fn tour(engine: &Engine) -> Result<()> {
    let project = demo::prepare(engine)?;
    let pictures = tempfile::tempdir()?;
    demo::tour(
        engine,
        &project,
        &Screen::start()?,
        ("mobile", "320x180"),
        pictures.path(),
        |_| (),
    )?
    .ensure_clean("the tour")?;
    for system in ["turn_space", "conveyor", "cloud_sea", "throwing", "mori"] {
        let picture = pictures.path().join(format!("{system}.png"));
        ensure!(picture.is_file(), "the tour saved no picture of {system}");
    }
    Ok(())
}
