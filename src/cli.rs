use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};
use turnwire_santorini_strategy::CONFIG_FILE;

use crate::commands::{
    bench, check, contest, health, perft, play, replay, serve, tournament, train,
};
use crate::games::with_game;
use crate::logging::Logging;
use crate::process::{self, Threads};

/// Puts gRPC strategies on the legacy wires of Parcheesi, Santorini and Tablut.
///
/// With no command, it runs `up`. Every flag can be set by a variable: --move-time by
/// TURNWIRE_MOVE_TIME.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Santorini's look-ahead file. If it exists, `course` is that game's default engine
    #[arg(long, global = true, value_name = "FILE", default_value = CONFIG_FILE)]
    config: PathBuf,
    #[command(flatten)]
    logging: Logging,
}

#[derive(Subcommand)]
enum Command {
    /// Run the gateway, the strategies and the arena in one process
    Up(Box<serve::Up>),
    /// Put strategy services on the legacy wires
    Gateway(serve::GatewayCommand),
    /// Serve one game's engine by gRPC
    Strategy(serve::StrategyCommand),
    /// Run standing tables, where a legacy player that dials in gets a game
    Arena(serve::ArenaCommand),
    /// Join someone's administrator as a player
    #[command(
        after_help = "Examples:\n  turnwire play parcheesi --dial localhost:8000\n  turnwire play tablut WHITE 60 localhost"
    )]
    Play(play::Play),
    /// Referee games among some players
    #[command(
        after_help = "Example:\n  turnwire match parcheesi best easy easy listen://127.0.0.1:8000 --games 20"
    )]
    Match(contest::Contest),
    /// Test a player against the protocol and the rules, and explain each failure
    #[command(after_help = "Example:\n  turnwire check parcheesi 'exec:python3 player.py {port}'")]
    Check(check::Check),
    /// Run the tournament that a file describes, or go on with it
    Tournament(tournament::Run),
    /// List the stored games, or show one
    Replay(replay::Replay),
    /// Count the sequences of moves from the opening
    Perft(perft::Perft),
    /// Measure the three engines, or one thing by name
    Bench(bench::Bench),
    /// Learn a network's weights from self-play
    Train(train::Train),
    /// Exit with 0 if a strategy or a gateway serves at an address
    Health(health::Health),
}

/// Runs the `turnwire` command.
pub fn main() -> ExitCode {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    let command = Cli::command()
        .mut_args(from_variable)
        .mut_subcommands(|command| command.mut_args(from_variable));
    let is_command = |word: &std::ffi::OsString| {
        command.find_subcommand(word).is_some()
            || ["help", "-h", "--help", "-V", "--version"].iter().any(|own| word == own)
    };
    if arguments.get(1).is_none_or(|first| first.as_encoded_bytes().starts_with(b"-"))
        && !arguments.iter().skip(1).any(is_command)
    {
        arguments.insert(arguments.len().min(1), "up".into());
    }
    let cli = Cli::from_arg_matches(&command.get_matches_from(arguments))
        .unwrap_or_else(|error| error.exit());
    process::run(&cli.logging, cli.command.threads(), cli.command.run(&cli.config))
}

/// Lets a variable set a flag. An empty one counts as unset, which is how Compose passes those.
fn from_variable(argument: Arg) -> Arg {
    let variable = argument
        .get_long()
        .map(|long| format!("TURNWIRE_{}", long.replace('-', "_").to_uppercase()));
    let is_switch = !argument.get_action().takes_values();
    let argument = if is_switch {
        argument.value_parser(clap::builder::BoolishValueParser::new())
    } else {
        argument
    };
    match variable
        .filter(|variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty()))
    {
        Some(variable) => argument.env(variable),
        None => argument,
    }
}

impl Command {
    fn threads(&self) -> Threads {
        let relaying =
            |workers| if workers == 1 { Threads::Main } else { Threads::Workers(workers) };
        match self {
            Self::Up(up) => relaying(up.workers()),
            Self::Gateway(gateway) => relaying(gateway.workers()),
            _ => Threads::Workers(1),
        }
    }

    async fn run(&self, config: &std::path::Path) -> Result<()> {
        match self {
            Self::Up(up) => up.run(config).await,
            Self::Gateway(gateway) => gateway.run(config).await,
            Self::Strategy(strategy) => {
                with_game!(&strategy.game, G => strategy.run::<G>(config).await)
            }
            Self::Arena(arena) => arena.run(config).await,
            Self::Play(play) => with_game!(&play.game, G => play.run::<G>(config).await),
            Self::Match(contest) => with_game!(&contest.game, G => contest.run::<G>(config).await),
            Self::Check(check) => with_game!(&check.game, G => check.run::<G>(config).await),
            Self::Tournament(tournament) => tournament.run(config).await,
            Self::Replay(replay) => replay.run(),
            Self::Perft(perft) => with_game!(&perft.game, G => perft.run::<G>()),
            Self::Bench(bench) => bench.run().await,
            Self::Train(train) => train.run(),
            Self::Health(health) => health.run().await,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_flags_clash() {
        Cli::command().debug_assert();
    }
}
