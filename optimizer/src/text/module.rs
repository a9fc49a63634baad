//! Reads everything outside the functions' bodies.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::braces::body_length;
use super::lexer::{Token, TokenKind};
use super::parser::{Parser, find_global, symbol, undefined};
use super::queries::block_addresses;
use crate::diagnostic::{Result, error};
use crate::ir::{
    Attributes, Definition, DerivedType, Global, GlobalData, Module, Numbered, Parameter, Processor, Symbol, Text, Type,
};

/// An alias is written out in full wherever it is used, and aliases of aliases could grow exponentially.
const MAX_ALIAS_LENGTH: usize = 4096;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

const LINKAGE_AND_VISIBILITY: [&str; 16] = [
    "dso_local",
    "internal",
    "private",
    "hidden",
    "linkonce_odr",
    "weak_odr",
    "available_externally",
    "linkonce",
    "weak",
    "common",
    "appending",
    "dso_preemptable",
    "default",
    "protected",
    "dllimport",
    "dllexport",
];

pub(crate) fn read_module(source: &[u8]) -> Result<Module<'_>> {
    read_module_noting(source, |_| ())
}

/// Reads the module, and calls `note` with the text of each function, global, type, metadata node and directive.
pub(super) fn read_module_noting(source: &[u8], mut note: impl FnMut(Text)) -> Result<Module<'_>> {
    let mut module = Module::new(source);
    let start = if source.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() as u32 } else { 0 };
    module.start = start;
    let mut reader = ModuleReader {
        parser: Parser::new(source, start, &module.types, None),
        globals: &mut module.globals,
        symbols: &mut module.symbols,
        definitions: &mut module.definitions,
        attribute_groups: &mut module.attribute_groups,
        metadata: &mut module.metadata,
        use_list_orders: &mut module.use_list_orders,
        triple: &mut module.triple,
        group_uses: Vec::new(),
        group_processors: FxHashMap::default(),
        next_number: 0,
    };
    while reader.parser.token.kind != TokenKind::End {
        let start = reader.parser.token.text.start;
        reader.item()?;
        note(reader.parser.since(start));
    }
    let ModuleReader { parser: Parser { unchecked, address_spaces, .. }, group_uses, group_processors, .. } = reader;
    module.address_spaces = address_spaces;
    for (global, group) in group_uses {
        let data = &mut module.globals[global];
        data.attributes |= module.attribute_groups.get(&group).copied().unwrap_or_default();
        data.processor = data.processor.or(group_processors.get(&group).copied().unwrap_or_default());
    }
    unchecked.into_iter().try_for_each(|token| check_defined(&module, token))?;
    // The whole text is searched, which also finds each `blockaddress` inside a body before any body is read.
    for (function, label) in block_addresses(source) {
        if let (Ok(Some(global)), Ok(name)) = (find_global(&module, function), symbol(source, label)) {
            module.globals[global].taken_labels.push((name, label));
        }
    }
    Ok(module)
}

fn check_defined(module: &Module, token: Token) -> Result<()> {
    let defined = match (token.kind, symbol(module.source, token.text)?) {
        (TokenKind::Global, _) => return find_global(module, token.text).map(drop),
        (TokenKind::MetadataNumber, Symbol::Number(number)) => module.metadata.get(number).is_some(),
        (_, name) => module.types.find(&DerivedType::Named(name)).is_some_and(|ty| module.types.is_defined(ty)),
    };
    if defined { Ok(()) } else { undefined(module.source, token.text) }
}

struct ModuleReader<'m, 's> {
    parser: Parser<'m, 's>,
    globals: &'m mut PrimaryMap<Global, GlobalData<'s>>,
    symbols: &'m mut FxHashMap<Symbol<'s>, Global>,
    definitions: &'m mut Vec<Definition>,
    attribute_groups: &'m mut FxHashMap<u32, Attributes>,
    metadata: &'m mut Numbered<Text>,
    use_list_orders: &'m mut Vec<Text>,
    triple: &'m mut Option<Text>,
    /// The attribute groups that each function refers to. The groups are defined later in the file.
    group_uses: Vec<(Global, u32)>,
    group_processors: FxHashMap<u32, Processor>,
    /// The number of the next unnamed global.
    next_number: u32,
}

