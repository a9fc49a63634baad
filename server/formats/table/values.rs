//! Reads the cells of a table's metrics, in the units in which they are stored.

use std::collections::HashMap;

use csv::StringRecord;

use super::cell::is_missing;
use super::header::MetricColumn;
use super::numbers::Notation;
use super::units::{Dimension, split_cell};
use crate::formats::draft::{Draft, Problem};
use crate::model::Declaration;

/// The key of the setup that holds the units which cannot be converted. Runs in different units then have mismatched
/// setups.
const UNITS_KEY: &str = "units";

pub(super) struct CellValue {
    pub number: f64,
    /// How far the number may be from the true value, given the digits that were written.
    pub rounding: f64,
    /// `None` if the table gives no unit.
    dimension: Option<Dimension>,
}

pub(super) struct CellReader<'h> {
    pub metrics: &'h [MetricColumn],
    notation: Notation,
    /// By column, the dimension of its first value.
    dimensions: HashMap<usize, Option<Dimension>>,
}

fn cell(row: &StringRecord, index: usize) -> Option<&str> {
    row.get(index).filter(|cell| !is_missing(cell))
}

impl<'h> CellReader<'h> {
    pub fn new<'r>(
        metrics: &'h [MetricColumn],
        rows: impl Iterator<Item = &'r StringRecord> + Clone,
        delimiter: u8,
    ) -> CellReader<'h> {
        let cells = rows.flat_map(|row| metrics.iter().filter_map(|metric| cell(row, metric.index)));
        let notation = Notation::of(cells.map(|cell| split_cell(cell).0), delimiter);
        CellReader { metrics, notation, dimensions: HashMap::new() }
    }

    /// Returns `None` for an empty cell. A unit in the cell takes precedence over the row's unit, and the row's unit
    /// over the heading's.
    pub fn read(&self, row: &StringRecord, metric: &MetricColumn) -> Result<Option<CellValue>, Problem> {
        let Some(text) = cell(row, metric.index) else { return Ok(None) };
        self.read_text(text, row, metric).map(Some)
    }

    /// Reads a cell of a summary row. Such a row often has no unit, and then takes the unit of the row `part`.
    pub fn read_summary(&self, row: &StringRecord, part: &StringRecord, metric: &MetricColumn) -> Option<CellValue> {
        let text = cell(row, metric.index)?;
        let has_unit = metric.unit_column.is_some_and(|index| cell(row, index).is_some());
        self.read_text(text, if has_unit { row } else { part }, metric).ok()
    }

    fn read_text(&self, text: &str, row: &StringRecord, metric: &MetricColumn) -> Result<CellValue, Problem> {
        let (text, unit) = split_cell(text);
        let number = self.notation.read(text)?;
        let rounding = half_of_last_digit(number);
        let Some(unit) = unit.or_else(|| cell(row, metric.unit_column?)).or(metric.unit.as_deref()) else {
            return Ok(CellValue { number, rounding, dimension: None });
        };
        let (number, dimension) = metric.conversion.convert(number, unit)?;
        Ok(CellValue { number, rounding: metric.conversion.convert(rounding, unit)?.0, dimension: Some(dimension) })
    }

    pub fn add_row(
        &mut self,
        draft: &mut Draft,
        row: &StringRecord,
        benchmark: &str,
        file: Option<&str>,
    ) -> Result<(), Problem> {
        for metric in self.metrics {
            let in_column =
                |problem| format!("column \"{:.60}\": {problem} (--ignore-column leaves a column out)", metric.name);
            let Some(value) = self.read(row, metric).map_err(in_column)? else { continue };
            self.check_dimension(metric, &value).map_err(in_column)?;
            draft.add(benchmark, file, &metric.name, value.number)?;
        }
        Ok(())
    }

    /// All values of a column must measure the same thing.
    fn check_dimension(&mut self, metric: &MetricColumn, value: &CellValue) -> Result<(), Problem> {
        if value.number == 0.0 && value.dimension.is_none() {
            return Ok(());
        }
        let first = self.dimensions.entry(metric.index).or_insert_with(|| value.dimension.clone());
        match (&*first, &value.dimension) {
            (first, this) if first == this => Ok(()),
            (None, _) => Err("this value has a unit, but those above it have none".into()),
            (_, None) => Err("this value has no unit, but those above it have one".into()),
            (Some(first), Some(this)) => Err(format!(
                "this value is in {:.60}, but those above it are in {:.60}",
                this.base_unit(),
                first.base_unit()
            )),
        }
    }

    /// Declares the units of the run's metrics, where no built-in declaration gives one.
    pub fn declare_units(&self, draft: &mut Draft) -> Result<(), Problem> {
        let mut unconverted = Vec::new();
        for metric in self.metrics.iter().filter(|metric| !metric.conversion.has_built_in_unit()) {
            let Some(Some(dimension)) = self.dimensions.get(&metric.index) else { continue };
            let declaration = Declaration { unit: Some(dimension.base_unit().into()), ..Declaration::default() };
            declaration.check().map_err(|problem| format!("column \"{:.60}\": {problem}", metric.name))?;
            draft.declare(&metric.name, declaration);
            if let Dimension::Other(unit) = dimension {
                unconverted.push(format!("{} in {unit}", metric.name));
            }
        }
        if !unconverted.is_empty() {
            unconverted.sort();
            draft.setup.insert(UNITS_KEY.into(), unconverted.join(", "));
        }
        Ok(())
    }
}

fn half_of_last_digit(number: f64) -> f64 {
    const MAX_DECIMALS: i32 = 15;
    let is_enough = |decimals: &i32| (number * 10f64.powi(*decimals)).round() / 10f64.powi(*decimals) == number;
    0.5 / 10f64.powi((0..MAX_DECIMALS).find(is_enough).unwrap_or(MAX_DECIMALS))
}
