//! Other tools' files, through `optrack compare` and `optrack submit`.

use serde_json::json;

use crate::database::Database;
use crate::harness::{CommandOutput, Server, collapse_whitespace};
use crate::result_files::ResultFolder;

fn lit(tests: &[(&str, &str, f64)]) -> String {
    let test = |&(name, code, time): &(&str, &str, f64)| {
        let metrics = json!({"exec_time": time, "compile_time": 2.0, "hash": "x", "p.A": time * 10.0, "p.B": 4.0});
        json!({"name": format!("test-suite :: {name}.test"), "code": code, "metrics": metrics})
    };
    json!({"tests": Vec::from_iter(tests.iter().map(test))}).to_string()
}

fn lit_sides() -> ResultFolder {
    let side = |slow, quick| lit(&[("slow", "PASS", slow), ("quick", "PASS", quick), ("absent", "UNSUPPORTED", 0.0)]);
    ResultFolder::with(&[
        ("a1", &side(10.0, 0.2)),
        ("a2", &side(12.0, 0.1)),
        ("b1", &side(16.0, 0.1)),
        ("b2", &side(15.0, 0.1)),
    ])
}

#[test]
fn several_files_of_a_side_are_samples_and_one_metric_is_shown() {
    let files = lit_sides();
    let lines = |args: &str| {
        Vec::from_iter(
            files.optrack(&format!("compare a1 a2 vs b1 b2{args}")).success().lines().map(collapse_whitespace),
        )
    };
    let usual = lines(" --lhs-name before --rhs-name after");
    assert_eq!(usual[..3], ["before: a1", "after: b1", "Not shown without -m or --all: compile_time, p.A, p.B."]);
    assert!(
        usual.contains(&"Program before after diff".into()) && usual.contains(&"slow 10.000 15.000 50.0%".into()),
        "{usual:?}"
    );
    assert!(lines(" --merge mean").contains(&"slow 11.000 15.500 40.9%".into()));
    assert_eq!(lines(" --all").iter().filter(|line| line.starts_with("Metric:")).count(), 4);
    assert_eq!(lines(" --filter-short").last().unwrap(), "Geomean difference 50.0%");
    assert_eq!(lines(" --filter-short=0.05").last().unwrap(), "Geomean difference 22.5%");
    assert_eq!(lines(" --filter qu.ck").last().unwrap(), "Geomean difference 0.0%");
    let counters = lines(" -m p.*");
    let summary = ["p.A Geomean difference 22.5% (total 101 → 151)", "p.B Geomean difference 0.0% (total 8 → 8)"];
    assert_eq!(counters[counters.len() - 2..], summary);
    files.optrack("compare a1 a2 b1").assert_error("give two sides");
    files.optrack("compare a1 vs").assert_error("give two sides");
    files.optrack("compare a1 b1 --filter none").assert_error("no benchmark's name matches");
}

#[test]
fn the_gate_names_the_rows_that_trip_it_in_any_metric() {
    let old = "benchmark,size,exec_time\nx,100,1\ny,100,1\nz,0,1\n";
    let broken = lit(&[("slow", "FAIL", 1.0), ("quick", "PASS", 0.2)]);
    let files = ResultFolder::with(&[
        ("old", old),
        ("new", "benchmark,size,exec_time\nx,110,1\ny,90,1\nz,1,1\n"),
        ("broken", &broken),
    ]);
    files.optrack("compare old new --fail-above 1%").success();
    let each = files.optrack("compare old new --fail-above-each 5%");
    let reasons =
        "gate failed: size in default rose from 0 for z\ngate failed: size in default for x is 10.00% worse\n";
    assert_eq!((each.status, each.stderr.as_str()), (1, reasons));
    std::fs::copy(lit_sides().path("a1"), files.path("passing")).unwrap();
    let failing = files.optrack("compare passing broken --fail-above-each 5%");
    assert_eq!((failing.status, failing.stderr.as_str()), (1, "gate failed: test-suite :: slow.test newly fails\n"));
}

