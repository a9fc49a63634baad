//! Lets `llvm-reduce` or `cvise` go on with the best input.
//!
//! The tool's test is a script that starts this program again, which passes the candidate to us through a socket. So the
//! tool's trials share our limits and our cache, and its progress is kept even if the time runs out.

use std::ffi::OsString;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};

use super::reducer::{Reducer, count_lines};
use crate::measure::{ProcessLimits, find_llvm_tool, own_executable, run_tool};
use crate::model::limits;

pub(crate) const SUBCOMMAND: &str = "__test-candidate";
const C_EXTENSIONS: [&str; 10] = ["c", "i", "cc", "cp", "cpp", "cxx", "c++", "cppm", "ii", "cl"];
/// llvm-reduce would start with the blocks. An instruction with a fixed cost, such as the first that a pass looks at,
/// dilutes the effect as the blocks go, so hundreds of trials would fail before that instruction is removed.
const LLVM_REDUCE_STAGES: [&str; 2] = ["--delta-passes=instructions --max-pass-iterations=1", ""];
/// The reduction's own time limit ends the tool long before this one.
const TOOL_SECONDS: u64 = 7 * 24 * 3600;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum InputKind {
    Ir,
    Bitcode,
    /// C or C++.
    C,
    OtherText,
}

impl InputKind {
    pub(super) fn of(path: &Path, input: &[u8]) -> InputKind {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            _ if crate::analysis::output::is_bitcode(input) => InputKind::Bitcode,
            "ll" => InputKind::Ir,
            extension if C_EXTENSIONS.contains(&extension) => InputKind::C,
            _ => InputKind::OtherText,
        }
    }
}

/// Returns a note for the user if the tool is missing or has failed.
pub(super) async fn hand_over(reducer: &Reducer<'_>, kind: InputKind) -> Result<Option<String>> {
    let jobs = reducer.width();
    let (name, program, stages) = match kind {
        InputKind::Ir | InputKind::Bitcode => {
            let stages = LLVM_REDUCE_STAGES.map(|stage| format!("-j={jobs} --test=./test {stage}"));
            ("llvm-reduce", find_llvm_tool("llvm-reduce"), stages.into())
        }
        InputKind::C => ("cvise", which::which("cvise").ok(), vec![format!("--n={jobs} --skip-key-off --tidy ./test")]),
        InputKind::OtherText => return Ok(None),
    };
    let Some(program) = program else {
        return Ok(Some(format!("{name} is not installed. It could make the input smaller still.")));
    };
    for options in stages {
        if let Some(failure) = run_on_best(reducer, &program, &options).await? {
            return Ok(Some(format!("{name} {failure}")));
        }
    }
    Ok(None)
}

/// Returns how the tool has failed, if it has.
async fn run_on_best(reducer: &Reducer<'_>, program: &Path, options: &str) -> Result<Option<String>> {
    let folder = reducer.file().new_folder()?;
    // The path of a socket must be short.
    let socket_folder = tempfile::Builder::new().prefix("optrack-").tempdir_in("/tmp")?;
    let socket = socket_folder.path().join("socket");
    let listener = UnixListener::bind(&socket).with_context(|| format!("cannot listen on {}", socket.display()))?;
    let input = PathBuf::from("input").with_extension(reducer.file().original_path().extension().unwrap_or_default());
    std::fs::write(folder.path().join(&input), reducer.best().input)?;
    write_test(&folder.path().join("test"), &socket, &input)?;
    let words = options.split_whitespace().map(OsString::from);
    let command = Vec::from_iter([program.into()].into_iter().chain(words).chain([input.into()]));
    let ended = tokio::select! {
        ended = run_tool(&command, folder.path(), ProcessLimits::new(TOOL_SECONDS, None)) => ended?,
        error = answer_tests(reducer, &listener) => return Err(error),
    };
    Ok(ended.err().map(|failure| failure.to_string()))
}

/// llvm-reduce passes the candidate's path. cvise runs the test in a folder that holds the candidate under the `input`'s
/// name.
fn write_test(script: &Path, socket: &Path, input: &Path) -> Result<()> {
    let quote = |path: &Path| anyhow::Ok(shlex::try_quote(&path.to_string_lossy())?.into_owned());
    let [program, socket, input] = [quote(&own_executable()?)?, quote(socket)?, quote(input)?];
    std::fs::write(
        script,
        format!("#!/bin/sh\ninput={input}\nexec {program} {SUBCOMMAND} {socket} \"${{1:-$input}}\"\n"),
    )?;
    Ok(std::fs::set_permissions(script, PermissionsExt::from_mode(0o755))?)
}

/// Returns only if the machine has a fault.
async fn answer_tests(reducer: &Reducer<'_>, listener: &UnixListener) -> anyhow::Error {
    let mut answers = FuturesUnordered::new();
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => answers.push(answer(reducer, stream)),
                Err(error) => return error.into(),
            },
            Some(answered) = answers.next() => {
                if let Err(error) = answered {
                    return error;
                }
            }
        }
    }
}

/// A tool kills the tests that it no longer needs, so a broken connection is no error.
async fn answer(reducer: &Reducer<'_>, mut stream: UnixStream) -> Result<()> {
    let Ok(length) = stream.read_u64().await else { return Ok(()) };
    let mut candidate = vec![0; limits::OUTPUT_BYTES.min(length as usize)];
    if stream.read_exact(&mut candidate).await.is_err() {
        return Ok(());
    }
    let observation = tokio::select! {
        observation = reducer.test(&candidate) => observation?,
        _ = stream.read_u8() => return Ok(()),
    };
    let best = reducer.best();
    // cvise spreads a text over more lines before it removes some, and llvm-reduce adds comments.
    if let Some(observation) = &observation
        && candidate.len() < best.input.len()
        && (count_lines(&candidate) <= best.lines || candidate.len() < best.input.len() / 2)
    {
        // The tools need a test whose answers never change, so the threshold stays.
        reducer.keep(&candidate, observation)?;
    }
    _ = stream.write_u8(observation.is_some().into()).await;
    Ok(())
}

/// Runs the tool's test. `args` are the socket and the candidate's file.
pub(crate) fn main(args: &[OsString]) -> ExitCode {
    let [socket, file] = args else { return ExitCode::FAILURE };
    let ask = || {
        let candidate = std::fs::read(file)?;
        let mut stream = std::os::unix::net::UnixStream::connect(socket)?;
        stream.write_all(&(candidate.len() as u64).to_be_bytes())?;
        stream.write_all(&candidate)?;
        let mut answer = [0];
        stream.read_exact(&mut answer).map(|()| answer == [1])
    };
    if ask().unwrap_or(false) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
