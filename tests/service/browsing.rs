//! Searching, sorting and graphing, as the pages do them without JavaScript.

use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{Page, Server, run};
use crate::toy_compiler::ToyProject;

on_both_databases!(the_history_is_searched_and_shows_branches, a_long_graph_keeps_its_spike_and_marks_its_change);

async fn the_history_is_searched_and_shows_branches(database: &Database) {
    let server = Server::start(database);
    let commit = |index: u32| {
        let subject =
            if index % 40 == 1 { format!("Fold 100% of Selects {index}") } else { format!("Tidy 100 {index}") };
        let commit = json!({"hash": format!("c{index:03}"), "parent": format!("c{:03}", index - 1), "subject": subject, "author": "Ann"});
        run(commit, json!({"size": index}))
    };
    server.submit((1..=90).map(commit).collect()).await;
    let accented = json!({"hash": "y", "parent": "c090", "branch": "perf/y", "subject": "Größe", "author": "Émile"});
    server.submit(run(accented, json!({"size": 1}))).await;
    for search in ["éMILE", "GRÖßE"] {
        assert_eq!(server.page(&format!("/p?branch=perf/y&q={search}")).await.texts("a.hash"), ["y"]);
    }
    let on_branch = |hash, parent, size: u32| {
        run(json!({"hash": hash, "parent": parent, "branch": "perf/x"}), json!({"size": size}))
    };
    server.submit(json!([on_branch("x1", "c050", 100), on_branch("x2", "x1", 110)])).await;

    let found = server.page("/p?q=0%25+of+selects").await;
    assert_eq!(found.texts("a.hash"), ["c081", "c041", "c001"]);
    assert_eq!(found.texts("td.number"), ["+1.2% regressed", "+2.5% regressed", "first"]);
    assert_eq!(server.page("/p?q=C08").await.texts("a.hash").len(), 10);
    assert!(server.page("/p?q=1_0").await.texts("main p")[0].starts_with("No commit matches"));
    let second = server.page("/p?q=ann&limit=2&skip=2").await;
    assert_eq!(second.texts("a.hash"), ["c088", "c087"]);
    assert_eq!(second.texts(".pages a"), ["Newer commits", "Older commits"]);

    assert_eq!(found.texts("[name=branch] option"), ["main", "perf/x", "perf/y"]);
    let branch = server.page("/p?branch=perf/x").await;
    assert_eq!(branch.texts("a.hash, td.number a"), ["x2", "+10.0%", "x1", "+100.0%", "c050", "+2.0%"]);
    assert_eq!(
        server.follow(&branch, "td.number a", "+10.0%").await.texts("h1"),
        ["size regressed by 10.0% in default."]
    );
    let range = server.page("/p/compare?from=c049&to=x2").await;
    assert_eq!(range.texts("#range a"), ["x2", "x1", "c050"]);
    let swapped = server.follow(&range, "form a", "Swap").await;
    assert_eq!(
        swapped.texts("h1, #range summary"),
        ["size improved by 55.5% in default.", "3 commits in this range, which is compared backwards"]
    );
    assert!(server.page("/p/compare?from=c060&to=x2").await.texts("#range").is_empty());
}

