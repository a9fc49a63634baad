//! `optrack profile`, on compilers that are written in C, C++ and Rust.

use serde_json::{Value, json};

use crate::c_compiler::{self, NO_CHECK, SLOW_CHECK};
use crate::harness::{execute, optrack, pluck};
use crate::toy_compiler::ToyProject;

fn profile(toy: &ToyProject, options: &[&str]) -> String {
    execute(optrack(toy.folder()).args(["profile", "HEAD~", "HEAD"]).args(options)).success()
}

fn profile_as_json(toy: &ToyProject) -> Value {
    serde_json::from_str(&profile(toy, &["--format", "json"])).unwrap()
}

fn gain(function: &Value) -> i64 {
    function["to"].as_i64().unwrap() - function["from"].as_i64().unwrap()
}

#[test]
#[ignore = "needs valgrind"]
fn the_slower_function_leads_although_a_larger_one_was_inlined_and_a_stripped_compiler_gets_advice() {
    let toy = c_compiler::project();
    c_compiler::commit(&toy, false, NO_CHECK);
    c_compiler::commit(&toy, true, SLOW_CHECK);
    let report = profile_as_json(&toy);
    assert_eq!(pluck(&report["files"], "file"), json!(["big.txt"]));
    let first = &report["functions"][0];
    assert_eq!(
        (&first["name"], &first["path"], &first["touched"]),
        (&json!("check"), &json!(["main", "compile"]), &json!(true))
    );
    assert_eq!(first["source"], json!({"file": "cc.c", "line": 11}));
    assert!((1_000_000..2_500_000).contains(&gain(first)), "{first}");
    let compile =
        report["functions"].as_array().unwrap().iter().find(|function| function["name"] == "compile").unwrap();
    assert_eq!(compile["includes"], json!(["scan"]));
    let text = profile(&toy, &["--file", "big.txt"]);
    assert!(text.contains("check (cc.c:11, touched)") && text.contains("called by main › compile"), "{text}");

    toy.replace_in_settings("-O1 -g", "-O1 -s");
    let text = profile(&toy, &["--file", "big.txt", "--format", "markdown"]);
    assert!(text.contains("| (code without symbols in built)") && text.contains("is stripped"), "{text}");
}

#[test]
#[ignore = "needs valgrind"]
fn a_shared_library_in_cxx_is_demangled_and_a_renamed_function_is_no_change() {
    let toy = c_compiler::project();
    toy.replace_in_settings(
        "cc -O1 -g -o built cc.c",
        "g++ -O1 -shared -fPIC -o libcc.so lib.cc && cc -o built cc.c -L. -lcc -Wl,-rpath,'$ORIGIN'",
    );
    toy.write(
        "repo/cc.c",
        "#include <stdio.h>\nvoid work(void);\nint main(int n, char **v) { work(); fputs(\"x\", fopen(v[2], \"w\")); }",
    );
    for (name, rounds) in [("before", 1000), ("after", 50_000)] {
        let spin = |rounds: u32| format!("for (int i = 0; i < {rounds}; i++) sink = i;");
        toy.write(
            "repo/lib.cc",
            &format!(
                "volatile int sink; namespace cc {{ void {name}() {{ {} }} struct Lexer {{ void next(long); }};\n\
                 void Lexer::next(long) {{ {} }} }}\nextern \"C\" void work() {{ cc::{name}(); cc::Lexer().next(1); }}",
                spin(900_000),
                spin(rounds)
            ),
        );
        toy.commit(1, "");
    }
    let functions = profile_as_json(&toy)["functions"].clone();
    assert_eq!(functions[0]["name"], "cc::Lexer::next(long)");
    assert!(gain(&functions[1]).abs() < gain(&functions[0]) / 100, "{functions}");
}

#[test]
#[ignore = "needs valgrind"]
fn rusts_hashes_make_no_new_functions_and_an_inlined_culprit_is_named() {
    let toy = c_compiler::project();
    toy.replace_in_settings("cc -O1 -g -o built cc.c", "rustc -O -g -C metadata=$(git rev-parse HEAD) -o built cc.rs");
    for rounds in [1000, 90_000] {
        toy.write(
            "repo/cc.rs",
            &format!(
                "use std::hint::black_box;\n#[inline(never)]\nfn lex() {{\n    for i in 0..900_000 {{ black_box(i); }}\n}}\n\
                 #[inline(always)]\nfn fold() {{\n    let mut x = 1_u64;\n    for i in 0..{rounds} {{ x = black_box(x * 3 + i); }}\n}}\n\
                 #[inline(never)]\nfn parse() {{\n    fold();\n}}\n\
                 fn main() {{\n    lex();\n    parse();\n    std::fs::write(std::env::args().nth(2).unwrap(), \"x\").unwrap();\n}}\n"
            ),
        );
        toy.commit(1, "");
    }
    let functions = profile_as_json(&toy)["functions"].clone();
    assert_eq!(
        (&functions[0]["name"], &functions[0]["touched_inlined"]),
        (&json!("cc::parse"), &json!("fold")),
        "{functions}"
    );
    assert!(!functions.to_string().contains("cc::lex"), "{functions}");
}

#[test]
#[ignore = "needs valgrind"]
fn the_files_of_a_whole_build_are_profiled_too() {
    let toy = c_compiler::project();
    let build = "build = 'for f in big small; do {launcher} {checkout}/cc -c {suite}/app/$f.txt -o $f.o; done'";
    toy.replace_in_settings(r#"command = ["{checkout}/built", "{input}", "{output}"]"#, build);
    toy.script("repo/cc", r#"exec "${0%/*}/built" "$2" "$4""#);
    c_compiler::commit(&toy, false, NO_CHECK);
    c_compiler::commit(&toy, false, SLOW_CHECK);
    let report = profile_as_json(&toy);
    assert_eq!((pluck(&report["files"], "file"), &report["functions"][0]["name"]), (json!(["big.o"]), &json!("check")));
}
