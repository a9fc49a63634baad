//! Each scalar opcode, with each kind of source in each place, computes the same before and after it moves.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::interpreter::programs;
use super::{compile, function, moved, semantics};

/// Each entry has opcodes, the bits of their result and of their sources, and what they do with SCC: `r`ead it, `w`rite
/// it, or only `c`lobber it. A source of 1 bit is a carry in a lane mask, and a result of 33 bits includes a carry.
const OPCODES: &[(&str, u32, &[u32], &str)] = &[
    ("MOV_B32 SEXT_I32_I8 SEXT_I32_I16 BREV_B32 FF1_I32_B32 FLBIT_I32_B32 FLBIT_I32", 32, &[32], ""),
    ("ABS_I32 NOT_B32 BCNT1_I32_B32", 32, &[32], "w"),
    ("MOV_B64 BREV_B64", 64, &[64], ""),
    ("NOT_B64", 64, &[64], "w"),
    ("BCNT1_I32_B64", 32, &[64], "w"),
    ("FF1_I32_B64 FLBIT_I32_B64", 32, &[64], ""),
    ("MUL_I32 MUL_HI_U32 MUL_HI_I32 BFM_B32 PACK_LL_B32_B16 PACK_LH_B32_B16 PACK_HH_B32_B16", 32, &[32, 32], ""),
    ("ADD_I32 SUB_I32 ADD_U32 SUB_U32 MIN_I32 MIN_U32 MAX_I32 MAX_U32 ABSDIFF_I32", 32, &[32, 32], "w"),
    ("AND_B32 OR_B32 XOR_B32 NAND_B32 NOR_B32 XNOR_B32 ANDN2_B32 ORN2_B32", 32, &[32, 32], "w"),
    ("LSHL_B32 LSHR_B32 ASHR_I32 BFE_U32 BFE_I32", 32, &[32, 32], "w"),
    ("LSHL1_ADD_U32 LSHL2_ADD_U32 LSHL3_ADD_U32 LSHL4_ADD_U32", 32, &[32, 32], "c"),
    ("ADDC_U32 SUBB_U32", 32, &[32, 32], "rw"),
    ("UADDO_PSEUDO USUBO_PSEUDO", 33, &[32, 32], "c"),
    ("ADD_CO_PSEUDO SUB_CO_PSEUDO", 33, &[32, 32, 1], "c"),
    ("AND_B64 OR_B64 XOR_B64 NAND_B64 NOR_B64 XNOR_B64 ANDN2_B64 ORN2_B64", 64, &[64, 64], "w"),
    ("ADD_U64_PSEUDO SUB_U64_PSEUDO", 64, &[64, 64], "w"),
    ("LSHL_B64 LSHR_B64 ASHR_I64 BFE_U64 BFE_I64", 64, &[64, 32], "w"),
    ("CSELECT_B32", 32, &[32, 32], "r"),
    ("CSELECT_B64", 64, &[64, 64], "r"),
    ("CMP_EQ_I32 CMP_LG_I32 CMP_GT_I32 CMP_GE_I32 CMP_LT_I32 CMP_LE_I32", 0, &[32, 32], "w"),
    ("CMP_EQ_U32 CMP_LG_U32 CMP_GT_U32 CMP_GE_U32 CMP_LT_U32 CMP_LE_U32", 0, &[32, 32], "w"),
    ("CMP_EQ_U64 CMP_LG_U64", 0, &[64, 64], "w"),
];

/// `%0` and `%1` hold the first input and the second in vector registers, `%2` and `%3` in scalar ones, and `%4` both.
/// `%5` is a condition as a lane mask.
const PROLOGUE: &str = "liveins: $vgpr0_vgpr1, $vgpr2_vgpr3, $sgpr4_sgpr5, $sgpr6_sgpr7
%10:vreg_64 = COPY $vgpr0_vgpr1
%11:vreg_64 = COPY $vgpr2_vgpr3
%0:sreg_64 = COPY %10
%1:sreg_64 = COPY %11
%2:sreg_64 = COPY $sgpr4_sgpr5
%3:sreg_64 = COPY $sgpr6_sgpr7
%4:sgpr_128 = REG_SEQUENCE %0, %subreg.sub0_sub1, %3, %subreg.sub2_sub3
%5:sreg_64 = V_CMP_LT_I32_e64 %10.sub1, %11.sub1, implicit $exec";

