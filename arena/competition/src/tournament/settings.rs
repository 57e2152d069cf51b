//! What the store remembers of a tournament's file, and which changes a later run may make.

use std::num::NonZeroU16;

use serde::{Deserialize, Serialize};
use turnwire_core::{Opening, excerpt};
use turnwire_sandbox::Limits;

use super::format::Format;
use super::keys::{EntrantKeys, TournamentKeys};
use super::schedule::Schedule;
use super::stored_value::StoredValue::Known;
use super::stored_value::{ChangedKey, StoredValue};
use super::values::TimeSpan;

/// The settings under which a tournament's games are played. So that all its results can be
/// compared, a later run may add entrants, or change one whose games it redoes, but nothing else.
///
/// This is stored as JSON, so the names of its keys must not change.
#[derive(Serialize, Deserialize)]
pub(super) struct Settings {
    #[serde(rename = "terms")]
    shared: SharedSettings,
    /// In the order in which they joined, whatever their order in the file is.
    entrants: Vec<EntrantSettings>,
    /// How many of the entrants were there at the first run.
    #[serde(rename = "founders")]
    initial_entrants: usize,
    /// The limits of the sandbox, if its last run had one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<Limits>,
}

/// The settings that hold for every entrant.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct SharedSettings {
    format: StoredValue<Format>,
    game: StoredValue<String>,
    games: StoredValue<Option<u64>>,
    move_time: StoredValue<Option<TimeSpan>>,
    nodes: StoredValue<Option<u64>>,
    openings: StoredValue<Option<Opening>>,
    reply_limit: StoredValue<Option<String>>,
    seed: StoredValue<u64>,
    startup: StoredValue<Option<TimeSpan>>,
}

/// One entrant's settings. Its `xml` key is not among them: that only says how we write to the
/// entrant, so it may change from one run to the next.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct EntrantSettings {
    directory: StoredValue<Option<String>>,
    move_time: StoredValue<Option<TimeSpan>>,
    name: String,
    player: StoredValue<String>,
    port: StoredValue<Option<NonZeroU16>>,
}

/// A change to the file that a tournament cannot take once it has begun.
#[derive(Debug, thiserror::Error)]
pub(super) enum RefusedChange {
    #[error("{0}. Change it back, or give the tournament another name")]
    SharedKey(ChangedKey),
    #[error(
        "for entrant {quoted}, {change}. To play its games again, add --redo {quoted}",
        quoted = excerpt(.name)
    )]
    EntrantKey { name: String, change: ChangedKey },
    #[error("entrant {} is no longer in the file. Put it back", excerpt(.name))]
    RemovedEntrant { name: String },
    #[error("entrant {} is new, and the bracket is already drawn", excerpt(.name))]
    NewEntrantInElimination { name: String },
}

impl Settings {
    /// The settings of a tournament's first run.
    pub fn from_keys(keys: &TournamentKeys) -> Self {
        Self {
            shared: SharedSettings::from_keys(keys),
            entrants: keys.entrants.iter().map(EntrantSettings::from_keys).collect(),
            initial_entrants: keys.entrants.len(),
            sandbox: None,
        }
    }

    /// The settings of a later run, whose file has `keys` and which redoes the entrants in `redo`.
    /// Every value comes from the file. Only the order of the entrants, and the sandbox, come from
    /// `self`.
    pub fn updated(self, keys: &TournamentKeys, redo: &[String]) -> Result<Self, RefusedChange> {
        let Self { shared, entrants: mut unmatched, .. } = Self::from_keys(keys);
        self.shared.check_unchanged(&shared).map_err(RefusedChange::SharedKey)?;

        let mut entrants = Vec::new();
        for before in self.entrants {
            let Some(index) = unmatched.iter().position(|now| now.name == before.name) else {
                return Err(RefusedChange::RemovedEntrant { name: before.name });
            };
            let now = unmatched.remove(index);
            if let Err(change) = before.check_unchanged(&now)
                && !redo.contains(&before.name)
            {
                return Err(RefusedChange::EntrantKey { name: before.name, change });
            }
            entrants.push(now);
        }

        // Those that are still unmatched are new.
        if let Some(new) = unmatched.first()
            && keys.format.0 == Format::SingleElimination
        {
            return Err(RefusedChange::NewEntrantInElimination { name: new.name.clone() });
        }
        entrants.extend(unmatched);
        Ok(Self {
            shared,
            entrants,
            initial_entrants: self.initial_entrants,
            sandbox: self.sandbox,
        })
    }

    /// The entrants' names, in the order in which they joined.
    pub fn entrant_names(&self) -> impl Iterator<Item = &str> {
        self.entrants.iter().map(|entrant| entrant.name.as_str())
    }

    /// The name of the game, in lowercase.
    pub fn game(&self) -> String {
        self.shared.game.known().map(|game| game.trim().to_lowercase()).unwrap_or_default()
    }

    /// The schedule, for a game that has this many seats.
    pub fn schedule(&self, seats: usize) -> Schedule {
        let games_per_group = match self.shared.games {
            Known(Some(games)) => games,
            // One set, in which every entrant has every seat once.
            _ => seats as u64,
        };
        Schedule {
            format: self.shared.format.known().copied().unwrap_or_default(),
            names: self.entrant_names().map(str::to_owned).collect(),
            initial_entrants: self.initial_entrants,
            seats,
            games_per_group,
            seed: self.shared.seed.known().copied().unwrap_or_default(),
        }
    }
}

