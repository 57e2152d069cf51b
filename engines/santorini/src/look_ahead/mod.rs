//! The course's strategy: the plays that do not let the other player win in n turns.

mod bounds;
mod standing;

use rustc_hash::FxHashMap;
use turnwire_core::{Engine, SearchLimits};
use turnwire_santorini::{Board, Color, Move, Play, Santorini, Situation};

/// About 100 MB of remembered positions.
const MOST_REMEMBERED: usize = 3_000_000;

/// What "let the other player win" means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Some sequence of plays, ours included, lets it win.
    AnyLine,
    /// It wins whatever we do.
    Forced,
}

/// How far the course's strategy looks. As an [`Engine`] it is exact, and ignores the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LookAhead {
    /// The opponent's turns, from 1.
    pub turns: u8,
    /// What makes a play unsafe.
    pub reading: Reading,
}

impl LookAhead {
    /// Every safe play, in the order of [`Board::plays`].
    pub fn safe_plays(self, board: &Board, color: Color) -> Vec<Play> {
        let mut prover = Prover::new(color, self.reading, &|| false);
        board
            .plays(color)
            .filter(|&play| prover.safe_turns(board, play, self.turns) == self.turns)
            .collect()
    }

    /// The first of `plays` that is safe, or failing that, the one that is safe for longest.
    pub(crate) fn safest(
        self,
        board: &Board,
        color: Color,
        plays: impl Iterator<Item = Play>,
        limits: &SearchLimits<'_>,
    ) -> Move {
        let is_cancelled = || limits.is_cancelled();
        let (mut prover, mut best) = (Prover::new(color, self.reading, &is_cancelled), None);
        for play in plays {
            let turns = prover.safe_turns(board, play, self.turns);
            if turns == self.turns {
                return Move::Play(play);
            }
            best = best.filter(|&(_, longest)| longest >= turns).or(Some((play, turns)));
        }
        best.map_or(Move::Stuck, |(play, _)| Move::Play(play))
    }
}

impl Engine<Santorini> for LookAhead {
    fn choose(&self, situation: &Situation, limits: &SearchLimits<'_>) -> Move {
        match *situation {
            Situation::Play { color, board } if board.winning_steps(color).is_empty() => {
                self.safest(&board, color, board.plays(color), limits)
            }
            _ => situation.first_move(),
        }
    }
}

/// Searches for the opponent's wins. `turns` is always how many turns the opponent has left.
struct Prover<'a> {
    us: Color,
    reading: Reading,
    known: FxHashMap<(u128, u8), bool>,
    is_cancelled: &'a dyn Fn() -> bool,
}

impl<'a> Prover<'a> {
    fn new(us: Color, reading: Reading, is_cancelled: &'a dyn Fn() -> bool) -> Self {
        Self { us, reading, known: FxHashMap::default(), is_cancelled }
    }

    /// For how many of the opponent's turns `play` is safe, up to `most`. Short wins are cheap to
    /// find, so they are looked for first.
    fn safe_turns(&mut self, board: &Board, play: Play, most: u8) -> u8 {
        match board.play(self.us, play) {
            Ok(after) if play.build.is_some() => (1..=most)
                .find(|&turns| self.they_win(&after, turns))
                .map_or(most, |turns| turns - 1),
            _ => most,
        }
    }

    /// With the opponent to play.
    fn they_win(&mut self, board: &Board, turns: u8) -> bool {
        let them = self.us.opponent();
        let wins_now = !board.winning_steps(them).is_empty();
        if wins_now || turns == 1 {
            return wins_now;
        }
        if bounds::hope(board, them, them, turns).is_none() {
            return false;
        }
        let key = (bounds::identity(board), turns);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        if turns > 2 && (self.is_cancelled)() {
            return true;
        }
        let wins = self
            .promising(board, them, turns - 1)
            .iter()
            .any(|(_, after)| self.we_lose(after, turns - 1));
        if self.known.len() >= MOST_REMEMBERED {
            self.known.clear();
        }
        self.known.insert(key, wins);
        wins
    }

    /// With us to play.
    fn we_lose(&mut self, board: &Board, turns: u8) -> bool {
        let us = self.us;
        match self.reading {
            _ if !board.can_play(us) => true,
            Reading::AnyLine if turns == 1 => {
                successors(board, us).any(|after| self.they_win(&after, 1))
            }
            Reading::AnyLine => self
                .promising(board, us, turns)
                .iter()
                .any(|(_, after)| self.they_win(after, turns)),
            Reading::Forced if !board.winning_steps(us).is_empty() => false,
            Reading::Forced if turns <= 2 => {
                successors(board, us).all(|after| self.they_win(&after, turns))
            }
            Reading::Forced => {
                let mut defences: Vec<Board> = successors(board, us).collect();
                defences.sort_by_cached_key(|after| -standing::standing(after, us));
                defences.iter().all(|after| self.they_win(after, turns))
            }
        }
    }

    /// The boards after `mover`'s plays on which the opponent may still win, the likeliest first.
    fn promising(&self, board: &Board, mover: Color, turns: u8) -> Vec<(u8, Board)> {
        let hope = |after: Board| {
            Some((bounds::hope(&after, self.us.opponent(), mover.opponent(), turns)?, after))
        };
        let mut boards: Vec<_> = successors(board, mover).filter_map(hope).collect();
        boards.sort_by_key(|&(blocks, _)| blocks);
        boards
    }
}

/// The boards after each of `color`'s plays that do not win.
fn successors(board: &Board, color: Color) -> impl Iterator<Item = Board> {
    color.workers().into_iter().flat_map(move |worker| {
        (board.steps(worker) - board.at_least(3)).iter().flat_map(move |to| {
            let stepped = board.stepped(worker, to);
            stepped.sites(worker).iter().map(move |site| stepped.built(site))
        })
    })
}
