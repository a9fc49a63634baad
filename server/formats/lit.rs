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
        for (index, test) in self.tests.iter().enumerate() {
            test.add_to(&mut draft).map_err(|problem| format!("tests[{index}]: {problem}"))?;
        }
        Ok(draft)
    }
}

impl LitTest {
    fn add_to(&self, draft: &mut Draft) -> Result<(), Problem> {
        match self.code.as_deref().unwrap_or("PASS") {
            "UNSUPPORTED" | "SKIPPED" | "EXCLUDED" => {}
            "PASS" | "FLAKYPASS" | "XFAIL" | "FIXED" => {
                for (metric_name, value) in &self.metrics {
                    // A value that is not a number, such as `hash`, is not a measurement.
                    if let Some(number) = value.as_f64() {
                        draft.add(&self.name, None, metric_name, number)?;
                    }
                }
            }
            code => draft.fail(&self.name, None, &format!("lit reports {code}"))?,
        }
        Ok(())
    }
}
