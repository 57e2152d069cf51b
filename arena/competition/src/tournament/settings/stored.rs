//! A tournament's settings, in the form in which they are stored.

use std::num::{NonZeroU16, NonZeroU32};

use serde::{Deserialize, Serialize};
use turnwire_referee::toml_file::TimeSpan;
use turnwire_referee::{ArenaError, OpeningsSpec};
use turnwire_sandbox::Limits;
use turnwire_store::{SettingsChange, StoredTournament};

use super::stored_value::StoredValue::{self, Known};
use super::version::SettingsVersion;
use crate::tournament::entries::{Entry, Source};
use crate::tournament::format::Format;
use crate::tournament::keys::TournamentKeys;
use crate::tournament::ranking::{Points, Scoring, TieBreak};
use crate::tournament::schedule::{Group, Schedule, ScheduledEntrant, Status};
use crate::tournament::seed::{Seed, SeedKey};
use crate::tournament::storage::Storage;

const DEFAULT_TIE_BREAKS: [TieBreak; 3] =
    [TieBreak::HeadToHead, TieBreak::SonnebornBerger, TieBreak::Wins];
const DEFAULT_SWISS_TIE_BREAKS: [TieBreak; 3] =
    [TieBreak::Buchholz, TieBreak::SonnebornBerger, TieBreak::HeadToHead];
const DEFAULT_ADVANCING: usize = 2;

/// The settings under which a tournament's games are played.
///
/// This is stored as JSON, so the names of its keys must not change.
#[derive(Serialize, Deserialize)]
pub(in crate::tournament) struct Settings {
    #[serde(rename = "terms")]
    pub(super) shared: SharedSettings,
    /// In the order in which they joined, whatever their order in the file is.
    pub(super) entrants: Vec<EntrantSettings>,
    /// How many of the entrants were there at the first run.
    #[serde(rename = "founders")]
    pub(super) initial_entrants: usize,
    /// The limits of the sandbox, if its last run had one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<Limits>,
    /// False if it was begun by a release that did not balance sides.
    #[serde(default)]
    pub(super) balances_sides: bool,
    /// What `seed = "random"` has drawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secret_seed: Option<u64>,
    /// The secret from which its pseudonyms follow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pseudonym_salt: Option<u64>,
    /// The groups of each Swiss round that has begun.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drawn_rounds: Vec<Vec<Group>>,
    /// The positions in its file of openings, for an arena, which checks the games and has no file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub opening_list: Vec<String>,
    /// A fingerprint of the settings before each change. `merge` knows an older store by these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) earlier_versions: Vec<u64>,
}

/// The settings that hold for every entrant.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct SharedSettings {
    pub format: StoredValue<Format>,
    pub game: StoredValue<String>,
    pub games: StoredValue<Option<u64>>,
    pub move_time: StoredValue<Option<TimeSpan>>,
    pub nodes: StoredValue<Option<u64>>,
    pub openings: StoredValue<Option<OpeningsSpec>>,
    pub max_moves: StoredValue<Option<NonZeroU32>>,
    pub reply_limit: StoredValue<Option<String>>,
    pub seed: StoredValue<SeedKey>,
    pub startup: StoredValue<Option<TimeSpan>>,
    pub rounds: StoredValue<Option<u32>>,
    #[serde(rename = "groups")]
    pub pools: StoredValue<Option<usize>>,
    pub advance: StoredValue<Option<usize>>,
    pub points: Option<Points>,
    pub tie_breaks: Option<Vec<TieBreak>>,
}

/// One entrant's settings. Its `xml` key is not among them: that only says how we write to the
/// entrant, so it may change from one run to the next.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct EntrantSettings {
    pub directory: StoredValue<Option<String>>,
    pub move_time: StoredValue<Option<TimeSpan>>,
    pub name: String,
    pub player: StoredValue<String>,
    pub port: StoredValue<Option<NonZeroU16>>,
    /// Only a league's submission has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(skip_serializing_if = "Status::is_playing")]
    pub status: Status,
}

