//! Rebuilds the crate when a file is added to `assets`, which `include_dir!` alone would miss.

fn main() {
    println!("cargo::rerun-if-changed=assets");
}
