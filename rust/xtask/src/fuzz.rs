//! `cargo xtask fuzz`: libFuzzer on the readers in `rust/fuzz`, with stable Rust.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process;
use crate::workspace::{self, Profile};

const READERS: [&str; 4] = ["curves", "recordings", "layouts", "packets"];
/// Coverage for libFuzzer to steer by, and the checks of a debug build.
const FLAGS: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares -Coverflow-checks";

pub fn run(filter: &str, minutes: u64) -> Result<()> {
    let readers: Vec<_> = READERS.iter().filter(|name| name.contains(filter)).collect();
    ensure!(!readers.is_empty(), "no reader has `{filter}` in its name");
    let mut cargo = workspace::cargo();
    cargo.env("RUSTFLAGS", FLAGS).env("CARGO_PROFILE_RELEASE_LTO", "off");
    // With a target named, build scripts are built without the flags.
    let options =
        ["--features", "libfuzzer-sys", "--target", "host-tuple", "--target-dir", "target/fuzz"];
    let name = format!("shikake-fuzz{}", std::env::consts::EXE_SUFFIX);
    cargo.arg("build").args(options);
    let fuzzer = workspace::build_file(cargo, "shikake-fuzz", Profile::Release, &name)?;

    for reader in readers {
        let corpus = workspace::path(&format!("target/fuzz/corpus/{reader}"));
        let finds = workspace::path(&format!("rust/fuzz/finds/{reader}/"));
        [&corpus, &finds].into_iter().try_for_each(fs::create_dir_all)?;
        let mut command = Command::new(&fuzzer);
        command.env("SHIKAKE_READER", reader).env("RAYON_NUM_THREADS", "1");
        command.args([corpus, workspace::path(&format!("rust/fuzz/seeds/{reader}"))]);
        command.args(["-timeout=10", "-max_len=4096", "-verbosity=0", "-print_final_stats=1"]);
        command.arg("-print_funcs=0").arg(format!("-max_total_time={}", minutes.max(1) * 60));
        command.arg(format!("-artifact_prefix={}", finds.display()));
        println!("\n{reader}");
        process::run(&mut command)
            .with_context(|| format!("the file is in {}, where tests try it", finds.display()))?;
    }
    Ok(())
}
