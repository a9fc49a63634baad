//! Our own result file: one run, or an array of them.

use std::collections::HashMap;

use anyhow::Result;
use rayon::prelude::*;

use crate::model::{ErrorCode, Results, ResultsBuilder, Run, digest, limits};
use crate::protocol::{AtMost, Overrides, RunDocument, WrittenRun};

pub(crate) fn read_runs(bytes: &[u8], overrides: &Overrides) -> Result<Vec<Run>> {
    parse_runs(&super::text::decode(bytes)?, overrides, None)
}

pub(super) fn parse_runs(text: &str, overrides: &Overrides, unnamed: Option<&str>) -> Result<Vec<Run>> {
    if !text.trim_start().starts_with('[') {
        let document: RunDocument = super::text::parse_json(text)?;
        return Ok(vec![
            document.into_run(overrides, unnamed).map_err(|problem| ErrorCode::Invalid.with_message(problem))?,
        ]);
    }
    let AtMost::<RunDocument, { limits::RUNS_PER_BODY }>(documents) = super::text::parse_json(text)?;
    if documents.is_empty() {
        return Err(ErrorCode::Invalid.with_message("the array holds no run"));
    }
    let runs = documents.into_par_iter().enumerate().map(|(index, document)| {
        document
            .into_run(overrides, unnamed)
            .map_err(|problem| ErrorCode::Invalid.with_message(format!("[{index}].{problem}")))
    });
    // Collecting all results first makes the error that of the first bad run, whichever thread finished first.
    runs.collect::<Vec<_>>().into_iter().collect()
}

pub(crate) fn write_runs(runs: &[Run]) -> Result<Vec<u8>> {
    write(&Vec::from_iter(runs.iter().map(WrittenRun::plain)))
}

/// Writes runs in the compact form, for a server, which limits the size of a body.
pub(crate) fn write_compact_runs(runs: &[Run]) -> Result<Vec<u8>> {
    write(&Vec::from_iter(runs.iter().map(WrittenRun::compact)))
}

fn write(runs: &[WrittenRun<&Run>]) -> Result<Vec<u8>> {
    let mut bytes = match runs {
        [run] => serde_json::to_vec(run)?,
        runs => serde_json::to_vec(runs)?,
    };
    bytes.push(b'\n');
    Ok(bytes)
}

