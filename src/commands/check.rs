use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use turnwire_core::{excerpt, parse_duration};
use turnwire_referee::check::{self, PlayerCheck, Report, Reporter};
use turnwire_referee::paths::prepare_file;
use turnwire_referee::{
    ArenaError, Entrant, GameSettings, PlayerSpec, RunContext, warn_of_odd_times,
};
use turnwire_scheduler::Scheduler;

use super::flags::{self, Programs, Refereeing, Xml};
use crate::commands::typed_flags::TypedFlags;
use crate::games::Playable;
use crate::process::{Failed, Usage, print_if_read, stop_on_signal};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    typed: TypedFlags,
    /// The game
    #[arg(value_parser = flags::game())]
    pub game: String,
    /// Whom to check, in any form that `match` takes
    player: PlayerSpec,
    /// The rest of a command that was not quoted, which is refused by name.
    #[arg(hide = true)]
    unquoted: Vec<String>,
    /// Check an administrator: take every seat, audit what it sends, and try illegal moves
    #[arg(long)]
    administrator: bool,
    /// How many whole games a player plays after the scripted positions
    #[arg(long, value_name = "N", default_value = "4")]
    games: u64,
    /// Gives those games, and our moves against an administrator
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    /// The side of a Tablut client that cannot be told one: white or black
    #[arg(long)]
    role: Option<String>,
    /// The time that a player is given to think, if it can be told one
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    move_time: Option<Duration>,
    #[command(flatten)]
    refereeing: Refereeing,
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    xml: Xml,
    /// Print the report as one line of JSON
    #[arg(long)]
    json: bool,
    /// Write the report as JUnit XML, to this file or in place of the text
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    junit: Option<Option<PathBuf>>,
}

impl Check {
    pub async fn run<G: Playable>(&self, config: &Path) -> Result<()> {
        if let Some(word) = self.unquoted.first() {
            return Err(Usage(format!(
                "check takes one player, so {} is out of place. A command needs exec: before it and \
                 quotes around it, as in 'exec:python3 player.py {{port}}'",
                excerpt(word)
            ))
            .into());
        }
        let prints_junit = self.junit == Some(None);
        self.typed.warn_if(prints_junit, &["json"], "beside a --junit that names no file");
        self.typed.warn_if(
            self.administrator,
            &["games", "role", "move_time"],
            "with --administrator",
        );
        let junit_file = self.junit.as_ref().and_then(Option::as_deref);
        junit_file.map(prepare_file).transpose()?;

        let mut printed = Ok(());
        let reporter = Reporter::new(|line| {
            if !self.json && !prints_junit && printed.is_ok() {
                printed = print_if_read(line);
            }
        });
        let report = self.examine::<G>(config, reporter).await?;
        if prints_junit {
            printed = print_if_read(report.to_junit());
        } else if self.json {
            printed = print_if_read(serde_json::to_string(&report)?);
        }
        if let Some(path) = junit_file {
            std::fs::write(path, report.to_junit()).with_context(|| path.display().to_string())?;
        }
        printed?;
        if report.has_passed() { Ok(()) } else { Err(Failed.into()) }
    }

    async fn examine<G: Playable>(&self, config: &Path, reporter: Reporter<'_>) -> Result<Report> {
        let settings = GameSettings {
            logs: self.programs.logs(self.player.is_started(), &self.typed)?,
            form: self.xml.for_game::<G>(&self.typed),
            ..self.refereeing.settings::<G>()
        };
        warn_of_odd_times(self.move_time, settings.reply_limit);
        let stop = stop_on_signal()?;
        let context = RunContext::new(settings, Scheduler::new(1, 1), stop.clone());
        let catalog = G::catalog(config);
        let opponent = catalog.engine("random").map_err(Usage::new)?;
        let checking = async {
            if self.administrator {
                let port = self.programs.port.map(Into::into);
                let checking = check::administrator::<G>(
                    &self.player,
                    port,
                    &*opponent,
                    self.seed,
                    &context,
                    reporter,
                );
                return anyhow::Ok(checking.await?);
            }
            let seat = self.seat::<G>()?;
            let mut entrant = Entrant::<G>::new(&self.player, &catalog, &context).await?;
            entrant.move_time = self.move_time;
            self.programs.set_ports(std::slice::from_mut(&mut entrant));
            self.typed.warn_if(
                !entrant.takes_a_move_time(),
                &["move_time"],
                flags::UNTIMED_PLAYERS,
            );
            let check = PlayerCheck { opponent, seat, games: self.games, seed: self.seed };
            Ok(check.run(entrant, &context, reporter).await?)
        };
        stop.run_until_cancelled(checking).await.ok_or(ArenaError::Interrupted)?
    }

    fn seat<G: Playable>(&self) -> Result<Option<usize>, Usage> {
        let applies = !G::TELLS_SEAT || self.typed.has("role");
        let role = self.role.as_deref().filter(|_| applies);
        role.map(|role| flags::seat::<G>(Some(role))).transpose()
    }
}
