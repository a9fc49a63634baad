//! The columns and rows of a table that change what its numbers mean: units, statuses and totals.

use serde_json::json;

use crate::database::Database;
use crate::harness::{Server, pluck};
use crate::result_files::ResultFolder;

/// `args` may follow the table after a blank line.
fn values(table: &str) -> Vec<String> {
    let (table, args) = table.split_once("\n\n").unwrap_or((table, ""));
    ResultFolder::with(&[("t", table)]).values(format!("t {args}").trim())
}

#[track_caller]
fn assert_refused(table: &str, message: &str) {
    ResultFolder::with(&[("t", table)]).optrack("compare t t").assert_error(message);
}

#[track_caller]
fn assert_names(table: &str, left_out: &str) {
    let stderr = ResultFolder::with(&[("t", table)]).optrack("compare t t").stderr;
    assert!(stderr.contains(left_out), "{stderr}");
}

#[test]
fn a_change_of_unit_is_no_change_of_time() {
    let files = ResultFolder::of_cases();
    let sides = "unit-old.csv unit-new.csv --benchmark-column name";
    let rows = &files.json(&format!("{sides} -m cpu_time"))["tables"][0]["rows"];
    let parse = rows.as_array().unwrap().iter().find(|row| row["benchmark"] == "parse").unwrap();
    assert_eq!([&parse["from"], &parse["to"]], [0.0009, 0.0018]);
    assert_eq!(files.optrack(&format!("compare {sides} --fail-above 1%")).status, 1);
}

#[test]
fn a_unit_may_stand_in_a_heading_a_cell_or_a_column() {
    for table in [
        "benchmark,compile_time,max-rss\na,1.5,2048",
        "benchmark,Compile Time (ms),max-rss [MiB]\na,1500,2",
        "benchmark,compile_time （ms）,max-rss\na,1500,2048",
        "benchmark,compile_time_us,max-rss in MB\na,1500000,2",
        "benchmark,compile time / ms,max-rss (bytes)\na,1500,2097152",
        "benchmark,compile_time,max-rss\na,1500ms,2 MiB",
        "benchmark;compile_time (s);max-rss\na;1.500,0\u{a0}ms;2048 kB",
        "benchmark,compile_time,unit,max-rss\na,1500000,µs,2048",
        "benchmark,compile_time,Time Unit,max-rss,max-rss unit\na,0.025,min,2,MiB",
        "benchmark,compile_time,scale,max-rss\na,1500,ms,2048",
        "benchmark,Wall(ms),rss_mb\na,1500,2\n\n--rename-column Wall(ms)=compile_time --rename-column rss_mb=max-rss",
    ] {
        assert_eq!(values(table), ["compile_time a 1.5", "max-rss a 2048.0"], "{table}");
    }
    assert_eq!(values("benchmark,task-clock,size\na,2 s,1.5 kB"), ["size a 1500.0", "task-clock a 2000.0"]);
    assert_eq!(values("benchmark,value,runs,unit\na,9,3,ms/op\nb,2,3,s/op")[2..], ["value a 0.009", "value b 2.0"]);
    assert_eq!(values("benchmark,score,unit\na,9,ops/ms\nb,2,ops/s"), ["score a 9000.0", "score b 2.0"]);
    // These only look like units.
    let names = ["items/s a 3.0", "lag (min) a 1.0", "lag_ms a 2.0", "size_bytes a 4.0", "units a 5.0"];
    assert_eq!(values("benchmark,lag (min),lag_ms,items/s,size_bytes,units\na,1,2,3,4,5"), names);
}

#[test]
fn a_unit_that_cannot_be_obeyed_is_refused() {
    for (table, message) in [
        ("benchmark,compile_time (KiB)\na,1", "line 2: column \"compile_time\": \"KiB\" is no unit of time"),
        ("benchmark,size,unit\na,1,pages", "line 2: column \"size\": \"pages\" is no unit of size"),
        ("benchmark,cycles\na,1 ms", "\"ms\" is no unit of a count"),
        ("benchmark,time\na,1 fortnight", "\"1 fortnight\" is no number"),
        ("benchmark,time\na,1m30s", "\"1m30\" is no number"),
        ("benchmark,time\na,1 ms\nb,2", "line 3: column \"time\": this value has no unit"),
        ("benchmark,value,unit\na,1,ms\nb,2,KiB", "line 3: column \"value\": this value is in bytes, but those above"),
        ("benchmark,mean,spread,unit\na,1,2,ms", "line 1: it is not clear which columns are in the units of"),
        ("benchmark,time (s),time (ms)\na,1,1000", "two columns are called \"time\""),
    ] {
        assert_refused(table, message);
    }
    let table = |unit| format!("benchmark,score,unit\na,9,{unit}");
    let files = ResultFolder::with(&[("old", &table("points")), ("new", &table("kilopoints"))]);
    files.optrack("compare old new --fail-above 1%").assert_error("kilopoints");
}

