//! What must be the same for a command to go on with a match that was stopped.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use turnwire_referee::{OpeningsSpec, PlayerSpec};
use turnwire_submissions::Fingerprint;

use super::game_flags::GameFlags;
use super::per_player::PerPlayerFlags;

/// All that decides a match's games and their results. How many it has, and how many of them run at
/// once, may change.
#[derive(Serialize)]
pub(super) struct StoredSettings<'a> {
    pub game: &'a str,
    #[serde(serialize_with = "serialize_players")]
    pub players: &'a [PlayerSpec],
    pub per_player: &'a PerPlayerFlags,
    pub game_flags: &'a GameFlags,
    pub threads: usize,
    pub reply_limit: Option<Duration>,
}

impl StoredSettings<'_> {
    /// The settings, and a hash of the files that they name.
    pub fn to_json(&self) -> Result<String> {
        let mut files = Fingerprint::default();
        for path in self.files() {
            files.add(std::fs::read(path)?);
        }
        // The same command in another folder starts another program.
        if self.players.iter().any(PlayerSpec::is_started) {
            files.add(std::env::current_dir()?.as_os_str().as_encoded_bytes());
        }
        Ok(serde_json::to_string(&(self, files.to_text()))?)
    }

    fn files(&self) -> Vec<&PathBuf> {
        let mut files = Vec::new();
        for player in self.players {
            if let PlayerSpec::Engine(engine) = player {
                files.extend(&engine.options.weights);
            }
        }
        if let Some(OpeningsSpec::File(path)) = &self.game_flags.openings {
            files.push(path);
        }
        files
    }
}

fn serialize_players<S: serde::Serializer>(
    players: &[PlayerSpec],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(players.iter().map(PlayerSpec::to_string))
}
