//! The `optrack` binary.
//!
//! It uses the system's allocator, so that two executions of `optrack opt` count the same instructions. mimalloc draws
//! random numbers.

fn main() -> std::process::ExitCode {
    optrack::run(std::env::args_os())
}
