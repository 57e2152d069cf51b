//! The connection to one replica, behind a trait so that tests can fake it.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use turnwire_core::{Answer, Call, Fault, Game, Player};
use turnwire_proto::{GrpcDialler, GrpcPlayer, Rpc};
use turnwire_wire::Address;

/// A connection to one replica.
pub(crate) trait ReplicaClient<G: Game>: Send + Sync {
    /// Asks one question. The answer is not checked.
    fn ask(&self, call: Call<G>) -> BoxFuture<'_, Result<Answer<G>, Fault>>;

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
    fn ask(&self, call: Call<G>) -> BoxFuture<'_, Result<Answer<G>, Fault>> {
        Box::pin(async { Player::ask(&mut self.clone(), call).await })
    }

    fn ping(&self) -> BoxFuture<'_, Result<(), Fault>> {
        Box::pin(GrpcPlayer::ping(self))
    }
}
