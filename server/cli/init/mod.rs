//! `optrack init` writes a first `optrack.toml`. It tries the settings out first, and asks for what it cannot find out.

mod trial;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use self::trial::WorkingConfig;
use super::terminal::{interruption, print};
use crate::git::Repository;
use crate::model::{Config, DEFAULT_INPUTS, SuiteSource, limits};
use crate::report::printable;
use crate::settings::DEFAULT_FILE;

#[derive(clap::Args)]
pub(super) struct InitArgs {
    /// The compiler's repository: a folder or a URL
    #[arg(long, value_name = "PATH|URL", default_value = ".")]
    repository: String,
    /// The project's name [default: the repository's]
    #[arg(long, env = "OPTRACK_PROJECT", value_parser = |name: &str| limits::check_project_name(name).map(|()| name.to_owned()))]
    project: Option<String>,
    /// The file to write, which must not exist
    #[arg(long, value_name = "FILE", default_value = DEFAULT_FILE)]
    settings: PathBuf,
}

/// The first of these files that a repository has decides how it is built.
const BUILD_COMMANDS: [(&str, &str); 6] = [
    ("Cargo.toml", "cargo build --release"),
    ("CMakeLists.txt", "cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build"),
    ("configure", "./configure && make"),
    ("Makefile", "make"),
    ("makefile", "make"),
    ("GNUmakefile", "make"),
];
/// LLVM takes too long to build for a trial, but its commands are known.
const LLVM_FILE: &str = "llvm/CMakeLists.txt";
const LLVM_BUILD: &str = "cmake -S llvm -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DLLVM_FORCE_ENABLE_STATS=ON \
    -DLLVM_APPEND_VC_REV=OFF && ninja -C build opt";

/// What has been found out about a repository.
struct Findings {
    branch: String,
    build: Option<&'static str>,
    /// The error says why no working config was found.
    config: Result<WorkingConfig>,
}

pub(super) async fn main(options: InitArgs) -> Result<()> {
    let interrupted = interruption()?;
    let file = options.settings.display();
    ensure!(!options.settings.exists(), "cannot write {file}: it exists");
    let local = Repository::at(Path::new(&options.repository));
    let top = local.run(&["rev-parse", "--show-toplevel"]).await.ok();
    let folder = std::path::absolute(&options.repository)?.canonicalize().ok();
    let settings_folder = std::path::absolute(&options.settings)?.with_file_name("").canonicalize().ok();
    let root = top.map(PathBuf::from).or(folder);
    let repository = match &root {
        Some(_) if root == settings_folder => ".".into(),
        Some(root) => root.display().to_string(),
        None => options.repository.clone(),
    };
    let folder_name = root.as_deref().unwrap_or(Path::new(&options.repository)).file_stem().unwrap_or_default();
    let repository_name =
        folder_name.to_str().filter(|name| limits::check_project_name(name).is_ok()).unwrap_or("mycc");
    let name = options.project.as_deref().unwrap_or(repository_name);
    let findings = tokio::select! {
        findings = examine(root.as_deref(), &options.repository, repository_name) => findings?,
        () = interrupted => bail!("interrupted"),
    };
    let text = settings_text(name, &repository, &findings);
    let written = std::fs::File::create_new(&options.settings).and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot write {file}"))?;
    match findings.config {
        Ok(working) => print(printable(&format!(
            "Wrote {file}. {}Try it with `optrack run`, and then start `optrack serve`.\n",
            working.summary
        ))),
        Err(error) => bail!(
            "{error:#}\nSo {file} is written, but not complete. How is the compiler built, and how does it compile one \
             file? Put the answers into its `build` and `command`, and try them with `optrack run`"
        ),
    }
}

/// `root` is the folder of a local repository, and `location` is the repository as the user has named it.
async fn examine(root: Option<&Path>, location: &str, repository_name: &str) -> Result<Findings> {
    let mut branch = "main".to_owned();
    if let Some(root) = root {
        let local = Repository::at(root);
        let default = local.run(&["symbolic-ref", "--short", "refs/remotes/origin/HEAD"]).await;
        let found = default.or(local.run(&["symbolic-ref", "--short", "HEAD"]).await);
        branch = found.map_or(branch, |name| name.trim_start_matches("origin/").into());
    }
    let for_llvm = |branch| {
        let command = ["{checkout}/build/bin/opt", "-O2", "{input}", "-o", "{output}"].map(String::from).into();
        let config = Config::of_command(SuiteSource::Bundled, DEFAULT_INPUTS, command);
        Ok(Findings { branch, build: Some(LLVM_BUILD), config: Ok(WorkingConfig { config, summary: String::new() }) })
    };
    if root.is_some_and(|root| root.join(LLVM_FILE).exists()) {
        return for_llvm(branch);
    }

    let scratch = tempfile::Builder::new().prefix("optrack-").tempdir()?;
    let location = root.map_or(location.into(), |root| root.display().to_string());
    let checkout = match trial::check_out(&location, scratch.path()).await {
        Ok(checkout) => checkout,
        Err(error) => {
            return Ok(Findings { branch, build: None, config: Err(error.context("cannot check out the repository")) });
        }
    };
    if root.is_none() {
        branch = checkout.default_branch(&location).await?.unwrap_or(branch);
    }
    if checkout.folder().join(LLVM_FILE).exists() {
        return for_llvm(branch);
    }
    let build = BUILD_COMMANDS.into_iter().find(|(file, _)| checkout.folder().join(file).exists());
    let build = build.map(|(_, command)| command);
    Ok(Findings { branch, build, config: trial::find_config(&checkout, build, repository_name).await })
}

fn settings_text(name: &str, repository: &str, findings: &Findings) -> String {
    let quote = |text: &str| toml::Value::from(text).to_string();
    let list = |words: &[String]| toml::Value::from(words.to_vec()).to_string();
    // In TOML, a dot in a bare key would start a nested table.
    let name = if name.contains('.') { quote(name) } else { name.to_owned() };
    let [repository, branch] = [repository, &findings.branch].map(quote);
    let build = findings.build.map_or("# build = \"make\"".into(), |build| format!("build = {}", quote(build)));
    let config = findings.config.as_ref().ok().map(|working| &working.config);
    let inputs = quote(config.map_or("*.c", |config| &config.inputs));
    let command = match config {
        Some(config) => format!("command = {}", list(&config.command)),
        None => r#"# command = ["{checkout}/mycc", "-c", "{input}", "-o", "{output}"]"#.into(),
    };
    let mut watched = r#""instructions:u" = "0.1%", size-file = "0.5%""#.to_owned();
    let mut link_and_run = String::new();
    if let Some(config) = config.filter(|config| !config.run.is_empty()) {
        watched += r#", "run:instructions:u" = "0.1%""#;
        link_and_run = format!(
            "# Run once for each benchmark. The program must print the benchmark's expected.txt.\nlink = {}\nrun = {}\n",
            list(&config.link),
            list(&config.run)
        );
    }
    format!(
        r#"[projects.{name}]
repository = {repository}
branch = {branch}
# A shell command, run in a checkout of each commit.
{build}
# Measure the last ten commits at first, and from then on every one.
backfill = 10
measure_every = 1
# The least changes that are bisected.
watch = {{ {watched} }}

[projects.{name}.configs.default]
# "bundled" has C ("*.c") and LLVM IR ("*.ll"). A folder of your own has one sub-folder for each benchmark.
suite = "bundled"
inputs = {inputs}
# Run once for each input. For LLVM's counters, add "-stats", "-stats-json", "-info-output-file={{stats}}".
{command}
{link_and_run}"#
    )
}
