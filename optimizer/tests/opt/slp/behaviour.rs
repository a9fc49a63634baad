//! LLVM finds the output valid, and it prints under `lli` what the input does.

use std::fmt::Write;
use std::ops::Range;

use rayon::prelude::*;

use super::kernels::{ELEMENTS, Kernel, OVERLAPS};
use super::properties::THRESHOLDS;
use super::{module_of, vectorize};
use crate::fidelity::{folder_from, verify};
use crate::support::{VECTOR_TARGETS, corpus, execute, ir_files, tool};

/// Prints a hash of an array of `$T`. All NaNs hash to the same value.
const PRINT: &str = "define void @print.$T(ptr %array) {
entry:
  br label %loop
loop:
  %at = phi i64 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i64 [ 0, %entry ], [ %new, %loop ]
  %pointer = getelementptr i8, ptr %array, i64 %at
  %element = load $T, ptr %pointer
  $WIDEN
  %mixed = mul i64 %hash, 1099511628211
  %new = xor i64 %mixed, %bits
  %next = add i64 %at, $BYTES
  %more = icmp ult i64 %next, 512
  br i1 %more, label %loop, label %done
done:
  call i32 (ptr, ...) @printf(ptr @format, i64 %new)
  ret void
}\n";

fn printers() -> String {
    let of_float = "%nan = fcmp uno double %wide, 0.0\n  %raw = bitcast double %wide to i64\n  %bits = select i1 %nan, i64 1, i64 %raw";
    let widenings = [
        ("i8", "1", "%bits = zext i8 %element to i64".to_owned()),
        ("float", "4", format!("%wide = fpext float %element to double\n  {of_float}")),
        ("double", "8", format!("%wide = freeze double %element\n  {of_float}")),
    ];
    widenings
        .map(|(ty, bytes, widen)| PRINT.replace("$WIDEN", &widen).replace("$BYTES", bytes).replace("$T", ty))
        .concat()
}

/// A `main` that runs each kernel on its own data.
fn harness(seeds: Range<u64>, kernels: &[Kernel]) -> String {
    let mut data =
        "@format = constant [5 x i8] c\"%lx\\0A\\00\"\ndeclare i32 @printf(ptr, ...)\n".to_owned() + &printers();
    data += "@p = global [512 x i8] zeroinitializer, align 8\n@r = global [512 x i8] zeroinitializer, align 8\n";
    let mut main = "define i32 @main() {\n".to_owned();
    for (seed, kernel) in seeds.zip(kernels) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let arrays = [("g", kernel.types[0]), ("p", kernel.types[0]), ("r", kernel.types[1])];
        for (array, ty) in arrays {
            let mut bytes: Vec<u8> =
                (0..ELEMENTS).flat_map(|_| ty.sample(&mut rng).to_le_bytes().into_iter().take(ty.bytes())).collect();
            bytes.resize(512, 0);
            writeln!(
                data,
                "@{array}.{seed} = constant [512 x i8] c\"{}\"",
                bytes.iter().map(|byte| format!("\\{byte:02X}")).collect::<String>()
            )
            .unwrap();
        }
        for (run, overlap) in OVERLAPS.into_iter().enumerate() {
            for (array, _) in arrays {
                writeln!(
                    main,
                    "  call void @llvm.memcpy.p0.p0.i64(ptr @{array}, ptr @{array}.{seed}, i64 512, i1 false)"
                )
                .unwrap();
            }
            let p = if run == 2 { "@g" } else { "@p" };
            let ahead = overlap * kernel.types[0].bytes();
            let pointers = format!("ptr {p}, ptr getelementptr (i8, ptr {p}, i64 {ahead}), ptr @r");
            writeln!(main, "  call void @kernel.{seed}({pointers}, i32 {}, i1 {})", run / 2 * 4, run % 2).unwrap();
            for (array, ty) in arrays {
                let printed = if ["float", "double"].contains(&ty.name) { ty.name } else { "i8" };
                writeln!(main, "  call void @print.{printed}(ptr @{array})").unwrap();
            }
        }
    }
    format!("{data}{main}  ret i32 0\n}}\n")
}

