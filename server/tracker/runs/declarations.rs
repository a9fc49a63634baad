//! Taking over what incoming runs declare of their metrics.

use anyhow::Result;

use super::encoding::EncodedRun;
use super::sql;
use crate::db::Connection;
use crate::model::{Catalog, ErrorCode, limits};
use crate::tracker::projects::{self, Declarations, Project};

/// Adds what one run has `declared` to the project's declarations.
fn add_declarations(project: &mut Declarations, declared: &Catalog, is_on_tracked_branch: bool) -> Result<()> {
    for (name, declaration) in declared.declarations() {
        let known = project.by_runs.declaration(name);
        let known_unit =
            [project.by_settings.declaration(name), known].into_iter().find_map(|known| known?.unit.as_ref());
        if let (Some(unit), Some(known_unit)) = (&declaration.unit, known_unit)
            && unit != known_unit
        {
            return Err(ErrorCode::Conflict.with_message(format!(
                "metrics.{name}.unit: is {unit}, but the project has this metric in {known_unit}; convert the values"
            )));
        }
        // A pull request may introduce a metric, but cannot change what the tracked branch's values mean.
        let is_new_metric = known.is_none() && Catalog::default().metric(name).better.is_none();
        if is_on_tracked_branch || is_new_metric {
            project.by_runs.declare(name, declaration);
        }
    }
    Ok(())
}

/// Stores what `runs` declare, before they are saved themselves. Returns whether the project's totals must be worked out
/// again once the runs are saved.
pub(super) async fn adopt_declarations(db: &Connection, project: &Project, runs: &[&EncodedRun]) -> Result<bool> {
    if runs.iter().all(|run| run.catalog == project.catalog && run.declared == Catalog::default()) {
        return Ok(false);
    }
    let mut declarations = projects::sql::declarations(db, project.id).await?;
    for run in runs {
        let branch = &run.commit.branch;
        let is_on_tracked_branch = branch.is_none() || project.branch.is_none() || *branch == project.branch;
        add_declarations(&mut declarations, &run.declared, is_on_tracked_branch)?;
    }
    let names = Vec::from_iter(declarations.by_runs.declarations().map(|(name, _)| name));
    if names.len() > limits::METRICS_PER_RUN {
        let message = format!("metrics: a project's runs may declare at most {}", limits::METRICS_PER_RUN);
        return Err(ErrorCode::TooLarge.with_message(message));
    }
    projects::sql::set_declared_by_runs(db, project.id, &declarations.by_runs).await?;

    let catalog = declarations.catalog();
    for name in names {
        if catalog.metric(name) != project.catalog.metric(name) && sql::may_have_metric(db, project.id, name).await? {
            return Ok(true);
        }
    }
    Ok(runs.iter().any(|run| !run.catalog.agrees_with(&catalog)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Better, NamedDeclaration};

    fn catalog(flag: &str) -> Catalog {
        let NamedDeclaration { name, declaration, .. } = flag.parse().unwrap();
        let mut catalog = Catalog::default();
        catalog.declare(&name, &declaration);
        catalog
    }

    #[test]
    fn a_pull_request_may_introduce_a_metric_but_not_redefine_one() {
        let mut project = Declarations { by_settings: Catalog::default(), by_runs: catalog("old=lower") };
        for flag in ["old=higher", "task-clock=higher", "new=higher"] {
            add_declarations(&mut project, &catalog(flag), false).unwrap();
        }
        let better = ["old", "task-clock", "new"].map(|name| project.catalog().metric(name).better);
        assert_eq!(better, [Better::Lower, Better::Lower, Better::Higher].map(Some));
    }

    #[test]
    fn another_unit_is_refused() {
        let mut project = Declarations { by_settings: catalog("latency=unit=ms"), by_runs: Catalog::default() };
        let error = add_declarations(&mut project, &catalog("latency=unit=s"), true).unwrap_err();
        assert!(error.to_string().starts_with("metrics.latency.unit: is s, but the project has this metric in ms"));
    }
}
