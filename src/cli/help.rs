//! The examples at the end of a command's `--help`.

/// Lists the command `lines` under a heading.
pub(super) fn examples(lines: &[&str]) -> String {
    let heading = if lines.len() == 1 { "Example:" } else { "Examples:" };
    format!("{heading}\n  {}", lines.join("\n  "))
}
