//! Writes a machine function. A line is printed again only if something in it has changed.

use std::fmt::Write;

use super::function::{MachineFunction, RegisterSpelling};
use super::instruction::{MachineInstr, MachineOperand, RegisterName, VirtualRegister};

const KILLED: &str = "killed ";

pub(crate) fn write(function: &MachineFunction, out: &mut String) {
    let mut lines = function.insts.values().filter(|inst| !inst.opcode.is_empty()).map(|inst| inst.line);
    let model = lines.find(|line| !line.is_empty()).unwrap_or("    ");
    let indent = &model[..model.len() - model.trim_ascii_start().len()];
    let newline = if function.source[function.head.clone()].ends_with("\r\n") { "\r\n" } else { "\n" };
    let mut writer = MirWriter { function, out, newline };
    writer.head();
    for inst in function.all_insts().map(|inst| &function.insts[inst]) {
        if inst.line.is_empty() || inst.operands.iter().any(|operand| writer.is_stale(operand)) {
            // The last line of a file may lack its line break.
            writer.out.extend([if writer.out.ends_with('\n') { "" } else { newline }, indent]);
            writer.instruction(inst);
        } else {
            writer.out.push_str(inst.line);
        }
    }
}

struct MirWriter<'a, 's> {
    function: &'a MachineFunction<'s>,
    out: &'a mut String,
    newline: &'static str,
}

impl MirWriter<'_, '_> {
    /// Writes the text before the body, with an updated list of registers.
    fn head(&mut self) {
        let MachineFunction { source, head, listed, list_end, registers, .. } = self.function;
        let mut copied = head.start;
        for (register, span) in listed.iter().filter(|(register, _)| registers[*register].class_changed) {
            self.out.extend([&source[copied..span.start], registers[*register].class.name]);
            copied = span.end;
        }
        if let Some(end) = list_end.filter(|&end| end >= copied) {
            self.out.push_str(&source[std::mem::replace(&mut copied, end)..end]);
            let first =
                listed.first().map_or("", |(_, span)| source[..span.start].rsplit('\n').next().unwrap_or_default());
            let indent = &first[..first.find('-').unwrap_or(0)];
            let newline = self.newline;
            for register in registers.values() {
                if let RegisterSpelling::Numbered(id) = register.spelling {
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

    fn is_stale(&self, operand: &MachineOperand) -> bool {
        operand.register().zip(operand.virtual_register()).is_some_and(|(operand, register)| {
            let register = &self.function.registers[register];
            (register.class_changed && operand.shows_class) || (register.has_new_use && operand.flags.contains(KILLED))
        })
    }

    fn instruction(&mut self, inst: &MachineInstr) {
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

    fn operand(&mut self, operand: &MachineOperand) {
        let register = match operand {
            MachineOperand::Immediate(int) => return self.out.push_str(itoa::Buffer::new().format(*int)),
            MachineOperand::Other(text) => return self.out.push_str(text),
            MachineOperand::Register(register) => register,
        };
        let data = operand.virtual_register().map(|register| &self.function.registers[register]);
        match data.filter(|data| data.has_new_use).and_then(|_| register.flags.split_once(KILLED)) {
            Some((before, after)) => self.out.extend([before, after]),
            None => self.out.push_str(register.flags),
        }
        match register.name {
            RegisterName::Physical(name) => self.out.extend(["$", name]),
            RegisterName::Virtual(register) => self.virtual_register(register),
        }
        if !register.subreg.is_empty() {
            self.out.extend([".", register.subreg]);
        }
        if register.shows_class
            && let Some(data) = data
        {
            self.out.extend([":", data.class.name]);
        }
        self.out.push_str(register.suffix);
    }

    fn virtual_register(&mut self, register: VirtualRegister) {
        match self.function.registers[register].spelling {
            RegisterSpelling::Read(spelling) => self.out.extend(["%", spelling]),
            RegisterSpelling::Numbered(number) => self.out.extend(["%", itoa::Buffer::new().format(number)]),
            RegisterSpelling::Unused => unreachable!("no operand names an unused register"),
        }
    }
}
