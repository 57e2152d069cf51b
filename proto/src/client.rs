//! The gRPC client of a strategy service, for any game.

use std::error::Error;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use h2::Reason;
use tokio::net::TcpStream;
use tonic::transport::Endpoint;
use tonic::{Code, Status};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tracing::warn;
use turnwire_core::{Answer, Call, Comment, Fault, Player, Question, excerpt, printable};

use crate::connection::{Connection, MAX_HEADER_BYTES};
use crate::{Channel, GrpcAddress, GrpcDialler, Rpc, RpcAnswer, RpcError, UnusableAddress};

const MAX_NAME_BYTES: usize = 1024;
/// A strategy's error message is cut after this many characters.
const MAX_ERROR_CHARS: usize = 2000;

/// A strategy service as a player. Clones share one connection.
#[derive(Clone)]
pub struct GrpcPlayer<G> {
    channel: Channel,
    /// Whether a request for a move lists the legal moves, which are called its choices. They are
    /// costly to list, so they are left out once the strategy says that it needs none.
    needs_choices: Arc<AtomicBool>,
    /// What came with the latest answer to this clone.
    comment: Comment,
    game: PhantomData<G>,
}

impl<G: Rpc> GrpcPlayer<G> {
    /// The strategy at `HOST:PORT`. It is dialled when first asked, and again after a failure.
    pub fn new(address: &str) -> Result<Self, Fault> {
        let authority = address.parse().map_err(|_| bad_address(address))?;
        Ok(Self::on_channel(Connection::to(authority).into()))
    }

    /// The strategy at `address`, with the token and the TLS that it names.
    pub fn at(address: &GrpcAddress) -> Result<Self, UnusableAddress> {
        Ok(Self::on_channel(GrpcDialler::new(address)?.channel_to(&address.address)))
    }

    /// The strategy at `HOST:PORT`, through tonic's own channel. This is the baseline of
    /// `bench gateway`.
    pub fn with_tonic_channel(address: &str) -> Result<Self, Fault> {
        let endpoint = Endpoint::from_shared(format!("http://{address}"));
        Ok(Self::on_channel(endpoint.map_err(|_| bad_address(address))?.connect_lazy().into()))
    }

    /// The strategy at the other end of `stream`. Once that closes, it cannot be reached.
    pub fn on_stream(stream: TcpStream) -> Self {
        Self::on_channel(Connection::on_stream(stream).into())
    }

    /// The strategy at the other end of `channel`.
    pub fn on_channel(channel: Channel) -> Self {
        let needs_choices = Arc::new(AtomicBool::new(true));
        Self { channel, needs_choices, comment: Comment::default(), game: PhantomData }
    }

    /// What the strategy said about the move that it has just made.
    pub fn take_comment(&mut self) -> Comment {
        std::mem::take(&mut self.comment)
    }

    fn keep_comment(&mut self, response: RpcAnswer<G>) -> Answer<G> {
        self.comment = response.comment;
        response.answer
    }

    /// Checks that the strategy is up, by asking the standard gRPC health service.
    pub async fn ping(&self) -> Result<(), Fault> {
        let mut client = HealthClient::new(self.channel.clone());
        match client.check(HealthCheckRequest::default()).await {
            Ok(response) if response.get_ref().status() == ServingStatus::Serving => Ok(()),
            Ok(_) => {
                Err(Fault::Unreachable("its health service says that it is not serving".to_owned()))
            }
            Err(status) if shows_it_is_running(&status) => Ok(()),
            Err(status) => Err(status_to_fault(&status)),
        }
    }

    /// Makes one gRPC call, and turns its errors into faults.
    async fn call(&self, call: &Call<G>, with_choices: bool) -> Result<RpcAnswer<G>, Fault> {
        let began = Instant::now();
        let is_past_deadline = || call.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        match G::call(self.channel.clone(), call, with_choices).await {
            Ok(response) => check_name(&call.question, response),
            // The strategy may enforce the timeout, and each library reports that in its own way.
            Err(RpcError::Status(_)) if is_past_deadline() => Err(Fault::Late(began.elapsed())),
            Err(RpcError::Status(status)) if status.code() == Code::Unimplemented => {
                answer_unimplemented(&call.question, &status)
            }
            Err(RpcError::Status(status)) => Err(status_to_fault(&status)),
            Err(RpcError::Response(bad_field)) => Err(Fault::Unreadable(bad_field.to_string())),
        }
    }
}

