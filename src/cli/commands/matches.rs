//! `turnwire match` referees games among some players, and prints the result.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use indicatif::ProgressBar;
use tracing::warn;
use turnwire_competition::{Match, MatchReport, Sprt};
use turnwire_core::{Opening, parse_duration, printable};
use turnwire_referee::{
    ArenaError, Entrant, GameRecord, GameSettings, PlayerSpec, RunContext, warn_of_odd_times,
};
use turnwire_scheduler::Scheduler;
use turnwire_store::Store;

use crate::arguments::count_parser;
use crate::cli::errors::UsageError;
use crate::cli::flags::{
    ExplicitFlags, ON_UNTIMED_PROGRAM, ProgramFlags, RefereeFlags, SandboxFlags, XmlFlag,
    game_parser, run_of_players,
};
use crate::cli::game_facts::GameFacts;
use crate::cli::games::{Playable, find_game, with_game};
use crate::cli::output::print;
use crate::cli::progress::{progress_bar, report_finished_game};
use crate::process::stop_on_signal;

const DEFAULT_GAMES: u64 = 4;
const DEFAULT_SPRT_GAMES: u64 = 20_000;

#[derive(Args)]
pub(crate) struct MatchCommand {
    /// The game
    #[arg(value_parser = game_parser())]
    pub game: String,
    /// One for each seat: an engine's name, grpc://HOST:PORT, tcp://HOST:PORT (we dial it),
    /// listen://HOST:PORT (it dials us), exec:COMMAND (we start it, and it dials us) or
    /// exec-listen:COMMAND (we start it, and dial it). In a command, {port}, {role} and {seconds}
    /// are filled in
    #[arg(value_name = "PLAYER", required = true)]
    players: Vec<PlayerSpec>,
    /// How many games to play [default: 4; 20000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// The seed for the dice, the openings and the engines' random choices [default: a random one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The time to think: one for all, or one for each player [default: 50ms for Parcheesi, else
    /// 1s]
    #[arg(long, value_name = "TIME[,TIME...]")]
    #[arg(value_delimiter = ',', value_parser = parse_duration)]
    move_time: Vec<Duration>,
    /// Engines search this many positions in place of a time, so that a seed gives the same games
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// The cores that each engine thinks on
    #[arg(long, value_name = "N", default_value = "1", value_parser = count_parser())]
    threads: usize,
    /// How many games run side by side
    #[arg(long, value_name = "N", default_value = "1", value_parser = count_parser())]
    jobs: usize,
    /// Stop once it is clear whether the first player is ELO0 or ELO1 stronger
    #[arg(long, value_name = "ELO0,ELO1", allow_negative_numbers = true)]
    #[arg(num_args = 0..=1, default_missing_value = "0,10")]
    sprt: Option<Sprt>,
    /// Where games with no dice start [default: varied, unless a legacy program plays]
    #[arg(long, value_parser = opening_parser())]
    openings: Option<Opening>,
    #[command(flatten)]
    referee: RefereeFlags,
    /// Keep every game in this file, for `replay`
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
    #[command(flatten)]
    programs: ProgramFlags,
    #[command(flatten)]
    xml: XmlFlag,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

fn opening_parser() -> impl TypedValueParser<Value = Opening> {
    PossibleValuesParser::new(["standard", "varied"]).try_map(|name| name.parse())
}

impl MatchCommand {
    pub async fn run(&self, config: &Path, explicit: &ExplicitFlags<'_>) -> Result<()> {
        let game = find_game(&self.game)?;
        self.check_move_times(explicit)?;
        let context = self.run_context(&game, explicit).await?;

        let report = with_game!(game.name, G => self.play::<G>(&context, config, explicit).await)?;

        if self.json { print(serde_json::to_string(&report)?) } else { print(report) }
    }

    /// Checks that there is one time, or one for each player. The comma between two times is a
    /// decimal point in many countries, so `1,5s` gets advice.
    fn check_move_times(&self, explicit: &ExplicitFlags) -> Result<(), UsageError> {
        let times = explicit.raw_values("move_time");
        let advice = decimal_comma_advice(&times);

        if times.len() > 1 && times.len() != self.players.len() {
            let problem = "--move-time takes one time for all the players, or one for each";
            return Err(match advice {
                Some(advice) => UsageError::new(format!("{problem}; {advice}")),
                None => UsageError::new(problem),
            });
        }
        if let Some(advice) = advice
            && let [first, second] = self.move_time.as_slice()
        {
            warn!(
                "--move-time gives the first player {first:?} and the second {second:?}; {advice}"
            );
        }
        Ok(())
    }

