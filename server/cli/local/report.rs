//! Writes the runs, prints their comparison, and chooses the exit status.

use std::process::ExitCode;

use anyhow::{Context, Result, bail};

use super::flags::LocalFlags;
use crate::cli::sides;
use crate::cli::terminal::print;
use crate::formats::write_runs;
use crate::model::{CompareOptions, Comparison, Run};
use crate::report::{Format, overview, printable};

/// `old` is empty if there is no base.
pub(crate) fn report([old, new]: [Vec<Run>; 2], options: &LocalFlags) -> Result<ExitCode> {
    let is_overview = !old.is_empty()
        && !options.all
        && options.metric_names.is_empty()
        && matches!(options.format, Format::Text | Format::Markdown);
    if !is_overview {
        warn_of_failures(old.iter().chain(&new));
    }
    for (file, runs) in [(&options.output, &new), (&options.base_output, &old)] {
        if let Some(file) = file {
            std::fs::write(file, write_runs(runs)?).with_context(|| format!("cannot write {}", file.display()))?;
        }
    }
    let has_only_failures = new.iter().all(|run| run.results.failures.len() == run.results.names.len());
    let mut reasons = Ok(Vec::new());
    if !old.is_empty() {
        let across_configs = old[0].stream != new[0].stream;
        let wanted = CompareOptions { metric_names: options.metric_names.clone(), ..CompareOptions::default() };
        let comparison = sides::of_runs(old, new, across_configs, &wanted)?;
        reasons = options.gate_flags.gate().judge(&comparison);
        print(match options.format {
            Format::Text if is_overview => overview::text(&comparison, &reasons),
            Format::Markdown if is_overview => overview::markdown(&comparison, &reasons, None, usize::MAX),
            format => format.render(&comparison)?,
        })?;
        warn_of_imprecision(&comparison, options);
    } else if options.output.is_none() {
        print(write_runs(&new)?)?;
    }
    // If the gate has failed because the base compiled these files, the gate's answer is reported instead of an error.
    if has_only_failures && !reasons.as_ref().is_ok_and(|reasons| !reasons.is_empty()) {
        bail!("every file failed, so nothing was measured");
    }
    sides::gate_exit_code(reasons)
}

fn warn_of_failures<'a>(runs: impl Iterator<Item = &'a Run>) {
    for Run { stream, results, .. } in runs {
        for (&row, error) in &results.failures {
            eprintln!("warning: {} failed in {stream}. {}", results.names[row as usize], printable(error));
        }
    }
}

fn warn_of_imprecision(comparison: &Comparison, options: &LocalFlags) {
    let goal = options.goal();
    for table in goal.unreached(comparison) {
        let known = table.precision().map_or("its noise is not known".into(), |precision| {
            format!("it is known only to ±{:.2}%", precision * 100.0)
        });
        let name = printable(&format!("{} in {}", table.metric_name, table.stream()));
        eprintln!("warning: the rounds ended before {name} was as precise as wanted: {known}; --seconds allows more");
    }
}
