//! The executables that `CC` and `CXX` name.
//!
//! They are scripts in the cache, and not in a temporary folder, because CMake and `configure` remember their compiler.
//! A later capture finds the script still there. Outside a capture, the script runs the plain compiler.

use std::ffi::OsString;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::clang::Clang;
use super::request::INBOX_VARIABLE;
use super::wrapper::SUBCOMMAND;
use crate::measure::cache;
use crate::measure::file_digests::short_digest;

/// The real compilers behind `CC` and `CXX`.
pub(crate) struct Compilers {
    c: PathBuf,
    cxx: PathBuf,
    /// What the command of the C++ compiler continues with.
    cxx_mode: &'static str,
}

impl Compilers {
    /// Without a `clang`, the compilers are the system's `cc` and `c++`. A missing `c++` matters only to a build that
    /// runs it.
    pub(crate) fn of(clang: Option<&Clang>) -> Result<Compilers> {
        if let Some(clang) = clang {
            return Ok(Compilers { c: clang.path.clone(), cxx: clang.path.clone(), cxx_mode: " --driver-mode=g++" });
        }
        let c =
            which::which("cc").context("there is no cc on PATH; install a C compiler, or name a clang with --clang")?;
        Ok(Compilers { c, cxx: which::which("c++").unwrap_or("c++".into()), cxx_mode: "" })
    }
}

/// Writes the scripts, and returns the variables that lead a build to them.
pub(super) fn install(compilers: &Compilers) -> Result<Vec<(&'static str, OsString)>> {
    let optrack = std::env::current_exe()?;
    let optrack = optrack.as_os_str().as_bytes();
    let [c, cxx] = [&compilers.c, &compilers.cxx].map(|path| path.as_os_str().as_bytes());
    let folder = cache::folder()?.join("compilers").join(short_digest([optrack, c, cxx]));
    let optrack = shlex::bytes::try_quote(optrack)?;
    // Makefiles expand `$(CC)` unquoted, so a path with a space or the like has to be found through `PATH`.
    let is_plain = folder.as_os_str().as_bytes().iter().all(|c| c.is_ascii_alphanumeric() || b"/._-+".contains(c));
    let mut variables = Vec::new();
    for (variable, name, compiler, mode) in
        [("CC", "optrack-cc", c, ""), ("CXX", "optrack-c++", cxx, compilers.cxx_mode)]
    {
        let compile = [&shlex::bytes::try_quote(compiler)?, mode.as_bytes(), b" \"$@\"\n"].concat();
        let start = format!("#!/bin/sh\n[ -n \"${INBOX_VARIABLE}\" ] || exec ");
        let wrap = format!(" {SUBCOMMAND} \"${INBOX_VARIABLE}\" ");
        let script = [start.as_bytes(), &compile, b"exec ", &optrack, wrap.as_bytes(), &compile].concat();
        write_script(&folder, name, &script).with_context(|| format!("cannot write to {}", folder.display()))?;
        variables.push((variable, if is_plain { folder.join(name).into() } else { name.into() }));
    }
    if !is_plain {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths([folder.clone()].into_iter().chain(std::env::split_paths(&path)));
        let advice = || format!("cannot put {} on PATH; set XDG_CACHE_HOME to another folder", folder.display());
        variables.push(("PATH", path.with_context(advice)?));
    }
    Ok(variables)
}

/// Another capture may be running the script, so it is replaced in one step.
fn write_script(folder: &Path, name: &str, text: &[u8]) -> Result<()> {
    if std::fs::read(folder.join(name)).is_ok_and(|old| old == text) {
        return Ok(());
    }
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o755)).tempfile_in(folder)?;
    file.write_all(text)?;
    Ok(file.into_temp_path().persist(folder.join(name))?)
}
