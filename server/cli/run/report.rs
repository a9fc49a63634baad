//! Writes the runs of `optrack run`, prints their comparison, and chooses the exit status.

use std::process::ExitCode;

use anyhow::{Context, Result, bail};

use super::args::RunArgs;
use crate::cli::sides;
use crate::cli::terminal::print;
use crate::formats::write_runs;
use crate::model::{CompareOptions, Comparison, Run, setup_key};
use crate::report::printable;

/// `old` is empty if there is no base.
pub(super) fn report([mut old, new]: [Vec<Run>; 2], options: &RunArgs) -> Result<ExitCode> {
    for Run { stream, results, .. } in old.iter().chain(&new) {
        for (&row, error) in &results.failures {
            eprintln!("warning: {} failed in {stream}. {}", results.names[row as usize], printable(error));
        }
    }
    for (file, runs) in [(&options.output, &new), (&options.base_output, &old)] {
        if let Some(file) = file {
            std::fs::write(file, write_runs(runs)?).with_context(|| format!("cannot write {}", file.display()))?;
        }
    }
    let has_only_failures = new.iter().all(|run| run.results.failures.len() == run.results.names.len());
    let mut reasons = Ok(Vec::new());
    if !old.is_empty() {
        // The user wants to compare different arguments, so different commands must not count as mismatched setups.
        for (old, new) in old.iter_mut().zip(&new) {
            old.setup
                .extend(new.setup.get_key_value(setup_key::COMMANDS).map(|(key, value)| (key.clone(), value.clone())));
        }
        let wanted = CompareOptions { metric_names: options.metric_names.clone(), ..CompareOptions::default() };
        let comparison = sides::of_runs(old, new, options.base_config.is_some(), &wanted)?;
        print(options.format.render(&comparison)?)?;
        warn_of_imprecision(&comparison, options);
        reasons = options.gate_flags.gate().judge(&comparison);
    } else if options.output.is_none() {
        print(write_runs(&new)?)?;
    }
    // If the gate has failed because the base compiled these files, the gate's answer is reported instead of an error.
    if has_only_failures && !reasons.as_ref().is_ok_and(|reasons| !reasons.is_empty()) {
        bail!("every file failed, so nothing was measured");
    }
    sides::gate_exit_code(reasons)
}

fn warn_of_imprecision(comparison: &Comparison, options: &RunArgs) {
    let goal = options.goal();
    for table in comparison.tables.iter().filter(|table| !goal.is_reached_in(table)) {
        let known = table.precision().map_or("its noise is not known".into(), |precision| {
            format!("it is known only to ±{:.2}%", precision * 100.0)
        });
        let name = printable(&format!("{} in {}", table.metric_name, table.stream()));
        eprintln!("warning: the rounds ended before {name} was as precise as wanted: {known}; --seconds allows more");
    }
}