impl SharedSettings {
    fn from_keys(keys: &TournamentKeys) -> Self {
        Self {
            format: Known(keys.format.0),
            game: Known(keys.game.get_ref().clone()),
            games: Known(keys.games.as_ref().map(|games| games.get_ref().0)),
            move_time: Known(keys.move_time),
            nodes: Known(keys.nodes.map(|nodes| nodes.0)),
            openings: Known(keys.openings.map(|opening| opening.0)),
            reply_limit: Known(keys.reply_limit.as_ref().map(|limit| limit.get_ref().0.clone())),
            seed: Known(keys.seed.0),
            startup: Known(keys.startup),
        }
    }

    /// Fails with the first key, in alphabetical order, that has changed.
    fn check_unchanged(&self, now: &Self) -> Result<(), ChangedKey> {
        // The pattern names every field, so that a new one cannot be left unchecked.
        let Self { format, game, games, move_time, nodes, openings, reply_limit, seed, startup } =
            self;
        format.check_unchanged(&now.format, "format")?;
        game.check_unchanged(&now.game, "game")?;
        games.check_unchanged(&now.games, "games")?;
        move_time.check_unchanged(&now.move_time, "move-time")?;
        nodes.check_unchanged(&now.nodes, "nodes")?;
        openings.check_unchanged(&now.openings, "openings")?;
        reply_limit.check_unchanged(&now.reply_limit, "reply-limit")?;
        seed.check_unchanged(&now.seed, "seed")?;
        startup.check_unchanged(&now.startup, "startup")
    }
}

impl EntrantSettings {
    fn from_keys(keys: &EntrantKeys) -> Self {
        let directory = keys.directory.as_ref().map(|path| path.get_ref().display().to_string());
        Self {
            directory: Known(directory),
            move_time: Known(keys.move_time),
            name: keys.name.get_ref().clone(),
            player: Known(keys.player.get_ref().clone()),
            port: Known(keys.port.map(|port| port.0)),
        }
    }

    /// Fails with the first key, in alphabetical order, that has changed.
    fn check_unchanged(&self, now: &Self) -> Result<(), ChangedKey> {
        let Self { directory, move_time, name: _, player, port } = self;
        directory.check_unchanged(&now.directory, "directory")?;
        move_time.check_unchanged(&now.move_time, "move-time")?;
        player.check_unchanged(&now.player, "player")?;
        port.check_unchanged(&now.port, "port")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The keys of a file with the entrants ada and bob, and with some more keys at its top.
    fn keys_with(more_keys: &str) -> TournamentKeys {
        let text = format!(
            "game = 'tablut'
             {more_keys}
             entrant = [
                 {{ name = 'ada', player = 'easy', directory = 'ada/', port = 5800 }},
                 {{ name = 'bob', player = 'random' }},
             ]"
        );
        TournamentKeys::parse(&text).unwrap_or_else(|error| panic!("{}", error.message))
    }

    /// Why the file is refused after a run that stored these shared settings, if it is.
    fn refusal(stored_shared: &str, more_keys: &str) -> Option<String> {
        let json = format!(r#"{{"terms": {stored_shared}, "entrants": [], "founders": 0}}"#);
        let stored: Settings = serde_json::from_str(&json).unwrap();
        stored.updated(&keys_with(more_keys), &[]).err().map(|error| error.to_string())
    }

    #[track_caller]
    fn assert_refused(stored_shared: &str, more_keys: &str, change: &str) {
        let expected = format!("{change}. Change it back, or give the tournament another name");
        assert_eq!(refusal(stored_shared, more_keys), Some(expected));
    }

    #[test]
    fn a_key_of_a_later_release_is_no_change() {
        let stored = r#"{"seed": 0, "nodes": null}"#;
        assert_eq!(refusal(stored, "startup = 9"), None);
        assert_refused(stored, "startup = 9\n nodes = 5", "`nodes` was unset and is now 5");
    }

    #[test]
    fn of_several_changed_keys_the_first_in_the_alphabet_is_named() {
        let stored = r#"{"seed": 1, "move-time": "1s 500ms"}"#;
        assert_refused(stored, "seed = 2", r#"`move-time` was "1s 500ms" and is now unset"#);
        assert_refused(stored, "seed = 2\n move-time = 1.5", "`seed` was 1 and is now 2");
    }

    #[test]
    fn a_value_of_a_later_release_is_named_as_a_change() {
        let change = r#"`format` was "swiss" and is now "round-robin""#;
        assert_refused(r#"{"format": "swiss"}"#, "", change);
    }

    #[test]
    fn the_stored_json_keeps_its_form() {
        let keys = keys_with("move-time = 1.5\n reply-limit = 30\n openings = 'varied'");
        let expected = concat!(
            r#"{"terms":{"format":"round-robin","game":"tablut","games":null,"#,
            r#""move-time":"1s 500ms","nodes":null,"openings":"varied","reply-limit":"30","#,
            r#""seed":0,"startup":null},"entrants":["#,
            r#"{"directory":"ada/","move-time":null,"name":"ada","player":"easy","port":5800},"#,
            r#"{"directory":null,"move-time":null,"name":"bob","player":"random","port":null}"#,
            r#"],"founders":2}"#,
        );
        assert_eq!(serde_json::to_string(&Settings::from_keys(&keys)).unwrap(), expected);

        let stored: Settings = serde_json::from_str(expected).unwrap();
        let updated = stored.updated(&keys, &[]).unwrap();
        assert_eq!(serde_json::to_string(&updated).unwrap(), expected);
    }
}
