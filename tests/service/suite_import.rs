//! Suites of C and C++ sources, from `compile_commands.json` or from a captured build.

use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{execute, optrack, pluck, table_of};
use crate::toy_compiler::ToyProject;

/// A library and two programs. One header is generated, one is for clang alone, and one has its name in a macro.
fn project() -> ToyProject {
    let toy = ToyProject::new();
    for (name, text) in [
        (
            "project/include/lib.h",
            "#include \"config.h\"\n#ifdef __clang__\n#include \"clang.h\"\n#endif\nint twice(int);",
        ),
        ("project/include/clang.h", ""),
        ("project/include/unused.h", ""),
        ("project/src/private.h", "#define FACTOR 2"),
        ("project/src/lib.c", "#include <lib.h>\n#include PRIVATE\nint twice(int x) { return FACTOR * x; }"),
        (
            "project/tools/a.c",
            "#include <stdio.h>\n#include \"lib.h\"\nint main(void) { printf(\"%d\", twice(BASE)); }",
        ),
        ("project/tools/b.c", "int missing(void); int main(void) { return missing(); }"),
        ("project/build/config.h", "#define BASE 21"),
    ] {
        toy.write(name, text);
    }
    toy
}

fn bench(toy: &ToyProject, compilers: [&str; 2], suite: &str) -> Value {
    let args = ["--suite", suite, "--run", "--seconds", "0", "--format", "json", "-o", "new.json"];
    serde_json::from_str(&execute(optrack(toy.folder()).arg("bench").args(compilers).args(args)).success()).unwrap()
}

fn benchmarks(comparison: &Value, metric_name: &str) -> Vec<String> {
    let mut names: Vec<String> =
        serde_json::from_value(pluck(&table_of(comparison, metric_name)["rows"], "benchmark")).unwrap();
    names.sort();
    names
}

#[test]
fn an_imported_suite_needs_nothing_of_the_project() {
    let toy = project();
    let folder = toy.path("project/build");
    let flags = r#"-I. -I ../include '-DPRIVATE="private.h"' -O1 -Werror -fno-tree-vrp -MD -MF x.d"#;
    let entry = |file: &str| json!({"directory": folder, "file": file, "command": format!("ccache no-such-cc {flags} -c {file} -o x.o")});
    let assembly = json!({"directory": folder, "file": "x.S", "arguments": ["cc", "-c", "x.S"]});
    let entries =
        json!([entry("../src/lib.c"), entry("../tools/a.c"), entry("../tools/b.c"), entry("../src/lib.c"), assembly]);
    toy.write("project/build/compile_commands.json", &entries.to_string());
    let import = ["suite", "import", "project/build/compile_commands.json", "--out", "imported", "--name", "lib"];
    let said = execute(optrack(toy.folder()).args(import)).stderr;
    assert!(
        said.contains("are left out: -fno-tree-vrp.") && said.contains("no C or C++ file are left out: 1."),
        "{said}"
    );
    assert!(said.contains("so they are not run: b."), "{said}");
    assert!(said.ends_with("Imported 3 files as 3 benchmarks, with 1 complete program.\n"), "{said}");
    assert!(toy.path("imported/a/include/clang.h").exists() && !toy.path("imported/a/include/unused.h").exists());

    std::fs::remove_file(toy.path("project/build/config.h")).unwrap();
    let said = execute(optrack(toy.folder()).args(import.map(|word| word.replace("imported", "partial")))).stderr;
    assert!(said.contains("do not compile, and are left out: ") && said.contains("build the project first"), "{said}");
    assert!(said.contains("config.h") && said.contains("Imported 1 file "), "{said}");
    std::fs::remove_dir_all(toy.path("project")).unwrap();
    std::fs::rename(toy.path("imported"), toy.path("moved")).unwrap();
    let comparison = bench(&toy, ["cc", "cc -O0"], "moved");
    assert_eq!(comparison["failures"], json!([]));
    assert_eq!(benchmarks(&comparison, "run:size-text"), ["a", "b", "lib"]);
    assert_eq!(benchmarks(&comparison, "run:task-clock"), ["a"]);
    assert_eq!(table_of(&comparison, "size-text")["geomean"]["verdict"], "regressed");
    assert_eq!(serde_json::from_str::<Value>(&toy.read("new.json")).unwrap()["programs"]["a"]["output"]["text"], "42");
}

