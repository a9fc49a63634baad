//! Reductions: many operands joined by one operation whose order does not matter.

use smallvec::SmallVec;

use super::facts::Facts;
use super::form::{Form, Row};
use super::lane::{Lane, Lanes};
use super::plan::Roots;
use super::steps::{Input, Lowering, Step};
use super::tree::Builder;
use crate::analysis::Base;
use crate::ir::{Block, Flags, Function, Inst, Module, Opcode, Type, Value};
use crate::target::{Operation, Variant};

/// What lies below this many operands is a reduction of its own.
const MAX_OPERANDS: usize = 256;
const MAX_WIDTH: usize = 32;
/// How deep an operand is searched for the load or the extract that tells its place.
const PLACE_DEPTH: u32 = 5;

pub(super) struct Reduction {
    pub root: Inst,
    form: Form,
    /// Those that hold in any order.
    flags: Flags,
    /// Whether some `and` or `or` is a `select`, which hides the poison of operands that it does not need.
    is_lazy: bool,
    pub operands: Vec<Lane>,
}

/// The intrinsic that reduces a vector by an operation, and the row that prices it.
fn reducer(form: &Form) -> Option<(&'static str, Operation)> {
    Some(match (form.opcode, form.intrinsic.map_or("", |intrinsic| intrinsic.name)) {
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

/// The operation and the two operands of an instruction that can be part of a reduction.
pub(super) fn link(function: &Function, module: &Module, inst: Inst) -> Option<(Form, [Value; 2])> {
    let (data, operand) = (&function[inst], |index| function.operand(inst, index));
    if data.opcode == Opcode::Select {
        return match (data.ty == Type::BOOL).then(|| [1, 2].map(|index| function.as_int(operand(index))))? {
            [_, Some(0)] => Some((Form::binary(Opcode::And, data.ty), [operand(0), operand(1)])),
            [Some(_), _] if function.as_int(operand(1)) != Some(0) => {
                Some((Form::binary(Opcode::Or, data.ty), [operand(0), operand(2)]))
            }
            _ => None,
        };
    }
    let is_free = data.ty.is_int() || (data.ty.is_float() && data.flags.contains(Flags::REASSOC));
    let form = is_free.then(|| Form::of(function, module, inst))?.filter(|form| reducer(form).is_some())?;
    let last = function.operand_count(inst) - 1;
    Some((form, [operand(last - 1), operand(last)]))
}

/// Whether an instruction only feeds the next of the same reduction.
pub(super) fn is_inner(function: &Function, module: &Module, inst: Inst, form: &Form) -> bool {
    let user =
        function.only_user(function.result(inst)).filter(|&user| function.block_of(user) == function.block_of(inst));
    user.and_then(|user| link(function, module, user)).is_some_and(|(next, _)| next == *form)
}

impl Reduction {
    /// The reduction that ends in `root`. Those that it has no room for are added to `further`.
    pub fn ending_in(function: &Function, module: &Module, root: Inst, further: &mut Vec<Inst>) -> Option<Self> {
        let (form, _) = link(function, module, root)?;
        let mut this = Self { root, form, flags: Flags::FAST, is_lazy: false, operands: Vec::new() };
        let mut work: SmallVec<[Lane; 8]> = [Lane::Value(function.result(root))][..].into();
        while let Some(lane) = work.pop() {
            let inner = lane
                .inst(function)
                .and_then(|inst| Some((inst, link(function, module, inst)?)))
                .filter(|&(inst, link)| inst == root || (link.0 == form && is_inner(function, module, inst, &form)));
            let has_room = this.operands.len() + work.len() + 2 <= MAX_OPERANDS;
            let Some((inst, (_, operands))) = inner.filter(|_| has_room) else {
                further.extend(inner.map(|inner| inner.0));
                this.operands.push(lane);
                continue;
            };
            this.flags &= function[inst].flags;
            this.is_lazy |= function[inst].opcode == Opcode::Select;
            let mut operands = operands.map(|operand| Lane::of(function, operand));
            operands.sort_by_key(|lane| lane.rank(function));
            work.extend(operands);
        }
        this.operands.sort_by_key(|lane| lane.rank(function));
        Some(this)
    }

    pub fn grow(&self, builder: &mut Builder, layout: &Layout) -> Option<Roots> {
        let (prices, ty) = (builder.facts.prices, self.form.result);
        let cost = |width| prices.form(&self.form, Variant::Plain, false, width);
        let mut roots = Roots { vectors: Vec::new(), scalars: layout.rest.clone() };
        let mut refused = Vec::new();
        for bundle in &layout.bundles {
            let (node, width) = (builder.pack(ty, bundle.clone()), bundle.len());
            let has_company = layout.bundles.iter().filter(|other| other.len() == width).count() > 1;
            let joining =
                if has_company { cost(width) } else { prices.plain(reducer(&self.form)?.1, ty, width) + cost(1) };
            if builder.estimate(node) + joining - width as i32 * cost(1) < builder.freedoms.slack {
                roots.vectors.push(node);
            } else {
                refused.push((node, bundle));
            }
        }
        // A reduction that looks promising gets a remark with its cost.
        if roots.vectors.is_empty() && refused.first()?.1.len() >= 4 {
            roots.vectors.push(refused.remove(0).0);
        }
        roots.scalars.extend(refused.into_iter().flat_map(|(_, bundle)| bundle.iter().copied()));
        roots.vectors.sort_by_key(|&node| builder.tree.nodes[node].lanes.len());
        (!roots.vectors.is_empty()).then_some(roots)
    }

    /// Joins the vectors of each width, reduces them, and joins the results and the scalars.
    pub fn lower(&self, lowering: &mut Lowering, roots: &Roots) -> Input {
        let (ty, block, prices, nodes) =
            (self.form.result, lowering.function.block_of(self.root), lowering.facts.prices, &lowering.tree.nodes);
        let step = |form, width, inputs: &[Input], cost| Step {
            flags: self.flags,
            anchor: Some(self.root),
            ..Step::new(form, width, inputs.iter().cloned(), block, cost)
        };
        let join = |lowering: &mut Lowering, width, inputs: Vec<Input>| {
            let frozen = |input| {
                if self.is_lazy {
                    lowering.push(step(Form::binary(Opcode::Freeze, ty), width, &[input], 0))
                } else {
                    input
                }
            };
            let inputs: Vec<Input> = inputs.into_iter().map(frozen).collect();
            let cost = prices.form(&self.form, Variant::Plain, false, width);
            inputs
                .into_iter()
                .reduce(|a, b| lowering.push(step(self.form, width, &[a, b], cost)))
                .expect("there is an operand")
        };
        let (name, operation) = reducer(&self.form).expect("only such operations are linked");
        let mut results = Vec::new();
        for alike in roots.vectors.chunk_by(|&a, &b| nodes[a].lanes.len() == nodes[b].lanes.len()) {
            let (width, vectors) =
                (nodes[alike[0]].lanes.len(), alike.iter().map(|&node| lowering.vector(node, block)).collect());
            let start = self.form.identity().filter(|_| ty.is_float()).map(|identity| Input::Constant(ty, identity));
            let inputs: Vec<Input> = start.into_iter().chain([join(lowering, width, vectors)]).collect();
            let call = step(Form::binary(Opcode::Call, ty), 1, &inputs, prices.plain(operation, ty, width));
            results.push(lowering.push(Step { callee: Some(name), ..call }));
        }
        results.extend(roots.scalars.iter().map(|&lane| Input::scalar(ty, lane)));
        if let [only] = &results[..] { only.clone() } else { join(lowering, 1, results) }
    }
}

/// One way to deal a reduction's operands out to bundles.
#[derive(PartialEq)]
pub(super) struct Layout {
    bundles: Vec<Lanes>,
    rest: Lanes,
}

/// The array or the vector that an operand is computed from.
#[derive(Clone, Copy, PartialEq)]
enum Stock {
    Memory(Base),
    Vector(Value),
}

struct Placed {
    lane: Lane,
    kind: (Opcode, Block),
    stock: Option<Stock>,
    offset: i64,
}

impl Layout {
    /// The operands are grouped by opcode and stock, by opcode, and not at all; each at the widest widths that fit.
    pub fn all(function: &Function, facts: &mut Facts, reduction: &Reduction) -> Vec<Self> {
        let (mut layouts, operands) = (Vec::<Self>::new(), &reduction.operands);
        let kind = |lane: &Lane| lane.inst(function).map(|inst| (function[inst].opcode, function.block_of(inst)));
        let has_kin =
            |(index, lane)| kind(lane).is_some() && operands[..index].iter().any(|other| kind(other) == kind(lane));
        if !operands.iter().enumerate().any(has_kin) {
            return layouts;
        }
        let mut place = |&lane: &Lane| {
            let (kind, (stock, offset)) = (kind(&lane)?, stock(function, facts, lane, PLACE_DEPTH).unzip());
            Some(Placed { lane, kind, stock, offset: offset.unwrap_or(0) })
        };
        let placed: Vec<Placed> = operands.iter().filter_map(&mut place).collect();
        let groupings: [fn(&Placed, &Placed) -> bool; 3] = [
            |a, b| a.kind == b.kind && a.stock == b.stock,
            |a, b| a.kind == b.kind,
            |a, b| a.kind.1 == b.kind.1 && a.kind.0 != Opcode::Phi && b.kind.0 != Opcode::Phi,
        ];
        for together in &groupings[..if placed.len() < 4 { 1 } else { 3 }] {
            let mut sorted: Vec<(usize, usize, &Placed)> = placed
                .iter()
                .enumerate()
                .map(|(index, this)| {
                    let first = |like: &dyn Fn(&Placed) -> bool| placed.iter().position(like).unwrap_or(index);
                    (first(&|other| together(this, other)), first(&|other| this.stock == other.stock), this)
                })
                .collect();
            sorted.sort_by_key(|&(group, stock, this)| (group, stock, this.offset));
            let groups: Vec<Lanes> = sorted
                .chunk_by(|a, b| a.0 == b.0)
                .map(|group| group.iter().map(|each| each.2.lane).collect())
                .collect();
            let widest = groups.iter().map(|group| floor(group.len())).max().unwrap_or(0).min(MAX_WIDTH);
            for width in [widest, widest / 2, widest / 4].into_iter().filter(|&width| width >= 2) {
                let rest = operands.iter().copied().filter(|lane| kind(lane).is_none()).collect();
                let layout = Self::deal(&groups, width, rest);
                layouts.extend((!layouts.contains(&layout)).then_some(layout));
            }
        }
        layouts
    }

    fn deal(groups: &[Lanes], widest: usize, rest: Lanes) -> Self {
        let mut layout = Self { bundles: Vec::new(), rest };
        for mut group in groups.iter().map(|group| &group[..]) {
            while group.len() >= 2 {
                let (bundle, others) = group.split_at(floor(group.len()).min(widest));
                layout.bundles.push(bundle.into());
                group = others;
            }
            layout.rest.extend_from_slice(group);
        }
        layout
    }
}

/// The greatest power of two up to a count of at least one.
fn floor(count: usize) -> usize {
    1 << count.ilog2()
}

fn stock(function: &Function, facts: &mut Facts, lane: Lane, depth: u32) -> Option<(Stock, i64)> {
    if let Some((vector, index)) = lane.extracted_from(function) {
        return Some((Stock::Vector(vector), index));
    }
    let inst = lane.inst(function).filter(|_| depth > 0)?;
    if function[inst].opcode == Opcode::Load {
        let address = facts.memory.aliasing.addresses.of_access(function, inst);
        return Some((Stock::Memory(address.base), address.offset));
    }
    let operands = Row::of(function, inst, &Form::of(function, facts.module, inst)?).operands;
    // What several operands share tells nothing of this one's place.
    let is_own = |lane: &&Lane| lane.value().is_some_and(|value| function.only_user(value).is_some());
    let (own, shared) = (operands.iter().filter(is_own), operands.iter().filter(|lane| !is_own(lane)));
    own.chain(shared).find_map(|&operand| stock(function, facts, operand, depth - 1))
}
