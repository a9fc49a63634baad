//! Builds a vector from lanes of other vectors, constants and scalars, with shuffles and inserts.

use smallvec::SmallVec;

use super::cost_model::CostModel;
use super::lane::{Lane, Lanes, Mask, UNUSED, distinct, mask_into, used};
use crate::ir::Type;

#[derive(Clone)]
pub(super) enum GatherInput {
    /// One of the source vectors, by its index.
    Source(usize),
    /// The result of an earlier operation of the sequence.
    Op(usize),
    Constants(Lanes),
}

pub(super) enum GatherOp {
    /// A shuffle of one or two vectors that have `width` lanes each.
    Shuffle {
        first: GatherInput,
        second: Option<GatherInput>,
        width: usize,
        mask: Mask,
    },
    Insert {
        into: GatherInput,
        width: usize,
        lane: Lane,
        index: usize,
    },
}

pub(super) struct GatherSequence {
    /// Each operation, with its cost.
    pub ops: Vec<(GatherOp, i32)>,
    pub result: GatherInput,
}

/// A vector that supplies some lanes of the result.
#[derive(Clone)]
struct PartialVector {
    vector: GatherInput,
    width: usize,
    /// For each lane of the result, the lane of `vector` that supplies it.
    mask: Mask,
}

struct GatherBuilder<'p> {
    cost_model: &'p CostModel,
    ty: Type,
    ops: Vec<(GatherOp, i32)>,
}

impl GatherSequence {
    /// `sources` gives the width and the mask of each source vector. A lane comes from the first source that has it.
    pub fn new<'m>(
        cost_model: &CostModel,
        ty: Type,
        lanes: &[Lane],
        sources: impl Iterator<Item = (usize, &'m Mask)>,
    ) -> Self {
        let mut rest = Lanes::from_slice(lanes);
        let mut pieces = SmallVec::<[PartialVector; 2]>::new();
        let mut taken = 0_u64;
        for (source, (width, mask)) in sources.enumerate() {
            let mut mask = mask.clone();
            for (index, from) in mask.iter_mut().enumerate().filter(|(_, from)| **from != UNUSED) {
                *from = if taken & 1 << index == 0 { *from } else { UNUSED };
                taken |= 1 << index;
                rest[index] = Lane::Any;
            }
            if used(&mask).next().is_some() {
                pieces.push(PartialVector { vector: GatherInput::Source(source), width, mask });
            }
        }
        let build = |shuffles_repeats| {
            let mut builder = GatherBuilder { cost_model, ty, ops: Vec::new() };
            Self { result: builder.build(&rest, pieces.clone(), shuffles_repeats), ops: builder.ops }
        };
        let direct = build(false);
        let has_repeats = distinct(&rest).len() < rest.iter().filter_map(|lane| lane.value()).count();
        if !has_repeats {
            return direct;
        }
        let shuffled = build(true);
        if shuffled.cost() <= direct.cost() { shuffled } else { direct }
    }

    /// Returns the cost of building the vector from scalars and constants alone.
    pub fn plain_cost(cost_model: &CostModel, ty: Type, lanes: &[Lane]) -> i32 {
        let values = || lanes.iter().enumerate().filter(|(_, lane)| lane.value().is_some());
        if values().any(|(index, lane)| lanes[..index].contains(lane)) {
            return Self::new(cost_model, ty, lanes, std::iter::empty()).cost();
        }
        let is_poison = !lanes.iter().any(|lane| lane.is_constant());
        values()
            .enumerate()
            .map(|(count, (index, _))| cost_model.insert(ty, lanes.len(), index, is_poison && count == 0))
            .sum()
    }

    pub fn cost(&self) -> i32 {
        self.ops.iter().map(|(_, cost)| cost).sum()
    }
}

fn identity(lanes: impl Iterator<Item = bool>) -> Mask {
    lanes.enumerate().map(|(index, is_used)| if is_used { index as i8 } else { UNUSED }).collect()
}

