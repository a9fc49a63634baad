//! Carries out a plan: adds its instructions to the function, and deletes the scalars that they replace.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::function_state::FunctionState;
use super::lane::{FloatIdentity, Lane, UNUSED};
use super::lowering::{NewInst, NewOperand};
use super::metadata::merged;
use super::plan::VectorizationPlan;
use super::schedule::{ScheduledItem, is_at_top};
use crate::ir::{Attributes, Constant, DerivedType, Function, Inst, InstData, Module, Opcode, Type, Value, ValueKind};

struct VectorEmitter<'e, 'f, 'm, 's> {
    function: &'e mut Function<'f>,
    state: &'e mut FunctionState<'m, 's>,
    /// The instruction that was created for each planned instruction.
    insts: Vec<Inst>,
}

/// Returns the new `insertelement`s.
pub(super) fn emit(function: &mut Function, state: &mut FunctionState, plan: &VectorizationPlan) -> Vec<Inst> {
    let mut emitter = VectorEmitter { function, state, insts: Vec::new() };
    let new_insts = &plan.code.new_insts;
    new_insts.iter().for_each(|new_inst| emitter.create(new_inst, plan.root));
    new_insts.iter().enumerate().for_each(|(index, new_inst)| emitter.connect(emitter.insts[index], new_inst));
    let replacements: Vec<Value> = plan.scalar_changes.replaced.iter().map(|(_, input)| emitter.value(input)).collect();
    let VectorEmitter { function, state, insts } = emitter;
    for &(item, before) in &plan.order {
        match item {
            ScheduledItem::NewInst(new_inst) => function.insert_before(insts[new_inst], before),
            ScheduledItem::Scalar(inst) => function.move_before(inst, before),
        }
    }
    for (new_inst, &inst) in new_insts.iter().zip(&insts) {
        if !is_at_top(function, new_inst) {
            continue;
        }
        let phi = new_inst.insertion_point.expect("an instruction at the top of a block is placed at a phi");
        let before = if new_inst.signature.opcode == Opcode::Phi {
            phi
        } else {
            function
                .insts_from(phi)
                .find(|&inst| function[inst].opcode != Opcode::Phi)
                .expect("a block has a terminator")
        };
        function.insert_before(inst, before);
    }
    for ((old, _), new) in plan.scalar_changes.replaced.iter().zip(&replacements) {
        function.replace_uses(function.result(*old), *new);
    }
    // The last instruction is deleted first, so that each debug record moves only once.
    let mut deleted: Vec<Inst> = plan.scalar_changes.deleted.iter().map(|scalar| scalar.inst).collect();
    deleted.sort_unstable_by(|a, b| b.cmp(a));
    deleted.into_iter().for_each(|inst| function.erase(inst));
    // A later tree sees the extract where this tree saw the scalar.
    let replaced = plan.scalar_changes.replaced.iter().map(|(old, _)| Lane::Value(function.result(*old)));
    let replacements: FxHashMap<Lane, Value> = replaced.zip(replacements).collect();
    let current = |lane: &Lane| replacements.get(lane).map_or(*lane, |&new| Lane::Value(new));
    for &(node, new_inst) in &plan.code.vectors {
        let node = &plan.tree.nodes[node];
        state.vectors.insert((node.ty, node.lanes.iter().map(current).collect()), insts[new_inst]);
    }
    for &inst in &insts {
        // Narrowing leaves casts that do nothing.
        if function[inst].opcode == Opcode::BitCast && function[inst].ty == function.ty(function.operand(inst, 0)) {
            function.replace_uses(function.result(inst), function.operand(inst, 0));
            function.erase(inst);
        }
    }
    insts.into_iter().filter(|&inst| function[inst].opcode == Opcode::InsertElement).collect()
}

fn vector_of(module: &Module, element: Type, width: usize) -> Type {
    if width == 1 {
        element
    } else {
        module.types.intern(DerivedType::Vector { lanes: width as u32, scalable: false, element })
    }
}

