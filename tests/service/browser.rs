//! The demo in headless Chromium, scripts and all.

use std::os::unix::process::CommandExt;
use std::process::Command;

use fantoccini::actions::{InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction};
use fantoccini::elements::Element;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::c_compiler::{self, NO_CHECK, SLOW_CHECK};
use crate::database::Database;
use crate::demo::Demo;
use crate::explaining::cause_with;
use crate::harness::{COMMAND_TIMEOUT, ChildProcess, Server, WAIT_TIMEOUT, eventually, execute, optrack};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
     --disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1280,1200";

struct Browser {
    client: Client,
    driver: ChildProcess,
    /// The folder for the browser's profile and its downloads.
    folder: TempDir,
}

/// Chromium is in its driver's process group, so a failed test leaves neither behind.
impl Drop for Browser {
    fn drop(&mut self) {
        self.driver.kill_group();
    }
}

impl Browser {
    async fn start() -> Browser {
        let mut driver = ChildProcess::start(Command::new("chromedriver").arg("--port=0").process_group(0));
        let port = driver.read_until("ChromeDriver was started successfully on port").1;
        let profile = TempDir::new().unwrap();
        let mut args = Vec::from_iter(FLAGS.split_whitespace().map(String::from));
        args.push(format!("--user-data-dir={}", profile.path().display()));
        if rustix::process::geteuid().is_root() {
            args.push("--no-sandbox".into());
        }
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(
            [(
                "goog:chromeOptions".into(),
                json!({"args": args, "prefs": {"download.default_directory": profile.path()}}),
            )]
            .into_iter()
            .collect(),
        );
        let client = builder.connect(&format!("http://127.0.0.1:{}", port.trim_end_matches('.'))).await.unwrap();
        Browser { client, driver, folder: profile }
    }

    async fn wait_for(&self, locator: Locator<'_>) -> Element {
        self.client.wait().at_most(WAIT_TIMEOUT).for_element(locator).await.unwrap()
    }

    async fn find(&self, selector: &str) -> Element {
        self.wait_for(Locator::Css(selector)).await
    }

    async fn click(&self, selector: &str) {
        self.find(selector).await.click().await.unwrap();
    }

    async fn follow(&self, text: &str) {
        self.wait_for(Locator::LinkText(text)).await.click().await.unwrap();
    }

    /// Returns the texts of the visible elements, or nothing until the page's scripts have run.
    async fn texts(&self, selector: &str) -> Vec<String> {
        const SCRIPT: &str =
            "return document.readyState !== 'complete' ? [] : [...document.querySelectorAll(arguments[0])]
            .filter((element) => element.checkVisibility()).map((element) => element.innerText.trim())";
        let texts = self.client.execute(SCRIPT, vec![selector.into()]).await.unwrap_or(Value::Array(Vec::new()));
        serde_json::from_value(texts).unwrap()
    }

    async fn expect(&self, selector: &str, expected: &[&str]) {
        eventually(&format!("{selector} shows {expected:?}"), async || self.texts(selector).await == expected).await;
    }

    /// Moves the mouse to each of these distances from the first graph's middle, with its button down if `is_pressed`.
    async fn point(&self, offsets: &[f64], is_pressed: bool) {
        let figure = self.find("figure[tabindex]").await;
        let button = MOUSE_BUTTON_LEFT;
        let to = |&x: &f64| PointerAction::MoveToElement { element: figure.clone(), duration: None, x, y: 0.0 };
        let mut actions = Vec::from_iter(offsets.iter().map(to));
        if is_pressed {
            actions.insert(1, PointerAction::Down { button });
            actions.push(PointerAction::Up { button });
        }
        self.client
            .perform_actions(actions.into_iter().fold(MouseActions::new("mouse".into()), InputSource::then))
            .await
            .unwrap();
    }
}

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
    // The WebDriver client has no timeout of its own.
    let session = async {
        let browser = Browser::start().await;
        browser.client.goto(history.trim_end_matches("demo")).await.unwrap();
        walk_to_a_diff(&browser, &demo).await;
        zoom_a_graph(&browser).await;
        triage(&browser, &token).await;
    };
    tokio::time::timeout(COMMAND_TIMEOUT, session).await.unwrap();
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
        browser.expect(".cause", &["Cause: app/big.txt, most in check, reduced to 1 line"]).await;
        browser.click(".cause a").await;
        browser.expect("#profile tbody tr:first-child .tag", &["touched"]).await;
        let frame = browser.find("#flame .gained.own").await;
        assert!(frame.text().await.unwrap().ends_with(" check") && frame.rectangle().await.unwrap().2 > 600.0);
        browser.follow("Download the reproducer").await;
        let downloaded = || std::fs::read_to_string(browser.folder.path().join("reduced.txt")).unwrap_or_default();
        eventually("the download ends", async || downloaded() == "a RARE line\n").await;
    };
    tokio::time::timeout(COMMAND_TIMEOUT, session).await.unwrap();
}
