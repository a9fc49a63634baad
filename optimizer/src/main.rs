//! The `optrack-opt` command.
//!
//! It uses the system's allocator. mimalloc draws random numbers, so no two executions would count the same instructions.

fn main() -> std::process::ExitCode {
    optrack_opt::run(std::env::args_os())
}
