//! Writes functions from the IR, and the text between them from the source.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::lexer::{TokenKind, tokens};
use super::parser::{find_global, symbol};
use super::queries::{block_address_at, block_addresses};
use crate::ir::{
    Block, Constant, Declarations, Definition, Function, Global, GlobalData, Inst, Module, Opcode, Symbol, Text, Type,
    Value, ValueKind,
};

/// The column at which a label's comment begins.
const COMMENT_COLUMN: usize = 50;

/// Returns the number of each unnamed value. The numbers count up in the order of the layout.
fn number_values(function: &Function) -> Vec<u32> {
    let mut numbers = vec![0; function.value_count()];
    let mut next = 0;
    let mut number = |value: Value| {
        if function.name(value).is_empty() && function.ty(value) != Type::VOID {
            numbers[value.index()] = next;
            next += 1;
        }
    };
    function.parameters.iter().for_each(|&parameter| number(parameter));
    for block in function.blocks() {
        number(function.label(block));
        function.insts(block).for_each(|inst| number(function.result(inst)));
    }
    numbers
}

/// The new numbers of renumbered blocks, for the `blockaddress` constants that name them from anywhere in the module.
#[derive(Default)]
pub(crate) struct LabelNumbers(FxHashMap<(Global, u32), u32>);

impl LabelNumbers {
    pub fn add(&mut self, function: &Function) {
        let numbers = number_values(function);
        let renumbered =
            function.taken_numbers.iter().map(|&(block, old)| (old, numbers[function.label(block).index()]));
        self.0.extend(renumbered.filter(|(old, new)| old != new).map(|(old, new)| ((function.global, old), new)));
    }

    /// Whether `text` can be written without renumbering a `blockaddress` in it.
    pub fn needs_no_update(&self, text: &[u8]) -> bool {
        self.0.is_empty() || block_addresses(text).next().is_none()
    }
}

pub(crate) struct Writer<'a, 's> {
    pub module: &'a Module<'s>,
    pub labels: &'a LabelNumbers,
    pub out: &'a mut Vec<u8>,
}

impl<'s> Writer<'_, 's> {
    /// Copies a span of the source, with its `blockaddress` constants brought up to date.
    pub fn source(&mut self, span: Text) {
        let source = self.module.source;
        let text = span.of(self.module.source);
        let mut copied = span.start;
        if !self.labels.needs_no_update(text) {
            let keywords =
                tokens(text).filter(|token| token.kind == TokenKind::Word && token.text.of(text) == b"blockaddress");
            for (function, label) in keywords.filter_map(|token| block_address_at(source, span.start + token.text.end))
            {
                if let (Ok(Some(global)), Ok(Symbol::Number(old))) =
                    (find_global(self.module, function), symbol(source, label))
                    && let Some(&new) = self.labels.0.get(&(global, old))
                {
                    self.out.extend_from_slice(Text::new(copied, label.start + 1).of(source));
                    self.out.extend_from_slice(itoa::Buffer::new().format(new).as_bytes());
                    copied = label.end;
                }
            }
        }
        self.out.extend_from_slice(Text::new(copied, span.end).of(source));
    }

    pub fn declarations(&mut self, declarations: &Declarations) {
        let types = &self.module.types;
        for (name, declaration) in declarations {
            let result = types.display(declaration.result);
            let parameters: Vec<String> = declaration.parameters.iter().map(|&ty| types.display(ty)).collect();
            self.out.extend(format!("\ndeclare {result} @{name}({})\n", parameters.join(", ")).bytes());
        }
    }

    pub fn function(self, definition: &Definition, function: &Function<'s>) {
        FunctionWriter { numbers: number_values(function), function, to: self }.write(definition);
    }
}

struct FunctionWriter<'a, 's> {
    to: Writer<'a, 's>,
    function: &'a Function<'s>,
    numbers: Vec<u32>,
}

impl FunctionWriter<'_, '_> {
    #[inline(always)]
    fn put(&mut self, bytes: &[u8]) {
        self.to.out.extend_from_slice(bytes);
    }

    #[inline]
    fn text(&mut self, text: Text) {
        if self.to.labels.0.is_empty() || text.start >= Text::OWNED {
            self.put(self.function.text(text))
        } else {
            self.to.source(text)
        }
    }

    #[inline]
    fn int(&mut self, number: impl itoa::Integer) {
        self.put(itoa::Buffer::new().format(number).as_bytes());
    }

    #[inline]
    fn ty(&mut self, ty: Type) {
        self.to.module.types.write(ty, self.to.out);
    }

    #[inline]
    fn name(&mut self, value: Value) {
        match self.function.name(value) {
            name if name.is_empty() => self.int(self.numbers[value.index()]),
            name => self.put(self.function.text(name)),
        }
    }

    fn value(&mut self, value: Value) {
        let ValueKind::Constant(constant) = self.function.kind(value) else {
            self.put(b"%");
            return self.name(value);
        };
        match constant {
            Constant::Int(bit) if self.function.ty(value) == Type::BOOL => {
                self.put(if bit == 0 { b"false" } else { b"true" })
            }
            Constant::Int(int) => self.int(int),
            Constant::Null => self.put(b"null"),
            Constant::Undef => self.put(b"undef"),
            Constant::Poison => self.put(b"poison"),
            Constant::Global(global) => match self.to.module.globals[global] {
                GlobalData { implicit_number: Some(number), .. } => self.put(format!("@{number}").as_bytes()),
                GlobalData { name, .. } => self.put(self.function.text(name)),
            },
            Constant::Spelled(text) => self.text(text),
        }
    }

