//! LNT's reports, in formats 1 and 2.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::dates;
use super::draft::{Draft, Identity, Problem};

/// The endings of format 1's test names, with what format 2 calls them. A longer ending comes before its own ending.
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

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Report1 {
    machine: Machine,
    run: Run1,
    tests: Vec<Test1>,
}

#[derive(Deserialize)]
struct Machine {
    #[serde(alias = "Name")]
    name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Run1 {
    info: Info1,
    #[serde(rename = "Start Time")]
    start_time: Option<Value>,
}

#[derive(Deserialize)]
struct Info1 {
    tag: String,
    run_order: Option<Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Test1 {
    name: String,
    data: Value,
}

#[derive(Deserialize)]
pub(super) struct Report2 {
    machine: Machine,
    run: Run2,
    tests: Vec<Test2>,
}

#[derive(Deserialize)]
struct Run2 {
    llvm_project_revision: Option<Value>,
    start_time: Option<Value>,
}

#[derive(Deserialize)]
struct Test2 {
    name: String,
    #[serde(flatten)]
    fields: BTreeMap<String, Value>,
}

/// A report does not date its commit, so the start of the run places it.
fn draft(machine: Machine, revision: Option<Value>, start: Option<Value>) -> Draft {
    let commit = revision.map(|revision| revision.as_str().map_or_else(|| revision.to_string(), String::from));
    let mut draft = Draft::new(Identity { commit, config: None, machine: Some(machine.name) });
    draft.about.time = start.and_then(|start| dates::read(start.as_str()?).ok());
    draft
}

/// `data` is one sample or a list of them.
fn add(draft: &mut Draft, test: &str, field: &str, data: &Value) -> Result<(), Problem> {
    if ["hash", "hash_status", "profile", "id", "run_id", "test_id"].contains(&field) {
        return Ok(());
    }
    let samples = data.as_array().map_or(std::slice::from_ref(data), Vec::as_slice);
    for sample in samples.iter().filter(|sample| !sample.is_null()) {
        let number = sample.as_f64().or_else(|| sample.as_str()?.trim().parse().ok());
        let number = number.ok_or_else(|| format!("{field} holds {:.60}, which is no number", sample.to_string()))?;
        if !field.ends_with("_status") {
            draft.add(test, None, field, number)?;
        } else if number == FAILED {
            draft.fail(test, None, &format!("{field} reports a failure"))?;
        }
    }
    Ok(())
}

impl Report1 {
    pub fn into_draft(self) -> Result<Draft, Problem> {
        let Info1 { tag, run_order } = self.run.info;
        let mut draft = draft(self.machine, run_order, self.run.start_time);
        for (index, Test1 { name, data }) in self.tests.iter().enumerate() {
            let rest = name.strip_prefix(&tag).and_then(|rest| rest.strip_prefix('.'));
            let split = rest.and_then(|rest| {
                let known = SUFFIXES.iter().find_map(|&(suffix, field)| Some((rest.strip_suffix(suffix)?, field)));
                known.or_else(|| rest.rsplit_once('.'))
            });
            let split =
                split.ok_or_else(|| format!("the name \"{name:.200}\" is not of the form {tag:.60}.TEST.METRIC"));
            let added = split.and_then(|(test, field)| add(&mut draft, test, field, data));
            added.map_err(|problem| format!("Tests[{index}]: {problem}"))?;
        }
        Ok(draft)
    }
}

impl Report2 {
    pub fn into_draft(self) -> Result<Draft, Problem> {
        let mut draft = draft(self.machine, self.run.llvm_project_revision, self.run.start_time);
        for (index, Test2 { name, fields }) in self.tests.iter().enumerate() {
            let added = fields.iter().try_for_each(|(field, data)| add(&mut draft, name, field, data));
            added.map_err(|problem| format!("tests[{index}]: {problem}"))?;
        }
        Ok(draft)
    }
}