impl Settings {
    /// The settings of a new tournament, which has no entrants yet.
    pub(super) fn new(keys: &TournamentKeys) -> Self {
        let is_random = keys.seed.is_some_and(|seed| seed.0 == SeedKey::Random);
        Self {
            shared: SharedSettings::from_keys(keys),
            entrants: Vec::new(),
            initial_entrants: 0,
            sandbox: None,
            balances_sides: true,
            secret_seed: is_random.then(rand::random),
            pseudonym_salt: None,
            drawn_rounds: Vec::new(),
            opening_list: Vec::new(),
            earlier_versions: Vec::new(),
        }
    }

    /// Stores them in place of the `previous` ones, and sets aside the games of the entrants to
    /// `redo`. Returns `None` if another run has changed the settings first.
    pub fn save(
        &mut self,
        storage: &mut Storage,
        name: &str,
        previous: Option<&StoredTournament>,
        redo: &[String],
    ) -> Result<Option<StoredTournament>, ArenaError> {
        let previous_json = previous.map(|stored| stored.settings_json.as_str());
        let json = self.json_after(previous_json).map_err(|error| storage.error(error))?;
        storage.save(&SettingsChange {
            name,
            previous_json,
            settings_json: &json,
            players_to_redo: redo,
        })
    }

    /// Notes the previous settings among the earlier versions, if these differ from them.
    fn json_after(&mut self, previous_json: Option<&str>) -> serde_json::Result<String> {
        if let Some(previous_json) = previous_json {
            let before = SettingsVersion::parse(previous_json)?.fingerprint();
            let now = SettingsVersion::parse(&serde_json::to_string(self)?)?.fingerprint();
            if before != now {
                self.earlier_versions.push(before);
            }
        }
        serde_json::to_string(self)
    }

    /// The value of the `openings` key.
    pub fn openings(&self) -> Option<&OpeningsSpec> {
        self.shared.openings.known()?.as_ref()
    }

    /// The value of the `max-moves` key.
    pub fn max_moves(&self) -> Option<u32> {
        self.shared.max_moves.if_set().map(NonZeroU32::get)
    }

    /// The entrants' names, in the order in which they joined. Those that have left are included.
    pub fn entrant_names(&self) -> Vec<&str> {
        self.entrants.iter().map(|entrant| entrant.name.as_str()).collect()
    }

    /// The names of the entrants that have not left.
    pub fn playing_names(&self) -> Vec<&str> {
        let playing = self.entrants.iter().filter(|entrant| entrant.status.is_playing());
        playing.map(|entrant| entrant.name.as_str()).collect()
    }

    /// The name of the game, in lowercase.
    pub fn game(&self) -> String {
        self.shared.game.known().map(|game| game.trim().to_lowercase()).unwrap_or_default()
    }

    /// The schedule, for a game that has this many seats.
    pub fn schedule(&self, seats: usize) -> Schedule {
        let shared = &self.shared;
        let seed = match (self.secret_seed, shared.seed.known()) {
            (Some(secret), _) => Seed::Secret(secret),
            (None, Some(&SeedKey::Number(number))) => Seed::Public(number),
            (None, _) => Seed::Public(0),
        };
        Schedule {
            format: shared.format(),
            entrants: self.entrants.iter().map(EntrantSettings::to_scheduled).collect(),
            initial_entrants: self.initial_entrants,
            seats,
            games_per_group: shared.games_per_group(seats),
            seed,
            balances_sides: self.balances_sides,
            scoring: shared.scoring(),
            rounds: shared.rounds(self.initial_entrants) as usize,
            drawn_rounds: self.drawn_rounds.clone(),
            pools: shared.pools(self.initial_entrants, seats),
            advancing: shared.advancing(),
        }
    }
}

