//! The test harness that the Santorini assignment asks for.

fn main() -> std::process::ExitCode {
    turnwire::cli::harness_main()
}