#[test]
fn a_faulty_database_is_refused_with_its_place_and_nothing_is_stored() {
    let toy = ToyProject::new();
    for (text, expected) in [
        ("[]", "no command compiles a C or C++ file"),
        (r#"[{"directory": "."}]"#, "[0]: has neither `arguments` nor `command`"),
        (r#"[{"directory": ".", "command": "cc 'a.c"}]"#, "[0].command: a quote is not closed"),
        (r#"[{"command": "cc a.c"}]"#, "missing field `directory`"),
        (r#"[{"directory": ".", "command": "cc -c a.c"}]"#, "a.c: the file does not exist"),
    ] {
        toy.write("compile_commands.json", text);
        execute(optrack(toy.folder()).args(["suite", "import", ".", "--out", "out"])).assert_error(expected);
        assert!(!toy.path("out").exists());
    }
}

#[test]
fn any_build_can_be_captured_as_sources() {
    let toy = project();
    let build = r#"cd project && $CC -Ibuild -Iinclude '-DPRIVATE="private.h"' src/lib.c tools/a.c -o a"#;
    let capture = ["suite", "capture", "--sources", "--out", "captured", "--name", "app", "--", "sh", "-c", build];
    let said = execute(optrack(toy.folder()).args(capture)).stderr;
    assert_eq!(said, "Imported 2 files as 1 benchmark, with 1 complete program.\n");
    std::fs::remove_dir_all(toy.path("project")).unwrap();
    toy.commit(1, "");
    let config = "suite = 'captured'\ncommand = ['cc', '{flags}', '-c', '{input}', '-o', '{output}']\n\
        link = ['cc', '{outputs}', '{flags}', '-o', '{program}']\nrun = ['{program}']";
    toy.write("optrack.toml", &format!("[projects.p]\nrepository = 'repo'\n[projects.p.configs.c]\n{config}"));
    let run: Value = serde_json::from_str(&execute(optrack(toy.folder()).arg("run")).success()).unwrap();
    assert_eq!(pluck(&run["results"], "file"), json!(["(link)", "(run)", "src/lib.c", "tools/a.c"]));
    assert_eq!(run["programs"]["app"]["output"]["text"], "42");
}

#[test]
#[ignore = "needs LLVM 22, g++ and CMake"]
fn a_cmake_project_with_cxx_lto_and_a_precompiled_header_suits_gcc_and_clang() {
    let toy = ToyProject::new();
    let lists = "cmake_minimum_required(VERSION 3.17)\nproject(p CXX)\nconfigure_file(name.h.in name.h)\n\
        add_library(words words.cpp)\ntarget_include_directories(words PUBLIC ${CMAKE_BINARY_DIR})\n\
        target_precompile_headers(words PRIVATE words.h)\nadd_executable(app main.cpp)\ntarget_link_libraries(app words)";
    // CMake cannot build in a folder with the toy's odd name.
    let folder = tempfile::TempDir::new().unwrap();
    for (name, text) in [
        ("CMakeLists.txt", lists),
        ("name.h.in", "#define NAME \"${PROJECT_NAME}\""),
        ("words.h", "#include <stdexcept>\n#include \"name.h\""),
        ("words.cpp", "template <int> void fail() { throw std::runtime_error(NAME); } template void fail<1>();"),
        (
            "main.cpp",
            "#include <cstdio>\ntemplate <int> void fail(); int main() { try { fail<1>(); } catch (...) { std::puts(\"caught\"); } }",
        ),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let options =
        ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON", "-DCMAKE_BUILD_TYPE=Release"];
    execute(Command::new("cmake").current_dir(folder.path()).args(["-B", "build"]).args(options)).success();
    execute(optrack(toy.folder()).args(["suite", "import", "--out", "imported"]).arg(folder.path().join("build")))
        .success();
    assert!(toy.read("imported/words/benchmark.toml").contains("\"-flto\""));
    drop(folder);
    let comparison = bench(&toy, ["gcc", "clang-22"], "imported");
    assert_eq!(comparison["failures"], json!([]));
    assert_eq!(benchmarks(&comparison, "run:size-text"), ["app", "words"]);
    assert_eq!(benchmarks(&comparison, "run:task-clock"), ["app"]);
}

#[test]
#[ignore = "needs the crates of the real suite"]
fn the_real_suites_drivers_print_their_expected_outputs() {
    let toy = ToyProject::new();
    let suite = execute(optrack(toy.folder()).args(["suite", "build", "real", "--sources"])).success();
    let has_driver =
        |entry: &std::fs::DirEntry| entry.path().join("expected.txt").metadata().is_ok_and(|file| file.len() > 0);
    assert_eq!(std::fs::read_dir(suite.trim()).unwrap().flatten().filter(has_driver).count(), 8);
    let bench = ["bench", "cc -O0", "cc -O1", "--suite", "real", "--run", "--seconds", "0", "--format", "json"];
    let output = execute(optrack(toy.folder()).args(bench).args(["--benchmark", "{bzip2,zlib}"])).success();
    let comparison: Value = serde_json::from_str(&output).unwrap();
    assert_eq!(comparison["failures"], json!([]));
    assert_eq!(benchmarks(&comparison, "run:task-clock"), ["bzip2", "zlib"]);
}
