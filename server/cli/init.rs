//! `optrack init`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::print;
use crate::git::Repository;
use crate::model::limits;
use crate::settings::DEFAULT_FILE;

#[derive(clap::Args)]
pub(super) struct Options {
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

/// A file by which a build is known, the command for it, and where it puts the compiler called `NAME`.
const BUILDS: [(&str, &str, &str); 4] = [
    (
        "llvm/CMakeLists.txt",
        "cmake -S llvm -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DLLVM_FORCE_ENABLE_STATS=ON \
         -DLLVM_APPEND_VC_REV=OFF && ninja -C build opt",
        "build/bin/opt",
    ),
    ("Cargo.toml", "cargo build --release", "target/release/NAME"),
    ("CMakeLists.txt", "cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build", "build/NAME"),
    ("Makefile", "make", "NAME"),
];

pub(super) async fn main(options: Options) -> Result<()> {
    let local = Repository::at(Path::new(&options.repository));
    let top = local.run(&["rev-parse", "--show-toplevel"]).await.ok();
    let folder = std::path::absolute(&options.repository)?.canonicalize().ok();
    let beside = std::path::absolute(&options.settings)?.with_file_name("").canonicalize().ok();
    let place = top.map(PathBuf::from).or(folder);
    let repository = match &place {
        Some(_) if place == beside => ".".into(),
        Some(place) => place.display().to_string(),
        None => options.repository.clone(),
    };
    let last = place.as_deref().unwrap_or(Path::new(&options.repository)).file_stem().unwrap_or_default();
    let own = last.to_str().filter(|name| limits::check_project_name(name).is_ok()).unwrap_or("mycc");
    let name = options.project.as_deref().unwrap_or(own);
    let default = local.run(&["symbolic-ref", "--short", "refs/remotes/origin/HEAD"]).await;
    let branch = default.or(local.run(&["symbolic-ref", "--short", "HEAD"]).await).unwrap_or("main".into());
    let is_there = |file: &str| place.as_ref().is_some_and(|place| place.join(file).exists());
    let (_, build, program) = BUILDS.into_iter().find(|build| is_there(build.0)).unwrap_or(BUILDS[BUILDS.len() - 1]);
    let program = format!("{{checkout}}/{}", program.replace("NAME", own));
    let text = settings([name, &repository, branch.trim_start_matches("origin/"), build, &program]);

    let file = options.settings.display();
    let written = std::fs::File::create_new(&options.settings).and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot write {file}"))?;
    print(format!(
        "Wrote {file}. Check its `build` and `command`, and try them with `optrack run`. Then start `optrack serve`.\n"
    ))
}

fn settings(values: [&str; 5]) -> String {
    let is_bare = !values[0].contains('.');
    let [quoted, repository, branch, build, program] = values.map(|text| toml::Value::from(text).to_string());
    let name = if is_bare { values[0] } else { &quoted };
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
