//! Optimization remarks, in the YAML that LLVM's `-pass-remarks-output` and clang's `-fsave-optimization-record` write.

use std::collections::BTreeMap;
use std::io::BufRead;

use anyhow::{Result, ensure};
use saphyr_parser::{Event, Parser};

use crate::model::{REMARKS, Remark, limits};

/// The deepest nesting that is read. Real files need four levels: a remark, its arguments, one argument, and that
/// argument's location.
const DEPTH: usize = 8;

/// A YAML list or map that has started and not yet ended.
enum OpenCollection {
    List,
    /// `key` is the key that waits for its value.
    Map {
        key: Option<String>,
    },
}

impl OpenCollection {
    fn key(&self) -> Option<&str> {
        match self {
            OpenCollection::List => None,
            OpenCollection::Map { key } => key.as_deref(),
        }
    }
}

pub(crate) fn read_remarks(bytes: &[u8]) -> Result<Vec<Remark>> {
    let text = super::text::decode(bytes)?;
    let mut remarks = Vec::new();
    let mut open: Vec<OpenCollection> = Vec::new();
    for event in Parser::new_from_str(&text) {
        let (event, span) = event?;
        let line = span.start.line();
        match event {
            Event::MappingStart(_, tag) => {
                if open.is_empty() {
                    remarks.push(Remark {
                        kind: tag.map(|tag| tag.suffix.clone()).unwrap_or_default(),
                        ..Remark::default()
                    });
                }
                open.push(OpenCollection::Map { key: None });
            }
            Event::SequenceStart(..) | Event::Scalar(..) if open.is_empty() => {
                anyhow::bail!("line {line} starts no remark")
            }
            Event::SequenceStart(..) => open.push(OpenCollection::List),
            Event::Scalar(key, ..) if matches!(open.last(), Some(OpenCollection::Map { key: None })) => {
                open.pop();
                open.push(OpenCollection::Map { key: Some(key.into_owned()) });
            }
            Event::Scalar(value, ..) => {
                let path = Vec::from_iter(open.iter().filter_map(OpenCollection::key));
                if let Some(remark) = remarks.last_mut() {
                    fill(remark, &path, &value);
                }
                end_value(&mut open);
            }
            Event::MappingEnd | Event::SequenceEnd => {
                open.pop();
                end_value(&mut open);
            }
            Event::Alias(_) => end_value(&mut open),
            _ => {}
        }
        ensure!(open.len() <= DEPTH, "line {line} nests deeper than {DEPTH} levels");
    }
    Ok(remarks)
}

/// Counts the remarks of each pass, as `remarks.PASS.passed` and `remarks.PASS.missed`. The file of a large source can
/// take gigabytes, so this reads only the two lines that start a remark.
pub(crate) fn count_remarks(file: impl BufRead) -> Result<BTreeMap<String, f64>> {
    let mut counts = BTreeMap::new();
    let mut kind = None;
    for line in file.split(b'\n') {
        let line = line?;
        if let Some(tag) = line.strip_prefix(b"---") {
            kind = match tag.trim_ascii() {
                b"!Passed" => Some("passed"),
                b"!Missed" => Some("missed"),
                _ => None,
            };
        } else if let Some((kind, pass)) = kind.zip(line.strip_prefix(b"Pass:")) {
            let name = format!("{REMARKS}{}.{kind}", String::from_utf8_lossy(pass).trim().trim_matches(['\'', '"']));
            limits::check_name(&name).map_err(|problem| anyhow::anyhow!("a pass's name {problem}"))?;
            *counts.entry(name).or_default() += 1.0;
        }
    }
    Ok(counts)
}

fn end_value(open: &mut [OpenCollection]) {
    if let Some(OpenCollection::Map { key }) = open.last_mut() {
        *key = None;
    }
}

fn fill(remark: &mut Remark, path: &[&str], value: &str) {
    match path {
        ["Pass"] => remark.pass = value.into(),
        ["Name"] => remark.name = value.into(),
        ["Function"] => remark.function = value.into(),
        ["DebugLoc", "File"] => remark.location.file = value.rsplit('/').next().unwrap_or(value).into(),
        ["DebugLoc", "Line"] => remark.location.line = value.parse().unwrap_or(0),
        ["DebugLoc", "Column"] => remark.location.column = value.parse().unwrap_or(0),
        ["Args", _] => remark.message += value,
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_make_the_message_and_their_locations_do_not() {
        let text = "--- !Missed\nPass:  inline\nName:  NoDefinition\nDebugLoc:  { File: 'src/a b.c', Line: 3,\n    Column: 9 }\n\
            Function:  main\nArgs:\n  - Callee:  puts\n    DebugLoc: { File: x.h, Line: 1, Column: 0 }\n  - String: ' isn''t here'\n...\n\
            --- !Passed\nPass: licm\n...\n";
        let [first, second] = read_remarks(text.as_bytes()).unwrap().try_into().unwrap();
        assert_eq!(
            [first.kind, first.pass, first.function, first.message],
            ["Missed", "inline", "main", "puts isn't here"]
        );
        assert_eq!(first.location, crate::model::SourceLocation { file: "a b.c".into(), line: 3, column: 9 });
        assert_eq!(second.kind, "Passed");
        let counts = count_remarks(format!("{text}{text}--- !Analysis\nPass: size\n").as_bytes()).unwrap();
        assert_eq!(counts, [("remarks.inline.missed".into(), 2.0), ("remarks.licm.passed".into(), 2.0)].into());
        assert!(read_remarks(b"").unwrap().is_empty());
    }

    #[test]
    fn other_text_is_refused_with_its_line() {
        let deep = format!("a: {}{}", "[".repeat(20), "]".repeat(20));
        for (text, expected) in
            [("\nloop vectorized", "line 2 starts no"), (&deep, "nests deeper"), ("a: 'b", "line 1")]
        {
            let message = read_remarks(text.as_bytes()).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
