//! The `turnwire` command line: its list of commands, and the way from `main` to each.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use tracing::warn;
use turnwire_core::printable;
use turnwire_santorini_engine::CONFIG_FILE;

use super::commands::{
    AnalyzeCommand, ArenaCommand, BenchCommand, CheckCommand, CompletionsCommand, GatewayCommand,
    GradeCommand, HealthCommand, JobCommand, LearnCommand, MatchCommand, MergeCommand,
    OpeningsCommand, PerftCommand, PlayCommand, ProtoCommand, ReplayCommand, ReviewCommand,
    SelfPlayCommand, StrategyCommand, TournamentCommand, TrainCommand, UpCommand,
};
use super::errors::UsageError;
use super::flags::ExplicitFlags;
use super::games::find_game;
use super::help::examples;
use super::run::{Threads, run_command};
use crate::arguments::{with_lenient_values, with_variables};
use crate::logging::LogFlags;

/// The arguments that clap answers by itself, with no command of ours.
const BUILT_IN_ARGUMENTS: [&str; 5] = ["help", "-h", "--help", "-V", "--version"];

/// Plays, referees and grades the board games Parcheesi, Santorini and Tablut.
///
/// With no command, it runs `up`. Every flag can be set by a variable: --move-time by
/// TURNWIRE_MOVE_TIME.
#[derive(Parser)]
#[command(version, after_help = examples(&[
    "turnwire up",
    "turnwire match tablut best easy --move-time 100ms",
    "turnwire help check",
]))]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    /// Santorini's look-ahead file. If it exists, `course` is that game's default engine
    #[arg(long, global = true, value_name = "FILE", default_value = CONFIG_FILE)]
    config: PathBuf,
    #[command(flatten)]
    log: LogFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Run the gateway, the strategies and the arena in one process
    #[command(after_help = examples(&[
        "turnwire up",
        "turnwire up --engine easy --move-time 200ms",
    ]))]
    Up(Box<UpCommand>),
    /// Play in a course's own protocol, with moves from gRPC strategies
    #[command(after_help = examples(&[
        "turnwire gateway --parcheesi-strategy 127.0.0.1:6000,127.0.0.1:6001",
    ]))]
    Gateway(GatewayCommand),
    /// Serve one game's engine by gRPC
    #[command(after_help = examples(&[
        "turnwire strategy santorini --engine medium --listen 6000",
    ]))]
    Strategy(StrategyCommand),
    /// Run tables, where a course's player that connects gets a game
    #[command(after_help = examples(&["turnwire arena --guests 2 --store class.db"]))]
    Arena(ArenaCommand),
    /// Join someone's administrator as a player
    #[command(after_help = examples(&[
        "turnwire play parcheesi --dial localhost:8000",
        "turnwire play tablut WHITE 60 localhost",
    ]))]
    Play(PlayCommand),
    /// Referee games among some players
    #[command(after_help = examples(&[
        "turnwire match parcheesi best medium easy random --games 20",
        "turnwire match santorini best grpc://localhost:6000 --json",
        "turnwire match tablut best:weights=new.bin best --nodes 10000 --sprt --jobs 2",
    ]))]
    Match(Box<MatchCommand>),
    /// Find positions from which equal players win equally often, for `match --openings FILE`
    #[command(after_help = examples(&["turnwire openings tablut --count 100 --seed 2 > mine.txt"]))]
    Openings(OpeningsCommand),
    /// Test a player against the protocol and the rules, and explain each failure
    #[command(after_help = examples(&["turnwire check parcheesi 'exec:python3 player.py {port}'"]))]
    Check(CheckCommand),
    /// Build, check, play and mark each submission of a class
    #[command(after_help = examples(&[
        "turnwire grade santorini class --player 'exec:python3 player.py {port}' --jobs 2",
        "turnwire grade santorini --print-rubric > rubric.toml",
    ]))]
    Grade(Box<GradeCommand>),
    /// Run the tournament that a file describes, or go on with it
    #[command(after_help = examples(&[
        "turnwire tournament class.toml --jobs 2 --csv standings.csv",
        "turnwire tournament class.toml --shard 0/8 --store shards/0.db",
    ]))]
    Tournament(Box<TournamentCommand>),
    /// Join the stores of a tournament's shards
    #[command(after_help = examples(&["turnwire merge shards/*.db --store turnwire.db"]))]
    Merge(MergeCommand),
    /// Print the Kubernetes Job that plays a tournament in shards
    #[command(after_help = examples(&[
        "turnwire job class.toml --shards 8 --volume class | kubectl apply -f -",
    ]))]
    Job(JobCommand),
    /// List the stored games, show one, or import the Tablut server's logs
    #[command(after_help = examples(&[
        "turnwire replay --player ada",
        "turnwire replay 7 --raw",
        "turnwire replay --import logs",
    ]))]
    Replay(ReplayCommand),
    /// Show the best moves of a position, with their chances, proofs and lines
    #[command(after_help = examples(&[
        "turnwire analyze santorini '00000/00100/00000/00000/00000 11,13/31,33 white'",
        "turnwire analyze tablut 12:37",
    ]))]
    Analyze(AnalyzeCommand),
    /// Find where a player goes wrong, in all its stored games
    #[command(after_help = examples(&["turnwire review --player ada --suite mistakes.txt"]))]
    Review(ReviewCommand),
    /// Count the sequences of moves from the opening
    #[command(after_help = examples(&["turnwire perft tablut 4"]))]
    Perft(PerftCommand),
    /// Measure the three engines, or one thing by name
    #[command(after_help = examples(&["turnwire bench"]))]
    Bench(BenchCommand),
    /// Learn a network's weights from self-play
    #[command(after_help = examples(&["turnwire train santorini --games 1000 --out training"]))]
    Train(TrainCommand),
    /// Have a network play itself, and write the games for `learn`
    #[command(after_help = examples(&[
        "turnwire self-play tablut --from weights.bin --games 1000 --seed 2 --out 2.games",
    ]))]
    SelfPlay(SelfPlayCommand),
    /// Fit a network to games that `self-play` or `train` wrote
    #[command(after_help = examples(&[
        "turnwire learn tablut 1.games 2.games --from weights.bin --out better.bin",
    ]))]
    Learn(LearnCommand),
    /// Exit with 0 if a strategy or a gateway serves at an address
    #[command(after_help = examples(&["turnwire health localhost:9090"]))]
    Health(HealthCommand),
    /// Write the .proto files, to build a strategy in any language
    #[command(after_help = examples(&["turnwire proto --out ."]))]
    Proto(ProtoCommand),
    /// Print the script that completes commands and flags in a shell
    #[command(after_help = examples(&[
        "turnwire completions bash > ~/.local/share/bash-completion/completions/turnwire",
    ]))]
    Completions(CompletionsCommand),
}

