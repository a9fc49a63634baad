//! Reads a function's body: its blocks, and the names of its values.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::lexer::Kind;
use super::parser::{Parser, undefined};
use super::queries::is_token;
use crate::diagnostic::{Result, error};
use crate::ir::{
    Block, Definition, Function, Inst, InstData, Module, Numbered, Opcode, Role, Symbol, Text, Type, UseListOrder,
    Value, ValueKind,
};

const FEW_NAMES: usize = 14;

pub(crate) fn read_function<'s>(module: &Module<'s>, definition: &Definition) -> Result<Function<'s>> {
    let len = (definition.body.end - definition.body.start) as usize;
    let mut reader = BodyReader {
        p: Parser::new(module.source, definition.body.start, &module.types, Some(module)),
        module,
        function: Function::new(module.source, definition.global, definition.result, len),
        named: FxHashMap::default(),
        expected_names: len / 64,
        numbered: Numbered::for_text_of(len),
        next_number: 0,
        forward: Vec::new(),
        operands: Vec::new(),
        holes: Vec::new(),
        spelled: false,
        records: Vec::new(),
    };
    reader.body(definition)?;
    Ok(reader.function)
}

pub(super) struct BodyReader<'m, 's> {
    pub p: Parser<'m, 's>,
    pub module: &'m Module<'s>,
    pub function: Function<'s>,
    named: FxHashMap<Cow<'s, [u8]>, Value>,
    expected_names: usize,
    numbered: Numbered<Value>,
    next_number: u32,
    /// The values that were used before their definition, each with that first use.
    forward: Vec<(Value, Text)>,
    /// The operands of the instruction being read, and where each stands in the source.
    pub operands: Vec<(Value, Role)>,
    holes: Vec<Text>,
    /// Whether that instruction keeps the text around its operands.
    pub spelled: bool,
    /// The debug records that wait for the next instruction.
    records: Vec<Inst>,
}

