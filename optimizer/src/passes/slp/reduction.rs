//! Reductions: many operands that are combined by one associative and commutative operation.

use smallvec::SmallVec;

use super::builder::TreeBuilder;
use super::function_state::FunctionState;
use super::lane::{Lane, Lanes};
use super::lowering::{Lowering, NewInst, NewOperand};
use super::signature::{LaneOperands, Signature};
use super::tree::Roots;
use crate::analysis::Base;
use crate::ir::{Block, Flags, Function, Inst, Module, Opcode, Type, Value};
use crate::target::{CostVariant, Operation};

/// A reduction takes at most this many operands. What lies below them becomes a reduction of its own.
const MAX_OPERANDS: usize = 256;
/// With fewer integer operands than this, moving the result out of the vector nearly always costs more than is saved.
const MIN_INTEGER_OPERANDS: usize = 4;
const MAX_WIDTH: usize = 32;
/// How deep to search below an operand for the load or the extract that it is computed from.
const SOURCE_SEARCH_DEPTH: u32 = 5;
/// A rejected bundle of at least this width gets a remark.
const MIN_WIDTH_FOR_REMARK: usize = 4;
/// With fewer operands than this, only the first way to group them is tried.
const MIN_OPERANDS_TO_REGROUP: usize = 4;

pub(super) struct Reduction {
    pub root: Inst,
    signature: Signature,
    /// The flags that still hold when the operands are reordered. Wrap flags never do.
    flags: Flags,
    /// Whether some `and` or `or` is written as a `select`, which hides the poison of an operand that it does not need.
    has_select: bool,
    pub operands: Vec<Lane>,
}

/// Returns the intrinsic that reduces a vector by an operation, and its row in the cost tables.
fn reducer(signature: &Signature) -> Option<(&'static str, Operation)> {
    Some(match (signature.opcode, signature.intrinsic.map_or("", |intrinsic| intrinsic.name)) {
        (Opcode::Add, _) => ("vector.reduce.add", Operation::ReduceAdd),
        (Opcode::Mul, _) => ("vector.reduce.mul", Operation::ReduceMul),
        (Opcode::And, _) => ("vector.reduce.and", Operation::ReduceAnd),
        (Opcode::Or, _) => ("vector.reduce.or", Operation::ReduceAnd),
        (Opcode::Xor, _) => ("vector.reduce.xor", Operation::ReduceAnd),
        (Opcode::FAdd, _) => ("vector.reduce.fadd", Operation::ReduceFAdd),
        (Opcode::FMul, _) => ("vector.reduce.fmul", Operation::ReduceFMul),
        (_, "smax") => ("vector.reduce.smax", Operation::ReduceSMax),
        (_, "smin") => ("vector.reduce.smin", Operation::ReduceSMax),
        (_, "umax") => ("vector.reduce.umax", Operation::ReduceUMax),
        (_, "umin") => ("vector.reduce.umin", Operation::ReduceUMax),
        (_, "maxnum") => ("vector.reduce.fmax", Operation::ReduceMaxNum),
        (_, "minnum") => ("vector.reduce.fmin", Operation::ReduceMaxNum),
        (_, "maximum") => ("vector.reduce.fmaximum", Operation::ReduceMaximum),
        (_, "minimum") => ("vector.reduce.fminimum", Operation::ReduceMaximum),
        _ => return None,
    })
}

/// Returns the operation and the two operands of `inst`, if `inst` can be part of a reduction.
pub(super) fn reduction_op(function: &Function, module: &Module, inst: Inst) -> Option<(Signature, [Value; 2])> {
    let data = &function[inst];
    let operand = |index| function.operand(inst, index);
    if data.opcode == Opcode::Select {
        if data.ty != Type::BOOL {
            return None;
        }
        return match [1, 2].map(|index| function.as_int(operand(index))) {
            [_, Some(0)] => Some((Signature::binary(Opcode::And, data.ty), [operand(0), operand(1)])),
            [Some(_), _] if function.as_int(operand(1)) != Some(0) => {
                Some((Signature::binary(Opcode::Or, data.ty), [operand(0), operand(2)]))
            }
            _ => None,
        };
    }
    let can_reassociate = data.ty.is_int() || (data.ty.is_float() && data.flags.contains(Flags::REASSOC));
    if !can_reassociate {
        return None;
    }
    let signature = Signature::of(function, module, inst).filter(|signature| reducer(signature).is_some())?;
    let last = function.operand_count(inst) - 1;
    Some((signature, [operand(last - 1), operand(last)]))
}

