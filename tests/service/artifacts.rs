//! From a comparison to the function and the remarks that differ, and how workers upload those.

use serde_json::{Value, json};
use sha2::Digest;

use crate::database::{Database, on_both_databases};
use crate::harness::{Page, Server, eventually, execute, fetch, http, optrack};
use crate::toy_compiler::ToyProject;

on_both_databases!(a_file_leads_to_its_diff_until_the_outputs_expire, an_upload_is_checked_and_needs_its_lease);

const FILE: &str = "it's <b>[1]{a,b}.c";

/// A compiler whose output for [`FILE`] has this opcode, in a function whose numbers start at `first`. Asked for
/// remarks, it writes another output.
fn compiler(opcode: &str, first: u32) -> String {
    format!(
        r#"op=add; n=0; case $1 in *it*s*b*.c) op={opcode}; n={first};; esac
printf 'define i32 @same(i32 %%%s) {{\n  ret i32 %%%s\n}}\n' $n $n > "$2"
printf 'define i32 @"<b>f"(i32 %%%s) {{\n  %%9 = %s i32 %%%s, 1\n  ret i32 %%9\n}}\n' $n $op $n >> "$2"
echo "{{\"cc.Num$op\": 1, \"cc.NumFiles\": 1}}" > "$3"
[ "$4" ] && echo junk >> "$2" && printf -- '--- !Passed\nPass: cc\nFunction: f\nArgs:\n  - String: <b>%s\n...\n' $op > "$4"
exit 0"#
    )
}

fn toy() -> ToyProject {
    let toy = ToyProject::new();
    toy.write(&format!("suite/app/{FILE}"), "x");
    toy.add_settings("", "remarks = ['{remarks}']");
    toy
}

async fn file_page(server: &Server, to: &str) -> Page {
    let comparison = server.page(&format!("/p/compare?to={to}&stat=size-file")).await;
    let benchmark = server.follow(&comparison, ".result tbody a", "app").await;
    server.follow(&benchmark, ".result tbody a", FILE).await
}

async fn count(database: &Database, table: &str) -> i64 {
    let sql = sqlx::AssertSqlSafe(format!("SELECT COUNT(*) FROM {table}"));
    sqlx::query_scalar(sql).fetch_one(&mut database.connect().await).await.unwrap()
}

async fn a_file_leads_to_its_diff_until_the_outputs_expire(database: &Database) {
    let toy = toy();
    let commits = [("add", 0), ("add", 0), ("add", 3), ("udiv", 5)]
        .map(|(opcode, first)| toy.commit(1, &compiler(opcode, first)));
    let mut server = Server::start_in(toy.folder(), database, &[]);
    server.wait_until_idle(&commits[3]).await;
    // Three outputs, two sets of remarks and three manifests, for sixteen compilations.
    assert_eq!([count(database, "contents").await, count(database, "manifests").await], [8, 4]);
    assert_eq!(file_page(&server, &commits[1]).await.texts("#functions p"), ["None: the two outputs are identical."]);
    assert!(file_page(&server, &commits[2]).await.texts("#functions p")[0].contains("differ only in their numbering"));

    let file = file_page(&server, &commits[3]).await;
    assert_eq!(file.texts("#passes tbody tr"), ["cc.Numadd 1 0 -100.0% changed", "cc.Numudiv 0 1 from 0 changed"]);
    assert_eq!(file.texts("#remarks tr"), ["− vanished f cc, passed <b>add", "+ appeared f cc, passed <b>udiv"]);
    assert_eq!(file.texts("#functions tr"), ["<b>f 4 → 4 lines"]);
    let diff = server.follow(&file, "#functions a", "<b>f").await;
    assert_eq!(diff.texts(".code.removed, .code.added"), ["%9 = add i32 %3, 1", "%9 = udiv i32 %5, 1"]);
    assert!(file.texts("b").is_empty() && diff.texts("b").is_empty());
    let download = file.links("#functions [download]").remove(1);
    let output = fetch(&format!("{}/p/{download}", server.url)).await.1;
    assert!(output.contains("udiv") && !output.contains("junk"));

    let program = optrack(toy.folder());
    let mut shell = std::process::Command::new("sh");
    shell.current_dir(toy.folder()).envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let command = file.texts("#reproduce")[0].replacen("optrack", "\"$0\"", 1) + " --stat size-file";
    let printed = crate::harness::collapse_whitespace(
        &execute(shell.args(["-c", &command]).arg(program.get_program())).success(),
    );
    let sizes = format!("{} {}", output.len() - 1, output.len());
    assert!(printed.contains(&format!("app {sizes} ")) && !printed.contains("lib"), "{printed}");
    assert!(file.texts("#metrics tr").iter().any(|row| row.starts_with(&format!("size-file (bytes) {sizes} "))));

    // All artifacts become too old to keep. The next commit writes some of them again, and only those survive.
    let age = sqlx::raw_sql("UPDATE contents SET used = used - 29 * 86400");
    age.execute(&mut database.connect().await).await.unwrap();
    let last = toy.commit(1, &compiler("udiv", 5));
    server.wait_until_idle(&last).await;
    server.process.interrupt();
    toy.add_settings("keep_outputs_days = 28", "");
    server.restart(toy.folder(), database, &[]);
    eventually("outputs expire", async || count(database, "contents").await == 5).await;
    let expired = file_page(&server, &commits[3]).await;
    assert!(expired.texts("#functions .notice")[0].contains("have expired. Outputs expire 28 days after"));
    assert_eq!(expired.texts("#passes tbody tr"), file.texts("#passes tbody tr"));
    let gone = server.follow(&file, "#functions a", "<b>f").await;
    assert!(gone.status == 404 && gone.texts(".notice")[0].contains("have expired"));
    assert_eq!(fetch(&format!("{}/p/{download}", server.url)).await.1, output);
}

