//! Takes each machine function through reading, the passes and writing.

use std::io;

use crate::diagnostic::Failure;
use crate::mir::{self, MirReader};
use crate::options::Options;
use crate::passes::{MachinePass, Stage};
use crate::report::Report;

pub(crate) fn run(
    source: &[u8],
    stages: &[Stage<MachinePass>],
    options: &Options,
    out: &mut dyn io::Write,
) -> Result<Report, Failure> {
    let mut report = Report::new(options.flags.time_passes);
    report.add_counters(stages.iter().flat_map(|stage| stage.info.counters));
    let mut reader = report.timed("read", || MirReader::new(source))?;
    if !stages.is_empty() {
        reader.check_target()?;
    }
    let mut text = String::new();
    while let Some(mut function) = report.timed("read", || reader.next_function())? {
        for stage in stages {
            stage.run(&mut report, |pass, counters, _| pass(&mut function, counters))?;
        }
        if !options.flags.disable_output {
            text.clear();
            report.timed("write", || mir::write(&function, &mut text));
            out.write_all(text.as_bytes()).map_err(Failure::Output)?;
        }
    }
    if !options.flags.disable_output {
        out.write_all(reader.rest().as_bytes()).map_err(Failure::Output)?;
    }
    Ok(report)
}