impl VectorEmitter<'_, '_, '_, '_> {
    fn create(&mut self, new_inst: &NewInst, root: Inst) {
        let function = &mut *self.function;
        let module = self.state.module;
        let signature = &new_inst.signature;
        let members: SmallVec<[Inst; 8]> = new_inst.members.iter().map(|member| member.0).collect();
        let origin = members.first().copied().or(new_inst.insertion_point).unwrap_or(root);
        let ty = if signature.opcode == Opcode::Store {
            Type::VOID
        } else {
            vector_of(module, signature.result, new_inst.width)
        };
        // `origin` is the first lane, so a vector access gets the alignment of its first lane.
        let mut data = InstData::new(signature.opcode, ty, function[origin].offset);
        data.predicate = signature.predicate;
        data.indexed = signature.indexed;
        data.flags = new_inst.flags & signature.opcode.allowed_flags();
        if matches!(signature.opcode, Opcode::Load | Opcode::Store) {
            // A vector access without an explicit alignment would claim to be aligned to its whole size.
            let natural = || {
                self.state
                    .memory
                    .aliasing
                    .addresses
                    .layout
                    .size_and_align(signature.result)
                    .map(|size_and_align| size_and_align.align.ilog2() as u8)
            };
            data.align_log2 = function[origin].align_log2.or_else(natural).or(Some(0));
        }
        let attachments = merged(function, module, &members, origin, members.len() < new_inst.width);
        data.attachments = function.add_text(&attachments);
        self.insts.push(function.add_inst(data, &[]));
    }

    fn connect(&mut self, inst: Inst, new_inst: &NewInst) {
        let mut operands: SmallVec<[Value; 4]> = new_inst.inputs.iter().map(|input| self.value(input)).collect();
        if let Some(name) = new_inst.callee {
            let callee = self.function.intrinsic(self.state.module, name, self.function[inst].ty, &operands);
            self.function[inst].attributes = Attributes::INTRINSIC;
            operands.insert(0, callee);
        }
        self.function.set_operands(inst, &operands);
    }

    fn value(&mut self, input: &NewOperand) -> Value {
        let (ty, constant) = match *input {
            NewOperand::NewInst(new_inst) => return self.function.result(self.insts[new_inst]),
            NewOperand::Value(value) | NewOperand::Constant(_, Lane::Literal(value)) => return value,
            NewOperand::Constant(ty, Lane::Int(int)) => (ty, Constant::Int(int)),
            NewOperand::Constant(ty, lane) => {
                (ty, Constant::Spelled(self.function.add_text(self.spell(ty, lane).as_bytes())))
            }
            NewOperand::Mask(ref mask) => {
                let lane = |&from: &i8| if from == UNUSED { Lane::Any } else { Lane::Int(from.into()) };
                self.vector(Type::int(32), mask.iter().map(lane))
            }
            NewOperand::Constants(element, ref lanes) => match lanes.iter().find(|&&lane| lane != Lane::Any) {
                // Unused lanes repeat a constant, because many instructions are cheaper with a splat constant.
                Some(&first) => {
                    self.vector(element, lanes.iter().map(|&lane| if lane == Lane::Any { first } else { lane }))
                }
                None => (vector_of(self.state.module, element, lanes.len()), Constant::Poison),
            },
        };
        self.function.constant(ty, constant)
    }

    fn vector(&mut self, element: Type, lanes: impl Iterator<Item = Lane>) -> (Type, Constant) {
        let name = self.state.module.types.display(element);
        let lanes: Vec<String> = lanes.map(|lane| format!("{name} {}", self.spell(element, lane))).collect();
        let text = self.function.add_text(format!("<{}>", lanes.join(", ")).as_bytes());
        (vector_of(self.state.module, element, lanes.len()), Constant::Spelled(text))
    }

    fn spell(&self, ty: Type, lane: Lane) -> String {
        let word = match lane {
            Lane::Int(int) if ty != Type::BOOL => return int.to_string(),
            Lane::Int(0) => "false",
            Lane::Int(_) => "true",
            Lane::Float(FloatIdentity::Zero) => "0.000000e+00",
            Lane::Float(FloatIdentity::NegativeZero) => "-0.000000e+00",
            Lane::Float(FloatIdentity::One) => "1.000000e+00",
            Lane::Any => "poison",
            Lane::Literal(value) | Lane::Value(value) => match self.function.kind(value) {
                ValueKind::Constant(Constant::Spelled(text)) => {
                    return String::from_utf8_lossy(self.function.text(text)).into();
                }
                ValueKind::Constant(Constant::Null) => "null",
                ValueKind::Constant(Constant::Undef) => "undef",
                _ => "poison",
            },
        };
        word.into()
    }
}
