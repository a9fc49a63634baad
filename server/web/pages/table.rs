//! One metric of one config as a table beside its chart, filtered and sorted as the query says.

use std::cmp::Ordering;

use anyhow::Result;
use askama::Template;

use crate::model::{Delta, ErrorCode, Geomean, Table, Verdict};
use crate::report::{chart, words};
use crate::web::params::Params;

pub(super) const ROWS_PER_PAGE: usize = 20_000;
const KEYS: [(&str, &str); 4] = [("name", ""), ("old", "Old"), ("new", "New"), ("change", "Difference")];

/// Which rows are shown, and in what order. The geomean is of all of them, whatever this says.
#[derive(Clone)]
pub(super) struct View {
    params: Params,
    /// Part of a name.
    pub search: String,
    pub only_moved: bool,
    /// One of [`KEYS`], after a `-` to descend. Empty, it puts what moved first.
    pub sort: String,
}

impl View {
    pub(super) fn of(params: &Params) -> Result<View> {
        let sort = params.get("sort")?.unwrap_or_default();
        if !sort.is_empty() && KEYS.iter().all(|(key, _)| *key != sort.trim_start_matches('-')) {
            return Err(
                ErrorCode::Invalid.with_message("sort: is not one of name, old, new and change, with `-` to descend")
            );
        }
        let (search, only_moved) = (params.get("q")?.unwrap_or_default(), params.flag("moved")?);
        Ok(View { params: params.clone(), search, only_moved, sort })
    }

    fn order(&self, (a_name, a): (&str, &Delta), (b_name, b): (&str, &Delta)) -> Ordering {
        let by =
            |value: fn(&Delta) -> Option<f64>| value(a).unwrap_or(f64::MIN).total_cmp(&value(b).unwrap_or(f64::MIN));
        let order = match self.sort.trim_start_matches('-') {
            "name" => a_name.cmp(b_name),
            "old" => by(|delta| delta.from),
            "new" => by(|delta| delta.to),
            "change" => by(|delta| delta.change.or((delta.to? > delta.from?).then_some(f64::MAX))),
            _ => b.verdict.moved().cmp(&a.verdict.moved()),
        };
        if self.sort.starts_with('-') { order.reverse() } else { order }
    }

    fn arrange(&self, table: &mut Table) {
        let search = self.search.to_lowercase();
        let is_found = |name: &str| search.is_empty() || name.to_lowercase().contains(&search);
        let is_wanted = |delta: &Delta, failed: usize| !self.only_moved || delta.verdict.moved() || failed > 0;
        table.rows.retain_mut(|row| {
            let is_named = is_found(&row.benchmark);
            if let Some(files) = &mut row.files {
                files.retain(|file| (is_named || is_found(&file.file)) && is_wanted(&file.delta, file.failed));
                files.sort_by(|a, b| self.order((&a.file, &a.delta), (&b.file, &b.delta)));
            }
            (is_named && is_wanted(&row.delta, row.failed)) || row.files.as_ref().is_some_and(|files| !files.is_empty())
        });
        table.rows.sort_by(|a, b| self.order((&a.benchmark, &a.delta), (&b.benchmark, &b.delta)));
    }

    /// A click sorts one way, the next the other way, and a third as at first.
    fn headings(&self, names: &'static str) -> Vec<Heading> {
        let heading = |(key, label): (&str, &'static str)| {
            let mut turns = [key.to_owned(), format!("-{key}")];
            turns.rotate_left(usize::from(key != "name"));
            let next = turns.iter().position(|turn| *turn == self.sort).map_or(turns.first(), |at| turns.get(at + 1));
            let params = self.params.clone().without("sort");
            let direction = if self.sort.starts_with('-') { "descending" } else { "ascending" };
            Heading {
                label: if label.is_empty() { names } else { label },
                link: next.iter().fold(params, |params, sort| params.with("sort", sort)).encode(),
                direction: turns.contains(&self.sort).then_some(direction),
            }
        };
        KEYS.into_iter().map(heading).collect()
    }
}

struct Heading {
    label: &'static str,
    link: String,
    direction: Option<&'static str>,
}

pub(super) struct Row {
    pub line: words::FormattedRow,
    /// Encoded for an address, and then for HTML.
    link: String,
    noise: String,
    pub tag: Option<&'static str>,
}

/// What a table's rows and its last line are called.
#[derive(Clone, Copy)]
pub(super) struct Naming {
    pub rows: &'static str,
    pub total: &'static str,
    pub bar: &'static str,
}

#[derive(Template)]
#[template(path = "table.html")]
pub(super) struct Section {
    title: String,
    pub notes: Vec<String>,
    is_unlike: bool,
    pub graph_link: Option<String>,
    headings: Vec<Heading>,
    pub rows: Vec<Row>,
    hidden: usize,
    has_noise: bool,
    total_name: &'static str,
    total: String,
    geomean: Geomean,
    chart: Option<String>,
}

/// Three deviations, the width of a graph's band.
pub(super) fn noise(metric_name: &str, delta: &Delta) -> String {
    let noise = delta.noise.filter(|&noise| noise > 0.0);
    noise
        .map(|noise| format!("±{}", words::percent(metric_name, Some(3.0 * noise), Verdict::Changed)))
        .unwrap_or_default()
}

/// Returns whether any row was left out.
fn cut_to_fit(table: &mut Table) -> bool {
    let mut is_cut = table.rows.len() > ROWS_PER_PAGE;
    table.rows.truncate(ROWS_PER_PAGE);
    let mut room = ROWS_PER_PAGE - table.rows.len();
    for files in table.rows.iter_mut().filter_map(|row| row.files.as_mut()) {
        is_cut |= files.len() > room;
        files.truncate(room);
        room -= files.len();
    }
    is_cut
}

pub(super) fn encode(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

impl Section {
    /// `link` gives the page of a benchmark, or of one of its files, with no need of escaping.
    pub(super) fn of(
        mut table: Table,
        view: &View,
        naming: Naming,
        link: impl Fn(&str, Option<&str>) -> String,
    ) -> Result<Section> {
        let (mut notes, chart, all) = (words::table_notes(&table), chart(&table, naming.bar)?, table.rows.len());
        view.arrange(&mut table);
        let hidden = all - table.rows.len();
        if cut_to_fit(&mut table) {
            notes.push(format!(
                "Only the first {ROWS_PER_PAGE} rows are shown. The filter and the CSV reach the others."
            ));
        }
        let places = table.rows.iter().flat_map(|row| {
            let files = row.files.iter().flatten().map(|file| (&row.benchmark, Some(file.file.as_str()), &file.delta));
            [(&row.benchmark, None, &row.delta)].into_iter().chain(files)
        });
        let rows = words::lines(&table).into_iter().zip(places).map(|(mut line, (benchmark, file, delta))| {
            if naming.total != words::GEOMEAN {
                line.name = benchmark.clone();
            }
            Row { line, link: link(benchmark, file), noise: noise(&table.metric_name, delta), tag: None }
        });
        let rows = Vec::from_iter(rows);
        Ok(Section {
            title: words::title(&table),
            is_unlike: !table.mismatched.is_empty(),
            graph_link: None,
            headings: view.headings(naming.rows),
            hidden,
            has_noise: rows.iter().any(|row| !row.noise.is_empty()),
            total_name: naming.total,
            total: words::geomean(&table),
            geomean: table.geomean,
            notes,
            rows,
            chart,
        })
    }
}
