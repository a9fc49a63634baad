//! The real suite as C sources. Most libraries get a driver, which makes them a program that does real work.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::measure::capture::invocation::CompilerInvocation;
use crate::measure::capture::{CapturedCommand, destination};
use crate::measure::import::{self, CompileCommand};
use crate::measure::manifest::EXPECTED_OUTPUT;

const DRIVER_HEADER: &str = include_str!("drivers/driver.h");
const DRIVERS: [(&str, &str); 8] = [
    ("bzip2", include_str!("drivers/bzip2.c")),
    ("lua", include_str!("drivers/lua.c")),
    ("lzma", include_str!("drivers/lzma.c")),
    ("pcre2", include_str!("drivers/pcre2.c")),
    ("sqlite", include_str!("drivers/sqlite.c")),
    ("webp", include_str!("drivers/webp.c")),
    ("zlib", include_str!("drivers/zlib.c")),
    ("zstd", include_str!("drivers/zstd.c")),
];
/// These follow the crates' own flags. zstd has one file of assembly, which a suite of C leaves out.
const FLAGS: [&str; 2] = ["-O2", "-DZSTD_DISABLE_ASM"];

/// All that the suite depends on, apart from the crates.
pub(super) fn recipe() -> impl Iterator<Item = &'static str> {
    DRIVERS.into_iter().map(|(_, text)| text).chain([DRIVER_HEADER]).chain(FLAGS)
}

/// Makes `suite` from the commands of the crates' builds. `benchmarks` gives the benchmark of each package.
pub(super) fn store(
    captured: Vec<CapturedCommand>,
    benchmarks: &[(&str, &str)],
    scratch: &Path,
    suite: &Path,
    progress: &(dyn Fn(u64, u64) + Sync),
) -> Result<()> {
    let mut commands = Vec::new();
    for (package, benchmark) in benchmarks {
        let mut own = Vec::from_iter(captured.iter().filter(|command| command.package.as_deref() == Some(package)));
        ensure!(!own.is_empty(), "{package} compiled no C; check `[env]` and `[target]` in cargo's config");
        own.sort_by_key(|command| command.words.last());
        let folder = scratch.join("sources").join(benchmark);
        let mut own = link_into(&folder, &own, benchmark, scratch)?;
        if let Some((_, text)) = DRIVERS.iter().find(|(name, _)| name == benchmark) {
            std::fs::write(folder.join("driver.h"), DRIVER_HEADER)?;
            std::fs::write(folder.join("driver.c"), text)?;
            own.push(driver_command(&own));
        }
        commands.append(&mut own);
    }
    let imported = import::import(&commands, "", progress)?;
    destination::store(&imported.benchmarks, suite)?;
    for (benchmark, _) in DRIVERS {
        let program =
            imported.programs.get(benchmark).with_context(|| format!("the driver of {benchmark} does not link"))?;
        let output = Command::new(program).stdin(Stdio::null()).output()?;
        let log = String::from_utf8_lossy(&output.stdout);
        ensure!(output.status.success(), "the driver of {benchmark} ended with {}.\n{log}", output.status);
        std::fs::write(suite.join(benchmark).join(EXPECTED_OUTPUT), output.stdout)?;
    }
    Ok(())
}

/// A crate's sources are in cargo's folder, and the files that it generates are in `scratch`. Links bring both into
/// `folder`, so that the names in the suite do not depend on the machine. Returns the commands that use these links.
fn link_into(
    folder: &Path,
    commands: &[&CapturedCommand],
    benchmark: &str,
    scratch: &Path,
) -> Result<Vec<CompileCommand>> {
    std::fs::create_dir_all(folder)?;
    let registry = commands[0].folder.parent().context("a crate has no parent folder")?;
    let build = scratch.join("target/debug/build");
    let link = |word: &str| -> Result<String> {
        for (parent, is_generated) in [(build.as_path(), true), (registry, false)] {
            let Some((before, rest)) = word.split_once(&format!("{}/", parent.display())) else { continue };
            let (first, rest) = rest.split_once('/').unwrap_or((rest, ""));
            let name = if is_generated { "generated" } else { first };
            if !folder.join(name).exists() {
                std::os::unix::fs::symlink(parent.join(first), folder.join(name))?;
            }
            return Ok(format!("{before}{}", folder.join(name).join(rest).display()));
        }
        Ok(word.into())
    };
    let mut linked = Vec::new();
    for command in commands {
        let words = command.words.iter().filter(|word| !word.starts_with("-g") && !word.starts_with("-O"));
        let mut words = words.map(|word| link(word)).collect::<Result<Vec<_>>>()?;
        words.retain(|word| word != "-fno-omit-frame-pointer" && word != "-mno-omit-leaf-frame-pointer");
        words.extend(FLAGS.map(String::from));
        let working_folder = link(&command.folder.to_string_lossy())?.into();
        linked.push(CompileCommand { folder: working_folder, words, target: Some(benchmark.into()) });
    }
    Ok(linked)
}

/// The driver is compiled like the library's first file, and finds headers beside any of the library's sources.
fn driver_command(library: &[CompileCommand]) -> CompileCommand {
    let parse =
        |command: &CompileCommand| CompilerInvocation::parse(command.words[1..].iter().map(Into::into).collect());
    let mut folders = BTreeSet::new();
    for command in library {
        folders
            .extend(parse(command).sources.iter().map(|source| command.folder.join(&source.path).with_file_name("")));
    }
    let first = &library[0];
    let mut words = vec![first.words[0].clone()];
    words.extend(parse(first).flags.iter().map(|flag| flag.to_string_lossy().into_owned()));
    words.extend(folders.iter().map(|folder| format!("-I{}", folder.display())));
    words.push("../driver.c".into());
    CompileCommand { words, ..first.clone() }
}
