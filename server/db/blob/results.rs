//! A run's results as blobs.
//!
//! The names of the rows and metrics go into a *shape*, which runs share. The values go into a blob whose first section
//! holds the failures. Two sections follow for each metric of the shape: its rows and its values. A blob may end
//! with one more section. That holds either the four bytes of the layout, or a [`Footer`] in MessagePack, which is always
//! longer.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{container, numbers};
use crate::analysis::{EarlierRun, is_selected};
use crate::model::{Column, Metric, Programs, Repeatability, Results, RowName};

pub(crate) struct Shape {
    pub rows: Arc<[RowName]>,
    /// Sorted.
    pub metrics: Vec<String>,
}

impl Shape {
    pub(crate) fn pack(results: &Results) -> Result<Vec<u8>> {
        let metrics = Vec::from_iter(results.columns.keys());
        container::join(&[container::pack_value(&results.names)?, container::pack_value(&metrics)?])
    }

    pub(crate) fn unpack(blob: &[u8]) -> Result<Shape> {
        let [rows, metrics] = container::split_exactly(blob)?;
        Ok(Shape { rows: container::unpack_value(rows)?, metrics: container::unpack_value(metrics)? })
    }

    pub(crate) fn unpack_metrics(blob: &[u8]) -> Result<Vec<String>> {
        let [_, metrics] = container::split_exactly(blob)?;
        container::unpack_value(metrics)
    }
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Footer {
    layout: Option<u32>,
    repeatability: BTreeMap<String, Repeatability>,
    programs: Programs,
}

pub(crate) fn pack(results: &Results) -> Result<Vec<u8>> {
    let failures = if results.failures.is_empty() { Vec::new() } else { container::pack_value(&results.failures)? };
    let mut sections = vec![failures];
    for column in results.columns.values() {
        // One sample in every row is the usual case, and needs no list of rows.
        let is_dense = column.rows.iter().copied().eq(0..column.rows.len() as u32);
        sections.push(numbers::pack_ids(if is_dense { &[] } else { &column.rows })?);
        sections.push(numbers::pack_values(&column.values)?);
    }
    if !results.repeatability_of_files.is_empty() || !results.programs.is_empty() {
        let footer = Footer {
            layout: results.layout,
            repeatability: results.repeatability_of_files.clone(),
            programs: results.programs.clone(),
        };
        sections.push(rmp_serde::to_vec(&footer)?);
    } else if let Some(layout) = results.layout {
        sections.push(layout.to_le_bytes().into());
    }
    container::join(&sections)
}

/// Returns the sections for the failures and the metrics, and the footer.
fn split<'a>(blob: &'a [u8], shape: &Shape) -> Result<(Vec<&'a [u8]>, Footer)> {
    let mut sections = container::split(blob)?;
    let footer_section = if sections.len() % 2 == 0 { sections.pop() } else { None };
    let footer = match footer_section {
        None => Footer::default(),
        Some(&[a, b, c, d]) => Footer { layout: Some(u32::from_le_bytes([a, b, c, d])), ..Footer::default() },
        Some(section) => rmp_serde::from_slice(section)?,
    };
    ensure!(sections.len() == 1 + 2 * shape.metrics.len(), "the blob does not fit its shape");
    Ok((sections, footer))
}

fn unpack_column(rows: &[u8], values: &[u8]) -> Result<Column> {
    let mut column = Column { rows: numbers::decompress(rows)?, values: numbers::unpack_values(values)? };
    if column.rows.is_empty() {
        column.rows.extend(0..column.values.len() as u32);
    }
    Ok(column)
}

/// Decodes the metrics that `patterns` select, or all if there are no patterns. The other metrics get empty columns.
pub(crate) fn unpack(blob: &[u8], shape: &Shape, patterns: &[String]) -> Result<Results> {
    let mut results = unpack_only(blob, shape, &|metric_name| is_selected(patterns, metric_name))?;
    if results.columns.len() < shape.metrics.len() {
        let column = |name: &String| (name.clone(), results.columns.remove(name).unwrap_or_default());
        results.columns = shape.metrics.iter().map(column).collect();
    }
    Ok(results)
}

