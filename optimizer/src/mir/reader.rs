//! Reads a `.mir` file, one function at a time.
//!
//! The file is YAML: a document with the module's LLVM IR, then one for each function. It is read by lines, as `llc`
//! lays it out, so that what is not looked into can be written back unchanged.

use cranelift_entity::PrimaryMap;
use memchr::memmem;
use rustc_hash::FxHashMap;

use super::GPU;
use super::class::Class;
use super::function::{Block, Function, Register, RegisterData, Spelling, error_at, offset_in};
use super::instruction::{self, Instruction};
use crate::diagnostic::{Result, error};
use crate::ir::Text;

pub(super) struct Reader<'s> {
    source: &'s str,
    /// Where the text that no function has taken begins.
    start: usize,
}

impl<'s> Reader<'s> {
    pub fn new(source: &'s [u8]) -> Result<Self> {
        let lone_return = memchr::memchr_iter(b'\r', source).find(|&at| source.get(at + 1) != Some(&b'\n'));
        if let Some(at) = lone_return {
            return error(Text::new(at as u32, at as u32), "this line ends with CR alone, not with LF or CR LF");
        }
        match std::str::from_utf8(source) {
            Ok(source) => Ok(Self { source, start: 0 }),
            Err(cause) => {
                error(Text::new(cause.valid_up_to() as u32, cause.valid_up_to() as u32 + 1), "this is not UTF-8")
            }
        }
    }

    /// Refuses a file that says it is for another processor.
    pub fn check_target(&self) -> Result<()> {
        let quoted_after = |key: &'static str| {
            let ends = memmem::find_iter(self.source.as_bytes(), key).map(move |at| &self.source[at + key.len()..]);
            ends.filter_map(|rest| rest.split(['"', '\n']).next())
        };
        let triple = quoted_after("target triple = \"").find(|triple| !triple.starts_with("amdgcn"));
        match triple.or_else(|| quoted_after("\"target-cpu\"=\"").find(|&gpu| gpu != GPU)) {
            Some(other) => {
                error_at(self.source, other, format!("this is machine IR for {other}, and only {GPU} is supported"))
            }
            None => Ok(()),
        }
    }

    /// The text after the last function read.
    pub fn rest(&self) -> &'s str {
        &self.source[self.start..]
    }

    /// The next function that has a body, together with the text before it.
    pub fn next_function(&mut self) -> Result<Option<Function<'s>>> {
        let (mut builder, mut key) = (Builder::new(self.source, self.start), "");
        let mut end = self.start;
        while end < self.source.len() {
            let rest = &self.source[end..];
            let line = &rest[..memchr::memchr(b'\n', rest.as_bytes()).map_or(rest.len(), |at| at + 1)];
            if line.starts_with([' ', '\t', '\r', '\n', '#']) {
                match key {
                    "body" => builder.body_line(line)?,
                    "registers" => builder.list_line(line)?,
                    _ => {}
                }
            } else if key == "body" {
                break;
            } else if line.starts_with("---") {
                (builder, key) = (Builder::new(self.source, self.start), "");
            } else {
                key = builder.key_line(line)?;
            }
            end += line.len();
        }
        if key != "body" {
            return Ok(None);
        }
        self.start = end;
        builder.finish(end).map(Some)
    }
}

struct Builder<'s> {
    function: Function<'s>,
    registers: FxHashMap<&'s str, Register>,
}

impl<'s> Builder<'s> {
    fn new(source: &'s str, start: usize) -> Self {
        let function = Function {
            source,
            name: "",
            head: start..start,
            listed: Vec::new(),
            list_end: None,
            not_ssa: None,
            registers: PrimaryMap::new(),
            next_number: 0,
            insts: PrimaryMap::new(),
            blocks: Vec::new(),
        };
        Self { function, registers: FxHashMap::default() }
    }

