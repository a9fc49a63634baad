//! The flags, the files they name, and the exit status.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::support::{BOTH, DFA, Finished, NO_EARLY_EXIT, OURS, in_package, ir_files, run};

const MACHINE: &str = include_str!("../files/dfa/constants.ll");

fn opt(folder: &Path, args: &[&str], input: &str) -> Finished {
    run(Command::new(OURS).current_dir(folder).args(args), input)
}

fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap_or_else(|cause| panic!("{cause}: {text}"))
}

#[test]
fn every_spelling_gives_the_same_output() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("in.ll", MACHINE);
    write("inner", "\u{feff}# saved on Windows\r\n'-passes=dfa-jump-threading'\r\n\r\n-dfa-cost-threshold 50\r\n");
    write("outer", "-S @inner in.ll");
    let expected = opt(folder.path(), &[DFA], MACHINE).stdout;
    assert!(expected.contains(".jt"));
    let spellings: [&[&str]; 6] = [
        &["-S", DFA, "in.ll", "-o", "-"],
        &["--S", "--passes", "dfa-jump-threading", "-", "--o=-"],
        &["-passes=module(function(dfa-jump-threading),verify)", "-verify-each", "-j", "2"],
        &["-p", "dfa-jump-threading", "-dfa-early-exit-heuristic", "-mcpu=znver4", "-mattr", "-avx,+sse2"],
        &[DFA, "-dfa-max-num-paths=0", "--dfa-max-num-paths=200", "-dfa-early-exit-heuristic=0"],
        &["@outer", "-f", "-disable-verify", "-pass-remarks-format=yaml", "-pass-remarks-analysis=."],
    ];
    for args in spellings {
        let finished = opt(folder.path(), args, MACHINE);
        assert_eq!((finished.stdout.as_str(), finished.stderr.as_str()), (expected.as_str(), ""), "{args:?}");
    }
    let from_windows = opt(folder.path(), &[DFA], &format!("\u{feff}{}", MACHINE.replace('\n', "\r\n")));
    assert_eq!(from_windows.stdout.replace('\r', ""), expected);
}

#[test]
fn mistakes_exit_with_2_and_say_what_is_wrong() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("loop"), "@loop").unwrap();
    let cases = [
        ("-passes=licm", "there is no pass `licm`"),
        ("-passes=default<O2>", "there is no pass `default`. optrack-opt has only these of opt's passes"),
        ("-passes=function(loop-mssa(licm),verify)", "there is no pass `loop-mssa`"),
        ("-print-after-all", "there is no flag -print-after-all. optrack-opt has only some of opt's flags"),
        ("-o=out.bc", "-o out.bc: optrack-opt writes no bitcode"),
        ("-dfa-cost-treshold=3", "--dfa-cost-threshold"),
        ("-dfa-cost-threshold=high", "invalid value 'high'"),
        ("-dfa-max-cloned-rate=nan", "0 or more"),
        ("-pass-remarks=(", "--pass-remarks"),
        ("-mtriple=\"", "expected a triple"),
        ("-O2", "as in -passes="),
        ("--dfa-jump-threading", "as in -passes="),
        ("-passes=function(verify", "lacks a name or a parenthesis"),
        ("-passes=verify,,verify", "lacks a name"),
        ("-j0", "invalid value '0'"),
        ("missing.ll", "cannot read missing.ll"),
        ("@missing", "cannot read @missing"),
        ("@loop", "nest more than 16 deep"),
        ("-o=missing/out.ll", "cannot write missing/out.ll"),
    ];
    for (argument, expected) in cases {
        let finished = opt(folder.path(), &[argument], MACHINE);
        assert!(finished.code == Some(2) && finished.stderr.contains(expected), "{argument}: {}", finished.stderr);
        assert!(!finished.stderr.contains("'-- "), "{argument}: {}", finished.stderr);
    }
}

