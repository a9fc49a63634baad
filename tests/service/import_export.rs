//! `optrack import` and `optrack export`.

use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::database::{Database, on_both_databases};
use crate::harness::{
    COMMAND_TIMEOUT, CommandOutput, Server, data, eventually, execute, execute_with, optrack, pluck, run, with_field,
};
use crate::toy_compiler::ToyProject;

on_both_databases!(an_export_from_sqlite_comes_back_whole, an_import_that_stops_goes_on_where_it_was);

fn on_database(database: &Database, folder: &Path, args: &str) -> CommandOutput {
    execute(optrack(folder).args(args.split(' ')).args(["--project", "p", "--database", &database.url]))
}

fn through_server(server: &Server, folder: &Path, args: &str) -> CommandOutput {
    let mut command = optrack(folder);
    execute(command.args(args.split(' ')).args(["--project", "p", "--server", &server.url, "--token", &server.token]))
}

fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    std::fs::write(folder.join(name), bytes).unwrap();
}

async fn an_export_from_sqlite_comes_back_whole(target: &Database) {
    let toy = ToyProject::new();
    let source = Database::sqlite();
    toy.add_settings("branches = ['perf/*']", "");
    let hashes = toy.history([1, 0, 2, 2]);
    toy.git(&["checkout", "-b", "perf/x"]);
    let branch = toy.commit(3, "");
    let mut old = Server::start_in(toy.folder(), &source, &[]);
    eventually("the branch is measured", async || old.api(&format!("compare?to={branch}")).await.0 == 200).await;
    old.wait_until_idle(&hashes[3]).await;
    let sent = |value: f64| {
        let failed = json!({"benchmark": "é\"", "file": "f", "error": "boom\n"});
        let mut run = with_field(run(json!(hashes[3]), json!({"x": [value, 0.1 + 0.2]})), "machine", json!("ci"));
        run["results"].as_array_mut().unwrap().push(failed);
        run
    };
    old.submit(sent(1e-90)).await;
    old.submit(sent(9007199254740992.0)).await;
    assert_eq!(old.post_to("runs/invalidate", json!({"commit": hashes[2], "reason": "a backup ran"})).await.0, 200);
    old.wait_until_idle(&hashes[3]).await;
    let routes =
        ["commits", "changes", &format!("compare?to={branch}&details=1"), &format!("runs?commit={}", hashes[3])];
    let mut replies = Vec::new();
    for route in routes {
        replies.push(old.get(route).await);
    }
    let open = through_server(&old, toy.folder(), "export").success();
    old.process.interrupt();
    on_database(&source, toy.folder(), "export -o p.jsonl").success();
    let export = toy.read("p.jsonl");
    for part in ["a backup ran", "build failed", "perf/x", "{\"line\"", "{\"token\"", "{\"output\"", "{\"manifest\""] {
        assert!(export.contains(part) && open.contains(part) != part.contains("token"), "{part}");
    }

    toy.write("cut.jsonl", &export[..export.trim_end().rfind('\n').unwrap()]);
    on_database(target, toy.folder(), "import cut.jsonl").assert_error("cut short");
    let first = on_database(target, toy.folder(), "import p.jsonl");
    assert!(first.stderr.contains("Tokens left out: 1") && first.success().starts_with("Runs stored: 6;"));
    let again = on_database(target, toy.folder(), "import p.jsonl --with-tokens").success();
    assert_eq!(again, "Runs stored: 0; already there: 6.\n");
    assert_eq!(on_database(target, toy.folder(), "export").success(), export);

    let new = Server::start_in(toy.folder(), target, &["--workers", "0"]);
    new.wait_until_idle(&hashes[3]).await;
    for (route, reply) in routes.into_iter().zip(replies) {
        assert_eq!(new.get(route).await, reply, "{route}");
    }
    assert_eq!(new.post_as(&old.token, "projects/p/runs", sent(1e-90)).await.0, 200);
    through_server(&new, toy.folder(), "import p.jsonl --with-tokens --ignore-column x").assert_error("scope `admin`");
}

