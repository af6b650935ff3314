//! Copies files into a project that Godot may have open.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

/// `folder` is named after the library's platform.
pub fn copy_library(library: &Path, folder: &Path) -> Result<()> {
    let mut target = folder.join(library.file_name().context("the library has no name")?);
    // A universal export puts the libraries of both processors into one folder.
    let platform = folder.file_name().unwrap_or_default().to_string_lossy();
    if let Some(processor) =
        platform.strip_prefix("macos-").filter(|_| target.ends_with("libshikake.dylib"))
    {
        target.set_extension(format!("{processor}.dylib"));
    }
    copy_file(library, &target)
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for entry in fs::read_dir(from).with_context(|| format!("cannot read {}", from.display()))? {
        let entry = entry?;
        let copy = if entry.file_type()?.is_dir() { copy_folder } else { copy_file };
        copy(&entry.path(), &to.join(entry.file_name()))?;
    }
    Ok(())
}

fn copy_file(from: &Path, to: &Path) -> Result<()> {
    let bytes = fs::read(from).with_context(|| format!("cannot read {}", from.display()))?;
    // An untouched file is not imported again.
    if fs::read(to).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    // Writing into a library that an open editor has loaded would crash it. Renaming does not.
    let mut staged = to.as_os_str().to_owned();
    staged.push(".new");
    fs::create_dir_all(to.parent().context("the file has no folder")?)
        .and_then(|()| fs::write(&staged, bytes))
        .and_then(|()| fs::rename(&staged, to))
        .with_context(|| {
            format!("cannot write {}: if Godot has it open, close Godot", to.display())
        })
}
