//! Setting a server up, watching it, and keeping a project private.

use std::collections::VecDeque;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{
    Page, Server, cookie_from, create_token, eventually, execute, fetch, http, http_without_redirects, optrack, pluck,
    run,
};
use crate::toy_compiler::ToyProject;

on_both_databases!(a_private_project_shows_nothing_without_a_token, requests_are_logged_and_counted_and_no_secret_is);

#[test]
fn bash_completes_commands_and_options() {
    let script = execute(optrack(Path::new("/")).args(["completions", "bash"])).success();
    let folder = tempfile::TempDir::new().unwrap();
    let request = "COMP_WORDS=(optrack compare --fail-above-e); COMP_CWORD=2; _optrack optrack --fail-above-e compare";
    std::fs::write(folder.path().join("script"), format!("{script}\n{request}; echo $COMPREPLY")).unwrap();
    assert_eq!(execute(Command::new("bash").arg(folder.path().join("script"))).success(), "--fail-above-each\n");
}

async fn requests_are_logged_and_counted_and_no_secret_is(database: &Database) {
    let toy = ToyProject::new();
    let head = toy.commit(1, "env >&2; exit 1");
    toy.add_settings("", "inherit = ['*']");
    toy.write("repo/build.sh", "env; exit 1");
    let broken = toy.commit(1, "");
    let mut command = optrack(toy.folder());
    let secrets = [
        "OPTRACK_TOKEN",
        "OPTRACK_WORKER_TOKEN",
        "GITHUB_TOKEN",
        "GITHUB_WEBHOOK_SECRET",
        "GITLAB_TOKEN",
        "PGPASSWORD",
    ];
    command.envs(secrets.map(|name| (name, "do-not-show-this-to-anybody")));
    command.stderr(std::fs::File::create(toy.path("log")).unwrap());
    let mut server = Server::start_as(command, database, &["--log-format", "json", "--log-level", "debug"]);
    server.wait_until_idle(&broken).await;
    let shown = format!("{}{}", server.get("jobs/1").await, server.get(&format!("runs?commit={head}")).await);
    let mut shown = shown + &server.get("jobs/2").await.to_string();
    for page in ["job?id=1", "job?id=2", "queue", "commit?hash=main"] {
        shown += &server.page(&format!("/p/{page}")).await.texts("main").concat();
    }
    assert!(
        shown.matches("PATH=").count() >= 2 && !shown.contains("do-not-show") && !shown.contains("optrack_"),
        "{shown}"
    );

    let request = http().post(format!("{}/api/v1/projects/p/lnt?token={}", server.url, server.token));
    let response = request.header("x-request-id", "from-the-proxy").send().await.unwrap();
    assert_eq!(response.headers()["x-request-id"], "from-the-proxy");
    let metrics = fetch(&format!("{}/metrics", server.url)).await.1;
    for line in [
        r#"optrack_http_requests_total{method="POST",route="/api/v1/projects/{project}/lnt",status="422"} 1"#,
        r#"optrack_workers{project="p"} 1"#,
        "optrack_database_up 1",
    ] {
        assert!(metrics.lines().any(|other| other == line), "{metrics}");
    }
    server.process.interrupt();
    let log = toy.read("log");
    let lines = Vec::from_iter(log.lines().map(|line| serde_json::from_str::<Value>(line).expect(line)));
    let line = lines.iter().find(|line| line["span"]["id"] == "from-the-proxy").unwrap();
    assert_eq!((&line["path"], &line["status"]), (&json!("/api/v1/projects/p/lnt"), &json!(422)));
    assert!(!log.contains("do-not-show") && !log.contains("optrack_"));
}

/// Follows every link, form and source from the front page on, and returns the paths that it has seen.
async fn crawl(server: &Server, root: &str) -> Vec<String> {
    let mut queue = VecDeque::from([url::Url::parse(&format!("{}{root}", server.url)).unwrap()]);
    let mut paths = Vec::new();
    while let Some(url) = queue.pop_front() {
        assert!(url.as_str().starts_with(&server.url) && url.path().starts_with(root), "{url}");
        if paths.contains(&url.path().to_owned()) {
            continue;
        }
        paths.push(url.path().to_owned());
        let response = http().get(url.clone()).send().await.unwrap();
        assert!(response.status() == 200 && response.url().path().starts_with(root), "{url}");
        for name in ["content-security-policy", "cache-control", "referrer-policy", "x-content-type-options"] {
            assert!(response.headers().contains_key(name), "{url} {name}");
        }
        let policy = response.headers()["content-security-policy"].to_str().unwrap();
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe") && !policy.contains('*'));
        // The feed's links are whole URLs.
        let page = Page::parse(200, &response.text().await.unwrap().replace("https://example.org", &server.url));
        let targets = [("[href]", "href"), ("[src]", "src"), ("form[action]:not([method=post])", "action")];
        let targets = targets.into_iter().flat_map(|(selector, name)| page.values(selector, name));
        queue.extend(targets.map(|target| url.join(&target).unwrap()));
        assert!(
            page.values("form[action]", "action").iter().all(|action| url
                .join(action)
                .unwrap()
                .path()
                .starts_with(root))
        );
    }
    paths
}

