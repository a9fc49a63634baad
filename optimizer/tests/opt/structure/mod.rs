//! `structurizecfg` and its steps. Their exact output is in `tests/files/structurize`.

mod checker;
mod loops;

use std::path::Path;
use std::process::Command;

use rayon::prelude::*;

use self::checker::functions;
use crate::behaviour::check;
use crate::fidelity::{folder_from, verify};
use crate::machines::{Style, program_of};
use crate::properties::optimize;
use crate::support::{OURS, STRUCTURIZE, corpus, counters, execute, in_package, ir_files, run, tool};

const NO_HOIST: &str = "-structurizecfg-hoist=false";
const HEURISTIC: &str = "-structurizecfg-order=heuristic";
const IN_STEPS: &str = "-passes=lower-switch,mergereturn,fix-irreducible,unify-loop-exits,structurizecfg";
const BATCHES: u64 = 24;

/// Fifty random graphs, with debug information in every other batch.
fn gotos(batch: u64) -> String {
    program_of(Style::Gotos, batch * 50..(batch + 1) * 50, batch.is_multiple_of(2))
}

fn assert_structured(name: &str, module: &str) {
    for function in functions(module) {
        assert!(function.is_structured(), "@{} of {name} is not structured", function.name);
    }
}

#[test]
fn the_checker_knows_the_three_rules() {
    let is_structured = |successors: &[&[usize]]| {
        let successors = successors.iter().map(|edges| edges.to_vec()).collect();
        checker::Function { name: "", opcodes: Vec::new(), successors }.is_structured()
    };
    assert!(is_structured(&[&[1, 3], &[2, 3], &[3], &[]]), "if-thens that share their join");
    assert!(is_structured(&[&[1], &[2, 3], &[3], &[1, 4], &[]]), "an if-then in a loop");
    assert!(!is_structured(&[&[1, 2], &[3], &[3], &[]]), "an if-else");
    assert!(!is_structured(&[&[1], &[2, 3], &[1], &[]]), "an exit that is not the latch");
    assert!(!is_structured(&[&[1, 2], &[2, 3], &[3], &[]]), "skips that cross");
    assert!(!is_structured(&[&[1, 2], &[], &[]]), "two exits");
    assert!(!is_structured(&[&[1], &[1]]), "an endless loop");
    assert!(!is_structured(&[&[1, 2], &[2], &[1, 3], &[]]), "two entries");
}

#[test]
fn random_graphs_become_structured_and_then_need_no_more() {
    let irreducible = (0..BATCHES).into_par_iter().map(|batch| {
        let input = optimize(&gotos(batch), &[]);
        let name = format!("batch {batch}");
        let output = optimize(&input, &[STRUCTURIZE]);
        assert_structured(&name, &output);
        assert_eq!(counters(&output, &[STRUCTURIZE])["structurizecfg.NumFlowBlocks"], 0, "{name}");
        let flags: &[&str] =
            if batch % 3 == 0 { &[IN_STEPS, "-verify-each"] } else { &[STRUCTURIZE, NO_HOIST, HEURISTIC] };
        assert_structured(&name, &optimize(&input, flags));
        functions(&input).iter().filter(|function| !loops::is_reducible(&function.successors)).count()
    });
    let irreducible: usize = irreducible.sum();
    assert!(irreducible > 300, "only {irreducible} of 1,200 graphs are irreducible");
}

#[test]
fn each_step_does_its_part_alone() {
    fn count(function: &checker::Function, opcode: &str) -> usize {
        function.opcodes.iter().filter(|&&it| it == opcode).count()
    }
    type Holds = fn(&checker::Function) -> bool;
    let steps: [(&str, Holds); 4] = [
        ("lower-switch", |function| count(function, "switch") == 0),
        ("mergereturn", |function| count(function, "ret") <= 1 && count(function, "unreachable") <= 1),
        ("fix-irreducible", |function| loops::is_reducible(&function.successors)),
        ("unify-loop-exits", |function| loops::most_exits(&function.successors) <= 1),
    ];
    (0..4).into_par_iter().for_each(|batch| {
        let input = optimize(&gotos(batch), &[]);
        for (step, holds) in steps {
            assert!(!functions(&input).iter().all(holds), "batch {batch} has no work for {step}");
            for function in functions(&optimize(&input, &[&format!("-passes={step}")])) {
                assert!(holds(&function), "{step} on @{}", function.name);
            }
        }
    });
}

