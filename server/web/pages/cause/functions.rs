//! `/{project}/functions`: the generated functions that grew and shrank most in a comparison.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use crate::analysis::output::{ChangedFunction, function_key};
use crate::model::{RowName, demangle, short_hash};
use crate::report::words;
use crate::tracker::artifacts::{self, Growth};
use crate::tracker::comparisons::{self, RunPair};
use crate::web::app::App;
use crate::web::pages::context::PageContext;
use crate::web::pages::prose::{Inline, split_code};
use crate::web::pages::response::{PageResult, render};
use crate::web::params::Params;

#[derive(Template)]
#[template(path = "functions.html")]
struct FunctionsTemplate {
    context: PageContext,
    params: Params,
    /// There is at least one pair, and a growth for each.
    pairs: Vec<RunPair>,
    growths: Vec<Growth>,
}

impl FunctionsTemplate {
    fn params_of(&self, pair: &RunPair) -> Params {
        let [old, new] = pair.streams();
        self.params
            .clone()
            .with("from_config", &old.config)
            .with("to_config", &new.config)
            .with("machine", &new.machine)
    }

    fn file_query(&self, pair: &RunPair, name: &RowName) -> Params {
        self.params_of(pair).with("benchmark", &name.benchmark).with_optional("file", name.file.as_deref())
    }
}

/// Describes a function's sizes, as in `12 → 15 lines`.
pub(super) fn sizes(function: &ChangedFunction, unit: &str) -> String {
    match function.sizes {
        [Some(old), Some(new)] => format!("{old} → {new} {unit}s"),
        [None, new] => format!("added, {}", words::count(new.unwrap_or(0), unit)),
        [Some(old), None] => format!("removed, {}", words::count(old, unit)),
    }
}

pub(in crate::web::pages) async fn page(State(app): State<App>, context: PageContext, params: Params) -> PageResult {
    let pairs = comparisons::run_pairs(&app.tracker, &context.project, &params.compare_query()?).await?;
    let growths = artifacts::function_growth(&app.tracker, &pairs).await?;
    render(StatusCode::OK, || Ok(FunctionsTemplate { context, params, pairs, growths })).await
}
