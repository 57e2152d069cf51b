//! One module for each command. Its struct holds the command's flags, and has a `run` method.
//!
//! A function that is generic over the game is compiled once for each game. So a command does what
//! it can with the game's `GameFacts`, and enters `with_game!` only for the rest.

mod analyze;
mod bench;
mod check;
mod completions;
mod grade;
mod health;
mod import;
mod matches;
mod openings;
mod perft;
mod play;
mod proto;
mod replay;
mod review;
mod serve;
mod tournament;
mod train;

pub(super) use analyze::AnalyzeCommand;
pub(super) use bench::BenchCommand;
pub(super) use check::CheckCommand;
pub(super) use completions::CompletionsCommand;
pub(super) use grade::GradeCommand;
pub(super) use health::HealthCommand;
pub(super) use matches::MatchCommand;
pub(super) use openings::OpeningsCommand;
pub(super) use perft::PerftCommand;
pub(super) use play::PlayCommand;
pub(super) use proto::ProtoCommand;
pub(super) use replay::ReplayCommand;
pub(super) use review::ReviewCommand;
pub(super) use serve::{ArenaCommand, GatewayCommand, StrategyCommand, UpCommand};
pub(super) use tournament::{JobCommand, MergeCommand, TournamentCommand};
pub(super) use train::{LearnCommand, SelfPlayCommand, TrainCommand};
