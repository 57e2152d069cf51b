//! A game's engines, by name.

use std::error::Error;
use std::sync::Arc;

use crate::{Engine, Game, excerpt};

/// A game's engines, by name.
pub struct Catalog<G: Game> {
    /// The engine that plays when none is named.
    pub default: &'static str,
    /// Every engine.
    pub entries: Vec<CatalogEntry<G>>,
}

/// One engine of a [`Catalog`].
pub struct CatalogEntry<G: Game> {
    name: &'static str,
    load: Box<dyn Fn() -> LoadResult<G> + Send + Sync>,
}

type LoadResult<G> = Result<Arc<dyn Engine<G>>, EngineError>;

/// An engine, and its name in results.
#[derive(Clone)]
pub struct NamedEngine<G: Game> {
    /// The name.
    pub name: String,
    /// The engine.
    pub engine: Arc<dyn Engine<G>>,
}

/// Why a [`Catalog`] cannot give an engine.
#[derive(Clone, Debug, thiserror::Error)]
pub enum EngineError {
    /// No engine has that name.
    #[error("{game} has no engine {}; it has {}", excerpt(name), known.join(", "))]
    Unknown {
        /// The game's name.
        game: &'static str,
        /// The name that was asked for.
        name: String,
        /// The names of the game's engines.
        known: Vec<&'static str>,
    },
    /// The engine needs a file that is missing or wrong.
    #[error("{0}")]
    CannotLoad(Arc<dyn Error + Send + Sync>),
}

impl<G: Game> CatalogEntry<G> {
    /// An engine that is ready to play.
    pub fn new(name: &'static str, engine: impl Engine<G> + 'static) -> Self {
        let engine: Arc<dyn Engine<G>> = Arc::new(engine);
        Self { name, load: Box::new(move || Ok(Arc::clone(&engine))) }
    }

    /// An engine that is loaded only if it is asked for, so that its file is read only then.
    pub fn on_demand<E: Engine<G> + 'static>(
        name: &'static str,
        load: impl Fn() -> Result<E, EngineError> + Send + Sync + 'static,
    ) -> Self {
        Self { name, load: Box::new(move || Ok(Arc::new(load()?))) }
    }
}

impl<G: Game> Catalog<G> {
    /// Whether there is an engine called `name`.
    pub fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.name == name)
    }

    /// The engines that load without an error.
    pub fn available_engines(&self) -> Vec<NamedEngine<G>> {
        let mut available = Vec::new();
        for entry in &self.entries {
            if let Ok(engine) = (entry.load)() {
                available.push(NamedEngine { name: entry.name.to_owned(), engine });
            }
        }
        available
    }

    /// The engine called `name`.
    pub fn engine(&self, name: &str) -> Result<Arc<dyn Engine<G>>, EngineError> {
        match self.entries.iter().find(|entry| entry.name == name) {
            Some(entry) => (entry.load)(),
            None => Err(EngineError::Unknown {
                game: G::NAME,
                name: name.to_owned(),
                known: self.entries.iter().map(|entry| entry.name).collect(),
            }),
        }
    }
}