#[tokio::test]
async fn a_run_declares_the_unit_of_a_metric_without_a_built_in_one() {
    let files = ResultFolder::with(&[("t", "benchmark,latency (ms),heap\na,250,2 KiB")]);
    let database = Database::sqlite();
    let server = Server::start(&database);
    files
        .optrack(&format!("submit t --commit c --server {} --project p --token {}", server.url, server.token))
        .success();
    let run = &server.get("runs?commit=c").await[0];
    assert_eq!(pluck(&run["results"], "metrics"), json!([{"latency": 0.25, "heap": 2048}]));
    assert_eq!(run["metrics"], json!({"latency": {"unit": "s"}, "heap": {"unit": "bytes"}}));
}

#[test]
fn google_benchmarks_table_is_read_without_its_statistics() {
    let table = "Run on (2 X 2450 MHz CPU s)\n\
        name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,error_occurred,error_message\n\
        \"a\",10,3,3,ms,,,\"8 threads\",,\n\"a\",10,1,1,ms,,,\"8 threads\",,\n\
        \"a_mean\",2,2,2,ms,,,,,\n\"a_median\",2,2,2,ms,,,,,\n\"a_stddev\",2,1.4,1.4,ms,,,,,\n\"a_cv\",2,0.7,0.7,,,,,,\n\
        \"a_BigO\",,0.5,0.5,NlgN,,,,,\n\"a_RMS\",,0.1,0.1,,,,,,\n\"vector_mean\",5,250,250,ns,1e+06,,,,\n\
        \"broken\",,,,,,,,true,\"out of memory\"\n\"absent\",,,,,,,,false,\"no GPU\"\n";
    let expected = ["cpu_time a 0.001", "cpu_time vector_mean 2.5e-7", "broken: out of memory"];
    assert_eq!(values(&format!("{table}\n-m cpu_time")), expected);
    assert_names(table, "statistics of other rows: a_BigO, a_RMS, a_cv, a_mean, a_median, a_stddev.");
    assert_names(table, "skipped: absent.");
    assert_names(table, "mere words: label.");
}

#[test]
fn a_canceled_build_is_a_failure_and_no_gain() {
    let files = ResultFolder::of_cases();
    let compared = files.optrack("compare status-old.csv status-new.csv --fail-above 1%");
    assert!(compared.status == 1 && compared.stderr.contains("beta newly fails"), "{}", compared.stderr);
    for args in ["status-words.csv", "status-words.csv --error-column status"] {
        assert_eq!(files.values(args), ["compile_time alpha 1.5", "compile_time beta 2.0"]);
    }
}

#[test]
fn a_status_is_understood_however_it_is_spelled() {
    for (heading, passed, failed, error) in [
        ("conclusion", "success", "timed_out", "timed_out"),
        ("Result", "SUCCESS", "ABORTED", "ABORTED"),
        ("build_status", "Succeeded", "failed (exit 3)", "failed (exit 3)"),
        ("state", "passed", "running", "running"),
        ("ci", "ok", "Cancelled", "Cancelled"),
        ("exit code", "0", "-11", "exit code is -11"),
        ("success", "TRUE", "FALSE", "success is FALSE"),
        ("timed_out", "0", "1", "timed_out is 1"),
        ("error_message", "", "ld: no main", "ld: no main"),
        ("notes", "looks fine", "crashed", "crashed"),
    ] {
        let table = format!("benchmark,size,{heading}\na,1,{passed}\nb,2,{failed}");
        assert_eq!(values(&table), ["size a 1.0".to_owned(), format!("b: {error}")], "{table}");
    }
    let history = "commit,benchmark,size,status\nc1,a,1,ok\nc1,b,0,skipped\nc2,a,0,NOT_BUILT";
    assert_eq!(values(history), ["size a 1.0"]);
    assert_names(history, "skipped: a, b.");
    assert_eq!(values("benchmark,result,failed\na,1.5,7"), ["failed a 7.0", "result a 1.5"]);
    let no_statuses = "benchmark,size,pass,lto,colour\na,1,sroa,disabled,red\nb,2,gvn,enabled,blue";
    assert_eq!(values(no_statuses), ["size a 1.0", "size b 2.0"]);
    assert_names(no_statuses, "mere words: colour, lto, pass.");
}

