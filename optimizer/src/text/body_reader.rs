//! The state of the reader inside a function's body: the names of its values, and the operands of the current
//! instruction.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::lexer::TokenKind;
use super::parser::Parser;
use crate::diagnostic::{Result, error};
use crate::ir::{Definition, Function, Inst, Module, Numbered, Role, Symbol, Text, Type, Value, ValueKind};

/// Once a function has this many named values, the table of names is sized for the whole body.
const FEW_NAMES: usize = 14;

/// The memory that one thread reuses for each function that it reads.
#[derive(Default)]
pub(crate) struct ReaderMemory<'s> {
    /// The last function, if nothing needs it any more.
    pub function: Option<Function<'s>>,
    /// The next function's arenas are sized for a body of at least this many bytes.
    reserved_len: usize,
    numbered: Numbered<Value>,
    forward: Vec<(Value, Text)>,
    operands: Vec<(Value, Role)>,
    operand_spans: Vec<Text>,
}

impl ReaderMemory<'_> {
    /// Returns memory that has room for every function of the module, so that no arena is ever moved.
    pub fn for_all_of(module: &Module) -> Self {
        let lengths = module.definitions.iter().map(|definition| definition.body.end - definition.body.start);
        Self { reserved_len: lengths.max().unwrap_or(0) as usize, ..Self::default() }
    }
}

pub(super) struct BodyReader<'m, 's> {
    pub parser: Parser<'m, 's>,
    pub module: &'m Module<'s>,
    pub function: Function<'s>,
    named: FxHashMap<Cow<'s, [u8]>, Value>,
    expected_names: usize,
    numbered: Numbered<Value>,
    next_number: u32,
    /// The values that were used before their definition, each with that first use.
    pub forward: Vec<(Value, Text)>,
    /// The operands of the instruction that is being read.
    pub operands: Vec<(Value, Role)>,
    /// The span of each of those operands in the source.
    pub operand_spans: Vec<Text>,
    /// Whether that instruction keeps the text around its operands.
    pub spelled: bool,
    /// The debug records that wait for the next instruction.
    pub records: Vec<Inst>,
}

impl<'m, 's> BodyReader<'m, 's> {
    pub fn new(module: &'m Module<'s>, definition: &Definition, memory: ReaderMemory<'s>) -> Self {
        let len = (definition.body.end - definition.body.start) as usize;
        let ReaderMemory { function, reserved_len, mut numbered, mut forward, operands, operand_spans } = memory;
        let mut function = match function {
            Some(last) => last.recycle(definition.global, definition.result),
            None => Function::new(module.source, definition.global, definition.result),
        };
        function.reserve(len.max(reserved_len));
        numbered.reset_for_text_of(len);
        forward.clear();
        Self {
            parser: Parser::new(module.source, definition.body.start, &module.types, Some(module)),
            module,
            function,
            named: FxHashMap::default(),
            expected_names: len / 64,
            numbered,
            next_number: 0,
            forward,
            operands,
            operand_spans,
            spelled: false,
            records: Vec::new(),
        }
    }

    pub fn finish(self) -> (Function<'s>, ReaderMemory<'s>) {
        let Self { function, numbered, forward, operands, operand_spans, .. } = self;
        (function, ReaderMemory { function: None, reserved_len: 0, numbered, forward, operands, operand_spans })
    }

    /// Returns the symbol that a definition introduces, and the name that its value keeps. An empty spelling gets the
    /// next number.
    #[inline(always)]
    pub fn name_to_define(&mut self, spelling: Text) -> Result<(Symbol<'s>, Text)> {
        match Symbol::from_spelling(spelling.of(self.parser.source)) {
            Some(Symbol::Number(number)) => self.number_to_define(number, spelling),
            Some(Symbol::Name(name)) if name.is_empty() => self.number_to_define(self.next_number, spelling),
            Some(name) => Ok((name, spelling)),
            None => error(spelling, "this number is too large"),
        }
    }

    #[inline(always)]
    pub fn number_to_define(&mut self, number: u32, spelling: Text) -> Result<(Symbol<'s>, Text)> {
        if number < self.next_number {
            return error(spelling, format!("numbers must rise: expected {} or more", self.next_number));
        }
        self.next_number = number.saturating_add(1);
        Ok((Symbol::Number(number), Text::default()))
    }

