//! A machine instruction, and how its line is taken apart.

use super::function::{Register, error_at};
use crate::diagnostic::Result;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Name<'s> {
    Virtual(Register),
    /// Without the `$`.
    Physical(&'s str),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct RegisterOperand<'s> {
    /// Such as `implicit-def dead `, with the last space.
    pub flags: &'s str,
    pub name: Name<'s>,
    /// The sub-register, such as `sub2_sub3`; empty for the whole.
    pub part: &'s str,
    pub is_definition: bool,
    pub shows_class: bool,
    /// A type or a tie, in its parentheses.
    pub suffix: &'s str,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operand<'s> {
    Register(RegisterOperand<'s>),
    Immediate(i64),
    /// A block, a symbol, metadata and whatever else stays as text.
    Other(&'s str),
}

impl<'s> Operand<'s> {
    pub const fn read(name: Name<'s>) -> Self {
        Self::flagged("", name, false)
    }

    pub const fn written(name: Name<'s>) -> Self {
        Self::flagged("", name, true)
    }

    pub const fn flagged(flags: &'s str, name: Name<'s>, is_definition: bool) -> Self {
        let shows_class = is_definition && matches!(name, Name::Virtual(_));
        Self::Register(RegisterOperand { flags, name, part: "", is_definition, shows_class, suffix: "" })
    }

    pub fn register(&self) -> Option<&RegisterOperand<'s>> {
        if let Self::Register(register) = self { Some(register) } else { None }
    }

    pub fn virtual_register(&self) -> Option<Register> {
        if let Name::Virtual(register) = self.register()?.name { Some(register) } else { None }
    }

    pub fn is_physical(&self, name: &str) -> bool {
        self.register().is_some_and(|register| register.name == Name::Physical(name))
    }

    pub fn is_definition(&self) -> bool {
        self.register().is_some_and(|register| register.is_definition)
    }

    /// Whether it is neither an implicit register nor what is said of the instruction as a whole.
    pub fn is_explicit(&self) -> bool {
        const NOTES: [&str; 6] = [
            "debug-location ",
            "debug-instr-number ",
            "pcsections ",
            "mmra ",
            "pre-instr-symbol ",
            "post-instr-symbol ",
        ];
        match self {
            Self::Register(register) => !register.flags.starts_with("implicit"),
            Self::Immediate(_) => true,
            Self::Other(text) => !NOTES.iter().any(|note| text.starts_with(note)),
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Instruction<'s> {
    /// The line as it was read, with its end. Empty once the operands have changed, or if a pass made it.
    pub line: &'s str,
    /// Such as `nsw `, with the last space.
    pub flags: &'s str,
    /// Empty for a line that holds no instruction.
    pub opcode: &'s str,
    /// The `_e32` or `_e64` of an opcode that a pass chose.
    pub encoding: &'static str,
    /// How many operands stand before the `=`.
    pub results: usize,
    pub operands: Vec<Operand<'s>>,
    /// The memory operands or comment, from the space before them.
    pub tail: &'s str,
}

impl<'s> Instruction<'s> {
    /// The explicit operands after the opcode.
    pub fn sources(&self) -> &[Operand<'s>] {
        let after = &self.operands[self.results..];
        &after[..after.iter().take_while(|operand| operand.is_explicit()).count()]
    }

    pub fn location(&self) -> Option<Operand<'s>> {
        let is_location =
            |operand: &Operand| matches!(operand, Operand::Other(text) if text.starts_with("debug-location "));
        self.operands.iter().copied().rfind(is_location)
    }
}

/// What begins with `%` and is no register.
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

/// Finds a virtual register by its spelling, given the class written with it, if any.
pub(super) type Resolve<'r, 's> = dyn FnMut(&'s str, Option<&'s str>) -> Result<Register> + 'r;

/// `line` is a slice of `source` that holds more than space.
pub(super) fn parse<'s>(source: &'s str, line: &'s str, resolve: &mut Resolve<'_, 's>) -> Result<Instruction<'s>> {
    let mut inst = Instruction { line, operands: Vec::with_capacity(6), ..Instruction::default() };
    let mut rest = line.trim_ascii();
    if after_register_flags(rest).starts_with(['%', '$']) {
        let Some((results, after)) = rest.split_once('=') else {
            return error_at(source, rest, "expected `=` after the registers that an instruction defines");
        };
        for text in results.split(',').map(str::trim_ascii) {
            match operand(source, text, true, resolve)? {
                result @ Operand::Register(_) => inst.operands.push(result),
                _ => return error_at(source, text, "expected a register"),
            }
        }
        (inst.results, rest) = (inst.operands.len(), after.trim_ascii_start());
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

/// Up to the next comma outside brackets, or to the memory operands, a comment, or the brace that opens a bundle.
fn operand_length(source: &str, text: &str) -> Result<usize> {
    let (bytes, mut depth, mut at) = (text.as_bytes(), 0_usize, 0);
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

fn operand<'s>(source: &'s str, text: &'s str, is_result: bool, resolve: &mut Resolve<'_, 's>) -> Result<Operand<'s>> {
    let bare = after_register_flags(text);
    let is_other = |rest: &str| {
        !rest.starts_with(|c: char| c.is_ascii_digit()) && NOT_REGISTERS.iter().any(|it| rest.starts_with(it))
    };
    let Some(rest) = bare.strip_prefix('$').or(bare.strip_prefix('%').filter(|rest| !is_other(rest))) else {
        return Ok(text.parse().map_or(Operand::Other(text), Operand::Immediate));
    };
    let (spelling, mut suffix) = rest.split_at(word_length(rest));
    let [part, class] = ['.', ':'].map(|mark| {
        let after = suffix.strip_prefix(mark)?;
        suffix = &after[word_length(after)..];
        Some(&after[..word_length(after)])
    });
    if [Some(spelling), part, class].contains(&Some("")) || !(suffix.is_empty() || suffix.trim_start().starts_with('('))
    {
        return error_at(source, text, "expected a register such as %1, %1.sub0, %1:sreg_32 or $exec");
    }
    let flags = &text[..text.len() - bare.len()];
    Ok(Operand::Register(RegisterOperand {
        flags,
        name: if bare.starts_with('$') { Name::Physical(spelling) } else { Name::Virtual(resolve(spelling, class)?) },
        part: part.unwrap_or_default(),
        is_definition: is_result || flags.starts_with("implicit-def") || flags.starts_with("def"),
        shows_class: class.is_some(),
        suffix,
    }))
}
