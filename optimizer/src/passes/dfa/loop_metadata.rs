//! Drops the `!llvm.loop` metadata that threading could attach to a different loop.
//!
//! A latch's metadata states properties, such as parallel accesses or forward progress, of the loop that its edge
//! closes. After a header is cloned, that edge may close a larger cycle, for which the properties may not hold.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;

use crate::analysis::ControlFlow;
use crate::ir::{Block, Function};
use crate::text::{attachment, filter_attachments};

const KIND: &[u8] = b"!llvm.loop";

pub(super) fn drop_stale(function: &mut Function, control_flow: &ControlFlow, cloned: &[Block]) {
    let ControlFlow { graph, dominators, .. } = control_flow;
    let loops = control_flow.loops();
    let nest_of = |block| loops.innermost(block).map(|inner| loops.outermost(inner));
    let nests: FxHashSet<_> = cloned.iter().map(|&block| nest_of(block)).collect();
    let mut is_cloned = EntitySet::new();
    is_cloned.extend(cloned.iter().copied());
    // A loop keeps its identity if it still has one header and only one block enters that header. No other edge can
    // then become one of its back edges.
    let mut known = SecondaryMap::<Block, Option<bool>>::new();
    let mut stays = |header: Block| {
        *known[header].get_or_insert_with(|| {
            let mut entering_blocks = dominators.entering_blocks(graph, header);
            entering_blocks
                .next()
                .is_some_and(|first| !is_cloned.contains(first) && entering_blocks.all(|other| other == first))
        })
    };
    for &latch in graph.preorder.iter().filter(|&&block| nests.contains(&nest_of(block))) {
        let branch = function.terminator(latch);
        let attachments = function.text(function[branch].attachments);
        if attachment(attachments, KIND).is_none() {
            continue;
        }
        let is_sound = |to| !is_cloned.contains(to) && (!dominators.dominates(to, latch) || stays(to));
        let closes_loop = function.successors(latch).any(|to| dominators.dominates(to, latch));
        if is_cloned.contains(latch) || !closes_loop || !function.successors(latch).all(is_sound) {
            let kept = filter_attachments(attachments, |kind| kind != KIND);
            function[branch].attachments = function.add_text(&kept);
        }
    }
}
