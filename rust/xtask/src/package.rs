//! `cargo xtask package`: the addon as a zip in the Asset Library's layout.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::platform::Platform;
use crate::{files, install, notices, workspace};

/// The Asset Library leaves out an archive's top folder.
const TOP: &str = concat!("shikake-", env!("CARGO_PKG_VERSION"));

/// With no `libraries` and no `platforms`, it builds every platform that it can.
pub fn run(libraries: Option<&Path>, platforms: &[Platform]) -> Result<()> {
    let built = tempfile::tempdir()?;
    let skipped = if libraries.is_none() { build(platforms, built.path())? } else { Vec::new() };
    for reason in skipped.iter() {
        println!("{reason}");
    }
    let archive = workspace::path("dist").join(format!("{TOP}.zip"));
    write(libraries.unwrap_or(built.path()), &archive)?;
    println!("Wrote {}", archive.display());
    Ok(())
}

/// Returns what it skipped, and why. A platform that was asked for by name is never skipped.
fn build(named: &[Platform], bin: &Path) -> Result<Vec<String>> {
    let (mut toolchains, mut skipped) = (Vec::new(), Vec::new());
    for platform in if named.is_empty() { Platform::value_variants() } else { named } {
        match platform.toolchain() {
            Ok(toolchain) => toolchains.push(toolchain),
            Err(error) if named.is_empty() => skipped.push(format!("Skipped: {error:#}")),
            Err(error) => return Err(error),
        }
    }
    ensure!(!toolchains.is_empty(), "no platform can be built\n{}", skipped.join("\n"));
    toolchains.into_iter().try_for_each(|toolchain| toolchain.build_into(bin))?;
    Ok(skipped)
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
                files::copy_library(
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
    notices::write(&addon)?;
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
