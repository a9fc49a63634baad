//! A function's arenas of values, instructions and blocks.

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};

use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::PackedOption;
use rustc_hash::FxHashMap;

use super::layout::{BlockPlace, InstPlace};
use super::uses::Operand;
use super::{Block, Global, Inst, InstData, Opcode, Role, Text, Type, Use, Value};

const LARGE_BODY_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Constant {
    /// Sign-extended from the type's width. Wider integers that do not fit are `Spelled`.
    Int(i64),
    Null,
    Undef,
    Poison,
    Global(Global),
    /// Checked for syntax, then kept as text: floats, aggregates, expressions, inline assembly.
    Spelled(Text),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum ValueKind {
    Parameter,
    Result(Inst),
    Label(Block),
    Constant(Constant),
    /// Used before it is defined. None is left once a function has been read.
    Forward,
}

#[derive(Clone)]
pub(super) struct ValueData {
    pub kind: ValueKind,
    pub ty: Type,
    /// As spelled, without the `%`. Empty for a value that gets a number when it is written.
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
    pub place: InstPlace,
}

#[derive(Clone)]
pub(super) struct BlockNode {
    pub label: Value,
    pub address_taken: bool,
    pub place: BlockPlace,
}

/// A `uselistorder` directive: a value and the text of its permutation.
#[derive(Clone)]
pub(crate) struct UseListOrder {
    pub value: Value,
    pub order: Text,
}

#[derive(Clone)]
pub(crate) struct Function<'s> {
    pub global: Global,
    pub result_type: Type,
    pub parameters: Vec<Value>,
    pub use_list_orders: Vec<UseListOrder>,
    /// The unnamed blocks that a `blockaddress` names, each with its number in the source.
    pub taken_numbers: Vec<(Block, u32)>,
    /// The `declare` lines of the intrinsics that a pass has called and the module lacks.
    pub declarations: BTreeSet<String>,
    pub(super) values: PrimaryMap<Value, ValueData>,
    pub(super) insts: PrimaryMap<Inst, InstNode>,
    pub(super) blocks: PrimaryMap<Block, BlockNode>,
    pub(super) operands: PrimaryMap<Use, Operand>,
    pub(super) first_block: PackedOption<Block>,
    pub(super) last_block: PackedOption<Block>,
    pub(super) last_suffix: Option<u64>,
    constants: FxHashMap<(Type, Constant), Value>,
    spellings: Vec<Text>,
    source: &'s [u8],
    own_text: Vec<u8>,
}

impl<'s> Function<'s> {
    /// An empty function, with room for a body of `text_len` bytes.
    pub fn new(source: &'s [u8], global: Global, result_type: Type, text_len: usize) -> Self {
        // Room that is never used costs nothing once it spans whole pages, whereas a large arena that grows is copied.
        let insts = if text_len < LARGE_BODY_BYTES { text_len / 36 } else { (text_len / 8).min(1 << 22) };
        Self {
            global,
            result_type,
            parameters: Vec::new(),
            use_list_orders: Vec::new(),
            taken_numbers: Vec::new(),
            declarations: BTreeSet::new(),
            values: PrimaryMap::with_capacity(insts * 3 / 2),
            insts: PrimaryMap::with_capacity(insts),
            blocks: PrimaryMap::with_capacity(insts / 4),
            operands: PrimaryMap::with_capacity(insts * 5 / 2),
            first_block: None.into(),
            last_block: None.into(),
            last_suffix: None,
            constants: FxHashMap::with_capacity_and_hasher((insts / 4).min(256), Default::default()),
            spellings: Vec::with_capacity(insts / 2),
            source,
            own_text: Vec::with_capacity(if text_len < LARGE_BODY_BYTES { 0 } else { insts * 8 }),
        }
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

    pub fn spelling(&self, inst: Inst) -> Option<&[Text]> {
        Some(&self.spellings[self[inst].spelling? as usize..][..=self.operand_count(inst)])
    }

    #[inline]
    pub fn add_value(&mut self, kind: ValueKind, ty: Type) -> Value {
        self.values.push(ValueData { kind, ty, name: Text::default(), first_use: Default::default() })
    }

    /// Equal constants are one value, unless they are `Spelled`.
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

    /// A block that is not yet in the layout.
    pub fn add_block(&mut self) -> Block {
        let label = self.add_value(ValueKind::Label(self.blocks.next_key()), Type::LABEL);

        self.blocks.push(BlockNode { label, address_taken: false, place: BlockPlace::default() })
    }

    /// An instruction that is not yet in the layout.
    pub fn add_inst(&mut self, data: InstData, operands: &[Value]) -> Inst {
        let result = self.add_value(ValueKind::Forward, data.ty);
        let inst = self.define(result, data, []);
        self.set_operands(inst, operands);
        inst
    }

    /// Makes the forward value `result` that of a new instruction.
    #[inline]
    pub fn define(&mut self, result: Value, data: InstData, operands: impl IntoIterator<Item = (Value, Role)>) -> Inst {
        let inst = self.insts.next_key();
        let first_operand = self.operands.len() as u32;
        for (value, role) in operands {
            self.push_operand(inst, value, role);
        }
        let operand_count = self.operands.len() as u32 - first_operand;
        self.values[result].kind = ValueKind::Result(inst);
        self.insts.push(InstNode { data, result, first_operand, operand_count, place: InstPlace::default() })
    }

    /// An unnamed copy with the same operands, not yet in the layout.
    pub fn copy_inst(&mut self, original: Inst) -> Inst {
        let operands: smallvec::SmallVec<[_; 8]> =
            self.operand_uses(original).map(|operand| (self.used(operand), self.role(operand))).collect();
        let result = self.add_value(ValueKind::Forward, self[original].ty);
        self.define(result, self[original], operands)
    }

    /// One more than the largest index of a value, for sizing side tables.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    pub fn inst_count(&self) -> usize {
        self.insts.len()
    }

    /// One more than the largest index of a block, removed ones included.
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

    /// The instruction that defines `value`, if it has this opcode.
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

    /// False only if the two are known to differ. Constants kept as text may be equal however they are spelled.
    pub fn may_be_same(&self, a: Value, b: Value) -> bool {
        use ValueKind::Constant as Is;
        a == b
            || matches!(
                (self.kind(a), self.kind(b)),
                (Is(Constant::Spelled(_)), Is(_)) | (Is(_), Is(Constant::Spelled(_)))
            )
    }

    /// The spelled name, with its `@`, of the function that a call names directly.
    pub fn callee_name(&self, call: Inst, module: &super::Module) -> Option<&[u8]> {
        match self.kind(self[call].opcode.is_call().then(|| self.operand(call, 0))?) {
            ValueKind::Constant(Constant::Global(global)) => Some(self.text(module.globals[global].name)),
            ValueKind::Constant(Constant::Spelled(text)) => Some(self.text(text)).filter(|text| text[0] == b'@'),
            _ => None,
        }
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
