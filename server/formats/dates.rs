//! Reads dates and times as tables and other tools write them. A time without a zone is taken as UTC.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;

use super::draft::Problem;
use crate::protocol;

const DAYS: [&str; 8] =
    ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d-%b-%Y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"];
/// A date is read in either of these formats, unless they give two different days.
const AMBIGUOUS_DAYS: [&str; 2] = ["%m/%d/%Y", "%d/%m/%Y"];
const CLOCKS: [&str; 5] = ["", " %H:%M:%S%.f", " %H:%M", " %I:%M:%S %p", " %I:%M %p"];
/// Smaller numbers are more likely days, as spreadsheets count them, or `YYYYMMDD`.
const MIN_SECONDS: i128 = 100_000_000;
const UNITS_PER_SECOND: [i128; 4] = [1, 1_000, 1_000_000, 1_000_000_000];

pub(super) fn read(text: &str) -> Result<Timestamp, Problem> {
    let text = text.trim();
    let wrong = |why: &str| format!("\"{text:.60}\" {why}; write it like 2024-06-20T09:00:00Z");
    if text.parse::<f64>().is_ok() {
        return since_1970(text).ok_or_else(|| wrong("is no whole count of seconds or their parts since 1970"));
    }
    if let Ok(protocol::Time(time)) = text.to_owned().try_into() {
        return Ok(time);
    }
    let as_in = |day: &str| {
        let fields = CLOCKS.iter().find_map(|clock| jiff::fmt::strtime::parse(format!("{day}{clock}"), text).ok())?;
        let date = fields.to_date().ok().filter(|date: &Date| date.year() >= 1970)?;
        Some(date.to_datetime(fields.to_time().unwrap_or(Time::midnight())))
    };
    let civil = match AMBIGUOUS_DAYS.map(as_in) {
        [Some(one), Some(other)] if one != other => return Err(wrong("may start with the day or with the month")),
        [one, other] => one.or(other).or(text.parse::<DateTime>().ok()).or_else(|| DAYS.into_iter().find_map(as_in)),
    };
    civil.and_then(|civil| Offset::UTC.to_timestamp(civil).ok()).ok_or_else(|| wrong("is no date"))
}

/// Reads a count of seconds, or of their thousandths, millionths or billionths. The size of each number tells its unit,
/// since one column may mix units.
fn since_1970(text: &str) -> Option<Timestamp> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let count: i128 = whole.parse().ok()?;
    let mut candidates = UNITS_PER_SECOND.into_iter().map(|per_second| count / per_second);
    let seconds = candidates.find(|seconds| (MIN_SECONDS..1000 * MIN_SECONDS).contains(seconds))?;
    Timestamp::from_second(seconds as i64).ok()
}

#[cfg(test)]
mod tests {
    use super::read;

    #[test]
    fn every_spelling_gives_the_same_moment_or_says_why_not() {
        for text in [
            "1718874000",
            "1718874000.25",
            "1718874000123",
            "1718874000123456789",
            "2024-06-20T11:00:00+02:00",
            "2024-06-20 09:00",
            "2024-06-20T09:00:00.000",
            "2024/06/20 09:00:00",
            "20.06.2024 09:00",
            "6/20/2024 9:00 AM",
            "20/06/2024 09:00:00",
            "20-Jun-2024 09:00",
            "June 20, 2024 09:00",
        ] {
            assert_eq!(read(text).map(|time| time.as_second()), Ok(1_718_874_000), "{text}");
        }
        for (text, why) in
            [("06/07/2024", "day or"), ("1.71887E+12", "whole"), ("45463", "whole"), ("20.06.24", "no date")]
        {
            assert!(read(text).unwrap_err().contains(why), "{text}");
        }
    }
}
