//! What a reader leaves out of a file, so that the user can be told.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::abridged_list;

/// The names of what was left out, grouped by the reason.
#[derive(Default)]
pub(crate) struct Omissions(BTreeMap<&'static str, BTreeSet<String>>);

impl Omissions {
    /// `reason` continues the words "Left out, being".
    pub fn add(&mut self, reason: &'static str, name: impl std::fmt::Display) {
        self.0.entry(reason).or_default().insert(format!("{:.200}", name.to_string()));
    }

    pub fn add_all(&mut self, other: Omissions) {
        for (reason, names) in other.0 {
            self.0.entry(reason).or_default().extend(names);
        }
    }

    /// A sentence for each reason.
    pub fn sentences(&self, source: impl std::fmt::Display) -> Vec<String> {
        let sentence = |(reason, names): (&&str, &BTreeSet<String>)| {
            format!("Left out of {source} ({}), being {reason}: {}.", names.len(), abridged_list(names))
        };
        self.0.iter().map(sentence).collect()
    }
}
