//! Flags that each game has under its own name, such as `--parcheesi-listen`.

use std::marker::PhantomData;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use turnwire_core::{Game, UnexpectedValue};

use crate::games::each_game;

/// One such flag.
pub(super) struct Flag<T> {
    pub name: &'static str,
    pub value_name: &'static str,
    pub help: &'static str,
    pub parse: fn(&str) -> Result<T, UnexpectedValue>,
}

impl<T: Clone + Send + Sync + 'static> Flag<T> {
    pub fn long<G: Game>(&self) -> String {
        format!("{}-{}", G::NAME, self.name)
    }

    pub fn argument<G: Game>(&self) -> Arg {
        Arg::new(self.long::<G>())
            .long(self.long::<G>())
            .value_name(self.value_name)
            .help(self.help)
            .value_parser(self.parse)
    }
}

/// A set of such flags.
pub(super) trait Flags {
    fn arguments<G: crate::games::Playable>() -> Vec<Arg>;
}

/// The values of a set of flags, for every game.
pub(super) struct PerGame<F>(ArgMatches, PhantomData<F>);

impl<F> PerGame<F> {
    /// Whether the flag with this id exists, and has a value.
    pub fn has(&self, id: &str) -> bool {
        self.0.try_contains_id(id).unwrap_or(false)
    }

    /// `None` also if this game has no such flag.
    pub fn get<G: Game, T: Clone + Send + Sync + 'static>(&self, flag: &Flag<T>) -> Option<T> {
        self.0.try_get_one(&flag.long::<G>()).ok().flatten().cloned()
    }
}

impl<F> FromArgMatches for PerGame<F> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone(), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0 = matches.clone();
        Ok(())
    }
}

impl<F: Flags> Args for PerGame<F> {
    fn augment_args(mut command: Command) -> Command {
        each_game!(G => for argument in F::arguments::<G>() {
            // `up` has the flags of several commands, and some of them twice.
            if command.get_arguments().all(|known| known.get_id() != argument.get_id()) {
                command = command.arg(argument.help_heading(format!("For {}", G::NAME)));
            }
        });
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
