//! `turnwire check` tests a player or an administrator against the protocol and the rules.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::Args;
use turnwire_analysis::read_suite;
use turnwire_core::{excerpt, parse_duration};
use turnwire_referee::check::{self, PlayerCheck, Report, Reporter};
use turnwire_referee::paths::prepare_file;
use turnwire_referee::{
    ArenaError, Entrant, GameSettings, PlayerSpec, RunContext, warn_of_odd_times,
};
use turnwire_scheduler::Scheduler;

use crate::cli::errors::{CheckFailed, UsageError};
use crate::cli::files::{problem_in, read_text_file};
use crate::cli::flags::{
    ExplicitFlags, ON_UNTIMED_PROGRAM, ProgramFlags, RefereeFlags, SandboxFlags, XmlFlag,
    game_parser, run_of_players,
};
use crate::cli::game_facts::GameFacts;
use crate::cli::games::{Playable, find_game, game_names, with_game};
use crate::cli::output::print_ignoring_broken_pipe;
use crate::signals::stop_on_signal;

#[derive(Args)]
pub(crate) struct CheckCommand {
    /// The game
    #[arg(value_parser = game_parser())]
    pub game: String,
    /// Whom to check, in any form that `match` takes
    player: PlayerSpec,
    /// The rest of a command that was not quoted, which is refused by name.
    #[arg(hide = true)]
    unquoted: Vec<String>,
    /// Check an administrator: take every seat, audit what it sends, and try illegal moves
    #[arg(long)]
    administrator: bool,
    /// Ask for the player's move in each position of this file, which `review --suite` writes
    #[arg(long, value_name = "FILE", conflicts_with = "administrator")]
    suite: Option<PathBuf>,
    /// How many whole games a player plays after the scripted positions
    #[arg(long, value_name = "N", default_value = "4")]
    games: u64,
    /// The seed for those games, and for our moves against an administrator
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    /// The side of a Tablut client that cannot be told one: white or black
    #[arg(long)]
    role: Option<String>,
    /// The time that a player is given to think, if it can be told one
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    move_time: Option<Duration>,
    #[command(flatten)]
    referee: RefereeFlags,
    #[command(flatten)]
    programs: ProgramFlags,
    #[command(flatten)]
    xml: XmlFlag,
    /// Print the report as one line of JSON
    #[arg(long)]
    json: bool,
    /// Write the report as JUnit XML, to this file or in place of the text
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    junit: Option<Option<PathBuf>>,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

/// The form of the report on stdout.
#[derive(PartialEq)]
enum ReportFormat {
    Text,
    Json,
    Junit,
}

impl CheckCommand {
    pub async fn run(&self, config: &Path, explicit: &ExplicitFlags<'_>) -> Result<()> {
        self.check_flags(explicit)?;
        if let Some(path) = self.junit_file() {
            prepare_file(path)?;
        }

        // Text is printed step by step, and the other formats at the end.
        let format = self.stdout_format();
        let mut printed_text = Ok(());
        let reporter = Reporter::new(|line| {
            if format == ReportFormat::Text && printed_text.is_ok() {
                printed_text = print_ignoring_broken_pipe(line);
            }
        });
        let report = self.check_until_signal(reporter, config, explicit).await?;
        let printed = match format {
            ReportFormat::Text => printed_text,
            ReportFormat::Json => print_ignoring_broken_pipe(serde_json::to_string(&report)?),
            ReportFormat::Junit => print_ignoring_broken_pipe(report.to_junit()),
        };

        // The file is written even if stdout has failed.
        if let Some(path) = self.junit_file() {
            std::fs::write(path, report.to_junit()).with_context(|| path.display().to_string())?;
        }
        printed?;

        if report.has_passed() { Ok(()) } else { Err(CheckFailed.into()) }
    }

