use std::net::SocketAddr;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use turnwire_core::{Answer, Call, Fault, Game, Player};
use turnwire_proto::{GrpcPlayer, Rpc};

/// A connection to one replica.
pub(crate) trait Link<G: Game>: Send + Sync {
    fn ask(&self, call: Call<G>) -> BoxFuture<'_, Result<Answer<G>, Fault>>;
    fn ping(&self) -> BoxFuture<'_, Result<(), Fault>>;
}

/// Makes a new link to an address.
pub(crate) type Connect<G> = Arc<dyn Fn(SocketAddr) -> Arc<dyn Link<G>> + Send + Sync>;

pub(super) fn grpc<G: Rpc>(mut address: SocketAddr) -> Arc<dyn Link<G>> {
    // A URI has no place for the scope of an IPv6 address.
    address = SocketAddr::new(address.ip(), address.port());
    Arc::new(GrpcPlayer::new(&address.to_string()).expect("an IP address and a port make a URI"))
}

impl<G: Rpc> Link<G> for GrpcPlayer<G> {
    fn ask(&self, call: Call<G>) -> BoxFuture<'_, Result<Answer<G>, Fault>> {
        Box::pin(async { Player::ask(&mut self.clone(), call).await })
    }

    fn ping(&self) -> BoxFuture<'_, Result<(), Fault>> {
        Box::pin(self.ping())
    }
}
