//! The `turnwire` command.

fn main() -> std::process::ExitCode {
    turnwire::cli::main()
}
