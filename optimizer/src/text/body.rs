//! Reads a function's body, block by block.

use super::body_reader::BodyReader;
use super::lexer::TokenKind;
use super::parser::undefined;
use super::queries::is_token;
use crate::diagnostic::{Result, error};
use crate::ir::{
    Block, Definition, Function, Inst, InstData, Module, Opcode, Symbol, Text, Type, UseListOrder, ValueKind,
};

pub(crate) fn read_function<'s>(module: &Module<'s>, definition: &Definition) -> Result<Function<'s>> {
    let mut reader = BodyReader::new(module, definition);
    reader.body(definition)?;
    Ok(reader.function)
}

impl BodyReader<'_, '_> {
    fn body(&mut self, definition: &Definition) -> Result<()> {
        for parameter in &definition.parameters {
            let (symbol, name) = self.name_to_define(without_sigil(parameter.name))?;
            if self.lookup(&symbol).is_some() {
                return self.parser.redefined(parameter.name);
            }
            let value = self.function.add_value(ValueKind::Parameter, parameter.ty);
            self.function.set_name(value, name);
            self.function.parameters.push(value);
            self.bind(symbol, value);
        }
        self.block()?;
        while !self.parser.at(b'}') && self.parser.word() != b"uselistorder" {
            self.block()?;
        }
        while self.parser.eat_word("uselistorder") {
            let value = self.typed_value()?;
            self.function.use_list_orders.push(UseListOrder { value, order: self.parser.permutation()? });
        }
        self.parser.expect(b'}')?;
        if let Some(&(_, name)) = self.forward.iter().find(|&&(value, _)| !self.is_defined(value)) {
            return undefined(self.parser.source, name);
        }
        for &(ref label, span) in &self.module.globals[definition.global].taken_labels {
            let block = self.lookup(label).and_then(|value| self.function.as_block(value));
            if block.is_none() && is_token(self.parser.source, span) {
                return undefined(self.parser.source, span);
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
        let span = self.parser.token.text;
        let mut spelling = Text::new(span.start, span.start);
        if self.parser.token.kind == TokenKind::Label {
            spelling.end = self.parser.advance().end - 1;
        }
        let bytes = spelling.of(self.parser.source);
        let (symbol, name) = if matches!(bytes, [b'0'..=b'9' | b'+', ..]) && !bytes.iter().all(u8::is_ascii_digit) {
            // A label may be spelled `2nd:`, but a branch to it needs quotes.
            (Symbol::Name(bytes.into()), self.function.add_text(&[b"\"", bytes, b"\""].concat()))
        } else {
            self.name_to_define(spelling)?
        };
        let label = self.value_to_define(symbol, name, Type::LABEL, span)?;
        Ok(self.function.as_block(label).expect("a value of type label is a block's"))
    }

    /// Reads an instruction or a debug record.
    fn statement(&mut self) -> Result<Inst> {
        let mut span = self.parser.token.text;
        let mut has_name = false;
        if self.parser.token.kind == TokenKind::Local {
            span = self.parser.advance();
            has_name = true;
            self.parser.expect(b'=')?;
        }
        self.operands.clear();
        self.operand_spans.clear();
        self.spelled = false;
        let start = self.parser.token.text.start;
        let mut data = InstData::new(Opcode::DebugRecord, Type::VOID, span.start);
        self.instruction(&mut data)?;
        if self.spelled {
            let starts = [start].into_iter().chain(self.operand_spans.iter().map(|hole| hole.end));
            let ends = self.operand_spans.iter().map(|hole| hole.start).chain([self.parser.consumed]);
            data.spelling =
                Some(self.function.add_spelling(starts.zip(ends).map(|(start, end)| Text::new(start, end))));
        }
        if self.parser.at(b',') {
            data.attachments = self.parser.attachments()?;
        }
        let result = if data.ty == Type::VOID {
            if has_name {
                return error(span, "this instruction has no result to name");
            }
            self.function.add_value(ValueKind::Forward, Type::VOID)
        } else if self.parser.types.is_data(data.ty) || data.ty == Type::METADATA {
            let spelling = if has_name { without_sigil(span) } else { Text::default() };
            let (symbol, name) = self.name_to_define(spelling)?;
            self.value_to_define(symbol, name, data.ty, span)?
        } else {
            return error(
                span,
                format!("an instruction cannot have the type `{}`", self.parser.types.display(data.ty)),
            );
        };
        Ok(self.function.define(result, data, self.operands.iter().copied()))
    }
}

fn without_sigil(name: Text) -> Text {
    Text::new((name.start + 1).min(name.end), name.end)
}
