//! Brings stored settings up to date with the file, or refuses a change.
//!
//! All of a tournament's results must be comparable. So a later run may add games, rounds and
//! entrants, drop entrants, count points anew, or change an entrant whose games it redoes, but
//! nothing else. Values are compared by what they mean, and not by how they are written.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tracing::warn;
use turnwire_core::{Wire, excerpt, normalize_keyword, parse_limit};
use turnwire_referee::{DEFAULT_STARTUP, PlayerSpec};

use super::stored::{EntrantSettings, Settings, SharedSettings};
use super::stored_value::ChangedKey;
use crate::tournament::entries::{Entries, Entry, Source};
use crate::tournament::file::TournamentFile;
use crate::tournament::format::Format;
use crate::tournament::schedule::Status;

/// What the keys that a file leaves out mean in its game.
#[derive(Clone, Copy)]
pub(in crate::tournament) struct GameDefaults {
    pub name: &'static str,
    pub seats: usize,
    move_time: Duration,
    max_moves: u32,
    pub reply_limit: Duration,
}

impl GameDefaults {
    pub fn of<G: Wire>() -> Self {
        Self {
            name: G::NAME,
            seats: G::SEATS.len(),
            move_time: G::MOVE_TIME,
            max_moves: G::MAX_MOVES,
            reply_limit: G::REPLY_LIMIT,
        }
    }
}

/// A file that a tournament cannot begin with, or cannot take once it has begun.
#[derive(Debug, thiserror::Error)]
pub(in crate::tournament) enum Refusal {
    #[error("{0}. Change it back, or give the tournament another name")]
    SharedKey(#[from] ChangedKey),
    #[error(
        "`{key}` was {before} and is now {now}, but it can only be raised. Change it back, or give \
         the tournament another name"
    )]
    Lowered { key: &'static str, before: u64, now: u64 },
    #[error(
        "for entrant {quoted}, {change}. To play its games again, add --redo {quoted}",
        quoted = excerpt(.name)
    )]
    EntrantKey { name: String, change: ChangedKey },
    #[error("entrant {} is new, and the {drawn} already drawn", excerpt(.name))]
    LateEntrant { name: String, drawn: &'static str },
    #[error("this tournament needs at least {needed} entrants, and has {found}")]
    TooFewEntrants { needed: usize, found: usize },
}

/// One run's file and entries, from which the stored settings are made or brought up to date.
pub(in crate::tournament) struct Update<'a> {
    pub file: &'a TournamentFile,
    pub entries: &'a Entries<'a>,
    pub defaults: GameDefaults,
    /// The names of the entrants whose games are to be played again. Those whose submissions have
    /// changed are added.
    pub redo: &'a mut Vec<String>,
}

