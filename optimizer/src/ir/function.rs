//! A function's arenas of values, instructions and blocks.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::PackedOption;
use rustc_hash::FxHashMap;

use super::{Block, Global, Inst, InstData, Opcode, Text, Type, Use, Value};

/// The bytes of text that are assumed for each instruction when the arenas are sized.
const BYTES_PER_INST: usize = 24;
const MAX_RESERVED_INSTS: usize = 1 << 22;
/// Clearing a hash table takes time for all of its capacity, so a larger table is not kept for the next function.
const MAX_KEPT_CONSTANTS: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Constant {
    /// An integer, sign-extended from the type's width. A wider integer that does not fit is `Spelled`.
    Int(i64),
    Null,
    Undef,
    Poison,
    Global(Global),
    /// A constant that is checked for syntax and then kept as text: a float, an aggregate, an expression or inline
    /// assembly.
    Spelled(Text),
}

/// Returns the low `width` bits of `int`, sign-extended. The width must be at most 64.
#[inline]
pub(crate) fn wrapped(int: i64, width: u32) -> i64 {
    int << (64 - width) >> (64 - width)
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum ValueKind {
    Parameter,
    Result(Inst),
    Label(Block),
    Constant(Constant),
    /// A value that is used before it is defined. No such value is left after a function has been read.
    Forward,
}

#[derive(Clone)]
pub(super) struct ValueData {
    pub kind: ValueKind,
    pub ty: Type,
    /// The name as it is spelled, without the `%`. It is empty for a value that gets a number when it is written.
    pub name: Text,
    /// The heads of the lists of [`Role::Real`] and [`Role::Debug`] uses.
    pub first_use: [PackedOption<Use>; 2],
}

#[derive(Clone)]
pub(super) struct InstNode {
    pub data: InstData,
    pub result: Value,
    pub first_operand: u32,
    pub operand_count: u32,
    pub links: InstLinks,
}

#[derive(Clone)]
pub(super) struct BlockNode {
    pub label: Value,
    pub address_taken: bool,
    pub links: BlockLinks,
}

/// A `uselistorder` directive: a value and the text of its permutation.
#[derive(Clone)]
pub(crate) struct UseListOrder {
    pub value: Value,
    pub order: Text,
}

/// The intrinsics that passes have called and the module lacks, by name. They are sorted, so their order does not
/// depend on threads.
pub(crate) type Declarations = BTreeMap<String, Declaration>;

#[derive(Clone)]
pub(crate) struct Declaration {
    pub result: Type,
    pub parameters: Vec<Type>,
}

#[derive(Clone)]
pub(crate) struct Function<'s> {
    pub global: Global,
    pub result_type: Type,
    pub parameters: Vec<Value>,
    pub use_list_orders: Vec<UseListOrder>,
    /// The unnamed blocks that a `blockaddress` refers to, each with its number in the source.
    pub taken_numbers: Vec<(Block, u32)>,
    pub declarations: Declarations,
    pub(super) values: PrimaryMap<Value, ValueData>,
    pub(super) insts: PrimaryMap<Inst, InstNode>,
    pub(super) blocks: PrimaryMap<Block, BlockNode>,
    pub(super) operands: PrimaryMap<Use, UseData>,
    pub(super) first_block: PackedOption<Block>,
    pub(super) last_block: PackedOption<Block>,
    pub(super) last_suffix: Option<u64>,
    constants: FxHashMap<(Type, Constant), Value>,
    pub(super) spellings: Vec<Text>,
    source: &'s [u8],
    own_text: Vec<u8>,
}

impl<'s> Function<'s> {
    pub fn new(source: &'s [u8], global: Global, result_type: Type) -> Self {
        Self {
            global,
            result_type,
            parameters: Vec::new(),
            use_list_orders: Vec::new(),
            taken_numbers: Vec::new(),
            declarations: Declarations::new(),
            values: PrimaryMap::new(),
            insts: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            operands: PrimaryMap::new(),
            first_block: None.into(),
            last_block: None.into(),
            last_suffix: None,
            constants: FxHashMap::default(),
            spellings: Vec::new(),
            source,
            own_text: Vec::new(),
        }
    }

    /// Returns an empty function of the same module that has this function's arenas.
    pub fn recycle(self, global: Global, result_type: Type) -> Self {
        let Self { mut values, mut insts, mut blocks, mut operands, mut constants, mut spellings, .. } = self;
        values.clear();
        insts.clear();
        blocks.clear();
        operands.clear();
        constants.clear();
        constants.shrink_to(MAX_KEPT_CONSTANTS);
        spellings.clear();
        Self { values, insts, blocks, operands, constants, spellings, ..Self::new(self.source, global, result_type) }
    }

    /// Makes room for a body of `text_len` bytes. Capacity that is never used costs no memory.
    pub fn reserve(&mut self, text_len: usize) {
        let insts = (text_len / BYTES_PER_INST).min(MAX_RESERVED_INSTS);
        self.values.reserve(insts * 3 / 2);
        self.insts.reserve(insts);
        self.blocks.reserve(insts / 4);
        self.operands.reserve(insts * 5 / 2);
    }

