//! The `main` function of a user's strategy, which each game's `serve` calls.

use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, FromArgMatches, Parser};
use turnwire_core::SearchLimits;
use turnwire_strategy::Servable;

use super::clock::Clock;
use crate::arguments::{with_lenient_values, with_variables};
use crate::logging::{Log, LogFlags};
use crate::process::{block_on, runtime_with_workers};
use crate::serving::strategy::StrategyFlags;

/// Serves a strategy to Turnwire, by gRPC.
#[derive(Parser)]
struct CommandLine {
    #[command(flatten)]
    strategy: StrategyFlags,
    #[command(flatten)]
    log: LogFlags,
}

/// Reads the command line, and serves the moves of `choose` until a signal.
pub(super) fn main<G: Servable>(
    choose: impl Fn(&G::Situation, &Clock) -> G::Move + Send + Sync + 'static,
) -> ExitCode {
    let command_line = parse_command_line();
    let log = Log::start(&command_line.log);

    let engine = move |situation: &G::Situation, limits: &SearchLimits<'_>| {
        choose(situation, &Clock(limits))
    };
    let serving = command_line.strategy.serve::<G>(Arc::new(engine));
    match block_on(runtime_with_workers(1), serving) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log.write_fatal(&error);
            ExitCode::FAILURE
        }
    }
}

fn parse_command_line() -> CommandLine {
    let matches = with_variables(with_lenient_values(CommandLine::command())).get_matches();
    CommandLine::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}
