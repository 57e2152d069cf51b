//! Why a request fails, in words for the person at the page.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tokio::task::JoinError;
use turnwire_core::{InvalidPosition, excerpt};
use turnwire_referee::ArenaError;
use turnwire_scheduler::EngineCrash;

/// A failed request. The response has a status and the message as plain text.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RequestError {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error(transparent)]
    Forbidden(#[from] Forbidden),
    #[error("there is no {0}")]
    NotFound(#[from] NotFound),
    #[error("that turn is over")]
    TurnOver,
    #[error("{0}; try again in a moment")]
    Busy(#[from] Busy),
    #[error(transparent)]
    Store(#[from] ArenaError),
    #[error(transparent)]
    EngineCrashed(#[from] EngineCrash),
    #[error(transparent)]
    TaskFailed(#[from] JoinError),
}

/// What is wrong with a request.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Invalid {
    #[error("this page has no tables")]
    NoTables,
    #[error("{game} has no seat {}", excerpt(seat))]
    UnknownSeat { game: &'static str, seat: String },
    #[error("{game} has no engine {}", excerpt(engine))]
    UnknownEngine { game: &'static str, engine: String },
    #[error("a name has at most {limit} characters")]
    NameTooLong { limit: usize },
    #[error("no port is open for a {game} program")]
    NoOpenPort { game: &'static str },
    #[error("no move has so many picks")]
    TooManyPicks,
    #[error("that is no part of a legal move")]
    IllegalPick,
    #[error("this turn has had no hint")]
    NoHint,
    #[error("this game has no analysis board")]
    NoAnalysis,
    #[error("the editor has no such tool, spot or setting")]
    UnknownEdit,
    #[error("{0}")]
    Position(InvalidPosition),
    #[error("only a game against an engine or a strategy can begin at a position")]
    PositionForProgram,
    #[error("a move can be taken back only against an engine")]
    TakebackWithoutEngine,
    #[error("you have made no move yet")]
    NothingToTakeBack,
}

/// Why a request may have been made by another web site.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Forbidden {
    #[error("the page does not answer to the host {}; name it with --web-hosts", excerpt(.0))]
    UnknownHost(String),
    #[error("the request comes from another site")]
    OtherSite,
}

/// What was asked for and does not exist. Each message follows "there is no".
#[derive(Debug, thiserror::Error)]
pub(crate) enum NotFound {
    #[error("such file")]
    File,
    #[error("game called {}", excerpt(.0))]
    GameName(String),
    #[error("live game {}; it may be among the past games", excerpt(.0))]
    LiveGame(String),
    #[error("game {0}")]
    StoredGame(i64),
    #[error("tournament {0}")]
    Tournament(i64),
    #[error("running game with that key")]
    SeatKey,
}

/// Which of the page's limits has been reached.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Busy {
    #[error("the engine is busy with other requests")]
    Engine,
    #[error("every table is taken")]
    Tables,
    #[error("too many people wait for a program")]
    WaitingPeople,
    #[error("{limit} reviews and analyses are running already")]
    Reviews { limit: usize },
}

impl RequestError {
    fn status(&self) -> StatusCode {
        match self {
            Self::Invalid(_) => StatusCode::BAD_REQUEST,
            Self::Forbidden(_) => StatusCode::FORBIDDEN,
            Self::NotFound(_) => StatusCode::NOT_FOUND,
            Self::TurnOver => StatusCode::CONFLICT,
            Self::Busy(_) => StatusCode::TOO_MANY_REQUESTS,
            Self::Store(_) | Self::EngineCrashed(_) | Self::TaskFailed(_) => {
                StatusCode::INTERNAL_SERVER_ERROR
            }
        }
    }
}

impl IntoResponse for RequestError {
    fn into_response(self) -> Response {
        (self.status(), self.to_string()).into_response()
    }
}
