//! Writes a machine function. A line is printed anew only if something in it has changed.

use std::fmt::Write;

use super::function::{Function, Register, Spelling};
use super::instruction::{Instruction, Name, Operand};

const KILLED: &str = "killed ";

pub(super) fn write(function: &Function, out: &mut String) {
    let mut lines = function.insts.values().filter(|inst| !inst.opcode.is_empty()).map(|inst| inst.line);
    let model = lines.find(|line| !line.is_empty()).unwrap_or("    ");
    let indent = &model[..model.len() - model.trim_ascii_start().len()];
    let newline = if function.source[function.head.clone()].ends_with("\r\n") { "\r\n" } else { "\n" };
    let mut writer = Writer { function, out, newline };
    writer.head();
    for inst in function.all_insts().map(|inst| &function.insts[inst]) {
        if inst.line.is_empty() || inst.operands.iter().any(|operand| writer.is_stale(operand)) {
            // The last line of a file may lack its end.
            writer.out.extend([if writer.out.ends_with('\n') { "" } else { newline }, indent]);
            writer.instruction(inst);
        } else {
            writer.out.push_str(inst.line);
        }
    }
}

struct Writer<'a, 's> {
    function: &'a Function<'s>,
    out: &'a mut String,
    newline: &'static str,
}

impl Writer<'_, '_> {
    /// The text before the body, with the list of registers brought up to date.
    fn head(&mut self) {
        let Function { source, head, listed, list_end, registers, .. } = self.function;
        let mut copied = head.start;
        for (register, span) in listed.iter().filter(|(register, _)| registers[*register].retyped) {
            self.out.extend([&source[copied..span.start], registers[*register].class.name]);
            copied = span.end;
        }
        if let Some(end) = list_end.filter(|&end| end >= copied) {
            self.out.push_str(&source[std::mem::replace(&mut copied, end)..end]);
            let first =
                listed.first().map_or("", |(_, span)| source[..span.start].rsplit('\n').next().unwrap_or_default());
            let (indent, newline) = (&first[..first.find('-').unwrap_or(0)], self.newline);
            for register in registers.values() {
                if let Spelling::Numbered(id) = register.spelling {
                    let class = register.class.name;
                    _ = write!(
                        self.out,
                        "{indent}- {{ id: {id}, class: {class}, preferred-register: '', flags: [  ] }}{newline}"
                    );
                }
            }
        }
        self.out.push_str(&source[copied..head.end]);
    }

    fn is_stale(&self, operand: &Operand) -> bool {
        operand.register().zip(operand.virtual_register()).is_some_and(|(operand, register)| {
            let register = &self.function.registers[register];
            (register.retyped && operand.shows_class) || (register.reused && operand.flags.contains(KILLED))
        })
    }

    fn instruction(&mut self, inst: &Instruction) {
        let (results, others) = inst.operands.split_at(inst.results);
        for (index, result) in results.iter().enumerate() {
            self.operand(result);
            self.out.push_str(if index + 1 == results.len() { " = " } else { ", " });
        }
        self.out.extend([inst.flags, inst.opcode, inst.encoding]);
        for (index, operand) in others.iter().enumerate() {
            self.out.push_str(if index == 0 { " " } else { ", " });
            self.operand(operand);
        }
        self.out.extend([inst.tail, self.newline]);
    }

    fn operand(&mut self, operand: &Operand) {
        let register = match operand {
            Operand::Immediate(int) => return self.out.push_str(itoa::Buffer::new().format(*int)),
            Operand::Other(text) => return self.out.push_str(text),
            Operand::Register(register) => register,
        };
        let data = operand.virtual_register().map(|register| &self.function.registers[register]);
        match data.filter(|data| data.reused).and_then(|_| register.flags.split_once(KILLED)) {
            Some((before, after)) => self.out.extend([before, after]),
            None => self.out.push_str(register.flags),
        }
        match register.name {
            Name::Physical(name) => self.out.extend(["$", name]),
            Name::Virtual(register) => self.virtual_register(register),
        }
        if !register.part.is_empty() {
            self.out.extend([".", register.part]);
        }
        if let Some(data) = data.filter(|_| register.shows_class) {
            self.out.extend([":", data.class.name]);
        }
        self.out.push_str(register.suffix);
    }

    fn virtual_register(&mut self, register: Register) {
        match self.function.registers[register].spelling {
            Spelling::Read(spelling) => self.out.extend(["%", spelling]),
            Spelling::Numbered(number) => self.out.extend(["%", itoa::Buffer::new().format(number)]),
            Spelling::Unused => unreachable!("no operand names an unused register"),
        }
    }
}
