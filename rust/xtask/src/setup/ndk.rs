//! Finds the Android NDK. It is not fetched, since its user has to accept a licence.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

/// Older ones lack the libunwind that Rust links.
const OLDEST: u32 = 23;
/// For Android 7, which is the oldest that Godot runs on.
const LINKER: &str = if cfg!(windows) {
    "aarch64-linux-android24-clang.cmd"
} else {
    "aarch64-linux-android24-clang"
};

/// Has `cargo` link with the NDK. Returns the licences of what that links in.
pub fn offer(cargo: &mut Command) -> Result<Vec<PathBuf>> {
    let tools = find(|name| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from))?;
    cargo.env("CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER", tools.join("bin").join(LINKER));
    Ok(vec![tools.join("NOTICE")])
}

/// The folder of its compiler. `variable` reads the environment.
fn find(variable: impl Fn(&str) -> Option<PathBuf>) -> Result<PathBuf> {
    for name in ["ANDROID_NDK_HOME", "ANDROID_NDK_ROOT"] {
        if let Some(ndk) = variable(name) {
            return tools_in(&ndk).map(|(_, tools)| tools).with_context(|| {
                format!("{name} is {}, which is not an NDK of r{OLDEST} or later", ndk.display())
            });
        }
    }
    let sdks = [
        ("ANDROID_HOME", ""),
        ("ANDROID_SDK_ROOT", ""),
        ("HOME", "Android/Sdk"),
        ("HOME", "Library/Android/sdk"),
        ("LOCALAPPDATA", "Android/Sdk"),
    ];
    let sdks = sdks.into_iter().filter_map(|(name, below)| Some(variable(name)?.join(below)));
    let newest_in = |sdk: PathBuf| children(&sdk.join("ndk")).filter_map(|it| tools_in(&it)).max();
    let found = sdks.chain(["/usr/lib/android-sdk".into()]).find_map(newest_in);
    found.map(|(_, tools)| tools).with_context(|| {
        format!(
            "there is no Android NDK of r{OLDEST} or later. In Android Studio's SDK Manager, tick \
             NDK under SDK Tools. Or unpack one from developer.android.com/ndk, and set \
             ANDROID_NDK_HOME to its folder"
        )
    })
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// An NDK's release, and the folder of its compiler.
fn tools_in(ndk: &Path) -> Option<(u32, PathBuf)> {
    let properties = fs::read_to_string(ndk.join("source.properties")).ok()?;
    let revision = properties.lines().find_map(|line| line.strip_prefix("Pkg.Revision = "))?;
    let release = revision.split('.').next()?.parse().ok().filter(|&it| it >= OLDEST)?;
    let mut hosts = children(&ndk.join("toolchains/llvm/prebuilt"));
    Some((release, hosts.find(|host| host.join("bin").join(LINKER).is_file())?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add_ndk(home: &Path, version: &str) -> Result<PathBuf> {
        let ndk = home.join("Android/Sdk/ndk").join(version);
        let bin = ndk.join("toolchains/llvm/prebuilt/linux-x86_64/bin");
        fs::create_dir_all(&bin)?;
        fs::write(bin.join(LINKER), "")?;
        fs::write(ndk.join("source.properties"), format!("Pkg.Revision = {version}\r\n"))?;
        Ok(ndk)
    }

    #[test]
    fn the_named_ndk_comes_first_and_then_the_newest() -> Result<()> {
        let home = tempfile::tempdir()?;
        let [old, named, newest] =
            ["21.4.7", "25.2.9", "28.1.13"].map(|it| add_ndk(home.path(), it).unwrap());
        let find_with = |ndk: Option<&PathBuf>| {
            find(|name| match name {
                "HOME" => Some(home.path().into()),
                "ANDROID_NDK_HOME" => ndk.cloned(),
                _ => None,
            })
        };
        assert!(find_with(None)?.starts_with(newest));
        assert!(find_with(Some(&named))?.starts_with(&named));
        assert!(find_with(Some(&old)).unwrap_err().to_string().contains("r23 or later"));
        Ok(())
    }
}
