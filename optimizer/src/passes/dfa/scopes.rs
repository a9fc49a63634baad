//! Removes the noalias scopes whose declarations are about to be cloned.
//!
//! A scope's guarantee holds within one execution of its declaration. Threading can put two iterations of a loop one
//! after the other, and the same metadata would then seem to give the guarantee across both.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Function, Inst, Module};
use crate::text::{attachment, filter_attachments, mentioned_nodes};

/// Returns the scopes in the lists that `text` refers to. A list that is written inline refers to its scopes directly.
fn scopes_in<'a>(module: &'a Module, text: &'a [u8]) -> impl Iterator<Item = u32> {
    mentioned_nodes(text).flat_map(|node| {
        let members: Vec<u32> =
            module.metadata.get(node).into_iter().flat_map(|list| mentioned_nodes(list.of(module.source))).collect();
        // A scope names itself or begins with a string; a list does neither.
        let is_scope = members.contains(&node)
            || module.metadata.get(node).is_some_and(|text| text.of(module.source).contains(&b'"'));
        if is_scope { vec![node] } else { members }
    })
}

pub(super) fn remove_cloned(function: &mut Function, module: &Module, cloned: impl Iterator<Item = Block>) {
    let is_declaration =
        |&inst: &Inst| function.callee_name(inst, module) == Some(b"@llvm.experimental.noalias.scope.decl");
    let declarations: Vec<Inst> = cloned.flat_map(|block| function.insts(block)).filter(is_declaration).collect();
    if declarations.is_empty() {
        return;
    }
    let pieces = declarations.iter().filter_map(|&inst| function.spelling(inst)).flatten();
    let removed: FxHashSet<u32> = pieces.flat_map(|&piece| scopes_in(module, function.text(piece))).collect();
    let mut known = FxHashMap::<Vec<u8>, bool>::default();
    for inst in function.blocks().flat_map(|block| function.insts(block)).collect::<Vec<_>>() {
        let attachments = function.text(function[inst].attachments);
        let Some(list) = attachment(attachments, b"!alias.scope") else { continue };
        // An access that is in no scope is covered by no other access's `!noalias`.
        if *known.entry(list.into()).or_insert_with(|| scopes_in(module, list).any(|scope| removed.contains(&scope))) {
            let kept = filter_attachments(attachments, |kind| kind != b"!alias.scope");
            function[inst].attachments = function.add_text(&kept);
        }
    }
    declarations.into_iter().for_each(|inst| function.erase(inst));
}
