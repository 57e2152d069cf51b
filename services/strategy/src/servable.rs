//! Each game's gRPC services, and their default port.

use tonic::service::Routes;
use turnwire_proto::Rpc;

use crate::StrategyHandler;

/// A game whose engines can be served by gRPC.
pub trait Servable: Rpc {
    /// The port of its strategy, unless a flag names another.
    const GRPC_PORT: u16;

    /// Its gRPC services.
    fn routes(handler: StrategyHandler<Self>) -> Routes;
}

impl Servable for turnwire_parcheesi::Parcheesi {
    const GRPC_PORT: u16 = 50051;

    fn routes(handler: StrategyHandler<Self>) -> Routes {
        crate::parcheesi::routes(handler)
    }
}

impl Servable for turnwire_santorini::Santorini {
    const GRPC_PORT: u16 = 50052;

    fn routes(handler: StrategyHandler<Self>) -> Routes {
        crate::santorini::routes(handler)
    }
}

impl Servable for turnwire_tablut::Tablut {
    const GRPC_PORT: u16 = 50053;

    fn routes(handler: StrategyHandler<Self>) -> Routes {
        crate::tablut::routes(handler)
    }
}
