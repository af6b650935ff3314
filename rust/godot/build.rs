use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Android 15 and later may use pages of 16 KiB, which NDKs before r28 do not align to.
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "android") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,max-page-size=16384");
    }
}
