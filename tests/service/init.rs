//! `optrack init` writes settings that work, or asks.

use serde_json::{Value, json};

use crate::harness::{CommandOutput, execute, optrack, pluck};
use crate::toy_compiler::ToyProject;

fn in_repository(toy: &ToyProject, args: &str) -> CommandOutput {
    execute(optrack(&toy.path("repo")).args(args.split(' ')))
}

#[test]
fn the_first_settings_measure_the_repository_as_they_are() {
    let toy = ToyProject::new();
    toy.write(
        "repo/Makefile",
        "repo:\n\tprintf '#!/bin/sh\\ncase $$1 in *.ll) cp \"$$1\" \"$$3\";; esac' > repo && chmod +x repo\n",
    );
    toy.commit(1, "");
    toy.git(&["branch", "-m", "it's-\"trunk\""]);
    in_repository(&toy, "init --project my.cc").success();
    in_repository(&toy, "init").assert_error("exists");
    in_repository(&toy, "run -o run.json").success();
    let results = serde_json::from_str::<Value>(&toy.read("repo/run.json")).unwrap()["results"].clone();
    assert!(results.as_array().unwrap().iter().all(|result| result["metrics"]["size-file"].as_f64() > Some(0.0)));
}

#[test]
fn a_c_compiler_that_prints_assembly_gets_settings_that_link_and_run() {
    let toy = ToyProject::new();
    toy.write("repo/tiny.sh", "#!/bin/sh\n[ $# = 1 ] && exec cc -S -o - \"$1\"\n");
    toy.write("repo/Makefile", "tinycc:\n\tinstall tiny.sh tinycc\n");
    toy.script("repo/release.sh", &format!("touch '{}'", toy.path("released").display()));
    toy.commit(1, "");
    let said = in_repository(&toy, "init").success();
    assert!(said.contains("tinycc compiles, links and runs 9 of the 9 bundled benchmarks."), "{said}");
    assert!(!toy.path("repo/tinycc").exists() && !toy.path("released").exists());
    let run: Value = serde_json::from_str(&in_repository(&toy, "run --benchmark vm").success()).unwrap();
    assert_eq!(pluck(&run["results"], "file"), json!(["(link)", "(run)", "compile.c", "interpret.c", "main.c"]));
    assert_eq!(pluck(&run["results"], "error"), json!([null, null, null, null, null]));
}

#[test]
fn what_cannot_be_found_out_is_asked() {
    let toy = ToyProject::new();
    toy.write("repo/Makefile", "odd:\n\tprintf '#!/bin/sh\\necho usage' > odd && chmod +x odd\n");
    toy.commit(1, "");
    let asked = in_repository(&toy, "init");
    asked.assert_error("found no way to make odd compile");
    asked.assert_error("how does it compile one file?");
    in_repository(&toy, "run").assert_error("configs.default.command: give either");
}
