//! One module for each command, and the flags that several share.

pub mod bench;
pub mod check;
pub mod completions;
mod flags;
pub mod health;
pub mod matches;
pub mod perft;
pub mod play;
pub mod proto;
pub mod replay;
pub mod serve;
pub mod tournament;
pub mod train;
pub mod typed_flags;

use indicatif::{ProgressBar, ProgressStyle};

/// The end of a command's `--help`.
pub fn examples(lines: &[&str]) -> String {
    let heading = if lines.len() == 1 { "Example:" } else { "Examples:" };
    format!("{heading}\n  {}", lines.join("\n  "))
}

/// A bar on stderr, drawn only if that is a terminal.
fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left");
    ProgressBar::new(length).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