/// Decodes the wanted metrics. The other metrics get no columns at all.
pub(crate) fn unpack_only(blob: &[u8], shape: &Shape, is_wanted: &dyn Fn(&str) -> bool) -> Result<Results> {
    let (sections, footer) = split(blob, shape)?;
    let failures = if sections[0].is_empty() { BTreeMap::new() } else { container::unpack_value(sections[0])? };
    let mut columns = Vec::new();
    for (metric_name, pair) in shape.metrics.iter().zip(sections[1..].chunks(2)) {
        if is_wanted(metric_name) {
            columns.push((metric_name.clone(), unpack_column(pair[0], pair[1])?));
        }
    }
    Ok(Results {
        names: shape.rows.clone(),
        columns: columns.into_iter().collect(),
        failures,
        layout: footer.layout,
        repeatability_of_files: footer.repeatability,
        programs: footer.programs,
        ..Results::default()
    })
}

/// The totals of an earlier run. A metric is decoded only when its noise is needed, which for most metrics is never.
pub(crate) struct PackedTotals {
    shape: Arc<Shape>,
    blob: Vec<u8>,
    /// Where each metric's rows, and then its values, are in the blob.
    sections: Vec<Range<usize>>,
    footer: Footer,
}

impl PackedTotals {
    pub(crate) fn new(blob: Vec<u8>, shape: &Arc<Shape>) -> Result<PackedTotals> {
        let (sections, footer) = split(&blob, shape)?;
        let range_in_blob = |section: &&[u8]| {
            let start = section.as_ptr().addr() - blob.as_ptr().addr();
            start..start + section.len()
        };
        let sections = sections[1..].iter().map(range_in_blob).collect();
        Ok(PackedTotals { shape: shape.clone(), blob, sections, footer })
    }
}

impl EarlierRun for PackedTotals {
    fn names(&self) -> &[RowName] {
        &self.shape.rows
    }

    fn repeatability(&self, metric_name: &str) -> Option<&Repeatability> {
        self.footer.repeatability.get(metric_name)
    }

    fn programs(&self) -> &Programs {
        &self.footer.programs
    }

    fn fill(&self, metric_name: &str, metric: Metric, values: &mut [f64]) {
        let Ok(index) = self.shape.metrics.binary_search_by(|other| other.as_str().cmp(metric_name)) else { return };
        let packed_rows = &self.blob[self.sections[2 * index].clone()];
        let packed_values = &self.blob[self.sections[2 * index + 1].clone()];
        if packed_rows.is_empty()
            && let Some(stored_values) = numbers::plain_values(packed_values)
        {
            for (value, stored) in values.iter_mut().zip(stored_values) {
                *value = stored;
            }
        } else if let Ok(column) = unpack_column(packed_rows, packed_values) {
            column.fill_best(metric, values);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ResultsBuilder;

    fn random_results(random: &mut fastrand::Rng) -> Results {
        let mut builder = ResultsBuilder::default();
        for index in 0..random.usize(1..300) {
            let row = builder.row(RowName { benchmark: format!("b{}", index % 7), file: Some(format!("f{index}.c")) });
            builder.add(row, "dense", &[random.u64(..1 << 53) as f64]);
            builder.add(row, "decimal", &[random.u32(..100_000) as f64 / 100.0, -0.0][..random.usize(1..3)]);
            match random.u8(..10) {
                0 => builder.fail(row, format!("crash {index}")),
                1..5 => builder.add(row, "sparse", &[f64::from_bits(random.u64(..0x7FF0 << 48))]),
                _ => {}
            }
        }
        builder.finish()
    }

    #[test]
    fn every_bit_comes_back_and_each_metric_decodes_alone() {
        for seed in 0..40 {
            let results = random_results(&mut fastrand::Rng::with_seed(seed));
            let shape = Shape::unpack(&Shape::pack(&results).unwrap()).unwrap();
            let bytes = pack(&results).unwrap();
            // Debug output tells -0.0 from 0.0, which equality does not.
            assert_eq!(format!("{:?}", unpack(&bytes, &shape, &[]).unwrap()), format!("{results:?}"), "seed {seed}");
            let one = unpack(&bytes, &shape, &["decimal".into()]).unwrap();
            assert_eq!(one.columns["decimal"], results.columns["decimal"]);
            assert!(one.columns["dense"].values.is_empty());
        }
    }

    #[test]
    fn any_damaged_or_missing_byte_is_noticed() {
        let results = random_results(&mut fastrand::Rng::with_seed(1));
        let shape = Shape::unpack(&Shape::pack(&results).unwrap()).unwrap();
        let bytes = pack(&results).unwrap();
        for at in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[at] ^= 0x10;
            assert!(unpack(&damaged, &shape, &[]).is_err(), "flipped byte {at}");
            assert!(unpack(&bytes[..at], &shape, &[]).is_err(), "cut at byte {at}");
        }
    }
}
