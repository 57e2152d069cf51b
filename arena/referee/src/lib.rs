//! One referee for any game. It starts or reaches the players, plays their game, and records it.
//!
//! The crate has three jobs:
//!
//! - `game` referees one game, whose players are the [`Entrant`]s of `entrant`.
//! - `program` starts other people's programs, connects to them, and keeps their output.
//! - [`check`] tests someone's player or administrator, and explains each failure.
//!
//! It also has the helpers that the arena's other crates share, such as [`Jobs`] and [`toml_file`].
//!
//! A player's fault is data, to store and show. An [`ArenaError`] is our own failure, and never
//! costs a player a game.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod address_file;
pub mod check;
mod columns;
mod confinement;
mod context;
mod entrant;
mod error;
mod file_lock;
mod file_name;
mod game;
mod imported;
mod jobs;
mod listeners;
mod observer;
mod openings;
pub mod paths;
mod program;
mod record;
mod recorded_moves;
mod settings;
mod spreadsheet;
mod thinking_time;
mod time_warnings;
pub mod toml_file;

pub use address_file::{AddressFileError, configured_address};
pub use columns::{columns, columns_of_rows};
pub use confinement::{ConfinedRun, SandboxRequest};
pub use context::RunContext;
pub use entrant::{
    Entrant, FormSearch, InteractivePlayer, NeedsRole, PlayerSpec, PlayerSpecError, PortClash,
    SeatedPlayer, check_ports,
};
pub use error::ArenaError;
pub use file_lock::FileLock;
pub use file_name::file_name;
pub use game::{
    Beginning, Discrepancy, LuckOfRoll, ScheduledGame, VerifySettings, engine_seed, game_seed,
    play, play_from, play_measuring_luck, verify,
};
pub use jobs::Jobs;
pub use observer::{GameObserver, RunObserver};
pub use openings::{Openings, OpeningsError, OpeningsSpec};
pub use program::{Build, BuildFailure, log_path, without_output};
pub use record::{Exchange, Forfeit, GameRecord, Machine, Score, SeatRecord, now_ms};
pub use recorded_moves::{RecordedMove, recorded_moves};
pub use settings::{DEFAULT_STARTUP, GameSettings};
pub use spreadsheet::spreadsheet_text;
pub use thinking_time::ThinkingTime;
pub use time_warnings::warn_of_odd_times;
