//! `optrack suite capture`, with a stand-in for clang and then with real tools.

use std::process::Command;

use crate::capture_fixture::CaptureFixture;
use crate::harness::execute;

const TO_IR: &str = "-w|-Qunused-arguments|-S|-emit-llvm";

fn touch(fixture: &CaptureFixture, sources: &[&str]) {
    for name in sources {
        fixture.write(&format!("app/{name}"), "");
    }
}

#[test]
fn the_ir_gets_the_builds_flags_but_not_its_outputs() {
    let fixture = CaptureFixture::with_fake_clang();
    touch(&fixture, &["a.c", "b c.cpp", "d.cc", "e.inc", "forced.c", "start.S"]);
    fixture.write("app/outer", "-DQ='\"x y\"' -DH=#\\ 1\n@inner");
    fixture.write("app/inner", "\"b c.cpp\" -oprog");
    let build = "$CC -O1 -MD -MF a.d -MT t.c -Wp,-MMD,k.d -include forced.c -c a.c -o a.o
        $CXX @outer d.cc a.o start.S -lm
        $CC -x c e.inc -x none a.o
        echo said; echo warned >&2";
    let captured = fixture.capture(&["--ir-flags", "-O2 '-DA=b c'"], build);
    assert_eq!(captured.stderr, "warned\nCaptured 4 files in ../suite/app\n");
    assert_eq!(captured.success(), "said\n");

    assert_eq!(fixture.suite(), ["app/a.ll", "app/b c.ll", "app/d.ll", "app/e.ll"]);
    assert_eq!(fixture.read("suite/app/a.ll"), format!("-O1|-include|forced.c|-O2|-DA=b c|{TO_IR}|a.c|"));
    let cxx = format!("--driver-mode=g++|-DQ=\"x y\"|-DH=# 1|-lm|-O2|-DA=b c|{TO_IR}|b c.cpp|");
    assert_eq!(fixture.read("suite/app/b c.ll"), cxx);
    assert_eq!(fixture.read("suite/app/e.ll"), format!("-O2|-DA=b c|{TO_IR}|-x|c|e.inc|"));
    assert!(
        fixture.read("calls").starts_with("-O1|-MD|-MF|a.d|-MT|t.c|-Wp,-MMD,k.d|-include|forced.c|-c|a.c|-o|a.o\n")
    );
}

#[test]
fn names_do_not_depend_on_the_order_of_the_build() {
    let fixture = CaptureFixture::with_fake_clang();
    touch(&fixture, &["x/util.c", "y/util.c", "lib.c"]);
    let steps = ["x/util.c", "y/util.c", "lib.c -o 1.o", "lib.c -o 2.o -fPIC", "lib.c -o 3.o"];
    let steps = steps.map(|step| format!("$CC -c {step}"));
    let backwards = Vec::from_iter(steps.iter().rev().cloned());
    for build in [steps.join("\n"), backwards.join("\n"), steps.join(" & ") + " & wait"] {
        fixture.capture(&[], &build).success();
        assert_eq!(fixture.suite(), ["app/lib.2.ll", "app/lib.ll", "app/x-util.ll", "app/y-util.ll"]);
        assert!(fixture.read("suite/app/lib.2.ll").starts_with("-fPIC|"));
        assert!(fixture.read("suite/app/y-util.ll").ends_with("|y/util.c|"));
    }
}

#[test]
fn a_capture_replaces_only_its_own_earlier_one() {
    let fixture = CaptureFixture::with_fake_clang();
    touch(&fixture, &["a.c", "b.c"]);
    fixture.write("suite/mine/kept.ll", "");
    fixture.capture(&[], "$CC a.c; CARGO_PKG_NAME=z-sys $CC a.c").success();
    fixture.capture(&[], "$CC b.c").success();
    fixture.capture(&["--name", "one"], "CARGO_PKG_NAME=z-sys $CC b.c").success();
    fixture.capture(&["--name", "mine"], "$CC b.c").assert_error("mine exists and is not from a capture");
    fixture.capture(&[], "$CC a.c; CARGO_PKG_NAME=mine $CC b.c").assert_error("mine exists and is not from a capture");
    assert_eq!(fixture.suite(), ["app/b.ll", "mine/kept.ll", "one/b.ll", "z-sys/a.ll"]);
}

