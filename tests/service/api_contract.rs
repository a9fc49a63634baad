//! What holds for the API as a whole: its description, paging, gzip and the tokens' scopes.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use reqwest::Method;
use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{
    COMMAND_TIMEOUT, CommandOutput, Server, WAIT_TIMEOUT, create_token, eventually, execute, execute_with, fetch, http,
    http_builder, optrack, pluck, run,
};
use crate::toy_compiler::ToyProject;

on_both_databases!(
    lists_are_paged,
    bodies_and_replies_may_be_compressed,
    a_token_is_good_for_its_scopes_and_project_until_it_is_revoked
);

async fn spec(server: &Server) -> Value {
    serde_json::from_str(&fetch(&format!("{}/api/openapi.json", server.url)).await.1).unwrap()
}

/// Each route's method, path and description.
fn operations(spec: &Value) -> Vec<(Method, &String, &Value)> {
    let paths = spec["paths"].as_object().unwrap().iter();
    let operations = paths.flat_map(|(path, item)| item.as_object().unwrap().iter().map(move |entry| (path, entry)));
    operations.map(|(path, (method, operation))| (method.to_uppercase().parse().unwrap(), path, operation)).collect()
}

#[tokio::test]
async fn the_description_is_the_one_on_record_and_the_reference_shows_all_of_it() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let spec = spec(&server).await;
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/openapi.json");
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        std::fs::write(&file, format!("{spec:#}\n")).unwrap();
    }
    let recorded: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    assert!(spec == recorded, "the API has changed; UPDATE_EXPECT=1 rewrites docs/openapi.json");

    let page = server.page("/api/docs").await;
    let code = page.texts("p code");
    let headings = page.texts("h3");
    for (method, path, operation) in operations(&spec) {
        assert!(code.contains(&format!("{method} {path}")), "{method} {path}");
        let described =
            operation["parameters"].as_array().unwrap().iter().filter(|parameter| parameter["in"] == "path").count();
        assert_eq!(described, path.matches('{').count(), "{path}");
    }
    for link in page.links("td a") {
        assert!(headings.contains(&link[1..].to_owned()), "{link} leads nowhere");
    }
}

/// Fetches all pages of a list by following its `Link` headers.
async fn pages(server: &Server, route: &str, key: &str) -> Vec<Vec<Value>> {
    let mut url: url::Url = format!("{}/api/v1/projects/p/{route}", server.url).parse().unwrap();
    let mut pages = Vec::new();
    let start = Instant::now();
    loop {
        assert!(start.elapsed() < WAIT_TIMEOUT, "the list never ends");
        let response = http().get(url.clone()).send().await.unwrap();
        let link = response.headers().get("link").map(|link| link.to_str().unwrap().to_owned());
        let page: Value = response.json().await.unwrap();
        pages.push(page[key].as_array().unwrap().clone());
        assert_eq!(page["next"].is_string(), link.is_some());
        let Some(link) = link else { return pages };
        url = url.join(link.strip_prefix('<').unwrap().strip_suffix(">; rel=\"next\"").unwrap()).unwrap();
    }
}

async fn lists_are_paged(database: &Database) {
    let toy = ToyProject::new();
    toy.add_settings("backfill = 5", "");
    let hashes = toy.history(1..=5);
    let server = Server::start_in(toy.folder(), database, &[]);
    server.wait_until_idle(&hashes[4]).await;
    for (list, size) in [("commits", 2), ("jobs", 2), ("changes", 1), ("changes", 3)] {
        let whole = server.get(list).await[list].as_array().unwrap().clone();
        assert!(whole.len() >= 5, "{list}");
        assert_eq!(pages(&server, &format!("{list}?limit={size}"), list).await, Vec::from_iter(whole.chunks(size)));
        assert_eq!(server.api(&format!("{list}?cursor=made-up")).await.0, 422);
    }

    let first = server.get("commits?limit=2").await;
    server.wait_for_head(&toy.commit(1, "")).await;
    let second = server.get(&format!("commits?limit=2&cursor={}", first["next"].as_str().unwrap())).await;
    assert_eq!(pluck(&second["commits"], "hash"), json!([hashes[2], hashes[1]]));
}

async fn bodies_and_replies_may_be_compressed(database: &Database) {
    let server = Server::start(database);
    let gzip = |bytes: &[u8]| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    let url = format!("{}/api/v1/projects/p/runs", server.url);
    let post = async |encoding: &str, body: Vec<u8>| {
        let request = http().post(&url).bearer_auth(&server.token).header("content-encoding", encoding);
        let response = request.body(body).send().await.unwrap();
        (response.status().as_u16(), response.json::<Value>().await.unwrap()["error"].clone())
    };
    let body = run(json!("a"), json!({"size": [3, 4]})).to_string().into_bytes();
    assert_eq!(post("gzip", gzip(&body)[..40].to_vec()).await, (400, json!("malformed")));
    assert_eq!(post("br", body.clone()).await, (415, json!("malformed")));
    // A gibibyte of zeros, which takes some megabytes.
    let mut bomb = GzEncoder::new(Vec::new(), Compression::fast());
    bomb.write_all(&[0; 1 << 20]).and_then(|()| bomb.flush()).unwrap();
    let start = std::mem::take(bomb.get_mut());
    bomb.write_all(&[0; 1 << 20]).and_then(|()| bomb.flush()).unwrap();
    assert_eq!(post("gzip", [start, bomb.get_ref().repeat(1023)].concat()).await, (413, json!("too_large")));
    assert!(server.process.peak_mib() < 400);
    assert_eq!(post("gzip", gzip(&body)).await.0, 201);

    let raw = http_builder().no_gzip().build().unwrap();
    let response = raw.get(format!("{url}?commit=a")).header("accept-encoding", "gzip").send().await.unwrap();
    let mut text = String::new();
    GzDecoder::new(&response.bytes().await.unwrap()[..]).read_to_string(&mut text).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&text).unwrap()[0]["results"][0]["metrics"], json!({"size": [3, 4]}));
}

