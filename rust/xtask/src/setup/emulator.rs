//! Debian's arm64 Godot, and QEMU to run it with.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::apt;

pub struct Emulator {
    qemu: PathBuf,
    /// Holds Godot and its libraries, as `/` would on an arm64 system.
    pub root: PathBuf,
}

impl Emulator {
    pub fn fetch() -> Result<Self> {
        ensure!(apt::is_usable(), "arm64 is emulated only on x86-64 Debian");
        let qemu = super::cached("qemu", apt::SUITE, |root| {
            eprintln!("Fetching QEMU from Debian {} into {}", apt::SUITE, root.display());
            apt::unpack(&["qemu-user"], "amd64", root)
        })?;
        let root = super::cached("godot-arm64", apt::SUITE, |root| {
            eprintln!(
                "Fetching Godot for arm64 from Debian {} into {}",
                apt::SUITE,
                root.display()
            );
            apt::unpack(&["godot", "libfontconfig1"], "arm64", root)?;
            // Programs name their loader in /lib, which no package has.
            let loader = "ld-linux-aarch64.so.1";
            fs::create_dir_all(root.join("lib"))?;
            fs::copy(root.join("usr/lib").join(loader), root.join("lib").join(loader))?;
            Ok(())
        })?;
        Ok(Self { qemu: qemu.join("usr/bin/qemu-aarch64"), root })
    }

    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(&self.qemu);
        // The default processor signs its pointers, which is very slow to emulate.
        command.args(["-cpu", "cortex-a76", "-L"]).arg(&self.root).arg(program);
        command
    }
}
