//! Compares sides that are commits on a server.

use anyhow::{Context, Result, bail};
use reqwest::StatusCode;
use url::Url;

use super::args::SidesArgs;
use super::compared::Compared;
use crate::cli::revision::CommitContext;
use crate::client::{Client, RequestRejected};
use crate::git::is_hash;
use crate::model::{Aggregate, Comparison, Named, short_hash};

/// How far back the local repository is searched for a measured ancestor.
const ANCESTORS: usize = 200;
/// There are few retries, since somebody may be waiting at a terminal.
const RETRIES: u32 = 2;

pub(super) async fn compare_on_server(
    server: &str,
    from: Option<&String>,
    to: &str,
    options: &SidesArgs,
) -> Result<Compared> {
    let project = options.project.as_deref().context("name the server's project with --project")?;
    // To the API an empty name means the default commit, which an unset shell variable must not pick.
    if from.is_some_and(|from| from.trim().is_empty()) || to.trim().is_empty() {
        bail!("a commit's name is empty");
    }
    let mut query = Vec::new();
    if options.aggregate != Aggregate::default() {
        query.push(("aggregate", options.aggregate.name()));
    }
    query.extend(options.declarations.iter().map(|flag| ("declare", flag.text.as_str())));
    query.extend(options.metric_names.iter().map(|metric_name| ("stat", metric_name.as_str())));
    if options.details {
        query.push(("details", "1"));
    }
    let SidesArgs { config, from_config, to_config, machine, .. } = options;
    let filter = options.filter.as_ref().map(ToString::to_string);
    let shortest = options.filter_short.map(|seconds| seconds.to_string());
    let filters = [
        ("config", config),
        ("from_config", from_config),
        ("to_config", to_config),
        ("machine", machine),
        ("filter", &filter),
        ("filter_short", &shortest),
    ];
    query.extend(filters.into_iter().filter_map(|(key, value)| Some((key, value.as_deref()?))));
    let client = Client::new(server, options.token.clone())?.with_retries(RETRIES);
    let context = CommitContext::here().await;
    let to = context.hash_of(to.into()).await;
    let from = match from {
        Some(from) => Some(context.hash_of(from.clone()).await),
        None => None,
    };
    options.wait.for_jobs(&client, project, [&to].into_iter().chain(&from).map(String::as_str)).await?;
    let compare = async |from: &str| {
        client.compare(project, &[&[("from", from), ("to", &to), ("cause", "1")], &query[..]].concat()).await
    };
    let comparison = match &from {
        Some(from) => compare(from).await?,
        None => with_ancestor(compare, &context, &to).await?,
    };
    // The link names the hashes, so that the page shows the same commits after a branch has moved.
    query.splice(..0, [("from", comparison.from.as_str()), ("to", &comparison.to)]);
    let page = Url::parse_with_params(&format!("{}/{project}/compare", server.trim_end_matches('/')), &query).ok();
    let page = page.map(|mut page| {
        _ = page.set_username("");
        _ = page.set_password(None);
        page
    });
    Ok(Compared {
        comparison,
        is_unselected: false,
        suits_an_overview: options.metric_names.is_empty(),
        page,
        parts: Vec::new(),
    })
}

/// Compares `to` with its nearest measured ancestor. A server without a repository knows only the submitted commits, so
/// the local repository fills the gaps between them.
async fn with_ancestor(
    compare: impl AsyncFn(&str) -> Result<Comparison>,
    context: &CommitContext,
    to: &str,
) -> Result<Comparison> {
    let is_missing = |error: &anyhow::Error| {
        error.downcast_ref().is_some_and(|rejection: &RequestRejected| rejection.status == StatusCode::NOT_FOUND)
    };
    let ancestors = if is_hash(to) { context.ancestors(to, ANCESTORS).await } else { Vec::new() };
    let is_ancestor = |base: &str| ancestors.iter().any(|hash| hash.starts_with(base));
    let mut comparison = match compare("").await {
        Ok(comparison) if comparison.between.is_empty() => return Ok(comparison),
        Err(error) if !is_missing(&error) => return Err(error),
        answer => answer,
    };
    // Across a gap, the server orders commits by time, so it may have chosen a commit that a force-push has dropped.
    for ancestor in &ancestors {
        if !comparison.as_ref().is_ok_and(|comparison| is_ancestor(&comparison.from)) {
            comparison = match compare(ancestor).await {
                Err(error) if is_missing(&error) => comparison,
                answer => Ok(answer?),
            };
        }
    }
    let mut comparison = comparison?;
    if !is_ancestor(&comparison.from) && context.rules_out(&comparison.from, to).await {
        let [from, to] = [&comparison.from, to].map(short_hash);
        bail!("no ancestor of {to} is measured; the server's last commit before it, {from}, is none");
    }
    if let Some(base) = ancestors.iter().position(|hash| hash.starts_with(&comparison.from)) {
        comparison.between = ancestors[..base].to_vec();
    }
    Ok(comparison)
}
