//! Building a run's results from samples that arrive in any order.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Catalog, Column, Declaration, GROWTH, Program, Programs, Results, RowName, growth};

#[derive(Clone, Default)]
pub(crate) struct ResultsBuilder {
    rows: HashMap<RowName, u32>,
    columns: HashMap<String, Vec<(u32, f64)>>,
    failures: Vec<(u32, String)>,
    programs: Programs,
    catalog: Arc<Catalog>,
}

impl ResultsBuilder {
    /// Returns the handle of the row called `name`, and adds the row if it is new. Handles count up from zero.
    pub(crate) fn row(&mut self, name: RowName) -> u32 {
        let next = self.rows.len() as u32;
        *self.rows.entry(name).or_insert(next)
    }

    pub(crate) fn add(&mut self, row: u32, metric: &str, samples: &[f64]) {
        let cells = samples.iter().map(|&value| (row, value));
        match self.columns.get_mut(metric) {
            Some(column) => column.extend(cells),
            None => drop(self.columns.insert(metric.to_owned(), cells.collect())),
        }
    }

    pub(crate) fn fail(&mut self, row: u32, error: String) {
        self.failures.push((row, error));
    }

    pub(crate) fn add_program(&mut self, benchmark: &str, program: &Program) {
        self.programs.entry(benchmark.into()).and_modify(|known| known.merge(program)).or_insert(program.clone());
    }

    /// Adds a declaration that the run carries itself.
    pub(crate) fn declare(&mut self, metric: &str, declaration: Declaration) {
        Arc::make_mut(&mut self.catalog).declare(metric, &declaration);
    }

    pub(crate) fn add_all(&mut self, results: &Results) {
        self.add_first(results, |_, samples| samples.len());
    }

    fn add_first(&mut self, results: &Results, count: impl Fn(&str, &[f64]) -> usize) {
        if self.catalog != results.catalog {
            self.catalog = Arc::new(self.catalog.under(&results.catalog));
        }
        let rows: Vec<u32> = results.names.iter().map(|name| self.row(name.clone())).collect();
        for (metric, column) in &results.columns {
            for (row, samples) in column.cells() {
                self.add(rows[row as usize], metric, &samples[..samples.len().min(count(metric, samples))]);
            }
        }
        for (&row, error) in &results.failures {
            self.fail(rows[row as usize], error.clone());
        }
        for (benchmark, program) in &results.programs {
            self.add_program(benchmark, program);
        }
    }

    /// Sorts the rows, and gives each scaling probe its exponents. These replace any exponents from fewer samples.
    pub(crate) fn finish(self) -> Results {
        let results = self.sort();
        let probes = growth::of_probes(&results);
        if probes.is_empty() {
            return results;
        }
        let mut builder = ResultsBuilder::default();
        builder.add_all(&results);
        let rows: Vec<u32> = probes.keys().map(|probe| builder.row(RowName::of_benchmark(probe))).collect();
        let replaced: HashSet<u32> = rows.iter().copied().collect();
        builder.columns.retain(|metric, cells| {
            cells.retain(|(row, _)| !(metric.starts_with(GROWTH) && replaced.contains(row)));
            !cells.is_empty()
        });
        for (row, growths) in rows.into_iter().zip(probes.into_values()) {
            for (metric_name, samples) in growths {
                builder.add(row, &metric_name, &samples);
            }
        }
        builder.sort()
    }

    fn sort(self) -> Results {
        let mut names: Vec<(RowName, u32)> = self.rows.into_iter().collect();
        names.sort_unstable();
        let mut sorted_row = vec![0; names.len()];
        for (&(_, handle), row) in names.iter().zip(0..) {
            sorted_row[handle as usize] = row;
        }
        let columns = self.columns.into_iter().map(|(metric, mut cells)| {
            // The sort is stable, so a row's samples stay in the order in which they came.
            cells.sort_by_key(|&(handle, _)| sorted_row[handle as usize]);
            let (rows, values) = cells.into_iter().map(|(handle, value)| (sorted_row[handle as usize], value)).unzip();
            (metric, Column { rows, values })
        });
        Results {
            columns: columns.collect(),
            failures: self.failures.into_iter().map(|(handle, error)| (sorted_row[handle as usize], error)).collect(),
            names: names.into_iter().map(|(name, _)| name).collect(),
            programs: self.programs,
            catalog: self.catalog,
            ..Results::default()
        }
    }
}

impl Results {
    /// Keeps only the first samples of each value. Given a metric's name and its samples, `count` says how many.
    pub(crate) fn with_first_samples(&self, count: impl Fn(&str, &[f64]) -> usize) -> Results {
        let mut builder = ResultsBuilder::default();
        builder.add_first(self, count);
        builder.finish()
    }
}