    #[inline]
    pub fn text(&self, text: Text) -> &[u8] {
        match text.start.checked_sub(Text::OWNED) {
            None => text.of(self.source),
            Some(start) => Text::new(start, text.end - Text::OWNED).of(&self.own_text),
        }
    }

    pub fn add_text(&mut self, text: &[u8]) -> Text {
        let start = Text::OWNED + self.own_text.len() as u32;
        self.own_text.extend_from_slice(text);
        Text::new(start, start + text.len() as u32)
    }

    /// Stores the text before each operand of an instruction and after the last, for [`InstData::spelling`].
    pub fn add_spelling(&mut self, pieces: impl Iterator<Item = Text>) -> u32 {
        let first = self.spellings.len() as u32;
        self.spellings.extend(pieces);
        first
    }

    #[inline]
    pub fn add_value(&mut self, kind: ValueKind, ty: Type) -> Value {
        self.values.push(ValueData { kind, ty, name: Text::default(), first_use: Default::default() })
    }

    /// Returns the value of a constant. Equal constants share one value, unless they are `Spelled`.
    pub fn constant(&mut self, ty: Type, constant: Constant) -> Value {
        if let Constant::Spelled(_) = constant {
            return self.add_value(ValueKind::Constant(constant), ty);
        }
        let next = self.values.next_key();
        let value = *self.constants.entry((ty, constant)).or_insert(next);
        if value == next {
            self.add_value(ValueKind::Constant(constant), ty);
        }
        value
    }

    /// Adds a block that is not yet in the layout.
    pub fn add_block(&mut self) -> Block {
        let label = self.add_value(ValueKind::Label(self.blocks.next_key()), Type::LABEL);

        self.blocks.push(BlockNode { label, address_taken: false, links: BlockLinks::default() })
    }

    /// Returns one more than the largest index of a value, for sizing side tables.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    pub fn inst_count(&self) -> usize {
        self.insts.len()
    }

    /// Returns one more than the largest index of a block, removed ones included.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    pub fn kind(&self, value: Value) -> ValueKind {
        self.values[value].kind
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    #[inline]
    pub fn name(&self, value: Value) -> Text {
        self.values[value].name
    }

    pub fn set_name(&mut self, value: Value, name: Text) {
        self.values[value].name = name;
    }

    #[inline]
    pub fn result(&self, inst: Inst) -> Value {
        self.insts[inst].result
    }

    #[inline]
    pub fn label(&self, block: Block) -> Value {
        self.blocks[block].label
    }

    pub fn is_address_taken(&self, block: Block) -> bool {
        self.blocks[block].address_taken
    }

    pub fn take_address(&mut self, block: Block) {
        self.blocks[block].address_taken = true;
    }

    #[inline]
    pub fn as_inst(&self, value: Value) -> Option<Inst> {
        if let ValueKind::Result(inst) = self.kind(value) { Some(inst) } else { None }
    }

    /// Returns the instruction that defines `value`, if it has this opcode.
    pub fn defined_by(&self, value: Value, opcode: Opcode) -> Option<Inst> {
        self.as_inst(value).filter(|&inst| self[inst].opcode == opcode)
    }

    #[inline]
    pub fn as_block(&self, value: Value) -> Option<Block> {
        if let ValueKind::Label(block) = self.kind(value) { Some(block) } else { None }
    }

    pub fn as_int(&self, value: Value) -> Option<i64> {
        if let ValueKind::Constant(Constant::Int(int)) = self.kind(value) { Some(int) } else { None }
    }

    /// Returns false only if `a` and `b` are known to differ. Constants that are kept as text may be equal even if they
    /// are spelled differently.
    pub fn may_be_same(&self, a: Value, b: Value) -> bool {
        use ValueKind::Constant as Is;
        a == b
            || matches!(
                (self.kind(a), self.kind(b)),
                (Is(Constant::Spelled(_)), Is(_)) | (Is(_), Is(Constant::Spelled(_)))
            )
    }
}

impl Index<Inst> for Function<'_> {
    type Output = InstData;

    #[inline]
    fn index(&self, inst: Inst) -> &InstData {
        &self.insts[inst].data
    }
}

impl IndexMut<Inst> for Function<'_> {
    fn index_mut(&mut self, inst: Inst) -> &mut InstData {
        &mut self.insts[inst].data
    }
}
#[derive(Clone, Copy, Default)]
pub(super) struct InstLinks {
    pub block: PackedOption<Block>,
    /// For an instruction, the instruction before it. For a debug record, the instruction that it is attached to.
    pub previous: PackedOption<Inst>,
    pub next: PackedOption<Inst>,
    pub first_record: PackedOption<Inst>,
    pub sequence: i64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct BlockLinks {
    pub previous: PackedOption<Block>,
    pub next: PackedOption<Block>,
    pub first: PackedOption<Inst>,
    pub last: PackedOption<Inst>,
}

/// How an operand uses its value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Role {
    Real,
    /// A use in debug metadata. It follows when the value is replaced, but does not keep the value alive.
    Debug,
    /// A phi's incoming block. It is in no use list, so that a label's uses are exactly the edges into its block.
    Incoming,
}

#[derive(Clone)]
pub(super) struct UseData {
    pub value: Value,
    pub user: Inst,
    pub previous: PackedOption<Use>,
    pub next: PackedOption<Use>,
    pub role: Role,
}
