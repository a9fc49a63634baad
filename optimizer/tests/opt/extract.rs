//! `-extract`: functions cut out of a module.

use std::path::Path;

use expect_test::expect;
use rayon::prelude::*;

use crate::fidelity::{folder_from, verify};
use crate::support::{DFA, in_package, ir_files, tool};

const MODULE: &str = r#"target triple = "x86_64-linux-gnu"
%used = type { i32, %inner }
%inner = type { i8 }
%unused = type { i64 }
$f = comdat any
@table = internal constant [2 x ptr] [ptr @far, ptr @f], section "s", align 8
@other = global %unused zeroinitializer
@nick = alias void (), ptr @far

define linkonce_odr ptr @f(ptr %p) #0 comdat {
  %x = load %used, ptr @table, !tbaa !0
  call fastcc void @"near by"(i32 1)
  call void @nick()
  ret ptr blockaddress(@jumpy, %there)
}

define internal fastcc void @"near by"(i32 %x) #1 personality ptr @far !note !3 {
  call void @far()
  ret void
}

define void @far() #2 {
  ret void
}

define void @jumpy() {
  br label %there
there:
  ret void
}

declare void @elsewhere()

attributes #0 = { nounwind }
attributes #1 = { cold }
attributes #2 = { hot }
!llvm.ident = !{!3}
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
!3 = !{!"note"}
"#;

fn extract(module: &str, flags: &[&str]) -> Result<String, String> {
    let output = optrack_opt::optimize(module.as_bytes(), flags).map_err(|error| error.to_string())?;
    Ok(String::from_utf8(output).unwrap())
}

#[test]
fn a_function_keeps_only_what_it_names() {
    expect![[r#"
        target triple = "x86_64-linux-gnu"

        %used = type { i32, %inner }
        %inner = type { i8 }

        @table = external constant [2 x ptr], align 8

        declare void @nick()

        define ptr @f(ptr %p) #0 {
          %x = load %used, ptr @table, !tbaa !0
          call fastcc void @"near by"(i32 1)
          call void @nick()
          ret ptr blockaddress(@jumpy, %there)
        }

        declare fastcc void @"near by"(i32 %x) #1

        define void @jumpy() {
          br label %there

        there:                                            ; preds = %0
          ret void
        }

        attributes #0 = { nounwind }
        attributes #1 = { cold }

        !0 = !{!1, !1, i64 0}
        !1 = !{!"int", !2, i64 0}
        !2 = !{!"root"}
    "#]]
    .assert_eq(&extract(MODULE, &["-extract=f"]).unwrap());
}

#[test]
fn several_can_be_extracted_and_then_optimized() {
    let both = extract(MODULE, &["-extract=near by", "--extract=@far"]).unwrap();
    assert_eq!((both.matches("define ").count(), both.matches("declare ").count()), (2, 0));
    let module = optrack_opt::probe_text(&optrack_opt::probe_paths()[0]).unwrap();
    let threaded = extract(&format!("{module}@unused = global i8 0\n"), &["-extract=f", DFA]).unwrap();
    assert!(
        !threaded.contains("@unused")
            && threaded.lines().count() != extract(&module, &["-extract=f"]).unwrap().lines().count()
    );
}

#[test]
fn a_name_without_a_body_and_a_fault_in_the_body_are_errors() {
    for name in ["g", "elsewhere", "table", ""] {
        let message = extract(MODULE, &[&format!("-extract={name}")]).unwrap_err();
        assert!(message.contains(&format!("defines no function @{name}")), "{message}");
    }
    assert!(extract(&MODULE.replace("%x = load", "%x = lode"), &["-extract=f"]).unwrap_err().contains("<input>:11:"));
    assert!(extract(MODULE, &["-extract=f", "-run-pass=none"]).unwrap_err().contains("not for machine IR"));
}

/// Cuts out the first function, the last, and one between, each alone.
fn check(name: &str, module: &str) {
    let headers = module.lines().filter(|line| line.starts_with("define "));
    let names = headers.filter_map(|line| line.split_once('@')?.1.split_once('(')).map(|(name, _)| name.trim());
    let names: Vec<&str> = names.filter(|name| name.matches('"').count() % 2 == 0 && *name != "\"\"").collect();
    let chosen = std::collections::BTreeSet::from([0, names.len() / 2, names.len().saturating_sub(1)]);
    for function in chosen.into_iter().filter_map(|index| names.get(index)) {
        let small =
            extract(module, &[&format!("-extract={function}")]).unwrap_or_else(|error| panic!("{name}: {error}"));
        verify(&format!("; {function} of {name}\n{small}"));
        assert!(
            small.contains("blockaddress") || small.lines().filter(|line| line.starts_with("define ")).count() == 1
        );
    }
}

fn check_files(folder: &Path, every: usize) {
    let files: Vec<_> = ir_files(folder).into_iter().step_by(every).collect();
    files
        .par_iter()
        .for_each(|file| check(&file.to_string_lossy(), &String::from_utf8_lossy(&std::fs::read(file).unwrap())));
}

#[test]
#[ignore = "needs LLVM 22, the shared data and the real suite"]
fn llvm_accepts_what_is_extracted_from_real_files() {
    check("the sample", MODULE);
    check_files(&folder_from("OPTRACK_TEST_DATA").join("llvm-tests"), 3);
    check_files(&folder_from("OPTRACK_REAL_SUITE"), 6);
    for (file, level) in [("features.c", "-O2"), ("features.cpp", "-O0"), ("library.cpp", "-O2")] {
        let path = in_package("tests/samples").join(file);
        check(file, &tool("clang-22", &[level, "-g", "-w", "-S", "-emit-llvm", "-o-", path.to_str().unwrap()], ""));
    }
}

#[test]
fn a_global_with_an_empty_name_keeps_its_number() {
    let input = include_bytes!("../files/text/empty-name.ll");
    let output = String::from_utf8(optrack_opt::optimize(input, &["-extract=second"]).unwrap()).unwrap();
    assert_eq!(output, "@1 = external global i8\n\ndefine ptr @second() {\n  ret ptr @1\n}\n");
}
