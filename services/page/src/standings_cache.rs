//! Keeps each tournament's standings until its results change.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use axum::body::Bytes;
use tokio::sync::Mutex;
use turnwire_referee::ArenaError;
use turnwire_store::{ResultsVersion, Store};

use crate::error::{NotFound, RequestError};
use crate::store_reader::StoreReader;

/// While a tournament runs, its standings are kept for at least this many times as long as they
/// took. So they use at most a fifth of one core.
const KEEP_FACTOR: u32 = 4;

/// The standings that have been asked for, as JSON.
pub(crate) struct StandingsCache {
    /// For the checks, which are quick.
    store: StoreReader,
    /// A connection of its own for computing, so that no other request waits for that.
    computing_store: StoreReader,
    /// The viewers of one tournament take turns, so the first computes for them all.
    by_tournament: parking_lot::Mutex<HashMap<i64, Arc<Mutex<Option<Cached>>>>>,
}

struct Cached {
    json: Bytes,
    version: ResultsVersion,
    /// The store's counter when `version` was last found to be current.
    change_counter: i64,
    keep_until: Instant,
}

impl StandingsCache {
    pub fn new(store: StoreReader, store_path: &Path) -> Result<Self, ArenaError> {
        let computing_store = StoreReader::open(store_path)?;
        Ok(Self { store, computing_store, by_tournament: Default::default() })
    }

    /// The standings of tournament `id`. They come from `compute` only if they have changed.
    pub async fn get(
        &self,
        id: i64,
        compute: impl FnOnce(&mut Store) -> Result<Bytes, RequestError> + Send + 'static,
    ) -> Result<Bytes, RequestError> {
        let entry = self.entry(id).await?;
        let mut cached = entry.lock_owned().await;

        let change_counter = self.store.query(Store::change_counter).await?;
        if let Some(cached) = &*cached
            && (cached.change_counter == change_counter || Instant::now() < cached.keep_until)
        {
            return Ok(cached.json.clone());
        }

        // Something was stored, but it may belong to another tournament or to none.
        let version = self.version(id).await?;
        if let Some(cached) = cached.as_mut().filter(|cached| cached.version == version) {
            cached.change_counter = change_counter;
            return Ok(cached.json.clone());
        }

        // The result is kept even if this viewer leaves before it is ready.
        let compute_and_keep = move |store: &mut Store| {
            let began = Instant::now();
            let json = compute(store)?;
            let keep_until = Instant::now() + KEEP_FACTOR * began.elapsed();
            *cached = Some(Cached { json: json.clone(), version, change_counter, keep_until });
            Ok(json)
        };
        self.computing_store.query(|store| Ok(compute_and_keep(store))).await?
    }

    /// An entry is made only for a tournament that exists, so that requests cannot fill the map.
    async fn entry(&self, id: i64) -> Result<Arc<Mutex<Option<Cached>>>, RequestError> {
        let is_known = self.by_tournament.lock().contains_key(&id);
        if !is_known && !self.store.query(move |store| store.has_tournament(id)).await? {
            return Err(NotFound::Tournament(id).into());
        }
        Ok(Arc::clone(self.by_tournament.lock().entry(id).or_default()))
    }

    async fn version(&self, id: i64) -> Result<ResultsVersion, RequestError> {
        let version = self.store.query(move |store| store.results_version(id)).await?;
        Ok(version.ok_or(NotFound::Tournament(id))?)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::Relaxed;
    use std::time::Duration;

    use futures_util::future::join_all;
    use tokio::sync::oneshot;

    use turnwire_store::SettingsChange;

    use super::*;

    fn change_settings(store: &mut Store, name: &str) {
        let change =
            SettingsChange { previous_json: Some("{}"), ..SettingsChange::first(name, "[]") };
        store.save_tournament(&change).unwrap().unwrap();
    }

    struct Fixture {
        cache: StandingsCache,
        writer: Store,
        computations: Arc<AtomicUsize>,
        _folder: tempfile::TempDir,
    }

    impl Fixture {
        /// A store with tournaments 1 and 2.
        fn new() -> Self {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("store");
            let mut writer = Store::open(&path).unwrap();
            for name in ["first", "second"] {
                writer.save_tournament(&SettingsChange::first(name, "{}")).unwrap();
            }
            let cache = StandingsCache::new(StoreReader::open(&path).unwrap(), &path).unwrap();
            Self { cache, writer, computations: Arc::default(), _folder: folder }
        }

        /// The standings are the number of the computation that gave them.
        async fn get(&self, id: i64) -> Bytes {
            let computations = Arc::clone(&self.computations);
            let compute =
                move |_: &mut Store| Ok(computations.fetch_add(1, Relaxed).to_string().into());
            self.cache.get(id, compute).await.unwrap()
        }
    }

    #[tokio::test]
    async fn standings_are_computed_once_for_all_viewers_and_again_only_after_a_change() {
        let mut fixture = Fixture::new();
        assert_eq!(join_all((0..30).map(|_| fixture.get(1))).await, ["0"; 30]);

        change_settings(&mut fixture.writer, "second");
        tokio::time::sleep(Duration::from_millis(50)).await;
        assert_eq!(fixture.get(1).await, "0");

        change_settings(&mut fixture.writer, "first");
        let until_changed = async { while fixture.get(1).await == "0" {} };
        tokio::time::timeout(Duration::from_secs(60), until_changed).await.unwrap();
        assert_eq!(fixture.get(1).await, "1");

        let missing = fixture.cache.get(3, |_| unreachable!()).await.unwrap_err();
        assert_eq!(missing.to_string(), "there is no tournament 3");
    }

    #[tokio::test]
    async fn a_long_computation_holds_up_no_other_request() {
        let fixture = Fixture::new();
        fixture.get(2).await;
        let (began, has_begun) = oneshot::channel();
        let (finish, may_finish) = oneshot::channel();

        let slow = fixture.cache.get(1, |_| {
            began.send(()).unwrap();
            Ok(may_finish.blocking_recv().unwrap())
        });
        let others = async {
            has_begun.await.unwrap();
            assert_eq!(fixture.cache.store.query(Store::tournaments).await.unwrap().len(), 2);
            finish.send(fixture.get(2).await).unwrap();
        };
        assert_eq!(tokio::join!(slow, others).0.unwrap(), "0");
    }
}
