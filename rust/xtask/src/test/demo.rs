//! Checks on the demo's project.

use anyhow::{Result, ensure};

use super::scripts::{run_script, run_to_end, script_command};
use super::{Mode, Tally};
use crate::engine::Engine;
use crate::screen::Screen;
use crate::{demo, workspace};

type Check = fn(&Engine) -> Result<()>;

pub fn run(engine: &Engine, filter: &str) -> Tally {
    let checks: [(&str, Check); 10] = [
        ("lint/typed_gdscript", typed_gdscript),
        ("demo/world", |engine| play(engine, "world.gd", "jolt")),
        ("demo/games_alone", |engine| play(engine, "games_alone.gd", "jolt")),
        ("demo/games_together", |engine| play(engine, "games_together.gd", "jolt")),
        ("demo/escape_room/jolt", |engine| play(engine, "escape_room.gd", "jolt")),
        ("demo/escape_room/godot_physics", |engine| {
            play(engine, "escape_room.gd", "godot_physics")
        }),
        ("demo/baggage_hall/jolt", |engine| play(engine, "baggage_hall.gd", "jolt")),
        ("demo/baggage_hall/godot_physics", |engine| {
            play(engine, "baggage_hall.gd", "godot_physics")
        }),
        ("demo/no_stalls", no_stalls),
        ("demo/tour", tour),
    ];
    let mut tally = Tally::default();
    for (name, check) in checks.into_iter().filter(|(name, _)| name.contains(filter)) {
        tally += Tally::of(name, || check(engine));
    }
    tally
}

fn play(engine: &Engine, script: &str, physics: &'static str) -> Result<()> {
    let mut command = script_command(engine, &demo::prepare(engine)?, script);
    Mode::Physics(physics).choose(&mut command);
    run_to_end(command, script)
}

fn no_stalls(engine: &Engine) -> Result<()> {
    let screen = Screen::start()?;
    let mut command = Mode::Renderer("mobile").command(engine, &demo::prepare(engine)?, &screen)?;
    command.args(["--xr-mode", "off", "--resolution", "160x90", "--fixed-fps", "60", "--script"]);
    command.arg(workspace::path("tests/projects/no_stalls.gd"));
    run_to_end(command, "no_stalls.gd")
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
        demo::Viewing { renderer: "mobile", resolution: "320x180", features: "mobile" },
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