    fn key_line(&mut self, line: &'s str) -> Result<&'s str> {
        let (key, value) = line.split_once(':').map_or(("", ""), |(key, value)| (key, value.trim_ascii()));
        match key {
            "name" => self.function.name = value,
            "isSSA" if value == "false" => self.function.not_ssa = Some(line.trim_ascii()),
            "body" if !value.starts_with('|') && value != "''" => {
                return error_at(self.function.source, value, "expected `|`, with the blocks on the lines below");
            }
            "registers" if !matches!(value, "" | "[]") => {
                return error_at(self.function.source, value, "expected one register on each of the lines below");
            }
            _ => {}
        }
        Ok(key)
    }

    /// `- { id: 0, class: sreg_32, … }`, of which only the first line matters.
    fn list_line(&mut self, line: &'s str) -> Result<()> {
        let source = self.function.source;
        if line.trim_ascii_start().starts_with('-') {
            let field = |key: &str| {
                line.split([',', '{', '}']).find_map(|it| it.trim_ascii().strip_prefix(key)).map(str::trim_ascii)
            };
            let (Some(id), Some(class)) = (field("id:"), field("class:")) else {
                return error_at(source, line.trim_ascii(), "expected a register such as - { id: 0, class: sreg_32 }");
            };
            let (register, start) = (self.register(id, Some(class))?, offset_in(source, class));
            self.function.listed.push((register, start..start + class.len()));
        }
        if line.trim_ascii_end().ends_with('}') {
            self.function.list_end = Some(offset_in(source, line) + line.len());
        }
        Ok(())
    }

    fn register(&mut self, spelling: &'s str, class: Option<&'s str>) -> Result<Register> {
        let function = &mut self.function;
        let register = *self.registers.entry(spelling).or_insert_with(|| {
            function.next_number = function.next_number.max(spelling.parse::<u32>().map_or(0, |it| u64::from(it) + 1));
            let (spelling, class) = (Spelling::Read(spelling), Class::named(""));
            function.registers.push(RegisterData { spelling, class, retyped: false, reused: false })
        });
        match (&mut function.registers[register].class, class) {
            (known, Some(class)) if known.name.is_empty() => *known = Class::named(class),
            (known, Some(class)) if known.name != class => {
                return error_at(function.source, class, format!("%{spelling} already has the class {}", known.name));
            }
            _ => {}
        }
        Ok(register)
    }

    fn body_line(&mut self, line: &'s str) -> Result<()> {
        let (source, text) = (self.function.source, line.trim_ascii());
        let mut inst = Instruction { line, ..Instruction::default() };
        if let Some(rest) = text.strip_prefix("bb.") {
            let Ok(number) = rest[..rest.bytes().take_while(u8::is_ascii_digit).count()].parse() else {
                return error_at(source, text, "expected a block's number after `bb.`");
            };
            if self.function.blocks.is_empty() {
                self.function.head.end = offset_in(source, line);
            }
            self.function.blocks.push(Block { number, insts: Vec::new() });
        } else if !text.is_empty() && !["successors:", "liveins:", ";", "#", "}"].iter().any(|it| text.starts_with(it))
        {
            if self.function.blocks.is_empty() {
                return error_at(source, text, "expected a block such as `bb.0:`");
            }
            inst = instruction::parse(source, line, &mut |spelling, class| self.register(spelling, class))?;
        }
        if let Some(block) = self.function.blocks.last_mut() {
            block.insts.push(self.function.insts.push(inst));
        }
        Ok(())
    }

    fn finish(mut self, end: usize) -> Result<Function<'s>> {
        if self.function.blocks.is_empty() {
            self.function.head.end = end;
        }
        match self.function.registers.values().find(|register| register.class.name.is_empty()).map(|it| it.spelling) {
            Some(Spelling::Read(spelling)) => {
                error_at(self.function.source, spelling, format!("%{spelling} has no class"))
            }
            _ => Ok(self.function),
        }
    }
}
