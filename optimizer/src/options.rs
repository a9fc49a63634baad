//! The command line, in `opt`'s spelling.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser};
use regex_lite::Regex;

use crate::mir::GPU;
use crate::passes::{MachinePass, PASSES, Pass, PassInfo, PassKind, Stage};
use crate::report::RemarkFilter;

/// How deep `@FILE`s may name other `@FILE`s.
const MAX_ARGUMENT_FILE_DEPTH: u32 = 16;

/// Reads LLVM IR as text, runs passes over it, and writes it as text.
///
/// Options take one dash or two. @FILE stands for the arguments in FILE.
#[derive(Parser)]
#[command(name = "optrack-opt", version, args_override_self = true, allow_negative_numbers = true)]
pub(crate) struct CommandLine {
    /// The .ll file to read, or - for standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
    /// The file to write, or - for standard output
    #[arg(short, value_name = "FILE", default_value = "-", allow_hyphen_values = true)]
    pub output: PathBuf,
    /// Write text, which is the only form of output
    #[arg(short = 'S')]
    text: bool,
    /// The passes to run, separated by commas
    #[arg(long, short, value_name = "LIST", default_value = "", hide_default_value = true)]
    passes: String,
    /// Read a .mir file, and run these passes over it, or none
    #[arg(long, value_name = "LIST")]
    run_pass: Option<String>,
    /// Keep only this function and what it needs, before any pass; may be repeated
    #[arg(long, value_name = "NAME")]
    pub extract: Vec<String>,
    /// Share the functions among N threads; the output is the same
    #[arg(short = 'j', value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: u16,
    /// Verify each function after each pass, not only after the last
    #[arg(long)]
    pub verify_each: bool,
    /// Write no IR
    #[arg(long)]
    pub disable_output: bool,
    /// Replace the module's target triple
    #[arg(long, value_name = "TRIPLE", value_parser = triple)]
    pub mtriple: Option<String>,
    /// The CPU of functions that name none, for the costs of vector code
    #[arg(long, value_name = "CPU")]
    mcpu: Option<String>,
    /// Features to add to each function's, or to take away
    #[arg(long, value_name = "+A,-B", allow_hyphen_values = true)]
    mattr: Option<String>,
    /// Print the passes' counters
    #[arg(long)]
    pub stats: bool,
    /// Print the passes' counters as JSON
    #[arg(long)]
    pub stats_json: bool,
    /// Print the time that each pass took
    #[arg(long)]
    pub time_passes: bool,
    /// Append counters and times to FILE (- for standard output), not standard error
    #[arg(long, value_name = "FILE")]
    pub info_output_file: Option<PathBuf>,
    /// Say what the passes whose names match did
    #[arg(long, value_name = "REGEX")]
    pass_remarks: Option<Regex>,
    /// Say what the passes whose names match left alone, and why
    #[arg(long, value_name = "REGEX")]
    pass_remarks_missed: Option<Regex>,
    /// Write all remarks to FILE as YAML
    #[arg(long, value_name = "FILE")]
    pub pass_remarks_output: Option<PathBuf>,
    /// Write only the remarks of the passes whose names match
    #[arg(long, value_name = "REGEX")]
    pass_remarks_filter: Option<Regex>,
    #[command(flatten)]
    without_effect: WithoutEffect,
}

/// Flags that scripts written for `opt` pass, and that ask for nothing more than happens anyway.
#[derive(clap::Args)]
struct WithoutEffect {
    #[arg(short, hide = true)]
    force: bool,
    #[arg(long, hide = true)]
    disable_verify: bool,
    #[arg(long, hide = true)]
    pass_remarks_analysis: Option<Regex>,
    #[arg(long, hide = true, value_parser = ["yaml"])]
    pass_remarks_format: Option<String>,
}

fn triple(text: &str) -> Result<String, &'static str> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
    if is_plain { Ok(text.to_owned()) } else { Err("expected a triple such as aarch64-linux-gnu") }
}

pub(crate) struct Options {
    pub flags: CommandLine,
    /// The passes that `-passes` names.
    pub stages: Vec<Stage<Box<dyn Pass>>>,
    /// The passes that `-run-pass` names. This is `None` unless that flag is given.
    pub machine_stages: Option<Vec<Stage<MachinePass>>>,
}

