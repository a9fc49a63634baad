//! Measures `optrack-opt` beside `opt-22`: `cargo bench -p optrack-opt [-- PART…]`.
//!
//! It prints Markdown tables. `docs/performance.md` has the main figures, and the comments here have the other rows.

mod coverage;
mod gpu;
#[expect(dead_code, reason = "only the tests run the kernels")]
#[path = "../../tests/opt/slp/kernels/mod.rs"]
mod kernels;
mod markdown;
mod probes;
mod savings;
#[path = "../../src/probes/shapes.rs"]
mod shared_shapes;
mod speed;
#[path = "../../tests/opt/support.rs"]
mod support;
mod vector_probes;
mod vector_speed;

use std::path::PathBuf;
use std::process::{Command, Stdio};

/// The real suite's folder, built first if need be.
fn real_suite() -> PathBuf {
    std::env::var_os("OPTRACK_REAL_SUITE").map(PathBuf::from).unwrap_or_else(|| {
        let arguments = ["run", "--release", "--package", "optrack", "--", "suite", "build", "real"];
        let built = Command::new(env!("CARGO")).args(arguments).stderr(Stdio::inherit()).output().unwrap();
        assert!(built.status.success(), "cannot build the real suite");
        String::from_utf8(built.stdout).unwrap().trim_end().into()
    })
}

fn main() {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    // Memory is measured first: a child's peak counts what this process held when it started the child.
    let parts: [(&str, fn()); 10] = [
        ("speed", || speed::beside_llvm(&real_suite())),
        ("threads", || speed::threads(&real_suite())),
        ("scaling", speed::scaling),
        ("coverage", || coverage::threaded_switches(&real_suite())),
        ("switches", coverage::executed_switches),
        ("savings", || savings::tables(&real_suite())),
        ("kernels", vector_speed::corpus_kernels),
        ("spills", || vector_speed::spill_cost(&real_suite())),
        ("gpu", || gpu::speed(&real_suite())),
        ("added", || gpu::added_instructions(&real_suite())),
    ];
    for name in &chosen {
        assert!(parts.iter().any(|(part, _)| part == name), "there is no part `{name}`");
    }
    parts
        .iter()
        .filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name))
        .for_each(|(_, run)| run());
}
