//! The flags for how long a referee waits for its players.

use std::time::Duration;

use clap::Args;
use turnwire_core::{FormSetting, parse_duration};
use turnwire_referee::{DEFAULT_STARTUP, GameSettings};

use super::values::TimeLimit;
use crate::cli::game_facts::GameFacts;

#[derive(Args)]
pub(crate) struct RefereeFlags {
    /// When a player forfeits for not replying, or `none` [default: 10s; 60s for Tablut]
    #[arg(long, value_name = "TIME")]
    pub reply_limit: Option<TimeLimit>,
    /// How long a player may take to start and connect
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_duration)]
    pub startup: Duration,
}

impl RefereeFlags {
    /// The settings for games of `game`, with defaults for all that these flags do not set.
    pub fn settings(&self, game: &GameFacts) -> GameSettings {
        GameSettings {
            reply_limit: self.reply_limit.map_or(Some(game.reply_limit), TimeLimit::duration),
            startup: self.startup,
            nodes: None,
            openings: None,
            max_moves: None,
            logs: None,
            keeps_messages: true,
            form: FormSetting::Auto,
        }
    }
}

impl Default for RefereeFlags {
    fn default() -> Self {
        Self { reply_limit: None, startup: DEFAULT_STARTUP }
    }
}