impl Options {
    /// Reads arguments, without the program's name.
    pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Self, clap::Error> {
        let describe = |info: &&PassInfo| {
            let flag = if matches!(info.kind, PassKind::Machine(_)) { "With -run-pass: " } else { "" };
            format!("  {:<20}{flag}{}\n", info.name, info.summary)
        };
        let list: String = PASSES.iter().map(describe).collect();
        let example = "Example:\n  optrack-opt -S -passes=dfa-jump-threading -stats in.ll -o out.ll";
        let with_flags =
            PASSES.iter().fold(clap::Command::new("optrack-opt"), |command, pass| (pass.add_flags)(command));
        let command =
            CommandLine::command().args(with_flags.get_arguments()).after_help(format!("Passes:\n{list}\n{example}"));
        let mut expanded = vec![OsString::from("optrack-opt")];
        arguments.into_iter().try_for_each(|argument| expand(argument, 0, &mut expanded))?;
        let matches = command.try_get_matches_from(expanded).map_err(explain_unknown_flag)?;
        let flags = CommandLine::from_arg_matches(&matches)?;
        if !flags.text
            && !flags.disable_output
            && flags.output.extension().is_some_and(|it| it.eq_ignore_ascii_case("bc"))
        {
            return Err(invalid(format!(
                "-o {}: optrack-opt writes no bitcode. Write a .ll file, and turn that into bitcode with llvm-as",
                flags.output.display()
            )));
        }
        let stages = pass_names(&flags.passes)?.into_iter().map(|name| {
            let Some(info) = PASSES.iter().find(|pass| pass.name == name) else {
                return Err(invalid(format!(
                    "there is no pass `{name}`. optrack-opt has only these of opt's passes:\n{}",
                    list.trim_end()
                )));
            };
            let pass = match info.kind {
                PassKind::Transform(build) => build(&matches)?,
                PassKind::Check(build) => build(),
                PassKind::Machine(_) => {
                    return Err(invalid(format!("`{name}` works on machine IR. Name it with -run-pass={name}")));
                }
            };
            Ok(flags.stage(info, pass))
        });
        Ok(Self { stages: stages.collect::<Result<_, _>>()?, machine_stages: machine_stages(&flags)?, flags })
    }
}

impl CommandLine {
    fn stage<P>(&self, info: &'static PassInfo, pass: P) -> Stage<P> {
        let printed = [&self.pass_remarks, &self.pass_remarks_missed]
            .map(|regex| regex.as_ref().is_some_and(|regex| regex.is_match(info.name)));
        let saved = self.pass_remarks_output.is_some()
            && self.pass_remarks_filter.as_ref().is_none_or(|regex| regex.is_match(info.name));
        Stage { info, pass, filter: RemarkFilter { printed, saved } }
    }
}

fn machine_stages(flags: &CommandLine) -> Result<Option<Vec<Stage<MachinePass>>>, clap::Error> {
    let Some(names) = &flags.run_pass else { return Ok(None) };
    if !flags.passes.is_empty() {
        return Err(invalid("-passes is for LLVM IR and -run-pass for machine IR. Give only one of them".into()));
    }
    if !flags.extract.is_empty() {
        return Err(invalid("-extract is for LLVM IR, and not for machine IR".into()));
    }
    let other_triple = flags.mtriple.as_ref().filter(|triple| !triple.starts_with("amdgcn"));
    if let Some(other) = other_triple.or(flags.mcpu.as_ref().filter(|&gpu| gpu != GPU)) {
        return Err(invalid(format!("machine IR for {other} is not supported, only that for {GPU}")));
    }
    let all = || {
        PASSES.iter().filter_map(|&info| match info.kind {
            PassKind::Machine(pass) => Some(flags.stage(info, pass)),
            _ => None,
        })
    };
    let find = |name| {
        all().find(|stage| stage.info.name == name).ok_or_else(|| {
            let known: Vec<_> = all().map(|stage| stage.info.name).collect();
            invalid(format!("there is no machine pass `{name}`. -run-pass takes {} or none", known.join(", ")))
        })
    };
    names.split(',').map(str::trim).filter(|&name| name != "none").map(find).collect::<Result<_, _>>().map(Some)
}

