//! The conditions of a run.

use std::collections::{BTreeMap, BTreeSet};

/// Any key is allowed; our workers write those in [`setup_key`].
pub(crate) type Setup = BTreeMap<String, String>;

pub(crate) mod setup_key {
    pub(crate) const METER: &str = "meter";
    pub(crate) const CPU: &str = "cpu";
    /// The digest of the inputs.
    pub(crate) const SUITE: &str = "suite";
    /// The digest of the files beside them.
    pub(crate) const SUITE_FILES: &str = "suite-files";
    pub(crate) const COMMANDS: &str = "commands";
    /// The arguments that an experiment has appended to the compiler's command.
    pub(crate) const ARGUMENTS: &str = "arguments";
    /// The compiler's command, where the compiler is not built from a commit.
    pub(crate) const COMPILER: &str = "compiler";
    /// A [`FileList`](super::FileList) of the tools that are the same for every commit.
    pub(crate) const TOOLCHAIN: &str = "toolchain";
    /// A [`FileList`](super::FileList) of what the compiler ran and loaded. A commit may add to it or take from it, so
    /// only the files that two runs share are compared.
    pub(crate) const LOADED: &str = "loaded";
}

/// Files with their digests, written `cc=1a2b3c4d, ld=5e6f7a8b`.
#[derive(Default)]
pub(crate) struct FileList<'a>(BTreeMap<&'a str, &'a str>);

impl<'a> FileList<'a> {
    pub(crate) fn write(digests: &BTreeMap<String, String>) -> String {
        Vec::from_iter(digests.iter().map(|(name, digest)| format!("{name}={digest}"))).join(", ")
    }

    pub(crate) fn read(text: &'a str) -> FileList<'a> {
        FileList(text.split(", ").filter_map(|entry| entry.rsplit_once('=')).collect())
    }

    /// The files that both lists have, but with different digests.
    pub(crate) fn replaced(&self, other: &FileList) -> Vec<&'a str> {
        let differs = |(name, digest): &(&&str, &&str)| other.0.get(**name).is_some_and(|its| its != *digest);
        self.0.iter().filter(differs).map(|(name, _)| *name).collect()
    }

    /// The files that differ, including those that only one list has.
    pub(crate) fn differences(&self, other: &FileList<'a>) -> BTreeSet<&'a str> {
        self.0.keys().chain(other.0.keys()).filter(|name| self.0.get(*name) != other.0.get(*name)).copied().collect()
    }

    pub(crate) fn add_all(&mut self, other: &FileList<'a>) {
        self.0.extend(&other.0);
    }
}
