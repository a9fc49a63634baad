//! The server explains regressions unasked and on request, and shows what differs in binary outputs.

use serde_json::{Value, json};

use crate::c_compiler::{self, NO_CHECK, SLOW_CHECK};
use crate::database::{Database, on_both_databases};
use crate::harness::{ChildProcess, Page, Server, eventually, execute, fetch, http, optrack};
use crate::toy_compiler::ToyProject;

on_both_databases!(a_new_failure_gets_a_reproducer_that_is_exported_kept_private_and_expires);

pub const CRASHES_ON_RARE: &str = r#"grep -q rare "$1" && echo 'error: rare' >&2 && exit 1"#;

fn project() -> ToyProject {
    let toy = ToyProject::new();
    toy.replace_in_settings("explain = false", "");
    toy.replace_in_settings("*.c\"", "*.src\"");
    toy.write("suite/app/main.src", &format!("{0}a rare <b>line\n{0}", "a usual line\n".repeat(20)));
    toy
}

/// Waits until the newest change has this part of a cause, and returns the cause.
pub async fn cause_with(server: &Server, part: &str) -> Value {
    let cause = async || {
        let changes = server.get("changes").await["changes"].clone();
        changes.as_array().unwrap().iter().map(|change| change["cause"].clone()).find(|cause| !cause[part].is_null())
    };
    eventually(part, async || cause().await.is_some()).await;
    cause().await.unwrap()
}

async fn a_new_failure_gets_a_reproducer_that_is_exported_kept_private_and_expires(database: &Database) {
    let toy = project();
    let [_, _, cause_hash, head] = ["", "", CRASHES_ON_RARE, CRASHES_ON_RARE].map(|prologue| toy.commit(1, prologue));
    let mut server = Server::start_in(toy.folder(), database, &[]);
    let cause = cause_with(&server, "reproducer").await;
    server.wait_until_idle(&head).await;
    let url = cause["reproducer"].as_str().unwrap();
    assert_eq!((&cause["benchmark"], &cause["file"]), (&json!("app"), &json!("main.src")));
    assert_eq!(fetch(url).await, (200, "a rare <b>line\n".into()));
    let jobs = server.jobs("done").await;
    let explained = Vec::from_iter(jobs.iter().filter(|job| job["purpose"] == "explain").map(|job| &job["commit"]));
    assert_eq!(explained, [&json!(cause_hash)]);
    let changes = server.page("/p/changes").await;
    assert_eq!(changes.texts(".cause"), ["Cause: app/main.src in O2, reduced to 1 line"]);
    let file = server.follow(&changes, ".cause a", "app/main.src").await;
    assert!(file.texts(".reproducer")[0].starts_with("Download the reproducer: 1 line of the file's 41."));
    assert!(fetch(&format!("{}/p/changes.atom", server.url)).await.1.contains("An input of 1 line shows the same."));

    let other = Database::sqlite();
    for (command, url) in [(&["export", "-o"][..], &database.url), (&["import"], &other.url)] {
        execute(optrack(toy.folder()).args(command).args(["all.jsonl", "--project", "p", "--database", url])).success();
    }
    let imported = Server::start(&other);
    assert_eq!(
        fetch(cause_with(&imported, "reproducer").await["reproducer"].as_str().unwrap()).await.1,
        "a rare <b>line\n"
    );
    assert_eq!(imported.jobs("done").await.iter().filter(|job| job["explains"]["file"] == "main.src").count(), 1);

    server.process.interrupt();
    toy.add_settings("private = true", "");
    server.restart(toy.folder(), database, &[]);
    let with_token = async || http().get(url).bearer_auth(&server.token).send().await.unwrap().status().as_u16();
    assert_eq!((fetch(url).await.0, with_token().await), (401, 200));
    server.process.interrupt();
    toy.replace_in_settings("private = true", "private = false\nkeep_outputs_days = 0");
    server.restart(toy.folder(), database, &[]);
    eventually("the reproducer expires", async || fetch(url).await.0 == 404).await;
    assert!(cause_with(&server, "file").await["reproducer"].is_null());
}

#[tokio::test]
async fn an_explanation_gives_way_to_a_new_head_and_goes_on_afterwards() {
    let toy = project();
    // Only a reduction compiles so short a file.
    let pause = format!("[ $(wc -l < \"$1\") -lt 15 ] && {{ {}; }}\n{CRASHES_ON_RARE}", toy.pause());
    toy.replace_in_settings("*.src\"", "main.src\"\ntimeout_seconds = 1000");
    toy.commit(1, "");
    toy.commit(1, &pause);
    let database = Database::sqlite();
    let server = Server::start_in(toy.folder(), &database, &[]);
    eventually("the reduction runs", async || toy.path("waiting").exists()).await;
    let head = toy.commit(1, &pause);
    eventually("the head is measured", async || server.jobs("done").await.iter().any(|job| job["commit"] == head))
        .await;
    assert!(server.jobs("done").await.iter().all(|job| job["purpose"] != "explain"));
    toy.resume();
    assert!(cause_with(&server, "reproducer").await["reproducer_lines"].as_u64().unwrap() < 41);
    let job = server.jobs("done").await.into_iter().find(|job| job["purpose"] == "explain").unwrap();
    assert_eq!(job["tries"], 0);
}