    fn check_flags(&self, explicit: &ExplicitFlags) -> Result<()> {
        if let Some(word) = self.unquoted.first() {
            bail!(UsageError::new(format!(
                "check takes one player, so {} is out of place. A command needs exec: before it \
                 and quotes around it, as in 'exec:python3 player.py {{port}}'",
                excerpt(word)
            )));
        }
        if self.stdout_format() == ReportFormat::Junit {
            explicit.warn_no_effect(&["json"], "beside a --junit that names no file");
        }
        if self.suite.is_some() {
            explicit.warn_no_effect(&["games", "seed"], "with --suite");
        }
        if self.administrator {
            explicit.warn_no_effect(&["games", "role", "move_time"], "with --administrator");
        }
        Ok(())
    }

    fn stdout_format(&self) -> ReportFormat {
        match self.junit {
            // `--junit` is given, and names no file.
            Some(None) => ReportFormat::Junit,
            _ if self.json => ReportFormat::Json,
            _ => ReportFormat::Text,
        }
    }

    fn junit_file(&self) -> Option<&Path> {
        self.junit.as_ref()?.as_deref()
    }

    async fn check_until_signal(
        &self,
        reporter: Reporter<'_>,
        config: &Path,
        explicit: &ExplicitFlags<'_>,
    ) -> Result<Report> {
        let game = find_game(&self.game)?;
        let settings = GameSettings {
            logs: self.programs.prepare_log_folder(self.player.is_started(), explicit)?,
            form: self.xml.form_for(&game, explicit),
            ..self.referee.settings(&game)
        };
        warn_of_odd_times(self.move_time, settings.reply_limit);

        let stop = stop_on_signal();
        let mut context = RunContext::new(settings, Scheduler::new(1, 1), stop.clone());
        let sandbox =
            self.sandbox.request(&[self.junit_file(), self.suite.as_deref()], explicit)?;
        // The one program has no rival for its cores.
        let run = run_of_players(std::slice::from_ref(&self.player), None, 1);
        context.confine(&sandbox, run).await?;

        let checking = async {
            with_game!(game.name, G => self.check::<G>(reporter, &context, config, explicit).await)
        };
        stop.run_until_cancelled(checking).await.ok_or(ArenaError::Interrupted)?
    }

    async fn check<G: Playable>(
        &self,
        reporter: Reporter<'_>,
        context: &RunContext,
        config: &Path,
        explicit: &ExplicitFlags<'_>,
    ) -> Result<Report> {
        let catalog = G::catalog(config);
        let opponent = catalog.engine("random").map_err(UsageError::new)?;

        if self.administrator {
            let spec = &self.player;
            let port = self.programs.port();
            let report =
                check::administrator::<G>(spec, port, &*opponent, self.seed, context, reporter)
                    .await?;
            return Ok(report);
        }

        let seat = self.fixed_seat(&G::FACTS, explicit)?;
        let mut entrant = Entrant::<G>::new(&self.player, &catalog, context).await?;
        entrant.move_time = self.move_time;
        self.programs.set_ports(std::slice::from_mut(&mut entrant));
        if !entrant.takes_a_move_time() {
            explicit.warn_no_effect(&["move_time"], ON_UNTIMED_PROGRAM);
        }

        if let Some(path) = &self.suite {
            let cases = read_suite::<G>(&read_text_file(path)?, &game_names());
            let cases = cases.map_err(|problem| problem_in(path, problem))?;
            return Ok(check::suite(&cases, &entrant, seat, context, reporter).await?);
        }
        let check = PlayerCheck { opponent, seat, games: self.games, seed: self.seed };
        Ok(check.run(entrant, context, reporter).await?)
    }

    /// The only seat that the player can take, if `--role` names one.
    fn fixed_seat(
        &self,
        game: &GameFacts,
        explicit: &ExplicitFlags,
    ) -> Result<Option<usize>, UsageError> {
        let Some(role) = &self.role else { return Ok(None) };
        // A variable is probably meant for a game whose players are not told their seats.
        if game.tells_seat && !explicit.contains("role") {
            return Ok(None);
        }
        game.seat(Some(role)).map(Some)
    }
}
