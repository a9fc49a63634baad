//! Makes binary outputs readable, through the tools that are installed on the server. These functions block.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use crate::analysis::output::{as_assembly, is_bitcode};
use crate::measure::{ProcessLimits, find_llvm_tool, run_tool};

const SECONDS: u64 = 30;
const MEMORY_MIB: u64 = 2048;
const INPUT: &str = "output";

/// Runs `program` with its `options` on a file that holds `bytes`, and returns what it prints.
fn run_on(bytes: &[u8], program: PathBuf, options: &[&str]) -> Result<Vec<u8>> {
    let folder = tempfile::Builder::new().prefix("optrack-").tempdir()?;
    std::fs::write(folder.path().join(INPUT), bytes)?;
    let name = program.file_name().unwrap_or_default().display().to_string();
    let arguments = options.iter().chain([&INPUT]).map(OsString::from);
    let command = Vec::from_iter([program.into_os_string()].into_iter().chain(arguments));
    let run = run_tool(&command, folder.path(), ProcessLimits::new(SECONDS, Some(MEMORY_MIB)));
    tokio::runtime::Handle::current().block_on(run)?.map_err(|failure| anyhow!("{name} {failure}"))
}

/// Returns any other content as it is.
pub(super) fn bitcode_as_text(content: Vec<u8>) -> Result<Vec<u8>> {
    if !is_bitcode(&content) {
        return Ok(content);
    }
    let program =
        find_llvm_tool("llvm-dis").context("they are bitcode, and `llvm-dis` is not installed on the server")?;
    run_on(&content, program, &["-o", "-"])
}

/// llvm-objdump is preferred, because it reads the code of every processor.
pub(super) fn disassemble(object: &[u8], symbol: &str) -> Result<String> {
    let (program, selection) = match find_llvm_tool("llvm-objdump") {
        Some(program) => (program, format!("--disassemble-symbols={symbol}")),
        None => {
            let program = which::which("objdump").ok();
            (
                program.context("neither `llvm-objdump` nor `objdump` is installed on the server")?,
                format!("--disassemble={symbol}"),
            )
        }
    };
    let listing = run_on(object, program, &[&selection, "--reloc", "--no-show-raw-insn"])?;
    Ok(as_assembly(symbol, &String::from_utf8_lossy(&listing)))
}