#[tokio::test]
async fn a_comparison_is_explained_on_request_and_only_by_a_worker_that_can() {
    let toy = project();
    toy.add_settings("explain = false", "");
    let [from, to] = ["", r#"grep -q rare "$1" && set -- "$@" 3"#].map(|prologue| toy.commit(1, prologue));
    let database = Database::sqlite();
    let mut server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&to).await;
    server.process.interrupt();
    server.restart(toy.folder(), &database, &["--workers", "0"]);
    let comparison = server.page(&format!("/p/compare?to={to}&stat=size-file")).await;
    let form = format!("{}/p/{}", server.url, comparison.values("#explain", "action")[0]);
    assert_eq!(Page::post(&form, &[]).await.status, 401);
    let job = Page::post(&form, &[("token", &server.token)]).await;
    assert!(job.texts("dd").contains(&"app/main.src".into()), "{:?}", job.texts("main"));
    let (status, again) = server.post_to("explanations", json!({"from": from, "to": to, "stat": "size-file"})).await;
    assert_eq!((status, &again["explains"]["stat"]), (200, &json!("size-file")));
    assert_eq!(
        server.post_to("explanations", json!({"from": from, "to": to, "benchmark": "app", "file": "none"})).await.0,
        422
    );
    assert_eq!(server.post_as(&server.token, "leases", json!({"machine": "default"})).await.0, 204);
    let _worker = ChildProcess::start(&mut server.worker(toy.folder()));
    assert_eq!(cause_with(&server, "reproducer").await["reproducer_lines"], 1);
}

#[tokio::test]
#[ignore = "needs valgrind"]
async fn cachegrinds_profiles_are_kept_and_name_the_function_in_a_comment() {
    let toy = c_compiler::project();
    toy.add_settings("explain = false", "");
    let [from, to] = [NO_CHECK, SLOW_CHECK].map(|check| c_compiler::commit(&toy, false, check));
    let database = Database::sqlite();
    let server = Server::start_in(toy.folder(), &database, &["--meter", "cachegrind"]);
    server.wait_until_idle(&to).await;
    let file = server.page(&format!("/p/file?from={from}&to={to}&benchmark=app&file=big.txt")).await;
    assert_eq!(file.texts("#profile .name")[0], "check");
    assert_eq!(file.links("#profile a")[0], format!("https://example.org/cc/blob/{to}/cc.c#L11"));
    let profile = fetch(&format!("{}/p/{}", server.url, file.links("[download='callgrind.out.new']")[0])).await.1;
    toy.write("callgrind.out", &profile);
    let annotated = execute(std::process::Command::new("callgrind_annotate").arg(toy.path("callgrind.out"))).success();
    assert!(annotated.contains("cc.c:check"), "{annotated}");
    let comment = ["comment", &from, &to, "--dry-run", "--project", "p", "--server", &server.url];
    let comment = execute(optrack(toy.folder()).args(comment)).success();
    assert!(
        comment.contains("is app/big.txt (O2). On it, the compiler's instructions differ most in check (+1,"),
        "{comment}"
    );
    assert!(
        comment
            .contains(&format!("    optrack profile {from:.10} {to:.10} --config O2 --benchmark app --file big.txt")),
        "{comment}"
    );
}

/// Has `compiler` write the file with two sets of flags, and checks the pages for what differs in its output.
async fn shows_the_function_that_grew(compiler: &str, unit: &str, operation: &str) {
    let toy = ToyProject::new();
    toy.replace_in_settings("*.c\"", "x.c\"");
    toy.write(
        "suite/app/x.c",
        "int same(int a) { return a; }\nint grows(int a, int b) { return BODY; }\nint last(void) { return same(1); }\n",
    );
    let [from, to] = ["a", "a^b"].map(|body| toy.commit(1, &format!("exec {compiler} -DBODY={body} \"$1\" -o \"$2\"")));
    let database = Database::sqlite();
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&to).await;
    let comparison = server.page(&format!("/p/compare?from={from}&to={to}")).await;
    let functions = server.follow(&comparison, "#view a", "Functions that grew and shrank").await;
    let rows = functions.texts(".grew tbody tr");
    assert!(rows.len() == 1 && rows[0].contains(" grows ") && rows[0].contains(unit), "{:?}", functions.texts("main"));
    let file = server.follow(&functions, ".grew a", "app/x.c").await;
    assert_eq!(file.texts("#functions a.hash")[0], "grows");
    let added = server.follow(&file, "#functions a", "grows").await.texts(".code.added");
    assert!(added.iter().any(|line| line.contains(operation)), "{added:?}");
}

#[tokio::test]
async fn an_object_file_and_assembly_show_their_symbols_and_a_diff() {
    // Arm spells it `eor`.
    shows_the_function_that_grew("cc -c", "bytes", "or").await;
    shows_the_function_that_grew("cc -g -S", "lines", "or").await;
}

#[tokio::test]
#[ignore = "needs LLVM 22"]
async fn bitcode_is_read_as_text() {
    shows_the_function_that_grew("clang-22 -c -emit-llvm", "lines", "xor i32").await;
}
