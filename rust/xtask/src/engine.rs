//! Finding and starting Godot.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::process;
use crate::screen::Screen;
use crate::setup::debian::Bundle;
use crate::setup::emulator::Emulator;
use crate::setup::host;

const OLDEST: (u32, u32) = (4, 6);

pub struct Engine {
    program: PathBuf,
    bundle: Option<Bundle>,
    emulator: Option<Emulator>,
}

impl Engine {
    /// Takes Godot from `$GODOT`, then from PATH, and otherwise fetches it.
    pub fn find() -> Result<Self> {
        if let Some(named) = env::var_os("GODOT").filter(|named| !named.is_empty()) {
            let program = which::which(&named).with_context(|| {
                format!("GODOT is set to {}, which is not a program", named.display())
            })?;
            check_version(&program).context("GODOT cannot be used")?;
            return Ok(Self { program, bundle: None, emulator: None });
        }
        for program in ["godot", "godot4"].into_iter().filter_map(|name| which::which(name).ok()) {
            match check_version(&program) {
                Ok(()) => return Ok(Self { program, bundle: None, emulator: None }),
                Err(reason) => eprintln!("Passing over the Godot on PATH: {reason:#}"),
            }
        }
        let bundle = Bundle::fetch()?;
        check_version(&bundle.program("godot"))?;
        Ok(Self { program: bundle.program("godot"), bundle: Some(bundle), emulator: None })
    }

    /// Godot for arm64, which can only run headless.
    pub fn emulated() -> Result<Self> {
        let emulator = Emulator::fetch()?;
        let program = emulator.root.join("usr/bin/godot");
        Ok(Self { program, bundle: None, emulator: Some(emulator) })
    }

    /// Godot on the user's own display, graphics card and headset.
    pub fn on_desktop(&self, project: &Path) -> Command {
        let mut command = match &self.emulator {
            Some(emulator) => emulator.command(&self.program),
            None => Command::new(&self.program),
        };
        command.arg("--path").arg(project).env("GODOT_SILENCE_ROOT_WARNING", "1");
        if let Some(bundle) = &self.bundle {
            bundle.offer_drivers(&mut command);
        }
        command
    }

    pub fn headless(&self, project: &Path) -> Command {
        let mut command = self.on_desktop(project);
        command.args(["--headless", "--xr-mode", "off"]);
        command
    }

    /// Godot on `screen`, with software renderers where there are any.
    pub fn on_screen(&self, project: &Path, screen: &Screen) -> Result<Command> {
        let mut command = self.on_desktop(project);
        screen.show(&mut command);
        match &self.bundle {
            Some(bundle) => bundle.force_software_drivers(&mut command),
            None => host::require_software_renderers()?,
        }
        Ok(command)
    }

    /// `None` for a Godot of the user's own, which has its own export templates.
    pub fn release_template(&self) -> Option<PathBuf> {
        self.bundle.as_ref().map(|bundle| bundle.program("godot-template-release"))
    }

    /// Monado's service and its OpenXR manifest, which come only with the fetched Godot.
    pub fn monado(&self) -> Option<(Command, PathBuf)> {
        let bundle = self.bundle.as_ref()?;
        let mut service = host::without_real_time(&bundle.program("monado-service"));
        bundle.force_software_drivers(&mut service);
        Some((service, bundle.openxr_runtime()))
    }

    /// Imports a project's assets and lists its script classes, as opening it in the editor does.
    pub fn import(&self, project: &Path) -> Result<()> {
        let mut command = self.headless(project);
        command.arg("--import");
        process::watch(command, Duration::from_secs(300), |_| ())?
            .ensure_clean(&format!("importing {}", project.display()))
    }
}

fn check_version(program: &Path) -> Result<()> {
    let output = process::read(Command::new(program).args(["--headless", "--version"]))?;
    ensure!(
        parse_version(&output).is_some_and(|version| version >= OLDEST),
        "{} is version {}, and Shikake needs Godot {}.{} or later",
        program.display(),
        output.trim(),
        OLDEST.0,
        OLDEST.1
    );
    Ok(())
}

fn parse_version(output: &str) -> Option<(u32, u32)> {
    output.lines().find_map(|line| {
        let mut parts = line.trim().split('.');
        Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_as_numbers() {
        assert_eq!(parse_version("4.6.3.stable.debian\n"), Some(OLDEST));
        assert!(parse_version("a driver's notice\n4.10.dev1\n") > Some(OLDEST));
        assert!(parse_version("3.6.stable") < Some(OLDEST));
        assert_eq!(parse_version("usage: godot"), None);
    }
}