/// Removes the triple, so that the output for any target runs on this machine.
fn portable(output: &str) -> String {
    output.lines().filter(|line| !line.starts_with("target triple")).flat_map(|line| [line, "\n"]).collect()
}

#[test]
#[ignore = "needs LLVM 22"]
fn random_kernels() {
    let trees = (0..24).into_par_iter().map(|batch| {
        let seeds = batch * 50..(batch + 1) * 50;
        let kernels: Vec<Kernel> = seeds.clone().map(|seed| Kernel::new(seed, seed, false)).collect();
        let module = module_of(&kernels);
        let harness = harness(seeds, &kernels);
        let expected = execute(&(module.clone() + &harness));
        assert_eq!(expected.lines().count(), 50 * 9);
        let outputs = THRESHOLDS.map(|threshold| vectorize(&module, batch as usize, &[threshold]));
        for (vectorized, threshold) in outputs.iter().zip(THRESHOLDS) {
            verify(&vectorized.output);
            assert!(execute(&(portable(&vectorized.output) + &harness)) == expected, "batch {batch} with {threshold}");
        }
        outputs[0].trees.len()
    });
    assert!(trees.sum::<usize>() > 1000);
}

#[test]
#[ignore = "needs LLVM 22"]
fn corpus_programs() {
    let trees = corpus().into_par_iter().map(|(name, module)| {
        let expected = execute(&module);
        let runs = [(1, THRESHOLDS[0]), (1, THRESHOLDS[1]), (2, THRESHOLDS[0])].map(|(target, threshold)| {
            let vectorized = vectorize(&module, target, &[threshold]);
            assert_eq!(execute(&portable(&vectorized.output)), expected, "{name} for target {target} with {threshold}");
            vectorized.trees.len()
        });
        runs[0]
    });
    assert!(trees.sum::<usize>() >= 20);
}

/// Vectorizes each file for these targets and with these thresholds, and returns how many trees that made.
fn verify_all(folder: &std::path::Path, settings: &[(usize, &str)]) -> usize {
    let count = |file: &std::path::PathBuf| {
        let module = std::fs::read_to_string(file).unwrap();
        let changed = settings
            .iter()
            .map(|&(target, threshold)| vectorize(&module, target, &[threshold]))
            .filter(|it| !it.trees.is_empty());
        changed.inspect(|vectorized| verify(&vectorized.output)).map(|vectorized| vectorized.trees.len()).sum::<usize>()
    };
    ir_files(folder).par_iter().map(count).sum()
}

#[test]
#[ignore = "needs LLVM 22 and the real suite"]
fn every_output_on_the_real_suite_is_valid() {
    assert!(verify_all(&folder_from("OPTRACK_REAL_SUITE"), &[(1, THRESHOLDS[0])]) > 1000);
}

#[test]
#[ignore = "needs LLVM 22 and ../shared/data"]
fn every_output_on_llvms_tests_is_valid() {
    let settings: Vec<_> =
        (0..VECTOR_TARGETS.len()).map(|target| (target, THRESHOLDS[target % 2])).chain([(1, THRESHOLDS[0])]).collect();
    assert!(verify_all(&folder_from("OPTRACK_TEST_DATA").join("llvm-tests/SLPVectorizer"), &settings) > 2000);
}

#[test]
#[ignore = "needs LLVM 22"]
fn debug_information_changes_no_decision_and_stays_valid() {
    let module = module_of(&(0..100).map(|seed| Kernel::new(seed, seed, true)).collect::<Vec<_>>());
    let [plain, described] =
        ["-passes=verify", "-passes=debugify"].map(|pass| vectorize(&tool("opt-22", &["-S", pass], &module), 1, &[]));
    verify(&described.output);
    assert!(described.output.contains("#dbg_value") && !plain.trees.is_empty());
    assert_eq!(plain.trees, described.trees);
}
