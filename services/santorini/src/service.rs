use tonic::service::Routes;
use tonic::{Request, Response};
use turnwire_host::{Host, Reply};
use turnwire_proto::santorini::v1::rules_server::{Rules, RulesServer};
use turnwire_proto::santorini::v1::strategy_server::{Strategy, StrategyServer};
use turnwire_proto::santorini::{
    read_board, read_color, read_opponent, read_play, v1, write_board, write_choice, write_choices,
    write_placement, write_play,
};
use turnwire_proto::{BadField, Terms, read_turns};
use turnwire_santorini::{Move, Play, Santorini, Situation};
use turnwire_search::{Analysis, Variation};

use crate::{Position, searcher};

/// The `Strategy` and `Rules` services.
pub fn routes(host: Host<Santorini>) -> Routes {
    Routes::new(StrategyServer::new(Service(host.clone())))
        .add_service(RulesServer::new(Service(host)))
}

struct Service(Host<Santorini>);

#[tonic::async_trait]
impl Strategy for Service {
    async fn register(&self, request: Request<v1::RegisterRequest>) -> Reply<v1::RegisterResponse> {
        Ok(Response::new(v1::RegisterResponse { name: self.0.greet(&request.get_ref().game_id) }))
    }

    async fn place(&self, request: Request<v1::PlaceRequest>) -> Reply<v1::PlaceResponse> {
        let v1::PlaceRequest { game_id, color, opponent, think_ms, nodes, seed, .. } =
            request.into_inner();
        let situation =
            Situation::Place { color: read_color(color)?, taken: read_opponent(&opponent)? };
        let chosen = self.0.choose(situation, Terms { game_id, think_ms, nodes, seed }).await?;
        Ok(Response::new(v1::PlaceResponse {
            workers: write_placement(chosen),
            needs_no_choices: true,
        }))
    }

    async fn play(&self, request: Request<v1::PlayRequest>) -> Reply<v1::PlayResponse> {
        let v1::PlayRequest { game_id, color, board, think_ms, nodes, seed, .. } =
            request.into_inner();
        let situation =
            Situation::Play { color: read_color(color)?, board: read_board(board.as_ref())? };
        let chosen = self.0.choose(situation, Terms { game_id, think_ms, nodes, seed }).await?;
        Ok(Response::new(v1::PlayResponse { play: write_play(chosen), needs_no_choices: true }))
    }

    async fn game_over(&self, _: Request<v1::GameOverRequest>) -> Reply<v1::GameOverResponse> {
        Ok(Response::new(v1::GameOverResponse {}))
    }

    async fn analyze(&self, request: Request<v1::AnalyzeRequest>) -> Reply<v1::AnalyzeResponse> {
        let v1::AnalyzeRequest { color, board, turns, think_ms, nodes } = request.into_inner();
        let (color, board) = (read_color(color)?, read_board(board.as_ref())?);
        let (position, wanted) = (Position { board, color }, read_turns(turns)?);
        let analysis = self.0.analyze(think_ms, nodes, move |effort| {
            searcher().analyze(&position, &[], wanted, effort)
        });
        let Analysis { variations, depth, nodes } = analysis.await?;
        let ranked = |variation: &Variation<Play>| v1::RankedTurn {
            choice: Some(write_choice(&board, color, Move::Play(variation.moves[0]))),
            score: Some(variation.score),
            chance: Some(variation.chance()),
            line: variation.moves.iter().filter_map(|&play| write_play(Move::Play(play))).collect(),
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
        let v1::LegalTurnsRequest { color, board } = request.into_inner();
        let color = read_color(color)?;
        Ok(Response::new(v1::LegalTurnsResponse {
            choices: write_choices(&read_board(board.as_ref())?, color),
        }))
    }

    async fn apply(&self, request: Request<v1::ApplyRequest>) -> Reply<v1::ApplyResponse> {
        let v1::ApplyRequest { color, board, play } = request.into_inner();
        let color = read_color(color)?;
        let (board, play) = (read_board(board.as_ref())?, read_play(play.as_ref(), color)?);
        let after = board.play(color, play).map_err(|illegal| BadField::new("play", illegal))?;
        Ok(Response::new(v1::ApplyResponse {
            board: Some(write_board(&after)),
            wins: play.build.is_none(),
        }))
    }
}
