//! A run's results as blobs. The names go into a shape, which runs share. The values go into a blob whose first
//! section holds the failures, followed by two for each metric of the shape: its rows and its values. Totals end
//! with one more: the four bytes of their layout, or else an [`Ending`] in MessagePack, which is always longer.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{blob, numbers};
use crate::analysis::{EarlierRun, is_selected};
use crate::model::{Column, Metric, Repeatability, Results, RowName};

pub(super) struct Shape {
    pub rows: Arc<[RowName]>,
    pub metrics: Vec<String>,
}

impl Shape {
    pub(super) fn pack(results: &Results) -> Result<Vec<u8>> {
        blob::join(&[blob::pack_text(&results.names)?, blob::pack_text(&Vec::from_iter(results.columns.keys()))?])
    }

    pub(super) fn unpack_metrics(bytes: &[u8]) -> Result<Vec<String>> {
        let [_, metrics] = blob::split_exactly(bytes)?;
        blob::unpack_text(metrics)
    }

    pub(super) fn unpack(bytes: &[u8]) -> Result<Shape> {
        let [rows, metrics] = blob::split_exactly(bytes)?;
        Ok(Shape { rows: blob::unpack_text(rows)?, metrics: blob::unpack_text(metrics)? })
    }
}

pub(super) fn pack(results: &Results) -> Result<Vec<u8>> {
    let mut sections = vec![if results.failures.is_empty() { Vec::new() } else { blob::pack_text(&results.failures)? }];
    for column in results.columns.values() {
        // One sample in every row is the usual case, and needs no list of rows.
        let is_dense = column.rows.iter().copied().eq(0..column.rows.len() as u32);
        sections.push(numbers::pack_ids(if is_dense { &[] } else { &column.rows })?);
        sections.push(numbers::pack_values(&column.values)?);
    }
    match results.repeatability_of_files.clone() {
        repeatability @ Some(_) => sections.push(rmp_serde::to_vec(&Ending { layout: results.layout, repeatability })?),
        None => sections.extend(results.layout.map(|layout| layout.to_le_bytes().into())),
    }
    blob::join(&sections)
}

/// What only totals have.
#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Ending {
    layout: Option<u32>,
    repeatability: Option<Repeatability>,
}

/// The sections for the failures and the metrics, and the last one.
fn split<'a>(bytes: &'a [u8], shape: &Shape) -> Result<(Vec<&'a [u8]>, Ending)> {
    let mut sections = blob::split(bytes)?;
    let has_ending = sections.len() % 2 == 0;
    let ending = match sections.pop_if(|_| has_ending) {
        None => Ending::default(),
        Some(&[a, b, c, d]) => Ending { layout: Some(u32::from_le_bytes([a, b, c, d])), repeatability: None },
        Some(section) => rmp_serde::from_slice(section)?,
    };
    ensure!(sections.len() == 1 + 2 * shape.metrics.len(), "the blob does not fit its shape");
    Ok((sections, ending))
}

fn unpack_column(rows: &[u8], values: &[u8]) -> Result<Column> {
    let mut column = Column { rows: numbers::unpack_ids(rows)?, values: numbers::unpack_values(values)? };
    if column.rows.is_empty() {
        column.rows.extend(0..column.values.len() as u32);
    }
    Ok(column)
}

/// Decodes the metrics that `stats` selects, and leaves the other columns empty.
pub(super) fn unpack(bytes: &[u8], shape: &Shape, metric_names: &[String]) -> Result<Results> {
    let mut results = unpack_only(bytes, shape, |metric| is_selected(metric_names, metric))?;
    if results.columns.len() < shape.metrics.len() {
        let column = |metric: &String| (metric.clone(), results.columns.remove(metric).unwrap_or_default());
        results.columns = shape.metrics.iter().map(column).collect();
    }
    Ok(results)
}

/// The same, but the other metrics are left out altogether.
pub(super) fn unpack_only(bytes: &[u8], shape: &Shape, is_wanted: impl Fn(&str) -> bool) -> Result<Results> {
    let (sections, Ending { layout, repeatability }) = split(bytes, shape)?;
    let failures = if sections[0].is_empty() { BTreeMap::new() } else { blob::unpack_text(sections[0])? };
    let wanted = shape.metrics.iter().zip(sections[1..].chunks(2)).filter(|(metric, _)| is_wanted(metric));
    let columns = wanted.map(|(metric, own)| Ok((metric.clone(), unpack_column(own[0], own[1])?)));
    Ok(Results {
        names: shape.rows.clone(),
        columns: columns.collect::<Result<_>>()?,
        failures,
        layout,
        repeatability_of_files: repeatability,
        ..Results::default()
    })
}

/// A run's totals, of which a metric is decoded when its noise is asked for. Most never is.
pub(crate) struct PackedTotals {
    shape: Arc<Shape>,
    bytes: Vec<u8>,
    sections: Vec<Range<usize>>,
    repeatability: Option<Repeatability>,
}

impl PackedTotals {
    pub(super) fn new(bytes: Vec<u8>, shape: &Arc<Shape>) -> Result<PackedTotals> {
        let place = |section: &&[u8]| section.as_ptr_range().start.addr() - bytes.as_ptr().addr();
        let (sections, Ending { repeatability, .. }) = split(&bytes, shape)?;
        let sections = sections[1..].iter().map(|it| place(it)..place(it) + it.len()).collect();
        Ok(PackedTotals { shape: shape.clone(), bytes, sections, repeatability })
    }
}

impl EarlierRun for PackedTotals {
    fn names(&self) -> &[RowName] {
        &self.shape.rows
    }

    fn repeatability(&self) -> Option<&Repeatability> {
        self.repeatability.as_ref()
    }

    fn fill(&self, metric_name: &str, metric: Metric, values: &mut [f64]) {
        if let Ok(index) = self.shape.metrics.binary_search_by(|metric| metric[..].cmp(metric_name)) {
            let section = |part: usize| &self.bytes[self.sections[2 * index + part].clone()];
            match numbers::plain_values(section(1)).filter(|_| section(0).is_empty()) {
                Some(dense) => values.iter_mut().zip(dense).for_each(|(value, own)| *value = own),
                None => unpack_column(section(0), section(1))
                    .into_iter()
                    .for_each(|column| column.fill_best(metric, values)),
            }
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