/// Whether the only user of `inst` is the next operation of the same reduction.
pub(super) fn is_inner(function: &Function, module: &Module, inst: Inst, signature: &Signature) -> bool {
    let user =
        function.only_user(function.result(inst)).filter(|&user| function.block_of(user) == function.block_of(inst));
    user.and_then(|user| reduction_op(function, module, user)).is_some_and(|(next, _)| next == *signature)
}

impl Reduction {
    /// Returns the reduction that ends in `root`. If it has too many operands, the roots of the remaining parts are
    /// added to `further`.
    pub fn ending_in(function: &Function, module: &Module, root: Inst, further: &mut Vec<Inst>) -> Option<Self> {
        let (signature, _) = reduction_op(function, module, root)?;
        let mut this = Self { root, signature, flags: Flags::FAST, has_select: false, operands: Vec::new() };
        let mut work: SmallVec<[Lane; 8]> = [Lane::Value(function.result(root))][..].into();
        while let Some(lane) = work.pop() {
            let inner = lane
                .inst(function)
                .and_then(|inst| Some((inst, reduction_op(function, module, inst)?)))
                .filter(|&(inst, (own, _))| {
                    inst == root || (own == signature && is_inner(function, module, inst, &signature))
                });
            let has_room = this.operands.len() + work.len() + 2 <= MAX_OPERANDS;
            let (inst, operands) = match inner {
                Some((inst, (_, operands))) if has_room => (inst, operands),
                _ => {
                    further.extend(inner.map(|(inst, _)| inst));
                    this.operands.push(lane);
                    continue;
                }
            };
            this.flags &= function[inst].flags;
            this.has_select |= function[inst].opcode == Opcode::Select;
            let mut operands = operands.map(|operand| Lane::of(function, operand));
            operands.sort_by_key(|lane| lane.rank(function));
            work.extend(operands);
        }
        if signature.result.is_int() && this.operands.len() < MIN_INTEGER_OPERANDS {
            return None;
        }
        this.operands.sort_by_key(|lane| lane.rank(function));
        Some(this)
    }

    pub fn build_roots(&self, builder: &mut TreeBuilder, grouping: &OperandGrouping) -> Option<Roots> {
        let cost_model = builder.state.cost_model;
        let ty = self.signature.result;
        let cost = |width| cost_model.of_operation(&self.signature, CostVariant::Plain, false, width);
        let mut roots = Roots { vectors: Vec::new(), scalars: grouping.rest.clone(), losing_estimate: None };
        let mut rejected = Vec::new();
        for bundle in &grouping.bundles {
            let node = builder.build_node(ty, bundle.clone());
            let width = bundle.len();
            let shares_width = grouping.bundles.iter().filter(|other| other.len() == width).count() > 1;
            let joining = if shares_width {
                cost(width)
            } else {
                cost_model.plain(reducer(&self.signature)?.1, ty, width) + cost(1)
            };
            let estimate = builder.estimate(node) + joining - width as i32 * cost(1);
            if estimate < builder.tree_options.slack {
                roots.vectors.push(node);
            } else {
                rejected.push((node, bundle, estimate));
            }
        }
        if roots.vectors.is_empty() {
            let &(node, _, estimate) =
                rejected.first().filter(|(_, bundle, _)| bundle.len() >= MIN_WIDTH_FOR_REMARK)?;
            return Some(Roots { vectors: vec![node], losing_estimate: Some(estimate), ..roots });
        }
        roots.scalars.extend(rejected.into_iter().flat_map(|(_, bundle, _)| bundle.iter().copied()));
        roots.vectors.sort_by_key(|&node| builder.tree.nodes[node].lanes.len());
        Some(roots)
    }

