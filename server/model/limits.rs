//! How large an input may be, and what a name may hold. `docs/api.md` lists the same figures.

pub(crate) const BODY_BYTES: usize = 64 << 20;
/// A stored run, as an export writes it.
pub(crate) const EXPORTED_RUN_BYTES: usize = 96 << 20;
/// An import must take the longest line of an export, which is such a run or an artifact in base64.
pub(crate) const IMPORT_BYTES: usize = 128 << 20;
/// The runs in one reply.
pub(crate) const REPLY_BYTES: usize = 128 << 20;
/// A result file that a command reads.
pub(crate) const FILE_BYTES: usize = 1 << 30;
pub(crate) const RUNS_PER_BODY: usize = 10_000;
pub(crate) const RESULTS_PER_RUN: usize = 200_000;
pub(crate) const METRICS_PER_RUN: usize = 10_000;
pub(crate) const SAMPLES_PER_VALUE: usize = 1_000;
/// Pairs of a config and a machine.
pub(crate) const STREAMS_PER_PROJECT: usize = 500;
pub(crate) const SETUP_KEYS: usize = 64;
pub(crate) const NAME_BYTES: usize = 1_000;
/// An error, a log, a subject or an author.
const TEXT_BYTES: usize = 256 << 10;
/// How much of a program's output a run keeps.
pub(crate) const KEPT_PROGRAM_OUTPUT_BYTES: usize = 16 << 10;
/// One output or file of remarks, before compression.
pub(crate) const OUTPUT_BYTES: usize = 64 << 20;
/// The outputs of one job, compressed.
pub(crate) const UPLOADED_BYTES_PER_JOB: u64 = 2 << 30;
/// The range of a value other than zero. Within it, no sum, square or ratio of values overflows.
pub(crate) const MAGNITUDE: std::ops::RangeInclusive<f64> = 1e-100..=1e100;
/// The rows of one comparison, over all its tables.
pub(crate) const COMPARED_ROWS: usize = 1_000_000;
/// The rows of one comparison on a server, where one request must not take the memory of the others.
pub(crate) const SERVED_ROWS: usize = 300_000;
/// The results times the metrics of one comparison.
pub(crate) const COMPARED_VALUES: usize = 20_000_000;

/// How many cores to size pools and limits for.
pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(2, |cores| cores.get().clamp(2, 32))
}

/// Checks that `name` can name a commit, config, machine, benchmark, file or metric.
pub(crate) fn check_name(name: &str) -> Result<(), String> {
    if name.trim().is_empty() {
        Err("must not be empty".into())
    } else if name.len() > NAME_BYTES {
        Err(format!("is {} bytes long; the limit is {NAME_BYTES}", name.len()))
    } else if name.contains(char::is_control) {
        Err(format!("{name:?} holds a control character"))
    } else {
        Ok(())
    }
}

/// Checks that `text` can be stored. PostgreSQL cannot hold a NUL.
pub(crate) fn check_text(text: &str) -> Result<(), String> {
    if text.len() > TEXT_BYTES {
        Err(format!("is {} bytes long; the limit is {TEXT_BYTES}", text.len()))
    } else if text.contains('\0') {
        Err("holds a NUL character".into())
    } else {
        Ok(())
    }
}

pub(crate) fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

/// A project's name is a path segment in URLs and a folder's name on workers.
pub(crate) fn check_project_name(name: &str) -> Result<(), String> {
    const ROUTES: [&str; 5] = ["api", "compare.php", "healthz", "metrics", "static"];
    let well_formed = name.len() <= 64 && name.starts_with(|c: char| c.is_ascii_alphanumeric()) && is_plain_name(name);
    if !well_formed {
        Err(format!(
            "{name:?} cannot name a project: use up to 64 letters, digits, `-`, `_` and `.`, not starting with a sign"
        ))
    } else if ROUTES.contains(&name) {
        Err(format!("{name:?} cannot name a project: the server uses /{name} itself"))
    } else {
        Ok(())
    }
}
