//! Whether a block may be cloned, and what a clone costs.

use cranelift_entity::EntityRef;

use crate::ir::{Attributes, Block, Function, Inst, Module, Opcode, Type};

/// Intrinsics that leave no code.
const FREE_CALLS: [&[u8]; 4] =
    [b"@llvm.lifetime.", b"@llvm.assume", b"@llvm.experimental.noalias.", b"@llvm.pseudoprobe"];

#[derive(Clone, Copy, Default)]
pub(super) struct BlockCost {
    /// All of its instructions.
    pub size: u32,
    /// Those that become code.
    pub code: u32,
    /// Why it must not be cloned.
    pub obstacle: Option<&'static str>,
}

pub(super) struct BlockCosts<'a, 's> {
    function: &'a Function<'a>,
    module: &'a Module<'s>,
    known: Vec<Option<BlockCost>>,
}

impl<'a, 's> BlockCosts<'a, 's> {
    pub fn new(function: &'a Function<'a>, module: &'a Module<'s>) -> Self {
        Self { function, module, known: vec![None; function.block_count()] }
    }

    pub fn allows_jump_tables(&self) -> bool {
        !self.module.globals[self.function.global].attributes.contains(Attributes::NO_JUMP_TABLES)
    }

    pub fn of(&mut self, block: Block) -> BlockCost {
        let cost = self.known[block.index()].unwrap_or_else(|| {
            let obstacle = self.function.is_address_taken(block).then_some("a block whose address is taken");
            self.function.insts(block).fold(BlockCost { obstacle, ..BlockCost::default() }, |cost, inst| BlockCost {
                size: cost.size + 1,
                code: cost.code + u32::from(!self.is_free(inst)),
                obstacle: cost.obstacle.or(self.obstacle(inst)),
            })
        });
        *self.known[block.index()].insert(cost)
    }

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

    fn obstacle(&self, inst: Inst) -> Option<&'static str> {
        let data = &self.function[inst];
        Some(match data.opcode {
            _ if data.attributes.contains(Attributes::CONVERGENT) => "a convergent call",
            _ if data.attributes.contains(Attributes::NODUPLICATE) => "a noduplicate call",
            opcode if opcode.is_pad() => "an exception's pad",
            _ if data.ty == Type::TOKEN || data.ty == Type::METADATA => "a token, which cannot pass through a phi",
            // Lifetime markers must name an alloca itself, not a phi of its copies.
            Opcode::Alloca => "an alloca",
            Opcode::CallBr => "a callbr",
            _ => return None,
        })
    }
}
