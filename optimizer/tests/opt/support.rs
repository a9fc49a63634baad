//! Runs our optimizer and LLVM's tools. The benchmark shares this file.

use std::ffi::OsStr;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use wait_timeout::ChildExt;

pub const OURS: &str = env!("CARGO_BIN_EXE_optrack-opt");
pub const DFA: &str = "-passes=dfa-jump-threading";
pub const STRUCTURIZE: &str = "-passes=structurizecfg";
pub const MOVE_TO_VALU: &str = "-run-pass=si-fix-sgpr-copies";
pub const NO_EARLY_EXIT: &str = "-dfa-early-exit-heuristic=false";

pub const SLP: &str = "-passes=slp-vectorizer";
pub const BOTH: &str = "-passes=dfa-jump-threading,slp-vectorizer";

/// Each target of the vectorizer, with the flags that choose it in either optimizer.
pub const VECTOR_TARGETS: [(&str, &[&str]); 4] = [
    ("SSE2", &["-mtriple=x86_64-linux-gnu"]),
    ("AVX2", &["-mtriple=x86_64-linux-gnu", "-mcpu=x86-64-v3"]),
    ("NEON", &["-mtriple=aarch64-linux-gnu"]),
    ("RISC-V V", &["-mtriple=riscv64-linux-gnu", "-mattr=+m,+f,+d,+v"]),
];

/// The flags under which every switch that can be threaded is threaded.
pub const UNLIMITED: [&str; 8] = [
    DFA,
    NO_EARLY_EXIT,
    "-dfa-max-path-length=1000",
    "-dfa-max-num-visited-paths=10000000",
    "-dfa-max-num-paths=1000000",
    "-dfa-cost-threshold=1000000",
    "-dfa-max-cloned-rate=1000000",
    "-dfa-max-out-use-blocks=1000000",
];

pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a command on `input`. `None` if it takes longer than `limit`, as a miscompiled loop would.
pub fn run_within(command: &mut Command, input: &str, limit: Duration) -> Option<Finished> {
    let [mut stdin, stdout, stderr] = [(); 3].map(|()| tempfile::tempfile().unwrap());
    stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind()).unwrap();
    command.stdin(stdin).stdout(stdout.try_clone().unwrap()).stderr(stderr.try_clone().unwrap());
    let mut child = command.spawn().unwrap_or_else(|cause| panic!("cannot start {command:?}: {cause}"));
    let Some(status) = child.wait_timeout(limit).unwrap() else {
        child.kill().and_then(|()| child.wait()).unwrap();
        return None;
    };
    let [stdout, stderr] = [stdout, stderr].map(|mut file| {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    });
    Some(Finished { code: status.code(), stdout, stderr })
}

pub fn run(command: &mut Command, input: &str) -> Finished {
    run_within(command, input, Duration::from_secs(300)).unwrap_or_else(|| panic!("{command:?} does not end"))
}

/// The standard output of a program that must succeed.
pub fn tool(program: impl AsRef<OsStr>, args: &[impl AsRef<OsStr>], input: &str) -> String {
    let mut command = Command::new(program);
    let finished = run(command.args(args), input);
    assert_eq!(finished.code, Some(0), "{command:?} failed:\n{}", finished.stderr);
    finished.stdout
}

pub fn execute(module: &str) -> String {
    tool("lli-22", &["-O0"], module)
}

/// The source line of each switch that an optimizer, ours or LLVM's, says it threads in a file.
pub fn threaded(optimizer: &str, flags: &[&str], file: &Path) -> Vec<String> {
    let mut command = Command::new(optimizer);
    let finished = run(command.args([DFA, "-disable-output", "-pass-remarks=dfa"]).args(flags).arg(file), "");
    assert_eq!(finished.code, Some(0), "{command:?} failed:\n{}", finished.stderr);
    finished
        .stderr
        .lines()
        .filter_map(|line| Some(line.strip_prefix("remark:")?.split(':').nth(1)?.to_owned()))
        .collect()
}

pub fn in_package(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The `.ll` files under a folder, sorted. There must be some.
pub fn ir_files(folder: &Path) -> Vec<PathBuf> {
    let paths = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let files: Vec<PathBuf> = paths.filter(|path| path.extension() == Some("ll".as_ref())).collect();
    assert!(!files.is_empty(), "no IR in {}", folder.display());
    files
}

/// A suite's benchmarks, each with its files.
pub fn programs(suite: &Path) -> Vec<(String, Vec<PathBuf>)> {
    let entries =
        walkdir::WalkDir::new(suite).min_depth(1).max_depth(1).sort_by_file_name().into_iter().map(Result::unwrap);
    let folders = entries.filter(|entry| entry.file_type().is_dir());
    folders.map(|folder| (folder.file_name().to_string_lossy().into_owned(), ir_files(folder.path()))).collect()
}

/// Returns the bundled programs except the GPU kernels, each linked into one module.
pub fn corpus() -> Vec<(String, String)> {
    let link = |files: Vec<PathBuf>| tool("llvm-link-22", &[vec!["-S".into()], files].concat(), "");
    programs(&in_package("../benchsuite"))
        .into_iter()
        .filter(|(name, _)| name != "gpu")
        .map(|(name, files)| (name, link(files)))
        .collect()
}

/// The counters of a run of our optimizer.
pub fn counters(input: &str, flags: &[&str]) -> std::collections::BTreeMap<String, u64> {
    let finished = run(Command::new(OURS).args(["-disable-output", "-stats-json"]).args(flags), input);
    serde_json::from_str(&finished.stderr).unwrap_or_else(|_| panic!("with {flags:?}: {}", finished.stderr))
}

/// Returns the input of `si-fix-sgpr-copies` for an OpenCL source. `flags` are for clang.
pub fn machine_ir(source: &str, flags: &[&str]) -> String {
    let for_gpu = ["-xcl", "--target=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-nogpulib", "-O2", "-w", "-S", "-emit-llvm"];
    let module = tool("clang-22", &[&for_gpu[..], flags, &["-", "-o-"]].concat(), source);
    tool("llc-22", &["-mcpu=gfx900", "-stop-before=si-fix-sgpr-copies"], &module)
}
