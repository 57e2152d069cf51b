//! The player that the harness tests when `--remote` names none.

use std::sync::Arc;

use anyhow::Result;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tower::service_fn;
use turnwire_core::{Dialler, FormSetting};
use turnwire_santorini::Santorini;
use turnwire_santorini_engine::LookAhead;
use turnwire_scheduler::ScheduledEngine;
use turnwire_wire::{
    Address, Connection, ConnectionLimits, Conversation, PlayerOptions, accept, bind,
};

use super::remote_player::REPLY_TIMEOUT;

/// Starts the course's player on a free port of this machine, and returns its address.
pub(super) async fn start_local_player(look_ahead: LookAhead) -> Result<Address> {
    let listener = bind(&Address::port(0)).await?;
    let address = listener.local_addr()?.into();
    let engine = ScheduledEngine::new(Arc::new(look_ahead), 1);
    tokio::spawn(answer_one_connection(listener, engine));
    Ok(address)
}

async fn answer_one_connection(listener: TcpListener, engine: ScheduledEngine<Santorini>) {
    let (stream, _peer) = accept(&listener).await;
    let connection = Connection::<Santorini>::new(stream, ConnectionLimits::UNTIMED);
    let options =
        PlayerOptions { move_time: REPLY_TIMEOUT, name: None, seat: 0, form: FormSetting::Auto };
    let mut conversation = Conversation::new(connection, Dialler::Administrator, &options, ());

    let mut player = service_fn(move |call| engine.clone().answer(call));
    let never_stop = CancellationToken::new();
    // The error is dropped, since the harness finds and logs the cause of a refusal by itself.
    _ = conversation.run(&mut player, &never_stop).await;
}
