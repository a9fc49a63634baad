//! Builds a copy of the repository, and tries the usual ways to call a compiler on the bundled suite.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::analysis::Goal;
use crate::cli::local::Session;
use crate::git::Repository;
use crate::measure::{BuiltCompiler, Harness, MeterChoice};
use crate::model::{Commit, Config, DEFAULT_INPUTS, DEFAULT_NAME, Plan, Results, SuiteSource, abridged_list};

const BUILD_SECONDS: u64 = 1800;
const FILE_SECONDS: u64 = 10;
/// How deep in the checkout programs are looked for, and how many are tried.
const PROGRAM_DEPTH: usize = 3;
const PROGRAMS: usize = 4;
/// Each way is first tried on this benchmark alone.
const SAMPLE: &str = "vm";
/// The ways to compile a C file: to an object, to assembly, and to assembly on standard output.
const C_ARGUMENTS: [&str; 4] = ["-c {input} -o {output}", "-S {input} -o {output}", "{input} -o {output}", "{input}"];
/// A compiler that is not installed may have to be told where its own headers are.
const HEADER_ARGUMENTS: [&str; 2] = ["", "-I{checkout}/include"];
const LINK: [&str; 5] = ["cc", "{outputs}", "-lm", "-o", "{program}"];

pub(super) struct WorkingConfig {
    pub config: Config,
    /// Sentences on what the trial has shown, each followed by a space.
    pub summary: String,
}

/// The trial never touches the user's working tree.
pub(super) async fn check_out(location: &str, folder: &Path) -> Result<Repository> {
    let checkout = Repository::copy_of(location, folder).await?;
    let head = checkout.fetch(location, "HEAD").await?;
    checkout.check_out(&head, true).await?;
    Ok(checkout)
}

fn executables(checkout: &Path) -> BTreeSet<String> {
    const NOT_PROGRAMS: [&str; 4] = [".git", "CMakeFiles", "deps", "config.status"];
    let entries = walkdir::WalkDir::new(checkout).max_depth(PROGRAM_DEPTH).into_iter();
    let entries = entries.filter_entry(|entry| !NOT_PROGRAMS.iter().any(|name| entry.file_name() == *name)).flatten();
    let programs = entries
        .filter(|entry| entry.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o100 != 0));
    let paths = programs.filter_map(|entry| Some(entry.path().strip_prefix(checkout).ok()?.to_str()?.to_owned()));
    paths.filter(|path| !path.contains(".so")).collect()
}

fn candidates(program: &str) -> Vec<Config> {
    let config = |inputs: &str, arguments: String| {
        let mut command = vec![format!("{{checkout}}/{program}")];
        command.extend(arguments.split_whitespace().map(String::from));
        if !arguments.contains("{output}") {
            command.splice(..0, ["sh", "-c", r#"exec "$@" > "$0""#, "{output}"].map(String::from));
        }
        Config::of_command(SuiteSource::Bundled, inputs, command)
    };
    let mut configs = Vec::new();
    for arguments in C_ARGUMENTS {
        configs.extend(HEADER_ARGUMENTS.map(|headers| config("*.c", format!("{headers} {arguments}"))));
    }
    configs.push(config(DEFAULT_INPUTS, "{input} -o {output}".into()));
    configs
}

struct Trial<'a> {
    session: Session,
    plan: Plan,
    checkout: &'a Path,
}

impl Trial<'_> {
    async fn measure(&self, config: &Config, benchmarks: &[String]) -> Result<Results> {
        let config = &Config { timeout_seconds: FILE_SECONDS, ..config.clone() };
        let commit = &Commit::default();
        let side = BuiltCompiler { checkout: self.checkout, commit, name: DEFAULT_NAME, config, arguments: &[] };
        let harness = Harness { benchmarks, ..self.session.harness(MeterChoice::Time.resolve()?.0) };
        let mut runs = harness.measure(&self.plan, &[vec![side]], &Goal::default()).await?;
        Ok(runs.pop().context("nothing was measured")?.results)
    }

    /// Returns the first config that compiles, links and runs the sample, or else the first that compiles it.
    async fn choose(&self, configs: Vec<Config>) -> Result<Option<Config>> {
        let sample = [SAMPLE.to_owned()];
        let mut only_compiling = None;
        for config in configs {
            if !self.measure(&config, &sample).await?.failures.is_empty() {
                continue;
            }
            let running =
                Config { link: LINK.map(String::from).into(), run: vec!["{program}".into()], ..config.clone() };
            if config.inputs != DEFAULT_INPUTS && self.measure(&running, &sample).await?.failures.is_empty() {
                return Ok(Some(running));
            }
            // Any program that prints its usage and succeeds would seem to compile to its standard output.
            if config.command[0] != "sh" {
                only_compiling.get_or_insert(config);
            }
        }
        Ok(only_compiling)
    }
}

pub(super) async fn find_config(checkout: &Repository, build: Option<&str>, name: &str) -> Result<WorkingConfig> {
    let folder = checkout.folder();
    let plan = Plan { build: build.map(String::from), build_timeout_seconds: BUILD_SECONDS, ..Plan::without_build() };
    let scripts = executables(folder);
    if let Some(build) = build {
        eprintln!("Building a copy of the repository with `{build}`, to learn how to call its compiler…");
    }
    let trial = Trial { session: Session::start(&plan, Some(folder)).await?, plan, checkout: folder };
    trial.session.harness(MeterChoice::quick()).build(&trial.plan, folder).await?;

    // A script of the repository may do anything, so one is run only if it has the repository's name.
    let has_name = |path: &String| path.rsplit('/').next() == Some(name);
    let mut programs =
        Vec::from_iter(executables(folder).into_iter().filter(|path| has_name(path) || !scripts.contains(path)));
    programs.sort_by_key(|path| (!has_name(path), !path.ends_with("cc"), path.matches('/').count()));
    programs.truncate(PROGRAMS);
    for program in &programs {
        let Some(config) = trial.choose(candidates(program)).await? else { continue };
        let totals = trial.measure(&config, &[]).await?.totals();
        let what = if config.run.is_empty() { "compiles" } else { "compiles, links and runs" };
        let all = totals.names.len();
        let mut summary =
            format!("With it, {program} {what} {} of the {all} bundled benchmarks. ", all - totals.failures.len());
        if !totals.failures.is_empty() {
            let failing = abridged_list(totals.failures.keys().map(|&row| &totals.names[row as usize]));
            summary += &format!("These fail: {failing}. ");
        }
        return Ok(WorkingConfig { config, summary });
    }
    if programs.is_empty() {
        bail!("found no compiler in the repository");
    }
    bail!("found no way to make {} compile the bundled C or LLVM IR", abridged_list(programs))
}
