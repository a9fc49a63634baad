//! All that the pass knows of gfx900's opcodes.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A vector opcode, without its encoding.
#[derive(Clone, Copy)]
pub(super) struct Vector {
    pub stem: &'static str,
    pub form: Form,
    /// Whether its 64-bit encoding ends with a clamp bit.
    pub clamps: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// One source, which in the 32-bit encoding can be anything.
    Unary,
    /// Two sources, and a 32-bit encoding as well as the 64-bit one.
    Binary { commutes: bool },
    /// Only the 64-bit encoding.
    Long,
    /// A 32-bit amount and a 64-bit value.
    Shift64,
    /// Gives a lane mask, from sources of this many channels.
    Compare(usize),
}

const fn vector(stem: &'static str, form: Form) -> Vector {
    Vector { stem, form, clamps: false }
}

const fn compare(stem: &'static str) -> Vector {
    vector(stem, Form::Compare(1))
}

const COMMUTES: Form = Form::Binary { commutes: true };
const ORDERED: Form = Form::Binary { commutes: false };

pub(super) const MOV: Vector = vector("V_MOV_B32", Form::Unary);
pub(super) const NOT: Vector = vector("V_NOT_B32", Form::Unary);
pub(super) const REVERSE: Vector = vector("V_BFREV_B32", Form::Unary);
pub(super) const FIRST_LOW: Vector = vector("V_FFBL_B32", Form::Unary);
pub(super) const FIRST_HIGH: Vector = vector("V_FFBH_U32", Form::Unary);
pub(super) const ADD: Vector = Vector { clamps: true, ..vector("V_ADD_U32", COMMUTES) };
pub(super) const SUB: Vector = Vector { clamps: true, ..vector("V_SUB_U32", ORDERED) };
pub(super) const AND: Vector = vector("V_AND_B32", COMMUTES);
pub(super) const OR: Vector = vector("V_OR_B32", COMMUTES);
pub(super) const XOR: Vector = vector("V_XOR_B32", COMMUTES);
pub(super) const MAX_I32: Vector = vector("V_MAX_I32", COMMUTES);
pub(super) const MIN_U32: Vector = vector("V_MIN_U32", COMMUTES);
pub(super) const SHL: Vector = vector("V_LSHLREV_B32", ORDERED);
pub(super) const LSHR: Vector = vector("V_LSHRREV_B32", ORDERED);
pub(super) const ASHR: Vector = vector("V_ASHRREV_I32", ORDERED);
pub(super) const SHL_64: Vector = vector("V_LSHLREV_B64", Form::Shift64);
pub(super) const LSHR_64: Vector = vector("V_LSHRREV_B64", Form::Shift64);
pub(super) const ASHR_64: Vector = vector("V_ASHRREV_I64", Form::Shift64);
pub(super) const COUNT: Vector = vector("V_BCNT_U32_B32", Form::Long);
pub(super) const EXTRACT_U32: Vector = vector("V_BFE_U32", Form::Long);
pub(super) const EXTRACT_I32: Vector = vector("V_BFE_I32", Form::Long);
pub(super) const INSERT: Vector = vector("V_BFI_B32", Form::Long);
pub(super) const SHL_ADD: Vector = vector("V_LSHL_ADD_U32", Form::Long);
pub(super) const SHL_OR: Vector = vector("V_LSHL_OR_B32", Form::Long);
pub(super) const AND_OR: Vector = vector("V_AND_OR_B32", Form::Long);
pub(super) const NOT_EQUAL: Vector = compare("V_CMP_NE_U32");
pub(super) const NOT_EQUAL_64: Vector = vector("V_CMP_NE_U64", Form::Compare(2));
pub(super) const LESS_I32: Vector = compare("V_CMP_LT_I32");
pub(super) const LESS_U32: Vector = compare("V_CMP_LT_U32");
const GREATER_I32: Vector = compare("V_CMP_GT_I32");
const GREATER_U32: Vector = compare("V_CMP_GT_U32");

/// The vector opcodes that give a carry: without one coming in, and with.
pub(super) type Carrying = [&'static str; 2];
const ADDING: Carrying = ["V_ADD_CO_U32", "V_ADDC_U32"];
const SUBTRACTING: Carrying = ["V_SUB_CO_U32", "V_SUBB_U32"];

/// What a logic operation inverts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Not {
    Nothing,
    Second,
    Result,
}

