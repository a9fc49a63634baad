//! Carries out a plan.

use smallvec::SmallVec;

use super::facts::Facts;
use super::lane::{Lane, UNUSED, Unit};
use super::metadata::merged;
use super::plan::Plan;
use super::schedule::{Item, is_at_top};
use super::steps::{Input, Step};
use crate::ir::{Constant, Function, Inst, InstData, Module, Opcode, Shape, Symbol, Type, Value, ValueKind};

struct Emitter<'e, 'f, 'm, 's> {
    function: &'e mut Function<'f>,
    facts: &'e mut Facts<'m, 's>,
    /// By step.
    insts: Vec<Inst>,
}

pub(super) fn emit(function: &mut Function, facts: &mut Facts, plan: &Plan) {
    let mut emitter = Emitter { function, facts, insts: Vec::new() };
    let steps = &plan.code.steps;
    steps.iter().for_each(|step| emitter.create(step, plan.root));
    steps.iter().enumerate().for_each(|(index, step)| emitter.connect(emitter.insts[index], step));
    let replacements: Vec<Value> = plan.fates.replaced.iter().map(|(_, input)| emitter.value(input)).collect();
    let Emitter { function, facts, insts } = emitter;
    for &(item, before) in &plan.order {
        match item {
            Item::Step(step) => function.insert_before(insts[step], before),
            Item::Scalar(inst) => function.move_before(inst, before),
        }
    }
    for (step, &inst) in steps.iter().zip(&insts) {
        match step.anchor {
            _ if !is_at_top(function, step) => {}
            Some(phi) if step.form.opcode == Opcode::Phi => function.insert_before(inst, phi),
            phi => {
                let mut following = phi.into_iter().flat_map(|phi| function.insts_from(phi));
                let first =
                    following.find(|&inst| function[inst].opcode != Opcode::Phi).expect("a block has a terminator");
                drop(following);
                function.insert_before(inst, first);
            }
        }
    }
    for ((old, _), new) in plan.fates.replaced.iter().zip(replacements) {
        function.replace_uses(function.result(*old), new);
    }
    // From the last on, so that debug records move on only once.
    let mut deleted: Vec<Inst> = plan.fates.deleted.iter().map(|fate| fate.0).collect();
    deleted.sort_unstable_by(|a, b| b.cmp(a));
    deleted.into_iter().for_each(|inst| function.erase(inst));
    for &(node, step) in &plan.code.vectors {
        let node = &plan.tree.nodes[node];
        facts.vectors.insert((node.ty, node.lanes.clone()), insts[step]);
    }
}

fn vector_of(module: &Module, element: Type, width: usize) -> Type {
    if width == 1 {
        element
    } else {
        module.types.intern(Shape::Vector { lanes: width as u32, scalable: false, element })
    }
}

impl Emitter<'_, '_, '_, '_> {
    fn create(&mut self, step: &Step, root: Inst) {
        let (function, module, form) = (&mut *self.function, self.facts.module, &step.form);
        let members: SmallVec<[Inst; 8]> = step.members.iter().map(|member| member.0).collect();
        let place = members.first().copied().or(step.anchor).unwrap_or(root);
        let ty = if form.opcode == Opcode::Store { Type::VOID } else { vector_of(module, form.result, step.width) };
        let mut data = InstData::new(form.opcode, ty, function[place].offset);
        (data.predicate, data.indexed) = (form.predicate, form.indexed);
        data.flags = step.flags & form.opcode.allowed_flags();
        if matches!(form.opcode, Opcode::Load | Opcode::Store) {
            // Without an alignment, a vector would claim that of its whole size.
            let natural = || {
                self.facts.memory.aliasing.addresses.layout.extent(form.result).map(|extent| extent.align.ilog2() as u8)
            };
            data.align_log2 = function[place].align_log2.or_else(natural).or(Some(0));
        }
        let attachments = merged(function, module, &members, place, members.len() < step.width);
        data.attachments = function.add_text(&attachments);
        self.insts.push(function.add_inst(data, &[]));
    }

    fn connect(&mut self, inst: Inst, step: &Step) {
        let mut operands: SmallVec<[Value; 4]> = step.inputs.iter().map(|input| self.value(input)).collect();
        if let Some(name) = step.callee {
            let callee = self.spell_call(inst, name, &operands);
            operands.insert(0, callee);
        }
        self.function.set_operands(inst, &operands);
    }

