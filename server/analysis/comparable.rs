//! Whether runs of two setups can be compared in a metric.

use crate::model::{FileList, Metric, Setup, abridged_list, setup_key};

/// Older runs were stored without these keys, and are still compared with later runs.
const ADDED_KEYS: [&str; 3] = [setup_key::SUITE_FILES, setup_key::TOOLCHAIN, setup_key::LOADED];
/// Where the CPU had no model name, older runs recorded one of these as their `cpu`.
const ARCHITECTURES: [&str; 4] = ["aarch64", "arm", "riscv64", "powerpc64"];

/// The keys in which two setups are known to differ.
pub(super) fn differing_keys<'a>(a: &'a Setup, b: &'a Setup) -> impl Iterator<Item = &'a String> {
    let keys = a.keys().chain(b.keys().filter(|key| !a.contains_key(*key)));
    keys.filter(|key| differ(key, a.get(*key), b.get(*key)))
}

fn differ(key: &str, a: Option<&String>, b: Option<&String>) -> bool {
    match (a, b) {
        _ if a == b => false,
        (Some(a), Some(b)) if key == setup_key::LOADED => !FileList::read(a).replaced(&FileList::read(b)).is_empty(),
        (Some(a), Some(b)) if key == setup_key::CPU => {
            ARCHITECTURES.contains(&a.as_str()) == ARCHITECTURES.contains(&b.as_str())
        }
        (Some(_), Some(_)) => true,
        _ => !ADDED_KEYS.contains(&key),
    }
}

/// The [`differing_keys`] that affect `metric`.
pub(super) fn mismatched_keys<'a>(metric: Metric, a: &'a Setup, b: &'a Setup) -> impl Iterator<Item = &'a String> {
    differing_keys(a, b).filter(move |key| affects(key, metric.is_exact()))
}

fn affects(key: &str, is_exact: bool) -> bool {
    !(is_exact && [setup_key::METER, setup_key::CPU].contains(&key))
}

pub(super) fn describe_mismatch(key: &str, old: &Setup, new: &Setup) -> String {
    let [old, new] = [old, new].map(|setup| setup.get(key).map_or("not recorded", String::as_str));
    let [old_files, new_files] = [old, new].map(FileList::read);
    let files = match key {
        setup_key::TOOLCHAIN => Vec::from_iter(old_files.differences(&new_files)),
        setup_key::LOADED => old_files.replaced(&new_files),
        _ => Vec::new(),
    };
    if files.is_empty() {
        return format!("{key} ({old} → {new})");
    }
    format!("{key} ({})", abridged_list(files.iter().map(|name| name.split('@').next().unwrap_or_default())))
}

pub(crate) fn are_comparable(metric: Metric, a: &Setup, b: &Setup) -> bool {
    a == b || mismatched_keys(metric, a, b).next().is_none()
}

/// Whether two setups are comparable in every metric.
pub(crate) fn are_interchangeable(a: &Setup, b: &Setup) -> bool {
    a == b || differing_keys(a, b).next().is_none()
}

/// Whether runs of the two setups belong to one series, in every metric.
pub(crate) fn share_a_series(a: &Setup, b: &Setup) -> bool {
    let mut groups = SetupGroups::new(false);
    a == b || groups.number(a) == groups.number(b)
}

/// Numbers the setups of a history, so that only a commit can explain a step between two runs with the same number.
/// This is stricter than [`are_comparable`], because what one setup does not record may have changed.
pub(super) struct SetupGroups<'a> {
    is_exact: bool,
    groups: Vec<SetupGroup<'a>>,
}

struct SetupGroup<'a> {
    /// The keys and values that all setups of the group share.
    fixed: Vec<(&'a String, &'a String)>,
    /// The libraries that any setup of the group has loaded.
    loaded: FileList<'a>,
}

impl<'a> SetupGroups<'a> {
    /// `is_exact` says whether the groups are for exact metrics, which the meter and the CPU do not affect.
    pub(super) fn new(is_exact: bool) -> SetupGroups<'a> {
        SetupGroups { is_exact, groups: Vec::new() }
    }

    pub(super) fn number(&mut self, setup: &'a Setup) -> usize {
        let is_fixed = |(key, _): &(&String, &String)| *key != setup_key::LOADED && affects(key, self.is_exact);
        let fixed = Vec::from_iter(setup.iter().filter(is_fixed));
        let loaded = setup.get(setup_key::LOADED).map(|text| FileList::read(text)).unwrap_or_default();
        let found =
            self.groups.iter().rposition(|group| group.fixed == fixed && group.loaded.replaced(&loaded).is_empty());
        let number = found.unwrap_or(self.groups.len());
        if found.is_none() {
            self.groups.push(SetupGroup { fixed, loaded: FileList::default() });
        }
        self.groups[number].loaded.add_all(&loaded);
        number
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn setup(parts: &[(&str, &str)]) -> Setup {
        parts.iter().map(|&(key, value)| (key.into(), value.into())).collect()
    }

    #[test]
    fn a_new_library_is_the_commits_doing_and_a_replaced_one_is_not() {
        let setups = ["libc=1", "libc=1, libm=1", "libc=1", "libc=1, libm=2"].map(|files| setup(&[("loaded", files)]));
        let mut groups = SetupGroups::new(true);
        assert_eq!(setups.each_ref().map(|setup| groups.number(setup)), [0, 0, 0, 1]);
        assert!(are_interchangeable(&setups[0], &setups[1]) && !are_interchangeable(&setups[1], &setups[3]));
        assert_eq!(describe_mismatch("loaded", &setups[1], &setups[3]), "loaded (libm)");
    }

    #[test]
    fn runs_that_lack_the_toolchain_are_compared_but_share_no_series() {
        let old = setup(&[("cpu", "aarch64")]);
        let new = setup(&[("cpu", "Arm implementer 0x41 part 0xd0c"), ("toolchain", "cc=1")]);
        let mut groups = SetupGroups::new(true);
        assert!(are_interchangeable(&old, &new) && groups.number(&old) != groups.number(&new));
    }
}
