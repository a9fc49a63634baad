//! Decides what becomes of a tree's scalars. A scalar is deleted unless it has a user outside the tree. Such a user
//! gets an extract from the vector, or else the scalar is kept, whichever is cheaper.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::function_state::FunctionState;
use super::lowering::{NewInst, NewOperand, VectorCode};
use super::signature::Signature;
use super::tree::{NodeId, Tree};
use crate::analysis::Effect;
use crate::ir::{Function, Inst, Opcode, Role};

/// How many levels of operands count towards the cost of keeping a scalar.
const KEEP_DEPTH: u32 = 3;

pub(super) struct DeletedScalar {
    pub inst: Inst,
    pub cost: i32,
    /// The node that the scalar is a member of, if there is one.
    pub node: Option<NodeId>,
}

#[derive(Default)]
pub(super) struct ScalarChanges {
    pub deleted: Vec<DeletedScalar>,
    /// The deleted scalars that still have users, each with the value that those users get instead.
    pub replaced: Vec<(Inst, NewOperand)>,
}

struct ExternalUseResolver<'j, 'm, 's> {
    function: &'j Function<'j>,
    state: &'j FunctionState<'m, 's>,
    tree: &'j Tree,
    code: &'j mut VectorCode,
    /// For each member, the index of the new instruction that replaces it, and its lane there.
    member_lanes: FxHashMap<Inst, (usize, usize)>,
    deleted: FxHashSet<Inst>,
    /// Every instruction that was ever in `deleted`, in the order in which it was added.
    order: Vec<Inst>,
    is_replaced: FxHashSet<Inst>,
    replaced: Vec<(Inst, NewOperand)>,
}

impl ScalarChanges {
    /// Also adds the extracts to `code`. If the seed has a result, `result` is the seed's last instruction and its
    /// replacement.
    pub fn decide(
        function: &Function,
        state: &FunctionState,
        tree: &Tree,
        code: &mut VectorCode,
        result: Option<(Inst, NewOperand)>,
    ) -> Self {
        let values =
            code.new_insts.iter().flat_map(|new_inst| &new_inst.inputs).chain(result.iter().map(|result| &result.1));
        let inputs: Vec<Inst> = values
            .filter_map(|input| if let NewOperand::Value(value) = *input { function.as_inst(value) } else { None })
            .collect();
        let member_count = code.new_insts.iter().map(|new_inst| new_inst.members.len()).sum();
        let mut resolver = ExternalUseResolver {
            function,
            state,
            tree,
            code,
            member_lanes: FxHashMap::with_capacity_and_hasher(member_count, Default::default()),
            deleted: FxHashSet::with_capacity_and_hasher(2 * member_count, Default::default()),
            order: Vec::with_capacity(2 * member_count),
            is_replaced: FxHashSet::default(),
            replaced: Vec::new(),
        };
        for (index, new_inst) in resolver.code.new_insts.iter().enumerate() {
            for &(member, lane) in &new_inst.members {
                resolver.member_lanes.entry(member).or_insert((index, lane));
                if resolver.deleted.insert(member) {
                    resolver.order.push(member);
                }
            }
        }
        let members = resolver.order.len();
        if let Some((root, input)) = result {
            if resolver.deleted.insert(root) {
                resolver.order.push(root);
            }
            resolver.replace(root, input);
        }
        let operand_set = inputs.iter().copied().collect();
        resolver.delete_unused(&operand_set);
        for index in 0..members {
            let member = resolver.order[index];
            if operand_set.contains(&member) || !resolver.is_unused(member) {
                resolver.make_available(member);
            }
        }
        let describe = |&inst: &Inst| {
            let node =
                resolver.member_lanes.get(&inst).and_then(|&(new_inst, _)| resolver.code.new_insts[new_inst].node);
            DeletedScalar { inst, cost: resolver.cost(inst), node }
        };
        Self {
            deleted: resolver.order.iter().filter(|inst| resolver.deleted.contains(inst)).map(describe).collect(),
            replaced: resolver.replaced,
        }
    }
}

