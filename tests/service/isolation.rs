//! A measurement must not be distorted by compiler caches, valgrind's quirks, a full disk, or processes that escape.

use std::process::Command;

use serde_json::{Value, json};

use crate::database::Database;
use crate::harness::{ChildProcess, CommandOutput, Server, eventually, execute, optrack, pluck};
use crate::system_fixtures::SmallDisk;
use crate::toy_compiler::ToyProject;

fn run(toy: &ToyProject, meter: &str) -> CommandOutput {
    execute(optrack(toy.folder()).args(["run", "--meter", meter, "--benchmark", "lib"]).env("PATH", toy.search_path()))
}

fn result_of(finished: CommandOutput) -> Value {
    serde_json::from_str::<Value>(&finished.stdout).expect(&finished.stderr)["results"][0].take()
}

fn with_command(command: &str) -> ToyProject {
    let toy = ToyProject::new();
    toy.replace_in_settings(r#"["sh", "{checkout}/built.sh", "{input}", "{output}", "{stats}"]"#, command);
    toy.write("suite/lib/lib.c", "int twice(int x) { return 2 * x; }");
    toy.commit(1, "");
    toy
}

#[test]
fn a_process_in_a_session_of_its_own_keeps_to_the_limits_and_ends_with_its_file() {
    let toy = ToyProject::new();
    toy.add_settings("", "timeout_seconds = 2\nmemory_mib = 100");
    toy.write("hang.sh", &toy.hang());
    let hang = format!("setsid sh '{}'", toy.path("hang.sh").display());
    toy.commit(1, &hang);
    assert!(result_of(run(&toy, "time"))["error"].as_str().unwrap().contains("time limit") && !toy.is_hanging());

    std::fs::remove_file(toy.path("pid")).unwrap();
    let pid = toy.path("pid").display().to_string();
    toy.commit(1, &format!("rm -f '{pid}'; ({hang} &); while [ ! -e '{pid}' ]; do sleep 0.01; done"));
    assert!(result_of(run(&toy, "time"))["error"].is_null() && !toy.is_hanging());

    toy.replace_in_settings("timeout_seconds = 2", "timeout_seconds = 60");
    toy.commit(1, "setsid sh -c 'head -c 200000000 /dev/zero | tail | sleep 600'");
    assert!(result_of(run(&toy, "time"))["error"].as_str().unwrap().contains("memory limit"));
}

#[test]
fn statistics_that_stay_empty_are_explained() {
    let toy = ToyProject::new();
    toy.commit(1, r#"cat "$1" > "$2"; exit"#);
    assert!(run(&toy, "time").stderr.contains("only with both -stats and -stats-json"));
    toy.commit(1, "");
    assert!(!run(&toy, "time").stderr.contains("-stats"));
}

#[test]
#[ignore = "needs valgrind and ccache"]
fn neither_a_compiler_cache_nor_a_valgrindrc_changes_a_count() {
    let count = |compiler: &str| {
        let toy = with_command(&format!(
            "[{compiler}, '-c', '{{input}}', '-o', '{{output}}']\nenv = {{ CCACHE_DIR = '{{checkout}}/cache' }}"
        ));
        toy.write("repo/.valgrindrc", "--leak-check=full");
        toy.script("bin/sccache", "exit 1");
        result_of(run(&toy, "cachegrind"))["metrics"]["instructions:u"][0].as_f64().unwrap()
    };
    let plain = count("'gcc'");
    for cached in ["'ccache', 'gcc'", "'sccache', 'gcc'"] {
        assert!((0.99..1.5).contains(&(count(cached) / plain)), "{cached}");
    }
}

#[test]
#[ignore = "needs valgrind and LLVM 22"]
fn native_means_the_real_processor_under_valgrind_too() {
    for compiler in ["gcc", "clang-22"] {
        let toy = ToyProject::new();
        toy.write("a.c", "void f(long *restrict a, long *b) { for (int i = 0; i < 64; i++) a[i] *= b[i]; }");
        // Each execution adds the checksum of its output to a file.
        toy.script(
            "bin/wrapper",
            &format!(r#"{compiler} "$@" || exit; case $* in *-O3*) cksum < a.s >> targets;; esac"#),
        );
        let compile = ["wrapper", "-march=native", "-O3", "-S", "a.c", "-o", "a.s"];
        let mut measure = optrack(toy.folder());
        measure.args(["measure", "--meter", "cachegrind", "--out", "out", "--"]).args(compile);
        execute(measure.env("PATH", toy.search_path())).success();
        let targets = toy.read("targets");
        assert!(targets.lines().count() >= 3 && targets.lines().all(|line| targets.starts_with(line)), "{targets}");
    }
}

#[test]
#[ignore = "needs valgrind"]
fn two_executions_of_the_built_in_optimizer_count_the_same_instructions() {
    let count = || {
        let mut valgrind = Command::new("valgrind");
        valgrind.args(["--tool=cachegrind", "--cachegrind-out-file=/dev/null", env!("CARGO_BIN_EXE_optrack"), "opt"]);
        valgrind.args(["-passes=slp-vectorizer", concat!(env!("CARGO_MANIFEST_DIR"), "/benchsuite/pixel/kernels.ll")]);
        let outcome = execute(&mut valgrind);
        let count = outcome.stderr.lines().find_map(|line| Some(line.split_once("refs:")?.1.to_owned()));
        assert!(outcome.success().contains(" x "));
        count.unwrap()
    };
    let first = count();
    assert_eq!([count(), count(), count()], [first.as_str(); 3]);
}

#[test]
#[ignore = "needs valgrind"]
fn a_build_keeps_the_output_of_a_native_execution() {
    let toy = ToyProject::new();
    toy.write("a.c", "");
    let compile = ["sh", "-c", r#"echo "$LD_PRELOAD" > "$2""#, "a.c", "-o", "a.o"];
    execute(optrack(toy.folder()).args(["measure", "--meter", "cachegrind", "--out", "out", "--"]).args(compile))
        .success();
    assert_eq!(toy.read("a.o"), "\n");
}

#[test]
#[ignore = "needs valgrind and LLVM 22"]
fn a_compiler_that_valgrind_cannot_run_is_timed_and_not_failed() {
    let toy = with_command("['{checkout}/compiler', '{input}']");
    // valgrind gives up on a program that executes an instruction which it does not know, as this one does under it.
    let source = r#"#include <stdlib.h>
        int main(void) { if (getenv("LD_PRELOAD")) __builtin_trap(); }"#;
    toy.write("main.c", source);
    execute(Command::new("clang-22").current_dir(toy.folder()).args(["-g", "main.c", "-o", "repo/compiler"])).success();
    let automatic = run(&toy, "auto");
    let is_counted_by_hardware = automatic.stderr.contains("Meter: hardware");
    assert!(is_counted_by_hardware || automatic.stderr.contains("with the meter `time`"), "{}", automatic.stderr);
    assert!(result_of(automatic)["metrics"]["task-clock"].is_number());
    run(&toy, "cachegrind").assert_error("valgrind cannot run this compiler");
}

#[tokio::test]
#[ignore = "needs mount"]
async fn a_workers_full_disk_fails_no_commit_and_costs_no_try() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let disk = SmallDisk::mount();
    toy.write("repo/build.sh", "head -c 20000000 /dev/zero > big || { rm big; exit 1; }; cp cc.sh built.sh");
    let hash = toy.commit(1, "");
    std::fs::write(disk.path().join("ballast"), vec![1; 20 << 20]).unwrap();
    let server = Server::start_in(toy.folder(), &database, &["--workers", "0"]);
    let _worker = ChildProcess::start(server.worker(toy.folder()).arg("--work-dir").arg(disk.path()));
    let says_why = async || server.jobs("queued").await.iter().any(|job| job["log"].to_string().contains("is full"));
    eventually("the job is handed back", says_why).await;
    disk.empty();
    server.wait_until_idle(&hash).await;
    assert_eq!(pluck(&server.jobs("done").await.into(), "tries"), json!([0]));
}
