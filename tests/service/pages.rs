//! The pages, parsed as a browser would.

use serde_json::json;

use crate::database::Database;
use crate::harness::{Server, create_token, run};

#[tokio::test]
async fn markup_stays_text_on_every_page() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let markup = |place: &str| format!("\"'><b>{place}</b>&amp;#?");
    let side = |hash: &str, size: u32| {
        json!({"commit": {"hash": markup(hash), "subject": markup("subject"), "author": markup("author")},
               "config": markup("config"), "setup": {markup("key"): markup("value")},
               "results": [{"benchmark": markup("n"), "file": markup("file"), "metrics": {markup("p.N"): size}},
                           {"benchmark": "other", "error": markup("stderr")}]})
    };
    server.submit(json!([side("old", 1), side("new", 2)])).await;

    let history = server.page("/p").await;
    let commit = server.page(&history.links("a.hash")[0]).await;
    let comparison = server.page(&(history.links("td.number a")[0].clone() + "&details=1")).await;
    for page in [&history, &commit, &comparison] {
        assert_eq!((page.status, page.texts("b").len()), (200, 0));
    }
    assert_eq!(history.texts(".subject")[0], markup("subject"));
    assert_eq!(commit.texts("pre"), [markup("stderr")]);
    assert_eq!(comparison.texts("tr.file th"), [markup("file")]);
    assert_eq!(comparison.texts("svg text")[..2], [markup("n"), "100.0%".into()]);
    let error = server.page("/p/compare?to=%3Cb%3Ex").await;
    assert_eq!((error.status, error.texts("b").len()), (404, 0));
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
    assert_eq!(server.page("/p/compare?to=c121").await.texts("#metrics .remark"), ["within noise"]);

    let oldest = server.page(&format!("/p{}", history.links("p a")[0])).await;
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
    assert_eq!(page.texts(".result tbody tr"), ["b 4 5 25.0% regressed"]);
    assert_eq!(page.texts("#counters tbody tr"), ["p.N default 25.0% changed Total: 4 → 5."]);
    create_token(&database, "second");
    assert_eq!(server.page("/").await.links("li a"), ["/p", "/second"]);
    assert_eq!(server.page(link).await.status, 422);
    assert_eq!(server.page(&format!("{link}&project=p")).await.status, 200);
    assert_eq!(server.page(&format!("{link}&project=/example.org")).await.status, 404);
}
