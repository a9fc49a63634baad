//! Chooses the few metrics that an overview shows.

use crate::model::{MetricKind, PASS_TIME, REMARKS, RUN, RUN_TIME, Table, Verdict};

const COUNTERS: usize = 3;
const OTHER_COSTS: usize = 3;
/// The first of these that both sides have stands for the size of the code.
const SIZES: [&str; 3] = ["run:size-text", "size-text", "size-file"];

pub(super) struct OverviewColumn<'a> {
    /// The heading has two lines.
    pub heading: [String; 2],
    pub table: &'a Table,
}

fn has_regressed(table: &Table) -> bool {
    table.geomean.verdict == Verdict::Regressed || table.rows.iter().any(|row| row.delta.verdict == Verdict::Regressed)
}

/// How far a counter's total has moved. One is added to both totals, so that a rise from zero has a size too.
fn movement(table: &Table) -> f64 {
    table.totals.as_ref().map_or(0.0, |totals| ((totals.to.abs() + 1.0) / (totals.from.abs() + 1.0)).ln().abs())
}

/// `tables` are those of one stream.
pub(super) fn choose<'a>(tables: &[&'a Table]) -> Vec<OverviewColumn<'a>> {
    let is_compared = |table: &&Table| table.rows.iter().any(|row| row.delta.from.and(row.delta.to).is_some());
    let compared = Vec::from_iter(tables.iter().copied().filter(is_compared));
    let named = |name: &str| compared.iter().copied().find(|table| table.metric_name == name);
    let work = |is_of_program: bool| {
        compared.iter().copied().find(|table| {
            let is_work = matches!(table.kind, MetricKind::Events | MetricKind::Time);
            is_work && table.judged && table.metric_name.starts_with(RUN) == is_of_program
        })
    };
    let roles = [
        ("compile", work(false)),
        ("memory", named("max-rss")),
        ("code size", SIZES.into_iter().find_map(named)),
        ("run time", named(RUN_TIME)),
        ("run", work(true)),
    ];
    let mut columns: Vec<OverviewColumn> = Vec::new();
    let is_shown =
        |columns: &[OverviewColumn], table: &Table| columns.iter().any(|column| std::ptr::eq(column.table, table));
    for (role, table) in roles {
        if let Some(table) = table.filter(|table| !is_shown(&columns, table)) {
            columns.push(OverviewColumn { heading: [role.into(), table.metric_name.clone()], table });
        }
    }

    // Further costs are shown if they regressed, or if the runs have none of the usual metrics. Other sizes mostly
    // repeat what the size of the code shows.
    let has_usual = !columns.is_empty();
    let has_code_grown =
        columns.iter().any(|column| column.table.kind == MetricKind::Size && has_regressed(column.table));
    let is_other_cost = |table: &&Table| {
        let is_cost = table.judged && table.lower_is_better().is_some() && !table.metric_name.starts_with(PASS_TIME);
        let repeats_size = table.kind == MetricKind::Size && has_code_grown;
        is_cost && !is_shown(&columns, table) && !repeats_size && (!has_usual || has_regressed(table))
    };
    let mut others = Vec::from_iter(compared.iter().copied().filter(is_other_cost));
    others.sort_by(|a, b| b.geomean.change.unwrap_or_default().total_cmp(&a.geomean.change.unwrap_or_default()));
    let mut has_size = false;
    others.retain(|table| table.kind != MetricKind::Size || !std::mem::replace(&mut has_size, true));
    for table in others.into_iter().take(OTHER_COSTS) {
        columns.push(OverviewColumn { heading: [String::new(), table.metric_name.clone()], table });
    }

    let is_moved_counter =
        |table: &&Table| table.is_counter() && table.geomean.verdict.moved() && !is_shown(&columns, table);
    let mut counters = Vec::from_iter(compared.iter().copied().filter(is_moved_counter));
    counters.sort_by(|a, b| movement(b).total_cmp(&movement(a)));
    for table in counters.into_iter().take(COUNTERS) {
        let name = &table.metric_name;
        let (pass, counter) = name.rsplit_once('.').unwrap_or(("", name));
        let heading = match pass.strip_prefix(REMARKS) {
            Some(pass) => [pass.into(), format!("remarks {counter}")],
            None => [pass.into(), counter.into()],
        };
        columns.push(OverviewColumn { heading, table });
    }
    columns
}
