use std::sync::Arc;

use futures_util::future::BoxFuture;
use turnwire_core::{Answer, Call, Fault, Game, Player};
use turnwire_proto::{GrpcPlayer, Rpc};
use turnwire_wire::Address;

/// A connection to one replica.
pub(crate) trait Link<G: Game>: Send + Sync {
    fn ask(&self, call: Call<G>) -> BoxFuture<'_, Result<Answer<G>, Fault>>;
    fn ping(&self) -> BoxFuture<'_, Result<(), Fault>>;
}

/// Makes a new link to an address.
pub(crate) type Connect<G> = Arc<dyn Fn(&Address) -> Arc<dyn Link<G>> + Send + Sync>;

pub(super) fn grpc<G: Rpc>(address: &Address) -> Arc<dyn Link<G>> {
    Arc::new(GrpcPlayer::new(&address.to_string()).expect("an address that was found makes a URI"))
}

impl<G: Rpc> Link<G> for GrpcPlayer<G> {
    fn ask(&self, call: Call<G>) -> BoxFuture<'_, Result<Answer<G>, Fault>> {
        Box::pin(async { Player::ask(&mut self.clone(), call).await })
    }

    fn ping(&self) -> BoxFuture<'_, Result<(), Fault>> {
        Box::pin(self.ping())
    }
}
