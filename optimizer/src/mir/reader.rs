//! Reads a `.mir` file, one function at a time.
//!
//! The file is YAML: one document with the module's LLVM IR, and then one document for each function. The reader works
//! line by line, on the layout that `llc` writes, so that the text that it does not parse can be written back
//! unchanged.

use cranelift_entity::PrimaryMap;
use memchr::memmem;
use rustc_hash::FxHashMap;

use super::class::RegisterClass;
use super::function::{MachineBlock, MachineFunction, RegisterData, RegisterSpelling};
use super::instruction::{MachineInstr, VirtualRegister};
use super::parser;
use super::source::{error_at, offset_in};
use crate::diagnostic::{Result, error};
use crate::ir::Text;

/// The only GPU whose instructions and rules are known.
pub(crate) const GPU: &str = "gfx900";

pub(crate) struct MirReader<'s> {
    source: &'s str,
    /// The offset at which the unread text begins.
    start: usize,
}

impl<'s> MirReader<'s> {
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

    /// Fails if the file says that it is for another processor.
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

    /// Returns the text after the last function that was read.
    pub fn rest(&self) -> &'s str {
        &self.source[self.start..]
    }

    /// Reads the next function that has a body, together with the text before it.
    pub fn next_function(&mut self) -> Result<Option<MachineFunction<'s>>> {
        let mut function_reader = FunctionReader::new(self.source, self.start);
        let mut key = "";
        let mut end = self.start;
        while end < self.source.len() {
            let rest = &self.source[end..];
            let line = &rest[..memchr::memchr(b'\n', rest.as_bytes()).map_or(rest.len(), |at| at + 1)];
            if line.starts_with([' ', '\t', '\r', '\n', '#']) {
                match key {
                    "body" => function_reader.body_line(line)?,
                    "registers" => function_reader.list_line(line)?,
                    _ => {}
                }
            } else if key == "body" {
                break;
            } else if line.starts_with("---") {
                function_reader = FunctionReader::new(self.source, self.start);
                key = "";
            } else {
                key = function_reader.key_line(line)?;
            }
            end += line.len();
        }
        if key != "body" {
            return Ok(None);
        }
        self.start = end;
        function_reader.finish(end).map(Some)
    }
}

struct FunctionReader<'s> {
    function: MachineFunction<'s>,
    registers: FxHashMap<&'s str, VirtualRegister>,
}

impl<'s> FunctionReader<'s> {
    fn new(source: &'s str, start: usize) -> Self {
        let function = MachineFunction {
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

    /// Reads a line of the `registers:` list, such as `- { id: 0, class: sreg_32, … }`. Only the first line of an entry
    /// matters.
    fn list_line(&mut self, line: &'s str) -> Result<()> {
        let source = self.function.source;
        if line.trim_ascii_start().starts_with('-') {
            let field = |key: &str| {
                line.split([',', '{', '}']).find_map(|it| it.trim_ascii().strip_prefix(key)).map(str::trim_ascii)
            };
            let (Some(id), Some(class)) = (field("id:"), field("class:")) else {
                return error_at(source, line.trim_ascii(), "expected a register such as - { id: 0, class: sreg_32 }");
            };
            let register = self.register(id, Some(class))?;
            let start = offset_in(source, class);
            self.function.listed.push((register, start..start + class.len()));
        }
        if line.trim_ascii_end().ends_with('}') {
            self.function.list_end = Some(offset_in(source, line) + line.len());
        }
        Ok(())
    }

    fn register(&mut self, spelling: &'s str, class: Option<&'s str>) -> Result<VirtualRegister> {
        let function = &mut self.function;
        let register = *self.registers.entry(spelling).or_insert_with(|| {
            function.next_number = function.next_number.max(spelling.parse::<u32>().map_or(0, |it| u64::from(it) + 1));
            let spelling = RegisterSpelling::Read(spelling);
            let class = RegisterClass::named("");
            function.registers.push(RegisterData { spelling, class, class_changed: false, has_new_use: false })
        });
        match (&mut function.registers[register].class, class) {
            (known, Some(class)) if known.name.is_empty() => *known = RegisterClass::named(class),
            (known, Some(class)) if known.name != class => {
                return error_at(function.source, class, format!("%{spelling} already has the class {}", known.name));
            }
            _ => {}
        }
        Ok(register)
    }

    fn body_line(&mut self, line: &'s str) -> Result<()> {
        let source = self.function.source;
        let text = line.trim_ascii();
        let mut inst = MachineInstr { line, ..MachineInstr::default() };
        if let Some(rest) = text.strip_prefix("bb.") {
            let Ok(number) = rest[..rest.bytes().take_while(u8::is_ascii_digit).count()].parse() else {
                return error_at(source, text, "expected a block's number after `bb.`");
            };
            if self.function.blocks.is_empty() {
                self.function.head.end = offset_in(source, line);
            }
            self.function.blocks.push(MachineBlock { number, insts: Vec::new() });
        } else if !text.is_empty() && !["successors:", "liveins:", ";", "#", "}"].iter().any(|it| text.starts_with(it))
        {
            if self.function.blocks.is_empty() {
                return error_at(source, text, "expected a block such as `bb.0:`");
            }
            inst = parser::parse(source, line, &mut |spelling, class| self.register(spelling, class))?;
        }
        if let Some(block) = self.function.blocks.last_mut() {
            block.insts.push(self.function.insts.push(inst));
        }
        Ok(())
    }

    fn finish(mut self, end: usize) -> Result<MachineFunction<'s>> {
        if self.function.blocks.is_empty() {
            self.function.head.end = end;
        }
        match self.function.registers.values().find(|register| register.class.name.is_empty()).map(|it| it.spelling) {
            Some(RegisterSpelling::Read(spelling)) => {
                error_at(self.function.source, spelling, format!("%{spelling} has no class"))
            }
            _ => Ok(self.function),
        }
    }
}
/// Whether the text starts like a YAML document, which LLVM IR never does.
pub(crate) fn is_machine_ir(source: &[u8]) -> bool {
    let source = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
    let mut lines = source.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.find(|line| !line.is_empty() && line[0] != b'#').is_some_and(|line| line.starts_with(b"---"))
}
