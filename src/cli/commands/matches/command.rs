//! The flags of `match`, and the steps from them to a printed result.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, value_parser};
use tracing::warn;
use turnwire_competition::{Match, MatchExtras, MatchReport, MatchStore};
use turnwire_referee::{
    ArenaError, Entrant, GameSettings, Openings, OpeningsSpec, PlayerSpec, RunContext, RunObserver,
    warn_of_odd_times,
};
use turnwire_scheduler::Scheduler;
use turnwire_store::Store;
use turnwire_tables::LiveRun;

use super::game_flags::GameFlags;
use super::per_player::PerPlayerFlags;
use super::progress::MatchBar;
use super::stored_settings::StoredSettings;
use crate::arguments::count_parser;
use crate::cli::errors::UsageError;
use crate::cli::flags::{
    ExplicitFlags, ON_UNTIMED_PROGRAM, PageFlags, ProgramFlags, RefereeFlags, SandboxFlags,
    XmlFlag, game_parser, run_of_players,
};
use crate::cli::game_facts::GameFacts;
use crate::cli::games::{Playable, find_game, with_game};
use crate::cli::output::print;
use crate::signals::stop_on_signal;

const DEFAULT_GAMES: u64 = 4;
const DEFAULT_SPRT_GAMES: u64 = 20_000;

#[derive(Args)]
pub(crate) struct MatchCommand {
    /// The game
    #[arg(value_parser = game_parser())]
    pub game: String,
    /// One for each seat: an engine's name (perhaps with options, as in best:weights=FILE),
    /// grpc://HOST:PORT, tcp://HOST:PORT (we dial it), listen://HOST:PORT (it dials us),
    /// exec:COMMAND (we start it, and it dials us), exec-listen:COMMAND (we start it, and dial it)
    /// or exec-grpc:COMMAND (a strategy that we start). In a command, {port}, {role} and {seconds}
    /// are filled in
    #[arg(value_name = "PLAYER", required = true)]
    players: Vec<PlayerSpec>,
    /// How many games to play [default: 4; 20000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    #[command(flatten)]
    per_player: PerPlayerFlags,
    /// The cores that each engine thinks on
    #[arg(long, value_name = "N", default_value = "1", value_parser = count_parser())]
    threads: usize,
    /// How many games run side by side
    #[arg(long, value_name = "N", default_value = "1", value_parser = count_parser())]
    jobs: usize,
    #[command(flatten)]
    game_flags: GameFlags,
    #[command(flatten)]
    referee: RefereeFlags,
    /// Keep every game in this file, for `replay`. If the match is stopped, the same command goes
    /// on with it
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
    page: PageFlags,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

impl MatchCommand {
    pub async fn run(&self, config: &Path, explicit: &ExplicitFlags<'_>) -> Result<()> {
        let game = find_game(&self.game)?;
        self.per_player.check(self.players.len(), explicit)?;
        let openings = with_game!(game.name, G => Ok(self.openings::<G>()?))?;
        let context = self.run_context(&game, openings, explicit).await?;

        let report = with_game!(game.name, G => self.play::<G>(&context, config, explicit).await)?;

        let printed =
            if self.json { print(serde_json::to_string(&report)?) } else { print(&report) };
        if report.interrupted { Err(ArenaError::Interrupted.into()) } else { printed }
    }

    fn openings<G: Playable>(&self) -> Result<Option<Openings>, UsageError> {
        let spec = self.game_flags.openings_for(&self.players);
        spec.map(|spec| spec.load::<G>(Path::new(""))).transpose().map_err(UsageError::new)
    }

    async fn run_context(
        &self,
        game: &GameFacts,
        openings: Option<Openings>,
        explicit: &ExplicitFlags<'_>,
    ) -> Result<RunContext> {
        let starts_any_program = self.players.iter().any(PlayerSpec::is_started);
        let settings = GameSettings {
            openings,
            max_moves: self.game_flags.max_moves.map(NonZeroU32::get),
            logs: self.programs.prepare_log_folder(starts_any_program, explicit)?,
            form: self.xml.form_for(game, explicit),
            keeps_messages: self.store.is_some() || self.page.has_address(),
            ..self.referee.settings(game)
        };
        let longest_move_time = self.per_player.move_time.iter().max().copied();
        warn_of_odd_times(longest_move_time, settings.reply_limit);

        let scheduler = Scheduler::new(self.jobs, self.threads);
        let mut context = RunContext::new(settings, scheduler, stop_on_signal());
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
            self.per_player.apply(index, &mut entrant);
            entrants.push(entrant);
        }
        self.programs.set_ports(&mut entrants);
        self.warn_of_unused_player_flags(&EntrantKinds::of(&entrants), explicit);
        self.warn_of_unused_game_flags(&G::FACTS, G::LUCK_OF_ROLL.is_some(), explicit);