impl SharedSettings {
    pub fn from_keys(keys: &TournamentKeys) -> Self {
        let tie_breaks = keys.tie_breaks.as_ref();
        Self {
            format: Known(keys.format.0),
            game: Known(keys.game.get_ref().clone()),
            games: Known(keys.games.as_ref().map(|games| games.get_ref().0)),
            move_time: Known(keys.move_time),
            nodes: Known(keys.nodes.map(|nodes| nodes.0)),
            openings: Known(keys.openings.as_ref().map(|openings| openings.get_ref().0.clone())),
            max_moves: Known(keys.max_moves.map(|moves| moves.0)),
            reply_limit: Known(keys.reply_limit.as_ref().map(|limit| limit.get_ref().0.clone())),
            seed: Known(keys.seed.map_or(SeedKey::Number(0), |seed| seed.0)),
            startup: Known(keys.startup),
            rounds: Known(keys.rounds.as_ref().map(|rounds| rounds.get_ref().0)),
            pools: Known(keys.pools.as_ref().map(|pools| pools.get_ref().0)),
            advance: Known(keys.advance.as_ref().map(|advance| advance.get_ref().0)),
            points: keys.points.as_ref().map(|points| points.get_ref().to_points()),
            tie_breaks: tie_breaks.map(|list| list.iter().map(|tie_break| tie_break.0).collect()),
        }
    }

    pub fn format(&self) -> Format {
        self.format.known().copied().unwrap_or_default()
    }

    /// By default one set, in which every entrant has every seat once.
    pub fn games_per_group(&self, seats: usize) -> u64 {
        self.games.if_set().unwrap_or(seats as u64)
    }

    /// By default as many as an elimination would need, so that at most one entrant wins them all.
    pub fn rounds(&self, entrants: usize) -> u32 {
        self.rounds.if_set().unwrap_or(entrants.next_power_of_two().ilog2())
    }

    /// By default a pool has about twice as many entrants as a game has seats.
    pub fn pools(&self, entrants: usize, seats: usize) -> usize {
        self.pools.if_set().unwrap_or((entrants / (2 * seats)).max(2))
    }

    pub fn advancing(&self) -> usize {
        self.advance.if_set().unwrap_or(DEFAULT_ADVANCING)
    }

    fn scoring(&self) -> Scoring {
        let default_tie_breaks = match self.format() {
            Format::Swiss => Some(DEFAULT_SWISS_TIE_BREAKS),
            Format::Pools => Some(DEFAULT_TIE_BREAKS),
            _ => self.points.map(|_| DEFAULT_TIE_BREAKS),
        };
        let tie_breaks = self.tie_breaks.clone().or(default_tie_breaks.map(Vec::from));
        Scoring { points: self.points, tie_breaks }
    }
}

impl EntrantSettings {
    pub fn from_entry(entry: &Entry<'_>, keys: &TournamentKeys) -> Self {
        let mut settings = Self {
            directory: Known(None),
            move_time: Known(None),
            name: entry.name.clone(),
            player: Known(String::new()),
            port: Known(None),
            version: entry.version(),
            status: Status::Playing,
        };
        match &entry.source {
            Source::Table { keys, .. } => {
                let directory = keys.directory.as_ref();
                settings.directory =
                    Known(directory.map(|path| path.get_ref().display().to_string()));
                settings.move_time = Known(keys.move_time);
                settings.player = Known(keys.player.get_ref().clone());
                settings.port = Known(keys.port.map(|port| port.0));
            }
            Source::League { copy: Some(Ok(copy)), .. } => {
                settings.player = Known(copy.player.to_string());
                let port = keys.submissions.as_ref().and_then(|keys| keys.port);
                settings.port = Known(port.map(|port| port.0));
            }
            Source::League { .. } => {}
        }
        settings
    }

    fn to_scheduled(&self) -> ScheduledEntrant {
        ScheduledEntrant {
            name: self.name.clone(),
            version: self.version.clone(),
            status: self.status,
        }
    }
}
