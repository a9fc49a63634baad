//! AMDGPU machine IR, in the `.mir` files that `llc` writes, and the passes over it.
//!
//! Only registers' classes and instructions' operands are looked into. All else, and every line that no pass changes, is
//! written as it was read.

mod class;
mod function;
mod instruction;
mod reader;
mod valu;
mod writer;

use std::io;

use self::function::Function;
use self::reader::Reader;
use crate::diagnostic::Result;
use crate::options::Options;
use crate::pipeline::{Failure, timed};
use crate::report::Report;

/// The only GPU whose instructions and rules are known.
pub(crate) const GPU: &str = "gfx900";

/// The passes that `-run-pass` names.
pub(crate) const MACHINE_PASSES: &[&MachinePass] = &[&valu::PASS];

pub(crate) struct MachinePass {
    pub name: &'static str,
    pub summary: &'static str,
    /// Full names and descriptions. A pass counts by index into this list.
    counters: &'static [(&'static str, &'static str)],
    run: fn(&mut Function, &mut [u64]) -> Result<()>,
}

/// Whether a text starts as a YAML document does, which LLVM IR cannot.
pub(crate) fn is_machine_ir(source: &[u8]) -> bool {
    let source = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
    let mut lines = source.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.find(|line| !line.is_empty() && line[0] != b'#').is_some_and(|line| line.starts_with(b"---"))
}

pub(crate) fn run(
    source: &[u8],
    passes: &[&MachinePass],
    options: &Options,
    out: &mut dyn io::Write,
) -> std::result::Result<Report, Failure> {
    let mut report = Report::default();
    let mut counters: Vec<Vec<u64>> = passes.iter().map(|pass| vec![0; pass.counters.len()]).collect();
    let mut reader = timed(options, &mut report, "read", || Reader::new(source))?;
    if !passes.is_empty() {
        reader.check_target()?;
    }
    let mut text = String::new();
    while let Some(mut function) = timed(options, &mut report, "read", || reader.next_function())? {
        for (pass, counters) in passes.iter().zip(&mut counters) {
            timed(options, &mut report, pass.name, || (pass.run)(&mut function, counters))?;
        }
        if !options.flags.disable_output {
            text.clear();
            timed(options, &mut report, "write", || writer::write(&function, &mut text));
            out.write_all(text.as_bytes()).map_err(Failure::Output)?;
        }
    }
    if !options.flags.disable_output {
        out.write_all(reader.rest().as_bytes()).map_err(Failure::Output)?;
    }
    for (&counter, count) in passes.iter().flat_map(|pass| pass.counters).zip(counters.into_iter().flatten()) {
        *report.counters.entry(counter).or_default() += count;
    }
    Ok(report)
}
