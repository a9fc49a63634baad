//! CSV and TSV: a row for each result, and a column for each metric.

use std::collections::HashMap;

use csv::{ReaderBuilder, StringRecord, Trim};

use super::draft::{Draft, Identity, Problem};
use super::numbers::Notation;
use crate::model::{Kind, Metric};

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

/// The columns of a table that are no metrics.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Columns of CSV and TSV files")]
pub(crate) struct Columns {
    /// The column that names the benchmark [default: benchmark]
    #[arg(long, value_name = "NAME")]
    benchmark_column: Option<String>,
    /// The column that names a file of the benchmark [default: file]
    #[arg(long, value_name = "NAME")]
    file_column: Option<String>,
    /// The column that names the commit [default: commit]
    #[arg(long, value_name = "NAME")]
    commit_column: Option<String>,
    /// The column that names the config [default: config]
    #[arg(long, value_name = "NAME")]
    config_column: Option<String>,
    /// The column that names the machine [default: machine]
    #[arg(long, value_name = "NAME")]
    machine_column: Option<String>,
    /// The column that is filled where a result failed [default: error]
    #[arg(long, value_name = "NAME")]
    error_column: Option<String>,
    /// A column to leave out; may be repeated
    #[arg(long, value_name = "NAME")]
    ignore_column: Vec<String>,
}

fn is_same(a: &str, b: &str) -> bool {
    a.trim().to_lowercase() == b.trim().to_lowercase()
}

impl Columns {
    /// Each role's usual column, and the one that was asked for.
    fn roles(&self) -> [(&'static str, Option<&str>); 6] {
        [
            ("benchmark", &self.benchmark_column),
            ("file", &self.file_column),
            ("commit", &self.commit_column),
            ("config", &self.config_column),
            ("machine", &self.machine_column),
            ("error", &self.error_column),
        ]
        .map(|(role, given)| (role, given.as_deref()))
    }
}

struct Header {
    cells: StringRecord,
    /// The columns of [`Columns::roles`].
    roles: [Option<usize>; 6],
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
        if let Some(absent) = columns.roles().into_iter().filter_map(|role| role.1).find(|name| find(name).is_none()) {
            return Err(format!("there is no column \"{absent}\""));
        }
        let roles = columns.roles().map(|(usual, given)| find(given.unwrap_or(usual)));
        let is_metric = |&(index, cell): &(usize, &str)| {
            !cell.is_empty()
                && !roles.contains(&Some(index))
                && !columns.ignore_column.iter().any(|name| is_same(name, cell))
        };
        // Only a counter's name, such as `SLP.NumTrees`, has capitals that matter.
        let name = |cell: &str| {
            let lower = cell.to_lowercase();
            let spellings = ["-", "_"].map(|joint| lower.replace(' ', joint));
            let known = spellings.into_iter().find(|name| Metric::named(name).lower_is_better().is_some());
            if cell.contains('.') && !lower.starts_with("size.") { cell.to_owned() } else { known.unwrap_or(lower) }
        };
        let metrics: Vec<_> =
            cells.iter().enumerate().filter(is_metric).map(|(index, cell)| (index, name(cell))).collect();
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
            .partition(|&(index, ref name)| has_digits(index) || Metric::named(name).kind != Kind::Other);
        for (index, name) in remarks {
            self.remarks.push(index);
            let mut seen = HashMap::new();
            let key = |row| self.roles.map(|column| StringRecord::get(row, column?));
            if rows.iter().any(|row| *seen.entry(key(row)).or_insert(row.get(index)) != row.get(index)) {
                return Err(format!(
                    "rows of one benchmark differ in the column \"{name:.60}\"; give it a role, as with --config-column, or use --ignore-column"
                ));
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
    let key = columns.benchmark_column.as_deref().unwrap_or("benchmark");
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
            row.iter().filter(|cell| !cell.is_empty()).count() > 1 && row.iter().any(|cell| is_same(cell, key))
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
    header.drop_remarks(&rows)?;
    let notation = Notation::of(rows.iter().flat_map(|row| header.values(row)).map(|value| value.1), delimiter);
    let (mut drafts, mut places) = (Vec::new(), HashMap::new());
    for row in &rows {
        let [benchmark, file, commit, config, machine, error] =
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
        added.map_err(|problem| format!("line {}: {problem}", line(text, row)))?;
    }
    if drafts.is_empty() { Err(format!("there are no rows below the header in line {at}")) } else { Ok(drafts) }
}