    /// Gives a call of an intrinsic its text, declares the intrinsic if need be, and returns it.
    fn spell_call(&mut self, call: Inst, name: &str, arguments: &[Value]) -> Value {
        let (function, module) = (&mut *self.function, self.facts.module);
        let types = &module.types;
        let parameters: Vec<String> = arguments.iter().map(|&argument| types.display(function.ty(argument))).collect();
        let result = function[call].ty;
        let overload = arguments
            .iter()
            .map(|&argument| function.ty(argument))
            .find(|&ty| types.lanes(ty).is_some())
            .unwrap_or(result);
        let lanes = types.lanes(overload).map_or_else(String::new, |(lanes, _)| format!("v{lanes}"));
        let element = types.scalar(overload);
        let element = element.float_width().map_or_else(|| types.display(element), |bits| format!("f{bits}"));
        let name = format!("llvm.{name}.{lanes}{element}");
        let callee = match module.symbols.get(&Symbol::Name(name.clone().into_bytes().into())) {
            Some(&global) => Constant::Global(global),
            None => {
                function.declarations.insert(format!(
                    "declare {} @{name}({})",
                    types.display(result),
                    parameters.join(", ")
                ));
                Constant::Spelled(function.add_text(format!("@{name}").as_bytes()))
            }
        };
        let mut head = b"call ".to_vec();
        function[call].flags.keywords().for_each(|keyword| head.extend([keyword, b" "].concat()));
        head.extend(format!("{} ", types.display(result)).bytes());
        let between =
            parameters.iter().enumerate().map(|(index, ty)| format!("{}{ty} ", if index == 0 { "(" } else { ", " }));
        let pieces = [head].into_iter().chain(between.chain([")".into()]).map(String::into_bytes));
        let pieces: Vec<_> = pieces.map(|piece| function.add_text(&piece)).collect();
        function[call].spelling = Some(function.add_spelling(pieces.into_iter()));
        function.constant(Type::pointer(module.address_spaces.program), callee)
    }

    fn value(&mut self, input: &Input) -> Value {
        let (ty, constant) = match *input {
            Input::Step(step) => return self.function.result(self.insts[step]),
            Input::Value(value) | Input::Constant(_, Lane::Literal(value)) => return value,
            Input::Constant(ty, Lane::Int(int)) => (ty, Constant::Int(int)),
            Input::Constant(ty, lane) => {
                (ty, Constant::Spelled(self.function.add_text(self.spell(ty, lane).as_bytes())))
            }
            Input::Mask(ref mask) => {
                let lane = |&from: &i8| if from == UNUSED { Lane::Any } else { Lane::Int(from.into()) };
                self.vector(Type::int(32), mask.iter().map(lane))
            }
            Input::Constants(element, ref lanes) => match lanes.iter().find(|&&lane| lane != Lane::Any) {
                // Unread lanes repeat a constant, since many instructions take a uniform one more cheaply.
                Some(&first) => {
                    self.vector(element, lanes.iter().map(|&lane| if lane == Lane::Any { first } else { lane }))
                }
                None => (vector_of(self.facts.module, element, lanes.len()), Constant::Poison),
            },
        };
        self.function.constant(ty, constant)
    }

    fn vector(&mut self, element: Type, lanes: impl Iterator<Item = Lane>) -> (Type, Constant) {
        let name = self.facts.module.types.display(element);
        let lanes: Vec<String> = lanes.map(|lane| format!("{name} {}", self.spell(element, lane))).collect();
        let text = self.function.add_text(format!("<{}>", lanes.join(", ")).as_bytes());
        (vector_of(self.facts.module, element, lanes.len()), Constant::Spelled(text))
    }

    fn spell(&self, ty: Type, lane: Lane) -> String {
        let word = match lane {
            Lane::Int(int) if ty != Type::BOOL => return int.to_string(),
            Lane::Int(0) => "false",
            Lane::Int(_) => "true",
            Lane::Float(Unit::Zero) => "0.000000e+00",
            Lane::Float(Unit::NegativeZero) => "-0.000000e+00",
            Lane::Float(Unit::One) => "1.000000e+00",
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
