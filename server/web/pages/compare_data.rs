//! Loads what the comparison page shows, and chooses its metric.

use std::cmp::Reverse;
use std::collections::HashSet;

use anyhow::Result;

use super::table_view::TableView;
use crate::analysis::is_selected;
use crate::model::{
    ApiError, BenchmarkRow, Cause, ChangeKind, Commit, CompareOptions, Comparison, ErrorCode, FailureState, Table,
    abridged_list,
};
use crate::report::words::{self, Notation};
use crate::tracker::comparisons::{self, CompareQuery, LoadedComparison};
use crate::tracker::history::{self, CommitRange, HistoryQuery};
use crate::tracker::{explanations, projects};
use crate::web::app::App;
use crate::web::params::Params;

pub(super) struct ComparisonPageData {
    /// The request's parameters, with both commits' hashes filled in, so that every link stays on this comparison.
    pub params: Params,
    pub view: TableView,
    pub commits: [Commit; 2],
    pub range: Option<CommitRange>,
    pub configs: Vec<String>,
    pub query: CompareQuery,
    pub metric_names: Vec<String>,
    /// The comparison of the chosen metrics, with the most severe table first.
    pub comparison: Comparison,
    /// The tables of all metrics, for the summary.
    pub all_tables: Vec<Table>,
    /// For each of the comparison's tables, why the list of changes has another figure, if it has.
    pub notes_on_listed: Vec<Option<String>>,
    pub notice: Option<String>,
    /// If the new commit fixes a failure, the last commit before that failure.
    pub last_working: Option<String>,
    pub causes: Vec<Cause>,
    /// Whether the server's own workers measure the project.
    pub has_settings: bool,
}

pub(super) async fn load(app: &App, project: &str, params: Params) -> Result<ComparisonPageData> {
    let mut query = params.compare_query()?;
    let sides = comparisons::load_comparison(&app.tracker, project, &query, &[]).await?;
    let metric_names = sides.metric_names();
    let is_known = |pattern: &String| metric_names.iter().any(|name| is_selected(std::slice::from_ref(pattern), name));
    let (known, unknown): (Vec<_>, Vec<_>) = query.options.metric_names.drain(..).partition(is_known);
    let is_default = known.is_empty();
    query.options.metric_names = known;
    if is_default && let Some(default) = projects::default_metric(&app.tracker, project, &sides.steadiest_first()) {
        query.options.metric_names.push(default.into());
    }
    // A verdict depends on how many rows are judged together. So the chosen metrics are judged separately, as they are
    // in the API and in Markdown.
    let all = CompareOptions { metric_names: Vec::new(), details: false, ..query.options.clone() };
    let (everything, comparison, range, configs) = tokio::join!(
        comparisons::judge(&app.tracker, sides.clone(), all),
        comparisons::judge(&app.tracker, sides.clone(), query.options.clone()),
        history::commit_range(&app.tracker, &sides),
        history::config_names(&app.tracker, project)
    );
    let mut comparison = comparison?;
    let (commits, range) = range?;
    let mut all_tables = match everything {
        Ok(everything) => everything.tables,
        // The chosen metrics may fit within the limit even if all metrics together do not.
        Err(error) if is_too_large(&error) => Vec::new(),
        Err(error) => return Err(error),
    };
    if is_default && let Some(other) = regressed_instead(&comparison, &all_tables) {
        query.options.metric_names = vec![other];
        comparison = comparisons::judge(&app.tracker, sides.clone(), query.options.clone()).await?;
    }
    copy_verdicts(&comparison.tables, &mut all_tables);
    comparison.tables.sort_by_cached_key(|table| Reverse(table.severity()));

    let mut params = params.with("from", &comparison.from).with("to", &comparison.to);
    if let [metric_name] = &query.options.metric_names[..] {
        params = params.with("stat", metric_name);
    }
    let mut notice = None;
    if !unknown.is_empty() && !metric_names.is_empty() {
        let shown = abridged_list(&query.options.metric_names);
        notice = Some(format!("Neither side has {}, so this page shows {shown}.", abridged_list(unknown)));
    }
    Ok(ComparisonPageData {
        last_working: last_working(app, project, &comparison).await?,
        causes: causes(app, project, &comparison).await?,
        notes_on_listed: comparison.tables.iter().map(|table| note_on_listed(&sides, table)).collect(),
        has_settings: app.tracker.settings.projects.contains_key(project),
        view: TableView::from_params(&params)?,
        configs: configs?,
        params,
        commits,
        range,
        query,
        metric_names,
        comparison,
        all_tables,
        notice,
    })
}