#[test]
fn debug_information_and_threads_change_no_decision() {
    let code = |debug, threads| {
        let output = optimize(&program_of(Style::Gotos, 0..200, debug), &[STRUCTURIZE, threads]);
        let lines = output.lines().filter(|line| line.starts_with("  ") && !line.contains("#dbg_"));
        lines.map(|line| line.split(", !dbg").next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert!(code(true, "-j3") == code(false, "-j1"));
}

/// Replaces each poison operand of a phi by a value. No result and no branch may depend on the value chosen.
fn without_poison(module: &str, [bit, number]: [&str; 2]) -> String {
    let line =
        |line: &str| line.replace("[ poison,", &format!("[ {},", if line.contains("phi i1 ") { bit } else { number }));
    module.lines().map(|it| line(it) + "\n").collect()
}

#[test]
#[ignore = "needs LLVM 22"]
fn random_graphs_behave_as_before() {
    let others =
        ["lower-switch", "mergereturn", "fix-irreducible", "unify-loop-exits"].map(|step| format!("-passes={step}"));
    (0..BATCHES).into_par_iter().for_each(|batch| {
        let input = gotos(batch);
        let name = format!("batch {batch}");
        let expected = execute(&input);
        let other = [&[&others[batch as usize % 4][..]][..], &[IN_STEPS], &[STRUCTURIZE, NO_HOIST, HEURISTIC]];
        for flags in [&[STRUCTURIZE], other[batch as usize % 3]] {
            let output = optimize(&input, flags);
            verify(&output);
            for values in [["true", "-1"], ["false", "6"]] {
                assert_eq!(execute(&without_poison(&output, values)), expected, "{name} with {flags:?}");
            }
        }
    });
}

#[test]
#[ignore = "needs LLVM 22"]
fn corpus_programs_behave_as_before() {
    corpus().into_par_iter().for_each(|(name, module)| {
        assert!(check(&name, &module, &execute(&module), &[&[STRUCTURIZE]]) > 0, "{name}");
    });
}

/// Checks that each function is valid, and structured unless a remark says that it is not. Returns those remarks.
fn check_files(folder: &Path) -> Vec<String> {
    let check = |file: std::path::PathBuf| {
        let finished = run(Command::new(OURS).args([STRUCTURIZE, "-pass-remarks-missed=."]).arg(&file), "");
        assert_eq!(finished.code, Some(0), "{}", finished.stderr);
        verify(&finished.stdout);
        for function in functions(&finished.stdout).iter().filter(|function| !function.is_structured()) {
            let remark = format!("in @{}: function left alone", function.name);
            assert!(finished.stderr.contains(&remark), "@{} of {}", function.name, file.display());
        }
        finished.stderr.lines().map(|line| line.split_once(" in @").unwrap().1.to_owned()).collect::<Vec<_>>()
    };
    ir_files(folder).into_par_iter().flat_map(check).collect()
}

#[test]
#[ignore = "needs LLVM 22 and the real suite"]
fn the_real_suite_becomes_structured_but_for_a_computed_goto() {
    let left = check_files(&folder_from("OPTRACK_REAL_SUITE"));
    assert_eq!(left, ["luaV_execute: function left alone: it has an indirectbr"]);
}

#[test]
#[ignore = "needs LLVM 22 and the shared data"]
fn llvms_own_tests_become_structured() {
    assert_eq!(check_files(&folder_from("OPTRACK_TEST_DATA").join("llvm-tests/StructurizeCFG")), [""; 0]);
}

#[test]
#[ignore = "needs LLVM 22 and the shared data"]
fn the_steps_keep_every_kind_of_instruction_valid() {
    ir_files(&folder_from("OPTRACK_TEST_DATA").join("llvm-tests")).into_par_iter().for_each(|file| {
        let input = String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned();
        let output = optimize(&input, &[IN_STEPS, "-verify-each"]);
        if output != input {
            verify(&output);
        }
    });
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_structured_kernels_compile_for_the_gpu() {
    let folder = in_package("../benchsuite/gpu");
    assert_eq!(check_files(&folder), [""; 0]);
    for file in ir_files(&folder) {
        let output = optimize(&std::fs::read_to_string(file).unwrap(), &[STRUCTURIZE]);
        assert!(tool("llc-22", &["-mcpu=gfx900", "-verify-machineinstrs"], &output).contains("s_endpgm"));
    }
}

fn example(name: &str) -> String {
    std::fs::read_to_string(in_package(&format!("tests/files/structurize/{name}.ll"))).unwrap()
}

#[test]
fn the_else_sides_extract_takes_the_place_of_poison() {
    let parts = |flags: &[&str]| {
        let output = optimize(&example("hoist-extract"), flags);
        let block =
            |label| output.split_once(&format!("\n{label}:")).unwrap().1.split("\n\n").next().unwrap().to_owned();
        (block("entry").contains("%second = extractelement"), block("Flow").contains("poison"))
    };
    assert_eq!(parts(&[STRUCTURIZE]), (true, false));
    assert_eq!(parts(&[STRUCTURIZE, NO_HOIST]), (false, true));
}

#[test]
fn hoisting_spares_the_copy_that_either_order_leaves() {
    let copies =
        |module: &str, flags: &[&str]| counters(module, &[&[STRUCTURIZE], flags].concat())["structurizecfg.NumCopies"];
    let two_lanes = example("hoist-two-lanes");
    let swapped = two_lanes.replace("label %then, label %else", "label %else, label %then");
    for module in [&two_lanes, &swapped] {
        assert_eq!([&[NO_HOIST][..], &[NO_HOIST, HEURISTIC], &[]].map(|flags| copies(module, flags)), [1, 1, 0]);
    }
    let one_lane = example("order-heuristic");
    assert_eq!([&[NO_HOIST][..], &[NO_HOIST, HEURISTIC], &[]].map(|flags| copies(&one_lane, flags)), [1, 0, 0]);
}
