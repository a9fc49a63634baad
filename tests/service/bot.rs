//! The bot, from a webhook's delivery to a comment, with a real worker and a mock of GitHub.

use axum::http::Method;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{ChildProcess, Server, eventually, execute, http, optrack};
use crate::mock_forge::{Fault, MockForge, TOKEN, WRITER};
use crate::toy_compiler::ToyProject;

on_both_databases!(a_bot_command_leads_to_a_comment_and_a_status_whatever_goes_wrong_between);

const SECRET: &str = "webhook secret";
const BEFORE: &str = "2024-06-20T08:00:00Z";
const COMMENTED: &str = "2024-06-20T09:00:00Z";
const AFTER: &str = "2024-06-20T09:00:05Z";

struct BotFixture {
    toy: ToyProject,
    forge: MockForge,
    server: Server,
    base: String,
}

fn start(toy: &ToyProject, forge: &MockForge, database: &Database) -> Server {
    let mut command = optrack(toy.folder());
    command.env("GITHUB_API_URL", format!("{}/api/v3", forge.origin));
    command.env("GITHUB_TOKEN", TOKEN).env("GITHUB_WEBHOOK_SECRET", SECRET);
    Server::start_as(command, database, &["--workers", "0", "--public-url", "https://example.org/"])
}

impl BotFixture {
    /// `main` has moved on since the pull request left it.
    async fn new(database: &Database) -> BotFixture {
        let toy = ToyProject::new();
        let forge = MockForge::start("optrack-bot");
        toy.add_settings("github = 'group/cc'\nbackfill = 1\nwatch = { size-file = '1%' }", "");
        let base = toy.commit(2, "");
        let head = toy.commit(1, "");
        let server = start(&toy, &forge, database);
        server.wait_for_head(&head).await;
        BotFixture { toy, forge, server, base }
    }

    /// Only `refs/pull/7/head` leads to the commit, as with a commit from a fork.
    fn push(&self, copies: u32, prologue: &str, time: &str) -> String {
        self.toy.git(&["checkout", "--detach", &self.base]);
        let head = self.toy.commit(copies, prologue);
        self.toy.git(&["update-ref", "refs/pull/7/head", &head]);
        self.toy.git(&["checkout", "main"]);
        self.forge.state().pull = json!({
            "updated_at": time, "base": {"sha": self.base, "ref": "main"},
            "head": {"sha": head, "ref": "main", "repo": {"pushed_at": time}},
        });
        head
    }

    async fn deliver(&self, event: &str, body: &Value, secret: &str) -> u16 {
        let body = body.to_string();
        let tag = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).unwrap().chain_update(&body).finalize();
        let request = http().post(format!("{}/api/v1/projects/p/github", self.server.url));
        let request = request.header("x-hub-signature-256", format!("sha256={}", hex::encode(tag.into_bytes())));
        request.header("x-github-event", event).body(body).send().await.unwrap().status().as_u16()
    }

    async fn post_comment(&self, id: u64, login: &str, text: &str) -> u16 {
        self.deliver("issue_comment", &event(id, login, text), SECRET).await
    }

    async fn wait_for_comment(&self, text: &str) -> String {
        let find = || self.forge.state().comments.iter().map(|(_, body)| body.clone()).find(|body| body.contains(text));
        eventually(text, async || find().is_some()).await;
        find().unwrap()
    }

    async fn wait_for_status(&self, commit: &str, state: &str) -> Value {
        let last =
            || self.forge.state().statuses.iter().rfind(|(hash, _)| hash == commit).map(|(_, status)| status.clone());
        eventually(state, async || last().is_some_and(|status| status["state"] == state)).await;
        last().unwrap()
    }

    async fn requests(&self) -> usize {
        let list = self.server.get("jobs").await;
        list["jobs"].as_array().unwrap().iter().filter(|job| job["purpose"] == "request").count()
    }
}

fn event(id: u64, login: &str, text: &str) -> Value {
    json!({
        "action": "created", "repository": {"full_name": "Group/CC"},
        "issue": {"number": 7, "updated_at": COMMENTED, "pull_request": {}},
        "comment": {"id": id, "body": text, "user": {"login": login}, "created_at": COMMENTED},
    })
}

