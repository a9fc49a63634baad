//! The process that a build runs as `CC` or `CXX`: it compiles as asked, and then records the command or
//! compiles once more to IR.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};

use super::inbox::{CapturedCommand, CapturedUnit, Inbox};
use super::invocation::{CompilerInvocation, SourceFile};
use super::request::{CaptureRequest, PACKAGE_VARIABLE};
use super::response;
use crate::measure::helper_process::{ERROR_STATUS, shell_exit_code};

pub(crate) const SUBCOMMAND: &str = "__capture";

/// `args` are the inbox, the clang, and clang's arguments.
pub(crate) fn main(args: &[OsString]) -> ExitCode {
    let [inbox, clang, args @ ..] = args else { return ExitCode::from(ERROR_STATUS) };
    let inbox = Inbox::at(inbox.as_ref());
    compile(&inbox, clang, args).unwrap_or_else(|error| {
        eprintln!("optrack: {error:#}");
        // The build may ignore the error, so the inbox records it. If that fails too, only the exit status reports the
        // error.
        let _ = inbox.note_failure(&format!("{error:#}"));
        ExitCode::from(ERROR_STATUS)
    })
}

fn compile(inbox: &Inbox, clang: &OsStr, args: &[OsString]) -> Result<ExitCode> {
    let request = inbox.request()?;
    inbox.note_call()?;
    let status = Command::new(clang).args(args).args(&request.object_flags).status();
    let status = status.with_context(|| format!("cannot start {}", clang.display()))?;
    if !status.success() {
        return Ok(ExitCode::from(shell_exit_code(status)));
    }
    let folder = std::env::current_dir()?;
    let args = response::expand(args)?;
    let invocation = CompilerInvocation::parse(args.clone());
    if request.only_commands {
        let is_compiled = |source: &SourceFile| source.path.is_file() && !invocation.is_probe(&source.path, &folder);
        if invocation.sources.iter().any(is_compiled) {
            let words = [clang].into_iter().chain(args.iter().map(OsString::as_os_str));
            let words = words.map(|word| word.to_string_lossy().into_owned()).collect();
            let package = std::env::var(PACKAGE_VARIABLE).ok().filter(|name| !name.is_empty());
            inbox.add_command(&CapturedCommand { package, folder, words })?;
        }
        return Ok(ExitCode::SUCCESS);
    }
    // `/dev/null` and pipes are not source files.
    for source in invocation.sources.iter().filter(|source| source.path.is_file()) {
        if invocation.is_probe(&source.path, &folder) {
            continue;
        }
        let unit = CapturedUnit {
            package: std::env::var(PACKAGE_VARIABLE).ok(),
            source: source.path.canonicalize()?.to_string_lossy().into(),
            object: folder.join(&invocation.output).to_string_lossy().into(),
        };
        let args = ir_arguments(&request, &invocation, source, &folder);
        let added = inbox.add(&unit, |ir| emit(clang, &args, ir));
        added.with_context(|| format!("cannot make IR of {}", unit.source))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn ir_arguments(
    request: &CaptureRequest,
    invocation: &CompilerInvocation,
    source: &SourceFile,
    folder: &Path,
) -> Vec<OsString> {
    let mut args = invocation.flags.clone();
    args.retain(|flag| !(request.no_debug_flags && flag.as_bytes().starts_with(b"-g")));
    args.extend(request.ir_flags.iter().map(OsString::from));
    // The build has shown its warnings already, and its linker flags are unused here.
    args.extend(["-w", "-Qunused-arguments", "-S", "-emit-llvm"].map(OsString::from));
    args.extend(source.language.iter().flat_map(|language| ["-x".into(), language.into()]));
    let is_like_option = source.path.as_os_str().as_bytes().starts_with(b"-");
    args.push(Path::new(if is_like_option { "." } else { "" }).join(&source.path).into());
    if request.relative_paths
        && let Some(parent) = folder.parent()
    {
        for arg in &mut args {
            if let Ok(rest) = Path::new(arg).strip_prefix(parent) {
                *arg = PathBuf::from("..").join(rest).into();
            }
        }
    }
    args
}

fn emit(clang: &OsStr, args: &[OsString], ir: &Path) -> Result<()> {
    let output = Command::new(clang).args(args).arg("-o").arg(ir).stdin(Stdio::null()).output()?;
    let log = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "clang ended with {}.\n{}", output.status, log.trim_end());
    ensure!(ir.is_file(), "clang wrote nothing");
    Ok(())
}
