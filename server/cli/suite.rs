//! `optrack suite` makes suites of real IR.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, kill_process};

use super::flags::parse_name;
use super::terminal::{interruption, print, progress_bar};
use crate::measure::capture::{Capture, CaptureRequest, Clang, destination};
use crate::measure::real;
use crate::model::DEFAULT_NAME;
use crate::report::{printable, words};

#[derive(clap::Subcommand)]
pub(super) enum SuiteCommand {
    /// Run a build that honours CC and CXX, and collect the IR of what it compiles
    Capture(CaptureArgs),
    /// Make a suite in the user's cache, unless it is there, and print its folder
    Build {
        suite: Buildable,
        #[command(flatten)]
        compiler: ClangFlag,
    },
}

#[derive(Clone, clap::ValueEnum)]
pub(super) enum Buildable {
    /// SQLite, Lua, zstd and six more C libraries, from pinned crates; needs clang and cargo
    Real,
}

#[derive(clap::Args)]
pub(super) struct ClangFlag {
    /// The clang to compile with [default: clang-22, or else another on PATH]
    #[arg(long, value_name = "PROGRAM")]
    clang: Option<OsString>,
}

#[derive(clap::Args)]
pub(super) struct CaptureArgs {
    /// The suite's folder, made if missing
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The benchmark's name [default: each cargo package's, or else the current folder's]
    #[arg(long, value_parser = benchmark_name)]
    name: Option<String>,
    /// Flags for the IR alone, after the build's own; split into words as by a shell
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    ir_flags: Vec<String>,
    #[command(flatten)]
    compiler: ClangFlag,
    /// The build's program and arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    build: Vec<OsString>,
}

fn benchmark_name(text: &str) -> Result<String, String> {
    let name = parse_name(text)?;
    if name.starts_with('.') || name.contains('/') {
        return Err("must be a folder's name, without `/` or a leading `.`".into());
    }
    Ok(name)
}

pub(super) async fn main(command: SuiteCommand) -> Result<()> {
    match command {
        SuiteCommand::Capture(options) => capture(options).await,
        SuiteCommand::Build { suite: Buildable::Real, compiler } => build_real(compiler).await,
    }
}

async fn build_real(compiler: ClangFlag) -> Result<()> {
    let interrupted = interruption()?;
    let clang = Clang::find(compiler.clang.as_deref())?;
    let bar = progress_bar("Compiling the real suite".into())?;
    let progress = |done, all: u64| {
        bar.set_length(all.max(done));
        bar.set_position(done);
    };
    let folder = tokio::select! {
        folder = real::build(&clang, &progress) => folder?,
        () = interrupted => bail!("interrupted"),
    };
    bar.finish_and_clear();
    print([folder.as_os_str().as_encoded_bytes(), b"\n"].concat())
}

async fn capture(options: CaptureArgs) -> Result<()> {
    let interrupted = interruption()?;
    let mut request = CaptureRequest::default();
    for flags in &options.ir_flags {
        request.ir_flags.extend(shlex::split(flags).with_context(|| format!("--ir-flags: `{flags}` is cut short"))?);
    }
    let clang = Clang::find(options.compiler.clang.as_deref())?;
    destination::check(&options.out, options.name.as_deref())?;
    let here = std::env::current_dir()?;
    let here = here.file_name().map_or(DEFAULT_NAME.into(), |name| name.to_string_lossy());

    let capture = Capture::new(&clang, &request, &std::env::temp_dir())?;
    run_build(&options.build, &capture, interrupted).await?;
    let benchmarks = capture.finish(|package| options.name.as_deref().or(package).unwrap_or(&here).into())?;
    destination::store(&benchmarks, &options.out)?;
    for (name, files) in &benchmarks {
        let folder = printable(&options.out.join(name).to_string_lossy());
        eprintln!("Captured {} in {folder}", words::count(files.len(), "file"));
    }
    Ok(())
}

/// The build needs the terminal, so it stays in our process group.
async fn run_build(command: &[OsString], capture: &Capture, interrupted: impl Future<Output = ()>) -> Result<()> {
    let (program, args) = command.split_first().context("name a build command after `--`")?;
    let build = tokio::process::Command::new(program).args(args).envs(capture.environment.clone()).spawn();
    let mut build = build.with_context(|| format!("cannot start {}", program.display()))?;
    let status = tokio::select! {
        status = build.wait() => status?,
        () = interrupted => {
            if let Some(pid) = build.id().and_then(|id| Pid::from_raw(id as i32)) {
                kill_process(pid, Signal::TERM)?;
            }
            build.wait().await?;
            bail!("interrupted")
        }
    };
    ensure!(status.success(), "the build ended with {status}, so nothing was stored");
    Ok(())
}
