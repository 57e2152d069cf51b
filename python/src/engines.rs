//! Each game's engines and strategy service, under one trait.

use std::path::Path;

use tonic::service::Routes;
use turnwire_core::Catalog;
use turnwire_parcheesi::Parcheesi;
use turnwire_proto::Rpc;
use turnwire_santorini::Santorini;
use turnwire_strategy::StrategyHandler;
use turnwire_tablut::Tablut;

pub trait WithEngines: Rpc {
    /// The port of its strategy service, unless another is named.
    const GRPC_PORT: u16;
    const ROUTES: fn(StrategyHandler<Self>) -> Routes;

    fn catalog() -> Catalog<Self>;
}

impl WithEngines for Parcheesi {
    const GRPC_PORT: u16 = 50051;
    const ROUTES: fn(StrategyHandler<Self>) -> Routes = turnwire_strategy::parcheesi::routes;

    fn catalog() -> Catalog<Self> {
        turnwire_parcheesi_engine::catalog()
    }
}

impl WithEngines for Santorini {
    const GRPC_PORT: u16 = 50052;
    const ROUTES: fn(StrategyHandler<Self>) -> Routes = turnwire_strategy::santorini::routes;

    fn catalog() -> Catalog<Self> {
        turnwire_santorini_engine::catalog(Path::new(turnwire_santorini_engine::CONFIG_FILE))
    }
}

impl WithEngines for Tablut {
    const GRPC_PORT: u16 = 50053;
    const ROUTES: fn(StrategyHandler<Self>) -> Routes = turnwire_strategy::tablut::routes;

    fn catalog() -> Catalog<Self> {
        turnwire_tablut_engine::catalog()
    }
}