impl GatherBuilder<'_> {
    /// If `shuffles_repeats` is set, each distinct scalar is inserted once, and a shuffle copies it to its other lanes.
    fn build(
        &mut self,
        rest: &[Lane],
        mut pieces: SmallVec<[PartialVector; 2]>,
        shuffles_repeats: bool,
    ) -> GatherInput {
        let len = rest.len();
        if shuffles_repeats {
            let values = distinct(rest);
            let packed = self.insert_all(GatherInput::Constants(Lanes::from_elem(Lane::Any, len)), len, &values);
            pieces.push(PartialVector { vector: packed, width: len, mask: mask_into(rest, &values) });
        }
        let constants = GatherInput::Constants(
            rest.iter().map(|&lane| if lane.is_constant() { lane } else { Lane::Any }).collect(),
        );
        if pieces.is_empty() {
            return self.insert_all(constants, len, rest);
        }
        if rest.iter().any(|lane| lane.is_constant()) {
            let mask = identity(rest.iter().map(|lane| lane.is_constant()));
            pieces.push(PartialVector { vector: constants, width: len, mask });
        }
        let merged = pieces.into_iter().reduce(|first, second| self.merge(first, second)).expect("there is a piece");
        let vector = self.arrange(merged).vector;
        if shuffles_repeats { vector } else { self.insert_all(vector, len, rest) }
    }

    fn insert_all(&mut self, mut into: GatherInput, width: usize, lanes: &[Lane]) -> GatherInput {
        for (index, &lane) in lanes.iter().enumerate().filter(|(_, lane)| lane.value().is_some()) {
            let is_poison =
                matches!(&into, GatherInput::Constants(lanes) if lanes.iter().all(|&lane| lane == Lane::Any));
            into = self.push(
                GatherOp::Insert { into, width, lane, index },
                self.cost_model.insert(self.ty, width, index, is_poison),
            );
        }
        into
    }

    fn push(&mut self, next: GatherOp, cost: i32) -> GatherInput {
        self.ops.push((next, cost));
        GatherInput::Op(self.ops.len() - 1)
    }

    fn shuffle(&mut self, first: GatherInput, second: Option<GatherInput>, width: usize, mask: Mask) -> GatherInput {
        let cost = self.cost_model.shuffle(self.ty, width, &mask);
        self.push(GatherOp::Shuffle { first, second, width, mask }, cost)
    }

    /// Pads the piece's vector to at least `to` lanes, which costs nothing.
    fn widen(&mut self, piece: PartialVector, to: usize) -> PartialVector {
        if piece.width >= to {
            return piece;
        }
        let padding = identity((0..to).map(|index| index < piece.width));
        PartialVector { vector: self.shuffle(piece.vector, None, piece.width, padding), width: to, mask: piece.mask }
    }

    /// Gives the piece the width of the result, and moves its lanes to where the result has them.
    fn arrange(&mut self, piece: PartialVector) -> PartialVector {
        let len = piece.mask.len();
        let PartialVector { vector, width, mask } = self.widen(piece, len);
        let in_place = identity(mask.iter().map(|&from| from != UNUSED));
        let vector = if width == len && mask == in_place { vector } else { self.shuffle(vector, None, width, mask) };
        PartialVector { vector, width: len, mask: in_place }
    }

    fn merge(&mut self, first: PartialVector, second: PartialVector) -> PartialVector {
        let len = first.mask.len();
        let wider = first.width.max(second.width);
        let (first, second) = if first.width == second.width {
            (first, second)
        } else if wider <= len {
            (self.widen(first, wider), self.widen(second, wider))
        } else {
            (self.arrange(first), self.arrange(second))
        };
        let width = first.width;
        let pick = |(&left, &right): (&i8, &i8)| if right == UNUSED { left } else { right + width as i8 };
        let mask: Mask = first.mask.iter().zip(&second.mask).map(pick).collect();
        let in_place = identity(mask.iter().map(|&from| from != UNUSED));
        PartialVector {
            vector: self.shuffle(first.vector, Some(second.vector), width, mask),
            width: len,
            mask: in_place,
        }
    }
}