    /// Combines the vectors of each width into one, reduces each such vector, and then combines the results with the
    /// remaining scalars.
    pub fn lower(&self, lowering: &mut Lowering, roots: &Roots) -> NewOperand {
        let ty = self.signature.result;
        let block = lowering.function.block_of(self.root);
        let cost_model = lowering.state.cost_model;
        let nodes = &lowering.tree.nodes;
        let new_inst = |signature, width, inputs: &[NewOperand], cost| NewInst {
            flags: self.flags,
            insertion_point: Some(self.root),
            ..NewInst::new(signature, width, inputs.iter().cloned(), block, cost)
        };
        let join = |lowering: &mut Lowering, width, inputs: Vec<NewOperand>| {
            let frozen = |input| {
                if self.has_select {
                    lowering.push(new_inst(Signature::binary(Opcode::Freeze, ty), width, &[input], 0))
                } else {
                    input
                }
            };
            let inputs: Vec<NewOperand> = inputs.into_iter().map(frozen).collect();
            let cost = cost_model.of_operation(&self.signature, CostVariant::Plain, false, width);
            inputs
                .into_iter()
                .reduce(|a, b| lowering.push(new_inst(self.signature, width, &[a, b], cost)))
                .expect("there is an operand")
        };
        let (name, operation) = reducer(&self.signature).expect("only such operations are part of a reduction");
        let mut results = Vec::new();
        for alike in roots.vectors.chunk_by(|&a, &b| nodes[a].lanes.len() == nodes[b].lanes.len()) {
            let width = nodes[alike[0]].lanes.len();
            let vectors = alike.iter().map(|&node| lowering.vector(node, block)).collect();
            let identity = if ty.is_float() { self.signature.identity() } else { None };
            let start = identity.map(|identity| NewOperand::Constant(ty, identity));
            let inputs: Vec<NewOperand> = start.into_iter().chain([join(lowering, width, vectors)]).collect();
            let call =
                new_inst(Signature::binary(Opcode::Call, ty), 1, &inputs, cost_model.plain(operation, ty, width));
            results.push(lowering.push(NewInst { callee: Some(name), ..call }));
        }
        results.extend(roots.scalars.iter().map(|&lane| NewOperand::scalar(ty, lane)));
        if let [only] = &results[..] { only.clone() } else { join(lowering, 1, results) }
    }
}

/// One way to divide a reduction's operands into bundles.
#[derive(PartialEq)]
pub(super) struct OperandGrouping {
    bundles: Vec<Lanes>,
    rest: Lanes,
}

/// The array or the vector that an operand is computed from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OperandSource {
    Memory(Base),
    Vector(Value),
}

struct ReductionOperand {
    lane: Lane,
    kind: (Opcode, Block),
    /// The type that a comparison compares.
    compared: Option<Type>,
    source: Option<OperandSource>,
    offset: i64,
}

