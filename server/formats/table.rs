//! CSV and TSV: a row for each result, and a column for each metric.

use std::collections::HashMap;

use csv::{ReaderBuilder, StringRecord, Trim};

use super::columns::{Columns, ROLES, is_same};
use super::dates;
use super::draft::{Draft, Identity, Problem, checked_name};
use super::numbers::Notation;
use crate::model::{Catalog, Commit, Kind, limits};

/// How far down the header may be.
const MAX_TITLE_ROWS: usize = 50;
const MISSING: [&str; 6] = ["", "-", "n/a", "na", "#n/a", "null"];
/// In the column of errors, these say that there was none.
const PASSED: [&str; 7] = ["0", "false", "no", "none", "ok", "pass", "passed"];
/// In a column of words, such as `status`, these report a failure.
const FAILED: [&str; 8] = ["fail", "failed", "failure", "error", "crash", "crashed", "timeout", "timed out"];

fn is_among(words: &[&str], cell: &str) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

struct Header {
    cells: StringRecord,
    /// The columns of [`Columns::roles`].
    roles: [Option<usize>; ROLES],
    metrics: Vec<(usize, String)>,
    /// The columns of mere words.
    remarks: Vec<usize>,
}

impl Header {
    fn new(cells: StringRecord, columns: &Columns) -> Result<Header, Problem> {
        let mut seen = std::collections::HashSet::new();
        if let Some(twice) = cells.iter().find(|cell| !cell.is_empty() && !seen.insert(cell.to_lowercase())) {
            return Err(format!("two columns are called \"{twice:.60}\""));
        }
        let find = |name: &str| cells.iter().position(|cell| is_same(cell, name));
        if let Some(absent) = columns.named().find(|name| find(name).is_none()) {
            return Err(format!("there is no column \"{absent}\""));
        }
        let find_renamed =
            |name| cells.iter().position(|cell| is_same(columns.renamed(cell), name) && !columns.is_ignored(cell));
        let roles = columns.roles().map(|(usual, given)| given.map_or_else(|| find_renamed(usual), find));
        let is_metric = |&(index, cell): &(usize, &str)| {
            !cell.is_empty() && !roles.contains(&Some(index)) && !columns.is_ignored(cell)
        };
        // Only a counter's name, such as `SLP.NumTrees`, has capitals that matter.
        let name = |cell: &str| {
            let lower = cell.to_lowercase();
            let spellings = ["-", "_"].map(|joint| lower.replace(' ', joint));
            let known = spellings.into_iter().find(|name| Catalog::default().metric(name).lower_is_better().is_some());
            if cell.contains('.') && !lower.starts_with("size.") { cell.to_owned() } else { known.unwrap_or(lower) }
        };
        let metrics: Vec<_> = cells
            .iter()
            .enumerate()
            .filter(is_metric)
            .map(|(index, cell)| (index, name(columns.renamed(cell))))
            .collect();
        seen.clear();
        if let Some((_, twice)) = metrics.iter().find(|(_, metric)| !seen.insert(metric.clone())) {
            return Err(format!("two columns are called \"{twice:.60}\""));
        }
        Ok(Header { cells, roles, metrics, remarks: Vec::new() })
    }

    /// Takes the columns that hold words and no digit out of the metrics. They must not be what tells two rows apart.
    fn drop_remarks(&mut self, rows: &[StringRecord]) -> Result<(), Problem> {
        let has_digits = |index: usize| {
            rows.iter().filter_map(|row| row.get(index)).any(|cell| cell.contains(|c: char| c.is_numeric()))
        };
        let remarks;
        (self.metrics, remarks) = std::mem::take(&mut self.metrics)
            .into_iter()
            .partition(|&(index, ref name)| has_digits(index) || Catalog::default().metric(name).kind != Kind::Other);
        for (index, name) in remarks {
            self.remarks.push(index);
            let mut seen = HashMap::new();
            // The roles that tell rows apart come first.
            let key = |row| Vec::from_iter(self.roles[..6].iter().map(|&column| StringRecord::get(row, column?)));
            if rows.iter().any(|row| *seen.entry(key(row)).or_insert(row.get(index)) != row.get(index)) {
                return Err(format!(
                    "rows of one benchmark differ in the column \"{name:.60}\"; give it a role, as with --config-column, or use --ignore-column"
                ));
            }
        }
        Ok(())
    }

    /// Merged cells are saved as one that is filled and others that are empty, whose rows would go to another run.
    fn check_runs_are_named(&self, text: &str, rows: &[StringRecord]) -> Result<(), Problem> {
        for &index in self.roles[2..5].iter().flatten() {
            let is_blank = |row: &&StringRecord| row.get(index).is_none_or(str::is_empty);
            if let Some(row) = rows.iter().find(is_blank).filter(|_| !rows.iter().all(|row| is_blank(&row))) {
                let (line, name) = (line(text, row), &self.cells[index]);
                return Err(format!("line {line}: the column \"{name:.60}\" is empty here, but not in other rows"));
            }
        }
        Ok(())
    }

