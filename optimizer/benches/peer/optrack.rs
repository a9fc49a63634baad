//! Runs `optrack`, which builds the real suite and measures programs.

use std::path::PathBuf;
use std::process::{Command, Stdio};

/// The variable `OPTRACK` may name a binary, which saves building one.
pub fn optrack() -> Command {
    std::env::var_os("OPTRACK").map(Command::new).unwrap_or_else(|| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--release", "--package", "optrack", "--"]);
        cargo
    })
}

/// Returns the real suite's folder, and builds the suite first if need be.
pub fn real_suite(flags: &[&str]) -> PathBuf {
    let built = optrack().args(["suite", "build", "real"]).args(flags).stderr(Stdio::inherit()).output().unwrap();
    assert!(built.status.success(), "cannot build the real suite");
    String::from_utf8(built.stdout).unwrap().trim_end().into()
}
