//! The services of `turnwire.tablut.v1`, around any engine.

use tonic::service::Routes;
use tonic::{Request, Response};
use turnwire_core::Comment;
use turnwire_proto::tablut::v1::rules_server::{Rules, RulesServer};
use turnwire_proto::tablut::v1::strategy_server::{Strategy, StrategyServer};
use turnwire_proto::tablut::{
    read_move, read_side, read_situation, v1, write_choice, write_choices, write_move,
};
use turnwire_proto::{BadField, RequestOptions};
use turnwire_tablut::Tablut;

use crate::analysis::analyze_tablut;
use crate::{Deadline, GrpcResult, StrategyHandler};

/// The `Strategy` and `Rules` services.
pub fn routes(handler: StrategyHandler<Tablut>) -> Routes {
    let strategy = StrategyServer::new(StrategyService { handler });
    Routes::new(strategy).add_service(RulesServer::new(RulesService))
}

/// Plays the game.
struct StrategyService {
    handler: StrategyHandler<Tablut>,
}

/// Lists and applies legal moves, for a client that does not know the rules.
struct RulesService;

fn game_over_error() -> BadField {
    BadField::new(
        "position",
        "the game is over: the king has escaped, or the side to move has no move",
    )
}

#[tonic::async_trait]
impl Strategy for StrategyService {
    async fn name(&self, request: Request<v1::NameRequest>) -> GrpcResult<v1::NameResponse> {
        // The side is not needed, but a bad request is still refused.
        read_side(request.get_ref().side)?;
        let name = self.handler.greet(&request.get_ref().game_id);
        Ok(Response::new(v1::NameResponse { name }))
    }

    async fn choose_move(
        &self,
        request: Request<v1::ChooseMoveRequest>,
    ) -> GrpcResult<v1::ChooseMoveResponse> {
        let deadline = Deadline::of(&request);
        let v1::ChooseMoveRequest { game_id, position, history, think_ms, nodes, seed, .. } =
            request.into_inner();
        let situation = read_situation(position.as_ref(), &history)?.ok_or_else(game_over_error)?;

        let options = RequestOptions { game_id, think_ms, nodes, seed };
        let (step, Comment { score, note }) =
            self.handler.choose(situation, options, deadline).await?;
        Ok(Response::new(v1::ChooseMoveResponse {
            r#move: Some(write_move(step)),
            score,
            note,
            needs_no_choices: true,
        }))
    }

    async fn analyze(
        &self,
        request: Request<v1::AnalyzeRequest>,
    ) -> GrpcResult<v1::AnalyzeResponse> {
        analyze_tablut(&self.handler, request).await
    }
}

#[tonic::async_trait]
impl Rules for RulesService {
    async fn legal_turns(
        &self,
        request: Request<v1::LegalTurnsRequest>,
    ) -> GrpcResult<v1::LegalTurnsResponse> {
        let v1::LegalTurnsRequest { position, history } = request.into_inner();
        let situation = read_situation(position.as_ref(), &history)?;
        let choices = match situation {
            Some(situation) => write_choices(&situation),
            None => Vec::new(),
        };
        Ok(Response::new(v1::LegalTurnsResponse { choices }))
    }

    async fn apply(&self, request: Request<v1::ApplyRequest>) -> GrpcResult<v1::ApplyResponse> {
        let v1::ApplyRequest { position, history, r#move } = request.into_inner();
        let situation = read_situation(position.as_ref(), &history)?.ok_or_else(game_over_error)?;
        let step = read_move(r#move.as_ref())?;

        let choice =
            write_choice(&situation, step).map_err(|illegal| BadField::new("move", illegal))?;
        Ok(Response::new(v1::ApplyResponse { position: choice.position, outcome: choice.outcome }))
    }
}
