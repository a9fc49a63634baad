//! `optrack reduce` and `optrack bisect`.

use std::process::Command;

use rustix::process::Signal;

use crate::c_compiler::{self, NO_CHECK, SLOW_CHECK};
use crate::harness::{ChildProcess, CommandOutput, eventually, execute, optrack};
use crate::toy_compiler::ToyProject;

const FILE: &str = "app/in put.txt";
/// With this prologue, the toy compiler writes twice as much for an input that has a call of `rare` in a loop.
const DOUBLES_RARE: &str = r#"tr -d '\n' < "$1" | grep -q 'while.*{.*rare();.*}' && set -- "$@" 2"#;

/// A hundred functions, of which one calls `rare`.
fn project() -> ToyProject {
    let toy = ToyProject::new();
    toy.replace_in_settings("*.c\"", "*put.*\"");
    let function = |number: u32| {
        let call = if number == 37 { "rare" } else { "usual" };
        format!(
            "int f{number}() {{\n  a();\n  if (x) {{\n    while (y) {{\n      b();\n      {call}();\n    }}\n  }}\n}}\n"
        )
    };
    toy.write(&format!("suite/{FILE}"), &String::from_iter((0..100).map(function)));
    toy
}

fn reduce(toy: &ToyProject, options: &[&str]) -> Command {
    let mut command = optrack(toy.folder());
    command.args(["reduce", "HEAD~", "HEAD", "-o", "reduced.txt"]).args(options);
    command
}

/// Runs the two commands that `reduce` has printed, and returns what each prints.
fn run_commands(printed: &str) -> Vec<String> {
    let commands = printed.lines().filter_map(|line| line.strip_prefix("  "));
    commands.map(|command| execute(Command::new("sh").args(["-c", &format!("{command} 2>&1")])).success()).collect()
}

#[test]
fn an_input_shrinks_to_its_trigger_and_no_trial_is_repeated() {
    let toy = project();
    toy.commit(1, "");
    toy.commit(1, &format!("cksum < \"$1\" >> '{}'\n{DOUBLES_RARE}", toy.path("trials").display()));
    let printed = execute(&mut reduce(&toy, &["--stat", "size-file"])).success();
    let reduced = toy.read("reduced.txt");
    assert_eq!(reduced.split_whitespace().collect::<String>(), "while(y){rare();}");
    assert!(printed.contains("from 900 lines to 3 in") && printed.contains("(+100.00%)"), "{printed}");
    let trials = toy.read("trials");
    let mut trials = Vec::from_iter(trials.lines().skip(1));
    trials.sort_unstable();
    assert!(trials.len() < 80 && trials.windows(2).all(|pair| pair[0] != pair[1]), "{trials:?}");
    let sizes = run_commands(&printed);
    assert!(
        sizes[0].starts_with(&format!("{} ", reduced.len()))
            && sizes[1].starts_with(&format!("{} ", 2 * reduced.len())),
        "{sizes:?}"
    );

    execute(&mut reduce(&toy, &["--stat", "size-file", "--above", "150%"]))
        .assert_error("is not worse by more than 150%");
    execute(&mut reduce(&toy, &["--stat", "speed"])).assert_error("give no value of speed");
    execute(&mut reduce(&toy, &["--file", "none"])).assert_error("no file matches none");
    assert_eq!(toy.read("reduced.txt"), reduced);
}

#[test]
fn a_failure_stays_the_same_failure() {
    let toy = project();
    toy.commit(1, "");
    let fail = |condition: &str, message: &str| {
        format!("{condition} && echo \"$1:$(wc -l < \"$1\"): error: {message}\" >&2 && exit 1\n")
    };
    toy.commit(1, &(fail("! grep -q 'int f' \"$1\"", "no function") + &fail("grep -q rare \"$1\"", "cannot fold")));
    let printed = execute(&mut reduce(&toy, &[])).success();
    let reduced = toy.read("reduced.txt");
    assert!(reduced.lines().count() == 2 && reduced.contains("int f37") && reduced.contains("rare"), "{reduced}");
    assert!(printed.contains("the new compiler ended with exit status: 1"), "{printed}");
}

#[tokio::test]
async fn the_best_input_so_far_is_left_at_ctrl_c_and_when_the_time_is_up() {
    let toy = project();
    toy.commit(1, "");
    toy.commit(
        1,
        &format!("grep -q rare \"$1\" && [ $(wc -l < \"$1\") -lt 400 ] && {{ {}; }}\n{DOUBLES_RARE}", toy.pause()),
    );
    let mut running = ChildProcess::start(&mut reduce(&toy, &["--stat", "size-file"]));
    eventually("a small candidate is tried", async || toy.path("waiting").exists()).await;
    running.signal(Signal::INT);
    running.read_until("The search was interrupted");
    running.wait_for_success();
    let reduced = toy.read("reduced.txt");
    assert!(reduced.contains("rare") && (400..900).contains(&reduced.lines().count()), "{reduced}");
    let printed = execute(&mut reduce(&toy, &["--stat", "size-file", "--seconds", "10"])).success();
    assert!(printed.contains("The time ran out") && toy.read("reduced.txt").contains("rare"), "{printed}");
}