async fn an_import_that_stops_goes_on_where_it_was(database: &Database) {
    let folder = TempDir::new().unwrap();
    let server = Server::start(database);
    // Six reports fill a batch. LNT orders runs by revision, although these were measured from the last to the first.
    let report = |revision: u32| {
        let tests = (0..700).map(|test| json!({"name": format!("{test:0900}"), "compile_time": revision}));
        let run = json!({"llvm_project_revision": revision.to_string(), "start_time": format!("{}-01-01 00:00:00", 2030 - revision)});
        json!({"format_version": "2", "machine": {"name": "m"}, "run": run, "tests": Value::from_iter(tests)})
            .to_string()
    };
    for revision in 1..=11 {
        write(folder.path(), &format!("reports/r{revision}.json"), report(revision));
    }
    write(folder.path(), "reports/r10.json", &report(10)[..100]);
    let stopped = through_server(&server, folder.path(), "import reports");
    stopped.assert_error("r10.json: not valid JSON");
    stopped.assert_error("stopped after 6 runs");
    write(folder.path(), "reports/r10.json", report(10));
    assert_eq!(
        through_server(&server, folder.path(), "import reports").success(),
        "Runs stored: 5. The rest was imported before.\n"
    );
    let points = server.get(&format!("series?stat=compile_time&benchmark={:0900}", 1)).await;
    assert_eq!(pluck(&points["points"], "value"), Value::from_iter((1..=11).map(f64::from)));
}

#[tokio::test]
async fn a_source_that_has_changed_or_is_ambiguous_is_not_merged_unasked() {
    let folder = TempDir::new().unwrap();
    let database = Database::sqlite();
    let folder = folder.path();
    let server = Server::start(&database);
    let import = |table: &str, flags: &str| {
        write(folder, "t.csv", format!("commit,benchmark,size,timestamp\n{table}"));
        through_server(&server, folder, format!("import t.csv {flags}").trim())
    };
    let size = async || server.get("runs?commit=c1").await[0]["results"][0]["metrics"]["size"].clone();
    import("c3,a,3,2024-01-02\nc2,a,2,2024-01-01\nc1,a,1,2024-01-01\n", "").success();
    assert_eq!(pluck(&server.get("commits").await["commits"], "hash"), json!(["c3", "c2", "c1"]));
    import("c1,a,5,\n", "").assert_error("c1 has other values in default already; `append`");
    import("c1,a,5,\n", "--merge replace").success();
    assert_eq!(size().await, 5);
    import("c1,a,6,\n", "--merge append").success();
    assert_eq!(size().await, json!([5, 6]));
    import("c4,a,1,\n,b,1,\n", "").assert_error("line 3: the column \"commit\" is empty here");

    for name in ["f/one/results.csv", "f/two/results.csv", "g/c5.csv"] {
        write(folder, name, "benchmark,size\na,1\n");
    }
    through_server(&server, folder, "import f").assert_error("would be of the commit `results` too");
    through_server(&server, folder, "import g").success();
    write(folder, "g/c5.tsv", "benchmark\tsize\nb\t1\n");
    through_server(&server, folder, "import g").success();
    write(folder, "g/c5.tsv", "benchmark\tsize\nb\t2\n");
    through_server(&server, folder, "import g").assert_error("other values");
    assert_eq!(pluck(&server.get("runs?commit=c5").await[0]["results"], "benchmark"), json!(["a", "b"]));
}

#[test]
fn an_export_goes_through_pipes_and_links_but_not_over_a_database() {
    let folder = TempDir::new().unwrap();
    let [database, copy] = [(); 2].map(|()| Database::sqlite());
    let folder = folder.path();
    write(folder, "t.csv", "commit,benchmark,size\nc1,a,1\n");
    on_database(&database, folder, "import t.csv").success();
    let file = database.url.trim_start_matches("sqlite://");
    execute(optrack(folder).args(["export", "--project=p", "--database", &database.url, "-o", file]))
        .assert_error("it is a database");
    std::os::unix::fs::symlink("t.csv", folder.join("link")).unwrap();
    on_database(&database, folder, "export -o link").success();
    let export =
        std::fs::read_to_string(folder.join("t.csv")).unwrap().replace("\"private\":false", "\"private\":true");
    let import = |database: &Database| {
        let (reader, mut writer) = std::io::pipe().unwrap();
        // A write to a full pipe would block, so it must not happen on the thread that watches the deadline.
        let export = export.clone();
        std::thread::spawn(move || writer.write_all(export.as_bytes()));
        let args = ["import", "-", "--project=p", "--database", &database.url];
        execute_with(optrack(folder).args(args), reader, COMMAND_TIMEOUT)
    };
    import(&database).assert_error("private: the export is, and this project is not");
    import(&copy).success();
    assert_eq!(on_database(&copy, folder, "export -o /proc/self/fd/1").success(), export);
}

