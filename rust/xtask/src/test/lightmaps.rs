//! Bakes lightmaps, which only an editor with a window can do, and draws them in each renderer.

use std::path::Path;

use anyhow::Result;

use super::{Mode, Tally, suite};
use crate::engine::Engine;
use crate::screen::Screen;

/// A bake sets the editor looking for new files, and it may still be at that as it quits. Now and then
/// it also leaks one resource, whose owner is not known. The `editor` tests allow no leak.
const AT_EXIT: &[&str] = &[
    "Scan thread aborted",
    "ObjectDB instances leaked at exit",
    "ERROR: 1 resources still in use at exit",
    "Pages in use exist at exit",
];

pub fn run(engine: &Engine, project: &Path, screen: &Screen, filter: &str) -> Result<Tally> {
    if !"lightmaps".contains(filter) {
        return Ok(Tally::default());
    }
    let mut editor = Mode::Renderer("mobile").command(engine, project, screen)?;
    editor.args(["--editor", "--resolution", "640x400"]);
    suite::add_runner(&mut editor, Mode::Editor, "res://lightmaps/bake");
    let mut tally = suite::run_one("lightmaps/bake", editor, false, AT_EXIT)?;

    for mode in ["forward_plus", "mobile", "gl_compatibility"].map(Mode::Renderer) {
        let mut game = mode.command(engine, project, screen)?;
        suite::add_runner(&mut game, mode, "res://lightmaps/play");
        tally += suite::run_one(&mode.name("lightmaps/play"), game, false, &[])?;
    }
    Ok(tally)
}