impl Update<'_> {
    /// The settings of a tournament's first run.
    pub fn first_settings(&self) -> Result<Settings, Refusal> {
        let mut settings = Settings::new(&self.file.keys);
        settings.entrants = self.newcomers(&settings);
        let found = settings.entrants.len();
        settings.initial_entrants = found;

        let needed = match settings.shared.format() {
            Format::Pools => 2 * settings.shared.pools(found, self.defaults.seats),
            _ => 2,
        };
        if found < needed { Err(Refusal::TooFewEntrants { needed, found }) } else { Ok(settings) }
    }

    /// The settings of a later run.
    pub fn later_settings(&mut self, mut settings: Settings) -> Result<Settings, Refusal> {
        let shared = SharedSettings::from_keys(&self.file.keys);
        self.check_shared(&settings, &shared)?;
        for entrant in &mut settings.entrants {
            self.update_entrant(entrant, &settings.shared, &shared)?;
        }

        let newcomers = self.newcomers(&settings);
        if let Some(first) = newcomers.first()
            && !shared.format().takes_late_entrants()
        {
            let drawn = if shared.format() == Format::Pools { "groups are" } else { "bracket is" };
            return Err(Refusal::LateEntrant { name: first.name.clone(), drawn });
        }
        settings.entrants.extend(newcomers);
        Ok(Settings { shared, ..settings })
    }

    /// The entries that `settings` do not have yet. One that has left before it joined is skipped.
    fn newcomers(&self, settings: &Settings) -> Vec<EntrantSettings> {
        let known = settings.entrant_names();
        let joins = |entry: &&Entry<'_>| {
            !known.contains(&entry.name.as_str())
                && self.entries.status(&entry.name, self.file).is_playing()
        };
        let joining = self.entries.all.iter().filter(joins);
        joining.map(|entry| EntrantSettings::from_entry(entry, &self.file.keys)).collect()
    }

    fn check_shared(&self, settings: &Settings, now: &SharedSettings) -> Result<(), Refusal> {
        // The pattern names every field, so that a new one cannot be left unchecked. The move time
        // is checked with each entrant, which may have its own.
        let before = &settings.shared;
        let SharedSettings {
            format,
            game,
            nodes,
            openings,
            max_moves,
            reply_limit,
            seed,
            startup,
            pools,
            advance,
            games: _,
            rounds: _,
            move_time: _,
            points: _,
            tie_breaks: _,
        } = before;
        let GameDefaults { seats, .. } = self.defaults;
        let entrants = settings.initial_entrants;

        format.check_unchanged(&now.format, "format")?;
        game.check_same_meaning(&now.game, "game", |game| normalize_keyword(game))?;
        nodes.check_unchanged(&now.nodes, "nodes")?;
        openings.check_unchanged(&now.openings, "openings")?;
        max_moves.check_same_meaning(&now.max_moves, "max-moves", |moves| {
            moves.map_or(self.defaults.max_moves, NonZeroU32::get)
        })?;
        reply_limit.check_same_meaning(&now.reply_limit, "reply-limit", |limit| match limit {
            Some(text) => parse_limit(text).ok(),
            None => Some(Some(self.defaults.reply_limit)),
        })?;
        seed.check_unchanged(&now.seed, "seed")?;
        startup.check_same_meaning(&now.startup, "startup", |time| {
            time.map_or(DEFAULT_STARTUP, |time| time.0)
        })?;
        if before.pools(entrants, seats) != now.pools(entrants, seats) {
            pools.check_unchanged(&now.pools, "groups")?;
        }
        if before.advancing() != now.advancing() {
            advance.check_unchanged(&now.advance, "advance")?;
        }

        check_not_lowered("games", before.games_per_group(seats), now.games_per_group(seats))?;
        check_not_lowered("rounds", before.rounds(entrants).into(), now.rounds(entrants).into())
    }

    fn update_entrant(
        &mut self,
        entrant: &mut EntrantSettings,
        shared_before: &SharedSettings,
        shared_now: &SharedSettings,
    ) -> Result<(), Refusal> {
        let name = entrant.name.clone();
        let entry = self.entries.get(&name);
        let mut status = self.entries.status(&name, self.file);
        if entry.is_none() && status.is_playing() {
            if entrant.status.is_playing() {
                warn!("entrant {} is no longer entered, so it is withdrawn", excerpt(&name));
            }
            status = Status::Withdrawn;
        }
        entrant.status = status;

        // Until an entrant is about to play, its settings stay those of its stored games.
        let mut now = match entry.filter(|_| status.is_playing()) {
            None | Some(Entry { source: Source::League { copy: None, .. }, .. }) => None,
            Some(entry) => Some(EntrantSettings::from_entry(entry, &self.file.keys)),
        };
        if let Some(now) = &now
            && now.version.is_some()
            && (now.version != entrant.version || now.port != entrant.port)
            && !self.redo.contains(&name)
        {
            self.redo.push(name.clone());
        }

        if !self.redo.contains(&name) {
            let compared = now.as_ref().unwrap_or(entrant);
            if self.move_time(entrant, shared_before) != self.move_time(compared, shared_now) {
                shared_before.move_time.check_unchanged(&shared_now.move_time, "move-time")?;
                let checked = entrant.move_time.check_unchanged(&compared.move_time, "move-time");
                checked.map_err(|change| Refusal::EntrantKey { name: name.clone(), change })?;
            }
            let checked = self.check_entrant(entrant, compared);
            checked.map_err(|change| Refusal::EntrantKey { name, change })?;
        }
        if let Some(now) = now.take() {
            *entrant = now;
        }
        Ok(())
    }

    /// An entrant's time to think. With none set, `{seconds}` comes from the reply limit instead.
    fn move_time(&self, entrant: &EntrantSettings, shared: &SharedSettings) -> Option<Duration> {
        let time = entrant.move_time.if_set().or(shared.move_time.if_set());
        let is_told_seconds = entrant.player.known().is_some_and(|text| text.contains("{seconds}"));
        time.map(|time| time.0).or((!is_told_seconds).then_some(self.defaults.move_time))
    }

    fn check_entrant(
        &self,
        before: &EntrantSettings,
        now: &EntrantSettings,
    ) -> Result<(), ChangedKey> {
        let EntrantSettings {
            directory,
            player,
            port,
            move_time: _,
            name: _,
            version: _,
            status: _,
        } = before;
        directory.check_same_meaning(&now.directory, "directory", |directory| {
            self.folder(directory.as_deref().unwrap_or("."))
        })?;
        player.check_same_meaning(&now.player, "player", |player| match player.parse() {
            Ok(PlayerSpec::Exec(command, dialler)) => {
                Some(PlayerSpec::Exec(command.trim().to_owned(), dialler))
            }
            Ok(PlayerSpec::ExecGrpc(command)) => {
                Some(PlayerSpec::ExecGrpc(command.trim().to_owned()))
            }
            Ok(PlayerSpec::Grpc(service)) => Some(PlayerSpec::Grpc(service.address.into())),
            other => other.ok(),
        })?;
        port.check_unchanged(&now.port, "port")
    }

    /// The folder that the text of a `directory` key leads to.
    fn folder(&self, directory: &str) -> PathBuf {
        let path = self.file.resolve(Path::new(directory));
        path.canonicalize().unwrap_or(path)
    }
}

