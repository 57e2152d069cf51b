//! `turnwire review` goes over all of one player's stored games, and says where it goes wrong.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use rayon::prelude::*;
use tracing::{info, warn};
use turnwire_analysis::{
    AnyReviewer, DEFAULT_NODES, PendingGame, PlayerReview, REPORT_LENGTH, Report, SUITE_HEADER,
};
use turnwire_core::{Game, excerpt, printable};
use turnwire_referee::columns_of_rows;
use turnwire_referee::paths::prepare_file;
use turnwire_store::Store;

use crate::arguments::count_parser;
use crate::cli::errors::UsageError;
use crate::cli::files::open_existing_store;
use crate::cli::flags::{DEFAULT_STORE, game_parser};
use crate::cli::games::{each_game, reviewer};
use crate::cli::output::print;
use crate::cli::progress::progress_bar;
use crate::cli::run::core_count;

/// The results are kept after each thread has had this many games, so a stopped run loses little.
const GAMES_PER_THREAD: usize = 16;
/// An error names this many of the store's players.
const MAX_NAMED_PLAYERS: u32 = 20;

type Reviewers = HashMap<&'static str, Arc<dyn AnyReviewer>>;

#[derive(Args)]
pub(crate) struct ReviewCommand {
    /// Review only this kind of game [default: all]
    #[arg(value_parser = game_parser())]
    game: Option<String>,
    /// Whose games to review, by the name that `replay` lists
    #[arg(long, value_name = "NAME")]
    player: String,
    /// Where the games are kept. The review is kept there too
    #[arg(long, value_name = "FILE", default_value = DEFAULT_STORE)]
    store: PathBuf,
    /// The positions that each search visits
    #[arg(long, value_name = "N", default_value_t = DEFAULT_NODES, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// How many moves each list has
    #[arg(long, value_name = "N", default_value_t = REPORT_LENGTH, value_parser = count_parser())]
    worst: usize,
    /// Write the positions of the worst moves to this file, for `check --suite`
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// The cores to use. The result does not depend on it [default: all]
    #[arg(long, value_name = "N", value_parser = count_parser())]
    jobs: Option<usize>,
    /// Print the report as one line of JSON
    #[arg(long)]
    json: bool,
}

impl ReviewCommand {
    pub fn run(&self) -> Result<()> {
        let mut store = open_existing_store(&self.store)?;
        if let Some(path) = &self.suite {
            prepare_file(path)?;
        }
        let mut reviewers = Reviewers::new();
        each_game!(G => {
            if self.game.as_ref().is_none_or(|game| game.eq_ignore_ascii_case(G::NAME)) {
                reviewers.insert(G::NAME, reviewer::<G>(self.nodes)?);
            }
        });

        let mut review =
            PlayerReview::begin(&mut store, &self.player, |game| reviewers.get(game).cloned())?;
        if review.game_count == 0 {
            return Err(self.no_games_error(&mut store)?.into());
        }
        let threads = self.jobs.unwrap_or(usize::MAX).min(core_count());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        pool.install(|| review_pending_games(&mut review, &mut store))?;

        let report = review.report.finish(self.worst);
        if let Some(path) = &self.suite {
            pool.install(|| write_suite(path, &report, &reviewers))?;
        }
        if self.json { print(serde_json::to_string(&report)?) } else { self.print_report(&report) }
    }

    fn no_games_error(&self, store: &mut Store) -> Result<UsageError> {
        let names: Vec<String> = store.players(MAX_NAMED_PLAYERS)?.iter().map(excerpt).collect();
        Ok(UsageError::new(format!(
            "{} has no {} of {}; its players include {}",
            self.store.display(),
            self.game.as_ref().map_or("game".to_owned(), |game| format!("{game} game")),
            excerpt(&self.player),
            if names.is_empty() { "nobody".to_owned() } else { names.join(", ") }
        )))
    }

    fn print_report(&self, report: &Report) -> Result<()> {
        print(format_args!("Review of {}. {}", printable(&self.player), report.summary()))?;
        for table in report.tables() {
            print(format_args!("\n{}. {}", table.title, table.explanation))?;
            if !table.rows.is_empty() {
                let header = table.headers.iter().map(|&header| header.to_owned()).collect();
                let rows = table.rows.into_iter().map(|row| row.cells);
                print(columns_of_rows(std::iter::once(header).chain(rows)))?;
            }
        }

        let Some(worst) = report.mistakes.first() else { return Ok(()) };
        let store = printable(&self.store.to_string_lossy());
        let command =
            format!("turnwire analyze {} {}:{}", worst.game_name, worst.game, worst.mistake.number);
        print(format_args!("\nTo see the worst move: {command} --store {store}"))
    }
}

fn review_pending_games(review: &mut PlayerReview, store: &mut Store) -> Result<()> {
    let pending = std::mem::take(&mut review.pending);
    let bar = progress_bar(pending.len() as u64, "games");
    let mut can_keep = true;
    for games in pending.chunks(GAMES_PER_THREAD * rayon::current_num_threads()) {
        let begun: Vec<_> = games.iter().map(|game| game.begin(store)).collect::<Result<_, _>>()?;
        let finished: Vec<Vec<_>> = begun
            .into_par_iter()
            .with_max_len(1)
            .map(|mut seats| seats.iter_mut().map(|seat| seat.finish()).collect())
            .inspect(|_| bar.inc(1))
            .collect();

        let to_row = |(game, seats): (&PendingGame, &Vec<_>)| game.to_row(seats);
        let rows: Vec<_> = games.iter().zip(&finished).map(to_row).collect();
        if can_keep && let Err(error) = store.keep_reviews(&rows) {
            bar.suspend(|| warn!("the review is not kept for next time: {error}"));
            can_keep = false;
        }
        for (game, seats) in games.iter().zip(finished) {
            review.add(game, seats);
        }
    }
    bar.finish_and_clear();
    Ok(())
}

fn write_suite(path: &Path, report: &Report, reviewers: &Reviewers) -> Result<()> {
    let mistakes = report.mistakes.par_iter().with_max_len(1);
    let lines: Vec<String> = mistakes
        .filter_map(|mistake| reviewers[mistake.game_name.as_str()].suite_line(mistake))
        .map(|line| line + "\n")
        .collect();

    let text = SUITE_HEADER.to_owned() + &lines.concat();
    std::fs::write(path, text).with_context(|| path.display().to_string())?;
    let listed = report.mistakes.len();
    info!(
        "{} has the {} of {listed} mistakes that a longer search confirms",
        path.display(),
        lines.len()
    );
    Ok(())
}
