//! An experiment compares two sides whose compilers, configs or arguments are meant to differ.

use super::pair::{ComparedRun, Pair};
use crate::model::{FileList, setup_key, short_hash};

impl Pair<'_> {
    fn differs_in(&self, key: &str) -> bool {
        self.from.setup.get(key) != self.to.setup.get(key)
    }

    fn has_other_commands(&self) -> bool {
        let are_two_compilers = [self.from, self.to].iter().all(|side| side.setup.contains_key(setup_key::COMPILER));
        self.from.stream.config != self.to.stream.config || (are_two_compilers && self.differs_in(setup_key::COMPILER))
    }

    /// Whether the experiment explains that the two setups differ in `key`.
    pub(super) fn is_meant_to_differ_in(&self, key: &str) -> bool {
        match key {
            setup_key::ARGUMENTS => true,
            setup_key::COMMANDS | setup_key::COMPILER => self.has_other_commands(),
            // Other commands name other tools, but a tool that both sides have must still be the same.
            setup_key::TOOLCHAIN if self.has_other_commands() => {
                let [old, new] = [self.from, self.to].map(|side| side.setup.get(key).map_or("", String::as_str));
                FileList::read(old).replaced(&FileList::read(new)).is_empty()
            }
            _ => false,
        }
    }

    /// Returns what to call the two sides, if they are an experiment. `hashes` are those of their commits.
    pub(super) fn experiment(&self, hashes: [&str; 2]) -> Option<[String; 2]> {
        if !self.has_other_commands() && !self.differs_in(setup_key::ARGUMENTS) {
            return None;
        }
        let name = |side: ComparedRun, hash: &str| {
            let mut name = side.setup.get(setup_key::COMPILER).map_or(short_hash(hash), String::as_str).to_owned();
            if self.from.stream.config != self.to.stream.config {
                name += &format!(" in {}", side.stream.config);
            }
            if let Some(arguments) = side.setup.get(setup_key::ARGUMENTS) {
                name += &format!(" plus {arguments}");
            }
            name
        };
        Some([name(self.from, hashes[0]), name(self.to, hashes[1])])
    }
}