impl ModuleReader<'_, '_> {
    fn item(&mut self) -> Result<()> {
        let parser = &mut self.parser;
        let first = parser.token;
        let word = parser.word();
        let begins_item = match first.kind {
            TokenKind::Local
            | TokenKind::Global
            | TokenKind::Comdat
            | TokenKind::MetadataNumber
            | TokenKind::MetadataName
            | TokenKind::Summary => true,
            _ => matches!(
                word,
                b"define"
                    | b"declare"
                    | b"attributes"
                    | b"source_filename"
                    | b"target"
                    | b"module"
                    | b"uselistorder"
                    | b"uselistorder_bb"
            ),
        };
        if !begins_item {
            return parser.expected("a function, global, type or metadata");
        }
        parser.advance();
        if first.kind != TokenKind::Word || word == b"source_filename" {
            parser.expect(b'=')?;
        }
        match (first.kind, word) {
            (TokenKind::MetadataNumber, _) => self.metadata_node(first.text),
            (TokenKind::MetadataName, _) => parser.metadata(),
            (TokenKind::Global, _) => self.variable(first.text),
            (TokenKind::Local, _) => self.type_definition(first.text),
            (TokenKind::Comdat, _) => {
                parser.expect_word("comdat")?;
                let known = parser.eat_any(&["any", "exactmatch", "largest", "nodeduplicate", "samesize"]);
                if known { Ok(()) } else { parser.expected("a comdat's selection kind") }
            }
            (TokenKind::Summary, _) => {
                parser.expect_kind(TokenKind::Label, "a kind of summary")?;
                if parser.at(b'(') {
                    parser.skip_parentheses()
                } else {
                    parser.expect_kind(TokenKind::Int, "a number").map(drop)
                }
            }
            (_, b"define") => self.function(first.text.start, true),
            (_, b"declare") => self.function(first.text.start, false),
            (_, b"attributes") => self.attribute_group(),
            (_, b"source_filename") => parser.string().map(drop),
            (_, b"target") => self.target(),
            (_, b"module") => parser.expect_word("asm").and_then(|()| parser.string().map(drop)),
            _ => self.use_list_order(first.text),
        }
    }

    fn target(&mut self) -> Result<()> {
        let parser = &mut self.parser;
        let is_layout = parser.eat_word("datalayout");
        if !is_layout && !parser.eat_word("triple") {
            return parser.expected("`triple` or `datalayout`");
        }
        parser.expect(b'=')?;
        let string = parser.string()?;
        if !is_layout {
            *self.triple = Some(string);
            return Ok(());
        }
        parser.address_spaces.layout = string;
        parser.address_spaces.program = parser.named_address_space("P").unwrap_or(0);
        Ok(())
    }

    fn metadata_node(&mut self, name: Text) -> Result<()> {
        let parser = &mut self.parser;
        let start = parser.token.text.start;
        parser.eat_word("distinct");
        if !parser.at(b'!') && parser.token.kind != TokenKind::MetadataName {
            return parser.expected("`!{` or a node such as `!DILocation(`");
        }
        parser.metadata()?;
        self.metadata.insert(parser.number(name)?, parser.since(start)).map_or(Ok(()), |_| self.parser.redefined(name))
    }

    fn attribute_group(&mut self) -> Result<()> {
        let parser = &mut self.parser;
        let name = parser.expect_kind(TokenKind::AttributeGroup, "a group's number, such as `#0`")?;
        parser.expect(b'=')?;
        parser.expect(b'{')?;
        *self.attribute_groups.entry(parser.number(name)?).or_default() |= parser.attributes()?;
        self.group_processors.insert(parser.number(name)?, std::mem::take(&mut parser.processor));
        if parser.eat(b'}') { Ok(()) } else { parser.expected("an attribute of LLVM 22 or `}`") }
    }

