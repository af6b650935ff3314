//! `cargo xtask package`: the addon as a zip in the Asset Library's layout.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::setup::host;
use crate::workspace::{self, Profile};
use crate::{install, notices, process};

const WINDOWS: &str = "x86_64-pc-windows-gnu";
/// The Asset Library leaves out an archive's top folder.
const TOP: &str = concat!("shikake-", env!("CARGO_PKG_VERSION"));

pub fn run(libraries: Option<&Path>) -> Result<()> {
    let built = tempfile::tempdir()?;
    if libraries.is_none() {
        let own = workspace::build_library("shikake", Profile::Release)?;
        install::copy_library(&own, &built.path().join(install::host_platform()))?;
        if !cfg!(windows) {
            install::copy_library(&build_for_windows()?, &built.path().join("windows-x86_64"))?;
        }
    }
    let archive = workspace::path("dist").join(format!("{TOP}.zip"));
    write(libraries.unwrap_or(built.path()), &archive)?;
    println!("Wrote {}", archive.display());
    Ok(())
}

fn build_for_windows() -> Result<PathBuf> {
    host::require_program("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64")?;
    let (mut cargo, mut options) = (workspace::cargo(), vec!["--target", WINDOWS]);
    if process::read(Command::new("rustup").args(["target", "add", WINDOWS])).is_err() {
        eprintln!("rustup cannot add {WINDOWS}, so its standard library is built from source");
        cargo.env("RUSTC_BOOTSTRAP", "1");
        options.push("-Zbuild-std");
    }
    workspace::build_file(cargo, &options, "shikake", Profile::Release, "shikake.dll").with_context(|| {
        format!("cannot build for Windows: install Rust's {WINDOWS} target or its rust-src, or give --libraries")
    })
}

pub fn write(libraries: &Path, archive: &Path) -> Result<()> {
    let stage = tempfile::tempdir()?;
    let addon = install::assemble(stage.path())?;
    let read = |folder: &Path| {
        fs::read_dir(folder)
            .with_context(|| format!("cannot read {} as a folder", folder.display()))
    };
    for platform in read(libraries)? {
        let platform = platform?;
        if platform.path().is_dir() {
            for library in read(&platform.path())? {
                install::copy_library(
                    &library?.path(),
                    &addon.join("bin").join(platform.file_name()),
                )?;
            }
        }
    }
    ensure!(
        addon.join("bin").is_dir(),
        "{} has no library in a folder such as linux-x86_64",
        libraries.display()
    );
    fs::write(addon.join("THIRD_PARTY_NOTICES.txt"), notices::gather()?)?;
    fs::create_dir_all(archive.parent().context("the archive has no folder")?)?;
    let mut zip = ZipWriter::new(File::create(archive)?);
    add_folder(&mut zip, stage.path(), TOP)?;
    zip.finish()?;
    Ok(())
}

fn add_folder(zip: &mut ZipWriter<File>, folder: &Path, name: &str) -> Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let name = format!("{name}/{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            add_folder(zip, &entry.path(), &name)?;
        } else {
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(&fs::read(entry.path())?)?;
        }
    }
    Ok(())
}
