//! What a generated program needs apart from being measured: a folder to run in, a check of its output, and a digest.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

use super::execution::Execution;
use super::file_digests::{checksum, short_digest};
use super::files::{read_with_limit, remove};
use super::fixed_paths::FixedPaths;
use super::manifest::EXPECTED_OUTPUT;
use crate::analysis::differing_lines;
use crate::formats::decode_text;
use crate::model::{Config, ProgramOutput, limits};
use crate::secrets;

/// Returns a fresh copy of the benchmark's folder, beside links to the rest of the suite. So what a program writes
/// neither changes the suite nor reaches the program's next execution.
pub(super) fn prepare_folder(fixed_paths: &FixedPaths, benchmark: &str) -> Result<PathBuf> {
    let suite = fixed_paths.kept.join("run");
    if !suite.exists() {
        std::fs::create_dir(&suite)?;
        for entry in std::fs::read_dir(&fixed_paths.suite)? {
            let entry = entry?;
            std::os::unix::fs::symlink(entry.path(), suite.join(entry.file_name()))?;
        }
    }
    let folder = suite.join(benchmark);
    refresh_copy(&fixed_paths.suite.join(benchmark), &folder).with_context(|| format!("cannot copy {benchmark}"))?;
    Ok(folder)
}

/// Makes `copy` equal to the folder `source`. Only the files that are new or have been written to are copied.
fn refresh_copy(source: &Path, copy: &Path) -> Result<()> {
    let is_intact = |entry: &DirEntry| {
        let original = entry.path().strip_prefix(copy).ok().and_then(|name| source.join(name).metadata().ok());
        original.zip(entry.metadata().ok()).is_some_and(|(original, own)| {
            let is_unwritten = own.len() == original.len() && own.modified().ok() == original.modified().ok();
            own.file_type() == original.file_type() && (own.is_dir() || is_unwritten)
        })
    };
    for entry in WalkDir::new(copy).follow_root_links(false).contents_first(true).into_iter().flatten() {
        if entry.path_is_symlink() || !is_intact(&entry) {
            remove(entry.path())?;
        }
    }
    // An entry that cannot be read, such as a link that leads nowhere, is of no use to the program either.
    for entry in WalkDir::new(source).follow_links(true).into_iter().flatten() {
        let target = copy.join(entry.path().strip_prefix(source)?);
        if entry.file_type().is_dir() {
            std::fs::create_dir_all(target)?;
        } else if entry.file_type().is_file() && !target.exists() {
            std::fs::copy(entry.path(), &target)?;
            std::fs::File::open(target)?.set_modified(entry.metadata()?.modified()?)?;
        }
    }
    Ok(())
}

/// The file that holds what a program must print.
pub(super) struct ExpectedOutput {
    name: String,
    bytes: Vec<u8>,
}

impl ExpectedOutput {
    pub(super) fn find(config: &Config, suite: &Path, benchmark: &str) -> Result<Option<ExpectedOutput>> {
        let name = match config.programs.get(benchmark) {
            Some(built) => built.expected.clone(),
            None => Some(format!("{benchmark}/{EXPECTED_OUTPUT}")).filter(|name| suite.join(name).exists()),
        };
        let Some(name) = name else { return Ok(None) };
        let bytes = read_with_limit(&suite.join(&name), limits::OUTPUT_BYTES);
        Ok(Some(ExpectedOutput { bytes: bytes.with_context(|| format!("cannot read the suite's {name}"))?, name }))
    }

    /// Returns the text of the failure, if the output is wrong. An editor may have given the expected text another
    /// encoding or other line ends, and may have added or removed its last line end.
    pub(super) fn check(&self, printed: &[u8]) -> Result<(), String> {
        let normalize = |text: &str| {
            let text = text.replace("\r\n", "\n");
            if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" }
        };
        if printed == self.bytes {
            return Ok(());
        }
        let decoded = decode_text(&self.bytes).ok();
        let expected = normalize(decoded.as_deref().unwrap_or(&String::from_utf8_lossy(&self.bytes)));
        let actual = normalize(&String::from_utf8_lossy(printed));
        let lines = match (expected == actual, decoded.is_some() && str::from_utf8(printed).is_ok()) {
            (true, true) => return Ok(()),
            (true, false) => "They differ in bytes that are not text.".into(),
            (false, _) => secrets::mask(&differing_lines(&expected, &actual)),
        };
        Err(format!("printed something other than {}:\n{lines}", self.name))
    }
}

/// Records one execution's output, so that it can be compared with another run's.
pub(super) fn record(printed: &[u8]) -> ProgramOutput {
    let mut kept = printed;
    if printed.len() > limits::KEPT_PROGRAM_OUTPUT_BYTES {
        kept = &printed[..limits::KEPT_PROGRAM_OUTPUT_BYTES];
        // Half a line would seem to differ from the other side's.
        kept = kept.iter().rposition(|&byte| byte == b'\n').map_or(kept, |end| &kept[..=end]);
    }
    let text = secrets::mask(&String::from_utf8_lossy(kept).replace('\0', "\u{FFFD}"));
    ProgramOutput { digest: short_digest([printed]), text, repeats: true }
}

/// Returns a digest of the files that a program is given and that it loads, as `traced`. Returns `None` if the program
/// may depend on the compiler in further ways, for example through an interpreter in the checkout.
pub(super) fn digest(
    execution: &Execution,
    traced: &[String],
    fixed_paths: &FixedPaths,
    config: &Config,
) -> Option<String> {
    let checkout = fixed_paths.checkout.to_string_lossy();
    let uses_checkout = execution.command.iter().any(|word| word.to_string_lossy().contains(&*checkout))
        || config.env.values().any(|value| value.contains("{checkout}"));
    let arguments = execution.command.iter().map(|word| execution.folder.join(word)).filter(|path| path.is_file());
    let mut files = Vec::from_iter(traced.iter().map(PathBuf::from).chain(arguments));
    let kept = fixed_paths.kept.canonicalize().ok()?;
    let has_generated_file = files.iter().any(|file| file.canonicalize().is_ok_and(|real| real.starts_with(&kept)));
    if uses_checkout || traced.is_empty() || !has_generated_file {
        return None;
    }
    // A library that the program has closed again is not in the trace.
    if config.build.is_some() {
        let built = WalkDir::new(execution.folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        files
            .extend(built.filter(|entry| entry.file_name().to_string_lossy().contains(".so")).map(DirEntry::into_path));
    }
    let mut checksums = files.iter().map(|file| checksum(file).ok()).collect::<Option<Vec<_>>>()?;
    checksums.sort();
    Some(short_digest(checksums))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(expected: &[u8], printed: &[u8]) -> Result<(), String> {
        ExpectedOutput { name: "e.txt".into(), bytes: expected.into() }.check(printed)
    }

    #[test]
    fn an_editor_may_change_the_line_ends_of_the_expected_output_but_nothing_else() {
        let utf16 = Vec::from_iter("\u{FEFF}a\r\nb\r\n".encode_utf16().flat_map(u16::to_le_bytes));
        for expected in [&b"a\nb\n"[..], b"a\r\nb\r\n", b"\xEF\xBB\xBFa\nb", &utf16] {
            assert_eq!(check(expected, b"a\nb\n"), Ok(()));
        }
        assert_eq!(check(b"a\nb\n", b"a\nc\n").unwrap_err(), "printed something other than e.txt:\nline 2:\n- b\n+ c");
        assert!(check(b"a\n", b"a \n").is_err() && check(b"a\n", b"").is_err() && check(b"\xFF", b"\xFE").is_err());
    }
}
