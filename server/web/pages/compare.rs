//! `/{project}/compare`: two commits, with every metric at a glance and one of them in full.

use anyhow::Result;
use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::{Page, commit, render};
use crate::model::{Commit, CompareOptions, Comparison, FailureState, Metric, Reason, Refusal, Table, short_hash};
use crate::report::{chart, words};
use crate::service::{CompareQuery, Unmeasured};
use crate::web::App;
use crate::web::extract::{Params, Segments};

/// The parameters that the form has no field for, and must carry along.
const CARRIED: [&str; 2] = ["machine", "aggregate"];

#[derive(Template)]
#[template(path = "compare.html")]
struct Compare {
    project: String,
    /// The request's, with both commits pinned, so that every link stays on this comparison.
    params: Params,
    carried: Vec<(&'static str, String)>,
    commits: [Commit; 2],
    configs: Vec<String>,
    /// Of the old side and of the new one.
    chosen_configs: [Option<String>; 2],
    stats: Vec<String>,
    options: CompareOptions,
    comparison: Comparison,
    charts: Vec<Option<String>>,
    metrics: Vec<Table>,
    counters: Vec<Table>,
}

impl Compare {
    fn link(&self, key: &str, value: &str) -> String {
        self.params.clone().with(key, value).encode()
    }

    fn swapped(&self) -> String {
        let mut params = self.params.clone().with("from", &self.comparison.to).with("to", &self.comparison.from);
        if let [Some(old), Some(new)] = &self.chosen_configs {
            params = params.with("from_config", new).with("to_config", old);
        }
        params.encode()
    }

    fn is_shown(&self, stat: &str) -> bool {
        self.comparison.tables.iter().any(|table| table.stat == stat)
    }
}

pub(super) async fn page(State(app): State<App>, Segments(project): Segments<String>, params: Params) -> Page {
    let mut page = match load(&app, &project, params).await {
        Ok(page) => page,
        Err(error) => {
            let Some(Unmeasured { hash }) = error.downcast_ref() else { return Err(error.into()) };
            return commit::show(&app, project, hash, StatusCode::NOT_FOUND).await;
        }
    };
    render(StatusCode::OK, || {
        page.charts = page.comparison.tables.iter().map(chart).collect::<Result<_>>()?;
        Ok(page)
    })
    .await
}

async fn load(app: &App, project: &str, params: Params) -> Result<Compare> {
    let mut query = params.compare_query()?;
    let everything = CompareOptions { aggregate: query.options.aggregate, ..CompareOptions::default() };
    let glance = match app.service.compare(project, &CompareQuery { options: everything, ..query.clone() }).await {
        Ok(glance) => {
            (query.from, query.to) = (Some(glance.from), Some(glance.to));
            glance.tables
        }
        // One metric may fit where all of them do not.
        Err(error) if is_too_large(&error) && !query.options.stats.is_empty() => Vec::new(),
        Err(error) => return Err(error),
    };
    let mut stats: Vec<String> = glance.iter().map(|table| table.stat.clone()).collect();
    stats.dedup();
    if query.options.stats.is_empty() {
        query.options.stats.extend(app.service.default_stat(project, &stats).map(String::from));
    }
    let comparison = app.service.compare(project, &query).await?;

    let mut carried = Vec::new();
    for key in CARRIED {
        carried.extend(params.get(key)?.map(|value| (key, value)));
    }
    let (mut counters, metrics): (Vec<Table>, _) =
        glance.into_iter().partition(|table| Metric::named(&table.stat).is_counter());
    // LLVM has a thousand counters, of which a commit moves a few.
    counters.sort_by_key(|table| !table.geomean.verdict.moved());
    Ok(Compare {
        project: project.into(),
        params: params.with("from", &comparison.from).with("to", &comparison.to),
        carried,
        commits: [
            app.service.describe(project, &comparison.from).await?,
            app.service.describe(project, &comparison.to).await?,
        ],
        configs: app.service.configs(project).await?,
        chosen_configs: [query.from_config, query.to_config],
        stats,
        options: query.options,
        comparison,
        charts: Vec::new(),
        metrics,
        counters,
    })
}

fn is_too_large(error: &anyhow::Error) -> bool {
    error.downcast_ref::<Refusal>().is_some_and(|refusal| refusal.reason == Reason::TooLarge)
}
