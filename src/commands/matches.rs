use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use tracing::warn;
use turnwire_competition::{Match, Sprt};
use turnwire_core::{Opening, parse_duration, printable};
use turnwire_referee::{
    Entrant, GameRecord, GameSettings, PlayerSpec, RunContext, warn_of_odd_times,
};
use turnwire_scheduler::Scheduler;
use turnwire_store::Store;

use super::flags::{self, Programs, Refereeing, Xml};
use super::progress_bar;
use crate::commands::typed_flags::TypedFlags;
use crate::games::Playable;
use crate::process::{Usage, print, stop_on_signal};

const DEFAULT_GAMES: u64 = 4;
const DEFAULT_SPRT_GAMES: u64 = 20_000;

#[derive(Args)]
pub struct MatchCommand {
    #[command(flatten)]
    typed: TypedFlags,
    /// The game
    #[arg(value_parser = flags::game())]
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
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    xml: Xml,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

impl MatchCommand {
    pub async fn run<G: Playable>(&self, config: &Path) -> Result<()> {
        self.check_move_times()?;
        let is_any_started = self.players.iter().any(PlayerSpec::is_started);
        let settings = GameSettings {
            nodes: self.nodes,
            opening: self.openings,
            logs: self.programs.logs(is_any_started, &self.typed)?,
            form: self.xml.for_game::<G>(&self.typed),
            keeps_messages: self.store.is_some(),
            ..self.refereeing.settings::<G>()
        };
        warn_of_odd_times(self.move_time.iter().max().copied(), settings.reply_limit);
        let catalog = G::catalog(config);
        let context =
            RunContext::new(settings, Scheduler::new(self.jobs, self.threads), stop_on_signal()?);
        let mut entrants = Vec::new();
        for (index, spec) in self.players.iter().enumerate() {
            let mut entrant = Entrant::<G>::new(spec, &catalog, &context).await?;
            entrant.move_time = self.move_time.get(index).or(self.move_time.first()).copied();
            entrants.push(entrant);
        }
        self.programs.set_ports(&mut entrants);
        self.warn_of_unused_flags(&entrants);
        let games = self.games.unwrap_or(if self.sprt.is_some() {
            DEFAULT_SPRT_GAMES
        } else {
            DEFAULT_GAMES
        });
        let seed = self.seed.unwrap_or_else(|| rand::random::<u32>().into());
        let mut store = self.store.as_deref().map(Store::open_for_writing).transpose()?;
        let bar = progress_bar(games);
        let report = Match { games, seed, jobs: self.jobs, sprt: self.sprt }.play(
            &entrants,
            &context,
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

    /// The comma that parts the players' times is a decimal point in many countries.
    fn check_move_times(&self) -> Result<(), Usage> {
        let times = self.typed.raw("move_time");
        let is_whole_number = |time: &str| time.bytes().all(|byte| byte.is_ascii_digit());
        let advice = match times.as_slice() {
            [whole, fraction] if is_whole_number(whole) && !fraction.contains('.') => {
                Some(printable(&format!("for one time with a fraction, write {whole}.{fraction}")))
            }
            _ => None,
        };
        if times.len() > 1 && times.len() != self.players.len() {
            let problem = "--move-time takes one time for all the players, or one for each";
            return Err(Usage(
                advice.map_or(problem.to_owned(), |advice| format!("{problem}; {advice}")),
            ));
        }
        if let (Some(advice), [first, second]) = (advice, self.move_time.as_slice()) {
            warn!(
                "--move-time gives the first player {first:?} and the second {second:?}; {advice}"
            );
        }
        Ok(())
    }

    fn warn_of_unused_flags<G: Playable>(&self, entrants: &[Entrant<G>]) {
        let typed = &self.typed;
        let is_engine = |spec: &PlayerSpec| matches!(spec, PlayerSpec::Engine(_));
        let is_any_timed = entrants.iter().any(Entrant::takes_a_move_time);
        let are_nodes_all = self.nodes.is_some()
            && !entrants.iter().any(|entrant| entrant.has_placeholder("{seconds}"));
        typed.warn_if(!is_any_timed, &["move_time"], flags::UNTIMED_PLAYERS);
        typed.warn_if(is_any_timed && are_nodes_all, &["move_time"], "beside --nodes");
        typed.warn_if(entrants.iter().all(Entrant::is_legacy), &["nodes"], "on a legacy program");
        typed.warn_if(self.players.iter().all(is_engine), &["startup"], "on our engines");
        typed.warn_if(
            !self.players.iter().any(is_engine),
            &["threads"],
            "where none of our engines plays",
        );
        typed.warn_if(!G::HAS_OPENINGS, &["openings"], &format!("on {}", G::NAME));
        let is_one_at_a_time = self.jobs > 1 && entrants.iter().any(Entrant::is_remote);
        typed.warn_if(
            is_one_at_a_time,
            &["jobs"],
            "where a tcp:// or listen:// player is in every game",
        );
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