/// Ways to set SCC: one that stays scalar, one that moves, and a copy of a lane mask.
const WRITERS: [&str; 3] = [
    "S_CMP_LT_U32 %2.sub1, %3.sub1, implicit-def $scc",
    "S_CMP_LT_U32 %0.sub1, %3.sub1, implicit-def $scc",
    "$scc = COPY %5",
];

/// Ways to read SCC, each into `%22`.
const READERS: [&str; 5] = [
    "%22:sreg_32 = S_CSELECT_B32 7, 1000, implicit $scc",
    "%22:sreg_32 = S_ADDC_U32 %2.sub0, %3.sub0, implicit-def dead $scc, implicit $scc",
    "%23:sreg_64_xexec = COPY $scc\n%22:vgpr_32 = V_CNDMASK_B32_e64 0, 1, 0, 2, %23, implicit $exec",
    "%22:sreg_64 = S_CSELECT_B64 -1, 0, implicit $scc",
    "S_CBRANCH_SCC? %bb.2, implicit $scc\nbb.1:\n%23:sreg_32 = S_MOV_B32 5\nbb.2:\n%22:sreg_32 = PHI %3.sub0, %bb.0, %23, %bb.1",
];

const EDGES: [u64; 12] = [
    0,
    1,
    31,
    32,
    0x7fff_ffff,
    0x8000_0000,
    0xffff_ffff,
    0x1_0000_0000,
    0x0020_0000,
    i64::MAX as u64,
    i64::MIN as u64,
    u64::MAX,
];

/// The ways to write a source: the vector ones first.
fn spellings(opcode: &str, place: usize, bits: u32) -> Vec<String> {
    let fields = [(0, 0), (0, 8), (0, 32), (5, 11), (24, 16), (31, 1), (3, 40), (40, 24), (60, 9), (0, 64), (35, 0)];
    let fields = fields.iter().map(|(offset, width)| (width << 16 | offset).to_string());
    let (part, wide) = if bits == 32 { (".sub0", ["sub0", "sub2"]) } else { ("", ["sub0_sub1", "sub2_sub3"]) };
    let registers = [format!("%{place}{part}"), format!("%4.{}", wide[place % 2]), format!("%{}{part}", place + 2)];
    let constants = ["64", "-17", if bits == 32 { "4294901760" } else { "305419896" }].map(String::from);
    match (opcode, place) {
        _ if bits == 1 => vec!["%5".into()],
        ("BFE_U64" | "BFE_I64", 1) => fields.collect(),
        ("BFE_U32" | "BFE_I32", 1) => registers.into_iter().chain(fields).collect(),
        _ => registers.into_iter().chain(constants).collect(),
    }
}

