//! Finds the constructs that make it unsafe to change a function's control flow. The checks run before anything is
//! changed.

use super::irreducible;
use crate::analysis::ControlFlow;
use crate::ir::{Attributes, DerivedType, Function, Inst, Module, Opcode, Role, Type};
use crate::passes::Context;
use crate::report::RemarkKind;

pub(super) struct Unsupported {
    inst: Inst,
    what: &'static str,
}

impl Unsupported {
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

/// The intrinsics that a `ret` or an `unreachable` must directly follow.
const BEFORE_EXIT: [&[u8]; 2] = [b"@llvm.experimental.deoptimize", b"@llvm.amdgcn.cs.chain"];
/// The intrinsics that must be given an `alloca` itself, and not a phi of it.
const NAMING_AN_ALLOCA: [&[u8]; 4] = [b"@llvm.lifetime.", b"@llvm.gcroot", b"@llvm.stackprotector", b"@llvm.coro.id"];

fn calls_any(function: &Function, module: &Module, inst: Inst, prefixes: &[&[u8]]) -> bool {
    function.callee_name(inst, module).is_some_and(|name| prefixes.iter().any(|prefix| name.starts_with(prefix)))
}

/// Whether `inst` is a call that the `ret` or the `unreachable` of its block must directly follow.
pub(super) fn must_precede_exit(function: &Function, module: &Module, inst: Inst) -> bool {
    function[inst].opcode == Opcode::Call
        && (function.spelling(inst).is_some_and(|pieces| function.text(pieces[0]).starts_with(b"musttail"))
            || calls_any(function, module, inst, &BEFORE_EXIT))
}

/// Finds a reason why `structurizecfg` must leave the function alone.
pub(super) fn check_structurizing(
    function: &Function,
    module: &Module,
    control_flow: &ControlFlow,
) -> Option<Unsupported> {
    let exits = function.blocks().filter(|&block| function.successors(block).next().is_none());
    let call = exits.flat_map(|block| function.insts(block)).find(|&inst| must_precede_exit(function, module, inst));
    call.map(|inst| Unsupported { inst, what: "a musttail, deoptimizing or chain call" })
        .or_else(|| check_edge_redirection(function, module, control_flow))
}

/// Finds a reason why the function's edges must not be redirected through new blocks.
pub(super) fn check_edge_redirection(
    function: &Function,
    module: &Module,
    control_flow: &ControlFlow,
) -> Option<Unsupported> {
    let mut without_phis = Vec::new();
    for inst in all_insts(function) {
        let what = match function[inst].opcode {
            Opcode::IndirectBr => "an indirectbr",
            Opcode::CallBr => "a callbr",
            Opcode::Invoke | Opcode::Resume | Opcode::CatchRet | Opcode::CleanupRet => "exception handling",
            opcode if opcode.is_pad() => "exception handling",
            _ => {
                if cannot_be_in_phi(function, module, inst) && function.escapes(inst, Role::Real) {
                    without_phis.push(inst);
                }
                continue;
            }
        };
        return Some(Unsupported { inst, what });
    }
    if without_phis.is_empty() {
        return None;
    }
    let is_reducible = irreducible::is_reducible(control_flow);
    let inst = without_phis
        .into_iter()
        .find(|&inst| !is_reducible || !reaches_uses_without_phi(function, module, control_flow, inst))?;
    Some(Unsupported { inst, what: "a token or other value that could not reach its uses without a phi" })
}

/// Whether LLVM may forbid a phi of the result of `inst`. A value of the entry block never needs a phi, so it does not
/// count, unless it is a token, which has further rules.
fn cannot_be_in_phi(function: &Function, module: &Module, inst: Inst) -> bool {
    let ty = function[inst].ty;
    let is_outside_entry = function.block_of(inst) != function.entry();
    let needs_the_alloca = |user| calls_any(function, module, user, &NAMING_AN_ALLOCA);
    match function[inst].opcode {
        Opcode::Alloca => {
            is_outside_entry
                && (function[inst].attributes.contains(Attributes::SWIFTERROR)
                    || users(function, inst).any(needs_the_alloca))
        }
        _ => {
            ty == Type::TOKEN || (is_outside_entry && matches!(module.types.derived(ty), Some(DerivedType::Target(_))))
        }
    }
}

fn users(function: &Function, inst: Inst) -> impl Iterator<Item = Inst> {
    function.uses(function.result(inst), Role::Real).map(|operand| function.user(operand))
}

/// Whether the result of `inst` will reach its uses without a phi.
///
/// A value still dominates its uses unless they are outside its loop, or in the exit block, to which endless loops get
/// an edge. Most tokens also mark a region that the linear order would make longer. The convergence tokens of the
/// function's entry and of a loop iteration do not.
fn reaches_uses_without_phi(function: &Function, module: &Module, control_flow: &ControlFlow, inst: Inst) -> bool {
    let inner_loop = control_flow.loops().innermost(function.block_of(inst));
    let is_near = |block| match inner_loop {
        Some(inner_loop) => control_flow.loops().contains(inner_loop, block),
        None => function.successors(block).next().is_some(),
    };
    match function.callee_name(inst, module) {
        Some(b"@llvm.experimental.convergence.entry") => true,
        name if function[inst].ty == Type::TOKEN && name != Some(b"@llvm.experimental.convergence.loop") => false,
        _ => users(function, inst).all(|user| is_near(function.block_of(user))),
    }
}