    fn values<'r>(&self, row: &'r StringRecord) -> impl Iterator<Item = (&str, &'r str)> + Clone {
        let cells = self.metrics.iter().filter_map(|(index, metric)| Some((metric.as_str(), row.get(*index)?)));
        cells.filter(|(_, cell)| !is_among(&MISSING, cell))
    }

    /// `error` is the row's cell in the column of errors.
    fn failure<'r>(&self, row: &'r StringRecord, error: Option<&'r str>) -> Option<&'r str> {
        let remark = || self.remarks.iter().filter_map(|&index| row.get(index)).find(|cell| is_among(&FAILED, cell));
        error.filter(|cell| !is_among(&MISSING, cell) && !is_among(&PASSED, cell)).or_else(remark)
    }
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

/// A record's position is that of any blank lines before it.
fn line(text: &str, row: &StringRecord) -> u64 {
    row.position().map_or(0, |position| {
        let blank = text.bytes().skip(position.byte() as usize).take_while(|byte| b"\r\n".contains(byte));
        position.line() + blank.filter(|&byte| byte == b'\n').count() as u64
    })
}

/// A quote that is never closed would take all the rows below it for one cell.
fn check_quotes(text: &str, last: &StringRecord) -> Result<(), Problem> {
    let rest = text.bytes().skip(last.position().map_or(0, |position| position.byte() as usize));
    if rest.filter(|&byte| byte == b'"').count() % 2 == 1 && last.iter().any(|cell| cell.contains(['\n', '\r'])) {
        return Err(format!("line {}: a quote is never closed", line(text, last)));
    }
    Ok(())
}

/// A draft for each commit, config and machine, in the order in which they first appear.
pub(super) fn read(text: &str, columns: &Columns) -> Result<Vec<Draft>, Problem> {
    let key = columns.roles()[0].1.unwrap_or("benchmark");
    let records = |delimiter| {
        let reader = ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .trim(Trim::All)
            .from_reader(text.as_bytes());
        reader.into_records()
    };
    let found = [b',', b';', b'\t'].into_iter().find_map(|delimiter| {
        let mut rows = records(delimiter);
        let is_header = |row: &StringRecord| {
            row.iter().filter(|cell| !cell.is_empty()).count() > 1
                && row.iter().any(|cell| is_same(cell, key) || is_same(columns.renamed(cell), key))
        };
        let header = rows.by_ref().take(MAX_TITLE_ROWS + 1).flatten().find(is_header)?;
        Some((delimiter, header, rows))
    });
    let (delimiter, cells, rows) = found.ok_or_else(|| {
        format!("it is neither JSON nor a table with a column \"{key}\" beside those of its metrics; --benchmark-column names another")
    })?;
    let at = line(text, &cells);
    let mut header = Header::new(cells, columns).map_err(|problem| format!("line {at}: {problem}"))?;
    let mut rows: Vec<StringRecord> = rows.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
    rows.last().map_or(Ok(()), |last| check_quotes(text, last))?;
    rows.retain(|row| row.iter().any(|cell| !cell.is_empty()) && !row.iter().eq(&header.cells));
    header.check_runs_are_named(text, &rows)?;
    header.drop_remarks(&rows)?;
    let notation = Notation::of(rows.iter().flat_map(|row| header.values(row)).map(|value| value.1), delimiter);
    let (mut drafts, mut places) = (Vec::new(), HashMap::new());
    for row in &rows {
        let [benchmark, file, commit, config, machine, error, about @ ..] =
            header.roles.map(|column| row.get(column?).filter(|cell| !cell.is_empty()));
        let [commit, config, machine] = [commit, config, machine].map(|name| name.map(String::from));
        let place = *places.entry(Identity { commit, config, machine }).or_insert_with_key(|identity| {
            drafts.push(Draft::new(identity.clone()));
            drafts.len() - 1
        });
        let (draft, benchmark) = (&mut drafts[place], benchmark.unwrap_or_default());
        let added = if row.iter().skip(header.cells.len()).any(|cell| !cell.is_empty()) {
            Err(format!("it has {} cells, but the header has {}", row.len(), header.cells.len()))
        } else if let Some(error) = header.failure(row, error) {
            draft.fail(benchmark, file, error)
        } else {
            header.values(row).try_for_each(|(metric, cell)| {
                let hint =
                    |problem| format!("column \"{metric:.60}\": {problem} (--ignore-column leaves a column out)");
                draft.add(benchmark, file, metric, notation.read(cell).map_err(hint)?)
            })
        };
        let added = added.and_then(|()| describe(&mut draft.about, about));
        added.map_err(|problem| format!("line {}: {problem}", line(text, row)))?;
    }
    if drafts.is_empty() { Err(format!("there are no rows below the header in line {at}")) } else { Ok(drafts) }
}
