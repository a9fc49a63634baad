//! `optrack measure`, by hand and as part of a config that names a whole build.

use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{execute, optrack, pluck, table_of};
use crate::toy_compiler::ToyProject;

fn with_project(build: &str) -> ToyProject {
    let toy = ToyProject::new();
    toy.commit(1, "");
    toy.write(
        "optrack.toml",
        &format!(
            "[projects.p]\nrepository = 'repo'\n[projects.p.configs.c]\nsuite = 'project'\nbuild = '''{build}'''\n"
        ),
    );
    toy.write("project/util.c", "int twice(int x) { return 2 * x; }");
    toy.write("project/src/main.c", "int twice(int); int main(void) { return twice(0); }");
    toy
}

fn results(toy: &ToyProject, args: &[&str]) -> Value {
    serde_json::from_str::<Value>(&execute(optrack(toy.folder()).arg("run").args(args)).success()).unwrap()["results"]
        .take()
}

#[test]
fn the_build_notices_nothing_and_its_folder_is_a_run() {
    let toy = with_project("");
    let measure = |out: &str, command: &[&str]| {
        execute(optrack(toy.folder()).args(["measure", "--out", out, "--"]).args(command))
    };
    let failed = measure("failed", &["sh", "-c", "echo out; echo err >&2; exit 7", "x.c"]);
    assert_eq!((failed.status, failed.stdout.as_str(), failed.stderr.as_str()), (7, "out\n", "err\n"));
    measure("asked", &["cc", "--version"]).success();
    assert!(!toy.path("asked").exists());

    for (out, level) in [("old", "-O2"), ("new", "-O2"), ("new", "-O0")] {
        for (source, object) in [("project/util.c", "util.o"), ("project/src/main.c", "main.o")] {
            measure(out, &["cc", level, "-c", source, "-o", object]).success();
        }
    }
    execute(Command::new("cc").current_dir(toy.folder()).args(["util.o", "main.o"])).success();
    let compare = ["compare", "old", "new", "--stat", "size-text", "--details", "--format", "json"];
    let comparison: Value = serde_json::from_str(&execute(optrack(toy.folder()).args(compare)).success()).unwrap();
    assert_eq!(pluck(&comparison["tables"][0]["rows"][0]["files"], "verdict"), json!(["regressed", "regressed"]));
}

#[test]
fn a_build_that_stops_half_way_is_no_speed_up() {
    let toy =
        with_project("{launcher} cc -c {suite}/util.c -o util.o && {launcher} cc -c {suite}/src/main.c -o main.o");
    assert_eq!(pluck(&results(&toy, &[]), "file"), json!(["main.o", "util.o"]));
    toy.write("project/util.c", "syntax error");
    let failed = execute(optrack(toy.folder()).arg("run"));
    failed.assert_error("every file failed");
    let results = serde_json::from_str::<Value>(&failed.stdout).unwrap()["results"].take();
    assert_eq!(pluck(&results, "file"), json!(["(build)", "util.o"]));
    assert!(results[0]["error"].as_str().unwrap().contains("syntax error") && results[1]["error"].is_string());
    execute(optrack(with_project("true").folder()).arg("run")).assert_error("measured no file");
}

#[test]
fn cargo_takes_it_as_its_wrapper() {
    let toy = with_project("cargo build --offline --manifest-path {suite}/Cargo.toml --target-dir .");
    toy.write("project/Cargo.toml", "[package]\nname = 'little'\nedition = '2021'\n[workspace]");
    toy.write("project/src/lib.rs", "pub fn f() {}");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(toy.path("project")).args(["build", "--offline", "--target-dir", "../target"]);
    cargo.env("RUSTC_WRAPPER", env!("CARGO_BIN_EXE_optrack")).env("OPTRACK_MEASURE_OUT", toy.path("out"));
    execute(cargo.env("OPTRACK_METER", "time")).success();
    assert!(
        execute(optrack(toy.folder()).args(["compare", "out", "out", "--stat", "size-file"]))
            .success()
            .contains("little")
    );

    let results = results(&toy, &[]);
    assert_eq!([pluck(&results, "benchmark"), pluck(&results, "file")], [json!(["little"]), json!(["src/lib.rs"])]);
    assert!(results[0]["metrics"]["size-file"].as_u64() > Some(0));
}