    fn typed(&mut self, value: Value) {
        self.ty(self.function.ty(value));
        self.put(b" ");
        self.value(value);
    }

    fn write(mut self, definition: &Definition) {
        let function = self.function;
        let mut copied = definition.header.start;
        for (parameter, &value) in definition.parameters.iter().zip(&function.parameters) {
            if !parameter.name.is_empty() {
                self.text(Text::new(copied, parameter.name.start));
                self.value(value);
                copied = parameter.name.end;
            }
        }
        self.text(Text::new(copied, definition.header.end));
        for block in function.blocks() {
            self.label(block);
            for inst in function.insts(block) {
                for record in function.records(inst) {
                    self.put(b"\n  ");
                    self.instruction(record);
                }
                self.put(b"\n");
                self.instruction(inst);
            }
        }
        for directive in &function.use_list_orders {
            self.put(b"\n  uselistorder ");
            self.typed(directive.value);
            self.text(directive.order);
        }
        self.put(b"\n}");
    }

    fn label(&mut self, block: Block) {
        let function = self.function;
        let label = self.function.label(block);
        if block != function.entry() {
            self.put(b"\n");
        } else if function.name(label).is_empty() {
            return;
        }
        self.put(b"\n");
        let line_start = self.to.out.len();
        self.name(label);
        self.put(b":");
        for (index, predecessor) in function.predecessors(block).enumerate() {
            if index == 0 {
                self.to.out.resize((line_start + COMMENT_COLUMN).max(self.to.out.len() + 1), b' ');
                self.put(b"; preds = ");
            } else {
                self.put(b", ");
            }
            // A quoted name may hold a line break, which would end the comment.
            if function.text(function.name(function.label(predecessor))).iter().all(|&byte| byte >= b' ') {
                self.value(function.label(predecessor));
            }
        }
    }

    fn instruction(&mut self, inst: Inst) {
        let function = self.function;
        if function[inst].ty == Type::VOID {
            self.put(b"  ");
        } else {
            self.put(b"  %");
            self.name(function.result(inst));
            self.put(b" = ");
        }
        match function.spelling(inst) {
            Some(pieces) => {
                self.text(pieces[0]);
                for (operand, &piece) in function.operands(inst).zip(&pieces[1..]) {
                    self.value(operand);
                    self.text(piece);
                }
            }
            None => self.operation(inst),
        }
        if !function[inst].attachments.is_empty() {
            self.text(function[inst].attachments);
        }
    }

    fn operation(&mut self, inst: Inst) {
        let function = self.function;
        let data = &self.function[inst];
        self.put(data.opcode.keyword());
        for keyword in data.flags.keywords() {
            self.put(b" ");
            self.put(keyword);
        }
        match data.opcode {
            Opcode::Unreachable => return,
            Opcode::Ret if function.operand_count(inst) == 0 => return self.put(b" void"),
            Opcode::Phi => return self.phi(inst),
            Opcode::Call => return self.call(inst),
            Opcode::Switch => return self.switch(inst),
            Opcode::ICmp | Opcode::FCmp => {
                self.put(b" ");
                self.put(data.predicate.keyword());
            }
            Opcode::Load | Opcode::GetElementPtr => {
                self.put(b" ");
                self.ty(if data.opcode == Opcode::Load { data.ty } else { data.indexed });
                self.put(b",");
            }
            _ => {}
        }
        self.put(b" ");
        self.typed(function.operand(inst, 0));
        let shares_type = data.opcode.is_binary() || matches!(data.opcode, Opcode::ICmp | Opcode::FCmp);
        for operand in function.operands(inst).skip(1) {
            self.put(b", ");
            if shares_type { self.value(operand) } else { self.typed(operand) }
        }
        if data.opcode.is_cast() {
            self.put(b" to ");
            self.ty(data.ty);
        } else if let Some(log2) = data.align_log2 {
            self.put(b", align ");
            self.int(1_u64 << log2);
        }
    }

    /// Writes a call that a pass has made. A call that was read keeps its text.
    fn call(&mut self, call: Inst) {
        self.put(b" ");
        self.ty(self.function[call].ty);
        self.put(b" ");
        self.value(self.function.operand(call, 0));
        self.put(b"(");
        for (index, argument) in self.function.operands(call).skip(1).enumerate() {
            self.put(if index == 0 { b"" } else { b", " });
            self.typed(argument);
        }
        self.put(b")");
    }

    fn phi(&mut self, phi: Inst) {
        self.put(b" ");
        self.ty(self.function[phi].ty);
        for (index, (value, block)) in self.function.incoming(phi).enumerate() {
            self.put(if index == 0 { b" [ " } else { b", [ " });
            self.value(value);
            self.put(b", ");
            self.value(self.function.label(block));
            self.put(b" ]");
        }
    }

    fn switch(&mut self, switch: Inst) {
        for (index, operand) in self.function.operands(switch).enumerate() {
            self.put(match index {
                0 => b" ",
                _ if index % 2 == 1 => b", ",
                _ => b"\n    ",
            });
            self.typed(operand);
            if index == 1 {
                self.put(b" [");
            }
        }
        self.put(b"\n  ]");
    }
}
