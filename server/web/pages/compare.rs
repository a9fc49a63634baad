//! `/{project}/compare`: two commits, with every metric at a glance and one of them in full.

use std::collections::HashSet;

use anyhow::Result;
use askama::Template;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use rayon::prelude::*;

use super::glance::Glance;
use super::table::{Naming, ROWS_PER_PAGE, Section, View, encode};
use super::{Frame, Page, commit, render};
use crate::model::{
    ApiError, BenchmarkRow, Commit, CompareOptions, Comparison, DEFAULT_NAME, ErrorCode, FailureState, Table, Verdict,
    short_hash,
};
use crate::report::{Format, summary, words};
use crate::service::{CommitRange, CompareQuery, Unmeasured, compute};
use crate::web::App;
use crate::web::params::Params;

/// The parameters that the form has no field for, and must carry along.
const CARRIED: [&str; 5] = ["machine", "aggregate", "filter", "filter_short", "sort"];
const NAMING: Naming = Naming { rows: "Benchmark", total: words::GEOMEAN, bar: "Geomean" };

#[derive(Template)]
#[template(path = "compare.html")]
struct Compare {
    loaded: Loaded,
    frame: Frame,
    headline: (Verdict, String),
    others: Option<String>,
    glance: Glance,
    shown: HashSet<String>,
    /// As HTML.
    sections: Vec<String>,
    /// How many tables are left for further pages, and the link to the next.
    rest: Option<(usize, String)>,
}

struct Loaded {
    /// The request's, with both commits pinned, so that every link stays on this comparison.
    params: Params,
    carried: Vec<(&'static str, String)>,
    view: View,
    commits: [Commit; 2],
    range: Option<CommitRange>,
    configs: Vec<String>,
    query: CompareQuery,
    metric_names: Vec<String>,
    comparison: Comparison,
    everything: Vec<Table>,
}

impl Compare {
    fn of(frame: Frame, mut loaded: Loaded) -> Result<Compare> {
        let (headline, others) =
            (summary::headline(&loaded.comparison), summary::of_others(&loaded.comparison, &loaded.everything));
        let mut tables = std::mem::take(&mut loaded.comparison.tables);
        let shown = HashSet::from_iter(tables.iter().map(|table| table.metric_name.clone()));
        tables.sort_by_key(|table| !summary::has_moved(table));
        let skipped = loaded.params.count("skip")?.unwrap_or(0).min(tables.len());
        tables.drain(..skipped);
        let fitting = fitting(&tables);
        let rest = (fitting < tables.len()).then(|| {
            (tables.len() - fitting, loaded.params.clone().with("skip", &(skipped + fitting).to_string()).encode())
        });
        tables.truncate(fitting);
        let least = if loaded.query.options.details { 1 } else { usize::MAX };
        let sections = tables
            .into_par_iter()
            .with_min_len(least)
            .map(|table| Ok(section(&frame, &loaded, table)?.render()?))
            .collect::<Result<_>>()?;
        Ok(Compare { glance: Glance::of(&loaded.everything), frame, loaded, headline, others, shown, sections, rest })
    }

    fn link(&self, key: &str, value: &str) -> String {
        self.loaded.params.clone().without("skip").with(key, value).encode()
    }

    fn swapped(&self) -> String {
        let Loaded { params, comparison, query, .. } = &self.loaded;
        let mut params = params.clone().with("from", &comparison.to).with("to", &comparison.from);
        if let Some((old, new)) = query.from_config.as_ref().zip(query.to_config.as_ref()) {
            params = params.with("from_config", new).with("to_config", old);
        }
        params.encode()
    }

    fn forge_range(&self, range: &CommitRange) -> Option<String> {
        let [from, to] = self.loaded.commits.each_ref().map(|commit| commit.hash.as_str());
        if range.is_reversed { self.frame.forge_range(to, from) } else { self.frame.forge_range(from, to) }
    }

    fn chosen_configs(&self) -> [Option<&str>; 2] {
        [self.loaded.query.from_config.as_deref(), self.loaded.query.to_config.as_deref()]
    }

