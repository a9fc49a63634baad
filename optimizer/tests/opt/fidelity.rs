//! LLVM sees no difference between what we read and what we write, and accepts what the passes make.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::properties::optimize;
use crate::support::{DFA, NO_EARLY_EXIT, UNLIMITED, in_package, ir_files, tool};

pub fn verify(module: &str) {
    tool("opt-22", &["-passes=verify", "-disable-output", "-disable-upgrade-debug-info"], module);
}

/// Returns the module as LLVM prints it, without the comments that list predecessors.
fn as_llvm_sees(module: &str) -> Vec<String> {
    let printed = tool("opt-22", &["-S"], module);
    printed.lines().map(|line| line.split("; preds = ").next().unwrap().to_owned()).collect()
}

/// Checks that nothing is lost, and that what the pass makes of the module is valid.
fn check(name: &str, module: &str, flags: &[&str]) {
    let output = optrack_opt::optimize(module.as_bytes(), &[]).unwrap_or_else(|error| panic!("{name}: {error}"));
    let output = String::from_utf8(output).unwrap();
    let expected = as_llvm_sees(module);
    let found = as_llvm_sees(&output);
    assert!(expected == found, "{name}: {:?}", expected.iter().zip(&found).find(|(a, b)| a != b));
    let threaded = optimize(module, flags);
    if threaded != module {
        verify(&threaded);
    }
}

fn check_files(folder: &Path, flags: &[&str]) {
    ir_files(folder).par_iter().for_each(|file| {
        check(&file.to_string_lossy(), &String::from_utf8_lossy(&std::fs::read(file).unwrap()), flags)
    });
}

pub fn folder_from(variable: &str) -> PathBuf {
    std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set")).into()
}

#[test]
#[ignore = "needs LLVM 22 and the shared data"]
fn llvms_own_tests() {
    check_files(&folder_from("OPTRACK_TEST_DATA").join("llvm-tests"), &UNLIMITED);
}

#[test]
#[ignore = "needs LLVM 22 and the real suite"]
fn real_suite() {
    check_files(&folder_from("OPTRACK_REAL_SUITE"), &[DFA, NO_EARLY_EXIT]);
}

#[test]
#[ignore = "needs LLVM 22"]
fn file_tests() {
    check_files(&in_package("tests/files"), &UNLIMITED);
}

#[test]
#[ignore = "needs LLVM 22"]
fn what_clang_writes() {
    let targets: [&[&str]; 5] = [
        &["--target=x86_64-linux-gnu"],
        &["--target=aarch64-linux-gnu", "-march=armv9-a"],
        &["--target=riscv64-linux-gnu", "-march=rv64gcv"],
        &["--target=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-nogpulib"],
        &["--target=x86_64-windows-msvc"],
    ];
    let mut jobs = Vec::new();
    for level in ["-O0", "-O1", "-O2", "-O3"] {
        for debug in ["-g0", "-g"] {
            jobs.extend(targets.iter().flat_map(|&target| {
                ["features.c", "features.cpp"].map(|file| (file, [target, &[level, debug]].concat()))
            }));
            jobs.push(("library.cpp", vec![level, debug, "-fno-discard-value-names"]));
        }
    }
    jobs.par_iter().for_each(|(file, flags)| {
        let path = in_package("tests/samples").join(file);
        let standard = if file.ends_with(".c") { "-std=gnu23" } else { "-std=c++20" };
        let module = tool(
            "clang-22",
            &[&flags[..], &[standard, "-w", "-S", "-emit-llvm", "-o-", path.to_str().unwrap()]].concat(),
            "",
        );
        check(&format!("{file} {flags:?}"), &module, &UNLIMITED);
    });
}

#[test]
#[ignore = "needs LLVM 22"]
fn what_rustc_writes() {
    let settings =
        ["-Copt-level=0", "-Copt-level=3"].map(|level| [[level, "-Cdebuginfo=0"], [level, "-Cdebuginfo=2"]]).concat();
    settings.par_iter().for_each(|flags| {
        // rustc keeps its output in a file even on the way to standard output, so each run needs its own folder.
        let folder = tempfile::tempdir().unwrap();
        let source = in_package("tests/samples/library.rs");
        let paths = ["--out-dir", folder.path().to_str().unwrap(), source.to_str().unwrap()];
        let module = tool(
            "rustc",
            &[&["--edition=2024", "--emit=llvm-ir=-", "-Ccodegen-units=1"][..], flags, &paths].concat(),
            "",
        );
        check(&format!("rustc {flags:?}"), &module, &UNLIMITED);
    });
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_corpus_is_threaded_alike_with_and_without_debug_information() {
    let sources = ir_files(&in_package("../benchsuite")).into_par_iter().map(|file| file.with_extension("c"));
    sources.filter(|source| source.exists()).for_each(|source| {
        let module = tool("clang-22", &["-O2", "-g", "-S", "-emit-llvm", "-o-", source.to_str().unwrap()], "");
        let strip = |module: &str| tool("opt-22", &["-S", "-strip-debug"], module);
        let output = optimize(&module, &[DFA, NO_EARLY_EXIT]);
        verify(&output);
        let stripped_first = optimize(&strip(&module), &[DFA, NO_EARLY_EXIT]);
        assert!(as_llvm_sees(&strip(&output)) == as_llvm_sees(&strip(&stripped_first)), "{}", source.display());
    });
}
