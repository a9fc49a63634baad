//! The pages, parsed as a browser would.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::json;

use crate::crawl::crawl;
use crate::database::Database;
use crate::harness::{Server, create_token, run};

#[tokio::test]
async fn markup_stays_text_on_every_page_and_no_link_is_broken() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let markup = |field: &str| format!("\"'><b>{field}</b>&amp;#?");
    let side = |hash: &str, size: u32| {
        json!({"commit": {"hash": markup(hash), "subject": markup("subject"), "author": markup("author")},
               "config": markup("config"), "setup": {markup("key"): markup("value")},
               "results": [{"benchmark": markup("n"), "file": markup("file"), "metrics": {markup("p.N"): size}},
                           {"benchmark": "other", "error": markup("stderr")}]})
    };
    server.submit(json!([side("old", 1), side("new", 2)])).await;
    server.wait_until_idle(&markup("new")).await;
    assert_eq!(server.post_to("triage", json!({"commits": [markup("new")], "note": markup("note")})).await.0, 200);

    let mut texts = BTreeMap::new();
    for (url, page) in crawl(&server.url, &["/p"]).await {
        assert_eq!(page.texts("b, script:not([src]), style, [style]").len(), 0, "{url}");
        *texts.entry(url.path().to_owned()).or_insert(String::new()) += &page.texts("body").concat();
    }
    for (path, fields) in [
        ("", "subject author config p.N"),
        ("/commit", "stderr key value"),
        ("/compare", "n stderr subject"),
        ("/benchmark", "file"),
        ("/file", "file p.N"),
        ("/graphs", "n p.N"),
        ("/changes", "subject note n"),
    ] {
        for field in fields.split(' ') {
            assert!(texts[&format!("/p{path}")].contains(&markup(field)), "{field} in {path}");
        }
    }
    let comparison = server.page("/p/compare?details=1").await;
    assert_eq!(comparison.texts("tr.file th"), [markup("file")]);
    assert_eq!(comparison.texts("svg text")[..2], [markup("n"), "+100.0%".into()]);
    let error = server.page("/p/compare?to=%3Cb%3Ex").await;
    assert_eq!((error.status, error.texts("b").len(), error.texts(".notice code")), (404, 0, vec!["<b>x".into()]));
    assert_eq!(error.links("main p a"), ["/p", "/p/queue"]);
}

/// Such a link would break when the site is served under a prefix.
#[test]
fn no_template_or_script_starts_a_link_at_the_servers_root() {
    let folders = ["templates", "static"].map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    for file in folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path()) {
        let text = std::fs::read_to_string(&file).unwrap();
        assert!(["=\"/", "(\"/", "(`/", "url(/"].iter().all(|start| !text.contains(start)), "{}", file.display());
    }
}

#[tokio::test]
async fn history_and_comparison_agree_on_what_is_noise() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let mut random = fastrand::Rng::with_seed(3);
    let runs = (0..130).map(|index| {
        let time = if index < 120 { 100.0 } else { 110.0 } + random.f64();
        let results = json!([{"benchmark": "b", "file": "f.c", "metrics": {"task-clock": time}}]);
        json!({"commit": {"hash": format!("c{index:03}")}, "results": results})
    });
    server.submit(runs.collect()).await;

    let history = server.page("/p").await;
    assert_eq!(history.texts("a.unchanged").len(), 99);
    assert_eq!(history.links("a.regressed"), ["/p/compare?to=c120&stat=task-clock"]);
    let step = server.page("/p/compare?to=c120&details=1").await;
    assert_eq!(step.texts(".result .remark"), ["regressed"; 3]);
    assert_eq!(step.texts(".result tfoot .number"), history.texts("a.regressed"));
    assert_eq!(server.page("/p/compare?to=c121").await.texts("#metrics .remark"), ["noise"]);

    let oldest = server.page(&format!("/p{}", history.links("a[rel=next]")[0])).await;
    assert_eq!((oldest.texts("a.hash").len(), oldest.texts("a.unknown").len()), (30, 7));
}

#[tokio::test]
async fn the_trackers_links_lead_to_the_comparison() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    assert!(server.page("/p/").await.texts("main p")[0].contains("optrack submit"));
    let metrics = |size: u32| json!({"instructions:u": 10, "size-text": size, "p.N": size});
    server.submit(json!([run(json!("aaa"), metrics(4)), run(json!("bbb"), metrics(5))])).await;

    let link = "/compare.php?from=aaa&to=bbb&stat=size-text";
    let page = server.page(link).await;
    assert_eq!(page.texts(".result tbody tr"), ["b 4 5 +25.0% regressed"]);
    assert_eq!(page.texts("#passes .metric"), ["p.N +25.0% 4 → 5 changed"]);
    create_token(&database, "second");
    assert_eq!(server.page("/").await.links("li a"), ["/p", "/second"]);
    assert_eq!(server.page(link).await.texts("h1"), page.texts("h1"));
    assert_eq!(server.page("/compare.php?from=ccc&to=ddd").await.status, 404);
    let other_metric = server.page("/compare.php?from=aaa&to=bbb&stat=cycles").await;
    assert_eq!(other_metric.texts(".notice"), ["Neither side has cycles, so this page shows size-text."]);
    assert_eq!(server.page(&format!("{link}&project=p")).await.status, 200);
    assert_eq!(server.page(&format!("{link}&project=/example.org")).await.status, 404);
}