/// How a scalar instruction becomes vector ones.
#[derive(Clone, Copy)]
pub(super) enum Rule {
    Same(Vector),
    /// The same with its sources exchanged, as the shifts have them.
    Reversed(Vector),
    /// On each half, if there are two.
    Bitwise(Vector, Not),
    Reverse64,
    Compare(Vector),
    /// Whether a carry comes in. Carries are in SCC, unless the instruction has a second result.
    Carry(Carrying, bool),
    Carry64(Carrying),
    ShiftAdd(i64),
    Absolute,
    Select,
    Count,
    /// The search of one half, and whether the high half is searched first.
    Search64(Vector, bool),
    /// Whether it extends the sign.
    Extract(bool),
    Extract64(bool),
    /// From this many bits.
    SignExtend(i64),
    /// Whether it takes the high 16 bits of each source.
    Pack([bool; 2]),
}

/// What a scalar instruction leaves in SCC.
#[derive(Clone, Copy)]
pub(super) enum Scc {
    /// Nothing, or nothing that the vector ALU can give.
    Lost,
    NonZero,
    /// This comparison of its sources.
    Compared(Vector),
    /// Signed overflow; whether of a subtraction.
    Overflow(bool),
    /// The lane mask that its rule gives anyway.
    Own,
}

/// The opcode, how many results it has, the channels of each source, and its lowering.
pub(super) type Entry = (&'static str, usize, &'static [usize], Rule, Scc);

