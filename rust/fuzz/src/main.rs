//! What `cargo xtask fuzz` runs. The variable `SHIKAKE_READER` names the reader.
#![no_main]

use std::sync::LazyLock;

static READER: LazyLock<shikake_fuzz::Reader> = LazyLock::new(|| {
    let name = std::env::var("SHIKAKE_READER").unwrap_or_default();
    let reader = shikake_fuzz::READERS.iter().find(|(known, _)| *known == name);
    reader.expect("SHIKAKE_READER names a reader").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    READER(bytes);
});
