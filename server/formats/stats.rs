//! LLVM's `-stats-json` file: one flat object from `pass.Counter` to a number.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::json;

use crate::model::limits;
use crate::protocol::Overrides;

pub(crate) fn read_stats(bytes: &[u8]) -> Result<BTreeMap<String, f64>> {
    // A compiler that counted nothing may leave the file empty.
    let stats = if bytes.trim_ascii().is_empty() { BTreeMap::new() } else { super::read_json::<Statistics>(bytes)?.0 };
    if !stats.is_empty() {
        // Counters that a server would refuse must fail this one file now, and not the whole run later.
        let run = json!({"commit": {"hash": "-"}, "results": [{"benchmark": "-", "metrics": stats}]});
        super::read_runs(run.to_string().as_bytes(), &Overrides::default())?;
    }
    Ok(stats)
}

#[derive(Default)]
struct Statistics(BTreeMap<String, f64>);

impl<'de> Deserialize<'de> for Statistics {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Statistics, D::Error> {
        deserializer.deserialize_map(Statistics::default())
    }
}

impl<'de> Visitor<'de> for Statistics {
    type Value = Statistics;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object from counters' names to numbers")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Statistics, A::Error> {
        while let Some((name, value)) = map.next_entry::<String, f64>()? {
            limits::check_name(&name).map_err(|problem| de::Error::custom(format!("a counter's name {problem}")))?;
            // LLVM repeats a key when two source files each define the statistic.
            *self.0.entry(name.trim().into()).or_default() += value;
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_key_is_summed_and_a_bad_value_is_named() {
        assert_eq!(read_stats(br#"{"a.N": 2, "b.N": 1, "a.N": 3}"#).unwrap()["a.N"], 5.0);
        assert!(read_stats(br#"{"a.N": "many"}"#).unwrap_err().to_string().starts_with("a.N: "));
        assert_eq!(read_stats(br#"{" a.N": 1, "a.N": 2}"#).unwrap()["a.N"], 3.0);
        for refused in [r#"{"time.pass.wall": -1e-6}"#, r#"{"a.N": 1e-200}"#] {
            read_stats(refused.as_bytes()).expect_err(refused);
        }
    }
}
