//! One side of a measurement.

use std::path::Path;

use crate::model::{Commit, Config};

/// A compiler that has been built, together with the config in which it is measured.
pub(crate) struct BuiltCompiler<'a> {
    pub checkout: &'a Path,
    pub commit: &'a Commit,
    pub name: &'a str,
    pub config: &'a Config,
    /// These arguments are appended to the config's command.
    pub arguments: &'a [String],
}