#[test]
#[ignore = "needs valgrind"]
fn instructions_are_reduced_without_the_start_up_and_without_sliding_to_a_smaller_cause() {
    let toy = c_compiler::project();
    c_compiler::commit(&toy, false, NO_CHECK);
    // Every line gets a little slower too.
    c_compiler::commit(&toy, false, &format!("for (int i = 0; i < 200; i++) sink++; {SLOW_CHECK}"));
    let printed = execute(&mut reduce(&toy, &["--file", "big.txt", "--meter", "cachegrind"])).success();
    assert_eq!(toy.read("reduced.txt"), "a RARE line\n");
    assert!(printed.contains("without what an empty input costs"), "{printed}");
    assert!(run_commands(&printed).iter().all(|output| output.contains("I   refs:") || output.contains("I refs:")));
    execute(&mut reduce(&toy, &[])).assert_error("choose one file with --benchmark and --file; there are app/big.txt");
}

#[test]
#[ignore = "needs LLVM 22"]
fn ir_loses_its_other_functions_and_then_goes_to_llvm_reduce() {
    let toy = ToyProject::new();
    toy.replace_in_settings("suite = \"suite\"\ninputs = \"*.c\"", "suite = 'bundled'\ninputs = '*.ll'");
    let verify = r#"opt-22 -disable-output "$1" || exit 2"#;
    toy.commit(1, verify);
    toy.commit(1, &format!("{verify}\ngrep -q ' = lshr ' \"$1\" && echo 'error: lshr' >&2 && exit 1"));
    let printed = execute(&mut reduce(&toy, &["--benchmark", "lz", "--file", "encode.ll"])).success();
    let reduced = toy.read("reduced.txt");
    assert!(reduced.contains(" = lshr ") && reduced.lines().count() < 10, "{printed}\n{reduced}");
}

#[tokio::test]
#[ignore = "needs cvise"]
async fn c_takes_in_its_headers_and_then_goes_to_cvise() {
    let toy = ToyProject::new();
    toy.write("suite/app/main.c", "#include \"rare.h\"\nint main(void) { return 1 + 2 * rare; }\n");
    toy.write("suite/app/rare.h", "enum { rare = 7, usual };\n");
    let verify = r#"cc -fsyntax-only -w "$1" || exit 2"#;
    toy.commit(1, verify);
    toy.commit(
        1,
        &format!("{verify}\ngrep -q '[*] *rare' \"$1\" && grep -q return \"$1\" && echo 'error: rare' >&2 && exit 1"),
    );
    // Only cvise can remove a part of a statement. Its whole search would take minutes.
    let mut running = ChildProcess::start(&mut reduce(&toy, &["--file", "main.c"]));
    let has_shrunk = |text: String| text.contains("rare") && !text.contains("include") && !text.contains("usual");
    eventually("the other enumerator goes", async || has_shrunk(toy.read("reduced.txt"))).await;
    running.interrupt();
    assert!(has_shrunk(toy.read("reduced.txt")));
}

fn bisect(toy: &ToyProject, good: &str, options: &[&str]) -> CommandOutput {
    execute(optrack(toy.folder()).args(["bisect", good, "main", "--seconds", "1"]).args(options))
}

#[test]
fn bisect_steps_around_broken_commits_and_leaves_the_working_tree_alone() {
    let toy = ToyProject::new();
    let commits = toy.history([10, 10, 0, 10, 0, 0, 10, 13, 0, 13, 0, 15]);
    toy.write("repo/cc.sh", "an edit");
    let found = bisect(&toy, &commits[0], &["--stat", "size-file"]);
    assert!(found.stderr.contains("does not build"), "{}", found.stderr);
    assert_eq!(found.success().lines().last().unwrap(), format!("{} Commit 7", commits[7]));
    assert_eq!(
        (toy.git(&["status", "--short"]), toy.git(&["rev-parse", "HEAD"])),
        ("M cc.sh\n?? .gitignore".into(), commits[11].clone())
    );

    let ambiguous = bisect(&toy, &commits[7], &[]);
    ambiguous.assert_error("one of these commits is the cause");
    assert!(ambiguous.stderr.contains(&commits[10]) && ambiguous.stderr.contains(&commits[11]));
    bisect(&toy, &commits[0], &["--stat", "size-file", "--above", "60%"])
        .assert_error("no benchmark is known to be worse");
    bisect(&toy, &commits[0], &["--stat", "size-file", "--above", "40%"]).assert_error("no one commit is the cause");
    bisect(&toy, "main", &[]).assert_error("is not an ancestor");
}

#[test]
fn bisect_finds_a_new_failure_and_is_not_fooled_by_a_stale_build() {
    let toy = ToyProject::new();
    toy.write("repo/build.sh", "[ -e built.sh ] || cp cc.sh built.sh");
    let crash = r#"case $1 in *lib.c) kill -SEGV $$;; esac"#;
    let commits = ["", "", "", "", "", crash, crash, crash].map(|prologue| toy.commit(1, prologue));
    let found = bisect(&toy, &commits[0], &[]);
    assert!(found.stderr.contains("lib/lib.c fails in O2"), "{}", found.stderr);
    assert!(found.success().lines().last().unwrap().starts_with(&commits[5]));
}
