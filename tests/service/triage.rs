//! The list of changes by commit: its order, its feed, and setting a state and a note by form and by API.

use std::ops::Range;
use std::path::Path;

use reqwest::Response;
use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{
    Page, Server, cookie_from, create_token, execute, fetch, http_without_redirects, optrack, pluck, run,
};
use crate::toy_compiler::ToyProject;

on_both_databases!(triage_is_set_by_api_and_outlasts_the_changes, a_form_needs_a_session_and_its_csrf_token);

async fn with_changes(database: &Database) -> Server {
    let server = Server::start(database);
    let runs = [("c1", 10), ("c2", 20), ("c3", 20), ("c4", 10), ("c5", 15)]
        .map(|(hash, size)| run(json!({"hash": hash, "subject": "<b>&\u{1}"}), json!({"size": size, "p.N": size})));
    server.submit(json!(runs)).await;
    server.wait_until_idle("c5").await;
    server
}

fn states(page: &Page) -> Vec<String> {
    page.texts("#changes .commit > a, #changes .state").chunks(2).map(|row| row.join(" ")).collect()
}

async fn triage_is_set_by_api_and_outlasts_the_changes(database: &Database) {
    let server = with_changes(database).await;
    let page = server.page("/p/changes").await;
    assert_eq!(states(&page), ["c5 new", "c4 new", "c2 new"]);
    assert_eq!(page.texts("#changes .commit .tag"), ["reverts c2", "reverted by c4"]);
    let set = async |body: Value| server.post_to("triage", body).await;
    assert_eq!(set(json!({"commits": ["c5", "c2"], "state": "expected", "note": " Inlines more "})).await.0, 200);
    assert_eq!(
        pluck(&set(json!({"commits": ["c2"], "state": "fixed"})).await.1["triage"], "note"),
        json!(["Inlines more"])
    );
    assert_eq!(set(json!({"commits": ["c5"], "note": ""})).await.1["triage"][0]["state"], "expected");
    for (body, status) in [
        (json!({"commits": ["c4", "none"], "state": "fixed"}), 404),
        (json!({"commits": [], "state": "fixed"}), 422),
        (json!({"commits": ["c4"]}), 422),
        (json!({"commits": ["c4"], "state": "done"}), 422),
        (json!({"commits": ["c4"], "note": "a\u{0}"}), 422),
    ] {
        assert_eq!(set(body).await.0, status);
    }

    let rebuild = sqlx::raw_sql("DELETE FROM changes; UPDATE runs SET unexamined = 1");
    rebuild.execute(&mut database.connect().await).await.unwrap();
    server.wait_until_idle("c5").await;
    assert_eq!(states(&server.page("/p/changes").await), ["c4 new", "c5 expected", "c2 fixed Inlines more"]);
    assert_eq!(states(&server.page("/p/changes?state=fixed&limit=1").await), ["c2 fixed Inlines more"]);
    let older = server.page("/p/changes?limit=2").await.links("a[rel=next]").remove(0);
    assert_eq!(states(&server.page(&format!("/p/changes{older}")).await), ["c2 fixed Inlines more"]);

    let feed = server.page("/p/changes.atom").await;
    let text = fetch(&format!("{}/p/changes.atom", server.url)).await.1;
    assert_eq!(feed.texts("entry > title")[0], "size regressed +50.0% at c5 <b>&");
    assert_eq!(feed.values("category", "term"), ["expected", "new", "fixed"]);
    assert_eq!(feed.links("entry link")[0], "/p/compare?from=c4&to=c5&stat=size");
    assert!(text.starts_with("<?xml") && !text.contains("<b>") && !text.contains('\u{1}'));

    let folder = tempfile::TempDir::new().unwrap();
    let other = Database::sqlite();
    for (args, database) in [(&["export", "-o", "p.jsonl"][..], database), (&["import", "p.jsonl"], &other)] {
        execute(optrack(folder.path()).args(args).args(["--project", "p", "--database", &database.url])).success();
    }
    assert_eq!(Server::start(&other).get("triage").await, server.get("triage").await);
}

async fn post(url: &str, headers: &[(&str, &str)], form: &str) -> Response {
    let mut request = http_without_redirects().post(url).body(form.to_owned());
    for &(name, value) in headers {
        request = request.header(name, value);
    }
    request.send().await.unwrap()
}