    fn use_list_order(&mut self, keyword: Text) -> Result<()> {
        let parser = &mut self.parser;
        if keyword.of(parser.source) == b"uselistorder" {
            parser.typed_constant()?;
        } else {
            parser.global()?;
            parser.expect(b',')?;
            parser.expect_kind(TokenKind::Local, "a label")?;
        }
        parser.permutation()?;
        self.use_list_orders.push(parser.since(keyword.start));
        Ok(())
    }

    fn type_definition(&mut self, name: Text) -> Result<()> {
        let parser = &mut self.parser;
        let symbol = parser.symbol(name)?;
        parser.expect_word("type")?;
        let is_struct = parser.at(b'{')
            || parser.word() == b"opaque"
            || (parser.at(b'<') && parser.peek().kind == TokenKind::Punct(b'{'));
        let body = if parser.eat_word("opaque") { Type::VOID } else { parser.ty()? };
        let is_new = if is_struct && !body.is_pointer() {
            parser.types.define(parser.types.intern(DerivedType::Named(symbol)), body)
        } else if parser.types.display(body).len() > MAX_ALIAS_LENGTH {
            return error(
                name,
                format!("this alias stands for more than {MAX_ALIAS_LENGTH} bytes, which is the limit"),
            );
        } else {
            parser.types.add_alias(symbol, body)
        };
        if is_new { Ok(()) } else { self.parser.redefined(name) }
    }

    fn add_global(&mut self, name: Text) -> Result<Global> {
        let (symbol, implicit_number) = match self.parser.symbol(name)? {
            Symbol::Name(empty) if empty.is_empty() => (Symbol::Number(self.next_number), Some(self.next_number)),
            symbol => (symbol, None),
        };
        if let Symbol::Number(number) = symbol {
            self.next_number = number.saturating_add(1);
        }
        let attributes = Attributes::empty();
        let processor = Processor::default();
        let global =
            self.globals.push(GlobalData { name, implicit_number, attributes, processor, taken_labels: Vec::new() });
        self.symbols.insert(symbol, global).map_or(Ok(global), |_| self.parser.redefined(name))
    }

    /// Reads the linkage and the visibility, and returns whether they make the global a declaration.
    fn linkage(&mut self) -> bool {
        let external = self.parser.eat_any(&["external", "extern_weak"]);
        while self.parser.eat_any(&LINKAGE_AND_VISIBILITY) {}
        external
    }

    /// Reads a variable, an alias or an ifunc, after its `=`.
    fn variable(&mut self, name: Text) -> Result<()> {
        let global = self.add_global(name)?;
        let external = self.linkage();
        let parser = &mut self.parser;
        if parser.eat_word("thread_local") && parser.at(b'(') {
            parser.skip_parentheses()?;
        }
        parser.eat_any(&["unnamed_addr", "local_unnamed_addr"]);
        parser.address_space()?;
        parser.eat_word("externally_initialized");
        let is_constant = parser.eat_word("constant");
        if is_constant || parser.eat_word("global") {
            self.globals[global].attributes = Attributes::VARIABLE;
            self.globals[global].attributes.set(Attributes::CONSTANT, is_constant);
            let ty = parser.data_type()?;
            if !external {
                parser.constant(ty)?;
            }
        } else if parser.eat_any(&["alias", "ifunc"]) {
            parser.ty()?;
            parser.expect(b',')?;
            // A constant expression is written without its type here.
            if parser.at_type() { parser.typed_constant().map(drop) } else { parser.expression(Type::VOID).map(drop) }?;
        } else {
            return parser.expected("`global`, `constant`, `alias` or `ifunc`");
        }
        while self.parser.eat(b',') {
            if self.parser.token.kind == TokenKind::MetadataName {
                self.parser.attachment()?;
            } else if !self.property()? {
                return self.parser.expected("a property of a global, such as `align` or `section`");
            }
        }
        self.parser.function_attributes(drop)?;
        self.parser.processor = Processor::default();
        Ok(())
    }

