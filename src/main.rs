//! The `life` program.

fn main() -> std::process::ExitCode {
    life::cli::main()
}