impl<'s> BodyReader<'_, 's> {
    fn body(&mut self, definition: &Definition) -> Result<()> {
        for parameter in &definition.parameters {
            let (symbol, name) = self.name_to_define(without_sigil(parameter.name))?;
            if self.lookup(&symbol).is_some() {
                return self.p.redefined(parameter.name);
            }
            let value = self.function.add_value(ValueKind::Parameter, parameter.ty);
            self.function.set_name(value, name);
            self.function.parameters.push(value);
            self.bind(symbol, value);
        }
        self.block()?;
        while !self.p.at(b'}') && self.p.word() != b"uselistorder" {
            self.block()?;
        }
        while self.p.eat_word("uselistorder") {
            let value = self.typed_value()?;
            self.function.use_list_orders.push(UseListOrder { value, order: self.p.permutation()? });
        }
        self.p.expect(b'}')?;
        if let Some(&(_, name)) = self.forward.iter().find(|&&(value, _)| !self.is_defined(value)) {
            return undefined(self.p.source, name);
        }
        for &(ref label, place) in &self.module.globals[definition.global].taken_labels {
            let block = self.lookup(label).and_then(|value| self.function.as_block(value));
            if block.is_none() && is_token(self.p.source, place) {
                return undefined(self.p.source, place);
            }
            if let Some(block) = block.filter(|&block| !self.function.is_address_taken(block)) {
                self.function.take_address(block);
                if let Symbol::Number(number) = label {
                    self.function.taken_numbers.push((block, *number));
                }
            }
        }
        Ok(())
    }

    fn block(&mut self) -> Result<()> {
        let block = self.label()?;
        self.function.append_block(block);
        loop {
            let inst = self.statement()?;
            let opcode = self.function[inst].opcode;
            if opcode == Opcode::DebugRecord {
                self.records.push(inst);
                continue;
            }
            self.function.append(inst, block);
            if !self.records.is_empty() {
                self.function.add_records(inst, &self.records);
                self.records.clear();
            }
            if opcode.is_terminator() {
                return Ok(());
            }
        }
    }

    fn label(&mut self) -> Result<Block> {
        let place = self.p.token.text;
        let mut spelling = Text::new(place.start, place.start);
        if self.p.token.kind == Kind::Label {
            spelling.end = self.p.advance().end - 1;
        }
        let bytes = spelling.of(self.p.source);
        let (symbol, name) = if matches!(bytes, [b'0'..=b'9' | b'+', ..]) && !bytes.iter().all(u8::is_ascii_digit) {
            // A label may be spelled `2nd:`, but a branch to it needs quotes.
            (Symbol::Name(bytes.into()), self.function.add_text(&[b"\"", bytes, b"\""].concat()))
        } else {
            self.name_to_define(spelling)?
        };
        let label = self.value_to_define(symbol, name, Type::LABEL, place)?;
        Ok(self.function.as_block(label).expect("a value of type label is a block's"))
    }

    /// An instruction or a debug record.
    fn statement(&mut self) -> Result<Inst> {
        let (mut place, mut has_name) = (self.p.token.text, false);
        if self.p.token.kind == Kind::Local {
            (place, has_name) = (self.p.advance(), true);
            self.p.expect(b'=')?;
        }
        self.operands.clear();
        self.holes.clear();
        self.spelled = false;
        let start = self.p.token.text.start;
        let mut data = InstData::new(Opcode::DebugRecord, Type::VOID, place.start);
        self.instruction(&mut data)?;
        if self.spelled {
            let starts = [start].into_iter().chain(self.holes.iter().map(|hole| hole.end));
            let ends = self.holes.iter().map(|hole| hole.start).chain([self.p.consumed]);
            data.spelling =
                Some(self.function.add_spelling(starts.zip(ends).map(|(start, end)| Text::new(start, end))));
        }
        if self.p.at(b',') {
            data.attachments = self.p.attachments()?;
        }
        let result = if data.ty == Type::VOID {
            if has_name {
                return error(place, "this instruction has no result to name");
            }
            self.function.add_value(ValueKind::Forward, Type::VOID)
        } else if self.p.types.is_data(data.ty) || data.ty == Type::METADATA {
            let spelling = if has_name { without_sigil(place) } else { Text::default() };
            let (symbol, name) = self.name_to_define(spelling)?;
            self.value_to_define(symbol, name, data.ty, place)?
        } else {
            return error(place, format!("an instruction cannot have the type `{}`", self.p.types.display(data.ty)));
        };
        Ok(self.function.define(result, data, self.operands.iter().copied()))
    }

    /// The symbol that a definition makes, and the name that its value keeps. No spelling means the next number.
    #[inline]
    fn name_to_define(&mut self, spelling: Text) -> Result<(Symbol<'s>, Text)> {
        let number = match Symbol::from_spelling(spelling.of(self.p.source)) {
            Some(Symbol::Number(number)) if number >= self.next_number => number,
            Some(Symbol::Number(_)) => {
                return error(spelling, format!("numbers must rise: expected {} or more", self.next_number));
            }
            Some(Symbol::Name(name)) if name.is_empty() => self.next_number,
            Some(name) => return Ok((name, spelling)),
            None => return error(spelling, "this number is too large"),
        };
        self.next_number = number.saturating_add(1);
        Ok((Symbol::Number(number), Text::default()))
    }

    /// The value that earlier uses of `symbol` hold, or a new one.
    #[inline]
    fn value_to_define(&mut self, symbol: Symbol<'s>, name: Text, ty: Type, place: Text) -> Result<Value> {
        let value = match self.lookup(&symbol) {
            Some(value) if self.is_defined(value) => return self.p.redefined(place),
            Some(value) if self.function.ty(value) != ty => return self.mismatch(place, ty, self.function.ty(value)),
            Some(value) => value,
            None => self.declare(symbol, ty),
        };
        self.function.set_name(value, name);
        Ok(value)
    }

    #[inline]
    fn declare(&mut self, symbol: Symbol<'s>, ty: Type) -> Value {
        let value = if ty == Type::LABEL {
            let block = self.function.add_block();
            self.function.label(block)
        } else {
            self.function.add_value(ValueKind::Forward, ty)
        };
        self.bind(symbol, value);
        value
    }

    #[inline]
    fn lookup(&self, symbol: &Symbol<'s>) -> Option<Value> {
        match symbol {
            Symbol::Number(number) => self.numbered.get(*number),
            Symbol::Name(name) => self.named.get(name).copied(),
        }
    }

    #[inline]
    fn bind(&mut self, symbol: Symbol<'s>, value: Value) {
        match symbol {
            Symbol::Number(number) => self.numbered.insert(number, value),
            Symbol::Name(name) => {
                // Most functions name all of their values or next to none.
                if self.named.len() == FEW_NAMES {
                    self.named.reserve(self.expected_names);
                }
                self.named.insert(name, value)
            }
        };
    }

    fn is_defined(&self, value: Value) -> bool {
        match self.function.kind(value) {
            ValueKind::Forward => false,
            ValueKind::Label(block) => self.function.is_block_placed(block),
            _ => true,
        }
    }

    #[cold]
    fn mismatch<T>(&self, name: Text, defined: Type, used: Type) -> Result<T> {
        let [defined, used] = [defined, used].map(|ty| self.p.types.display(ty));
        error(name, format!("{} has the type `{defined}` but is used as `{used}`", self.p.quote(name)))
    }

    /// Reads a value of the type `ty` as the instruction's next operand.
    pub fn operand(&mut self, ty: Type, role: Role) -> Result<Value> {
        let start = self.p.token.text.start;
        let value = if self.p.token.kind == Kind::Local {
            self.local(ty)?
        } else {
            let constant = self.p.constant(ty)?;
            self.function.constant(ty, constant)
        };
        self.operands.push((value, role));
        self.holes.push(Text::new(start, self.p.consumed));
        Ok(value)
    }

    #[inline]
    fn local(&mut self, ty: Type) -> Result<Value> {
        let name = self.p.advance();
        let symbol = self.p.symbol(name)?;
        match self.lookup(&symbol) {
            Some(value) if self.function.ty(value) == ty => Ok(value),
            Some(value) => self.mismatch(name, self.function.ty(value), ty),
            None => {
                let value = self.declare(symbol, ty);
                self.forward.push((value, name));
                Ok(value)
            }
        }
    }

    fn typed_value(&mut self) -> Result<Value> {
        let ty = self.p.ty()?;
        self.operand(ty, Role::Real)
    }

    /// Reads a type and an operand that is not a label, and returns the type.
    pub fn typed_operand(&mut self) -> Result<Type> {
        let ty = self.p.data_type()?;
        self.operand(ty, Role::Real)?;
        Ok(ty)
    }

    /// `label %x`
    pub fn target(&mut self) -> Result<()> {
        self.p.expect_word("label")?;
        self.operand(Type::LABEL, Role::Real).map(drop)
    }
}

fn without_sigil(name: Text) -> Text {
    Text::new((name.start + 1).min(name.end), name.end)
}