/// How many bytes the JSON of `value` takes.
pub(crate) fn json_bytes(value: &impl serde::Serialize) -> Result<usize> {
    struct ByteCounter(usize);
    impl std::io::Write for ByteCounter {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let mut counter = ByteCounter(0);
    serde_json::to_writer(&mut counter, value)?;
    Ok(counter.0)
}

/// Joins the runs that share a commit, a config and a machine into one run with all their samples.
pub(crate) fn join_repeats(runs: Vec<Run>) -> Result<Vec<Run>> {
    let mut joined: Vec<(Run, Vec<Run>)> = Vec::new();
    let mut positions = HashMap::new();
    for run in runs {
        let position = *positions.entry((run.commit.hash.clone(), run.stream.clone())).or_insert(joined.len());
        match joined.get_mut(position) {
            None => joined.push((run, Vec::new())),
            Some((first, repeats)) if first.setup == run.setup => repeats.push(run),
            Some(_) => {
                return Err(ErrorCode::Invalid.with_message(format!(
                    "setup: differs between two runs of {} in {}, so they cannot be samples of one run",
                    run.commit.hash, run.stream
                )));
            }
        }
    }
    let join = |(mut run, repeats): (Run, Vec<Run>)| {
        if !repeats.is_empty() {
            let mut builder = ResultsBuilder::default();
            for part in std::iter::once(&run).chain(&repeats) {
                builder.add_all(&part.results);
            }
            // Repeats that are given in the same order on both sides still form pairs.
            let names = std::iter::once(&run).chain(&repeats).map(|part| part.results.interleaved.as_ref());
            let interleaved = names.collect::<Option<Vec<_>>>().map(digest);
            run.results = Results { interleaved, ..builder.finish() };
        }
        run
    };
    Ok(joined.into_iter().map(join).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const RUN: &str = r#"{"commit": {"hash": "a", "time": "2024-06-20T09:00:00Z", "subject": "é"},
        "results": [{"benchmark": "b", "metrics": {"task-clock": [812.4, 0.1], "x.N": 9007199254740992}},
                    {"benchmark": "b", "file": "f", "error": "boom"}]}"#;

    fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<Run>> {
        read_runs(bytes.as_ref(), &Overrides::default())
    }

    #[test]
    fn a_written_run_reads_back_the_same() {
        let runs = read(RUN).unwrap();
        assert_eq!(runs[0].results.columns["task-clock"].values, [812.4, 0.1]);
        assert_eq!(read(write_runs(&runs).unwrap()).unwrap(), runs);
    }

    #[test]
    fn a_large_run_is_written_by_column_and_reads_back_the_same() {
        let mut builder = ResultsBuilder::default();
        for index in 0..100 {
            let row = builder.row(crate::model::RowName::of_benchmark(&format!("b{index:03}")));
            for metric in (0..200).filter(|metric| index % (metric % 3 + 1) == 0) {
                builder.add(row, &format!("{metric:0500}"), &[f64::from(index), 0.5][..1 + metric as usize % 2]);
            }
        }
        let runs = [Run { results: builder.finish(), ..read(RUN).unwrap().remove(0) }];
        let compact = write_compact_runs(&runs).unwrap();
        assert!(compact.len() < write_runs(&runs).unwrap().len() / 10);
        assert_eq!(read(compact).unwrap(), runs);
    }

    #[test]
    fn a_faulty_column_is_named() {
        for (column, expected) in [
            (r#"{"metric": "m", "values": [1]}"#, "results[1].metrics: a result needs"),
            (r#"{"metric": "m", "values": [1, 2, 3]}"#, "columns[0].results: there is no result 2"),
            (r#"{"metric": "m", "results": [1, 0], "values": [1, 2]}"#, "columns[0].results: must ascend"),
            (r#"{"metric": "size", "values": [1, -2]}"#, "columns[0].values: cannot be negative"),
        ] {
            let results = r#"[{"benchmark": "a"}, {"benchmark": "b"}]"#;
            let error = read(format!(r#"{{"commit": {{"hash": "a"}}, "results": {results}, "columns": [{column}]}}"#));
            assert!(error.as_ref().unwrap_err().to_string().starts_with(expected), "{error:?}");
        }
    }

    #[test]
    fn files_as_people_save_them_give_the_same_run() {
        let clean = read(RUN).unwrap();
        let utf16: Vec<u8> = format!("\u{FEFF}{RUN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(utf16).unwrap(), clean);
        assert_eq!(read(format!("\u{FEFF}[{}]", RUN.replace('\n', "\r\n"))).unwrap(), clean);
        assert_eq!(read(RUN.replace("\"a\"", "\"a\\n\"")).unwrap(), clean);
        for time in [
            "2024-06-20 11:00:00+02:00",
            "2024-06-20 11:00:00 +0200",
            "Thu Jun 20 11:00:00 2024 +0200",
            "Thu, 20 Jun 2024 11:00:00 +0200",
        ] {
            assert_eq!(read(RUN.replace("2024-06-20T09:00:00Z", time)).unwrap(), clean, "{time}");
        }
    }

    #[test]
    fn another_commit_does_not_inherit_the_files_description() {
        let overrides = Overrides { commit: Some("other".into()), ..Overrides::default() };
        let commit = read_runs(RUN.as_bytes(), &overrides).unwrap().remove(0).commit;
        assert_eq!((commit.hash.as_str(), commit.subject), ("other", None));
    }
}
