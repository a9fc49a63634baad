//! In Chromium, on both databases: no form loses what someone has written or measured.

use fantoccini::key::Key;
use serde_json::{Value, json};

use crate::chromium::{Browser, within_deadline};
use crate::database::Database;
use crate::harness::{Server, run};
use crate::triage::grow_a_drift;

async fn enter_on_a_ticked_row_keeps_the_notes(browser: &Browser, server: &Server) {
    server.post_to("triage", json!({"commits": ["c2"], "note": "Inlines more"})).await;
    browser.open(server, "/changes?stat=size&limit=7").await;
    browser.click("[name=commit][value=c2]").await;
    browser.type_into("[name=commit][value=c2]", &char::from(Key::Enter).to_string()).await;
    browser.expect_that("document.activeElement.name === 'note'").await;
    browser.click("#triage [value=expected]").await;
    browser.expect("#changes .state", &["expected Inlines more"]).await;
    browser.click("[name=watched]").await;
    browser.expect_that("['watched=1', 'limit=7', 'stat=size'].every((part) => location.search.includes(part))").await;

    browser.open(server, "/changes").await;
    browser.click("[name=commit][value=c2]").await;
    browser.click("[name=remove_note]").await;
    browser.expect("#changes .state", &["expected"]).await;
}

async fn a_stale_tab_marks_nothing_and_a_mark_is_undone(browser: &Browser, server: &Server) {
    const MARK: &str = "form:has([name=version]) button";
    let size = async || server.get("compare?from=c1&to=c2&stat=size").await["tables"][0]["rows"][0]["to"].take();
    browser.open(server, "/commit?hash=c2").await;
    browser.expect(MARK, &["Mark invalid"]).await;
    assert_eq!(server.post_to("runs/invalidate", json!({"commit": "c2"})).await.0, 200);
    server.submit(run(json!("c2"), json!({"size": 11}))).await;
    browser.click(MARK).await;
    browser.expect_that("document.body.innerText.includes('has changed since its page was loaded')").await;
    assert_eq!(size().await, 11.0);

    browser.open(server, "/commit?hash=c2").await;
    browser.type_into("[name=reason]", "A slip\n").await;
    browser.expect(MARK, &[]).await;
    let restore = "//p[.='A slip']/following-sibling::form[1]/button";
    browser.wait_for(fantoccini::Locator::XPath(restore)).await.click().await.unwrap();
    browser.expect(MARK, &["Mark invalid"]).await;
    assert_eq!(size().await, 11.0);
}

async fn a_moved_drift_keeps_its_state_its_note_and_its_feed_entry(browser: &Browser, server: &Server) {
    let feed_ids = async || server.page("/p/changes.atom?state=expected").await.texts("entry > id");
    let end = grow_a_drift(server, 0..380).await;
    server.post_to("triage", json!({"commits": [end], "state": "expected", "note": "More passes"})).await;
    let ids = feed_ids().await;
    let later = grow_a_drift(server, 380..520).await;
    assert!(later != end && ids.len() == 1);

    let row = format!("tr:has([value={later}])");
    browser.open(server, "/changes").await;
    for (note, button, expected) in [
        ("", "[value=fixed]", "fixed More passes"),
        ("Tuned", ":not([name])", "fixed Tuned"),
        ("", "[value=expected]", "expected Tuned"),
    ] {
        browser.click(&format!("{row} [name=commit]")).await;
        browser.type_into("[name=note]", note).await;
        browser.click(&format!("#triage button{button}")).await;
        browser.expect(&format!("{row} .state"), &[expected]).await;
    }
    assert_eq!(feed_ids().await, ids);
}

async fn forms_lose_nothing(databases: [Database; 2]) {
    let browser = Browser::start().await;
    let server = Server::start(&databases[0]);
    server
        .submit(Value::from_iter([("c1", 10), ("c2", 20)].map(|(hash, size)| run(json!(hash), json!({"size": size})))))
        .await;
    server.wait_until_idle("c2").await;
    browser.sign_in(&server).await;
    enter_on_a_ticked_row_keeps_the_notes(&browser, &server).await;
    a_stale_tab_marks_nothing_and_a_mark_is_undone(&browser, &server).await;

    let server = Server::start(&databases[1]);
    browser.sign_in(&server).await;
    a_moved_drift_keeps_its_state_its_note_and_its_feed_entry(&browser, &server).await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn forms_lose_nothing_on_sqlite() {
    within_deadline(forms_lose_nothing([Database::sqlite(), Database::sqlite()])).await;
}

#[tokio::test]
#[ignore = "needs Chromium and PostgreSQL"]
async fn forms_lose_nothing_on_postgres() {
    within_deadline(forms_lose_nothing([Database::postgres().await, Database::postgres().await])).await;
}