impl<G: Rpc> Player<G> for GrpcPlayer<G> {
    async fn ask(&mut self, call: Call<G>) -> Result<Answer<G>, Fault> {
        let is_move = matches!(call.question, Question::Choose(_));

        // First ask without the choices, if the strategy has said that it needs none.
        if is_move && !self.needs_choices.load(Relaxed) {
            match self.call(&call, false).await {
                Ok(response) if response.needs_no_choices => return Ok(self.keep_comment(response)),
                // Another strategy may have taken over the address, and this one needs the choices.
                Ok(_) => {}
                Err(fault) if fault.is_unavailable() || fault.kind().is_timeout() => {
                    return Err(fault);
                }
                // This may be a bug in the strategy, which a successful second try must not hide.
                Err(fault) => warn!(
                    game = G::NAME,
                    game_id = %call.game_id,
                    %fault,
                    "the strategy failed; asking again, with the choices"
                ),
            }
        }

        let response = self.call(&call, true).await?;
        if is_move {
            self.needs_choices.store(!response.needs_no_choices, Relaxed);
        }
        Ok(self.keep_comment(response))
    }
}

/// Whether a health check failed only because the strategy has no such service, or no free thread.
fn shows_it_is_running(status: &Status) -> bool {
    let is_from_strategy = status.source().is_none();
    is_from_strategy
        && matches!(status.code(), Code::Unimplemented | Code::NotFound | Code::ResourceExhausted)
}

fn bad_address(address: &str) -> Fault {
    Fault::Unreachable(format!("{} is not HOST:PORT", excerpt(address)))
}

/// Refuses a name that is too long, and replaces a blank one. Other answers pass unchanged.
fn check_name<G: Rpc>(
    question: &Question<G>,
    response: RpcAnswer<G>,
) -> Result<RpcAnswer<G>, Fault> {
    match &response.answer {
        Answer::Name(name) if name.len() > MAX_NAME_BYTES => Err(Fault::Flood(MAX_NAME_BYTES)),
        Answer::Name(name) if name.trim().is_empty() => Ok(question.fallback().into()),
        _ => Ok(response),
    }
}

/// Answers with the fallback for a call that the strategy lacks, unless that call is required.
fn answer_unimplemented<G: Rpc>(
    question: &Question<G>,
    status: &Status,
) -> Result<RpcAnswer<G>, Fault> {
    if let Question::Choose(situation) = question
        && G::is_required(situation)
    {
        return Err(Fault::Failed(format!(
            "it does not implement the call for a move in {}.Strategy ({})",
            G::PROTO_FILE.package,
            describe_status(status)
        )));
    }
    Ok(question.fallback().into())
}

/// What made the transport fail. A status with no such cause was sent by the service.
pub fn root_cause(status: &Status) -> Option<&(dyn Error + 'static)> {
    std::iter::successors(status.source(), |&error| error.source()).last()
}

fn status_to_fault(status: &Status) -> Fault {
    if let Some(cause) = root_cause(status) {
        let description = printable(&cause.to_string());
        if cause.downcast_ref().is_some_and(is_undeliverable_response) {
            return Fault::Failed(format!(
                "its response could not be delivered ({description}). An error whose text has over \
                 {MAX_HEADER_BYTES} bytes does that"
            ));
        }
        return match status.code() {
            Code::Unavailable => Fault::Unreachable(description),
            _ => Fault::Disconnected(description),
        };
    }

    match status.code() {
        Code::Unavailable | Code::ResourceExhausted | Code::Cancelled => {
            Fault::Unreachable(describe_status(status))
        }
        _ => Fault::Failed(describe_status(status)),
    }
}

/// Whether the strategy took the call and then spoiled its response, as it would if asked again.
fn is_undeliverable_response(error: &h2::Error) -> bool {
    match error.reason() {
        // A server that is full, or that is stopping, gives these.
        Some(Reason::REFUSED_STREAM | Reason::CANCEL | Reason::NO_ERROR) | None => false,
        // Our end gives this when the headers go on and on.
        Some(Reason::ENHANCE_YOUR_CALM) if error.is_library() => true,
        Some(_) => error.is_reset(),
    }
}

/// The code and the message that the strategy sent, made safe to print.
fn describe_status(status: &Status) -> String {
    printable(&format!("{:?}: {:.MAX_ERROR_CHARS$}", status.code(), status.message()))
}
