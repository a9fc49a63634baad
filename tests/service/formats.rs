//! Other tools' files, through `optrack compare` and `optrack submit`.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::database::Database;
use crate::harness::{Finished, Server, finish, fold, optrack};

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, text)).unwrap();
        }
        Folder(folder)
    }

    fn optrack(&self, args: &str) -> Finished {
        finish(optrack(self.0.path()).args(args.split(' ')))
    }

    fn json(&self, args: &str) -> Value {
        serde_json::from_str(&self.optrack(&format!("compare {args} --format json")).success()).unwrap()
    }

    /// Each value of a file, as `metric benchmark value`, and then its failures.
    fn values(&self, file: &str) -> Vec<String> {
        let comparison = self.json(&format!("{} {file}", file.split(' ').next().unwrap()));
        let list = |value: &Value| value.as_array().unwrap().clone();
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let mut values = Vec::new();
        for table in list(&comparison["tables"]) {
            let rows = list(&table["rows"]).into_iter().filter(|row| !row["to"].is_null());
            values
                .extend(rows.map(|row| format!("{} {} {}", text(&table["stat"]), text(&row["benchmark"]), row["to"])));
        }
        values.sort();
        values.extend(
            list(&comparison["failures"])
                .iter()
                .map(|it| format!("{}: {}", text(&it["benchmark"]), text(&it["error"]))),
        );
        values
    }
}

fn lit(tests: &[(&str, &str, f64)]) -> String {
    let test = |&(name, code, time): &(&str, &str, f64)| {
        let metrics = json!({"exec_time": time, "compile_time": 2.0, "hash": "x", "p.A": time, "p.B": 4.0});
        json!({"name": format!("test-suite :: {name}.test"), "code": code, "metrics": metrics})
    };
    json!({"tests": Vec::from_iter(tests.iter().map(test))}).to_string()
}

fn lit_sides() -> Folder {
    let side = |slow, quick| lit(&[("slow", "PASS", slow), ("quick", "PASS", quick), ("absent", "UNSUPPORTED", 0.0)]);
    Folder::with(&[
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
        Vec::from_iter(files.optrack(&format!("compare a1 a2 vs b1 b2{args}")).success().lines().map(fold))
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
    let summary = ["p.A Geomean difference 22.5% (total 10.1 → 15.1)", "p.B Geomean difference 0.0% (total 8 → 8)"];
    assert_eq!(counters[counters.len() - 2..], summary);
    files.optrack("compare a1 a2 b1").assert_error("give two sides");
    files.optrack("compare a1 vs").assert_error("give two sides");
    files.optrack("compare a1 b1 --filter none").assert_error("no benchmark's name matches");
}

#[test]
fn the_gate_names_the_rows_that_trip_it_in_any_metric() {
    let old = "benchmark,size,exec_time\nx,100,1\ny,100,1\nz,0,1\n";
    let broken = lit(&[("slow", "FAIL", 1.0), ("quick", "PASS", 0.2)]);
    let files = Folder::with(&[
        ("old", old),
        ("new", "benchmark,size,exec_time\nx,110,1\ny,90,1\nz,1,1\n"),
        ("broken", &broken),
    ]);
    files.optrack("compare old new --fail-above 1%").success();
    let each = files.optrack("compare old new --fail-above-each 5%");
    let reasons =
        "gate failed: size in default rose from 0 for z\ngate failed: size in default for x is 10.00% worse\n";
    assert_eq!((each.status, each.stderr.as_str()), (1, reasons));
    std::fs::copy(lit_sides().0.path().join("a1"), files.0.path().join("passing")).unwrap();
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
    let files = Folder::with(&[
        ("h1", &timed(0.001)),
        ("h2", &timed(0.002)),
        ("t1", &trace(1)),
        ("t2", &trace(2)),
        ("old", "benchmark,exec_time,time\nx,0,1\ny,1,1\n"),
        ("new", "benchmark,exec_time,time\nx,90,9\ny,1,9\n"),
    ]);
    for (sides, part) in [("h1 h2", "system_time"), ("t1 t2", "time.trace.P")] {
        files.optrack(&format!("compare {sides} --fail-above 5%")).success();
        files.optrack(&format!("comment {sides} --fail-above 5% --dry-run")).success();
        assert_eq!(files.optrack(&format!("compare {sides} --fail-above 5% -m {part}")).status, 1);
    }
    let Finished { status, stderr, .. } = files.optrack("compare old new --fail-above-each 5%");
    assert!(status == 1 && stderr.contains("does not judge time:") && stderr.contains("rose from 0 for x"), "{stderr}");
}

#[test]
fn a_table_reports_its_failures_and_no_others() {
    let table = "title\n".repeat(50) + "benchmark,size,error,status\na,1,NA,PASS\nb,2,ok,\nc,3,-,FAIL\n";
    assert_eq!(Folder::with(&[("t", &table)]).values("t"), ["size a 1.0", "size b 2.0", "c: FAIL"]);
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
        assert_eq!(Folder::with(&[("t", table)]).values("t"), expected, "{table}");
    }
    let named = Folder::with(&[("t", "Test,Unit,size,note\na,x.c,1,fine\na,y.c,2,fine\n")]);
    assert_eq!(named.values("t --benchmark-column test --file-column unit --ignore-column note"), ["size a 3.0"]);
}

#[test]
fn a_file_that_cannot_be_read_for_certain_is_refused_with_its_place() {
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
        Folder::with(&[("t", text)]).optrack("compare t t").assert_error(message);
    }
}

#[test]
fn statistics_and_traces_are_named_by_their_paths() {
    let trace = r#"{"traceEvents": [{"name": "Total Frontend", "dur": 500000}, {"name": "Frontend", "dur": 1}]}"#;
    let files = Folder::with(&[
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
    let files = Folder::with(&[("1", &lnt1.to_string()), ("2", &lnt2.to_string()), ("timed", &timed.to_string())]);
    assert_eq!(files.values("1"), ["execution_time a.b 1.0", "c: compile_status reports a failure"]);
    assert_eq!(files.values("2"), ["c: execution_status reports a failure"]);
    assert_eq!(files.values("timed"), ["wall-time x 1.0", "y: it exited with status 3"]);
    assert_eq!(files.values("timed --merge median")[0], "wall-time x 2500.5");
}

#[test]
fn a_server_takes_them_and_filters_alike() {
    let (database, files) = (Database::sqlite(), lit_sides());
    let server = Server::start(&database);
    let remote = format!("--server {} --project p", server.url);
    let submit = |args: &str| files.optrack(&format!("submit {args} {remote} --token {}", server.token));
    submit("a1").assert_error("name that with --commit");
    submit("a1 a2 --commit a1").success();
    submit("b1 b2 --commit b1").success();
    for filter in ["--all", "--filter-short", "--filter slow"] {
        let local = files.json(&format!("a1 a2 vs b1 b2 {filter}"));
        let away = Folder::with(&[]).json(&format!("a1 b1 {filter} {remote}"));
        assert_eq!(away, local, "{filter}");
    }
}

#[test]
#[ignore = "needs shared data"]
fn the_public_samples_give_their_values() {
    let data = crate::harness::data().display().to_string();
    let values = |name: &str| Folder::with(&[]).values(&format!("{data}/formats/{name}.json"));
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
        lnt1.map(|(stat, end)| format!("{stat} SingleSource/Benchmarks/Adobe-C++/functionobjects{end}"))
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
