//! Turns a tournament's entries into players that can take a seat.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use tracing::warn;
use turnwire_core::{Catalog, Fault, Wire, excerpt};
use turnwire_proto::Rpc;
use turnwire_referee::{ArenaError, Entrant, PlayerSpec, RunContext, check_ports};
use turnwire_submissions::Prepared;

use super::builds::build;
use super::entries::{Entries, Entry, Source};
use super::file::TournamentFile;
use super::keys::EntrantKeys;
use super::progress::Progress;
use super::schedule::Schedule;

const DEFAULT_BUILD_LIMIT: Duration = Duration::from_secs(60);

/// Makes the players of one run.
pub(super) struct EntrantMaker<'a> {
    pub file: &'a TournamentFile,
    pub entries: &'a Entries<'a>,
    pub context: &'a RunContext,
}

impl EntrantMaker<'_> {
    /// The entrants, in the order of the schedule. A mistake in an `[[entrant]]` table is an error.
    /// A student's mistake only makes that entrant absent.
    pub async fn create_all<G: Wire + Rpc>(
        &self,
        schedule: &Schedule,
        catalog: &Catalog<G>,
    ) -> Result<Vec<Entrant<G>>, ArenaError> {
        let mut entrants = Vec::new();
        for scheduled in &schedule.entrants {
            let entry = self.entries.get(&scheduled.name).filter(|_| scheduled.status.is_playing());
            let mut entrant = match entry.map(|entry| &entry.source) {
                Some(Source::Table { keys, player }) => {
                    self.of_table(keys, player, catalog).await?
                }
                Some(Source::League { copy: Some(Ok(copy)), .. }) => {
                    self.of_submission(copy, catalog).await?
                }
                Some(Source::League { copy: Some(Err(unusable)), .. }) => absent(unusable),
                Some(Source::League { copy: None, .. }) | None => absent("it has left"),
            };
            entrant.name.clone_from(&scheduled.name);
            entrant.version.clone_from(&scheduled.version);
            entrants.push(entrant);
        }
        self.settle_port_clashes(&mut entrants)?;
        Ok(entrants)
    }

    async fn of_table<G: Wire + Rpc>(
        &self,
        keys: &EntrantKeys,
        player: &PlayerSpec,
        catalog: &Catalog<G>,
    ) -> Result<Entrant<G>, ArenaError> {
        let Self { file, context, .. } = self;
        let created = Entrant::new(player, catalog, context).await;
        let mut entrant = created.map_err(|error| file.error_at(&keys.player, error))?;
        entrant.move_time = keys.move_time.or(file.keys.move_time).map(|time| time.0);
        entrant.set_directory(file.working_directory(keys));
        entrant.set_port(keys.port.map(|port| port.0.get()));
        entrant.set_form(keys.xml.map_or(context.settings.form, |xml| xml.0));
        warn_of_unused_keys(keys, &entrant);

        entrant.check_takes_any_seat().map_err(|error| file.error_at(&keys.player, error))?;
        Ok(entrant)
    }

    async fn of_submission<G: Wire + Rpc>(
        &self,
        copy: &Prepared,
        catalog: &Catalog<G>,
    ) -> Result<Entrant<G>, ArenaError> {
        let mut entrant = Entrant::new(&copy.player, catalog, self.context).await?;
        entrant.move_time = self.file.keys.move_time.map(|time| time.0);
        entrant.set_directory(copy.directory.clone());

        let keys = self.file.keys.submissions.as_ref();
        if !entrant.has_placeholder("{port}") {
            entrant.set_port(keys.and_then(|keys| keys.port).map(|port| port.0.get()));
        }
        if let Some(xml) = keys.and_then(|keys| keys.xml) {
            entrant.set_form(xml.0);
        }
        Ok(match entrant.check_takes_any_seat() {
            Ok(()) => entrant,
            Err(problem) => absent(problem),
        })
    }

    fn settle_port_clashes<G: Wire + Rpc>(
        &self,
        entrants: &mut [Entrant<G>],
    ) -> Result<(), ArenaError> {
        while let Err(clash) = check_ports(entrants, self.context) {
            let later = &mut entrants[clash.later_index];
            if let Some(Entry { source: Source::Table { keys, .. }, .. }) =
                self.entries.get(&later.name)
            {
                return Err(self.file.error_at(&keys.player, clash));
            }
            later.give_up(Fault::Unreachable(clash.to_string()));
        }
        Ok(())
    }

    /// Builds the submissions of the entrants with these `names`, `jobs` at a time. Returns a fault
    /// for each that fails, and `None` for each of the others.
    pub async fn build_all(
        &self,
        names: &[&str],
        jobs: usize,
        report: &mut dyn FnMut(Progress<'_>),
    ) -> Result<Vec<Option<Fault>>, ArenaError> {
        let mut faults = Vec::new();
        let mut builds = stream::iter(names).map(|name| self.build(name)).buffered(jobs.max(1));
        while let Some(outcome) = builds.next().await {
            faults.push(outcome?);
            report(Progress::Built { done: faults.len(), total: names.len() });
        }
        Ok(faults)
    }

    async fn build(&self, name: &str) -> Result<Option<Fault>, ArenaError> {
        let Some(Source::League { copy: Some(Ok(copy)), .. }) =
            self.entries.get(name).map(|entry| &entry.source)
        else {
            return Ok(None);
        };
        let limit = self.file.keys.submissions.as_ref().and_then(|keys| keys.build_limit);
        let limit = limit.map_or(DEFAULT_BUILD_LIMIT, |time| time.0);
        let outcome = build(name, copy, limit, self.context).await?;
        Ok(outcome.err().map(|failure| Fault::Unreachable(failure.to_string())))
    }
}

fn absent<G: Wire + Rpc>(cause: impl ToString) -> Entrant<G> {
    Entrant::absent("", Fault::Unreachable(cause.to_string()))
}

fn warn_of_unused_keys<G: Wire + Rpc>(keys: &EntrantKeys, entrant: &Entrant<G>) {
    let warn_of = |key: &str| {
        warn!("`{key}` has no effect on the player of entrant {}", excerpt(keys.name.get_ref()));
    };
    if keys.directory.is_some() && !entrant.is_started() {
        warn_of("directory");
    }
    if keys.port.is_some() && !entrant.is_started() {
        warn_of("port");
    }
    if keys.xml.is_some() && !(G::HAS_FORMS && entrant.is_legacy()) {
        warn_of("xml");
    }
}
