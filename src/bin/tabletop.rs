//! The `railbird-tabletop` command.

fn main() -> std::process::ExitCode {
    tabletop::main(desktop::launch::detect_desktop_launch())
}
