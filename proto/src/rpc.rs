//! The trait that maps a game's questions to gRPC calls.

use std::time::{Duration, Instant};

use tonic::{Request, Status};
use turnwire_core::{Answer, Call, Comment, Game};

use crate::{BadField, Channel, ProtoFile};

/// A game that has a gRPC `Strategy` service.
pub trait Rpc: Game {
    /// Its proto.
    const PROTO_FILE: ProtoFile;

    /// Whether a strategy must implement the call for `situation`. If it need not and does not, the
    /// client answers with the fallback.
    fn is_required(_situation: &Self::Situation) -> bool {
        true
    }

    /// Makes the gRPC call that stands for `call`. If `with_choices` is set, a request for a move
    /// lists the legal moves.
    fn call(
        channel: Channel,
        call: &Call<Self>,
        with_choices: bool,
    ) -> impl Future<Output = RpcResult<Self>> + Send;
}

/// The result of one gRPC call.
pub type RpcResult<G> = Result<RpcAnswer<G>, RpcError>;

/// A strategy's response to one call.
pub struct RpcAnswer<G: Game> {
    /// The answer to the question.
    pub answer: Answer<G>,
    /// What the strategy has said about its move.
    pub comment: Comment,
    /// Whether the strategy said that later requests need not list the legal moves.
    pub needs_no_choices: bool,
}

impl<G: Game> From<Answer<G>> for RpcAnswer<G> {
    /// An answer that says nothing about the choices.
    fn from(answer: Answer<G>) -> Self {
        Self { answer, comment: Comment::default(), needs_no_choices: false }
    }
}

/// The fields that every request for a move has.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "the protos describe them")]
pub struct RequestOptions {
    pub game_id: String,
    pub think_ms: Option<u32>,
    pub nodes: Option<u64>,
    pub seed: Option<u64>,
}

impl RequestOptions {
    /// The options of `call`.
    pub fn of<G: Game>(call: &Call<G>) -> Self {
        Self {
            game_id: call.game_id.to_string(),
            think_ms: Some(call.budget.time.as_millis().try_into().unwrap_or(u32::MAX)),
            nodes: call.budget.nodes,
            seed: Some(call.budget.seed),
        }
    }

    /// The options of an `Analyze` call, which belongs to no game and has no seed.
    pub fn for_analysis(think_ms: Option<u32>, nodes: Option<u64>) -> Self {
        Self { think_ms, nodes, ..Self::default() }
    }
}

/// A request whose `grpc-timeout` tells the strategy the deadline of `call`, if that has one.
pub fn request_for<G: Game, Message>(call: &Call<G>, message: Message) -> Request<Message> {
    let mut request = Request::new(message);
    if let Some(deadline) = call.deadline {
        // In whole milliseconds, most calls have the same header, which HTTP/2 then abbreviates.
        let time_left = deadline.saturating_duration_since(Instant::now());
        request.set_timeout(Duration::from_millis(time_left.as_millis() as u64 + 1));
    }
    request
}

/// Why a call gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum RpcError {
    /// The call failed.
    #[error(transparent)]
    Status(#[from] Status),
    /// A field of the response is missing or wrong.
    #[error(transparent)]
    Response(#[from] BadField),
}