#[test]
fn the_gate_spares_the_parts_of_a_time_and_says_what_it_cannot_judge() {
    let timed = |system| json!({"results": [{"command": "x", "times": [1.0, 1.1], "system": system}]}).to_string();
    let trace = |phase| {
        json!({"traceEvents": [{"name": "Total ExecuteCompiler", "dur": 900}, {"name": "Total P", "dur": phase}]})
            .to_string()
    };
    let files = ResultFolder::with(&[
        ("h1", &timed(0.001)),
        ("h2", &timed(0.002)),
        ("t1", &trace(1)),
        ("t2", &trace(2)),
        ("old", "benchmark,exec_time,widgets\nx,0,1\ny,1,1\n"),
        ("new", "benchmark,exec_time,widgets\nx,90,9\ny,1,9\n"),
    ]);
    for (sides, part) in [("h1 h2", "system_time"), ("t1 t2", "time.trace.P")] {
        files.optrack(&format!("compare {sides} --fail-above 5%")).success();
        files.optrack(&format!("comment {sides} --fail-above 5% --dry-run")).success();
        assert_eq!(files.optrack(&format!("compare {sides} --fail-above 5% -m {part}")).status, 1);
    }
    let CommandOutput { status, stderr, .. } = files.optrack("compare old new --fail-above-each 5%");
    assert!(status == 1 && stderr.contains("rose from 0 for x"), "{stderr}");
    files.optrack("compare old new --fail-above-each 5% -m widgets").assert_error("--declare 'widgets=lower'");
}

#[test]
fn a_table_reports_its_failures_and_no_others() {
    let table = "title\n".repeat(50) + "benchmark,size,error,status\na,1,NA,PASS\nb,2,ok,\nc,3,-,FAIL\n";
    assert_eq!(ResultFolder::with(&[("t", &table)]).values("t"), ["size a 1.0", "size b 2.0", "c: FAIL"]);
}

#[test]
fn tables_are_read_as_spreadsheets_save_them() {
    let expected = [
        "SLP.NumTrees a 7.0",
        "SLP.NumTrees b, c 0.0",
        "compile_time a 1234.5",
        "compile_time b, c 0.125",
        "d: crashed",
    ];
    for table in [
        "benchmark,compile_time,SLP.NumTrees,error\na,1234.5,7,\n\"b, c\",0.125,0,\nd,,,crashed\n",
        "\u{feff}Nightly benchmark\r\n\r\n Benchmark , Compile_Time ,SLP.NumTrees,ERROR\r\n a , 1234.5 ,7\r\n,,,\r\n\"b, c\",1.25E-1,n/a\r\nd,,,crashed",
        "Benchmark,Compile Time,SLP.NumTrees,Error,Remarks\na,1234.5,7,,checked\n\"b, c\",0.125,0\nd,,,crashed\n",
        "sep=;\nbenchmark;compile_time;SLP.NumTrees;error;\na;1.234,5;7;;\nb, c;0,125;0;;\nd;;;crashed;\n",
        "\tbenchmark\tcompile_time\tSLP.NumTrees\terror\n0\ta\t1,234.5\t7\n1\tb, c\t0.125\t0\n2\td\t\t\tcrashed\n",
    ] {
        assert_eq!(ResultFolder::with(&[("t", table)]).values("t"), expected, "{table}");
    }
    let named = ResultFolder::with(&[("t", "Test,Unit,size,note\na,x.c,1,fine\na,y.c,2,fine\n")]);
    assert_eq!(named.values("t --benchmark-column test --file-column unit --ignore-column note"), ["size a 3.0"]);
}