/// Runs the `turnwire` command.
pub fn main() -> ExitCode {
    if let Some(status) = turnwire_sandbox::run_as_helper() {
        return status;
    }

    let parser = with_variables(with_lenient_values(CommandLine::command()));
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    lowercase_command_name(&mut arguments, &parser);
    insert_default_command(&mut arguments, &parser);

    let matches = parser.get_matches_from(arguments);
    let command_line = CommandLine::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let (_name, command_matches) = matches.subcommand().expect("clap requires a command");
    let explicit = ExplicitFlags::new(command_matches);

    run_command(&command_line.log, command_line.command.threads(), command_line.run(&explicit))
}

/// Lets a command's name be in any letter case, if it is the first argument.
fn lowercase_command_name(arguments: &mut [OsString], parser: &clap::Command) {
    if let Some(first) = arguments.get_mut(1)
        && parser.find_subcommand(first.to_ascii_lowercase()).is_some()
    {
        first.make_ascii_lowercase();
    }
}

/// Inserts `up` after the program's name, if the arguments name no command. A first argument that
/// is not a flag is left for clap to report as an unknown command.
fn insert_default_command(arguments: &mut Vec<OsString>, parser: &clap::Command) {
    let position = arguments.len().min(1);
    let given = &arguments[position..];

    let is_command = |argument: &OsString| {
        parser.find_subcommand(argument).is_some()
            || BUILT_IN_ARGUMENTS.iter().any(|built_in| argument == built_in)
    };
    let is_flag = |argument: &OsString| argument.as_encoded_bytes().starts_with(b"-");
    if given.first().is_none_or(is_flag) && !given.iter().any(is_command) {
        arguments.insert(position, "up".into());
    }
}

