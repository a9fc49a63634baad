//! `optrack demo`, with the real optimizer on the bundled suite.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::crawl::crawl;
use crate::harness::{ChildProcess, Page, execute, fetch, optrack, optrack_at};

/// The test that holds the lock may have to run the whole demo first.
const LOCK_TIMEOUT: Duration = Duration::from_secs(3600);

/// The demo is slow in a debug build, so the tests of one build share its measurements. A lock lets in one test at a
/// time.
pub struct Demo {
    program: PathBuf,
    pub folder: PathBuf,
    _lock: File,
}

impl Demo {
    pub fn kept() -> Demo {
        let (program, folder) = match std::env::var_os("OPTRACK_TEST_INSTALLED").map(PathBuf::from) {
            Some(root) => (root.join("bin/optrack"), root.join("demo")),
            None => (env!("CARGO_BIN_EXE_optrack").into(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("demo")),
        };
        let lock = File::create(folder.with_extension("lock")).unwrap();
        let deadline = Instant::now() + LOCK_TIMEOUT;
        while let Err(error) = lock.try_lock() {
            assert!(
                matches!(error, TryLockError::WouldBlock) && Instant::now() < deadline,
                "cannot lock the demo: {error}"
            );
            std::thread::sleep(Duration::from_millis(100));
        }
        let stamp = folder.with_extension("build");
        let build = format!("{:?}", program.metadata().unwrap().modified());
        if std::fs::read_to_string(&stamp).ok().as_ref() != Some(&build) {
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::remove_dir_all(&folder).unwrap();
            std::fs::create_dir(&folder).unwrap();
            std::fs::write(stamp, build).unwrap();
        }
        Demo { program, folder, _lock: lock }
    }

    pub fn start(&self) -> ChildProcess {
        let mut command = optrack_at(&self.program, &self.folder);
        ChildProcess::start(command.args(["demo", "--listen", "127.0.0.1:0", "--dir", "kept"]))
    }
}

#[tokio::test]
async fn the_demo_leads_to_counters_that_differ_and_can_be_resumed() {
    let kept = Demo::kept();
    let mut demo = kept.start();
    let (_, early) = demo.read_until("Serving ");
    assert_eq!(fetch(&format!("{}/demo-cc", early.split(',').next().unwrap())).await.0, 200);
    let (table, history) = demo.read_until("History:");
    // Only a busy machine can move a time at these commits, and the table must not print that as a figure.
    let unchanged = table.lines().find(|line| line.contains("Reword a comment")).unwrap();
    assert!(unchanged.split("(NFC)").nth(1).unwrap().trim_start().starts_with('~'), "{table}");
    let page = Page::fetch(&demo.read_until("Comparison:").1).await;
    assert!(page.texts(".result h2")[0].starts_with("dfa-jump-threading."));
    assert!(page.texts(".result tbody .remark").contains(&"changed".into()));
    assert_eq!(page.texts("svg").len(), 1);

    let c_compiler = Page::fetch(&demo.read_until("cc:").1).await;
    assert!(c_compiler.texts("main")[0].contains("run:task-clock") && table.contains("run time"));

    let api = history.replace("/demo", "/api/v1/projects/demo");
    let get = async |route: String| {
        serde_json::from_str::<serde_json::Value>(&fetch(&(api.clone() + &route)).await.1).unwrap()
    };
    for commit in get("/commits".into()).await["commits"].as_array().unwrap().iter().rev().skip(1) {
        let comparison = get(format!("/compare?to={}", commit["hash"].as_str().unwrap())).await;
        // A counter of any pass will do: reordering blocks leaves the size as it is.
        let is_exact = |metric_name: &str| {
            metric_name == "size-file" || (metric_name.contains('.') && !metric_name.starts_with("time."))
        };
        let mut tables = comparison["tables"].as_array().unwrap().iter();
        let has_moved =
            tables.any(|table| is_exact(table["stat"].as_str().unwrap()) && table["geomean"]["verdict"] != "unchanged");
        assert_eq!(has_moved, !commit["subject"].as_str().unwrap().contains("NFC"), "{commit}");
    }

    let copies = get("/series?stat=structurizecfg.NumCopies&benchmark=gpu&config=structurize".into()).await;
    let mut copies: Vec<f64> =
        copies["points"].as_array().unwrap().iter().map(|point| point["value"].as_f64().unwrap()).collect();
    copies.dedup();
    assert!(
        matches!(copies[..], [hoisted, source, heuristic, again] if hoisted < heuristic && heuristic < source && again == hoisted),
        "{copies:?}"
    );

    let last_three = async |metric_name: &str, config: &str| {
        let series = get(format!("/series?stat=SLP.{metric_name}&benchmark=pixel&config={config}")).await;
        let points = series["points"].as_array().unwrap();
        [3, 2, 1].map(|back| points[points.len() - back]["value"].as_f64().unwrap())
    };
    let [off, neon, _] = last_three("NumInterchanged", "aarch64").await;
    let [_, avx2, _] = last_three("NumInterchanged", "opt").await;
    assert!(off == 0.0 && neon > avx2, "{off}, {neon}, {avx2}");
    let [_, free, charged] = last_three("NumTrees", "opt").await;
    assert!(charged < free, "{free}, {charged}");

    let (explained, _) = demo.read_until("Serving until");
    assert!(
        explained.contains("instructions differ most in") || explained.contains("With valgrind installed"),
        "{explained}"
    );
    let pages = crawl(&history, &["/demo/queue", "/demo-cc/queue"]).await;
    for path in ["compare", "benchmark", "file", "diff", "graphs", "changes", "job", "commit"] {
        assert!(pages.iter().any(|(url, _)| url.path() == format!("/demo/{path}")), "{path}");
    }
    let second = ["demo", "--listen", "127.0.0.1:0", "--dir", "kept"];
    execute(optrack(&kept.folder).args(second)).assert_error("another optrack is working in");
    demo.interrupt();
    // The same timings, to the last digit, show that nothing was measured again.
    let mut resumed = kept.start();
    resumed.read_until("Serving ");
    assert_eq!(resumed.read_until("History:").0, table);
}

#[test]
fn a_taken_port_is_reported_before_any_work() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    let folder = TempDir::new().unwrap();
    let demo = execute(optrack(folder.path()).args(["demo", "--listen", &address, "--dir", "kept"]));
    demo.assert_error(&format!("cannot listen on {address} (choose another address with --listen)"));
    assert!(!folder.path().join("kept").exists());
}