    async fn run_context(
        &self,
        game: &GameFacts,
        explicit: &ExplicitFlags<'_>,
    ) -> Result<RunContext> {
        let starts_any_program = self.players.iter().any(PlayerSpec::is_started);
        let settings = GameSettings {
            nodes: self.nodes,
            opening: self.openings,
            logs: self.programs.prepare_log_folder(starts_any_program, explicit)?,
            form: self.xml.form_for(game, explicit),
            keeps_messages: self.store.is_some(),
            ..self.referee.settings(game)
        };
        let longest_move_time = self.move_time.iter().max().copied();
        warn_of_odd_times(longest_move_time, settings.reply_limit);

        let scheduler = Scheduler::new(self.jobs, self.threads);
        let mut context = RunContext::new(settings, scheduler, stop_on_signal()?);
        let sandbox = self.sandbox.request(&[], explicit)?;
        let run =
            run_of_players(&self.players, self.store.as_deref(), self.jobs * game.seats.len());
        context.confine(&sandbox, run).await?;
        Ok(context)
    }

    async fn play<G: Playable>(
        &self,
        context: &RunContext,
        config: &Path,
        explicit: &ExplicitFlags<'_>,
    ) -> Result<MatchReport> {
        let catalog = G::catalog(config);
        let mut entrants = Vec::new();
        for (index, spec) in self.players.iter().enumerate() {
            let mut entrant = Entrant::<G>::new(spec, &catalog, context).await?;
            entrant.move_time = self.move_time.get(index).or(self.move_time.first()).copied();
            entrants.push(entrant);
        }
        self.programs.set_ports(&mut entrants);
        self.warn_of_unused_flags(&G::FACTS, &EntrantKinds::of(&entrants), explicit);

        let plan = self.plan();
        let mut recorder = GameRecorder::new(self.store.as_deref(), plan.games)?;
        let report = plan.play(&entrants, context, |number, record| recorder.add(number, record));
        recorder.bar.finish_and_clear();
        Ok(report?)
    }

    fn plan(&self) -> Match {
        let default_games = if self.sprt.is_some() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES };
        Match {
            games: self.games.unwrap_or(default_games),
            seed: self.seed.unwrap_or_else(|| rand::random::<u32>().into()),
            jobs: self.jobs,
            sprt: self.sprt,
        }
    }

    fn warn_of_unused_flags(
        &self,
        game: &GameFacts,
        entrants: &EntrantKinds,
        explicit: &ExplicitFlags,
    ) {
        if !entrants.any_takes_a_move_time {
            explicit.warn_no_effect(&["move_time"], ON_UNTIMED_PROGRAM);
        } else if self.nodes.is_some() && !entrants.any_has_seconds_placeholder {
            explicit.warn_no_effect(&["move_time"], "beside --nodes");
        }
        if entrants.all_are_legacy {
            explicit.warn_no_effect(&["nodes"], "on a legacy program");
        }

        let is_engine = |spec: &PlayerSpec| matches!(spec, PlayerSpec::Engine(_));
        if self.players.iter().all(is_engine) {
            explicit.warn_no_effect(&["startup"], "on our engines");
        }
        if !self.players.iter().any(is_engine) {
            explicit.warn_no_effect(&["threads"], "where none of our engines plays");
        }

        if !game.has_openings {
            explicit.warn_no_effect(&["openings"], &format!("on {}", game.name));
        }
        if self.jobs > 1 && entrants.any_is_remote {
            let situation = "where a tcp:// or listen:// player is in every game";
            explicit.warn_no_effect(&["jobs"], situation);
        }
    }
}

/// Says how to write a fraction, if `times` look like one time with a decimal comma.
fn decimal_comma_advice(times: &[String]) -> Option<String> {
    let [whole, fraction] = times else { return None };
    let has_only_digits = whole.bytes().all(|byte| byte.is_ascii_digit());
    if !has_only_digits || fraction.contains('.') {
        return None;
    }
    Some(printable(&format!("for one time with a fraction, write {whole}.{fraction}")))
}

/// The kinds of player in a match, which decide whether some flags have any effect.
struct EntrantKinds {
    any_takes_a_move_time: bool,
    any_has_seconds_placeholder: bool,
    any_is_remote: bool,
    all_are_legacy: bool,
}

impl EntrantKinds {
    fn of<G: Playable>(entrants: &[Entrant<G>]) -> Self {
        let has_seconds_placeholder = |entrant: &Entrant<G>| entrant.has_placeholder("{seconds}");
        Self {
            any_takes_a_move_time: entrants.iter().any(Entrant::takes_a_move_time),
            any_has_seconds_placeholder: entrants.iter().any(has_seconds_placeholder),
            any_is_remote: entrants.iter().any(Entrant::is_remote),
            all_are_legacy: entrants.iter().all(Entrant::is_legacy),
        }
    }
}

/// Stores and reports each game as it ends.
struct GameRecorder {
    store: Option<Store>,
    bar: ProgressBar,
}

impl GameRecorder {
    fn new(store_path: Option<&Path>, games: u64) -> Result<Self> {
        let store = store_path.map(Store::open_for_writing).transpose()?;
        Ok(Self { store, bar: progress_bar(games, "games") })
    }

    fn add(&mut self, number_in_match: u64, record: &GameRecord) -> Result<(), ArenaError> {
        // A stored game is reported by the number that `replay` takes.
        let number = match &mut self.store {
            Some(store) => store.add(record)?,
            None => number_in_match as i64,
        };
        report_finished_game(number, record, &self.bar);
        Ok(())
    }
}
