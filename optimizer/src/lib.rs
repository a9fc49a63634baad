//! An optimizer for LLVM IR text that takes `opt`'s command line.
//!
//! ```
//! let input = b"define i32 @twice(i32 %x) { %y = shl i32 %x, 1  ret i32 %y }";
//! let output = optrack_opt::optimize(input, &["-passes=verify"])?;
//! assert_eq!(output, b"define i32 @twice(i32 %x) {\n  %y = shl i32 %x, 1\n  ret i32 %y\n}");
//! # Ok::<(), optrack_opt::Error>(())
//! ```

mod analysis;
mod diagnostic;
mod edit;
mod files;
mod ir;
mod mir;
mod options;
mod passes;
mod pipeline;
mod probes;
mod report;
mod target;
mod text;

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use crate::diagnostic::Failure;
use crate::files::Output;
use crate::options::Options;
pub use crate::probes::{probe_paths, probe_text};
use crate::report::Report;

/// The first bytes of raw bitcode, and of bitcode in its wrapper.
const BITCODE_MAGICS: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

/// A bad argument or input. It displays as the command line would print it.
#[derive(Debug)]
pub struct Error(String);

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Runs the command line. `args` starts with the program's name, as `std::env::args_os` does.
pub fn run(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    let options = match Options::parse(args.into_iter().skip(1)) {
        Ok(options) => options,
        Err(message) => {
            _ = message.print();
            return ExitCode::from(if message.use_stderr() { 2 } else { 0 });
        }
    };
    match run_on_files(&options) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            _ = writeln!(io::stderr(), "error: {message}");
            ExitCode::from(2)
        }
    }
}

/// Optimizes a module's text. `args` are command-line arguments. Those that name files or ask for reports have no
/// effect.
pub fn optimize(input: &[u8], args: &[&str]) -> Result<Vec<u8>, Error> {
    let options = Options::parse(args.iter().map(OsString::from)).map_err(|message| Error(message.to_string()))?;
    let mut output = Vec::new();
    let (source, name) = prepare(input, "<input>", &options)?;
    transform(&source, &name, &options, &mut output)?;
    Ok(output)
}

fn cannot(verb: &str, file: impl std::fmt::Display) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error(format!("cannot {verb} {file}: {cause}"))
}

/// Returns the text that the passes run on, and the name that messages use for it.
fn prepare<'s>(source: &'s [u8], name: &str, options: &Options) -> Result<(Cow<'s, [u8]>, String), Error> {
    if source.len() as u64 > files::MAX_INPUT_BYTES {
        return Err(cannot("read", name)(files::too_large()));
    }
    if BITCODE_MAGICS.iter().any(|magic| source.starts_with(magic)) {
        return Err(Error(format!(
            "{name} is LLVM bitcode, not text. Turn it into text first: llvm-dis {name} -o out.ll"
        )));
    }
    if options.flags.extract.is_empty() || mir::is_machine_ir(source) {
        return Ok((source.into(), name.into()));
    }
    let extracted = text::extract(source, &options.flags.extract, |function, module| {
        analysis::verify(function, module, &mut analysis::AnalysisCache::default())
    });
    match extracted.map_err(|diagnostic| Error(diagnostic.render(name, source)))? {
        Ok(text) => Ok((text.into(), format!("<extract of {name}>"))),
        Err(function) => {
            Err(Error(format!("-extract: {name} defines no function @{}", function.trim_start_matches('@'))))
        }
    }
}

fn transform(source: &[u8], name: &str, options: &Options, out: &mut (dyn Write + Send)) -> Result<Report, Error> {
    let report = match (&options.machine_stages, mir::is_machine_ir(source)) {
        (None, false) => pipeline::ir::run(source, options, out),
        (Some(stages), true) => pipeline::machine::run(source, stages, options, out),
        (None, true) => {
            return Err(Error(format!("{name} is machine IR. Name its pass with -run-pass=, or give -run-pass=none")));
        }
        (Some(_), false) => {
            let how = "llc -mcpu=gfx900 -stop-before=si-fix-sgpr-copies";
            return Err(Error(format!("{name} is not machine IR, which -run-pass needs. Write that with: {how}")));
        }
    };
    report.map_err(|failure| match failure {
        Failure::Input(diagnostic) => Error(diagnostic.render(name, source)),
        Failure::Output(cause) => cannot("write", options.flags.output.display())(cause),
    })
}

fn run_on_files(options: &Options) -> Result<(), Error> {
    let flags = &options.flags;
    let name = if files::is_standard_stream(&flags.input) { "<stdin>".into() } else { flags.input.to_string_lossy() };
    let input = files::read(&flags.input).map_err(cannot("read", &name))?;
    let (source, name) = prepare((*input).as_ref(), &name, options)?;
    let mut output = Output::create(if flags.disable_output { Path::new("-") } else { &flags.output });
    let report = transform(&source, &name, options, output.writer())?;
    let (remarks, yaml) = report.render_remarks(&name, &source);
    // The output may be the input itself.
    drop(input);
    output.finish().map_err(cannot("write", flags.output.display()))?;
    _ = io::stderr().write_all(remarks.as_bytes());
    if let Some(path) = &flags.pass_remarks_output {
        files::write(path, yaml.as_bytes(), File::options().truncate(true)).map_err(cannot("write", path.display()))?;
    }
    let info = if flags.stats_json {
        report.json()
    } else {
        let mut tables = String::new();
        if flags.stats {
            tables += &report.counters_table();
        }
        if flags.time_passes {
            tables += &report.timers_table();
        }
        tables
    };
    match &flags.info_output_file {
        Some(path) => {
            files::write(path, info.as_bytes(), File::options().append(true)).map_err(cannot("write", path.display()))
        }
        None => io::stderr().write_all(info.as_bytes()).map_err(cannot("write", "to standard error")),
    }
}