    fn is_shown(&self, metric_name: &str) -> bool {
        self.shown.contains(metric_name)
    }
}

/// How many of the first `tables` go on one page.
fn fitting(tables: &[Table]) -> usize {
    // What a table's heading and chart take, in rows.
    const FRAME_ROWS: usize = 30;
    let mut rows = 0;
    let fits = |table: &&Table| {
        rows += FRAME_ROWS + table.rows.iter().map(|row| 1 + row.files.as_ref().map_or(0, Vec::len)).sum::<usize>();
        rows <= ROWS_PER_PAGE
    };
    tables.iter().take_while(fits).count().max(1).min(tables.len())
}

fn section(frame: &Frame, loaded: &Loaded, table: Table) -> Result<Section> {
    let mut stream = Params::default().with("stat", &table.metric_name).with("config", &table.config);
    if table.machine != DEFAULT_NAME || loaded.everything.iter().any(|other| other.machine != DEFAULT_NAME) {
        stream = stream.with("machine", &table.machine);
    }
    let graph_link = format!("{}/graphs{}", frame.base, stream.encode());
    let sides = stream.with("from", &loaded.comparison.from).with("to", &loaded.comparison.to);
    let further = [("from_config", table.from_config.clone()), ("aggregate", loaded.params.get("aggregate")?)];
    let sides = further
        .iter()
        .fold(sides, |sides, (key, value)| value.iter().fold(sides, |sides, value| sides.with(key, value)))
        .encode();
    let sides = sides.replace('&', "&amp;");
    let link = |benchmark: &str, file: Option<&str>| match file {
        Some(file) => ["file", &sides, "&amp;benchmark=", &encode(benchmark), "&amp;file=", &encode(file)].concat(),
        None => ["benchmark", &sides, "&amp;benchmark=", &encode(benchmark)].concat(),
    };
    let mut section = Section::of(table, &loaded.view, NAMING, link)?;
    section.graph_link = Some(graph_link);
    Ok(section)
}

pub(super) async fn page(State(app): State<App>, frame: Frame, params: Params) -> Page {
    // Here and not only in the API, which a session does not reach.
    if let Some(format) = params.choice::<Format>("format")? {
        let comparison = app.service.compare(&frame.project, &params.compare_query()?).await?;
        let text = compute(move || format.render(&comparison)).await?;
        return Ok(([(header::CONTENT_TYPE, format.media_type())], text).into_response());
    }
    match load(&app, &frame.project, params).await {
        Ok(loaded) => render(StatusCode::OK, || Compare::of(frame, loaded)).await,
        Err(error) => match error.downcast_ref() {
            Some(Unmeasured { hash }) => commit::show(&app, frame, hash, StatusCode::NOT_FOUND).await,
            None => Err(error.into()),
        },
    }
}

async fn load(app: &App, project: &str, params: Params) -> Result<Loaded> {
    let mut query = params.compare_query()?;
    let sides = app.service.sides(project, &query, &[]).await?;
    let (metric_names, all) =
        (sides.metric_names(), CompareOptions { metric_names: Vec::new(), details: false, ..query.options.clone() });
    if query.options.metric_names.is_empty() {
        query
            .options
            .metric_names
            .extend(app.service.default_metric(project, &sides.steadiest_first()).map(String::from));
    }
    // A verdict depends on how many rows it is one of. The chosen metric is judged alone, as in the API and in
    // Markdown, and the glance repeats that.
    let (everything, comparison, range, configs) = tokio::join!(
        app.service.judge(sides.clone(), all),
        app.service.judge(sides.clone(), query.options.clone()),
        app.service.range(&sides),
        app.service.configs(project)
    );
    let (comparison, (commits, range), configs) = (comparison?, range?, configs?);
    let mut tables = match everything {
        // One metric may fit where all of them do not.
        Err(error) if is_too_large(&error) => Vec::new(),
        everything => everything?.tables,
    };
    let stats_chosen: HashSet<&String> = comparison.tables.iter().map(|own| &own.metric_name).collect();
    let chosen = tables.iter_mut().filter(|table| stats_chosen.contains(&table.metric_name));
    for (table, own) in chosen.zip(&comparison.tables) {
        table.geomean = own.geomean;
        table.rows =
            own.rows.iter().map(|row| BenchmarkRow { benchmark: row.benchmark.clone(), files: None, ..*row }).collect();
    }

    let mut carried = Vec::new();
    for key in CARRIED {
        carried.extend(params.get(key)?.map(|value| (key, value)));
    }
    carried.extend(params.all("declare")?.into_iter().map(|value| ("declare", value)));
    let mut params = params.with("from", &comparison.from).with("to", &comparison.to);
    if let [metric_name] = &query.options.metric_names[..] {
        params = params.with("stat", metric_name);
    }
    let view = View::of(&params)?;
    Ok(Loaded { params, carried, view, commits, range, configs, query, metric_names, comparison, everything: tables })
}

fn is_too_large(error: &anyhow::Error) -> bool {
    error.downcast_ref::<ApiError>().is_some_and(|refusal| refusal.code == ErrorCode::TooLarge)
}
