use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::{Arg, Args};
use parking_lot::Mutex;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use turnwire_arena::{ArenaError, House, Store, Tables, Venue, parse_duration};
use turnwire_gateway::Address;

use super::per_game::{Flag, Flags, PerGame};
use super::ports::Listen;
use super::{ENGINE, MOVE_TIME, PLAYERS_PORT, Serving};
use crate::commands::flags::{self, Limit, Refereeing};
use crate::games::Playable;

const TABLE: Flag<Listen> = Flag {
    name: "table",
    value_name: "ADDRESS",
    help: "Where players dial its table, or `off`",
    parse: str::parse,
};

#[derive(Args)]
pub(super) struct ArenaFlags {
    /// Where the tables' games are kept
    #[arg(long, value_name = "FILE", default_value = flags::STORE)]
    store: PathBuf,
    /// How many guests a table waits for. Our engine takes the other seats
    #[arg(long, value_name = "N", default_value = "1", value_parser = flags::few())]
    guests: usize,
    /// How long a guest waits for the others
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = parse_duration)]
    guest_wait: Duration,
    /// When a guest forfeits for not replying, or `none` [default: 10s; 60s for Tablut]
    #[arg(long, value_name = "TIME")]
    reply_limit: Option<Limit>,
    #[command(flatten)]
    pub games: PerGame<ArenaFlags>,
}

impl Flags for ArenaFlags {
    fn arguments<G: Playable>() -> Vec<Arg> {
        let next_port = if G::TELLS_SEAT { "" } else { ". The second side dials the next port" };
        let table = TABLE.argument::<G>().help(format!(
            "{}{next_port} [default: {}]",
            TABLE.help,
            G::TABLE_PORT
        ));
        vec![table, PLAYERS_PORT.argument::<G>(), ENGINE.argument::<G>(), MOVE_TIME.argument::<G>()]
    }
}

impl ArenaFlags {
    pub fn open_store(&self) -> Result<Arc<Mutex<Store>>, ArenaError> {
        Ok(Arc::new(Mutex::new(Store::open(&self.store)?)))
    }

    /// Opens one game's tables. As a `sideline` of `up`, they never fail it over a default port.
    pub async fn start<G: Playable>(
        &self,
        house: House<G>,
        serving: &Serving,
        sideline: bool,
        store: &Arc<Mutex<Store>>,
        stop: &CancellationToken,
        running: &mut JoinSet<()>,
    ) -> Result<()> {
        let players_port =
            self.games.get::<G, _>(&PLAYERS_PORT).map(|port| Listen(Some(Address::port(port))));
        let (first, mut listeners) = (self.games.get::<G, _>(&TABLE).or(players_port), Vec::new());
        for seat in 0..if G::TELLS_SEAT { 1 } else { G::SEATS.len() as u16 } {
            let chosen =
                first.clone().map(|first| Listen(first.0.map(|address| address.later(seat))));
            let service = if G::TELLS_SEAT {
                "table".to_owned()
            } else {
                format!("{} table", G::SEATS[usize::from(seat)])
            };
            let (flag, default) = (TABLE.long::<G>(), Some(G::TABLE_PORT + seat));
            listeners.extend(
                serving
                    .ports(sideline)
                    .open(&service, Some(G::NAME), &flag, chosen, default)
                    .await?,
            );
        }
        let tables = Tables {
            house,
            move_time: self.games.get::<G, _>(&MOVE_TIME).or(serving.move_time),
            guests: self.guests,
            patience: self.guest_wait,
            venue: Arc::new(Venue::new(
                Refereeing { reply_limit: self.reply_limit, ..Refereeing::default() }.terms::<G>(),
                stop.clone(),
            )),
            store: Arc::clone(store),
        };
        if !listeners.is_empty() {
            running.spawn(tables.serve(listeners));
        }
        Ok(())
    }
}
