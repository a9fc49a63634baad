//! Building a checkout, and running its compiler over a suite.

mod bench;
mod build;
pub(crate) mod cache;
pub(crate) mod capture;
mod counters;
mod descendants;
pub(crate) mod disk;
mod execution;
mod file;
mod file_digests;
pub(crate) mod host;
pub(crate) mod huge_pages;
pub(crate) mod launcher;
mod log;
mod meter;
mod native;
mod outputs;
mod process;
mod processor;
pub(crate) mod real;
mod recount;
mod rounds;
mod sizes;
mod suite;
mod toolchain;
mod trace;
mod valgrind;
pub(crate) mod whole;

use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bench::Places;
pub(crate) use bench::{Bench, Side};
pub(crate) use build::{BuildFailure, Reuse};
pub(crate) use execution::Method;
use globset::{Glob, GlobSet};
pub(crate) use log::Log;
pub(crate) use meter::{ChosenMeter, MeterChoice};
pub(crate) use outputs::Keeper;
pub(crate) use process::Limits;
pub(crate) use suite::suite_digest;
pub(crate) use toolchain::Toolchain;

use crate::model::digest;

/// Long enough to tell two setups apart, and short enough to show.
fn short_digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    format!("{:.16}", digest(parts))
}

/// A pipe has no length to ask for beforehand.
pub(crate) fn contents_up_to(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= limit, "the file is larger than {limit} bytes");
    Ok(bytes)
}

/// Whether a benchmark matches one of `globs`. No glob selects everything.
pub(crate) fn selection(globs: &[String]) -> Result<impl Fn(&str) -> bool + use<>> {
    let globs = GlobSet::new(globs.iter().map(|glob| Glob::new(glob)).collect::<Result<Vec<_>, _>>()?)?;
    Ok(move |benchmark: &str| globs.is_empty() || globs.is_match(benchmark))
}

/// Removes a file, a link or a folder, if it is there.
pub(crate) fn remove(path: &Path) -> Result<()> {
    let is_folder = path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir());
    match if is_folder { std::fs::remove_dir_all(path) } else { std::fs::remove_file(path) } {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other.with_context(|| format!("cannot remove {}", path.display())),
    }
}

fn renew_folder(path: &Path) -> Result<()> {
    remove(path)?;
    std::fs::create_dir_all(path).with_context(|| format!("cannot make {}", path.display()))
}

/// Fills the placeholders in one pass, so that a path which happens to hold one stays as it is.
fn fill(mut word: &str, places: &[(&str, &str)]) -> String {
    let mut filled = String::new();
    while let Some((at, name, text)) =
        places.iter().filter_map(|&(name, text)| Some((word.find(name)?, name, text))).min()
    {
        filled += &word[..at];
        filled += text;
        word = &word[at + name.len()..];
    }
    filled + word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filled_path_is_not_filled_again() {
        let places = [("{input}", "/s/{output}.ll"), ("{output}", "/o")];
        assert_eq!(fill("-x={output},{input},${HOME}", &places), "-x=/o,/s/{output}.ll,${HOME}");
    }
}
