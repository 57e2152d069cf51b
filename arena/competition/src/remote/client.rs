//! Calls an arena's `Results` service, and waits for an arena that is away.

use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio::task::block_in_place;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tonic::{Code, Response, Status};
use tracing::{info, warn};
use turnwire_core::printable;
use turnwire_proto::results::v1::results_client::ResultsClient;
use turnwire_proto::results::{MAX_MESSAGE_BYTES, v1};
use turnwire_proto::{Channel, GrpcAddress, GrpcDialler, root_cause};
use turnwire_referee::ArenaError;
use turnwire_store::{Detail, SettingsChange, StoredTournament, TournamentGame};

use super::messages::{read_game, write_game};

/// How long we wait for an arena that has never answered. Its address may just be wrong.
const FIRST_CONTACT_LIMIT: Duration = Duration::from_secs(60);
/// How long we wait for one that has gone away. To give up loses the games that are not yet sent.
const OUTAGE_LIMIT: Duration = Duration::from_secs(3600);
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// A connection is given up if its pings go unanswered for this long.
const SILENCE_LIMIT: Duration = Duration::from_secs(30);
const CALL_TIMEOUT: Duration = Duration::from_secs(120);
/// The statuses after which another try may succeed.
const TEMPORARY_FAILURES: [Code; 4] =
    [Code::Unavailable, Code::ResourceExhausted, Code::Cancelled, Code::DeadlineExceeded];

/// The store of an arena. Like a [`Store`](turnwire_store::Store), it blocks its caller.
#[derive(Clone)]
pub struct ArenaClient {
    address: GrpcAddress,
    service: ResultsClient<Channel>,
    runtime: Handle,
    has_answered: bool,
    /// Once this is cancelled, an arena that is away is [`ArenaError::Interrupted`].
    pub stop_waiting: CancellationToken,
}

impl ArenaClient {
    /// Reads the files that `address` names. The arena is dialled by the first call.
    pub fn new(address: &GrpcAddress) -> Result<Self, ArenaError> {
        if address.token_file.is_none() {
            return Err(ArenaError::Usage(format!(
                "an arena needs a token. Write its address as '{address}?token-file=FILE'"
            )));
        }
        let dialler =
            GrpcDialler::new(address).map_err(|error| ArenaError::Usage(error.to_string()))?;
        let service = ResultsClient::new(dialler.watched_channel(SILENCE_LIMIT));
        Ok(Self {
            address: address.clone(),
            service: service.max_decoding_message_size(4 * MAX_MESSAGE_BYTES),
            runtime: Handle::current(),
            has_answered: false,
            stop_waiting: CancellationToken::new(),
        })
    }

    /// Where the arena is.
    pub fn address(&self) -> &GrpcAddress {
        &self.address
    }

    /// The tournament with this `name`, or all of them.
    pub fn tournaments(&mut self, name: Option<&str>) -> Result<Vec<StoredTournament>, ArenaError> {
        let request = v1::ListTournamentsRequest { name: name.map(str::to_owned) };
        let response =
            self.call(async |service| service.list_tournaments(request.clone()).await)?;
        let read = |v1::Tournament { id, name, settings }| StoredTournament {
            id,
            name,
            settings_json: settings,
        };
        Ok(response.tournaments.into_iter().map(read).collect())
    }

    /// As [`Store::save_tournament`](turnwire_store::Store::save_tournament).
    pub fn save_tournament(
        &mut self,
        change: &SettingsChange<'_>,
    ) -> Result<Option<i64>, ArenaError> {
        let request = v1::SaveTournamentRequest {
            name: change.name.to_owned(),
            previous_settings: change.previous_json.map(str::to_owned),
            settings: change.settings_json.to_owned(),
            players_to_redo: change.players_to_redo.to_vec(),
        };
        Ok(self.call(async |service| service.save_tournament(request.clone()).await)?.id)
    }

    /// Sends a game, and returns the number of the one that counts for its label.
    pub fn add_game(&mut self, tournament: &str, game: TournamentGame) -> Result<i64, ArenaError> {
        let request =
            v1::AddGameRequest { tournament: tournament.to_owned(), game: Some(write_game(game)) };
        Ok(self.call(async |service| service.add_game(request.clone()).await)?.id)
    }

    /// As [`Store::tournament_games`](turnwire_store::Store::tournament_games).
    pub fn games(
        &mut self,
        tournament: &str,
        last_id: i64,
        detail: Detail,
    ) -> Result<Vec<TournamentGame>, ArenaError> {
        let request = v1::ListGamesRequest {
            tournament: tournament.to_owned(),
            after_id: last_id,
            with_messages: detail == Detail::Whole,
        };
        let response = self.call(async |service| service.list_games(request.clone()).await)?;
        let games: Result<Vec<_>, _> = response.games.into_iter().map(read_game).collect();
        games.map_err(|error| self.error(error.to_string()))
    }

    fn call<T>(
        &mut self,
        attempt: impl AsyncFn(&mut ResultsClient<Channel>) -> Result<Response<T>, Status>,
    ) -> Result<T, ArenaError> {
        let runtime = self.runtime.clone();
        block_in_place(|| runtime.block_on(self.call_until_answered(attempt)))
    }

    /// Every call is safe to repeat, so one whose answer was lost is just made again.
    async fn call_until_answered<T>(
        &mut self,
        attempt: impl AsyncFn(&mut ResultsClient<Channel>) -> Result<Response<T>, Status>,
    ) -> Result<T, ArenaError> {
        let began = Instant::now();
        let limit = if self.has_answered { OUTAGE_LIMIT } else { FIRST_CONTACT_LIMIT };
        let mut has_warned = false;
        loop {
            let result = timeout(CALL_TIMEOUT, attempt(&mut self.service)).await;
            let cause = match result.unwrap_or_else(|_| Err(Status::unavailable("no answer"))) {
                Ok(response) => {
                    if has_warned {
                        info!(arena = %self.address, "the arena is back");
                    }
                    self.has_answered = true;
                    return Ok(response.into_inner());
                }
                Err(status) => temporary_cause(&status).ok_or_else(|| self.refusal(&status))?,
            };

            if began.elapsed() >= limit {
                return Err(self.error(format!("it cannot be reached: {cause}")));
            }
            if !has_warned {
                warn!(arena = %self.address, cause, "waiting for the arena, for up to {limit:?}");
                has_warned = true;
            }
            let paused = self.stop_waiting.run_until_cancelled(sleep(RETRY_INTERVAL)).await;
            paused.ok_or(ArenaError::Interrupted)?;
        }
    }

    fn refusal(&self, status: &Status) -> ArenaError {
        match status.code() {
            Code::Unauthenticated => {
                ArenaError::Usage(self.error(printable(status.message())).to_string())
            }
            Code::Unimplemented => {
                self.error("that port is not an arena's --results-listen".into())
            }
            _ => self.error(printable(status.message())),
        }
    }

    fn error(&self, problem: String) -> ArenaError {
        ArenaError::Remote(self.address.to_string(), problem)
    }
}

/// Why a call failed, if another try may succeed.
fn temporary_cause(status: &Status) -> Option<String> {
    match root_cause(status) {
        Some(cause) => Some(printable(&cause.to_string())),
        None => TEMPORARY_FAILURES.contains(&status.code()).then(|| printable(status.message())),
    }
}
