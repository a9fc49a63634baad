//! Turns the bytes of result files into runs and counters, and back. No I/O.

mod callgrind;
mod dates;
mod draft;
mod folder;
mod hyperfine;
mod lit;
mod lnt;
mod omissions;
mod reader;
mod recognise;
mod records;
mod remarks;
mod runs;
mod stats;
mod table;
mod text;
mod timings;
pub(crate) mod tracker;

pub(crate) use callgrind::{ProfileReader, read_profile, write_profile};
pub(crate) use folder::StatisticsFolder;
pub(crate) use hyperfine::pair_changed_parameters;
pub(crate) use omissions::Omissions;
pub(crate) use reader::{FileContents, ResultReader};
pub(crate) use recognise::{ResultFormat, is_unrelated_json};
pub(crate) use records::{is_export, read_records, write_records};
pub(crate) use remarks::{count_remarks, read_remarks};
pub(crate) use runs::{join_repeats, json_bytes, read_runs, write_compact_runs, write_runs};
pub(crate) use stats::read_stats;
pub(crate) use table::Columns;
pub(crate) use text::{decode as decode_text, read_json};
pub(crate) use timings::read_timings;
