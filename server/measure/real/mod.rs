//! The real suite: the C libraries that some pinned crates carry, captured into the user's cache.
//!
//! The cache has a folder for each recipe, and that folder has a suite for each clang. The link `current` leads to the
//! suite that was last asked for, so measuring needs no clang.

mod sources;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use super::cache;
use super::capture::{Capture, CaptureRequest, Clang, Compilers, destination};
use super::host::HostLock;
use super::launcher::LaunchMode;
use super::log::OutputLog;
use super::process::{Launch, ProcessLimits};
use crate::model::{SuiteSource, digest};

const MANIFEST: &str = include_str!("crates.toml");
const LOCK_FILE: &str = include_str!("crates.lock");
const BENCHMARKS: [(&str, &str); 9] = [
    ("bzip2-sys", "bzip2"),
    ("libsqlite3-sys", "sqlite"),
    ("libwebp-sys", "webp"),
    ("libz-sys", "zlib"),
    ("lzma-sys", "lzma"),
    ("mlua-sys", "lua"),
    ("pcre2-sys", "pcre2"),
    ("tree-sitter-c", "tree-sitter-c"),
    ("zstd-sys", "zstd"),
];
/// The number of files on x86-64. Only the progress bar uses this number.
const FILES: u64 = 319;
const IR_FLAGS: &str = if cfg!(target_arch = "x86_64") {
    "-O2 -fno-slp-vectorize -fno-vectorize -march=x86-64-v3"
} else {
    "-O2 -fno-slp-vectorize -fno-vectorize"
};
/// The crates choose their C flags by cargo's profile, so these variables override the user's configuration of cargo.
const VARIABLES: [&str; 7] = [
    "PCRE2_SYS_STATIC=1",
    "CARGO_PROFILE_DEV_DEBUG=true",
    "CARGO_PROFILE_DEV_OPT_LEVEL=0",
    "CARGO_ENCODED_RUSTFLAGS=",
    "RUSTC_WRAPPER=",
    "CARGO_TARGET_DIR=target",
    "CARGO_BUILD_BUILD_DIR=target",
];
/// The user's variables with these prefixes would change what is compiled, or which compiler is used.
const REMOVED_VARIABLE_PREFIXES: &str = "CC_ CFLAGS HOST_C TARGET_C CRATE_CC_ CARGO_BUILD_TARGET CARGO_PROFILE_ \
    LIBSQLITE3_ SQLITE_ LIBZ_ PCRE2_ ZSTD_";
const CURRENT: &str = "current";
const TIME_LIMIT: Duration = Duration::from_secs(4 * 3600);
const TICK: Duration = Duration::from_millis(250);

/// The two forms of the real suite.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RealSuite {
    Ir,
    /// The libraries' C sources, most of them with a driver.
    Sources,
}

impl RealSuite {
    pub(crate) fn of(source: &SuiteSource) -> Option<RealSuite> {
        match source {
            SuiteSource::Real => Some(RealSuite::Ir),
            SuiteSource::RealSources => Some(RealSuite::Sources),
            _ => None,
        }
    }

    fn recipe_folder(self) -> Result<PathBuf> {
        let mut parts = Vec::from_iter([MANIFEST, LOCK_FILE, IR_FLAGS].into_iter().chain(VARIABLES));
        if self == RealSuite::Sources {
            parts.extend(sources::recipe());
        }
        Ok(cache::folder()?.join(format!("real-{:.8}", digest(parts))))
    }

    /// Where the suite is, once it has been built.
    pub(crate) fn folder(self) -> Result<PathBuf> {
        let recipe = self.recipe_folder()?;
        let suite = fs::read_link(recipe.join(CURRENT)).map(|name| recipe.join(name));
        let flag = if self == RealSuite::Sources { " --sources" } else { "" };
        let missing =
            || format!("the real suite has not been built on this machine; run `optrack suite build real{flag}`");
        suite.ok().filter(|suite| suite.is_dir()).with_context(missing)
    }

