//! Reads everything outside the functions' bodies.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::braces::body_length;
use super::lexer::{Kind, Token};
use super::parser::{Parser, find_global, symbol, undefined};
use super::queries::block_addresses;
use crate::diagnostic::{Result, error};
use crate::ir::{
    Attributes, Definition, Global, GlobalData, Module, Numbered, Parameter, Processor, Shape, Symbol, Text, Type,
};

/// An alias is written out in full wherever it is used, and aliases of aliases could grow exponentially.
const MAX_ALIAS_LENGTH: usize = 4096;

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

/// `note` is given the text of each function, global, type, node or directive.
pub(super) fn read_module_noting(source: &[u8], mut note: impl FnMut(Text)) -> Result<Module<'_>> {
    let mut module = Module::new(source);
    let start = if source.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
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
    while reader.parser.token.kind != Kind::End {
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
    // Searching the whole text finds those inside bodies too, before any body is read.
    for (function, label) in block_addresses(source) {
        if let (Ok(Some(global)), Ok(name)) = (find_global(&module, function), symbol(source, label)) {
            module.globals[global].taken_labels.push((name, label));
        }
    }
    Ok(module)
}

fn check_defined(module: &Module, token: Token) -> Result<()> {
    let defined = match (token.kind, symbol(module.source, token.text)?) {
        (Kind::Global, _) => return find_global(module, token.text).map(drop),
        (Kind::MetadataNumber, Symbol::Number(number)) => module.metadata.get(number).is_some(),
        (_, name) => module.types.find(&Shape::Named(name)).is_some_and(|ty| module.types.is_defined(ty)),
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
    /// The attribute groups that each function names. They are defined after it.
    group_uses: Vec<(Global, u32)>,
    group_processors: FxHashMap<u32, Processor>,
    /// The number of the next unnamed global.
    next_number: u32,
}

impl ModuleReader<'_, '_> {
    fn item(&mut self) -> Result<()> {
        let p = &mut self.parser;
        let (first, word) = (p.token, p.word());
        let begins_item = match first.kind {
            Kind::Local | Kind::Global | Kind::Comdat | Kind::MetadataNumber | Kind::MetadataName | Kind::Summary => {
                true
            }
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
            return p.expected("a function, global, type or metadata");
        }
        p.advance();
        if first.kind != Kind::Word || word == b"source_filename" {
            p.expect(b'=')?;
        }
        match (first.kind, word) {
            (Kind::MetadataNumber, _) => self.metadata_node(first.text),
            (Kind::MetadataName, _) => p.metadata(),
            (Kind::Global, _) => self.variable(first.text),
            (Kind::Local, _) => self.type_definition(first.text),
            (Kind::Comdat, _) => {
                p.expect_word("comdat")?;
                let known = p.eat_any(&["any", "exactmatch", "largest", "nodeduplicate", "samesize"]);
                if known { Ok(()) } else { p.expected("a comdat's selection kind") }
            }
            (Kind::Summary, _) => {
                p.expect_kind(Kind::Label, "a kind of summary")?;
                if p.at(b'(') { p.skip_parentheses() } else { p.expect_kind(Kind::Int, "a number").map(drop) }
            }
            (_, b"define") => self.function(first.text.start, true),
            (_, b"declare") => self.function(first.text.start, false),
            (_, b"attributes") => self.attribute_group(),
            (_, b"source_filename") => p.string().map(drop),
            (_, b"target") => self.target(),
            (_, b"module") => p.expect_word("asm").and_then(|()| p.string().map(drop)),
            _ => self.use_list_order(first.text),
        }
    }

    fn target(&mut self) -> Result<()> {
        let p = &mut self.parser;
        let is_layout = p.eat_word("datalayout");
        if !is_layout && !p.eat_word("triple") {
            return p.expected("`triple` or `datalayout`");
        }
        p.expect(b'=')?;
        let string = p.string()?;
        if !is_layout {
            *self.triple = Some(string);
            return Ok(());
        }
        p.address_spaces.layout = string;
        p.address_spaces.program = p.named_address_space("P").unwrap_or(0);
        Ok(())
    }

    fn metadata_node(&mut self, name: Text) -> Result<()> {
        let p = &mut self.parser;
        let start = p.token.text.start;
        p.eat_word("distinct");
        if !p.at(b'!') && p.token.kind != Kind::MetadataName {
            return p.expected("`!{` or a node such as `!DILocation(`");
        }
        p.metadata()?;
        self.metadata.insert(p.number(name)?, p.since(start)).map_or(Ok(()), |_| self.parser.redefined(name))
    }

    fn attribute_group(&mut self) -> Result<()> {
        let p = &mut self.parser;
        let name = p.expect_kind(Kind::AttributeGroup, "a group's number, such as `#0`")?;
        p.expect(b'=')?;
        p.expect(b'{')?;
        *self.attribute_groups.entry(p.number(name)?).or_default() |= p.attributes()?;
        self.group_processors.insert(p.number(name)?, std::mem::take(&mut p.processor));
        if p.eat(b'}') { Ok(()) } else { p.expected("an attribute of LLVM 22 or `}`") }
    }

    fn use_list_order(&mut self, keyword: Text) -> Result<()> {
        let p = &mut self.parser;
        if keyword.of(p.source) == b"uselistorder" {
            p.typed_constant()?;
        } else {
            p.global()?;
            p.expect(b',')?;
            p.expect_kind(Kind::Local, "a label")?;
        }
        p.permutation()?;
        self.use_list_orders.push(p.since(keyword.start));
        Ok(())
    }

    fn type_definition(&mut self, name: Text) -> Result<()> {
        let p = &mut self.parser;
        let symbol = p.symbol(name)?;
        p.expect_word("type")?;
        let is_struct = p.at(b'{') || p.word() == b"opaque" || (p.at(b'<') && p.peek().kind == Kind::Punct(b'{'));
        let body = if p.eat_word("opaque") { Type::VOID } else { p.ty()? };
        let is_new = if is_struct && !body.is_pointer() {
            p.types.define(p.types.intern(Shape::Named(symbol)), body)
        } else if p.types.display(body).len() > MAX_ALIAS_LENGTH {
            return error(
                name,
                format!("this alias stands for more than {MAX_ALIAS_LENGTH} bytes, which is the limit"),
            );
        } else {
            p.types.add_alias(symbol, body)
        };
        if is_new { Ok(()) } else { self.parser.redefined(name) }
    }

    fn add_global(&mut self, name: Text) -> Result<Global> {
        let symbol = match self.parser.symbol(name)? {
            Symbol::Name(empty) if empty.is_empty() => Symbol::Number(self.next_number),
            symbol => symbol,
        };
        if let Symbol::Number(number) = symbol {
            self.next_number = number.saturating_add(1);
        }
        let (attributes, processor) = Default::default();
        let global = self.globals.push(GlobalData { name, attributes, processor, taken_labels: Vec::new() });
        self.symbols.insert(symbol, global).map_or(Ok(global), |_| self.parser.redefined(name))
    }

    /// Linkage and visibility. Returns whether they make it a declaration.
    fn linkage(&mut self) -> bool {
        let external = self.parser.eat_any(&["external", "extern_weak"]);
        while self.parser.eat_any(&LINKAGE_AND_VISIBILITY) {}
        external
    }

    /// A variable, alias or ifunc, after its `=`.
    fn variable(&mut self, name: Text) -> Result<()> {
        let global = self.add_global(name)?;
        let external = self.linkage();
        let p = &mut self.parser;
        if p.eat_word("thread_local") && p.at(b'(') {
            p.skip_parentheses()?;
        }
        p.eat_any(&["unnamed_addr", "local_unnamed_addr"]);
        p.address_space()?;
        p.eat_word("externally_initialized");
        let is_constant = p.eat_word("constant");
        if is_constant || p.eat_word("global") {
            self.globals[global].attributes = Attributes::VARIABLE;
            self.globals[global].attributes.set(Attributes::CONSTANT, is_constant);
            let ty = p.data_type()?;
            if !external {
                p.constant(ty)?;
            }
        } else if p.eat_any(&["alias", "ifunc"]) {
            p.ty()?;
            p.expect(b',')?;
            // An expression stands here without its type.
            if p.at_type() { p.typed_constant().map(drop) } else { p.expression(Type::VOID).map(drop) }?;
        } else {
            return p.expected("`global`, `constant`, `alias` or `ifunc`");
        }
        while self.parser.eat(b',') {
            if self.parser.token.kind == Kind::MetadataName {
                self.parser.attachment()?;
            } else if !self.property()? {
                return self.parser.expected("a property of a global, such as `align` or `section`");
            }
        }
        self.parser.function_attributes(drop)?;
        self.parser.processor = Processor::default();
        Ok(())
    }

    /// One of the properties that follow a variable or a function's parameters, if one is next.
    fn property(&mut self) -> Result<bool> {
        let p = &mut self.parser;
        if p.eat_word("align") {
            p.alignment()?;
        } else if p.eat_any(&["section", "partition", "code_model", "gc"]) {
            p.string()?;
        } else if p.eat_any(&["prefix", "prologue", "personality"]) {
            p.typed_constant()?;
        } else if p.eat_word("comdat") {
            if p.eat(b'(') {
                p.expect_kind(Kind::Comdat, "a comdat's name")?;
                p.expect(b')')?;
            }
        } else {
            const SANITIZERS: [&str; 4] =
                ["no_sanitize_address", "no_sanitize_hwaddress", "sanitize_address_dyninit", "sanitize_memtag"];
            return Ok(p.eat_any(&SANITIZERS));
        }
        Ok(true)
    }

    fn function(&mut self, start: u32, has_body: bool) -> Result<()> {
        while !has_body && self.parser.token.kind == Kind::MetadataName {
            self.parser.attachment()?;
        }
        self.linkage();
        self.parser.calling_convention()?;
        let of_result = self.parser.attributes()? & Attributes::NOALIAS;
        let result = self.parser.ty()?;
        let name = self.parser.expect_kind(Kind::Global, "a function's name")?;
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
        let p = &mut self.parser;
        while p.token.kind == Kind::MetadataName {
            p.attachment()?;
        }
        if !p.at(b'{') {
            return p.expected("an attribute of LLVM 22 or `{`");
        }
        let header = Text::new(start, p.token.text.end);
        let Some(length) = body_length(&p.source[header.end as usize..]) else {
            return error(
                p.token.text,
                format!("the body of {} never ends: a `}}` or a `\"` is missing", p.quote(name)),
            );
        };
        let body = Text::new(header.end, header.end + length as u32);
        p.resume_at(body.end);
        self.definitions.push(Definition { global, result, parameters, header, body });
        Ok(())
    }

    fn parameters(&mut self) -> Result<Vec<Parameter>> {
        let mut parameters = Vec::new();
        self.parser.expect(b'(')?;
        self.parser.list(b')', |p| {
            if p.eat_word("...") {
                return if p.at(b')') { Ok(()) } else { p.expected("`)`") };
            }
            let ty = if p.eat_word("metadata") { Type::METADATA } else { p.data_type()? };
            let attributes = p.attributes()?;
            let name = if p.token.kind == Kind::Local { p.advance() } else { Text::default() };
            parameters.push(Parameter { ty, attributes, name });
            Ok(())
        })?;
        Ok(parameters)
    }
}

impl Parser<'_, '_> {
    /// The `, { 1, 0 }` that ends a `uselistorder` directive.
    pub fn permutation(&mut self) -> Result<Text> {
        let start = self.token.text.start;
        self.expect(b',')?;
        self.expect(b'{')?;
        self.list(b'}', |p| p.unsigned("an index", u32::MAX.into()).map(drop))?;
        Ok(self.since(start))
    }
}
