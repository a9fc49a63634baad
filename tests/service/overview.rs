//! The history page and comparisons take short cuts where they can. These must change nothing.

use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{Server, eventually};

on_both_databases!(every_cell_of_the_history_is_what_the_files_say);

const COMMITS: usize = 130;

/// Noise with steps in it, and now and then something that spoils a short cut.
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
    let (server, mut random) = (Server::start(database), fastrand::Rng::with_seed(3));
    server.submit(Value::from_iter((0..COMMITS).map(|commit| run(commit, &mut random)))).await;
    let cells = async |query: &str| {
        let page = server.page(&format!("/p?{query}")).await;
        Vec::from_iter(page.values("td.number a", "class").into_iter().zip(page.texts("td.number a")))
    };
    eventually("all is analysed", async || server.get("changes?limit=0").await["pending"] == 0).await;
    for stat in ["cycles", "size", "p.N"] {
        let all = cells(&format!("stat={stat}&limit=1000")).await;
        assert_eq!(all.len(), COMMITS - 1);
        assert_eq!(cells(&format!("stat={stat}&limit=9&skip=4")).await, all[4..13]);
        assert!(
            all.iter().any(|cell| cell.0 == "unchanged")
                && all.iter().any(|cell| cell.0.ends_with("ed") && cell.0 != "unchanged")
        );
        for ((verdict, shown), commit) in all.iter().zip((1..COMMITS).rev()) {
            let route = format!("compare?to=c{commit}&stat={stat}");
            let [brief, mut detailed] = [server.get(&route).await, server.get(&format!("{route}&details=1")).await];
            detailed["tables"][0]["rows"]
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .for_each(|row| _ = row.as_object_mut().unwrap().remove("files"));
            assert_eq!(brief, detailed, "{route}");
            let geomean = &brief["tables"][0]["geomean"];
            assert_eq!(geomean["verdict"], *verdict, "{route}");
            let shown = shown.strip_suffix('%').map(|percent| percent.parse::<f64>().unwrap() / 100.0);
            assert!(
                shown
                    .zip(geomean["change"].as_f64())
                    .map_or(shown.is_none() && geomean["change"].is_null(), |(a, b)| (a - b).abs() < 6e-4),
                "{route}"
            );
        }
    }
}
