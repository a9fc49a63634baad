//! `/{project}/compare`: two commits, with a summary of every metric and the full tables of the chosen metrics.

use std::collections::HashSet;

use anyhow::Result;
use askama::Template;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use rayon::prelude::*;

use super::commit;
use super::context::PageContext;
use super::response::{PageResult, render};
use super::summary_table::SummaryTable;
use super::table::{ROWS_PER_PAGE, TableLabels, TableTemplate};
use super::table_view::TableView;
use crate::model::{
    ApiError, BenchmarkRow, Cause, Commit, CompareOptions, Comparison, DEFAULT_NAME, ErrorCode, FailureState, Table,
    Verdict, short_hash,
};
use crate::report::{Format, summary, words};
use crate::tracker::comparisons::{self, CompareQuery, Unmeasured};
use crate::tracker::history::{self, CommitRange};
use crate::tracker::{compute, explanations, projects};
use crate::web::app::App;
use crate::web::params::{Params, encode_value};

/// The form has no visible field for these parameters, so it keeps them in hidden fields.
const HIDDEN_FIELDS: [&str; 5] = ["machine", "aggregate", "filter", "filter_short", "sort"];
const LABELS: TableLabels = TableLabels { rows: "Benchmark", total: words::GEOMEAN, bar: "Geomean" };
/// A table's heading and chart count as this many rows of the page.
const TABLE_OVERHEAD_ROWS: usize = 30;

#[derive(Template)]
#[template(path = "compare.html")]
struct CompareTemplate {
    loaded: ComparisonPageData,
    context: PageContext,
    headline: (Verdict, String),
    /// A sentence about the metrics that were not chosen.
    others: Option<String>,
    summary_table: SummaryTable,
    chosen_metric_names: HashSet<String>,
    tables_html: Vec<String>,
    /// How many tables are left for further pages, and the link to the next page.
    next_page: Option<(usize, String)>,
}

struct ComparisonPageData {
    /// The request's parameters, with both commits' hashes filled in, so that every link stays on this comparison.
    params: Params,
    hidden_fields: Vec<(&'static str, String)>,
    view: TableView,
    commits: [Commit; 2],
    range: Option<CommitRange>,
    configs: Vec<String>,
    query: CompareQuery,
    metric_names: Vec<String>,
    /// The comparison of the chosen metrics.
    comparison: Comparison,
    /// The tables of all metrics, for the summary.
    all_tables: Vec<Table>,
    causes: Vec<Cause>,
    /// Whether the server's own workers measure the project.
    has_settings: bool,
}

impl CompareTemplate {
    fn new(context: PageContext, mut loaded: ComparisonPageData) -> Result<CompareTemplate> {
        let headline = summary::headline(&loaded.comparison);
        let others = summary::of_others(&loaded.comparison, &loaded.all_tables);
        let mut tables = std::mem::take(&mut loaded.comparison.tables);
        let chosen_metric_names = HashSet::from_iter(tables.iter().map(|table| table.metric_name.clone()));
        tables.sort_by_key(|table| !summary::has_moved(table));

        let skipped = loaded.params.count("skip")?.unwrap_or(0).min(tables.len());
        tables.drain(..skipped);
        let shown = tables_on_page(&tables);
        let mut next_page = None;
        if shown < tables.len() {
            let link = loaded.params.clone().with("skip", &(skipped + shown).to_string()).encode();
            next_page = Some((tables.len() - shown, link));
        }
        tables.truncate(shown);

        // Only tables with files are large enough to be worth rendering on several threads.
        let min_tables_per_thread = if loaded.query.options.details { 1 } else { usize::MAX };
        let tables_html = tables
            .into_par_iter()
            .with_min_len(min_tables_per_thread)
            .map(|table| render_table(&context, &loaded, table))
            .collect::<Result<_>>()?;
        let summary_table = SummaryTable::new(&loaded.all_tables);
        Ok(CompareTemplate {
            context,
            loaded,
            headline,
            others,
            summary_table,
            chosen_metric_names,
            tables_html,
            next_page,
        })
    }

    fn link(&self, key: &str, value: &str) -> String {
        self.loaded.params.clone().without("skip").with(key, value).encode()
    }

    fn swap_link(&self) -> String {
        let ComparisonPageData { params, comparison, query, .. } = &self.loaded;
        let mut params = params.clone().with("from", &comparison.to).with("to", &comparison.from);
        if let Some((old, new)) = query.from_config.as_ref().zip(query.to_config.as_ref()) {
            params = params.with("from_config", new).with("to_config", old);
        }
        params.encode()
    }

    fn forge_range(&self, range: &CommitRange) -> Option<String> {
        let [from, to] = self.loaded.commits.each_ref().map(|commit| commit.hash.as_str());
        if range.is_reversed { self.context.forge_range(to, from) } else { self.context.forge_range(from, to) }
    }

    fn chosen_configs(&self) -> [Option<&str>; 2] {
        [self.loaded.query.from_config.as_deref(), self.loaded.query.to_config.as_deref()]
    }

