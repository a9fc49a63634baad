//! The pages with eight configs, 642 files and 1,500 counters: each must lead with its answer.

use crate::chromium::{Browser, within_deadline};
use crate::crawl::crawl;
use crate::database::Database;
use crate::harness::{Page, Server};
use crate::llvm_shape::{CONFIGS, LlvmShape, file_name, hash};

const COMMITS: usize = 30;

async fn load(database: &Database) -> (Server, LlvmShape) {
    let server = Server::start(database);
    let shape = LlvmShape::new(COMMITS);
    for commit in 1..=shape.commits {
        assert_eq!(server.post(shape.submission(commit)).await.0, 201);
    }
    server.wait_until_idle(&hash(shape.commits)).await;
    (server, shape)
}

/// Selects the commit's row of the history.
fn row(commit: usize) -> String {
    format!("#history tr:has([value='{}'])", hash(commit))
}

/// Returns the commit's cells that say more than a figure, each with its config.
fn remarkable_cells(history: &Page, commit: usize) -> Vec<String> {
    let cells = format!("{} [data-config]", row(commit));
    let configs = history.values(&cells, "data-config");
    configs.iter().zip(history.texts(&cells)).map(|(config, text)| format!("{config} {text}")).collect()
}

async fn the_history_names_each_commit_and_config(server: &Server, shape: &LlvmShape) {
    let history = server.page("/p").await;
    let [largest, made_up_for, with_fix] = &shape.regressions;
    assert_eq!(
        remarkable_cells(&history, largest.commit),
        ["stage1-O0-g +0.10% regressed", "stage2-O3 +3.00% regressed"]
    );
    assert_eq!(remarkable_cells(&history, made_up_for.commit), ["stage2-O0-g -0.01% 1 regressed"]);
    assert!(remarkable_cells(&history, with_fix.commit)[1].starts_with("stage1-O3 +1.8"));
    assert!(remarkable_cells(&history, with_fix.commit)[1].ends_with("% regressed since it last worked"));
    assert!(remarkable_cells(&history, shape.crash.start)[0].ends_with("% 1 newly fails"));
    assert!(remarkable_cells(&history, shape.crash.start + 1)[0].ends_with("% 1 still fails"));
    let counter = server.page("/p?stat=loop-vectorize.LoopsVectorized").await;
    assert!(remarkable_cells(&counter, shape.counting_commit() + 1)[0].ends_with(" 1 fell to 0"));

    for slowdown in &shape.regressions {
        let link = history.links(&format!("{} [data-config={}] a", row(slowdown.commit), slowdown.config)).remove(0);
        let comparison = server.page(&link).await;
        let file = format!("{}/{}", slowdown.benchmark, file_name(slowdown.benchmark, slowdown.file));
        assert_eq!(comparison.texts(".cause"), [format!("Worst file: {file} in {}", slowdown.config)]);
        assert_eq!(comparison.texts(".result h2").len(), 1);
        assert_eq!(comparison.texts(".result tbody th")[0], slowdown.benchmark);
    }
}

async fn the_changes_start_with_the_crash_and_the_regressions(server: &Server, shape: &LlvmShape) {
    let changes = server.page("/p/changes").await;
    let places = changes.texts("#changes .where");
    assert_eq!(places[0], "in 8 configs, only in 7zip");
    for slowdown in &shape.regressions {
        let names_it = |place: &String| place.contains(slowdown.config) && place.contains(slowdown.benchmark);
        assert!(places[1..4].iter().any(names_it), "{places:?}");
    }
    assert!(changes.texts("#changes .lead")[..4].iter().all(|lead| !lead.contains("improved")));
}

async fn a_comparison_leads_with_the_worst(server: &Server, shape: &LlvmShape) {
    let compare = async |commit: usize| server.page(&format!("/p/compare?to={}", hash(commit))).await;
    let largest = compare(shape.regressions[0].commit).await;
    assert_eq!(largest.texts("h1"), ["instructions:u regressed by 3.00% in stage2-O3 and by 0.10% in stage1-O0-g."]);
    assert_eq!(largest.texts("#metrics .heading th")[1], "stage2-O3");
    assert!(largest.texts(".result h2")[0].ends_with("stage2-O3"));
    assert!(!largest.texts("main")[0].contains("-0.00%"));

    let counting = compare(shape.counting_commit()).await;
    assert_eq!(counting.texts("#passes .metric th"), ["dfa-jump-threading.NumTransforms"]);
    assert_eq!(counting.texts("#passes .metric td")[0], "+13.4% 1,000 → 1,134 changed");

    let crash = compare(shape.crash.start).await;
    assert_eq!(crash.texts(".failure strong"), ["Newly fails: 1 benchmark (30 files) in 8 configs"]);
    assert_eq!(crash.texts(".failure li").len(), 30);

    let link = compare(shape.crash.end).await.links("#last-working a").remove(0);
    let fixed = server.page(&format!("/p/compare{link}")).await.texts("h1").remove(0);
    assert!(fixed.starts_with("instructions:u regressed by 1.8") && fixed.ends_with("% in stage1-O3."), "{fixed}");
}

