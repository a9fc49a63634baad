//! The paths and the environment that a compiler sees, which are the same on every worker.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::patterns::{fill_placeholders, glob_matcher};
use super::process::Environment;
use crate::model::Config;

/// Every compiler inherits these variables, which it needs to find programs and libraries.
const INHERITED: [&str; 6] = ["PATH", "HOME", "LD_LIBRARY_PATH", "CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"];
const FIXED: [(&str, &str); 3] = [("LC_ALL", "C"), ("TZ", "UTC"), ("SOURCE_DATE_EPOCH", "0")];

/// Links that lead to one side's folders. They stay valid until they are linked to the other side's folders.
#[derive(Clone)]
pub(super) struct FixedPaths {
    pub checkout: PathBuf,
    pub suite: PathBuf,
    /// The folder for what one command writes.
    pub scratch: PathBuf,
    /// The folder for what the side's later steps need: its objects, its programs, or its whole build. It is the same
    /// as `scratch`, unless several commands run at once.
    pub kept: PathBuf,
}

impl FixedPaths {
    pub(super) fn environment(&self, config: &Config, folder: &Path) -> Result<Environment> {
        let is_inherited = glob_matcher(&[&INHERITED.map(String::from)[..], &config.inherit].concat())?;
        let inherited = std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(&is_inherited));
        let mut environment: Environment =
            inherited.chain(FIXED.map(|(name, value)| (name.into(), value.into()))).collect();
        // Compilers prefer `PWD` to the real path when they record their folder.
        environment.extend([("PWD".into(), folder.into()), ("TMPDIR".into(), self.scratch.join("tmp").into())]);
        let checkout = self.checkout.to_string_lossy();
        environment.extend(
            config
                .env
                .iter()
                .map(|(name, value)| (name.into(), fill_placeholders(value, &[("{checkout}", &checkout)]).into())),
        );
        Ok(environment)
    }
}
