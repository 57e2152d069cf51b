use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, FromArgMatches, Parser};
use turnwire_core::SearchLimits;

use super::clock::Clock;
use crate::arguments::{as_people_type, with_variables};
use crate::logging::Logging;
use crate::process::{self, Threads};
use crate::serving::{Servable, StrategyFlags};

/// Serves a strategy to Turnwire, by gRPC.
#[derive(Parser)]
struct Cli {
    #[command(flatten)]
    flags: StrategyFlags,
    #[command(flatten)]
    logging: Logging,
}

pub(super) fn main<G: Servable>(
    choose: impl Fn(&G::Situation, &Clock) -> G::Move + Send + Sync + 'static,
) -> ExitCode {
    let matches = with_variables(as_people_type(Cli::command())).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let engine = move |situation: &G::Situation, limits: &SearchLimits<'_>| {
        choose(situation, &Clock(limits))
    };
    process::run(&cli.logging, Threads::Workers(1), cli.flags.serve::<G>(Arc::new(engine)))
}