    fn is_chosen(&self, metric_name: &str) -> bool {
        self.chosen_metric_names.contains(metric_name)
    }
}

/// Returns how many of the first `tables` fit on one page. The first table is shown even if it is too long.
fn tables_on_page(tables: &[Table]) -> usize {
    let mut rows = 0;
    for (position, table) in tables.iter().enumerate() {
        let file_rows: usize = table.rows.iter().map(|row| row.files.as_ref().map_or(0, Vec::len)).sum();
        rows += TABLE_OVERHEAD_ROWS + table.rows.len() + file_rows;
        if rows > ROWS_PER_PAGE {
            return position.max(1);
        }
    }
    tables.len()
}

fn render_table(context: &PageContext, loaded: &ComparisonPageData, table: Table) -> Result<String> {
    let mut params = Params::default().with("stat", &table.metric_name).with("config", &table.config);
    if table.machine != DEFAULT_NAME || loaded.all_tables.iter().any(|other| other.machine != DEFAULT_NAME) {
        params = params.with("machine", &table.machine);
    }
    let graph_link = format!("{}/graphs{}", context.base, params.encode());
    // A table can have thousands of links, so their common part is encoded and escaped only once.
    let query = params
        .with("from", &loaded.comparison.from)
        .with("to", &loaded.comparison.to)
        .with_optional("from_config", table.from_config.as_deref())
        .with_optional("aggregate", loaded.params.get("aggregate")?.as_deref())
        .encode()
        .replace('&', "&amp;");
    let link = |benchmark: &str, file: Option<&str>| {
        let benchmark = encode_value(benchmark);
        match file {
            Some(file) => ["file", &query, "&amp;benchmark=", &benchmark, "&amp;file=", &encode_value(file)].concat(),
            None => ["benchmark", &query, "&amp;benchmark=", &benchmark].concat(),
        }
    };
    let mut template = TableTemplate::new(table, &loaded.view, LABELS, link)?;
    template.graph_link = Some(graph_link);
    Ok(template.render()?)
}

pub(super) async fn page(State(app): State<App>, context: PageContext, params: Params) -> PageResult {
    // The API offers these formats too, but it does not accept a browser's session.
    if let Some(format) = params.choice::<Format>("format")? {
        let comparison = comparisons::compare(&app.tracker, &context.project, &params.compare_query()?).await?;
        let text = compute(move || format.render(&comparison)).await?;
        return Ok(([(header::CONTENT_TYPE, format.media_type())], text).into_response());
    }
    match load(&app, &context.project, params).await {
        Ok(loaded) => render(StatusCode::OK, || CompareTemplate::new(context, loaded)).await,
        Err(error) => match error.downcast_ref() {
            Some(Unmeasured { hash }) => commit::show(&app, context, hash, StatusCode::NOT_FOUND).await,
            None => Err(error.into()),
        },
    }
}

async fn load(app: &App, project: &str, params: Params) -> Result<ComparisonPageData> {
    let mut query = params.compare_query()?;
    let sides = comparisons::load_comparison(&app.tracker, project, &query, &[]).await?;
    let metric_names = sides.metric_names();
    let all = CompareOptions { metric_names: Vec::new(), details: false, ..query.options.clone() };
    if query.options.metric_names.is_empty()
        && let Some(default) = projects::default_metric(&app.tracker, project, &sides.steadiest_first())
    {
        query.options.metric_names.push(String::from(default));
    }
    // A verdict depends on how many rows are judged together. So the chosen metrics are judged separately, as they are
    // in the API and in Markdown.
    let (everything, comparison, range, configs) = tokio::join!(
        comparisons::judge(&app.tracker, sides.clone(), all),
        comparisons::judge(&app.tracker, sides.clone(), query.options.clone()),
        history::commit_range(&app.tracker, &sides),
        history::config_names(&app.tracker, project)
    );
    let comparison = comparison?;
    let (commits, range) = range?;
    let configs = configs?;
    let mut all_tables = match everything {
        Ok(everything) => everything.tables,
        // The chosen metrics may fit within the limit even if all metrics together do not.
        Err(error) if is_too_large(&error) => Vec::new(),
        Err(error) => return Err(error),
    };
    copy_verdicts(&comparison.tables, &mut all_tables);

    let hidden_fields = hidden_fields(&params)?;
    let mut params = params.with("from", &comparison.from).with("to", &comparison.to);
    if let [metric_name] = &query.options.metric_names[..] {
        params = params.with("stat", metric_name);
    }
    let view = TableView::from_params(&params)?;
    let has_settings = app.tracker.settings.projects.contains_key(project);
    let known = if has_settings {
        explanations::known_causes(&app.tracker, project, &[&comparison.to]).await?
    } else {
        Vec::new()
    };
    Ok(ComparisonPageData {
        causes: known
            .into_iter()
            .filter(|known| known.commits[0] == comparison.from)
            .map(|known| known.cause)
            .collect(),
        has_settings,
        params,
        hidden_fields,
        view,
        commits,
        range,
        configs,
        query,
        metric_names,
        comparison,
        all_tables,
    })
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

fn hidden_fields(params: &Params) -> Result<Vec<(&'static str, String)>> {
    let mut fields = Vec::new();
    for key in HIDDEN_FIELDS {
        if let Some(value) = params.get(key)? {
            fields.push((key, value));
        }
    }
    for value in params.all("declare")? {
        fields.push(("declare", value));
    }
    Ok(fields)
}

fn is_too_large(error: &anyhow::Error) -> bool {
    error.downcast_ref::<ApiError>().is_some_and(|error| error.code == ErrorCode::TooLarge)
}
