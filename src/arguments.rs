//! Rules for the arguments of every command: how they may be spelled, and their variables.

use std::any::TypeId;
use std::path::PathBuf;

use clap::builder::{
    BoolishValueParser, PathBufValueParser, RangedU64ValueParser, TypedValueParser,
};
use clap::{Arg, Command};
use turnwire_core::expand_home;

const MAX_COUNT: u64 = 1024;

/// Lets each word of a fixed list be in any letter case, and each path begin with `~`, in `command`
/// and in its subcommands.
pub(crate) fn with_lenient_values(command: Command) -> Command {
    command.mut_args(with_lenient_value).mut_subcommands(with_lenient_values)
}

fn with_lenient_value(argument: Arg) -> Arg {
    if !argument.get_action().takes_values() {
        return argument;
    }

    let is_path = argument.get_value_parser().type_id() == TypeId::of::<PathBuf>();
    if is_path {
        let expand = |path: PathBuf| expand_home(&path, std::env::home_dir());
        argument.value_parser(PathBufValueParser::new().try_map(expand))
    } else {
        argument.ignore_case(true)
    }
}

/// Lets a `TURNWIRE_` environment variable set each flag of `command` and of its subcommands.
pub(crate) fn with_variables(command: Command) -> Command {
    command.mut_args(with_variable).mut_subcommands(with_variables)
}

fn with_variable(mut argument: Arg) -> Arg {
    let Some(long) = argument.get_long() else { return argument };
    let variable = format!("TURNWIRE_{}", long.replace('-', "_").to_uppercase());

    // The variable of an on/off flag may say `1` or `yes`, as well as `true`.
    if !argument.get_action().takes_values() {
        argument = argument.value_parser(BoolishValueParser::new());
    }

    // Docker Compose passes an unset variable as an empty one.
    let is_set = std::env::var_os(&variable).is_some_and(|value| !value.is_empty());
    if is_set { argument.env(variable) } else { argument }
}

/// Parses a small positive count, such as a number of threads or of games at once.
pub(crate) fn count_parser() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=MAX_COUNT)
}
