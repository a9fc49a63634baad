//! What the spill cost takes to compute.

use std::path::Path;
use std::process::Command;

use crate::markdown::{row, table};
use crate::support::{OURS, SLP, run};
use crate::vector_probes::VECTOR_PROBES;

/// The machine instructions executed within the pass.
fn instructions(module: &str, flags: &[&str]) -> u64 {
    let mut command = Command::new("valgrind");
    command.args(["--tool=callgrind", "--callgrind-out-file=/dev/null", "--toggle-collect=<*::Slp as *>::run"]);
    let finished = run(command.args([OURS, SLP, "-disable-output"]).args(flags), module);
    let count = finished.stderr.lines().find_map(|line| line.split_once("Collected : ")?.1.parse().ok());
    count.filter(|&count| count > 0).unwrap_or_else(|| panic!("nothing was counted: {}", finished.stderr))
}

/// Counts the instructions that the pass executes, with callgrind, and what each mode of `-slp-spill-cost` adds to
/// `none`. The last input is a generated worst case, in which every vector crosses blocks and calls. These are the rows
/// from the run in `docs/performance.md`.
///
/// | input | none | block | paths |
/// |---|--:|--:|--:|
/// | sqlite3.ll, AVX2 | 324.9 M | +1.07% | +1.01% |
/// | sqlite3.ll, NEON | 279.2 M | +0.26% | +0.40% |
/// | pcre2_jit_compile.ll, AVX2 | 117.3 M | +1.49% | +1.51% |
/// | blocks and trees, each tree from the entry | 50.9 M | +2.63% | +3.59% |
pub fn spill_cost(suite: &Path) {
    table("Instructions of the pass by -slp-spill-cost", &["input", "none", "block", "paths"]);
    let read = |file: &str| std::fs::read_to_string(suite.join(file)).unwrap();
    let (probe, size, generate) = VECTOR_PROBES[1];
    let inputs: [(&str, String, &[&str]); 4] = [
        ("sqlite3.ll, AVX2", read("sqlite/sqlite3.ll"), &[]),
        ("sqlite3.ll, NEON", read("sqlite/sqlite3.ll"), &["-mtriple=aarch64"]),
        ("pcre2_jit_compile.ll, AVX2", read("pcre2/pcre2_jit_compile.ll"), &[]),
        (probe, generate(size), &["-mtriple=aarch64"]),
    ];
    for (name, module, target) in inputs {
        let [none, block, paths] = ["none", "block", "paths"]
            .map(|mode| instructions(&module, &[target, &["-slp-spill-cost", mode]].concat()));
        let added = |count: u64| format!("{:+.2}%", 100.0 * (count as f64 / none as f64 - 1.0));
        row(&[name.into(), format!("{:.1} M", none as f64 / 1e6), added(block), added(paths)]);
    }
}
