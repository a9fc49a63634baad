//! Merges the metadata of a vector instruction's scalars. Only what holds for all lanes is kept.

use crate::ir::{Function, Inst, Module};
use crate::text::{attachment, split_attachments, tuple_items};

/// The kinds of metadata that mean the same for a vector as for each scalar.
const SHARED: [&[u8]; 7] =
    [b"!tbaa", b"!alias.scope", b"!noalias", b"!nontemporal", b"!invariant.load", b"!llvm.access.group", b"!fpmath"];

/// Returns the attachments of an instruction that replaces `members`, with the debug location of `origin`.
///
/// `has_other_lanes` says that the instruction also computes lanes that belong to no member, such as copyable elements.
/// Those lanes must be exact, so `!fpmath` is dropped.
pub(super) fn merged(
    function: &Function,
    module: &Module,
    members: &[Inst],
    origin: Inst,
    has_other_lanes: bool,
) -> Vec<u8> {
    let of = |inst: Inst| function.text(function[inst].attachments);
    let mut text = attachment(of(origin), b"!dbg").map_or_else(Vec::new, |node| [b", !dbg ", node].concat());
    let Some((&first, others)) = members.split_first() else { return text };
    let can_hold = |kind: &[u8]| SHARED.contains(&kind) && !(has_other_lanes && kind == b"!fpmath");
    for (kind, node) in split_attachments(of(first)).into_iter().filter(|(kind, _)| can_hold(kind)) {
        let nodes = || others.iter().map(|&other| attachment(of(other), kind));
        if nodes().all(|other| other == Some(node)) {
            text.extend([b", ", kind, b" ", node].concat());
        } else if kind == b"!tbaa"
            && let Some(scalar) = accessed_type(module, node)
            && nodes().all(|other| other.and_then(|tag| accessed_type(module, tag)) == Some(scalar))
        {
            // Different fields of one scalar type get the tag of that scalar type.
            text.extend([b", !tbaa !{", scalar, b", ", scalar, b", i64 0}"].concat());
        }
    }
    text
}

fn accessed_type<'t>(module: &'t Module, tag: &'t [u8]) -> Option<&'t [u8]> {
    // In the oldest format, a tag is itself a type node and starts with the type's name.
    let [base, scalar, _] = tuple_items(module, tag)?[..] else { return None };
    if base.starts_with(b"!") && scalar.starts_with(b"!") { Some(scalar) } else { None }
}
