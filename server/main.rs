//! The `optrack` binary.

mod allocator;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

fn main() -> std::process::ExitCode {
    optrack::run(std::env::args_os())
}
