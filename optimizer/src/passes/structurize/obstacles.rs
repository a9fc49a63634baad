//! What makes a function unsafe to reshape. It is all found before anything is changed.

use super::irreducible;
use super::order::Analyses;
use crate::ir::{Function, Inst, Module, Opcode, Role, Shape, Type};
use crate::passes::Context;
use crate::report::RemarkKind;

pub(super) struct Obstacle {
    inst: Inst,
    what: &'static str,
}

impl Obstacle {
    pub fn report(self, function: &Function, context: &mut Context) {
        context.remark(RemarkKind::Missed, "Unsupported", function, self.inst, || {
            format!("function left alone: it has {}", self.what)
        });
    }
}

fn all_insts(function: &Function) -> impl Iterator<Item = Inst> {
    function.blocks().flat_map(|block| function.insts(block))
}

pub(super) fn has_funclets(function: &Function) -> bool {
    function.blocks().filter_map(|block| function.pad(block)).any(|pad| function[pad].opcode != Opcode::LandingPad)
}

/// Whether it is a call that the `ret` of its block has to follow.
pub(super) fn must_precede_return(function: &Function, module: &Module, inst: Inst) -> bool {
    function[inst].opcode == Opcode::Call
        && (function.spelling(inst).is_some_and(|pieces| function.text(pieces[0]).starts_with(b"musttail"))
            || function
                .callee_name(inst, module)
                .is_some_and(|name| name.starts_with(b"@llvm.experimental.deoptimize")))
}

pub(super) fn to_structuring(function: &Function, module: &Module) -> Option<Obstacle> {
    let returning = function.blocks().filter(|&block| function[function.terminator(block)].opcode == Opcode::Ret);
    let call =
        returning.flat_map(|block| function.insts(block)).find(|&inst| must_precede_return(function, module, inst));
    call.map(|inst| Obstacle { inst, what: "a musttail or deoptimizing call" })
        .or_else(|| to_rerouting(function, module))
}

pub(super) fn to_rerouting(function: &Function, module: &Module) -> Option<Obstacle> {
    let mut pinned = Vec::new();
    for inst in all_insts(function) {
        let what = match function[inst].opcode {
            Opcode::IndirectBr => "an indirectbr",
            Opcode::CallBr => "a callbr",
            Opcode::Invoke | Opcode::Resume | Opcode::CatchRet | Opcode::CleanupRet => "exception handling",
            opcode if opcode.is_pad() => "exception handling",
            _ => {
                pinned
                    .extend((shuns_phis(function, module, inst) && function.escapes(inst, Role::Real)).then_some(inst));
                continue;
            }
        };
        return Some(Obstacle { inst, what });
    }
    let analyses = (!pinned.is_empty()).then(|| Analyses::new(function, &[]))?;
    let is_reducible = irreducible::is_reducible(&analyses);
    let inst = pinned.into_iter().find(|&inst| !is_reducible || !stays_in_reach(function, module, &analyses, inst))?;
    Some(Obstacle { inst, what: "a token or other value that could not reach its uses without a phi" })
}

/// Whether its result may be barred from phis. What the entry defines never needs one, though a token has other rules.
fn shuns_phis(function: &Function, module: &Module, inst: Inst) -> bool {
    let (ty, is_late) = (function[inst].ty, function.block_of(inst) != function.entry());
    let is_marker = |user| function.callee_name(user, module).is_some_and(|name| name.starts_with(b"@llvm.lifetime."));
    match function[inst].opcode {
        Opcode::Alloca => is_late && users(function, inst).any(is_marker),
        _ => ty == Type::TOKEN || (is_late && matches!(module.types.shape(ty), Some(Shape::Target(_)))),
    }
}

fn users(function: &Function, inst: Inst) -> impl Iterator<Item = Inst> {
    function.uses(function.result(inst), Role::Real).map(|operand| function.user(operand))
}

/// A value still dominates its uses unless they lie beyond its loop, or in the exit, to which endless loops get an edge.
///
/// Most tokens also mark a region that lining the blocks up would stretch. Those that stand for the function's entry or
/// for an iteration do not.
fn stays_in_reach(function: &Function, module: &Module, analyses: &Analyses, inst: Inst) -> bool {
    let home = analyses.loops().innermost(function.block_of(inst));
    let is_near = |block| match home {
        Some(home) => analyses.loops().contains(home, block),
        None => function.successors(block).next().is_some(),
    };
    match function.callee_name(inst, module) {
        Some(b"@llvm.experimental.convergence.entry") => true,
        name if function[inst].ty == Type::TOKEN && name != Some(b"@llvm.experimental.convergence.loop") => false,
        _ => users(function, inst).all(|user| is_near(function.block_of(user))),
    }
}