#[tokio::test]
async fn the_trackers_folder_gives_its_history_even_from_before_the_backfill() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    toy.add_settings("backfill = 1", "");
    let hashes = toy.history([1; 5]);
    let listed = |hash: &String| json!({"hash": hash, "author_name": "Ann", "commit_date": "2023-11-14T23:13:20+01:00", "subject": "s"});
    toy.write(
        "data/commits.json",
        &json!({"origin/main": Value::from_iter(hashes[1..].iter().map(listed))}).to_string(),
    );
    let stray = "f".repeat(40);
    for (hash, config, count) in
        [(&hashes[1], "NewPM-O3", 100.0), (&hashes[3], "stage1-O3", 110.0), (&stray, "O3", 1.0)]
    {
        let folder = toy.path(&format!("data/experiments/{}/{}", &hash[..2], &hash[2..]));
        let totals = json!({"instructions:u": count, "size-text": 7});
        write(
            &folder,
            "summary.json",
            json!({"config": 4, "clang_size": totals, "data": {config: {"lua": totals, "geomean": totals}, "O0": []}})
                .to_string(),
        );
        let file = json!({"instructions:u": count / 2.0, "size-text": 5});
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        let stats = json!({config: {"lua": {"a.o": file, "b.o": file}}, "stage2-clang": []});
        packed.write_all(&rmp_serde::to_vec(&stats).unwrap()).unwrap();
        write(&folder, "stats.msgpack.gz", packed.finish().unwrap());
    }
    toy.write(&format!("data/experiments/{}/{}/error", &hashes[2][..2], &hashes[2][2..]), "it did not build");

    let server = Server::start_in(toy.folder(), &database, &["--workers", "0"]);
    server.wait_for_head(&hashes[4]).await;
    let imported = through_server(&server, toy.folder(), "import data --machine old");
    let unbuilt = format!("summary.json: the results of {:.10}.", hashes[2]);
    for left_out in [&unbuilt, "no config: clang_size.", "no summary: stage2-clang.", "no results: error."] {
        assert!(imported.stderr.contains(left_out), "{}", imported.stderr);
    }
    assert!(imported.success().starts_with("Runs stored: 3;"));
    let mainline = Value::from_iter(hashes[1..].iter().rev().cloned());
    eventually("the history reaches back", async || pluck(&server.get("commits").await["commits"], "hash") == mainline)
        .await;
    let comparison = server.get(&format!("compare?to={}&details=1", hashes[3])).await;
    assert_eq!(comparison["between"], json!([hashes[2]]));
    let [counts, sizes] = [0, 1].map(|table| &comparison["tables"][table]["rows"]);
    assert_eq!(pluck(counts, "benchmark"), json!(["lua"]));
    assert_eq!((&counts[0]["to"], pluck(&counts[0]["files"], "to")), (&json!(110.0), json!([55.0, 55.0])));
    assert_eq!(sizes[0]["to"], 7.0);
    assert_eq!(pluck(&counts[0]["files"], "from"), json!([50.0, 50.0]));
    let oldest = &server.get(&format!("runs?commit={stray}")).await[0];
    assert_eq!((&oldest["config"], &oldest["setup"]), (&json!("LegacyPM-O3"), &json!({"tracker config": "4"})));
}

#[tokio::test]
#[ignore = "needs ../shared/data"]
async fn zigs_history_is_imported_as_it_is() {
    let database = Database::sqlite();
    let flags = "--benchmark-column benchmark_name --commit-column commit_hash --config-column allocator \
                 --error-column error_message --time-column timestamp --rename-column maxrss=max-rss";
    on_database(&database, &data().join("history"), &format!("import zig-2020.csv {flags}")).success();
    let server = Server::start(&database);
    let commits = server.get("commits?limit=1000").await["commits"].as_array().unwrap().clone();
    assert_eq!(commits.len(), 438);
    let times = Vec::from_iter(commits.iter().map(|commit| commit["time"].as_str().unwrap()));
    assert!(times.is_sorted_by(|a, b| a >= b) && times.iter().all(|time| time.starts_with("2020-")), "{times:?}");

    let mut table = csv::Reader::from_path(data().join("history/zig-2020.csv")).unwrap();
    let rows: Vec<csv::StringRecord> = table.records().map(Result::unwrap).collect();
    let series = server.get("series?stat=max-rss&benchmark=zig-fmt&config=std_gpa").await;
    let of_series = || rows.iter().filter(|row| &row[1] == "zig-fmt" && &row[2] == "std_gpa");
    for commit in &commits {
        let own = || of_series().filter(|row| row[3] == *commit["hash"].as_str().unwrap());
        let least = own().map(|row| row[7].parse::<f64>().unwrap()).reduce(f64::min);
        let point = series["points"].as_array().unwrap().iter().find(|point| point["commit"] == commit["hash"]);
        assert_eq!(
            point.and_then(|point| point["value"].as_f64()),
            if own().all(|row| row[4].is_empty()) { least } else { None }
        );
    }
    assert!(of_series().any(|row| !row[4].is_empty()));
}
