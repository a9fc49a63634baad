//! Cuts assembly into its symbols, and leaves out what only serves the assembler or a debugger.

use std::collections::HashSet;

use super::tokens::split;

/// These directives say nothing about code or data.
const IGNORED: [&str; 16] = [
    ".cfi_",
    ".loc",
    ".file",
    ".ident",
    ".type",
    ".globl",
    ".local",
    ".weak",
    ".hidden",
    ".align",
    ".p2align",
    ".balign",
    ".addrsig",
    ".size",
    ".build_version",
    ".subsections",
];
const SECTION_DIRECTIVES: [&str; 4] = [".section", ".text", ".data", ".bss"];

pub(super) struct AssemblyLine<'a> {
    /// The symbol that the line belongs to, if any.
    pub symbol: Option<&'a str>,
    pub number: usize,
    pub text: &'a str,
}

/// ELF's local labels start with `.L`. Those of Mach-O have no dot.
pub(super) fn is_local_label(name: &str) -> bool {
    [".L", "LBB", "Ltmp", "Lfunc_", "LCPI", "LJTI", "Lloh", "L_.", "l_."].iter().any(|start| name.starts_with(start))
}

/// Arm writes numbers as `#4`, so a `#` starts a comment only before a space or at the start of the line.
fn without_comment(line: &str) -> &str {
    if line.contains('"') {
        return line;
    }
    let start = ["# ", "##", "//", "; ", "@ "].iter().filter_map(|sign| line.find(sign)).min();
    let code = &line[..start.unwrap_or(line.len())];
    if code.trim_start().starts_with('#') { "" } else { code.trim_end() }
}

fn label_in(line: &str) -> Option<&str> {
    line.strip_suffix(':').filter(|name| !name.is_empty() && !name.contains(char::is_whitespace))
}

/// Whether the text has a label, and no line that only LLVM's IR or machine IR has.
pub(super) fn is_assembly(text: &str) -> bool {
    let is_of_ir =
        |line: &str| ["define ", "; ModuleID", "target ", "name:"].iter().any(|start| line.starts_with(start));
    !text.lines().any(is_of_ir) && text.lines().any(|line| label_in(without_comment(line)).is_some())
}

pub(super) fn read(text: &str) -> Vec<AssemblyLine<'_>> {
    let mut lines = Vec::new();
    let mut symbol = None;
    let mut is_in_debug_section = false;
    for (line, number) in text.lines().map(without_comment).zip(1..) {
        let Some(word) = line.split_whitespace().next() else { continue };
        if SECTION_DIRECTIVES.contains(&word) {
            is_in_debug_section = line.contains(".debug") || line.contains("__debug");
        } else if word == ".size" && symbol.is_some_and(|symbol| line.contains(symbol)) {
            symbol = None;
        } else if !is_in_debug_section && !IGNORED.iter().any(|directive| word.starts_with(directive)) {
            let name = label_in(line).filter(|name| !is_local_label(name) && name.parse::<u32>().is_err());
            symbol = name.map(|name| name.trim_matches('"')).or(symbol);
            lines.push(AssemblyLine { symbol, number, text: line });
        }
    }
    let uses = lines.iter().filter(|line| label_in(line.text).is_none());
    let used_labels = HashSet::<&str>::from_iter(uses.flat_map(|line| split(line.text)).filter_map(label_within));
    lines.retain(|line| label_in(line.text).is_none_or(|name| !is_local_label(name) || used_labels.contains(name)));
    lines
}

/// A token may hold more than a label, as in `$.LC0` and `.L3-.L2`.
pub(super) fn label_within(token: &str) -> Option<&str> {
    token.trim_start_matches('$').split('-').next().filter(|name| is_local_label(name))
}