#[tokio::test]
async fn a_measurement_survives_a_refused_upload_and_remarks_that_fail() {
    let toy = toy();
    let database = Database::sqlite();
    let failing = format!("[ \"$4\" ] && echo 'no such flag' >&2 && exit 1\n{}", compiler("mul", 0));
    let [_, second] = [compiler("add", 0), failing].map(|script| toy.commit(1, &script));
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&second).await;
    let file = file_page(&server, &second).await;
    assert!(file.texts("#remarks .notice")[0].contains("no such flag"));
    assert_eq!((file.texts("#functions tr").len(), file.texts(".failure").len()), (1, 0));

    let third = toy.commit(1, &format!("{}\n{}", toy.pause(), compiler("udiv", 0)));
    eventually("the compiler runs", async || toy.path("waiting").exists()).await;
    sqlx::raw_sql("UPDATE jobs SET uploaded = 1 << 31").execute(&mut database.connect().await).await.unwrap();
    toy.resume();
    server.wait_until_idle(&third).await;
    let file = file_page(&server, &third).await;
    assert!(file.texts("#functions .notice")[0].starts_with("No outputs were uploaded"));
    let passes = file.texts("#passes tbody tr");
    assert_eq!((passes.len(), passes.iter().filter(|row| row.starts_with("remarks.")).count()), (3, 1), "{passes:?}");
}

async fn an_upload_is_checked_and_needs_its_lease(database: &Database) {
    let toy = toy();
    let head = toy.commit(1, "");
    let server = Server::start_in(toy.folder(), database, &["--workers", "0"]);
    server.wait_for_head(&head).await;
    let lease = server.post_as(&server.token, "leases", json!({"machine": "m"})).await.1;
    let path = |number: i64, rest: &str| format!("leases/{}/{number}/{rest}", lease["attempt"]["job"]);
    let digest = |bytes: &[u8]| hex::encode(sha2::Sha256::digest(bytes));
    let offer = async |number: i64, output: &str| -> (u16, Value) {
        let files = json!([{"benchmark": "app", "file": "main.c", "output": output}]);
        server
            .post_as(&server.token, &path(number, "outputs"), json!({"config": "O2", "setup": {}, "files": files}))
            .await
    };
    let upload = async |number: i64, digest: &str, body: Vec<u8>| {
        let url = format!("{}/api/v1/{}", server.url, path(number, &format!("outputs/{digest}")));
        http().put(url).bearer_auth(&server.token).body(body).send().await.unwrap().status().as_u16()
    };
    let text = digest(b"text");
    let pack = |bytes: &[u8]| zstd::bulk::compress(bytes, 1).unwrap();
    assert_eq!(offer(1, &text).await, (200, json!({"missing": [text]})));
    assert_eq!([offer(2, &text).await.0, offer(1, "text").await.0], [409, 422]);
    let bad = [pack(b"other"), b"text".to_vec(), pack(&vec![0; (64 << 20) + 1])];
    for (body, status) in bad.into_iter().zip([422, 400, 413]) {
        assert_eq!(upload(1, &text, body).await, status);
    }
    assert_eq!([upload(2, &text, pack(b"text")).await, upload(1, &text, pack(b"text")).await], [409, 204]);
    assert_eq!(offer(1, &text).await, (200, json!({"missing": []})));
    assert_eq!(server.post_as(&server.token, &path(1, "setback"), json!({"kind": "released"})).await.0, 204);
    assert_eq!(upload(1, &text, pack(b"text")).await, 409);
}
