//! `turnwire.tablut.v1`, around an engine.

use tonic::service::Routes;
use tonic::{Request, Response};
use turnwire_proto::tablut::v1::rules_server::{Rules, RulesServer};
use turnwire_proto::tablut::v1::strategy_server::{Strategy, StrategyServer};
use turnwire_proto::tablut::{
    read_move, read_side, read_situation, v1, write_choice, write_choices, write_move,
};
use turnwire_proto::{BadField, RequestOptions};
use turnwire_tablut::Tablut;

use crate::{Reply, StrategyHandler};

/// The `Strategy` and `Rules` services.
pub fn routes(host: StrategyHandler<Tablut>) -> Routes {
    Routes::new(StrategyServer::new(Service(host.clone())))
        .add_service(RulesServer::new(Service(host)))
}

struct Service(StrategyHandler<Tablut>);

fn game_over() -> BadField {
    BadField::new(
        "position",
        "the game is over: the king has escaped, or the side to move has no move",
    )
}

#[tonic::async_trait]
impl Strategy for Service {
    async fn name(&self, request: Request<v1::NameRequest>) -> Reply<v1::NameResponse> {
        read_side(request.get_ref().side)?;
        Ok(Response::new(v1::NameResponse { name: self.0.greet(&request.get_ref().game_id) }))
    }

    async fn choose_move(
        &self,
        request: Request<v1::ChooseMoveRequest>,
    ) -> Reply<v1::ChooseMoveResponse> {
        let v1::ChooseMoveRequest { game_id, position, history, think_ms, nodes, seed, .. } =
            request.into_inner();
        let situation = read_situation(position.as_ref(), &history)?.ok_or_else(game_over)?;
        let step =
            self.0.choose(situation, RequestOptions { game_id, think_ms, nodes, seed }).await?;
        Ok(Response::new(v1::ChooseMoveResponse {
            r#move: Some(write_move(step)),
            needs_no_choices: true,
        }))
    }

    async fn analyze(&self, request: Request<v1::AnalyzeRequest>) -> Reply<v1::AnalyzeResponse> {
        #[cfg(feature = "analysis")]
        return crate::analysis::tablut::analyze(&self.0, request.into_inner()).await;
        #[cfg(not(feature = "analysis"))]
        crate::handler::refuse_analysis(request)
    }
}

#[tonic::async_trait]
impl Rules for Service {
    async fn legal_turns(
        &self,
        request: Request<v1::LegalTurnsRequest>,
    ) -> Reply<v1::LegalTurnsResponse> {
        let v1::LegalTurnsRequest { position, history } = request.into_inner();
        let situation = read_situation(position.as_ref(), &history)?;
        Ok(Response::new(v1::LegalTurnsResponse {
            choices: situation.as_ref().map(write_choices).unwrap_or_default(),
        }))
    }

    async fn apply(&self, request: Request<v1::ApplyRequest>) -> Reply<v1::ApplyResponse> {
        let v1::ApplyRequest { position, history, r#move } = request.into_inner();
        let situation = read_situation(position.as_ref(), &history)?.ok_or_else(game_over)?;
        let choice = write_choice(&situation, read_move(r#move.as_ref())?)
            .map_err(|illegal| BadField::new("move", illegal))?;
        Ok(Response::new(v1::ApplyResponse { position: choice.position, outcome: choice.outcome }))
    }
}
