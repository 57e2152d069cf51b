//! A game's engines, by name.

use std::error::Error;
use std::sync::Arc;

use crate::{Engine, EngineOptions, EngineSpec, Game, excerpt};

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
    load: Box<Loader<G>>,
}

type Loader<G> = dyn Fn(&EngineOptions) -> LoadResult<G> + Send + Sync;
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
    /// The engine with this name was given options.
    #[error("the engine {0} has no network and no margins, so it takes no options")]
    TakesNoOptions(&'static str),
    /// A file that the engine needs is missing or wrong, or one of its options is wrong.
    #[error("{0}")]
    CannotLoad(Arc<dyn Error + Send + Sync>),
}

impl EngineError {
    /// Wraps an engine's own reason.
    pub fn cannot_load(cause: impl Error + Send + Sync + 'static) -> Self {
        Self::CannotLoad(Arc::new(cause))
    }
}

impl<G: Game> CatalogEntry<G> {
    /// An engine that is ready to play, and takes no options.
    pub fn new(name: &'static str, engine: impl Engine<G> + Clone) -> Self {
        Self::on_demand(name, move || Ok(engine.clone()))
    }

    /// An engine that takes no options, and whose file is read only if the engine is asked for.
    pub fn on_demand<E: Engine<G>>(
        name: &'static str,
        load: impl Fn() -> Result<E, EngineError> + Send + Sync + 'static,
    ) -> Self {
        Self::with_options(name, move |options| {
            let has_options = *options != EngineOptions::default();
            if has_options { Err(EngineError::TakesNoOptions(name)) } else { load() }
        })
    }

    /// An engine that `load` makes from the user's options.
    pub fn with_options<E: Engine<G>>(
        name: &'static str,
        load: impl Fn(&EngineOptions) -> Result<E, EngineError> + Send + Sync + 'static,
    ) -> Self {
        Self { name, load: Box::new(move |options| Ok(Arc::new(load(options)?))) }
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
            if let Ok(engine) = (entry.load)(&EngineOptions::default()) {
                available.push(NamedEngine { name: entry.name.to_owned(), engine });
            }
        }
        available
    }

    /// The engine called `name`.
    pub fn engine(&self, name: &str) -> Result<Arc<dyn Engine<G>>, EngineError> {
        self.load(&EngineSpec::named(name))
    }

    /// The engine that `spec` names, with its options.
    pub fn load(&self, spec: &EngineSpec) -> Result<Arc<dyn Engine<G>>, EngineError> {
        match self.entries.iter().find(|entry| entry.name == spec.name) {
            Some(entry) => (entry.load)(&spec.options),
            None => Err(EngineError::Unknown {
                game: G::NAME,
                name: spec.name.clone(),
                known: self.entries.iter().map(|entry| entry.name).collect(),
            }),
        }
    }
}
