//! The ways in which Godot is run for tests and benchmarks.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::engine::Engine;
use crate::screen::Screen;

#[derive(Clone, Copy)]
pub enum Mode {
    Physics(&'static str),
    Renderer(&'static str),
    Editor,
}

impl Mode {
    pub fn name(self, subject: &str) -> String {
        match self {
            Self::Physics(variant) | Self::Renderer(variant) => format!("{subject}/{variant}"),
            Self::Editor => subject.to_owned(),
        }
    }

    pub fn command(self, engine: &Engine, project: &Path, screen: &Screen) -> Result<Command> {
        let mut command = match self {
            Self::Renderer(_) => engine.on_screen(project, screen)?,
            Self::Physics(_) | Self::Editor => engine.headless(project),
        };
        self.choose(&mut command);
        Ok(command)
    }

    /// Has `command` start Godot in this mode.
    pub fn choose(self, command: &mut Command) {
        match self {
            // A feature tag picks the engine in project.godot.
            Self::Physics(physics) => command.env("GODOT_EDITOR_CUSTOM_FEATURES", physics),
            Self::Renderer(method) => command.args(["--rendering-method", method]),
            Self::Editor => command.arg("--editor"),
        };
    }
}
