//! A folder of result files, and `optrack` started in it.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use crate::harness::{CommandOutput, execute, optrack};

pub struct ResultFolder(TempDir);

impl ResultFolder {
    pub fn with(files: &[(&str, &str)]) -> ResultFolder {
        let folder = ResultFolder(TempDir::new().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    /// A copy of `tests/cases/results`.
    pub fn of_cases() -> ResultFolder {
        let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/results");
        let folder = ResultFolder::with(&[]);
        for entry in walkdir::WalkDir::new(&cases).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(&cases).unwrap().to_str().unwrap();
                folder.write(name, &std::fs::read_to_string(entry.path()).unwrap());
            }
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn optrack(&self, args: &str) -> CommandOutput {
        execute(optrack(self.0.path()).args(args.split(' ')))
    }

    pub fn json(&self, args: &str) -> Value {
        serde_json::from_str(&self.optrack(&format!("compare {args} --format json")).success()).unwrap()
    }

    /// Each value of a file, as `metric benchmark value`, and then its failures.
    pub fn values(&self, file: &str) -> Vec<String> {
        let comparison = self.json(&format!("{} {file}", file.split(' ').next().unwrap()));
        let list = |value: &Value| value.as_array().unwrap().clone();
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let mut values = Vec::new();
        for table in list(&comparison["tables"]) {
            let rows = list(&table["rows"]).into_iter().filter(|row| !row["to"].is_null());
            values
                .extend(rows.map(|row| format!("{} {} {}", text(&table["stat"]), text(&row["benchmark"]), row["to"])));
        }
        values.sort();
        values.extend(
            list(&comparison["failures"])
                .iter()
                .map(|failure| format!("{}: {}", text(&failure["benchmark"]), text(&failure["error"]))),
        );
        values
    }
}