#[tokio::test]
async fn a_comparison_puts_what_moved_first_and_is_filtered_and_sorted() {
    let toy = ToyProject::new();
    let database = Database::sqlite();
    toy.add_settings("web_url = 'https://gitlab.example.org/team/cc'", "");
    let hashes = toy.history([1, 1, 1]);
    let server = Server::start_in(toy.folder(), &database, &["--workers", "0"]);
    server.wait_for_head(&hashes[2]).await;
    let side = |hash: &str, sizes: [u32; 4]| {
        let result = |(name, size)| json!({"benchmark": name, "file": format!("{name}.c"), "metrics": {"size": size, "task-clock": size}});
        json!({"commit": {"hash": hash}, "results": Vec::from_iter(["ash", "birch", "cedar", "oak"].into_iter().zip(sizes).map(result))})
    };
    server.submit(json!([side(&hashes[0], [40, 10, 30, 20]), side(&hashes[2], [40, 5, 30, 40])])).await;

    let names = |page: &Page| page.texts(".result tbody th").join(" ");
    let page = server.page("/p/compare?stat=size").await;
    assert_eq!(page.texts("h1"), ["size regressed by 100.0% in oak of default (but not in its geomean)."]);
    assert_eq!(names(&page), "oak birch ash cedar");
    let mut sorted = server.follow(&page, "thead a", "Old").await;
    for expected in ["ash cedar oak birch", "birch oak cedar ash", "oak birch ash cedar"] {
        assert_eq!(names(&sorted), expected);
        sorted = server.follow(&sorted, "thead a", "Old").await;
    }
    assert_eq!(names(&server.page("/p/compare?stat=size&moved=1&sort=name").await), "birch oak");
    assert_eq!(
        names(&server.page("/p/compare?stat=size&moved=0").await),
        names(&server.page("/p/compare?stat=size").await)
    );
    let filtered = server.page("/p/compare?stat=size&details=1&q=K.c").await;
    assert_eq!((names(&filtered), filtered.texts("tfoot tr")), ("oak oak.c".into(), page.texts("tfoot tr")));
    assert_eq!(server.page("/p/compare?sort=size").await.status, 422);
    assert_eq!(server.page("/p/compare").await.texts("h1"), page.texts("h1"));
    assert_eq!(
        server.page("/p/compare?stat=task-clock").await.texts("h1"),
        ["No verdict on task-clock: too little is known of its noise."]
    );

    let forge = |path: String| format!("https://gitlab.example.org/team/cc/-/{path}");
    let old = &hashes[0];
    let new = &hashes[2];
    assert_eq!(
        page.links("a[rel=noreferrer]"),
        [format!("commit/{old}"), format!("commit/{new}"), format!("compare/{old}...{new}")].map(forge)
    );
    assert!(
        crate::harness::fetch(&format!("{}/p/compare{}", server.url, page.links("[data-copy]")[0]))
            .await
            .1
            .contains("| oak | 20 | 40 | +100.0% |")
    );
}

async fn a_long_graph_keeps_its_spike_and_marks_its_change(database: &Database) {
    let server = Server::start(database);
    assert!(server.page("/p/graphs").await.texts("main p")[0].starts_with("There is nothing to draw"));
    let mut random = fastrand::Rng::with_seed(4);
    let runs = (0..600).map(|index| {
        let time = if index == 333 { 150.0 } else if index < 450 { 100.0 } else { 120.0 } + random.f64();
        let results = json!([{"benchmark": "a", "metrics": {"task-clock": time}}, {"benchmark": "b", "metrics": {"task-clock": 7}}]);
        json!({"commit": {"hash": format!("c{index:03}")}, "results": results})
    });
    server.submit(runs.collect()).await;
    let values = |page: &Page, graph: usize| {
        let points: Vec<[f64; 4]> = serde_json::from_str(&page.values("figure", "data-points")[graph]).unwrap();
        Vec::from_iter(points.into_iter().map(|[_, _, position, value]| (position as usize, value)))
    };
    let before_analysis = values(&server.page("/p/graphs?benchmark=a&from=c330&to=c335").await, 0);
    server.wait_until_idle("c599").await;

    let page = server.page("/p/graphs").await;
    assert_eq!(page.texts("h2"), ["Geomean against the first commit", "a ms", "b ms"]);
    let points = values(&page, 1);
    assert!(points.len() < 420 && points.iter().any(|&(position, value)| position == 333 && value > 150.0));
    let commits: Value = serde_json::from_str(&page.values("#graphs", "data-commits")[0]).unwrap();
    assert!(points.iter().all(|(position, _)| commits[position.to_string()][0] == format!("c{position:03}")));
    assert!((values(&page, 0).last().unwrap().1 - (1.2_f64.sqrt() - 1.0)).abs() < 0.01);
    assert_eq!(page.texts("section:nth-child(2) .marks .hash, section:nth-child(3) .marks .hash"), ["c450"]);
    assert!(!page.texts("section:nth-child(2) polygon[fill='#9AA3AD']").is_empty());
    let marked = server.follow(&page, ".marks a", &page.texts(".marks a")[0]).await;
    assert_eq!(marked.texts(".sides a"), ["c449", "c450"]);

    assert_eq!(values(&server.page("/p/graphs?benchmark=a&from=c335&to=c330").await, 0), before_analysis);
    let relative = values(&server.page("/p/graphs?benchmark=a&from=c330&to=c335&relative=1").await, 0);
    assert!(
        relative.len() == 6
            && relative[0].1 == 0.0
            && (relative[3].1 - (before_analysis[3].1 / before_analysis[0].1 - 1.0)).abs() < 1e-5
    );
    assert_eq!(server.page("/p/graphs?last=1").await.texts("#span"), ["1 commit"]);
    assert!(server.page("/p/graphs?stat=none").await.texts(".notice")[0].contains("Choose another metric"));
}

