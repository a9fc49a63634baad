//! The demo and an explanation in headless Chromium, scripts and all.

use fantoccini::Locator;

use crate::c_compiler::{self, NO_CHECK, SLOW_CHECK};
use crate::chromium::{Browser, within_deadline};
use crate::database::Database;
use crate::demo::Demo;
use crate::explaining::cause_with;
use crate::harness::{Server, eventually, execute, optrack};

async fn walk_to_a_diff(browser: &Browser, demo: &Demo) {
    browser.follow("demo").await;
    let figure = "//tr[contains(., 'early-exit heuristic off')]//a[@class='changed']";
    browser.wait_for(Locator::XPath(figure)).await.click().await.unwrap();
    browser.expect("#view button[type=button]", &["Copy as Markdown"]).await;
    browser.click("#view button[type=button]").await;
    browser.expect("#view button[type=button]", &["Copied"]).await;
    browser.find("[data-filter]").await.send_keys("TER").await.unwrap();
    browser.expect(".result tbody th", &["term"]).await;
    for link in ["term", "escape.ll"] {
        browser.follow(link).await;
    }
    browser.expect("#remarks .tag", &["− vanished", "+ appeared"]).await;
    assert!(browser.texts("#passes th").await.contains(&"dfa-jump-threading.NumTransforms".into()));
    assert!(browser.find("#other-passes").await.html(true).await.unwrap().contains("time.pass.dfa-jump-threading"));
    browser.follow("term_write").await;
    browser.expect("h1", &["term_write"]).await;
    assert!(browser.texts(".code.removed").await.iter().any(|line| line.starts_with("switch ")));
    assert!(!browser.texts(".code.added mark").await.is_empty());

    let command = browser.texts("#extract").await.remove(0);
    let mut extract = optrack(&demo.folder);
    extract.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benchsuite")).args(command.split(' ').skip(1));
    let module = execute(&mut extract).success();
    let defined = Vec::from_iter(module.lines().filter(|line| line.starts_with("define")));
    assert!(matches!(defined[..], [only] if only.contains("@term_write(")), "{defined:?}");
}

async fn zoom_a_graph(browser: &Browser) {
    browser.follow("Graphs").await;
    browser.click("[name=benchmark] option:last-child").await;
    browser.expect("#graphs h2 a", &["vm"]).await;
    browser.expect("#span", &["16 commits"]).await;
    // The plot is 1,028 pixels wide, and its middle 26 pixels to the right of the figure's.
    let commit = |position: f64| 26.0 + (position / 15.0 - 0.5) * 1028.0;
    browser.point(&[commit(1.0), commit(3.0), commit(5.0)], true).await;
    browser.expect("#span", &["5 commits"]).await;
    let second = 26.0 - 1028.0 / 4.0;
    browser.point(&[second], false).await;
    assert!(browser.texts(".tip").await[0].ends_with("Turn the early-exit heuristic off"));
    browser.point(&[second], true).await;
    browser.find("#verdict.changed").await;
    assert!(browser.texts(".sides dd").await[1].ends_with("Turn the early-exit heuristic off"));
}

async fn triage(browser: &Browser, token: &str) {
    browser.follow("Changes").await;
    browser.follow("Sign in to triage them").await;
    browser.find("[name=token]").await.send_keys(&format!("{token}\n")).await.unwrap();
    browser.expect("#triage [value=new]", &["Mark new"]).await;
    // The demo's folder may be left from an earlier run of this test.
    let note = format!("<b>{:x}", getrandom::u32().unwrap());
    let count = browser.texts("#changes .state").await.len();
    browser.click("[data-all]").await;
    browser.find("[name=note]").await.send_keys(&note).await.unwrap();
    browser.click("#triage [value=fixed]").await;
    browser.expect("#changes .state", &vec![&*format!("fixed {note}"); count]).await;
    browser.click("tbody [name=commit]").await;
    browser.click("#triage [value=expected]").await;
    browser.expect("tbody tr:first-child .state", &[&format!("expected {note}")]).await;
    browser.follow("expected").await;
    browser.expect("#changes .state", &[&format!("expected {note}")]).await;
    browser.click(".account button").await;
    browser.expect(".account", &["Sign in"]).await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_newcomer_walks_to_a_diff_zooms_a_graph_and_triages_a_change() {
    let demo = Demo::kept();
    let mut running = demo.start();
    let history = running.read_until("History:").1;
    let token = running.read_until("Token:").1;
    let session = async {
        let browser = Browser::start().await;
        browser.client.goto(history.trim_end_matches("demo")).await.unwrap();
        walk_to_a_diff(&browser, &demo).await;
        zoom_a_graph(&browser).await;
        triage(&browser, &token).await;
    };
    within_deadline(session).await;
    running.interrupt();
}

#[tokio::test]
#[ignore = "needs Chromium and valgrind"]
async fn an_author_walks_from_the_changes_to_the_flame_graph_and_downloads_the_reproducer() {
    let toy = c_compiler::project();
    for check in [NO_CHECK, SLOW_CHECK] {
        c_compiler::commit(&toy, false, check);
    }
    let database = Database::sqlite();
    let server = Server::start_in(toy.folder(), &database, &["--meter", "cachegrind"]);
    assert_eq!(cause_with(&server, "functions").await["functions"][0]["name"], "check");
    cause_with(&server, "reproducer").await;
    let session = async {
        let browser = Browser::start().await;
        browser.client.goto(&format!("{}/p/changes", server.url)).await.unwrap();
        browser.expect(".cause", &["Cause: app/big.txt in O2, most in check, reduced to 1 line"]).await;
        browser.click(".cause a").await;
        browser.expect("#profile tbody tr:first-child .tag", &["touched"]).await;
        let frame = browser.find("#flame .gained.own").await;
        assert!(frame.text().await.unwrap().ends_with(" check") && frame.rectangle().await.unwrap().2 > 600.0);
        browser.follow("Download the reproducer").await;
        let downloaded = || std::fs::read_to_string(browser.folder.path().join("reduced.txt")).unwrap_or_default();
        eventually("the download ends", async || downloaded() == "a RARE line\n").await;
    };
    within_deadline(session).await;
}
