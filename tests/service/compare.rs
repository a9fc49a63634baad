//! `optrack compare` and `optrack submit`.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::database::Database;
use crate::harness::{CommandOutput, Server, execute, optrack, run, with_field};

struct Files(TempDir);

impl Files {
    fn new(old: Value, new: Value) -> Files {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("old.json"), old.to_string()).unwrap();
        std::fs::write(folder.path().join("new.json"), new.to_string()).unwrap();
        Files(folder)
    }

    fn optrack(&self, args: &str) -> CommandOutput {
        execute(optrack(self.0.path()).args(args.split(' ')))
    }
}

fn lit_runs(names: [&str; 3]) -> Files {
    let side = |hash: &str, sizes: [u32; 3]| {
        let result = |(name, size)| json!({"benchmark": name, "metrics": {"size-text": size}});
        json!({"commit": {"hash": hash}, "results": Vec::from_iter(names.into_iter().zip(sizes).map(result))})
    };
    Files::new(side("aaa", [200, 100, 0]), side("bbb", [100, 800, 0]))
}

#[test]
fn text_is_the_table_of_compare_py() {
    let files =
        lit_runs(["test-suite :: SPEC/gcc.test", "test-suite :: SPEC/gzip.test", "test-suite :: SPEC/x/y.test"]);
    let expected = "\
lhs: aaa
rhs: bbb

Metric: size-text (bytes), config default
Left out of the geomean, being zero or missing on a side: 1 of 3.

Program             lhs  rhs    diff
gzip                100  800  700.0%  regressed
x/y                   0    0     n/a
gcc                 200  100  -50.0%  improved
Geomean difference            100.0%  regressed
";
    assert_eq!(files.optrack("compare old.json new.json").success(), expected);
    assert!(
        files.optrack("compare old.json new.json --format csv").success().contains(",test-suite :: SPEC/gcc.test,")
    );
}

#[test]
fn names_stay_text_in_markdown_and_spreadsheets() {
    let files = lit_runs(["=HYPERLINK(\"x\",1)", "a|b <img> *c*", "@everyone"]);
    let markdown = files.optrack("compare old.json new.json --format markdown").success();
    assert!(markdown.contains(r"| a\|b \<img\> \*c\* | 100 | 800 | 700.0% | regressed |"), "{markdown}");
    assert!(!markdown.contains("@everyone"), "{markdown}");

    let csv = files.optrack("compare old.json new.json --format csv").success();
    let records: Vec<_> = csv::Reader::from_reader(csv.as_bytes()).into_records().map(Result::unwrap).collect();
    let cells: Vec<_> = records.iter().map(|record| (&record[3], &record[7])).collect();
    assert_eq!(cells[..3], [("a|b <img> *c*", "7"), ("'@everyone", ""), ("'=HYPERLINK(\"x\",1)", "-0.5")]);
}

#[test]
fn the_exit_status_tells_a_pass_from_a_regression_and_an_error() {
    let files =
        Files::new(run(json!("a"), json!({"size": 100, "p.N": 1})), run(json!("b"), json!({"size": 102, "p.N": 9})));
    let gate = files.optrack("compare old.json new.json --fail-above 1%");
    assert_eq!(
        (gate.status, gate.stderr.as_str()),
        (1, "gate failed: the geomean of size in default is 2.00% worse (worst: b 2.00%)\n")
    );
    files.optrack("compare old.json new.json --fail-above 2%").success();
    files.optrack("compare new.json old.json --fail-above 0%").success();
    files.optrack("compare old.json new.json --stat p.* --fail-above 1%").assert_error("nothing to judge");
    files.optrack("compare old.json new.json --fail-above 0.01").assert_error("is not a percentage");
    files.optrack("compare old.json gone.json").assert_error("cannot read gone.json");
}

#[test]
fn the_gate_misses_no_config() {
    let in_config = |hash, config| with_field(run(json!(hash), json!({"size": 1})), "config", json!(config));
    let files = Files::new(json!([in_config("a", "O2"), in_config("a", "O3")]), in_config("b", "O2"));
    files.optrack("compare old.json new.json --fail-above 1%").assert_error("the new side lacks: O3");
    files.optrack("compare old.json new.json --fail-above 1% --allow-missing").success();
}

#[test]
fn a_server_prints_what_the_files_do() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let files = lit_runs(["x", "y", "z"]);
    let remote = format!("--server {} --project p", server.url);
    files.optrack(&format!("submit old.json {remote} --token wrong")).assert_error("the token is not valid");
    let submit = format!("submit old.json new.json {remote} --token {}", server.token);
    assert!(files.optrack(&submit).success().starts_with("Runs stored: 2; already there: 0."));
    assert!(files.optrack(&submit).success().starts_with("Runs stored: 0; already there: 2."));
    for format in ["text", "markdown", "json", "csv"] {
        let local = files.optrack(&format!("compare old.json new.json --details --format {format}")).success();
        assert_eq!(files.optrack(&format!("compare aaa bbb --details --format {format} {remote}")).success(), local);
    }
    files.optrack(&format!("compare aaa ccc {remote}")).assert_error("`ccc` names no commit");
}
