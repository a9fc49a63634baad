//! The conditions that a compiler is measured under, what is measured, and the quick loop of `optrack run`.

use std::process::Command;

use serde_json::Value;

use crate::harness::{execute, optrack};
use crate::toy_compiler::ToyProject;

fn results(command: &mut Command) -> Vec<Value> {
    let run: Value = serde_json::from_str(&execute(command).success()).unwrap();
    run["results"].as_array().unwrap().clone()
}

fn run(toy: &ToyProject) -> Command {
    let mut command = optrack(toy.folder());
    command.arg("run");
    command
}

/// A toy whose one config runs `command` over `suite`.
fn with_command(suite: &str, command: &str) -> ToyProject {
    let toy = ToyProject::new();
    toy.commit(1, "");
    toy.write(
        "optrack.toml",
        &format!("[projects.p]\nrepository = 'repo'\n[projects.p.configs.c]\nsuite = '{suite}'\n{command}"),
    );
    toy
}

#[test]
fn a_compiler_sees_the_same_wherever_it_is_checked_out() {
    let toy = ToyProject::new();
    toy.add_settings("", "env = { TOOLS = '{checkout}/tools' }");
    let seen = toy.path("seen");
    // Addresses are the same too, if the kernel lets a process turn off their randomization. `setarch` tests that.
    let addresses = "setarch -R true 2>/dev/null && grep stack /proc/self/maps";
    toy.commit(1, &format!(r#"{{ echo "$0 $@"; pwd; env; {addresses}; }} > '{}'"#, seen.display()));
    results(run(&toy).env("LANG", "de_DE"));
    let first = toy.read("seen");
    results(run(&toy).env("CFLAGS", "-O3").args(["--rev", "main"]));
    assert_eq!(first, toy.read("seen"));
    assert!(
        first.contains("LC_ALL=C\n") && first.contains("/checkout/tools\n") && !first.contains("OPTRACK"),
        "{first}"
    );
}

#[test]
fn passing_the_memory_limit_ends_the_whole_group() {
    let toy = ToyProject::new();
    toy.add_settings("", "memory_mib = 48");
    let hold = "dd if=/dev/zero bs=30M count=1 | sleep 600";
    let at_once = "dd if=/dev/zero of=/dev/null bs=60M count=1";
    toy.commit(1, &format!("case $1 in *main.c) {hold} & {hold} & {};; *lib.c) {at_once};; esac", toy.hang()));
    let results = results(&mut run(&toy));
    for index in [0, 2] {
        assert!(results[index]["error"].as_str().unwrap().contains("passed the memory limit of 48 MiB"), "{results:?}");
    }
    assert!(results[1]["error"].is_null() && !toy.is_hanging());
}

#[test]
fn auto_says_which_meter_it_chose_and_a_missing_meter_says_how_to_get_it() {
    let toy = ToyProject::new();
    toy.commit(1, "");
    let without_valgrind = |meter| execute(run(&toy).env("PATH", "/nowhere").args(["--meter", meter]));
    without_valgrind("cachegrind").assert_error("valgrind does not run; install it");
    let said = without_valgrind("auto").stderr;
    let has_counters = !without_valgrind("hardware").stderr.contains("--meter hardware: ");
    assert!(said.starts_with(if has_counters { "Meter: hardware" } else { "Meter: time" }), "{said}");
    assert_eq!(said.contains("Not cachegrind: valgrind does not run"), !has_counters);
}

#[test]
#[ignore = "needs valgrind"]
fn two_runs_agree_in_instructions_and_children_are_counted() {
    let program = env!("CARGO_BIN_EXE_optrack");
    let script = format!(r#"for i in $(seq $2); do "{program}" opt -S -passes=dfa-jump-threading "$0" -o "$1"; done"#);
    let toy = with_command(
        "bundled",
        &format!("inputs = 'scan.ll'\ncommand = ['sh', '-c', '{script}', '{{input}}', '{{output}}']"),
    );
    let count = |args: &[&str]| {
        let results = results(run(&toy).args(["--meter", "cachegrind", "--benchmark", "lexer"]).args(args));
        // The only file is among those that are counted twice.
        results[0]["metrics"]["instructions:u"][0].as_f64().unwrap()
    };
    let [here, elsewhere, twice] = [count(&["--args=1"]), count(&["--args=1", "--rev", "main"]), count(&["--args=2"])];
    assert!((here / elsewhere - 1.0).abs() < 1e-4 && twice > 1.8 * here, "{here}, {elsewhere} and {twice}");
}

#[test]
fn an_object_file_has_section_sizes() {
    let toy =
        with_command("suite", "inputs = 'one.c'\ncommand = ['cc', '-c', '-fno-common', '{input}', '-o', '{output}']");
    toy.write("suite/app/one.c", "const char text[1000] = {1}; char data[200] = {1}; char bss[30];");
    let metrics = &results(&mut run(&toy))[0]["metrics"];
    assert_eq!([&metrics["size-text"], &metrics["size-data"], &metrics["size-bss"]], [1000, 200, 30]);
}

#[test]
fn passes_are_timed_in_an_execution_of_their_own() {
    let command = format!(
        "command = ['{}', 'opt', '-S', '-passes=dfa-jump-threading', '{{input}}', '-o', '{{output}}'",
        env!("CARGO_BIN_EXE_optrack")
    );
    for stats in ["", ", '-stats-json', '-info-output-file={stats}'"] {
        let toy = with_command(
            "bundled",
            &format!("{command}{stats}]\ninputs = 'scan.ll'\ntimings = ['-time-passes']\nrepeats = 2"),
        );
        let metrics = &results(&mut run(&toy))[0]["metrics"];
        assert_eq!(metrics["time.pass.dfa-jump-threading.wall"].as_array().unwrap().len(), 2, "{metrics}");
    }
    let toy = ToyProject::new();
    toy.add_settings("", "timings = ['2']");
    toy.commit(1, "");
    let untimed = execute(&mut run(&toy));
    assert!(untimed.stderr.contains("wrote no timings"), "{}", untimed.stderr);
    assert_eq!(serde_json::from_str::<Value>(&untimed.success()).unwrap()["results"][0]["metrics"]["size-file"], 10);
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvms_own_timings_are_read() {
    for (command, metric) in [
        ("'clang-22', '-c', '-O1']\ntimings = ['-ftime-trace={timings}']", "time.trace.Backend"),
        ("'opt-22', '-passes=instcombine']\ntimings = ['-time-passes']", "time.pass.InstCombinePass.wall"),
    ] {
        let command = command.replacen(']', ", '{input}', '-o', '{output}']", 1);
        let toy = with_command("bundled", &format!("inputs = 'tokenize.ll'\ncommand = [{command}"));
        let result = &results(&mut run(&toy))[0];
        assert!(result["metrics"][metric].as_f64() > Some(0.0), "{result}");
    }
}

#[test]
fn the_quick_loop_interleaves_filters_and_skips_builds() {
    let toy = ToyProject::new();
    let note = |what: &str| format!("printf {what} >> '{}'", toy.path("events").display());
    toy.write("repo/build.sh", &format!("{}; cp cc.sh built.sh", note("B")));
    toy.commit(2, &note("o"));
    toy.edit(3, &note("n"));
    let compare = |args: &[&str]| {
        toy.write("events", "");
        let text = execute(run(&toy).args(["--stat", "size-file"]).args(args)).success();
        (crate::harness::collapse_whitespace(text.rsplit("difference").next().unwrap()), toy.read("events"))
    };
    // At the end, each side runs once more to show what it loads.
    for (args, change, events) in [
        (&["--base", "main"][..], "50.0% regressed", "BBonnoonon"),
        (&["--base", "main", "--no-build", "--benchmark", "l*"], "50.0% regressed", "onon"),
        (&["--base", "main", "--no-build", "--args", "1", "--base-args", "'4'"], "-75.0% improved", "onnoonon"),
        (&["--no-build", "--base-args", "6"], "-50.0% improved", "nnnnnnnn"),
    ] {
        assert_eq!(compare(args), (change.into(), events.into()), "{args:?}");
    }
    execute(run(&toy).args(["--benchmark", "ap"])).assert_error("no benchmark matches ap; the suite has app, lib");
}

#[test]
fn a_config_can_inherit_further_variables_but_no_secret() {
    let toy = ToyProject::new();
    toy.add_settings("", "inherit = ['MYCC_*', 'OPTRACK_*', 'PGPASSWORD']");
    toy.commit(1, &format!("env > '{}'", toy.path("seen").display()));
    let variables =
        [("MYCC_LICENCE", "kept"), ("OTHER", "hidden"), ("OPTRACK_TOKEN", "hidden"), ("PGPASSWORD", "hidden")];
    results(run(&toy).envs(variables));
    let seen = toy.read("seen");
    assert!(seen.contains("MYCC_LICENCE=kept") && !seen.contains("=hidden"), "{seen}");
}
