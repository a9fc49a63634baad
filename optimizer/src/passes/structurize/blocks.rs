//! Helpers that edit blocks, branches and phis. All the passes in this folder use them.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::analysis::ControlFlowGraph;
use crate::edit::DeadBlocks;
use crate::ir::{Block, Constant, Function, Inst, InstData, Opcode, Predicate, Text, Type, Value};
use crate::text::filter_attachments;

pub(super) const LOCATION: &[u8] = b"!dbg";
pub(super) const LOOP_METADATA: &[u8] = b"!llvm.loop";
/// The type of a selector, which is a number that identifies one of several target blocks.
pub(super) const SELECTOR: Type = Type::int(32);

/// Returns the metadata attachments of `inst` whose kind `wanted` accepts.
pub(super) fn attachments(function: &mut Function, inst: Inst, wanted: impl Fn(&[u8]) -> bool) -> Text {
    let all = function[inst].attachments;
    if all.is_empty() {
        return all;
    }
    let kept = filter_attachments(function.text(all), wanted);
    if kept == function.text(all) { all } else { function.add_text(&kept) }
}

/// Describes a new instruction that has the same input offset and debug location as `like`.
fn data_like(function: &mut Function, like: Inst, opcode: Opcode, ty: Type) -> InstData {
    let attachments = attachments(function, like, |kind| kind == LOCATION);
    InstData { attachments, ..InstData::new(opcode, ty, function[like].offset) }
}

/// Adds a block after `after`. The block holds a branch that has no operands yet, with the debug location of the
/// terminator of `like`.
pub(super) fn add(function: &mut Function, after: Block, like: Block) -> Block {
    let block = function.add_block();
    function.insert_block_after(block, after);
    let data = data_like(function, function.terminator(like), Opcode::Br, Type::VOID);
    let branch = function.add_inst(data, &[]);
    function.append(branch, block);
    block
}

/// Names a block `stem.tagN`.
pub(super) fn name(function: &mut Function, block: Block, stem: &str, tag: &str) {
    let suffix = function.fresh_suffix(tag);
    let name = function.add_text(format!("{stem}{suffix}").as_bytes());
    function.set_name(function.label(block), name);
}

/// Replaces a block's terminator. The new terminator keeps the debug location and the debug records, and loses all
/// other metadata.
pub(super) fn end_with(function: &mut Function, block: Block, opcode: Opcode, operands: &[Value]) {
    let terminator = function.terminator(block);
    function[terminator] = data_like(function, terminator, opcode, Type::VOID);
    function.set_operands(terminator, operands);
}

pub(super) fn jump(function: &mut Function, from: Block, to: Block) {
    end_with(function, from, Opcode::Br, &[function.label(to)]);
}

/// Adds an instruction before a block's terminator.
pub(super) fn compute(function: &mut Function, block: Block, opcode: Opcode, ty: Type, operands: &[Value]) -> Inst {
    let terminator = function.terminator(block);
    let data = data_like(function, terminator, opcode, ty);
    let inst = function.add_inst(data, operands);
    function.insert_before(inst, terminator);
    inst
}

pub(super) fn compare(function: &mut Function, block: Block, predicate: Predicate, operands: [Value; 2]) -> Value {
    let inst = compute(function, block, Opcode::ICmp, Type::BOOL, &operands);
    function[inst].predicate = predicate;
    function.result(inst)
}

pub(super) fn add_phi(function: &mut Function, block: Block, ty: Type, operands: &[Value]) -> Inst {
    let phi = function.add_inst(InstData::new(Opcode::Phi, ty, function[function.terminator(block)].offset), operands);
    function.prepend(phi, block);
    phi
}

pub(super) fn boolean(function: &mut Function, bit: bool) -> Value {
    function.constant(Type::BOOL, Constant::Int(-i64::from(bit)))
}

/// Gives the phis of `blocks` one entry for each incoming edge. An edge from block `b` takes the value that the phi had
/// for `origin(b)`.
pub(super) fn update_phi_entries(function: &mut Function, blocks: &EntitySet<Block>, origin: impl Fn(Block) -> Block) {
    let mut values = SecondaryMap::<Block, Option<Value>>::new();
    for block in blocks.iter() {
        let phis: Vec<Inst> = function.phis(block).collect();
        if phis.is_empty() {
            continue;
        }
        let mut sources: Vec<Block> = function.predecessors(block).collect();
        sources.sort_unstable();
        for phi in phis {
            function.incoming(phi).for_each(|(value, from)| values[from] = Some(value));
            let entry = |&from| [values[origin(from)].expect("every edge stands for an old one"), function.label(from)];
            function.set_operands(phi, &sources.iter().flat_map(entry).collect::<Vec<_>>());
        }
    }
}

/// Deletes the unreachable blocks.
///
/// Returns the graph from before the deletion, which is still right for the remaining blocks, and whether any block was
/// unreachable.
pub(super) fn remove_unreachable(function: &mut Function) -> (ControlFlowGraph, bool) {
    let graph = ControlFlowGraph::of(function);
    let mut stale = EntitySet::new();
    let dead = DeadBlocks::detach(function, &graph, |to| {
        if graph.is_reachable(to) {
            stale.insert(to);
        }
    });
    update_phi_entries(function, &stale, |block| block);
    dead.delete(function);
    (graph, !dead.is_empty())
}
