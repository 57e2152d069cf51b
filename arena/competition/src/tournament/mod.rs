//! Many matches from one file, kept in the store as they finish.

mod file;
mod plan;
mod schedule;
mod settings;
mod standings;
mod summary;
mod typed;

use std::fs::{File, TryLockError};
use std::ops::ControlFlow;
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use tokio_util::sync::CancellationToken;
use tracing::warn;
use turnwire_core::{Catalog, Fault, FormSetting, GameState, Opening, Wire, excerpt};
use turnwire_proto::Rpc;
use turnwire_referee::paths::prepare_folder;
use turnwire_referee::{
    ArenaError, DEFAULT_STARTUP, Entrant, GameRecord, GameSettings, RunContext, RunObserver,
    ScheduledGame, file_name, port_clash, warn_of_odd_times,
};
use turnwire_scheduler::Scheduler;
use turnwire_store::Store;

use self::file::EntrantKeys;
pub use self::file::TournamentFile;
use self::settings::Settings;
pub use self::standings::Standings;
pub use self::summary::Summary;
use crate::runner::play_all;

/// A tournament, and the store that holds its games so far.
pub struct Tournament<'a> {
    file: &'a TournamentFile,
    store: Store,
    /// Its number in the store, once it has run.
    id: Option<i64>,
    settings: Settings,
    redo: &'a [String],
    /// The form in which entrants are written to, unless the file gives one its own.
    pub form: FormSetting,
}

/// What happens while a tournament runs.
pub enum Progress<'a> {
    /// This entrant could not be greeted. It plays all the same, and will likely forfeit.
    Unwell(&'a str, &'a Fault),
    /// This many games are played, of those that are known by now.
    Scheduled(usize, usize),
    /// A game is over, and has this number in the store.
    Played(i64, &'a GameRecord),
    /// So many games had a timeout while others ran, and are played again alone.
    Replaying(usize),
}

impl<'a> Tournament<'a> {
    /// Compares the file with what the store remembers of it. Nothing is written yet.
    pub fn open(
        file: &'a TournamentFile,
        mut store: Store,
        redo: &'a [String],
    ) -> Result<Self, ArenaError> {
        let refuse = |problem| ArenaError::Usage(format!("{}: {problem}", file.path.display()));
        let (id, settings) = match store.tournament(&file.name())? {
            Some((id, stored)) => {
                let stored: Settings =
                    serde_json::from_str(&stored).map_err(ArenaError::file(store.path()))?;
                (Some(id), stored.updated(file, redo).map_err(refuse)?)
            }
            None => (None, Settings::of(file)),
        };
        if let Some(unknown) =
            redo.iter().find(|redone| settings.names().all(|name| name != *redone))
        {
            return Err(refuse(format!(
                "--redo names {}, and no entrant is called so",
                excerpt(unknown)
            )));
        }
        Ok(Self { file, store, id, settings, redo, form: FormSetting::Auto })
    }

    /// The standings from the games that are stored.
    pub fn standings<G: Wire>(&mut self) -> Result<Standings, ArenaError> {
        let results = self.id.map(|id| self.store.results(id)).transpose()?.unwrap_or_default();
        Ok(self.settings.plan(G::SEATS.len()).standings((self.file.name(), G::NAME), &results))
    }

    /// Its store, and its number there once it has run.
    pub fn stored(&mut self) -> (&mut Store, Option<i64>) {
        (&mut self.store, self.id)
    }

