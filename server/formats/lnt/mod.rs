//! Reads LNT's reports, in formats 1 and 2.

mod fields;
mod machine;
mod order;

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;

use self::fields::{Fields, is_id};
use super::draft::{Draft, Identity, Problem};
use super::text::has_word;
use super::{Omissions, dates};
use crate::model::Catalog;

/// The endings of format 1's test names, with what format 2 calls them. The first match wins, so `.exec.status` comes
/// before `.status`.
const SUFFIXES: [(&str, &str); 20] = [
    (".compile.status", "compile_status"),
    (".exec.status", "execution_status"),
    (".hash.status", "hash_status"),
    (".user.status", "user_status"),
    (".sys.status", "sys_status"),
    (".wall.status", "wall_status"),
    (".mem.status", "mem_status"),
    (".size.status", "size_status"),
    (".status", "test_status"),
    (".compile", "compile_time"),
    (".exec", "execution_time"),
    (".user", "user_time"),
    (".sys", "sys_time"),
    (".wall", "wall_time"),
    (".mem", "mem_bytes"),
    (".size", "size_bytes"),
    (".code_size", "code_size"),
    (".score", "score"),
    (".hash", "hash"),
    (".profile", "profile"),
];
/// The status of a failure that was not expected.
const FAILED: f64 = 1.0;
const DIGEST_WORDS: [&str; 6] = ["hash", "digest", "checksum", "md5", "sha", "sha256"];

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct LntReport1 {
    machine: Machine1,
    run: Run1,
    tests: Vec<Test1>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Machine1 {
    #[serde(alias = "name")]
    name: String,
    #[serde(default)]
    info: Fields,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Run1 {
    info: Info1,
    #[serde(rename = "Start Time", default)]
    start_time: Value,
}

#[derive(Deserialize)]
struct Info1 {
    tag: String,
    #[serde(flatten)]
    fields: Fields,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Test1 {
    name: String,
    data: Value,
}

/// A report in format 2, which is also what a server exports.
#[derive(Deserialize)]
pub(super) struct LntReport {
    machine: NamedFields,
    run: Fields,
    tests: Vec<NamedFields>,
    #[serde(skip)]
    was_format_1: bool,
}

#[derive(Deserialize)]
struct NamedFields {
    #[serde(alias = "Name")]
    name: String,
    #[serde(flatten)]
    fields: Fields,
}

impl LntReport1 {
    /// Gives the fields the names that LNT gives them, so that both formats make the same run.
    pub fn upgrade(self) -> Result<LntReport, Problem> {
        let Info1 { tag, fields: mut run } = self.run.info;
        run.insert("start_time".into(), self.run.start_time);
        let rename = |(field, value): (String, Value)| match (tag.as_str(), field.as_str()) {
            (_, "name") => ("hostname".into(), value),
            ("compile", "hw.model") => ("hardware".into(), value),
            ("compile", "kern.version") => ("os_version".into(), value),
            _ => (field, value),
        };
        let machine =
            NamedFields { name: self.machine.name, fields: self.machine.info.into_iter().map(rename).collect() };
        let mut tests = Vec::new();
        for (index, Test1 { name, data }) in self.tests.into_iter().enumerate() {
            let Some((test, field)) = split_name(&name, &tag) else {
                return Err(format!(
                    "Tests[{index}]: the name \"{name:.200}\" is not of the form {tag:.60}.TEST.METRIC"
                ));
            };
            tests.push(NamedFields { name: test.into(), fields: Fields::from([(field.into(), data)]) });
        }
        Ok(LntReport { machine, run, tests, was_format_1: true })
    }
}

/// Splits a name of format 1 into the test and the field.
fn split_name<'n>(name: &'n str, tag: &str) -> Option<(&'n str, &'n str)> {
    let rest = name.strip_prefix(tag)?.strip_prefix('.')?;
    let known = SUFFIXES.iter().find_map(|&(suffix, field)| Some((rest.strip_suffix(suffix)?, field)));
    known.or_else(|| rest.rsplit_once('.'))
}

impl LntReport {
    /// Returns `None` for a report without measurements, which LNT accepts. `needs_revision` says that nothing else
    /// names the commit.
    pub fn into_draft(self, needs_revision: bool, omissions: &mut Omissions) -> Result<Option<Draft>, Problem> {
        let mut draft = Draft::default();
        let text_fields = self.text_fields();
        for (index, NamedFields { name, fields }) in self.tests.iter().enumerate() {
            for (field, data) in fields.iter().filter(|(field, _)| is_measurement(field)) {
                if text_fields.contains(field.as_str()) {
                    omissions.add("fields of text", field);
                    continue;
                }
                let list = if self.was_format_1 { "Tests" } else { "tests" };
                add(&mut draft, name, field, data).map_err(|problem| format!("{list}[{index}]: {problem}"))?;
            }
        }
        if draft.is_empty() {
            omissions.add("without measurements", format!("the run on {}", self.machine.name));
            return Ok(None);
        }
        draft.setup = machine::setup(&self.machine.fields, omissions)?;
        let commit = order::revision(&self.run, needs_revision)?;
        draft.identity = Identity { commit, config: None, machine: Some(self.machine.name) };
        // A report does not date its commit, so the start of the run stands in for the date.
        draft.about.time = self.run.get("start_time").and_then(|start| dates::read(start.as_str()?).ok());
        Ok(Some(draft))
    }

    /// The custom fields that hold text, such as a digest. A single digest may look like a number by chance, so all
    /// tests decide together. A field that also holds real numbers is a metric, in which text is an error.
    fn text_fields(&self) -> HashSet<&str> {
        let mut with_text = HashSet::new();
        let mut with_numbers = HashSet::new();
        for (field, data) in self.tests.iter().flat_map(|test| &test.fields) {
            for sample in samples(data) {
                if sample.is_number() {
                    with_numbers.insert(field.as_str());
                } else if sample.is_string() && (number(sample).is_none() || has_word(field, &DIGEST_WORDS)) {
                    with_text.insert(field.as_str());
                }
            }
        }
        let is_known =
            |field: &str| field.ends_with("_status") || Catalog::default().metric(field).lower_is_better().is_some();
        with_text.retain(|field| !with_numbers.contains(field) && !is_known(field));
        with_text
    }
}

fn is_measurement(field: &str) -> bool {
    !is_id(field) && !["hash", "hash_status", "profile"].contains(&field)
}

/// `data` is one sample or a list of them.
fn samples(data: &Value) -> impl Iterator<Item = &Value> {
    data.as_array().map_or(std::slice::from_ref(data), Vec::as_slice).iter().filter(|sample| !sample.is_null())
}

fn number(sample: &Value) -> Option<f64> {
    sample.as_f64().or_else(|| sample.as_str()?.trim().parse().ok())
}

fn add(draft: &mut Draft, test: &str, field: &str, data: &Value) -> Result<(), Problem> {
    for sample in samples(data) {
        let number =
            number(sample).ok_or_else(|| format!("{field} holds {:.60}, which is no number", sample.to_string()))?;
        if !field.ends_with("_status") {
            draft.add(test, None, field, number)?;
        } else if number == FAILED {
            draft.fail(test, None, &format!("{field} reports a failure"))?;
        }
    }
    Ok(())
}
