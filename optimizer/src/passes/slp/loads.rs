//! Finds the vector loads that can replace scalar loads. A vector load reads only bytes that scalar loads read in the
//! same block, with no call between them.

use smallvec::SmallVec;

use super::builder::{NodeCandidate, TreeBuilder};
use super::lane::{Lane, Lanes};
use super::tree::NodeKind;
use crate::analysis::Address;
use crate::ir::{Inst, Opcode, Type};
use crate::target::Operation;

/// A load that is neither volatile nor atomic, and the address that it reads.
#[derive(Clone, Copy)]
pub(super) struct SimpleLoad {
    inst: Inst,
    address: Address,
}

/// The loads of a bundle that no vector load covers yet.
pub(super) type UncoveredLoads = SmallVec<[SimpleLoad; 8]>;

impl TreeBuilder<'_, '_, '_> {
    pub fn simple_load(&mut self, lane: Lane) -> Option<SimpleLoad> {
        let inst = self
            .function
            .defined_by(lane.value()?, Opcode::Load)
            .filter(|&load| self.function[load].flags.is_empty())?;
        Some(SimpleLoad { inst, address: self.state.memory.aliasing.addresses.of_access(self.function, inst) })
    }

    /// Returns one vector load, if the lanes are loads of consecutive addresses in rising order.
    pub fn consecutive_load(&mut self, ty: Type, lanes: &[Lane]) -> Option<NodeCandidate> {
        let first = self.simple_load(lanes[0])?;
        let stride = self.state.cost_model.stride(ty)?;
        for (index, &lane) in lanes.iter().enumerate().skip(1) {
            let load = self.simple_load(lane)?;
            let expected =
                Address { offset: first.address.offset.checked_add(index as i64 * stride)?, ..first.address };
            if load.address != expected || self.function.block_of(load.inst) != self.function.block_of(first.inst) {
                return None;
            }
        }
        let estimate = self.state.cost_model.load(ty, lanes.len()) - lanes.len() as i32;
        Some(NodeCandidate { kind: NodeKind::Load, estimate })
    }

    /// Finds the next vector load that covers two or more of the `uncovered` loads, which are in one block and among
    /// the bundle's `lanes`. Removes the loads that it covers, and those that it finds no vector load can cover.
    ///
    /// Returns the lanes of the vector load, and its cost minus the cost of the loads that it covers.
    pub fn next_covering_load(
        &mut self,
        ty: Type,
        lanes: &[Lane],
        uncovered: &mut UncoveredLoads,
    ) -> Option<(Lanes, i32)> {
        let stride = self.state.cost_model.stride(ty)?;
        let widest = lanes.len().max(self.state.cost_model.register_lanes(ty).min(2 * lanes.len()));
        while let Some(&first) = uncovered.first() {
            let same_base = || uncovered.iter().filter(|load| load.address.base == first.address.base);
            let lowest = *same_base().min_by_key(|load| load.address.offset).unwrap_or(&first);
            let is_near = |load: &&SimpleLoad| {
                load.address.offset.abs_diff(lowest.address.offset) < widest as u64 * stride as u64
            };
            let window = if same_base().filter(is_near).count() < 2 {
                Lanes::new()
            } else {
                self.best_window(ty, lanes, uncovered, lowest, widest)
            };
            let before = uncovered.len();
            uncovered.retain(|load| {
                load.inst != lowest.inst && !window.contains(&Lane::Value(self.function.result(load.inst)))
            });
            if !window.is_empty() {
                let cost = self.state.cost_model.plain(Operation::Load, ty, window.len());
                return Some((window, cost - (before - uncovered.len()) as i32));
            }
        }
        None
    }

    /// Returns the consecutive loads around `lowest` that cover the most `uncovered` loads. The result is empty if no
    /// such window covers two.
    fn best_window(
        &mut self,
        ty: Type,
        lanes: &[Lane],
        uncovered: &[SimpleLoad],
        lowest: SimpleLoad,
        widest: usize,
    ) -> Lanes {
        let function = self.function;
        let state = &mut *self.state;
        let stride = state.cost_model.stride(ty).unwrap_or(1);
        let index = &mut state.memory.loads;
        index.add_block(
            function,
            state.module,
            &state.cost_model,
            &mut state.memory.aliasing.addresses,
            function.block_of(lowest.inst),
        );
        let Some(segment) = index.segment(lowest.inst) else { return Lanes::new() };
        let at = |distance: i64| {
            let address = Address { offset: lowest.address.offset.checked_add(distance * stride)?, ..lowest.address };
            let own =
                uncovered.iter().find(|load| load.address == address && index.segment(load.inst) == Some(segment));
            let load = own.map(|own| own.inst).or_else(|| index.find(segment, ty, address));
            load.filter(|&load| function.is_placed(load)).map(|load| Lane::Value(function.result(load)))
        };
        let mut run: Lanes = (1..widest as i64).map_while(|distance| at(-distance)).collect();
        let below = run.len();
        run.reverse();
        run.push(Lane::Value(function.result(lowest.inst)));
        run.extend((1..widest as i64).map_while(at));
        let covered = |window: &[Lane]| {
            uncovered.iter().filter(|load| window.contains(&Lane::Value(function.result(load.inst)))).count()
        };
        let own_lane = lanes.iter().position(|lane| *lane == run[below]).unwrap_or(0);
        let widths = (1..).map(|log| 1_usize << log).take_while(|&width| width <= widest.min(run.len()));
        // A window that leaves the load in its own lane may need no shuffle, so that window comes first and wins a tie.
        let starts = |width: usize| {
            let in_place = below.checked_sub(own_lane).filter(|start| own_lane < width && start + width <= run.len());
            in_place.into_iter().chain([below.min(run.len() - width)]).map(move |start| start..start + width)
        };
        let best = widths.flat_map(starts).min_by_key(|range| std::cmp::Reverse(covered(&run[range.clone()])));
        best.map(|range| &run[range]).filter(|window| covered(window) >= 2).map(Lanes::from_slice).unwrap_or_default()
    }
}
