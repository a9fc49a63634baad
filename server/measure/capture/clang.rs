//! Finds a clang.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::model::digest;

/// The optimizer reads LLVM 22's text, so clang 22 is tried first.
const NAMES: [&str; 9] =
    ["clang-22", "clang", "clang-21", "clang-20", "clang-19", "clang-18", "clang-17", "clang-16", "clang-15"];

pub(crate) struct Clang {
    pub path: PathBuf,
    /// An example is `clang-22.1.8-1a2b3c4d`. The digest tells vendors' builds and targets apart.
    pub identity: String,
}

impl Clang {
    pub(crate) fn find(chosen: Option<&OsStr>) -> Result<Clang> {
        let path = match chosen {
            Some(name) => which::which(name).with_context(|| format!("cannot find the clang {}", name.display()))?,
            None => NAMES.iter().find_map(|name| which::which(name).ok()).context(
                "there is no clang on PATH; install clang 22 (`apt install clang-22`, `dnf install clang`, \
                 `brew install llvm`), or name one with --clang",
            )?,
        };
        let path = std::path::absolute(path)?;
        let output = Command::new(&path).arg("--version").stdin(Stdio::null()).output();
        let output = output.with_context(|| format!("cannot start {}", path.display()))?;
        let identity = identity(&String::from_utf8_lossy(&output.stdout))
            .with_context(|| format!("{} is not clang: its --version names no clang version", path.display()))?;
        Ok(Clang { path, identity })
    }
}

fn identity(version_text: &str) -> Option<String> {
    let (_, rest) = version_text.split_once("clang version ")?;
    let number = rest.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
    let build = version_text.lines().filter(|line| line.contains("clang version ") || line.starts_with("Target:"));
    Some(format!("clang-{number}-{:.8}", digest(build)))
}
