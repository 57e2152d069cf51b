//! Every flag can be set by a `TURNWIRE_` variable.

use clap::builder::BoolishValueParser;
use clap::{Arg, Command};

/// Gives each flag of `command`, and of every command below it, its variable.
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
