use tonic::service::Routes;
use tonic::{Request, Response};
use turnwire_host::{Host, Reply};
use turnwire_proto::tablut::v1::rules_server::{Rules, RulesServer};
use turnwire_proto::tablut::v1::strategy_server::{Strategy, StrategyServer};
use turnwire_proto::tablut::{
    read_move, read_side, read_situation, v1, write_choice, write_choices, write_move,
};
use turnwire_proto::{BadField, Terms, read_turns};
use turnwire_search::{Analysis, Variation};
use turnwire_tablut::{Move, Tablut};

use crate::{Searched, searcher};

/// The `Strategy` and `Rules` services.
pub fn routes(host: Host<Tablut>) -> Routes {
    Routes::new(StrategyServer::new(Service(host.clone())))
        .add_service(RulesServer::new(Service(host)))
}

struct Service(Host<Tablut>);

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
        let step = self.0.choose(situation, Terms { game_id, think_ms, nodes, seed }).await?;
        Ok(Response::new(v1::ChooseMoveResponse {
            r#move: Some(write_move(step)),
            needs_no_choices: true,
        }))
    }

    async fn analyze(&self, request: Request<v1::AnalyzeRequest>) -> Reply<v1::AnalyzeResponse> {
        let v1::AnalyzeRequest { position, history, turns, think_ms, nodes } = request.into_inner();
        let situation = read_situation(position.as_ref(), &history)?;
        let wanted = read_turns(turns)?;
        let Some(situation) = situation else { return Ok(Response::new(Default::default())) };
        let (node, seen) = Searched::with_seen(&situation);
        let analysis = self.0.analyze(think_ms, nodes, move |effort| {
            searcher().analyze(&node, &seen, wanted, effort)
        });
        let Analysis { variations, depth, nodes } = analysis.await?;
        let ranked = |variation: &Variation<Move>| v1::RankedTurn {
            choice: write_choice(&situation, variation.moves[0]).ok(),
            score: Some(variation.score),
            chance: Some(variation.chance()),
            line: variation.moves.iter().copied().map(write_move).collect(),
            wins_in: variation.wins_in(),
            loses_in: variation.loses_in(),
        };
        let turns = variations.iter().map(ranked).collect();
        Ok(Response::new(v1::AnalyzeResponse { turns, depth: Some(depth), nodes: Some(nodes) }))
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
