//! Puts the headers that a C file includes from its own folder into the file. They can then be reduced too, and the
//! result compiles wherever it is saved.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::measure::read_with_limit;
use crate::model::limits;

const MAX_DEPTH: usize = 32;

/// Each header is put in once, where it is first included. `path` is where `text` comes from.
pub(super) fn with_local_headers(text: &[u8], path: &Path) -> Vec<u8> {
    let mut whole = Vec::new();
    append(text, path, 0, &mut HashSet::new(), &mut whole);
    whole
}

fn included_file(line: &[u8]) -> Option<&str> {
    let directive = str::from_utf8(line).ok()?.trim_start().strip_prefix('#')?;
    Some(directive.trim_start().strip_prefix("include")?.trim_start().strip_prefix('"')?.split_once('"')?.0)
}

fn append(text: &[u8], path: &Path, depth: usize, seen: &mut HashSet<PathBuf>, whole: &mut Vec<u8>) {
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let name = included_file(line).filter(|name| !name.starts_with('/') && depth < MAX_DEPTH);
        let header = name.and_then(|name| path.parent()?.join(name).canonicalize().ok());
        let room = limits::OUTPUT_BYTES.saturating_sub(whole.len());
        match header {
            Some(header) if !seen.insert(header.clone()) => {}
            Some(header) if let Ok(text) = read_with_limit(&header, room) => {
                append(&text, &header, depth + 1, seen, whole);
                whole.push(b'\n');
            }
            _ => whole.extend(line),
        }
    }
}
