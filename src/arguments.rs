//! What holds for the arguments of every command: how they may be typed, and their variables.

use std::any::TypeId;
use std::path::PathBuf;

use clap::builder::{
    BoolishValueParser, PathBufValueParser, RangedU64ValueParser, TypedValueParser,
};
use clap::{Arg, Command};
use turnwire_core::expand_home;

/// Lets each word of a fixed list be in any letter case, and each path begin with `~`.
pub(crate) fn as_people_type(command: Command) -> Command {
    let relax = |argument: Arg| {
        if argument.get_value_parser().type_id() == TypeId::of::<PathBuf>() {
            argument.value_parser(
                PathBufValueParser::new().try_map(|path| expand_home(&path, std::env::home_dir())),
            )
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

/// A number of threads or of games at once.
pub(crate) fn few() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1024)
}