async fn a_form_needs_a_session_and_its_csrf_token(database: &Database) {
    let server = with_changes(database).await;
    let [sign_in, changes, sign_out] =
        ["sign-in", "changes", "sign-out"].map(|page| format!("{}/p/{page}", server.url));
    for token in ["wrong".into(), create_token(database, "q")] {
        assert_eq!(Page::post(&sign_in, &[("token", &token)]).await.status, 401);
    }
    let form = format!("token={}&next=//example.org", server.token);
    assert_eq!(post(&sign_in, &[("sec-fetch-site", "cross-site")], &form).await.status(), 401);
    let begin = async || {
        let response = post(&sign_in, &[], &form).await;
        let cookie = response.headers()["set-cookie"].to_str().unwrap();
        assert!(cookie.contains("; Path=/p; ") && cookie.contains("HttpOnly") && !cookie.contains(&server.token));
        assert_eq!(response.headers()["location"], "/p");
        let cookie = cookie_from(&response);
        let page =
            Page::from_response(crate::harness::http().get(&changes).header("cookie", &cookie).send().await.unwrap())
                .await;
        (cookie, format!("csrf={}", page.values("#triage [name=csrf]", "value")[0]))
    };
    let (cookie, csrf) = begin().await;
    let (second, second_csrf) = begin().await;
    let mark = async |cookie: &str, csrf: &str| {
        post(&changes, &[("cookie", cookie)], &format!("{csrf}&commit=c2&commit=c4&state=fixed&note=Reverted"))
            .await
            .status()
    };
    assert_eq!([mark(&cookie, "").await, mark(&cookie, &second_csrf).await, mark("a=b", &csrf).await], [401; 3]);
    assert_eq!(server.get("triage").await["triage"], json!([]));
    assert_eq!(mark(&cookie, &csrf).await, 303);
    assert_eq!(states(&server.page("/p/changes").await), ["c5 new", "c4 fixed Reverted", "c2 fixed Reverted"]);

    assert_eq!(post(&sign_out, &[("cookie", &cookie)], &csrf).await.status(), 303);
    assert_eq!([mark(&cookie, &csrf).await, mark(&second, &second_csrf).await], [401, 303]);
    execute(optrack(Path::new("/")).args(["token", "revoke", &server.token, "--database", &database.url])).success();
    assert_eq!(mark(&second, &second_csrf).await, 401);
}

#[tokio::test]
async fn watched_regressions_come_first_the_largest_ahead() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    toy.add_settings("watch = { size-text = '1%' }", "");
    let hashes = toy.history([1; 5]);
    let server = Server::start_in(toy.folder(), &database, &["--workers", "0"]);
    server.wait_for_head(&hashes[4]).await;
    let sizes = [(100, 1), (150, 2), (160, 2), (40, 2), (40, 9)];
    let runs =
        hashes.iter().zip(sizes).map(|(hash, (text, size))| run(json!(hash), json!({"size-text": text, "size": size})));
    server.submit(runs.collect()).await;
    let leads = async |query: &str| server.page(&format!("/p/changes{query}")).await.texts(".lead .remark");
    crate::harness::eventually("they are found", async || leads("").await.len() == 4).await;
    assert_eq!(leads("").await, ["regressed +50.0%", "regressed +6.7%", "improved -75.0%", "regressed +350.0%"]);
    assert_eq!(leads("?watched=1").await.len(), 3);
}

/// Submits this part of a history whose time creeps up, and returns the commit where the drift now ends.
pub async fn grow_a_drift(server: &Server, commits: Range<usize>) -> String {
    let mut random = fastrand::Rng::with_seed(6);
    let runs = (0..commits.end).map(|index| {
        let time = 100.0 + index.saturating_sub(100) as f64 / 100.0 + random.f64();
        run(json!(format!("c{index:03}")), json!({"task-clock": time}))
    });
    server.submit(Vec::from_iter(runs).split_off(commits.start).into()).await;
    server.wait_until_idle(&format!("c{:03}", commits.end - 1)).await;
    let list = server.get("changes").await;
    let drift = list["changes"].as_array().unwrap().iter().rfind(|change| change["kind"] == "drift").unwrap();
    drift["to"].as_str().unwrap().into()
}

#[tokio::test]
async fn a_drift_keeps_its_triage_as_it_grows() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let end = grow_a_drift(&server, 0..380).await;
    server.post_to("triage", json!({"commits": [end], "state": "expected"})).await;
    let later = grow_a_drift(&server, 380..520).await;
    assert_ne!(later, end);
    assert_eq!(states(&server.page("/p/changes?state=expected").await), [format!("{later} expected")]);
    server.post_to("triage", json!({"commits": [later], "note": "More passes"})).await;
    assert_eq!(states(&server.page("/p/changes?state=expected").await), [format!("{later} expected More passes")]);
}
