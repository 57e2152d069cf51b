//! Tests how well a player moves in a list of positions.

use turnwire_core::{Checkable, GamePhase, GameState, Opening, Question, Stepwise};
use turnwire_proto::Rpc;

use super::script::{Conversation, converse};
use crate::check::{Finding, Report, Reporter};
use crate::{ArenaError, Entrant, RunContext};

/// A failure names only this many of the moves that would have passed.
const MAX_NAMED_MOVES: usize = 5;

/// A position, and the moves that are good enough in it.
pub struct SuiteCase<G: Stepwise> {
    /// The name of its step.
    pub name: String,
    /// The position.
    pub position: G::Position,
    /// The moves that pass, the best first.
    pub passing: Vec<G::Move>,
}

/// Asks `entrant` for its move in each case. If it has a fixed `seat`, the others are skipped.
pub async fn suite<G: Checkable + Stepwise + Rpc>(
    cases: &[SuiteCase<G>],
    entrant: &Entrant<G>,
    seat: Option<usize>,
    context: &RunContext,
    mut reporter: Reporter<'_>,
) -> Result<Report, ArenaError> {
    let seat = seat.or(entrant.fixed_seat());
    let is_for_player =
        |case: &SuiteCase<G>| seat.is_none_or(|seat| seat == G::mover(&case.position));
    if let Some(seat) = seat.filter(|_| !cases.iter().any(is_for_player)) {
        let problem =
            format!("the player is {}, which moves in none of the positions", G::SEATS[seat]);
        return Err(ArenaError::Usage(problem));
    }

    for case in cases {
        let finding = if is_for_player(case) {
            run_case(case, entrant, context).await?
        } else {
            Finding::skipped(&case.name, "the other side is to move")
        };
        reporter.add(finding);
    }
    Ok(reporter.finish(G::NAME, entrant.name.clone()))
}

async fn run_case<G: Checkable + Stepwise + Rpc>(
    case: &SuiteCase<G>,
    entrant: &Entrant<G>,
    context: &RunContext,
) -> Result<Finding, ArenaError> {
    let conversation = Conversation {
        name: &case.name,
        seat: G::mover(&case.position),
        questions: &questions_around::<G>(&case.position),
        move_time: G::MOVE_TIME,
    };
    let (finding, last_move) = converse(&conversation, entrant, context).await?;
    let Some(played) = last_move.filter(|_| !finding.has_failed()) else { return Ok(finding) };
    if case.passing.iter().any(|good| G::is_same_move(&case.position, good, &played)) {
        return Ok(finding);
    }

    let named: Vec<String> = case.passing.iter().take(MAX_NAMED_MOVES).map(G::write_move).collect();
    let problem = format!("it played {}, and not {}", G::write_move(&played), named.join(" or "));
    let board = Some(G::situation(&case.position).to_string());
    Ok(Finding { board, ..Finding::failed(&case.name, problem) })
}

/// What the protocol puts before a first move, the question about `position`, and a game's end.
fn questions_around<G: Stepwise>(position: &G::Position) -> Vec<Question<G>> {
    let seat = G::mover(position);
    let is_setup = |position: &G::Position| G::phase(position) == GamePhase::Setup;
    let must_come_first = |situation: &G::Situation| {
        !is_setup(position) && G::position_of(situation, 0).as_ref().is_some_and(is_setup)
    };
    let mut state = G::GameState::new(0, Opening::Standard);
    let mut questions = Vec::new();
    let mut has_asked = false;
    while let Some((asked_seat, question)) = state.pending() {
        match &question {
            _ if asked_seat != seat => {}
            Question::Choose(situation) if !has_asked && !must_come_first(situation) => {
                questions.push(Question::Choose(G::situation(position)));
                has_asked = true;
                state.declare_draw();
                continue;
            }
            Question::Notify(_) if !has_asked => {}
            _ => questions.push(question.clone()),
        }
        state.accept(&question.fallback()).expect("the fallback is legal");
    }
    questions
}
