//! Tells the flags on the command line from those that a variable or a default has set.

use clap::ArgMatches;
use clap::parser::ValueSource;
use tracing::warn;

/// Why `--move-time` has no effect on a player that cannot be told a time.
pub(crate) const ON_UNTIMED_PROGRAM: &str =
    "on a legacy program, unless we start it with {seconds}";

/// Knows which flags are on the command line. Such a flag gets a warning if it has no effect. A
/// variable gets none, since it may be meant for another command.
///
/// A flag's id is the name of its field, such as `move_time` for `--move-time`.
pub(crate) struct ExplicitFlags<'a> {
    matches: &'a ArgMatches,
}

impl<'a> ExplicitFlags<'a> {
    /// `matches` are those of the subcommand that runs, which include the global flags.
    pub fn new(matches: &'a ArgMatches) -> Self {
        Self { matches }
    }

    /// Whether the flag with this id is on the command line.
    pub fn contains(&self, id: &str) -> bool {
        self.matches.value_source(id) == Some(ValueSource::CommandLine)
    }

    /// A flag's values before they were parsed, whether the command line or a variable gave them.
    pub fn raw_values(&self, id: &str) -> Vec<String> {
        let Some(values) = self.matches.get_raw(id) else { return Vec::new() };
        values.map(|value| value.to_string_lossy().into_owned()).collect()
    }

    /// Warns that each of these flags has no effect, if it is on the command line. `situation` ends
    /// the sentence, as in "beside --nodes".
    pub fn warn_no_effect(&self, ids: &[&str], situation: &str) {
        for id in ids {
            if self.contains(id) {
                warn!("--{} has no effect {situation}", id.replace('_', "-"));
            }
        }
    }
}
