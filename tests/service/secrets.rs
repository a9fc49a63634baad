//! What builds, anonymous readers and narrow tokens must not get to see.

use serde_json::json;

use crate::database::Database;
use crate::harness::{ChildProcess, Server, eventually, execute, fetch, optrack, pluck, run};
use crate::toy_compiler::ToyProject;

fn token(database: &Database, args: &[&str]) -> String {
    let create = ["token", "create", "--project", "p", "--database", &database.url];
    execute(optrack(std::path::Path::new("/")).args(create).args(args)).success().trim().into()
}

#[tokio::test]
async fn a_build_finds_no_secret_in_the_processes_above_it_and_none_is_shown() {
    const SECRETS: [&str; 2] = ["the-webhooks-secret", "the-workers-token-of-some-length"];
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let seen = toy.path("seen").display().to_string();
    let server_id = "$(cut -d' ' -f4 /proc/$PPID/stat)";
    let read_all = format!(
        "for p in {server_id} $(cat /proc/{server_id}/task/*/children); do cat /proc/$p/environ /proc/$p/cmdline; done"
    );
    toy.write("repo/build.sh", &format!("exec 2>/dev/null; echo found {}; exit 1", SECRETS[0]));
    toy.replace_in_settings(r#""sh build.sh""#, &format!("\'\'\'{read_all} > '{seen}'; sh build.sh\'\'\'"));
    let hash = toy.commit(1, "");
    let mut command = optrack(toy.folder());
    command.env("GITHUB_WEBHOOK_SECRET", SECRETS[0]);
    let server = Server::start_as(command, &database, &["--worker-token", SECRETS[1]]);
    server.wait_until_idle(&hash).await;
    let seen = toy.read("seen");
    let log = server.jobs("build failed").await[0]["log"].to_string();
    assert!(seen.contains("GITHUB_WEBHOOK_SECRET=*") && seen.contains("--worker-token\0*"), "{seen}");
    assert!(log.contains("found ***") && SECRETS.iter().all(|secret| !seen.contains(secret)), "{log}");
}

#[tokio::test]
async fn the_server_leaves_pull_requests_and_forks_to_other_workers() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let first = toy.commit(1, "");
    let [own, pulled] = [2, 3].map(|copies| {
        toy.git(&["checkout", "--detach", "main"]);
        toy.commit(copies, "")
    });
    toy.git(&["branch", "topic", &own]);
    toy.git(&["update-ref", "refs/pull/1/head", &pulled]);
    toy.git(&["clone", ".", "../fork"]);
    toy.git(&["-C", "../fork", "checkout", "-b", "theirs", &first]);
    toy.git(&["-C", "../fork", "commit", "--allow-empty", "-m", "Theirs"]);
    toy.add_settings("forks = { other = 'fork' }", "");
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&first).await;
    for commit in [&pulled, "other:theirs", &own] {
        assert_eq!(server.post_to("jobs", json!({"commit": commit})).await.0, 201);
    }
    eventually("the repository's own branch is measured", async || server.jobs("done").await[0]["commit"] == own).await;
    let waiting = pluck(&server.jobs("queued").await.into(), "progress").to_string();
    assert_eq!(waiting.matches("waiting for `optrack worker --machine default`").count(), 2, "{waiting}");
    let _worker = ChildProcess::start(&mut server.worker(toy.folder()));
    server.wait_until_idle(&first).await;
}

#[tokio::test]
async fn a_token_without_named_scopes_reads_and_submits_but_takes_no_job() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let token = token(&database, &[]);
    assert_eq!(server.post_as(&token, "projects/p/runs", run(json!("a"), json!({"size": 1}))).await.0, 201);
    assert_eq!(server.post_as(&token, "leases", json!({"machine": "m"})).await.0, 401);
}

#[tokio::test]
async fn a_repositorys_credentials_are_on_no_page() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    // This server stands in for a git host that answers every request with an error.
    let host = Server::start(&Database::sqlite());
    let url = host.url.replace("//", "//ann:first%40second@") + "/cc.git?private_token=third";
    toy.replace_in_settings(r#""repo""#, &format!("'{url}'"));
    let server = Server::start_in(toy.folder(), &database, &[]);
    eventually("polling has failed", async || server.get("jobs").await["poll_error"].is_string()).await;
    let shown = server.get("jobs").await["poll_error"].to_string() + &toy.read(".optrack/mirrors/p/.git/config");
    assert!(
        shown.contains("cc.git") && ["first", "second", "third"].iter().all(|part| !shown.contains(part)),
        "{shown}"
    );
}

#[tokio::test]
async fn a_private_project_gives_nothing_to_a_token_that_cannot_read_and_its_feed_holds_no_token() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    toy.add_settings("private = true", "");
    let hash = toy.commit(1, "");
    let server = Server::start_in(toy.folder(), &database, &["--workers", "0"]);
    let narrow = token(&database, &["--scope", "queue,triage"]);
    for (token, subject) in [(&narrow, json!(null)), (&server.token, json!("Copy 1 times"))] {
        assert_eq!(server.post_as(token, "projects/p/jobs", json!({"commit": hash})).await.1["subject"], subject);
    }
    server.post_to("triage", json!({"commits": [hash], "note": "Confidential"})).await;
    let (status, reply) =
        server.post_as(&narrow, "projects/p/triage", json!({"commits": [hash], "state": "expected"})).await;
    assert!(status == 200 && !reply.to_string().contains("Confidential"), "{reply}");
    let (status, feed) = fetch(&format!("{}/p/changes.atom?token={}&stat=size", server.url, server.token)).await;
    assert!(status == 200 && feed.contains("stat=size") && !feed.contains(&server.token), "{feed}");
}
