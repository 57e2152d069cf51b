//! Both ends of tic-tac-toe's gRPC service: the client's call, and the server's answer.

use tonic::service::Routes;
use tonic::{Request, Response};
use turnwire_core::{Answer, Call, Question};
use turnwire_proto::{
    BadField, Channel, ProtoFile, RequestOptions, Rpc, RpcAnswer, RpcResult, request_for,
};
use turnwire_strategy::{Deadline, GrpcResult, StrategyHandler};

use crate::{Board, TicTacToe};

turnwire_proto::include_proto!("tictactoe", env!("OUT_DIR"));

impl Rpc for TicTacToe {
    const PROTO_FILE: ProtoFile = PROTO_FILE;

    async fn call(channel: Channel, call: &Call<Self>, _with_choices: bool) -> RpcResult<Self> {
        // The service only chooses moves, so the client answers the other questions itself.
        let Question::Choose(board) = &call.question else {
            return Ok(call.question.fallback().into());
        };

        let mut client = v1::strategy_client::StrategyClient::new(channel);
        let request = v1::MarkRequest { marked: board.0.clone() };
        let response = client.mark(request_for(call, request)).await?.into_inner();
        let square = response.square.ok_or_else(|| BadField::missing("square"))?;
        Ok(RpcAnswer { needs_no_choices: true, ..Answer::Move(square).into() })
    }
}

/// The `Strategy` service.
pub fn routes(handler: StrategyHandler<TicTacToe>) -> Routes {
    Routes::new(v1::strategy_server::StrategyServer::new(handler))
}

#[tonic::async_trait]
impl v1::strategy_server::Strategy for StrategyHandler<TicTacToe> {
    async fn mark(&self, request: Request<v1::MarkRequest>) -> GrpcResult<v1::MarkResponse> {
        let Some(board) = Board::new(&request.get_ref().marked) else {
            return Err(BadField::new("marked", "no game goes on from there").into());
        };
        let (square, _comment) =
            self.choose(board, RequestOptions::default(), Deadline::of(&request)).await?;
        Ok(Response::new(v1::MarkResponse { square: Some(square) }))
    }
}
