//! The settings that all the games of a run have in common.

use std::path::PathBuf;
use std::time::Duration;

use turnwire_core::{Budget, FormSetting};

use crate::Openings;

/// How long a program may take to connect, unless it is given another time.
pub const DEFAULT_STARTUP: Duration = Duration::from_secs(10);
/// How long a search that is limited by nodes may take, when there is no reply limit.
const MAX_NODE_SEARCH_TIME: Duration = Duration::from_secs(24 * 3600);

/// How games are played.
#[derive(Clone, Debug)]
pub struct GameSettings {
    /// How long a player may take to reply before it forfeits.
    pub reply_limit: Option<Duration>,
    /// How long a program may take to connect, or to start listening.
    pub startup: Duration,
    /// If set, engines search this many positions, and not for a set time.
    pub nodes: Option<u64>,
    /// Where games start. By default they vary unless a legacy program or a person plays, since
    /// those may expect the standard opening.
    pub openings: Option<Openings>,
    /// After how many moves a game is a draw, in place of the game's default.
    pub max_moves: Option<u32>,
    /// The folder for the output of the programs that we start.
    pub logs: Option<PathBuf>,
    /// Whether a game's record includes its messages.
    pub keeps_messages: bool,
    /// The form in which we write to legacy programs.
    pub form: FormSetting,
}

impl GameSettings {
    /// The budget for one move, by a player that wants `move_time` to think, and that may have its
    /// own number of `nodes`.
    pub(crate) fn budget(&self, move_time: Duration, nodes: Option<u64>) -> Budget {
        let nodes = nodes.or(self.nodes);
        let mut time = if nodes.is_some() { MAX_NODE_SEARCH_TIME } else { move_time };
        if let Some(limit) = self.reply_limit {
            // A tenth of the limit is left for the reply to arrive.
            time = time.min(limit - limit / 10);
        }
        Budget { time, nodes, seed: 0 }
    }
}
