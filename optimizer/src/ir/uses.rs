//! Operands, which are stored in one pool, and the doubly linked use lists that connect them to their values.

use std::iter::successors;

use cranelift_entity::packed_option::PackedOption;

use super::function::UseData;
use super::{Block, Constant, Function, Inst, Opcode, Role, Text, Type, Use, Value, ValueKind};

impl Function<'_> {
    #[inline]
    pub(super) fn push_operand(&mut self, user: Inst, value: Value, role: Role) {
        let operand = self.operands.next_key();
        let next = self.list_head(value, role).map_or(None.into(), |head| std::mem::replace(head, operand.into()));
        self.operands.push(UseData { value, user, previous: None.into(), next, role });
        if let Some(next) = next.expand() {
            self.operands[next].previous = operand.into();
        }
    }

    /// Returns the head of the list of a value's uses in this role, if there is such a list. Constants have no lists.
    #[inline]
    fn list_head(&mut self, value: Value, role: Role) -> Option<&mut PackedOption<Use>> {
        let value = &mut self.values[value];
        if let ValueKind::Constant(_) = value.kind { None } else { value.first_use.get_mut(role as usize) }
    }

    #[inline]
    fn link(&mut self, operand: Use) {
        let UseData { value, role, .. } = self.operands[operand];
        let Some(head) = self.list_head(value, role) else { return };
        let next = std::mem::replace(head, operand.into());
        self.operands[operand].previous = None.into();
        self.operands[operand].next = next;
        if let Some(next) = next.expand() {
            self.operands[next].previous = operand.into();
        }
    }

    fn unlink(&mut self, operand: Use) {
        let UseData { value, role, previous, next, .. } = self.operands[operand];
        let Some(head) = self.list_head(value, role) else { return };
        match previous.expand() {
            None => *head = next,
            Some(previous) => self.operands[previous].next = next,
        }
        if let Some(next) = next.expand() {
            self.operands[next].previous = previous;
        }
    }

    pub fn set_use(&mut self, operand: Use, value: Value) {
        self.unlink(operand);
        self.operands[operand].value = value;
        self.link(operand);
    }

    /// Replaces all operands of an instruction that has no spelling.
    pub fn set_operands(&mut self, inst: Inst, values: &[Value]) {
        self.operand_uses(inst).for_each(|operand| self.unlink(operand));
        let is_phi = self[inst].opcode == Opcode::Phi;
        self.insts[inst].first_operand = self.operands.len() as u32;
        self.insts[inst].operand_count = values.len() as u32;
        for (index, &value) in values.iter().enumerate() {
            self.push_operand(inst, value, if is_phi && index % 2 == 1 { Role::Incoming } else { Role::Real });
        }
    }

    /// Moves every use of `old`, in debug records too, to `new`.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        debug_assert_ne!(old, new);
        for role in [Role::Real, Role::Debug] {
            while let Some(operand) = self.values[old].first_use[role as usize].expand() {
                self.set_use(operand, new);
            }
        }
    }

    /// Unlinks an instruction's operands, and replaces any remaining uses of its result with poison.
    pub(super) fn release(&mut self, inst: Inst) {
        self.set_operands(inst, &[]);
        let result = self.result(inst);
        if self.values[result].first_use.iter().any(PackedOption::is_some) {
            let poison = self.constant(self.ty(result), Constant::Poison);
            self.replace_uses(result, poison);
        }
    }

    /// Returns the uses of a value in the given role, latest first.
    #[inline]
    pub fn uses(&self, value: Value, role: Role) -> impl Iterator<Item = Use> {
        successors(self.values[value].first_use[role as usize].expand(), |&operand| {
            self.operands[operand].next.expand()
        })
    }

    pub fn is_used(&self, value: Value) -> bool {
        self.values[value].first_use[Role::Real as usize].is_some()
    }

    #[inline]
    pub fn used(&self, operand: Use) -> Value {
        self.operands[operand].value
    }

    #[inline]
    pub fn user(&self, operand: Use) -> Inst {
        self.operands[operand].user
    }

    #[inline]
    pub fn role(&self, operand: Use) -> Role {
        self.operands[operand].role
    }

    #[inline]
    pub fn operand_count(&self, inst: Inst) -> usize {
        self.insts[inst].operand_count as usize
    }

    #[inline]
    pub fn operand_uses(&self, inst: Inst) -> impl ExactSizeIterator<Item = Use> + use<> {
        let node = &self.insts[inst];
        (node.first_operand..node.first_operand + node.operand_count).map(Use::from_u32)
    }

    #[inline]
    pub fn operand_use(&self, inst: Inst, index: usize) -> Use {
        debug_assert!(index < self.operand_count(inst));
        Use::from_u32(self.insts[inst].first_operand + index as u32)
    }

    #[inline]
    pub fn operand(&self, inst: Inst, index: usize) -> Value {
        self.used(self.operand_use(inst, index))
    }

    #[inline]
    pub fn operands(&self, inst: Inst) -> impl ExactSizeIterator<Item = Value> {
        self.operand_data(inst).iter().map(|operand| operand.value)
    }

    /// Returns each operand with its role.
    #[inline]
    pub fn operands_with_roles(&self, inst: Inst) -> impl Iterator<Item = (Value, Role)> {
        self.operand_data(inst).iter().map(|operand| (operand.value, operand.role))
    }

    #[inline]
    pub(super) fn operand_data(&self, inst: Inst) -> &[UseData] {
        let node = &self.insts[inst];
        &self.operands.as_values_slice()[node.first_operand as usize..][..node.operand_count as usize]
    }

    /// Returns the pointer of a load or a store, which is its last operand.
    #[inline]
    pub fn accessed_pointer(&self, access: Inst) -> Value {
        self.operand(access, self.operand_count(access) - 1)
    }

    /// Returns the type that a load reads or a store writes.
    #[inline]
    pub fn accessed_type(&self, access: Inst) -> Type {
        if self[access].opcode == Opcode::Store { self.ty(self.operand(access, 0)) } else { self[access].ty }
    }

    /// Returns the one instruction that uses `value`, if it has exactly one use.
    pub fn only_user(&self, value: Value) -> Option<Inst> {
        let mut uses = self.uses(value, Role::Real);
        let first = uses.next()?;
        if uses.next().is_none() { Some(self.user(first)) } else { None }
    }

    /// Returns the operands from `first` on as pairs of a value and a block: a phi's entries, or a switch's cases.
    fn pairs(&self, inst: Inst, first: usize) -> impl Iterator<Item = (Value, Block)> {
        let (pairs, _) = self.operand_data(inst).get(first..).unwrap_or_default().as_chunks();
        pairs.iter().filter_map(|[value, label]| Some((value.value, self.as_block(label.value)?)))
    }

    /// Returns a phi's entries: one for each edge into its block.
    #[inline]
    pub fn incoming(&self, phi: Inst) -> impl Iterator<Item = (Value, Block)> {
        self.pairs(phi, 0)
    }

    /// Returns a switch's cases, without its default.
    pub fn cases(&self, switch: Inst) -> impl Iterator<Item = (Value, Block)> {
        self.pairs(switch, 2)
    }

    /// Returns the incoming block of an operand of a phi, or `None` if the user is not a phi.
    #[inline]
    pub fn incoming_block(&self, operand: Use) -> Option<Block> {
        let is_phi = self[self.user(operand)].opcode == Opcode::Phi;
        if is_phi { self.as_block(self.used(Use::from_u32(operand.as_u32() + 1))) } else { None }
    }

    /// Returns the pieces of text around the operands of `inst`, if it keeps them.
    pub fn spelling(&self, inst: Inst) -> Option<&[Text]> {
        Some(&self.spellings[self[inst].spelling? as usize..][..=self.operand_count(inst)])
    }

    /// Returns the name, with its `@`, of the function that a call names directly.
    pub fn callee_name(&self, call: Inst, module: &super::Module) -> Option<&[u8]> {
        if !self[call].opcode.is_call() {
            return None;
        }
        match self.kind(self.operand(call, 0)) {
            ValueKind::Constant(Constant::Global(global)) => Some(self.text(module.globals[global].name)),
            ValueKind::Constant(Constant::Spelled(text)) => Some(self.text(text)).filter(|text| text[0] == b'@'),
            _ => None,
        }
    }
}