/// The bodies that try one opcode.
fn bodies(opcode: &str, result: u32, sources: &[u32], scc: &str) -> Vec<String> {
    let lists = sources.iter().enumerate().fold(vec![Vec::new()], |lists: Vec<Vec<String>>, (place, &bits)| {
        let with = |it: String| lists.iter().map(move |list| [&list[..], std::slice::from_ref(&it)].concat());
        spellings(opcode, place, bits).into_iter().flat_map(with).collect()
    });
    // A reader of SCC moves even with no vector source, if the writer does. Few pairs of other sources are needed.
    let is_vector = |source: &String| ["%0", "%1", "%4"].iter().any(|name| source.starts_with(name));
    let wanted = |list: &Vec<String>| {
        list.iter().any(is_vector) && list[1..].iter().all(|it| !it.starts_with("%4") || list[0].starts_with("%4"))
    };
    let body = |(index, list): (usize, Vec<String>)| {
        let writer = if !scc.contains('r') { "" } else { WRITERS[if wanted(&list) { index % 3 } else { 1 }] };
        let (results, shown) = match result {
            0 => (String::new(), ""),
            33 => ("%20:sreg_32, %21:sreg_64_xexec = ".into(), ", implicit %20, implicit %21"),
            bits => (format!("%20:sreg_{bits} = "), ", implicit %20"),
        };
        let effects = [("w", ", implicit-def $scc"), ("c", ", implicit-def dead $scc"), ("r", ", implicit $scc")];
        let effects: String =
            effects.iter().filter(|(letter, _)| scc.contains(letter)).map(|effect| effect.1).collect();
        let reader = READERS[index % READERS.len()].replace('?', ["0", "1"][index / READERS.len() % 2]);
        let (reader, read) = if scc.contains('w') { (&reader[..], ", implicit %22") } else { ("", "") };
        format!(
            "{PROLOGUE}\n{writer}\n{results}S_{opcode} {}{effects}\n{reader}\nS_ENDPGM 0{shown}{read}",
            list.join(", ")
        )
    };
    lists.into_iter().filter(|list| wanted(list) || scc.contains('r')).enumerate().map(body).collect()
}

/// Each opcode, and a file with a function for each way of using it.
fn files() -> Vec<(String, String)> {
    let each = OPCODES.iter().flat_map(|&(names, result, sources, scc)| {
        names.split(' ').map(move |opcode| {
            let bodies = bodies(opcode, result, sources, scc).into_iter().enumerate();
            (format!("S_{opcode}"), bodies.map(|(index, body)| function(&format!("{opcode}.{index}"), &body)).collect())
        })
    });
    each.collect()
}

#[test]
fn every_opcode_of_the_table_is_tried() {
    let table =
        include_str!("../../../src/passes/valu/table.rs").lines().filter_map(|line| line.trim().strip_prefix("(\""));
    let known: BTreeSet<String> = table.map(|rest| rest.split('"').next().unwrap().into()).collect();
    assert_eq!(files().into_iter().map(|(opcode, _)| opcode).collect::<BTreeSet<_>>(), known);
}

#[test]
fn each_lowering_computes_what_its_scalar_instruction_does() {
    files().into_par_iter().for_each(|(opcode, input)| {
        assert!(semantics::scalar(&opcode, [0; 5], false).is_some(), "the interpreter does not know {opcode}");
        let output = moved(&input);
        let mut rng = fastrand::Rng::with_seed(1);
        let stays =
            |line: &&str| line.contains(&format!(" {opcode} ")) && !line.contains("$exec") && !line.contains("-1, 0,");
        assert_eq!(
            output
                .lines()
                .filter(stays)
                .find(|line| line.contains("%20") || !line.contains(" = ") && !line.contains(".sub1")),
            None
        );
        for (index, (before, after)) in programs(&input).iter().zip(programs(&output)).enumerate() {
            // The first function gets every pair of edge values, and each other function gets a seventh of the pairs.
            let edges = EDGES.iter().flat_map(|&a| EDGES.map(|b| [a, b])).skip(index % 7).step_by(if index == 0 {
                1
            } else {
                7
            });
            let random: Vec<[u64; 2]> =
                (0..12).map(|_| [(); 2].map(|()| rng.u64(..) >> rng.u32(..48) << rng.u32(..8))).collect();
            for [a, b] in edges.chain(random) {
                let inputs = [("$vgpr0_vgpr1", a), ("$vgpr2_vgpr3", b), ("$sgpr4_sgpr5", a), ("$sgpr6_sgpr7", b)];
                let expected = before.run(&inputs, 0);
                assert!(!expected.is_empty());
                assert_eq!(after.run(&inputs, 0), expected, "{opcode}, function {index}, of {a:#x} and {b:#x}");
            }
        }
    });
}

#[test]
#[ignore = "needs LLVM 22"]
fn each_lowering_is_legal() {
    let outputs: Vec<String> = files().into_iter().map(|(_, input)| moved(&input)).collect();
    outputs.par_chunks(12).for_each(|files| _ = compile(&files.concat()));
}