    /// Returns the value that earlier uses of `symbol` refer to, or a new value.
    #[inline(always)]
    pub fn value_to_define(&mut self, symbol: Symbol<'s>, name: Text, ty: Type, span: Text) -> Result<Value> {
        let value = match self.lookup(&symbol) {
            Some(value) if self.is_defined(value) => return self.parser.redefined(span),
            Some(value) if self.function.ty(value) != ty => return self.mismatch(span, ty, self.function.ty(value)),
            Some(value) => value,
            None => self.declare(symbol, ty),
        };
        self.function.set_name(value, name);
        Ok(value)
    }

    #[inline(always)]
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

    #[inline(always)]
    pub fn lookup(&self, symbol: &Symbol<'s>) -> Option<Value> {
        match symbol {
            Symbol::Number(number) => self.numbered.get(*number),
            Symbol::Name(name) => self.lookup_name(name),
        }
    }

    #[inline(never)]
    fn lookup_name(&self, name: &[u8]) -> Option<Value> {
        self.named.get(name).copied()
    }

    #[inline(always)]
    pub fn bind(&mut self, symbol: Symbol<'s>, value: Value) {
        match symbol {
            Symbol::Number(number) => _ = self.numbered.insert(number, value),
            Symbol::Name(name) => self.bind_name(name, value),
        }
    }

    #[inline(never)]
    fn bind_name(&mut self, name: Cow<'s, [u8]>, value: Value) {
        // Most functions name either all of their values or almost none.
        if self.named.len() == FEW_NAMES {
            self.named.reserve(self.expected_names);
        }
        self.named.insert(name, value);
    }

    pub fn is_defined(&self, value: Value) -> bool {
        match self.function.kind(value) {
            ValueKind::Forward => false,
            ValueKind::Label(block) => self.function.is_block_placed(block),
            _ => true,
        }
    }

    #[cold]
    fn mismatch<T>(&self, name: Text, defined: Type, used: Type) -> Result<T> {
        let [defined, used] = [defined, used].map(|ty| self.parser.types.display(ty));
        error(name, format!("{} has the type `{defined}` but is used as `{used}`", self.parser.quote(name)))
    }

    /// Reads a value of the type `ty` as the instruction's next operand.
    pub fn operand(&mut self, ty: Type, role: Role) -> Result<Value> {
        let start = self.parser.token.text.start;
        let value = if self.parser.token.kind == TokenKind::Local {
            self.local(ty)?
        } else {
            let constant = self.parser.constant(ty)?;
            self.function.constant(ty, constant)
        };
        self.operands.push((value, role));
        self.operand_spans.push(Text::new(start, self.parser.consumed));
        Ok(value)
    }

    #[inline]
    fn local(&mut self, ty: Type) -> Result<Value> {
        let name = self.parser.advance();
        let symbol = self.parser.symbol(name)?;
        match self.lookup(&symbol) {
            Some(value) if self.function.ty(value) == ty => Ok(value),
            Some(value) => self.mismatch(name, self.function.ty(value), ty),
            None => Ok(self.declare_forward(symbol, ty, name)),
        }
    }

    /// Returns a value for a name that is used at `span`, before its definition.
    #[inline(never)]
    pub fn declare_forward(&mut self, symbol: Symbol<'s>, ty: Type, span: Text) -> Value {
        let value = self.declare(symbol, ty);
        self.forward.push((value, span));
        value
    }

    pub fn typed_value(&mut self) -> Result<Value> {
        let ty = self.parser.ty()?;
        self.operand(ty, Role::Real)
    }

    /// Reads a type and an operand that is not a label, and returns the type.
    pub fn typed_operand(&mut self) -> Result<Type> {
        let ty = self.parser.data_type()?;
        self.operand(ty, Role::Real)?;
        Ok(ty)
    }

    /// Reads `label %x`.
    pub fn target(&mut self) -> Result<()> {
        self.parser.expect_word("label")?;
        self.operand(Type::LABEL, Role::Real).map(drop)
    }
}
