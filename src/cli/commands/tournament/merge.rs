//! `turnwire merge` joins the stores of a tournament's shards.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use turnwire_competition::tournament::{MergeReport, MergeSource, merge};
use turnwire_core::printable;

use crate::cli::flags::DEFAULT_STORE;
use crate::cli::output::print;

#[derive(Args)]
pub(crate) struct MergeCommand {
    /// The stores to take the games from. One may be an arena's, such as
    /// 'grpc://HOST:50054?token-file=FILE'
    #[arg(required = true, value_name = "STORE")]
    sources: Vec<MergeSource>,
    /// The store to add them to. It is made if it is not there
    #[arg(long, value_name = "FILE", default_value = DEFAULT_STORE)]
    store: PathBuf,
    /// Merge only this tournament, and let the stores have others too
    #[arg(long, value_name = "NAME")]
    tournament: Option<String>,
}

impl MergeCommand {
    pub fn run(&self) -> Result<()> {
        let only = self.tournament.as_deref().map(str::trim);
        for report in merge(&self.sources, &self.store, only)? {
            print(describe(&report))?;
        }
        Ok(())
    }
}

fn describe(report: &MergeReport) -> String {
    let MergeReport { tournament, added, already_there, played_twice } = report;
    let name = printable(tournament);
    let mut text = format!("{name}: {added} games added, and {already_there} were there already");
    if *played_twice > 0 {
        text += &format!(". {played_twice} of those added do not count: each repeats a fixture");
    }
    text
}
