//! Whether a block may be cloned, and what a clone costs.

use cranelift_entity::EntityRef;

use crate::ir::{Attributes, Block, DerivedType, Function, Inst, Module, Opcode, Role, Type, Value};

/// The intrinsics that generate no code.
const FREE_CALLS: [&[u8]; 4] =
    [b"@llvm.lifetime.", b"@llvm.assume", b"@llvm.experimental.noalias.", b"@llvm.pseudoprobe"];

/// In the worst case, threading one switch may need at most this many phi entries for each instruction of the function.
const MAX_PHI_GROWTH: u64 = 128;

#[derive(Clone, Copy, Default)]
pub(super) struct BlockCost {
    /// The number of instructions in the block.
    pub size: u32,
    /// The number of instructions that generate code.
    pub code: u32,
    /// The number of values that are used outside the block, and so may need phis.
    pub escaping: u32,
    /// What in the block forbids cloning it, if anything does.
    pub unclonable_reason: Option<&'static str>,
}

pub(super) struct BlockCosts<'a, 's> {
    function: &'a Function<'a>,
    module: &'a Module<'s>,
    known: Vec<Option<BlockCost>>,
    most_escaping_values: u64,
}

impl<'a, 's> BlockCosts<'a, 's> {
    pub fn new(function: &'a Function<'a>, module: &'a Module<'s>) -> Self {
        let total = |count: &dyn Fn(Block) -> usize| function.blocks().map(count).sum::<usize>() as u64;
        let insts = total(&|block| function.insts(block).count());
        let edges = total(&|block| function.successors(block).count());
        Self {
            function,
            module,
            known: vec![None; function.block_count()],
            most_escaping_values: MAX_PHI_GROWTH * insts / edges.max(1),
        }
    }

    pub fn allows_jump_tables(&self) -> bool {
        !self.module.globals[self.function.global].attributes.contains(Attributes::NO_JUMP_TABLES)
    }

    pub fn of(&mut self, block: Block) -> BlockCost {
        let cost = self.known[block.index()].unwrap_or_else(|| {
            let unclonable_reason =
                if self.function.is_address_taken(block) { Some("a block whose address is taken") } else { None };
            self.function.insts(block).fold(BlockCost { unclonable_reason, ..BlockCost::default() }, |cost, inst| {
                BlockCost {
                    size: cost.size + 1,
                    code: cost.code + u32::from(!self.is_free(inst)),
                    escaping: cost.escaping + u32::from(self.function.escapes(inst, Role::Real)),
                    unclonable_reason: cost.unclonable_reason.or(self.unclonable_reason(inst)),
                }
            })
        });
        *self.known[block.index()].insert(cost)
    }

    /// Returns the limit on how many values may get several definitions. Each such value may need a phi entry for every
    /// edge of the function.
    pub fn most_escaping_values(&self) -> u64 {
        self.most_escaping_values
    }

    /// Whether `inst` generates no code. Debug records are not in a block's list of instructions, so they are free too.
    fn is_free(&self, inst: Inst) -> bool {
        let function = self.function;
        match function[inst].opcode {
            Opcode::Phi | Opcode::Freeze | Opcode::BitCast | Opcode::Trunc | Opcode::PtrToInt | Opcode::IntToPtr => {
                true
            }
            // A constant offset becomes part of the access.
            Opcode::GetElementPtr => function.operands(inst).skip(1).all(|index| function.as_int(index).is_some()),
            Opcode::Call => function
                .callee_name(inst, self.module)
                .is_some_and(|name| FREE_CALLS.iter().any(|free| name.starts_with(free))),
            _ => false,
        }
    }

    /// Some target extension types behave like tokens, so all of them count as tokens here.
    fn is_token(&self, ty: Type) -> bool {
        ty == Type::TOKEN
            || ty == Type::METADATA
            || matches!(self.module.types.derived(ty), Some(DerivedType::Target(_)))
    }

    /// Whether `value` is a token whose users must not be cloned. The token of an exception pad only says which handler
    /// its users are in, but other tokens may allow only one user.
    fn is_bound_to_its_users(&self, value: Value) -> bool {
        self.function
            .as_inst(value)
            .is_some_and(|inst| self.function[inst].ty == Type::TOKEN && !self.function[inst].opcode.is_pad())
    }

    fn unclonable_reason(&self, inst: Inst) -> Option<&'static str> {
        let data = &self.function[inst];
        Some(match data.opcode {
            _ if data.attributes.contains(Attributes::CONVERGENT) => "a convergent call",
            _ if data.attributes.contains(Attributes::NODUPLICATE) => "a noduplicate call",
            opcode if opcode.is_pad() => "an exception's pad",
            _ if self.is_token(data.ty) => "a token, which cannot pass through a phi",
            _ if self.function.operands(inst).any(|operand| self.is_bound_to_its_users(operand)) => "a use of a token",
            // Lifetime markers must name an alloca itself, not a phi of its copies.
            Opcode::Alloca => "an alloca",
            Opcode::CallBr => "a callbr",
            _ => return None,
        })
    }
}