const SCALAR_OPCODES: &[Entry] = {
    use Rule::*;
    use Scc::*;
    &[
        ("S_MOV_B32", 1, &[1], Same(MOV), Lost),
        ("S_MOV_B64", 1, &[2], Bitwise(MOV, Not::Nothing), Lost),
        ("S_ADD_I32", 1, &[1, 1], Same(ADD), Overflow(false)),
        ("S_SUB_I32", 1, &[1, 1], Same(SUB), Overflow(true)),
        ("S_ADD_U32", 1, &[1, 1], Carry(ADDING, false), Own),
        ("S_SUB_U32", 1, &[1, 1], Carry(SUBTRACTING, false), Own),
        ("S_ADDC_U32", 1, &[1, 1], Carry(ADDING, true), Own),
        ("S_SUBB_U32", 1, &[1, 1], Carry(SUBTRACTING, true), Own),
        ("S_UADDO_PSEUDO", 2, &[1, 1], Carry(ADDING, false), Own),
        ("S_USUBO_PSEUDO", 2, &[1, 1], Carry(SUBTRACTING, false), Own),
        ("S_ADD_CO_PSEUDO", 2, &[1, 1, 2], Carry(ADDING, true), Own),
        ("S_SUB_CO_PSEUDO", 2, &[1, 1, 2], Carry(SUBTRACTING, true), Own),
        ("S_ADD_U64_PSEUDO", 1, &[2, 2], Carry64(ADDING), Own),
        ("S_SUB_U64_PSEUDO", 1, &[2, 2], Carry64(SUBTRACTING), Own),
        ("S_LSHL1_ADD_U32", 1, &[1, 1], ShiftAdd(1), Lost),
        ("S_LSHL2_ADD_U32", 1, &[1, 1], ShiftAdd(2), Lost),
        ("S_LSHL3_ADD_U32", 1, &[1, 1], ShiftAdd(3), Lost),
        ("S_LSHL4_ADD_U32", 1, &[1, 1], ShiftAdd(4), Lost),
        ("S_MUL_I32", 1, &[1, 1], Same(vector("V_MUL_LO_U32", Form::Long)), Lost),
        ("S_MUL_HI_U32", 1, &[1, 1], Same(vector("V_MUL_HI_U32", Form::Long)), Lost),
        ("S_MUL_HI_I32", 1, &[1, 1], Same(vector("V_MUL_HI_I32", Form::Long)), Lost),
        ("S_MIN_I32", 1, &[1, 1], Same(vector("V_MIN_I32", COMMUTES)), Compared(LESS_I32)),
        ("S_MIN_U32", 1, &[1, 1], Same(MIN_U32), Compared(LESS_U32)),
        ("S_MAX_I32", 1, &[1, 1], Same(MAX_I32), Compared(GREATER_I32)),
        ("S_MAX_U32", 1, &[1, 1], Same(vector("V_MAX_U32", COMMUTES)), Compared(GREATER_U32)),
        ("S_ABS_I32", 1, &[1], Absolute, NonZero),
        ("S_ABSDIFF_I32", 1, &[1, 1], Absolute, NonZero),
        ("S_NOT_B32", 1, &[1], Bitwise(NOT, Not::Nothing), NonZero),
        ("S_NOT_B64", 1, &[2], Bitwise(NOT, Not::Nothing), NonZero),
        ("S_AND_B32", 1, &[1, 1], Bitwise(AND, Not::Nothing), NonZero),
        ("S_AND_B64", 1, &[2, 2], Bitwise(AND, Not::Nothing), NonZero),
        ("S_OR_B32", 1, &[1, 1], Bitwise(OR, Not::Nothing), NonZero),
        ("S_OR_B64", 1, &[2, 2], Bitwise(OR, Not::Nothing), NonZero),
        ("S_XOR_B32", 1, &[1, 1], Bitwise(XOR, Not::Nothing), NonZero),
        ("S_XOR_B64", 1, &[2, 2], Bitwise(XOR, Not::Nothing), NonZero),
        ("S_NAND_B32", 1, &[1, 1], Bitwise(AND, Not::Result), NonZero),
        ("S_NAND_B64", 1, &[2, 2], Bitwise(AND, Not::Result), NonZero),
        ("S_NOR_B32", 1, &[1, 1], Bitwise(OR, Not::Result), NonZero),
        ("S_NOR_B64", 1, &[2, 2], Bitwise(OR, Not::Result), NonZero),
        ("S_XNOR_B32", 1, &[1, 1], Bitwise(XOR, Not::Result), NonZero),
        ("S_XNOR_B64", 1, &[2, 2], Bitwise(XOR, Not::Result), NonZero),
        ("S_ANDN2_B32", 1, &[1, 1], Bitwise(AND, Not::Second), NonZero),
        ("S_ANDN2_B64", 1, &[2, 2], Bitwise(AND, Not::Second), NonZero),
        ("S_ORN2_B32", 1, &[1, 1], Bitwise(OR, Not::Second), NonZero),
        ("S_ORN2_B64", 1, &[2, 2], Bitwise(OR, Not::Second), NonZero),
        ("S_LSHL_B32", 1, &[1, 1], Reversed(SHL), NonZero),
        ("S_LSHR_B32", 1, &[1, 1], Reversed(LSHR), NonZero),
        ("S_ASHR_I32", 1, &[1, 1], Reversed(ASHR), NonZero),
        ("S_LSHL_B64", 1, &[2, 1], Reversed(SHL_64), NonZero),
        ("S_LSHR_B64", 1, &[2, 1], Reversed(LSHR_64), NonZero),
        ("S_ASHR_I64", 1, &[2, 1], Reversed(ASHR_64), NonZero),
        ("S_BFM_B32", 1, &[1, 1], Same(vector("V_BFM_B32", Form::Long)), Lost),
        ("S_BFE_U32", 1, &[1, 1], Extract(false), NonZero),
        ("S_BFE_I32", 1, &[1, 1], Extract(true), NonZero),
        ("S_BFE_U64", 1, &[2, 1], Extract64(false), NonZero),
        ("S_BFE_I64", 1, &[2, 1], Extract64(true), NonZero),
        ("S_SEXT_I32_I8", 1, &[1], SignExtend(8), Lost),
        ("S_SEXT_I32_I16", 1, &[1], SignExtend(16), Lost),
        ("S_BREV_B32", 1, &[1], Same(REVERSE), Lost),
        ("S_BREV_B64", 1, &[2], Reverse64, Lost),
        ("S_BCNT1_I32_B32", 1, &[1], Count, NonZero),
        ("S_BCNT1_I32_B64", 1, &[2], Count, NonZero),
        ("S_FF1_I32_B32", 1, &[1], Same(FIRST_LOW), Lost),
        ("S_FF1_I32_B64", 1, &[2], Search64(FIRST_LOW, false), Lost),
        ("S_FLBIT_I32_B32", 1, &[1], Same(FIRST_HIGH), Lost),
        ("S_FLBIT_I32_B64", 1, &[2], Search64(FIRST_HIGH, true), Lost),
        ("S_FLBIT_I32", 1, &[1], Same(vector("V_FFBH_I32", Form::Unary)), Lost),
        ("S_PACK_LL_B32_B16", 1, &[1, 1], Pack([false, false]), Lost),
        ("S_PACK_LH_B32_B16", 1, &[1, 1], Pack([false, true]), Lost),
        ("S_PACK_HH_B32_B16", 1, &[1, 1], Pack([true, true]), Lost),
        ("S_CSELECT_B32", 1, &[1, 1], Select, Lost),
        ("S_CSELECT_B64", 1, &[2, 2], Select, Lost),
        ("S_CMP_EQ_I32", 0, &[1, 1], Compare(compare("V_CMP_EQ_I32")), Own),
        ("S_CMP_LG_I32", 0, &[1, 1], Compare(compare("V_CMP_NE_I32")), Own),
        ("S_CMP_GT_I32", 0, &[1, 1], Compare(GREATER_I32), Own),
        ("S_CMP_GE_I32", 0, &[1, 1], Compare(compare("V_CMP_GE_I32")), Own),
        ("S_CMP_LT_I32", 0, &[1, 1], Compare(LESS_I32), Own),
        ("S_CMP_LE_I32", 0, &[1, 1], Compare(compare("V_CMP_LE_I32")), Own),
        ("S_CMP_EQ_U32", 0, &[1, 1], Compare(compare("V_CMP_EQ_U32")), Own),
        ("S_CMP_LG_U32", 0, &[1, 1], Compare(NOT_EQUAL), Own),
        ("S_CMP_GT_U32", 0, &[1, 1], Compare(GREATER_U32), Own),
        ("S_CMP_GE_U32", 0, &[1, 1], Compare(compare("V_CMP_GE_U32")), Own),
        ("S_CMP_LT_U32", 0, &[1, 1], Compare(LESS_U32), Own),
        ("S_CMP_LE_U32", 0, &[1, 1], Compare(compare("V_CMP_LE_U32")), Own),
        ("S_CMP_EQ_U64", 0, &[2, 2], Compare(vector("V_CMP_EQ_U64", Form::Compare(2))), Own),
        ("S_CMP_LG_U64", 0, &[2, 2], Compare(NOT_EQUAL_64), Own),
    ]
};

