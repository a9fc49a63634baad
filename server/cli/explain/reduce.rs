//! `optrack reduce` shrinks a file for as long as the new compiler stays worse on it, or fails on it as it did.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, bail, ensure};

use super::workbench::{Workbench, WorkbenchFlags, until_interrupted};
use crate::cli::terminal::{interruption, print};
use crate::explain::reduce::{ReduceRequest, Reduced, Reduction, count_lines, reduce};
use crate::explain::{NO_REDUCING_IN_WHOLE_BUILDS, Unexplainable};
use crate::measure::trials::{CommandFiles, FileTrials};
use crate::model::{DEFAULT_EXPLAIN_SECONDS, INSTRUCTIONS, Percent, SIZE, abridged_list};
use crate::report::printable;
use crate::report::words::count;

#[derive(clap::Args)]
pub(crate) struct ReduceArgs {
    /// The old revision
    old: String,
    /// The new revision
    new: String,
    /// The metric that must stay worse, unless the new compiler fails [default: instructions, or task-clock with the
    /// meter `time`]
    #[arg(long = "stat", value_name = "METRIC")]
    metric_name: Option<String>,
    /// It must stay worse by more than this, and by most of what it was
    #[arg(long, value_name = "PERCENT", default_value = "1%")]
    above: Percent,
    /// Stop this long after the compilers are built
    #[arg(long, default_value_t = DEFAULT_EXPLAIN_SECONDS)]
    seconds: u64,
    /// Where to write the smallest input so far
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    workbench: WorkbenchFlags,
}

pub(crate) async fn main(options: ReduceArgs) -> Result<()> {
    let output = std::path::absolute(&options.output)?;
    ensure!(
        output.parent().is_some_and(Path::is_dir) && !output.is_dir(),
        "-o: cannot write a file at {}",
        output.display()
    );
    let workbench = Workbench::open(&options.workbench).await?;
    ensure!(!workbench.project.has_whole_build(), NO_REDUCING_IN_WHOLE_BUILDS);
    let built = until_interrupted(workbench.build_both([&options.old, &options.new])).await?;
    let harness = workbench.harness();
    let default_metric = if harness.meter.meter.counts_instructions() { INSTRUCTIONS } else { "task-clock" };
    let metric_names = [options.metric_name.clone().unwrap_or(default_metric.into())];
    let mut interrupted = std::pin::pin!(interruption()?);
    let mut was_interrupted = false;
    let mut reasons = Vec::new();
    // The first config that has the file and shows the difference is taken.
    for configs in &workbench.project.config_pairs {
        let sides = workbench.sides(built.each_ref(), configs);
        let file = match harness.inputs(&sides[1]).as_deref() {
            Ok([name]) => harness.trials(sides.each_ref(), name)?,
            Ok(names) => bail!("choose one file with --benchmark and --file; there are {}", abridged_list(names)),
            Err(error) => {
                reasons.push(format!("in {}, {error:#}", configs[1]));
                continue;
            }
        };
        ensure!(output.canonicalize().ok() != Some(file.original_path()), "-o: that is the suite's own file");
        let shown_lines = AtomicUsize::new(usize::MAX);
        let on_better = |best: &Reduced| {
            // Without a progress bar, a line is printed whenever a tenth has gone.
            if !workbench.session.shows_bar() && best.lines <= shown_lines.load(Ordering::Relaxed) / 10 * 9 {
                shown_lines.store(best.lines, Ordering::Relaxed);
                workbench.session.say(&format!("{}: {}", count(best.lines, "line"), best.effect));
            }
            replace_file(&output, &best.input).with_context(|| format!("cannot write {}", output.display()))
        };
        let request = ReduceRequest {
            metric_names: &metric_names,
            above: options.above,
            seconds: options.seconds,
            head_start: None,
            on_better: &on_better,
        };
        let stop = async {
            (&mut interrupted).await;
            was_interrupted = true;
        };
        match reduce(&harness, &file, request, stop).await {
            Ok(reduction) => {
                workbench.session.hide_bar();
                return print(printable(&describe(&file, &reduction, &output, was_interrupted)?));
            }
            Err(_) if was_interrupted => bail!("interrupted"),
            Err(error) if error.is::<Unexplainable>() => reasons.push(format!("in {}, {error}", configs[1])),
            Err(error) => return Err(error),
        }
    }
    bail!("{}", reasons.join("\n"))
}

/// The file is renamed into place, so that it is whole however the process ends.
fn replace_file(path: &Path, content: &[u8]) -> Result<()> {
    // A device such as /dev/null must not be replaced.
    if path.exists() && !path.is_file() {
        return Ok(std::fs::write(path, content)?);
    }
    let readable = std::os::unix::fs::PermissionsExt::from_mode(0o666);
    let mut file = tempfile::Builder::new().permissions(readable).tempfile_in(path.parent().unwrap_or(path))?;
    file.write_all(content)?;
    file.persist(path)?;
    Ok(())
}

fn describe(file: &FileTrials, reduction: &Reduction, output: &Path, was_interrupted: bool) -> Result<String> {
    let mut lines = vec![
        format!(
            "Reduced {} from {} to {} in {}, and wrote {}.",
            file.name(),
            count(count_lines(&file.original), "line"),
            reduction.best.lines,
            count(reduction.trials, "trial"),
            output.display()
        ),
        reduction.best.effect.clone(),
    ];
    if was_interrupted {
        lines.push("The search was interrupted, so a smaller input may exist.".into());
    } else if !reduction.is_complete {
        lines.push("The time ran out, so a smaller input may exist; --seconds allows more.".into());
    }
    lines.extend(reduction.notes.iter().cloned());
    lines.push("These commands show the difference, first with the old compiler and then with the new:".into());
    for (side, name) in ["old", "new"].into_iter().enumerate() {
        lines.push(format!(
            "  {}",
            command(file, side, reduction.metric_name.as_deref(), &output.with_added_extension(name))?
        ));
    }
    Ok(lines.join("\n") + "\n")
}

/// `stem` is the reduced input's path with one more extension, and names the files that the command writes.
fn command(file: &FileTrials, side: usize, metric_name: Option<&str>, stem: &Path) -> Result<String> {
    const COUNTING: &str =
        "valgrind --tool=cachegrind --cache-sim=no --trace-children=yes --cachegrind-out-file=/dev/null";
    let files = CommandFiles {
        input: stem.with_extension(""),
        output: stem.with_added_extension("out"),
        stats: stem.with_added_extension("json"),
    };
    let quote = |path: &Path| anyhow::Ok(shlex::try_quote(&path.to_string_lossy())?.into_owned());
    let prefixed = |prefix| file.shell_command(side, prefix, &files);
    Ok(match metric_name {
        None => prefixed("")?,
        Some(INSTRUCTIONS) => prefixed(COUNTING)?,
        Some("size-file") => format!("{} && wc -c {}", prefixed("")?, quote(&files.output)?),
        Some(name) if name.starts_with(SIZE) => format!("{} && size -A {}", prefixed("")?, quote(&files.output)?),
        Some(name) if name.contains('.') => format!("rm -f {1} && {0} && cat {1}", prefixed("")?, quote(&files.stats)?),
        Some(_) => format!("time {}", prefixed("")?),
    })
}
