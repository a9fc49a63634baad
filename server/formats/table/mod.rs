//! Reads CSV and TSV files, which have a row for each result and a column for each metric.

mod cell;
mod columns;
mod google_benchmark;
mod grid;
mod header;
mod numbers;
mod row;
mod status;
mod totals;
mod units;
mod values;

use std::collections::HashMap;

use csv::StringRecord;

pub(crate) use self::columns::Columns;
use self::grid::{Grid, line};
use self::header::{BENCHMARK_ROLE, Header};
use self::row::CsvRow;
use self::status::RowStatus;
use self::values::CellReader;
use super::draft::{Draft, Identity, Problem, checked_name};
use super::{Omissions, dates};
use crate::model::{Commit, limits};

/// Returns a draft for each commit, config and machine, in the order in which they first appear.
pub(super) fn read(text: &str, columns: &Columns, omissions: &mut Omissions) -> Result<Vec<Draft>, Problem> {
    let Grid { delimiter, headings, rows: mut records } = Grid::read(text, columns)?;
    let header_line = line(text, &headings);
    let in_header = |problem| format!("line {header_line}: {problem}");
    let mut header = Header::new(headings, columns).map_err(in_header)?;
    if google_benchmark::is_header(&header.cells) {
        header.roles[BENCHMARK_ROLE].get_or_insert(google_benchmark::NAME);
        for name in google_benchmark::remove_aggregates(&mut records) {
            omissions.add("statistics of other rows", name);
        }
    }
    if records.is_empty() {
        return Err(format!("there are no rows below the header in line {header_line}"));
    }
    check_runs_are_named(text, &header, &records)?;
    header.classify(&records, columns, omissions).map_err(in_header)?;

    let in_row = |cells, problem| format!("line {}: {problem}", line(text, cells));
    let mut runs = RunDrafts::default();
    let rows = records.iter().map(|cells| runs.read_row(&header, cells).map_err(|problem| in_row(cells, problem)));
    let rows: Vec<CsvRow> = rows.collect::<Result<_, _>>()?;
    let mut drafts = runs.drafts;
    let mut values = CellReader::new(&header.metrics, records.iter(), delimiter);
    let summaries = totals::find(&rows, &values);
    for (index, row) in rows.iter().enumerate() {
        let draft = &mut drafts[row.run];
        let added = match row.outcome {
            _ if summaries.contains(&index) => {
                omissions.add("sums or averages of other rows", row.name());
                continue;
            }
            RowStatus::Skipped => {
                omissions.add("skipped", row.name());
                continue;
            }
            RowStatus::Failed => draft.fail(row.benchmark, row.file, &row.error),
            RowStatus::Passed => values.add_row(draft, row.cells, row.benchmark, row.file),
        };
        added.map_err(|problem| in_row(row.cells, problem))?;
    }
    // In a history, a run may have been skipped as a whole.
    if drafts.iter().any(|draft| !draft.is_empty()) {
        for Draft { identity, .. } in drafts.extract_if(.., |draft| draft.is_empty()) {
            let names = [identity.commit, identity.config, identity.machine];
            omissions.add("runs without measurements", Vec::from_iter(names.into_iter().flatten()).join(" "));
        }
    }
    for draft in &mut drafts {
        values.declare_units(draft)?;
    }
    Ok(drafts)
}

#[derive(Default)]
struct RunDrafts {
    drafts: Vec<Draft>,
    positions: HashMap<Identity, usize>,
}

impl RunDrafts {
    /// Reads everything in a row except its values. The first row of a run starts the run's draft.
    fn read_row<'r>(&mut self, header: &Header, cells: &'r StringRecord) -> Result<CsvRow<'r>, Problem> {
        if cells.iter().skip(header.cells.len()).any(|cell| !cell.is_empty()) {
            return Err(format!("it has {} cells, but the header has {}", cells.len(), header.cells.len()));
        }
        let [benchmark, file, commit, config, machine, _error, about @ ..] =
            header.roles.map(|column| cells.get(column?).filter(|cell| !cell.is_empty()));
        let [commit, config, machine] = [commit, config, machine].map(|name| name.map(String::from));
        let run = *self.positions.entry(Identity { commit, config, machine }).or_insert_with_key(|identity| {
            self.drafts.push(Draft::new(identity.clone()));
            self.drafts.len() - 1
        });
        describe(&mut self.drafts[run].about, about)?;
        let (outcome, error) = status::of_row(&header.statuses, cells)?;
        Ok(CsvRow { cells, run, benchmark: benchmark.unwrap_or_default(), file, outcome, error })
    }
}

/// Refuses a column of commits, configs or machines that is only partly filled. A spreadsheet saves merged cells that
/// way, and the rows with empty cells would go to another run.
fn check_runs_are_named(text: &str, header: &Header, rows: &[StringRecord]) -> Result<(), Problem> {
    let [_, _, commit, config, machine, ..] = header.roles;
    for index in [commit, config, machine].into_iter().flatten() {
        let is_blank = |row: &&StringRecord| row.get(index).is_none_or(str::is_empty);
        if let Some(row) = rows.iter().find(is_blank)
            && !rows.iter().all(|row| is_blank(&row))
        {
            let line = line(text, row);
            let name = &header.cells[index];
            return Err(format!("line {line}: the column \"{name:.60}\" is empty here, but not in other rows"));
        }
    }
    Ok(())
}

/// Adds what a row says about its commit. If rows disagree, the earliest time wins, and for the other fields the first
/// row wins.
fn describe(commit: &mut Commit, cells: [Option<&str>; 5]) -> Result<(), Problem> {
    let [time, parent, branch, author, subject] = cells;
    let time = time.map(|cell| dates::read(cell).map_err(|problem| format!("the time {problem}"))).transpose()?;
    commit.time = commit.time.into_iter().chain(time).min();
    for (field, what, cell) in [(&mut commit.parent, "parent", parent), (&mut commit.branch, "branch", branch)] {
        *field = field.take().or(cell.map(|cell| checked_name(what, cell)).transpose()?);
    }
    for (field, what, cell) in [(&mut commit.author, "author", author), (&mut commit.subject, "subject", subject)] {
        cell.map_or(Ok(()), limits::check_text).map_err(|problem| format!("the {what} {problem}"))?;
        *field = field.take().or_else(|| cell.map(String::from));
    }
    Ok(())
}
