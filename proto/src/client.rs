use std::error::Error;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Status};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use turnwire_core::{Answer, Call, Fault, Game, Player, Question, excerpt, printable};

use crate::BadField;

const LONGEST_NAME: usize = 1024;
const LONGEST_ERROR: usize = 2000;
const CONNECT_LIMIT: Duration = Duration::from_secs(5);

/// A game that has a gRPC `Strategy` service.
pub trait Rpc: Game {
    /// The proto's package.
    const PACKAGE: &'static str;
    /// The proto's encoded descriptors, for reflection.
    const DESCRIPTORS: &'static [u8];

    /// Makes the call that stands for `question`. Also returns whether the strategy said that it
    /// needs no choices.
    fn call(
        channel: Channel,
        question: &Question<Self>,
        terms: Terms,
        with_choices: bool,
    ) -> impl Future<Output = Result<(Answer<Self>, bool), RpcError>> + Send;
}

/// The fields that every request for a move has.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "the protos describe them")]
pub struct Terms {
    pub game_id: String,
    pub think_ms: Option<u32>,
    pub nodes: Option<u64>,
    pub seed: Option<u64>,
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

/// A strategy service as a player. Clones share one connection.
#[derive(Clone)]
pub struct GrpcPlayer<G> {
    channel: Channel,
    needs_choices: Arc<AtomicBool>,
    game: PhantomData<G>,
}

impl<G: Rpc> GrpcPlayer<G> {
    /// The strategy at `HOST:PORT`. It is dialled when it is first asked, and again after a failure.
    pub fn new(address: &str) -> Result<Self, Fault> {
        let endpoint = Endpoint::from_shared(format!("http://{address}"))
            .map_err(|_| Fault::Unreachable(format!("{} is not HOST:PORT", excerpt(address))))?;
        let channel = endpoint.connect_timeout(CONNECT_LIMIT).connect_lazy();
        Ok(Self { channel, needs_choices: Arc::new(true.into()), game: PhantomData })
    }

    /// Asks the standard health service. A strategy that has none is well if it says so.
    pub async fn ping(&self) -> Result<(), Fault> {
        match HealthClient::new(self.channel.clone()).check(HealthCheckRequest::default()).await {
            Ok(response) if response.get_ref().status() == ServingStatus::Serving => Ok(()),
            Ok(_) => {
                Err(Fault::Unreachable("its health service says that it is not serving".to_owned()))
            }
            Err(status) if matches!(status.code(), Code::Unimplemented | Code::NotFound) => Ok(()),
            Err(status) => Err(fault(&status)),
        }
    }

    async fn call(&self, call: &Call<G>, with_choices: bool) -> Result<(Answer<G>, bool), Fault> {
        let terms = Terms {
            game_id: call.game_id.to_string(),
            think_ms: Some(call.budget.time.as_millis().try_into().unwrap_or(u32::MAX)),
            nodes: call.budget.nodes,
            seed: Some(call.budget.seed),
        };
        match G::call(self.channel.clone(), &call.question, terms, with_choices).await {
            Ok((Answer::Name(name), _)) if name.len() > LONGEST_NAME => {
                Err(Fault::Flood(LONGEST_NAME))
            }
            Ok((Answer::Name(name), _)) if name.trim().is_empty() => {
                Ok((call.question.fallback(), false))
            }
            Ok(reply) => Ok(reply),
            Err(RpcError::Status(status)) if is_optional(&call.question, &status) => {
                Ok((call.question.fallback(), false))
            }
            Err(RpcError::Status(status)) => Err(fault(&status)),
            Err(RpcError::Response(bad)) => Err(Fault::Unreadable(bad.to_string())),
        }
    }
}

impl<G: Rpc> Player<G> for GrpcPlayer<G> {
    async fn ask(&mut self, call: Call<G>) -> Result<Answer<G>, Fault> {
        let is_move = matches!(call.question, Question::Choose(_));
        if is_move && !self.needs_choices.load(Relaxed) {
            match self.call(&call, false).await {
                Ok((answer, true)) => return Ok(answer),
                Err(fault) if fault.is_absence() => return Err(fault),
                // Another strategy may have taken over the address, and this one needs the choices.
                _ => {}
            }
        }
        let (answer, needs_no_choices) = self.call(&call, true).await?;
        if is_move {
            self.needs_choices.store(!needs_no_choices, Relaxed);
        }
        Ok(answer)
    }
}

/// A strategy need implement only its moves.
fn is_optional<G: Game>(question: &Question<G>, status: &Status) -> bool {
    status.code() == Code::Unimplemented && !matches!(question, Question::Choose(_))
}

fn fault(status: &Status) -> Fault {
    // Only a failure of the transport has a source. Any other status is the strategy's own word.
    let transport = std::iter::successors(status.source(), |&error| error.source()).last();
    let own_word =
        || printable(&format!("{:?}: {:.LONGEST_ERROR$}", status.code(), status.message()));
    match (transport, status.code()) {
        (Some(cause), Code::Unavailable) => Fault::Unreachable(printable(&cause.to_string())),
        (Some(cause), _) => Fault::Disconnected(printable(&cause.to_string())),
        (None, Code::Unavailable | Code::ResourceExhausted | Code::Cancelled) => {
            Fault::Unreachable(own_word())
        }
        (None, _) => Fault::Failed(own_word()),
    }
}
