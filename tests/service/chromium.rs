//! Drives a headless Chromium.

use std::os::unix::process::CommandExt;
use std::process::Command;

use fantoccini::actions::{InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction};
use fantoccini::elements::Element;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{COMMAND_TIMEOUT, ChildProcess, Server, WAIT_TIMEOUT, eventually};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
     --disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1280,1200";

pub struct Browser {
    pub client: Client,
    driver: ChildProcess,
    /// The folder for the browser's profile and its downloads.
    pub folder: TempDir,
}

/// Chromium is in its driver's process group, so a failed test leaves neither behind.
impl Drop for Browser {
    fn drop(&mut self) {
        self.driver.kill_group();
    }
}

impl Browser {
    pub async fn start() -> Browser {
        Browser::start_with(json!({})).await
    }

    pub async fn start_as_phone() -> Browser {
        let screen = json!({"width": 390, "height": 844, "pixelRatio": 1, "mobile": false});
        Browser::start_with(json!({"mobileEmulation": {"deviceMetrics": screen}})).await
    }

    async fn start_with(mut options: Value) -> Browser {
        let mut driver = ChildProcess::start(Command::new("chromedriver").arg("--port=0").process_group(0));
        let port = driver.read_until("ChromeDriver was started successfully on port").1;
        let profile = TempDir::new().unwrap();
        let mut args = Vec::from_iter(FLAGS.split_whitespace().map(String::from));
        args.push(format!("--user-data-dir={}", profile.path().display()));
        if rustix::process::geteuid().is_root() {
            args.push("--no-sandbox".into());
        }
        let mut builder = ClientBuilder::new(HttpConnector::new());
        options["args"] = args.into();
        options["prefs"] = json!({"download.default_directory": profile.path()});
        builder.capabilities([("goog:chromeOptions".into(), options)].into_iter().collect());
        let client = builder.connect(&format!("http://127.0.0.1:{}", port.trim_end_matches('.'))).await.unwrap();
        Browser { client, driver, folder: profile }
    }

    pub async fn wait_for(&self, locator: Locator<'_>) -> Element {
        self.client.wait().at_most(WAIT_TIMEOUT).for_element(locator).await.unwrap()
    }

    pub async fn find(&self, selector: &str) -> Element {
        self.wait_for(Locator::Css(selector)).await
    }

    pub async fn click(&self, selector: &str) {
        self.find(selector).await.click().await.unwrap();
    }

    pub async fn follow(&self, text: &str) {
        self.wait_for(Locator::LinkText(text)).await.click().await.unwrap();
    }

    /// Returns the texts of the visible elements, or nothing until the page's scripts have run.
    pub async fn texts(&self, selector: &str) -> Vec<String> {
        const SCRIPT: &str =
            "return document.readyState !== 'complete' ? [] : [...document.querySelectorAll(arguments[0])]
            .filter((element) => element.checkVisibility()).map((element) => element.innerText.trim())";
        let texts = self.client.execute(SCRIPT, vec![selector.into()]).await.unwrap_or(Value::Array(Vec::new()));
        serde_json::from_value(texts).unwrap()
    }

    pub async fn expect(&self, selector: &str, expected: &[&str]) {
        eventually(&format!("{selector} shows {expected:?}"), async || self.texts(selector).await == expected).await;
    }

    /// Waits until a JavaScript expression is true.
    pub async fn expect_that(&self, expression: &str) {
        let script = format!("return document.readyState === 'complete' && ({expression})");
        let holds = async || self.client.execute(&script, Vec::new()).await.is_ok_and(|value| value == true);
        eventually(expression, holds).await;
    }

    pub async fn evaluate(&self, expression: &str) -> Value {
        self.client.execute(&format!("return {expression}"), Vec::new()).await.unwrap()
    }

    /// `path` starts after the project's name.
    pub async fn open(&self, server: &Server, path: &str) {
        self.client.goto(&format!("{}/p{path}", server.url)).await.unwrap();
    }

    pub async fn type_into(&self, selector: &str, keys: &str) {
        self.find(selector).await.send_keys(keys).await.unwrap();
    }

    pub async fn sign_in(&self, server: &Server) {
        self.open(server, "/sign-in").await;
        self.type_into("[name=token]", &format!("{}\n", server.token)).await;
        self.find(".account button").await;
    }

    /// Clicks so many pixels to the right of the element's middle.
    pub async fn click_beside_middle(&self, selector: &str, x: f64) {
        let element = self.find(selector).await;
        let button = MOUSE_BUTTON_LEFT;
        let actions = MouseActions::new("mouse".into())
            .then(PointerAction::MoveToElement { element, duration: None, x, y: 0.0 })
            .then(PointerAction::Down { button })
            .then(PointerAction::Up { button });
        self.client.perform_actions(actions).await.unwrap();
    }

    /// Moves the mouse to each of these distances from the first graph's middle, with its button down if `is_pressed`.
    pub async fn point(&self, offsets: &[f64], is_pressed: bool) {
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

/// The WebDriver client has no timeout of its own.
pub async fn within_deadline(session: impl Future<Output = ()>) {
    tokio::time::timeout(COMMAND_TIMEOUT, session).await.unwrap();
}
