//! A place for Godot to draw when nobody is watching.

use std::env;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::process::Owned;
use crate::setup::host;

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Xvfb on Linux, and the desktop elsewhere.
pub struct Screen {
    xvfb: Option<(Owned, String)>,
}

impl Screen {
    pub fn start() -> Result<Self> {
        if !cfg!(target_os = "linux") {
            return Ok(Self { xvfb: None });
        }
        host::require_program("Xvfb", "xvfb")?;
        let mut server = Owned(
            Command::new("Xvfb")
                .args(["-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp"])
                .arg("-noreset")
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .context("cannot start Xvfb")?,
        );
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().expect("piped above")).read_line(&mut number)?;
        ensure!(!number.trim().is_empty(), "Xvfb ended at once: run `Xvfb :99` to see why");
        Ok(Self { xvfb: Some((server, format!(":{}", number.trim()))) })
    }

    pub fn show(&self, godot: &mut Command) {
        self.lend_to(godot.args(["--audio-driver", "Dummy"]));
    }

    pub fn lend_to(&self, program: &mut Command) {
        if let Some((_, display)) = &self.xvfb {
            program.env("DISPLAY", display).env_remove("WAYLAND_DISPLAY");
        }
    }
}
