//! Reads what `optrack export` wrote.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Result, ensure};

use super::reader::{BATCH_BYTES, ImportReader};
use crate::formats::{is_export, read_records};
use crate::model::limits;
use crate::protocol::{Overrides, Record};

/// An export is cut into pieces of about this size, at the ends of lines.
const PIECE_BYTES: usize = BATCH_BYTES / 4;
/// The progress bar counts in KiB.
const KIB: u64 = 1024;

/// Appends the next line to `bytes`, and returns the line's length.
fn read_line(file: &mut BufReader<File>, bytes: &mut Vec<u8>) -> Result<usize> {
    Ok(file.take(limits::IMPORT_BYTES as u64).read_until(b'\n', bytes)?)
}

pub(super) fn is_export_file(path: &Path) -> Result<bool> {
    let mut line = Vec::new();
    read_line(&mut BufReader::new(File::open(path)?), &mut line)?;
    Ok(is_export(&line))
}

pub(super) fn read(reader: &mut ImportReader, path: &Path) -> Result<()> {
    let Overrides { config, machine, .. } = &reader.overrides;
    ensure!(config.is_none() && machine.is_none(), "an export keeps its configs and machines");
    reader.progress.set_length(path.metadata()?.len() / KIB);
    let mut file = BufReader::new(File::open(path)?);
    let mut first_line = 1;
    let mut tokens = 0;
    let mut is_whole = false;
    loop {
        let mut bytes = Vec::new();
        let mut lines = 0;
        while bytes.len() < PIECE_BYTES && read_line(&mut file, &mut bytes)? > 0 {
            lines += 1;
        }
        if lines == 0 {
            break;
        }
        if let Some(last) = bytes.trim_ascii().rsplit(|&byte| byte == b'\n').next().filter(|last| !last.is_empty()) {
            is_whole = read_records(last, 1, Ok).is_ok_and(|last| matches!(last[..], [Record::End {}]));
        }
        reader.add_piece(&[&bytes], |reader| {
            let mut kept = Vec::new();
            read_records(&bytes, first_line, |record| {
                if matches!(record, Record::Token(_)) && !reader.with_tokens {
                    tokens += 1;
                } else {
                    serde_json::to_writer(&mut kept, &record)?;
                    kept.push(b'\n');
                }
                Ok(())
            })?;
            Ok(kept)
        })?;
        first_line += lines;
        reader.progress.inc(bytes.len() as u64 / KIB);
    }
    ensure!(is_whole, "the export was cut short after line {}; export the project again", first_line - 1);
    if tokens > 0 {
        reader.progress.suspend(|| eprintln!("Tokens left out: {tokens}. --with-tokens accepts them."));
    }
    Ok(())
}
