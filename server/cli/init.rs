//! `optrack init`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::terminal::print;
use crate::git::Repository;
use crate::model::limits;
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

struct BuildSystem {
    /// A repository that has this file uses this build system.
    marker_file: &'static str,
    command: &'static str,
    /// The path of the built compiler, in which `NAME` stands for the repository's name.
    program: &'static str,
}

const MAKE: BuildSystem = BuildSystem { marker_file: "Makefile", command: "make", program: "NAME" };
/// The first match wins. [`MAKE`] is also the guess when nothing matches.
const BUILD_SYSTEMS: [BuildSystem; 4] = [
    BuildSystem {
        marker_file: "llvm/CMakeLists.txt",
        command: "cmake -S llvm -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DLLVM_FORCE_ENABLE_STATS=ON \
                  -DLLVM_APPEND_VC_REV=OFF && ninja -C build opt",
        program: "build/bin/opt",
    },
    BuildSystem { marker_file: "Cargo.toml", command: "cargo build --release", program: "target/release/NAME" },
    BuildSystem {
        marker_file: "CMakeLists.txt",
        command: "cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build",
        program: "build/NAME",
    },
    MAKE,
];

pub(super) async fn main(options: InitArgs) -> Result<()> {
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
    let default = local.run(&["symbolic-ref", "--short", "refs/remotes/origin/HEAD"]).await;
    let branch = default.or(local.run(&["symbolic-ref", "--short", "HEAD"]).await).unwrap_or("main".into());
    let is_there = |file: &str| root.as_ref().is_some_and(|root| root.join(file).exists());
    let build = BUILD_SYSTEMS.into_iter().find(|build| is_there(build.marker_file)).unwrap_or(MAKE);
    let program = format!("{{checkout}}/{}", build.program.replace("NAME", repository_name));
    let text = settings_text(name, &repository, branch.trim_start_matches("origin/"), build.command, &program);

    let file = options.settings.display();
    let written = std::fs::File::create_new(&options.settings).and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot write {file}"))?;
    print(format!(
        "Wrote {file}. Check its `build` and `command`, and try them with `optrack run`. Then start `optrack serve`.\n"
    ))
}

fn settings_text(name: &str, repository: &str, branch: &str, build: &str, program: &str) -> String {
    let quote = |text: &str| toml::Value::from(text).to_string();
    let [repository, branch, build, program] = [repository, branch, build, program].map(quote);
    // In TOML, a dot in a bare key would start a nested table.
    let name = if name.contains('.') { quote(name) } else { name.to_owned() };
    format!(
        r#"[projects.{name}]
repository = {repository}
branch = {branch}
# A shell command, run in a checkout of each commit.
build = {build}
# Measure the last ten commits at first, and from then on every one.
backfill = 10
measure_every = 1
# The least changes that are bisected.
watch = {{ "instructions:u" = "0.1%", size-file = "0.5%" }}

[projects.{name}.configs.default]
# "bundled" is LLVM IR. A folder of your own has one sub-folder for each benchmark.
suite = "bundled"
inputs = "*.ll"
# Run once for each input. For LLVM's counters, add "-stats", "-stats-json", "-info-output-file={{stats}}".
command = [{program}, "{{input}}", "-o", "{{output}}"]
"#
    )
}
