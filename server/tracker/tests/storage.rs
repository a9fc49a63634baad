//! Commits, the mainline, series and changes in the database.

use serde_json::{Value, json};

use super::database::{Database, on_both_databases};
use super::fixture::{Fixture, body, body_with_size, numbered_commits};
use crate::analysis::{Placement, order};
use crate::db::query;
use crate::model::{Commit, Merge};
use crate::tracker::changes::{self, MetricSelection, WindowResult};
use crate::tracker::runs::{self, Detail};
use crate::tracker::{commits, projects, queue};

on_both_databases!(
    several_processes_can_open_an_empty_database_at_once,
    any_text_of_a_commit_comes_back,
    a_series_reads_the_same_before_and_after_it_is_updated,
    the_mainline_is_the_same_whatever_the_order_of_arrival,
    a_force_push_rewrites_the_mainline_across_chunks,
    an_overtaken_detection_changes_nothing,
    a_damaged_run_is_named_and_does_not_hold_up_the_series,
);

async fn several_processes_can_open_an_empty_database_at_once(database: &Database) {
    let open = || Fixture::open(database);
    let (a, b, c, d) = tokio::join!(open(), open(), open(), open());
    assert_eq!([b.project, c.project, d.project], [a.project; 3]);
}

async fn any_text_of_a_commit_comes_back(database: &Database) {
    let fixture = Fixture::open(database).await;
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = || {
        let length = random.usize(..7).checked_sub(1)?;
        Some(String::from_iter((0..length).flat_map(|_| random.choice(['\u{1e}', '\u{1f}', 'e', 's', '+', '\n', 'é']))))
    };
    let describe = |commit| Commit { branch: Some("main".into()), author: text(), subject: text(), ..commit };
    let sent = Vec::from_iter(numbered_commits("c", 200).into_iter().map(describe));
    fixture.advance_mainline(None, None, &sent).await;
    let stored = commits::commits_by_id(fixture.tracker.reader(), &fixture.mainline().await).await.unwrap();
    assert_eq!(Vec::from_iter(stored.into_iter().map(|stored| stored.commit)), sent);
}

async fn a_series_reads_the_same_before_and_after_it_is_updated(database: &Database) {
    let fixture = Fixture::open(database).await;
    let file = |file: &str, metrics: Value| json!({"benchmark": "b", "file": file, "metrics": metrics});
    let crash = json!({"benchmark": "b", "file": "z", "error": "crash"});
    let two_files = json!([file("x", json!({"size": 0.1, "p.N": 2})), file("y", json!({"size": 4}))]);
    // Each step has a run, and then the whole series of `size` and of the counter.
    let steps = [
        ("1", Merge::Append, two_files, vec![4.1], vec![2.0]),
        ("2", Merge::Append, json!([file("x", json!({"size": 5, "q.M": 1}))]), vec![4.1, 5.0], vec![2.0, 0.0]),
        ("3", Merge::Append, json!([file("x", json!({"size": 6}))]), vec![4.1, 5.0, 6.0], vec![2.0, 0.0]),
        ("3", Merge::Append, json!([file("x", json!({"size": 3}))]), vec![4.1, 5.0, 3.0], vec![2.0, 0.0]),
        ("1", Merge::Append, json!([crash]), vec![5.0, 3.0], vec![0.0]),
        ("2", Merge::Replace, json!([file("x", json!({"size": 9}))]), vec![9.0, 3.0], vec![]),
    ];
    for (hash, merge, results, sizes, counts) in steps {
        fixture.submit(body(json!({"hash": hash}), results), merge).await;
        for is_pending in [true, false] {
            assert_eq!(fixture.values("size").await, sizes, "{hash}, pending: {is_pending}");
            assert_eq!(fixture.values("p.N").await, counts, "{hash}, pending: {is_pending}");
            assert_eq!(fixture.update_series().await, is_pending);
        }
    }
}

