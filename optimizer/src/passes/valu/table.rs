//! The opcodes of gfx900 that the pass knows, and the lowering of each scalar opcode.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A vector opcode, without its encoding.
#[derive(Clone, Copy)]
pub(super) struct ValuOpcode {
    pub stem: &'static str,
    pub format: OperandFormat,
    /// Whether the opcode's 64-bit encoding ends with a clamp bit.
    pub clamps: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OperandFormat {
    /// The opcode has one source, which can be anything in the 32-bit encoding.
    Unary,
    /// The opcode has two sources, and both a 32-bit and a 64-bit encoding.
    Binary { commutes: bool },
    /// The opcode has only the 64-bit encoding.
    Long,
    /// The sources are a 32-bit shift amount and a 64-bit value.
    Shift64,
    /// The result is a lane mask, and the sources have this many channels.
    Compare(usize),
}

const fn vector(stem: &'static str, format: OperandFormat) -> ValuOpcode {
    ValuOpcode { stem, format, clamps: false }
}

const fn compare(stem: &'static str) -> ValuOpcode {
    vector(stem, OperandFormat::Compare(1))
}

const COMMUTES: OperandFormat = OperandFormat::Binary { commutes: true };
const ORDERED: OperandFormat = OperandFormat::Binary { commutes: false };

pub(super) const MOV: ValuOpcode = vector("V_MOV_B32", OperandFormat::Unary);
pub(super) const NOT: ValuOpcode = vector("V_NOT_B32", OperandFormat::Unary);
pub(super) const REVERSE: ValuOpcode = vector("V_BFREV_B32", OperandFormat::Unary);
pub(super) const FIRST_LOW: ValuOpcode = vector("V_FFBL_B32", OperandFormat::Unary);
pub(super) const FIRST_HIGH: ValuOpcode = vector("V_FFBH_U32", OperandFormat::Unary);
pub(super) const ADD: ValuOpcode = ValuOpcode { clamps: true, ..vector("V_ADD_U32", COMMUTES) };
pub(super) const SUB: ValuOpcode = ValuOpcode { clamps: true, ..vector("V_SUB_U32", ORDERED) };
pub(super) const AND: ValuOpcode = vector("V_AND_B32", COMMUTES);
pub(super) const OR: ValuOpcode = vector("V_OR_B32", COMMUTES);
pub(super) const XOR: ValuOpcode = vector("V_XOR_B32", COMMUTES);
pub(super) const MAX_I32: ValuOpcode = vector("V_MAX_I32", COMMUTES);
pub(super) const MIN_U32: ValuOpcode = vector("V_MIN_U32", COMMUTES);
pub(super) const SHL: ValuOpcode = vector("V_LSHLREV_B32", ORDERED);
pub(super) const LSHR: ValuOpcode = vector("V_LSHRREV_B32", ORDERED);
pub(super) const ASHR: ValuOpcode = vector("V_ASHRREV_I32", ORDERED);
pub(super) const SHL_64: ValuOpcode = vector("V_LSHLREV_B64", OperandFormat::Shift64);
pub(super) const LSHR_64: ValuOpcode = vector("V_LSHRREV_B64", OperandFormat::Shift64);
pub(super) const ASHR_64: ValuOpcode = vector("V_ASHRREV_I64", OperandFormat::Shift64);
pub(super) const COUNT: ValuOpcode = vector("V_BCNT_U32_B32", OperandFormat::Long);
pub(super) const EXTRACT_U32: ValuOpcode = vector("V_BFE_U32", OperandFormat::Long);
pub(super) const EXTRACT_I32: ValuOpcode = vector("V_BFE_I32", OperandFormat::Long);
pub(super) const INSERT: ValuOpcode = vector("V_BFI_B32", OperandFormat::Long);
pub(super) const SHL_ADD: ValuOpcode = vector("V_LSHL_ADD_U32", OperandFormat::Long);
pub(super) const SHL_OR: ValuOpcode = vector("V_LSHL_OR_B32", OperandFormat::Long);
pub(super) const AND_OR: ValuOpcode = vector("V_AND_OR_B32", OperandFormat::Long);
pub(super) const NOT_EQUAL: ValuOpcode = compare("V_CMP_NE_U32");
pub(super) const NOT_EQUAL_64: ValuOpcode = vector("V_CMP_NE_U64", OperandFormat::Compare(2));
pub(super) const LESS_I32: ValuOpcode = compare("V_CMP_LT_I32");
pub(super) const LESS_U32: ValuOpcode = compare("V_CMP_LT_U32");
const GREATER_I32: ValuOpcode = compare("V_CMP_GT_I32");
const GREATER_U32: ValuOpcode = compare("V_CMP_GT_U32");

/// Two vector opcodes that produce a carry. The first takes no carry in, and the second takes one.
pub(super) type CarryOpcodes = [&'static str; 2];
const ADDING: CarryOpcodes = ["V_ADD_CO_U32", "V_ADDC_U32"];
const SUBTRACTING: CarryOpcodes = ["V_SUB_CO_U32", "V_SUBB_U32"];

/// What a logic operation inverts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Inverted {
    Nothing,
    Second,
    Result,
}

/// How a scalar instruction becomes vector instructions.
#[derive(Clone, Copy)]
pub(super) enum LoweringRule {
    Same(ValuOpcode),
    /// Like `Same`, but with the two sources swapped, as the vector shifts need them.
    Reversed(ValuOpcode),
    /// The operation is applied to each 32-bit half.
    Bitwise(ValuOpcode, Inverted),
    Reverse64,
    Compare(ValuOpcode),
    /// The flag says whether a carry comes in. Carries are in SCC, unless the instruction has a second result.
    Carry(CarryOpcodes, bool),
    Carry64(CarryOpcodes),
    ShiftAdd(i64),
    Absolute,
    Select,
    Count,
    /// The opcode that searches one half, and whether the high half is searched first.
    Search64(ValuOpcode, bool),
    /// A bit field extract. The flag says whether it extends the sign.
    Extract(bool),
    Extract64(bool),
    /// Extends the sign from this many bits.
    SignExtend(i64),
    /// For each source, whether the high 16 bits are taken.
    Pack([bool; 2]),
}

/// What a scalar instruction leaves in SCC.
#[derive(Clone, Copy)]
pub(super) enum Scc {
    /// The instruction leaves nothing in SCC, or nothing that the vector ALU can compute.
    Lost,
    NonZero,
    /// The result of this comparison of the instruction's sources.
    Compared(ValuOpcode),
    /// Signed overflow. The flag says whether the operation is a subtraction.
    Overflow(bool),
    /// The lane mask that the instruction's rule produces anyway.
    Own,
}

/// How one scalar opcode is lowered.
pub(super) struct ScalarLowering {
    pub results: usize,
    /// The width of each source, in channels.
    pub source_channels: &'static [usize],
    pub rule: LoweringRule,
    pub scc: Scc,
}

/// Each row is an opcode, followed by the fields of its [`ScalarLowering`] in their order.
const SCALAR_OPCODES: &[(&str, usize, &[usize], LoweringRule, Scc)] = {
    use LoweringRule::*;
    use Scc::*;
    &[
        ("S_MOV_B32", 1, &[1], Same(MOV), Lost),
        ("S_MOV_B64", 1, &[2], Bitwise(MOV, Inverted::Nothing), Lost),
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
        ("S_MUL_I32", 1, &[1, 1], Same(vector("V_MUL_LO_U32", OperandFormat::Long)), Lost),
        ("S_MUL_HI_U32", 1, &[1, 1], Same(vector("V_MUL_HI_U32", OperandFormat::Long)), Lost),
        ("S_MUL_HI_I32", 1, &[1, 1], Same(vector("V_MUL_HI_I32", OperandFormat::Long)), Lost),
        ("S_MIN_I32", 1, &[1, 1], Same(vector("V_MIN_I32", COMMUTES)), Compared(LESS_I32)),
        ("S_MIN_U32", 1, &[1, 1], Same(MIN_U32), Compared(LESS_U32)),
        ("S_MAX_I32", 1, &[1, 1], Same(MAX_I32), Compared(GREATER_I32)),
        ("S_MAX_U32", 1, &[1, 1], Same(vector("V_MAX_U32", COMMUTES)), Compared(GREATER_U32)),
        ("S_ABS_I32", 1, &[1], Absolute, NonZero),
        ("S_ABSDIFF_I32", 1, &[1, 1], Absolute, NonZero),
        ("S_NOT_B32", 1, &[1], Bitwise(NOT, Inverted::Nothing), NonZero),
        ("S_NOT_B64", 1, &[2], Bitwise(NOT, Inverted::Nothing), NonZero),
        ("S_AND_B32", 1, &[1, 1], Bitwise(AND, Inverted::Nothing), NonZero),
        ("S_AND_B64", 1, &[2, 2], Bitwise(AND, Inverted::Nothing), NonZero),
        ("S_OR_B32", 1, &[1, 1], Bitwise(OR, Inverted::Nothing), NonZero),
        ("S_OR_B64", 1, &[2, 2], Bitwise(OR, Inverted::Nothing), NonZero),
        ("S_XOR_B32", 1, &[1, 1], Bitwise(XOR, Inverted::Nothing), NonZero),
        ("S_XOR_B64", 1, &[2, 2], Bitwise(XOR, Inverted::Nothing), NonZero),
        ("S_NAND_B32", 1, &[1, 1], Bitwise(AND, Inverted::Result), NonZero),
        ("S_NAND_B64", 1, &[2, 2], Bitwise(AND, Inverted::Result), NonZero),
        ("S_NOR_B32", 1, &[1, 1], Bitwise(OR, Inverted::Result), NonZero),
        ("S_NOR_B64", 1, &[2, 2], Bitwise(OR, Inverted::Result), NonZero),
        ("S_XNOR_B32", 1, &[1, 1], Bitwise(XOR, Inverted::Result), NonZero),
        ("S_XNOR_B64", 1, &[2, 2], Bitwise(XOR, Inverted::Result), NonZero),
        ("S_ANDN2_B32", 1, &[1, 1], Bitwise(AND, Inverted::Second), NonZero),
        ("S_ANDN2_B64", 1, &[2, 2], Bitwise(AND, Inverted::Second), NonZero),
        ("S_ORN2_B32", 1, &[1, 1], Bitwise(OR, Inverted::Second), NonZero),
        ("S_ORN2_B64", 1, &[2, 2], Bitwise(OR, Inverted::Second), NonZero),
        ("S_LSHL_B32", 1, &[1, 1], Reversed(SHL), NonZero),
        ("S_LSHR_B32", 1, &[1, 1], Reversed(LSHR), NonZero),
        ("S_ASHR_I32", 1, &[1, 1], Reversed(ASHR), NonZero),
        ("S_LSHL_B64", 1, &[2, 1], Reversed(SHL_64), NonZero),
        ("S_LSHR_B64", 1, &[2, 1], Reversed(LSHR_64), NonZero),
        ("S_ASHR_I64", 1, &[2, 1], Reversed(ASHR_64), NonZero),
        ("S_BFM_B32", 1, &[1, 1], Same(vector("V_BFM_B32", OperandFormat::Long)), Lost),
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
        ("S_FLBIT_I32", 1, &[1], Same(vector("V_FFBH_I32", OperandFormat::Unary)), Lost),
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
        ("S_CMP_EQ_U64", 0, &[2, 2], Compare(vector("V_CMP_EQ_U64", OperandFormat::Compare(2))), Own),
        ("S_CMP_LG_U64", 0, &[2, 2], Compare(NOT_EQUAL_64), Own),
    ]
};

pub(super) fn entry(opcode: &str) -> Option<&'static ScalarLowering> {
    static BY_OPCODE: LazyLock<FxHashMap<&str, ScalarLowering>> = LazyLock::new(|| {
        let rows = SCALAR_OPCODES.iter();
        rows.map(|&(opcode, results, source_channels, rule, scc)| {
            (opcode, ScalarLowering { results, source_channels, rule, scc })
        })
        .collect()
    });
    BY_OPCODE.get(opcode)
}