pub(super) fn entry(opcode: &str) -> Option<&'static Entry> {
    static BY_OPCODE: LazyLock<FxHashMap<&str, &Entry>> =
        LazyLock::new(|| SCALAR_OPCODES.iter().map(|entry| (entry.0, entry)).collect());
    BY_OPCODE.get(opcode).copied()
}

/// Whether it only arranges registers, and so moves by changing its result's class.
pub(super) fn is_arrangement(opcode: &str) -> bool {
    matches!(
        opcode,
        "COPY"
            | "PHI"
            | "REG_SEQUENCE"
            | "INSERT_SUBREG"
            | "EXTRACT_SUBREG"
            | "WQM"
            | "SOFT_WQM"
            | "STRICT_WQM"
            | "STRICT_WWM"
    )
}

/// Whether this source of an instruction is a lane mask.
pub(super) fn reads_lane_mask(opcode: &str, source: usize) -> bool {
    match opcode {
        "V_CNDMASK_B32_e64" => source == 4,
        "V_CNDMASK_B64_PSEUDO" | "V_ADDC_U32_e64" | "V_SUBB_U32_e64" | "V_SUBBREV_U32_e64" => source == 2,
        "S_ADD_CO_PSEUDO" | "S_SUB_CO_PSEUDO" => source == 2,
        "SI_IF" | "SI_ELSE" | "SI_IF_BREAK" | "SI_LOOP" | "SI_END_CF" | "SI_KILL_I1_PSEUDO" | "SI_DEMOTE_I1" => true,
        _ => opcode.starts_with("S_INVERSE_BALLOT"),
    }
}

/// Whether this source must be in a scalar register, and is the same in all lanes if it was selected so.
pub(super) fn needs_scalar(opcode: &str, source: usize, was_scalar: bool) -> bool {
    const FAMILIES: [&str; 5] = ["S_LOAD_", "S_BUFFER_LOAD_", "S_SETREG_", "S_SENDMSG", "SI_INIT_M0"];
    match opcode {
        "V_READLANE_B32" => source == 1,
        "V_WRITELANE_B32" => source < 2,
        _ if opcode.contains("_SADDR") || opcode.starts_with("INLINEASM") => was_scalar,
        _ => reads_lane_mask(opcode, source) || FAMILIES.iter().any(|family| opcode.starts_with(family)),
    }
}

/// Whether a vector register will do wherever else the instruction has a scalar one.
pub(super) fn takes_vectors(opcode: &str) -> bool {
    const FAMILIES: [&str; 10] =
        ["V_", "DS_", "FLAT_", "GLOBAL_", "SCRATCH_", "DBG_", "SI_INDIRECT_", "SI_KILL_F32", "KILL", "FAKE_USE"];
    FAMILIES.iter().any(|family| opcode.starts_with(family))
}

/// The branch on `$vcc` that stands for a branch on SCC.
pub(super) fn vector_branch(opcode: &str) -> Option<&'static str> {
    match opcode {
        "S_CBRANCH_SCC0" => Some("S_CBRANCH_VCCZ"),
        "S_CBRANCH_SCC1" => Some("S_CBRANCH_VCCNZ"),
        _ => None,
    }
}

/// Whether it is one of the instructions at the end of a block that has successors.
pub(super) fn is_terminator(opcode: &str) -> bool {
    matches!(opcode, "S_BRANCH" | "SI_IF" | "SI_ELSE" | "SI_LOOP" | "SI_WATERFALL_LOOP" | "INLINEASM_BR")
        || opcode.starts_with("S_CBRANCH_")
        || opcode.ends_with("_term")
        || opcode.ends_with("_TERMINATOR")
}
