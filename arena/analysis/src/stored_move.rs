//! Names a move of a stored game, and finds its position.

use std::fmt;

use turnwire_core::{InvalidPosition, Stepwise};
use turnwire_referee::{GameRecord, recorded_moves};

/// A move of a stored game, such as `12:37`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoredMove {
    /// The game's number in the store.
    pub game: i64,
    /// The move's number in that game, from 1.
    pub number: usize,
}

impl StoredMove {
    /// Reads `12:37`, `12/37`, or the page's address of that move. `None` for any other text.
    pub fn parse(text: &str) -> Option<Self> {
        let numbers = text.split_once("#/games/").map_or(text, |(_site, numbers)| numbers);
        let (game, number) = numbers.split_once([':', '/'])?;
        Some(Self { game: game.trim().parse().ok()?, number: number.trim().parse().ok()? })
    }

    /// The position before the move, with its history. `record` is its game.
    pub fn position<G: Stepwise>(
        &self,
        record: &GameRecord,
    ) -> Result<G::Position, InvalidPosition> {
        let Self { game, number } = *self;
        if record.game != G::NAME {
            let problem = format!("game {game} is one of {}, not of {}", record.game, G::NAME);
            return Err(InvalidPosition::new(problem));
        }

        let moves = recorded_moves::<G>(&record.exchanges);
        let Some(found) = moves.iter().find(|recorded| recorded.number == number) else {
            let problem =
                format!("game {game} has {} moves, so none is number {number}", moves.len());
            return Err(InvalidPosition::new(problem));
        };
        G::position_of(&found.situation, 0).ok_or_else(InvalidPosition::game_over)
    }
}

impl fmt::Display for StoredMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.game, self.number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_may_be_named_as_it_is_printed_or_as_the_page_shows_it() {
        for text in ["12:37", " 12/37\r\n", "http://localhost:8080/#/games/12/37"] {
            assert_eq!(StoredMove::parse(text), Some(StoredMove { game: 12, number: 37 }));
        }
        assert_eq!(StoredMove::parse("00000/00100/00000/00000/00000 11,13/31,33 white"), None);
    }
}
