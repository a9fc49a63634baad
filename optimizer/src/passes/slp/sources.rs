//! Finds the vectors from which a bundle that is no single operation can take its lanes.

use smallvec::SmallVec;

use super::lane::{Lane, Lanes, Mask, UNUSED, mask_into, used};
use super::tree::{Builder, Kind, NodeId, Source, Way};
use crate::ir::{Block, Opcode, Type, Value};

/// Where a lane already is.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    Function(Value),
    Tree(NodeId),
}

impl Builder<'_, '_, '_> {
    fn home(&self, lane: Lane) -> Option<Home> {
        if let Some((vector, index)) = lane.extracted_from(self.function) {
            let (_, width) = self.facts.prices.vector(self.facts.module, self.function.ty(vector))?;
            return (0..width as i64).contains(&index).then_some(Home::Function(vector));
        }
        self.homes.get(&lane.value()?).map(|&node| Home::Tree(node))
    }

    /// The bundle as shuffles, if all of its values are in vectors already.
    pub fn shuffle_of_known(&mut self, ty: Type, lanes: &[Lane], values: &[Lane]) -> Option<Way> {
        let has_all = values.iter().all(|&lane| self.home(lane).is_some());
        let (sources, estimate) = has_all.then(|| self.known_sources(ty, lanes, 1))?;
        let (kind, cost) = self.gather(ty, lanes, sources);
        Some((kind, cost + estimate))
    }

    /// The vectors that have at least `least` of the lanes, and their share of the estimate.
    fn known_sources(&mut self, ty: Type, lanes: &[Lane], least: usize) -> (Vec<Source>, i32) {
        let homes: SmallVec<[Option<Home>; 8]> = lanes.iter().map(|&lane| self.home(lane)).collect();
        let (mut sources, mut estimate) = (Vec::new(), 0);
        for (index, &home) in homes.iter().enumerate().filter(|&(index, home)| !homes[..index].contains(home)) {
            let Some(home) = home.filter(|_| homes[index..].iter().filter(|&&other| other == home).count() >= least)
            else {
                continue;
            };
            let own = |(&lane, other): (&Lane, &Option<Home>)| if *other == Some(home) { lane } else { Lane::Any };
            let own: Lanes = lanes.iter().zip(&homes).map(own).collect();
            match home {
                Home::Tree(node) => {
                    let mask = mask_into(&own, &self.tree.nodes[node].lanes);
                    estimate += self.share(node, &mask);
                    sources.push((node, mask));
                }
                Home::Function(vector) => {
                    let index =
                        |lane: &Lane| lane.extracted_from(self.function).map_or(UNUSED, |(_, index)| index as i8);
                    estimate -= self.scalar_cost(&own);
                    let mask = own.iter().map(index).collect();
                    sources.push((self.existing(ty, vector), mask));
                }
            }
        }
        (sources, estimate)
    }

    pub fn existing(&mut self, ty: Type, vector: Value) -> NodeId {
        let width = self.facts.module.types.lanes(self.function.ty(vector)).map_or(0, |(lanes, _)| lanes as usize);
        self.add(ty, Lanes::from_elem(Lane::Any, width), (Kind::Existing(vector), 0))
    }

    /// The part of a node's estimate that falls to a user of some of its lanes. Another user has paid for it.
    fn share(&self, node: NodeId, mask: &Mask) -> i32 {
        let lanes = used(mask).fold(0_u64, |set, (_, from)| set | 1 << from).count_ones() as i32;
        self.estimate(node).min(0) * lanes / self.tree.nodes[node].lanes.len() as i32
    }

    /// The bundle as a gather from vectors that each have some like lanes of it.
    pub fn split(&mut self, ty: Type, lanes: &[Lane], values: &[Lane]) -> Option<Way> {
        let (function, mut best) = (self.function, None::<Way>);
        let (mut sources, mut estimate) = self.known_sources(ty, lanes, 2);
        let is_found = |lane: &Lane| sources.iter().any(|(_, mask)| used(mask).any(|(index, _)| lanes[index] == *lane));
        let family = |lane: &Lane| -> Option<(Opcode, Block)> {
            lane.inst(function).map(|inst| (function[inst].opcode, function.block_of(inst)))
        };
        let mut rest: Lanes = values.iter().copied().filter(|lane| family(lane).is_some() && !is_found(lane)).collect();
        let has_kin = |lane: &&Lane| rest.iter().any(|other| other != *lane && family(other) == family(lane));
        if 2 * (values.iter().filter(|lane| is_found(lane)).count() + rest.iter().filter(has_kin).count())
            <= values.len()
        {
            return None;
        }
        let mut offers: Vec<(Source, i32)> = Vec::new();
        while let Some(first) = rest.first().map(family) {
            let kin: Lanes = rest.iter().copied().filter(|lane| family(lane) == first).collect();
            rest.retain(|lane| family(lane) != first);
            let nodes = match first {
                _ if kin.len() < 2 => Vec::new(),
                Some((Opcode::Load, _)) => self.windows(ty, lanes, &kin),
                _ => self.part(ty, lanes, &kin).into_iter().collect(),
            };
            for (node, estimate) in nodes {
                offers.push(((node, mask_into(lanes, &self.tree.nodes[node].lanes)), estimate));
            }
        }
        // Sources are added from the most promising on, and the best stage is kept.
        offers.sort_by_key(|((_, mask), estimate)| estimate - used(mask).count() as i32);
        let mut offers = offers.into_iter();
        loop {
            // A vector that still needs half of its values inserted is slower than the sum of its parts suggests.
            let is_covered =
                |value: &&Lane| sources.iter().any(|(_, mask)| used(mask).any(|(index, _)| lanes[index] == **value));
            if 2 * values.iter().filter(is_covered).count() > values.len() {
                let (kind, cost) = self.gather(ty, lanes, sources.clone());
                best = best
                    .filter(|best| best.1 + self.freedoms.slack <= cost + estimate)
                    .or(Some((kind, cost + estimate)));
            }
            let Some((source, its_estimate)) = offers.next() else { return best };
            sources.push(source);
            estimate += its_estimate;
        }
    }

    /// A node of just these values: narrower if they fit, and else in the lanes that the bundle has them in.
    fn part(&mut self, ty: Type, lanes: &[Lane], kin: &[Lane]) -> Option<(NodeId, i32)> {
        let width = kin.len().next_power_of_two();
        let part: Lanes = if width < lanes.len() || !lanes.len().is_power_of_two() {
            kin.iter().copied().chain(std::iter::repeat(Lane::Any)).take(width).collect()
        } else {
            lanes.iter().map(|lane| if kin.contains(lane) { *lane } else { Lane::Any }).collect()
        };
        let node = (part[..] != *lanes).then(|| self.pack(ty, part))?;
        (!self.tree.nodes[node].is_plain_gather()).then(|| (node, self.estimate(node)))
    }
}
