//! Fetches the tools that the commands need into a cache outside the checkout.

mod apt;
pub mod debian;
pub mod emulator;
pub mod host;
pub mod linters;
pub mod ndk;
mod python;
pub mod standard_library;
pub mod zig;

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

fn cache() -> Result<PathBuf> {
    match env::var_os("SHIKAKE_CACHE").filter(|folder| !folder.is_empty()) {
        Some(folder) => Ok(std::path::absolute(folder)?),
        None => Ok(dirs::cache_dir().context("set SHIKAKE_CACHE to a folder")?.join("shikake")),
    }
}

/// Returns the cache's folder `name`, after filling it unless it already follows `recipe`.
fn cached(name: &str, recipe: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    cached_in(&cache()?, name, recipe, fill)
}

fn cached_in(
    cache: &Path,
    name: &str,
    recipe: &str,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let folder = cache.join(name);
    // Written last, so that an interrupted set-up starts afresh.
    let receipt = cache.join(format!("{name}.complete"));
    let lock = fs::create_dir_all(cache)
        .and_then(|()| File::create(cache.join(format!("{name}.lock"))))
        .with_context(|| {
            format!("cannot write to {}: set SHIKAKE_CACHE to another folder", cache.display())
        })?;
    lock.lock()?;
    if folder.is_dir() && fs::read_to_string(&receipt).is_ok_and(|text| text == recipe) {
        return Ok(folder);
    }
    fs::write(&receipt, "")?;
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir(&folder)?;
    fill(&folder)?;
    fs::write(&receipt, recipe)?;
    Ok(folder)
}

fn files_in(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_file() && wanted(&entry.file_name().to_string_lossy()) {
            files.push(entry.path());
        }
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interrupted_step_starts_afresh_and_a_finished_one_is_kept() -> Result<()> {
        let cache = tempfile::tempdir()?;
        let interrupted = cached_in(cache.path(), "tool", "1", |folder| {
            fs::write(folder.join("half"), "")?;
            anyhow::bail!("interrupted")
        });
        assert!(interrupted.is_err());

        let fill = |folder: &Path| Ok(fs::write(folder.join("whole"), "")?);
        let folder = cached_in(cache.path(), "tool", "1", fill)?;
        assert!(folder.join("whole").exists() && !folder.join("half").exists());

        cached_in(cache.path(), "tool", "1", |_| panic!("filled twice"))?;
        cached_in(cache.path(), "tool", "2", |_| Ok(()))?;
        assert!(!folder.join("whole").exists(), "a new recipe replaces the old tool");
        Ok(())
    }
}
