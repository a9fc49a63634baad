//! The difference of two profiles as text or Markdown.

use super::markdown::escape;
use super::text::{grid, printable};
use super::words::{grouped, signed};
use crate::model::{FunctionChange, ProfileDifference};

const LISTED: usize = 15;
/// A path shows this many of the innermost callers.
const SHOWN_CALLERS: usize = 4;
const NAME_CHARS: usize = 160;
const CALLER_CHARS: usize = 60;
const TOUCHED_TITLE: &str = "The functions whose source differs";

pub(crate) fn totals(difference: &ProfileDifference) -> String {
    let [from, to] = [difference.from, difference.to].map(|count| count as f64);
    format!("{} → {} instructions ({:+.2}%)", grouped(from, 0), grouped(to, 0), (to / from.max(1.0) - 1.0) * 100.0)
}

/// Returns the offset of each `::` that is outside all brackets.
fn scope_separators(name: &str) -> Vec<usize> {
    let mut depth = 0_usize;
    let mut offsets = Vec::new();
    for (offset, character) in name.char_indices() {
        match character {
            '<' | '(' => depth += 1,
            '>' | ')' => depth = depth.saturating_sub(1),
            ':' if depth == 0 && name[offset..].starts_with("::") => offsets.push(offset),
            _ => {}
        }
    }
    offsets
}

/// Drops outer scopes until the function's own name fits, and then cuts what is left of its parameters.
fn shortened(name: &str, chars: usize) -> String {
    let separators = scope_separators(name);
    let own_start = separators.last().copied().unwrap_or(0);
    let own_end = name[own_start..].find(['(', '<']).map_or(name.len(), |length| own_start + length);
    let fits_from = |start: &usize| name[*start..own_end].chars().count() <= chars;
    let start = [0].into_iter().chain(separators).find(fits_from).unwrap_or(own_start);
    let rest = &name[start..];
    let before = if start > 0 { "…" } else { "" };
    let after = if rest.chars().count() > chars { "…" } else { "" };
    format!("{before}{rest:.chars$}{after}")
}

/// The innermost callers, as in `… › main › parse`.
pub(crate) fn short_path(function: &FunctionChange) -> String {
    let hidden = function.path.len().saturating_sub(SHOWN_CALLERS);
    let callers =
        Vec::from_iter(function.path[hidden..].iter().map(|caller| shortened(caller, CALLER_CHARS))).join(" › ");
    if hidden > 0 { format!("… › {callers}") } else { callers }
}

/// Says which functions are counted under this name, if there are any.
pub(crate) fn includes(function: &FunctionChange) -> Option<String> {
    let names = Vec::from_iter(function.includes.iter().map(|name| shortened(name, CALLER_CHARS)));
    if names.is_empty() { None } else { Some(format!("counted with {} (inlined or renamed)", names.join(", "))) }
}

/// The function's own gain, and its gain with its callees.
pub(crate) fn gains(function: &FunctionChange) -> [String; 2] {
    [signed(function.gain()), function.gain_with_callees().map(signed).unwrap_or_default()]
}

/// The name, followed by the function's place in the source.
fn title(function: &FunctionChange) -> String {
    let place = function.source.iter().map(|source| format!("{}:{}", source.file, source.line));
    let notes = Vec::from_iter(place.chain(if function.touched { Some("touched".into()) } else { None }));
    let name = shortened(&function.label(), NAME_CHARS);
    if notes.is_empty() { name } else { format!("{name} ({})", notes.join(", ")) }
}

fn details(function: &FunctionChange) -> Vec<String> {
    let path = if function.path.is_empty() { None } else { Some(format!("called by {}", short_path(function))) };
    path.into_iter().chain(includes(function)).collect()
}

/// `heading` says what was profiled.
pub(crate) fn text(heading: &str, difference: &ProfileDifference) -> String {
    let table = |functions: &[FunctionChange]| {
        let mut rows = vec![["Own", "With callees", "Function"].map(String::from).to_vec()];
        for function in functions.iter().take(LISTED) {
            rows.push([&gains(function)[..], &[title(function)]].concat());
            rows.extend(details(function).iter().map(|line| vec![String::new(), String::new(), format!("  {line}")]));
        }
        grid(rows, 0..2)
    };
    printable(&write(&format!("{heading}\n{}", totals(difference)), difference, table, str::to_owned))
}

pub(crate) fn markdown(heading: &str, difference: &ProfileDifference) -> String {
    let table = |functions: &[FunctionChange]| {
        let mut rows = vec!["| Own | With callees | Function |\n|--:|--:|:--|".to_owned()];
        for function in functions.iter().take(LISTED) {
            let [own, with_callees] = gains(function);
            let details =
                String::from_iter(details(function).iter().map(|line| format!("<br><sub>{}</sub>", escape(line))));
            rows.push(format!("| {own} | {with_callees} | {}{details} |", escape(&title(function))));
        }
        rows.join("\n")
    };
    write(&format!("{}\n\n**{}**", escape(heading), totals(difference)), difference, table, escape)
}

fn write(
    head: &str,
    difference: &ProfileDifference,
    table: impl Fn(&[FunctionChange]) -> String,
    escape: fn(&str) -> String,
) -> String {
    let mut blocks = vec![head.to_owned()];
    blocks.push(if difference.functions.is_empty() {
        "No function differs.".into()
    } else {
        table(&difference.functions)
    });
    if !difference.touched.is_empty() {
        blocks.extend([format!("{TOUCHED_TITLE}:"), table(&difference.touched)]);
    }
    blocks.extend(difference.advice.as_deref().map(escape));
    blocks.join("\n\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::shortened;

    #[test]
    fn a_shortened_name_keeps_the_functions_own_name() {
        for (name, expected) in [
            ("llvm::parse(int)", "llvm::parse(int)"),
            ("opt::passes::slp::tree::<impl opt::slp::Builder>::build", "…::build"),
            ("opt::passes::slp::plan::Planner::refine", "…::slp::plan::Planner::refine"),
            ("llvm::GVNPass::run(llvm::Function&, llvm::Analyses&)", "llvm::GVNPass::run(llvm::Funct…"),
            ("a_function_of_c_with_a_very_long_name", "a_function_of_c_with_a_very_lo…"),
        ] {
            assert_eq!(shortened(name, 30), expected);
        }
    }
}