/// Whether the opcode only copies or combines registers, and so moves by changing the class of its result.
pub(super) fn is_copy_like(opcode: &str) -> bool {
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

/// Whether this source must be in a scalar register: the address of a scalar load, a scalar base address, a lane index,
/// `$m0`, or an operand of inline assembly. If instruction selection made such a source scalar, it has the same value
/// in all lanes.
pub(super) fn needs_scalar(opcode: &str, source: usize, was_scalar: bool) -> bool {
    const FAMILIES: [&str; 5] = ["S_LOAD_", "S_BUFFER_LOAD_", "S_SETREG_", "S_SENDMSG", "SI_INIT_M0"];
    match opcode {
        "V_READLANE_B32" => source == 1,
        "V_WRITELANE_B32" => source < 2,
        _ if opcode.contains("_SADDR") || opcode.starts_with("INLINEASM") => was_scalar,
        _ => reads_lane_mask(opcode, source) || FAMILIES.iter().any(|family| opcode.starts_with(family)),
    }
}

/// Whether the instruction accepts a vector register in all other operands where it has a scalar register.
pub(super) fn takes_vectors(opcode: &str) -> bool {
    const FAMILIES: [&str; 10] =
        ["V_", "DS_", "FLAT_", "GLOBAL_", "SCRATCH_", "DBG_", "SI_INDIRECT_", "SI_KILL_F32", "KILL", "FAKE_USE"];
    FAMILIES.iter().any(|family| opcode.starts_with(family))
}

/// Returns the branch on `$vcc` that replaces a branch on SCC.
pub(super) fn vector_branch(opcode: &str) -> Option<&'static str> {
    match opcode {
        "S_CBRANCH_SCC0" => Some("S_CBRANCH_VCCZ"),
        "S_CBRANCH_SCC1" => Some("S_CBRANCH_VCCNZ"),
        _ => None,
    }
}

/// Whether the opcode is one of the terminators of a block that has successors.
pub(super) fn is_terminator(opcode: &str) -> bool {
    matches!(opcode, "S_BRANCH" | "SI_IF" | "SI_ELSE" | "SI_LOOP" | "SI_WATERFALL_LOOP" | "INLINEASM_BR")
        || opcode.starts_with("S_CBRANCH_")
        || opcode.ends_with("_term")
        || opcode.ends_with("_TERMINATOR")
}
