//! Puts the addon into a Godot project.

use std::env::consts;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::files::{copy_folder, copy_library};
use crate::notices;
use crate::platform::Platform;
use crate::workspace::{self, Profile};

const ADDON: &str = "addons/shikake";
const EXTENSION: &str = "res://addons/shikake/shikake.gdextension";

/// Builds the library and installs the addon, over an older one if there is any. Returns its folder.
pub fn into_project(project: &Path, profile: Profile) -> Result<PathBuf> {
    ensure!(
        project.join("project.godot").is_file(),
        "{} has no project.godot: name the folder of a Godot project, or create one there first",
        project.display()
    );
    let library = workspace::build_library("shikake", profile)?;
    let addon = assemble(project)?;
    copy_library(&library, &addon.join("bin").join(host_platform()))?;
    list_extension(project)?;
    Ok(addon)
}

/// Installs the addon for this system, and adds libraries to export to `platforms` with.
pub fn run(project: &Path, platforms: &[Platform]) -> Result<()> {
    // A missing tool is reported before the long wait.
    let toolchains = platforms.iter().map(|it| it.toolchain()).collect::<Result<Vec<_>>>()?;
    let addon = into_project(project, Profile::Release)?;
    toolchains.into_iter().try_for_each(|toolchain| toolchain.build_into(&addon.join("bin")))?;
    notices::write(&addon)?;
    println!("Installed Shikake in {}", addon.display());
    Ok(())
}

/// Puts all of the addon but its libraries below `root`. Returns its folder.
pub fn assemble(root: &Path) -> Result<PathBuf> {
    let addon = root.join(ADDON);
    copy_folder(&workspace::path(ADDON), &addon)?;
    copy_folder(&workspace::path("shaders"), &addon.join("shaders"))?;
    Ok(addon)
}

/// The name of this system's folder in `bin`.
pub fn host_platform() -> String {
    format!("{}-{}", consts::OS, consts::ARCH)
}

/// Without this entry a headless run loads no extension.
fn list_extension(project: &Path) -> Result<()> {
    let settings = fs::read(project.join("project.godot"))?;
    let is_visible =
        String::from_utf8_lossy(&settings).contains("use_hidden_project_data_directory=false");
    let data = project.join(if is_visible { "godot" } else { ".godot" });
    let file = data.join("extension_list.cfg");
    let listed = if file.exists() { fs::read_to_string(&file)? } else { String::new() };
    if !listed.lines().any(|line| line.trim() == EXTENSION) {
        fs::create_dir_all(&data)?;
        let lines: Vec<_> = listed.lines().chain([EXTENSION, ""]).collect();
        fs::write(&file, lines.join("\n"))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_extensions_stay_listed_and_ours_is_listed_once() -> Result<()> {
        let project = tempfile::tempdir()?;
        let list = project.path().join(".godot/extension_list.cfg");
        fs::write(project.path().join("project.godot"), "")?;
        fs::create_dir(project.path().join(".godot"))?;
        fs::write(&list, "res://other.gdextension")?;
        list_extension(project.path())?;
        list_extension(project.path())?;
        assert_eq!(fs::read_to_string(list)?, format!("res://other.gdextension\n{EXTENSION}\n"));
        Ok(())
    }

    #[test]
    fn a_folder_that_is_no_project_is_refused_untouched() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let error = into_project(folder.path(), Profile::Dev).unwrap_err();
        assert!(error.to_string().contains("has no project.godot"));
        assert_eq!(fs::read_dir(folder.path())?.count(), 0);
        Ok(())
    }
}
