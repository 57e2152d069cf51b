//! The connection to one replica, behind a trait so that tests can fake it.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use turnwire_core::{Answer, Call, Comment, Fault, Game, Player};
use turnwire_proto::{GrpcDialler, GrpcPlayer, Rpc};
use turnwire_wire::Address;

/// An answer, and what the replica has said about it.
pub(crate) type ReplicaReply<G> = Result<(Answer<G>, Comment), Fault>;

/// A connection to one replica.
pub(crate) trait ReplicaClient<G: Game>: Send + Sync {
    /// Asks one question. The answer is not checked.
    fn ask(&self, call: Call<G>) -> BoxFuture<'_, ReplicaReply<G>>;

    /// Checks that the replica is up.
    fn ping(&self) -> BoxFuture<'_, Result<(), Fault>>;
}

/// Makes a new client for the replica at an address.
pub(crate) type Connector<G> = Arc<dyn Fn(&Address) -> Arc<dyn ReplicaClient<G>> + Send + Sync>;

/// The connector for the replicas of a real strategy.
pub(super) fn grpc_connector<G: Rpc>(dialler: GrpcDialler) -> Connector<G> {
    Arc::new(move |address| Arc::new(GrpcPlayer::on_channel(dialler.channel_to(address))))
}

impl<G: Rpc> ReplicaClient<G> for GrpcPlayer<G> {
    fn ask(&self, call: Call<G>) -> BoxFuture<'_, ReplicaReply<G>> {
        Box::pin(async {
            let mut client = self.clone();
            let answer = Player::ask(&mut client, call).await?;
            Ok((answer, client.take_comment()))
        })
    }

    fn ping(&self) -> BoxFuture<'_, Result<(), Fault>> {
        Box::pin(GrpcPlayer::ping(self))
    }
}
