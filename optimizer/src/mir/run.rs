//! Takes each machine function through reading, the passes and writing.

use std::io;

use super::pass::MachinePass;
use super::reader::MirReader;
use super::writer;
use crate::diagnostic::Failure;
use crate::report::Report;

/// The flags of the command line that apply to machine IR.
#[derive(Clone, Copy)]
pub(crate) struct RunSettings {
    pub time_passes: bool,
    pub disable_output: bool,
}

pub(crate) fn run(
    source: &[u8],
    passes: &[&MachinePass],
    RunSettings { time_passes, disable_output }: RunSettings,
    out: &mut dyn io::Write,
) -> Result<Report, Failure> {
    let mut report = Report::default();
    let mut counters: Vec<Vec<u64>> = passes.iter().map(|pass| vec![0; pass.counters.len()]).collect();
    let mut reader = report.timed(time_passes, "read", || MirReader::new(source))?;
    if !passes.is_empty() {
        reader.check_target()?;
    }
    let mut text = String::new();
    while let Some(mut function) = report.timed(time_passes, "read", || reader.next_function())? {
        for (pass, counters) in passes.iter().zip(&mut counters) {
            report.timed(time_passes, pass.name, || (pass.run)(&mut function, counters))?;
        }
        if !disable_output {
            text.clear();
            report.timed(time_passes, "write", || writer::write(&function, &mut text));
            out.write_all(text.as_bytes()).map_err(Failure::Output)?;
        }
    }
    if !disable_output {
        out.write_all(reader.rest().as_bytes()).map_err(Failure::Output)?;
    }
    for (&counter, count) in passes.iter().flat_map(|pass| pass.counters).zip(counters.into_iter().flatten()) {
        *report.counters.entry(counter).or_default() += count;
    }
    Ok(report)
}
