//! Starts a server, loads a history of the shape of LLVM's into it, and keeps serving it, for looking at the pages.
//!
//! `OPTRACK_BENCH_COMMITS` sets the history's length, and `OPTRACK_BENCH_PROGRAM` may name another build of optrack.

#[path = "../tests/service/llvm_shape.rs"]
mod llvm_shape;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use llvm_shape::{LlvmShape, file_name, hash};

const COMMITS: usize = 1000;
const LEAST_COMMITS: usize = 30;

#[tokio::main]
async fn main() -> Result<()> {
    let program = std::env::var_os("OPTRACK_BENCH_PROGRAM").map_or(env!("CARGO_BIN_EXE_optrack").into(), PathBuf::from);
    let commits = std::env::var("OPTRACK_BENCH_COMMITS").map_or(Ok(COMMITS), |text| text.parse())?;
    ensure!(commits >= LEAST_COMMITS, "the history needs at least {LEAST_COMMITS} commits");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pages");
    _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder)?;
    let optrack = |arguments: &str| {
        let mut command = Command::new(&program);
        command.current_dir(&folder).args(arguments.split(' ')).stdout(Stdio::piped());
        command
    };
    let token = String::from_utf8(optrack("token create --project llvm --scope submit,triage,queue").output()?.stdout)?;
    let mut server = optrack("serve --workers 0 --log-level warn").spawn()?;
    let mut line = String::new();
    BufReader::new(server.stdout.as_mut().context("no output")?).read_line(&mut line)?;
    let url = line.trim().strip_prefix("Listening on ").context("the server did not start")?;

    #[expect(deprecated, reason = "the program uses this provider too")]
    let provider = rustls::crypto::ring::default_provider();
    _ = provider.install_default();
    let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?;
    let shape = LlvmShape::new(commits);
    for commit in 1..=commits {
        let request = http.post(format!("{url}/api/v1/projects/llvm/runs")).bearer_auth(token.trim());
        request.body(shape.submission(commit)).send().await?.error_for_status()?;
    }
    println!("History: {url}/llvm\nToken:   {token}\nThe planted regressions:");
    for slowdown in &shape.regressions {
        let file = file_name(slowdown.benchmark, slowdown.file);
        println!("  {:.10} {} {file}", hash(slowdown.commit), slowdown.config);
    }
    println!("\nPress Ctrl-C to stop.");
    server.wait()?;
    Ok(())
}
