//! An LNT machine's fields, as the setup of its run.

use super::fields::{Fields, is_id, text};
use crate::formats::Omissions;
use crate::formats::draft::{Problem, checked_name};
use crate::formats::text::has_word;
use crate::model::{Setup, digest, limits};

/// A field with one of these words names a host or a moment. In a setup, such a field would make every run mismatch the
/// run before.
const VOLATILE_WORDS: [&str; 14] = [
    "hostname",
    "hostid",
    "nodename",
    "uname",
    "addr",
    "ip",
    "pid",
    "date",
    "time",
    "timestamp",
    "uptime",
    "boottime",
    "load",
    "loadavg",
];
/// The machine fields of LNT's own schemas. They keep their keys when there are too many fields for a setup.
const STANDARD_FIELDS: [&str; 3] = ["hardware", "os", "os_version"];
/// The key of the digest of the fields that do not fit. `lnt runtest compile` reports over a hundred.
const OTHER_FIELDS: &str = "other machine fields";

pub(super) fn setup(fields: &Fields, omissions: &mut Omissions) -> Result<Setup, Problem> {
    let mut setup = Setup::new();
    for (field, value) in fields.iter().filter(|(field, value)| !is_id(field) && !value.is_null()) {
        if has_word(field, &VOLATILE_WORDS) {
            omissions.add("machine fields that name a host or a moment", field);
            continue;
        }
        let value = text(value);
        limits::check_text(&value).map_err(|problem| format!("the machine's {field:.60} {problem}"))?;
        setup.insert(checked_name("name of a machine's field", field)?, value);
    }
    if setup.len() > limits::SETUP_KEYS {
        let (standard, others): (Setup, Setup) =
            setup.into_iter().partition(|(field, _)| STANDARD_FIELDS.contains(&field.as_str()));
        setup = standard;
        let others = digest(others.iter().flat_map(|(field, value)| [field, value]));
        setup.insert(OTHER_FIELDS.into(), format!("{others:.12}"));
    }
    Ok(setup)
}
