//! What a worker follows to measure a commit: the repository, the build and the configs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Setup, digest, setup_key};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Plan {
    pub repository: String,
    pub build: Option<String>,
    pub build_timeout_seconds: u64,
    pub configs: BTreeMap<String, Config>,
    /// Further programs, files and folders whose contents are part of the setup.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub toolchain: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub skips_submodules: bool,
}

impl Plan {
    /// A plan for compilers that are there already.
    pub(crate) fn without_build() -> Plan {
        Plan {
            repository: String::new(),
            build: None,
            build_timeout_seconds: DEFAULT_BUILD_TIMEOUT_SECONDS,
            configs: BTreeMap::new(),
            toolchain: Vec::new(),
            skips_submodules: false,
        }
    }

    /// Returns two digests with a space between them. The first covers the whole plan. The second covers only what can
    /// decide whether a commit builds.
    pub(crate) fn digests(&self) -> serde_json::Result<String> {
        let for_building = Plan { configs: BTreeMap::new(), ..self.clone() };
        Ok(format!("{} {}", digest([serde_json::to_vec(self)?]), digest([serde_json::to_vec(&for_building)?])))
    }

    /// The configs that are measured without being asked for.
    pub(crate) fn regular_configs(&self) -> Vec<String> {
        self.configs.iter().filter(|(_, config)| !config.on_request).map(|(name, _)| name.clone()).collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Config {
    pub suite: SuiteSource,
    /// The digest that the suite must have, where the server can read it too.
    pub suite_digest: Option<String>,
    pub inputs: String,
    /// Empty where there is a `build`.
    pub command: Vec<String>,
    /// A shell command that builds the suite as a whole, and starts the compiler for each file itself.
    pub build: Option<String>,
    /// The command that links a benchmark's outputs into a program. It is empty if nothing is linked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub link: Vec<String>,
    /// The command that runs that program. It is empty if nothing is run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub run: Vec<String>,
    /// The programs to run after a `build`, by benchmark.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub programs: BTreeMap<String, BuiltProgram>,
    /// Globs for the benchmarks of a `build` that are compiled but not measured.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exclude: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// Globs for further variables that the compiler takes from its worker.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inherit: Vec<String>,
    /// The arguments that make the compiler time its passes.
    pub timings: Vec<String>,
    /// The arguments that make the compiler write its remarks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    pub timeout_seconds: u64,
    pub memory_mib: u64,
    pub repeats: u64,
    pub on_request: bool,
}

impl Config {
    /// A config that runs `command` on each input, with the default of every other setting.
    pub(crate) fn of_command(suite: SuiteSource, inputs: &str, command: Vec<String>) -> Config {
        Config {
            suite,
            suite_digest: None,
            inputs: inputs.into(),
            command,
            build: None,
            link: Vec::new(),
            run: Vec::new(),
            programs: BTreeMap::new(),
            exclude: Vec::new(),
            env: BTreeMap::new(),
            inherit: Vec::new(),
            timings: Vec::new(),
            remarks: Vec::new(),
            timeout_seconds: DEFAULT_TIMEOUT_SECONDS,
            memory_mib: DEFAULT_MEMORY_MIB,
            repeats: 1,
            on_request: false,
        }
    }
}

/// A program that a whole build has made.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BuiltProgram {
    /// The command, which runs in the build's folder.
    pub run: Vec<String>,
    /// The file of the suite that holds what the program must print.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
}

/// The `inputs` of a config that gives none. In a benchmark that lists its files, it selects all of them.
pub(crate) const DEFAULT_INPUTS: &str = "*.ll";
pub(crate) const DEFAULT_BUILD_TIMEOUT_SECONDS: u64 = 4 * 3600;
/// The limits for one file, unless others are given.
pub(crate) const DEFAULT_TIMEOUT_SECONDS: u64 = 300;
pub(crate) const DEFAULT_MEMORY_MIB: u64 = 16 << 10;
/// For how long an input is reduced.
pub(crate) const DEFAULT_EXPLAIN_SECONDS: u64 = 600;
/// For how long interleaved rounds may go on to reach the wanted precision.
pub(crate) const DEFAULT_PRECISION_SECONDS: u64 = 120;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SuiteSource {
    Bundled,
    /// The optimizer's scaling probes.
    BundledProbes,
    /// What `optrack suite build real` has put in the cache of the machine at hand.
    Real,
    /// The same for `optrack suite build real --sources`.
    RealSources,
    #[schema(value_type = String)]
    Folder(PathBuf),
}

impl SuiteSource {
    /// Reads the name of a built-in suite, or a path that starts at `folder`.
    pub(crate) fn named(name: &str, folder: &Path) -> SuiteSource {
        match name {
            "bundled" => SuiteSource::Bundled,
            "bundled-probes" => SuiteSource::BundledProbes,
            "real" => SuiteSource::Real,
            "real-sources" => SuiteSource::RealSources,
            path => SuiteSource::Folder(folder.join(path)),
        }
    }
}

/// How a compiler's work is measured. Every meter gives times and memory too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Meter {
    Hardware,
    Cachegrind,
    Time,
}

impl Meter {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Meter::Hardware => "hardware",
            Meter::Cachegrind => "cachegrind",
            Meter::Time => "time",
        }
    }

    /// Returns the `meter` of a setup. It includes the number of samples, because the least of more samples is lower.
    pub(crate) fn label(self, repeats: u64) -> String {
        format!("{}, {repeats}×", self.as_str())
    }

    /// Returns the meter and the `repeats` from the setup of a run that optrack measured itself.
    pub(crate) fn of_setup(setup: &Setup) -> Option<(Meter, usize)> {
        let (name, repeats) = setup.get(setup_key::METER)?.strip_suffix('×')?.split_once(", ")?;
        let meter =
            [Meter::Hardware, Meter::Cachegrind, Meter::Time].into_iter().find(|meter| meter.as_str() == name)?;
        Some((meter, repeats.parse().ok().filter(|&repeats| repeats > 0)?))
    }

    pub(crate) fn counts_instructions(self) -> bool {
        self != Meter::Time
    }
}
