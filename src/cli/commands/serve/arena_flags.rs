//! The arena's flags, which `arena` and `up` share.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, Args};
use turnwire_core::parse_duration;
use turnwire_wire::Address;

use super::engines::ENGINE;
use super::gateway_flags::STRATEGY;
use super::per_game::{GameFlag, GameFlagSet, MOVE_TIME, PLAYERS_PORT, PerGameFlags};
use crate::arguments::count_parser;
use crate::cli::flags::{DEFAULT_STORE, ExplicitFlags, PageFlags, TimeLimit};
use crate::cli::game_facts::GameFacts;
use crate::serving::port::Listen;

pub(super) const TABLE: GameFlag<Listen> = GameFlag {
    suffix: "table",
    value_name: "ADDRESS",
    help: "Where players dial its table, or `off`",
    parse: str::parse,
};

#[derive(Args)]
pub(super) struct ArenaFlags {
    /// Where the tables' games are kept
    #[arg(long, value_name = "FILE", default_value = DEFAULT_STORE)]
    pub store: PathBuf,
    /// How many guests a table waits for. Our engine takes the other seats
    #[arg(long, value_name = "N", default_value = "1", value_parser = count_parser())]
    pub guests: usize,
    /// How long a guest waits for the others
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = parse_duration)]
    pub guest_wait: Duration,
    /// When a guest forfeits for not replying, or `none` [default: 10s; 60s for Tablut]
    #[arg(long, value_name = "TIME")]
    pub reply_limit: Option<TimeLimit>,
    #[command(flatten)]
    pub page: PageFlags,
    #[command(flatten)]
    pub per_game: PerGameFlags<ArenaFlags>,
}

impl GameFlagSet for ArenaFlags {
    fn arguments(game: &GameFacts) -> Vec<Arg> {
        let second_port =
            if game.tells_seat { "" } else { ". The second side dials the next port" };
        let table_help = format!("{}{second_port} [default: {}]", TABLE.help, game.table_port);
        vec![
            TABLE.argument(game).help(table_help),
            PLAYERS_PORT.argument(game),
            ENGINE.argument(game),
            MOVE_TIME.argument(game),
            STRATEGY
                .argument(game)
                .help("Your own strategy, for the page to ask and to play against"),
        ]
    }
}

impl ArenaFlags {
    pub fn warn_of_unused_flags(&self, explicit: &ExplicitFlags) {
        if self.guests == 1 {
            explicit.warn_no_effect(&["guest_wait"], "while a table waits for one guest");
        }
    }

    /// Where the flags put the table's port for `seat`. Each seat's port follows the one before.
    pub fn table_address(&self, game: &GameFacts, seat: u16) -> Option<Listen> {
        let first_address = match self.per_game.get(game, &TABLE) {
            Some(Listen::Off) => return Some(Listen::Off),
            Some(Listen::At(address)) => address,
            None => Address::port(self.per_game.get(game, &PLAYERS_PORT)?),
        };
        Some(Listen::At(first_address.offset_port(seat)))
    }
}
