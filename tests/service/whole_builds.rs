//! `optrack measure`, by hand and as part of a config that names a whole build.

use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{execute, optrack, pluck};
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
    toy.add_settings("", "timings = ['-ftime-trace={timings}']");
    let lists = "add_library(util util.c)\nadd_executable(app src/main.c)\ntarget_link_libraries(app util)";
    toy.write("project/CMakeLists.txt", &format!("cmake_minimum_required(VERSION 3.17)\nproject(p C)\n{lists}"));
    let all = results(&toy, &[]);
    assert_eq!(
        [pluck(&all, "benchmark"), pluck(&all, "file")],
        [json!(["app", "util"]), json!(["src/main.c", "util.c"])]
    );
    assert!(
        all[1]["metrics"]["time.trace.Frontend"].as_f64() > Some(0.0)
            && all[1]["metrics"]["size-debug"].as_u64() > Some(0)
    );
    let settings = toy.read("optrack.toml");
    toy.add_settings("", "exclude = ['a*']");
    assert_eq!(pluck(&results(&toy, &[]), "benchmark"), json!(["util"]));
    toy.write("optrack.toml", &settings);
    let optimized = results(&toy, &["--benchmark", "util", "--args=-O2"]);
    assert_eq!(pluck(&optimized, "file"), json!(["util.c"]));
    assert!(optimized[0]["metrics"]["size-text"].as_u64() < all[1]["metrics"]["size-text"].as_u64());
}
