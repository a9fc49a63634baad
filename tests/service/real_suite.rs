//! `optrack suite build real` and `suite = "real"`, with stand-ins for clang and cargo; then the real suite itself.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::capture_fixture::{CaptureFixture, inputs};
use crate::database::Database;
use crate::harness::{ChildProcess, CommandOutput, Server, eventually, execute, optrack, pluck};
use crate::toy_compiler::ToyProject;

const BUILD: [&str; 3] = ["suite", "build", "real"];
const BENCHMARKS: [&str; 9] = ["bzip2", "lua", "lzma", "pcre2", "sqlite", "tree-sitter-c", "webp", "zlib", "zstd"];
/// Compiles one file for each dependency in the manifest.
const FAKE_CARGO: &str = r#"
echo "$*" >> "${0%/*}/../cargo-calls"
echo chatter
mkdir crate; cd crate; : > x.c
for name in $(sed -n '/^.dependencies/,$s/ = .*//p' ../Cargo.toml); do
    CARGO_PKG_NAME=$name $CC $CFLAGS -g -O1 -c "$(pwd -P)/x.c"
done
"#;

fn fixture_with_fakes() -> CaptureFixture {
    let fixture = CaptureFixture::with_fake_clang();
    fixture.program("cargo", FAKE_CARGO);
    fixture
}

fn build(fixture: &CaptureFixture, options: &[&str]) -> CommandOutput {
    execute(fixture.optrack(&BUILD).args(options).env("CFLAGS", "-DMINE"))
}

fn printed_folder(finished: CommandOutput) -> PathBuf {
    finished.success().strip_suffix('\n').unwrap().into()
}

#[test]
fn a_missing_tool_is_named() {
    let fixture = CaptureFixture::new();
    let without_system_tools = |args: &[&str]| execute(fixture.optrack(args).env("PATH", fixture.path("bin")));
    without_system_tools(&BUILD).assert_error("install clang 22");
    without_system_tools(&["suite", "capture", "--out", "x", "--", "make"]).assert_error("install clang 22");
    fixture.fake_clang("clang", "19.1.0");
    without_system_tools(&BUILD).assert_error("no cargo on PATH");
}

#[test]
fn the_suite_is_built_once_for_each_clang() {
    let fixture = fixture_with_fakes();
    fixture.fake_clang("clang", "19.1.0");
    let [first, second] = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| printed_folder(build(&fixture, &[])))).map(|thread| thread.join().unwrap())
    });
    assert!(
        first == second && first.starts_with(fixture.path("cache")) && first.to_str().unwrap().contains("clang-22.1.0")
    );
    assert_eq!(inputs(&first), BENCHMARKS.map(|name| format!("{name}/x.ll")));
    let flags = std::fs::read_to_string(first.join("lua/x.ll")).unwrap();
    assert!(flags.starts_with("-O1|-O2|-fno-slp-vectorize|-fno-vectorize|"), "{flags}");
    assert!(flags.ends_with("|../crate/x.c|"), "{flags}");
    assert_eq!(inputs(&fixture.path("cache")).len(), 9);
    assert!(!first.with_file_name("scratch").exists());

    assert_ne!(printed_folder(build(&fixture, &["--clang", "clang"])), first);
    assert_eq!(printed_folder(build(&fixture, &[])), first);
    assert_eq!(fixture.read("cargo-calls"), "build --locked --quiet\n".repeat(2));
}

