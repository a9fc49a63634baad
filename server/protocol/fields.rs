//! The fields of a run. Each checks itself while it is read, so that an error carries its path and line.

use std::fmt;

use jiff::Timestamp;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use utoipa::ToSchema;

use crate::model::limits;

/// Up to 1,000 bytes. Spaces around a name are dropped, or `"O3 "` would start a history of its own.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String")]
pub(crate) struct Name(pub String);

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(name: String) -> Result<Name, String> {
        let trimmed = name.trim();
        limits::check_name(trimmed)?;
        Ok(Name(if trimmed.len() == name.len() { name } else { trimmed.to_owned() }))
    }
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String")]
pub(crate) struct Text(pub String);

impl TryFrom<String> for Text {
    type Error = String;

    fn try_from(text: String) -> Result<Text, String> {
        limits::check_text(&text).map(|()| Text(text))
    }
}

/// RFC 3339, or any other way in which `git log` prints a moment.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String")]
pub(crate) struct Time(pub Timestamp);

impl TryFrom<String> for Time {
    type Error = String;

    fn try_from(text: String) -> Result<Time, String> {
        let text = text.trim();
        text.parse()
            .or_else(|_| Timestamp::strptime("%Y-%m-%d %H:%M:%S %z", text))
            .or_else(|_| Timestamp::strptime("%a %b %e %H:%M:%S %Y %z", text))
            .or_else(|_| jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text))
            .map(Time)
            .map_err(|_| {
                format!("\"{text:.60}\" is not a date with a time and a zone; write it like 2024-06-20T09:00:00Z")
            })
    }
}

/// A list that is refused as soon as it passes its limit, and not once it has filled the memory.
#[derive(Serialize)]
#[serde(transparent)]
pub(crate) struct AtMost<T, const LIMIT: usize>(pub Vec<T>);

impl<T, const LIMIT: usize> AtMost<T, LIMIT> {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'de, T: Deserialize<'de>, const LIMIT: usize> Deserialize<'de> for AtMost<T, LIMIT> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(AtMost(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>, const LIMIT: usize> Visitor<'de> for AtMost<T, LIMIT> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(item) = list.next_element()? {
            if self.0.len() == LIMIT {
                return Err(de::Error::custom(format!("the list passes its limit of {LIMIT} entries")));
            }
            self.0.push(item);
        }
        Ok(self)
    }
}

/// A list rather than a map, because a map would silently keep one of two values with the same name.
#[derive(Default)]
pub(super) struct Metrics(pub Vec<(Name, Samples)>);

/// A value, or several samples of it.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it describes `Samples`, which is read by hand")]
pub(super) enum Values {
    One(f64),
    Many(Vec<f64>),
}

impl Serialize for Metrics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, samples)| (name, samples)))
    }
}

impl<'de> Deserialize<'de> for Metrics {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Metrics, D::Error> {
        deserializer.deserialize_map(Metrics::default())
    }
}

impl<'de> Visitor<'de> for Metrics {
    type Value = Metrics;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object from metrics' names to their values")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Metrics, A::Error> {
        while let Some(entry) = map.next_entry()? {
            if self.0.len() == limits::METRICS_PER_RUN {
                return Err(de::Error::custom(format!("holds more than {} metrics", limits::METRICS_PER_RUN)));
            }
            self.0.push(entry);
        }
        let mut names = Vec::from_iter(self.0.iter().map(|(name, _)| (name.0.len(), &name.0)));
        names.sort_unstable();
        match names.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(de::Error::custom(format!("`{}` appears twice; give its samples as a list", pair[0].1))),
            None => Ok(self),
        }
    }
}

/// A number, or a list of them.
pub(super) struct Samples(pub Vec<f64>);

impl Serialize for Samples {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SamplesOf(&self.0).serialize(serializer)
    }
}

/// Borrowed [`Samples`], for writing only.
pub(super) struct SamplesOf<'a>(pub &'a [f64]);

impl Serialize for SamplesOf<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            [value] => Sample(*value).serialize(serializer),
            values => serializer.collect_seq(values.iter().copied().map(Sample)),
        }
    }
}

impl<'de> Deserialize<'de> for Samples {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Samples, D::Error> {
        deserializer.deserialize_any(SamplesVisitor)
    }
}

struct SamplesVisitor;

impl SamplesVisitor {
    fn one<E: de::Error>(number: Option<serde_json::Number>) -> Result<Samples, E> {
        let number = number.ok_or_else(|| E::custom("is not finite"))?;
        Ok(Samples(vec![Sample::try_from(number).map_err(E::custom)?.0]))
    }
}

impl<'de> Visitor<'de> for SamplesVisitor {
    type Value = Samples;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number without quotes, or a list of numbers")
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Samples, E> {
        Self::one(Some(value.into()))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Samples, E> {
        Self::one(Some(value.into()))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Samples, E> {
        Self::one(serde_json::Number::from_f64(value))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Samples, A::Error> {
        let AtMost(samples) = AtMost::<Sample, { limits::SAMPLES_PER_VALUE }>(Vec::new()).visit_seq(list)?;
        if samples.is_empty() {
            return Err(de::Error::custom("is an empty list; give a sample or leave the metric out"));
        }
        Ok(Samples(samples.into_iter().map(|sample| sample.0).collect()))
    }
}

#[derive(Deserialize)]
#[serde(try_from = "serde_json::Number")]
struct Sample(f64);

impl TryFrom<serde_json::Number> for Sample {
    type Error = String;

    fn try_from(number: serde_json::Number) -> Result<Sample, String> {
        let value = number.as_f64().filter(|value| *value == 0.0 || limits::MAGNITUDE.contains(&value.abs()));
        let value = value.ok_or_else(|| format!("{number} is outside the magnitudes {:?}", limits::MAGNITUDE))?;
        if number.as_i128().is_some_and(|integer| integer != value as i128) {
            return Err(format!("{number} is beyond 2^53 and could not be stored exactly"));
        }
        Ok(Sample(value))
    }
}

impl Serialize for Sample {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let integer = self.0 as i64;
        if integer < i64::MAX && (integer as f64).to_bits() == self.0.to_bits() {
            serializer.serialize_i64(integer)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}
