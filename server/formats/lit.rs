//! The JSON of `llvm-lit -o`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::draft::{Draft, Problem};

#[derive(Deserialize)]
pub(super) struct Report {
    tests: Vec<Test>,
}

#[derive(Deserialize)]
struct Test {
    name: String,
    code: Option<String>,
    #[serde(default)]
    metrics: BTreeMap<String, Value>,
}

impl Report {
    pub fn into_draft(self) -> Result<Draft, Problem> {
        let mut draft = Draft::default();
        for (index, Test { name, code, metrics }) in self.tests.into_iter().enumerate() {
            let outcome = match code.as_deref().unwrap_or("PASS") {
                "UNSUPPORTED" | "SKIPPED" | "EXCLUDED" => Ok(()),
                // What is no number, such as `hash`, is no measurement.
                "PASS" | "FLAKYPASS" | "XFAIL" | "FIXED" => {
                    let mut numbers = metrics.iter().filter_map(|(metric, value)| Some((metric, value.as_f64()?)));
                    numbers.try_for_each(|(metric, value)| draft.add(&name, None, metric, value))
                }
                code => draft.fail(&name, None, &format!("lit reports {code}")),
            };
            outcome.map_err(|problem| format!("tests[{index}]: {problem}"))?;
        }
        Ok(draft)
    }
}
