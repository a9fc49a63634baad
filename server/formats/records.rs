//! Reads and writes exports, which are JSON Lines with one record on each line.

use anyhow::Result;

use super::text::{decode, parse_json};
use crate::model::{ApiError, ErrorCode, Run};
use crate::protocol::{EXPORT_FORMAT, Record, WrittenRun};

/// Whether a file that starts with `line` is an export.
pub(crate) fn is_export(line: &[u8]) -> bool {
    #[derive(serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct First {
        #[expect(dead_code, reason = "only its presence matters")]
        project: serde::de::IgnoredAny,
    }
    super::read_json::<First>(line).is_ok()
}

/// Passes each record through `convert`. An error names its line, counting from `first_line`.
pub(crate) fn read_records<T>(
    bytes: &[u8],
    first_line: usize,
    mut convert: impl FnMut(Record) -> Result<T>,
) -> Result<Vec<T>> {
    let mut read = |line: &str| match parse_json(line)? {
        Record::Project(project) if project.format > EXPORT_FORMAT => Err(ErrorCode::Invalid.with_message(format!(
            "the export has format {}, and this version reads up to {EXPORT_FORMAT}; upgrade optrack",
            project.format
        ))),
        record => convert(record),
    };
    let at = |number: usize, error: anyhow::Error| match error.downcast::<ApiError>() {
        Ok(ApiError { code, message }) => code.with_message(format!("line {number}: {message}")),
        Err(error) => error,
    };
    let text = decode(bytes)?;
    let lines = text.lines().zip(first_line..).filter(|(line, _)| !line.trim().is_empty());
    lines.map(|(line, number)| read(line).map_err(|error| at(number, error))).collect()
}

pub(crate) fn write_records(records: impl IntoIterator<Item = Record<Run>>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for record in records {
        serde_json::to_writer(&mut bytes, &record.map_run(|run| anyhow::Ok(WrittenRun::compact(run)))?)?;
        bytes.push(b'\n');
    }
    Ok(bytes)
}