#[test]
fn a_file_that_cannot_be_read_for_certain_is_refused_with_its_location() {
    for (text, message) in [
        (
            "benchmark;size\na;1.234\n",
            "line 2: column \"size\": the mark in \"1.234\" may be decimal or group thousands",
        ),
        ("benchmark;size\na;1,5\nb;2.5\n", "line 3: column \"size\": \"2.5\" does not have `,` as its decimal mark"),
        ("benchmark,size\na,1,5\n", "line 2: it has 3 cells, but the header has 2"),
        ("benchmark,size\na,NaN\n", "line 2: column \"size\": \"NaN\" is no number"),
        ("benchmark,size\n\na,-1\n", "line 3: size cannot be negative"),
        ("benchmark,size\n,1\n", "line 2: the benchmark's name must not be empty"),
        ("benchmark,size,Size\n", "line 1: two columns are called \"Size\""),
        ("benchmark,size,mode\na,1,fast\na,2,small\n", "differ in the column \"mode\""),
        ("benchmark,compile time,compile_time\na,1,2\n", "two columns are called \"compile_time\""),
        ("benchmark,size,error\na,,\"boom\nb,2,\n", "line 2: a quote is never closed"),
        ("name,size\na,1\n", "--benchmark-column"),
        (r#"{"tests": [{"name": "a", "metrics": {"exec_time": -1}}]}"#, "tests[0]: exec_time cannot be negative"),
        (r#"{"tests": [{"name": "a", "code": "PASS"}]}"#, "it holds no measurements"),
        (r#"{"tests": [{"name": "#, "not valid JSON"),
        (r#"{"name": "x"}"#, "this JSON is no run"),
        ("{}", "LLVM_FORCE_ENABLE_STATS"),
    ] {
        ResultFolder::with(&[("t", text)]).optrack("compare t t").assert_error(message);
    }
}

#[test]
fn statistics_and_traces_are_named_by_their_paths() {
    let trace = r#"{"traceEvents": [{"name": "Total Frontend", "dur": 500000}, {"name": "Frontend", "dur": 1}]}"#;
    let files = ResultFolder::with(&[
        ("out/lib/a.c.stats", r#"{"p.N": 2, "p.N": 1}"#),
        ("out/lib/a.c.json", trace),
        ("out/idle.stats", "{}"),
        ("out/compile_commands.json", r#"[{"file": "a.c"}]"#),
    ]);
    assert_eq!(files.values("out"), ["p.N idle 0.0", "p.N lib/a.c 3.0", "time.trace.Frontend lib/a.c 0.5"]);
    assert_eq!(files.values("out/lib/a.c.stats"), ["p.N total 3.0"]);
    assert!(files.optrack("compare out out").stderr.contains("neither statistics nor traces: compile_commands.json"));
}

#[test]
fn failures_and_many_samples_come_through_from_lnt_and_hyperfine() {
    let lnt1 = json!({"Machine": {"Name": "m"}, "Run": {"Info": {"tag": "nts", "run_order": 5}}, "Tests": [
        {"Name": "nts.a.b.exec", "Data": [2.0, 1.0]}, {"Name": "nts.a.b.exec.status", "Data": [0]}, {"Name": "nts.c.compile.status", "Data": [1]}]});
    let lnt2 = json!({"format_version": "2", "machine": {"name": "m"}, "run": {}, "tests": [{"name": "c", "execution_status": 1}]});
    let times = Vec::from_iter((1..=5001).rev().map(f64::from));
    let timed =
        json!({"results": [{"command": "x", "times": times}, {"command": "y", "times": [1], "exit_codes": [0, 3]}]});
    let files =
        ResultFolder::with(&[("1", &lnt1.to_string()), ("2", &lnt2.to_string()), ("timed", &timed.to_string())]);
    assert_eq!(files.values("1"), ["execution_time a.b 1.0", "c: compile_status reports a failure"]);
    assert_eq!(files.values("2"), ["c: execution_status reports a failure"]);
    assert_eq!(files.values("timed"), ["wall-time x 1.0", "y: it exited with status 3"]);
    assert_eq!(files.values("timed --merge median")[0], "wall-time x 2500.5");
}

#[test]
fn a_folders_other_json_is_passed_over_but_a_damaged_result_is_not() {
    let files = ResultFolder::of_cases();
    assert_eq!(files.values("junk-old"), ["time.trace.ExecuteCompiler a.cpp 0.05"]);
    let compared = files.optrack("compare junk-old junk-new --fail-above 1%");
    let note = "Left out of junk-new (4), being neither statistics nor traces: \
                compile_commands.json, sub/empty.json, sub/fixture.json, sub/settings.json.";
    assert!(compared.status == 0 && compared.stderr.contains(note), "{}", compared.stderr);

    files.write("junk-old/.vscode/settings.json", r#"{"editor.tabSize": 4, "editor.formatOnSave": true}"#);
    std::fs::write(files.path("junk-old/latin-1.json"), b"{\"a\": \"\xe9\"}").unwrap();
    std::fs::File::create(files.path("junk-old/huge.json")).unwrap().set_len(65 << 20).unwrap();
    assert_eq!(files.values("junk-old"), ["time.trace.ExecuteCompiler a.cpp 0.05"]);
    for cut_short in [r#"{"traceEvents": [{"name": "#, r#"{"sroa.NumPromoted": 4, "#] {
        files.write("junk-old/b.cpp.json", cut_short);
        files.optrack("compare junk-old junk-new").assert_error("b.cpp.json: not valid JSON");
    }
    let statistics = ResultFolder::with(&[("out/a.json", r#"{"p.N": 2}"#), ("out/idle.json", "{\n}\n")]);
    assert_eq!(statistics.values("out"), ["p.N a 2.0", "p.N idle 0.0"]);
}

#[test]
fn hyperfines_parameters_tell_the_results_of_one_command_apart() {
    let files = ResultFolder::of_cases();
    let sides = "hyperfine-parameters-old.json hyperfine-parameters-new.json";
    let rows = files.json(&format!("{sides} -m wall-time"))["tables"][0]["rows"].clone();
    let row = |name: &str| {
        let row = rows.as_array().unwrap().iter().find(|row| row["benchmark"] == name).unwrap();
        [&row["from"], &row["to"]].map(|seconds| (seconds.as_f64().unwrap() * 1000.0).round())
    };
    assert_eq!(rows.as_array().unwrap().len(), 2);
    assert_eq!(row("sleep $(cat t.txt) (t = 0.01)"), [11.0, 12.0]);
    assert_eq!(row("sleep $(cat t.txt) (t = 0.05 → t = 0.15)"), [52.0, 154.0]);

    let result =
        |command, time, jobs| json!({"command": command, "times": [time], "parameters": {"j": jobs, "k": "0"}});
    let results = [result("a", 1, "1"), result("a", 2, "2"), result("b", 3, "1"), result("b", 4, "1")];
    files.write("t", &json!({"results": results}).to_string());
    let expected = ["a (j = 1) 1.0", "a (j = 2) 2.0", "b #2 4.0", "b 3.0"];
    assert_eq!(files.values("t"), expected.map(|row| format!("wall-time {row}")));
}

#[test]
fn hyperfines_peak_memory_is_not_put_down_to_later_commands() {
    let files = ResultFolder::of_cases();
    let memory = |file: &str| files.values(&format!("{file} -m max-rss"));
    assert_eq!(memory("hyperfine-memory-old.json"), ["max-rss heavy 103500.0"]);
    let compared = files.optrack("compare hyperfine-memory-old.json hyperfine-memory-new.json -m max-rss");
    assert!(compared.stderr.contains("an earlier command: max-rss of light."), "{}", compared.stderr);
    assert!(!compared.success().lines().any(|line| line.contains("light") && line.contains('%')));

    let result = |command, kib: u32| json!({"command": command, "times": [1], "memory_usage_byte": [kib << 10]});
    files.write("rising", &json!({"results": [result("a", 100), result("b", 101), result("c", 200)]}).to_string());
    assert_eq!(memory("rising"), ["max-rss a 100.0", "max-rss c 200.0"]);
    files.write("falling", &json!({"results": [result("a", 200), result("b", 100)]}).to_string());
    assert_eq!(memory("falling"), ["max-rss a 200.0", "max-rss b 100.0"]);
}

#[test]
fn a_server_takes_these_files_and_filters_as_compare_does() {
    let database = Database::sqlite();
    let files = lit_sides();
    let server = Server::start(&database);
    let remote = format!("--server {} --project p", server.url);
    let submit = |args: &str| files.optrack(&format!("submit {args} {remote} --token {}", server.token));
    submit("a1").assert_error("name that with --commit");
    submit("a1 a2 --commit a1").success();
    submit("b1 b2 --commit b1").success();
    for filter in ["--all", "--filter-short", "--filter slow"] {
        let local = files.json(&format!("a1 a2 vs b1 b2 {filter}"));
        let on_server = ResultFolder::with(&[]).json(&format!("a1 b1 {filter} {remote}"));
        assert_eq!(on_server, local, "{filter}");
    }
}

#[test]
#[ignore = "needs shared data"]
fn the_public_samples_give_their_values() {
    let data = crate::harness::data().display().to_string();
    let values = |name: &str| ResultFolder::with(&[]).values(&format!("{data}/formats/{name}.json"));
    let lit = ["compile_time test-suite :: foo 1.3", "exec_time test-suite :: foo 1.4", "score test-suite :: foo 1.5"];
    assert_eq!(values("lit-with-failure"), [&lit[..], &["test-suite :: bar: lit reports NOEXE"]].concat());
    let lnt1 = [
        ("code_size", " 12432.0"),
        ("compile_time", " 0.6995"),
        ("compile_time", "-link 0.1234"),
        ("execution_time", " 2.2521"),
    ];
    assert_eq!(
        values("lnt-v1"),
        lnt1.map(|(metric_name, end)| format!("{metric_name} SingleSource/Benchmarks/Adobe-C++/functionobjects{end}"))
    );
    let builds = [
        ("sys", "Debug", 6.008406),
        ("sys", "Release", 12.398736),
        ("user", "Debug", 14.411566),
        ("user", "Release", 38.051625),
        ("wall", "Debug", 19.722336),
        ("wall", "Release", 49.881782),
    ];
    let builds =
        builds.map(|(clock, config, least)| format!("{clock}_time build/Adium-1.5.7(config='{config}',j=1) {least}"));
    assert_eq!(values("lnt-v1-compile-suite"), builds);
    assert_eq!(
        values("lnt-v2"),
        ["compile_time benchmark2 13.12", "execution_time benchmark1 0.1055", "execution_time benchmark2 0.2135"]
    );
    assert!(values("hyperfine").contains(&"wall-time sleep 0.1 0.10247468572".into()));
    assert!(values("time-trace-clang13").contains(&"time.trace.Frontend total 0.237921".into()));
}
