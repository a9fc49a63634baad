//! The JSON of `llvm-lit -o`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::draft::{Draft, Problem};

#[derive(Deserialize)]
pub(super) struct LitReport {
    tests: Vec<LitTest>,
}

#[derive(Deserialize)]
struct LitTest {
    name: String,
    code: Option<String>,
    #[serde(default)]
    metrics: BTreeMap<String, Value>,
}

impl LitReport {
    pub fn into_draft(self) -> Result<Draft, Problem> {
        let mut draft = Draft::default();
        for (index, LitTest { name, code, metrics }) in self.tests.into_iter().enumerate() {
            let outcome = match code.as_deref().unwrap_or("PASS") {
                "UNSUPPORTED" | "SKIPPED" | "EXCLUDED" => Ok(()),
                // A value that is not a number, such as `hash`, is not a measurement.
                "PASS" | "FLAKYPASS" | "XFAIL" | "FIXED" => {
                    let mut numbers =
                        metrics.iter().filter_map(|(metric_name, value)| Some((metric_name, value.as_f64()?)));
                    numbers.try_for_each(|(metric_name, value)| draft.add(&name, None, metric_name, value))
                }
                code => draft.fail(&name, None, &format!("lit reports {code}")),
            };
            outcome.map_err(|problem| format!("tests[{index}]: {problem}"))?;
        }
        Ok(draft)
    }
}
