//! Measures `optrack-opt` beside `opt-22`: `cargo bench -p optrack-opt [-- PART…]`.
//!
//! It prints Markdown tables. `docs/performance.md` has the main figures, and the comments here have the other rows.

mod coverage;
mod gpu;
#[expect(dead_code, reason = "only the tests run the kernels")]
#[path = "../../tests/opt/slp/kernels/mod.rs"]
mod kernels;
mod large_modules;
mod markdown;
mod optrack;
mod probes;
mod run_time;
mod savings;
#[path = "../../src/probes/shapes.rs"]
mod shared_shapes;
mod speed;
mod spills;
#[path = "../../tests/opt/support.rs"]
mod support;
mod vector_probes;

use std::path::PathBuf;

fn real_suite() -> PathBuf {
    std::env::var_os("OPTRACK_REAL_SUITE").map_or_else(|| optrack::real_suite(&[]), PathBuf::from)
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
        ("run-time", run_time::beside_llvm),
        ("spills", || spills::spill_cost(&real_suite())),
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