        let plan = self.plan();
        Match::check_entrants(&entrants, context)?;
        let store = self.open_store(G::NAME, plan, context)?;
        let live_run = self.serve_page(config, explicit).await?;
        let extras = MatchExtras {
            store,
            observer: live_run.as_ref().map(|run| run as &dyn RunObserver),
            luck_of_roll: G::LUCK_OF_ROLL.filter(|_| self.game_flags.adjust_luck),
        };

        let mut bar = MatchBar::new(plan.games);
        let report = plan.play(&entrants, context, extras, &mut |game| bar.add(game));
        bar.finish();
        Ok(report?)
    }

    fn plan(&self) -> Match {
        let GameFlags { seed, sprt, .. } = self.game_flags;
        let default_games = if sprt.is_some() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES };
        Match {
            games: self.games.unwrap_or(default_games),
            seed: seed.unwrap_or_else(|| rand::random::<u32>().into()),
            jobs: self.jobs,
            sprt,
        }
    }

    fn open_store(
        &self,
        game: &str,
        plan: Match,
        context: &RunContext,
    ) -> Result<Option<MatchStore>> {
        let Some(path) = &self.store else { return Ok(None) };
        let settings = StoredSettings {
            game,
            players: &self.players,
            per_player: &self.per_player,
            game_flags: &self.game_flags,
            threads: self.threads,
            reply_limit: context.settings.reply_limit,
        };
        let mut store = Store::open_for_writing(path)?;
        store.stop_waiting = context.stop.clone();
        Ok(Some(MatchStore::open(store, &settings.to_json()?, plan.seed, plan.games)?))
    }

    async fn serve_page(
        &self,
        config: &Path,
        explicit: &ExplicitFlags<'_>,
    ) -> Result<Option<LiveRun>> {
        let store = self.store.as_deref().unwrap_or(Path::new(Store::IN_MEMORY));
        match self.page.serve_run("match".to_owned(), store, config).await {
            // The variable may be meant for an arena, which then has the port.
            Err(error) if !explicit.contains("web_listen") => {
                warn!("the match is not shown on a page: {error}");
                Ok(None)
            }
            served => served,
        }
    }

    fn warn_of_unused_player_flags(&self, entrants: &EntrantKinds, explicit: &ExplicitFlags) {
        if !entrants.any_takes_a_move_time {
            explicit.warn_no_effect(&["move_time"], ON_UNTIMED_PROGRAM);
        } else if !self.per_player.nodes.is_empty() && !entrants.any_has_seconds_placeholder {
            explicit.warn_no_effect(&["move_time"], "beside --nodes");
        }
        if self.players.iter().all(PlayerSpec::is_legacy) {
            explicit.warn_no_effect(&["nodes"], "on a legacy program");
        }

        let is_engine = |spec: &PlayerSpec| matches!(spec, PlayerSpec::Engine(_));
        if self.players.iter().all(is_engine) {
            explicit.warn_no_effect(&["startup"], "on our engines");
        }
        if !self.players.iter().any(is_engine) {
            explicit.warn_no_effect(&["threads"], "where none of our engines plays");
        }
        if self.jobs > 1 && entrants.any_is_remote {
            let situation = "where a tcp:// or listen:// player is in every game";
            explicit.warn_no_effect(&["jobs"], situation);
        }
    }

    fn warn_of_unused_game_flags(
        &self,
        game: &GameFacts,
        has_dice: bool,
        explicit: &ExplicitFlags,
    ) {
        let has_file = matches!(self.game_flags.openings, Some(OpeningsSpec::File(_)));
        if !game.has_openings && !has_file {
            explicit.warn_no_effect(
                &["openings"],
                &format!("on {}, unless it names a file", game.name),
            );
        }
        if !has_dice {
            explicit
                .warn_no_effect(&["adjust_luck"], &format!("on {}, which has no dice", game.name));
        }
        if !self.page.has_address() {
            explicit.warn_no_effect(&["web_hosts"], "without --web-listen");
        }
    }
}

/// The kinds of player in a match, which decide whether some flags have any effect.
struct EntrantKinds {
    any_takes_a_move_time: bool,
    any_has_seconds_placeholder: bool,
    any_is_remote: bool,
}

impl EntrantKinds {
    fn of<G: Playable>(entrants: &[Entrant<G>]) -> Self {
        let has_seconds_placeholder = |entrant: &Entrant<G>| entrant.has_placeholder("{seconds}");
        Self {
            any_takes_a_move_time: entrants.iter().any(Entrant::takes_a_move_time),
            any_has_seconds_placeholder: entrants.iter().any(has_seconds_placeholder),
            any_is_remote: entrants.iter().any(Entrant::is_remote),
        }
    }
}
