//! The bot, from a webhook's delivery to a comment, with a real worker and a mock of GitHub.

use axum::http::Method;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{Running, Server, eventually, finish, http, optrack};
use crate::mock_forge::{Fault, MockForge, TOKEN, WRITER};
use crate::toy_compiler::Toy;

on_both_databases!(an_order_leads_to_a_comment_and_a_status_whatever_goes_wrong_between);

const SECRET: &str = "webhook secret";
const BEFORE: &str = "2024-06-20T08:00:00Z";
const COMMENTED: &str = "2024-06-20T09:00:00Z";
const AFTER: &str = "2024-06-20T09:00:05Z";

struct Scene {
    toy: Toy,
    forge: MockForge,
    server: Server,
    base: String,
}

fn start(toy: &Toy, forge: &MockForge, database: &Database) -> Server {
    let mut command = optrack(toy.folder());
    command.env("GITHUB_API_URL", format!("{}/api/v3", forge.origin));
    command.env("GITHUB_TOKEN", TOKEN).env("GITHUB_WEBHOOK_SECRET", SECRET);
    Server::start_as(command, database, &["--workers", "0", "--public-url", "https://example.org/"])
}

impl Scene {
    /// `main` has moved on since the pull request left it.
    async fn new(database: &Database) -> Scene {
        let (toy, forge) = (Toy::new(), MockForge::start("optrack-bot"));
        toy.set("github = 'group/cc'\nbackfill = 1\nwatch = { size-file = '1%' }", "");
        let base = toy.commit(2, "");
        let tip = toy.commit(1, "");
        let server = start(&toy, &forge, database);
        server.wait_for_tip(&tip).await;
        Scene { toy, forge, server, base }
    }

