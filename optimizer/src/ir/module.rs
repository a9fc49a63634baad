//! What the functions of one file share: types, globals, attribute groups and metadata.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::{Attributes, Global, Processor, Symbol, Text, Type, Types};

pub(crate) struct Module<'s> {
    pub source: &'s [u8],
    /// Where the text begins, after any byte-order mark.
    pub start: u32,
    pub types: Types<'s>,
    pub globals: PrimaryMap<Global, GlobalData<'s>>,
    pub symbols: FxHashMap<Symbol<'s>, Global>,
    /// The functions that have a body, in source order. The text between them is written out as it is.
    pub definitions: Vec<Definition>,
    pub attribute_groups: FxHashMap<u32, Attributes>,
    /// The text of each `!N`, after its `=`.
    pub metadata: Numbered<Text>,
    /// The `uselistorder` directives outside functions.
    pub use_list_orders: Vec<Text>,
    /// The string after `target triple =`.
    pub triple: Option<Text>,
    pub address_spaces: AddressSpaces,
}

pub(crate) struct GlobalData<'s> {
    /// The name as it is spelled, with its `@`.
    pub name: Text,
    /// The number by which the module refers to a global that is defined as `@""`.
    pub implicit_number: Option<u32>,
    pub attributes: Attributes,
    pub processor: Processor,
    /// The labels of this function that a `blockaddress` seems to name, each with its span in the source.
    pub taken_labels: Vec<(Symbol<'s>, Text)>,
}

/// A function's header. Its body is read on its own, later.
pub(crate) struct Definition {
    pub global: Global,
    pub result: Type,
    pub parameters: Vec<Parameter>,
    /// The text from `define` through `{`.
    pub header: Text,
    /// The text after the header, through `}`.
    pub body: Text,
}

pub(crate) struct Parameter {
    pub ty: Type,
    pub attributes: Attributes,
    /// The name with its `%`. It is empty if the header gives no name.
    pub name: Text,
}

/// What the data layout says of address spaces.
#[derive(Clone, Copy, Default)]
pub(crate) struct AddressSpaces {
    /// The layout's string.
    pub layout: Text,
    /// The address space of functions.
    pub program: u32,
}

impl<'s> Module<'s> {
    pub fn new(source: &'s [u8]) -> Self {
        Self {
            source,
            start: 0,
            types: Types::default(),
            globals: PrimaryMap::new(),
            symbols: FxHashMap::default(),
            definitions: Vec::new(),
            attribute_groups: FxHashMap::default(),
            metadata: Numbered::for_text_of(source.len()),
            use_list_orders: Vec::new(),
            triple: None,
            address_spaces: AddressSpaces::default(),
        }
    }

    /// Returns the header of a function that has a body.
    pub fn definition(&self, global: Global) -> &Definition {
        &self.definitions[self.definitions.partition_point(|definition| definition.global < global)]
    }

    /// Returns a global's name without its `@`, for a message.
    pub fn display(&self, global: Global) -> String {
        String::from_utf8_lossy(&self.globals[global].name.of(self.source)[1..]).into_owned()
    }
}

/// A map whose keys are numbers. The numbers are nearly always dense, but one huge number must not need a huge table.
pub(crate) struct Numbered<T> {
    dense: Vec<Option<T>>,
    dense_limit: usize,
    sparse: FxHashMap<u32, T>,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self { dense: Vec::new(), dense_limit: 0, sparse: FxHashMap::default() }
    }
}

impl<T: Copy> Numbered<T> {
    /// Returns a table for the numbers defined in a text of `len` bytes.
    pub fn for_text_of(len: usize) -> Self {
        let mut table = Self::default();
        table.reset_for_text_of(len);
        table
    }

    pub fn reset_for_text_of(&mut self, len: usize) {
        self.dense.clear();
        self.dense_limit = len / 4;
        self.sparse = FxHashMap::default();
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<T> {
        match self.dense.get(number as usize) {
            Some(entry) => *entry,
            None => self.sparse.get(&number).copied(),
        }
    }

    /// Returns the previous entry for `number`, if there was one.
    #[inline]
    pub fn insert(&mut self, number: u32, entry: T) -> Option<T> {
        match self.dense.get_mut(number as usize) {
            Some(slot) => slot.replace(entry),
            None => self.insert_past_the_end(number, entry),
        }
    }

    #[cold]
    fn insert_past_the_end(&mut self, number: u32, entry: T) -> Option<T> {
        let index = number as usize;
        if index >= self.dense_limit {
            return self.sparse.insert(number, entry);
        }
        self.dense.resize((index * 2 + 64).min(self.dense_limit), None);
        self.dense[index].replace(entry)
    }
}
