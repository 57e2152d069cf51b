//! An exact search for the opponent's wins.

use rustc_hash::FxHashMap;
use turnwire_santorini::{Board, Color, Play};

use super::bounds::min_blocks_to_win;
use super::heuristic::advantage;

/// The cache is emptied when it has this many entries, which take about 100 MB.
const MAX_CACHE_ENTRIES: usize = 3_000_000;

/// The two ways to read the course's words "let the other player win".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Some sequence of plays, including ours, lets it win.
    AnyLine,
    /// It wins whatever we do.
    Forced,
}

/// Searches for the opponent's wins. In every method, `turns` counts the opponent's turns.
pub(super) struct Prover<'a> {
    us: Color,
    reading: Reading,
    /// The answers of [`Self::opponent_wins`], by [`board_key`] and number of turns.
    cache: FxHashMap<(u128, u8), bool>,
    is_cancelled: &'a dyn Fn() -> bool,
}

/// A board on which the opponent may still win in time.
struct Candidate {
    /// The fewest blocks that the opponent needs for that.
    blocks_needed: u8,
    board: Board,
}

impl<'a> Prover<'a> {
    pub fn new(us: Color, reading: Reading, is_cancelled: &'a dyn Fn() -> bool) -> Self {
        Self { us, reading, cache: FxHashMap::default(), is_cancelled }
    }

    /// For how many of the opponent's turns `play` is safe, up to `max_turns`.
    pub fn safe_turns(&mut self, board: &Board, play: Play, max_turns: u8) -> u8 {
        let Ok(after) = board.play(self.us, play) else { return max_turns };
        let is_win = play.build.is_none();
        if is_win {
            return max_turns;
        }
        // Short wins are cheap to find, so they are looked for first.
        for turns in 1..=max_turns {
            if self.opponent_wins(&after, turns) {
                return turns - 1;
            }
        }
        max_turns
    }

    /// Whether the opponent wins within `turns`, when it is to play.
    fn opponent_wins(&mut self, board: &Board, turns: u8) -> bool {
        let opponent = self.us.opponent();
        if !board.winning_steps(opponent).is_empty() {
            return true;
        }
        if turns == 1 || min_blocks_to_win(board, opponent, opponent, turns).is_none() {
            return false;
        }
        let key = (board_key(board), turns);
        if let Some(&wins) = self.cache.get(&key) {
            return wins;
        }
        // Nobody waits for a cancelled search, and a win is the answer that ends it soonest.
        if turns > 2 && (self.is_cancelled)() {
            return true;
        }

        let candidates = self.candidates(board, opponent, turns - 1);
        let wins = candidates.iter().any(|candidate| self.we_lose(&candidate.board, turns - 1));

        if self.cache.len() >= MAX_CACHE_ENTRIES {
            self.cache.clear();
        }
        self.cache.insert(key, wins);
        wins
    }

    /// Whether the opponent wins within `turns`, when we are to play.
    fn we_lose(&mut self, board: &Board, turns: u8) -> bool {
        if !board.can_play(self.us) {
            return true;
        }
        match self.reading {
            Reading::AnyLine => self.some_play_loses(board, turns),
            Reading::Forced => self.every_play_loses(board, turns),
        }
    }

    fn some_play_loses(&mut self, board: &Board, turns: u8) -> bool {
        // So near the end, ordering the plays costs more than it saves.
        if turns == 1 {
            return successors(board, self.us).any(|after| self.opponent_wins(&after, 1));
        }
        let candidates = self.candidates(board, self.us, turns);
        candidates.iter().any(|candidate| self.opponent_wins(&candidate.board, turns))
    }

    fn every_play_loses(&mut self, board: &Board, turns: u8) -> bool {
        if !board.winning_steps(self.us).is_empty() {
            return false;
        }
        if turns <= 2 {
            return successors(board, self.us).all(|after| self.opponent_wins(&after, turns));
        }
        // One defence that holds ends the search, so the likeliest is tried first.
        let mut defences: Vec<Board> = successors(board, self.us).collect();
        defences.sort_by_cached_key(|after| -advantage(after, self.us));
        defences.iter().all(|after| self.opponent_wins(after, turns))
    }

    /// The boards after `mover`'s plays on which the opponent may still win, the likeliest first.
    fn candidates(&self, board: &Board, mover: Color, turns: u8) -> Vec<Candidate> {
        let opponent = self.us.opponent();
        let as_candidate = |after: Board| {
            let blocks_needed = min_blocks_to_win(&after, opponent, mover.opponent(), turns)?;
            Some(Candidate { blocks_needed, board: after })
        };
        let mut candidates: Vec<_> = successors(board, mover).filter_map(as_candidate).collect();
        candidates.sort_by_key(|candidate| candidate.blocks_needed);
        candidates
    }
}

/// The boards after each of `color`'s plays that do not win.
fn successors(board: &Board, color: Color) -> impl Iterator<Item = Board> {
    color.workers().into_iter().flat_map(move |worker| {
        let non_winning_steps = board.steps(worker) - board.at_least(3);
        non_winning_steps.iter().flat_map(move |to| {
            let stepped = board.stepped(worker, to);
            stepped.sites(worker).iter().map(move |site| stepped.built(site))
        })
    })
}

/// The whole board as five sets of 25 squares: the three binary digits of the heights, and each
/// side's workers. It is the same whichever of a side's workers is which.
fn board_key(board: &Board) -> u128 {
    let at_least = |height| board.at_least(height).bits();
    let workers = |color: Color| -> u32 {
        color.workers().iter().map(|&worker| board.square(worker).alone().bits()).sum()
    };
    let ones_digit = at_least(1) ^ at_least(2) ^ at_least(3) ^ at_least(4);
    let twos_digit = at_least(2) ^ at_least(4);
    let fours_digit = at_least(4);

    let mut key = 0;
    for set in [ones_digit, twos_digit, fours_digit, workers(Color::Blue), workers(Color::White)] {
        key = key << 25 | u128::from(set);
    }
    key
}
