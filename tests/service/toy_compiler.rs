//! A git repository whose compiler is a shell script, with a suite and settings for it.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::harness::finish;

const SETTINGS: &str = r#"
[projects.p]
repository = "repo"
build = "sh build.sh"
poll_seconds = 1

[projects.p.configs.O2]
suite = "suite"
inputs = "*.c"
command = ["sh", "{checkout}/built.sh", "{input}", "{output}", "{stats}"]
timeout_seconds = 3
"#;

const INPUTS: [(&str, &str); 4] = [
    ("app/main.c", "0123456789"),
    ("app/sub dir/it's.c", "01234"),
    ("lib/lib.c", "012"),
    ("lib/notes.txt", "no input"),
];

pub struct Toy(TempDir);

impl Toy {
    pub fn new() -> Toy {
        let toy = Toy(tempfile::Builder::new().prefix("toy $HOME ").tempdir().unwrap());
        toy.write("optrack.toml", SETTINGS);
        INPUTS.iter().for_each(|(name, text)| toy.write(&format!("suite/{name}"), text));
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

    pub fn git(&self, args: &[&str]) -> String {
        let mut git = Command::new("git");
        git.current_dir(self.path("repo")).env("GIT_CONFIG_GLOBAL", "/dev/null");
        finish(git.args(["-c", "user.name=Ann", "-c", "user.email=ann@example.org"]).args(args)).success().trim().into()
    }

    /// The compiler runs `prologue`, writes its input `copies` times, and counts them.
    pub fn edit(&self, copies: u32, prologue: &str) {
        let work = format!(
            r#"for i in $(seq {copies}); do cat "$1"; done > "$2"; echo '{{"cc.NumCopies": {copies}}}' >> "$3""#
        );
        self.write("repo/cc.sh", &format!("{prologue}\n{work}\n"));
    }

    pub fn commit(&self, copies: u32, prologue: &str) -> String {
        self.edit(copies, prologue);
        self.git(&["add", "."]);
        self.git(&["commit", "--allow-empty", "-m", &format!("Copy {copies} times")]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// Shell code that starts a grandchild, notes its id, and waits for it.
    pub fn hang(&self) -> String {
        format!("echo stuck >&2; sleep 600 & echo $! > '{0}.new'; mv '{0}.new' '{0}'; wait", self.path("pid").display())
    }

    /// Whether the process that [`Toy::hang`] started is running. A zombie has no command line.
    pub fn is_hanging(&self) -> bool {
        let pid = std::fs::read_to_string(self.path("pid")).unwrap_or("none".into());
        std::fs::read(format!("/proc/{}/cmdline", pid.trim())).is_ok_and(|line| line.starts_with(b"sleep"))
    }
}
