//! What the API cannot show of the store: folding, the line's shortcuts, races, upgrades and damage.

#[path = "../../../tests/service/database.rs"]
mod database;

mod queue;
mod upgrade;

use database::{Database, on_both_databases};
use serde_json::{Value, json};

use super::*;
use crate::analysis::{Placement, order};
use crate::formats::read_runs;
use crate::model::{Commit, Merge, RowName};
use crate::protocol::Overrides;

on_both_databases!(
    several_processes_can_open_an_empty_database_at_once,
    a_series_reads_the_same_before_and_after_folding,
    the_line_is_the_same_whatever_the_order_of_arrival,
    a_force_push_rewrites_the_line_across_chunks,
    an_overtaken_examination_changes_nothing,
    a_damaged_run_is_named_and_does_not_stop_folding,
    any_text_of_a_commit_comes_back,
);

async fn open(database: &Database) -> (Store, i64) {
    let store = Store::open(&database.url).await.unwrap();
    let project = store.ensure_project("p").await.unwrap();
    (store, project)
}

fn encoded(commit: Value, results: Value) -> Vec<EncodedRun> {
    let body = json!({"commit": commit, "results": results}).to_string();
    let runs = read_runs(body.as_bytes(), &Overrides::default()).unwrap();
    runs.into_iter().map(|run| super::Encoder::default().encode(run).unwrap()).collect()
}

fn any_run(hash: &str) -> Vec<EncodedRun> {
    encoded(json!({"hash": hash}), json!([{"benchmark": "b", "metrics": {"size": 1}}]))
}

fn commits(prefix: &str, count: usize) -> Vec<Commit> {
    (0..count).map(|index| Commit { hash: format!("{prefix}{index}"), ..Commit::default() }).collect()
}

async fn values(store: &Store, project: i64, metric: &str) -> Vec<f64> {
    let stream = store.streams(project).await.unwrap()[0].1;
    let points = store.points(stream, metric, &RowName::of_benchmark("b"), &Default::default()).await.unwrap();
    std::collections::BTreeMap::from_iter(points).into_values().collect()
}

