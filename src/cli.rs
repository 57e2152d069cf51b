use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use tracing::warn;
use turnwire_core::{Game, printable};
use turnwire_santorini_engine::CONFIG_FILE;

use crate::arguments::{as_people_type, with_variables};
use crate::commands::typed_flags::TypedFlags;
use crate::commands::{
    bench, check, completions, examples, health, matches, perft, play, proto, replay, serve,
    tournament, train,
};
use crate::games::{Playable, each_game, with_game};
use crate::logging::Logging;
use crate::process::{self, Threads, Usage};

/// Puts gRPC strategies on the legacy wires of Parcheesi, Santorini and Tablut.
///
/// With no command, it runs `up`. Every flag can be set by a variable: --move-time by
/// TURNWIRE_MOVE_TIME.
#[derive(Parser)]
#[command(version, after_help = examples(&[
    "turnwire up",
    "turnwire match tablut best easy --move-time 100ms",
    "turnwire help check",
]))]
struct Cli {
    #[command(flatten)]
    typed: TypedFlags,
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
    #[command(after_help = examples(&[
        "turnwire up",
        "turnwire up --engine easy --move-time 200ms",
    ]))]
    Up(Box<serve::Up>),
    /// Put strategy services on the legacy wires
    #[command(after_help = examples(&[
        "turnwire gateway --parcheesi-strategy 127.0.0.1:6000,127.0.0.1:6001",
    ]))]
    Gateway(serve::GatewayCommand),
    /// Serve one game's engine by gRPC
    #[command(after_help = examples(&[
        "turnwire strategy santorini --engine medium --listen 6000",
    ]))]
    Strategy(serve::StrategyCommand),
    /// Run standing tables, where a legacy player that dials in gets a game
    #[command(after_help = examples(&["turnwire arena --guests 2 --store class.db"]))]
    Arena(serve::ArenaCommand),
    /// Join someone's administrator as a player
    #[command(after_help = examples(&[
        "turnwire play parcheesi --dial localhost:8000",
        "turnwire play tablut WHITE 60 localhost",
    ]))]
    Play(play::Play),
    /// Referee games among some players
    #[command(after_help = examples(&[
        "turnwire match parcheesi best medium easy random --games 20",
        "turnwire match santorini best grpc://localhost:6000 --json",
    ]))]
    Match(matches::MatchCommand),
    /// Test a player against the protocol and the rules, and explain each failure
    #[command(after_help = examples(&["turnwire check parcheesi 'exec:python3 player.py {port}'"]))]
    Check(check::Check),
    /// Run the tournament that a file describes, or go on with it
    #[command(after_help = examples(&[
        "turnwire tournament class.toml --jobs 2 --csv standings.csv",
    ]))]
    Tournament(tournament::Run),
    /// List the stored games, or show one
    #[command(after_help = examples(&["turnwire replay --player ada", "turnwire replay 7 --raw"]))]
    Replay(replay::Replay),
    /// Count the sequences of moves from the opening
    #[command(after_help = examples(&["turnwire perft tablut 4"]))]
    Perft(perft::Perft),
    /// Measure the three engines, or one thing by name
    #[command(after_help = examples(&["turnwire bench"]))]
    Bench(bench::Bench),
    /// Learn a network's weights from self-play
    #[command(after_help = examples(&["turnwire train santorini --games 1000 --out training"]))]
    Train(train::Train),
    /// Exit with 0 if a strategy or a gateway serves at an address
    #[command(after_help = examples(&["turnwire health localhost:9090"]))]
    Health(health::Health),
    /// Write the .proto files, to build a strategy in any language
    #[command(after_help = examples(&["turnwire proto --out ."]))]
    Proto(proto::Proto),
    /// Print the script that completes commands and flags in a shell
    #[command(after_help = examples(&[
        "turnwire completions bash > ~/.local/share/bash-completion/completions/turnwire",
    ]))]
    Completions(completions::Completions),
}

/// Runs the `turnwire` command.
pub fn main() -> ExitCode {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    let command = with_variables(as_people_type(Cli::command()));
    if let Some(first) = arguments.get_mut(1)
        && command.find_subcommand(first.to_ascii_lowercase()).is_some()
    {
        first.make_ascii_lowercase();
    }
    let is_command = |word: &OsString| {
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
    process::run(&cli.logging, cli.command.threads(), cli.run())
}

impl Cli {
    async fn run(&self) -> Result<()> {
        if !self.config.exists() {
            let path = self.config.display();
            if self.typed.has("config") {
                return Err(
                    Usage(format!("--config names {path}, and there is no such file")).into()
                );
            }
            // Compose always names this file, whether or not a user has made one.
            if !self.config.ends_with(CONFIG_FILE) {
                warn!(
                    "TURNWIRE_CONFIG names {}, and there is no such file",
                    printable(&path.to_string())
                );
            }
        }
        self.typed.warn_if(
            !self.command.may_read_config(),
            &["config"],
            "where no Santorini engine plays",
        );
        self.command.run(&self.config).await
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

    fn may_read_config(&self) -> bool {
        let game = match self {
            Self::Up(_) | Self::Gateway(_) | Self::Arena(_) | Self::Tournament(_) => return true,
            Self::Strategy(strategy) => &strategy.game,
            Self::Play(play) => &play.game,
            Self::Match(contest) => &contest.game,
            Self::Check(check) => &check.game,
            _ => return false,
        };
        each_game!(G => if G::NAME.eq_ignore_ascii_case(game) { return G::READS_CONFIG });
        false
    }

    async fn run(&self, config: &Path) -> Result<()> {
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
            Self::Proto(proto) => proto.run(),
            Self::Completions(completions) => completions.run(Cli::command()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_flags_clash() {
        as_people_type(Cli::command()).debug_assert();
    }

    fn assert_examples(command: &clap::Command, path: &str) {
        let help = command.get_after_help().unwrap_or_else(|| panic!("{path} has no example"));
        let help = help.to_string();
        for example in help.lines().skip(1) {
            let words = shlex::split(example.split(" > ").next().unwrap()).unwrap();
            assert!(words.join(" ").starts_with(path), "{example} is no example of {path}");
            if let Err(error) = Cli::try_parse_from(words) {
                assert_eq!(error.kind(), clap::error::ErrorKind::DisplayHelp, "{example}: {error}");
            }
        }
        for below in command.get_subcommands() {
            assert_examples(below, &format!("{path} {}", below.get_name()));
        }
    }

    #[test]
    fn every_command_has_an_example_that_parses() {
        assert_examples(&Cli::command(), "turnwire");
    }
}
