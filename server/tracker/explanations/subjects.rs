//! Chooses what to explain in a comparison.

use anyhow::Result;

use super::types::ExplanationKey;
use crate::analysis::worst::{self, Symptom};
use crate::db::Connection;
use crate::model::{Catalog, CompareOptions, Comparison, Cost, ErrorCode, INSTRUCTIONS, Metric, RUN, RowName};
use crate::protocol::ExplanationRequest;
use crate::tracker::comparisons::{self, CompareQuery, RunPair};
use crate::tracker::context::{Tracker, check_name};
use crate::tracker::runs::{self, Detail, RunHeader};

/// Whether one explanation serves both metrics. Time, cycles and instructions all measure the compiler's work. `None`
/// stands for a new failure.
pub(super) fn have_one_explanation(catalog: &Catalog, metric_names: [Option<&str>; 2]) -> bool {
    let is_work =
        |name: &str| matches!(catalog.metric(name).cost, Cost::Work { .. }) && Metric::split_prefix(name).0 != RUN;
    metric_names[0] == metric_names[1] || metric_names.iter().all(|name| name.is_some_and(is_work))
}

/// Returns `None` if no single file shows the symptom.
pub(super) async fn worst_file(
    tracker: &Tracker,
    db: &Connection,
    pair: [&RunHeader; 2],
    symptom: &Symptom,
) -> Result<Option<String>> {
    let own_metric = symptom.metric_name.as_deref().and_then(worst::metric_of_files);
    let metric_names = Vec::from_iter(own_metric.into_iter().chain([INSTRUCTIONS]).map(String::from));
    let loaded = runs::load(tracker, db, &pair.map(|run| run.id), Detail::Files, &metric_names).await?;
    // A damaged run has no worst file, and must not keep the queue from being planned.
    let results =
        pair.map(|run| loaded.iter().find(|(id, _)| *id == run.id).and_then(|(_, results)| results.as_ref().ok()));
    let [Some(old), Some(new)] = results else { return Ok(None) };
    Ok(worst::worst_file([old, new], symptom))
}

/// Finds the two runs in which the comparison shows the symptom.
pub(super) async fn pair_of(
    tracker: &Tracker,
    project: &str,
    comparison: &Comparison,
    symptom: &Symptom,
) -> Result<RunPair> {
    let config = &symptom.stream.config;
    let from_config = comparison.tables.iter().find_map(|table| table.from_config.as_ref()).unwrap_or(config);
    let query = CompareQuery {
        from: Some(comparison.from.clone()),
        to: Some(comparison.to.clone()),
        from_config: Some(from_config.clone()),
        to_config: Some(config.clone()),
        machine: Some(symptom.stream.machine.clone()),
        ..CompareQuery::default()
    };
    comparisons::run_pair(tracker, project, &query).await
}

pub(super) fn key_of(pair: [&RunHeader; 2], symptom: Symptom, file: String) -> ExplanationKey {
    let machine = symptom.stream.machine.clone();
    ExplanationKey {
        commits: pair.map(|run| run.commit),
        machine,
        subject: symptom.into_subject(&pair[0].stream, file),
    }
}

/// Takes a new failure, or else the largest regression, or else the largest change, within what the request names.
pub(crate) async fn choose_subject(
    tracker: &Tracker,
    project: &str,
    request: ExplanationRequest,
) -> Result<ExplanationKey> {
    let ExplanationRequest { from, to, metric_name, config, from_config, machine, benchmark, file } = request;
    check_name("from", Some(&from))?;
    check_name("to", Some(&to))?;
    let optional = [("stat", &metric_name), ("config", &config), ("from_config", &from_config), ("machine", &machine)];
    for (field, name) in optional.into_iter().chain([("benchmark", &benchmark), ("file", &file)]) {
        check_name(field, name.as_deref())?;
    }
    if (file.is_some() && benchmark.is_none()) || (from_config.is_some() && config.is_none()) {
        return Err(
            ErrorCode::Invalid.with_message("file, from_config: the first needs `benchmark`, and the second `config`")
        );
    }
    let query = CompareQuery {
        from: Some(from),
        to: Some(to),
        from_config: from_config.or(config.clone()),
        to_config: config,
        machine,
        options: CompareOptions { metric_names: Vec::from_iter(metric_name), ..CompareOptions::default() },
    };
    let mut comparison = comparisons::compare(tracker, project, &query).await?;
    let is_wanted = |name: &String| benchmark.as_ref().is_none_or(|wanted| wanted == name);
    comparison
        .failures
        .retain(|failure| is_wanted(&failure.name.benchmark) && (file.is_none() || failure.name.file == file));
    for table in &mut comparison.tables {
        table.rows.retain(|row| is_wanted(&row.benchmark));
    }
    let largest_change =
        || worst::largest_change(&comparison, |table, _| worst::metric_of_files(&table.metric_name).is_some());
    let no_file =
        || ErrorCode::Invalid.with_message("no compiled file shows this, and only such a file can be explained");
    let symptom =
        worst::worst_symptom(&comparison).or_else(|| largest_change().map(Symptom::of_row)).ok_or_else(no_file)?;
    let pair = pair_of(tracker, project, &comparison, &symptom).await?;
    let file = match file {
        Some(file) => {
            let name = RowName::new(&symptom.benchmark, &file);
            let results = runs::load_all(tracker, &[pair.runs[1].id], Detail::Files, &[INSTRUCTIONS.into()]).await?;
            if name.is_input() && results.values().any(|run| run.row(&name).is_some()) { Some(file) } else { None }
        }
        None => worst_file(tracker, tracker.reader(), pair.runs.each_ref(), &symptom).await?,
    };
    Ok(key_of(pair.runs.each_ref(), symptom, file.ok_or_else(no_file)?))
}