/// Returns the names in a `-passes` list. In `opt`, `function(a,b)` and `module(…)` say where passes run. Here all
/// passes run on functions, so these wrappers are ignored.
fn pass_names(pipeline: &str) -> Result<Vec<&str>, clap::Error> {
    if pipeline.is_empty() {
        return Ok(Vec::new());
    }
    let malformed = || invalid(format!("-passes={pipeline} lacks a name or a parenthesis"));
    let mut names = Vec::new();
    let mut depth = 0_usize;
    for mut item in pipeline.split(',').map(str::trim) {
        while let Some(inner) = ["function(", "module("].iter().find_map(|opening| item.strip_prefix(opening)) {
            item = inner;
            depth += 1;
        }
        // No pass of ours takes other passes or parameters, so this name is one of opt's, such as `loop` or `default`.
        if let Some((name, _)) =
            item.split_once(['(', '<']).filter(|(name, _)| PASSES.iter().all(|pass| pass.name != *name))
        {
            return Ok(vec![name]);
        }
        let name = item.trim_end_matches(')');
        let closed = item.len() - name.len();
        if name.is_empty() || closed > depth {
            return Err(malformed());
        }
        depth -= closed;
        names.push(name);
    }
    if depth == 0 { Ok(names) } else { Err(malformed()) }
}

/// Replaces clap's advice to write `--` before the flag, which would make the flag the name of the input.
fn explain_unknown_flag(error: clap::Error) -> clap::Error {
    let (ErrorKind::UnknownArgument, Some(ContextValue::String(argument))) =
        (error.kind(), error.get(ContextKind::InvalidArg))
    else {
        return error;
    };
    if !argument.starts_with('-') {
        return invalid(format!("{argument}: there can be only one input file. Name the output with -o"));
    }
    let similar =
        error.get(ContextKind::SuggestedArg).map_or(String::new(), |flag| format!(" The most similar is {flag}."));
    let flag = argument.trim_start_matches('-');
    invalid(format!("there is no flag -{flag}. optrack-opt has only some of opt's flags, which --help lists.{similar}"))
}

fn invalid(message: String) -> clap::Error {
    clap::Error::raw(ErrorKind::InvalidValue, message + "\n")
}

/// Appends an argument in the spelling that clap expects. For `@FILE`, appends the arguments in that file.
fn expand(argument: OsString, depth: u32, out: &mut Vec<OsString>) -> Result<(), clap::Error> {
    if let Some(path) = argument.to_str().and_then(|argument| argument.strip_prefix('@')) {
        if depth == MAX_ARGUMENT_FILE_DEPTH {
            return Err(invalid(format!("@{path}: argument files nest more than {MAX_ARGUMENT_FILE_DEPTH} deep")));
        }
        let text = std::fs::read_to_string(path).map_err(|cause| invalid(format!("cannot read @{path}: {cause}")))?;
        let text = text.trim_start_matches('\u{feff}').replace('\r', "");
        let words = shlex::split(&text).ok_or_else(|| invalid(format!("@{path}: a quote is not closed")))?;
        return words.into_iter().try_for_each(|word| expand(word.into(), depth + 1, out));
    }
    let word =
        argument.to_str().and_then(|argument| argument.strip_prefix('-')).unwrap_or_default().trim_start_matches('-');
    if matches!(word.as_bytes(), [b'O', _]) || PASSES.iter().any(|pass| pass.name == word) {
        return Err(invalid(format!(
            "there is no flag -{word}. Name the passes to run, as in -passes={}",
            PASSES[0].name
        )));
    }
    let is_value = out.last().is_some_and(|previous| previous == "-o" || previous == "--mattr");
    out.push(match argument.as_encoded_bytes() {
        _ if is_value => argument,
        [b'-', b'a'..=b'z', b'a'..=b'z', ..] => [OsString::from("-"), argument].into_iter().collect(),
        [b'-', b'-', b'a'..=b'z' | b'S'] | [b'-', b'-', b'a'..=b'z', b'=', ..] => {
            argument.to_string_lossy()[1..].into()
        }
        _ => argument,
    });
    Ok(())
}