fn check_not_lowered(key: &'static str, before: u64, now: u64) -> Result<(), Refusal> {
    if now < before { Err(Refusal::Lowered { key, before, now }) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use turnwire_referee::toml_file::TomlFile;
    use turnwire_santorini::Santorini;

    use super::*;

    const ADA: &str = "name = 'ada', player = 'exec:./ada', directory = 'ada/', port = 5800";

    /// The settings after a run of a file with these keys at its top, and these for ada.
    fn run(stored_json: Option<&str>, top: &str, ada: &str) -> Result<String, String> {
        let game = if top.contains("game =") { "" } else { "game = 'santorini'" };
        let text =
            format!("{game}\n{top}\nentrant = [{{ {ada} }}, {{ name = 'bob', player = 'easy' }}]");
        let file =
            TournamentFile::parse(Path::new("t.toml"), TomlFile::from_text("t", text)).unwrap();
        let entries = Entries::find(&file, &[]).unwrap();
        let defaults = GameDefaults::of::<Santorini>();
        let mut update = Update { file: &file, entries: &entries, defaults, redo: &mut Vec::new() };
        let settings = match stored_json {
            Some(json) => update.later_settings(serde_json::from_str(json).unwrap()),
            None => update.first_settings(),
        };
        Ok(serde_json::to_string(&settings.map_err(|refusal| refusal.to_string())?).unwrap())
    }

    fn refusal(before: &str, now: &str, ada_now: &str) -> Option<String> {
        run(Some(&run(None, before, ADA).unwrap()), now, ada_now).err()
    }

    fn stored(shared: &str) -> String {
        format!(r#"{{"terms": {shared}, "entrants": [], "founders": 2}}"#)
    }

    #[test]
    fn the_same_in_other_words_is_no_change() {
        let move_time =
            format!("move-time = {}", GameDefaults::of::<Santorini>().move_time.as_secs_f64());
        for (before, now) in [
            ("", "game = ' Santorini'"),
            ("", "games = 2\n seed = 0\n format = 'Round Robin'\n startup = '10s'"),
            ("", &move_time),
            ("reply-limit = 30", "reply-limit = '30000ms'"),
            ("reply-limit = 'none'", "reply_limit = 'None'"),
            ("seed = 'random'", "seed = 'RANDOM'"),
            ("format = 'swiss'", "format = 'swiss'\n rounds = 1"),
        ] {
            assert_eq!(refusal(before, now, ADA), None, "{now}");
            assert_eq!(refusal(now, before, ADA), None, "{now}");
        }
        let ada = "name = 'ada', player = ' EXEC: ./ada', directory = './ada', port = '5800'";
        assert_eq!(refusal("", "", ada), None);
        assert_eq!(
            refusal("move-time = 3", "move-time = 3", &format!("{ADA}, move-time = '3s'")),
            None
        );
    }

    #[test]
    fn a_real_change_is_named() {
        for (before, now, ada, message) in [
            ("seed = 1", "seed = 'random'", ADA, r#"`seed` was 1 and is now "random""#),
            ("move-time = 1.5", "", ADA, r#"`move-time` was "1s 500ms" and is now unset"#),
            ("games = 4", "", ADA, "`games` was 4 and is now 2, but it can only be raised"),
            ("", "", &ADA.replace("ada/", "eve"), r#"for entrant 'ada', `directory` was "ada/""#),
            ("", "", &format!("{ADA}, move-time = 9"), "for entrant 'ada', `move-time` was unset"),
        ] {
            let refusal = refusal(before, now, ada).unwrap();
            assert!(refusal.starts_with(message), "{refusal}");
        }
    }

    #[test]
    fn games_may_be_raised_and_points_counted_anew() {
        assert_eq!(refusal("games = 1", "games = 5\n points = { win = 3, draw = 1 }", ADA), None);
    }

    #[test]
    fn a_key_of_a_later_release_is_no_change() {
        let stored = stored(r#"{"seed": 0, "nodes": null}"#);
        assert!(run(Some(&stored), "startup = 9", ADA).is_ok());
        let refusal = run(Some(&stored), "nodes = 5", ADA).unwrap_err();
        assert!(refusal.starts_with("`nodes` was unset and is now 5"));
    }

    #[test]
    fn a_value_of_a_later_release_is_named_as_a_change() {
        let refusal = run(Some(&stored(r#"{"format": "ladder"}"#)), "", ADA).unwrap_err();
        assert!(refusal.starts_with(r#"`format` was "ladder" and is now "round-robin""#));
    }

    #[test]
    fn a_secret_seed_is_drawn_once() {
        let first = run(None, "seed = 'random'", ADA).unwrap();
        assert_ne!(run(None, "seed = 'random'", ADA).unwrap(), first);
        assert_eq!(run(Some(&first), "seed = 'random'", ADA).unwrap(), first);
    }

    #[test]
    fn the_settings_of_release_0495885_are_read_and_keep_their_sides() {
        let released = concat!(
            r#"{"terms":{"format":"round-robin","game":"santorini","games":null,"#,
            r#""move-time":"1s 500ms","nodes":null,"openings":"varied","reply-limit":"30","#,
            r#""seed":0,"startup":null},"entrants":["#,
            r#"{"directory":"ada/","move-time":null,"name":"ada","player":"exec:./ada","port":5800},"#,
            r#"{"directory":null,"move-time":null,"name":"bob","player":"easy","port":null}"#,
            r#"],"founders":2}"#,
        );
        let top = "move-time = 1.5\n reply-limit = 30\n openings = 'varied'";
        let expected = run(None, top, ADA).unwrap().replace("sides\":true", "sides\":false");
        assert_eq!(run(Some(released), top, ADA).unwrap(), expected);
    }
}
