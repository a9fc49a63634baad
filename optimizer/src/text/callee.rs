//! Finds the attributes of a call that are not written at the call.

use super::lexer::{TokenKind, tokens};
use super::parser::find_global;
use crate::ir::{Attributes, Constant, Module, Symbol, Text, ValueKind};

/// The families of intrinsics that have convergent members.
const MAYBE_CONVERGENT: [&[u8]; 6] = [b"amdgcn.", b"r600.", b"nvvm.", b"spv.", b"dx.", b"experimental.convergence."];
/// The families of intrinsics that must not be duplicated: annotations, the parts of a coroutine, and hardware loops.
const NOT_DUPLICABLE: [&[u8]; 7] =
    [b"codeview.", b"coro.", b"loop.decrement", b"set.loop.", b"start.loop.", b"test.set.loop.", b"test.start.loop."];

/// Adds the callee's attributes to `own`, which are the attributes of the call. `text` is the callee as the call spells
/// it.
pub(super) fn with_callee_attributes(
    module: &Module,
    callee: ValueKind,
    text: Text,
    mut own: Attributes,
) -> Attributes {
    let spelled = text.of(module.source);
    match callee {
        ValueKind::Constant(Constant::Global(global)) => own |= module.globals[global].attributes,
        // Files with typed pointers call a function through a cast of it.
        ValueKind::Constant(Constant::Spelled(_)) => {
            for token in tokens(spelled).filter(|token| token.kind == TokenKind::Global) {
                let name = Text::new(text.start + token.text.start, text.start + token.text.end);
                own.extend(find_global(module, name).ok().flatten().map(|global| module.globals[global].attributes));
            }
        }
        _ => return own,
    }
    let Some(Symbol::Name(name)) = spelled.strip_prefix(b"@").and_then(Symbol::from_spelling) else { return own };
    let Some(intrinsic) = name.strip_prefix(b"llvm.") else { return own };
    own |= Attributes::INTRINSIC;
    // LLVM fills in an intrinsic's attributes, so hand-written files leave some or all of them out. A list that has
    // `nosync` is assumed to come from LLVM and to be complete.
    let is_among = |families: &[&[u8]]| families.iter().any(|family| intrinsic.starts_with(family));
    if !own.contains(Attributes::NOSYNC) && is_among(&MAYBE_CONVERGENT) {
        own |= Attributes::CONVERGENT;
    }
    if is_among(&NOT_DUPLICABLE) {
        own |= Attributes::NODUPLICATE;
    }
    own
}
