//! LNT's reports, through `compare`, `submit`, `import` and `POST /lnt`.

use serde_json::{Value, json};

use crate::database::Database;
use crate::harness::{CommandOutput, Server, pluck};
use crate::result_files::ResultFolder;

/// Returns the cases that hold a run. Each case has a file, a revision, and the metrics of its only test.
fn cases() -> [(&'static str, &'static str, Value); 3] {
    [
        ("lnt-server-export.json", "154331", json!({"compile_time": 0.5, "execution_time": 1.5})),
        ("lnt-order.json", "abc123", json!({"execution_time": 1})),
        ("lnt-hashfield.json", "lnt-hashfield", json!({"execution_time": 1})),
    ]
}

fn report(machine: Value, run: Value) -> String {
    json!({"format_version": "2", "machine": machine, "run": run, "tests": [{"name": "t", "execution_time": 1}]})
        .to_string()
}

async fn post(server: &Server, report: &str) -> (u16, Value) {
    let form = url::form_urlencoded::Serializer::new(String::new()).append_pair("input_data", report).finish();
    server.post_as(&server.token, "projects/p/lnt", form).await
}

fn send(files: &ResultFolder, server: &Server, args: &str) -> CommandOutput {
    files.optrack(&format!("{args} --server {} --project p --token {}", server.url, server.token))
}

async fn stored(server: &Server, revision: &str) -> Value {
    server.get(&format!("runs?commit={revision}")).await[0].clone()
}

async fn assert_has_the_cases(server: &Server) {
    for (_, revision, metrics) in cases() {
        assert_eq!(pluck(&stored(server, revision).await["results"], "metrics"), json!([metrics]), "{revision}");
    }
    assert_eq!(stored(server, "154331").await["setup"], json!({"hardware": "x86_64"}));
    assert_eq!(server.get("commits").await["commits"].as_array().unwrap().len(), cases().len());
}

#[tokio::test]
async fn the_reports_of_other_schemas_and_of_a_server_are_posted() {
    let files = ResultFolder::of_cases();
    let database = Database::sqlite();
    let server = Server::start(&database);
    let post_file = async |file| post(&server, &std::fs::read_to_string(files.path(file)).unwrap()).await;
    for (file, ..) in cases() {
        assert_eq!(post_file(file).await.0, 200, "{file}");
    }
    let note = "Left out of the report (1), being fields of text: binary_digest.";
    assert_eq!(post_file("lnt-hashfield.json").await.1["left_out"], json!([note]));
    let (status, reply) = post_file("lnt-empty.json").await;
    assert_eq!((status, &reply["result_url"]), (200, &json!(format!("{}/p", server.url))));
    assert_has_the_cases(&server).await;
}

#[tokio::test]
async fn reports_are_submitted() {
    let files = ResultFolder::of_cases();
    let database = Database::sqlite();
    let server = Server::start(&database);
    assert!(send(&files, &server, "submit lnt-empty.json").success().starts_with("Runs stored: 0;"));
    let all = cases().map(|(file, ..)| file).join(" ");
    assert!(send(&files, &server, &format!("submit lnt-empty.json {all}")).success().starts_with("Runs stored: 3;"));
    assert_has_the_cases(&server).await;
    files.optrack("compare lnt-empty.json lnt-order.json").assert_error("lnt-empty.json holds no measurements");
}

