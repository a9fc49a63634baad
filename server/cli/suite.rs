//! `optrack suite` makes suites from real code.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, kill_process};

use super::flags::parse_name;
use super::terminal::{interruption, print, progress_bar};
use crate::measure::capture::{Capture, CaptureRequest, Clang, Compilers, destination};
use crate::measure::import::{self, CompileCommand};
use crate::measure::real::RealSuite;
use crate::model::DEFAULT_NAME;
use crate::report::{printable, words};

#[derive(clap::Subcommand)]
pub(super) enum SuiteCommand {
    /// Copy the sources, headers and flags that a compile_commands.json names
    Import {
        /// The compile_commands.json, or its folder
        database: PathBuf,
        /// The suite's folder, made if missing
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// The benchmark's name for the files outside CMake's and Meson's targets [default: the database's folder's]
        #[arg(long, value_parser = benchmark_name)]
        name: Option<String>,
    },
    /// Run a build that honours CC and CXX, and collect the IR or the sources of what it compiles
    Capture(CaptureArgs),
    /// Make a suite in the user's cache, unless it is there, and print its folder
    Build {
        suite: Buildable,
        #[command(flatten)]
        form: FormFlags,
    },
}

#[derive(Clone, clap::ValueEnum)]
pub(super) enum Buildable {
    /// SQLite, Lua, zstd and six more C libraries, from pinned crates; needs cargo, and clang for IR
    Real,
}

#[derive(clap::Args)]
pub(super) struct FormFlags {
    /// Keep the C and C++ sources with their headers and flags, in place of IR
    #[arg(long)]
    sources: bool,
    /// The clang to compile with [default: clang-22, or else another on PATH; with --sources, cc and c++]
    #[arg(long, value_name = "PROGRAM")]
    clang: Option<OsString>,
}

impl FormFlags {
    /// Returns `None` if the system's compilers will do.
    fn find_clang(&self) -> Result<Option<Clang>> {
        if self.sources && self.clang.is_none() { Ok(None) } else { Clang::find(self.clang.as_deref()).map(Some) }
    }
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
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, conflicts_with = "sources")]
    ir_flags: Vec<String>,
    #[command(flatten)]
    form: FormFlags,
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
        SuiteCommand::Build { suite: Buildable::Real, form } => build_real(form).await,
        SuiteCommand::Import { database, out, name } => import_database(&database, name.as_deref(), &out),
    }
}

fn folder_name(folder: &Path) -> String {
    folder.file_name().map_or(DEFAULT_NAME.into(), |name| name.to_string_lossy().into_owned())
}

pub(super) fn import_database(database: &Path, name: Option<&str>, out: &Path) -> Result<()> {
    let commands = import::read_database(database)?;
    destination::check(out, name)?;
    let database = database.canonicalize()?;
    let own_name = folder_name(if database.is_dir() { &database } else { database.parent().unwrap_or(&database) });
    import_commands(&commands, name.unwrap_or(&own_name), out)
}

fn import_commands(commands: &[CompileCommand], name: &str, out: &Path) -> Result<()> {
    let bar = progress_bar("Finding headers and symbols".into())?;
    let progress = |done, all| {
        bar.set_length(all);
        bar.set_position(done);
    };
    let imported = import::import(commands, name, &progress);
    bar.finish_and_clear();
    let imported = imported?;
    destination::store(&imported.benchmarks, out)?;
    for note in &imported.notes {
        eprintln!("{}", printable(note));
    }
    eprintln!(
        "Imported {} as {}, with {}.",
        words::count(imported.inputs, "file"),
        words::count(imported.benchmarks.len(), "benchmark"),
        words::count(imported.programs.len(), "complete program")
    );
    Ok(())
}

async fn build_real(form: FormFlags) -> Result<()> {
    let interrupted = interruption()?;
    let clang = form.find_clang()?;
    let suite = if form.sources { RealSuite::Sources } else { RealSuite::Ir };
    let bar = progress_bar("Compiling the real suite".into())?;
    let progress = |done, all: u64| {
        bar.set_length(all.max(done));
        bar.set_position(done);
    };
    let folder = tokio::select! {
        folder = suite.build(clang.as_ref(), &progress) => folder?,
        () = interrupted => bail!("interrupted"),
    };
    bar.finish_and_clear();
    print([folder.as_os_str().as_encoded_bytes(), b"\n"].concat())
}

async fn capture(options: CaptureArgs) -> Result<()> {
    let interrupted = interruption()?;
    let mut request = CaptureRequest { only_commands: options.form.sources, ..CaptureRequest::default() };
    for flags in &options.ir_flags {
        request.ir_flags.extend(shlex::split(flags).with_context(|| format!("--ir-flags: `{flags}` is cut short"))?);
    }
    let compilers = Compilers::of(options.form.find_clang()?.as_ref())?;
    destination::check(&options.out, options.name.as_deref())?;
    let here = folder_name(&std::env::current_dir()?);

    let capture = Capture::new(&compilers, &request, &std::env::temp_dir())?;
    run_build(&options.build, &capture, interrupted).await?;
    if options.form.sources {
        let commands = capture.commands()?.into_iter().map(|captured| CompileCommand {
            folder: captured.folder,
            words: captured.words,
            target: options.name.clone().or(captured.package),
        });
        return import_commands(&Vec::from_iter(commands), &here, &options.out);
    }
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