#[tokio::test(flavor = "multi_thread")]
async fn every_link_stays_under_the_prefix() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let hashes = toy.history([1, 2]);
    let server = Server::start_in(toy.folder(), &database, &["--public-url", "https://example.org/perf/track/"]);
    server.wait_until_idle(&hashes[1]).await;
    let paths = crawl(&server, "/perf/track").await;
    for page in ["p/compare", "p/graphs", "p/changes.atom", "p/file", "p/sign-in", "p/job", "static/style.css"] {
        assert!(paths.contains(&format!("/perf/track/{page}")), "{page}: {paths:?}");
    }
    let get = async |path: &str| fetch(&format!("{}/perf/track/{path}", server.url)).await.1;
    let json = async |path: &str| serde_json::from_str::<Value>(&get(path).await).unwrap();
    assert_eq!(json("api/openapi.json").await["servers"][0]["url"], "https://example.org/perf/track");
    let job_links = pluck(&json("api/v1/projects/p/jobs").await["jobs"], "link");
    let mut links = Page::parse(200, &get("p/changes.atom").await).links("link");
    links.extend(serde_json::from_value::<Vec<String>>(job_links).unwrap());
    assert!(
        links.len() > 4 && links.iter().all(|link| link.starts_with("https://example.org/perf/track/p/")),
        "{links:?}"
    );
    let style = || http().get(format!("{}/perf/track/static/style.css", server.url));
    let tag = style().send().await.unwrap().headers()["etag"].clone();
    assert_eq!(style().header("if-none-match", tag).send().await.unwrap().status(), 304);
}

async fn a_private_project_shows_nothing_without_a_token(database: &Database) {
    let toy = ToyProject::new();
    let hashes = toy.history([1, 2]);
    let mut server = Server::start_in(toy.folder(), database, &[]);
    server.wait_until_idle(&hashes[1]).await;
    let mut paths = crawl(&server, "/").await;
    let spec: Value = serde_json::from_str(&fetch(&format!("{}/api/openapi.json", server.url)).await.1).unwrap();
    let readable = spec["paths"].as_object().unwrap().iter().filter(|(_, item)| item.get("get").is_some());
    paths.extend(readable.map(|(path, _)| path.replace("{project}", "p").replace("{id}", "1")));
    paths.extend(["/%70", "/p/diff", "/p/output", "/api/v1/projects/%70/commits"].map(String::from));
    paths
        .retain(|path| path.split('/').any(|segment| segment == "p" || segment == "%70") && !path.ends_with("sign-in"));

    toy.add_settings("private = true", "[projects.hidden]\nprivate = true");
    server.process.interrupt();
    Server::start_in(toy.folder(), database, &[]).process.interrupt();
    // The project stays private on a server that lacks the settings.
    let server = Server::start(database);
    let foreign = create_token(database, "hidden");
    for path in paths {
        let get = || http().get(format!("{}{path}", server.url));
        for request in [get(), get().bearer_auth(&foreign)] {
            let response = request.send().await.unwrap();
            assert_eq!(response.status(), 401, "{path}");
            assert!(!response.text().await.unwrap().contains(&hashes[1][..7]), "{path}");
        }
        let status = get().bearer_auth(&server.token).send().await.unwrap().status();
        assert!(status != 401 || path.ends_with("/tokens"), "{path}");
    }
    // Readers who wait for the same page share a reply.
    let mut crowd = tokio::task::JoinSet::new();
    let client = http();
    for is_admitted in [true, false].repeat(32) {
        let token = if is_admitted { &server.token } else { &foreign };
        let reply = client.get(format!("{}/p/compare", server.url)).bearer_auth(token).send();
        crowd.spawn(async move { (is_admitted, reply.await.unwrap().text().await.unwrap()) });
    }
    for (is_admitted, page) in crowd.join_all().await {
        assert_eq!(page.contains(&hashes[1][..7]), is_admitted, "{page}");
    }
    for path in ["/", "/metrics", "/api/v1/projects", "/nothing", "/compare.php"] {
        assert!(!fetch(&format!("{}{path}", server.url)).await.1.contains("hidden"), "{path}");
    }
    assert_eq!(server.post_as(&foreign, "projects/hidden/runs", run(json!("a"), json!({"size": 1}))).await.0, 201);
    assert_eq!(fetch(&format!("{}/p/changes.atom?token={}", server.url, server.token)).await.0, 200);
    let compare = ["compare", &hashes[1], "--project", "p", "--server", &server.url];
    execute(optrack(toy.folder()).args(compare)).assert_error("private");
    execute(optrack(toy.folder()).args(compare).env("OPTRACK_TOKEN", &server.token)).success();

    let sign_in = format!("{}{}", server.url, server.page("/p/graphs").await.links("main a")[0]);
    let browser = http_without_redirects();
    let signed = browser.post(sign_in).body(format!("token={}", server.token)).send().await.unwrap();
    let cookie = cookie_from(&signed);
    let status = async |path| {
        browser.get(format!("{}{path}", server.url)).header("cookie", &cookie).send().await.unwrap().status()
    };
    assert_eq!((status("/p/graphs").await.as_u16(), status("/hidden").await.as_u16()), (200, 401));
    execute(optrack(toy.folder()).args(["token", "revoke", &server.token, "--database", &database.url])).success();
    eventually("the session has ended", async || status("/p/graphs").await == 401).await;
}
