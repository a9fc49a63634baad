//! The shuffles and inserts that put a vector together from lanes of other vectors, constants and scalars.

use smallvec::SmallVec;

use super::lane::{Lane, Lanes, Mask, UNUSED, distinct, mask_into, used};
use super::prices::Prices;
use crate::ir::Type;

#[derive(Clone)]
pub(super) enum Vector {
    /// By its index among those given.
    Source(usize),
    /// The result of an earlier move.
    Made(usize),
    Constants(Lanes),
}

pub(super) enum Move {
    /// Of one vector or two, of `width` lanes each.
    Shuffle {
        first: Vector,
        second: Option<Vector>,
        width: usize,
        mask: Mask,
    },
    Insert {
        into: Vector,
        width: usize,
        lane: Lane,
        index: usize,
    },
}

pub(super) struct Assembly {
    /// Each with its cost.
    pub moves: Vec<(Move, i32)>,
    pub result: Vector,
}

/// A vector, its width, and which of the result's lanes it has where.
type Piece = (Vector, usize, Mask);

struct Assembler<'p> {
    prices: &'p Prices,
    ty: Type,
    moves: Vec<(Move, i32)>,
}

impl Assembly {
    /// `sources` are the widths of vectors and their masks. A lane comes from the first that has it.
    pub fn new<'m>(
        prices: &Prices,
        ty: Type,
        lanes: &[Lane],
        sources: impl Iterator<Item = (usize, &'m Mask)>,
    ) -> Self {
        let (mut rest, mut pieces) = (Lanes::from_slice(lanes), SmallVec::<[Piece; 2]>::new());
        let mut taken = 0_u64;
        for (source, (width, mask)) in sources.enumerate() {
            let mut mask = mask.clone();
            for (index, from) in mask.iter_mut().enumerate().filter(|(_, from)| **from != UNUSED) {
                *from = if taken & 1 << index == 0 { *from } else { UNUSED };
                (taken, rest[index]) = (taken | 1 << index, Lane::Any);
            }
            if used(&mask).next().is_some() {
                pieces.push((Vector::Source(source), width, mask));
            }
        }
        let assemble = |spreads| {
            let mut assembler = Assembler { prices, ty, moves: Vec::new() };
            Self { result: assembler.assemble(&rest, pieces.clone(), spreads), moves: assembler.moves }
        };
        let direct = assemble(false);
        let has_repeats = distinct(&rest).len() < rest.iter().filter_map(|lane| lane.value()).count();
        has_repeats.then(|| assemble(true)).filter(|spread| spread.cost() <= direct.cost()).unwrap_or(direct)
    }

    /// The cost without sources.
    pub fn plain_cost(prices: &Prices, ty: Type, lanes: &[Lane]) -> i32 {
        let values = || lanes.iter().enumerate().filter(|(_, lane)| lane.value().is_some());
        if values().any(|(index, lane)| lanes[..index].contains(lane)) {
            return Self::new(prices, ty, lanes, std::iter::empty()).cost();
        }
        let is_fresh = !lanes.iter().any(|lane| lane.is_constant());
        values()
            .enumerate()
            .map(|(count, (index, _))| prices.insert(ty, lanes.len(), index, is_fresh && count == 0))
            .sum()
    }

    pub fn cost(&self) -> i32 {
        self.moves.iter().map(|(_, cost)| cost).sum()
    }
}

fn identity(lanes: impl Iterator<Item = bool>) -> Mask {
    lanes.enumerate().map(|(index, is_used)| if is_used { index as i8 } else { UNUSED }).collect()
}

impl Assembler<'_> {
    /// With `spreads`, each scalar is inserted once and a shuffle repeats it.
    fn assemble(&mut self, rest: &[Lane], mut pieces: SmallVec<[Piece; 2]>, spreads: bool) -> Vector {
        let len = rest.len();
        if spreads {
            let values = distinct(rest);
            let packed = self.insert_all(Vector::Constants(Lanes::from_elem(Lane::Any, len)), len, &values);
            pieces.push((packed, len, mask_into(rest, &values)));
        }
        let constants =
            Vector::Constants(rest.iter().map(|&lane| if lane.is_constant() { lane } else { Lane::Any }).collect());
        if pieces.is_empty() {
            return self.insert_all(constants, len, rest);
        }
        if rest.iter().any(|lane| lane.is_constant()) {
            pieces.push((constants, len, identity(rest.iter().map(|lane| lane.is_constant()))));
        }
        let merged = pieces.into_iter().reduce(|first, second| self.merge(first, second)).expect("there is a piece");
        let vector = self.arrange(merged).0;
        if spreads { vector } else { self.insert_all(vector, len, rest) }
    }

    fn insert_all(&mut self, mut into: Vector, width: usize, lanes: &[Lane]) -> Vector {
        for (index, &lane) in lanes.iter().enumerate().filter(|(_, lane)| lane.value().is_some()) {
            let is_fresh = matches!(&into, Vector::Constants(lanes) if lanes.iter().all(|&lane| lane == Lane::Any));
            into = self
                .push(Move::Insert { into, width, lane, index }, self.prices.insert(self.ty, width, index, is_fresh));
        }
        into
    }

    fn push(&mut self, next: Move, cost: i32) -> Vector {
        self.moves.push((next, cost));
        Vector::Made(self.moves.len() - 1)
    }

    fn shuffle(&mut self, first: Vector, second: Option<Vector>, width: usize, mask: Mask) -> Vector {
        let cost = self.prices.shuffle(self.ty, width, &mask);
        self.push(Move::Shuffle { first, second, width, mask }, cost)
    }

    /// The same lanes in a vector of at least `to`, which takes no work.
    fn widen(&mut self, (vector, width, mask): Piece, to: usize) -> Piece {
        if width >= to {
            return (vector, width, mask);
        }
        (self.shuffle(vector, None, width, identity((0..to).map(|index| index < width))), to, mask)
    }

    /// The piece with the result's width, and its lanes where the result has them.
    fn arrange(&mut self, piece: Piece) -> Piece {
        let len = piece.2.len();
        let (vector, width, mask) = self.widen(piece, len);
        let in_place = identity(mask.iter().map(|&from| from != UNUSED));
        (if width == len && mask == in_place { vector } else { self.shuffle(vector, None, width, mask) }, len, in_place)
    }

    fn merge(&mut self, first: Piece, second: Piece) -> Piece {
        let len = first.2.len();
        let (first, second) = match (first.1, second.1) {
            (left, right) if left == right => (first, second),
            (left, right) if left.max(right) <= len => {
                (self.widen(first, left.max(right)), self.widen(second, left.max(right)))
            }
            _ => (self.arrange(first), self.arrange(second)),
        };
        let width = first.1;
        let pick = |(&left, &right): (&i8, &i8)| if right == UNUSED { left } else { right + width as i8 };
        let mask: Mask = first.2.iter().zip(&second.2).map(pick).collect();
        let in_place = identity(mask.iter().map(|&from| from != UNUSED));
        (self.shuffle(first.0, Some(second.0), width, mask), len, in_place)
    }
}