fn token(database: &Database, args: &[&str]) -> CommandOutput {
    execute(optrack(Path::new("/")).arg("token").args(args).args(["--database", &database.url]))
}

async fn a_token_is_good_for_its_scopes_and_project_until_it_is_revoked(database: &Database) {
    let toy = ToyProject::new();
    let head = toy.commit(1, "");
    let server = Server::start_in(toy.folder(), database, &[]);
    server.wait_until_idle(&head).await;
    let spec = spec(&server).await;
    let scopes: Vec<&str> =
        spec["components"]["schemas"]["Scope"]["enum"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
    let create = |project, scope: &str| {
        token(database, &["create", "--project", project, "--scope", scope, "--name", scope])
            .success()
            .trim()
            .to_owned()
    };
    let own = Vec::from_iter(scopes.iter().map(|scope| create("p", scope)));
    let foreign = create("q", &scopes.join(","));
    for (method, path, operation) in operations(&spec) {
        let Some(needed) = operation["security"][0]["token"][0].as_str() else { continue };
        let segments = path.split('/').map(|segment| match segment {
            "{project}" => "p",
            _ if segment.starts_with('{') => "1",
            _ => segment,
        });
        let url = format!("{}{}", server.url, Vec::from_iter(segments).join("/"));
        let status = async |token: &str| {
            let body = match path.rsplit('/').next().unwrap() {
                "leases" => json!({"machine": "idle"}),
                "heartbeat" => json!({}),
                "explanations" => json!({"from": "none", "to": "none"}),
                "setback" => json!({"kind": "released"}),
                _ => json!({"commit": "none"}),
            };
            http().request(method.clone(), &url).bearer_auth(token).json(&body).send().await.unwrap().status().as_u16()
        };
        for (scope, token) in scopes.iter().zip(&own) {
            assert_eq!(status(token).await == 401, *scope != needed, "{method} {path} with {scope}");
        }
        // A request for a lease names no project. The other project's token is valid there, but gets no job of `p`.
        assert_eq!(status(&foreign).await, if path.ends_with("leases") { 204 } else { 401 }, "{method} {path}");
    }

    let list = token(database, &["list", "--project", "p"]).success();
    assert!(own.iter().all(|secret| !list.contains(&secret[secret.len() - 12..])) && !list.contains(" q "), "{list}");
    let id_of = |name| list.lines().find(|line| line.ends_with(name)).unwrap().split_whitespace().next().unwrap();
    let [admin, submit] = ["admin", "submit"].map(|name| &own[scopes.iter().position(|scope| *scope == name).unwrap()]);
    let tokens = format!("{}/api/v1/projects/p/tokens", server.url);
    assert_eq!(http().get(&tokens).bearer_auth(&server.token).send().await.unwrap().status(), 401);
    let revoked = http().delete(format!("{tokens}/{}", id_of("submit"))).bearer_auth(admin).send().await.unwrap();
    assert_eq!(revoked.json::<Value>().await.unwrap()["scopes"], json!(["submit"]));
    assert_eq!(server.post_as(submit, "projects/p/runs", "").await.0, 401);
    token(database, &["revoke", id_of("admin")]).success();
    token(database, &["revoke", &server.token]).success();
    token(database, &["revoke", &server.token]).assert_error("no such token");
    assert_eq!(http().get(&tokens).bearer_auth(admin).send().await.unwrap().status(), 401);
    assert_eq!(server.post("").await.0, 401);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs schemathesis and PostgreSQL"]
async fn generated_requests_get_no_server_error_and_replies_as_described() {
    const DEFAULT_EXAMPLES: u32 = 8;
    let check = async |database: Database| {
        let toy = ToyProject::new();
        let hashes = toy.history([1, 2]);
        let server = Server::start_in(toy.folder(), &database, &[]);
        server.wait_until_idle(&hashes[1]).await;
        create_token(&database, "q");
        let all = ["create", "--project", "p", "--scope", "submit,queue,triage,work,admin"];
        let header = format!("Authorization: Bearer {}", token(&database, &all).success().trim());
        toy.write("schemathesis.toml", "[parameters]\n\"path.project\" = \"p\"\n");
        let mut command = Command::new("schemathesis");
        command.current_dir(toy.folder()).args(["run", &format!("{}/api/openapi.json", server.url), "-H", &header]);
        command.args(["--checks", "not_a_server_error,response_schema_conformance,content_type_conformance"]);
        command.args(["--phases", "coverage,fuzzing", "--seed", "1", "--suppress-health-check", "all"]);
        // schemathesis must not revoke the token that it uses.
        command.args(["--exclude-operation-id", "revoke", "--max-examples"]);
        let examples =
            std::env::var("OPTRACK_SCHEMATHESIS_EXAMPLES").map_or(DEFAULT_EXAMPLES, |count| count.parse().unwrap());
        let timeout = COMMAND_TIMEOUT * examples.div_ceil(DEFAULT_EXAMPLES);
        let CommandOutput { status, stdout, stderr } =
            execute_with(command.arg(examples.to_string()), Stdio::null(), timeout);
        assert!(status == 0 && stdout.contains(" passed"), "{stdout}{stderr}");
        eventually("the server is still well", async || fetch(&format!("{}/healthz", server.url)).await.0 == 200).await;
    };
    check(Database::postgres().await).await;
    if std::env::var_os("OPTRACK_SCHEMATHESIS_EXAMPLES").is_some() {
        check(Database::sqlite()).await;
    }
}
