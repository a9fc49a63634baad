//! A git repository with a copy of the optimizer, a part of the real suite, and the settings that track the copy.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::deadline::output_within;
use crate::slowdowns::Slowdown;

/// The slowdowns are planted in the optimizer as it was at this commit, so that they need not follow its code.
const OPTIMIZER_COMMIT: &str = "3d5b12137caa6caee9cd29da61a5397aa89f6743";

const INPUTS: [&str; 7] = [
    "lua/lvm.ll",
    "lua/lapi.ll",
    "lua/lgc.ll",
    "lua/lobject.ll",
    "zlib/deflate.ll",
    "zlib/gzread.ll",
    "bzip2/bzlib.ll",
];

const WORKSPACE: &str = r#"[workspace]
members = ["optimizer"]
resolver = "3"
package = { version = "0.1.0", edition = "2024", rust-version = "1.95", license = "MIT" }
lints.rust.unsafe_code = "deny"

[profile.release.package.optrack-opt]
debug = "line-tables-only"
"#;

/// The server builds a commit up to five times, so each tree's binary is kept, as a compiler cache would keep its objects.
const BUILD: &str = r#"set -e
binary=$1/$(git rev-parse 'HEAD^{tree}')
if [ ! -e "$binary" ]; then
  RUSTFLAGS="--remap-path-prefix=$PWD=." cargo build --release --offline --target-dir "$1/target"
  cp "$1/target/release/optrack-opt" "$binary"
fi
cp "$binary" opt
"#;

const SETTINGS: &str = r#"[projects.p]
repository = "repository"
build = BUILD_COMMAND
poll_seconds = 1
watch = { "instructions:u" = "0.5%" }
explain_seconds = 540

[projects.p.configs.opt]
suite = "suite"
command = ["{checkout}/opt", "-S", "-passes=dfa-jump-threading,slp-vectorizer", "{input}", "-o", "{output}"]
"#;

/// Runs a command that must succeed, and returns what it has printed.
pub fn execute(command: &mut Command) -> Result<String> {
    let output = output_within(command, Stdio::null(), Duration::from_secs(3600))?;
    ensure!(output.status.success(), "{:?} failed: {}", command.get_program(), String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().into())
}

pub struct Project {
    pub folder: PathBuf,
}

impl Project {
    /// `parent` keeps the builds for the next time.
    pub fn create(parent: &Path, real_suite: &Path) -> Result<Project> {
        let project = Project { folder: parent.join("project") };
        let builds = parent.join("builds");
        let repository = project.folder.join("repository");
        _ = std::fs::remove_dir_all(&project.folder);
        std::fs::create_dir_all(&repository)?;
        std::fs::create_dir_all(&builds)?;
        for input in INPUTS {
            let copy = project.suite().join(input);
            std::fs::create_dir_all(copy.with_file_name(""))?;
            std::fs::copy(real_suite.join(input), copy)?;
        }
        let archive = project.folder.join("optimizer.tar");
        let mut git = Command::new("git");
        git.current_dir(env!("CARGO_MANIFEST_DIR")).arg("archive").arg("--output").arg(&archive);
        execute(git.args([
            OPTIMIZER_COMMIT,
            "optimizer/src",
            "optimizer/benches",
            "optimizer/Cargo.toml",
            "Cargo.lock",
        ]))?;
        execute(Command::new("tar").current_dir(&repository).arg("-xf").arg(archive))?;
        std::fs::write(repository.join("Cargo.toml"), WORKSPACE)?;
        std::fs::write(repository.join("build.sh"), BUILD)?;
        let build = toml::Value::from(format!("sh build.sh {}", shlex::try_quote(&builds.to_string_lossy())?));
        std::fs::write(project.folder.join("optrack.toml"), SETTINGS.replace("BUILD_COMMAND", &build.to_string()))?;
        project.git(&["init", "--initial-branch=main"])?;
        project.git(&["add", "."])?;
        project.git(&["commit", "-m", "Start"])?;
        Ok(project)
    }

    pub fn suite(&self) -> PathBuf {
        self.folder.join("suite")
    }

    fn git(&self, arguments: &[&str]) -> Result<String> {
        let mut git = Command::new("git");
        git.current_dir(self.folder.join("repository")).env("GIT_CONFIG_GLOBAL", "/dev/null");
        execute(
            git.args(["-c", "user.name=optrack benchmark", "-c", "user.email=benchmark@example.org"]).args(arguments),
        )
    }

    /// Returns the commit's hash.
    pub fn commit(&self, slowdown: &Slowdown) -> Result<String> {
        let path = self.folder.join("repository/optimizer/src").join(slowdown.file);
        let source = std::fs::read_to_string(&path)?;
        let (before, rest) = source
            .split_once(slowdown.after)
            .with_context(|| format!("{} lacks `{}`", slowdown.file, slowdown.after))?;
        let code = slowdown.code.replace("black_box", "std::hint::black_box");
        std::fs::write(path, format!("{before}{}\n            {code}{rest}", slowdown.after))?;
        self.git(&["commit", "--all", "-m", &format!("Slow down {}", slowdown.function)])?;
        self.git(&["rev-parse", "HEAD"])
    }
}
