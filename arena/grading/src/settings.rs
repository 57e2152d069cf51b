//! What a teacher chooses for a whole class, besides the rubric.

use std::time::Duration;

use turnwire_referee::{GameSettings, SandboxRequest};
use turnwire_submissions::Commands;

/// How the submissions of a class are built and played.
pub struct GradingSettings {
    /// The commands of each submission that has no manifest.
    pub commands: Commands,
    /// How long a build may take.
    pub build_limit: Duration,
    /// The limits of each game.
    pub games: GameSettings,
    /// The time to think that a program is told.
    pub move_time: Duration,
    /// The port of each program that cannot be told one.
    pub port: Option<u16>,
    /// The seed of the dice and the openings, in place of a secret one.
    pub seed: Option<u64>,
    /// How the builds and the programs are confined.
    pub sandbox: SandboxRequest,
    /// How many submissions are graded side by side.
    pub jobs: usize,
}

impl GradingSettings {
    /// Each setting that can change a submission's results, as text. The commands are left out,
    /// since they are part of its version.
    pub(crate) fn describe(&self) -> String {
        let Self { build_limit, games, move_time, port, sandbox, .. } = self;
        let GameSettings { reply_limit, startup, nodes, form, .. } = games;
        let SandboxRequest { is_on, read_only, .. } = sandbox;
        let limits = sandbox.limits();
        format!(
            "{build_limit:?} {move_time:?} {port:?} {reply_limit:?} {startup:?} {nodes:?} {form:?} \
             {is_on:?} {read_only:?} {limits}"
        )
    }
}
