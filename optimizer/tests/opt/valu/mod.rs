//! Machine IR and `si-fix-sgpr-copies`.

mod format;
mod interpreter;
pub mod kernels;
mod lowerings;
mod semantics;

use std::process::Command;

use rayon::prelude::*;

use self::interpreter::programs;
use crate::properties::optimize;
use crate::support::{MOVE_TO_VALU, counters, in_package, ir_files, machine_ir, run, tool};

const REST_OF_LLC: [&str; 4] =
    ["-x=mir", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-start-after=si-fix-sgpr-copies"];

/// A function's document. `body` goes on from the label of block 0.
fn function(name: &str, body: &str) -> String {
    let line = |line: &str| format!("{}{line}\n", if line.starts_with("bb.") { "  " } else { "    " });
    let lines: String = body.lines().filter(|line| !line.is_empty()).map(line).collect();
    format!("---\nname: {name}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n{lines}...\n")
}

fn moved(input: &str) -> String {
    optimize(input, &[MOVE_TO_VALU])
}

fn compile(machine_ir: &str) -> String {
    let assembly = tool("llc-22", &[&REST_OF_LLC[..], &["-verify-machineinstrs"]].concat(), machine_ir);
    assert!(assembly.contains("s_endpgm") && !assembly.contains("illegal"));
    assembly
}

fn is_rejected(machine_ir: &str) -> bool {
    let mut command = Command::new("llc-22");
    command.args(REST_OF_LLC).args(["-verify-machineinstrs", "-disable-symbolication"]);
    let finished = run(&mut command, machine_ir);
    finished.code != Some(0)
        && ["Bad machine code", "illegal VGPR to SGPR copy"].iter().any(|it| finished.stderr.contains(it))
}

fn corpus() -> Vec<String> {
    let files = ir_files(&in_package("../benchsuite/gpu"));
    files.iter().map(|file| std::fs::read_to_string(file.with_extension("mir")).unwrap()).collect()
}

/// Returns how many values the runs stored.
fn assert_same_stores(name: &str, input: &str, output: &str) -> usize {
    let compare = |(before, after): (interpreter::MachineProgram, interpreter::MachineProgram)| {
        let traces = (0..4).map(|seed| (before.run(&[], seed), after.run(&[], seed)));
        traces.inspect(|(expected, found)| assert!(expected == found, "{name}")).map(|(it, _)| it.len()).sum::<usize>()
    };
    programs(input).into_iter().zip(programs(output)).map(compare).sum()
}

#[test]
fn the_corpus_stores_the_same_and_then_needs_no_more() {
    for (index, input) in corpus().iter().enumerate() {
        let output = moved(input);
        assert!(assert_same_stores(&format!("kernel {index}"), input, &output) > 0);
        assert!(moved(&output) == output, "kernel {index}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_corpus_compiles() {
    let rejected =
        corpus().into_par_iter().inspect(|input| _ = compile(&moved(input))).filter(|input| is_rejected(input)).count();
    assert!(rejected >= 3, "only {rejected} kernels need the pass");
}

#[test]
#[ignore = "needs LLVM 22"]
fn random_kernels_compile_and_store_the_same() {
    let rejected = (0..320).into_par_iter().filter(|&seed| {
        let input = machine_ir(&kernels::kernel(seed), if seed % 16 == 0 { &["-g"] } else { &[] });
        assert!(optimize(&input, &["-run-pass=none"]) == input, "seed {seed}");
        let output = moved(&input);
        compile(&output);
        if seed % 16 != 0 {
            assert!(assert_same_stores(&format!("seed {seed}"), &input, &output) > 0);
        }
        is_rejected(&input)
    });
    let rejected = rejected.count();
    assert!(rejected >= 300, "only {rejected} kernels need the pass");
}

#[test]
#[ignore = "needs LLVM 22"]
fn operands_that_must_be_scalar_are_read_from_the_first_lane() {
    let source = r#"
        int helper(int) __attribute__((noinline));
        int helper(int x) { return x * 3; }
        __kernel void k(__global int *out, __local int *shared, __local long *wide, __constant int *table, int n) {
            int lane = shared[0] + n, id = __builtin_amdgcn_workitem_id_x(), private_copy[9], from_assembly;
            for (int i = 0; i < 9; i++) private_copy[i] = out[i + id];
            __asm volatile("s_add_u32 %0, %1, 1" : "=s"(from_assembly) : "s"(lane));
            __builtin_amdgcn_s_sendmsg(1, lane);
            ((__global int *)wide[1])[id] = __builtin_amdgcn_readlane(id, lane) + table[lane] + private_copy[lane & 7];
            int8 row = ((__global int8 *)out)[id];
            out[id] = helper(lane) + from_assembly + row[lane & 7] + (__builtin_amdgcn_ballot_w64(id > lane) & wide[0]);
        }"#;
    let input = machine_ir(source, &[]);
    assert!(is_rejected(&input));
    assert!(compile(&moved(&input)).contains("v_readfirstlane_b32"));
}

#[test]
#[ignore = "needs LLVM 22"]
fn one_lane_stands_for_all_only_in_a_uniform_value() {
    let select = |name: &str| {
        let ir = std::fs::read_to_string(in_package(&format!("tests/scalar-operands/{name}.ll"))).unwrap();
        tool("llc-22", &["-mcpu=gfx900", "-stop-before=si-fix-sgpr-copies"], &ir)
    };
    let refusal = optrack_opt::optimize(select("per-lane-inreg-argument").as_bytes(), &[MOVE_TO_VALU]).unwrap_err();
    assert!(refusal.to_string().contains("in @f: a call needs in a scalar register what is in a vector one"));

    let constant = compile(&moved(&select("shared-constant")));
    assert!(constant.lines().any(|line| line.contains("buffer_store_dword") && line.ends_with("], 0")), "{constant}");
    let flags = ["-x=mir", "-mcpu=gfx900", "-start-after=si-fix-sgpr-copies", "-verify-machineinstrs"];
    assert_eq!(tool("llc-22", &flags, &moved(&select("return-in-sgpr"))).matches("v_readfirstlane_b32").count(), 2);
}

/// Returns how many instructions were moved, split, queued and skipped.
fn counts(input: &str) -> [u64; 4] {
    let counters = counters(input, &[MOVE_TO_VALU]);
    ["NumMoved", "NumSplit64", "NumWorklistPushes", "NumDuplicatesSkipped"]
        .map(|name| counters[&format!("si-fix-sgpr-copies.{name}")])
}

#[test]
fn the_end_of_a_diamond_is_queued_and_moved_once() {
    let body = "%0:vreg_64 = COPY $vgpr0_vgpr1
%1:sreg_64 = COPY %0
%2:sreg_64 = S_NOT_B64 %1, implicit-def dead $scc
%3:sreg_64 = S_BREV_B64 %1
%4:sreg_64 = S_XOR_B64 %2, %3, implicit-def dead $scc
S_ENDPGM 0, implicit %4";
    let input = function("diamond", body);
    assert_eq!(counts(&input), [4, 3, 4, 1]);
    assert_eq!(moved(&input).matches("V_XOR_B32").count(), 2, "one for each half");
}

#[test]
fn each_link_of_a_long_chain_is_queued_once() {
    let links: String = (1..=100_000).map(|n| format!("%{n}:sreg_32 = S_MUL_I32 %{0}, %{0}\n", n - 1)).collect();
    let input = function("chain", &format!("%0:vgpr_32 = COPY $vgpr0\n{links}"));
    assert_eq!(counts(&input), [100_000, 0, 100_000, 100_000]);
}
