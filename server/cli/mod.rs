//! The command line, one file per subcommand.

mod backend;
mod backup;
mod bench;
mod column_flags;
mod comment;
mod compare;
mod demo;
mod environment;
mod examples;
mod explain;
mod export;
mod flags;
mod import;
mod init;
mod local;
mod logging;
mod measure;
mod request;
mod results;
mod revision;
mod run;
mod running_server;
mod serve;
mod sides;
mod submit;
mod suite;
mod terminal;
mod token;
mod web_flags;
mod worker;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use self::terminal::{ERROR, print};
use crate::report::printable;
use crate::secrets;

/// Tracks what each commit of a compiler does to compile time and to its passes' counters
#[derive(Parser)]
#[command(name = "optrack", version)]
struct Cli {
    #[command(subcommand)]
    command: CliCommand,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Measure a sample history with the built-in optimizer, and serve it
    Demo(demo::DemoArgs),
    /// Compare two C or C++ compilers, or two sets of flags, without any settings
    Bench(bench::BenchArgs),
    /// Write a first optrack.toml for a repository
    Init(init::InitArgs),
    /// Serve pages and the API, and measure the projects of the settings file
    Serve(serve::ServeArgs),
    /// Take jobs from a server, and measure them here
    Worker(worker::WorkerArgs),
    /// Manage the tokens that allow writing
    #[command(subcommand)]
    Token(token::TokenCommand),
    /// Build and measure here, without a server
    Run(run::RunArgs),
    /// Find the commit that caused a regression or a new failure
    Bisect(explain::bisect::BisectArgs),
    /// List the compiler's functions by the instructions that they gained or lost
    Profile(explain::profile::ProfileArgs),
    /// Shrink a file for as long as the new compiler stays worse on it, or fails on it
    Reduce(explain::reduce::ReduceArgs),
    /// Run and measure one compiler command, as a build's compiler launcher
    Measure(measure::MeasureArgs),
    /// Send result files to a server
    Submit(submit::SubmitArgs),
    /// Compare result files (ours, lit, LNT, hyperfine, statistics, traces, CSV), or two commits on a server
    Compare(compare::CompareArgs),
    /// Post a comparison on a pull request of GitHub or GitLab
    Comment(comment::CommentArgs),
    /// Have a server's workers measure a commit
    Request(request::RequestArgs),
    /// Take in a whole history: a table, a folder of reports, LLVM's tracker's data, or an export
    Import(import::ImportArgs),
    /// Write all that a project holds as JSON Lines, which `import` reads back
    Export(export::ExportArgs),
    /// Make a suite from real code
    #[command(subcommand)]
    Suite(suite::SuiteCommand),
    /// Copy a SQLite database, even while a server is using it
    Backup(backup::BackupArgs),
    /// Print a script that completes optrack's commands in a shell
    Completions {
        #[arg(value_enum)]
        shell: clap_complete::Shell,
    },
}

impl CliCommand {
    fn runs_foreign_code(&self) -> bool {
        use CliCommand::{Bench, Bisect, Demo, Init, Profile, Reduce, Run, Serve, Worker};
        matches!(
            self,
            Serve(_) | Worker(_) | Run(_) | Bench(_) | Init(_) | Demo(_) | Bisect(_) | Profile(_) | Reduce(_)
        )
    }
}

fn command_definition() -> clap::Command {
    // `opt` is listed only for the help, because the crate's `run` has already dispatched it.
    let opt = clap::Command::new("opt").about("Run the built-in LLVM IR optimizer, with opt's arguments");
    examples::add_to(<Cli as clap::CommandFactory>::command().subcommand(opt))
}

pub(crate) fn main(mut args: Vec<OsString>) -> ExitCode {
    measure::complete_for_cargo(&mut args);
    let matches = command_definition().get_matches_from(args);
    let cli = <Cli as clap::FromArgMatches>::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if cli.command.runs_foreign_code()
        && let Err(error) = secrets::scrub_process()
    {
        eprintln!("warning: builds may be able to read this process's secrets in /proc: {error:#}");
    }
    let log = match &cli.command {
        CliCommand::Serve(options) => Some(options.logging.start()),
        CliCommand::Worker(options) => Some(options.logging.start()),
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

async fn dispatch(command: CliCommand) -> Result<ExitCode> {
    match command {
        CliCommand::Demo(options) => demo::main(options).await?,
        CliCommand::Bench(options) => return bench::main(options).await,
        CliCommand::Serve(options) => serve::main(options).await?,
        CliCommand::Worker(options) => worker::main(options).await?,
        CliCommand::Measure(options) => return measure::main(options).await,
        CliCommand::Token(command) => token::main(command).await?,
        CliCommand::Run(options) => return run::main(options).await,
        CliCommand::Bisect(options) => explain::bisect::main(options).await?,
        CliCommand::Profile(options) => explain::profile::main(options).await?,
        CliCommand::Reduce(options) => explain::reduce::main(options).await?,
        CliCommand::Submit(options) => submit::main(options).await?,
        CliCommand::Request(options) => request::main(options).await?,
        CliCommand::Import(options) => import::main(options).await?,
        CliCommand::Export(options) => export::main(options).await?,
        CliCommand::Init(options) => init::main(options).await?,
        CliCommand::Backup(options) => backup::main(options).await?,
        CliCommand::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command_definition(), "optrack", &mut script);
            print(script)?
        }
        CliCommand::Suite(command) => suite::main(command).await?,
        CliCommand::Compare(options) => return compare::main(options).await,
        CliCommand::Comment(options) => return comment::main(options).await,
    }
    Ok(ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_has_an_example_and_every_example_is_a_command() {
        let command = examples::add_to(Cli::command());
        for subcommand in command.get_subcommands() {
            assert!(subcommand.get_after_help().is_some(), "{subcommand}");
        }
        for line in examples::EXAMPLES.lines() {
            command.clone().try_get_matches_from(shlex::split(&format!("optrack {line}")).unwrap()).unwrap();
        }
    }
}
