//! Cargo sees changes to the embedded files by itself, but not a new file or walkthrough.

fn main() {
    // A debug build embeds nothing: it reads `static` as it runs.
    let embeds = std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none();
    println!("cargo::rerun-if-changed={}", if embeds { "../../static" } else { "build.rs" });
}
