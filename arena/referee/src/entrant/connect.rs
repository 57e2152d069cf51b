//! Starts, dials or waits for an entrant, as its kind requires.

use tokio::net::TcpStream;
use turnwire_core::Wire;
use turnwire_proto::{GrpcPlayer, Rpc};
use turnwire_wire::ProxyPlayer;

use super::channel::Channel;
use super::definition::{Entrant, EntrantKind};
use super::remote::{ConnectionState, RemoteConnection};
use super::seated::{PlayerHandle, SeatedPlayer};
use crate::program::Launch;
use crate::{ArenaError, RunContext};

/// Makes `entrant` ready to be asked as the player in `seat`. `title` heads a program's output in
/// its log.
pub(super) async fn connect<'a, G: Wire + Rpc>(
    entrant: &'a Entrant<G>,
    seat: usize,
    title: &str,
    context: &'a RunContext,
) -> Result<SeatedPlayer<'a, G>, ArenaError> {
    let settings = &context.settings;
    let mut process = None;
    let handle = match &entrant.kind {
        EntrantKind::Engine(engine) => PlayerHandle::Engine(engine.as_ref()),
        EntrantKind::Interactive(player) => PlayerHandle::Interactive(player.as_ref()),
        EntrantKind::Absent(fault) => PlayerHandle::External(Channel::Absent(fault.clone())),
        EntrantKind::Grpc(service) => {
            PlayerHandle::External(connect_to_service(entrant, service, context).await)
        }
        EntrantKind::Remote(remote) => {
            let state = &entrant.connection_state;
            let channel = match RemoteConnection::acquire(remote, state, settings.startup).await {
                Ok(connection) => Channel::Remote(connection),
                Err(fault) => Channel::Absent(fault),
            };
            PlayerHandle::External(channel)
        }
        EntrantKind::Program(program) | EntrantKind::StartedGrpc(program) => {
            let launch = Launch {
                name: &entrant.name,
                title,
                seat_name: G::SEATS[seat],
                move_time: entrant.move_time,
                settings,
            };
            let started = program.start_player(&launch, seat, &context.launcher).await?;
            process = started.process.map(Box::new);
            let channel = match started.stream {
                Ok(stream) if entrant.is_legacy() => {
                    Channel::Program(Box::new(ProxyPlayer::new(stream)))
                }
                Ok(stream) => connect_to_started_service(stream, context).await,
                Err(fault) => Channel::Absent(fault),
            };
            PlayerHandle::External(channel)
        }
    };

    // The form is read last. The game that had the connection before us may have changed it.
    let form = entrant.form();
    Ok(SeatedPlayer { entrant, context, handle, form, process })
}

/// Games share a service, so its state is locked only while we wait for it to be up.
async fn connect_to_service<'a, G: Wire + Rpc>(
    entrant: &Entrant<G>,
    service: &GrpcPlayer<G>,
    context: &RunContext,
) -> Channel<'a, G> {
    let mut state = entrant.connection_state.lock().await;
    match state.wait_for_service(service, context.settings.startup).await {
        Ok(()) => Channel::Grpc(service.clone()),
        Err(fault) => Channel::Absent(fault),
    }
}

/// A service may accept connections before it is ready to serve.
async fn connect_to_started_service<'a, G: Wire + Rpc>(
    stream: TcpStream,
    context: &RunContext,
) -> Channel<'a, G> {
    let service = GrpcPlayer::on_stream(stream);
    let mut state = ConnectionState::new(None);
    match state.wait_for_service(&service, context.settings.startup).await {
        Ok(()) => Channel::StartedGrpc(service),
        Err(fault) => Channel::Absent(fault),
    }
}
