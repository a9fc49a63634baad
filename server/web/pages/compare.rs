//! `/{project}/compare`: two commits, with a summary of every metric and the full tables of the chosen metrics.

use std::collections::HashSet;

use anyhow::Result;
use askama::Template;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use rayon::prelude::*;

use super::commit;
use super::compare_data::{self, ComparisonPageData};
use super::context::PageContext;
use super::failure_list::FailureList;
use super::response::{PageResult, render};
use super::summary_table::SummaryTable;
use super::table::{ROWS_PER_PAGE, TableLabels, TableTemplate};
use crate::model::{DEFAULT_NAME, Table, Verdict, short_hash};
use crate::report::{Format, markdown, summary, words};
use crate::tracker::comparisons::{self, NothingToCompare};
use crate::tracker::compute;
use crate::tracker::history::CommitRange;
use crate::web::app::App;
use crate::web::params::{Params, encode_value};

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
    failures: FailureList,
    summary_table: SummaryTable,
    chosen_metric_names: HashSet<String>,
    tables_html: Vec<String>,
    /// How many tables are left for further pages, and the link to the next page.
    next_page: Option<(usize, String)>,
}

impl CompareTemplate {
    fn new(context: PageContext, mut loaded: ComparisonPageData) -> Result<CompareTemplate> {
        let headline = summary::headline(&loaded.comparison);
        let others = summary::of_others(&loaded.comparison, &loaded.all_tables);
        let summary_table =
            SummaryTable::new(&loaded.all_tables, &loaded.comparison.tables, &loaded.params.clone().without("skip"));
        let mut tables = std::mem::take(&mut loaded.comparison.tables);
        let chosen_metric_names = HashSet::from_iter(tables.iter().map(|table| table.metric_name.clone()));

        let shown = tables_on_page(&tables, &loaded.params)?;
        let mut next_page = None;
        if shown.end < tables.len() {
            let link = loaded.params.clone().with("skip", &shown.end.to_string()).encode();
            next_page = Some((tables.len() - shown.end, link));
        }
        // Only tables with files are large enough to be worth rendering on several threads.
        let min_tables_per_thread = if loaded.query.options.details { 1 } else { usize::MAX };
        let tables_html = tables
            .par_drain(shown.clone())
            .zip(shown)
            .with_min_len(min_tables_per_thread)
            .map(|(table, index)| render_table(&context, &loaded, table, index))
            .collect::<Result<_>>()?;
        Ok(CompareTemplate {
            failures: FailureList::of_comparison(&loaded.comparison.failures),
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

    fn metric_link(&self, metric_name: &str) -> String {
        self.loaded.params.clone().without("skip").with("stat", metric_name).encode()
    }

    fn format_link(&self, format: &str) -> String {
        self.loaded.params.clone().with("format", format).encode()
    }

    /// Returns `None` unless the page is limited to one config or machine.
    fn all_configs_link(&self) -> Option<String> {
        let query = &self.loaded.query;
        if query.from_config != query.to_config || (query.to_config.is_none() && query.machine.is_none()) {
            return None;
        }
        Some(
            self.loaded.params.clone().without_any(&["config", "from_config", "to_config", "machine", "skip"]).encode(),
        )
    }

    /// Returns the one name or pattern that chooses the metrics. If there are several, they stay in hidden fields.
    fn only_pattern(&self) -> Option<&String> {
        if let [pattern] = &self.loaded.query.options.metric_names[..] { Some(pattern) } else { None }
    }

    fn hidden_fields(&self) -> Vec<(String, String)> {
        let mut controlled = vec!["from", "to", "skip"];
        if self.loaded.configs.len() > 1 {
            controlled.extend(["config", "from_config", "to_config"]);
        }
        if !self.tables_html.is_empty() {
            controlled.extend(["q", "moved", "details"]);
            controlled.extend(self.only_pattern().map(|_| "stat"));
        }
        self.loaded.params.hidden_fields(&controlled)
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

/// Returns the indices of the `tables` that are on this page. The first is shown even if it is too long.
fn tables_on_page(tables: &[Table], params: &Params) -> Result<std::ops::Range<usize>> {
    let start = params.count("skip")?.unwrap_or(0).min(tables.len());
    let mut rows = 0;
    for (index, table) in tables.iter().enumerate().skip(start) {
        let file_rows: usize = table.rows.iter().map(|row| row.files.as_ref().map_or(0, Vec::len)).sum();
        rows += TABLE_OVERHEAD_ROWS + table.rows.len() + file_rows;
        if rows > ROWS_PER_PAGE {
            return Ok(start..index.max(start + 1));
        }
    }
    Ok(start..tables.len())
}

fn render_table(context: &PageContext, loaded: &ComparisonPageData, table: Table, index: usize) -> Result<String> {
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
    template.number = index + 1;
    template.notes.extend(loaded.notes_on_listed[index].clone());
    template.graph_link = Some(graph_link);
    Ok(template.render()?)
}

/// Returns the tables and rows that the page shows, in their order.
fn as_markdown(ComparisonPageData { mut comparison, params, view, .. }: ComparisonPageData) -> Result<String> {
    let shown = tables_on_page(&comparison.tables, &params)?;
    comparison.tables = comparison.tables.drain(shown).collect();
    Ok(markdown::as_on_page(comparison, |table| view.filter_and_sort(table)))
}

pub(super) async fn page(State(app): State<App>, context: PageContext, params: Params) -> PageResult {
    // The API offers these formats too, but it does not accept a browser's session.
    if let Some(format) = params.choice::<Format>("format")? {
        let text = if format == Format::Markdown {
            let loaded = compare_data::load(&app, &context.project, params).await?;
            compute(move || as_markdown(loaded)).await?
        } else {
            let comparison = comparisons::compare(&app.tracker, &context.project, &params.compare_query()?).await?;
            compute(move || format.render(&comparison)).await?
        };
        return Ok(([(header::CONTENT_TYPE, format.media_type())], text).into_response());
    }
    match compare_data::load(&app, &context.project, params).await {
        Ok(loaded) => render(StatusCode::OK, || CompareTemplate::new(context, loaded)).await,
        Err(error) => match error.downcast_ref() {
            Some(NothingToCompare::Unmeasured { hash }) => commit::show(&app, context, hash, false).await,
            Some(NothingToCompare::NoBase { hash }) => commit::show(&app, context, hash, true).await,
            Some(NothingToCompare::NoRuns) => context.redirect(""),
            None => Err(error.into()),
        },
    }
}
