//! Relates the files and lines in a compiler's debug information to its repository.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::repository::Repository;
use crate::model::ChangedLines;

/// The files of a checkout that git tracks.
#[derive(Default)]
pub(crate) struct TrackedFiles {
    checkout: PathBuf,
    paths: HashSet<String>,
}

impl TrackedFiles {
    /// A folder that is no checkout has no tracked files.
    pub(crate) async fn of(checkout: &Path) -> TrackedFiles {
        let list = Repository::at(checkout).run(&["ls-files", "-z"]).await.unwrap_or_default();
        let paths = list.split_terminator('\0').map(String::from).collect();
        TrackedFiles { checkout: checkout.canonicalize().unwrap_or_default(), paths }
    }

    /// Returns the path within the repository of a file that debug information names. A relative path is taken to start
    /// at the checkout, as it does with `-ffile-prefix-map`.
    pub(crate) fn locate(&self, file: &str) -> Option<String> {
        let absolute = path_clean::clean(self.checkout.join(file));
        self.paths.get(absolute.strip_prefix(&self.checkout).ok()?.to_str()?).cloned()
    }
}

impl Repository {
    /// Returns the lines of `files` that differ between two commits: those of the old commit, and those of the new.
    pub(crate) async fn changed_lines(&self, commits: [&str; 2], files: &[&str]) -> Result<[ChangedLines; 2]> {
        if files.is_empty() {
            return Ok(Default::default());
        }
        let options =
            "-c core.quotePath=false --literal-pathspecs diff-tree -r --patch --unified=0 --find-renames --no-prefix";
        let arguments = Vec::from_iter(options.split(' ').chain(commits).chain(["--"]).chain(files.iter().copied()));
        Ok(read_hunks(&self.run(&arguments).await?))
    }
}

fn read_hunks(diff: &str) -> [ChangedLines; 2] {
    let mut changed = <[ChangedLines; 2]>::default();
    for of_file in diff.split("\ndiff --git ") {
        // A file's header comes before its hunks, whose lines may look like a header's.
        let files = ["--- ", "+++ "].map(|start| of_file.lines().find_map(|line| line.strip_prefix(start)));
        for hunk in of_file.lines().filter_map(|line| line.strip_prefix("@@ ")) {
            for ((range, file), changed) in hunk.split(' ').zip(files).zip(&mut changed) {
                let range = range.trim_start_matches(['-', '+']);
                let (start, length) = range.split_once(',').unwrap_or((range, "1"));
                if let (Some(file), Ok(start), Ok(length @ 1..)) = (file, start.parse::<u32>(), length.parse::<u32>()) {
                    changed.entry(file.trim_end_matches('\t').into()).or_default().push(start..start + length);
                }
            }
        }
    }
    changed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hunks_give_the_lines_of_each_side() {
        let diff = "diff --git a b c\n--- a\n+++ b c\t\n@@ -3 +3,2 @@ f()\n--- x\n+y\n+z\n@@ -9,0 +11 @@\n+w\n@@ -20,2 +21,0 @@\n";
        let [old, new] = read_hunks(diff);
        assert_eq!(old, [("a".into(), vec![3..4, 20..22])].into());
        assert_eq!(new, [("b c".into(), vec![3..5, 11..12])].into());
    }
}
