//! Packages of a newer Debian release, unpacked into a folder without being installed.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::{files_in, host};
use crate::process;

/// The first release with Godot 4.
pub const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

pub fn is_usable() -> bool {
    cfg!(target_arch = "x86_64") && host::release_field("ID").as_deref() == Some("debian")
}

/// The mirror that this system takes its own release from.
fn mirror_in<'a>(apt_uris: &'a str, codename: &str) -> Option<&'a str> {
    let suffix = format!("/dists/{codename}/InRelease");
    let mirrors =
        apt_uris.lines().filter_map(|line| line.split('\'').nth(1)?.strip_suffix(&suffix));
    // Other vendors name their suites after the release too, but have no updates suite.
    mirrors.min_by_key(|mirror| !apt_uris.contains(&format!("{mirror}/dists/{codename}-updates/")))
}

/// Extracts the packages below `root`, with all that they depend on.
pub fn unpack(packages: &[&str], architecture: &str, root: &Path) -> Result<()> {
    let uris = process::read(Command::new("apt-get").args(["update", "--print-uris"]))?;
    let codename = host::release_field("VERSION_CODENAME").unwrap_or_default();
    let mirror = mirror_in(&uris, &codename).context("apt's sources name no Debian mirror")?;

    // With a package database of its own, and empty, apt needs no root and fetches every dependency.
    let state = root.join("apt");
    for folder in ["lists/partial", "archives/partial", "none"] {
        fs::create_dir_all(state.join(folder))?;
    }
    fs::write(state.join("status"), "")?;
    fs::write(
        state.join("sources.list"),
        format!("deb [signed-by={KEYRING}] {mirror} {SUITE} main\n"),
    )?;
    // The system's hooks are for its own database: they would run as root, or empty its caches.
    fs::write(state.join("apt.conf"), "#clear APT::Update;\n#clear DPkg;\n")?;
    let apt = || {
        let mut command = Command::new("apt-get");
        command.args(["-qq", "-oDebug::NoLocking=1", "-oAcquire::Retries=3", "-c"]);
        command.arg(state.join("apt.conf"));
        for setting in ["Architecture", "Architectures"] {
            command.arg(format!("-oAPT::{setting}={architecture}"));
        }
        for (setting, path) in [
            ("Etc::SourceList", "sources.list"),
            ("Etc::SourceParts", "none"),
            ("State::Lists", "lists"),
            ("State::status", "status"),
            ("Cache", ""),
        ] {
            command.arg(format!("-oDir::{setting}={}", state.join(path).display()));
        }
        command
    };
    process::read(apt().args(["update", "--error-on=any"]))?;
    process::read(
        apt().args(["install", "--download-only", "--no-install-recommends"]).args(packages),
    )?;
    for archive in files_in(&state.join("archives"), |name| name.ends_with(".deb"))? {
        process::run(Command::new("dpkg-deb").arg("--extract").arg(archive).arg(root))?;
    }
    Ok(fs::remove_dir_all(state)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mirror_is_debians_and_not_another_vendors() {
        let uris = "'https://vendor.example/debian/dists/bookworm/InRelease' a 0\n\
                    'http://mirror.example/debian/dists/bookworm/InRelease' b 0\n\
                    'http://mirror.example/debian/dists/bookworm-updates/InRelease' c 0\n";
        assert_eq!(mirror_in(uris, "bookworm"), Some("http://mirror.example/debian"));
        assert_eq!(mirror_in(uris, "trixie"), None);
    }
}