    /// Reads one of the properties that follow a variable or a function's parameters. Returns whether there was one.
    fn property(&mut self) -> Result<bool> {
        let parser = &mut self.parser;
        if parser.eat_word("align") {
            parser.alignment()?;
        } else if parser.eat_any(&["section", "partition", "code_model", "gc"]) {
            parser.string()?;
        } else if parser.eat_any(&["prefix", "prologue", "personality"]) {
            parser.typed_constant()?;
        } else if parser.eat_word("comdat") {
            if parser.eat(b'(') {
                parser.expect_kind(TokenKind::Comdat, "a comdat's name")?;
                parser.expect(b')')?;
            }
        } else {
            const SANITIZERS: [&str; 4] =
                ["no_sanitize_address", "no_sanitize_hwaddress", "sanitize_address_dyninit", "sanitize_memtag"];
            return Ok(parser.eat_any(&SANITIZERS));
        }
        Ok(true)
    }

    fn function(&mut self, start: u32, has_body: bool) -> Result<()> {
        while !has_body && self.parser.token.kind == TokenKind::MetadataName {
            self.parser.attachment()?;
        }
        self.linkage();
        self.parser.calling_convention()?;
        let of_result = self.parser.attributes()? & Attributes::NOALIAS;
        let result = self.parser.ty()?;
        let name = self.parser.expect_kind(TokenKind::Global, "a function's name")?;
        let global = self.add_global(name)?;
        let parameters = self.parameters()?;
        self.parser.eat_any(&["unnamed_addr", "local_unnamed_addr"]);
        self.parser.address_space()?;
        self.globals[global].attributes =
            of_result | self.parser.function_attributes(|group| self.group_uses.push((global, group)))?;
        self.globals[global].processor = std::mem::take(&mut self.parser.processor);
        while self.property()? {}
        if !has_body {
            return Ok(());
        }
        let parser = &mut self.parser;
        while parser.token.kind == TokenKind::MetadataName {
            parser.attachment()?;
        }
        if !parser.at(b'{') {
            return parser.expected("an attribute of LLVM 22 or `{`");
        }
        let header = Text::new(start, parser.token.text.end);
        let Some(length) = body_length(&parser.source[header.end as usize..]) else {
            return error(
                parser.token.text,
                format!("the body of {} never ends: a `}}` or a `\"` is missing", parser.quote(name)),
            );
        };
        let body = Text::new(header.end, header.end + length as u32);
        parser.resume_at(body.end);
        self.definitions.push(Definition { global, result, parameters, header, body });
        Ok(())
    }

    fn parameters(&mut self) -> Result<Vec<Parameter>> {
        let mut parameters = Vec::new();
        self.parser.expect(b'(')?;
        self.parser.list(b')', |parser| {
            if parser.eat_word("...") {
                return if parser.at(b')') { Ok(()) } else { parser.expected("`)`") };
            }
            let ty = if parser.eat_word("metadata") { Type::METADATA } else { parser.data_type()? };
            let attributes = parser.attributes()?;
            let name = if parser.token.kind == TokenKind::Local { parser.advance() } else { Text::default() };
            parameters.push(Parameter { ty, attributes, name });
            Ok(())
        })?;
        Ok(parameters)
    }
}

impl Parser<'_, '_> {
    /// Reads the `, { 1, 0 }` at the end of a `uselistorder` directive.
    pub fn permutation(&mut self) -> Result<Text> {
        let start = self.token.text.start;
        self.expect(b',')?;
        self.expect(b'{')?;
        self.list(b'}', |parser| parser.unsigned("an index", u32::MAX.into()).map(drop))?;
        Ok(self.since(start))
    }
}
