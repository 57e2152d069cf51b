//! The test harness that the Santorini assignment asks for.

fn main() -> std::process::ExitCode {
    turnwire::harness_main()
}
