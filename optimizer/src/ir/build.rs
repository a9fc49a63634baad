//! Creates instructions. They are not in a block until the layout places them.

use super::function::{InstLinks, InstNode};
use super::{Function, Inst, InstData, Role, Value, ValueKind};

impl Function<'_> {
    /// Adds an instruction that is not yet in the layout.
    pub fn add_inst(&mut self, data: InstData, operands: &[Value]) -> Inst {
        let result = self.add_value(ValueKind::Forward, data.ty);
        let inst = self.define(result, data, []);
        self.set_operands(inst, operands);
        inst
    }

    /// Adds an instruction whose result is the forward value `result`.
    #[inline(always)]
    pub fn define(&mut self, result: Value, data: InstData, operands: impl IntoIterator<Item = (Value, Role)>) -> Inst {
        let inst = self.insts.next_key();
        let first_operand = self.operands.len() as u32;
        for (value, role) in operands {
            self.push_operand(inst, value, role);
        }
        let operand_count = self.operands.len() as u32 - first_operand;
        self.values[result].kind = ValueKind::Result(inst);
        self.insts.push(InstNode { data, result, first_operand, operand_count, links: InstLinks::default() })
    }

    /// Adds an unnamed copy of `original` that has the same operands and is not yet in the layout.
    pub fn copy_inst(&mut self, original: Inst) -> Inst {
        let operands: smallvec::SmallVec<[_; 8]> = self.operands_with_roles(original).collect();
        let result = self.add_value(ValueKind::Forward, self[original].ty);
        self.define(result, self[original], operands)
    }
}
