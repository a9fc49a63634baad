//! A compiler's counters. LLVM's `-stats-json` writes one flat object from `pass.Counter` to a number, and gcc's
//! `-fdump-statistics` writes a line for each counter.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Context, Result};
use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::json;

use crate::model::limits;
use crate::protocol::Overrides;

pub(crate) fn read_stats(bytes: &[u8]) -> Result<BTreeMap<String, f64>> {
    // A compiler that counted nothing may leave the file empty.
    let stats = match bytes.trim_ascii() {
        [] => BTreeMap::new(),
        [b'0'..=b'9', ..] => gcc_statistics(&String::from_utf8_lossy(bytes))?,
        _ => super::read_json::<Statistics>(bytes)?.0,
    };
    if !stats.is_empty() {
        // Counters that a server would refuse must fail this one file now, and not the whole run later.
        let run = json!({"commit": {"hash": "-"}, "results": [{"benchmark": "-", "metrics": stats}]});
        super::read_runs(run.to_string().as_bytes(), &Overrides::default())?;
    }
    Ok(stats)
}

/// Adds up lines such as `44 fre "RPO blocks" "main" 4`, which give a pass's number and name, a counter, perhaps a
/// function, and a count. That line counts towards `fre.RPO blocks`.
fn gcc_statistics(text: &str) -> Result<BTreeMap<String, f64>> {
    fn read_line(line: &str) -> Option<(&str, &str, f64)> {
        let (pass, rest) = line.split_once(' ')?.1.split_once(" \"")?;
        let (counter, _) = rest.split_once('"')?;
        Some((pass, counter, rest.rsplit_once(' ')?.1.parse().ok()?))
    }
    let mut stats = BTreeMap::new();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let (pass, counter, count) =
            read_line(line.trim()).with_context(|| format!("line {number} is not a line of gcc's statistics"))?;
        // A histogram has a line for each value, as in `RPO iterations == 15`, which would make thousands of counters.
        if counter.contains(" == ") {
            continue;
        }
        // A name that starts as LLVM's names do is known to be an exact counter.
        let mut counter = counter.replace('.', " ");
        if let Some(first) = counter.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        *stats.entry(format!("{}.{}", pass.trim_start_matches('*'), counter.trim())).or_default() += count;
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
    fn gccs_counters_are_summed_over_functions_and_instances_of_a_pass() {
        let dump = "26 ssa \"unused VAR_DECLs removed\" 1\n44 fre \"RPO blocks\" \"f\" 4\n\
            44 fre \"RPO iterations == 15\" \"f\" 1\n120 fre \"RPO blocks\" \"operator\"\" _x\" 3\n";
        let expected = [("fre.RPO blocks".into(), 7.0), ("ssa.Unused VAR_DECLs removed".into(), 1.0)];
        assert_eq!(read_stats(dump.as_bytes()).unwrap(), expected.into());
        assert!(read_stats(b"1 a \"b\" 2\n3 c").unwrap_err().to_string().starts_with("line 2 is not"));
    }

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
