//! The few packages that have to come from the system itself.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::process;

/// Godot loads these at run time, so its package does not depend on them.
pub const GRAPHICS: [&str; 12] = [
    "mesa-vulkan-drivers",
    "libvulkan1",
    "libgl1-mesa-dri",
    "libglx-mesa0",
    "libgl1",
    "libegl1",
    "libxcursor1",
    "libxinerama1",
    "libxi6",
    "libxrandr2",
    "libxkbcommon0",
    "libfontconfig1",
];

/// A value from `/etc/os-release`.
pub fn release_field(name: &str) -> Option<String> {
    let text = fs::read_to_string("/etc/os-release").ok()?;
    let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('='))?;
    Some(value.trim_matches('"').to_owned())
}

pub fn require_program(program: &str, package: &str) -> Result<()> {
    if which::which(program).is_ok() { Ok(()) } else { install(&[package]) }
}

/// What a Godot of the user's own needs in order to draw under Xvfb.
pub fn require_software_renderers() -> Result<()> {
    if !Path::new("/etc/debian_version").exists() {
        return Ok(());
    }
    let is_installed = |package: &str| {
        process::read(Command::new("dpkg-query").args(["-Wf", "${db:Status-Status}", package]))
            .is_ok_and(|status| status.starts_with("installed"))
    };
    let missing: Vec<_> = GRAPHICS.into_iter().filter(|package| !is_installed(package)).collect();
    if missing.is_empty() { Ok(()) } else { install(&missing) }
}

fn is_root() -> bool {
    process::read(Command::new("id").arg("-u")).is_ok_and(|id| id.trim() == "0")
}

pub fn install(packages: &[&str]) -> Result<()> {
    let list = packages.join(" ");
    if which::which("apt-get").is_err() {
        bail!(
            "install what Debian calls `{list}` with this system's package manager, then try again"
        );
    }
    let by_hand =
        format!("run `sudo apt-get update && sudo apt-get install {list}`, then try again");
    if !is_root() {
        bail!("{list} is missing, and installing it takes root: {by_hand}");
    }
    eprintln!("Installing {list} with apt-get");
    let as_batch = |program: &str, arguments: &[&str]| {
        process::read(
            Command::new(program).args(arguments).env("DEBIAN_FRONTEND", "noninteractive"),
        )
    };
    // Finishes an installation that was interrupted, without which apt-get refuses to work.
    as_batch("dpkg", &["--configure", "--pending"]).context(by_hand.clone())?;
    // One unreachable source fails the update, although the others may be all that is needed.
    if let Err(error) = as_batch("apt-get", &["update", "-qq"]) {
        eprintln!("{error:#}");
    }
    let arguments = [&["install", "-qq", "--yes", "--no-install-recommends"], packages].concat();
    as_batch("apt-get", &arguments).context(by_hand)?;
    Ok(())
}

/// As root, Monado takes real-time priority, with which a software renderer would stall the machine.
pub fn without_real_time(program: &Path) -> Command {
    if !is_root() {
        return Command::new(program);
    }
    let mut command = Command::new("setpriv");
    command.args(["--bounding-set=-sys_nice", "--inh-caps=-sys_nice"]).arg(program);
    command
}