async fn the_mainline_is_the_same_whatever_the_order_of_arrival(database: &Database) {
    let mut fixture = Fixture::open(database).await;
    for seed in 0..6 {
        fixture.project = projects::create_if_new(&fixture.tracker, &format!("seed{seed}")).await.unwrap();
        let mut random = fastrand::Rng::with_seed(seed);
        let mut arrivals: Vec<i64> = (0..16).collect();
        for _ in 0..seed * 2 {
            arrivals.swap(random.usize(..16), random.usize(..16));
        }
        let mut placements = Vec::new();
        for index in arrivals {
            let hash = format!("c{index}");
            let time = index * 10 + random.i64(0..25);
            let parent = if random.u8(..4) > 0 { Some(format!("c{}", index - 1)) } else { None };
            let commit = json!({"hash": hash, "parent": parent, "time": jiff::Timestamp::from_second(time).unwrap()});
            fixture.submit(body(commit, json!([{"benchmark": "b", "metrics": {"size": 1}}])), Merge::Append).await;
            let id = commits::sql::by_hash(fixture.tracker.reader(), fixture.project, &hash).await.unwrap().unwrap().id;
            placements.push(Placement { id, hash, parent, time });
            assert_eq!(fixture.mainline().await.to_vec(), order(&placements), "seed {seed}");
        }
    }
}

async fn a_force_push_rewrites_the_mainline_across_chunks(database: &Database) {
    let fixture = Fixture::open(database).await;
    fixture.advance_mainline(None, None, &numbered_commits("old", 1100)).await;
    let old = fixture.mainline().await;
    fixture.advance_mainline(Some(old[1099]), Some(old[989]), &numbered_commits("new", 2)).await;
    // This is a slower server, which saw the mainline and the repository as they were before.
    fixture.advance_mainline(Some(old[1099]), Some(old[5]), &numbered_commits("late", 1)).await;
    let new = fixture.mainline().await;
    assert_eq!((old.len(), new.len(), &new[..990]), (1100, 992, &old[..990]));
}

async fn an_overtaken_detection_changes_nothing(database: &Database) {
    let fixture = Fixture::open(database).await;
    let db = fixture.tracker.reader();
    let begin = async || {
        let stream = changes::sql::pending_streams(db, None).await.unwrap().pop().unwrap();
        (changes::sql::unsearched_runs(db, stream.id, usize::MAX).await.unwrap(), stream)
    };
    let finish = async |(runs, mut stream): (Vec<_>, _)| {
        let result = WindowResult { commits: &[], metrics: &MetricSelection::All, changes: &[], searched_runs: &runs };
        changes::store_window(&fixture.tracker, &mut stream, result).await.unwrap()
    };
    let new_runs = async || queue::sql::pending_work(db, fixture.project).await.unwrap().new_runs;
    fixture.submit(body_with_size("a", 1), Merge::Append).await;
    let first = begin().await;
    fixture.submit(body_with_size("a", 2), Merge::Append).await;
    let second = begin().await;
    assert_eq!((finish(first).await, new_runs().await), (true, 1));
    assert_eq!((finish(second).await, new_runs().await), (false, 1));
    finish(begin().await).await;
    fixture.update_series().await;
    assert_eq!(new_runs().await, 0);
}

async fn a_damaged_run_is_named_and_does_not_hold_up_the_series(database: &Database) {
    let fixture = Fixture::open(database).await;
    let tracker = &fixture.tracker;
    for hash in ["a", "b"] {
        fixture.submit(body_with_size(hash, 1), Merge::Append).await;
    }
    let id = runs::current_headers(tracker, &fixture.mainline().await).await.unwrap()[0].id;
    let damage = query("UPDATE runs SET totals = $2 WHERE id = $1").bind(id).bind(vec![1_u8; 20]);
    damage.execute(tracker.db.writer()).await.unwrap();
    let error = runs::load_all(tracker, &[id], Detail::Totals, &[]).await.unwrap_err();
    assert!(error.to_string().contains("run of a in default is damaged (the blob's checksum is wrong)"), "{error}");
    assert!(fixture.update_series().await);
    assert_eq!(fixture.values("size").await, [1.0]);
}