impl ExternalUseResolver<'_, '_, '_> {
    fn cost(&self, inst: Inst) -> i32 {
        self.state.scalar_cost(self.function, inst)
    }

    fn replace(&mut self, inst: Inst, input: NewOperand) {
        self.is_replaced.insert(inst);
        self.replaced.push((inst, input));
    }

    fn is_unused(&self, inst: Inst) -> bool {
        let function = self.function;
        function.uses(function.result(inst), Role::Real).all(|operand| self.deleted.contains(&function.user(operand)))
    }

    /// Returns the operands that are instructions, sorted so that their order in the text does not matter.
    fn operands(&self, inst: Inst) -> SmallVec<[Inst; 4]> {
        let mut operands: SmallVec<_> =
            self.function.operands(inst).filter_map(|operand| self.function.as_inst(operand)).collect();
        operands.sort_unstable();
        operands.dedup();
        operands
    }

    /// Also deletes the instructions that only the deleted scalars use, such as their address computations.
    fn delete_unused(&mut self, inputs: &FxHashSet<Inst>) {
        let mut next = 0;
        while let Some(&inst) = self.order.get(next) {
            next += 1;
            for operand in self.operands(inst) {
                if !self.deleted.contains(&operand)
                    && !inputs.contains(&operand)
                    && self.is_unused(operand)
                    && Effect::of(self.function, self.state.module, operand).is_removable()
                {
                    self.deleted.insert(operand);
                    self.order.push(operand);
                }
            }
        }
    }

    fn is_missing(&self, inst: Inst) -> bool {
        self.deleted.contains(&inst) && !self.is_replaced.contains(&inst)
    }

    fn extract_cost(&self, inst: Inst) -> Option<i32> {
        let &(new_inst, lane) = self.member_lanes.get(&inst)?;
        let new_inst = &self.code.new_insts[new_inst];
        let keeps_scalars = new_inst.node.is_some_and(|node| self.tree.nodes[node].keeps_scalars);
        if keeps_scalars {
            None
        } else {
            Some(self.state.cost_model.extract(new_inst.signature.result, new_inst.width, lane))
        }
    }

    fn keep_cost(&self, inst: Inst, depth: u32) -> i32 {
        if depth == 0 || self.function[inst].opcode == Opcode::Phi {
            return super::cost_model::INVALID_COST;
        }
        let operands = self.operands(inst).into_iter().filter(|&operand| self.is_missing(operand));
        let cost = |operand| self.keep_cost(operand, depth - 1).min(self.extract_cost(operand).unwrap_or(i32::MAX));
        operands.map(cost).fold(self.cost(inst), i32::saturating_add)
    }

    /// Makes the value of `needed` available to its remaining users, by extracting it or by keeping the scalar.
    fn make_available(&mut self, needed: Inst) {
        let mut work: SmallVec<[Inst; 8]> = [needed][..].into();
        while let Some(inst) = work.pop() {
            if !self.is_missing(inst) {
                continue;
            }
            // On a tie the scalar is kept, because it does not have to wait for the vector.
            let Some(cost) = self.extract_cost(inst).filter(|&cost| cost < self.keep_cost(inst, KEEP_DEPTH)) else {
                self.deleted.remove(&inst);
                work.extend(self.operands(inst));
                continue;
            };
            let (index, lane) = self.member_lanes[&inst];
            let &NewInst { signature, block, insertion_point, node, .. } = &self.code.new_insts[index];
            let signature = Signature::binary(Opcode::ExtractElement, signature.result);
            let inputs = [NewOperand::NewInst(index), NewOperand::index(lane)];
            self.code.new_insts.push(NewInst {
                insertion_point,
                node,
                ..NewInst::new(signature, 1, inputs, block, cost)
            });
            self.replace(inst, NewOperand::NewInst(self.code.new_insts.len() - 1));
        }
    }
}
