//! Packs loads. A vector load reads only what scalar loads of the same stretch of its block read.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::lane::{Lane, Lanes};
use super::tree::{Builder, Kind, NodeId, Way};
use crate::analysis::{Address, Effect};
use crate::ir::{Block, Inst, Opcode, Type};
use crate::target::Operation;

/// The loads of the blocks that have been asked about. A *stretch* is the part of a block between two calls.
#[derive(Default)]
pub(super) struct LoadIndex {
    blocks: FxHashSet<Block>,
    stretch_count: u32,
    stretches: FxHashMap<Inst, u32>,
    loads: FxHashMap<(u32, Type, Address), Inst>,
}

impl Builder<'_, '_, '_> {
    fn simple_load(&mut self, lane: Lane) -> Option<(Inst, Address)> {
        let load = self
            .function
            .defined_by(lane.value()?, Opcode::Load)
            .filter(|&load| self.function[load].flags.is_empty())?;
        Some((load, self.facts.memory.aliasing.addresses.of_access(self.function, load)))
    }

    /// One vector load, if the lanes are neighbours in their order.
    pub fn load(&mut self, ty: Type, lanes: &[Lane]) -> Option<Way> {
        let ((first, start), stride) = self.simple_load(lanes[0]).zip(self.facts.prices.stride(ty))?;
        for (index, &lane) in lanes.iter().enumerate().skip(1) {
            let (load, address) = self.simple_load(lane)?;
            let expected = Address { offset: start.offset.checked_add(index as i64 * stride)?, ..start };
            if address != expected || self.function.block_of(load) != self.function.block_of(first) {
                return None;
            }
        }
        let cost = self.facts.prices.plain(Operation::Load, ty, lanes.len()) - lanes.len() as i32;
        lanes.len().is_power_of_two().then_some((Kind::Load, cost))
    }

    fn index_loads(&mut self, block: Block) {
        let (function, facts) = (self.function, &mut *self.facts);
        if !facts.memory.loads.blocks.insert(block) {
            return;
        }
        for inst in function.insts(block) {
            match Effect::of(function, facts.module, inst) {
                Effect::Anything => facts.memory.loads.stretch_count += 1,
                Effect::Read if facts.prices.stride(function[inst].ty).is_some() => {
                    let (stretch, address) =
                        (facts.memory.loads.stretch_count, facts.memory.aliasing.addresses.of_access(function, inst));
                    facts.memory.loads.stretches.insert(inst, stretch);
                    facts.memory.loads.loads.entry((stretch, function[inst].ty, address)).or_insert(inst);
                }
                _ => {}
            }
        }
    }

    /// Vector loads that each cover two or more of `loads`, which are of one block and among the bundle's `lanes`.
    /// Each comes with an estimate for those that it covers.
    pub fn windows(&mut self, ty: Type, lanes: &[Lane], loads: &[Lane]) -> Vec<(NodeId, i32)> {
        let mut open: SmallVec<[(Inst, Address); 8]> =
            loads.iter().filter_map(|&lane| self.simple_load(lane)).collect();
        let mut windows = Vec::new();
        let Some(stride) = self.facts.prices.stride(ty) else { return windows };
        let widest = lanes.len().max(self.facts.prices.register_lanes(ty).min(2 * lanes.len()));
        while let Some(&(first, any)) = open.first() {
            let kin = || open.iter().filter(|(_, address)| address.base == any.base);
            let (lowest, start) = *kin().min_by_key(|(_, address)| address.offset).unwrap_or(&(first, any));
            let is_near = |&&(_, address): &&(Inst, Address)| {
                address.offset.abs_diff(start.offset) < widest as u64 * stride as u64
            };
            let window = if kin().filter(is_near).count() < 2 {
                Lanes::new()
            } else {
                self.window(ty, lanes, &open, (lowest, start), widest)
            };
            let before = open.len();
            open.retain(|&mut (load, _)| load != lowest && !window.contains(&Lane::Value(self.function.result(load))));
            if !window.is_empty() {
                let cost = self.facts.prices.plain(Operation::Load, ty, window.len());
                windows.push((self.pack(ty, window), cost - (before - open.len()) as i32));
            }
        }
        windows
    }

    /// The run of neighbours around `lowest` that covers most of the `open` loads; empty if none covers two.
    fn window(
        &mut self,
        ty: Type,
        lanes: &[Lane],
        open: &[(Inst, Address)],
        lowest: (Inst, Address),
        widest: usize,
    ) -> Lanes {
        let (function, stride) = (self.function, self.facts.prices.stride(ty).unwrap_or(1));
        self.index_loads(function.block_of(lowest.0));
        let index = &self.facts.memory.loads;
        let Some(stretch) = index.stretches.get(&lowest.0) else { return Lanes::new() };
        let at = |distance: i64| {
            let address = Address { offset: lowest.1.offset.checked_add(distance * stride)?, ..lowest.1 };
            let own = open.iter().find(|(load, at)| *at == address && index.stretches.get(load) == Some(stretch));
            let load = own.map(|own| own.0).or_else(|| index.loads.get(&(*stretch, ty, address)).copied());
            load.filter(|&load| function.is_placed(load)).map(|load| Lane::Value(function.result(load)))
        };
        let mut run: Lanes = (1..widest as i64).map_while(|distance| at(-distance)).collect();
        let below = run.len();
        run.reverse();
        run.push(Lane::Value(function.result(lowest.0)));
        run.extend((1..widest as i64).map_while(at));
        let covered = |window: &[Lane]| {
            open.iter().filter(|(load, _)| window.contains(&Lane::Value(function.result(*load)))).count()
        };
        let own_lane = lanes.iter().position(|lane| *lane == run[below]).unwrap_or(0);
        let widths = (1..).map(|log| 1_usize << log).take_while(|&width| width <= widest.min(run.len()));
        // A window that leaves the load in its own lane may need no shuffle, so it comes first and wins a tie.
        let starts = |width: usize| {
            let in_place = below.checked_sub(own_lane).filter(|start| own_lane < width && start + width <= run.len());
            in_place.into_iter().chain([below.min(run.len() - width)]).map(move |start| start..start + width)
        };
        let best = widths.flat_map(starts).min_by_key(|range| std::cmp::Reverse(covered(&run[range.clone()])));
        best.map(|range| &run[range]).filter(|window| covered(window) >= 2).map(Lanes::from_slice).unwrap_or_default()
    }
}
