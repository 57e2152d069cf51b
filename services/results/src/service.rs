//! The calls of the service.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tonic::service::Routes;
use tonic::{Code, Request, Response, Status};
use tracing::{info, warn};
use turnwire_competition::remote::{read_game, write_game};
use turnwire_competition::tournament::{GameCheck, GameRules, RefusedGame};
use turnwire_core::excerpt;
use turnwire_proto::results::v1::results_server::{Results, ResultsServer};
use turnwire_proto::results::{MAX_MESSAGE_BYTES, v1};
use turnwire_store::{
    Detail, SettingsChange, Store, StoredTournament, TournamentGame, TournamentResults,
};

use crate::shared_store::{SharedStore, in_background};
use crate::writer::Writer;

/// A schedule may be large, so only those of a few tournaments are kept.
const MAX_KEPT_SCHEDULES: usize = 8;

/// The service. It keeps the games in `store`, and takes those of the games whose `rules` it has.
pub fn routes(store: Store, rules: Vec<GameRules>) -> Routes {
    let store = SharedStore::new(store);
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let service = ResultsService {
        writer: Writer::start(store.clone()),
        store,
        rules,
        schedules: Mutex::default(),
        cores: Arc::new(Semaphore::new(cores)),
    };
    Routes::new(ResultsServer::new(service).max_decoding_message_size(MAX_MESSAGE_BYTES))
}

struct ResultsService {
    store: SharedStore,
    writer: Writer,
    rules: Vec<GameRules>,
    /// By the tournament's name. They may be out of date.
    schedules: Mutex<HashMap<String, KeptSchedule>>,
    /// Limits the games that are checked at once, and so the memory of their unpacked messages.
    cores: Arc<Semaphore>,
}

/// A tournament's settings, and the games that follow from them.
#[derive(Clone)]
struct KeptSchedule {
    tournament: Arc<StoredTournament>,
    check: Arc<GameCheck>,
}

impl ResultsService {
    async fn tournament(&self, name: &str) -> Result<StoredTournament, Status> {
        let owned_name = name.to_owned();
        let found = self.store.run(move |store| store.tournament(&owned_name)).await?;
        found.ok_or_else(|| Status::not_found(format!("no tournament is called {}", excerpt(name))))
    }

    fn game_check(&self, settings_json: &str) -> Result<GameCheck, Status> {
        let check = GameCheck::new(settings_json, &self.rules);
        check.map_err(|problem| Status::invalid_argument(problem.to_string()))
    }

    /// Works out a tournament's schedule from what the store has now, and keeps it.
    async fn read_schedule(&self, name: &str) -> Result<KeptSchedule, Status> {
        let tournament = self.tournament(name).await?;
        let mut check = self.game_check(&tournament.settings_json)?;
        let id = tournament.id;
        let results = if check.has_rounds() {
            self.store.run(move |store| store.results(id)).await?
        } else {
            TournamentResults::new()
        };
        let check = self
            .on_a_core(move || {
                check.expect_games(&results);
                Arc::new(check)
            })
            .await?;

        let schedule = KeptSchedule { tournament: Arc::new(tournament), check };
        let mut schedules = self.schedules.lock();
        if schedules.len() >= MAX_KEPT_SCHEDULES {
            schedules.clear();
        }
        schedules.insert(name.to_owned(), schedule.clone());
        Ok(schedule)
    }

    async fn on_a_core<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Status> {
        let core = Arc::clone(&self.cores).acquire_owned().await;
        in_background(move || {
            let _core = core;
            work()
        })
        .await
    }

    /// Returns `None` if the settings are no longer those of `schedule`.
    async fn check_and_store(
        &self,
        schedule: KeptSchedule,
        game: TournamentGame,
    ) -> Result<Option<i64>, Status> {
        let KeptSchedule { tournament, check } = schedule;
        let (verdict, game) = self.on_a_core(move || (check.check(&game), game)).await?;
        verdict.map_err(|cause| refusal(&game, &cause))?;
        self.writer.add(tournament, game).await
    }

    async fn add(&self, name: &str, game: TournamentGame) -> Result<i64, Status> {
        let kept = self.schedules.lock().get(name).cloned();
        if let Some(schedule) = kept
            && let Ok(Some(id)) = self.check_and_store(schedule, game.clone()).await
        {
            return Ok(id);
        }

        // A round or a change may have come since, so only a fresh schedule can refuse a game.
        let schedule = self.read_schedule(name).await?;
        let stored = self.check_and_store(schedule, game).await?;
        stored.ok_or_else(|| Status::unavailable("the tournament is being changed"))
    }
}

fn refusal(game: &TournamentGame, cause: &RefusedGame) -> Status {
    let code = match cause {
        RefusedGame::UnknownFixture => Code::NotFound,
        _ => Code::InvalidArgument,
    };
    let fixture = excerpt(game.label.as_deref().unwrap_or_default());
    Status::new(code, format!("the game {fixture} is refused: {cause}"))
}

#[tonic::async_trait]
impl Results for ResultsService {
    async fn list_tournaments(
        &self,
        request: Request<v1::ListTournamentsRequest>,
    ) -> Result<Response<v1::ListTournamentsResponse>, Status> {
        let name = request.into_inner().name;
        let found = self.store.run(move |store| match name {
            Some(name) => store.tournament(&name).map(Vec::from_iter),
            None => store.tournaments(),
        });
        let write = |StoredTournament { id, name, settings_json }| v1::Tournament {
            id,
            name,
            settings: settings_json,
        };
        let tournaments = found.await?.into_iter().map(write).collect();
        Ok(Response::new(v1::ListTournamentsResponse { tournaments }))
    }

    async fn save_tournament(
        &self,
        request: Request<v1::SaveTournamentRequest>,
    ) -> Result<Response<v1::SaveTournamentResponse>, Status> {
        let request = request.into_inner();
        self.game_check(&request.settings)?;
        let tournament = excerpt(&request.name);

        let saving = self.store.run(move |store| {
            store.save_tournament(&SettingsChange {
                name: &request.name,
                previous_json: request.previous_settings.as_deref(),
                settings_json: &request.settings,
                players_to_redo: &request.players_to_redo,
            })
        });
        let id = saving.await?;
        if id.is_some() {
            info!(tournament, "a run begins");
        }
        Ok(Response::new(v1::SaveTournamentResponse { id }))
    }

    async fn add_game(
        &self,
        request: Request<v1::AddGameRequest>,
    ) -> Result<Response<v1::AddGameResponse>, Status> {
        let v1::AddGameRequest { tournament, game } = request.into_inner();
        let game = game.ok_or_else(|| Status::invalid_argument("the request has no game"))?;
        let game = read_game(game).map_err(|error| Status::invalid_argument(error.to_string()))?;

        let id = self.add(&tournament, game).await.inspect_err(|status| {
            warn!(tournament = excerpt(&tournament), cause = ?status.message(), "a game is not stored");
        })?;
        Ok(Response::new(v1::AddGameResponse { id }))
    }

    async fn list_games(
        &self,
        request: Request<v1::ListGamesRequest>,
    ) -> Result<Response<v1::ListGamesResponse>, Status> {
        let request = request.into_inner();
        let id = self.tournament(&request.tournament).await?.id;
        let detail = if request.with_messages { Detail::Whole } else { Detail::Results };

        let reading =
            self.store.run(move |store| store.tournament_games(id, request.after_id, detail));
        let games = reading.await?.into_iter().map(write_game).collect();
        Ok(Response::new(v1::ListGamesResponse { games }))
    }
}
