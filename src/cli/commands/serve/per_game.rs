//! Flags that each game has under its own name, such as `--parcheesi-listen`.

use std::marker::PhantomData;
use std::time::Duration;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use turnwire_core::{UnexpectedValue, parse_duration};

use crate::cli::game_facts::GameFacts;
use crate::cli::games::all_games;

// The gateway and the arena both have these two flags.
pub(super) const MOVE_TIME: GameFlag<Duration> = GameFlag {
    suffix: "move-time",
    value_name: "TIME",
    help: "Its time to think, in place of --move-time",
    parse: parse_duration,
};
pub(super) const PLAYERS_PORT: GameFlag<u16> = GameFlag {
    suffix: "players-port",
    value_name: "PORT",
    help: "Put its table on the port that players insist on, and move its gateway up by 10000",
    parse: |port| port.trim().parse().map_err(|_| UnexpectedValue::new("a port", port)),
};

/// Describes the flag `--GAME-SUFFIX`, whose value is a `T`.
pub(super) struct GameFlag<T> {
    pub suffix: &'static str,
    pub value_name: &'static str,
    pub help: &'static str,
    pub parse: fn(&str) -> Result<T, UnexpectedValue>,
}

impl<T: Clone + Send + Sync + 'static> GameFlag<T> {
    /// The flag's name for `game`, without its dashes. This is also its id.
    pub fn name(&self, game: &GameFacts) -> String {
        format!("{}-{}", game.name, self.suffix)
    }

    pub fn argument(&self, game: &GameFacts) -> Arg {
        Arg::new(self.name(game))
            .long(self.name(game))
            .value_name(self.value_name)
            .help(self.help)
            .value_parser(self.parse)
    }

    /// The argument, with `default` shown in its help. Applying that default is up to the caller.
    pub fn argument_showing_default(&self, game: &GameFacts, default: &str) -> Arg {
        self.argument(game).help(format!("{} [default: {default}]", self.help))
    }
}

/// Lists the flags that a command has for each game.
pub(super) trait GameFlagSet {
    fn arguments(game: &GameFacts) -> Vec<Arg>;
}

/// As a flattened field, this adds the flags of `Set` for every game, and holds their values.
pub(super) struct PerGameFlags<Set> {
    /// All of the command's values, so a flag of another set can be read too.
    matches: ArgMatches,
    set: PhantomData<Set>,
}

impl<Set> PerGameFlags<Set> {
    /// The value of `flag` for `game`. It is `None` if the flag is not set, or the game lacks it.
    pub fn get<T>(&self, game: &GameFacts, flag: &GameFlag<T>) -> Option<T>
    where
        T: Clone + Send + Sync + 'static,
    {
        let value = self.matches.try_get_one::<T>(&flag.name(game)).ok()?;
        value.cloned()
    }
}

impl<Set> FromArgMatches for PerGameFlags<Set> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self { matches: matches.clone(), set: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.matches = matches.clone();
        Ok(())
    }
}

impl<Set: GameFlagSet> Args for PerGameFlags<Set> {
    fn augment_args(mut command: Command) -> Command {
        for game in all_games() {
            for argument in Set::arguments(&game) {
                // `up` has the sets of several commands, and some flags are in two of them.
                let is_new = command.get_arguments().all(|old| old.get_id() != argument.get_id());
                if is_new {
                    command = command.arg(argument.help_heading(format!("For {}", game.name)));
                }
            }
        }
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