#[tokio::test]
async fn a_folder_of_reports_is_imported_without_its_other_json() {
    let files = ResultFolder::of_cases();
    let database = Database::sqlite();
    let server = Server::start(&database);
    files.write("reports/settings.json", r#"{"width": 80}"#);
    files.write("reports/compile_commands.json", r#"[{"file": "a.c"}]"#);
    for file in cases().map(|(file, ..)| file).into_iter().chain(["lnt-empty.json"]) {
        std::fs::copy(files.path(file), files.path("reports").join(file)).unwrap();
    }
    let imported = send(&files, &server, "import reports");
    for note in ["no results: compile_commands.json, settings.json.", "without measurements: the run on box."] {
        assert!(imported.stderr.contains(note), "{}", imported.stderr);
    }
    assert!(imported.success().starts_with("Runs stored: 3;"));
    assert_has_the_cases(&server).await;
}

#[tokio::test]
async fn the_revision_is_never_guessed_among_several_fields() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    for (run, revision) in [
        (json!({"build_number": 7, "start_time": "2026-01-01T00:00:00"}), "7"),
        (json!({"commit_id": "c8", "compiler": "cc 1", "cc_src_revision": "9"}), "c8"),
        (json!({"major": 1, "minor": "2", "git_sha": "abc", "order_by": "major,minor"}), "1.2"),
    ] {
        let (_, reply) = post(&server, &report(json!({"name": "m"}), run)).await;
        assert!(reply["result_url"].as_str().unwrap().ends_with(&format!("hash={revision}")), "{reply}");
    }
    let (status, reply) = post(&server, &report(json!({"name": "m"}), json!({"a_sha": "1", "b_sha": "2"}))).await;
    assert!(status / 100 == 4 && reply.to_string().contains("its own fields (a_sha, b_sha)"), "{reply}");
}

#[test]
fn text_is_left_out_only_where_the_field_is_no_metric() {
    let with_tests = |tests: Value| {
        ResultFolder::with(&[("t", &json!({"machine": {"name": "m"}, "run": {}, "tests": tests}).to_string())])
    };
    let tests = json!([{"name": "a", "score": "2", "key": "1e5", "md5": "12"}, {"name": "b", "score": 3, "key": "ff"}]);
    assert_eq!(with_tests(tests).values("t"), ["score a 2.0", "score b 3.0"]);
    let known = with_tests(json!([{"name": "a", "compile_time": "slow"}]));
    known.optrack("compare t t").assert_error("tests[0]: compile_time holds \"slow\", which is no number");
    let mixed = with_tests(json!([{"name": "a", "own": 1}, {"name": "b", "own": "slow"}]));
    mixed.optrack("compare t t").assert_error("tests[1]: own holds \"slow\", which is no number");
}

#[test]
fn runs_on_another_os_or_hardware_get_no_verdict() {
    let files = ResultFolder::of_cases();
    let mismatched = files.json("os-old.json os-new.json")["tables"][0]["unlike"].to_string();
    assert!(
        ["x86_64", "aarch64", "Linux 5.4", "Linux 6.8"].iter().all(|part| mismatched.contains(part)),
        "{mismatched}"
    );
    assert_eq!(files.optrack("compare os-old.json os-new.json --fail-above 1%").status, 2);
}

#[tokio::test]
async fn both_formats_give_one_setup_which_holds_only_what_is_steady() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let setup = async |report: String| {
        let (status, reply) = post(&server, &report).await;
        assert_eq!(status, 200, "{reply}");
        stored(&server, "1").await["setup"].clone()
    };
    let format_1 = |info: Value| {
        json!({"Machine": {"Name": "m", "Info": info}, "Run": {"Info": {"tag": "compile", "run_order": "1"}},
               "Tests": [{"Name": "compile.t.wall", "Data": [1]}]})
        .to_string()
    };
    let expected = json!({"hardware": "Mac", "hw.ncpu": "4"});
    let info = json!({"hw.model": "Mac", "hw.ncpu": "4", "name": "host-1", "uname": "Darwin host-1"});
    assert_eq!(setup(format_1(info)).await, expected);
    let machine = json!({"name": "m", "id": 3, "hardware": "Mac", "hw.ncpu": 4, "os": null, "hostname": "host-2",
                         "boot_time": "09:00", "mac_addr.en0": "0a"});
    assert_eq!(setup(report(machine, json!({"llvm_project_revision": 1}))).await, expected);

    let many = |value: u32| {
        let fields = (0..130).map(|index| (format!("kern.f{index}"), json!(value)));
        format_1(fields.chain([("hw.model".into(), json!("Mac"))]).collect())
    };
    let first = setup(many(1)).await;
    assert_eq!(first["hardware"], "Mac");
    assert_ne!(first["other machine fields"], setup(many(2)).await["other machine fields"]);
}
