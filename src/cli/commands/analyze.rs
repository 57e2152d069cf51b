//! `turnwire analyze` prints the best moves of one position.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::{Args, value_parser};
use serde::Serialize;
use tracing::warn;
use turnwire_analysis::{StoredMove, read_position};
use turnwire_core::{
    Budget, EngineSpec, InvalidPosition, Line, SearchLimits, Stepwise, excerpt, parse_duration,
    parse_mover,
};
use turnwire_referee::columns;

use crate::arguments::count_parser;
use crate::cli::errors::UsageError;
use crate::cli::files::{open_existing_store, read_limited_text, read_text_file, stored_game};
use crate::cli::flags::{DEFAULT_STORE, ExplicitFlags, game_parser};
use crate::cli::games::{Playable, STRONGEST_ENGINE, analysis_catalog, with_game};
use crate::cli::output::print;

/// Seeds that do not all give the same dice.
const OTHER_SEEDS: std::ops::Range<u64> = 1..8;

#[derive(Args)]
pub(crate) struct AnalyzeCommand {
    /// The game
    #[arg(value_parser = game_parser())]
    game: String,
    /// The one-line notation, a legacy message, the JSON of a gRPC request, a stored GAME:MOVE such
    /// as 12:37, a file with one of those, or - for stdin [default: the opening]
    position: Vec<String>,
    /// Who is to move, if a legacy message does not say
    #[arg(long, value_name = "COLOUR")]
    seat: Option<String>,
    /// How many moves to show
    #[arg(long, value_name = "N", default_value = "5", value_parser = count_parser())]
    lines: usize,
    /// The time to think
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = parse_duration)]
    move_time: Duration,
    /// Search this many positions, and not for a time. It then gives the same answer on every run
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The engine: best, medium or easy, perhaps with options
    #[arg(long, value_name = "NAME", default_value = STRONGEST_ENGINE)]
    engine: EngineSpec,
    /// Where a stored game is kept
    #[arg(long, value_name = "FILE", default_value = DEFAULT_STORE)]
    store: PathBuf,
    /// Print the moves as one line of JSON
    #[arg(long)]
    json: bool,
}

/// The fields are the keys of the JSON.
#[derive(Serialize)]
struct Analysis {
    position: String,
    seat: &'static str,
    moves: Vec<RankedMove>,
}

#[derive(Serialize)]
struct RankedMove {
    r#move: String,
    chance: f32,
    wins_in: Option<u32>,
    loses_in: Option<u32>,
    depth: u32,
    line: Vec<String>,
    #[serde(skip)]
    proof: Option<String>,
}

impl AnalyzeCommand {
    pub fn run(&self, explicit: &ExplicitFlags) -> Result<()> {
        if self.nodes.is_some() {
            explicit.warn_no_effect(&["move_time"], "beside --nodes");
        }
        let text = self.position_text()?;
        let (board, analysis) = with_game!(&self.game, G => self.analyze::<G>(&text))?;
        if self.json {
            return print(serde_json::to_string(&analysis)?);
        }

        let rows = analysis.moves.into_iter().map(|ranked| {
            let chance = format!("{:.1}%", 100.0 * ranked.chance);
            let proof = ranked.proof.unwrap_or_default();
            [ranked.r#move, chance, proof, ranked.depth.to_string(), ranked.line[1..].join(" ")]
        });
        let table = columns(["move", "chance", "proof", "depth", "and then"], rows);
        print(format_args!("{board}\n{}\n\n{table}", analysis.position))
    }

    /// A notation has spaces, so one that was not quoted comes as several arguments.
    fn position_text(&self) -> Result<String, UsageError> {
        match &self.position[..] {
            [only] if only == "-" => match read_limited_text(std::io::stdin())? {
                text if text.trim().is_empty() => Err(UsageError::new("stdin holds no position")),
                text => Ok(text),
            },
            [only] if Path::new(only).is_file() => read_text_file(Path::new(only)),
            words => Ok(words.join(" ")),
        }
    }

    /// Returns the board as text, and its analysis.
    fn analyze<G: Playable>(&self, text: &str) -> Result<(String, Analysis)> {
        let position = self.find_position::<G>(text)?;
        let engine = analysis_catalog::<G>().load(&self.engine).map_err(UsageError::new)?;
        let budget = self.nodes.map_or(Budget::of(self.move_time), Budget::of_nodes);

        let situation = G::situation(&position);
        let lines = engine.lines(&situation, self.lines, &SearchLimits::new(budget));
        if lines.is_empty() {
            let name = excerpt(&self.engine.name);
            return Err(UsageError::new(format!("the engine {name} cannot rank moves")).into());
        }

        let mover = G::mover(&position);
        let moves = lines.iter().map(|line| RankedMove::new(line, mover)).collect();
        let analysis =
            Analysis { position: G::write_notation(&position), seat: G::SEATS[mover], moves };
        Ok((situation.to_string(), analysis))
    }

    fn find_position<G: Playable>(&self, text: &str) -> Result<G::Position> {
        if let Some(stored_move) = StoredMove::parse(text) {
            let game = stored_game(&mut open_existing_store(&self.store)?, stored_move.game)?;
            return Ok(stored_move.position::<G>(&game.record).map_err(UsageError::new)?);
        }

        let seat =
            self.seat.as_deref().map(parse_mover::<G>).transpose().map_err(UsageError::new)?;
        let read = |seed| -> Result<_, InvalidPosition> {
            if self.position.is_empty() {
                Ok(G::opening(seed))
            } else {
                read_position::<G>(text, seat, seed)
            }
        };
        let position = read(0).map_err(|invalid| {
            let advice =
                if invalid == InvalidPosition::unknown_mover() { " with --seat" } else { "" };
            UsageError::new(format!("{invalid}{advice}"))
        })?;

        let differs = |other: G::Position| G::key(&other) != G::key(&position);
        if G::HAS_DICE && OTHER_SEEDS.into_iter().any(|seed| read(seed).is_ok_and(differs)) {
            warn!("the position has no dice, so we have rolled some; name them as in dice=5,3");
        }
        if seat.is_some_and(|seat| seat != G::mover(&position)) {
            warn!("--seat has no effect, since the position says who moves");
        }
        Ok(position)
    }
}

impl RankedMove {
    fn new<G: Stepwise>(line: &Line<G>, mover: usize) -> Self {
        Self {
            r#move: G::write_move(&line.moves[0]),
            chance: line.chances[mover],
            wins_in: line.wins_in,
            loses_in: line.loses_in,
            depth: line.depth,
            line: line.moves.iter().map(G::write_move).collect(),
            proof: line.proof(),
        }
    }
}
