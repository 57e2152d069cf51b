use tonic::Status;
use tonic::transport::Channel;
use turnwire_core::{Answer, Call, Game};

use crate::{BadField, ProtoFile};

/// A game that has a gRPC `Strategy` service.
pub trait Rpc: Game {
    /// Its proto.
    const PROTO_FILE: ProtoFile;

    /// Whether a strategy must implement the call for `situation`. The client answers the others.
    fn is_required(_situation: &Self::Situation) -> bool {
        true
    }

    /// Makes the gRPC call that stands for `call`.
    fn call(
        channel: Channel,
        call: &Call<Self>,
        with_choices: bool,
    ) -> impl Future<Output = RpcResult<Self>> + Send;
}

/// A strategy's answer, and whether it said that it needs no choices.
pub type RpcResult<G> = Result<(Answer<G>, bool), RpcError>;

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
}

/// Why a call gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum RpcError {
    /// The call failed.
    #[error(transparent)]
    Status(#[from] Status),
    /// The response makes no sense.
    #[error(transparent)]
    Response(#[from] BadField),
}
