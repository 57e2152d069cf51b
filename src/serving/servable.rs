//! Each game's gRPC services, and their default port.

use tonic::service::Routes;
use turnwire_proto::Rpc;
use turnwire_strategy::StrategyHandler;

/// A game whose engines can be served by gRPC.
pub(crate) trait Servable: Rpc {
    /// The port of its strategy, unless a flag names another.
    const GRPC_PORT: u16;

    /// Its gRPC services.
    fn routes(handler: StrategyHandler<Self>) -> Routes;
}

impl Servable for turnwire_parcheesi::Parcheesi {
    const GRPC_PORT: u16 = 50051;

    fn routes(handler: StrategyHandler<Self>) -> Routes {
        turnwire_strategy::parcheesi::routes(handler)
    }
}

impl Servable for turnwire_santorini::Santorini {
    const GRPC_PORT: u16 = 50052;

    fn routes(handler: StrategyHandler<Self>) -> Routes {
        turnwire_strategy::santorini::routes(handler)
    }
}

impl Servable for turnwire_tablut::Tablut {
    const GRPC_PORT: u16 = 50053;

    fn routes(handler: StrategyHandler<Self>) -> Routes {
        turnwire_strategy::tablut::routes(handler)
    }
}