#[tokio::test]
async fn each_page_leads_with_its_answer_and_no_link_is_broken() {
    let database = Database::sqlite();
    let (server, shape) = load(&database).await;
    the_history_names_each_commit_and_config(&server, &shape).await;
    the_changes_start_with_the_crash_and_the_regressions(&server, &shape).await;
    a_comparison_leads_with_the_worst(&server, &shape).await;
    let pages = crawl(&server.url, &[]).await;
    for path in ["/p/compare", "/p/benchmark", "/p/file", "/p/graphs", "/p/changes", "/p/commit"] {
        assert!(pages.iter().any(|(url, _)| url.path() == path), "{path}");
    }
}

/// Whether neither the page nor a box around a table scrolls sideways.
const FITS: &str = "[document.documentElement, ...document.querySelectorAll('main :has(table)')]
    .every((box) => box.scrollWidth <= box.clientWidth)";

fn is_in_view(selector: &str) -> String {
    format!(
        "[...document.querySelectorAll(`{selector}`)].map((element) => element.getBoundingClientRect())
            .every((box) => box.width > 0 && box.top >= 0 && box.bottom <= innerHeight && box.right <= innerWidth)"
    )
}

async fn on_a_laptop(server: &Server, shape: &LlvmShape) {
    let browser = Browser::start().await;
    browser.client.set_window_size(1280, 800).await.unwrap();
    browser.open(server, "").await;
    browser.expect("#history thead .number", &CONFIGS).await;
    browser.expect_that(FITS).await;
    browser.evaluate("scrollTo(0, document.body.scrollHeight)").await;
    browser.expect_that(&format!("scrollY > 300 && {}", is_in_view("#history thead .number"))).await;

    browser.open(server, &format!("/compare?to={}", hash(shape.crash.start))).await;
    browser.expect_that(&is_in_view(".failure summary, #metrics .heading")).await;
    browser.open(server, &format!("/compare?to={}", hash(shape.counting_commit()))).await;
    browser.expect_that(FITS).await;
    let scrolls = "(box) => getComputedStyle(box).overflowY !== 'visible'";
    browser
        .expect_that(&format!("![...document.querySelectorAll('.summary, main :has(.summary)')].some({scrolls})"))
        .await;
}

async fn on_a_phone(server: &Server, shape: &LlvmShape) {
    let browser = Browser::start_as_phone().await;
    let slowdown = &shape.regressions[1];
    browser.open(server, "").await;
    let cells = format!("{} .number", row(slowdown.commit));
    let labels = format!(
        "[...document.querySelectorAll(`{cells}`)].filter((cell) => cell.checkVisibility())
            .map((cell) => getComputedStyle(cell, '::before').content)"
    );
    assert_eq!(browser.evaluate(&labels).await, serde_json::json!(["\"stage2-O0-g\""]));

    let [from, to] = [slowdown.commit - 1, slowdown.commit].map(hash);
    let pair = format!("from={from}&to={to}&config={}&stat=instructions:u", slowdown.config);
    let benchmark = format!("{pair}&benchmark={}", slowdown.benchmark);
    for path in [
        String::new(),
        "/changes".into(),
        format!("/compare?to={}", hash(shape.counting_commit())),
        format!("/compare?{pair}&details=1"),
        format!("/benchmark?{benchmark}"),
        format!("/file?{benchmark}&file={}", file_name(slowdown.benchmark, slowdown.file)),
    ] {
        browser.open(server, &path).await;
        browser.find("table").await;
        assert_eq!(browser.evaluate(&format!("innerWidth === 390 && {FITS}")).await, true, "{path}");
    }
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn no_figure_is_out_of_sight_on_a_laptop_or_a_phone() {
    let database = Database::sqlite();
    let (server, shape) = load(&database).await;
    within_deadline(on_a_laptop(&server, &shape)).await;
    within_deadline(on_a_phone(&server, &shape)).await;
}
