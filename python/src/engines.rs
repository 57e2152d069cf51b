//! What each game's engines and strategy service offer, under one trait.

use std::path::Path;

use tonic::service::Routes;
use turnwire_core::{Catalog, Engine, Game, SearchLimits};
use turnwire_parcheesi::Parcheesi;
use turnwire_proto::Rpc;
use turnwire_santorini::{Move, Santorini, Situation};
use turnwire_search::Variation;
use turnwire_strategy::StrategyHandler;
use turnwire_tablut::Tablut;

use crate::rules::{Next, Stepwise};

/// A move, and what an engine expects of it.
pub struct Line<G: Game> {
    /// The move, and then the best play as far as it is known.
    pub moves: Vec<G::Move>,
    /// The mover's chance of winning.
    pub chance: f32,
    pub wins_in: Option<u32>,
    pub loses_in: Option<u32>,
}

impl<G: Game> Line<G> {
    fn of_one_move(chosen: G::Move, chance: f32) -> Self {
        Self { moves: vec![chosen], chance, wins_in: None, loses_in: None }
    }

    fn of_variation<M: Copy>(variation: &Variation<M>, to_move: fn(M) -> G::Move) -> Self {
        Self {
            moves: variation.moves.iter().copied().map(to_move).collect(),
            chance: variation.chance(),
            wins_in: variation.wins_in(),
            loses_in: variation.loses_in(),
        }
    }
}

pub trait WithEngines: Rpc {
    /// The port of its strategy service, unless another is named.
    const GRPC_PORT: u16;

    fn catalog() -> Catalog<Self>;

    fn routes(handler: StrategyHandler<Self>) -> Routes;

    /// The `count` best moves, the best first.
    fn analyze(
        engine: &dyn Engine<Self>,
        situation: &Self::Situation,
        count: usize,
        limits: &SearchLimits<'_>,
    ) -> Vec<Line<Self>>;
}

impl WithEngines for Parcheesi {
    const GRPC_PORT: u16 = 50051;

    fn catalog() -> Catalog<Self> {
        turnwire_parcheesi_engine::catalog()
    }

    fn routes(handler: StrategyHandler<Self>) -> Routes {
        turnwire_strategy::parcheesi::routes(handler)
    }

    fn analyze(
        engine: &dyn Engine<Self>,
        situation: &Self::Situation,
        count: usize,
        limits: &SearchLimits<'_>,
    ) -> Vec<Line<Self>> {
        let ranking = turnwire_parcheesi_engine::analyze(engine, situation, count, limits);
        let seat = situation.color as usize;
        let best = ranking.into_iter().take(count);
        best.map(|ranked| Line::of_one_move(ranked.turn, ranked.chances[seat])).collect()
    }
}

impl WithEngines for Santorini {
    const GRPC_PORT: u16 = 50052;

    fn catalog() -> Catalog<Self> {
        turnwire_santorini_engine::catalog(Path::new(turnwire_santorini_engine::CONFIG_FILE))
    }

    fn routes(handler: StrategyHandler<Self>) -> Routes {
        turnwire_strategy::santorini::routes(handler)
    }

    fn analyze(
        engine: &dyn Engine<Self>,
        situation: &Situation,
        count: usize,
        limits: &SearchLimits<'_>,
    ) -> Vec<Line<Self>> {
        let Situation::Play { color, board } = *situation else {
            return vec![analyze_placement(engine, situation, limits)];
        };
        let analysis = turnwire_santorini_engine::analyze(engine, board, color, count, limits);
        analysis.variations.iter().map(|line| Line::of_variation(line, Move::Play)).collect()
    }
}

/// The engines rank no placements, so this is their one choice, judged by the play that follows.
fn analyze_placement(
    engine: &dyn Engine<Santorini>,
    situation: &Situation,
    limits: &SearchLimits<'_>,
) -> Line<Santorini> {
    let mut first_half = *limits;
    first_half.budget.time /= 2;
    let placement = engine.choose(situation, &first_half);
    let Ok(Next::Position(next)) = Santorini::play(situation, &placement) else {
        unreachable!("an engine's placement is legal, and ends no game")
    };

    let reply = Santorini::analyze(engine, &next, 1, limits).swap_remove(0);
    let is_opponents = Santorini::mover(&next) != Santorini::mover(situation);
    let chance = if is_opponents { 1.0 - reply.chance } else { reply.chance };
    Line::of_one_move(placement, chance)
}

impl WithEngines for Tablut {
    const GRPC_PORT: u16 = 50053;

    fn catalog() -> Catalog<Self> {
        turnwire_tablut_engine::catalog()
    }

    fn routes(handler: StrategyHandler<Self>) -> Routes {
        turnwire_strategy::tablut::routes(handler)
    }

    fn analyze(
        engine: &dyn Engine<Self>,
        situation: &Self::Situation,
        count: usize,
        limits: &SearchLimits<'_>,
    ) -> Vec<Line<Self>> {
        let analysis = turnwire_tablut_engine::analyze(engine, situation, count, limits);
        analysis.variations.iter().map(|line| Line::of_variation(line, |step| step)).collect()
    }
}
