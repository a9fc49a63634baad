//! Measures the files of a whole build. The build starts the compiler for each file through `optrack measure`.
//!
//! Each of those processes is a [`step`], and leaves a result file in a folder, named after its [`unit`].

pub(crate) mod step;
mod unit;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use step::Recipe;

use super::execution::Method;
use super::files::{read_with_limit, recreate_folder, remove};
use super::fixed_paths::FixedPaths;
use super::harness::Harness;
use super::helper_process::own_executable;
use super::launcher::LaunchMode;
use super::patterns::fill_placeholders;
use super::process::{Launch, ProcessLimits};
use super::side::BuiltCompiler;
use super::valgrind;
use crate::formats::read_runs;
use crate::git::TrackedFiles;
use crate::model::{BUILD_ROW, Meter, Plan, Profile, Results, ResultsBuilder, RowName, Run, SuiteSource, limits};
use crate::protocol::Overrides;

const RESULTS_FOLDER: &str = "results";
/// CMake reads its variables when it configures a folder, and cargo reads the last.
const LAUNCHER_VARIABLES: [&str; 5] = [
    "CMAKE_C_COMPILER_LAUNCHER",
    "CMAKE_CXX_COMPILER_LAUNCHER",
    "CMAKE_C_LINKER_LAUNCHER",
    "CMAKE_CXX_LINKER_LAUNCHER",
    "RUSTC_WRAPPER",
];

/// The runs that `optrack measure` has left in `folder`, one for each file.
pub(crate) fn read_folder(folder: &Path, overrides: &Overrides) -> Result<Vec<Run>> {
    let mut paths: Vec<PathBuf> = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    let mut runs = Vec::new();
    for path in paths {
        let read = || read_runs(&read_with_limit(&path, limits::BODY_BYTES)?, overrides);
        runs.extend(read().with_context(|| format!("cannot read {}", path.display()))?);
    }
    Ok(runs)
}

/// The folder in which the suite is built.
pub(super) fn folder(fixed_paths: &FixedPaths) -> PathBuf {
    fixed_paths.kept.join("build")
}

/// Runs `build` once, in an empty folder. See [`Recipe::counting_slots`].
pub(super) async fn measure(
    harness: &Harness<'_>,
    plan: &Plan,
    side: &BuiltCompiler<'_>,
    fixed_paths: &FixedPaths,
    method: Method,
    counting_slots: Option<usize>,
) -> Result<Results> {
    let recipe = Recipe {
        method,
        counting_slots,
        arguments: side.arguments.to_vec(),
        benchmarks: harness.benchmarks.to_vec(),
        exclude: side.config.exclude.clone(),
        profiled: Vec::new(),
    };
    let failure = build(harness, plan, side, fixed_paths, &recipe).await?;
    collect(&fixed_paths.scratch.join(RESULTS_FOLDER), failure)
}

/// Runs `build` once, with the `files` under callgrind. The inner error says why there is no profile.
pub(crate) async fn profile(
    harness: &Harness<'_>,
    plan: &Plan,
    side: &BuiltCompiler<'_>,
    files: &[RowName],
) -> Result<Result<Profile, String>> {
    let SuiteSource::Folder(suite) = &side.config.suite else { bail!("a whole build's suite must be a folder") };
    // Both sides get the same paths, one after the other.
    let scratch = harness.scratch.join("profiled");
    recreate_folder(&scratch)?;
    std::fs::create_dir(scratch.join("tmp"))?;
    let fixed_paths =
        FixedPaths { checkout: side.checkout.into(), suite: suite.clone(), kept: scratch.clone(), scratch };
    let recipe = Recipe {
        method: Method::of(side.config, Meter::Cachegrind, 0),
        counting_slots: Some(limits::cores()),
        arguments: side.arguments.to_vec(),
        benchmarks: Vec::new(),
        exclude: Vec::new(),
        profiled: files.to_vec(),
    };
    let failure = build(harness, plan, side, &fixed_paths, &recipe).await?;
    let recorded = std::fs::read_dir(fixed_paths.scratch.join(RESULTS_FOLDER).join(step::CALLS_FOLDER));
    let folders = Vec::from_iter(recorded.into_iter().flatten().flatten().map(|entry| entry.path()));
    if folders.is_empty() {
        return Ok(Err(failure.unwrap_or("The suite's build did not compile the file.".into())));
    }
    let sources = TrackedFiles::of(side.checkout).await;
    let profile = tokio::task::spawn_blocking(move || valgrind::read_profile(&folders, &sources)).await??;
    remove(&fixed_paths.scratch)?;
    Ok(Ok(profile))
}