#[tokio::test]
async fn a_failed_or_killed_build_leaves_no_suite() {
    let fixture = fixture_with_fakes();
    fixture.program("cargo", &format!("{FAKE_CARGO}echo 'no network' >&2; exit 101"));
    build(&fixture, &[]).assert_error("cargo ended with exit status: 101.\nno network");
    fixture.program("cargo", &FAKE_CARGO.replace("CARGO_PKG_NAME=", "[ $name = lzma-sys ] || CARGO_PKG_NAME="));
    build(&fixture, &[]).assert_error("lzma-sys compiled no C");
    assert_eq!(inputs(&fixture.path("cache")), [""; 0]);

    fixture.program("cargo", &format!(r#"{FAKE_CARGO}: > "${{0%/*}}/../stuck"; sleep 600"#));
    let running = ChildProcess::start(&mut fixture.optrack(&BUILD));
    eventually("the build is under way", async || fixture.path("stuck").exists()).await;
    drop(running);
    fixture.program("cargo", FAKE_CARGO);
    assert_eq!(inputs(&printed_folder(build(&fixture, &[]))), BENCHMARKS.map(|name| format!("{name}/x.ll")));
    assert_eq!(inputs(&fixture.path("cache")).len(), 9);
}

#[tokio::test]
async fn run_and_the_worker_find_the_suite_by_its_name() {
    let fixture = fixture_with_fakes();
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let settings = std::fs::read_to_string(toy.path("optrack.toml")).unwrap();
    toy.write("optrack.toml", &settings.replace("\"suite\"", "\"real\"").replace("*.c", "*.ll"));
    toy.commit(1, "");
    let in_toy = |args: &[&str]| {
        let mut command = fixture.optrack(args);
        command.current_dir(toy.folder());
        command
    };
    let serve = ["serve", "--listen", "127.0.0.1:0", "--database", &database.url];
    for args in [&["run"][..], &serve] {
        execute(&mut in_toy(args)).assert_error("run `optrack suite build real`");
    }
    build(&fixture, &[]).success();

    let runs: Value = serde_json::from_str(&execute(&mut in_toy(&["run"])).success()).unwrap();
    assert_eq!(pluck(&runs.get(0).unwrap_or(&runs)["results"], "benchmark"), json!(BENCHMARKS));
    let mut process = ChildProcess::start(&mut in_toy(&serve));
    let server = Server { url: process.read_until("Listening on").1, token: String::new(), process };
    eventually("the commit is measured", async || server.get("commits").await["commits"][0]["measured"] == true).await;
    let series = server.get("series?stat=cc.NumCopies&benchmark=sqlite").await;
    assert_eq!(pluck(&series["points"], "value"), json!([1.0]));
}

fn real_suite() -> PathBuf {
    std::env::var("OPTRACK_REAL_SUITE")
        .expect("OPTRACK_REAL_SUITE must hold what `optrack suite build real` prints")
        .into()
}

#[test]
#[ignore = "needs the real suite and llvm-link-22"]
fn each_library_of_the_real_suite_links() {
    assert_eq!(inputs(&real_suite().join("sqlite")), ["sqlite3.ll"]);
    for folder in BENCHMARKS.map(|name| real_suite().join(name)) {
        let mut link = Command::new("llvm-link-22");
        execute(link.current_dir(&folder).args(inputs(&folder)).args(["-o", "/dev/null"])).success();
    }
}

#[tokio::test]
#[ignore = "needs the real suite and opt-22"]
async fn real_ir_is_threaded_verified_and_compared() {
    const LIBRARIES: [&str; 3] = ["bzip2", "lzma", "sqlite"];
    let toy = ToyProject::new();
    let database = Database::sqlite();
    let server = Server::start(&database);
    std::fs::create_dir(toy.path("three")).unwrap();
    for name in LIBRARIES {
        std::os::unix::fs::symlink(real_suite().join(name), toy.path("three").join(name)).unwrap();
    }
    let script = r#""$0" opt -S -passes=dfa-jump-threading @flags "$1" -o "$2" -stats-json -info-output-file="$3" &&
        opt-22 -passes=verify -disable-output "$2""#;
    let command = json!(["sh", "-c", script, env!("CARGO_BIN_EXE_optrack"), "{input}", "{output}", "{stats}"]);
    let settings = "[projects.p]\nrepository = 'repo'\n[projects.p.configs.dfa]\nsuite = 'three'";
    toy.write("optrack.toml", &format!("{settings}\ncommand = {command}"));

    let files: usize = LIBRARIES.iter().map(|name| inputs(&real_suite().join(name)).len()).sum();
    let [on, off] = [true, false].map(|early_exit| {
        toy.write("repo/flags", &format!("-dfa-early-exit-heuristic={early_exit}"));
        let hash = toy.commit(1, "");
        let run = execute(optrack(toy.folder()).args(["run", "--rev", &hash, "-o", "run.json"]));
        // A file that the optimizer or the verifier refuses is a warning.
        assert_eq!((run.status, &*run.stderr), (0, ""));
        submit(&server, &toy.path("run.json"));
        hash
    });

    let query = format!("compare?from={on}&to={off}&stat=dfa-jump-threading.NumTransforms");
    let table = &server.get(&query).await["tables"][0];
    let page = server.page(&format!("/p/{query}")).await;
    let mut gain = 0.0;
    for name in LIBRARIES {
        let row = table["rows"].as_array().unwrap().iter().find(|row| row["benchmark"] == name).unwrap();
        let [from, to] = ["from", "to"].map(|side| row[side].as_f64().unwrap());
        assert!(from > 0.0 && to > 0.0, "{row}");
        gain += to - from;
        let shown = page.texts(".result tbody tr");
        assert!(shown.iter().any(|line| line.starts_with(&format!("{name} {from} {to} "))), "{shown:?}");
    }
    assert!(gain > 0.0);
    let sizes = server.page(&format!("/p/compare?from={on}&to={off}&stat=size-file&details=1")).await;
    assert_eq!(sizes.texts("tr.file").len(), files);
}

fn submit(server: &Server, file: &Path) {
    let submit = ["submit", "--project", "p", "--server", &server.url, "--token", &server.token];
    execute(optrack(Path::new("/")).args(submit).arg(file)).success();
}
