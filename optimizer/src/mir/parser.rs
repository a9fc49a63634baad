//! Parses the line of one machine instruction.

use super::instruction::{MachineInstr, MachineOperand, RegisterName, RegisterOperand, VirtualRegister};
use super::source::error_at;
use crate::diagnostic::Result;

/// The prefixes of operands that begin with `%` but are not registers.
const NOT_REGISTERS: [&str; 8] =
    ["bb.", "subreg.", "stack.", "fixed-stack.", "const.", "jump-table.", "ir.", "ir-block."];
const REGISTER_FLAGS: [&str; 10] = [
    "killed ",
    "implicit ",
    "implicit-def ",
    "dead ",
    "undef ",
    "def ",
    "early-clobber ",
    "internal ",
    "renamable ",
    "debug-use ",
];

/// Looks up a virtual register by its spelling. The second argument is the class that is written with it, if any.
pub(super) type Resolve<'r, 's> = dyn FnMut(&'s str, Option<&'s str>) -> Result<VirtualRegister> + 'r;

/// Parses `line`, which is a slice of `source` and is not blank.
pub(super) fn parse<'s>(source: &'s str, line: &'s str, resolve: &mut Resolve<'_, 's>) -> Result<MachineInstr<'s>> {
    let mut inst = MachineInstr { line, operands: Vec::with_capacity(6), ..MachineInstr::default() };
    let mut rest = line.trim_ascii();
    if after_register_flags(rest).starts_with(['%', '$']) {
        let Some((results, after)) = rest.split_once('=') else {
            return error_at(source, rest, "expected `=` after the registers that an instruction defines");
        };
        for text in results.split(',').map(str::trim_ascii) {
            match operand(source, text, true, resolve)? {
                result @ MachineOperand::Register(_) => inst.operands.push(result),
                _ => return error_at(source, text, "expected a register"),
            }
        }
        inst.results = inst.operands.len();
        rest = after.trim_ascii_start();
    }
    let start = rest.find(|c: char| !c.is_ascii_lowercase() && c != '-' && c != ' ').unwrap_or(rest.len());
    (inst.flags, rest) = rest.split_at(start);
    (inst.opcode, rest) = rest.split_at(word_length(rest));
    if !inst.opcode.starts_with(|c: char| c.is_ascii_uppercase())
        || !(inst.flags.is_empty() || inst.flags.ends_with(' '))
    {
        return error_at(source, line.trim_ascii(), "expected an instruction");
    }
    loop {
        let (text, after) = rest.split_at(operand_length(source, rest)?);
        let is_last = !after.starts_with(',');
        match text.trim_ascii() {
            "" if is_last && inst.operands.len() == inst.results => {}
            "" => return error_at(source, after, "expected an operand"),
            text => inst.operands.push(operand(source, text, false, resolve)?),
        }
        if is_last {
            inst.tail = &rest[text.trim_ascii_end().len()..];
            return Ok(inst);
        }
        rest = &after[1..];
    }
}

fn word_length(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-').count()
}

/// Returns the length up to the next comma outside brackets, the memory operands, a comment, or the brace that opens a
/// bundle.
fn operand_length(source: &str, text: &str) -> Result<usize> {
    let bytes = text.as_bytes();
    let mut depth = 0_usize;
    let mut at = 0;
    let unclosed = |at: usize, what| error_at(source, &text[at..], format!("this {what} is not closed"));
    while let Some(&byte) = bytes.get(at) {
        match (byte, bytes.get(at + 1)) {
            (b',' | b';', _) | (b':', Some(b':')) | (b'{', None) if depth == 0 => break,
            (b'(' | b'{', _) => depth += 1,
            (b')' | b'}', _) => depth = depth.saturating_sub(1),
            (b'"', _) => at += 1 + text[at + 1..].find('"').map_or_else(|| unclosed(at, "string"), Ok)?,
            (b'/', Some(b'*')) => at += 1 + text[at..].find("*/").map_or_else(|| unclosed(at, "comment"), Ok)?,
            _ => {}
        }
        at += 1;
    }
    if depth == 0 { Ok(at) } else { unclosed(0, "operand's bracket") }
}

fn after_register_flags(mut text: &str) -> &str {
    while text.starts_with(|c: char| c.is_ascii_lowercase())
        && let Some(rest) = REGISTER_FLAGS.iter().find_map(|flag| text.strip_prefix(flag))
    {
        text = rest.trim_ascii_start();
    }
    text
}

fn operand<'s>(
    source: &'s str,
    text: &'s str,
    is_result: bool,
    resolve: &mut Resolve<'_, 's>,
) -> Result<MachineOperand<'s>> {
    let bare = after_register_flags(text);
    let is_other = |rest: &str| {
        !rest.starts_with(|c: char| c.is_ascii_digit()) && NOT_REGISTERS.iter().any(|it| rest.starts_with(it))
    };
    let Some(rest) = bare.strip_prefix('$').or(bare.strip_prefix('%').filter(|rest| !is_other(rest))) else {
        return Ok(text.parse().map_or(MachineOperand::Other(text), MachineOperand::Immediate));
    };
    let (spelling, mut suffix) = rest.split_at(word_length(rest));
    let [subreg, class] = ['.', ':'].map(|mark| {
        let after = suffix.strip_prefix(mark)?;
        suffix = &after[word_length(after)..];
        Some(&after[..word_length(after)])
    });
    if [Some(spelling), subreg, class].contains(&Some(""))
        || !(suffix.is_empty() || suffix.trim_start().starts_with('('))
    {
        return error_at(source, text, "expected a register such as %1, %1.sub0, %1:sreg_32 or $exec");
    }
    let flags = &text[..text.len() - bare.len()];
    Ok(MachineOperand::Register(RegisterOperand {
        flags,
        name: if bare.starts_with('$') {
            RegisterName::Physical(spelling)
        } else {
            RegisterName::Virtual(resolve(spelling, class)?)
        },
        subreg: subreg.unwrap_or_default(),
        is_definition: is_result || flags.starts_with("implicit-def") || flags.starts_with("def"),
        shows_class: class.is_some(),
        suffix,
    }))
}
