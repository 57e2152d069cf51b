//! The flags that say where a tournament's standings are written.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use turnwire_competition::tournament::{Standings, Tournament};
use turnwire_page::{ReplayPacker, export_site};
use turnwire_referee::paths::{prepare_file, prepare_folder};

use crate::cli::errors::UsageError;
use crate::cli::games::with_game;
use crate::cli::output::print;
use crate::signals::stop_on_signal;

#[derive(Args)]
pub(super) struct OutputFlags {
    /// Print the standings as one line of JSON
    #[arg(long)]
    json: bool,
    /// Also write the standings to this file, as CSV
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Also write the standings and every replay to this folder, as static web pages
    #[arg(long, value_name = "FOLDER")]
    pub html: Option<PathBuf>,
    /// Leave what programs have printed out of the web pages
    #[arg(long)]
    no_output: bool,
    /// Show pseudonyms on the web pages, and no messages. The printed standings say who is who
    #[arg(long)]
    pseudonyms: bool,
    /// Play nothing, and print the machines that shards have played on, with their speeds
    #[arg(long)]
    pub machines: bool,
}

impl OutputFlags {
    /// Checks that the results can be written, before any time is spent on games.
    pub fn prepare(&self, tournament_file: &Path, store: &Path) -> Result<()> {
        if let Some(folder) = &self.html {
            prepare_folder(folder)?;
        }

        let Some(csv) = &self.csv else { return Ok(()) };
        prepare_file(csv)?;
        for (input, description) in
            [(store, "the store"), (tournament_file, "the tournament's file")]
        {
            if canonical_path(csv) == canonical_path(input) {
                let csv = csv.display();
                bail!(UsageError::new(format!("--csv {csv} would overwrite {description}")));
            }
        }
        Ok(())
    }

    /// Writes the standings to each output, even if another output fails.
    pub fn write(&self, game: &str, tournament: &mut Tournament<'_>) -> Result<()> {
        let standings = if self.pseudonyms {
            tournament.standings_with_pseudonyms()?
        } else {
            tournament.standings()?
        };

        let printed = self.print(&standings);
        let wrote_csv = self.write_csv(&standings);
        let wrote_html = self.write_html(game, tournament, &standings);

        wrote_csv?;
        wrote_html?;
        printed
    }

    fn print(&self, standings: &Standings) -> Result<()> {
        match (self.machines, self.json) {
            (false, false) => print(standings),
            (false, true) => print(serde_json::to_string(standings)?),
            (true, false) => print(standings.machines().to_text()),
            (true, true) => print(serde_json::to_string(standings.machines())?),
        }
    }

    fn write_csv(&self, standings: &Standings) -> Result<()> {
        let Some(path) = &self.csv else { return Ok(()) };
        std::fs::write(path, standings.to_csv()).with_context(|| path.display().to_string())
    }

    fn write_html(
        &self,
        game: &str,
        tournament: &mut Tournament<'_>,
        standings: &Standings,
    ) -> Result<()> {
        let (Some(folder), Some(store)) = (&self.html, tournament.store()) else { return Ok(()) };
        let packer = with_game!(game, G => Ok(ReplayPacker::of::<G>()))?;
        Ok(export_site(standings, store, &packer, self.no_output, folder, &stop_on_signal())?)
    }
}

/// The canonical form of a path whose folder exists, though its file may not yet.
fn canonical_path(path: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(path).ok()?;
    if let Ok(canonical) = absolute.canonicalize() {
        return Some(canonical);
    }
    let folder = absolute.parent()?.canonicalize().ok()?;
    Some(folder.join(absolute.file_name()?))
}
