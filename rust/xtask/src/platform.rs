//! The platforms that the library is built for, and the tools that build each.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::setup::{host, ndk, standard_library, zig};
use crate::workspace::{self, Profile};
use crate::{files, notices};

/// As old as Godot's own builds need.
const GLIBC: &str = "2.28";
const MACOS: &str = "11.0";
const MINGW_NOTICES: [&str; 2] =
    ["/usr/share/doc/mingw-w64-common/copyright", "/usr/share/doc/gcc-mingw-w64-base/copyright"];

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Platform {
    #[value(name = "linux-x86_64")]
    LinuxX64,
    #[value(name = "linux-aarch64")]
    LinuxArm,
    #[value(name = "windows-x86_64")]
    Windows,
    #[value(name = "macos-x86_64")]
    MacX64,
    #[value(name = "macos-aarch64")]
    MacArm,
    #[value(name = "android-aarch64")]
    Android,
}

/// All that is needed to build for one platform.
pub struct Toolchain {
    platform: Platform,
    cargo: Command,
    /// The licences of the runtime code that its linker adds.
    notices: Vec<PathBuf>,
}

impl Platform {
    /// Its folder in `bin`.
    pub fn name(self) -> String {
        self.to_possible_value().expect("no platform is hidden").get_name().to_owned()
    }

    fn target(self) -> &'static str {
        match self {
            Self::LinuxX64 => "x86_64-unknown-linux-gnu",
            Self::LinuxArm => "aarch64-unknown-linux-gnu",
            Self::Windows if cfg!(target_env = "msvc") => "x86_64-pc-windows-msvc",
            Self::Windows => "x86_64-pc-windows-gnu",
            Self::MacX64 => "x86_64-apple-darwin",
            Self::MacArm => "aarch64-apple-darwin",
            Self::Android => "aarch64-linux-android",
        }
    }

    fn library(self) -> &'static str {
        match self {
            Self::LinuxX64 | Self::LinuxArm | Self::Android => "libshikake.so",
            Self::Windows => "shikake.dll",
            Self::MacX64 | Self::MacArm => "libshikake.dylib",
        }
    }

    /// Fetches what is missing. An error says what the user has to install.
    pub fn toolchain(self) -> Result<Toolchain> {
        self.gather_tools().with_context(|| format!("{} cannot be built here", self.name()))
    }

    fn gather_tools(self) -> Result<Toolchain> {
        let (mut cargo, mut target) = (workspace::cargo(), self.target().to_owned());
        let (subcommand, notices) = match self {
            Self::LinuxX64 | Self::LinuxArm => {
                target += &format!(".{GLIBC}");
                ("zigbuild", zig::offer(&mut cargo)?)
            }
            Self::MacX64 | Self::MacArm => {
                cargo.env("MACOSX_DEPLOYMENT_TARGET", MACOS);
                ("zigbuild", zig::offer(&mut cargo)?)
            }
            Self::Windows if cfg!(windows) => {
                // So that players need no Visual C++ runtime.
                let flags = "CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS";
                cargo.env(flags, "-Ctarget-feature=+crt-static");
                ("build", Vec::new())
            }
            Self::Windows => {
                host::require_program("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64")?;
                ("build", MINGW_NOTICES.map(PathBuf::from).to_vec())
            }
            Self::Android => ("build", ndk::offer(&mut cargo)?),
        };
        cargo.args([subcommand, "--target", &target]);
        standard_library::require(self.target(), &mut cargo)?;
        Ok(Toolchain { platform: self, cargo, notices })
    }
}

impl Toolchain {
    /// Puts a release library and its notices into the platform's folder in `bin`.
    pub fn build_into(self, bin: &Path) -> Result<()> {
        let name = self.platform.name();
        eprintln!("Building {name}");
        let library =
            workspace::build_file(self.cargo, "shikake", Profile::Release, self.platform.library())
                .with_context(|| format!("cannot build {name}"))?;
        let folder = bin.join(name);
        files::copy_library(&library, &folder)?;
        if !self.notices.is_empty() {
            fs::write(folder.join("RUNTIME_NOTICES.txt"), notices::of_runtime(&self.notices))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_library_lands_where_godot_looks_for_it() -> Result<()> {
        let listed = fs::read_to_string(workspace::path("addons/shikake/shikake.gdextension"))?;
        let scratch = tempfile::tempdir()?;
        for platform in Platform::value_variants() {
            let (name, library) = (platform.name(), scratch.path().join(platform.library()));
            let folder = scratch.path().join(&name);
            fs::write(&library, "")?;
            files::copy_library(&library, &folder)?;
            let file = fs::read_dir(folder)?.next().context("nothing was copied")??.file_name();
            assert!(listed.contains(&format!("\"bin/{name}/{}\"", file.display())), "{name}");
        }
        Ok(())
    }
}