/// If the default metric has no regression, returns the steady metric that has the largest.
fn regressed_instead(default: &Comparison, all_tables: &[Table]) -> Option<String> {
    if default.tables.iter().any(|table| table.severity().is_regression()) {
        return None;
    }
    let regressed = all_tables.iter().filter(|table| table.judged && table.severity().is_regression());
    Some(regressed.min_by_key(|table| Reverse(table.severity()))?.metric_name.clone())
}

/// Returns the explanations of this comparison. If there are none, it returns the worst file.
async fn causes(app: &App, project: &str, comparison: &Comparison) -> Result<Vec<Cause>> {
    let has_regression = comparison.tables.iter().any(|table| table.severity().is_regression());
    let mut causes = Vec::new();
    if app.tracker.settings.projects.contains_key(project) {
        let known = explanations::known_causes(&app.tracker, project, &[&comparison.to]).await?;
        causes.extend(known.into_iter().filter(|known| known.commits[0] == comparison.from).map(|known| known.cause));
    }
    if causes.is_empty() && has_regression {
        // The failures have a list of their own.
        let first_table = Comparison {
            tables: comparison.tables[..1].to_vec(),
            from: comparison.from.clone(),
            to: comparison.to.clone(),
            ..Comparison::default()
        };
        causes.extend(explanations::worst_cause(&app.tracker, project, &first_table).await?);
    }
    Ok(causes)
}

async fn last_working(app: &App, project: &str, comparison: &Comparison) -> Result<Option<String>> {
    if comparison.failures.iter().all(|failure| failure.state != FailureState::Fixed) {
        return Ok(None);
    }
    let query =
        HistoryQuery { metric_name: None, branch: None, search: Some(comparison.to.clone()), skip: 0, limit: 1 };
    let page = history::history_page(&app.tracker, project, &query).await?;
    let rows = page.rows.iter().filter(|row| row.commit.hash == comparison.to);
    let fixed = rows.flat_map(|row| row.cells.iter().flatten()).find(|cell| cell.is_base_before_failure);
    Ok(fixed.and_then(|cell| page.base_hashes.get(&cell.base?).cloned()))
}

fn note_on_listed(sides: &LoadedComparison, table: &Table) -> Option<String> {
    let listed = sides.listed_change(table)?;
    let figure = words::signed_percent(&table.metric_name, Some(listed.change?), table.geomean.verdict);
    if figure == Notation::Grouped.geomean(table) {
        return None;
    }
    let reason = if listed.kind == ChangeKind::Drift {
        "that is the trend through all the runs between these commits"
    } else {
        "that compares the levels of the runs before and after, in the benchmarks that have no failure and no gap there"
    };
    Some(format!("The list of changes and the graphs give {figure}: {reason}. This table compares just two runs."))
}

/// Makes the summary agree with the full tables of the chosen metrics. Both lists have their tables in the same order.
fn copy_verdicts(chosen_tables: &[Table], all_tables: &mut [Table]) {
    let chosen_names: HashSet<&String> = chosen_tables.iter().map(|table| &table.metric_name).collect();
    let targets = all_tables.iter_mut().filter(|table| chosen_names.contains(&table.metric_name));
    for (target, chosen) in targets.zip(chosen_tables) {
        let without_files = |row: &BenchmarkRow| BenchmarkRow { benchmark: row.benchmark.clone(), files: None, ..*row };
        target.geomean = chosen.geomean;
        target.rows = chosen.rows.iter().map(without_files).collect();
    }
}

fn is_too_large(error: &anyhow::Error) -> bool {
    error.downcast_ref::<ApiError>().is_some_and(|error| error.code == ErrorCode::TooLarge)
}
