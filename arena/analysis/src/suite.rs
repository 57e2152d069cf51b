//! A suite is a file of positions, each with the moves that are good enough there.

use turnwire_core::{Budget, Engine, Line, SearchLimits, Stepwise, excerpt, printable};
use turnwire_referee::check::SuiteCase;

use crate::report::GameMistake;
use crate::review::min_mistake_loss;

/// The first lines of a suite that we write.
pub const SUITE_HEADER: &str = "\
# Run this with: turnwire check GAME PLAYER --suite FILE
# Each line has a game, a position, and the moves that pass. Its comment is its name.
";
/// A suite must not fail a player that sees further than the review. So its searches are longer.
const NODES_FACTOR: u64 = 100;
const MIN_NODES: u64 = 500_000;
/// Only this many of a position's best moves are looked at.
const MAX_RANKED_MOVES: usize = 200;

/// Why a file is not a suite.
#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    /// One line is wrong.
    #[error("line {0}: {1}")]
    Line(usize, String),
    /// Every line is for another game, or there is none.
    #[error("it has no position of {0}")]
    Empty(&'static str),
}

/// The line for a mistake. A move passes if it gives up less than half as much as that did.
pub(crate) fn suite_line<G: Stepwise>(
    engine: &dyn Engine<G>,
    review_nodes: u64,
    GameMistake { game, mistake, .. }: &GameMistake,
) -> Option<String> {
    // The check will know only the notation, so the position is judged without its history.
    let position = G::read_notation(&mistake.position, 0).ok()?;
    let played = G::read_move(&position, &mistake.played).ok()?;
    let situation = G::situation(&position);
    let budget = Budget::of_nodes(review_nodes.saturating_mul(NODES_FACTOR).max(MIN_NODES));
    let limits = SearchLimits::new(budget);
    let chance = |line: &Line<G>| f64::from(line.chances[G::mover(&position)]);

    let best = engine.lines(&situation, 1, &limits).pop()?;
    let after_played = engine.line_after(&position, &played, &limits)?;
    let loss = chance(&best) - chance(&after_played);
    if loss < min_mistake_loss(G::SEATS.len()) {
        return None;
    }

    let ranked = engine.lines(&situation, MAX_RANKED_MOVES, &limits);
    let min_chance = chance(ranked.first()?).min(chance(&best)) - loss / 2.0;
    let good_lines = ranked.iter().filter(|line| chance(line) >= min_chance);
    let mut passing: Vec<&G::Move> = vec![&best.moves[0]];
    passing.extend(good_lines.map(|line| &line.moves[0]).filter(|&good| *good != best.moves[0]));
    let is_played = |good: &&G::Move| G::is_same_move(&position, good, &played);
    if passing.len() >= MAX_RANKED_MOVES || passing.iter().any(is_played) {
        return None;
    }

    let passing: Vec<String> = passing.into_iter().map(G::write_move).collect();
    Some(format!(
        "{} ; {} ; {} # game {game}, move {}, where it played {}",
        G::NAME,
        mistake.position,
        passing.join(" | "),
        mistake.number,
        mistake.played
    ))
}

/// The cases of the game `G` in the text of a suite.
pub fn read_suite<G: Stepwise>(
    text: &str,
    games: &[&str],
) -> Result<Vec<SuiteCase<G>>, SuiteError> {
    let mut cases = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let (content, comment) = line.split_once('#').unwrap_or((line, ""));
        let on_this_line = |problem| SuiteError::Line(number, problem);
        match content.split(';').map(str::trim).collect::<Vec<_>>()[..] {
            [""] => {}
            [game, position, moves] if game.eq_ignore_ascii_case(G::NAME) => {
                let name = match comment.trim() {
                    "" => format!("line {number}"),
                    comment => printable(comment),
                };
                cases.push(read_case(name, position, moves).map_err(on_this_line)?);
            }
            [game, _, _] if games.iter().any(|known| known.eq_ignore_ascii_case(game)) => {}
            _ => {
                let form = "a line is GAME ; POSITION ; MOVE | MOVE";
                return Err(on_this_line(format!("{form}, not {}", excerpt(content))));
            }
        }
    }
    if cases.is_empty() { Err(SuiteError::Empty(G::NAME)) } else { Ok(cases) }
}

fn read_case<G: Stepwise>(
    name: String,
    position: &str,
    moves: &str,
) -> Result<SuiteCase<G>, String> {
    let position = G::read_notation(position, 0).map_err(|invalid| invalid.to_string())?;
    let read_legal = |text| {
        let chosen = G::read_move(&position, text)?;
        G::after(&position, &chosen).map(|_| chosen)
    };
    let passing: Result<_, _> = moves.split('|').map(read_legal).collect();
    let passing = passing.map_err(|illegal| illegal.to_string())?;
    Ok(SuiteCase { name, position, passing })
}

#[cfg(test)]
mod tests {
    use turnwire_santorini::Santorini;

    use super::*;

    const CASE: &str = "santorini ; 23000/00000/00000/00000/00000 00,22/44,43 blue ; 1:E | 2:N:N";

    fn read(text: &str) -> Result<Vec<SuiteCase<Santorini>>, String> {
        read_suite(text, &["santorini", "tablut"]).map_err(|error| error.to_string())
    }

    #[test]
    fn a_suite_may_have_comments_other_games_and_any_letter_case() {
        let text = format!("{SUITE_HEADER}\r\n{CASE} # win\r\ntablut;;\r\n{}", CASE.to_uppercase());
        let cases = read(&text).unwrap();
        assert_eq!(Vec::from_iter(cases.iter().map(|case| &case.name)), ["win", "line 6"]);
        assert_eq!((cases[0].passing.len(), &cases[0].passing), (2, &cases[1].passing));
    }

    #[test]
    fn a_wrong_line_is_named() {
        for (old, new, cause) in [
            ("santorini", "chess", "line 1: a line is GAME"),
            ("santorini", "tablut", "it has no position of santorini"),
            ("1:E", "1:W", "line 1: blue1"),
            ("00,22", "00,00", "line 1: two workers"),
        ] {
            let error = read(&CASE.replace(old, new)).err().unwrap();
            assert!(error.contains(cause), "{error}");
        }
    }
}
