//! Starts the binary and talks to it.
//!
//! Every wait has a deadline. The deadlines are generous, because they only keep a broken build from hanging.

use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use scraper::{Html, Selector};
use serde_json::{Value, json};

use crate::database::Database;
use crate::deadline::{OutputLines, output_within, wait_within};

/// How long a command may run, or take to print an expected line. The demo takes minutes in a debug build.
pub const COMMAND_TIMEOUT: Duration = Duration::from_secs(1200);
/// How long an HTTP request, or a read from a socket, may take.
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(300);
/// How long a test polls for a condition, or waits for a process that it has told to stop.
pub const WAIT_TIMEOUT: Duration = Duration::from_secs(300);
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Each folder has a host lock of its own, so that tests do not wait for each other.
pub fn optrack(folder: &Path) -> Command {
    optrack_at(Path::new(env!("CARGO_BIN_EXE_optrack")), folder)
}

pub fn optrack_at(program: &Path, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).stdin(Stdio::null());
    // The tests may themselves run in a CI job.
    let prefixes =
        ["OPTRACK_", "GITHUB_", "GITLAB_", "CI_", "BUILDKITE_", "CIRCLE_", "GIT_COMMIT", "CHANGE_ID", "BRANCH_NAME"];
    command.env_remove("GIT_BRANCH").env_remove("TAG_NAME").env_remove("ghprbPullId");
    for (name, _) in std::env::vars().filter(|(name, _)| prefixes.iter().any(|prefix| name.starts_with(prefix))) {
        command.env_remove(name);
    }
    command.env("OPTRACK_HOST_DIR", folder.join(".host")).env("XDG_CACHE_HOME", folder.join(".cache"));
    command.env("OPTRACK_METER", "time").env("OPTRACK_LEASE_SECONDS", "10").env("OPTRACK_LOG_LEVEL", "warn");
    command
}

/// The folder of public files.
pub fn data() -> PathBuf {
    std::env::var_os("OPTRACK_TEST_DATA").expect("OPTRACK_TEST_DATA must name the folder of public files").into()
}