#[test]
#[ignore = "needs LLVM 22 and CMake"]
fn a_cmake_projects_targets_are_its_benchmarks() {
    let toy = with_project("cmake -S {suite} -DCMAKE_C_COMPILER=clang-22 -DCMAKE_C_FLAGS=-g && make -j2");
    toy.add_settings("", "timings = ['-ftime-trace={timings}']\nremarks = ['-foptimization-record-file={remarks}']");
    let lists = "add_library(util util.c)\nadd_executable(app src/main.c)\ntarget_link_libraries(app util)";
    toy.write("project/CMakeLists.txt", &format!("cmake_minimum_required(VERSION 3.17)\nproject(p C)\n{lists}"));
    let all = results(&toy, &[]);
    assert_eq!(
        [pluck(&all, "benchmark"), pluck(&all, "file")],
        [json!(["app", "app", "util"]), json!(["(link)", "src/main.c", "util.c"])]
    );
    assert!(
        all[2]["metrics"]["time.trace.Frontend"].as_f64() > Some(0.0)
            && all[2]["metrics"]["size-debug"].as_u64() > Some(0)
    );
    assert!(all[2]["metrics"].as_object().unwrap().keys().all(|name| !name.starts_with("remarks.inline")));
    let with_inlining = results(&toy, &["--args=-O2"]);
    assert_eq!(with_inlining[1]["metrics"]["remarks.inline.missed"], 1.0, "{with_inlining}");
    let settings = toy.read("optrack.toml");
    toy.add_settings("", "exclude = ['a*']");
    assert_eq!(pluck(&results(&toy, &[]), "benchmark"), json!(["util"]));
    toy.write("optrack.toml", &settings);
    let optimized = results(&toy, &["--benchmark", "util", "--args=-O2"]);
    assert_eq!(pluck(&optimized, "file"), json!(["util.c"]));
    assert!(optimized[0]["metrics"]["size-text"].as_u64() < all[2]["metrics"]["size-text"].as_u64());
}

const LINKING_BUILD: &str = "{launcher} cc -O2 -flto -c {suite}/util.c -o util.o && \
    {launcher} cc -O2 -flto -c {suite}/src/main.c -o main.o && {launcher} cc -O2 -flto main.o util.o -o app";

#[test]
fn the_gate_sees_a_program_grow_at_its_link_and_checks_what_it_prints() {
    let toy = with_project(LINKING_BUILD);
    toy.write(
        "project/src/main.c",
        "int twice(int), puts(const char *); int main(int n) { puts(TEXT); return twice(n - 1); }",
    );
    toy.write("project/app.out", "good\n");
    toy.replace_in_settings("-c {suite}/src", r#"-w '-DTEXT="good"' -c {suite}/src"#);
    toy.add_settings("", "programs.app = { run = ['./app'], expected = 'app.out' }");
    let run = |argument: &str| {
        execute(optrack(toy.folder()).args([
            "run",
            "--args",
            argument,
            "--fail-above",
            "1%",
            "--seconds",
            "0",
            "--format",
            "json",
        ]))
    };
    let grown = run("-fstack-protector-all");
    assert!(grown.status == 1 && grown.stderr.contains("the geomean of run:size-text"), "{}", grown.stderr);
    let comparison: Value = serde_json::from_str(&grown.stdout).unwrap();
    assert_eq!(pluck(&table_of(&comparison, "run:task-clock")["rows"], "benchmark"), json!(["app"]));

    let wrong = run(r#"'-DTEXT="bad"'"#);
    assert!(wrong.status == 1 && wrong.stderr.contains("app/(run) newly fails"), "{}", wrong.stderr);
    assert!(wrong.stdout.contains(r"- good\n+ bad"), "{}", wrong.stdout);
}

#[test]
#[ignore = "needs valgrind"]
fn a_parallel_build_is_timed_one_command_at_a_time_and_counted_apart_from_that() {
    let toy = with_project("for f in a b c; do {launcher} sh {suite}/cc.sh -c {suite}/util.c -o $f.o & done; wait");
    // valgrind preloads a library. A timed execution fails if it meets another execution.
    let alone = "case $LD_PRELOAD$(ls ../results/.slot-0 2>/dev/null) in '') mkdir busy || exit 1; sleep 0.1; rmdir busy;; esac";
    toy.write("project/cc.sh", &format!("{alone}\necho x > $4"));
    let results = results(&toy, &["--meter", "cachegrind"]);
    assert_eq!(pluck(&results, "file"), json!(["a.o", "b.o", "c.o"]));
    for metrics in pluck(&results, "metrics").as_array().unwrap() {
        assert!(metrics["wall-time"].as_f64() > Some(0.1) && !metrics["instructions:u"].is_null(), "{metrics}");
    }
}

#[test]
fn a_library_that_a_program_opens_is_checked_even_if_another_file_fails() {
    let build = "{launcher} cc -c {suite}/broken.c -o broken.o; {launcher} cc -w -shared -DN=1 {suite}/util.c -o plugin.so && \
        cc {suite}/src/main.c -ldl -o app";
    let toy = with_project(build);
    toy.write("project/broken.c", "syntax error");
    toy.write("project/util.c", "int number(void) { return N; }");
    let main = r#"void *plugin = dlopen("./plugin.so", RTLD_NOW); int (*number)(void) = dlsym(plugin, "number");"#;
    let main = format!(
        "#include <dlfcn.h>\n#include <stdio.h>\nint main() {{ {main} printf(\"%d\", number()); dlclose(plugin); }}"
    );
    toy.write("project/src/main.c", &main);
    toy.add_settings("", "programs.app.run = ['./app']");
    let args = ["run", "--args", "-DN=2", "--fail-above", "1%", "--seconds", "0", "--base-output", "old", "-o", "new"];
    let gated = execute(optrack(toy.folder()).args(args));
    assert!(gated.status == 1 && gated.stderr.contains("app/(run) newly fails"), "{}", gated.stderr);
    let [old, new] =
        ["old", "new"].map(|file| serde_json::from_str::<Value>(&toy.read(file)).unwrap()["programs"].take());
    assert_ne!(old["app"]["digest"], new["app"]["digest"]);
}