    /// Only `refs/pull/7/head` leads to the commit, as for a fork's.
    fn push(&self, copies: u32, prologue: &str, time: &str) -> String {
        self.toy.git(&["checkout", "--detach", &self.base]);
        let head = self.toy.commit(copies, prologue);
        self.toy.git(&["update-ref", "refs/pull/7/head", &head]);
        self.toy.git(&["checkout", "main"]);
        self.forge.thread().pull = json!({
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

    async fn say(&self, id: u64, login: &str, text: &str) -> u16 {
        self.deliver("issue_comment", &event(id, login, text), SECRET).await
    }

    async fn comment_with(&self, text: &str) -> String {
        let find = || self.forge.thread().comments.iter().map(|it| it.1.clone()).find(|body| body.contains(text));
        eventually(text, async || find().is_some()).await;
        find().unwrap()
    }

    async fn status_becomes(&self, commit: &str, state: &str) -> Value {
        let last = || self.forge.thread().statuses.iter().rfind(|it| it.0 == commit).map(|it| it.1.clone());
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

async fn an_order_leads_to_a_comment_and_a_status_whatever_goes_wrong_between(database: &Database) {
    let mut scene = Scene::new(database).await;
    let head = scene.push(3, "env > \"$0.env\"; ! grep -e GITHUB_ \"$0.env\" || exit 1", BEFORE);
    assert_eq!(scene.say(1, WRITER, "@optrack run").await, 202);
    assert_eq!(scene.say(1, WRITER, "@optrack run").await, 204);
    let answer = scene.comment_with("in the queue").await;
    assert!(answer.contains(&format!("{:.10} against {:.10}. It is number 1 in", head, scene.base)), "{answer}");
    scene.status_becomes(&head, "pending").await;
    scene.push(9, "", AFTER);

    // The result cannot be sent until the server has been killed and started again.
    scene.forge.thread().is_read_only = true;
    let refused = scene.forge.thread().writes.len();
    let mut worker = scene.server.worker(scene.toy.folder());
    let worker = Running::start(worker.env("GITHUB_TOKEN", TOKEN));
    eventually("a reply is refused", async || scene.forge.thread().writes.len() > refused).await;
    drop(worker);
    scene.server.process.kill();
    scene.forge.thread().is_read_only = false;
    scene.forge.thread().faults.push_back(Fault {
        method: Method::POST,
        status: 502,
        headers: vec![],
        takes_effect: true,
    });
    scene.server = start(&scene.toy, &scene.forge, database);

    let link = format!("https://example.org/p/compare?from={}&to={head}", scene.base);
    let result = scene.comment_with(&link).await;
    assert!(result.contains("size-file") && result.contains("50.0%"), "{result}");
    let status = scene.status_becomes(&head, "failure").await;
    assert_eq!((&status["context"], &status["target_url"]), (&json!("optrack"), &json!(link)));
    assert_eq!(scene.say(1, WRITER, "@optrack run").await, 204);
    assert_eq!(scene.requests().await, 1);
    assert_eq!(scene.forge.thread().comments.len(), 2);
    let commits = scene.server.get("commits").await;
    assert!(!commits.to_string().contains(&head), "{commits}");
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_built_but_what_somebody_with_write_access_has_seen() {
    let database = Database::sqlite();
    let scene = Scene::new(&database).await;
    scene.push(3, "", BEFORE);
    let order = event(1, WRITER, "@optrack run");
    assert_eq!(scene.deliver("issue_comment", &order, "a guess").await, 401);
    assert_eq!(scene.deliver("ping", &json!({"zen": ""}), SECRET).await, 204);
    for (pointer, value, status) in [
        ("/action", json!("edited"), 204),
        ("/issue/pull_request", Value::Null, 204),
        ("/repository/full_name", json!("group/other"), 422),
    ] {
        let mut changed = order.clone();
        *changed.pointer_mut(pointer).unwrap() = value;
        assert_eq!(scene.deliver("issue_comment", &changed, SECRET).await, status, "{pointer}");
    }
    for (id, login, text) in
        [(2, "reader", "run"), (3, "reader", "run"), (4, "stranger", "cancel"), (5, "reader", "hi")]
    {
        assert_eq!(scene.say(id, login, &format!("@optrack {text}")).await, 202);
    }
    let help = scene.comment_with("`@optrack cancel`").await;
    assert_eq!(scene.say(6, "optrack-bot", &help).await, 204);
    scene.comment_with("stranger: only someone with write access").await;

    scene.push(4, "", AFTER);
    // The delivery itself is from after the push.
    let mut late = event(7, WRITER, "@optrack run");
    late["issue"]["updated_at"] = AFTER.into();
    assert_eq!(scene.deliver("issue_comment", &late, SECRET).await, 202);
    scene.comment_with("pushed to since that comment").await;
    assert_eq!(scene.requests().await, 0);
    assert_eq!(scene.forge.thread().comments.len(), 4);
    let writes = scene.forge.thread().writes.clone();
    assert!(writes.windows(2).all(|pair| (pair[1] - pair[0]).as_secs() >= 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_measurement_can_be_cancelled_and_a_broken_build_is_reported() {
    let database = Database::sqlite();
    let scene = Scene::new(&database).await;
    let head = scene.push(3, "", BEFORE);
    scene.say(1, WRITER, "@optrack run").await;
    scene.status_becomes(&head, "pending").await;
    scene.say(2, WRITER, "@optrack cancel").await;
    scene.comment_with("Cancelled.").await;
    scene.status_becomes(&head, "error").await;
    assert_eq!(scene.server.jobs("cancelled").await[0]["commit"], head);

    scene.toy.git(&["checkout", "--detach", &scene.base]);
    scene.toy.write("repo/build.sh", "exit 1");
    let head = scene.push(3, "", BEFORE);
    let _worker = Running::start(&mut scene.server.worker(scene.toy.folder()));
    scene.say(3, WRITER, "@optrack run").await;
    scene.comment_with("does not build").await;
    scene.status_becomes(&head, "failure").await;

    let mut serve = optrack(scene.toy.folder());
    finish(serve.arg("serve").env("GITHUB_TOKEN", TOKEN)).assert_error("set GITHUB_WEBHOOK_SECRET");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_pull_request_that_caused_a_regression_is_told_once() {
    let (toy, forge, database) = (Toy::new(), MockForge::start("optrack-bot"), Database::sqlite());
    toy.set("github = 'group/cc'\nannounce = true\nwatch = { size-file = '20%' }", "");
    // An old regression, then a gain, one below the minimum, and the one to tell of.
    toy.history([1, 20]);
    let [.., cause] = [10, 11, 33].map(|copies| toy.commit(copies, ""));
    let server = start(&toy, &forge, &database);
    let _worker = Running::start(&mut server.worker(toy.folder()));
    let scene = Scene { server, toy, forge, base: String::new() };
    let comment = scene.comment_with("has caused a regression").await;
    assert!(comment.contains(&cause[..10]) && comment.contains("| size-file | 200.0% |"), "{comment}");
    let later = scene.toy.commit(66, "");
    scene.comment_with(&later[..10]).await;
    assert_eq!(scene.forge.thread().writes.len(), 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_announcement_that_github_has_no_commit_for_is_given_up() {
    let (toy, forge, database) = (Toy::new(), MockForge::start("optrack-bot"), Database::sqlite());
    toy.set("github = 'group/cc'\nannounce = true\nwatch = { size-file = '20%' }", "");
    let [_, cause] = [1, 2].map(|copies| toy.commit(copies, ""));
    forge.thread().faults.push_back(Fault { method: Method::GET, status: 404, headers: vec![], takes_effect: false });
    let server = start(&toy, &forge, &database);
    let _worker = Running::start(&mut server.worker(toy.folder()));
    server.settle(&cause).await;
    let finished = async || {
        let count = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM errands WHERE body IS NULL");
        count.fetch_one(&mut database.connect().await).await.unwrap() == 1
    };
    eventually("the errand has ended", finished).await;
    assert!(forge.thread().writes.is_empty() && forge.thread().faults.is_empty());
}
