//! Reads a function's body, block by block.

use super::body_reader::{BodyReader, ReaderMemory};
use super::lexer::TokenKind;
use super::line::Line;
use super::parser::undefined;
use super::queries::is_token;
use crate::diagnostic::{Result, error};
use crate::ir::{Block, Definition, Function, InstData, Module, Opcode, Symbol, Text, Type, UseListOrder, ValueKind};

pub(crate) fn read_function<'s>(
    module: &Module<'s>,
    definition: &Definition,
    memory: &mut ReaderMemory<'s>,
) -> Result<Function<'s>> {
    let mut reader = BodyReader::new(module, definition, std::mem::take(memory));
    reader.body(definition)?;
    let (function, rest) = reader.finish();
    *memory = rest;
    Ok(function)
}

/// An instruction or a debug record that has been read. Its operands are in the reader.
struct Statement {
    data: InstData,
    /// The result's name, with its `%`.
    name: Option<Text>,
    /// The number that the name spells, if it has been read already.
    number: Option<u32>,
    /// The text between the `=` and the attachments.
    text: Text,
    end: u32,
    /// Where the block's next statement starts.
    next: u32,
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
        self.blocks()?;
        while !self.parser.at(b'}') && self.parser.word() != b"uselistorder" {
            self.blocks()?;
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

    /// Reads a block, and the blocks after it for as long as the short way leads from one to the next.
    fn blocks(&mut self) -> Result<()> {
        let span = self.parser.token.text;
        let mut spelling = Text::new(span.start, span.start);
        if self.parser.token.kind == TokenKind::Label {
            spelling.end = self.parser.advance().end - 1;
        }
        let mut block = self.begin_block(spelling, span)?;
        loop {
            let mut next = self.parser.token.text.start;
            let mut consumed = None;
            while let Some(statement) = self.common_statement(next) {
                consumed = Some(statement.end);
                next = statement.next;
                if self.add_statement(block, &statement)? {
                    let Some((label, first)) = Line::at(self.parser.source, statement.end).next_label() else {
                        self.parser.resume_at(statement.end);
                        return Ok(());
                    };
                    block = self.begin_block(Text::new(label.start, label.end - 1), label)?;
                    consumed = Some(label.end);
                    next = first;
                }
            }
            if let Some(end) = consumed {
                self.parser.resume_at(end);
            }
            let statement = self.statement()?;
            if self.add_statement(block, &statement)? {
                return Ok(());
            }
        }
    }

    /// `spelling` is the label without its colon, and is empty if the block has no label. Errors point at `span`.
    fn begin_block(&mut self, spelling: Text, span: Text) -> Result<Block> {
        let bytes = spelling.of(self.parser.source);
        let (symbol, name) = if matches!(bytes, [b'0'..=b'9' | b'+', ..]) && !bytes.iter().all(u8::is_ascii_digit) {
            // A label may be spelled `2nd:`, but a branch to it needs quotes.
            (Symbol::Name(bytes.into()), self.function.add_text(&[b"\"", bytes, b"\""].concat()))
        } else {
            self.name_to_define(spelling)?
        };
        let label = self.value_to_define(symbol, name, Type::LABEL, span)?;
        let block = self.function.as_block(label).expect("a value of type label is a block's");
        self.function.append_block(block);
        Ok(block)
    }

    fn begin_statement(&mut self, offset: u32) -> InstData {
        self.operands.clear();
        self.operand_spans.clear();
        self.spelled = false;
        InstData::new(Opcode::DebugRecord, Type::VOID, offset)
    }

    /// Reads the statement at `offset` the [short way](super::short_way), if that is possible. The parser stays behind.
    #[inline(always)]
    fn common_statement(&mut self, offset: u32) -> Option<Statement> {
        let mut line = Line::at(self.parser.source, offset);
        let mut name = None;
        let mut number = None;
        if line.eat(b"%") {
            match line.rest().first()? {
                b'0'..=b'9' => number = Some(line.id()?),
                _ => _ = line.name().first()?,
            }
            name = Some(line.since(offset));
            line.expect(b" = ")?;
        }
        let mut data = self.begin_statement(offset);
        let start = line.offset();
        self.common_instruction(&mut line, &mut data)?;
        let end = line.offset();
        let next = match data.opcode {
            opcode if opcode.is_terminator() && line.is_at_end_of_block() => end,
            opcode if opcode.is_terminator() => return None,
            _ => line.start_of_next_statement()?,
        };
        let text_end = if data.attachments.is_empty() { end } else { data.attachments.start };
        Some(Statement { data, name, number, text: Text::new(start, text_end), end, next })
    }

    /// Reads an instruction or a debug record.
    #[inline(never)]
    fn statement(&mut self) -> Result<Statement> {
        let mut data = self.begin_statement(self.parser.token.text.start);
        let mut name = None;
        if self.parser.token.kind == TokenKind::Local {
            name = Some(self.parser.advance());
            self.parser.expect(b'=')?;
        }
        let start = self.parser.token.text.start;
        self.instruction(&mut data)?;
        let text = self.parser.since(start);
        if self.parser.at(b',') {
            data.attachments = self.parser.attachments()?;
        }
        Ok(Statement { data, name, number: None, text, end: self.parser.consumed, next: self.parser.token.text.start })
    }

    /// Adds the statement that has just been read to the function. Returns whether it ends its block.
    #[inline(always)]
    fn add_statement(&mut self, block: Block, statement: &Statement) -> Result<bool> {
        let &Statement { mut data, name, number, text, .. } = statement;
        if self.spelled {
            let starts = [text.start].into_iter().chain(self.operand_spans.iter().map(|hole| hole.end));
            let ends = self.operand_spans.iter().map(|hole| hole.start).chain([text.end]);
            data.spelling =
                Some(self.function.add_spelling(starts.zip(ends).map(|(start, end)| Text::new(start, end))));
        }
        let span = name.unwrap_or(text);
        let result = if data.ty == Type::VOID {
            if name.is_some() {
                return error(span, "this instruction has no result to name");
            }
            self.function.add_value(ValueKind::Forward, Type::VOID)
        } else if self.parser.types.is_data(data.ty) || data.ty == Type::METADATA {
            let spelling = name.map(without_sigil).unwrap_or_default();
            let (symbol, name) = match number {
                Some(number) => self.number_to_define(number, spelling)?,
                None => self.name_to_define(spelling)?,
            };
            self.value_to_define(symbol, name, data.ty, span)?
        } else {
            return error(
                span,
                format!("an instruction cannot have the type `{}`", self.parser.types.display(data.ty)),
            );
        };
        let inst = self.function.define(result, data, self.operands.iter().copied());
        if data.opcode == Opcode::DebugRecord {
            self.records.push(inst);
            return Ok(false);
        }
        self.function.append(inst, block);
        if !self.records.is_empty() {
            self.function.add_records(inst, &self.records);
            self.records.clear();
        }
        Ok(data.opcode.is_terminator())
    }
}

fn without_sigil(name: Text) -> Text {
    Text::new((name.start + 1).min(name.end), name.end)
}