pub struct CommandOutput {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl CommandOutput {
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn assert_error(&self, expected: &str) {
        assert!(self.status == 2 && self.stderr.contains(expected), "status {}: {}", self.status, self.stderr);
    }
}

/// Runs the command to its end, with nothing on its standard input.
pub fn execute(command: &mut Command) -> CommandOutput {
    execute_with(command, Stdio::null(), COMMAND_TIMEOUT)
}

pub fn execute_with(command: &mut Command, stdin: impl Into<Stdio>, timeout: Duration) -> CommandOutput {
    let output = output_within(command, stdin.into(), timeout).unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    CommandOutput { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// A process that is killed when the test ends.
pub struct ChildProcess {
    child: Child,
    stdout: OutputLines,
}

impl ChildProcess {
    pub fn start(command: &mut Command) -> ChildProcess {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        ChildProcess { stdout: OutputLines::new(child.stdout.take().unwrap()), child }
    }

    /// Reads up to the line that starts with `prefix`. Returns the lines before it, and the rest of the matching line.
    pub fn read_until(&mut self, prefix: &str) -> (String, String) {
        let mut before = String::new();
        let deadline = Instant::now() + COMMAND_TIMEOUT;
        while let Some(line) = self.stdout.next_before(deadline).expect(prefix) {
            match line.strip_prefix(prefix) {
                Some(rest) => return (before, rest.trim().into()),
                None => before += &(line + "\n"),
            }
        }
        panic!("the process ended without printing {prefix:?}:\n{before}");
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn peak_mib(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
        kib.unwrap().parse::<u64>().unwrap() >> 10
    }

    pub fn interrupt(&mut self) {
        self.signal(Signal::INT);
        self.wait_for_success();
    }

    pub fn wait_for_success(&mut self) {
        assert!(wait_within(&mut self.child, WAIT_TIMEOUT).unwrap().success());
    }

    /// The process must be the leader of its process group.
    pub fn kill_group(&self) {
        let _ = rustix::process::kill_process_group(Pid::from_child(&self.child), Signal::KILL);
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = wait_within(&mut self.child, WAIT_TIMEOUT);
    }
}

impl Drop for ChildProcess {
    fn drop(&mut self) {
        self.kill();
    }
}

pub fn http_builder() -> reqwest::ClientBuilder {
    #[expect(deprecated, reason = "the program uses this provider too")]
    let provider = rustls::crypto::ring::default_provider();
    _ = provider.install_default();
    reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(REQUEST_TIMEOUT)
}

pub fn http() -> reqwest::Client {
    http_builder().build().unwrap()
}

pub fn http_without_redirects() -> reqwest::Client {
    http_builder().redirect(reqwest::redirect::Policy::none()).build().unwrap()
}

/// Returns the cookie that the response sets, as a browser would send it back.
pub fn cookie_from(response: &reqwest::Response) -> String {
    cookie::Cookie::parse(response.headers()["set-cookie"].to_str().unwrap()).unwrap().stripped().to_string()
}

/// Opens a plain connection to the server at `url`.
pub fn connect(url: &str) -> std::io::Result<TcpStream> {
    let address = url::Url::parse(url).unwrap().socket_addrs(|| None)?[0];
    let stream = TcpStream::connect_timeout(&address, REQUEST_TIMEOUT)?;
    set_timeouts(&stream);
    Ok(stream)
}

pub fn set_timeouts(stream: &TcpStream) {
    stream.set_read_timeout(Some(REQUEST_TIMEOUT)).unwrap();
    stream.set_write_timeout(Some(REQUEST_TIMEOUT)).unwrap();
}

/// A server that is killed keeps its task leases. This function ends them, so that the next server need not wait.
pub async fn expire_task_leases(database: &Database) {
    sqlx::query("UPDATE tasks SET held_until = 0").execute(&mut database.connect().await).await.unwrap();
}

pub async fn fetch(url: &str) -> (u16, String) {
    let response = http().get(url).send().await.unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}

/// A server with the project `p`.
pub struct Server {
    pub url: String,
    pub token: String,
    pub process: ChildProcess,
}

impl Server {
    pub fn start(database: &Database) -> Server {
        Server::start_in(Path::new("/"), database, &[])
    }

    pub fn start_in(folder: &Path, database: &Database, args: &[&str]) -> Server {
        Server::start_as(optrack(folder), database, args)
    }

    pub fn start_as(command: Command, database: &Database, args: &[&str]) -> Server {
        Server::start_at("127.0.0.1:0", command, database, args)
    }

    /// Starts a stopped server again at the same address, where its workers expect it.
    pub fn restart(&mut self, folder: &Path, database: &Database, args: &[&str]) {
        *self = Server::start_at(self.url.trim_start_matches("http://"), optrack(folder), database, args);
    }

    /// Kills the server, and ends its task leases.
    pub async fn kill(&mut self, database: &Database) {
        self.process.kill();
        expire_task_leases(database).await;
    }

    fn start_at(address: &str, mut command: Command, database: &Database, args: &[&str]) -> Server {
        let serve = ["serve", "--listen", address, "--database", &database.url];
        // The server and `token create` open the empty database at the same time, as they may in a script.
        let mut process = ChildProcess::start(command.args(serve).args(args));
        let token = create_token(database, "p");
        Server { url: process.read_until("Listening on").1, token, process }
    }

    /// `path` starts after `/api/v1/`.
    pub async fn post_as(&self, token: &str, path: &str, body: impl ToString) -> (u16, Value) {
        let request = http().post(format!("{}/api/v1/{path}", self.url)).bearer_auth(token).body(body.to_string());
        let response = request.send().await.unwrap();
        (response.status().as_u16(), response.json().await.unwrap_or_default())
    }

    pub async fn post(&self, body: impl ToString) -> (u16, Value) {
        self.post_as(&self.token, "projects/p/runs", body).await
    }

    pub async fn submit(&self, runs: Value) {
        let (status, reply) = self.post(runs).await;
        assert_eq!(status, 201, "{reply}");
    }

    pub async fn api(&self, route: &str) -> (u16, String) {
        fetch(&format!("{}/api/v1/projects/p/{route}", self.url)).await
    }

    pub async fn get(&self, route: &str) -> Value {
        let (status, text) = self.api(route).await;
        assert_eq!(status, 200, "{route}: {text}");
        serde_json::from_str(&text).unwrap()
    }

    /// `route` starts after the project's name.
    pub async fn post_to(&self, route: &str, body: Value) -> (u16, Value) {
        self.post_as(&self.token, &format!("projects/p/{route}"), body).await
    }

    pub fn worker(&self, folder: &Path) -> Command {
        let mut command = optrack(folder);
        command.args(["worker", "--server", &self.url, "--token", &self.token]);
        command
    }

    /// Returns the jobs in `state`, in the queue's order.
    pub async fn jobs(&self, state: &str) -> Vec<Value> {
        let list = self.get("jobs?limit=1000").await;
        list["jobs"].as_array().unwrap().iter().filter(|job| job["state"] == state).cloned().collect()
    }

    pub async fn wait_for_head(&self, hash: &str) {
        eventually("the commit is seen", async || self.get("commits?limit=1").await["commits"][0]["hash"] == hash)
            .await;
    }

    /// Waits until all runs are analysed, and returns the list of changes.
    pub async fn changes(&self, query: &str) -> Value {
        eventually("all is analysed", async || self.get("changes").await["pending"] == 0).await;
        self.get(&format!("changes?{query}")).await
    }

    /// Waits until the branch ends in `hash`, and nothing is left to measure or to analyse.
    pub async fn wait_until_idle(&self, hash: &str) {
        self.wait_for_head(hash).await;
        let is_idle = async || {
            let queue = self.get("jobs?limit=0").await;
            queue["jobs"] == json!([]) && queue["backlog"] == 0
        };
        eventually("all is done", async || {
            is_idle().await && self.get("changes").await["pending"] == 0 && is_idle().await
        })
        .await;
    }

    /// Fetches the page that the link with this text leads to.
    pub async fn follow(&self, page: &Page, selector: &str, text: &str) -> Page {
        let texts = page.texts(selector);
        let position =
            texts.iter().position(|other| other == text).unwrap_or_else(|| panic!("{text} is not in {texts:?}"));
        let here = url::Url::parse(&format!("{}/p/compare", self.url)).unwrap();
        Page::fetch(here.join(&page.links(selector)[position]).unwrap().as_str()).await
    }

    pub async fn page(&self, path: &str) -> Page {
        Page::fetch(&format!("{}{path}", self.url)).await
    }
}

pub fn create_token(database: &Database, project: &str) -> String {
    const SCOPES: &str = "read,submit,queue,triage,work";
    let create = ["token", "create", "--project", project, "--scope", SCOPES, "--database", &database.url];
    execute(optrack(Path::new("/")).args(create)).success().trim_end().into()
}

pub struct Page {
    pub status: u16,
    html: Html,
}

impl Page {
    pub async fn fetch(url: &str) -> Page {
        let (status, text) = fetch(url).await;
        Page::parse(status, &text)
    }

    pub fn parse(status: u16, text: &str) -> Page {
        Page { status, html: Html::parse_document(text) }
    }

    pub async fn from_response(response: reqwest::Response) -> Page {
        Page { status: response.status().as_u16(), html: Html::parse_document(&response.text().await.unwrap()) }
    }

    /// Posts a form, and returns the page that the form leads to.
    pub async fn post(url: &str, fields: &[(&str, &str)]) -> Page {
        let body = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        Page::from_response(http().post(url).body(body).send().await.unwrap()).await
    }

    /// The text of each element that `selector` matches, with its white space collapsed.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let selector = Selector::parse(selector).unwrap();
        self.html.select(&selector).map(|element| collapse_whitespace(&element.text().collect::<String>())).collect()
    }

    pub fn links(&self, selector: &str) -> Vec<String> {
        self.values(selector, "href")
    }

    pub fn values(&self, selector: &str, attribute: &str) -> Vec<String> {
        let selector = Selector::parse(selector).unwrap();
        self.html.select(&selector).map(|element| element.attr(attribute).unwrap().into()).collect()
    }
}

pub fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The value of `key` in each object of `list`.
pub fn pluck(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

/// The table of one metric in a comparison.
#[track_caller]
pub fn table_of<'a>(comparison: &'a Value, metric_name: &str) -> &'a Value {
    let mut tables = comparison["tables"].as_array().unwrap().iter();
    let Some(table) = tables.find(|table| table["stat"] == metric_name) else {
        panic!("{metric_name} is not among {}", pluck(&comparison["tables"], "stat"))
    };
    table
}

/// A run whose one benchmark, `b`, has these metrics.
pub fn run(commit: Value, metrics: Value) -> Value {
    let commit = if commit.is_string() { json!({"hash": commit}) } else { commit };
    json!({"commit": commit, "results": [{"benchmark": "b", "metrics": metrics}]})
}

pub fn with_field(mut object: Value, key: &str, value: Value) -> Value {
    object[key] = value;
    object
}

/// Polls until the condition holds. The test fails if that takes longer than [`WAIT_TIMEOUT`].
pub async fn eventually(what: &str, condition: impl AsyncFn() -> bool) {
    let start = Instant::now();
    while !condition().await {
        assert!(start.elapsed() < WAIT_TIMEOUT, "never happened: {what}");
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}
