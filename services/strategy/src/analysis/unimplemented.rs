//! The `Analyze` calls in a build without the `analysis` feature, which has none of our engines.

use tonic::Status;
use turnwire_core::Game;

use crate::{GrpcResult, StrategyHandler};

pub(crate) use self::{
    refuse as analyze_parcheesi, refuse as analyze_santorini, refuse as analyze_tablut,
};

pub(crate) async fn refuse<G: Game, Request, Response>(
    _handler: &StrategyHandler<G>,
    _request: Request,
) -> GrpcResult<Response> {
    let message = "this strategy has none of Turnwire's engines; ask `turnwire strategy`";
    Err(Status::unimplemented(message))
}
