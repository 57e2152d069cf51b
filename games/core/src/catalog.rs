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
    load: Box<dyn Fn() -> Loaded<G> + Send + Sync>,
}

/// An engine, or why it cannot play.
type Loaded<G> = Result<Arc<dyn Engine<G>>, String>;

impl<G: Game> Entry<G> {
    /// An engine that is ready to play.
    pub fn new(name: &'static str, engine: impl Engine<G> + 'static) -> Self {
        let engine: Arc<dyn Engine<G>> = Arc::new(engine);
        Self { name, load: Box::new(move || Ok(Arc::clone(&engine))) }
    }

    /// An engine that is loaded only if it is asked for, so that its file is read only then.
    pub fn on_demand<E: Engine<G> + 'static>(
        name: &'static str,
        load: impl Fn() -> Result<E, String> + Send + Sync + 'static,
    ) -> Self {
        Self { name, load: Box::new(move || Ok(Arc::new(load()?))) }
    }
}

impl<G: Game> Catalog<G> {
    /// Whether there is an engine called `name`.
    pub fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.name == name)
    }

    /// The engines that can be loaded, each with its name.
    pub fn ready(&self) -> Vec<(String, Arc<dyn Engine<G>>)> {
        let ready = |entry: &Entry<G>| Some((entry.name.to_owned(), (entry.load)().ok()?));
        self.entries.iter().filter_map(ready).collect()
    }

    /// The engine called `name`, or why it cannot play.
    pub fn engine(&self, name: &str) -> Loaded<G> {
        let Some(entry) = self.entries.iter().find(|entry| entry.name == name) else {
            let names: Vec<_> = self.entries.iter().map(|entry| entry.name).collect();
            return Err(format!(
                "{} has no engine {}; it has {}",
                G::NAME,
                excerpt(name),
                names.join(", ")
            ));
        };
        (entry.load)()
    }
}
