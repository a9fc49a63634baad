//! The command line, one file per subcommand.

mod backup;
mod comment;
mod compare;
mod demo;
mod examples;
mod export;
mod flags;
mod import;
mod init;
mod logging;
mod measure;
mod place;
mod request;
mod results;
mod revision;
mod run;
mod serve;
mod server;
mod sides;
mod submit;
mod suite;
mod token;
mod web_flags;
mod worker;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, Parser, Subcommand};
use indicatif::{ProgressBar, ProgressStyle};
use tokio::signal::unix::{SignalKind, signal};

use crate::measure::{ChosenMeter, MeterChoice};
use crate::model::limits;
use crate::report::printable;
use crate::secrets;
use crate::service::{self, Service};
use crate::settings::Settings;

const GATE_FAILED: u8 = 1;
const ERROR: u8 = 2;

/// Tracks what each commit of a compiler does to compile time and to its passes' counters
#[derive(Parser)]
#[command(name = "optrack", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Measure a sample history with the built-in optimizer, and serve it
    Demo(demo::Options),
    /// Write a first optrack.toml for a repository
    Init(init::Options),
    /// Serve pages and the API, and measure the projects of the settings file
    Serve(serve::Options),
    /// Take jobs from a server, and measure them here
    Worker(worker::Options),
    /// Manage the tokens that allow writing
    #[command(subcommand)]
    Token(token::Command),
    /// Build and measure here, without a server
    Run(run::Options),
    /// Run and measure one compiler command, as a build's compiler launcher
    Measure(measure::Options),
    /// Send result files to a server
    Submit(submit::Options),
    /// Compare result files (ours, lit, LNT, hyperfine, statistics, traces, CSV), or two commits on a server
    Compare(compare::Options),
    /// Post a comparison on a pull request of GitHub or GitLab
    Comment(comment::Options),
    /// Have a server's workers measure a commit
    Request(request::Options),
    /// Take in a whole history: a table, a folder of reports, LLVM's tracker's data, or an export
    Import(import::Options),
    /// Write all that a project holds as JSON Lines, which `import` reads back
    Export(export::Options),
    /// Make a suite of real IR
    #[command(subcommand)]
    Suite(suite::Command),
    /// Copy a SQLite database, even while a server is using it
    Backup(backup::Options),
    /// Print a script that completes optrack's commands in a shell
    Completions {
        #[arg(value_enum)]
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
struct Database {
    /// sqlite://FILE (made if missing, by a command that adds to it) or postgres://…
    #[arg(id = "database", long, env = "OPTRACK_DATABASE", hide_env_values = true)]
    #[arg(value_name = "URL", default_value = Database::DEFAULT)]
    url: String,
}

impl Database {
    const DEFAULT: &str = "sqlite://optrack.db";

    /// For a command that adds nothing, so that a mistyped path does not pass for an empty database.
    fn check_exists(&self) -> Result<()> {
        let Some(file) = self.url.strip_prefix("sqlite://") else { return Ok(()) };
        ensure!(Path::new(file).is_file(), "there is no database {file}; name it with --database");
        Ok(())
    }

    /// For a command that works on the stored data alone.
    async fn open(&self) -> Result<Service> {
        Service::open(&self.url, Settings::default(), service::Options::default()).await
    }
}

#[derive(Args)]
struct MeterOption {
    /// How to measure the compiler's work
    #[arg(id = "meter", long, env = "OPTRACK_METER", value_enum, value_name = "METER", default_value = "auto")]
    choice: MeterChoice,
}

impl MeterOption {
    /// The meter. Where we chose it, the user is told which it is.
    fn announce(&self) -> Result<ChosenMeter> {
        let (meter, description) = self.choice.resolve()?;
        if meter.is_automatic {
            eprintln!("{description}");
        }
        Ok(meter)
    }
}

fn grammar() -> clap::Command {
    // `opt` is listed for the help only; the crate's `run` has dispatched it already.
    let opt = clap::Command::new("opt").about("Run the built-in LLVM IR optimizer, with opt's arguments");
    examples::add_to(<Cli as clap::CommandFactory>::command().subcommand(opt))
}

pub(crate) fn main(mut args: Vec<OsString>) -> ExitCode {
    measure::complete_for_cargo(&mut args);
    let matches = grammar().get_matches_from(args);
    let cli = <Cli as clap::FromArgMatches>::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if matches!(cli.command, Command::Serve(_) | Command::Worker(_) | Command::Run(_) | Command::Demo(_))
        && let Err(error) = secrets::scrub_process()
    {
        eprintln!("warning: builds may be able to read this process's secrets in /proc: {error:#}");
    }
    let log = match &cli.command {
        Command::Serve(options) => Some(options.logging.start()),
        Command::Worker(options) => Some(options.logging.start()),
        _ => {
            logging::warnings_only();
            None
        }
    };
    let outcome = tokio::runtime::Runtime::new().map_err(anyhow::Error::from);
    let outcome = outcome.and_then(|runtime| runtime.block_on(dispatch(cli.command)));
    drop(log);
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {}", printable(&format!("{error:#}")));
        ExitCode::from(ERROR)
    })
}

async fn dispatch(command: Command) -> Result<ExitCode> {
    match command {
        Command::Demo(options) => demo::main(options).await?,
        Command::Serve(options) => serve::main(options).await?,
        Command::Worker(options) => worker::main(options).await?,
        Command::Measure(options) => return measure::main(options).await,
        Command::Token(command) => token::main(command).await?,
        Command::Run(options) => return run::main(options).await,
        Command::Submit(options) => submit::main(options).await?,
        Command::Request(options) => request::main(options).await?,
        Command::Import(options) => import::main(options).await?,
        Command::Export(options) => export::main(options).await?,
        Command::Init(options) => init::main(options).await?,
        Command::Backup(options) => backup::main(options).await?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut grammar(), "optrack", &mut script);
            print(script)?
        }
        Command::Suite(command) => suite::main(command).await?,
        Command::Compare(options) => return compare::main(options).await,
        Command::Comment(options) => return comment::main(options).await,
    }
    Ok(ExitCode::SUCCESS)
}

/// Parses an argument that names a commit, a config or a machine.
fn name(text: &str) -> Result<String, String> {
    limits::check_name(text.trim()).map(|()| text.trim().into())
}

/// A CI sets a variable that it has no value for to nothing.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no error.
fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = std::io::stdout();
    match stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

/// Drawn on standard error, if that is a terminal.
fn progress_bar(what: String) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len} {elapsed}")?.progress_chars("=> ");
    Ok(ProgressBar::new(0).with_style(style).with_message(what))
}

/// Completes at SIGINT or SIGTERM, which from this call on no longer end the process by themselves.
fn interruption() -> Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
