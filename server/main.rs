fn main() -> std::process::ExitCode {
    optrack::run(std::env::args_os())
}
