//! Godot and Mesa's renderers from a newer Debian release, unpacked beside the system's packages.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::apt::{self, SUITE};
use super::files_in;
use super::host::GRAPHICS;
use crate::process;

const LIBRARIES: &str = "usr/lib/x86_64-linux-gnu";
/// Each is a package, and the program in it.
const PROGRAMS: [&str; 3] = ["godot", "godot-template-release", "monado-service"];
/// The OpenXR runtime through which Godot reaches Monado's simulated headset.
const OPENXR: [&str; 2] = ["libopenxr1-monado", "libopenxr-loader1"];
const BY_HAND: &str = "install Godot 4.6 or later from godotengine.org, and either put it on PATH \
                       as `godot` or set GODOT to the program's path";

pub struct Bundle {
    root: PathBuf,
}

impl Bundle {
    pub fn fetch() -> Result<Self> {
        ensure!(
            apt::is_usable(),
            "Godot was not found, and is fetched only on x86-64 Debian: {BY_HAND}"
        );
        let packages = [&PROGRAMS[..], &GRAPHICS, &OPENXR, &["patchelf"]].concat();
        // The programs name their own folder, so a cache that has moved is filled again.
        let recipe = format!("{SUITE} {} in {}", packages.join(" "), super::cache()?.display());
        let root = super::cached("godot", &recipe, |root| {
            eprintln!(
                "Fetching Godot, software renderers and a simulated headset from Debian {SUITE} into {} (about 1 GB)",
                root.display()
            );
            apt::unpack(&packages, "amd64", root)
                .and_then(|()| relink(root))
                .with_context(|| format!("cannot fetch Godot. Try again, or {BY_HAND}"))
        })?;
        Ok(Self { root })
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.root.join("usr/bin").join(name)
    }

    pub fn openxr_runtime(&self) -> PathBuf {
        self.root.join("usr/share/openxr/1/openxr_monado.json")
    }

    /// Adds the bundle's drivers to the system's, among which Godot picks the best.
    pub fn offer_drivers(&self, godot: &mut Command) {
        godot.env("VK_ADD_DRIVER_FILES", self.vulkan_drivers(""));
        godot.env("LIBGL_DRIVERS_PATH", self.root.join(LIBRARIES).join("dri"));
    }

    pub fn force_software_drivers(&self, godot: &mut Command) {
        godot.env("VK_DRIVER_FILES", self.vulkan_drivers("lvp"));
        // With these instructions, Mesa miscompiles the Mobile renderer's diffuse light to black.
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx512fp16") {
            godot.env("GALLIUM_OVERRIDE_CPU_CAPS", "avx");
        }
        godot.env("__EGL_VENDOR_LIBRARY_DIRS", self.root.join("usr/share/glvnd/egl_vendor.d"));
    }

    fn vulkan_drivers(&self, prefix: &str) -> OsString {
        let manifests =
            files_in(&self.root.join("usr/share/vulkan/icd.d"), |name| name.starts_with(prefix));
        env::join_paths(manifests.unwrap_or_default()).unwrap_or_default()
    }
}

/// Points the programs at the suite's newer libc. An RPATH, unlike `LD_LIBRARY_PATH`, does not
/// leak into the system's programs that they start.
fn relink(root: &Path) -> Result<()> {
    let libraries = root.join(LIBRARIES);
    let loader = libraries.join("ld-linux-x86-64.so.2");
    let folders = ["", "..", "pulseaudio", "blas", "lapack"];
    let search_path = env::join_paths(folders.map(|folder| libraries.join(folder)))?;
    let patchelf = || {
        let mut command = Command::new(&loader);
        command.arg("--library-path").arg(&libraries).arg(root.join("usr/bin/patchelf"));
        command
    };
    for program in PROGRAMS {
        let mut command = patchelf();
        command.arg("--set-interpreter").arg(&loader);
        command.args(["--force-rpath", "--set-rpath"]).arg(&search_path);
        process::run(command.arg(root.join("usr/bin").join(program)))?;
    }
    // A library with a search path of its own would ignore the program's.
    let has_own_path = |name: &str| name.starts_with("libLLVM.so") || name.starts_with("libpulse");
    for library in files_in(&libraries, has_own_path)? {
        process::run(patchelf().arg("--remove-rpath").arg(library))?;
    }
    Ok(())
}