#[test]
fn a_failure_says_why_and_stores_nothing() {
    let fixture = CaptureFixture::with_fake_clang();
    touch(&fixture, &["a.c", "broken.c", "no-ir.c", "conftest.c", "flag_check.c", "CMakeScratch/try/src.c"]);
    fixture.write("app/loop", "@loop");
    let probes = "$CC conftest.c; $CC -c flag_check.c; $CC -E a.c; $CC -MM a.c; $CC a.o; $CC -x c /dev/null
        cd CMakeScratch/try; $CC -c src.c";
    for (build, expected) in [
        ("$CC a.c; $CC broken.c", "broken.c:1: error\nerror: the build ended with exit status: 7"),
        ("$CC a.c; $CC no-ir.c 2>/dev/null || true", "no-ir.c: clang ended with exit status: 1.\nunknown flag"),
        ("$CC @loop", "response files nest more than 32 deep at loop"),
        ("true", "never ran CC or CXX. Either it is up to date"),
        (probes, "only to test the compiler"),
    ] {
        fixture.capture(&[], build).assert_error(expected);
    }
    fixture.capture(&["--name", "../x"], "true").assert_error("must be a folder's name");
    fixture.capture(&["--ir-flags", "'-O2"], "true").assert_error("--ir-flags");
    fixture.capture(&["--clang", "true"], "true").assert_error("is not clang");
    fixture.capture(&["--clang", "clang-0"], "true").assert_error("cannot find the clang clang-0");
    let capture = |out, program| execute(&mut fixture.optrack(&["suite", "capture", "--out", out, "--", program]));
    capture("../suite", "no-such-make").assert_error("cannot start no-such-make");
    capture("a.c/suite", "true").assert_error("cannot write the suite");
    assert!(!fixture.path("suite").exists());
}

const MAIN: &str = "#include \"shared.h\"\nint one(void), two(void);\nint main(void) { return one() + two() - SUM; }";

fn write_program(fixture: &CaptureFixture) {
    fixture.write("app/shared.h", "");
    fixture.write("app/main.c", MAIN);
    fixture.write("app/a/util.c", "int one(void) { return 1; }");
    fixture.write("app/b/util.cpp", "#include <string>\nextern \"C\" int two() { return std::string(\"ab\").size(); }");
}

/// The program that the build made works, and so does one made of the IR.
fn check_program(fixture: &CaptureFixture, program: &str) {
    assert_eq!(fixture.suite(), ["app/a-util.ll", "app/b-util.ll", "app/main.ll"]);
    let mut link = Command::new("clang++-22");
    execute(link.current_dir(fixture.path("suite")).args(fixture.suite()).args(["-o", "../from-ir"])).success();
    for program in [program, "from-ir"] {
        execute(&mut Command::new(fixture.path(program))).success();
    }
}

#[test]
#[ignore = "needs clang-22 and make"]
fn make_is_captured() {
    let fixture = CaptureFixture::new();
    write_program(&fixture);
    let rules =
        "CFLAGS = -DSUM=3 -Werror -MD -MF $@.d\nprog: main.o a/util.o\n\t$(CXX) -Werror $^ b/util.cpp -lm -o $@\n";
    fixture.write("app/Makefile", rules);
    fixture.capture(&["--ir-flags=-O2"], "make -j4").success();
    check_program(&fixture, "app/prog");
    assert_eq!(fixture.read("app/main.o.d"), "main.o: main.c shared.h\n");
    assert!(!fixture.read("suite/app/main.ll").contains("optnone"));
    fixture.capture(&[], "make").assert_error("up to date (clean it first)");
}

#[test]
#[ignore = "needs clang-22, CMake and make"]
fn cmake_is_captured_without_its_probes() {
    for fixture in [CaptureFixture::named("plain"), CaptureFixture::named("with space")] {
        write_program(&fixture);
        fixture.write("app/try.c", "int main(void) { return 0; }");
        let lists = "cmake_minimum_required(VERSION 3.16)
            project(app C CXX)
            include(CheckIncludeFile)
            check_include_file(stdio.h HAS_STDIO)
            try_compile(WORKS ${CMAKE_BINARY_DIR}/try ${CMAKE_SOURCE_DIR}/try.c)
            add_executable(prog main.c a/util.c b/util.cpp)
            target_compile_definitions(prog PRIVATE SUM=3)";
        fixture.write("app/CMakeLists.txt", lists);
        fixture.capture(&[], "cmake -B build").assert_error("the command only configures");
        fixture.capture(&[], "cmake --build build -j 4").success();
        check_program(&fixture, "app/build/prog");
        // The compiler that CMake remembers still works when no capture is under way.
        execute(Command::new("cmake").arg("--build").arg(fixture.path("app/build")).arg("--clean-first")).success();
    }
}

#[test]
#[ignore = "needs clang-22 and cargo"]
fn cargo_is_captured_by_package() {
    let fixture = CaptureFixture::new();
    // Building optrack has left `cc` in cargo's cache.
    let manifest = "[package]\nname = 'tiny-sys'\nedition = '2021'\n[build-dependencies]\ncc = '1'\n[workspace]";
    fixture.write("app/Cargo.toml", manifest);
    fixture.write("app/Cargo.lock", include_str!("../../Cargo.lock"));
    fixture
        .write("app/src/main.rs", r#"extern "C" { fn one() -> i32; } fn main() { println!("{}", unsafe { one() }) }"#);
    let script = r#"fn main() { cc::Build::new().flag_if_supported("-fwrapv").file("one.c").compile("one") }"#;
    fixture.write("app/build.rs", script);
    fixture.write("app/one.c", "int one(void) { return 1; }");
    assert_eq!(fixture.capture(&[], "cargo run --offline --target-dir target").success(), "1\n");
    assert_eq!(fixture.suite(), ["tiny-sys/one.ll"]);
    assert!(fixture.read("suite/tiny-sys/one.ll").contains("@one()"));
}