#[test]
fn a_failed_run_leaves_the_old_output_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("out.ll"), "old").unwrap();
    let late_error = crate::machines::program(0..100, false) + "define void @last() { ret i32 0 }";
    assert_eq!(opt(folder.path(), &["-o", "out.ll"], &late_error).code, Some(2));
    assert_eq!(opt(folder.path(), &[], &late_error).stdout, "");
    assert_eq!(opt(folder.path(), &["-o", "out.ll", "-disable-output"], MACHINE).code, Some(0));
    assert_eq!(fs::read_to_string(folder.path().join("out.ll")).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    fs::set_permissions(folder.path().join("out.ll"), fs::Permissions::from_mode(0o600)).unwrap();
    assert_eq!(opt(folder.path(), &["-o", "out.ll"], MACHINE).code, Some(0));
    assert_eq!(opt(folder.path(), &["out.ll", "-o", "out.ll"], "").code, Some(0));
    assert_eq!(fs::metadata(folder.path().join("out.ll")).unwrap().permissions().mode() & 0o777, 0o600);
    assert!(fs::read_to_string(folder.path().join("out.ll")).unwrap().contains("switch"));
}

#[test]
fn counters_timers_and_remarks() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let args = [
        DFA,
        "-stats-json",
        "-time-passes",
        "-info-output-file=stats",
        "-pass-remarks-output=remarks",
        "-pass-remarks=slp",
    ];
    assert_eq!(opt(folder.path(), &args, MACHINE).stderr, "");
    assert_eq!(json(&read("stats"))["dfa-jump-threading.NumTransforms"], 1);
    assert!(json(&read("stats"))["time.pass.dfa-jump-threading.wall"].is_f64());
    assert!(read("remarks").starts_with("--- !Passed\nPass: dfa-jump-threading\nName: JumpThreaded\n"));

    let tables = opt(folder.path(), &[DFA, "-stats", "-time-passes"], MACHINE).stderr;
    assert!(
        tables.contains("1 dfa-jump-threading.NumTransforms - Switches threaded")
            && tables.contains("%)  dfa-jump-threading\n")
    );
    assert_eq!(json(&opt(folder.path(), &[DFA, "-stats-json"], "").stderr)["dfa-jump-threading.NumPaths"], 0);
}

#[test]
fn mtriple_sets_the_triple() {
    for input in ["", "target triple = \"x86_64-pc-linux-gnu\"\n"] {
        assert_eq!(opt(Path::new("."), &["-mtriple=riscv64"], input).stdout, "target triple = \"riscv64\"\n");
    }
}

#[test]
fn each_flag_moves_the_corpus_counters() {
    let files = ir_files(&in_package("../benchsuite"));
    let paths = |flag: &str| -> u64 {
        let stats = files.iter().map(|file| {
            opt(Path::new("."), &[DFA, flag, "-stats-json", "-disable-output", file.to_str().unwrap()], "").stderr
        });
        stats.map(|stats| json(&stats)["dfa-jump-threading.NumPaths"].as_u64().unwrap()).sum()
    };
    let default = paths("-S");
    for flag in [NO_EARLY_EXIT, "-dfa-cost-threshold=400"] {
        assert!(paths(flag) > default, "{flag}");
    }
    for flag in ["path-length=4", "num-visited-paths=10", "num-paths=5", "cloned-rate=1", "out-use-blocks=2"] {
        assert!(paths(&format!("-dfa-max-{flag}")) < default, "{flag}");
    }
}

#[test]
#[ignore = "needs valgrind"]
fn two_executions_count_the_same_instructions() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out.ll");
    let count = || {
        let mut command = Command::new("valgrind");
        command.args(["--tool=cachegrind", "--cachegrind-out-file=/dev/null", OURS, BOTH]);
        let report = run(command.arg(in_package("../benchsuite/pixel/kernels.ll")).arg("-o").arg(&output), "").stderr;
        std::fs::remove_file(&output).unwrap();
        report.lines().find_map(|line| Some(line.split_once("refs:")?.1.to_owned())).unwrap()
    };
    let first = count();
    assert_eq!([count(), count(), count()], [first.as_str(); 3]);
}
