//! Which flags a user typed.

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use tracing::warn;

/// Tells the flags that were typed from those that a variable set. A variable may be meant for
/// another command, so one that does not apply is ignored in silence.
///
/// It must be the first field of its struct, since clap takes each value away as it fills a field.
pub(crate) struct TypedFlags(ArgMatches);

impl TypedFlags {
    /// Whether the flag with this id is on the command line.
    pub fn has(&self, id: &str) -> bool {
        self.0.value_source(id) == Some(ValueSource::CommandLine)
    }

    /// A flag's values as they were given.
    pub fn raw(&self, id: &str) -> Vec<String> {
        let values = self.0.get_raw(id).into_iter().flatten();
        values.map(|value| value.to_string_lossy().into_owned()).collect()
    }

    /// If `is_unused`, warns that each of the flags `ids` that was typed has no effect, and `why`.
    pub fn warn_if(&self, is_unused: bool, ids: &[&str], why: &str) {
        for id in ids.iter().filter(|id| is_unused && self.has(id)) {
            warn!("--{} has no effect {why}", id.replace('_', "-"));
        }
    }
}

impl FromArgMatches for TypedFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0 = matches.clone();
        Ok(())
    }
}

/// It adds no flag of its own.
impl Args for TypedFlags {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}
