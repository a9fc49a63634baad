//! The `optrack-opt` command.
//!
//! It uses the system's allocator, so that two executions count the same instructions. mimalloc draws random numbers.

fn main() -> std::process::ExitCode {
    optrack_opt::run(std::env::args_os())
}
