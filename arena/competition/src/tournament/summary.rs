//! Describes the tournaments in a store, without their files.

use serde::Serialize;
use turnwire_referee::ArenaError;
use turnwire_store::Store;

use super::settings::Settings;
use super::standings::Standings;

/// A tournament as the store knows it.
#[derive(Serialize)]
pub struct Summary {
    /// Its number in the store.
    pub id: i64,
    /// The name of its game, in lowercase.
    pub game: String,
    name: String,
    entrants: usize,
    #[serde(skip)]
    settings: Settings,
}

impl Summary {
    /// Every tournament in the store, the newest first.
    pub fn all(store: &mut Store) -> Result<Vec<Self>, ArenaError> {
        let mut summaries = Vec::new();
        for stored in store.tournaments()? {
            let settings: Settings = serde_json::from_str(&stored.settings_json)
                .map_err(ArenaError::file(store.path()))?;
            summaries.push(Self {
                id: stored.id,
                game: settings.game(),
                name: stored.name,
                entrants: settings.playing_names().len(),
                settings,
            });
        }
        Ok(summaries)
    }

    /// Its standings. The store does not know how many `seats` its `game` has.
    pub fn standings(
        self,
        store: &mut Store,
        game: &'static str,
        seats: usize,
    ) -> Result<Standings, ArenaError> {
        let results = store.results(self.id)?;
        Ok(Standings::new(self.name, game, &self.settings.schedule(seats), &results))
    }
}