impl OperandGrouping {
    /// Returns the groupings to try. The operands are grouped by opcode and source, then by opcode, and then only by
    /// block. Each grouping is tried at the three largest widths that fit.
    pub fn all(function: &Function, state: &mut FunctionState, reduction: &Reduction) -> Vec<Self> {
        let mut found = Vec::<Self>::new();
        let operands = &reduction.operands;
        let kind = |lane: &Lane| lane.inst(function).map(|inst| (function[inst].opcode, function.block_of(inst)));
        let has_same_kind =
            |(index, lane)| kind(lane).is_some() && operands[..index].iter().any(|other| kind(other) == kind(lane));
        if !operands.iter().enumerate().any(has_same_kind) {
            return found;
        }
        let mut describe = |&lane: &Lane| {
            let kind = kind(&lane)?;
            let (source, offset) = source_of(function, state, lane).unzip();
            let comparison =
                lane.inst(function).filter(|&inst| matches!(function[inst].opcode, Opcode::ICmp | Opcode::FCmp));
            let compared = comparison.map(|comparison| function.ty(function.operand(comparison, 0)));
            Some(ReductionOperand { lane, kind, compared, source, offset: offset.unwrap_or(0) })
        };
        let described: Vec<ReductionOperand> = operands.iter().filter_map(&mut describe).collect();
        let criteria: [fn(&ReductionOperand, &ReductionOperand) -> bool; 3] = [
            |a, b| a.kind == b.kind && a.compared == b.compared && a.source == b.source,
            |a, b| a.kind == b.kind,
            |a, b| a.kind.1 == b.kind.1 && a.kind.0 != Opcode::Phi && b.kind.0 != Opcode::Phi,
        ];
        let tried = if described.len() < MIN_OPERANDS_TO_REGROUP { &criteria[..1] } else { &criteria[..] };
        for together in tried {
            let mut sorted: Vec<(usize, usize, &ReductionOperand)> = described
                .iter()
                .enumerate()
                .map(|(index, this)| {
                    let first =
                        |like: &dyn Fn(&ReductionOperand) -> bool| described.iter().position(like).unwrap_or(index);
                    (first(&|other| together(this, other)), first(&|other| this.source == other.source), this)
                })
                .collect();
            sorted.sort_by_key(|&(group, source, this)| (group, source, this.offset));
            let groups: Vec<Lanes> = sorted
                .chunk_by(|a, b| a.0 == b.0)
                .map(|group| group.iter().map(|each| each.2.lane).collect())
                .collect();
            let widest = groups.iter().map(|group| floor_power_of_two(group.len())).max().unwrap_or(0).min(MAX_WIDTH);
            for width in [widest, widest / 2, widest / 4].into_iter().filter(|&width| width >= 2) {
                let rest = operands.iter().copied().filter(|lane| kind(lane).is_none()).collect();
                let grouping = Self::divide(&groups, width, rest);
                if !found.contains(&grouping) {
                    found.push(grouping);
                }
            }
        }
        found
    }

    fn divide(groups: &[Lanes], widest: usize, rest: Lanes) -> Self {
        let mut grouping = Self { bundles: Vec::new(), rest };
        for mut group in groups.iter().map(|group| &group[..]) {
            while group.len() >= 2 {
                let (bundle, others) = group.split_at(floor_power_of_two(group.len()).min(widest));
                grouping.bundles.push(bundle.into());
                group = others;
            }
            grouping.rest.extend_from_slice(group);
        }
        grouping
    }
}

/// Returns the largest power of two that is at most `count`, which must be at least one.
fn floor_power_of_two(count: usize) -> usize {
    1 << count.ilog2()
}

/// Returns the array or the vector that `lane` is computed from, and the offset or the index in it.
pub(super) fn source_of(function: &Function, state: &mut FunctionState, lane: Lane) -> Option<(OperandSource, i64)> {
    find_source(function, state, lane, SOURCE_SEARCH_DEPTH)
}

fn find_source(function: &Function, state: &mut FunctionState, lane: Lane, depth: u32) -> Option<(OperandSource, i64)> {
    if let Some((vector, index)) = lane.extracted_from(function) {
        return Some((OperandSource::Vector(vector), index));
    }
    if depth == 0 {
        return None;
    }
    let inst = lane.inst(function)?;
    if function[inst].opcode == Opcode::Load {
        let address = state.memory.aliasing.addresses.of_access(function, inst);
        return Some((OperandSource::Memory(address.base), address.offset));
    }
    let operands = LaneOperands::of(function, inst, &Signature::of(function, state.module, inst)?).operands;
    // A value with several users says little about where this lane belongs, so values with one user are searched first.
    let is_own = |lane: &&Lane| lane.value().is_some_and(|value| function.only_user(value).is_some());
    let own = operands.iter().filter(is_own);
    let shared = operands.iter().filter(|lane| !is_own(lane));
    own.chain(shared).find_map(|&operand| find_source(function, state, operand, depth - 1))
}
