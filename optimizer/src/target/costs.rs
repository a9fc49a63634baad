//! A table of costs, read from its text.
//!
//! Each line is `operation[/variant]: cell|cell|…`, with one cell for each [`Element`]. A cell gives the reciprocal
//! throughput for 1, 2, 4, … lanes, with `-` where the operation does not exist. After the last number of a cell, the
//! cost doubles with the lane count.
//!
//! The figures are those that `opt-22 -passes='print<cost-model>'` reports. The test `slp::cost_tables` checks them,
//! and rewrites the tables with `UPDATE_EXPECT=1`.

use crate::ir::Type;

macro_rules! operations {
    ($($name:ident $word:literal,)*) => {
        /// A row of the table. Operations that cost the same everywhere, such as `add` and `sub`, share one.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub(crate) enum Operation { $($name,)* }

        impl Operation {
            const COUNT: usize = [$($word,)*].len();

            fn from_name(word: &str) -> Option<Self> {
                match word { $($word => Some(Self::$name),)* _ => None }
            }
        }
    };
}

operations! {
    Add "add", And "and", Mul "mul", UDiv "udiv", SDiv "sdiv", URem "urem", SRem "srem",
    Shl "shl", LShr "lshr", AShr "ashr", FAdd "fadd", FMul "fmul", FDiv "fdiv", FNeg "fneg",
    Equal "icmp.eq", Unequal "icmp.ne", Greater "icmp.sgt", GreaterOrEqual "icmp.sge", Above "icmp.ugt",
    AboveOrEqual "icmp.uge", FCmp "fcmp", Select "select",
    Abs "abs", LeadingZeros "ctlz", TrailingZeros "cttz", Population "ctpop", BitReverse "bitreverse", ByteSwap "bswap",
    SMax "smax", UMax "umax", SAddSat "sadd.sat", UAddSat "uadd.sat", USubSat "usub.sat", FunnelShift "fshl",
    FAbs "fabs", Sqrt "sqrt", Floor "floor", Round "round", MaxNum "maxnum", Maximum "maximum", CopySign "copysign",
    Fma "fma", FMulAdd "fmuladd",
    ReduceAdd "reduce.add", ReduceMul "reduce.mul", ReduceAnd "reduce.and", ReduceSMax "reduce.smax",
    ReduceUMax "reduce.umax", ReduceFAdd "reduce.fadd", ReduceFMul "reduce.fmul", ReduceMaxNum "reduce.fmax",
    ReduceMaximum "reduce.fmaximum",
    ZExt "zext", SExt "sext", ZExtLoad "zext.load", SExtLoad "sext.load", Trunc "trunc", FpToSi "fptosi",
    FpToUi "fptoui", SiToFp "sitofp", UiToFp "uitofp", FpExt "fpext", FpTrunc "fptrunc",
    Load "load", Store "store", InsertFresh "insert.fresh", InsertFirst "insert.first", InsertLow "insert.low",
    InsertHigh "insert.high", ExtractFirst "extract.first", ExtractLow "extract.low", ExtractHigh "extract.high",
    Splat "shuffle.splat", Reverse "shuffle.reverse", Permute "shuffle.permute", Upper "shuffle.upper",
    Blend "shuffle.blend", Mix "shuffle.mix", Concat "shuffle.concat",
}

/// The element types of the vectors that the vectorizer builds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Element {
    I1,
    I8,
    I16,
    I32,
    I64,
    Float,
    Double,
}

const ELEMENTS: [(Element, &str, u32); 7] = {
    use Element::*;
    [
        (I1, "i1", 1),
        (I8, "i8", 8),
        (I16, "i16", 16),
        (I32, "i32", 32),
        (I64, "i64", 64),
        (Float, "float", 32),
        (Double, "double", 64),
    ]
};

impl Element {
    #[inline]
    pub fn of(ty: Type) -> Option<Self> {
        const I8: Type = Type::int(8);
        const I16: Type = Type::int(16);
        const I32: Type = Type::int(32);
        const I64: Type = Type::int(64);
        Some(match ty {
            I32 => Self::I32,
            I64 => Self::I64,
            I8 => Self::I8,
            I16 => Self::I16,
            Type::BOOL => Self::I1,
            Type::FLOAT => Self::Float,
            Type::DOUBLE => Self::Double,
            _ => return None,
        })
    }

