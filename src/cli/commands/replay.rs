//! `turnwire replay` lists the stored games, shows one, or imports some.

use std::io::{BufWriter, Write, stdout};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use turnwire_store::{Selection, Store, replay};

use super::import::import;
use crate::cli::files::{open_existing_store, stored_game};
use crate::cli::flags::{DEFAULT_STORE, ExplicitFlags};
use crate::cli::games::with_game;
use crate::cli::output::print;

#[derive(Args)]
pub(crate) struct ReplayCommand {
    /// The game's number. Without it, the newest games are listed
    number: Option<i64>,
    /// Where the games are kept
    #[arg(long, value_name = "FILE", default_value = DEFAULT_STORE)]
    store: PathBuf,
    /// List or export only this player's games
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// How many games to list. An export has all of them, unless this is given
    #[arg(long, value_name = "N", default_value = "20")]
    last: u32,
    /// Show every message as it was on the wire
    #[arg(long)]
    raw: bool,
    /// Export the game as JSON lines. With no number, export every game, the oldest first
    #[arg(long)]
    json: bool,
    /// Store the games in these logs of the official Tablut server, or in these folders of logs
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with = "number")]
    import: Vec<PathBuf>,
}

impl ReplayCommand {
    pub fn run(&self, explicit: &ExplicitFlags) -> Result<()> {
        if !self.import.is_empty() {
            explicit.warn_no_effect(&["player", "last", "raw", "json"], "beside --import");
            return import(&self.import, &self.store);
        }
        self.warn_of_unused_flags(explicit);

        let mut store = open_existing_store(&self.store)?;
        match self.number {
            // A variable that asks every command for JSON leaves the list as it is.
            None if explicit.contains("json") => self.export_games(&mut store, explicit),
            None => self.list_games(&mut store),
            Some(number) => self.show_game(&mut store, number),
        }
    }

    fn warn_of_unused_flags(&self, explicit: &ExplicitFlags) {
        let is_list = self.number.is_none();
        if is_list || self.json {
            explicit.warn_no_effect(&["raw"], "on a list or an export");
        }
        if !is_list {
            explicit.warn_no_effect(&["player", "last"], "beside a game's number");
        }
    }

    fn export_games(&self, store: &mut Store, explicit: &ExplicitFlags) -> Result<()> {
        let selection = Selection { player: self.player.as_deref(), ..Selection::default() };
        let count = if explicit.contains("last") { self.last } else { u32::MAX };
        let mut output = BufWriter::new(stdout().lock());
        for number in store.newest_numbers(&selection, count)?.into_iter().rev() {
            if let Some(stored) = store.game(number)? {
                replay::export(&stored, &mut output)?;
            }
        }
        Ok(output.flush()?)
    }

    fn list_games(&self, store: &mut Store) -> Result<()> {
        let selection = Selection { player: self.player.as_deref(), ..Selection::default() };
        let games = store.newest(&selection, self.last)?;
        print(replay::list(&games))
    }

    fn show_game(&self, store: &mut Store, number: i64) -> Result<()> {
        let stored = stored_game(store, number)?;
        let mut output = BufWriter::new(stdout().lock());
        if self.json {
            replay::export(&stored, &mut output)?;
        } else {
            with_game!(&stored.record.game, G => {
                replay::show::<G>(&stored, self.raw, &mut output).map_err(anyhow::Error::from)
            })?;
        }
        output.flush()?;
        Ok(())
    }
}
