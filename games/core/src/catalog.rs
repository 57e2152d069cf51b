use std::sync::Arc;

use crate::{Engine, Game, excerpt};

/// A game's engines, by name.
pub struct Catalog<G: Game> {
    /// The engine that plays when none is named.
    pub default: &'static str,
    /// Every engine.
    pub entries: Vec<Entry<G>>,
}

/// One engine of a [`Catalog`].
pub struct Entry<G: Game> {
    name: &'static str,
    engine: Result<Arc<dyn Engine<G>>, String>,
}

impl<G: Game> Entry<G> {
    /// An engine that is ready to play.
    pub fn new(name: &'static str, engine: impl Engine<G> + 'static) -> Self {
        Self { name, engine: Ok(Arc::new(engine)) }
    }

    /// An engine that cannot play, and what to tell whoever asks for it.
    pub fn unavailable(name: &'static str, reason: String) -> Self {
        Self { name, engine: Err(reason) }
    }
}

impl<G: Game> Catalog<G> {
    /// Whether there is an engine called `name`.
    pub fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.name == name)
    }

    /// The engines that are ready to play, each with its name.
    pub fn ready(&self) -> Vec<(String, Arc<dyn Engine<G>>)> {
        let ready = |entry: &Entry<G>| Some((entry.name.to_owned(), entry.engine.clone().ok()?));
        self.entries.iter().filter_map(ready).collect()
    }

    /// The engine called `name`, or why it cannot play.
    pub fn engine(&self, name: &str) -> Result<Arc<dyn Engine<G>>, String> {
        let Some(entry) = self.entries.iter().find(|entry| entry.name == name) else {
            let names: Vec<_> = self.entries.iter().map(|entry| entry.name).collect();
            return Err(format!(
                "{} has no engine {}; it has {}",
                G::NAME,
                excerpt(name),
                names.join(", ")
            ));
        };
        entry.engine.clone()
    }
}
