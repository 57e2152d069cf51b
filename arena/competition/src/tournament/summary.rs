use serde::Serialize;
use turnwire_referee::ArenaError;
use turnwire_store::Store;

use super::Standings;
use super::settings::Settings;

/// A tournament as the store knows it, with no need of its file.
#[derive(Serialize)]
pub struct Summary {
    pub id: i64,
    pub game: String,
    name: String,
    entrants: usize,
    #[serde(skip)]
    settings: Settings,
}

impl Summary {
    /// The newest first.
    pub fn all(store: &mut Store) -> Result<Vec<Self>, ArenaError> {
        let summary = |(id, name, settings): (i64, String, String)| {
            let settings: Settings = serde_json::from_str(&settings)?;
            Ok(Self {
                id,
                game: settings.game(),
                name,
                entrants: settings.names().count(),
                settings,
            })
        };
        let all: serde_json::Result<_> = store.tournaments()?.into_iter().map(summary).collect();
        all.map_err(ArenaError::file(store.path()))
    }

    pub fn standings(
        self,
        store: &mut Store,
        game: &'static str,
        seats: usize,
    ) -> Result<Standings, ArenaError> {
        Ok(self.settings.plan(seats).standings((self.name, game), &store.results(self.id)?))
    }
}
