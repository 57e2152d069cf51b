use tonic::service::Routes;
use tonic::transport::Channel;
use tonic::{Request, Response};
use turnwire_core::{Answer, Call, Question};
use turnwire_proto::{BadField, ProtoFile, RequestOptions, Rpc, RpcResult};
use turnwire_strategy::{Reply, StrategyHandler};

use crate::{Board, TicTacToe};

turnwire_proto::include_proto!("tictactoe", env!("OUT_DIR"));

impl Rpc for TicTacToe {
    const PROTO_FILE: ProtoFile = PROTO_FILE;

    async fn call(channel: Channel, call: &Call<Self>, _: bool) -> RpcResult<Self> {
        let Question::Choose(board) = &call.question else {
            return Ok((call.question.fallback(), true));
        };
        let mut client = v1::strategy_client::StrategyClient::new(channel);
        let reply = client.mark(v1::MarkRequest { marked: board.0.clone() }).await?.into_inner();
        Ok((Answer::Move(reply.square.ok_or_else(|| BadField::new("square", "is missing"))?), true))
    }
}

/// The `Strategy` service.
pub fn routes(host: StrategyHandler<TicTacToe>) -> Routes {
    Routes::new(v1::strategy_server::StrategyServer::new(host))
}

#[tonic::async_trait]
impl v1::strategy_server::Strategy for StrategyHandler<TicTacToe> {
    async fn mark(&self, request: Request<v1::MarkRequest>) -> Reply<v1::MarkResponse> {
        let board = Board::new(&request.get_ref().marked);
        let board = board.ok_or_else(|| BadField::new("marked", "no game goes on from there"))?;
        let square = Some(self.choose(board, RequestOptions::default()).await?);
        Ok(Response::new(v1::MarkResponse { square }))
    }
}