    /// Builds the suite unless it exists. Without a `clang`, the system's compiler builds the sources. `progress` is
    /// called with the number of finished files and the total. Dropping the future kills the build and removes its files.
    pub(crate) async fn build(self, clang: Option<&Clang>, progress: &(dyn Fn(u64, u64) + Sync)) -> Result<PathBuf> {
        let recipe = self.recipe_folder()?;
        let identity = clang.map_or("cc", |clang| &clang.identity);
        let suite = recipe.join(identity);
        if self.folder().is_ok_and(|current| current == suite) {
            return Ok(suite);
        }
        let cannot_write = || format!("cannot write to {}", recipe.display());
        let _lock = lock(&recipe).await.with_context(cannot_write)?;
        let scratch = Scratch::new(recipe.join("scratch")).with_context(cannot_write)?;
        if !suite.is_dir() {
            let made = scratch.0.join("suite");
            let capture = capture(self, &Compilers::of(clang)?, &scratch.0, progress).await?;
            match self {
                RealSuite::Ir => store_ir(&capture, &made)?,
                RealSuite::Sources => sources::store(capture.commands()?, &BENCHMARKS, &scratch.0, &made, progress)?,
            }
            fs::rename(made, &suite).with_context(cannot_write)?;
        }
        let link = scratch.0.join(CURRENT);
        let linked = std::os::unix::fs::symlink(identity, &link);
        linked.and_then(|()| fs::rename(link, recipe.join(CURRENT))).with_context(cannot_write)?;
        Ok(suite)
    }
}

/// The system releases the lock when the file is closed, however the process ends.
async fn lock(recipe: &Path) -> Result<fs::File> {
    fs::create_dir_all(recipe)?;
    let file = fs::File::create(recipe.join("lock"))?;
    let mut has_told = false;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(fs::TryLockError::Error(error)) => return Err(error.into()),
            Err(fs::TryLockError::WouldBlock) if has_told => tokio::time::sleep(TICK).await,
            Err(fs::TryLockError::WouldBlock) => {
                tracing::warn!("waiting for another `optrack suite build real` to end");
                has_told = true;
            }
        }
    }
}

/// A temporary folder for the process that holds the lock. Its name is fixed, so that the next build removes what a
/// killed build has left.
struct Scratch(PathBuf);

impl Scratch {
    fn new(folder: PathBuf) -> Result<Scratch> {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir(&folder)?;
        Ok(Scratch(folder))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

async fn capture(
    form: RealSuite,
    compilers: &Compilers,
    scratch: &Path,
    progress: &dyn Fn(u64, u64),
) -> Result<Capture> {
    ensure!(
        which::which("cargo").is_ok(),
        "there is no cargo on PATH, which fetches and builds the suite's sources; install Rust with rustup"
    );
    for (name, text) in [("Cargo.toml", MANIFEST), ("Cargo.lock", LOCK_FILE), ("empty.rs", "")] {
        fs::write(scratch.join(name), text).with_context(|| format!("cannot write to {}", scratch.display()))?;
    }
    let words = |flags: &str| flags.split(' ').map(String::from).collect();
    // Nothing runs the objects, so they are made the quickest way.
    let request = CaptureRequest {
        only_commands: form == RealSuite::Sources,
        ir_flags: words(IR_FLAGS),
        object_flags: words("-g0 -O0"),
        no_debug_flags: true,
        relative_paths: true,
    };
    let capture = Capture::new(compilers, &request, scratch)?;
    let command = cargo_command(&capture);
    let limits = ProcessLimits::new(TIME_LIMIT.as_secs(), None);
    let log = OutputLog::for_builds();
    let launch = Launch {
        command: &command,
        folder: scratch,
        environment: None,
        limits,
        mode: LaunchMode::Plain,
        log: Some(&log),
        printed: None,
    };
    let _host_lock = HostLock::for_build().await?;
    let report = async {
        loop {
            progress(capture.files_so_far() as u64, FILES);
            tokio::time::sleep(TICK).await;
        }
    };
    let ended = tokio::select! {
        ended = launch.run() => ended?,
        never = report => never,
    };
    ended.map_err(|failure| anyhow!("cannot build the real suite: cargo {}", failure.text))?;
    Ok(capture)
}

fn store_ir(capture: &Capture, suite: &Path) -> Result<()> {
    let mut captured = capture.finish(|package| package.unwrap_or_default().into())?;
    let benchmarks = BENCHMARKS.iter().map(|(package, benchmark)| {
        let advice = || format!("{package} compiled no C with clang; check `[env]` and `[target]` in cargo's config");
        Ok((benchmark.to_string(), captured.remove(*package).with_context(advice)?))
    });
    destination::store(&benchmarks.collect::<Result<_>>()?, suite)
}

fn cargo_command(capture: &Capture) -> Vec<OsString> {
    let mut command = vec![OsString::from("env")];
    for (name, _) in std::env::vars_os() {
        if REMOVED_VARIABLE_PREFIXES.split(' ').any(|start| name.to_string_lossy().starts_with(start)) {
            command.extend(["-u".into(), name]);
        }
    }
    command.extend(capture.environment.iter().map(|(name, value)| [name.as_ref(), &**value].join("=".as_ref())));
    command.extend(VARIABLES.into_iter().chain(["cargo", "build", "--locked", "--quiet"]).map(OsString::from));
    command
}
