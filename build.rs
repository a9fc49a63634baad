//! Rebuilds when a file is added to an embedded folder, which the embedding macros cannot notice by themselves.

fn main() {
    println!("cargo::rerun-if-changed=benchsuite");
}
