use super::module::changed_functions;
use super::*;

const MODULE: &str = r#"; ModuleID = 'a'
%struct.a = type { i32 }
%struct.b = type { i64 }
@.str.1 = private constant [3 x i8] c"a;\00"

define i32 @f(i32 %0, ptr %1) #0 {
  %3 = load i32, ptr %1, !tbaa !1
  %4 = sub i32 %0, %3
  %5 = getelementptr %struct.a, ptr @.str.1, i32 %4
  br label %6

6:                                                ; preds = %2, %6
  %7 = load i32, ptr %5
  br i1 true, label %6, label %done7, !llvm.loop !3

done7:
  ret i32 %7
}

define void @"g h"() {
  ret void
}

attributes #0 = { nounwind }
!1 = !{!2}
!2 = !{!"int"}
!3 = distinct !{!3}
"#;

/// Adds `by` to every number that is a name.
fn renumber(text: &str, by: u32) -> String {
    let numbers = regex_lite::Regex::new(r"(?m)(^|[%!#]|done|str\.)(\d+)").unwrap();
    let shift = |found: &regex_lite::Captures| format!("{}{}", &found[1], found[2].parse::<u32>().unwrap() + by);
    numbers.replace_all(text, shift).into_owned()
}

/// The changed functions, each followed by its changed lines with their marks in «».
fn differences(old: &str, new: &str) -> Vec<String> {
    let modules = [&ModuleText::read(old), &ModuleText::read(new)];
    let mut found = Vec::new();
    for function in changed_functions(modules) {
        found.push(function.name.clone());
        for row in side_by_side(modules, &function.name).iter().filter(|row| row.is_changed) {
            for (line, sign) in row.sides.iter().zip(["-", "+"]) {
                let parts = line.iter().flat_map(|line| &line.parts);
                let text: String =
                    parts.map(|(text, marked)| if *marked { format!("«{text}»") } else { text.clone() }).collect();
                found.extend(line.as_ref().map(|_| format!("{sign}{}", text.trim())));
            }
        }
    }
    found
}

#[track_caller]
fn check(edits: &[(&str, &str)], expected: &[&str]) {
    let edited = edits.iter().fold(MODULE.to_owned(), |text, (old, new)| text.replace(old, new));
    assert_eq!(differences(MODULE, &renumber(&edited, 10)), expected);
}

#[test]
fn renumbering_alone_is_no_change() {
    assert!(renumber(MODULE, 10).contains("%done17, !llvm.loop !13"));
    check(&[("ModuleID = 'a'", "ModuleID = 'b'")], &[]);
    check(&[("#0 {\n", "#0 {\nentry:\n"), ("%4", "%difference")], &[]);
}

#[test]
fn a_real_change_shows_and_nothing_beside_it() {
    check(&[("%0, %3", "%3, %0")], &["f", "-%4 = sub i32 «%0», «%3»", "+%14 = sub i32 «%13», «%10»"]);
    check(&[("sub i32", "sub nsw i32")], &["f", "-%4 = sub i32 %0, %3", "+%14 = sub «nsw »i32 %10, %13"]);
    check(&[("  %7 = load", "  %9 = load i32, ptr %1\n  %7 = load")], &["f", "+%19 = load i32, ptr %11"]);
    let [old, new] = [
        "-%5 = getelementptr «%struct.a», ptr @.str.1, i32 %4",
        "+%15 = getelementptr «%struct.b», ptr @.str.11, i32 %14",
    ];
    check(&[("getelementptr %struct.a", "getelementptr %struct.b")], &["f", old, new]);
    check(
        &[("g h", "i")],
        &["g h", "-define void @\"g h\"() {", "-ret void", "-}", "i", "+define void @\"i\"() {", "+ret void", "+}"],
    );
}

#[test]
fn a_reference_differs_when_its_definition_does() {
    let [old, new] =
        ["-define i32 @f(i32 %0, ptr %1) «#0 ‹{ nounwind }›» {", "+define i32 @f(i32 %10, ptr %11) «#10 ‹{ cold }›» {"];
    check(&[("nounwind", "cold")], &["f", old, new]);
    check(
        &[("!\"int\"", "!\"long\"")],
        &["f", "-%3 = load i32, ptr %1, !tbaa «!1 ‹!{!2}›»", "+%13 = load i32, ptr %11, !tbaa «!11 ‹!{!12}›»"],
    );
    let changed = differences(MODULE, &MODULE.replace("a;", "a;b"));
    assert!(changed.contains(&"f".into()) && changed.contains(&OUTSIDE.into()), "{changed:?}");
}

#[test]
fn machine_ir_keeps_its_subregisters() {
    let machine = |a: u32, part: u32| {
        format!(
            "---\nname: k\nbody: |\n  bb.{a}.entry:\n    %{a}:vgpr_32 = COPY %9.sub{part}\n    S_BRANCH %bb.{a}\n...\n"
        )
    };
    assert_eq!(differences(&machine(1, 0), &machine(2, 0)), [""; 0]);
    assert_eq!(
        differences(&machine(1, 0), &machine(2, 1)),
        ["k", "-%1:vgpr_32 = COPY %9«.sub0»", "+%2:vgpr_32 = COPY %9«.sub1»"]
    );
}

#[test]
fn a_function_is_listed_exactly_when_its_diff_has_a_change() {
    let mut random = fastrand::Rng::with_seed(5);
    let words = Vec::from_iter(MODULE.split_inclusive([' ', '\n']));
    let mut listed = 0;
    for _ in 0..300 {
        let mut edited = words.clone();
        edited[random.usize(..words.len())] = [words[random.usize(..words.len())], "é\"", "%", ""][random.usize(..4)];
        let edited = renumber(&edited.concat(), 3);
        let modules = [&ModuleText::read(MODULE), &ModuleText::read(&edited)];
        let is_listed = changed_functions(modules).iter().any(|function| function.name == "f");
        assert_eq!(side_by_side(modules, "f").iter().any(|row| row.is_changed), is_listed, "{edited}");
        listed += usize::from(is_listed);
    }
    assert!((50..250).contains(&listed), "{listed}");
}

#[test]
fn assembly_differs_in_its_instructions_and_not_in_its_labels_or_debug_information() {
    let assembly = |first: u32, register: &str| {
        let [a, b] = [first, first + 1];
        format!(
            "\t.text\n\t.globl f\nf:   # @f\n.LFB{a}:\n\t.loc 1 {a} 0\n\tjmp .L{a}\n.L{a}:\n\tret\n\t.size f, .-f\n\
             g:\n.L{b}:\n\tincl %{register}\n\tjmp .L{b}\n\t.section .debug_info\n\t.long {a}\n"
        )
    };
    assert_eq!(differences(&assembly(1, "eax"), &assembly(7, "eax")), [""; 0]);
    let texts = [assembly(1, "eax"), assembly(7, "ecx")];
    let [old, new] = texts.each_ref().map(|text| Output::read(text.as_bytes()).unwrap());
    let functions = new.changes_since(&old).unwrap();
    assert_eq!((functions.count, functions.changed.len(), functions.changed[0].name.as_str()), (2, 1, "g"));
    assert_eq!(new.sizes(), [("f", 4), ("g", 4)].into());
}
