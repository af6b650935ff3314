//! `shikake-bench NAME [DATA]`, which `cargo xtask bench` runs. DATA is a folder of public data.

mod mori;
mod throwing;

use std::alloc::System;
use std::env;
use std::path::PathBuf;

use anyhow::{Result, bail};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn main() -> Result<()> {
    let data = env::args_os().nth(2).map(PathBuf::from);
    match env::args().nth(1).as_deref() {
        Some("throwing") => throwing::run(data.as_deref()),
        Some("mori") => mori::run(data.as_deref()),
        _ => bail!("name a benchmark: throwing or mori"),
    }
}

fn compare(what: &str, ours: f64, baseline: f64, target: f64) {
    let ratio = ours / baseline;
    let verdict = if ratio <= target { "met" } else { "MISSED" };
    println!("  {what}: {ours:.2} / {baseline:.2} = {ratio:.3} (at most {target:.3}: {verdict})");
}