#[test]
fn both_databases_have_the_same_migrations() {
    let names = |folder: &str| {
        let entries = std::fs::read_dir(format!("{}/migrations/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        entries.map(|entry| entry.unwrap().file_name()).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(names("sqlite"), names("postgres"));
}

async fn several_processes_can_open_an_empty_database_at_once(database: &Database) {
    let opened = tokio::join!(open(database), open(database), open(database), open(database));
    assert_eq!([opened.1.1, opened.2.1, opened.3.1], [opened.0.1; 3]);
}

async fn any_text_of_a_commit_comes_back(database: &Database) {
    let ((store, project), mut random) = (open(database).await, fastrand::Rng::with_seed(1));
    let mut text = || {
        let length = random.usize(..7).checked_sub(1)?;
        Some(String::from_iter((0..length).flat_map(|_| random.choice(['\u{1e}', '\u{1f}', 'e', 's', '+', '\n', 'é']))))
    };
    let describe = |commit| Commit { branch: Some("main".into()), author: text(), subject: text(), ..commit };
    let sent = Vec::from_iter(commits("c", 200).into_iter().map(describe));
    store.advance_line(project, "main", None, None, &sent).await.unwrap();
    let stored = store.commits(&store.line(project).await.unwrap()).await.unwrap();
    assert_eq!(Vec::from_iter(stored.into_iter().map(|stored| stored.commit)), sent);
}

async fn a_series_reads_the_same_before_and_after_folding(database: &Database) {
    let (store, project) = open(database).await;
    let file = |file: &str, metrics: Value| json!({"benchmark": "b", "file": file, "metrics": metrics});
    let crash = json!({"benchmark": "b", "file": "z", "error": "crash"});
    // Each step: the run, and then the whole series of `size` and of the counter.
    let steps = [
        (
            "1",
            Merge::Append,
            json!([file("x", json!({"size": 0.1, "p.N": 2})), file("y", json!({"size": 4}))]),
            vec![4.1],
            vec![2.0],
        ),
        ("2", Merge::Append, json!([file("x", json!({"size": 5, "q.M": 1}))]), vec![4.1, 5.0], vec![2.0, 0.0]),
        ("3", Merge::Append, json!([file("x", json!({"size": 6}))]), vec![4.1, 5.0, 6.0], vec![2.0, 0.0]),
        ("3", Merge::Append, json!([file("x", json!({"size": 3}))]), vec![4.1, 5.0, 3.0], vec![2.0, 0.0]),
        ("1", Merge::Append, json!([crash]), vec![5.0, 3.0], vec![0.0]),
        ("2", Merge::Replace, json!([file("x", json!({"size": 9}))]), vec![9.0, 3.0], vec![]),
    ];
    for (hash, merge, results, sizes, counts) in steps {
        store.submit(project, &encoded(json!({"hash": hash}), results), merge).await.unwrap();
        for is_unfolded in [true, false] {
            assert_eq!(values(&store, project, "size").await, sizes, "{hash}, unfolded: {is_unfolded}");
            assert_eq!(values(&store, project, "p.N").await, counts, "{hash}, unfolded: {is_unfolded}");
            assert_eq!(fold(&store).await, is_unfolded);
        }
    }
}

async fn the_line_is_the_same_whatever_the_order_of_arrival(database: &Database) {
    let (store, _) = open(database).await;
    for seed in 0..6 {
        let project = store.ensure_project(&format!("seed{seed}")).await.unwrap();
        let mut random = fastrand::Rng::with_seed(seed);
        let mut arrivals: Vec<i64> = (0..16).collect();
        (0..seed * 2).for_each(|_| arrivals.swap(random.usize(..16), random.usize(..16)));
        let mut placements = Vec::new();
        for index in arrivals {
            let (hash, time) = (format!("c{index}"), index * 10 + random.i64(0..25));
            let parent = (random.u8(..4) > 0).then(|| format!("c{}", index - 1));
            let commit = json!({"hash": hash, "parent": parent, "time": jiff::Timestamp::from_second(time).unwrap()});
            let runs = encoded(commit, json!([{"benchmark": "b", "metrics": {"size": 1}}]));
            store.submit(project, &runs, Merge::Append).await.unwrap();
            let id = store.commits_starting(project, &hash).await.unwrap()[0].id;
            placements.push(Placement { id, hash, parent, time });
            assert_eq!(store.line(project).await.unwrap(), order(&placements), "seed {seed}");
        }
    }
}

async fn a_force_push_rewrites_the_line_across_chunks(database: &Database) {
    let (store, project) = open(database).await;
    store.advance_line(project, "main", None, None, &commits("old", 1100)).await.unwrap();
    let old = store.line(project).await.unwrap();
    store.advance_line(project, "main", Some(old[1099]), Some(old[989]), &commits("new", 2)).await.unwrap();
    // A slower server, which saw the line and the repository as they were.
    store.advance_line(project, "main", Some(old[1099]), Some(old[5]), &commits("late", 1)).await.unwrap();
    let new = store.line(project).await.unwrap();
    assert_eq!((old.len(), new.len(), &new[..990]), (1100, 992, &old[..990]));
}

/// Returns whether there was anything to fold.
async fn fold(store: &Store) -> bool {
    let streams = store.unfolded_streams().await.unwrap();
    for &(project, stream) in &streams {
        store.fold(project, stream).await.unwrap();
    }
    !streams.is_empty()
}

async fn an_overtaken_examination_changes_nothing(database: &Database) {
    let (store, project) = open(database).await;
    let begin = async || {
        let examination = store.examinations(None).await.unwrap().pop().unwrap();
        (store.unexamined(&examination).await.unwrap(), examination)
    };
    let unexamined = async || store.outstanding(project).await.unwrap().new_runs;
    store.submit(project, &any_run("a"), Merge::Append).await.unwrap();
    let first = begin().await;
    let more = encoded(json!({"hash": "a"}), json!([{"benchmark": "b", "metrics": {"size": 2}}]));
    store.submit(project, &more, Merge::Append).await.unwrap();
    let second = begin().await;
    for ((runs, mut examination), is_first) in [(first, true), (second, false)] {
        assert_eq!(store.conclude(&mut examination, &runs, &[], super::Metrics::All, &[]).await.unwrap(), is_first);
        assert_eq!(unexamined().await, 1);
    }
    let (runs, mut examination) = begin().await;
    store.conclude(&mut examination, &runs, &[], super::Metrics::All, &[]).await.unwrap();
    fold(&store).await;
    assert_eq!(unexamined().await, 0);
}

async fn a_damaged_run_is_named_and_does_not_stop_folding(database: &Database) {
    let (store, project) = open(database).await;
    for hash in ["a", "b"] {
        store.submit(project, &any_run(hash), Merge::Append).await.unwrap();
    }
    let id = store.heads(&store.line(project).await.unwrap()).await.unwrap()[0].id;
    let damage = sqlx::query("UPDATE runs SET totals = $2 WHERE id = $1").bind(id).bind(vec![1_u8; 20]);
    damage.execute(&store.writer).await.unwrap();
    let error = store.results(&[id], Part::Totals, &[]).await.unwrap_err();
    assert!(error.to_string().contains("run of a in default is damaged (the blob's checksum is wrong)"), "{error}");
    assert!(fold(&store).await);
    assert_eq!(values(&store, project, "size").await, [1.0]);
}
