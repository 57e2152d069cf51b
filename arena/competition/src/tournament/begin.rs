//! Stores a tournament's settings at the start of a run. Its shards may all do so at once.

use tracing::{info, warn};
use turnwire_core::{Wire, excerpt};
use turnwire_referee::{ArenaError, Openings, OpeningsSpec, SandboxRequest};
use turnwire_store::StoredTournament;

use super::confinement::{check_same_sandbox, confined_run, protect_token, requested_sandbox};
use super::open::Tournament;
use super::seed_file::shared_seed;

/// Shards store the same settings, so a second try succeeds unless two different files compete.
const MAX_ATTEMPTS: usize = 10;
pub(super) const CHANGED_MEANWHILE: &str =
    "another run has changed this tournament meanwhile. Do all its runs have the same file?";

impl Tournament<'_> {
    /// Stores the settings and sets aside the games to redo, as a run would, and plays nothing.
    pub fn prepare<G: Wire>(&mut self) -> Result<(), ArenaError> {
        let sandbox = self.sandbox_request()?;
        let openings = self.file.openings::<G>()?;
        self.begin(&sandbox, openings.as_ref()).map(drop)
    }

    /// The sandbox that this run must have, or must not.
    pub(super) fn sandbox_request(&self) -> Result<SandboxRequest, ArenaError> {
        let mut request = requested_sandbox(self.file, &self.entries, &self.sandbox_flags);
        let has_programs = confined_run(self.file, &self.entries, &self.storage, 0).has_programs();
        if has_programs && self.storage.token_file().is_some() {
            protect_token(&mut request)?;
        }
        if let Some(earlier) = self.settings.sandbox {
            check_same_sandbox(self.file, earlier, &request)?;
        }
        Ok(request)
    }

    /// Stores the settings, and sets aside the games to redo.
    pub(super) fn begin(
        &mut self,
        sandbox: &SandboxRequest,
        openings: Option<&Openings>,
    ) -> Result<StoredTournament, ArenaError> {
        if self.stored.is_none() && self.file.keys.seed.is_none() {
            warn!(
                "the file has no `seed`, so the seed is 0 and anyone can rehearse the dice and the \
                 openings. A tournament that begins with seed = \"random\" draws a secret one"
            );
        }

        // The players have been made in this order, so it must hold in whatever is read again.
        let names: Vec<String> =
            self.settings.entrant_names().into_iter().map(str::to_owned).collect();
        for _ in 0..MAX_ATTEMPTS {
            if let Some(stored) = self.try_to_save(sandbox, openings)? {
                for name in &self.redo {
                    info!("the games of {} are played again", excerpt(name));
                }
                self.stored = Some(stored.clone());
                return Ok(stored);
            }

            self.reopen()?;
            self.sandbox_request()?;
            if self.settings.entrant_names() != names {
                break;
            }
        }
        Err(self.storage.error(CHANGED_MEANWHILE))
    }

    /// Returns `None` if another run has stored its settings first.
    fn try_to_save(
        &mut self,
        sandbox: &SandboxRequest,
        openings: Option<&Openings>,
    ) -> Result<Option<StoredTournament>, ArenaError> {
        let settings = &mut self.settings;
        settings.sandbox = (sandbox.is_on == Some(true)).then(|| sandbox.limits());
        settings.pseudonym_salt.get_or_insert_with(rand::random);

        let is_in_arena = self.storage.path().is_none();
        let is_new_shard_store = self.shard.is_some() && self.stored.is_none() && !is_in_arena;
        if is_new_shard_store && let Some(drawn) = settings.secret_seed {
            settings.secret_seed = Some(shared_seed(self.file, drawn)?);
        }
        if is_in_arena
            && settings.opening_list.is_empty()
            && let Some(OpeningsSpec::File(_)) = settings.openings()
            && let Some(Openings::Listed(positions)) = openings
        {
            settings.opening_list = positions.to_vec();
        }

        settings.save(&mut self.storage, &self.file.name(), self.stored.as_ref(), &self.redo)
    }
}
