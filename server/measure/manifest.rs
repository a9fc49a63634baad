//! A benchmark's `benchmark.toml`, which lists its files with their flags, and says how it is linked.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::files::read_with_limit;
use crate::formats::decode_text;
use crate::model::limits;

pub(super) const FILE_NAME: &str = "benchmark.toml";
/// A benchmark's program must print the contents of this file, if the benchmark has it.
pub(super) const EXPECTED_OUTPUT: &str = "expected.txt";

/// What a benchmark's files are linked into.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Linkage {
    #[default]
    Program,
    /// A library is linked with its `link_flags`, so that its size is known, but it is not run.
    Library,
    Nothing,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Manifest {
    pub link: Linkage,
    /// What `{flags}` stands for in `link`.
    pub link_flags: Vec<String>,
    /// The inputs of other benchmarks that are linked in too, by their paths in the suite.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uses: Vec<String>,
    /// Whether the program's output may differ from the base's, as it does if the program names its compiler.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignore_output: bool,
    /// What `{flags}` stands for in `command`, by input. If any file is listed, no other file is an input.
    pub files: BTreeMap<String, Vec<String>>,
}

impl Manifest {
    /// Reads the manifest in a benchmark's `folder`.
    pub(super) fn read(folder: &Path) -> Result<Manifest> {
        let path = folder.join(FILE_NAME);
        let read = || {
            let manifest: Manifest = toml::from_str(&decode_text(&read_with_limit(&path, limits::BODY_BYTES)?)?)?;
            for file in manifest.files.keys() {
                let is_inside = Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
                ensure!(
                    is_inside && folder.join(file).is_file(),
                    "files: {file} is not a file in the benchmark's folder"
                );
            }
            Ok(manifest)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }
}
