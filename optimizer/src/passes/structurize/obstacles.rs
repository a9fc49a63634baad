//! What makes a function unsafe to reshape. It is all found before anything is changed.

use super::irreducible;
use super::order::Analyses;
use crate::ir::{Function, Inst, Module, Opcode, Role, Type};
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
    let mut tokens = Vec::new();
    for inst in all_insts(function) {
        let what = match function[inst].opcode {
            Opcode::IndirectBr => "an indirectbr",
            Opcode::CallBr => "a callbr",
            Opcode::Invoke | Opcode::Resume | Opcode::CatchRet | Opcode::CleanupRet => "exception handling",
            opcode if opcode.is_pad() => "exception handling",
            _ => {
                tokens.extend((function[inst].ty == Type::TOKEN).then_some(inst));
                continue;
            }
        };
        return Some(Obstacle { inst, what });
    }
    tokens.retain(|&token| function.escapes(token, Role::Real));
    let analyses = (!tokens.is_empty()).then(|| Analyses::new(function, &[]))?;
    let is_reducible = irreducible::is_reducible(&analyses);
    let inst =
        tokens.into_iter().find(|&token| !is_reducible || !keeps_its_meaning(function, module, &analyses, token))?;
    Some(Obstacle { inst, what: "a token that could not reach its uses" })
}

/// No token can pass through a phi, and most mark a region that lining the blocks up would stretch. Those of the
/// function's entry and of a loop's header are safe within what they stand for, since loops and dominance there stay.
fn keeps_its_meaning(function: &Function, module: &Module, analyses: &Analyses, token: Inst) -> bool {
    let mut users = function.uses(function.result(token), Role::Real).map(|operand| function.user(operand));
    match (function.callee_name(token, module), analyses.loops.innermost(function.block_of(token))) {
        (Some(b"@llvm.experimental.convergence.entry"), None) => true,
        (Some(b"@llvm.experimental.convergence.loop"), Some(home)) => {
            users.all(|user| analyses.loops.contains(home, function.block_of(user)))
        }
        _ => false,
    }
}
