//! A git repository whose compiler is a shell script, with a suite and settings for it.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::harness::{COMMAND_TIMEOUT, execute, execute_with};

const SETTINGS: &str = r#"
[projects.p]
repository = "repo"
build = "sh build.sh"
poll_seconds = 1
precision_seconds = 1
explain = false

[projects.p.configs.O2]
suite = "suite"
inputs = "*.c"
command = ["sh", "{checkout}/built.sh", "{input}", "{output}", "{stats}"]
"#;

const INPUTS: [(&str, &str); 4] = [
    ("app/main.c", "0123456789"),
    ("app/sub dir/it's.c", "01234"),
    ("lib/lib.c", "012"),
    ("lib/notes.txt", "no input"),
];

/// Returns the compiler's script. The script runs `prologue`, writes its input `copies` times, and reports that number
/// as a counter. A fourth argument overrides `copies`.
fn compiler(copies: u32, prologue: &str) -> String {
    let work = r#"for i in $(seq $n); do cat "$1"; done > "$2"; echo "{\"cc.NumCopies\": $n}" >> "$3""#;
    format!("{prologue}\nn=${{4:-{copies}}}; {work}\n")
}

pub struct ToyProject(TempDir);

impl ToyProject {
    pub fn new() -> ToyProject {
        let toy = ToyProject(tempfile::Builder::new().prefix("toy $HOME ").tempdir().unwrap());
        toy.write("optrack.toml", SETTINGS);
        for (name, text) in INPUTS {
            toy.write(&format!("suite/{name}"), text);
        }
        toy.write("repo/build.sh", "cp cc.sh built.sh");
        toy.write("repo/.gitignore", "built.sh");
        toy.git(&["init", "--initial-branch=main"]);
        toy
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    /// Writes an executable shell script.
    pub fn script(&self, name: &str, text: &str) {
        self.write(&format!("{name}.text"), &format!("#!/bin/sh\n{text}\n"));
        // A child process writes the script. If this process had the file open, another test's fork could inherit it,
        // and running the script would fail with "text file busy".
        execute(Command::new("install").arg(self.path(&format!("{name}.text"))).arg(self.path(name))).success();
        std::fs::remove_file(self.path(&format!("{name}.text"))).unwrap();
    }

    /// `PATH`, with the folder `bin` first.
    pub fn search_path(&self) -> String {
        format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap())
    }

    pub fn replace_in_settings(&self, old: &str, new: &str) {
        assert!(self.read("optrack.toml").contains(old));
        self.write("optrack.toml", &self.read("optrack.toml").replace(old, new));
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Adds lines to the settings of the project, and to those of its config.
    pub fn add_settings(&self, project: &str, config: &str) {
        let settings = self.read("optrack.toml").replace("poll_seconds = 1", &format!("poll_seconds = 1\n{project}"));
        self.write("optrack.toml", &format!("{settings}{config}\n"));
    }

    /// Returns shell code that creates the file `waiting`, and then waits until the test calls [`Self::resume`]. The
    /// code gives up after ten minutes, or when the test's folder is removed.
    pub fn pause(&self) -> String {
        self.write("paused", "");
        let [paused, waiting] = ["paused", "waiting"].map(|name| self.path(name).display().to_string());
        format!("touch '{waiting}'; for tenth in $(seq 6000); do [ -e '{paused}' ] || break; sleep 0.1; done")
    }

    pub fn resume(&self) {
        std::fs::remove_file(self.path("paused")).unwrap();
    }

    /// Makes a whole history at once, oldest first. A commit of no copies does not build.
    pub fn history(&self, copies: impl IntoIterator<Item = u32>) -> Vec<String> {
        let data = |text: &str| format!("data {}\n{text}\n", text.len());
        let mut stream = String::new();
        for (copies, index) in copies.into_iter().zip(0..) {
            let build = if copies == 0 { "exit 1" } else { "cp cc.sh built.sh" };
            stream +=
                &format!("commit refs/heads/main\ncommitter Ann <ann@example.org> {} +0000\n", 1_700_000_000 + index);
            stream += &data(&format!("Commit {index}"));
            for (name, text) in [("build.sh", build), ("cc.sh", &compiler(copies, ""))] {
                stream += &format!("M 644 inline {name}\n{}", data(text));
            }
        }
        self.write("history", &stream);
        let input = std::fs::File::open(self.path("history")).unwrap();
        let mut git = Command::new("git");
        execute_with(git.current_dir(self.path("repo")).args(["fast-import", "--quiet"]), input, COMMAND_TIMEOUT)
            .success();
        self.git(&["reset", "--hard"]);
        self.git(&["rev-list", "--reverse", "main"]).lines().map(String::from).collect()
    }

    pub fn git(&self, args: &[&str]) -> String {
        let mut git = Command::new("git");
        git.current_dir(self.path("repo")).env("GIT_CONFIG_GLOBAL", "/dev/null");
        execute(git.args(["-c", "user.name=Ann", "-c", "user.email=ann@example.org"]).args(args))
            .success()
            .trim()
            .into()
    }

    pub fn edit(&self, copies: u32, prologue: &str) {
        self.write("repo/cc.sh", &compiler(copies, prologue));
    }

    pub fn commit(&self, copies: u32, prologue: &str) -> String {
        self.edit(copies, prologue);
        self.git(&["add", "."]);
        self.git(&["commit", "--allow-empty", "-m", &format!("Copy {copies} times")]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// Returns shell code that starts a sleeping process, writes its id to the file `pid`, and waits for that process.
    pub fn hang(&self) -> String {
        format!("echo stuck >&2; sleep 600 & echo $! > '{0}.new'; mv '{0}.new' '{0}'; wait", self.path("pid").display())
    }

    /// Whether the process that [`ToyProject::hang`] started is running. A zombie has no command line.
    pub fn is_hanging(&self) -> bool {
        let pid = std::fs::read_to_string(self.path("pid")).unwrap_or("none".into());
        std::fs::read(format!("/proc/{}/cmdline", pid.trim())).is_ok_and(|line| line.starts_with(b"sleep"))
    }
}
