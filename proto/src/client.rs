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
use tracing::warn;
use turnwire_core::{Answer, Call, Fault, Player, Question, excerpt, printable};

use crate::{Rpc, RpcError};

const LONGEST_NAME: usize = 1024;
const LONGEST_ERROR: usize = 2000;
const CONNECT_LIMIT: Duration = Duration::from_secs(5);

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
        match G::call(self.channel.clone(), call, with_choices).await {
            Ok((Answer::Name(name), _)) if name.len() > LONGEST_NAME => {
                Err(Fault::Flood(LONGEST_NAME))
            }
            Ok((Answer::Name(name), _)) if name.trim().is_empty() => {
                Ok((call.question.fallback(), false))
            }
            Ok(reply) => Ok(reply),
            Err(RpcError::Status(status)) if status.code() == Code::Unimplemented => {
                match &call.question {
                    Question::Choose(situation) if G::is_required(situation) => {
                        Err(Fault::Failed(format!(
                            "it does not implement the call for a move in {}.Strategy ({})",
                            G::PROTO_FILE.package,
                            own_word(&status)
                        )))
                    }
                    optional => Ok((optional.fallback(), false)),
                }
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
                Err(fault) if fault.is_unavailable() => return Err(fault),
                // Another strategy may have taken over the address, and this one needs the choices.
                Ok((_, false)) => {}
                // Or it has a bug, which a second try that succeeds must not hide.
                Err(fault) => {
                    let (game, game_id) = (G::NAME, call.game_id);
                    warn!(game, %game_id, %fault, "the strategy failed; asking again, with the choices");
                }
            }
        }
        let (answer, needs_no_choices) = self.call(&call, true).await?;
        if is_move {
            self.needs_choices.store(!needs_no_choices, Relaxed);
        }
        Ok(answer)
    }
}

fn fault(status: &Status) -> Fault {
    // Only a failure of the transport has a source. Any other status is the strategy's own word.
    let transport = std::iter::successors(status.source(), |&error| error.source()).last();
    match (transport, status.code()) {
        (Some(cause), Code::Unavailable) => Fault::Unreachable(printable(&cause.to_string())),
        (Some(cause), _) => Fault::Disconnected(printable(&cause.to_string())),
        (None, Code::Unavailable | Code::ResourceExhausted | Code::Cancelled) => {
            Fault::Unreachable(own_word(status))
        }
        (None, _) => Fault::Failed(own_word(status)),
    }
}

fn own_word(status: &Status) -> String {
    printable(&format!("{:?}: {:.LONGEST_ERROR$}", status.code(), status.message()))
}
