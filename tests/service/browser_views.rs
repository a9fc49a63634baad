//! In Chromium: what the reader has picked, typed or sorted stays so, and a click leads where it points.

use fantoccini::key::Key;
use serde_json::{Value, json};

use crate::chromium::{Browser, within_deadline};
use crate::database::Database;
use crate::harness::{Server, eventually, run};
use crate::toy_compiler::ToyProject;

const NAMES: &str = ".result tbody th";

/// The size of the benchmark `b` rises at `c20` and falls at `c40`.
async fn with_two_steps(database: &Database) -> Server {
    let server = Server::start(database);
    let runs = (0..300).map(|index| {
        let size = if (20..40).contains(&index) { 200 } else { 100 };
        run(json!(format!("c{index}x")), json!({"size": size, "p.N": index}))
    });
    server.submit(runs.collect()).await;
    server.wait_until_idle("c299x").await;
    server
}

async fn pick_across_pages_and_metrics(browser: &Browser, server: &Server) {
    browser.open(server, "?stat=size").await;
    browser.click("[name=to][value=c290x]").await;
    browser.follow("Older commits").await;
    browser.expect(".picked", &["To c290x"]).await;
    browser.client.find(fantoccini::Locator::XPath("//option[.='p.N']")).await.unwrap().click().await.unwrap();
    browser.expect_that("location.search.includes('stat=p.N')").await;
    browser.click("[name=from][value=c150x]").await;
    browser.click("[name=compare]").await;
    browser.expect(".sides a", &["c150x", "c290x"]).await;
    assert!(browser.texts("h1").await[0].starts_with("p.N went from 150 to 290"));
}

async fn click_the_marks(browser: &Browser, server: &Server) {
    for (position, sides) in [(20, ["c19x", "c20x"]), (40, ["c39x", "c40x"])] {
        for offset in [-4.0, 4.0] {
            browser.open(server, "/graphs?stat=size&benchmark=b").await;
            browser.find("figure[tabindex]").await;
            browser.click_beside_middle(&format!(".mark-links [data-position='{position}'] rect"), offset).await;
            browser.expect(".sides a", &sides).await;
        }
    }
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn commits_are_picked_in_the_history_and_in_a_graph() {
    let database = Database::sqlite();
    let server = with_two_steps(&database).await;
    within_deadline(async {
        let browser = Browser::start().await;
        pick_across_pages_and_metrics(&browser, &server).await;
        click_the_marks(&browser, &server).await;
    })
    .await;
}

async fn copied_markdown(browser: &Browser) -> String {
    browser.click("#view button[type=button]").await;
    browser.expect("#view button[type=button]", &["Copied"]).await;
    browser.evaluate("document.body.append(document.createElement('textarea'))").await;
    browser.type_into("textarea", &format!("{}v", char::from(Key::Control))).await;
    browser.evaluate("document.querySelector('textarea').value").await.as_str().unwrap().into()
}

async fn filter_sort_and_go_back(browser: &Browser, server: &Server) {
    browser.client.set_window_size(1280, 400).await.unwrap();
    browser.open(server, "/compare?stat=size").await;
    browser.type_into("[data-filter]", "oak").await;
    browser.expect(NAMES, &["red oak", "cork oak"]).await;
    browser.expect_that("location.search.includes('q=oak')").await;

    browser.follow("Old").await;
    browser.expect(NAMES, &["cork oak", "red oak"]).await;
    browser
        .expect_that("scrollY > 0 && document.querySelector('.result').getBoundingClientRect().top < innerHeight")
        .await;
    let markdown = copied_markdown(browser).await;
    assert!(markdown.contains("| cork oak | 30,000 | 33,000 | +10.0% |") && !markdown.contains("| ash"), "{markdown}");
    assert!(markdown.find("| cork oak") < markdown.find("| red oak"));

    // The server has filtered this page, so the other rows must be fetched.
    browser.type_into("[data-filter]", &char::from(Key::Backspace).to_string().repeat(3)).await;
    browser.expect(NAMES, &["ash", "cork oak", "red oak"]).await;
    browser.expect_that("!location.search.includes('q=')").await;
    browser.client.back().await.unwrap();
    browser.expect(NAMES, &["red oak", "cork oak"]).await;
    browser.expect_that("document.querySelector('[data-filter]').value === 'oak'").await;

    browser.click("[name=details]").await;
    browser.expect(NAMES, &["red oak", "f.c", "cork oak", "f.c"]).await;
    browser.client.back().await.unwrap();
    browser.expect(NAMES, &["red oak", "cork oak"]).await;
    browser.expect_that("!document.querySelector('[name=details]').checked").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_filter_survives_sorting_and_back_and_is_copied_and_cleared() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let side = |hash: &str, sizes: [u32; 3]| {
        let result = |(name, size)| json!({"benchmark": name, "file": "f.c", "metrics": {"size": size}});
        let results = Value::from_iter(["ash", "cork oak", "red oak"].into_iter().zip(sizes).map(result));
        json!({"commit": {"hash": hash}, "results": results})
    };
    server.submit(json!([side("old", [40_000, 30_000, 20_000]), side("new", [40_000, 33_000, 40_000])])).await;
    within_deadline(async { filter_sort_and_go_back(&Browser::start().await, &server).await }).await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_jobs_page_follows_it_and_its_log_opens_at_the_end() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let coloured = r"seq 150; printf '\033[1;31merror\033[0m: the last line\n'";
    toy.write("repo/build.sh", &format!("{}; {coloured}; exit 1", toy.pause()));
    toy.commit(1, "");
    let server = Server::start_in(toy.folder(), &database, &[]);
    eventually("the build waits", async || toy.path("waiting").exists()).await;
    within_deadline(async {
        let browser = Browser::start().await;
        browser.client.set_window_size(1280, 600).await.unwrap();
        browser.open(&server, "/job?id=1").await;
        browser.find("#job[data-pending]").await;
        toy.resume();
        browser.find("#job:not([data-pending]) .regressed").await;
        browser
            .expect_that("document.querySelector('main > .log').innerText.includes('\\nerror: the last line')")
            .await;
        let edges =
            "['main > .log', 'main > .log pre'].map((box) => document.querySelector(box).getBoundingClientRect())";
        browser
            .expect_that(&format!("(([log, text]) => text.top < log.top && text.bottom <= log.bottom + 1)({edges})"))
            .await;
    })
    .await;
}