/// Returns the text of the build's failure, if it fails.
async fn build(
    harness: &Harness<'_>,
    plan: &Plan,
    side: &BuiltCompiler<'_>,
    fixed_paths: &FixedPaths,
    recipe: &Recipe,
) -> Result<Option<String>> {
    let folder = folder(fixed_paths);
    let results = fixed_paths.scratch.join(RESULTS_FOLDER);
    recreate_folder(&folder)?;
    recreate_folder(&results)?;
    std::fs::write(results.join(step::TRACE_FILE), "")?;
    let slowdown = if recipe.method.meter == Meter::Cachegrind { valgrind::SLOWDOWN } else { 1 };
    let launcher = write_launcher(&fixed_paths.scratch, &results, recipe)?;

    let mut environment = fixed_paths.environment(side.config, &folder)?;
    environment.extend(LAUNCHER_VARIABLES.map(|name| (name.into(), launcher.clone().into())));
    environment.entry("CARGO_INCREMENTAL".into()).or_insert("0".into());
    let [checkout, suite, launcher] = [quote(&fixed_paths.checkout)?, quote(&fixed_paths.suite)?, quote(&launcher)?];
    let fills = [("{checkout}", checkout.as_str()), ("{suite}", &suite), ("{launcher}", &launcher)];
    let script = fill_placeholders(side.config.build.as_deref().unwrap_or_default(), &fills);
    harness.log.clear();
    let launch = Launch {
        command: &["sh", "-c", &format!("exec >&2; {script}")].map(OsString::from),
        folder: &folder,
        environment: Some(&environment),
        limits: ProcessLimits::new(plan.build_timeout_seconds * slowdown, None),
        mode: LaunchMode::Plain,
        log: Some(harness.log),
        printed: None,
    };
    let ended = launch.run().await?;
    if let Ok(fault) = std::fs::read_to_string(results.join(step::FAULT_FILE)) {
        bail!(fault);
    }
    Ok(ended.err().map(|failure| format!("The suite's build {}", failure.text)))
}

/// Returns the files that the compiler ran and loaded for the first file of the last build.
pub(super) fn traced(fixed_paths: &FixedPaths) -> Vec<String> {
    let bytes = std::fs::read(fixed_paths.scratch.join(RESULTS_FOLDER).join(step::TRACE_FILE)).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

fn collect(folder: &Path, failure: Option<String>) -> Result<Results> {
    let runs = read_folder(folder, &Overrides::default())?;
    let mut builder = ResultsBuilder::default();
    for run in &runs {
        builder.add_all(&run.results);
    }
    ensure!(
        !runs.is_empty() || failure.is_some(),
        "the suite's build measured no file; it must start each compiler through {{launcher}}, as CMake and cargo do"
    );
    if let Some(failure) = failure {
        let mut benchmarks: Vec<&str> =
            runs.iter().flat_map(|run| run.results.names.iter()).map(|name| name.benchmark.as_str()).collect();
        if benchmarks.is_empty() {
            benchmarks.push(BUILD_ROW);
        }
        benchmarks.sort_unstable();
        benchmarks.dedup();
        for (index, benchmark) in benchmarks.into_iter().enumerate() {
            let row = builder.row(RowName { benchmark: benchmark.into(), file: Some(BUILD_ROW.into()) });
            builder.fail(row, if index == 0 { failure.clone() } else { "The suite's build did not finish.".into() });
        }
    }
    Ok(builder.finish())
}

/// Writes a script that needs no arguments of its own, because `RUSTC_WRAPPER` can name only a program.
fn write_launcher(folder: &Path, results: &Path, recipe: &Recipe) -> Result<PathBuf> {
    use std::os::unix::fs::PermissionsExt;
    let launcher = folder.join("launcher");
    let recipe_file = folder.join("recipe.json");
    std::fs::write(&recipe_file, serde_json::to_vec(recipe)?)?;
    let program = quote(&own_executable()?)?;
    let results = quote(results)?;
    let recipe_file = quote(&recipe_file)?;
    std::fs::write(
        &launcher,
        format!("#!/bin/sh\nexec {program} measure --out {results} --recipe {recipe_file} -- \"$@\"\n"),
    )?;
    std::fs::set_permissions(&launcher, PermissionsExt::from_mode(0o755))?;
    Ok(launcher)
}

fn quote(path: &Path) -> Result<String> {
    Ok(shlex::try_quote(&path.to_string_lossy())?.into_owned())
}
