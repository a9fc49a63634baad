//! A folder in which to capture builds, with a cache of its own and stand-ins for clang and cargo.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::harness::{CommandOutput, execute, optrack};

/// Notes its arguments in `calls`, and writes them as its IR. Fails on `broken.c`, and on the IR of `no-ir.c`.
const FAKE_CLANG: &str = r#"
[ "$1" = --version ] && { echo "Fake clang version VERSION"; exit; }
(IFS='|'; echo "$*") >> "${0%/*}/../calls"
case "$*" in
*broken.c*) echo 'broken.c:1: error' >&2; exit 7;;
*-emit-llvm*no-ir.c*) echo 'unknown flag' >&2; exit 1;;
*-emit-llvm*) while [ "$1" != -o ]; do text="$text$1|"; shift; done; printf %s "$text" > "$2";;
esac
"#;

pub struct CaptureFixture(TempDir);

impl CaptureFixture {
    /// The folder's name holds a space and a quote.
    pub fn new() -> CaptureFixture {
        CaptureFixture::named("it's a folder ")
    }

    pub fn named(prefix: &str) -> CaptureFixture {
        let fixture = CaptureFixture(tempfile::Builder::new().prefix(prefix).tempdir().unwrap());
        std::fs::create_dir(fixture.path("app")).unwrap();
        fixture
    }

    pub fn with_fake_clang() -> CaptureFixture {
        let fixture = CaptureFixture::new();
        fixture.fake_clang("clang-22", "22.1.0");
        fixture
    }

    pub fn fake_clang(&self, name: &str, version: &str) {
        self.program(name, &FAKE_CLANG.replace("VERSION", version));
    }

    /// Puts a shell script first on `PATH`.
    pub fn program(&self, name: &str, script: &str) {
        // A child process writes the script. If this process had the file open, another test's fork could inherit it,
        // and running the script would fail with "text file busy".
        let path = self.path("bin").join(name);
        std::fs::create_dir_all(self.path("bin")).unwrap();
        execute(Command::new("sh").args(["-c", r#"printf '#!/bin/sh\n%s' "$1" > "$0""#]).arg(&path).arg(script))
            .success();
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Runs in the folder `app`.
    pub fn optrack(&self, args: &[&str]) -> Command {
        let path = format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap());
        let mut command = optrack(&self.path("app"));
        command.args(args).env("PATH", path).env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    /// Captures a shell script into the folder `suite`.
    pub fn capture(&self, options: &[&str], script: &str) -> CommandOutput {
        execute(
            self.optrack(&["suite", "capture", "--out", "../suite"]).args(options).args(["--", "sh", "-ec", script]),
        )
    }

    pub fn suite(&self) -> Vec<String> {
        inputs(&self.path("suite"))
    }
}

/// The `.ll` files below `folder`, sorted.
pub fn inputs(folder: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let names = entries.map(|entry| entry.path().strip_prefix(folder).unwrap().to_str().unwrap().to_owned());
    names.filter(|name| name.ends_with(".ll")).collect()
}
