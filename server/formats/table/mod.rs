//! CSV and TSV: a row for each result, and a column for each metric.

mod columns;
mod google_benchmark;
mod grid;
mod header;
mod numbers;
mod status;
mod totals;
mod units;
mod values;

use std::collections::HashMap;

use csv::StringRecord;

pub(crate) use self::columns::Columns;
use self::grid::{Grid, line};
use self::header::Header;
use self::status::Outcome;
use self::values::Values;
use super::draft::{Draft, Identity, Problem, checked_name};
use super::{Omissions, dates};
use crate::model::{Commit, limits};

const MISSING: [&str; 6] = ["", "-", "n/a", "na", "#n/a", "null"];

fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

struct Row<'r> {
    cells: &'r StringRecord,
    /// The place of its run among the drafts.
    run: usize,
    benchmark: &'r str,
    file: Option<&'r str>,
    outcome: Outcome,
    /// The text of a failure.
    error: String,
}

impl Row<'_> {
    fn name(&self) -> String {
        self.file.map_or_else(|| self.benchmark.into(), |file| format!("{}/{file}", self.benchmark))
    }
}

/// A draft for each commit, config and machine, in the order in which they first appear.
pub(super) fn read(text: &str, columns: &Columns, omissions: &mut Omissions) -> Result<Vec<Draft>, Problem> {
    let Grid { delimiter, headings, rows: mut records } = Grid::read(text, columns)?;
    let header_line = line(text, &headings);
    let in_header = |problem| format!("line {header_line}: {problem}");
    let mut header = Header::new(headings, columns).map_err(in_header)?;
    if google_benchmark::is_header(&header.cells) {
        header.roles[0].get_or_insert(google_benchmark::NAME);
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
    let mut runs = Runs::default();
    let rows = records.iter().map(|cells| runs.place(&header, cells).map_err(|problem| in_row(cells, problem)));
    let rows: Vec<Row> = rows.collect::<Result<_, _>>()?;
    let mut drafts = runs.drafts;
    let mut values = Values::new(&header.metrics, records.iter(), delimiter);
    let summaries = totals::find(&rows, &values);
    for (index, row) in rows.iter().enumerate() {
        let draft = &mut drafts[row.run];
        let added = match row.outcome {
            _ if summaries.contains(&index) => {
                omissions.add("sums or averages of other rows", row.name());
                continue;
            }
            Outcome::Skipped => {
                omissions.add("skipped", row.name());
                continue;
            }
            Outcome::Failed => draft.fail(row.benchmark, row.file, &row.error),
            Outcome::Passed => values.add_row(draft, row.cells, row.benchmark, row.file),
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
    drafts.iter_mut().try_for_each(|draft| values.declare_units(draft))?;
    Ok(drafts)
}

#[derive(Default)]
struct Runs {
    drafts: Vec<Draft>,
    places: HashMap<Identity, usize>,
}

impl Runs {
    /// Reads all of a row but its values, and starts its run if it is the first of it.
    fn place<'r>(&mut self, header: &Header, cells: &'r StringRecord) -> Result<Row<'r>, Problem> {
        if cells.iter().skip(header.cells.len()).any(|cell| !cell.is_empty()) {
            return Err(format!("it has {} cells, but the header has {}", cells.len(), header.cells.len()));
        }
        let [benchmark, file, commit, config, machine, _error, about @ ..] =
            header.roles.map(|column| cells.get(column?).filter(|cell| !cell.is_empty()));
        let [commit, config, machine] = [commit, config, machine].map(|name| name.map(String::from));
        let run = *self.places.entry(Identity { commit, config, machine }).or_insert_with_key(|identity| {
            self.drafts.push(Draft::new(identity.clone()));
            self.drafts.len() - 1
        });
        describe(&mut self.drafts[run].about, about)?;
        let (outcome, error) = status::of_row(&header.statuses, cells)?;
        Ok(Row { cells, run, benchmark: benchmark.unwrap_or_default(), file, outcome, error })
    }
}

/// Merged cells are saved as one that is filled and others that are empty, whose rows would go to another run.
fn check_runs_are_named(text: &str, header: &Header, rows: &[StringRecord]) -> Result<(), Problem> {
    let [_, _, commit, config, machine, ..] = header.roles;
    for index in [commit, config, machine].into_iter().flatten() {
        let is_blank = |row: &&StringRecord| row.get(index).is_none_or(str::is_empty);
        if let Some(row) = rows.iter().find(is_blank).filter(|_| !rows.iter().all(|row| is_blank(&row))) {
            let (line, name) = (line(text, row), &header.cells[index]);
            return Err(format!("line {line}: the column \"{name:.60}\" is empty here, but not in other rows"));
        }
    }
    Ok(())
}

/// Where rows disagree, the earliest time and the first of the rest hold.
fn describe(commit: &mut Commit, [time, parent, branch, author, subject]: [Option<&str>; 5]) -> Result<(), Problem> {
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