    pub fn bits(self) -> u32 {
        ELEMENTS[self as usize].2
    }
}

/// What is known about an operation's last operand, the condition of a select, or the value of a store. For a cast,
/// this is the result type.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum CostVariant {
    Plain,
    Constant,
    /// The same constant in all lanes.
    Uniform,
    /// Powers of two.
    Powers,
    /// The same power of two in all lanes.
    Power,
    To(Element),
}

impl CostVariant {
    /// The indices of the casts follow those of the other variants.
    const FIRST_CAST: usize = 5;
    const COUNT: usize = Self::FIRST_CAST + ELEMENTS.len();

    fn from_name(word: &str) -> Option<Self> {
        Some(match word {
            "" => Self::Plain,
            "constant" => Self::Constant,
            "uniform" => Self::Uniform,
            "powers" => Self::Powers,
            "power" => Self::Power,
            _ => Self::To(ELEMENTS.iter().find(|element| element.1 == word)?.0),
        })
    }

    fn index(self) -> usize {
        match self {
            Self::Plain => 0,
            Self::Constant => 1,
            Self::Uniform => 2,
            Self::Powers => 3,
            Self::Power => 4,
            Self::To(element) => Self::FIRST_CAST + element as usize,
        }
    }
}

/// Where the table has no cell for the first variant, it has that of the second. A variant is completed before
/// others fall back on it.
const FALLBACKS: [(CostVariant, CostVariant); 4] = {
    use CostVariant::*;
    [(Constant, Plain), (Uniform, Constant), (Powers, Constant), (Power, Uniform)]
};

/// Vectors have up to 64 lanes.
const LANE_COUNTS: usize = 7;

type Cell = [Option<u16>; LANE_COUNTS];

pub(crate) struct Costs {
    /// For each operation, variant and element, an index into `cells`. The first cell is empty.
    cell_indices: Vec<[[u16; ELEMENTS.len()]; CostVariant::COUNT]>,
    cells: Vec<Cell>,
}

impl Costs {
    pub(super) fn read(table: &str) -> Self {
        let mut costs = Self { cell_indices: vec![Default::default(); Operation::COUNT], cells: vec![Cell::default()] };
        for line in table.lines().filter(|line| !line.starts_with('#')) {
            let (name, cells) = line.split_once(": ").expect("a row of a built-in table has a name");
            let (operation, variant) = name.split_once('/').unwrap_or((name, ""));
            let row = Operation::from_name(operation).zip(CostVariant::from_name(variant));
            let (operation, variant) = row.expect("a built-in table has only known rows");
            for (element, text) in cells.split('|').enumerate().filter(|(_, text)| !text.is_empty()) {
                let mut numbers = text.split(' ').map(|number| number.parse().ok());
                let mut last = None;
                costs.cell_indices[operation as usize][variant.index()][element] = costs.cells.len() as u16;
                costs.cells.push(std::array::from_fn(|_| {
                    last = numbers.next().unwrap_or(last.map(|cost: u16| cost.saturating_mul(2)));
                    last
                }));
            }
        }
        for variants in &mut costs.cell_indices {
            for (variant, fallback) in FALLBACKS {
                let fallbacks = variants[fallback.index()];
                let missing = variants[variant.index()].iter_mut().zip(fallbacks).filter(|(index, _)| **index == 0);
                missing.for_each(|(index, fallback)| *index = fallback);
            }
        }
        costs
    }

    /// Returns `None` if the target does not have the operation.
    #[inline]
    pub fn of(&self, operation: Operation, variant: CostVariant, element: Element, lanes: usize) -> Option<i32> {
        let cell = self.cell_indices[operation as usize][variant.index()][element as usize];
        let rounded_up_log2 = (2 * lanes - 1).ilog2();
        self.cells[usize::from(cell)].get(rounded_up_log2 as usize)?.map(i32::from)
    }
}
