//! What holds for the arguments of every command: how they may be typed, and their variables.

use std::any::TypeId;
use std::path::PathBuf;

use clap::builder::{BoolishValueParser, PathBufValueParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use tracing::warn;
use turnwire_arena::paths::expand_home;

/// Lets each word of a fixed list be in any letter case, and each path begin with `~`.
pub(crate) fn as_people_type(command: Command) -> Command {
    let relax = |argument: Arg| {
        if argument.get_value_parser().type_id() == TypeId::of::<PathBuf>() {
            argument.value_parser(PathBufValueParser::new().try_map(|path| expand_home(&path)))
        } else {
            argument.ignore_case(true)
        }
    };
    let relax_values = |argument: Arg| {
        if argument.get_action().takes_values() { relax(argument) } else { argument }
    };
    command.mut_args(relax_values).mut_subcommands(as_people_type)
}

/// Gives each flag of `command`, and of every command below it, its `TURNWIRE_` variable.
pub(crate) fn with_variables(command: Command) -> Command {
    command.mut_args(with_variable).mut_subcommands(with_variables)
}

fn with_variable(mut argument: Arg) -> Arg {
    let Some(long) = argument.get_long() else { return argument };
    let variable = format!("TURNWIRE_{}", long.replace('-', "_").to_uppercase());
    if !argument.get_action().takes_values() {
        argument = argument.value_parser(BoolishValueParser::new());
    }
    // An empty one counts as unset, which is how Compose passes those.
    let is_set = std::env::var_os(&variable).is_some_and(|value| !value.is_empty());
    if is_set { argument.env(variable) } else { argument }
}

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