#[tokio::test]
async fn a_graph_finds_a_machines_own_config_and_marks_a_fall_to_zero() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    for (hash, count) in [("c1", 5), ("c2", 0)] {
        for (config, machine) in [("O2", "x86"), ("neon", "arm")] {
            let results = json!([{"benchmark": "a", "metrics": {"size": 1, "p.N": count}},
                                 {"benchmark": "b", "metrics": {"size": 1, "p.N": 3}}]);
            server
                .submit(json!({"commit": {"hash": hash}, "config": config, "machine": machine, "results": results}))
                .await;
        }
    }
    server.wait_until_idle("c2").await;
    let page = server.page("/p/graphs?stat=p.N&config=O2&machine=arm").await;
    assert_eq!(page.texts("[name=machine] [selected]"), ["arm"]);
    assert!(page.texts(".notice")[0].contains("so these graphs are of neon"));
    assert_eq!(page.texts(".marks a"), ["▼ to 0 c2", "▼ -100.0% c2"]);
}

#[tokio::test]
async fn a_comparison_says_why_the_list_of_changes_has_another_figure() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let mut random = fastrand::Rng::with_seed(5);
    let runs = (0..80).map(|index| {
        let time = if index < 50 { 100.0 } else { 120.0 } + random.f64() * 2.0;
        run(json!(format!("c{index:02}")), json!({"task-clock": time}))
    });
    server.submit(runs.collect()).await;
    server.wait_until_idle("c79").await;
    let list = server.page("/p/changes").await;
    let figure = list.texts(".lead .remark")[0].replace("regressed ", "");
    let comparison = server.page(&list.links(".lead a")[0]).await;
    assert_ne!(comparison.texts(".result tfoot .number")[0], figure);
    let reason = format!("The list of changes and the graphs give {figure}: that compares the levels of the runs");
    assert!(comparison.texts(".result > p")[0].contains(&reason));
}

#[tokio::test]
async fn a_crash_does_not_hide_a_regression_from_the_sentence() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let sized = |benchmark: &str, size: u32| json!({"benchmark": benchmark, "metrics": {"size": size}});
    let old = json!({"commit": {"hash": "old"}, "results": [sized("a", 100), sized("b", 100)]});
    let new = json!({"commit": {"hash": "new"}, "results": [sized("a", 120), {"benchmark": "b", "error": "crash"}]});
    server.submit(json!([old, new])).await;
    assert_eq!(
        server.page("/p/compare").await.texts("h1"),
        ["Newly failing: 1 benchmark. size regressed by 20.0% in default."]
    );
}
