use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use tracing::warn;
use turnwire_arena::{
    Entrant, GameRecord, Match, PlayerSpec, Sprt, Store, Terms, Venue, parse_duration,
};
use turnwire_core::{Opening, printable};

use super::flags::{self, Refereeing};
use super::progress_bar;
use crate::games::Playable;
use crate::process::{Usage, print, stop_on_signal};

const DEFAULT_GAMES: u64 = 4;
const DEFAULT_SPRT_GAMES: u64 = 20_000;

#[derive(Args)]
pub struct Contest {
    /// The game
    #[arg(value_parser = flags::game(), ignore_case = true)]
    pub game: String,
    /// One for each seat: an engine's name, grpc://HOST:PORT, tcp://HOST:PORT (we dial it),
    /// listen://HOST:PORT (it dials us), exec:COMMAND (we start it, and it dials us) or
    /// exec-listen:COMMAND (we start it, and dial it). In a command, {port}, {role} and {seconds}
    /// are filled in
    #[arg(value_name = "PLAYER", required = true)]
    players: Vec<PlayerSpec>,
    /// How many games to play [default: 4; 20000 with --sprt]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Gives the dice, the openings and the engines' random choices [default: a random one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The time to think: one for all, or one for each player [default: 50ms for Parcheesi, else 1s]
    #[arg(long, value_name = "TIME[,TIME...]", value_delimiter = ',', value_parser = parse_duration)]
    move_time: Vec<Duration>,
    /// Engines search this many positions in place of a time, so that a seed gives the same games
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// The cores that each engine thinks on
    #[arg(long, value_name = "N", default_value = "1", value_parser = flags::few())]
    threads: usize,
    /// How many games run side by side
    #[arg(long, value_name = "N", default_value = "1", value_parser = flags::few())]
    jobs: usize,
    /// Stop once it is clear whether the first player is ELO0 or ELO1 stronger
    #[arg(long, value_name = "ELO0,ELO1", num_args = 0..=1, default_missing_value = "0,10", allow_negative_numbers = true)]
    sprt: Option<Sprt>,
    /// Where games with no dice start [default: varied, unless a legacy program plays]
    #[arg(long, value_parser = flags::opening())]
    openings: Option<Opening>,
    #[command(flatten)]
    refereeing: Refereeing,
    /// Keep every game in this file, for `replay`
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
    /// Keep the output of the programs that we start in this folder
    #[arg(long, value_name = "FOLDER")]
    logs: Option<PathBuf>,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

impl Contest {
    pub async fn run<G: Playable>(&self, config: &Path) -> Result<()> {
        if self.move_time.len() > 1 && self.move_time.len() != self.players.len() {
            return Err(Usage::new(
                "--move-time takes one time for all the players, or one for each",
            )
            .into());
        }
        let terms = Terms {
            nodes: self.nodes,
            threads: self.threads,
            opening: self.openings,
            logs: self.logs.clone(),
            keeps_messages: self.store.is_some(),
            ..self.refereeing.terms::<G>()
        };
        let catalog = G::catalog(config)?;
        let venue = Venue::new(terms, stop_on_signal()?);
        let mut entrants = Vec::new();
        for (index, spec) in self.players.iter().enumerate() {
            let mut entrant = Entrant::<G>::new(spec, &catalog, &venue).await?;
            entrant.move_time = self.move_time.get(index).or(self.move_time.first()).copied();
            entrants.push(entrant);
        }
        let games = self.games.unwrap_or(if self.sprt.is_some() {
            DEFAULT_SPRT_GAMES
        } else {
            DEFAULT_GAMES
        });
        let seed = self.seed.unwrap_or_else(|| rand::random::<u32>().into());
        let mut store = self.store.as_deref().map(Store::open).transpose()?;
        let bar = progress_bar(games);
        let report = Match { games, seed, jobs: self.jobs, sprt: self.sprt }.play(
            &entrants,
            &venue,
            |number, record| {
                let stored = store.as_mut().map(|store| store.add(record)).transpose()?;
                log_faults(stored.unwrap_or(number as i64), record, &bar);
                bar.inc(1);
                Ok(())
            },
        );
        bar.finish_and_clear();
        if self.json { print(serde_json::to_string(&report?)?) } else { print(report?) }
    }
}

/// Logs each ejection and warning of a game.
pub(super) fn log_faults(number: i64, record: &GameRecord, bar: &indicatif::ProgressBar) {
    for seat in &record.seats {
        let player = || printable(&seat.player);
        if let Some(forfeit) = &seat.forfeit {
            bar.suspend(|| {
                warn!("game {number}: {} ({}) is ejected: {}", player(), seat.seat, forfeit.reason)
            });
        }
        if let Some(warning) = &seat.warning {
            bar.suspend(|| {
                warn!("game {number}: {} ({}) is warned: {warning}", player(), seat.seat)
            });
        }
    }
}