    /// Plays the games that are not yet stored, `jobs` at a time, and tells `observer` of them.
    pub async fn run<G: Wire + Rpc>(
        &mut self,
        catalog: &Catalog<G>,
        jobs: usize,
        stop: CancellationToken,
        observer: Option<&dyn RunObserver>,
        mut report: impl FnMut(Progress<'_>),
    ) -> Result<(), ArenaError> {
        let (_lock, marker) = self.lock()?;
        let mut context =
            RunContext::new(self.game_settings::<G>()?, Scheduler::new(jobs, 1), stop);
        context.take_over(marker);
        let entrants = self.entrants(catalog, &context).await?;
        let longest_time = entrants.iter().filter_map(|entrant| entrant.move_time).max();
        warn_of_odd_times(longest_time, context.settings.reply_limit);
        if let Some(logs) = &context.settings.logs
            && entrants.iter().any(Entrant::is_started)
        {
            prepare_folder(logs)?;
        }
        let settings =
            serde_json::to_string(&self.settings).map_err(ArenaError::file(self.store.path()))?;
        let id = *self.id.insert(self.store.begin_tournament(
            &self.file.name(),
            &settings,
            self.redo,
        )?);

        let (plan, mut has_greeted) = (self.settings.plan(G::SEATS.len()), false);
        loop {
            let results = self.store.results(id)?;
            let (mut pending, _) = plan.fixtures(&results);
            let known = pending.len();
            pending.retain(|fixture| !results.contains_key(&fixture.label));
            if pending.is_empty() {
                return Ok(());
            }
            if !std::mem::replace(&mut has_greeted, true) {
                greet_all(&entrants, &pending, jobs, &context, &mut report).await?;
            }
            report(Progress::Scheduled(known - pending.len(), known));
            let timed_out = self.play(&entrants, pending, jobs, &context, observer, &mut report)?;
            if !timed_out.is_empty() {
                report(Progress::Replaying(timed_out.len()));
                self.play(&entrants, timed_out, 1, &context, observer, &mut report)?;
            }
        }
    }

    /// Plays and stores games. Returns those whose timeout may be the fault of a busy machine.
    fn play<G: Wire + Rpc>(
        &mut self,
        entrants: &[Entrant<G>],
        fixtures: Vec<ScheduledGame>,
        jobs: usize,
        context: &RunContext,
        observer: Option<&dyn RunObserver>,
        report: &mut impl FnMut(Progress<'_>),
    ) -> Result<Vec<ScheduledGame>, ArenaError> {
        let (is_alone, mut timed_out) = (jobs <= 1 || fixtures.len() == 1, Vec::new());
        play_all(entrants, fixtures.into_iter(), jobs, context, observer, |_, fixture, record| {
            if record.has_timeout() && !is_alone {
                timed_out.push(fixture);
            } else {
                let number = self
                    .store
                    .add_tournament_game(&record, self.id.map(|id| (id, fixture.label.as_str())))?;
                report(Progress::Played(number, &record));
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(timed_out)
    }

    /// A lock that the system lifts however we end, and a marker that is the same on every run.
    fn lock(&self) -> Result<(File, String), ArenaError> {
        let mut path = self
            .store
            .path()
            .canonicalize()
            .map_err(ArenaError::file(self.store.path()))?
            .into_os_string();
        path.push(format!("-{}.lock", file_name(&self.file.name())));
        let marker = format!("{:016x}", crc32fast::hash(path.as_encoded_bytes()));
        let failure = ArenaError::file::<String>(path.as_ref());
        let lock = File::create(&path).map_err(|error| failure(error.to_string()))?;
        match lock.try_lock() {
            Ok(()) => Ok((lock, marker)),
            Err(TryLockError::WouldBlock) => Err(failure(
                "this tournament is already running; --standings shows how far it is".to_owned(),
            )),
            Err(TryLockError::Error(error)) => Err(failure(error.to_string())),
        }
    }

    fn game_settings<G: Wire>(&self) -> Result<GameSettings, ArenaError> {
        let keys = &self.file.keys;
        Ok(GameSettings {
            reply_limit: self.file.reply_limit(G::REPLY_LIMIT)?,
            startup: keys.startup.map_or(DEFAULT_STARTUP, |time| time.0),
            nodes: keys.nodes.map(|nodes| nodes.0),
            opening: keys.openings.map(|opening| opening.0),
            logs: Some(self.file.folder().join(format!("{}-logs", file_name(&self.file.name())))),
            keeps_messages: true,
            form: self.form,
        })
    }

    /// The entrants, in the order in which they came.
    async fn entrants<G: Wire + Rpc>(
        &self,
        catalog: &Catalog<G>,
        context: &RunContext,
    ) -> Result<Vec<Entrant<G>>, ArenaError> {
        let (file, mut entrants) = (self.file, Vec::new());
        for (keys, spec) in file.keys.entrants.iter().zip(&file.specs) {
            let mut entrant = Entrant::new(spec, catalog, context)
                .await
                .map_err(|error| file.error(&keys.player, &error.to_string()))?;
            entrant.name = keys.name.get_ref().clone();
            entrant.move_time = keys.move_time.or(file.keys.move_time).map(|time| time.0);
            entrant.set_directory(file.directory(keys));
            entrant.set_port(keys.port.map(|port| port.0.get()));
            entrant.set_form(keys.xml.map_or(self.form, |xml| xml.0));
            warn_of_unused_keys(keys, &entrant);
            if !entrant.takes_any_seat() {
                let problem = format!(
                    "no {} message tells a player its side, so it needs a command with {{role}}",
                    G::NAME
                );
                return Err(file.error(&keys.player, &problem));
            }
            entrants.push(entrant);
        }
        if let Some((index, clash)) = port_clash(&entrants) {
            return Err(file.error(&file.keys.entrants[index].player, &clash));
        }
        entrants.sort_by_cached_key(|entrant| {
            self.settings.names().position(|name| name == entrant.name)
        });
        Ok(entrants)
    }
}

fn warn_of_unused_keys<G: Wire + Rpc>(keys: &EntrantKeys, entrant: &Entrant<G>) {
    for (key, is_unused) in [
        ("directory", keys.directory.is_some() && !entrant.is_started()),
        ("port", keys.port.is_some() && !entrant.is_started()),
        ("xml", keys.xml.is_some() && !(G::HAS_FORMS && entrant.is_legacy())),
    ] {
        if is_unused {
            warn!("`{key}` has no effect on the player of entrant {}", excerpt(&entrant.name));
        }
    }
}

/// Starts and greets every entrant that has a game to play, and reports those that fail.
async fn greet_all<G: Wire + Rpc>(
    entrants: &[Entrant<G>],
    pending: &[ScheduledGame],
    jobs: usize,
    context: &RunContext,
    report: &mut impl FnMut(Progress<'_>),
) -> Result<(), ArenaError> {
    let greet = async |index: usize| {
        let Some((seat, question)) = G::GameState::new(0, Opening::Standard).pending() else {
            return Ok((index, None));
        };
        let mut seated =
            entrants[index].take_seat(seat, "a greeting, which does not count", context).await?;
        // Not every protocol allows a greeting that no game follows, so this one need only connect.
        let is_kept = entrants[index].may_not_reconnect();
        let fault = if is_kept {
            seated.absence().cloned()
        } else {
            seated.ask_outside_a_game(&question, Duration::ZERO).await.err()
        };
        seated.leave().await;
        Ok::<_, ArenaError>((index, fault))
    };
    let playing = (0..entrants.len())
        .filter(|&index| pending.iter().any(|fixture| fixture.players.contains(&Some(index))));
    let greetings =
        stream::iter(playing).map(greet).buffered(jobs.max(1)).try_for_each(|(index, fault)| {
            if let Some(fault) = &fault {
                report(Progress::Unwell(&entrants[index].name, fault));
            }
            async { Ok(()) }
        });
    context.stop.run_until_cancelled(greetings).await.unwrap_or(Err(ArenaError::Interrupted))
}
