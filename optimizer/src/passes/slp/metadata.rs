//! The metadata of a vector instruction: only what holds for all of its lanes.

use crate::ir::{Function, Inst, Module};
use crate::text::{attachment, split_attachments, tuple_items};

/// The kinds that mean for a vector what they mean for each scalar.
const SHARED: [&[u8]; 7] =
    [b"!tbaa", b"!alias.scope", b"!noalias", b"!nontemporal", b"!invariant.load", b"!llvm.access.group", b"!fpmath"];

/// The attachments of an instruction that stands for `members`, at the source location of `place`.
/// `has_other_lanes` says that it also computes lanes that are no member's, such as copies, which must be exact.
pub(super) fn merged(
    function: &Function,
    module: &Module,
    members: &[Inst],
    place: Inst,
    has_other_lanes: bool,
) -> Vec<u8> {
    let of = |inst: Inst| function.text(function[inst].attachments);
    let mut text = attachment(of(place), b"!dbg").map_or_else(Vec::new, |node| [b", !dbg ", node].concat());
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
            // Fields of one type share the tag of that type alone.
            text.extend([b", !tbaa !{", scalar, b", ", scalar, b", i64 0}"].concat());
        }
    }
    text
}

fn accessed_type<'t>(module: &'t Module, tag: &'t [u8]) -> Option<&'t [u8]> {
    // The oldest form of tag is a type itself, and starts with its name.
    let [base, scalar, _] = tuple_items(module, tag)?[..] else { return None };
    (base.starts_with(b"!") && scalar.starts_with(b"!")).then_some(scalar)
}
