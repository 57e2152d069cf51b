//! How one game reaches a player that runs in another process.

use std::time::Duration;

use turnwire_core::{Answer, Call, Fault, Form, Player, Wire};
use turnwire_proto::{GrpcPlayer, Rpc};
use turnwire_wire::ProxyPlayer;

use super::remote::RemoteConnection;

/// One game's way to a player in another process. It has no clock: the caller limits each reply.
pub(super) enum Channel<'a, G: Wire> {
    /// To a strategy service.
    Grpc(GrpcPlayer<G>),
    /// To a strategy service that we started, on its only connection.
    StartedGrpc(GrpcPlayer<G>),
    /// To a legacy program that someone else started.
    Remote(RemoteConnection<'a, G>),
    /// To a legacy program that we started.
    Program(Box<ProxyPlayer<G>>),
    /// The player could not be reached, so every question fails with this fault.
    Absent(Fault),
}

impl<G: Wire + Rpc> Channel<'_, G> {
    /// Asks one question. A legacy program gets it in `form`. A remote program that has to connect
    /// again gets `startup` to do so.
    pub async fn ask(
        &mut self,
        call: Call<G>,
        form: Form,
        startup: Duration,
    ) -> Result<Answer<G>, Fault> {
        match self {
            Self::Grpc(service) => service.ask(call).await,
            // It was reached at the start, so it has gone away since.
            Self::StartedGrpc(service) => service.ask(call).await.map_err(|fault| match fault {
                Fault::Unreachable(problem) => Fault::Disconnected(problem),
                other => other,
            }),
            Self::Remote(connection) => connection.ask(call, form, startup).await,
            Self::Program(proxy) => {
                proxy.form = form;
                proxy.ask(call).await
            }
            Self::Absent(fault) => Err(fault.clone()),
        }
    }

    /// Our end of the wire, if the player is a legacy program.
    pub fn proxy(&mut self) -> Option<&mut ProxyPlayer<G>> {
        match self {
            Self::Remote(connection) => connection.proxy(),
            Self::Program(proxy) => Some(proxy),
            Self::Grpc(_) | Self::StartedGrpc(_) | Self::Absent(_) => None,
        }
    }
}
