//! The `railbird` command.

fn main() -> std::process::ExitCode {
    railbird::cli::main()
}
