//! The history page and comparisons take short cuts where they can. No short cut may change a result.

use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{Server, eventually, pluck};

on_both_databases!(every_cell_of_the_history_is_what_the_files_say);

const COMMITS: usize = 130;

/// The values are noise with steps in it. A few commits have something that rules out a short cut.
fn run(commit: usize, random: &mut fastrand::Rng) -> Value {
    let mut result = |benchmark: &str, file: &str| {
        let time = 1000.0 + (commit / 25 * 60) as f64 + random.f64() * 10.0;
        let mut metrics =
            json!({"cycles": time, "size": 100 + commit / 7, "p.N": commit / 9 % 2 * file.len(), "q.N": 1});
        match (commit, file) {
            (20, "f") => metrics["cycles"] = json!([time, time * 2.0]),
            (30, "f") => _ = metrics.as_object_mut().unwrap().remove("size"),
            (40, "f") => return json!({"benchmark": benchmark, "file": file, "error": "crash"}),
            _ => {}
        }
        json!({"benchmark": benchmark, "file": file, "metrics": metrics})
    };
    let results = [result("a", "f"), result("a", "gg"), result("b", "h")];
    json!({"commit": {"hash": format!("c{commit}")}, "setup": {"cpu": (commit > 60).to_string()}, "results": results})
}

async fn every_cell_of_the_history_is_what_the_files_say(database: &Database) {
    let server = Server::start(database);
    let mut random = fastrand::Rng::with_seed(3);
    server.submit(Value::from_iter((0..COMMITS).map(|commit| run(commit, &mut random)))).await;
    let cells = async |query: &str| {
        let page = server.page(&format!("/p?{query}")).await;
        let figures = page.values("td.number a", "class").into_iter().zip(page.texts("td.number a"));
        Vec::from_iter(figures.zip(page.links("td.number a")).map(|((verdict, shown), link)| (verdict, shown, link)))
    };
    eventually("all is analysed", async || server.get("changes?limit=0").await["pending"] == 0).await;
    for metric_name in ["cycles", "size", "p.N"] {
        let all = cells(&format!("stat={metric_name}&limit=1000")).await;
        assert_eq!(all.len(), COMMITS - 1);
        assert_eq!(cells(&format!("stat={metric_name}&limit=9&skip=4")).await, all[4..13]);
        assert!(
            all.iter().any(|cell| cell.0 == "unchanged")
                && all.iter().any(|cell| cell.0.ends_with("ed") && cell.0 != "unchanged")
        );
        for ((verdict, shown, link), commit) in all.iter().zip((1..COMMITS).rev()) {
            // The fix of the crash is compared with the last run that worked.
            let base = if commit == 41 { "&from=c39" } else { "" };
            let route = format!("compare?to=c{commit}&stat={metric_name}{base}");
            assert_eq!(*link, format!("/p/{route}"));
            let [brief, mut detailed] = [server.get(&route).await, server.get(&format!("{route}&details=1")).await];
            for row in detailed["tables"][0]["rows"].as_array_mut().unwrap() {
                row.as_object_mut().unwrap().remove("files");
            }
            assert_eq!(brief, detailed, "{route}");
            let geomean = &brief["tables"][0]["geomean"];
            // A cell is also marked for a new failure, or for a benchmark that the geomean hides.
            let verdicts = pluck(&brief["tables"][0]["rows"], "verdict");
            let is_marked = commit == 40 || verdicts.as_array().unwrap().contains(&json!(verdict));
            assert!(geomean["verdict"] == *verdict || (is_marked && verdict != "unchanged"), "{route}: {verdict}");
            let shown = shown.strip_suffix('%').map(|percent| percent.parse::<f64>().unwrap() / 100.0);
            match (shown, geomean["change"].as_f64()) {
                (Some(shown), Some(change)) => assert!((shown - change).abs() < 6e-4, "{route}"),
                _ => assert!(shown.is_none() && geomean["change"].is_null(), "{route}"),
            }
        }
    }
}
