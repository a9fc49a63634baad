//! Reading and writing `.mir` files, and what is refused.

use super::{corpus, function, moved};
use crate::properties::optimize;
use crate::support::MOVE_TO_VALU;

const NO_PASS: &str = "-run-pass=none";
const FROM_VECTOR: &str = "%0:vgpr_32 = COPY $vgpr0\n%1:sreg_32 = COPY %0";

fn error(input: &str, args: &[&str]) -> String {
    optrack_opt::optimize(input.as_bytes(), args).expect_err("it is accepted").to_string()
}

#[test]
fn files_pass_through_byte_for_byte() {
    for input in corpus() {
        assert!(optimize(&input, &[NO_PASS]) == input);
        let head = input.split("\nregisters:").next().unwrap();
        let output = moved(&input);
        assert!(output.starts_with(head), "the LLVM IR is changed");
    }
}

#[test]
fn files_saved_on_windows_give_the_same_result() {
    let as_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for input in corpus() {
        assert!(moved(&as_windows(&input)) == as_windows(&moved(&input)));
    }
}

#[test]
fn what_the_pass_does_not_look_into_stays_beside_what_it_changes() {
    let untouched = r#"; a comment, with %7 in it
INLINEASM &"nop ; a, b", 1 /* sideeffect, attdialect */, implicit-def early-clobber $vcc
%named:sreg_64 = SI_PC_ADD_REL_OFFSET target-flags(amdgpu-rel32-lo) @"f,g" + 4, implicit-def dead $scc
DBG_VALUE %1, $noreg, !7, !DIExpression(DW_OP_constu, 1, DW_OP_swap), debug-location !9"#;
    let load = "%2:sreg_32 = S_LOAD_DWORD_SGPR %named(p4), killed %1, 0, debug-location !9 :: (load (s32) from %ir.a, !tbaa !5)";
    let output = moved(&function("f", &format!("{FROM_VECTOR}\n{untouched}\n{load}")));
    assert!(untouched.lines().all(|line| output.contains(&format!("    {line}\n"))), "{output}");
    assert!(output.contains("%3:sgpr_32 = V_READFIRSTLANE_B32 %1, implicit $exec, debug-location !9\n"), "{output}");
    assert!(output.contains(&load.replace("killed %1", "%3")), "{output}");
}

#[test]
fn lane_masks_stay_scalar() {
    let masks = "%3:sreg_64 = S_AND_B64 %2, $exec, implicit-def dead $scc\n%4:vreg_1 = COPY %3\n%5:sreg_64 = COPY %4";
    let output = moved(&function(
        "f",
        &format!("{FROM_VECTOR}\nS_CMP_EQ_U32 %1, 0, implicit-def $scc\n%2:sreg_64 = COPY $scc\n{masks}"),
    ));
    assert!(masks.lines().all(|line| output.contains(line)) && output.contains("%2:sreg_64 = COPY %6"), "{output}");
    let branch = moved(&function("f", "%0:sreg_64 = COPY $vcc\n$scc = COPY %0\nS_CBRANCH_SCC1 %bb.0, implicit $scc"));
    assert!(branch.contains("= S_AND_B64 %0, $exec, implicit-def $scc\n    S_CBRANCH_SCC1"), "{branch}");
}

#[test]
fn what_cannot_move_is_an_error_that_names_it_and_its_line() {
    for (lines, expected) in [
        (
            "%2:sreg_32 = S_QUADMASK_B32 %1, implicit-def dead $scc",
            "8:18: in @f: S_QUADMASK_B32 must move to the vector ALU",
        ),
        ("%2:sreg_32 = S_ADD_I32 %1", "S_ADD_I32 has 1 result(s), and sources of 32, 32 bits"),
        ("%2:sreg_64 = S_BFE_I64 $sgpr0_sgpr1, %1", "S_BFE_I64 can move to the vector ALU only with a constant field"),
        ("%2:sreg_32 = S_LSHL1_ADD_U32 %1, 1, implicit-def $scc\n%3:sreg_64 = COPY $scc", "while its SCC is read"),
        ("S_CMP_EQ_U32 %1, 0, implicit-def $scc\nbb.1:\n%3:sreg_64 = COPY $scc", "SCC is read in another block"),
        (
            "%2:vgpr_32 = BUFFER_LOAD_DWORD_OFFSET $sgpr0_sgpr1_sgpr2_sgpr3, %1, 0",
            "BUFFER_LOAD_DWORD_OFFSET needs in a scalar",
        ),
        ("%1:sreg_32 = S_MOV_B32 0", "a register is defined again"),
        ("%1:vgpr_32 = COPY %0", "8:8: %1 already has the class sreg_32"),
        ("S_NOP %9", "8:12: %9 has no class"),
        ("%2:sreg_32 = PHI %1, %bb.9", "each value of a PHI needs a block of this function"),
        ("%2:sreg_32 COPY %1", "expected `=`"),
        ("S_NOP 0,, 1", "expected an operand"),
        ("INLINEASM &\"nop", "this string is not closed"),
    ] {
        let message = error(&function("f", &format!("{FROM_VECTOR}\n{lines}")), &[MOVE_TO_VALU]);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn another_gpu_or_format_is_refused_by_name() {
    let input = &corpus()[0];
    for (input, args, expected) in [
        (
            &input.replace("gfx900", "gfx1030")[..],
            &[MOVE_TO_VALU][..],
            "machine IR for gfx1030, and only gfx900 is supported",
        ),
        (&input.replace("\"amdgcn-amd-amdhsa", "\"x86_64-linux"), &[MOVE_TO_VALU], "machine IR for x86_64-linux"),
        (input, &[MOVE_TO_VALU, "-mcpu=gfx90a"], "machine IR for gfx90a is not supported"),
        (&input.replace("isSSA:           true", "isSSA: false"), &[MOVE_TO_VALU], "is not in SSA form"),
        (&input.replace('\n', "\r"), &[MOVE_TO_VALU], "ends with CR alone"),
        (input, &["-passes=structurizecfg"], "is machine IR. Name its pass with -run-pass="),
        (input, &["-passes=si-fix-sgpr-copies"], "Name it with -run-pass=si-fix-sgpr-copies"),
        (input, &["-run-pass=structurizecfg"], "there is no machine pass `structurizecfg`"),
        ("declare void @f()", &[MOVE_TO_VALU], "is not machine IR"),
    ] {
        let message = error(input, args);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn damaged_files_are_refused_or_can_be_read_again() {
    let whole = &corpus()[0];
    let original = &whole[whole.find("\n---\n").unwrap()..whole.rfind("\n---\n").unwrap()];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for round in 0..600 {
        let mut words: Vec<&str> = original.split(' ').collect();
        let body = words.iter().position(|word| word.ends_with("body:")).unwrap();
        let at = rng.usize(if round % 8 == 0 { 0 } else { body }..words.len());
        let other = rng.usize(body..words.len());
        words[at] = if rng.bool() { words[other] } else { &words[at][..rng.usize(..=words[at].len())] };
        if let Ok(output) = optrack_opt::optimize(words.join(" ").as_bytes(), &[MOVE_TO_VALU]) {
            optrack_opt::optimize(&output, &[NO_PASS]).unwrap_or_else(|error| panic!("round {round}: {error}"));
            accepted += 1;
        }
    }
    assert!((100..590).contains(&accepted), "{accepted} accepted");
}