async fn a_bot_command_leads_to_a_comment_and_a_status_whatever_goes_wrong_between(database: &Database) {
    let mut fixture = BotFixture::new(database).await;
    let head = fixture.push(3, "env > \"$0.env\"; ! grep -e GITHUB_ \"$0.env\" || exit 1", BEFORE);
    assert_eq!(fixture.post_comment(1, WRITER, "@optrack run").await, 202);
    assert_eq!(fixture.post_comment(1, WRITER, "@optrack run").await, 204);
    let answer = fixture.wait_for_comment("in the queue").await;
    assert!(answer.contains(&format!("{:.10} against {:.10}. It is number 1 in", head, fixture.base)), "{answer}");
    fixture.wait_for_status(&head, "pending").await;
    fixture.push(9, "", AFTER);

    // The result cannot be sent until the server has been killed and started again.
    fixture.forge.state().is_read_only = true;
    let refused = fixture.forge.state().writes.len();
    let mut worker = fixture.server.worker(fixture.toy.folder());
    let worker = ChildProcess::start(worker.env("GITHUB_TOKEN", TOKEN));
    eventually("a reply is refused", async || fixture.forge.state().writes.len() > refused).await;
    drop(worker);
    fixture.server.kill(database).await;
    fixture.forge.state().is_read_only = false;
    fixture.forge.state().faults.push_back(Fault {
        method: Method::POST,
        status: 502,
        headers: vec![],
        takes_effect: true,
    });
    fixture.server = start(&fixture.toy, &fixture.forge, database);

    let link = format!("https://example.org/p/compare?from={}&to={head}", fixture.base);
    let result = fixture.wait_for_comment(&link).await;
    assert!(result.contains("size-file") && result.contains("50.0%"), "{result}");
    let status = fixture.wait_for_status(&head, "failure").await;
    assert_eq!((&status["context"], &status["target_url"]), (&json!("optrack"), &json!(link)));
    assert_eq!(fixture.post_comment(1, WRITER, "@optrack run").await, 204);
    assert_eq!(fixture.requests().await, 1);
    assert_eq!(fixture.forge.state().comments.len(), 2);
    let commits = fixture.server.get("commits").await;
    assert!(!commits.to_string().contains(&head), "{commits}");
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_built_but_what_somebody_with_write_access_has_seen() {
    let database = Database::sqlite();
    let fixture = BotFixture::new(&database).await;
    fixture.push(3, "", BEFORE);
    let command = event(1, WRITER, "@optrack run");
    assert_eq!(fixture.deliver("issue_comment", &command, "a guess").await, 401);
    assert_eq!(fixture.deliver("ping", &json!({"zen": ""}), SECRET).await, 204);
    for (pointer, value, status) in [
        ("/action", json!("edited"), 204),
        ("/issue/pull_request", Value::Null, 204),
        ("/repository/full_name", json!("group/other"), 422),
    ] {
        let mut changed = command.clone();
        *changed.pointer_mut(pointer).unwrap() = value;
        assert_eq!(fixture.deliver("issue_comment", &changed, SECRET).await, status, "{pointer}");
    }
    for (id, login, text) in
        [(2, "reader", "run"), (3, "reader", "run"), (4, "stranger", "cancel"), (5, "reader", "hi")]
    {
        assert_eq!(fixture.post_comment(id, login, &format!("@optrack {text}")).await, 202);
    }
    let help = fixture.wait_for_comment("`@optrack cancel`").await;
    assert_eq!(fixture.post_comment(6, "optrack-bot", &help).await, 204);
    fixture.wait_for_comment("stranger: only someone with write access").await;

    fixture.push(4, "", AFTER);
    // The delivery itself is from after the push.
    let mut late = event(7, WRITER, "@optrack run");
    late["issue"]["updated_at"] = AFTER.into();
    assert_eq!(fixture.deliver("issue_comment", &late, SECRET).await, 202);
    fixture.wait_for_comment("pushed to since that comment").await;
    assert_eq!(fixture.requests().await, 0);
    assert_eq!(fixture.forge.state().comments.len(), 4);
    let writes = fixture.forge.state().writes.clone();
    assert!(writes.windows(2).all(|pair| (pair[1] - pair[0]).as_secs() >= 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_measurement_can_be_cancelled_and_a_broken_build_is_reported() {
    let database = Database::sqlite();
    let fixture = BotFixture::new(&database).await;
    let head = fixture.push(3, "", BEFORE);
    fixture.post_comment(1, WRITER, "@optrack run").await;
    fixture.wait_for_status(&head, "pending").await;
    fixture.post_comment(2, WRITER, "@optrack cancel").await;
    fixture.wait_for_comment("Cancelled.").await;
    fixture.wait_for_status(&head, "error").await;
    assert_eq!(fixture.server.jobs("cancelled").await[0]["commit"], head);

    fixture.toy.git(&["checkout", "--detach", &fixture.base]);
    fixture.toy.write("repo/build.sh", "exit 1");
    let head = fixture.push(3, "", BEFORE);
    let _worker = ChildProcess::start(&mut fixture.server.worker(fixture.toy.folder()));
    fixture.post_comment(3, WRITER, "@optrack run").await;
    fixture.wait_for_comment("does not build").await;
    fixture.wait_for_status(&head, "failure").await;

    let mut serve = optrack(fixture.toy.folder());
    execute(serve.arg("serve").env("GITHUB_TOKEN", TOKEN)).assert_error("set GITHUB_WEBHOOK_SECRET");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_pull_request_that_caused_a_regression_is_told_once() {
    let toy = ToyProject::new();
    let forge = MockForge::start("optrack-bot");
    let database = Database::sqlite();
    toy.add_settings("github = 'group/cc'\nannounce = true\nwatch = { size-file = '20%' }", "");
    // The history has an old regression, a gain, a regression below the minimum, and the regression to announce.
    toy.history([1, 20]);
    let [.., cause] = [10, 11, 33].map(|copies| toy.commit(copies, ""));
    let server = start(&toy, &forge, &database);
    let _worker = ChildProcess::start(&mut server.worker(toy.folder()));
    let fixture = BotFixture { server, toy, forge, base: String::new() };
    let comment = fixture.wait_for_comment("has caused a regression").await;
    assert!(comment.contains(&cause[..10]) && comment.contains("| size-file | 200.0% |"), "{comment}");
    let later = fixture.toy.commit(66, "");
    fixture.wait_for_comment(&later[..10]).await;
    assert_eq!(fixture.forge.state().writes.len(), 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_announcement_that_github_has_no_commit_for_is_given_up() {
    let toy = ToyProject::new();
    let forge = MockForge::start("optrack-bot");
    let database = Database::sqlite();
    toy.add_settings("github = 'group/cc'\nannounce = true\nwatch = { size-file = '20%' }", "");
    let [_, cause] = [1, 2].map(|copies| toy.commit(copies, ""));
    forge.state().faults.push_back(Fault { method: Method::GET, status: 404, headers: vec![], takes_effect: false });
    let server = start(&toy, &forge, &database);
    let _worker = ChildProcess::start(&mut server.worker(toy.folder()));
    server.wait_until_idle(&cause).await;
    let finished = async || {
        let count = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM errands WHERE body IS NULL");
        count.fetch_one(&mut database.connect().await).await.unwrap() == 1
    };
    eventually("the bot task has ended", finished).await;
    assert!(forge.state().writes.is_empty() && forge.state().faults.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn explain_measures_the_pull_request_and_then_reduces_its_worst_file() {
    let database = Database::sqlite();
    let fixture = BotFixture::new(&database).await;
    let head = fixture.push(2, r#"grep -q 9 "$1" && set -- "$@" 6"#, BEFORE);
    let _worker = ChildProcess::start(&mut fixture.server.worker(fixture.toy.folder()));
    fixture.post_comment(1, WRITER, "@optrack explain").await;
    let result = fixture.wait_for_comment("The whole comparison").await;
    let command = format!(
        "optrack reduce {:.10} {head:.10} --config O2 --benchmark app --file main.c --stat size-file",
        fixture.base
    );
    assert!(result.contains("The worst file in size-file is app/main.c") && result.contains(&command), "{result}");
    let explained = fixture.wait_for_comment("An input of 1 line shows the same.").await;
    assert!(explained.contains("[The file's page](<https://example.org/p/file?from="), "{explained}");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_announcement_gains_the_reproducer_when_that_is_known() {
    let toy = ToyProject::new();
    let forge = MockForge::start("optrack-bot");
    let database = Database::sqlite();
    toy.replace_in_settings("explain = false", "github = 'group/cc'\nannounce = true\nwatch = { size-file = '20%' }");
    toy.replace_in_settings("*.c\"", "*.txt\"");
    toy.commit(1, "");
    toy.commit(2, &format!("[ -s \"$1\" ] || {{ {}; }}", toy.pause()));
    let server = start(&toy, &forge, &database);
    let _worker = ChildProcess::start(&mut server.worker(toy.folder()));
    let fixture = BotFixture { server, toy, forge, base: String::new() };
    fixture.wait_for_comment("The worst file in size-file is lib/notes.txt").await;
    fixture.toy.resume();
    assert!(fixture.wait_for_comment("shows the same").await.contains("has caused a regression"));
    assert_eq!(fixture.forge.state().comments.len(), 1);
}