impl CommandLine {
    async fn run(&self, explicit: &ExplicitFlags<'_>) -> Result<()> {
        self.check_config(explicit)?;
        self.command.run(&self.config, explicit).await
    }

    /// Reports a `--config` file that is missing, or that the command will not read.
    fn check_config(&self, explicit: &ExplicitFlags) -> Result<()> {
        if !self.config.exists() {
            let path = self.config.display().to_string();
            if explicit.contains("config") {
                bail!(UsageError::new(format!("--config names {path}, and there is no such file")));
            }
            // Docker Compose always names the default file, whether or not the user has made one.
            if !self.config.ends_with(CONFIG_FILE) {
                warn!("TURNWIRE_CONFIG names {}, and there is no such file", printable(&path));
            }
        }

        if !self.command.may_read_config() {
            explicit.warn_no_effect(&["config"], "where no Santorini engine plays");
        }
        Ok(())
    }
}

impl Command {
    fn threads(&self) -> Threads {
        let relay_threads = match self {
            Self::Up(command) => command.workers(),
            Self::Gateway(command) => command.workers(),
            _ => return Threads::Workers(1),
        };
        if relay_threads == 1 { Threads::Main } else { Threads::Workers(relay_threads) }
    }

    fn may_read_config(&self) -> bool {
        let game = match self {
            Self::Up(_) | Self::Gateway(_) | Self::Arena(_) | Self::Tournament(_) => return true,
            Self::Strategy(command) => &command.game,
            Self::Play(command) => &command.game,
            Self::Match(command) => &command.game,
            Self::Check(command) => &command.game,
            Self::Grade(command) => &command.game,
            _ => return false,
        };
        find_game(game).is_ok_and(|game| game.reads_config)
    }

    async fn run(&self, config: &Path, explicit: &ExplicitFlags<'_>) -> Result<()> {
        match self {
            Self::Up(command) => command.run(config, explicit).await,
            Self::Gateway(command) => command.run(config, explicit).await,
            Self::Strategy(command) => command.run(config, explicit).await,
            Self::Arena(command) => command.run(config, explicit).await,
            Self::Play(command) => command.run(config, explicit).await,
            Self::Match(command) => command.run(config, explicit).await,
            Self::Check(command) => command.run(config, explicit).await,
            Self::Grade(command) => command.run(config, explicit).await,
            Self::Tournament(command) => command.run(config, explicit).await,
            Self::Merge(command) => command.run(),
            Self::Job(command) => command.run(),
            Self::Replay(command) => command.run(explicit),
            Self::Analyze(command) => command.run(explicit),
            Self::Review(command) => command.run(),
            Self::Openings(command) => command.run(),
            Self::Perft(command) => command.run(),
            Self::Bench(command) => command.run().await,
            Self::Train(command) => command.run(),
            Self::SelfPlay(command) => command.run(),
            Self::Learn(command) => command.run(),
            Self::Health(command) => command.run().await,
            Self::Proto(command) => command.run(),
            Self::Completions(command) => command.run(CommandLine::command()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_flags_clash() {
        with_lenient_values(CommandLine::command()).debug_assert();
    }

    /// Checks the examples of `command` and its subcommands. `path` is the words that invoke it.
    fn assert_examples_parse(command: &clap::Command, path: &str) {
        let help = command.get_after_help().unwrap_or_else(|| panic!("{path} has no example"));

        // The first line is the heading.
        for example in help.to_string().lines().skip(1) {
            let without_redirection = example.split(['>', '|']).next().unwrap();
            let words = shlex::split(without_redirection).unwrap();
            assert!(words.join(" ").starts_with(path), "{example} is no example of {path}");
            if let Err(error) = CommandLine::try_parse_from(words) {
                assert_eq!(error.kind(), clap::error::ErrorKind::DisplayHelp, "{example}: {error}");
            }
        }

        for subcommand in command.get_subcommands() {
            assert_examples_parse(subcommand, &format!("{path} {}", subcommand.get_name()));
        }
    }

    #[test]
    fn every_command_has_an_example_that_parses() {
        assert_examples_parse(&CommandLine::command(), "turnwire");
    }
}
