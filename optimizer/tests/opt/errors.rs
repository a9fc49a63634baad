//! Bad input is refused with its cause and place.

fn error(input: &str) -> String {
    optrack_opt::optimize(input.as_bytes(), &[]).expect_err(input).to_string()
}

fn check(cases: &[(&str, &str)], wrap: impl Fn(&str) -> String) {
    for (input, expected) in cases {
        let message = error(&wrap(input));
        assert!(message.lines().next().unwrap().contains(expected), "{input}\n{message}");
    }
}

#[test]
fn a_syntax_error_names_its_place_and_shows_the_line() {
    let expected = expect_test::expect![[r#"
        <input>:3:19: expected `,`, found `1`
          |
        3 |   %y = add i32 %x 1
          |                   ^"#]];
    expected.assert_eq(&error("; first\ndefine i32 @f(i32 %x) {\n  %y = add i32 %x 1\n  ret i32 %y\n}\n"));
}

#[test]
fn errors_outside_functions() {
    let cases = [
        ("int main() {}", "1:1: expected a function, global, type or metadata, found `int`"),
        ("@g = global i32 0\n@g = global i32 1", "2:1: `@g` is defined twice"),
        ("@g = global ptr @h", "1:17: `@h` is not defined"),
        ("@g = external global %T", "`%T` is not defined"),
        ("%T = type {}\n%T = type opaque", "`%T` is defined twice"),
        ("!0 = !{!1}", "1:8: `!1` is not defined"),
        ("@g = global [2 x i8] [i8 1]", "is not a constant of type `[2 x i8]`"),
        ("@g = global [3 x i8] c\"four\"", "is not a constant of type `[3 x i8]`"),
        ("@g = addrspace(\"far\") global i8 0", "no address space of this name"),
        ("@g = global ptr blockaddress(@f, %b)\ndefine void @f() { ret void }", "1:34: `%b` is not defined"),
        ("@g = global float 1", "is not a constant of type `float`"),
        ("@g = global i32 mul (i32 1, i32 2)", "`mul` constant expressions are not supported"),
        ("@g = global i32 0, align 3", "power of two"),
        ("@g = global i0 0", "an integer has 1 to"),
        ("@g = global [1 x i8] c\"a", "never ends"),
        ("attributes #0 = { nounwind sparkly }", "found `sparkly`"),
        ("define void @f() {\n  ret void\n", "1:18: the body of `@f` never ends"),
        ("declare void @f(", "found the end of the file"),
        ("@99999999999 = global i32 0", "too large"),
    ];
    check(&cases, str::to_owned);
}

#[test]
fn errors_in_a_body() {
    let cases = [
        ("%y = frobnicate i32 %x", "2:6: expected an instruction, found `frobnicate`"),
        ("ret i32 %z", "2:9: `%z` is not defined"),
        ("br label %nowhere", "`%nowhere` is not defined"),
        ("ret i64 %x", "has the type `i32` but is used as `i64`"),
        ("%x = add i32 1, 1", "`%x` is defined twice"),
        ("%5 = add i32 1, 1\n%4 = add i32 1, 1", "expected 6 or more"),
        ("%y = store i32 1, ptr null", "no result to name"),
        ("%y = add i32 1, 1", "a block ends with a terminator"),
        ("ret i32 0, !dbg !7", "`!7` is not defined"),
        ("call void @g()", "`@g` is not defined"),
        ("call i32 (i32) @f()", "the arguments do not fit"),
        ("%y = icmp olt i32 1, 2", "a predicate"),
        ("%y = extractvalue {i32} poison, 1", "no such member"),
    ];
    check(&cases, |body| format!("define i32 @f(i32 %x) {{\n{body}\n}}"));
}

#[test]
fn the_verifier_refuses_what_passes_must_not_meet() {
    let cases = [
        ("%y = add i32 %z, 1\n%z = add i32 1, 1", "3:1: in @f: an operand's definition does not dominate"),
        (
            "br i1 true, label %a, label %b\na: %y = add i32 1, 1 br label %b\nb: %z = add i32 %y, 1",
            "does not dominate",
        ),
        (
            "%y = invoke i32 @f(i32 0) to label %a unwind label %b\na: ret i32 0\nb: landingpad i8 cleanup add i32 %y, 1",
            "does not dominate",
        ),
        ("br label %entry\na:", "entry block"),
        ("br label %a\na: %y = phi i32 [0, %a]", "an edge that does not exist"),
        ("br i1 true, label %a, label %a\na: %y = phi i32 [0, %entry]", "one entry for each edge"),
        ("br i1 true, label %a, label %a\na: %y = phi i32 [0, %entry], [1, %entry]", "different values"),
        ("br label %a\na: add i32 1, 1 phi i32 [0, %entry]", "phis must come first"),
        ("br label %a\na: phi token [none, %entry]", "token"),
        ("br label %a\na: landingpad i8 cleanup", "leads to a pad"),
        ("br i32 1, label %a, label %a\na:", "must be an i1"),
        ("switch i32 %x, label %a [i32 1, label %a i32 1, label %a]\na:", "two cases"),
        ("switch i32 %x, label %a [i32 %x, label %a]\na:", "must be a constant"),
        ("ret void\na:", "result type"),
        ("fadd i32 1, 1", "takes floats"),
        ("add float 1.0, 1.0", "takes integers"),
        ("zext i32 %x to i8", "cannot convert"),
        ("bitcast i32 %x to double", "cannot convert"),
        ("bitcast {i64} poison to i64", "cannot convert"),
        ("bitcast <2 x ptr> poison to ptr", "cannot convert"),
        ("cmpxchg ptr null, i32 0, i8 0 monotonic monotonic", "two values of one type"),
        ("alloca i8, float 1.0", "must be an integer"),
        ("getelementptr i8, <2 x ptr> poison, <4 x i32> poison", "one length"),
        ("load i32, i32 %x", "must be a pointer"),
        ("select i1 true, i32 1, i8 1", "one type"),
        ("getelementptr {i8}, ptr null, i32 0, i32 1", "no such field"),
    ];
    check(&cases, |body| format!("define i32 @f(i32 %x) {{\nentry:\n{body}\nret i32 0\n}}"));
}

#[test]
fn nesting_is_limited() {
    let nest =
        |open: &str, inner: &str, close: &str, depth| format!("{}{inner}{}", open.repeat(depth), close.repeat(depth));
    let modules = |depth| {
        [
            format!("@g = external global {}", nest("[1 x ", "i8", "]", depth)),
            format!("declare void @f({})", nest("void (", "i8", ")*", depth)),
            format!("@g = global ptr {}", nest("getelementptr (i8, ptr ", "@g", ")", depth)),
            format!("!0 = {}", nest("!{", "", "}", depth)),
            format!("!0 = {}", nest("!DIThing(a: ", "1", ")", depth)),
            format!("^0 = gv: {}", nest("(", "", ")", depth)),
        ]
    };
    for (deep, too_deep) in modules(250).iter().zip(modules(100_000)) {
        optrack_opt::optimize(deep.as_bytes(), &[]).unwrap();
        assert!(error(&too_deep).contains("nested more than 256 deep"));
    }
    let doubling: String = (0..64).map(|n| format!("%t{} = type [1 x {{%t{n}, %t{n}}}]\n", n + 1)).collect();
    assert!(error(&format!("%t0 = type i8\n{doubling}")).contains("which is the limit"));
}

#[test]
fn a_very_deep_graph_does_not_overflow_the_stack() {
    const DEPTH: usize = 50_000;
    let down: String = (0..DEPTH).map(|n| format!("in{n}: br label %in{}\n", n + 1)).collect();
    let up: String = (0..DEPTH).map(|n| format!("out{}: br i1 %c, label %in{n}, label %out{n}\n", n + 1)).collect();
    let machine = format!(
        "in{DEPTH}: %s = phi i32 [0, %in{}], [1, %a] switch i32 %s, label %out{DEPTH} [i32 0, label %a]\n",
        DEPTH - 1
    );
    let module =
        format!("define void @f(i1 %c) {{ br label %in0\n{down}{machine}a: br label %in{DEPTH}\n{up}out0: ret void }}");
    assert!(!crate::properties::optimize(&module, &[crate::support::DFA]).contains("switch"));
}

#[test]
fn bitcode_is_recognized() {
    let message = optrack_opt::optimize(b"BC\xc0\xde\x35\x14", &[]).unwrap_err().to_string();
    assert!(message.contains("is LLVM bitcode") && message.contains("llvm-dis"), "{message}");
}
