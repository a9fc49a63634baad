//! Drops the `!llvm.loop` metadata that threading could attach to another loop.
//!
//! A latch's metadata makes promises (parallel accesses, progress) about the loop that its edge closes. Once a header
//! is cloned, that edge may close a wider cycle, of which the promises were never made.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;

use super::Analyses;
use crate::ir::{Block, Function};
use crate::text::{attachment, filter_attachments};

const KIND: &[u8] = b"!llvm.loop";

pub(super) fn drop_stale(function: &mut Function, analyses: &Analyses, cloned: &[Block]) {
    let Analyses { graph, dominators, loops } = analyses;
    let nest_of = |block| loops.innermost(block).map(|inner| loops.outermost(inner));
    let nests: FxHashSet<_> = cloned.iter().map(|&block| nest_of(block)).collect();
    let mut is_cloned = EntitySet::new();
    is_cloned.extend(cloned.iter().copied());
    // A loop stays itself if there is still only one header, which only one block leads into. No other edge can then
    // become a back edge of it.
    let mut known = SecondaryMap::<Block, Option<bool>>::new();
    let mut stays = |header: Block| {
        *known[header].get_or_insert_with(|| {
            let mut ways_in = dominators.ways_in(graph, header);
            ways_in.next().is_some_and(|first| !is_cloned.contains(first) && ways_in.all(|other| other == first))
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