#[test]
fn an_unknown_status_is_refused_unless_the_user_says_what_it_means() {
    for (heading, known, unknown) in
        [("status", "", "wedged"), ("status", "0", "1"), ("ci", "ok", "wedged"), ("success", "yes", "partly")]
    {
        let table = format!("benchmark,size,{heading}\na,1,{known}\nb,2,{unknown}");
        assert_refused(&table, &format!("line 3: \"{unknown}\" in the column \"{heading}\" is no known word"));
    }
    let table = "benchmark,size,status\na,1,ok\nb,2,wedged\n\n";
    assert_eq!(values(&format!("{table}--error-column status")), ["size a 1.0", "b: wedged"]);
    assert_eq!(values(&format!("{table}--ignore-column status")), ["size a 1.0", "size b 2.0"]);
}

#[test]
fn a_total_does_not_dilute_a_regression() {
    let files = ResultFolder::of_cases();
    let compared = files.optrack("compare total-old.csv total-new.csv --fail-above 1%");
    let note = "Left out of total-new.csv (1), being sums or averages of other rows: Total.";
    assert!(compared.status == 1 && compared.stderr.contains(note), "{}", compared.stderr);
    assert!(compared.stdout.contains("1.2%"), "{}", compared.stdout);
}

#[test]
fn a_row_is_a_summary_only_if_its_values_say_so() {
    for (rows, expected) in [
        ("a,1\nb,4\nTOTAL:,5\nAverage,2.5\nGeo. mean,2\nmedian,2.5", &["a 1.0", "b 4.0"][..]),
        ("Sum (2 tests),5.01\na,1.25\nb,3.75\nGeomean,2.2", &["a 1.25", "b 3.75"]),
        ("a,900 ms\nb,2 s\nTotal,2.9 s", &["a 0.9", "b 2.0"]),
        ("a,1\nb,4\nTotal,5\na,2\nb,6\nTotal,8", &["a 1.0", "b 4.0"]),
        ("a,1\na,2\nb,4\nb,6\nTotal,5\nTotal,8", &["a 1.0", "b 4.0"]),
        ("a,1\nb,2\nSubtotal,3\nc,4\nSubtotal,4\nTotal,7", &["a 1.0", "b 2.0", "c 4.0"]),
        ("a,100\nb,1\nTotal,102", &["Total 102.0", "a 100.0", "b 1.0"]),
        ("a,1\nb,4\nsum,2\nTotal,7", &["a 1.0", "b 4.0", "sum 2.0"]),
        ("a,1\nb,4\nc,5", &["a 1.0", "b 4.0", "c 5.0"]),
        ("total,3", &["total 3.0"]),
    ] {
        let expected = Vec::from_iter(expected.iter().map(|row| format!("compile_time {row}")));
        assert_eq!(values(&format!("benchmark,compile_time\n{rows}")), expected, "{rows}");
    }
    let files = "benchmark,file,size,max-rss\na,x.c,1,7\na,y.c,2,9\na,Total,3,9\nb,z.c,4,5\nTotal,,7,9";
    assert_eq!(values(files), ["max-rss a 9.0", "max-rss b 5.0", "size a 3.0", "size b 4.0"]);
    assert_names(files, "other rows: Total, a/Total.");
    let same_threads = "benchmark,size,threads\na,1,8\nb,2,8\nmean,9,8\n\n-m size";
    assert_eq!(values(same_threads), ["size a 1.0", "size b 2.0", "size mean 9.0"]);
    let without_a_unit = "benchmark,exec_time,unit\na,100,ms\nb,400,ms\nTotal,500,";
    assert_eq!(values(without_a_unit), ["exec_time a 0.1", "exec_time b 0.4"]);
    let with_a_failure = "benchmark,size,status\na,1,ok\nb,2,ok\nc,4,failed\nTotal,3,";
    assert_eq!(values(with_a_failure), ["size a 1.0", "size b 2.0", "c: failed"]);
}
